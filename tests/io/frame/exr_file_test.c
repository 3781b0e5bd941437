#include "io/frame/exr_file.h"
#include "io/frame/frame_file.h"
#include "io/frame/reading.h"
#include "io/os/file.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <tinyexr.h>

#define FILES "tests/io/frame/files/"

// As files/make.py has them.
enum { WIDTH = 5, HEIGHT = 35 };

static void assert_ramp(const char *path)
{
    Report report = {0};
    Reading reading;
    ASSERT_OK(reading_read(path, 0, 0, &reading, &report), report);
    ck_assert(reading.width == WIDTH && reading.height == HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            ck_assert_double_eq(reading.values[y * WIDTH + x], 10.25 * y + x);
    reading_free(&reading);
}

static void assert_refused(const char *path, const char *cause)
{
    Report report = {0};
    Reading reading;
    ck_assert(!reading_read(path, 0, 0, &reading, &report));
    ASSERT_CONTAINS(report.message, path);
    ASSERT_CONTAINS(report.message, cause);
    reading_free(&reading);
}

static Bytes contents(const char *path)
{
    Report report = {0};
    Bytes file;
    ASSERT_OK(file_read(path, &file, &report), report);
    return file;
}

// A copy in which the byte `offset` on from the start of `text` is `byte`.
static const char *patched(const char *path, const char *text, size_t offset, uint8_t byte)
{
    Bytes file = contents(path);
    uint8_t *at = memmem(file.items, file.count, text, strlen(text));
    ck_assert_ptr_nonnull(at);
    at[offset] = byte;
    const char *copy = scratch_file("patched.exr", file.items, file.count);
    ARRAY_FREE(file);
    return copy;
}

START_TEST(what_openexr_wrote_is_read_whole_or_refused)
{
    const char *path =
        (const char *[]){FILES "half_piz.exr", FILES "float_zip.exr", FILES "grey_rle.exr", FILES "half_tiles.exr"}[_i];
    assert_ramp(path);
    // By the specification, DECREASING_Y changes no pixel's place.
    assert_ramp(patched(path, "lineOrder", 2 * sizeof "lineOrder" + sizeof(uint32_t), 1));
    Bytes file = contents(path);
    for (size_t cut = 5; cut < file.count; cut += file.count / 5)
        assert_refused(scratch_file("cut.exr", file.items, cut), "damaged");
    ARRAY_FREE(file);
}

START_TEST(other_kinds_are_refused_with_their_cause)
{
    enum { FIRST_CHANNEL = sizeof "chlist" + sizeof(uint32_t), TYPE = FIRST_CHANNEL + 2, X_SAMPLING = TYPE + 8 };
    assert_refused(FILES "lossy.exr", "none, RLE, ZIP or PIZ");
    assert_refused(patched(FILES "grey_rle.exr", "v/1", 5, 0x10), "several parts");
    assert_refused(patched(FILES "grey_rle.exr", "chlist", TYPE, 0), "integers");
    assert_refused(patched(FILES "grey_rle.exr", "chlist", X_SAMPLING, 2), "subsampled");
    assert_refused(patched(FILES "grey_rle.exr", "box2i", sizeof "box2i" + 4 + 10, 1), "limit");
    assert_refused(patched(FILES "float_zip.exr", "chlist", FIRST_CHANNEL + 3 * 18, 'Q'), "none of its 4 channels");
    assert_ramp(patched(FILES "grey_rle.exr", "chlist", FIRST_CHANNEL, 'Z'));
}

START_TEST(the_red_of_an_only_layer_counts)
{
    static float planes[2][WIDTH * HEIGHT];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            planes[1][y * WIDTH + x] = (float)(10.25 * y + x);
    EXRChannelInfo channels[] = {{.name = "View.Combined.G"}, {.name = "View.Combined.R"}};
    int types[] = {TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT};
    EXRHeader header = {.channels = channels, .num_channels = 2, .pixel_types = types, .requested_pixel_types = types};
    EXRImage image = {.images = (uint8_t *[]){(uint8_t *)planes[0], (uint8_t *)planes[1]},
                      .width = WIDTH,
                      .height = HEIGHT,
                      .num_channels = 2};
    ck_assert_int_eq(SaveEXRImageToFile(&image, &header, scratch_path("a.exr"), NULL), TINYEXR_SUCCESS);
    assert_ramp(scratch_path("a.exr"));
    strcpy(channels[0].name, "Other.R");
    ck_assert_int_eq(SaveEXRImageToFile(&image, &header, scratch_path("a.exr"), NULL), TINYEXR_SUCCESS);
    assert_refused(scratch_path("a.exr"), "only layer");
}

// tinyexr has no part in the writing.
START_TEST(tinyexr_reads_the_very_values_of_each_output)
{
    static const struct {
        bolo_output kind;
        int channels;
    } CASES[] = {{BOLO_OUTPUT_TEMPERATURE, 1},
                 {BOLO_OUTPUT_SURFACE_TEMPERATURE, 1},
                 {BOLO_OUTPUT_DEPTH, 1},
                 {BOLO_OUTPUT_FLOW, 2},
                 {BOLO_OUTPUT_NORMALS, 3}};
    static float values[3 * WIDTH * HEIGHT] = {INFINITY, NAN};
    for (size_t i = 2; i < COUNT_OF(values); i++)
        values[i] = (float)random_between(-100, 100);
    const bolo_frame frame = {WIDTH,           HEIGHT,         .temperature = values, .surface_temperature = values,
                              .depth = values, .flow = values, .normals = values};
    Report report = {0};
    const FrameOutput output = {CASES[_i].kind, .path = scratch_path("a.exr")};
    ASSERT_OK(frame_save(&output, 1, &frame, NULL, &report), report);

    EXRHeader header = {0};
    EXRImage image = {0};
    ck_assert_int_eq(ParseEXRHeaderFromFile(&header, &(EXRVersion){.version = 2}, output.path, NULL), TINYEXR_SUCCESS);
    ck_assert_int_eq(LoadEXRImageFromFile(&image, &header, output.path, NULL), TINYEXR_SUCCESS);
    const int channels = CASES[_i].channels;
    ck_assert(image.width == WIDTH && image.height == HEIGHT && image.num_channels == channels);
    for (int stored = 0; stored < channels; stored++) {
        ck_assert_int_eq(header.channels[stored].name[0], channels == 1 ? 'Y' : "BGR"[3 - channels + stored]);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            ck_assert_mem_eq((float *)image.images[stored] + i, &values[i * channels + channels - 1 - stored], 4);
    }
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_openexr_wrote_is_read_whole_or_refused, 0, 4);
    tcase_add_test(tests, other_kinds_are_refused_with_their_cause);
    tcase_add_test(tests, the_red_of_an_only_layer_counts);
    tcase_add_loop_test(tests, tinyexr_reads_the_very_values_of_each_output, 0, 5);
}
