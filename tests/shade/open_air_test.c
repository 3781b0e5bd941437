// Clouds, fog, rain and waves.
#include "base/memory.h"
#include "support/black_body.h"
#include "support/physical.h"
#include "support/rendering.h"

#include <stdio.h>

static const double BAND[2] = {8, 14};

#define ZENITH "[camera]\nwidth = 32\nheight = 32\nfov = 40\nposition = 0 0 2\nlook_at = 0 0 100\n"

// Over many skies.
static double mean_radiance(bolo_renderer *renderer, double cover, double *deviation)
{
    set_key(renderer, "environment.cloud_cover", "%g", cover);
    double sum = 0;
    *deviation = 0;
    enum { SKIES = 200 };
    for (int i = 0; i < SKIES; i++) {
        set_key(renderer, "camera.position", "%d 0 2", 7000 * i);
        set_key(renderer, "camera.look_at", "%d 0 100", 7000 * i);
        const bolo_frame *frame = render_frame(renderer);
        sum += exact_radiance(BAND, centre_temperature(frame)) / SKIES;
        *deviation += spread_of(frame, frame->temperature).deviation / SKIES;
    }
    return sum;
}

START_TEST(clouds_have_shapes_and_cover_their_share_of_the_sky)
{
    bolo_renderer *renderer = renderer_from(NIGHT ZENITH);
    double smooth, deviation;
    const double clear = mean_radiance(renderer, 0, &smooth), overcast = mean_radiance(renderer, 1, &deviation);
    ck_assert_double_lt(deviation, 0.5);
    for (int quarters = 1; quarters < 4; quarters++) {
        ck_assert_double_eq_tol((mean_radiance(renderer, quarters / 4.0, &deviation) - clear) / (overcast - clear),
                                quarters / 4.0, 0.1);
        ck_assert_double_gt(deviation, smooth + 5);
    }
    bolo_destroy(renderer);
}

// Aloft it is three times as strong, and blows toward 20° north of east.
START_TEST(they_drift_with_the_wind)
{
    bolo_renderer *renderer = renderer_from(NIGHT "cloud_cover = 0.5\nwind_speed = 4\n" ZENITH);
    float before[32 * 32];
    memcpy(before, render_frame(renderer)->temperature, sizeof before);
    double worst[2] = {0, 0};
    for (int follows = 0; follows < 2; follows++) {
        set_key(renderer, "camera.position", "%g %g 2", follows * 240 * 0.94, follows * 240 * 0.34);
        set_key(renderer, "camera.look_at", "%g %g 100", follows * 240 * 0.94, follows * 240 * 0.34);
        const float *after = render_after(renderer, 20)->temperature;
        for (size_t i = 0; i < COUNT_OF(before); i++)
            worst[follows] = fmax(worst[follows], fabsf(after[i] - before[i]));
    }
    ck_assert_double_gt(worst[0], 10);
    ck_assert_double_lt(worst[1], 0.1);
    bolo_destroy(renderer);
}

// In a lens so long that a cloud's edge is many pixels wide, each pixel lies midway between its neighbours.
START_TEST(glossy_paint_mirrors_them_without_speckles)
{
    enum { VIEWS = 12, WIDTH = 200 };
    bolo_renderer *renderer =
        renderer_from(NIGHT "cloud_cover = 0.5\n[camera]\nheight = 1\nfov = 10\n[object roof]\n"
                            "model = plane\nscale = 9\n[material roof]\nthermal = paint\nunevenness = 0\n");
    set_key(renderer, "camera.width", "%d", WIDTH);
    double deviation = 0, speckle = 0;
    for (int i = 0; i < VIEWS; i++) {
        set_key(renderer, "camera.position", "%g %g 2", 10 * cos(i / 2.0), 10 * sin(i / 2.0));
        const bolo_frame *frame = render_frame(renderer);
        const float *row = frame->temperature;
        deviation += spread_of(frame, row).deviation / VIEWS;
        for (int x = 1; x < WIDTH - 1; x++)
            speckle += fabsf(row[x] - (row[x - 1] + row[x + 1]) / 2) / (VIEWS * WIDTH);
    }
    ck_assert_double_gt(deviation, 0.5);
    ck_assert_double_lt(speckle, 0.05);
    bolo_destroy(renderer);
}

// Tiles differ with the threads, and with them which of the road's points are shaded together with water.
START_TEST(a_glossy_road_beside_water_mirrors_them_alike_on_any_threads)
{
    enum { SIDE = 64, HEADER = 18, WIDTH = 256, HEIGHT = 192 };
    static uint8_t file[HEADER + 3 * SIDE * SIDE] = {[2] = 2, [12] = SIDE, [14] = SIDE, [16] = 24}; // a TGA
    for (int i = 0; i < SIDE * SIDE; i++)
        file[HEADER + 3 * i + (i % SIDE / 4 == 8 ? 0 : 2)] = UINT8_MAX; // blue, or else red
    bolo_renderer *renderer = renderer_from(
        NIGHT "cloud_cover = 0.5\n[camera]\nwidth = 256\nheight = 192\nposition = 0 -150 25\n[terrain]\n"
              "size = 400\nrelief = 6\ntufts_per_square_metre = 0\n[material terrain/road]\nspecular = 0.9\n");
    set_key(renderer, "terrain.cover", "%s", scratch_file("cover.tga", file, sizeof file));
    static float first[WIDTH * HEIGHT];
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 1));
    memcpy(first, render_frame(renderer)->temperature, sizeof first);
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 4));
    const float *second = render_frame(renderer)->temperature;
    int changed = 0;
    for (size_t i = 0; i < COUNT_OF(first); i++)
        changed += first[i] != second[i];
    ck_assert_int_eq(changed, 0);
    bolo_destroy(renderer);
}

#define TARGET                                                                                               \
    "[camera]\nwidth = 1\nheight = 1\nfov = 0.1\nposition = 0 -100 0\nlook_at = 0 0 0\n[object t]\nmodel = " \
    "box\n[material t]\nsurface = fixed\ntemperature = 60\n"

// Kim, McArthur and Korevaar's law at 11 µm.
START_TEST(fog_takes_contrast_by_its_visibility)
{
    bolo_renderer *renderer = renderer_from(NIGHT TARGET);
    const double air = exact_radiance(BAND, probed_term(renderer, 0, 0, "air"));
    const double clear = exact_radiance(BAND, centre_temperature(render_frame(renderer))) - air;
    static const double PER_KM[][2] = {{100, 39.1}, {400, 9.78}, {800, 1.99}, {2000, 0.271}};
    for (size_t i = 0; i < COUNT_OF(PER_KM); i++) {
        set_key(renderer, "environment.visibility", "%g", PER_KM[i][0]);
        const double left = (exact_radiance(BAND, centre_temperature(render_frame(renderer))) - air) / clear;
        ck_assert_double_eq_tol(-log(left) / 0.0995 / PER_KM[i][1], 1, 0.02);
    }
    bolo_destroy(renderer);
}

#define RAINY_ROAD                                                                                          \
    ROAD EVEN "[camera]\nwidth = 1\nheight = 1\nfov = 0.1\nposition = 0 -10 1\nlook_at = 0 0 0\n"           \
              "[object lamp]\nmodel = box\nscale = 4 0.1 2\nposition = 0 10 1\n[material lamp]\nsurface = " \
              "fixed\ntemperature = 60\n"

START_TEST(a_wet_road_mirrors)
{
    bolo_renderer *renderer = renderer_from(NIGHT "cloud_cover = 1\n" RAINY_ROAD);
    double gain[2];
    for (int wet = 0; wet < 2; wet++) {
        set_key(renderer, "environment.rain", "%d", 3 * wet);
        set_key(renderer, "object lamp.visible", "true");
        gain[wet] = centre_temperature(render_frame(renderer));
        set_key(renderer, "object lamp.visible", "false");
        gain[wet] -= centre_temperature(render_frame(renderer));
    }
    ck_assert_double_lt(gain[0], 3);
    ck_assert_double_gt(gain[1], 5 * gain[0]);
    bolo_destroy(renderer);
}

static double road_with_rain(const char *heading, double in_shower, const char *time)
{
    char rows[8192];
    int used = snprintf(rows, sizeof rows, "time,air_temperature,relative_humidity,global_horizontal,%s\n", heading);
    for (int half = 0; half < 96; half++)
        used += snprintf(rows + used, sizeof rows - (size_t)used, "2024-06-%dT%02d:%02dZ,20,50,%g,%g\n", 20 + half / 48,
                         half % 48 / 2, half % 2 * 30, fmax(0, 800 * cos((half % 48 - 24) * 0.11)),
                         half >= 68 && half < 72 ? in_shower : 0);
    bolo_renderer *renderer = renderer_from(NOON RAINY_ROAD);
    set_key(renderer, "environment.weather", "%s", scratch_text("w.csv", rows));
    set_key(renderer, "environment.time", "2024-06-21T%sZ", time);
    const double celsius = render_after(renderer, 0)->surface_temperature[0];
    bolo_destroy(renderer);
    return celsius;
}

// It rains from 10:00 to 11:30.
START_TEST(a_shower_in_the_weather_file_cools_the_road_until_it_dries)
{
    const double wet = road_with_rain("rain_rate", 2.54, "11:45");
    ck_assert_double_eq(road_with_rain("rain_rate", 2.54, "08:00"), road_with_rain("rain_rate", 0, "08:00"));
    ck_assert_double_lt(wet, road_with_rain("rain_rate", 0, "11:45") - 6);
    ck_assert_double_eq_tol(road_with_rain("rain_rate", 2.54, "18:00"), road_with_rain("rain_rate", 0, "18:00"), 1.5);
    ck_assert_double_eq_tol(road_with_rain("Rain Rate (in/h)", 0.1, "11:45"), wet, 0.01);
    ck_assert_double_eq_tol(road_with_rain("precipitation", 1.27, "11:45"), wet, 0.01);
}

#define HEAD "time,air_temperature,global_horizontal,"
#define HOUR(clock, rain) "2024-06-21T" clock "Z,20,500," rain "\n"
#define SHOWERS(dry, wet) \
    HOUR("08:00", wet)    \
    HOUR("09:00", dry) HOUR("10:00", dry) HOUR("11:00", dry) HOUR("12:00", dry) HOUR("13:00", wet) HOUR("14:00", dry)

static double road_under(const char *table)
{
    bolo_renderer *renderer = renderer_from(NOON RAINY_ROAD);
    set_key(renderer, "environment.weather", "%s", scratch_text("w.csv", table));
    const double celsius = render_after(renderer, 0)->surface_temperature[0];
    bolo_destroy(renderer);
    return celsius;
}

START_TEST(rain_reads_the_same_however_it_was_saved)
{
    static const char *const TABLES[] = {
        HEAD "rain\n" SHOWERS("", "0.8"),
        HEAD "rain\n" SHOWERS("T", "0.8"),
        HEAD "Precip. Amount (cm)\n" SHOWERS("M", "0.08"),
        HEAD "rain (mm),precipitation (mm)\n" SHOWERS("0,0", "0,0.8"),
        HEAD "rain (mm),rain (in)\n" SHOWERS("0,0", "0.8,0.03"),
        HEAD "rain\n" SHOWERS("0", "0.8") HOUR("14:01", "0"),
    };
    const double clean = road_under(HEAD "rain\n" SHOWERS("0", "0.8")),
                 dry = road_under(HEAD "rain\n" SHOWERS("0", "0"));
    ck_assert_double_lt(clean, dry - 1);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        ck_assert_msg(fabs(road_under(TABLES[i]) - clean) < 0.5, "table %zu", i);
    ck_assert_double_eq(road_under(HEAD "rain\nUTC,°C,W/m²,mm/day\n" SHOWERS("0", "0.8")), dry);
}

#define SEA                                                                                                           \
    "[terrain]\nsize = 100000\nwater_level = 2\n[camera]\nwidth = 64\nheight = 64\nfov = 10\nposition = 0 0 10\nfar " \
    "= "                                                                                                              \
    "1e6\n"

START_TEST(waves_grow_with_the_wind_and_leave_a_horizon)
{
    bolo_renderer *renderer = renderer_from(NIGHT SEA);
    double ripple[2], step[2];
    for (int windy = 0; windy < 2; windy++) {
        set_key(renderer, "environment.wind_speed", "%d", 8 * windy);
        set_key(renderer, "camera.look_at", "0 1000 10");
        const bolo_frame *frame = render_frame(renderer);
        step[windy] = temperature_at(frame, 32, 31) - temperature_at(frame, 32, 33);
        set_key(renderer, "camera.look_at", "0 40 0");
        frame = render_frame(renderer);
        ripple[windy] = 0;
        for (int x = 0; x < 32; x++)
            ripple[windy] += fabsf(temperature_at(frame, x, 32) - temperature_at(frame, 63 - x, 32)) / 32;
    }
    ck_assert_double_lt(ripple[0], 0.01);
    ck_assert_double_gt(ripple[1], 0.3);
    ck_assert_double_gt(step[1], step[0] + 2);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, clouds_have_shapes_and_cover_their_share_of_the_sky);
    tcase_add_test(tests, they_drift_with_the_wind);
    tcase_add_test(tests, glossy_paint_mirrors_them_without_speckles);
    tcase_add_test(tests, a_glossy_road_beside_water_mirrors_them_alike_on_any_threads);
    tcase_add_test(tests, fog_takes_contrast_by_its_visibility);
    tcase_add_test(tests, a_wet_road_mirrors);
    tcase_add_test(tests, a_shower_in_the_weather_file_cools_the_road_until_it_dries);
    tcase_add_test(tests, rain_reads_the_same_however_it_was_saved);
    tcase_add_test(tests, waves_grow_with_the_wind_and_leave_a_horizon);
}
