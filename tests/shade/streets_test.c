// What the physical model paints on streets, car parks and courts, by the temperatures of places from above.
#include "support/physical.h"
#include "support/rendering.h"

#define TOWN                                                          \
    "[terrain]\ncover = grass\ntufts_per_square_metre = 0\n"          \
    "[road a]\npoints = -100 0, 100 0\nwidth = 8\npavement = 3\n"     \
    "[road b]\npoints = 0 -100, 0 100\nwidth = 8\npavement = 3\n"     \
    "[road park]\npoints = 21 30, 61 30\nwidth = 16\nlayout = bays\n" \
    "[road court]\npoints = -50 30, -20 30\nwidth = 17\nlayout = court\n"

static bolo_renderer *renderer;

// The true temperature of a square of ground.
static double celsius_at(double x, double y, double side)
{
    set_key(renderer, "camera.position", "%f %f %f", x, y, 100 * side);
    set_key(renderer, "camera.look_at", "%f %f 0", x, y);
    const bolo_frame *frame = render_after(renderer, 0);
    return spread_of(frame, frame->surface_temperature).mean;
}

// The mean of eight such, each a step from the last.
static double celsius_along(double x, double y, double step_x, double step_y, double side)
{
    double sum = 0;
    for (int i = 0; i < 8; i++)
        sum += celsius_at(x + i * step_x, y + i * step_y, side);
    return sum / 8;
}

#define ABOVE "[camera]\nwidth = 8\nheight = 8\nfov = 0.573\n"

START_TEST(paint_and_pavements_are_cooler_than_asphalt_in_the_sun)
{
    renderer = renderer_from(NOON TOWN ABOVE);
    const double asphalt = celsius_along(30, 2, 5, 0, 1);
    ck_assert_double_lt(celsius_along(30, 5.5, 5, 0, 1), asphalt - 1);
    // The zebra's bars are a metre apart, 4 m from the other street's kerb. Its stop line is on the right.
    ck_assert_double_lt(celsius_along(8, -3.5, 0, 1, 0.2), celsius_along(8, -3, 0, 1, 0.2) - 2);
    ck_assert_double_lt(celsius_along(11.2, 0.5, 0, 0.4, 0.2), celsius_along(11.2, -0.5, 0, -0.4, 0.2) - 2);
    // The bays' lines, from the first point.
    ck_assert_double_lt(celsius_along(23.5, 34, 2.5, 0, 0.1), celsius_along(23.8, 34, 2.5, 0, 0.1) - 2);
    ck_assert_double_eq_tol(celsius_along(23.5, 31, 2.5, 0, 0.1), celsius_along(23.8, 31, 2.5, 0, 0.1), 0.5);
    // The court's halfway line.
    ck_assert_double_lt(celsius_along(-35, 24, 0, 1.5, 0.05), celsius_along(-34.7, 24, 0, 1.5, 0.05) - 2);
    bolo_destroy(renderer);
}

// A real road with a seam has a deviation of 0.5 K at night, and two halves that differ by 1 K would have as much.
START_TEST(a_crossing_is_faint_at_night)
{
    renderer = renderer_from(NIGHT TOWN ABOVE);
    double contrast = 0;
    for (int i = 0; i < 8; i++) {
        set_key(renderer, "camera.position", "8 %f 20", -2 + 0.5 * i);
        set_key(renderer, "camera.look_at", "8 %f 0", -2 + 0.5 * i);
        const bolo_frame *frame = render_frame(renderer);
        contrast += (i % 2 ? -0.25 : 0.25) * spread_of(frame, frame->temperature).mean;
    }
    ck_assert_msg(contrast > 0.2 && contrast < 0.9, "%g K", contrast);
    bolo_destroy(renderer);
}

// The RMS difference between neighbours along a row.
static double speckle(void)
{
    const bolo_frame *frame = render_frame(renderer);
    double sum = 0;
    for (int y = 0; y < frame->height; y++)
        for (int x = 1; x < frame->width; x++)
            sum += pow(temperature_at(frame, x, y) - temperature_at(frame, x - 1, y), 2);
    return sqrt(sum / (frame->height * (frame->width - 1)));
}

// The bar is wider than the view, so that its true reflection is the same all along a row. Four times as
// many rays halve the error, or better, since they are stratified.
START_TEST(a_wet_street_mirrors_a_hot_bar_smoothly)
{
    renderer = renderer_from(NIGHT "rain = 2\n" ROAD EVEN "[road a]\npoints = -99 0, 99 0\nwidth = 40\n"
                                   "[object bar]\nmodel = box\nposition = 20 0 2\nscale = 0.2 40 0.3\n"
                                   "internal_temperature.0 = 80\n"
                                   "[camera]\nwidth = 32\nheight = 32\nfov = 6\nposition = 0 0 2\nlook_at = 10 0 0\n");
    const double on_road = speckle();
    set_key(renderer, "road a.pavement", "2");
    ck_assert_double_lt(speckle(), on_road / 2);
    bolo_destroy(renderer);
}

START_TEST(the_stop_line_changes_sides_with_the_traffic)
{
    renderer = renderer_from(NOON TOWN ABOVE);
    set_key(renderer, "terrain.traffic", "left");
    ck_assert_double_lt(celsius_along(11.2, -0.5, 0, -0.4, 0.2), celsius_along(11.2, 0.5, 0, 0.4, 0.2) - 2);
    bolo_destroy(renderer);
}

// At this latitude the sun of midsummer sets at 19:45 by the local mean time.
START_TEST(a_lamp_is_lit_from_sunset)
{
    renderer = renderer_from(NOON ABOVE "[object lamp]\nmodel = box\nposition = 0 0 0\ninternal_temperature.0 = 90\n"
                                        "night_only = true\n");
    set_key(renderer, "environment.time", "2024-06-21T19:35Z");
    ck_assert_double_lt(celsius_at(0, 0, 0.5), 40);
    set_key(renderer, "environment.time", "2024-06-21T19:55Z");
    ck_assert_double_gt(celsius_at(0, 0, 0.5), 80);
    bolo_destroy(renderer);
}

START_TEST(a_pavement_stops_at_the_other_street_and_turns_a_round_corner)
{
    renderer = renderer_from(NOON TOWN ABOVE);
    const double pavement = celsius_along(30, 5.5, 5, 0, 1);
    ck_assert_double_gt(celsius_along(-3.5, 5.5, 1, 0, 0.5), pavement + 1);
    ck_assert_double_gt(celsius_at(4.7, 4.7, 0.5), celsius_at(6.4, 6.4, 0.5) + 1);
    bolo_destroy(renderer);
}

// In winter, when this one has not shaded its foot all day.
START_TEST(a_kerb_is_warm_at_its_foot_at_night)
{
    renderer = renderer_from(PHYSICAL "time = 2024-12-21T23:30Z\n" TOWN ABOVE);
    ck_assert_double_gt(celsius_along(30, 3.95, 5, 0, 0.05), celsius_along(30, 3.3, 5, 0, 0.05) + 0.3);
    bolo_destroy(renderer);
}

// Against the same asphalt without crossings, since its own finest mottle is lost in a coarse pixel.
static double cooling_by_crossings(int pixels)
{
    set_key(renderer, "camera.width", "%d", pixels);
    set_key(renderer, "camera.height", "%d", pixels);
    set_key(renderer, "road b.pavement", "0");
    const double bare = celsius_at(8, 0, 5) + celsius_at(-8, 0, 5);
    set_key(renderer, "road b.pavement", "3");
    return bare - celsius_at(8, 0, 5) - celsius_at(-8, 0, 5);
}

START_TEST(a_crossing_keeps_its_mean_from_afar)
{
    renderer = renderer_from(NOON TOWN ABOVE);
    ck_assert_double_eq_tol(cooling_by_crossings(4) / cooling_by_crossings(128), 1, 0.15);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, paint_and_pavements_are_cooler_than_asphalt_in_the_sun);
    tcase_add_test(tests, a_crossing_is_faint_at_night);
    tcase_add_test(tests, a_wet_street_mirrors_a_hot_bar_smoothly);
    tcase_add_test(tests, the_stop_line_changes_sides_with_the_traffic);
    tcase_add_test(tests, a_lamp_is_lit_from_sunset);
    tcase_add_test(tests, a_pavement_stops_at_the_other_street_and_turns_a_round_corner);
    tcase_add_test(tests, a_kerb_is_warm_at_its_foot_at_night);
    tcase_add_test(tests, a_crossing_keeps_its_mean_from_afar);
}
