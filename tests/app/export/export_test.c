#include "app/export/exported_scene.h"
#include "base/hash.h"
#include "support/program.h"
#include "support/rendering.h"

#include <glob.h>

// At scattered pixels, mostly off the sky, which do not depend on other scenes. Shadow maps blur what rays do not.
static void check_export(const char *path)
{
    enum { PIXELS = 120 };
    run_program(0, "export %s --out $HERE/out --set camera.samples=1", path);
    open_export();
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_load_scene(renderer, path, (const char *[]){"camera.samples=1"}, 1));
    const bolo_frame *frame = render_frame(renderer);
    int wrong = 0;
    uint64_t draws = 0;
    for (int i = 0; i < PIXELS; i++) {
        int at = (int)(hash_combine(0, ++draws) % (uint64_t)(frame->width * frame->height));
        for (int tries = 0; i % 4 && tries < 100 && isinf(frame->depth[at]); tries++)
            at = (int)(hash_combine(0, ++draws) % (uint64_t)(frame->width * frame->height));
        wrong += !(fabs(exported_temperature(at % frame->width, at / frame->width) - frame->temperature[at]) < 0.05);
    }
    int allowed = json_is_true(GET(GET(manifest, "environment"), "shadows")) ? PIXELS / 12 : 1;
    ck_assert_msg(wrong <= allowed, "%s: %d of %d pixels differ", path, wrong, PIXELS);
    unload_all();
    ARRAY_FREE(faces);
    bolo_destroy(renderer);
}

START_TEST(the_files_alone_give_the_pixels_of_every_rule)
{
    glob_t scenes;
    ck_assert_int_eq(glob("data/conformance/*.ini", 0, NULL, &scenes), 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++)
        check_export(scenes.gl_pathv[i]);
    globfree(&scenes);
}

START_TEST(and_of_a_textured_model_on_terrain)
{
    check_export("data/examples/thermal_map.ini");
}

// Only the pavement hides the hot slab.
START_TEST(and_of_a_street_and_a_car_park)
{
    check_export(scratch_text(
        "town.ini",
        "[camera]\nposition = 0 -20 30\n[environment]\nshadows = false\n[terrain]\n"
        "[road street]\npoints = -50 -6, 50 -6\npavement = 2\n"
        "[object buried]\nmodel = box\nscale = 40 1.8 0.16\nposition = 0 -1.5 0\ninternal_temperature.0 = 90\n"
        "[road park]\npoints = -6 7, 5 9\nlayout = bays\n"));
}

START_TEST(and_of_vertex_colours)
{
    check_export("tests/shade/files/tinted.ini");
}

START_TEST(and_of_copies_and_grass_far_from_the_origin)
{
    scratch_text("rows.csv", "x,y,yaw,scale\n0,0,30,1\n2,1,0,1.5\n");
    check_export(scratch_text("far.ini", "[camera]\nposition = 40000 -4 1.5\nlook_at = 40001 0 0\n"
                                         "projection_matrix = 2 0 0 0  0 2.5 0 0  0.2 0.1 -1 -1  0 0 -0.2 0\n"
                                         "[environment]\nshadows = false\n"
                                         "[terrain]\nsize = 81000 200\ncover = grass\ntufts_per_square_metre = 1\n"
                                         "[object box]\nmodel = box\nposition = 40000 0 0.5\ninstances = rows.csv\n"
                                         "heat_flow.1 = 400\nheat_spot.1 = 0 -0.5 0 0.6\n"
                                         "[object hidden]\nmodel = box\nposition = 40000 -2 1\nvisible = false\n"));
}

START_TEST(only_an_earlier_export_is_replaced)
{
    run_program(0, "export data/conformance/bc1.ini --out $HERE/deep/out/");
    ck_assert(file_exists(scratch_path("deep/out/003_image.bc1")));
    run_program(0, "export data/conformance/sky.ini --out $HERE/deep/out");
    ck_assert(!file_exists(scratch_path("deep/out/003_image.bc1")));

    scratch_text("deep/out/notes.txt", "mine");
    ASSERT_CONTAINS(run_program(2, "export data/conformance/bc1.ini --out $HERE/deep/out"), "holds 'notes.txt'");
    run_program(2, "export data/conformance/bc1.ini --out $HERE/deep/out/notes.txt");
    ck_assert(file_exists(scratch_path("deep/out/notes.txt")) && file_exists(scratch_path("deep/out/export.json")));
    ASSERT_CONTAINS(run_program(2, "export data/conformance/bc1.ini"), "--out DIR");
    ASSERT_CONTAINS(run_program(2, "export data/conformance/sky.ini --out $HERE/o --set sensor.k1=0.1"), "distortion");
}

START_TEST(a_full_disk_leaves_what_was_there)
{
    run_program(0, "export data/conformance/sky.ini --out $HERE/out");
    run_program(2, "--version; ulimit -f 8; \"$BOLO\" export data/conformance/normals.ini --out $HERE/out");
    glob_t left;
    ck_assert_int_eq(glob(scratch_path("out*/*"), 0, NULL, &left), 0);
    ck_assert_uint_eq(left.gl_pathc, 1);
    ASSERT_CONTAINS(left.gl_pathv[0], "/out/export.json");
    globfree(&left);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_files_alone_give_the_pixels_of_every_rule);
    tcase_add_test(tests, and_of_a_textured_model_on_terrain);
    tcase_add_test(tests, and_of_a_street_and_a_car_park);
    tcase_add_test(tests, and_of_vertex_colours);
    tcase_add_test(tests, and_of_copies_and_grass_far_from_the_origin);
    tcase_add_test(tests, only_an_earlier_export_is_replaced);
    tcase_add_test(tests, a_full_disk_leaves_what_was_there);
}
