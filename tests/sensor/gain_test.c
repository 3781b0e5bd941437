// Plateau equalisation, the region and damping.
#include "base/maths.h"
#include "sensor/display.h"
#include "sensor/histogram.h"
#include "support/rendering.h"

#include <stdlib.h>

enum { PIXELS = 20000 };

static const Sensor EQUALISE = {
    .autogain = true, .gain = GAIN_PLATEAU, .plateau = 1, .max_gain = 1e4, .sensor_temperature_white = 1, .amplify = 1};

static float temperatures[PIXELS];
static uint8_t image[PIXELS];
static Display display;

static void fill(int first, int end, double low, double high)
{
    for (int i = first; i < end; i++)
        temperatures[i] = (float)mix(low, high, (i - first + 0.5) / (end - first));
}

static void show(const Sensor *sensor)
{
    static Histogram histogram;
    histogram_clear(&histogram);
    histogram_add_scalar(&histogram, temperatures, PIXELS);
    display_prepare(&display, sensor, &histogram, 0);
    display_map_scalar(&display, temperatures, 0, PIXELS, image);
}

static int level_of(double celsius)
{
    uint8_t level;
    display_map_scalar(&display, &(float){(float)celsius}, 0, 1, &level);
    return level;
}

// Four fifths of the pixels within 2 K, and the rest over the next 18.
static void fill_crowded(void)
{
    fill(0, 16000, 10, 12);
    fill(16000, PIXELS, 12, 30);
}

START_TEST(without_limits_each_level_gets_as_many_pixels)
{
    fill_crowded();
    show(&EQUALISE);
    double worst = 0;
    for (int i = 0; i < PIXELS; i++)
        worst = fmax(worst, fabs(image[i] - 255.0 * i / PIXELS));
    ck_assert_double_lt(worst, 0.7);
}

// The levels that the crowded 2 K get, worked by hand. A bin there has 500 pixels, and one of the other 288 has 13.9.
START_TEST(each_limit_takes_levels_from_the_crowd)
{
    static const struct {
        double plateau, max_gain, linear_share, levels;
    } CASES[] = {
        {1, 1e4, 0, 0.8 * 255},      {0.005, 1e4, 0, 255 * 3200.0 / (3200 + 4000)},
        {0.0005, 1e4, 0, 0.1 * 255}, {1, 1e4, 0.5, (0.4 + 0.05) * 255},
        {1, 1e4, 1, 0.1 * 255},
    };
    Sensor sensor = EQUALISE;
    sensor.plateau = CASES[_i].plateau;
    sensor.max_gain = CASES[_i].max_gain;
    sensor.linear_share = CASES[_i].linear_share;
    fill_crowded();
    show(&sensor);
    ck_assert_double_eq_tol(level_of(12), CASES[_i].levels, 1); // the curve is straight between whole levels
    ck_assert_double_eq_tol(display.black, 10, 0.01);
    ck_assert_double_eq_tol(display.white, 30, 0.01);
}

// The median is 11.25 °C. The levels that the crowd is denied above it go to the warmer pixels.
START_TEST(a_crowd_at_the_greatest_gain_lies_about_mid_grey)
{
    Sensor sensor = EQUALISE;
    sensor.max_gain = 40;
    fill_crowded();
    show(&sensor);
    ck_assert_double_eq_tol(level_of(10), 127.5 - 1.25 * 40, 1);
    ck_assert_double_eq_tol(level_of(12), 127.5 + 0.75 * 40, 1);
    ck_assert_double_eq_tol(display.white, 30, 0.01);
}

START_TEST(a_flat_scene_is_grey_and_has_no_bands)
{
    Sensor sensor = EQUALISE;
    sensor.max_gain = 400; // 25 levels to a bin
    fill(0, PIXELS, 20, _i ? 20.25 : 20);
    show(&sensor);
    ck_assert_double_eq_tol(image[0], _i ? 77.5 : 127.5, 0.6);
    ck_assert_double_eq_tol(image[PIXELS - 1], _i ? 177.5 : 127.5, 0.6);
    int steps = 0;
    for (int i = 1; i < PIXELS; i++)
        steps += image[i] != image[i - 1];
    ck_assert_int_eq(steps, image[PIXELS - 1] - image[0]);
    ck_assert_double_eq_tol(display.white - display.black, 255.0 / 400, 1e-6);
}

// A background with noise, in place of whose first pixels there is a target.
static void fill_even(int target_pixels, double contrast)
{
    fill(0, target_pixels, 20 + contrast, 20.1 + contrast);
    fill(target_pixels, PIXELS, 19.85, 20.15);
}

START_TEST(a_target_leaves_an_even_background_as_it_was)
{
    static const double CONTRASTS[] = {-60, -8, -2, 0.5, 3, 7, 30, 780};
    Sensor sensor = EQUALISE;
    sensor.plateau = 0.004;
    sensor.max_gain = 40;
    sensor.linear_share = 0.35;
    sensor.tail_rejection = 0.0002;
    for (int pixels = 0; pixels < PIXELS / 7; pixels += 1 + pixels / 2) {
        fill_even(pixels, CONTRASTS[_i]);
        show(&sensor);
        ck_assert_double_eq_tol(level_of(20), 127.5, 2.6);
        ck_assert_double_eq_tol(level_of(20.1) - level_of(19.9), 0.2 * 40, 2.1);
        int farthest = CONTRASTS[_i] > 0 ? pixels - 1 : 0;
        ck_assert(!pixels || abs(image[farthest] - 128) > fmin(40 * fabs(CONTRASTS[_i]), 127) - 4);
    }
}

// As far as the target leaves room in the 2 K.
START_TEST(limited_linear_gain_has_the_bulk_at_mid_grey)
{
    static const double CASES[][2] = {{0.3, 127.5}, {0.9, 127.5}, {-0.9, 127.5}, {1.4, 63.75}, {-1.5, 191.25}};
    Sensor sensor = EQUALISE;
    sensor.gain = GAIN_LINEAR;
    fill_even(PIXELS / 100, CASES[_i][0]);
    show(&sensor);
    ck_assert_double_eq_tol(level_of(20), CASES[_i][1], 1.1);
    ck_assert_double_eq_tol(display.white - display.black, 2, 1e-9);
}

// A second surface grows until it fills the picture, or warms in steps of 0.02 K.
START_TEST(the_background_never_pops)
{
    static const double CONTRASTS[] = {1, -3, 6, 40}, SHARES[] = {0.02, 0.2, 0.35, 0.49};
    Sensor sensor = EQUALISE;
    sensor.plateau = 0.01;
    sensor.max_gain = 40;
    sensor.linear_share = 0.2;
    for (int step = 0, before = 0; step <= 500; step++) {
        if (_i < 4)
            fill_even(step * PIXELS / 510, CONTRASTS[_i]);
        else
            fill_even((int)(SHARES[_i - 4] * PIXELS), 0.02 * step);
        show(&sensor);
        ck_assert_msg(step == 0 || abs(level_of(20) - before) <= 3, "step %d: %d to %d", step, before, level_of(20));
        before = level_of(20);
    }
}

START_TEST(the_tails_saturate)
{
    Sensor sensor = EQUALISE;
    sensor.gain = (GainMode)_i;
    sensor.tail_rejection = 0.1;
    fill(0, PIXELS, 0, 50);
    show(&sensor);
    ck_assert_double_eq_tol(display.black, 5, 0.01);
    ck_assert_double_eq_tol(display.white, 45, 0.01);
}

// Whatever the scene: the curve is monotonic and within the greatest gain, and tells what each pixel's level means.
START_TEST(the_curve_is_true_to_the_picture)
{
    for (int round = 0; round < 60; round++) {
        for (int first = 0; first < PIXELS; first += PIXELS / 4) {
            double low = random_between(-200, round % 4 ? 100 : 3000);
            fill(first, first + PIXELS / 4, low, low + (round % 3 ? pow(10, random_between(-3, 2)) : 0));
        }
        Sensor sensor = EQUALISE;
        sensor.plateau = pow(10, random_between(-6, 0));
        sensor.max_gain = pow(10, random_between(-2, 4));
        sensor.linear_share = round % 5 ? random_between(0, 1) : 0;
        sensor.tail_rejection = random_between(0, 0.49);
        sensor.sensor_temperature_white = round % 2 ? 1 : -1;
        show(&sensor);
        const double *levels = display.curve.levels;
        double sign = sensor.sensor_temperature_white, slack = fabs(display.white - display.black) / BEND_STEPS + 1e-3;
        for (int level = 1; level < GREY_LEVELS; level++)
            ck_assert_double_ge(sign * (levels[level] - levels[level - 1]), 0.999 / sensor.max_gain);
        for (int i = 0; i < PIXELS; i += 7) {
            double t = sign * temperatures[i];
            ck_assert(image[i] == 0 || t > sign * display_temperature_at(&display, image[i] - 0.51) - slack);
            ck_assert(image[i] == 255 || t < sign * display_temperature_at(&display, image[i] + 0.51) + slack);
        }
    }
}

START_TEST(black_hot_is_the_negative)
{
    fill_crowded();
    show(&EQUALISE);
    int white_hot = level_of(11);
    Sensor sensor = EQUALISE;
    sensor.sensor_temperature_black = 2;
    show(&sensor);
    ck_assert_int_eq(level_of(11), 255 - white_hot);
    ck_assert_double_eq_tol(display.black, 30, 0.01);
}

// ---- In rendered frames

// 40 by 20 pixels at 20 °C, but for the top right quarter at 60.
static bolo_renderer *two_walls(void)
{
    bolo_renderer *renderer = renderer_from("[object wall]\nmodel = plane\nscale = 1000\n"
                                            "[object patch]\nmodel = plane\nscale = 20\nposition = 30 0 1\n"
                                            "[material wall]\nsurface = fixed\ntemperature = 20\n"
                                            "[material patch]\nsurface = fixed\ntemperature = 60\n");
    look_at_pixels(renderer, 40, 20);
    return renderer;
}

static const bolo_frame *frame_at(bolo_renderer *renderer, double time)
{
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &(bolo_frame_def){.time = time}, &frame));
    return frame;
}

START_TEST(autogain_looks_at_the_region_alone)
{
    static const struct {
        const char *region;
        double black, white;
    } CASES[] = {{"0.5 0 1 0.5", 59, 61}, {"0 0.5 1 1", 19, 21}, {"0.48 0 1 0.5", 20, 60}, {"0.999 0 1 0.001", 59, 61}};
    bolo_renderer *renderer = two_walls();
    set_key(renderer, "sensor.gain_region", "%s", CASES[_i].region);
    const bolo_frame *frame = frame_at(renderer, 0);
    ck_assert_double_eq_tol(frame->black, CASES[_i].black, 0.07);
    ck_assert_double_eq_tol(frame->white, CASES[_i].white, 0.07);
    ck_assert_ptr_null(frame->levels);

    const bolo_histogram *histogram;
    ASSERT_CALL(renderer, bolo_get_temperature_histogram(renderer, &histogram));
    ck_assert_uint_eq(histogram->counts[histogram_bin_of(20)], 600);
    ck_assert_uint_eq(histogram->counts[histogram_bin_of(60)], 200);
    ck_assert_int_eq(bolo_set(renderer, "sensor.gain_region", "0 0.5 1 0.5"), BOLO_ERROR_INPUT);
    bolo_destroy(renderer);
}

// The patch comes into view from the right, a column in each frame.
START_TEST(no_preset_betrays_a_target_by_its_gain)
{
    static const char *const PRESETS[] = {"boson640", "boson320", "lepton3", "tau2"};
    bolo_renderer *renderer = two_walls();
    set_key(renderer, "sensor.preset", "%s", PRESETS[_i / 2 % 4]);
    look_at_pixels(renderer, 120, 100);
    set_key(renderer, "material patch.temperature", _i % 2 ? "-10" : "60");
    const bool is_enhanced = _i >= 8; // which rounds off the last levels at each end
    set_key(renderer, "sensor.corner_shading", "0");
    set_key(renderer, "sensor.detail", "%d", is_enhanced);
    set_key(renderer, "sensor.local_contrast", "%g", 0.7 * is_enhanced);
    for (int n = 0; n < 12; n++) {
        set_key(renderer, "object patch.position", "%d -60 1", 132 - n);
        const bolo_frame *frame = frame_at(renderer, n / 30.0);
        double sum = 0;
        for (size_t y = 0; y < 100; y++)
            sum += frame->image[y * 120 + y];
        ck_assert_double_eq_tol(sum / 100, 127.5, 2);
        ck_assert(n < 11 || abs(frame->image[60 * 120 + 118] - 128) > (is_enhanced ? 110 : 120));
    }
    bolo_destroy(renderer);
}

START_TEST(damping_follows_a_step_with_its_time_constant)
{
    bolo_renderer *renderer = two_walls();
    set_key(renderer, "sensor.gain", _i ? "plateau" : "linear");
    set_key(renderer, "sensor.gain_damping", "0.1");
    ck_assert_double_eq_tol(frame_at(renderer, 0)->white, 60, 0.01);
    set_key(renderer, "material patch.temperature", "160");
    for (int n = 1; n < 9; n++)
        ck_assert_double_eq_tol(frame_at(renderer, n * 0.05)->white, 160 - 100 * exp(-n * 0.5), 1.2);

    // A change of polarity shows the same frame, and keeps the history.
    double white = frame_at(renderer, 0.4)->white;
    set_key(renderer, "sensor.sensor_temperature_black", "100");
    const bolo_frame *frame = frame_at(renderer, 0.4);
    ck_assert_double_eq(frame->black, white);
    ck_assert(_i ? frame->levels[0] == frame->black && frame->levels[255] == frame->white : !frame->levels);
    ck_assert_double_eq_tol(frame_at(renderer, 0.46)->black, 160, 0.01);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_limits_each_level_gets_as_many_pixels);
    tcase_add_loop_test(tests, each_limit_takes_levels_from_the_crowd, 0, 5);
    tcase_add_test(tests, a_crowd_at_the_greatest_gain_lies_about_mid_grey);
    tcase_add_loop_test(tests, a_flat_scene_is_grey_and_has_no_bands, 0, 2);
    tcase_add_loop_test(tests, a_target_leaves_an_even_background_as_it_was, 0, 8);
    tcase_add_loop_test(tests, limited_linear_gain_has_the_bulk_at_mid_grey, 0, 5);
    tcase_add_loop_test(tests, the_background_never_pops, 0, 8);
    tcase_add_loop_test(tests, the_tails_saturate, 0, 2);
    tcase_add_test(tests, the_curve_is_true_to_the_picture);
    tcase_add_test(tests, black_hot_is_the_negative);
    tcase_add_loop_test(tests, autogain_looks_at_the_region_alone, 0, 4);
    tcase_add_loop_test(tests, no_preset_betrays_a_target_by_its_gain, 0, 16);
    tcase_add_loop_test(tests, damping_follows_a_step_with_its_time_constant, 0, 2);
}
