// Shadows, against geometry that is worked out here.
#include "api/renderer.h"
#include "support/rendering.h"

#include <stdio.h>

#define BARE_GROUND "[terrain]\ntrees = none\n"
#define NO_HAZE "[environment]\nsun_extinction = 0\nair_temperature = 0\nair_temperature_daytime_coef = 0\n"

// The textbook direction at latitude 45 and declination 10, `hours` after solar noon.
static Vec3 sun_at(double hours)
{
    double hour = hours * M_PI / 12, declination = M_PI / 18, k = sqrt(0.5);
    return (Vec3){-cos(declination) * sin(hour), k * (sin(declination) - cos(declination) * cos(hour)),
                  k * (sin(declination) + cos(declination) * cos(hour))};
}

static void set_hour(bolo_renderer *renderer, double hours)
{
    Vec3 sun = sun_at(hours);
    set_key(renderer, "environment.sun_direction", "%.12f %.12f %.12f", sun.x, sun.y, sun.z);
}

// From 100 m up with a focal length of 2000 pixels, so that a pixel on the ground is 5 cm.
enum { SIDE = 400 };
static const double PIXEL = 0.05;
#define FROM_ABOVE "[camera]\nposition = 0 0 100\nwidth = 400\nheight = 400\nfov = 11.421186275\n"

static Vec3 ground_point(int column, int row)
{
    return (Vec3){(column + 0.5 - SIDE / 2.0) * PIXEL, (SIDE / 2.0 - row - 0.5) * PIXEL, 0};
}

// Metres outside the shadow of an upright cylinder at the origin, across the sun's rays; negative inside.
static double outside_pole_shadow(Vec3 point, Vec3 sun, double radius, double height)
{
    double level = hypot(sun.x, sun.y), length = height * level / sun.z;
    double along = -(point.x * sun.x + point.y * sun.y) / level, aside = (point.x * sun.y - point.y * sun.x) / level;
    double distance = hypot(along - clamp_double(along, 0, length), aside) - radius;
    return along > length || along < 0 ? distance * sun.z : distance;
}

START_TEST(a_poles_shadow_lies_where_the_lagged_sun_puts_it)
{
    static const char *const GROUNDS[] = {
        BARE_GROUND "cover = road\n", BARE_GROUND "cover = dirt\n",
        BARE_GROUND "[road wide]\npoints = -90 0, 90 0\nwidth = 60\n",
        "[object ground]\nmodel = plane\nscale = 900\n[material ground]\nsurface = dirt\n"};
    bool road = _i % 2 == 0;
    char scene[600];
    snprintf(scene, sizeof scene,
             FROM_ABOVE NO_HAZE "[object pole]\nmodel = cylinder\nscale = 0.8 0.8 8\nposition = 0 0 4\n%s",
             GROUNDS[_i]);
    bolo_renderer *renderer = renderer_from(scene);
    set_hour(renderer, 0.5);
    Vec3 sun = sun_at(0.5 - (road ? 2.4 : 1.2));
    double shaded = road ? 2 : 0, lit = shaded + (road ? 25 : 18) * sun.z;

    const bolo_frame *frame = render_frame(renderer);
    int shaded_count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        double outside = outside_pole_shadow(ground_point(i % SIDE, i / SIDE), sun, 0.4, 8);
        if (frame->ids[i] == 1 || fabs(outside) < 2 * PIXEL)
            continue;
        shaded_count += outside < 0;
        if (fabs(frame->temperature[i] - (outside < 0 ? shaded : lit)) > 0.01)
            ck_abort_msg("pixel %d %d reads %g", i % SIDE, i / SIDE, frame->temperature[i]);
    }
    ck_assert_int_gt(shaded_count, 1000);

    set_key(renderer, "environment.shadows", "false");
    frame = render_frame(renderer);
    for (int i = 0; i < SIDE * SIDE; i++)
        ck_assert(frame->ids[i] == 1 || fabs(frame->temperature[i] - lit) < 0.01);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_road_is_still_warm_after_sunset)
{
    bolo_renderer *renderer = renderer_from(FROM_ABOVE NO_HAZE BARE_GROUND "[road main]\npoints = -90 0, 90 0\n");
    ck_assert(sun_at(6.6).z > 0 && sun_at(6.8).z < 0);
    set_hour(renderer, 6.8);
    ck_assert_double_eq_tol(centre_temperature(render_frame(renderer)), 2 + 25 * sun_at(4.4).z, 0.01);
    set_hour(renderer, 8); // by now the dirt has cooled
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_double_eq_tol(centre_temperature(frame), 2 + 25 * sun_at(5.6).z, 0.01);
    ck_assert_float_eq(temperature_at(frame, 0, 0), 0);
    bolo_destroy(renderer);
}
END_TEST

// The largest change that shadows make to any pixel.
static double deepest_shadow(bolo_renderer *renderer)
{
    static float unshadowed[SIDE * SIDE];
    set_key(renderer, "environment.shadows", "false");
    memcpy(unshadowed, render_frame(renderer)->temperature, sizeof unshadowed);
    set_key(renderer, "environment.shadows", "true");
    const bolo_frame *frame = render_frame(renderer);
    double deepest = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        deepest = fmax(deepest, unshadowed[i] - frame->temperature[i]);
    return deepest;
}

START_TEST(a_low_sun_leaves_no_acne)
{
    static const char *const SUBJECTS[] = {
        BARE_GROUND "size = 20000 20000\n", "[object ground]\nmodel = plane\nscale = 10000\nrotation = 0.1 0 33\n",
        "[object box]\nmodel = box\nscale = 5 5 2\nrotation = 10 5 20\n", BARE_GROUND "size = 900 900\n"};
    char scene[600];
    snprintf(scene, sizeof scene,
             NO_HAZE
             "[thermal]\ndirt_sun_lag = 0\n[camera]\nposition = 1 -8 1.5\nwidth = 400\nheight = 400\nfov = 80\n%s",
             SUBJECTS[_i]);
    bolo_renderer *renderer = renderer_from(scene);
    if (_i == 3) { // a dome, on which no point can shade another
        uint16_t dome[129 * 129];
        for (int i = 0; i < 129 * 129; i++) {
            int x = i % 129 - 64, y = i / 129 - 64;
            dome[i] = (uint16_t)(65535 - 7 * (x * x + y * y));
        }
        bolo_image_def image = {129, 129, 1, 16, dome};
        ASSERT_CALL(renderer, bolo_add_image(renderer, "dome", &image));
        set_key(renderer, "terrain.heightmap", "dome");
        set_key(renderer, "terrain.height_range", "-60 0");
        set_key(renderer, "camera.position", "10 -80 40");
    }
    for (int round = 0; round < 6; round++) {
        set_key(renderer, "environment.sun_azimuth", "%g", random_between(0, 360));
        set_key(renderer, "environment.sun_elevation", "%d", 1 + round * round);
        // On the dome, facets shade themselves just before the smooth normal has turned away from the sun.
        ck_assert_double_le(deepest_shadow(renderer), _i == 3 ? 0.05 : 0);
    }
    bolo_destroy(renderer);
}
END_TEST

// The sun is in the north, and the camera looks at the wheel's shaded side from the south.
START_TEST(a_shadow_starts_at_the_wheel)
{
    bolo_renderer *renderer =
        renderer_from(NO_HAZE BARE_GROUND "[thermal]\ndirt_sun_lag = 0\n[camera]\nposition = 0 -6 1.7\n"
                                          "[object wheel]\nmodel = cylinder\nscale = 1 1 0.3\nrotation = 90 0 0\n"
                                          "position = 0 0.15 0.5\n");
    set_key(renderer, "environment.sun_azimuth", "0");
    set_key(renderer, "environment.sun_elevation", "%d", 5 + 20 * _i);
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_uint_eq(frame->ids[254 * 640 + 320], 1);
    for (int row = 256; row < 264; row++) {
        ck_assert_uint_eq(frame->ids[row * 640 + 320], 0);
        ck_assert_float_eq(temperature_at(frame, 320, row), 0);
    }
    ck_assert_float_gt(temperature_at(frame, 400, 256), 1);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_small_shadow_is_the_same_on_a_huge_terrain)
{
    bolo_renderer *renderer =
        renderer_from(NO_HAZE "sun_elevation = 25\nsun_azimuth = 90\n" BARE_GROUND
                              "[camera]\nposition = 0 -3 2\n[object box]\nmodel = box\nscale = 0.3\n"
                              "position = 0 0 0.15\n");
    int shaded[2] = {0};
    for (int huge = 0; huge < 2; huge++) {
        set_key(renderer, "terrain.size", huge ? "1e6 1e6" : "1000 1000");
        const bolo_frame *frame = render_frame(renderer);
        for (int i = 0; i < frame->width * frame->height; i++)
            shaded[huge] += frame->ids[i] == 0 && frame->temperature[i] == 0;
    }
    ck_assert_int_gt(shaded[0], 1000);
    ck_assert_double_eq_tol(shaded[1], shaded[0], 0.03 * shaded[0]);
    bolo_destroy(renderer);
}
END_TEST

// The camera moves by whole pixels, so each point of the ground is seen again.
START_TEST(shadows_do_not_crawl)
{
    static float before[SIDE * SIDE];
    bolo_renderer *renderer = renderer_from(FROM_ABOVE BARE_GROUND "[object slab]\nmodel = box\nscale = 6 5 1\n"
                                                                   "rotation = 20 10 30\nposition = 0 -40 30\n");
    set_key(renderer, "environment.sun_elevation", "37");
    set_key(renderer, "thermal.dirt_sun_lag", "0");
    memcpy(before, render_frame(renderer)->temperature, sizeof before);
    set_key(renderer, "camera.position", "0.35 0.15 100");
    set_key(renderer, "camera.look_at", "0.35 0.15 0");
    const bolo_frame *frame = render_frame(renderer);
    int filtered = 0;
    for (int row = 3; row < SIDE; row++) {
        for (int column = 0; column < SIDE - 7; column++) {
            float now = temperature_at(frame, column, row);
            ck_assert(fabsf(now - before[(row - 3) * SIDE + column + 7]) < 0.02F);
            filtered += now > 14 && now < 22;
        }
    }
    ck_assert_int_gt(filtered, 200);
    bolo_destroy(renderer);
}
END_TEST

enum { TOWER_PIXELS = 160 * 128 };

// A tower on a plane at (x, y), and a camera 17 m from it.
static bolo_renderer *tower_at(double x, double y, const char *environment)
{
    char scene[600];
    snprintf(scene, sizeof scene,
             "[camera]\nposition = %.17g %.17g 6\nlook_at = %.17g %.17g 1\nwidth = 160\nheight = 128\n"
             "[object ground]\nmodel = plane\nscale = 200\nposition = %.17g %.17g 0\n"
             "[object tower]\nmodel = cylinder\nscale = 3 3 8\nrotation = 10 0 0\nposition = %.17g %.17g 0\n"
             "[environment]\nlongitude = 8\n%s",
             x + 10, y - 14, x, y, x, y, x, y, environment);
    return renderer_from(scene);
}

static const float *temperatures_at(bolo_renderer *renderer, double time)
{
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &(bolo_frame_def){.time = time}, &frame));
    return frame->temperature;
}

// The pixels that differ by more than `kelvin`. Leaves `now` in `before`.
static int count_changes(float *before, const float *now, double kelvin)
{
    int count = 0;
    for (int i = 0; i < TOWER_PIXELS; i++)
        count += fabsf(now[i] - before[i]) > kelvin;
    memcpy(before, now, TOWER_PIXELS * sizeof *now);
    return count;
}

#define AFTERNOON "latitude = 47\ntime = 2024-08-10T15:00+02:00\n"

// In a second, the tip of the shadow moves by half a millimetre, which is a two-hundredth of a pixel.
START_TEST(shadows_stand_still_in_real_time)
{
    static const double PLACES[][2] = {{0, 0}, {4000, 4000}, {465321.7, 5247654.3}};
    static const char *const SKIES[] = {
        AFTERNOON, AFTERNOON "model = physical\n",
        "latitude = 15.35\ntime = 2024-08-10T11:31Z\nmodel = physical\n",          // through the zenith
        "latitude = 47\ntime = 2024-08-10T11:31Z\n[thermal]\ndirt_sun_lag = 0\n"}; // and due south
    static float before[TOWER_PIXELS];
    bolo_renderer *renderer = tower_at(PLACES[_i / 4][0], PLACES[_i / 4][1], SKIES[_i % 4]);
    for (int second = 0; second < 300; second += 10) {
        count_changes(before, temperatures_at(renderer, second + (second % 20 ? 4.3 : -0.02)), 0);
        ck_assert_int_eq(count_changes(before, temperatures_at(renderer, second + (second % 20 ? 4.34 : 0.02)), 0.1),
                         0);
    }
    bolo_destroy(renderer);
}
END_TEST

// An edge passes a pixel once, so its changes from frame to frame add up to little more than that from first to last.
START_TEST(shadows_move_one_way_in_a_time_lapse)
{
    static float first[TOWER_PIXELS], before[TOWER_PIXELS];
    bolo_renderer *renderer = tower_at(_i * 2000.3, _i * -231456.7, AFTERNOON "time_rate = 300\n");
    count_changes(first, temperatures_at(renderer, 0), 0);
    count_changes(before, first, 0);
    double path = 0, straight = 0;
    for (int n = 1; n <= 40; n++) {
        const float *now = temperatures_at(renderer, n / 30.0);
        for (int i = 0; i < TOWER_PIXELS; i++)
            path += fabsf(now[i] - before[i]);
        count_changes(before, now, 0);
    }
    for (int i = 0; i < TOWER_PIXELS; i++)
        straight += fabsf(before[i] - first[i]);
    ck_assert_double_gt(straight, 500);
    ck_assert_double_lt(path, 1.25 * straight);
    bolo_destroy(renderer);
}
END_TEST

// The camera moves by two micrometres, over a line where the pages start to be counted from another place.
START_TEST(shadows_have_no_seam_in_the_world)
{
    static const double LINES[][2] = {{5000, 14.3}, {123.4, -5000}, {465000, 5245000}};
    static float before[TOWER_PIXELS];
    double x = LINES[_i / 2][0], y = LINES[_i / 2][1];
    bolo_renderer *renderer = tower_at(x - 10, y + 14, _i % 2 ? AFTERNOON "model = physical\n" : AFTERNOON);
    set_key(renderer, "camera.position", "%.17g %.17g 6", x - 1e-6, y - 1e-6);
    count_changes(before, temperatures_at(renderer, 0), 0);
    set_key(renderer, "camera.position", "%.17g %.17g 6", x + 1e-6, y + 1e-6);
    ck_assert_int_eq(count_changes(before, temperatures_at(renderer, 0), 0.1), 0);
    set_key(renderer, "environment.shadows", "false");
    ck_assert_int_gt(count_changes(before, temperatures_at(renderer, 0), 1), 100);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_sequence_keeps_its_pages_and_can_start_anywhere)
{
    static const double TIMES[] = {0, 3, 9.9, 10, 10.1, 25, 5, 239.9, 240.1, -7};
    static float fresh[TOWER_PIXELS];
    const char *sky = _i ? AFTERNOON "model = physical\n" : AFTERNOON;
    bolo_renderer *used = tower_at(4000, 4000, sky);
    for (size_t i = 0; i < COUNT_OF(TIMES); i++) {
        bolo_renderer *renderer = tower_at(4000, 4000, sky);
        const double time = TIMES[i] * (_i ? 12 : 1); // its maps are that much farther apart
        count_changes(fresh, temperatures_at(renderer, time), 0);
        ck_assert_int_eq(count_changes(fresh, temperatures_at(used, time), 0), 0);
        ck_assert((used->camera->frame.shadows.pages_drawn == 0) == (TIMES[i] == 9.9 || TIMES[i] == 10));
        bolo_destroy(renderer);
    }
    bolo_destroy(used);
}
END_TEST

// A ridge 100 m high runs north 4 km away; the sun in the east lays its shadow 100 / tan 10° = 567 m to the west.
START_TEST(a_far_hill_casts_its_shadow)
{
    uint8_t ridge[2 * 101] = {[60] = 255, [161] = 255};
    bolo_renderer *renderer =
        renderer_from(NO_HAZE "sun_azimuth = 90\nsun_elevation = 10\n[thermal]\ndirt_sun_lag = 0\n"
                              "[camera]\nposition = 0 -4000 1000\nwidth = 401\nheight = 11\n"
                              "fov = 20\nlook_at = 0 0 0\n" BARE_GROUND "size = 5000 5000\n");
    add_image(renderer, "ridge", 101, 2, 1, ridge);
    set_key(renderer, "terrain.heightmap", "ridge");
    set_key(renderer, "terrain.height_range", "0 100");
    const bolo_frame *frame = render_frame(renderer);
    double pixel = hypot(4000, 1000) * tan(M_PI / 18) / 200.5, tip = 500 - 100 / tan(M_PI / 18);
    for (int column = 0; column < 300; column++) {
        double x = (column - 200) * pixel;
        if (fabs(x - tip) * sin(M_PI / 18) > 2 * pixel)
            ck_assert_double_eq_tol(temperature_at(frame, column, 5), x > tip ? 0 : 18 * sin(M_PI / 18), 0.01);
    }
    bolo_destroy(renderer);
}
END_TEST

START_TEST(light_passes_the_holes_of_a_cut_out_and_not_a_back_face)
{
    bolo_renderer *renderer =
        renderer_from(FROM_ABOVE NO_HAZE BARE_GROUND "[thermal]\ndirt_sun_lag = 0\n[material leaf]\nsurface = leaves\n"
                                                     "two_sided = false\n[object leaf]\nmodel = plane\nscale = 8\n"
                                                     "position = 0 -30 30\nrotation = 180 0 0\n");
    add_image(renderer, "leaf", 2, 1, 2, (uint8_t[]){9, 255, 9, 0});
    set_key(renderer, "material leaf.albedo_map", "leaf");
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_float_eq(temperature_at(frame, 160, 200), 0);
    ck_assert_double_eq_tol(temperature_at(frame, 240, 200), 18 * sqrt(0.5), 0.01);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(trees_cast_shadows)
{
    bolo_renderer *renderer = renderer_from(FROM_ABOVE NO_HAZE "[terrain]\nsize = 100 100\nforest = 0.6\n");
    set_key(renderer, "thermal.forest_shade", "0");
    ck_assert_double_gt(deepest_shadow(renderer), 10);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(lags_past_eight_share_and_say_so)
{
    bolo_renderer *renderer =
        renderer_from(FROM_ABOVE NO_HAZE "[object roof]\nmodel = plane\nscale = 2000\n"
                                         "position = 0 0 120\n[material roof]\nsurface = fixed\n");
    for (int i = 0; i < 9; i++) {
        char name[16], key[48];
        snprintf(name, sizeof name, "t%d", i);
        add_triangles(renderer, name, (float[]){(float)i, 0, 0, (float)i + 1, 0, 0, (float)i, 1, 0}, NULL, 1);
        snprintf(key, sizeof key, "material %s.sun_lag", name);
        set_key(renderer, key, "%g", 0.01 * i);
        const bolo_frame *frame = render_frame(renderer);
        for (int k = 0; k <= i; k++) {
            ck_assert_uint_eq(frame->ids[195 * SIDE + 205 + 20 * k], (unsigned)k + 2);
            ck_assert_float_eq(temperature_at(frame, 205 + 20 * k, 195), 0);
        }
        ck_assert_int_eq(strstr(collected_warnings(), "9 different values of sun_lag") != NULL, i == 8);
    }
    bolo_destroy(renderer);
}
END_TEST

#define BUSY_SCENE                                                                                              \
    "[camera]\nposition = 0 -12 2\nwidth = 160\nheight = 120\non_ground = true\n"                               \
    "[terrain]\nsize = 300 300\nrelief = 12\ncover = mixed\nforest = 0.05\n[road main]\npoints = -90 0, 90 9\n" \
    "[object car]\nmodel = box\non_ground = tilt\nposition = 0 0 0.5\n"

START_TEST(pages_are_kept_while_their_casters_and_sun_stay)
{
    bolo_renderer *renderer = renderer_from(BUSY_SCENE);
    set_key(renderer, "camera.width", "320");
    set_key(renderer, "camera.height", "240");
    render_frame(renderer);
    size_t all = renderer->camera->frame.shadows.pages_drawn;
    ck_assert_uint_gt(all, 30);
    set_key(renderer, "object car.internal_temperature.0", "60");
    render_frame(renderer);
    ck_assert_uint_eq(renderer->camera->frame.shadows.pages_drawn, 0);
    set_key(renderer, "object car.position", "0.2 0 0.5");
    render_frame(renderer);
    ck_assert_uint_gt(renderer->camera->frame.shadows.pages_drawn, 0);
    ck_assert_uint_lt(renderer->camera->frame.shadows.pages_drawn, all / 2);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_frame_does_not_depend_on_those_before_it)
{
    static const char *const CHANGES[][2] = {{"object car.position", "2 -3 0.5"},
                                             {"camera.position", "5 -14 1.5"},
                                             {"object car.visible", "false"},
                                             {"camera.position", "40 60 30"},
                                             {"object car.visible", "true"},
                                             {"camera.position", "1 -11 2"},
                                             {"object car.model", "sphere"},
                                             {"environment.sun_azimuth", "120"},
                                             {"material car.sun_lag", "0.02"},
                                             {"terrain.forest", "0.2"},
                                             {"camera.fov", "2"},
                                             {"camera.fov", "100"},
                                             {"object car.scale", "3"},
                                             {"thermal.road_sun_lag", "0"},
                                             {"environment.shadows", "false"},
                                             {"object car.position", "-2 -3 0.5"},
                                             {"environment.shadows", "true"}};
    bolo_renderer *used = renderer_from(BUSY_SCENE);
    render_frame(used);
    for (size_t step = 0; step < COUNT_OF(CHANGES); step++) {
        bolo_renderer *fresh = renderer_from(BUSY_SCENE);
        for (size_t i = 0; i <= step; i++)
            set_key(fresh, CHANGES[i][0], "%s", CHANGES[i][1]);
        set_key(used, CHANGES[step][0], "%s", CHANGES[step][1]);
        ck_assert_msg(bolo_hash_frame(render_frame(used)) == bolo_hash_frame(render_frame(fresh)), "step %zu", step);
        bolo_destroy(fresh);
    }
    bolo_destroy(used);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_poles_shadow_lies_where_the_lagged_sun_puts_it, 0, 4);
    tcase_add_test(tests, a_road_is_still_warm_after_sunset);
    tcase_add_loop_test(tests, a_low_sun_leaves_no_acne, 0, 4);
    tcase_add_loop_test(tests, a_shadow_starts_at_the_wheel, 0, 3);
    tcase_add_test(tests, a_small_shadow_is_the_same_on_a_huge_terrain);
    tcase_add_test(tests, shadows_do_not_crawl);
    tcase_add_loop_test(tests, shadows_stand_still_in_real_time, 0, 12);
    tcase_add_loop_test(tests, shadows_move_one_way_in_a_time_lapse, 0, 3);
    tcase_add_loop_test(tests, shadows_have_no_seam_in_the_world, 0, 6);
    tcase_add_loop_test(tests, a_sequence_keeps_its_pages_and_can_start_anywhere, 0, 2);
    tcase_add_test(tests, a_far_hill_casts_its_shadow);
    tcase_add_test(tests, light_passes_the_holes_of_a_cut_out_and_not_a_back_face);
    tcase_add_test(tests, trees_cast_shadows);
    tcase_add_test(tests, lags_past_eight_share_and_say_so);
    tcase_add_test(tests, pages_are_kept_while_their_casters_and_sun_stay);
    tcase_add_test(tests, a_frame_does_not_depend_on_those_before_it);
}
