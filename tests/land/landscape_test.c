#include "base/dice.h"
#include "base/hash.h"
#include "flora/flora.h"
#include "land/meadow.h"
#include "support/support.h"

// Level grass under full forest, with the world's origin in its middle.
static TerrainSpec woodland(double side)
{
    TerrainSpec spec = terrain_spec_defaults();
    spec.size[0] = spec.size[1] = side;
    spec.cover = COVER_GRASS;
    spec.forest = 1;
    spec.trees = TREES_CONIFER;
    spec.trees_per_hectare = 400;
    spec.tufts_per_square_metre = 5;
    return spec;
}

static Landscape *create(const TerrainSpec *spec, const RoadSpec *road)
{
    Report report = {0};
    Landscape *landscape = landscape_create(spec, road, road != NULL, 0, &report);
    ASSERT_OK(landscape, report);
    return landscape;
}

// The first goes on from test to test and from landscape to landscape, as a camera's may.
static Meadow meadows[2];

static const Plants *tufts_around(Meadow *meadow, const Landscape *landscape, Vec3 eye, int threads)
{
    Report report = {0};
    ASSERT_OK(meadow_follow(meadow, landscape, eye, threads, &report), report);
    return &meadow->tufts;
}

static Vec3 foot_of(const Landscape *landscape, const Plants *plants, size_t index)
{
    const double *corner = landscape->terrain->corner;
    return vec3_add(vec3_from_floats(plants->plants.items[index].position), (Vec3){corner[0], corner[1], 0});
}

// The west half has one colour and the east half another.
static Image *halves(int channels, const uint8_t *west, const uint8_t *east)
{
    Report report = {0};
    Image *image = image_create(200, 2, channels, 8, 1, &report);
    for (size_t i = 0; i < 400; i++)
        memcpy((uint8_t *)image->levels[0] + i * (size_t)channels, i % 200 < 100 ? west : east, (size_t)channels);
    return image;
}

static bool holds(const Plants *plants, const Plant *plant)
{
    for (size_t i = 0; i < plants->plants.count; i++)
        if (hash_bytes(0, &plants->plants.items[i], sizeof *plant) == hash_bytes(0, plant, sizeof *plant))
            return true;
    return false;
}

static uint64_t hash_of(const Plants *plants)
{
    return hash_bytes(hash_bytes(0, plants->plants.items, plants->plants.count * sizeof(Plant)), plants->groups.items,
                      plants->groups.count * sizeof(BoxGroup));
}

static void assert_in_box(const BoxGroup *groups, size_t index, Vec3 point)
{
    const BoxGroup *group = &groups[index / PLANT_GROUP];
    size_t k = index % PLANT_GROUP;
    const double at[] = {point.x, point.y, point.z};
    for (int axis = 0; axis < 3; axis++)
        if (k >= group->count || fabs(at[axis] - group->centre[axis][k]) > group->extent[axis][k])
            ck_abort_msg("box %zu misses a point on axis %d", index, axis);
}

static void assert_boxes_hold(const Plants *plants)
{
    ck_assert_uint_eq(plants->level_start[plants->level_count - 1], plants->groups.count - 1);
    for (size_t i = 0; i < plants->plants.count; i++) {
        const Plant *plant = &plants->plants.items[i];
        const Species *species = &plants->species[plant->species];
        const Mesh *mesh = &species->details[i % (size_t)species->detail_count].model->mesh;
        for (size_t v = i % 7; v < mesh->vertex_count; v += 7) {
            Vec3 p = affine_apply(&species->to_plant, vec3_from_floats(mesh->vertices[v].position));
            Vec3 turned = {plant->cos_turn * p.x - plant->sin_turn * p.y, plant->sin_turn * p.x + plant->cos_turn * p.y,
                           p.z};
            p = vec3_add(vec3_from_floats(plant->position), vec3_scale(turned, plant->scale));
            for (size_t level = 0, index = i; level < (size_t)plants->level_count; level++, index /= PLANT_GROUP)
                assert_in_box(plants->groups.items + plants->level_start[level], index, p);
        }
    }
}

START_TEST(the_count_follows_the_density)
{
    TerrainSpec spec = woodland(500);
    spec.forest = (double[]){0, 0.2, 1}[_i];
    Landscape *landscape = create(&spec, NULL);
    double expected = 25 * 400 * spec.forest; // 25 hectares
    ck_assert_double_le(fabs((double)landscape->trees.plants.count - expected), 3 * sqrt(expected));
    ck_assert((landscape->floras[FLORA_TREES] != NULL) == (spec.forest > 0));
    shared_release(landscape);
}

START_TEST(trees_keep_apart_and_show_no_grid)
{
    TerrainSpec spec = woodland(250);
    Landscape *landscape = create(&spec, NULL);
    const Plants *trees = &landscape->trees;
    double nearest = INFINITY, wave[2][2] = {0};
    for (size_t i = 0; i < trees->plants.count; i++) {
        Vec3 foot = foot_of(landscape, trees, i);
        for (size_t k = 0; k < i; k++)
            nearest = fmin(nearest, vec3_length(vec3_sub(foot, foot_of(landscape, trees, k))));
        for (int axis = 0; axis < 2; axis++) { // rows 5 m apart would add up here
            wave[axis][0] += cos(2 * PI * (axis ? foot.y : foot.x) / 5);
            wave[axis][1] += sin(2 * PI * (axis ? foot.y : foot.x) / 5);
        }
    }
    ck_assert_double_gt(nearest, 0.5);
    for (int axis = 0; axis < 2; axis++)
        ck_assert_double_lt(hypot(wave[axis][0], wave[axis][1]) / (double)trees->plants.count, 0.08);
    shared_release(landscape);
}

START_TEST(a_tree_depends_on_the_seed_and_the_density_at_its_foot_alone)
{
    TerrainSpec spec = woodland(400);
    spec.trees_per_hectare = 100;
    Landscape *full = create(&spec, NULL);
    spec.forest_image = halves(1, (uint8_t[]){0}, (uint8_t[]){128});
    Landscape *part = create(&spec, NULL), *again = create(&spec, NULL);
    spec.seed++;
    Landscape *other = create(&spec, NULL);
    ck_assert_double_eq_tol((double)part->trees.plants.count, 400, 50);
    for (size_t i = 0; i < part->trees.plants.count; i++) {
        ck_assert_double_gt(foot_of(part, &part->trees, i).x, -1);
        ck_assert(holds(&full->trees, &part->trees.plants.items[i]));
    }
    ck_assert(hash_of(&part->trees) == hash_of(&again->trees));
    ck_assert(!holds(&other->trees, &part->trees.plants.items[0]));
    for (int i = 0; i < 4; i++)
        shared_release((Landscape *[]){full, part, again, other}[i]);
    terrain_spec_free(&spec);
}

START_TEST(mixed_trees_grow_in_stands_and_in_compact_groups)
{
    TerrainSpec spec = woodland(1000);
    spec.trees = TREES_MIXED;
    spec.trees_per_hectare = 100;
    Landscape *landscape = create(&spec, NULL);
    const Plant *trees = landscape->trees.plants.items;
    size_t count = landscape->trees.plants.count, conifers = 0, changes = 0;
    double span = 0;
    for (size_t i = PLANT_GROUP; i < count; i++) {
        conifers += trees[i].species < INDIVIDUALS;
        changes += trees[i].species / INDIVIDUALS != trees[i - 1].species / INDIVIDUALS;
        span += vec3_length(
            vec3_sub(vec3_from_floats(trees[i].position), vec3_from_floats(trees[i - PLANT_GROUP].position)));
    }
    ck_assert_double_eq_tol((double)conifers / (double)count, 0.5, 0.2);
    ck_assert_uint_lt(changes, count / 4);         // half, were they mixed evenly
    ck_assert_double_lt(span / (double)count, 60); // 16 trees fill a square of 40 m, or a row of 160 m
    shared_release(landscape);
}

START_TEST(nothing_grows_on_roads_or_water_in_the_cover)
{
    Report report = {0};
    Polyline *line = polyline_create(2, &report);
    memcpy(line->points, (double[]){-200, 0, 200, 0}, sizeof(double[4]));
    TerrainSpec spec = woodland(200);
    spec.cover = COVER_IMAGE;
    spec.cover_image = halves(3, (uint8_t[]){_i ? 255 : 0, 0, _i ? 0 : 255}, (uint8_t[]){0, 255, 0});
    Landscape *landscape = create(&spec, &(RoadSpec){"lane", line, .width = 6});
    const Plants *lists[] = {&landscape->trees, tufts_around(&meadows[0], landscape, (Vec3){0, 0, 2}, 1)};
    for (int k = 0; k < 2; k++) {
        ck_assert_uint_gt(lists[k]->plants.count, 600);
        for (size_t i = 0; i < lists[k]->plants.count; i++) {
            Vec3 foot = foot_of(landscape, lists[k], i);
            ck_assert(foot.x > (k ? 0 : 3) && fabs(foot.y) > (k ? 3 : 6));
        }
    }
    shared_release(landscape);
    shared_release(line);
    terrain_spec_free(&spec);
}

// From west to east, 100 m each: a shore that rises from -10 to 10 m, a cliff of 45 degrees, and a plateau.
START_TEST(plants_stand_on_the_ground_but_not_under_water_or_on_cliffs)
{
    Report report = {0};
    HeightMap *map = height_map_create(4, 2, &report);
    memcpy(map->values, (float[]){-10, 10, 110, 110, -10, 10, 110, 110}, sizeof(float[8]));
    TerrainSpec spec = woodland(300);
    spec.heightmap = map;
    spec.has_size = true;
    spec.water_level = 0;
    Landscape *landscape = create(&spec, NULL);
    const Plants *lists[] = {&landscape->trees, tufts_around(&meadows[0], landscape, (Vec3){-100, 0, 2}, 1)};
    for (int k = 0; k < 2; k++) {
        ck_assert_uint_gt(lists[k]->plants.count, 1700);
        for (size_t i = 0; i < lists[k]->plants.count; i++) {
            Vec3 foot = foot_of(landscape, lists[k], i);
            ck_assert(foot.x > -100 && fabs(foot.x) > 49);
            ck_assert_double_eq_tol(foot.z, foot.x < -50 ? (foot.x + 100) / 5 : fmin(foot.x + 60, 110), 1e-3);
        }
        assert_boxes_hold(lists[k]);
    }
    ck_assert_double_eq(landscape_height(landscape, -140, 0), 0);
    ck_assert_double_eq_tol(landscape_height(landscape, 0, 7), 60, 1e-9);
    ck_assert_double_eq(landscape_height(NULL, 0, 7), 0);
    shared_release(landscape);
    terrain_spec_free(&spec);
}

START_TEST(tufts_in_range_are_the_same_from_every_window)
{
    TerrainSpec spec = woodland(200);
    spec.forest = 0;
    spec.tufts_per_square_metre = 0.7;
    Landscape *here = create(&spec, NULL), *there = create(&spec, NULL);
    Vec3 eye = {random_between(-30, 30), random_between(-30, 30), 0};
    const Plants *seen = tufts_around(&meadows[0], here, eye, 1);
    size_t in_range = 0;
    for (size_t i = 0; i < seen->plants.count; i++)
        in_range += vec3_length(vec3_sub(foot_of(here, seen, i), eye)) < TUFT_RANGE;
    ck_assert_double_eq_tol((double)in_range, 0.7 * PI * TUFT_RANGE * TUFT_RANGE, 50);

    const Plants *others =
        tufts_around(&meadows[1], there, vec3_add(eye, (Vec3){_i % 2 ? 13 : -13, _i / 2 ? 9 : -9, 0}), 1);
    for (size_t i = 0; i < others->plants.count; i++)
        if (vec3_length(vec3_sub(foot_of(there, others, i), eye)) <= TUFT_RANGE)
            ck_assert(holds(seen, &others->plants.items[i]));
    shared_release(here);
    shared_release(there);
}

START_TEST(the_window_does_not_depend_on_its_history_or_on_threads)
{
    TerrainSpec spec = woodland(100);
    spec.forest = 0;
    meadow_free(&meadows[0]);
    Landscape *walked = create(&spec, NULL);
    Vec3 eye = {0};
    for (int step = 0; step < 40; step++) {
        uint64_t list = hash_of(&meadows[0].tufts), window = meadows[0].window;
        eye.x += random_between(-9, 9);
        eye.y += random_between(-9, 9);
        eye.z = random_between(0, 25);
        Landscape *fresh = create(&spec, NULL);
        ck_assert(hash_of(tufts_around(&meadows[0], walked, eye, 3)) ==
                  hash_of(tufts_around(&meadows[1], fresh, eye, 1)));
        ck_assert(meadows[0].window == meadows[1].window);
        ck_assert(meadows[0].window != window || hash_of(&meadows[0].tufts) == list);
        shared_release(fresh);
    }
    shared_release(walked);
}

START_TEST(there_are_no_tufts_far_from_grass)
{
    TerrainSpec spec = woodland(100);
    spec.forest = 0;
    Landscape *grass = create(&spec, NULL);
    static const Vec3 FAR[] = {{0, 0, TUFT_RANGE + 0.1}, {71, 0, 1}, {0, -1e300, 1}, {NAN, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(FAR); i++) {
        ck_assert_int_gt(tufts_around(&meadows[0], grass, (Vec3){0, 0, TUFT_RANGE - 0.1}, 1)->level_count, 0);
        ck_assert_int_eq(tufts_around(&meadows[0], grass, FAR[i], 1)->level_count, 0);
    }
    spec.cover = COVER_DIRT;
    Landscape *dirt = create(&spec, NULL);
    ck_assert_int_eq(tufts_around(&meadows[0], dirt, (Vec3){0, 0, 1}, 1)->level_count, 0);
    shared_release(grass);
    shared_release(dirt);
}

START_TEST(too_many_plants_are_refused)
{
    static const struct {
        double side, tufts;
        const char *key;
    } CASES[] = {{1e6, 1, "trees_per_hectare"}, {10, 401, "tufts_per_square_metre"}};
    TerrainSpec spec = woodland(CASES[_i].side);
    spec.tufts_per_square_metre = CASES[_i].tufts;
    Report report = {0};
    ck_assert_ptr_null(landscape_create(&spec, NULL, 0, 0, &report));
    ck_assert_int_eq(report.status, BOLO_ERROR_LIMIT);
    ASSERT_CONTAINS(report.message, CASES[_i].key);
}

// Whole numbers make many ties.
START_TEST(sorted_plants_keep_to_groups_that_do_not_overlap)
{
    enum { COUNT = 700 };
    static Plant plants[COUNT];
    Dice dice = {(uint64_t)_i};
    for (uint32_t i = 0; i < COUNT; i++)
        plants[i] = (Plant){{(float)floor(dice_roll(&dice, 0, 90)), (float)floor(dice_roll(&dice, 0, 1 + 30 * _i)), 0},
                            .species = i};
    plants_sort(plants, COUNT);
    bool is_there[COUNT] = {false};
    Vec3 low[COUNT], high[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const Vec3 at = vec3_from_floats(plants[i].position);
        const size_t group = i / PLANT_GROUP;
        low[group] = i % PLANT_GROUP ? vec3_min(low[group], at) : at;
        high[group] = i % PLANT_GROUP ? vec3_max(high[group], at) : at;
        ck_assert(!is_there[plants[i].species]);
        is_there[plants[i].species] = true;
    }
    for (size_t a = 0; a * PLANT_GROUP < COUNT; a++)
        for (size_t b = 0; b < a; b++)
            ck_assert(high[b].x <= low[a].x || high[b].y <= low[a].y);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sorted_plants_keep_to_groups_that_do_not_overlap, 0, 4);
    tcase_add_loop_test(tests, the_count_follows_the_density, 0, 3);
    tcase_add_test(tests, trees_keep_apart_and_show_no_grid);
    tcase_add_test(tests, a_tree_depends_on_the_seed_and_the_density_at_its_foot_alone);
    tcase_add_test(tests, mixed_trees_grow_in_stands_and_in_compact_groups);
    tcase_add_loop_test(tests, nothing_grows_on_roads_or_water_in_the_cover, 0, 2);
    tcase_add_test(tests, plants_stand_on_the_ground_but_not_under_water_or_on_cliffs);
    tcase_add_loop_test(tests, tufts_in_range_are_the_same_from_every_window, 0, 4);
    tcase_add_test(tests, the_window_does_not_depend_on_its_history_or_on_threads);
    tcase_add_test(tests, there_are_no_tufts_far_from_grass);
    tcase_add_loop_test(tests, too_many_plants_are_refused, 0, 2);
}
