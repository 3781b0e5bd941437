// The physical model's texture: its strength, its mean, and what it is fixed to.
#include "base/memory.h"
#include "support/physical.h"
#include "support/rendering.h"

#include <math.h>

// From above, 4 m square.
#define PATCH "[camera]\nwidth = 64\nheight = 64\nfov = 22.62\nposition = 0 0 10\nlook_at = 0 0 0\n"

static Spread true_spread(bolo_renderer *renderer)
{
    const bolo_frame *frame = render_after(renderer, 0);
    return spread_of(frame, frame->surface_temperature);
}

static double apparent_deviation(const char *scene, const char *cloud_cover)
{
    bolo_renderer *renderer = renderer_from(scene);
    set_key(renderer, "environment.cloud_cover", "%s", cloud_cover);
    const bolo_frame *frame = render_frame(renderer);
    const double deviation = spread_of(frame, frame->temperature).deviation;
    bolo_destroy(renderer);
    return deviation;
}

#define GRASS "[terrain]\ncover = grass\n"
#define PLASTER "[object wall]\nmodel = plane\nscale = 6\n[material wall]\nthermal = plaster\n"

// Kelvin in real radiometric frames, as docs/thermal-models.md lists them.
static const struct {
    const char *by_day, *at_night;
    double day[2], night;
} REAL[] = {{NOON ROAD PATCH, NIGHT ROAD PATCH, {0.24, 0.24}, 0.15},
            {NOON GRASS PATCH, NIGHT GRASS PATCH, {0.3, 2.4}, 0.2},
            {NOON PLASTER PATCH, NIGHT PLASTER PATCH, {0.25, 0.25}, 0.18}};

START_TEST(it_is_strong_in_sun_faint_at_night_and_nearly_gone_under_overcast)
{
    const double day = apparent_deviation(REAL[_i].by_day, "0"), night = apparent_deviation(REAL[_i].at_night, "0");
    ck_assert_msg(day > REAL[_i].day[0] / 2.5 && day < REAL[_i].day[1] * 2.5, "%g K by day", day);
    ck_assert_msg(night > REAL[_i].night / 2.5 && night < REAL[_i].night * 2.5, "%g K at night", night);
    ck_assert_double_lt(night, day);
    ck_assert_double_lt(apparent_deviation(REAL[_i].by_day, "1"), day / 2);
    ck_assert_double_lt(apparent_deviation(REAL[_i].at_night, "1"), night / 2);
}

START_TEST(it_leaves_the_mean_alone)
{
    static const char *const COVERS[] = {"road", "dirt", "grass"};
    bolo_renderer *renderer = renderer_from(_i % 2 ? NOON PATCH : NIGHT PATCH);
    set_key(renderer, "terrain.size", "8000");
    set_key(renderer, "terrain.cover", "%s", COVERS[_i / 2]);
    set_key(renderer, "terrain.tufts_per_square_metre", "0");
    double mean = 0, variance = 0;
    set_key(renderer, "camera.width", "1");
    set_key(renderer, "camera.height", "1");
    set_key(renderer, "camera.fov", "0.1");
    enum { PLACES = 400 };
    for (int i = 0; i < PLACES; i++) {
        const double x = random_between(-3900, 3900), y = random_between(-3900, 3900);
        set_key(renderer, "camera.position", "%f %f 2", x, y);
        set_key(renderer, "camera.look_at", "%f %f 0", x, y);
        const double celsius = true_spread(renderer).mean;
        mean += celsius / PLACES;
        variance += celsius * celsius / PLACES;
    }
    const double deviation = sqrt(variance - mean * mean);
    set_key(renderer, "material terrain/*.unevenness", "0");
    ck_assert_double_gt(deviation, 0.1);
    ck_assert_double_eq_tol(mean, true_spread(renderer).mean, 3.5 * deviation / sqrt(PLACES));
    bolo_destroy(renderer);
}

START_TEST(it_lies_on_the_ground_and_goes_along_with_an_object)
{
    bolo_renderer *renderer = renderer_from(_i ? NOON PLASTER PATCH : NOON ROAD PATCH);
    float before[64 * 64];
    memcpy(before, render_after(renderer, 0)->surface_temperature, sizeof before);
    const double deviation = true_spread(renderer).deviation;
    if (_i) {
        set_key(renderer, "object wall.position", "-0.5 0 0");
    } else {
        set_key(renderer, "camera.position", "0.5 0 10");
        set_key(renderer, "camera.look_at", "0.5 0 0");
    }
    const float *after = render_after(renderer, 0)->surface_temperature;
    for (int i = 0; i < 64 * 64; i++)
        if (i % 64 >= 8)
            ck_assert_double_eq_tol(after[i - 8], before[i], 0.1 * deviation);
    bolo_destroy(renderer);
}

// A pixel from afar is about the mean of those that it covers from near by, and not one of them.
START_TEST(it_is_filtered_with_distance)
{
    bolo_renderer *renderer = renderer_from(NOON ROAD PATCH);
    set_key(renderer, "camera.width", "256");
    set_key(renderer, "camera.height", "256");
    double means[16 * 16] = {0}, within = 0, error = 0;
    const float *fine = render_after(renderer, 0)->surface_temperature;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 256 * 256; i++) {
            double *mean = &means[i / 256 / 16 * 16 + i % 256 / 16];
            *(pass ? &within : mean) += (pass ? pow(fine[i] - *mean, 2) / 256 : fine[i]) / 256;
        }
    }
    set_key(renderer, "camera.width", "16");
    set_key(renderer, "camera.height", "16");
    const float *coarse = render_after(renderer, 0)->surface_temperature;
    for (int i = 0; i < 16 * 16; i++)
        error += pow(coarse[i] - means[i], 2) / 256;
    ck_assert_double_lt(error, 0.5 * within);
    bolo_destroy(renderer);
}

// The mean over 60 m of road, at each 10 cm across it.
START_TEST(a_road_has_warm_wheel_tracks_and_cool_paint)
{
    bolo_renderer *renderer =
        renderer_from(NOON "[terrain]\ncover = dirt\n[road r]\npoints = 0 -300, 0 300\nwidth = 7\n"
                           "[camera]\nwidth = 70\nheight = 600\nfov = 4.009\nposition = 0 0 100\nlook_at = 0 0 0\n");
    const float *celsius = render_after(renderer, 0)->surface_temperature;
    double across[35] = {0};
    for (int i = 0; i < 70 * 600; i++)
        across[i % 70 < 35 ? 34 - i % 70 : i % 70 - 35] += celsius[i] / 1200.0;
    ck_assert_double_gt(across[9], across[17] + 0.1); // 0.8 m from the middle of the lane, and there
    ck_assert_double_gt(across[25], across[17] + 0.1);
    ck_assert_double_lt(across[31], across[17] - 0.3); // 0.4 m from the edge
    bolo_destroy(renderer);
}

static double left_less_right(bolo_renderer *renderer)
{
    const float *celsius = render_after(renderer, 0)->surface_temperature;
    double sum = 0;
    for (int i = 0; i < 64 * 64; i++)
        sum += (i % 64 < 32 ? celsius[i] : -celsius[i]) / (32 * 64.0);
    return sum;
}

START_TEST(an_albedo_map_leaves_a_trace_without_sun)
{
    bolo_renderer *renderer = renderer_from(NIGHT "sun_strength = 0\n" PLASTER PATCH);
    const double plain = left_less_right(renderer);
    add_image(renderer, "halves", 4, 1, 1, (uint8_t[]){60, 60, 220, 220});
    set_key(renderer, "material wall.albedo_map", "halves");
    ck_assert_double_gt(fabs(left_less_right(renderer) - plain), 0.1);
    bolo_destroy(renderer);
}

// Its left half is ribbed, and the hollows see less of the cold sky.
START_TEST(so_does_a_normal_map)
{
    bolo_renderer *renderer = renderer_from(NIGHT "sun_strength = 0\n" PLASTER PATCH);
    const double plain = left_less_right(renderer);
    uint8_t normals[128][3];
    for (int x = 0; x < 128; x++)
        memcpy(normals[x], x >= 64 ? (uint8_t[]){128, 128, 255} : (uint8_t[]){x % 16 < 8 ? 38 : 218, 128, 218}, 3);
    add_image(renderer, "ribs", 128, 1, 3, normals[0]);
    set_key(renderer, "material wall.normal_map", "ribs");
    ck_assert_double_gt(left_less_right(renderer) - plain, 0.1);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_is_strong_in_sun_faint_at_night_and_nearly_gone_under_overcast, 0, COUNT_OF(REAL));
    tcase_add_loop_test(tests, it_leaves_the_mean_alone, 0, 6);
    tcase_add_loop_test(tests, it_lies_on_the_ground_and_goes_along_with_an_object, 0, 2);
    tcase_add_test(tests, it_is_filtered_with_distance);
    tcase_add_test(tests, a_road_has_warm_wheel_tracks_and_cool_paint);
    tcase_add_test(tests, an_albedo_map_leaves_a_trace_without_sun);
    tcase_add_test(tests, so_does_a_normal_map);
}
