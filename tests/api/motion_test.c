// Scenes that move, against still ones whose keys were worked out for the same moment.
#include "api/renderer.h"
#include "support/rendering.h"

#define CAMERA "[camera]\nwidth = 64\nheight = 48\n"
#define ABOVE CAMERA "position = 1 -14 12\n"
#define HILLS "[terrain]\nsize = 60\nrelief = 4\n"
#define CART "[object cart]\nmodel = box\nscale = 4 1 2\n"
#define DAY "[environment]\nlongitude = 0\n"
#define CART_AT_1 "position = 2 -2 1\nrotation = 0 0 90\ninternal_temperature.0 = 40\n"

static void write_paths(void)
{
    scratch_text("way.csv", "time,x,y,z,internal_temperature.0\n0,2,-4,1,20\n4,2,4,1,100\n");
    scratch_text("flight.csv", "time,x,y,z,pitch,yaw\n0,-4,-12,6,30,50\n2,4,-12,8,30,130\n");
    scratch_text("level.csv", "time,x,y\n0,0,-12\n2,0,-8\n");
    scratch_text("dated.csv", "time,x,y\n2024-06-21T08:00Z,0,0\n2024-06-21T12:00Z,8,0\n");
    scratch_text("rows.csv", "x,y,yaw\n0,0,0\n-4,1,30\n");
}

static const bolo_frame *render_at(bolo_renderer *renderer, double time)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.time = time;
    def.depth = def.ids = true;
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    return frame;
}

static void assert_shows(bolo_renderer *renderer, double time, const char *still_scene)
{
    bolo_renderer *still = renderer_from(still_scene);
    const bolo_frame *expected = render_at(still, 0), *seen = render_at(renderer, time);
    int on_objects = 0;
    for (int i = 0; i < 64 * 48; i++) {
        ck_assert_uint_eq(seen->ids[i], expected->ids[i]);
        ck_assert_float_eq_tol(seen->temperature[i], expected->temperature[i], 0.01F);
        on_objects += seen->ids[i] != 0;
    }
    ck_assert_int_gt(on_objects, 20);
    bolo_destroy(still);
}

// At a time of 1.
static const struct {
    const char *moving, *still;
} PAIRS[] = {
    {ABOVE CART "path = way.csv\nposition = 9 9 9\ninternal_temperature.0 = 5\n", ABOVE CART CART_AT_1},
    {ABOVE HILLS CART "path = way.csv\non_ground = tilt\n", ABOVE HILLS CART CART_AT_1 "on_ground = tilt\n"},
    {ABOVE CART "path = way.csv\ninstances = rows.csv\n", ABOVE CART CART_AT_1 "instances = rows.csv\n"},
    {ABOVE "[class c]\npath = way.csv\n" CART "class = c\n", ABOVE CART CART_AT_1},
    {ABOVE CART "rotation = 0 0 10\npath = way.csv\n",
     ABOVE CART "position = 2 -2 1\nrotation = 0 0 10\ninternal_temperature.0 = 40\n"},
    {CAMERA "path = flight.csv\n" CART, CAMERA "position = 0 -12 7\nrotation = 0 30 90\n" CART},
    {CAMERA "path = level.csv\n" CART, CAMERA "position = 0 -10 2\nrotation = 0 0 90\n" CART},
    {CAMERA "look_at = cart\npath = flight.csv\n" CART "path = way.csv\n",
     CAMERA "position = 0 -12 7\nlook_at = 2 -2 1\n" CART CART_AT_1},
    {ABOVE "look_at = cart\non_ground = true\n" HILLS CART "path = way.csv\non_ground = true\n",
     ABOVE "look_at = 2 -2 1\non_ground = true\n" HILLS CART CART_AT_1 "on_ground = true\n"},
    {CAMERA "mounted_on = cart\nposition = -9 1 3\nrotation = 0 20 0\n" CART "path = way.csv\n",
     CAMERA "position = 1 -11 4\nrotation = 0 20 90\n" CART CART_AT_1},
    {ABOVE DAY "time = 2024-06-21T09:00Z\ntime_rate = 7200\n" CART "path = dated.csv\n",
     ABOVE DAY "time = 2024-06-21T11:00Z\n" CART "position = 6 0 0\n"},
    {ABOVE DAY "time = 2024-06-21T09:00Z\ntime_rate = 7200\n" CART "path = way.csv\n",
     ABOVE DAY "time = 2024-06-21T11:00Z\n" CART CART_AT_1},
};

START_TEST(a_frame_equals_the_still_scene_whatever_came_before)
{
    write_paths();
    bolo_renderer *renderer = renderer_from(PAIRS[_i].moving);
    uint64_t first = bolo_hash_frame(render_at(renderer, 1));
    render_at(renderer, 3);
    render_at(renderer, -2);
    ck_assert_uint_eq(bolo_hash_frame(render_at(renderer, 1)), first);

    render_at(renderer, 3);
    renderer_restore_scene(renderer, scene_copy(renderer->scene, &renderer->report));
    assert_shows(renderer, 1, PAIRS[_i].still);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(later_keys_and_calls_take_their_part_from_the_path)
{
    write_paths();
    bolo_renderer *renderer = renderer_from(ABOVE CART "path = way.csv\nposition = -3 0 0\n");
    bolo_id cart = bolo_find_object(renderer, "cart");
    double celsius;
    render_at(renderer, 3);
    ASSERT_CALL(renderer, bolo_get_internal_temperature(renderer, cart, 0, &celsius));
    ck_assert_double_eq(celsius, 20);

    ASSERT_CALL(renderer, bolo_move_objects(renderer, &cart, 1, &(bolo_pose){{0, 1, 0}, {0, 0, 0, 1}}));
    assert_shows(renderer, 1, ABOVE CART "position = 0 1 0\ninternal_temperature.0 = 40\n");
    ASSERT_CALL(renderer, bolo_set_internal_temperature(renderer, cart, 0, 66));
    assert_shows(renderer, 1, ABOVE CART "position = 0 1 0\ninternal_temperature.0 = 66\n");
    set_key(renderer, "object cart.path", "way.csv");
    assert_shows(renderer, 1, ABOVE CART CART_AT_1);
    set_key(renderer, "object cart.path", "none");
    assert_shows(renderer, 1, ABOVE CART "position = -3 0 0\n");
    set_key(renderer, "object cart.path", "way.csv");
    set_key(renderer, "object cart.position", "0 0 2");
    assert_shows(renderer, 1, ABOVE CART "position = 0 0 2\nrotation = 0 0 90\ninternal_temperature.0 = 40\n");
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_path_in_an_override_replaces_the_files_aim)
{
    write_paths();
    bolo_renderer *renderer = bolo_create();
    const char *scene = scratch_text("s.ini", ABOVE "look_at = 5 5 5\n" CART "rotation = 0 0 10\n");
    const char *overrides[] = {"camera.path=flight.csv", "object cart.path=way.csv"};
    ASSERT_CALL(renderer, bolo_load_scene(renderer, scene, overrides, 2));
    assert_shows(renderer, 1, CAMERA "position = 0 -12 7\nrotation = 0 30 90\n" CART CART_AT_1);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(the_probe_sees_the_pose_of_its_own_time)
{
    write_paths();
    bolo_renderer *renderer = renderer_from(CAMERA "position = 2 2 20\nlook_at = 2 2 0\n" CART "path = way.csv\n");
    float drawn = centre_temperature(render_at(renderer, 3));
    ck_assert_uint_eq(render_at(renderer, 0)->ids[24 * 64 + 32], 0);
    bolo_frame_def def = bolo_default_frame_def();
    def.time = 3;
    const bolo_pixel *pixel;
    ASSERT_CALL(renderer, bolo_probe(renderer, &def, 32, 24, &pixel));
    ck_assert_str_eq(pixel->fragments[0]->object, "cart");
    ck_assert_float_eq(pixel->temperature, drawn);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(names_and_clocks_are_checked)
{
    write_paths();
    bolo_renderer *renderer = renderer_from(ABOVE "look_at = cart\n" CART);
    ck_assert(bolo_load_scene(renderer, scratch_text("a.ini", CAMERA "look_at = crat\n" CART), NULL, 0));
    ASSERT_CONTAINS(bolo_error_message(renderer), "a.ini:4: look_at: there is no object named 'crat'");
    ck_assert(bolo_set(renderer, "camera.mounted_on", "carts"));
    ASSERT_CONTAINS(bolo_error_message(renderer), "did you mean 'cart'?");

    ASSERT_CALL(renderer, bolo_remove_objects(renderer, &(bolo_id){bolo_find_object(renderer, "cart")}, 1));
    ck_assert(bolo_render(renderer, NULL, NULL));
    ASSERT_CONTAINS(bolo_error_message(renderer), "'cart' has been removed");
    set_key(renderer, "camera.look_at", "0 0 0");
    render_at(renderer, 0);

    bolo_set_warning_handler(renderer, collect_warning, NULL);
    const char *late = scratch_text("a.ini", DAY "time = 2024-06-24T12:00Z\n" CART "path = dated.csv\n");
    ASSERT_CALL(renderer, bolo_load_scene(renderer, late, NULL, 0));
    ASSERT_CONTAINS(collected_warnings(), "3 days away");
    ASSERT_CALL(renderer, bolo_load_scene(renderer, scratch_text("a.ini", DAY "time_rate = 60\n"), NULL, 0));
    ASSERT_CONTAINS(collected_warnings(), "a.ini:3: time_rate has no effect");
    bolo_destroy(renderer);
}
END_TEST

// After sunset, only the shade of earlier hours can cool the ground away from a tower.
START_TEST(what_is_on_a_path_has_no_shade_of_earlier_hours)
{
    scratch_text("here.csv", "time,x,y,z\n0,0,0,5\n");
    bolo_renderer *renderer =
        renderer_from(CAMERA "position = 14 0 20\nlook_at = 14 0 0\n" DAY "model = physical\ntime = 2024-03-20T18:30Z\n"
                             "[terrain]\nsize = 200\nrelief = 0\ncover = road\n"
                             "[object tower]\nmodel = box\nscale = 4 10 10\nposition = 0 0 5\n");
    float cooling[2] = {0};
    for (int on_path = 0; on_path < 2; on_path++) {
        set_key(renderer, "object tower.path", on_path ? "here.csv" : "none");
        float with[64 * 48];
        set_key(renderer, "object tower.visible", "true");
        memcpy(with, render_at(renderer, 0)->temperature, sizeof with);
        set_key(renderer, "object tower.visible", "false");
        const float *without = render_at(renderer, 0)->temperature;
        for (int i = 0; i < 64 * 48; i++)
            cooling[on_path] = fmaxf(cooling[on_path], without[i] - with[i]);
    }
    ck_assert_float_gt(cooling[0], 1);
    ck_assert_float_lt(cooling[1], 0.01F);
    bolo_destroy(renderer);
}
END_TEST

// OpenCV's axes, turned by this quaternion, look north with the picture's down at the ground.
START_TEST(a_recorded_trajectory_starts_at_its_first_row)
{
    scratch_text("tum.txt",
                 "1305031098.5 0 0 2 -0.70710678 0 0 0.70710678\n1305031100.5 4 0 2 -0.70710678 0 0 0.70710678\n");
    bolo_renderer *renderer = renderer_from(CAMERA "path = tum.txt\npath_axes = optical\n");
    for (int i = 0; i < 2; i++) {
        bolo_camera camera;
        ASSERT_CALL(renderer, bolo_get_camera(renderer, NULL, 0.5, &camera));
        ck_assert_double_eq_tol(camera.pose.position[0], 1, 1e-9);
        ck_assert_double_eq_tol(camera.pose.quaternion[2], sqrt(0.5), 1e-7);
        ck_assert_double_eq_tol(camera.optical_quaternion[0], -sqrt(0.5), 1e-7);
        set_key(renderer, "environment.time", "2024-06-24T12:00Z");
        set_key(renderer, "environment.path_start", "first_row");
    }
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_recorded_trajectory_starts_at_its_first_row);
    tcase_add_loop_test(tests, a_frame_equals_the_still_scene_whatever_came_before, 0, COUNT_OF(PAIRS));
    tcase_add_test(tests, later_keys_and_calls_take_their_part_from_the_path);
    tcase_add_test(tests, a_path_in_an_override_replaces_the_files_aim);
    tcase_add_test(tests, the_probe_sees_the_pose_of_its_own_time);
    tcase_add_test(tests, names_and_clocks_are_checked);
    tcase_add_test(tests, what_is_on_a_path_has_no_shade_of_earlier_hours);
}
