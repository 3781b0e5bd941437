// What the things around a point do to it, against closed forms: the sky they hide, their shade, their heat, and their
// images in a mirror.
#include "base/maths.h"
#include "base/memory.h"
#include "support/black_body.h"
#include "support/physical.h"
#include "support/rendering.h"

#include <stdio.h>

// One pixel, from 10 cm above the ground.
#define SPOT "[camera]\nwidth = 1\nheight = 1\nfov = 1\nnear = 0.01\n"

static void look_at_spot(bolo_renderer *renderer, double x, double y)
{
    set_key(renderer, "camera.position", "%.9g %.9g 0.1", x, y);
    set_key(renderer, "camera.look_at", "%.9g %.9g 0", x, y);
}

static double term_at_spot(bolo_renderer *renderer, double x, const char *name)
{
    look_at_spot(renderer, x, 0);
    return probed_term(renderer, 0, 0, name);
}

static double celsius_at_spot(bolo_renderer *renderer, double x, double seconds)
{
    look_at_spot(renderer, x, 0);
    return render_after(renderer, seconds)->surface_temperature[0];
}

// ---- The sky --------------------------------------------------------------------------------------------------------

// Hottel's crossed strings: what a long wall leaves to level ground.
static double beside_wall(double height, double distance)
{
    return (1 + distance / hypot(height, distance)) / 2;
}

#define WEST_WALL "[object west]\nmodel = box\nscale = 1 400 10\nposition = -0.5 0 5\n"

START_TEST(a_long_wall_hides_half_of_the_sky_at_its_foot)
{
    bolo_renderer *renderer = renderer_from(NIGHT ROAD SPOT WEST_WALL);
    static const double DISTANCES[] = {0.05, 1, 5, 10, 30};
    for (size_t i = 0; i < COUNT_OF(DISTANCES); i++)
        ck_assert_double_eq_tol(term_at_spot(renderer, DISTANCES[i], "open.sky"), beside_wall(10, DISTANCES[i]), 0.02);
    bolo_destroy(renderer);
}

START_TEST(a_canyon_leaves_a_strip_of_it)
{
    bolo_renderer *renderer =
        renderer_from(NIGHT ROAD SPOT WEST_WALL "[object east]\nmodel = box\nscale = 1 400 10\nposition = 10.5 0 5\n");
    for (int x = 1; x < 10; x += 2)
        ck_assert_double_eq_tol(term_at_spot(renderer, x, "open.sky"), beside_wall(10, x) + beside_wall(10, 10 - x) - 1,
                                0.04);
    bolo_destroy(renderer);
}

// Two wings 12 m wide, which meet at the origin. One runs 48 m north and the other `wing` east. The model is turned
// within its own file.
static bolo_renderer *house_with_yard(double wing, int height, double degrees)
{
    const double corners[][2] = {{0, 0}, {0, 48}, {-12, 48}, {-12, -12}, {wing, -12}, {wing, 0}};
    char text[1024], *end = text;
    for (int i = 0; i < 12; i++) {
        const double *at = corners[i / 2], cosine = cos_degrees(degrees), sine = sin_degrees(degrees);
        end += sprintf(end, "v %f %f %d\n", at[0] * cosine - at[1] * sine, at[0] * sine + at[1] * cosine,
                       i % 2 ? 0 : height);
    }
    for (int i = 0; i < 12; i += 2)
        end += sprintf(end, "f %d %d %d %d\n", i + 1, i + 2, (i + 2) % 12 + 2, (i + 2) % 12 + 1);
    sprintf(end, "f 1 3 5 7 9 11\n");
    char scene[1024];
    snprintf(scene, sizeof scene, NIGHT ROAD SPOT "[object house]\nmodel = %s\nup = z\nrotation = 0 0 %g\n",
             scratch_text("house.obj", text), -degrees);
    return renderer_from(scene);
}

// Far from the other wing and from the end of this one, it is as beside one long wall.
START_TEST(a_yard_lies_open_within_its_houses_bounds)
{
    bolo_renderer *renderer = house_with_yard(48, 4, 35 * _i);
    static const double DISTANCES[] = {0.5, 2, 4, 12};
    for (size_t i = 0; i < COUNT_OF(DISTANCES); i++) {
        look_at_spot(renderer, DISTANCES[i], 28);
        ck_assert_double_eq_tol(probed_term(renderer, 0, 0, "open.sky"), beside_wall(4, DISTANCES[i]), 0.06);
    }
    bolo_destroy(renderer);
}

START_TEST(so_does_a_shallow_recess)
{
    bolo_renderer *renderer = house_with_yard(1, 10, 0);
    for (int i = 1; i < 6; i++) {
        look_at_spot(renderer, 0.2 * i, 24);
        ck_assert_double_eq_tol(probed_term(renderer, 0, 0, "open.sky"), beside_wall(10, 0.2 * i), 0.06);
    }
    bolo_destroy(renderer);
}

START_TEST(a_wall_in_the_same_model_hides_as_much)
{
    static const float FLOOR_AND_WALL[] = {0, -30, 0, 8, -30, 0, 8, 30, 0, 0, -30, 0, 8, 30, 0, 0, 30,  0,
                                           0, -30, 0, 0, 30,  0, 0, 30, 4, 0, -30, 0, 0, 30, 4, 0, -30, 4};
    bolo_renderer *renderer = renderer_from(NIGHT SPOT);
    add_triangles(renderer, "yard", FLOOR_AND_WALL, NULL, 4);
    static const double DISTANCES[] = {0.05, 1, 2, 4, 7};
    for (size_t i = 0; i < COUNT_OF(DISTANCES); i++)
        ck_assert_double_eq_tol(term_at_spot(renderer, DISTANCES[i], "open.sky"), beside_wall(4, DISTANCES[i]), 0.06);
    bolo_destroy(renderer);
}

// ---- Shade ----------------------------------------------------------------------------------------------------------

// On the equator at an equinox, with the sun overhead. The roof's eastern edge is above x = 0, and its shadow has come
// from the west.
#define UNDER_EDGE                                                                                  \
    "[environment]\nmodel = physical\nlatitude = 0\nlongitude = 0\ntime = 2024-03-20T12:07Z\n" SPOT \
    "[object roof]\nmodel = plane\nscale = 40 60 1\nposition = -20 0 8\n"

static double cooling_after(bolo_renderer *renderer, double minutes)
{
    const double x = -8 * tan(minutes / 4 * PI / 180);
    return celsius_at_spot(renderer, 0.3, 0) - celsius_at_spot(renderer, x, 0);
}

// Carslaw and Jaeger's half-space, which loses 20 W/(m² K): the share of its fall that it has made.
static double fallen_share(double minutes)
{
    const double b = 20 / sqrt(1.3 * 2e6) * sqrt(60 * minutes);
    return 1 - exp(b * b) * erfc(b);
}

START_TEST(a_shadows_edge_is_as_soft_as_the_ground_is_slow)
{
    bolo_renderer *renderer = renderer_from(UNDER_EDGE ROAD EVEN);
    const double hour = cooling_after(renderer, 60);
    ck_assert_double_gt(hour, 10);
    for (int minutes = 5; minutes < 60; minutes += 5)
        ck_assert_double_eq_tol(cooling_after(renderer, minutes) / hour, fallen_share(minutes) / fallen_share(60), 0.1);
    set_key(renderer, "terrain.cover", "grass");
    set_key(renderer, "terrain.tufts_per_square_metre", "0");
    ck_assert_double_gt(cooling_after(renderer, 10) / cooling_after(renderer, 60), 0.9);
    bolo_destroy(renderer);
}

#define YARD                                                                                                   \
    ROAD EVEN "[camera]\nwidth = 48\nheight = 48\nposition = 0 0 40\nlook_at = 0 0 0\n[object barn]\nmodel = " \
              "box\nscale = 6\nposition = 0 0 3\n"

// Every map changes its part on a quarter of an hour.
START_TEST(a_time_lapse_has_no_steps)
{
    bolo_renderer *renderer = renderer_from(NOON YARD);
    float before[48 * 48];
    for (int quarter = -8; quarter <= 8; quarter++) {
        memcpy(before, render_after(renderer, 900 * quarter + 86400 - 0.5)->temperature, sizeof before);
        const bolo_frame *after = render_after(renderer, 900 * quarter + 86400 + 0.5);
        for (size_t i = 0; i < COUNT_OF(before); i++)
            ck_assert_float_eq_tol(after->temperature[i], before[i], 0.4F);
    }
    bolo_destroy(renderer);
}

#define CAR ROAD EVEN SPOT "[object car]\nmodel = box\nscale = 4 2 1\nposition = 0 0 0.8\n"

START_TEST(a_patch_grows_with_the_time_that_a_car_has_stood)
{
    bolo_renderer *renderer = renderer_from(_i ? NOON CAR : NIGHT "sun_strength = 0\n" CAR);
    const double open = celsius_at_spot(renderer, 40, 0), parked = celsius_at_spot(renderer, 0, 0) - open;
    ck_assert(_i ? parked < -12 : parked > 2);
    double last = 0;
    static const double STOOD[] = {0, 600, 3600, 4 * 3600};
    for (size_t i = 0; i < COUNT_OF(STOOD); i++) {
        set_key(renderer, "object car.stood", "%g", STOOD[i]);
        const double share = (celsius_at_spot(renderer, 0, 0) - open) / parked;
        ck_assert_msg(i ? share > last + 0.05 && share < 1 : share == 0, "%g after %g s", share, STOOD[i]);
        last = share;
    }
    set_key(renderer, "object car.stood", "auto");
    set_key(renderer, "object car.path", "%s", scratch_text("drive.csv", "time,x,y,z\n0,0,0,0.8\n1,10,0,0.8\n"));
    ck_assert_double_eq(celsius_at_spot(renderer, 0, 0), open);
    bolo_destroy(renderer);
}

START_TEST(a_car_that_comes_to_stand_changes_by_degrees)
{
    bolo_renderer *renderer =
        renderer_from(NOON YARD "[object car]\nmodel = box\nscale = 4 5 1\nposition = 0 5 0.5\nstood = 50\n");
    float before[48 * 48];
    memcpy(before, render_after(renderer, 9.5)->temperature, sizeof before);
    const bolo_frame *after = render_after(renderer, 10.5);
    for (size_t i = 0; i < COUNT_OF(before); i++)
        ck_assert(after->ids[i] != 2 || fabsf(after->temperature[i] - before[i]) < 2);
    bolo_destroy(renderer);
}

// ---- Heat -----------------------------------------------------------------------------------------------------------

#define FIRE NIGHT ROAD EVEN SPOT "[object fire]\nmodel = sphere\nposition = 0 0 2\n[material fire]\nthermal = fire\n"

// A sphere of radius r whose middle is h over a plane has the view factor r² h / d³.
START_TEST(a_hot_sphere_warms_the_ground_by_its_view_factor)
{
    bolo_renderer *renderer = renderer_from(FIRE);
    const double air = term_at_spot(renderer, 0, "air"), open = celsius_at_spot(renderer, 300, 0);
    const double emitted = 5.670374e-8 * (pow(800 + 273.15, 4) - pow(air + 273.15, 4));
    for (int x = 0; x <= 8; x++) {
        const double factor = 0.25 * 2 / pow(hypot(x, 2), 3);
        ck_assert_double_eq_tol(term_at_spot(renderer, x, "glow") / (factor * emitted), 1, 0.08);
    }
    // In the end the ground gives it all off again: by convection, at 5 to 15 W/(m² K), and by its own radiation.
    const double warmed = celsius_at_spot(renderer, 2, 0), absorbed = 0.95 * term_at_spot(renderer, 2, "glow");
    const double radiated = 0.95 * 5.670374e-8 * (pow(warmed + 273.15, 4) - pow(open + 273.15, 4));
    ck_assert_double_eq_tol((absorbed - radiated) / (warmed - open), 12, 7);
    bolo_destroy(renderer);
}

// A long cylinder of radius r whose axis is h over a plane has the view factor r h / d².
START_TEST(a_long_pipe_warms_it_evenly)
{
    bolo_renderer *renderer =
        renderer_from(NIGHT ROAD SPOT "[object pipe]\nmodel = cylinder\nscale = 0.3 0.3 30\nrotation = 90 0 "
                                      "0\nposition = 0 0 1\n[material pipe]\nsurface = fixed\ntemperature = 200\n");
    const double emitted = 5.670374e-8 * (pow(200 + 273.15, 4) - pow(term_at_spot(renderer, 0, "air") + 273.15, 4));
    for (int y = -11; y <= 11; y++) {
        look_at_spot(renderer, 1, y);
        ck_assert_double_eq_tol(probed_term(renderer, 0, 0, "glow") / (emitted * 0.15 / 2), 1, 0.2);
    }
    bolo_destroy(renderer);
}

START_TEST(a_wall_keeps_its_heat_off)
{
    bolo_renderer *renderer = renderer_from(FIRE "[object wall]\nmodel = box\nscale = 0.2 20 5\nposition = 2 0 2.5\n");
    ck_assert_double_gt(term_at_spot(renderer, -3, "glow"), 500);
    ck_assert_double_eq(term_at_spot(renderer, 3, "glow"), 0);
    bolo_destroy(renderer);
}

// ---- Mirrors --------------------------------------------------------------------------------------------------------

// The camera looks along y at a mirror 4 m away, with a focal length of 50 pixels. A hot plate is 2 m behind it, so its
// image is 10 m off, and spans 1 to 3 m to the right.
#define MIRROR_ROOM                                                                                          \
    NIGHT "extinction = 0\nsky_temperature = 10\nair_temperature = 10\nair_temperature_daytime_coef = 0\n"   \
          "[camera]\nwidth = 100\nheight = 1\nfov = 90\nposition = 0 0 0\nlook_at = 0 1 0\n"                 \
          "[object mirror]\nmodel = box\nscale = 20 1 20\nposition = 0 4.5 0\n"                              \
          "[material mirror]\nsurface = fixed\ntemperature = 10\nemissivity = 0.2\nspecular = 1\n"           \
          "[object plate]\nmodel = box\nscale = 2 0.001 20\nposition = 2 -2 0\n[material plate]\nsurface = " \
          "fixed\ntemperature = 100\n"

static const double BAND[2] = {8, 14};

START_TEST(a_mirror_shows_what_is_behind_the_camera)
{
    bolo_renderer *renderer = renderer_from(MIRROR_ROOM);
    const bolo_frame *frame = render_frame(renderer);
    const double image = exact_celsius(BAND, 0.2 * exact_radiance(BAND, 10) + 0.8 * exact_radiance(BAND, 100));
    for (int x = 30; x < 80; x++)
        ck_assert_double_eq_tol(frame->temperature[x], x >= 55 && x < 65 ? image : 10, x >= 55 && x < 65 ? 0.05 : 0.5);
    bolo_destroy(renderer);
}

START_TEST(a_rough_one_spreads_the_image_and_keeps_its_power)
{
    bolo_renderer *renderer = renderer_from(MIRROR_ROOM);
    set_key(renderer, "camera.height", "16");
    set_key(renderer, "material mirror.specular", "0.6");
    const bolo_frame *frame = render_frame(renderer);
    const double plain = exact_radiance(BAND, temperature_at(frame, 35, 8)),
                 full = 0.8 * 0.6 * (exact_radiance(BAND, 100) - exact_radiance(BAND, 10));
    double power = 0, outside = 0;
    for (int y = 0; y < 16; y++) {
        for (int x = 40; x < 80; x++) {
            const double share = (exact_radiance(BAND, temperature_at(frame, x, y)) - plain) / full / 16;
            power += share;
            outside += x < 55 || x >= 65 ? share : 0;
        }
    }
    ck_assert_double_eq_tol(power, 10, 2);
    ck_assert_double_gt(outside, 1.5);
    bolo_destroy(renderer);
}

// Rays and the rasterizer share no code, so each checks the other.
START_TEST(a_perfect_mirror_shows_what_a_camera_behind_it_would)
{
    enum { COUNT = 300, SIDE = 64 };
    float corners[COUNT][3][3], seen[SIDE * SIDE];
    for (int i = 0; i < COUNT; i++) {
        const double centre[3] = {random_between(-4, 4), random_between(-6, -2), random_between(-4, 4)};
        for (int k = 0; k < 9; k++)
            corners[i][k / 3][k % 3] = (float)(centre[k % 3] + random_between(-0.7, 0.7));
    }
    bolo_renderer *renderer = renderer_from(MIRROR_ROOM);
    set_key(renderer, "object plate.visible", "false");
    set_key(renderer, "material mirror.emissivity", "0");
    for (int half = 0; half < 2; half++)
        add_triangles(renderer, half ? "warm" : "hot", corners[half * COUNT / 2][0], NULL, COUNT / 2);
    set_key(renderer, "material *.surface", "fixed");
    set_key(renderer, "material warm.temperature", "40");
    set_key(renderer, "material hot.temperature", "70");
    set_key(renderer, "camera.width", "%d", SIDE);
    set_key(renderer, "camera.height", "%d", SIDE);
    set_key(renderer, "camera.fov", "40");
    memcpy(seen, render_frame(renderer)->temperature, sizeof seen);
    set_key(renderer, "object mirror.visible", "false");
    set_key(renderer, "camera.position", "0 8 0");
    const bolo_frame *direct = render_frame(renderer);
    int covered = 0, wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const float expected = temperature_at(direct, SIDE - 1 - i % SIDE, i / SIDE);
        covered += expected > 30;
        wrong += expected > 30 ? fabsf(seen[i] - expected) > 0.1F : seen[i] > 30;
    }
    ck_assert_int_gt(covered, SIDE * SIDE / 4);
    ck_assert_int_lt(wrong, SIDE * SIDE / 200); // at edges, which the rasterizer snaps
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_long_wall_hides_half_of_the_sky_at_its_foot);
    tcase_add_test(tests, a_canyon_leaves_a_strip_of_it);
    tcase_add_loop_test(tests, a_yard_lies_open_within_its_houses_bounds, 0, 3);
    tcase_add_test(tests, so_does_a_shallow_recess);
    tcase_add_test(tests, a_wall_in_the_same_model_hides_as_much);
    tcase_add_test(tests, a_shadows_edge_is_as_soft_as_the_ground_is_slow);
    tcase_add_test(tests, a_time_lapse_has_no_steps);
    tcase_add_loop_test(tests, a_patch_grows_with_the_time_that_a_car_has_stood, 0, 2);
    tcase_add_test(tests, a_hot_sphere_warms_the_ground_by_its_view_factor);
    tcase_add_test(tests, a_long_pipe_warms_it_evenly);
    tcase_add_test(tests, a_car_that_comes_to_stand_changes_by_degrees);
    tcase_add_test(tests, a_wall_keeps_its_heat_off);
    tcase_add_test(tests, a_mirror_shows_what_is_behind_the_camera);
    tcase_add_test(tests, a_rough_one_spreads_the_image_and_keeps_its_power);
    tcase_add_test(tests, a_perfect_mirror_shows_what_a_camera_behind_it_would);
}
