// Where streets meet, and how far paving reaches.
#include "land/terrains.h"

enum { MOST_ROADS = 4 };

static const double CORNER = -500; // of the default terrain

typedef struct Way {
    double width, pavement, line[4];
    RoadLayout layout;
} Way;

static Terrain *build_town(size_t count, const Way ways[])
{
    TerrainSpec spec = terrain_spec_defaults();
    spec.size[0] = spec.size[1] = -2 * CORNER;
    RoadSpec roads[MOST_ROADS];
    for (size_t i = 0; i < count; i++) {
        roads[i] = make_road(ways[i].width, 2, ways[i].line);
        roads[i].pavement = ways[i].pavement;
        roads[i].layout = ways[i].layout;
    }
    Terrain *terrain = build(&spec, roads, count);
    for (size_t i = 0; i < count; i++)
        road_spec_free(&roads[i]);
    return terrain;
}

#define TOWN(...) build_town(COUNT_OF(((Way[]){__VA_ARGS__})), (Way[]){__VA_ARGS__})

static double clearance(const Terrain *terrain, double x, double y)
{
    return roads_clearance(&terrain->roads, x - CORNER, y - CORNER);
}

// That of the road's piece at a mileage.
static void assert_junction(const Terrain *terrain, uint32_t road, double mileage, Junction expected)
{
    const RoadPiece *piece = terrain->roads.pieces;
    while (piece->road != road || piece->mileage + piece->length < mileage)
        piece++;
    ck_assert_double_eq_tol(piece->junction.middle, expected.middle, 1e-3);
    ck_assert_double_eq_tol(piece->junction.half_length, expected.half_length, 1e-3);
    ck_assert_mem_eq(piece->junction.has_crossing, expected.has_crossing, sizeof expected.has_crossing);
}

START_TEST(each_piece_knows_its_nearest_junction)
{
    // A crossroads, a side street along a 3-4-5 slope, and a drive.
    Terrain *terrain = TOWN({10, 2, {-100, 0, 100, 0}, ROAD_LANES}, {6, 2, {0, -50, 0, 50}, ROAD_LANES},
                            {8, 2, {60, 0, 90, 40}, ROAD_LANES}, {4, 0, {-60, 30, -60, 0}, ROAD_LANES});
    assert_junction(terrain, 0, 40, (Junction){100, 3, {true, true}});
    assert_junction(terrain, 0, 150, (Junction){160, (4 + 5 * 0.6F) / 0.8F, {true, true}});
    assert_junction(terrain, 1, 0, (Junction){50, 5, {true, true}});
    assert_junction(terrain, 2, 20, (Junction){0, (5 + 4 * 0.6F) / 0.8F, {false, true}});
    assert_junction(terrain, 3, 20, (Junction){30, 5, {false, false}});
    shared_release(terrain);
}

START_TEST(a_corner_has_no_crossings_and_nor_has_a_short_arm)
{
    Terrain *terrain = TOWN({6, 2, {-100, 0, 0, 0}, ROAD_LANES}, {6, 2, {0, 0, 0, 100}, ROAD_LANES},
                            {6, 2, {-50, 50, 50, 50}, ROAD_LANES}, {6, 2, {-50, 68, 50, 68}, ROAD_LANES});
    assert_junction(terrain, 0, 90, (Junction){100, 3, {false, false}});
    assert_junction(terrain, 1, 50, (Junction){50, 3, {true, false}});
    assert_junction(terrain, 1, 68, (Junction){68, 3, {false, true}});
    shared_release(terrain);
}

START_TEST(a_wide_street_does_not_come_out_behind_a_narrow_one)
{
    Terrain *terrain = TOWN({6, 2, {-100, 0, 100, 0}, ROAD_LANES}, {16, 2, {0, 100, 0, 0}, ROAD_LANES});
    ck_assert_double_eq_tol(clearance(terrain, 0, -6), 1, 1e-3);
    ck_assert_double_eq_tol(clearance(terrain, 0, 111), 1, 1e-3);
    shared_release(terrain);
}

START_TEST(plants_are_kept_off_pavements_and_square_corners)
{
    Terrain *terrain = TOWN({6, 2, {-100, 0, 100, 0}, ROAD_LANES}, {16, 0, {0, 50, 40, 50}, ROAD_BAYS});
    ck_assert_double_eq_tol(clearance(terrain, 0, 4), -1, 1e-3);
    ck_assert_double_eq_tol(clearance(terrain, 39.9, 57.9), -0.1, 1e-3);
    ck_assert_double_eq_tol(clearance(terrain, -2, 50), 2, 1e-3);
    shared_release(terrain);
}

START_TEST(a_tangle_of_streets_is_refused)
{
    enum { POINTS = 4000 };
    double line[POINTS][2];
    for (int i = 0; i < POINTS; i++) {
        line[i][0] = i * 1e-3;
        line[i][1] = 0;
    }
    TerrainSpec spec = terrain_spec_defaults();
    RoadSpec road = make_road(6, POINTS, line[0]);
    road.pavement = 2;
    Report report = {0};
    ck_assert(!terrain_create(&spec, &road, 1, 0, &report) && report.status == BOLO_ERROR_LIMIT);
    road_spec_free(&road);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_piece_knows_its_nearest_junction);
    tcase_add_test(tests, a_corner_has_no_crossings_and_nor_has_a_short_arm);
    tcase_add_test(tests, a_wide_street_does_not_come_out_behind_a_narrow_one);
    tcase_add_test(tests, plants_are_kept_off_pavements_and_square_corners);
    tcase_add_test(tests, a_tangle_of_streets_is_refused);
}
