#include "io/frame/reading.h"

#include "base/memory.h"
#include "support/geotiff.h"
#include "support/support.h"

#include <stdio.h>
#include <tiff.h>

enum { WIDTH = 3, HEIGHT = 2 };

static double value_at(int x, int y, int channel)
{
    return 10.25 * y + x - 100 * channel;
}

static size_t start_npy(uint8_t *file, const char *dictionary)
{
    size_t length = strlen(dictionary);
    const uint8_t start[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (uint8_t)length, 0};
    memcpy(file, start, sizeof start);
    snprintf((char *)file + sizeof start, length + 1, "%s", dictionary);
    return sizeof start + length;
}

static void assert_values(const char *path)
{
    Report report = {0};
    Reading reading;
    ASSERT_OK(reading_read(path, WIDTH, HEIGHT, &reading, &report), report);
    ck_assert(reading.width == WIDTH && reading.height == HEIGHT && !reading.in_steps);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        ck_assert_double_eq(reading.values[i], value_at(i % WIDTH, i / WIDTH, 0));
    reading_free(&reading);
}

static void assert_refused(const char *path, const char *cause)
{
    Report report = {0};
    Reading reading;
    ck_assert(!reading_read(path, WIDTH, HEIGHT, &reading, &report));
    ASSERT_CONTAINS(report.message, path);
    ASSERT_CONTAINS(report.message, cause);
    reading_free(&reading);
}

START_TEST(npy_of_every_layout_reads_alike_and_fails_when_cut)
{
    bool wide = _i & 1, big_endian = _i & 2, fortran = _i & 4;
    int channels = _i & 8 ? 4 : 1;
    char dictionary[128];
    snprintf(dictionary, sizeof dictionary, "{'descr': '%cf%d', 'fortran_order': %s, 'shape': (2, 3%s), }\n",
             "<>"[big_endian], wide ? 8 : 4, fortran ? "True" : "False", channels > 1 ? ", 4" : "");
    uint8_t file[512];
    size_t size = start_npy(file, dictionary), item = wide ? 8 : 4;
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        double value = fortran ? value_at(i / HEIGHT % WIDTH, i % HEIGHT, i / (WIDTH * HEIGHT))
                               : value_at(i / channels % WIDTH, i / channels / WIDTH, i % channels);
        float single = (float)value;
        const uint8_t *bytes = wide ? (const uint8_t *)&value : (const uint8_t *)&single;
        for (size_t k = 0; k < item; k++)
            file[size++] = bytes[big_endian ? item - 1 - k : k];
    }
    assert_values(scratch_file("a.npy", file, size));
    for (size_t cut = 6 + (size_t)_i; cut < size; cut += 16)
        assert_refused(scratch_file("a.npy", file, cut), "cut short");
}

START_TEST(bad_npy_headers_are_refused)
{
    static const char *const CASES[][2] = {
        {"{'descr': '<u2', 'fortran_order': False, 'shape': (2, 3)}", "'<u2'"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (6,)}", "1-dimensional"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, 3, 1)}", "4-dimensional"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 5)}", "5 channels"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (0, 3)}", "no pixels"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999, 3)}", "limit"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (16384, 16384)}", "cut short"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (2, -3)}", "'shape'"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3", "'shape'"},
        {"{'descr': '<f4', 'shape': (2, 3)}", "'fortran_order'"},
        {"{'descr': [('t', '<f4')]}", "'descr'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        uint8_t file[512] = {0};
        start_npy(file, CASES[i][0]);
        assert_refused(scratch_file("a.npy", file, sizeof file), CASES[i][1]);
    }
    assert_refused(scratch_text("a.npy", ""), "empty");
    assert_refused(scratch_text("a.bin", "12345678"), ".f32");
}

START_TEST(raw_floats_and_tiffs_keep_their_rows)
{
    float rgba[WIDTH * HEIGHT][4], plain[WIDTH * HEIGHT];
    double values[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        for (int channel = 0; channel < 4; channel++)
            rgba[i][channel] = (float)value_at(i % WIDTH, i / WIDTH, channel);
        values[i] = plain[i] = rgba[i][0];
    }
    assert_values(scratch_file("a.f32", plain, sizeof plain));
    assert_values(scratch_file("a.f32", rgba, sizeof rgba));
    assert_refused(scratch_file("a.f32", rgba, 28), "28 bytes, but 3x2 pixels of float32 take 24");
    assert_values(scratch_geotiff("a.tif", &(Geotiff){WIDTH, HEIGHT, .values = values}));
    assert_values(
        scratch_geotiff("a.tif", &(Geotiff){WIDTH, HEIGHT, values, .mode = "wb", .bits = 64,
                                            .format = SAMPLEFORMAT_IEEEFP, .tile_side = 16, .extra_bands = 2}));
    assert_refused(scratch_geotiff("a.tif", &(Geotiff){WIDTH, HEIGHT, values, .bits = 8, .format = SAMPLEFORMAT_UINT}),
                   "8-bit");
}

// The bits and values are from IEEE 754: the least and the largest, and each side of the subnormals' end.
START_TEST(halves_have_their_exact_values)
{
    const uint16_t bits[] = {0x0001, 0x03ff, 0x0400, 0xc001, 0x7bff, 0xfc00};
    const float values[] = {0x1p-24F, 0x3ffp-24F, 0x1p-14F, -0x401p-9F, 65504, -INFINITY};
    uint16_t rgba[WIDTH * HEIGHT][4] = {0};
    uint8_t npy[128];
    size_t size = start_npy(npy, "{'descr': '>f2', 'fortran_order': False, 'shape': (2, 3), }");
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        rgba[i][0] = bits[i];
        npy[size++] = (uint8_t)(bits[i] >> 8);
        npy[size++] = (uint8_t)bits[i];
    }
    const char *paths[] = {scratch_file("r.f16", bits, sizeof bits), scratch_file("rgba.f16", rgba, sizeof rgba),
                           scratch_file("a.npy", npy, size), scratch_file("widened.f32", values, sizeof values)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Report report = {0};
        Reading reading;
        ASSERT_OK(reading_read(paths[i], WIDTH, HEIGHT, &reading, &report), report);
        ck_assert_mem_eq(reading.values, values, sizeof values);
        ck_assert(reading.in_halves);
        reading_free(&reading);
    }
    assert_refused(scratch_file("a.f16", rgba, 24), "24 bytes, but 3x2 pixels of float16 take 12");
}

START_TEST(floats_count_as_halves_only_on_evidence)
{
    const float round[] = {20, 800, 0.5F}, mixed[] = {20, 800.5F, 0.1F}, halves[] = {20, 800.5F, NAN};
    const float *floats = (const float *[]){round, mixed, halves}[_i];
    Report report = {0};
    Reading reading;
    ASSERT_OK(reading_from_floats(floats, 3, 1, 1, &reading, &report), report);
    ck_assert_int_eq(reading.in_halves, floats == halves);
    reading_free(&reading);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, npy_of_every_layout_reads_alike_and_fails_when_cut, 0, 16);
    tcase_add_test(tests, halves_have_their_exact_values);
    tcase_add_loop_test(tests, floats_count_as_halves_only_on_evidence, 0, 3);
    tcase_add_test(tests, bad_npy_headers_are_refused);
    tcase_add_test(tests, raw_floats_and_tiffs_keep_their_rows);
}
