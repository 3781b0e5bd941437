// The sensor's kernels in each back end against the scalar ones. Buffers have exact sizes, for AddressSanitizer.
#include "base/memory.h"
#include "sensor/display_kernel.h"
#include "sensor/histogram_kernel.h"
#include "support/support.h"

#include <float.h>
#include <stdlib.h>

#define BACK_END(suffix, isa) {isa, histogram_add_##suffix, display_map_##suffix},
static const struct {
    Isa isa;
    HistogramAdd *histogram_add;
    DisplayMap *display_map;
} BACK_ENDS[] = {FOR_EACH_BACK_END(BACK_END)};

static float random_temperature(bool special)
{
    static const float SPECIAL[] = {0, 1e-45F, 0.0625F, 128, 1536, 3e9F, FLT_MAX, INFINITY, NAN};
    if (special && random_bits() % 4 == 0)
        return copysignf(SPECIAL[random_bits() % COUNT_OF(SPECIAL)], (float)random_between(-1, 1));
    return (float)random_between(-40, 120);
}

// In runs whose typical length differs from call to call.
static float *random_temperatures(size_t count)
{
    float *temperatures = malloc(count * sizeof *temperatures);
    uint64_t run = 1 << random_bits() % 9;
    bool special = random_bits() % 2;
    for (size_t i = 0; i < count; i++)
        temperatures[i] = i && random_bits() % run ? temperatures[i - 1] : random_temperature(special);
    return temperatures;
}

START_TEST(histograms_match_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    static Histogram got, want;
    for (size_t round = 1; round < 300; round++) {
        size_t count = round < 140 ? round : 1 + random_bits() % 2000;
        float *temperatures = random_temperatures(count);
        BACK_ENDS[_i].histogram_add(&got, temperatures, count);
        histogram_add_scalar(&want, temperatures, count);
        free(temperatures);
        ck_assert_msg(memcmp(&got, &want, sizeof got) == 0, "%zu pixels in round %zu", count, round);
        histogram_clear(&got);
        histogram_clear(&want);
    }
}
END_TEST

START_TEST(pictures_match_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    for (unsigned round = 0; round < 800; round++) {
        Sensor sensor = {
            .sensor_temperature_black = random_between(-40, 120),
            .sensor_temperature_white = random_between(-40, 120),
            .scientific_mode = round & 1,
            .amplify = round & 2 ? random_between(-1, 3) : 1,
            .contrast = round & 4 ? random_between(-1, 1) : 0,
            .noise = round & 8 ? random_between(0, 1) : 0,
            .palette = (Palette)(round % 3),
            .seed = random_bits(),
        };
        Display display;
        display_prepare(&display, &sensor, NULL, round);
        size_t first = random_bits() % 40, count = random_bits() % 200, pixels = first + count + 1;
        size_t bytes = pixels * (size_t)display.channels;
        float *temperatures = random_temperatures(pixels);
        uint8_t *got = memset(malloc(bytes), 7, bytes), *want = memset(malloc(bytes), 7, bytes);
        BACK_ENDS[_i].display_map(&display, temperatures, first, count, got);
        display_map_scalar(&display, temperatures, first, count, want);
        ck_assert_mem_eq(got, want, bytes);
        free(temperatures);
        free(got);
        free(want);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, histograms_match_scalar, 1, COUNT_OF(BACK_ENDS));
    tcase_add_loop_test(tests, pictures_match_scalar, 1, COUNT_OF(BACK_ENDS));
}
