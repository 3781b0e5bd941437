#include "sensor/scale_bar.h"

#include "base/memory.h"
#include "sensor/canvas.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { BACKGROUND = 100 };

static const struct {
    double low, high;
    int intervals;
    const char *labels;
} TICKS[] = {
    {10, 60, 10, "10 15 20 25 30 35 40 45 50 55 60 "},
    {-23.4, 91.2, 10, "-20 0 20 40 60 80 "},
    {-0.7, 1.3, 5, "-0.5 0.0 0.5 1.0 "},
    {0.1, 0.3, 5, "0.10 0.15 0.20 0.25 0.30 "},
    {13.33, 15.33, 10, "13.4 13.6 13.8 14.0 14.2 14.4 14.6 14.8 15.0 15.2 "},
    {-100, 1500, 5, "0 500 1000 1500 "},
    {0, 1e300, 10, ""},
    {1e-300, 2e-300, 10, "0.000000 "},
};

START_TEST(ticks_are_round_values)
{
    ScaleTick ticks[SCALE_MAX_TICKS];
    int count = scale_bar_ticks(TICKS[_i].low, TICKS[_i].high, TICKS[_i].intervals, ticks);
    char labels[200] = "";
    for (int i = 0; i < count; i++) {
        snprintf(labels + strlen(labels), SCALE_LABEL_SIZE + 1, "%s ", ticks[i].label);
        ck_assert_double_eq_tol(strtod(ticks[i].label, NULL), ticks[i].temperature, 1e-9);
    }
    ck_assert_str_eq(labels, TICKS[_i].labels);
}
END_TEST

START_TEST(any_range_gets_two_ticks_or_more)
{
    for (int round = 0; round < 2000; round++) {
        double low = random_between(-273, 900), high = low + pow(10, random_between(-4, 6));
        int intervals = 5 + round % 6;
        ScaleTick ticks[SCALE_MAX_TICKS];
        int count = scale_bar_ticks(low, high, intervals, ticks);
        ck_assert_msg(count >= 2 && count <= intervals + 1, "%d ticks for %g to %g", count, low, high);
    }
}
END_TEST

// A buffer of the exact size, for AddressSanitizer.
static uint8_t *draw(Sensor sensor, int width, int height)
{
    Display display;
    display_prepare(&display, &sensor, NULL, 0);
    size_t bytes = (size_t)(width * height * display.channels);
    uint8_t *image = memset(malloc(bytes), BACKGROUND, bytes);
    scale_bar_draw(&display, image, width, height);
    return image;
}

START_TEST(the_legend_keeps_to_the_right_half_or_is_left_out)
{
    const int sides[] = {1, 7, 48, 64, 70, 71, 80, 120, 239, 480, 721};
    for (size_t round = 0; round < COUNT_OF(sides) * COUNT_OF(sides); round++) {
        int width = sides[round % COUNT_OF(sides)], height = sides[round / COUNT_OF(sides)];
        Sensor sensor = {.scientific_mode = round % 2, .amplify = 1, .sensor_temperature_black = -20};
        sensor.sensor_temperature_white = random_between(-10, 300);
        uint8_t *image = draw(sensor, width, height);
        int channels = round % 2 ? 3 : 1, leftmost = width;
        for (int i = 0; i < width * height * channels; i++)
            if (image[i] != BACKGROUND)
                leftmost = min_int(leftmost, i / channels % width);
        free(image);
        ck_assert_int_ge(2 * leftmost, width);
        if (width >= 80 && height >= 71)
            ck_assert_int_lt(leftmost, width);
        if (width <= 48 || height <= 64)
            ck_assert_int_eq(leftmost, width);
    }
}
END_TEST

START_TEST(the_legend_is_slim_on_a_large_picture)
{
    enum { WIDTH = 1280, HEIGHT = 1024 };
    uint8_t *image = draw((Sensor){.amplify = 1, .sensor_temperature_white = 60}, WIDTH, HEIGHT);
    int covered = 0;
    for (int x = 0; x < WIDTH; x++)
        covered += image[HEIGHT / 2 * WIDTH + x] != BACKGROUND;
    free(image);
    ck_assert(covered > WIDTH / 30 && covered < WIDTH / 20);
}
END_TEST

// At 320x240, column 310 crosses the bar and column 305 the ticks.
START_TEST(hot_is_up_and_ticks_point_at_their_grey)
{
    bool black_hot = _i;
    Sensor sensor = {.amplify = 1, .noise = 1};
    sensor.sensor_temperature_black = black_hot ? 63 : 8;
    sensor.sensor_temperature_white = black_hot ? 8 : 63;
    uint8_t *image = draw(sensor, 320, 240);
    int next_tick = 60;
    for (int y = 0; y < 240; y++) {
        if (image[y * 320 + 305] != 255)
            continue;
        double grey = image[y * 320 + 310] / 255.0;
        ck_assert_double_eq_tol(mix(sensor.sensor_temperature_black, sensor.sensor_temperature_white, grey), next_tick,
                                0.31);
        next_tick -= 10;
    }
    free(image);
    ck_assert_int_eq(next_tick, 0);
}
END_TEST

START_TEST(text_has_the_right_glyphs)
{
    char picture[7 * 17 + 1] = "";
    memset(picture, '.', sizeof picture - 1);
    canvas_write(&(Canvas){(uint8_t *)picture, 17, 1}, 0, 0, 1, "-7C", (const uint8_t *)"#");
    ck_assert_str_eq(picture, "......#####..###."
                              "..........#.#...#"
                              ".........#..#...."
                              ".####...#...#...."
                              "........#...#...."
                              "........#...#...#"
                              "........#....###.");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, ticks_are_round_values, 0, COUNT_OF(TICKS));
    tcase_add_test(tests, any_range_gets_two_ticks_or_more);
    tcase_add_test(tests, the_legend_keeps_to_the_right_half_or_is_left_out);
    tcase_add_test(tests, the_legend_is_slim_on_a_large_picture);
    tcase_add_loop_test(tests, hot_is_up_and_ticks_point_at_their_grey, 0, 2);
    tcase_add_test(tests, text_has_the_right_glyphs);
}
