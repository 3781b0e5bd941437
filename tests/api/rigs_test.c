// Named cameras. Each is held against a scene that has it alone, as [camera] and [sensor].
#include "api/renderer.h"
#include "support/program.h"
#include "support/rendering.h"

#include <stdio.h>

#define WORLD                                                 \
    "[environment]\nmodel = physical\n[terrain]\nsize = 60\n" \
    "[object fire]\nmodel = sphere\nposition = 0 0 1\ninternal_temperature.0 = 70\n"
#define SHARED "[camera]\nwidth = 48\nheight = 40\n[sensor]\nnetd = 0.1\ntime_constant = 0.05\ngain_damping = 0.2\n"

static const bolo_frame *render_through(bolo_renderer *renderer, const char *camera, int number)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.camera = camera;
    def.number = (uint64_t)number;
    def.time = number / 30.0;
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    return frame;
}

static bolo_camera describe(bolo_renderer *renderer, const char *name, double time)
{
    bolo_camera camera;
    ASSERT_CALL(renderer, bolo_get_camera(renderer, name, time, &camera));
    return camera;
}

START_TEST(each_camera_gives_the_frames_that_it_would_alone)
{
    bolo_renderer *rig = renderer_from(WORLD SHARED "[camera left]\nposition = -1 -6 1\n[sensor left]\nseed = 1\n"
                                                    "[camera right]\nposition = 2 -5 1\nfov = 60\n"
                                                    "[sensor right]\nseed = 2\nblur = 0.6\n");
    bolo_renderer *left = renderer_from(WORLD SHARED "seed = 1\n[camera]\nposition = -1 -6 1\n");
    bolo_renderer *right = renderer_from(WORLD SHARED "seed = 2\nblur = 0.6\n[camera]\nposition = 2 -5 1\nfov = 60\n");
    for (int number = 0; number < 4; number++) {
        bolo_renderer *all[] = {rig, left, right};
        for (int i = 0; i < 3; i++)
            set_key(all[i], "object fire.position", "%g 0 1", 0.3 * number);
        ck_assert(bolo_hash_frame(render_through(rig, "left", number)) ==
                  bolo_hash_frame(render_through(left, NULL, number)));
        ck_assert(bolo_hash_frame(render_through(rig, "right", number)) ==
                  bolo_hash_frame(render_through(right, NULL, number)));
    }
    bolo_destroy(rig);
    bolo_destroy(left);
    bolo_destroy(right);
}

START_TEST(two_cameras_in_one_place_have_unrelated_noise)
{
    enum { PIXELS = 48 * 40 };
    bolo_renderer *rig = renderer_from(WORLD SHARED "[camera a]\n[camera b]\n");
    float first[PIXELS];
    memcpy(first, render_through(rig, "a", 0)->temperature, sizeof first);
    const bolo_frame *second = render_through(rig, "b", 0);
    for (int i = 0; i < PIXELS; i++)
        first[i] -= second->temperature[i];
    ck_assert_double_eq_tol(spread_of(second, first).deviation, 0.1 * sqrt(2), 0.03);
    bolo_destroy(rig);
}

START_TEST(shared_keys_reach_a_camera_unless_it_has_its_own)
{
    bolo_renderer *rig = renderer_from("[camera a]\n[sensor a]\nfx = 500\n[camera b]\n[sensor b]\npreset = boson640\n"
                                       "[camera c]\nheight = 10\n");
    set_key(rig, "camera.fov", "90");
    set_key(rig, "camera.width", "100");
    set_key(rig, "camera.height", "80");
    const bolo_camera a = describe(rig, "a", 0), b = describe(rig, "b", 0), c = describe(rig, "c", 0);
    ck_assert(a.fx == 500 && a.width == 100 && a.cx == 49.5);
    ck_assert(b.width == 640 && b.height == 512);
    ck_assert_double_eq_tol(b.fx, 320 / tan(16 * M_PI / 180), 1e-9);
    ck_assert(c.width == 100 && c.height == 10);
    ck_assert_double_eq_tol(c.fx, 50, 1e-9);
    bolo_destroy(rig);
}

// Any key that a named camera is given does to it what it would do to [camera].
START_TEST(every_key_means_the_same_in_a_named_section)
{
    static const char *const VALUES[] = {[VALUE_SWITCH] = "false",
                                         [VALUE_INTEGER] = "4",
                                         [VALUE_SEED] = "7",
                                         [VALUE_NUMBER] = "0.25",
                                         [VALUE_INTERVAL] = "3 5",
                                         [VALUE_VECTOR] = "1 2 3",
                                         [VALUE_ANGLES] = "1 2 3",
                                         [VALUE_RATIOS] = "0.1 0.2 0.8 0.9",
                                         [VALUE_TARGET] = "4 5 6",
                                         [VALUE_QUATERNION] = "1 2 3 4",
                                         [VALUE_PRESET] = "tau2",
                                         [VALUE_BASE] = NULL,
                                         [VALUE_AFFINE] = "0 1 0 0 -1 0 0 0 0 0 1 0 1 2 3 1",
                                         [VALUE_MATRIX] = "1 0 0 0 0 1 0 0 0 0 -1.1 -1 0 0 -2 0"};
    bolo_renderer *renderer = renderer_from("[camera a]\n[sensor a]\nseed = 0\n");
    const KeyContext context = renderer_key_context(renderer);
    Report report = {0};
    for (const Section *section = SECTIONS; section->name; section++) {
        for (const Key *key = section->keys; section->is_of_camera && key < section->keys + section->key_count; key++) {
            const char *value = key->type == VALUE_CHOICE ? key->choices[1] : VALUES[key->type];
            Settings plain = settings_copy(&renderer->scene->settings), rig = settings_copy(&plain);
            if (value) {
                ASSERT_OK(key_set((KeyUse){section, key, 0}, &plain, value, &context, &report), report);
                ASSERT_OK(named_camera_set(&rig, "a", (KeyUse){section, key, 0}, value, &context, &report), report);
                Settings through = settings_through(&rig, "a");
                through.camera.is_named = false;
                // NOLINTBEGIN(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): copies of one struct
                ck_assert_msg(memcmp(&through.camera, &plain.camera, sizeof plain.camera) == 0 &&
                                  memcmp(&through.sensor, &plain.sensor, sizeof plain.sensor) == 0,
                              "%s", key->name);
                // NOLINTEND(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
            }
            settings_free(&plain);
            settings_free(&rig);
        }
    }
    bolo_destroy(renderer);
}

START_TEST(a_camera_on_the_rig_follows_its_path)
{
    scratch_text("way.csv", "time,x,y,z,yaw\n0,0,0,2,90\n10,0,20,2,90\n");
    char scene[512];
    snprintf(scene, sizeof scene, "[camera]\npath = %s\n[camera right]\nmounted_on = camera\nposition = 1 -0.5 0\n",
             scratch_path("way.csv"));
    bolo_renderer *rig = renderer_from(scene);
    const bolo_camera right = describe(rig, "right", 5);
    const double place[] = {0.5, 11, 2}, half = sqrt(0.5);
    const double body[] = {0, 0, half, half}, optical[] = {-half, 0, 0, half}; // north, with x east and y down
    for (int i = 0; i < 4; i++) {
        ck_assert_double_eq_tol(right.pose.position[i % 3], place[i % 3], 1e-9);
        ck_assert_double_eq_tol(right.pose.quaternion[i], body[i], 1e-9);
        ck_assert_double_eq_tol(right.optical_quaternion[i], optical[i], 1e-9);
    }
    ck_assert_str_eq(right.name, "right");
    ck_assert(render_through(rig, "right", 150)->camera->pose.position[1] == right.pose.position[1]);
    bolo_destroy(rig);
}

START_TEST(the_usual_camera_is_the_chosen_one_or_else_the_first_with_a_pose)
{
    bolo_renderer *rig = renderer_from(SHARED "[camera a]\nposition = 1 0 5\n[camera b]\nposition = 2 0 5\n");
    const char *names[3] = {0};
    ck_assert_uint_eq(bolo_list_cameras(rig, names, 3), 2);
    ck_assert_str_eq(names[1], "b");
    ck_assert_str_eq(render_through(rig, NULL, 0)->camera->name, "a");
    set_key(rig, "camera.position", "0 0 9");
    ck_assert_str_eq(render_through(rig, NULL, 0)->camera->name, "");
    set_key(rig, "scene.camera", "b");
    ck_assert_str_eq(render_through(rig, NULL, 0)->camera->name, "b");
    ck_assert_double_eq(describe(rig, "", 0).pose.position[2], 9);
    bolo_destroy(rig);
}

START_TEST(a_misspelt_name_makes_no_camera)
{
    bolo_renderer *rig = renderer_from("[camera left]\n");
    ck_assert(bolo_set(rig, "camera lefr.fov", "30") == BOLO_ERROR_INPUT);
    ASSERT_CONTAINS(bolo_error_message(rig), "did you mean 'left'");
    ck_assert(bolo_set(rig, "scene.camera", "lefr") && bolo_set(rig, "camera ../up.position", "1 2 3"));
    bolo_frame_def def = bolo_default_frame_def();
    def.camera = "lefr";
    ck_assert(bolo_render(rig, &def, NULL) == BOLO_ERROR_INPUT);
    ck_assert_uint_eq(bolo_list_cameras(rig, NULL, 0), 1);
    set_key(rig, "camera new.position", "1 2 3");
    ck_assert_uint_eq(bolo_list_cameras(rig, NULL, 0), 2);
    bolo_destroy(rig);
}

START_TEST(errors_name_the_line_and_the_camera)
{
    static const char *const CASES[][3] = {
        {"[camera a]\n[sensor b]\nnetd = 1\n", "", "rig.ini:2: there is no [camera b]"},
        {"[camera a]\nmounted_on = cart\n", "", "rig.ini:2: mounted_on: there is no object named 'cart'"},
        {"[camera]\nmounted_on = camera\n", "", "rig.ini:2: mounted_on: there is no object named 'camera'"},
        {"[camera a]\nnear = 5\nfar = 4\n", "", "[camera a]: camera.near must be less"},
        {"[camera a b]\n", "", "rig.ini:1: 'a b' cannot name a camera"},
        {"[camera a]\n", "--camera b", "there is no [camera b]"},
        {"[camera a]\n", "--set 'camera b.fov=30'", "a new one needs a pose"},
        {"[camera a]\n[vary]\ncamera b.fov = uniform 30 40\n", "--draw 0", "rig.ini:3: there is no [camera b]"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *said = run_program(2, "render %s --hash %s", scratch_text("rig.ini", CASES[i][0]), CASES[i][1]);
        ASSERT_CONTAINS(said, CASES[i][2]);
    }
}

START_TEST(a_locked_gain_holds_for_a_camera_with_its_own_range)
{
    const char *own = scratch_text("own.ini", WORLD SHARED "[camera a]\n[sensor a]\nseed = 0\nautogain = true\n");
    char hashes[256];
    snprintf(hashes, sizeof hashes, "%s", run_program(0, "render %s --camera a --frames 3 --lock-gain --hash", own));
    ck_assert_str_eq(
        hashes, run_program(0, "render %s --frames 3 --lock-gain --hash", scratch_text("plain.ini", WORLD SHARED)));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_camera_gives_the_frames_that_it_would_alone);
    tcase_add_test(tests, two_cameras_in_one_place_have_unrelated_noise);
    tcase_add_test(tests, shared_keys_reach_a_camera_unless_it_has_its_own);
    tcase_add_test(tests, every_key_means_the_same_in_a_named_section);
    tcase_add_test(tests, a_camera_on_the_rig_follows_its_path);
    tcase_add_test(tests, the_usual_camera_is_the_chosen_one_or_else_the_first_with_a_pose);
    tcase_add_test(tests, a_misspelt_name_makes_no_camera);
    tcase_add_test(tests, errors_name_the_line_and_the_camera);
    tcase_add_test(tests, a_locked_gain_holds_for_a_camera_with_its_own_range);
}
