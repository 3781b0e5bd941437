// [terrain] and [road], through scene files, overrides and bolo_set.
#include "api/renderer.h"
#include "support/geotiff.h"
#include "support/rendering.h"

#include <geotiff/geotiff.h>
#include <geotiff/geovalues.h>
#include <tiff.h>

static bolo_renderer *renderer;

static void set_up(void)
{
    renderer = bolo_create();
    bolo_set_warning_handler(renderer, collect_warning, NULL);
    add_image(renderer, "ramp", 2, 2, 1, (uint8_t[]){255, 255, 0, 0}); // rising to the north
    scratch_geotiff("dem.tif", &(Geotiff){3, 2, (double[]){40, 50, 60, 10, 20, 30}, .scale = {30, 20},
                                          .tie = {0, 0, 0, 500000, 5000000}});
}

static void tear_down(void)
{
    bolo_destroy(renderer);
}

// `override` may be NULL.
static bolo_status load(const char *text, const char *override)
{
    return bolo_load_scene(renderer, scratch_text("s.ini", text), &override, override != NULL);
}

static double ground(double x, double y)
{
    double height;
    ASSERT_CALL(renderer, bolo_get_ground_height(renderer, x, y, &height));
    return height;
}

static Scene *prepared(void)
{
    ASSERT_OK(scene_prepare(renderer->scene, &renderer->report), renderer->report);
    return renderer->scene;
}

START_TEST(an_empty_section_a_road_or_any_key_gives_level_ground)
{
    static const char *const SCENES[][2] = {
        {"[terrain]\n", NULL}, {"[road a]\npoints = 0 0, 9 9\n", NULL}, {"[scene]\n", "terrain.cover=grass"}};
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        ASSERT_CALL(renderer, load(SCENES[i][0], SCENES[i][1]));
        ck_assert(prepared()->landscape->terrain->corner[0] == -500 && ground(30, 40) == 0);
    }
    ASSERT_CALL(renderer, load("[scene]\n", NULL));
    ck_assert(bolo_set(renderer, "terrain.cover", "lava") && !prepared()->landscape);
    set_key(renderer, "terrain.water_level", "3");
    ck_assert_double_eq(ground(0, 0), 3);
    ck_assert_str_eq(collected_warnings(), "");
}

START_TEST(an_image_in_memory_is_a_height_map)
{
    set_key(renderer, "terrain.height_range", "10 30");
    set_key(renderer, "terrain.heightmap", "ramp");
    set_key(renderer, "terrain.size", "100");
    ck_assert_double_eq_tol(ground(7, 25), 25, 1e-5);
    ck_assert_double_eq_tol(ground(0, -900), 10, 1e-5);
    add_image(renderer, "ramp", 2, 2, 1, (uint8_t[]){0, 0, 255, 255});
    set_key(renderer, "terrain.cover", "ramp");
    set_key(renderer, "terrain.forest", "ramp");
    ck_assert_double_eq_tol(ground(7, 25), 25, 1e-5);
    ck_assert(prepared()->terrain.cover == COVER_IMAGE && prepared()->terrain.forest_image);
    set_key(renderer, "terrain.heightmap", "ramp");
    ck_assert_double_eq_tol(ground(7, 25), 15, 1e-5);
}

START_TEST(an_offset_moves_the_ground)
{
    set_key(renderer, "terrain.offset", "300 -40 -7");
    ck_assert_double_eq(ground(0, 0), -7);
    set_key(renderer, "terrain.height_range", "10 30");
    set_key(renderer, "terrain.heightmap", "ramp");
    set_key(renderer, "terrain.size", "100");
    ck_assert_double_eq_tol(ground(300 + 7, -40 + 25), 25 - 7, 1e-5);
    ck_assert_double_eq(prepared()->landscape->terrain->corner[0], 300 - 50);
}

START_TEST(relief_and_heightmap_replace_each_other)
{
    ASSERT_CALL(renderer, load("[terrain]\nheightmap = gone.png\n", "terrain.relief=0"));
    set_key(renderer, "terrain.relief", "50");
    set_key(renderer, "terrain.heightmap", "dem.tif");
    ck_assert_double_eq_tol(ground(0, 0), 35, 1e-5);
    set_key(renderer, "terrain.heightmap", "none");
    ck_assert_double_eq(ground(0, 0), 0);
}

START_TEST(a_geotiff_keeps_its_coordinates_on_request)
{
    ASSERT_CALL(renderer, load("[terrain]\nheightmap = dem.tif\norigin = file\nheight_scale = 0.5\n", NULL));
    ck_assert_double_eq_tol(ground(500015, 4999990), 20, 1e-5);
    ck_assert_double_eq_tol(ground(500060, 4999970), 12.5, 1e-5);
}

START_TEST(a_tiled_int16_geotiff_in_degrees_has_its_true_size_and_no_holes)
{
    enum { SIDE = 21 };
    double values[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        values[i] = i % 50 == 20 ? -32768 : 640;
    const char *path = scratch_geotiff(
        "srtm.tif", &(Geotiff){SIDE, SIDE, values, .bits = 16, .format = SAMPLEFORMAT_INT, .tile_side = 16,
                               .compression = COMPRESSION_ADOBE_DEFLATE, .nodata = "-32768", .scale = {0.001, 0.001},
                               .tie = {0, 0, 0, 8, 45.0105}, .keys = {{GTModelTypeGeoKey, ModelTypeGeographic}}});
    ASSERT_CALL(renderer, bolo_load_scene(renderer, path, NULL, 0));
    const Terrain *terrain = prepared()->landscape->terrain;
    ck_assert_double_eq_tol(terrain->cell[0], 78.847, 0.001);
    ck_assert_double_eq_tol(terrain->cell[1], 111.132, 0.001);
    for (int i = 0; i < SIDE * SIDE; i++)
        ck_assert_float_eq_tol(terrain->heights[i], 640, 0.001F);
}

START_TEST(a_geotiff_as_a_scene_is_framed)
{
    ASSERT_CALL(renderer, bolo_load_scene(renderer, scratch_path("dem.tif"), NULL, 0));
    const bolo_frame *frame = render_frame(renderer);
    int covered = 0, on_border = 0;
    for (int i = 0; i < frame->width * frame->height; i++) {
        int x = i % frame->width, y = i / frame->width;
        bool is_ground = isfinite(frame->depth[i]);
        covered += is_ground;
        on_border += is_ground && (x == 0 || y == 0 || x == frame->width - 1 || y == frame->height - 1);
    }
    ck_assert_int_gt(covered, frame->width * frame->height / 10);
    ck_assert_int_eq(on_border, 0);
}

// Its pixels cover 9.8 by 14 km. It shows Mount St. Helens, whose rim is about 2550 m high.
START_TEST(the_sample_volcano_has_its_true_size)
{
    const char *path = optional_data("terrain/volcano.tif");
    if (!path)
        return;
    const char *overrides[] = {"terrain.height_scale=0.3048", "terrain.nodata=0"};
    ASSERT_CALL(renderer, bolo_load_scene(renderer, path, overrides, COUNT_OF(overrides)));
    const Terrain *terrain = prepared()->landscape->terrain;
    const TerrainNode *whole = terrain->levels[terrain->level_count - 1].nodes;
    ck_assert_double_eq_tol(terrain->columns * terrain->cell[0], 9800, 50);
    ck_assert_double_eq_tol(terrain->rows * terrain->cell[1], 14000, 50);
    ck_assert_float_eq_tol(whole->high, 2550, 25);
    ck_assert_float_gt(whole->low, 500);
}

START_TEST(roads_are_added_changed_and_taken_away)
{
    ASSERT_CALL(renderer, load("[road a]\npoints = 0,0, 1,2\n[road b.1]\npoints = 1,2 3,4 5,6\n", "road b.1.width=3"));
    ck_assert(bolo_set(renderer, "road c.width", "4") && bolo_set(renderer, "road a.points", "1 2"));
    ASSERT_CALL(renderer, bolo_set_numbers(renderer, "road c.points", (double[]){0, 0, 8, 9}, 4));
    const Scene *scene = renderer->scene;
    ck_assert(scene->roads.count == 3 && scene->roads.items[0].points->points[1][1] == 2);
    set_key(renderer, "road a.points", "none");
    const RoadSpec *roads = scene->roads.items;
    ck_assert(scene->roads.count == 2 && roads[0].width == 3 && roads[0].points->count == 3 && roads[1].width == 7);
}

START_TEST(the_landscape_is_built_again_only_for_its_own_keys)
{
    ASSERT_CALL(renderer, load("[terrain]\nsize = 50\nforest = 1\n[object a]\nmodel = box\n", NULL));
    const Scene *scene = prepared();
    const Terrain *terrain = shared_retain(scene->landscape->terrain);
    uint64_t revision = scene->revision, object_revision = scene->objects.items[0]->revision;
    set_key(renderer, "object a.model", "sphere");
    ck_assert(prepared()->revision == revision && scene->objects.items[0]->revision != object_revision);
    set_key(renderer, "material trees/*.surface", "water");
    ck_assert(prepared()->revision > revision && scene->landscape->terrain == terrain);
    unsigned surfaces = 0;
    for (size_t i = 0; i < scene->finishes.count; i++)
        surfaces |= 1U << scene->finishes.items[i].surface;
    ck_assert_uint_eq(surfaces, 1U << SURFACE_OBJECT | 1U << SURFACE_WATER | 1U << SURFACE_DIRT | 1U << SURFACE_ROAD |
                                    1U << SURFACE_GRASS);
    revision = scene->revision;
    set_key(renderer, "road a.points", "0 0, 1 1");
    ground(0, 0);
    ck_assert(prepared()->revision > revision && scene->landscape->terrain != terrain);
    shared_release(terrain);
}

static const char *const REFUSED[][2] = {
    {"[terrain hills]\n", "takes no name"},
    {"[terrain]\nrelief = 5\nheightmap = ramp\n", "relief on line 2 and heightmap on line 3 set the same thing"},
    {"[terrain]\nheightmap = gone.tif\n", "s.ini:2: heightmap: "},
    {"[terrain]\nsize = 0\n", "s.ini:2: size: "},
    {"[terrain]\nheight_range = 100\n", "needs 2 numbers"},
    {"[terrain]\ncover = gras\n", "'gras' is neither an image nor one of dirt, grass, road, mixed"},
    {"[terrain]\ntrees = oak\n", "'oak' is neither a model nor one of"},
    {"[terrain]\nforest = 1.5\n", "forest: 1.5 is outside the limits of 0 to 1"},
    {"[terrain]\nforest = 0,5\n", "with a point"},
    {"[terrain]\nforest = gone.png\n", "gone.png"},
    {"[terrain]\norigin = file\n", "s.ini: [terrain]: 'origin = file' needs"},
    {"[road]\n", "needs a name, as in 'road main'"},
    {"\n[road a]\nwidth = 3\n", "s.ini:2: [road a] has no points"},
    {"[road a]\npoints = 0 0, 1 1\n[road a]\n", "[road a] is given twice, on line 1 and line 3"},
    {"[road a]\npoints = 0 0\n", "two points or more"},
    {"[road a]\npoints = 1 2, 1 2\n", "all the points are the same"},
    {"[road a]\npoints = 0 0 5, 10 10 5\n", "without z"},
    {"[road a]\npoints = 0 0, 3, 10 10, 4\n", "points: "},
    {"[road a]\npoints = 0,5 1,5, 2,5 3,5\n", "with a point"},
};

START_TEST(errors_give_the_place_and_the_cause)
{
    ck_assert(load(REFUSED[_i][0], NULL));
    ASSERT_CONTAINS(bolo_error_message(renderer), REFUSED[_i][1]);
}

static const char *const IDLE[][2] = {
    {"[terrain]\nheightmap = ramp\nheight_scale = 1\n", "s.ini:3: height_scale has no effect on an image"},
    {"[terrain]\nheightmap = ramp\nnodata = 255\n", "s.ini:3: nodata has no effect on an image"},
    {"[terrain]\nheight_range = 0 9\nheightmap = dem.tif\n", "s.ini:2: height_range has no effect on a TIFF"},
    {"[terrain]\nheight_range = 0 9\n", "height_range has no effect without a heightmap"},
    {"[terrain]\ntrees = conifer\n", "trees has no effect while forest is 0"},
    {"[terrain]\nforest = 1\ntrees = none\ntree_scale = 2\n", "tree_scale has no effect while trees is none"},
    {"[terrain]\ntufts_per_square_metre = 9\n", "while the cover has no grass"},
    {"[terrain]\nsize = 50\nforest = 1\n[material twigs]\n", "matches nothing; the materials are '"},
};

START_TEST(a_key_without_effect_gets_one_warning)
{
    ASSERT_CALL(renderer, load(IDLE[_i][0], "camera.width=8"));
    render_frame(renderer);
    ASSERT_CONTAINS(collected_warnings(), IDLE[_i][1]);
    ck_assert_str_eq(strchr(collected_warnings(), '\n'), "\n");
}

START_TEST(keys_that_are_set_one_by_one_are_judged_at_the_next_frame)
{
    set_key(renderer, "camera.width", "8");
    set_key(renderer, "terrain.height_range", "0 1");
    set_key(renderer, "terrain.heightmap", "ramp");
    set_key(renderer, "terrain.height_scale", "2");
    render_frame(renderer);
    render_frame(renderer);
    ck_assert_str_eq(collected_warnings(), "height_scale has no effect on an image, which takes height_range\n");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_empty_section_a_road_or_any_key_gives_level_ground);
    tcase_add_test(tests, an_image_in_memory_is_a_height_map);
    tcase_add_test(tests, an_offset_moves_the_ground);
    tcase_add_test(tests, relief_and_heightmap_replace_each_other);
    tcase_add_test(tests, a_geotiff_keeps_its_coordinates_on_request);
    tcase_add_test(tests, a_tiled_int16_geotiff_in_degrees_has_its_true_size_and_no_holes);
    tcase_add_test(tests, a_geotiff_as_a_scene_is_framed);
    tcase_add_test(tests, the_sample_volcano_has_its_true_size);
    tcase_add_test(tests, roads_are_added_changed_and_taken_away);
    tcase_add_test(tests, the_landscape_is_built_again_only_for_its_own_keys);
    tcase_add_loop_test(tests, errors_give_the_place_and_the_cause, 0, COUNT_OF(REFUSED));
    tcase_add_loop_test(tests, a_key_without_effect_gets_one_warning, 0, COUNT_OF(IDLE));
    tcase_add_test(tests, keys_that_are_set_one_by_one_are_judged_at_the_next_frame);
}
