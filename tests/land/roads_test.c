#include "land/road_course.h"
#include "land/terrain_build.h"
#include "land/terrains.h"

static double distance_to_line(const double a[2], const double b[2], double x, double y)
{
    double dx = b[0] - a[0], dy = b[1] - a[1];
    if ((x - a[0]) * dx + (y - a[1]) * dy <= 0)
        return hypot(x - a[0], y - a[1]);
    if ((x - b[0]) * dx + (y - b[1]) * dy >= 0)
        return hypot(x - b[0], y - b[1]);
    return fabs((x - a[0]) * dy - (y - a[1]) * dx) / hypot(dx, dy);
}

// Pieces, the terrain's side, and how far a piece may run.
static const double NETWORKS[][3] = {{30, 300, 2000}, {3000, 3000, 80}, {1000, 20000, 30000}};

START_TEST(the_grid_finds_what_a_full_search_does)
{
    size_t count = (size_t)NETWORKS[_i][0];
    double side = NETWORKS[_i][1], run = NETWORKS[_i][2];
    Report report = {0};
    RoadSpec *roads = memory_alloc(count, sizeof *roads, &report);
    for (size_t i = 0; i < count; i++) {
        double x = random_between(-0.6, 0.6) * side, y = random_between(-0.6, 0.6) * side;
        double dx = i % 5 ? random_between(-run, run) : 0, dy = i % 7 ? random_between(-run, run) : 0;
        roads[i] = make_road(random_between(1, 12), 2, (double[]){x, y, x + dx, y + dy});
    }
    TerrainSpec spec = terrain_spec_defaults();
    spec.size[0] = spec.size[1] = side;
    Terrain *terrain = build(&spec, roads, count);
    ck_assert_int_le(terrain->roads.columns * terrain->roads.rows, 1 << 16);
    for (int k = 0; k < 1000; k++) {
        double x = random_between(-side, side) / 2, y = random_between(-side, side) / 2, expected = ROAD_REACH;
        for (size_t i = 0; i < count; i++)
            expected = fmin(expected, distance_to_line(roads[i].points->points[0], roads[i].points->points[1], x, y) -
                                          roads[i].width / 2);
        ck_assert_double_eq_tol(roads_clearance(&terrain->roads, x + side / 2, y + side / 2), expected, side * 3e-7);
    }
    for (size_t i = 0; i < count; i++)
        road_spec_free(&roads[i]);
    memory_free(roads);
    shared_release(terrain);
}

START_TEST(a_road_outside_the_terrain_changes_nothing)
{
    TerrainSpec spec = spec_from_formula(20, 20, 5, waves);
    RoadSpec road = make_road(7, 2, (double[]){-1e8, 500, 1e8, 400});
    Terrain *terrain = build(&spec, &road, 1);
    ck_assert(terrain->lender && terrain->roads.piece_count == 0);
    ck_assert_double_eq(roads_clearance(&terrain->roads, 50, 95), ROAD_REACH);
    road_spec_free(&road);
    shared_release(terrain);
}

START_TEST(a_road_past_the_limit_is_refused)
{
    Report report = {0};
    TerrainSpec spec = terrain_spec_defaults();
    RoadSpec road = make_road(7, 3, (double[]){0, 0, 5, 5, 1e300, 0});
    ck_assert_ptr_null(terrain_create(&spec, &road, 1, 0, &report));
    ASSERT_CONTAINS(report.message, "road 'main': point 3");
    road_spec_free(&road);
}

static const double CELLS[] = {0.5, 2, 30};

// On a plane, the centre line keeps its height. The road runs along (0.8, 0.6), on a side slope of 26%.
START_TEST(a_road_is_level_across_whatever_the_cells)
{
    double cell = CELLS[_i], side = cell * 256;
    TerrainSpec spec = spec_from_formula(257, 257, cell, incline);
    RoadSpec road = make_road(7, 2, (double[]){-4 * side, -3 * side, 4 * side, 3 * side});
    Terrain *terrain = build(&spec, &road, 1);
    for (int i = 0; i < 500; i++) {
        double along = random_between(0.55, 0.75) * side, across = random_between(-3.5, 3.5);
        double x = 0.8 * along, y = 0.6 * along, height = terrain_height(terrain, x - 0.6 * across, y + 0.8 * across);
        ck_assert_double_eq_tol(height, terrain_height(terrain, x, y), 0.01);
        ck_assert_double_eq_tol(height, incline(x, y), 0.01 + 0.002 * cell);
    }
    ck_assert_double_eq(terrain_height(terrain, side / 4, side * 0.75), (float)incline(side / 4, side * 0.75));
    road_spec_free(&road);
    shared_release(terrain);
}

static double washboard(double x, double y)
{
    return incline(x, y) + sin(x / 2);
}

START_TEST(a_road_smooths_the_bumps_along_it)
{
    TerrainSpec spec = spec_from_formula(200, 60, 1, washboard);
    RoadSpec road = make_road(7, 3, (double[]){0, 30, 0, 30, 200, 30});
    Terrain *terrain = build(&spec, &road, 1);
    for (int x = 40; x < 160; x++)
        ck_assert_double_eq_tol(terrain_height(terrain, x, 32), incline(x, 30), 0.02);
    road_spec_free(&road);
    shared_release(terrain);
}

// The ground's steepest slope is 0.45. A step of 20 cm would add 0.4 to the slope between two samples.
START_TEST(bends_and_junctions_have_no_steps)
{
    TerrainSpec spec = spec_from_formula(401, 401, 0.5, waves);
    RoadSpec roads[] = {make_road(7, 4, (double[]){-50, 90, 100, 100, 150, 180, 170, 20}),
                        make_road(4, 2, (double[]){100, 100, 60, 10}), make_road(12, 2, (double[]){30, 20, 60, 190}),
                        make_road(9, 2, (double[]){100, 180, 100, 180})};
    Terrain *terrain = build(&spec, roads, COUNT_OF(roads));
    double steepest[2] = {0}; // beside the roads, and on them
    for (int row = 0; row < 400; row++) {
        for (int column = 0; column < 400; column++) {
            const float *at = &terrain->heights[row * 401 + column];
            double slope = hypot((double)at[1] - at[0], (double)at[401] - at[0]) / 0.5;
            bool is_road = roads_clearance(&terrain->roads, column * 0.5, row * 0.5) < 0;
            steepest[is_road] = isnan(slope) ? INFINITY : fmax(steepest[is_road], slope);
        }
    }
    ck_assert_double_lt(steepest[1], 0.6);
    ck_assert_double_lt(steepest[0], 1.5);
    for (size_t i = 0; i < COUNT_OF(roads); i++)
        road_spec_free(&roads[i]);
    shared_release(terrain);
}

typedef struct Walked {
    Vec3 end, heading;
    double sharpest, nearest; // degrees between two parts, and metres from the corner
} Walked;

static bool walk_part(void *context, Vec3 from, Vec3 to)
{
    Walked *walked = context;
    const Vec3 heading = vec3_normalize(vec3_sub(to, from));
    ck_assert(vec3_equal(from, walked->end));
    walked->sharpest = fmax(walked->sharpest, acos(fmin(vec3_dot(heading, walked->heading), 1)) * 180 / PI);
    walked->nearest =
        fmin(walked->nearest, distance_to_line((double[]){from.x, from.y}, (double[]){to.x, to.y}, 100, 0));
    walked->end = to;
    walked->heading = heading;
    return true;
}

START_TEST(a_bend_is_round_and_its_point_stays_on_the_road)
{
    for (int round = 0; round < 50; round++) {
        const double width = random_between(2, 12);
        const Vec3 end = vec3_along((Vec3){100, 0, 0}, level_direction(random_between(-100, 100)), 80);
        RoadSpec road = make_road(width, 3, (double[]){0, 0, 100, 0, end.x, end.y});
        Walked walked = {.heading = {1, 0, 0}, .nearest = INFINITY};
        ck_assert(road_walk_course(&road, walk_part, &walked));
        ck_assert(vec3_equal(walked.end, end));
        ck_assert_double_lt(walked.sharpest, 9);
        ck_assert_double_lt(walked.nearest, width / 2);
        road_spec_free(&road);
    }
}

START_TEST(a_road_crosses_water_on_a_causeway)
{
    TerrainSpec spec = terrain_spec_defaults();
    spec.size[0] = spec.size[1] = 300;
    spec.relief = _i ? 30 : 0;
    spec.water_level = 40;
    RoadSpec road = make_road(7, 2, (double[]){-200, 0, 200, 0});
    Terrain *terrain = build(&spec, &road, 1);
    for (int i = 0; i < 200; i++)
        ck_assert_double_eq_tol(terrain_height(terrain, random_between(0, 300), 150 + random_between(-3.5, 3.5)), 40.3,
                                1e-4);
    ck_assert_double_le(terrain_height(terrain, 150, 200), 30);
    road_spec_free(&road);
    shared_release(terrain);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_grid_finds_what_a_full_search_does, 0, COUNT_OF(NETWORKS));
    tcase_add_test(tests, a_road_outside_the_terrain_changes_nothing);
    tcase_add_test(tests, a_road_past_the_limit_is_refused);
    tcase_add_loop_test(tests, a_road_is_level_across_whatever_the_cells, 0, COUNT_OF(CELLS));
    tcase_add_test(tests, a_road_smooths_the_bumps_along_it);
    tcase_add_test(tests, bends_and_junctions_have_no_steps);
    tcase_add_test(tests, a_bend_is_round_and_its_point_stays_on_the_road);
    tcase_add_loop_test(tests, a_road_crosses_water_on_a_causeway, 0, 2);
}
