// The port in a loop: it follows the scene from frame to frame, and keeps no shadow map that has gone stale.
#include "api/renderer.h"
#include "judge.h"

static Trial begin_yard(void)
{
    const char *scene = "[camera]\nposition = -14 -16 7\nlook_at = 0 0 1\non_ground = true\nwidth = 160\nheight = 120\n"
                        "[environment]\ntime = 2024-06-21T15:00Z\nlatitude = 45\nlongitude = 0\n"
                        "[terrain]\nsize = 300 300\nrelief = 8\n"
                        "[road main]\npoints = -100 -6, 100 -6\npavement = 2\n"
                        "[road park]\npoints = -8 6, 8 9\nlayout = bays\n"
                        "[object shed]\nmodel = box\nscale = 5\nposition = 0 0 2\non_ground = true\n"
                        "[object ball]\nmodel = sphere\nscale = -3 2 2\nposition = 5 -6 3\non_ground = true\n";
    return trial_begin(scratch_text("yard.ini", scene), NULL, NULL);
}

START_TEST(shadow_maps_are_kept_until_the_sun_moves)
{
    Trial trial = begin_yard();
    trial_assert_passes(&trial, 0, "the first frame");
    size_t all = gl_port_shadow_maps_drawn(trial.port);
    ck_assert_uint_gt(all, 0);

    set_key(trial.renderer, "camera.position", "-14.05 -16 7");
    trial_assert_passes(&trial, 0, "a small step");
    ck_assert_uint_eq(gl_port_shadow_maps_drawn(trial.port), 0);

    bolo_id ball = bolo_find_object(trial.renderer, "ball");
    ASSERT_CALL(trial.renderer, bolo_show_objects(trial.renderer, &ball, 1, false));
    trial_assert_passes(&trial, 0, "a hidden caster");
    ck_assert_uint_eq(gl_port_shadow_maps_drawn(trial.port), 0);

    trial_assert_passes(&trial, 7200, "two hours later");
    ck_assert_uint_eq(gl_port_shadow_maps_drawn(trial.port), all);

    bolo_id shed = bolo_find_object(trial.renderer, "shed");
    ASSERT_CALL(trial.renderer, bolo_move_objects(trial.renderer, &shed, 1, &(bolo_pose){{-3, -4, 1}, {0, 0, 0, 1}}));
    trial_assert_passes(&trial, 7200, "a moved caster");
    ck_assert_uint_lt(gl_port_shadow_maps_drawn(trial.port), all);
    trial_end(&trial);
}

START_TEST(follows_changes_to_the_scene)
{
    static const char *const CHANGES[][2] = {
        {"object shed.position", "-4 -7 2"},
        {"object shed.internal_temperature.0", "70"},
        {"material shed.sun_lag", "0.2"},
        {"object ball.model", "box"},
        {"thermal.dirt_sun_lag", "0.15"},
        {"camera.position", "20 12 4"},
        {"camera.fov", "150"},
        {"camera.fov", "8"},
        {"camera.width", "97"},
        {"camera.projection_matrix", "0.05 0 0 0  0 0.06 0 0  0 0 -0.01 0  0.2 0 -1 1"},
        {"terrain.relief", "0"},
        {"environment.shadows", "false"},
    };
    Trial trial = begin_yard();
    trial_assert_passes(&trial, 0, "the first frame");
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        set_key(trial.renderer, CHANGES[i][0], "%s", CHANGES[i][1]);
        trial_assert_passes(&trial, 0, CHANGES[i][0]);
    }
    bolo_id shed = bolo_find_object(trial.renderer, "shed");
    ASSERT_CALL(trial.renderer, bolo_remove_objects(trial.renderer, &shed, 1));
    trial_assert_passes(&trial, 0, "a removed object");
    trial_end(&trial);
}

START_TEST(passes_from_random_places)
{
    Trial trial = begin_yard();
    for (int i = 0; i < 12; i++) {
        double x = random_between(-40, 40), y = random_between(-40, 40), z = random_between(1, 30);
        set_key(trial.renderer, "camera.position", "%.1f %.1f %.1f", x, y, z);
        set_key(trial.renderer, "camera.fov", "%.0f", random_between(10, 110));
        trial_assert_passes(&trial, 0, "a random place");
    }
    trial_end(&trial);
}

START_TEST(follows_a_change_to_four_samples)
{
    Trial trial = begin_yard();
    set_key(trial.renderer, "camera.position", "20 12 4");
    trial_assert_passes(&trial, 0, "one sample");
    set_key(trial.renderer, "camera.samples", "4");
    trial_assert_passes(&trial, 0, "four samples");
    trial_end(&trial);
}

// As OpenGL draws by default: the bottom row first, with the samples where they were.
START_TEST(passes_with_four_samples_upside_down)
{
    Trial trial = begin_yard();
    set_key(trial.renderer, "camera.samples", "4");
    set_key(trial.renderer, "camera.projection_matrix", "1.5 0 0 0  0 -2 0 0  0 0 -1.0002 -1  0 0 -0.2 0");
    Reading reading = trial_draw(&trial, 0);
    set_key(trial.renderer, "camera.projection_matrix", "1.5 0 0 0  0 2 0 0  0 0 -1.0002 -1  0 0 -0.2 0");
    const bolo_compare_def def = {reading.width, reading.height, 1, reading.values, .flip_y = true};
    const bolo_comparison *result;
    ASSERT_CALL(trial.renderer, bolo_compare(trial.renderer, &def, &result));
    ck_assert(result->passed && ((const Comparison *)trial.renderer->comparison)->mirrors_samples);
    reading_free(&reading);
    trial_end(&trial);
}

void add_tests(TCase *tests)
{
    add_gl_fixture(tests);
    tcase_add_test(tests, shadow_maps_are_kept_until_the_sun_moves);
    tcase_add_test(tests, follows_changes_to_the_scene);
    tcase_add_test(tests, follows_a_change_to_four_samples);
    tcase_add_test(tests, passes_with_four_samples_upside_down);
    tcase_add_test(tests, passes_from_random_places);
}
