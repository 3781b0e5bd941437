#include "io/frame/frame_file.h"
#include "io/frame/y4m.h"
#include "io/image/image_file.h"
#include "io/os/file.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <tiffio.h>

static Report report;

// 310, 296, 200, 400, 600 and 1000 K, then 273.154 K and below absolute zero.
static const float TEMPERATURES[8] = {36.85F, 22.85F, -73.15F, 126.85F, 326.85F, 726.85F, 0.004F, -300};
static const float DEPTHS[8] = {0.1F, 2, 3, 4, 5, 6, 7, INFINITY};
static const bolo_id IDS[8] = {0, 1, 2, 3, 256, 65535, 0, 0};
static const uint8_t PICTURE[8 * 3] = {0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 128, 128, 128};
static const bolo_frame FRAME = {4, 2, 1, PICTURE, TEMPERATURES, DEPTHS, IDS, .white = 1};
static const bolo_histogram HISTOGRAM = {3, -0.0625, 0.0625, (const uint32_t[]){5, 0, 3}};

static const char *save(const bolo_frame *frame, bolo_output kind, const char *name, double resolution)
{
    FrameOutput output = {kind, scratch_path(name), .resolution = resolution};
    ASSERT_OK(frame_save(&output, 1, frame, &HISTOGRAM, &report), report);
    return output.path;
}

static Bytes contents(const char *path)
{
    Bytes bytes;
    ASSERT_OK(file_read(path, &bytes, &report), report);
    return bytes;
}

static void assert_png(const char *path, int channels, int bits, const void *values)
{
    Image *image = image_read(path, &report);
    ASSERT_OK(image, report);
    ck_assert(image->width == 4 && image->height == 2 && image->channels == channels && image->bits == bits);
    ck_assert_mem_eq(image->levels[0], values, image_level_bytes(image, 0));
    shared_release(image);
}

START_TEST(the_picture_is_grey_or_rgb_with_a_version_and_no_time)
{
    bolo_frame frame = FRAME;
    for (frame.channels = 1; frame.channels <= 3; frame.channels += 2)
        assert_png(save(&frame, BOLO_OUTPUT_IMAGE, "a.PNG", 0), frame.channels, 8, PICTURE);
    static const char SOFTWARE[] = "Software\0Bolo " BOLO_VERSION;
    Bytes bytes = contents(scratch_path("a.PNG"));
    ck_assert(memmem(bytes.items, bytes.count, SOFTWARE, sizeof SOFTWARE - 1));
    ck_assert(!memmem(bytes.items, bytes.count, "tIME", 4));
    ARRAY_FREE(bytes);
}

START_TEST(sixteen_bits_are_rounded_and_saturate)
{
    assert_png(save(&FRAME, BOLO_OUTPUT_TEMPERATURE, "t.png", DEFAULT_RESOLUTION), 1, 16,
               (uint16_t[]){31000, 29600, 20000, 40000, 60000, 65535, 27315, 0});
    assert_png(save(&FRAME, BOLO_OUTPUT_TEMPERATURE, "t.png", 0.04), 1, 16,
               (uint16_t[]){7750, 7400, 5000, 10000, 15000, 25000, 6829, 0});
    assert_png(save(&FRAME, BOLO_OUTPUT_IDS, "i.png", 0), 1, 16, (uint16_t[]){0, 1, 2, 3, 256, 65535, 0, 0});
}

static void assert_npy(const char *path, const char *type, const void *values)
{
    Bytes bytes = contents(path);
    ck_assert_uint_eq(bytes.count, 128 + 32);
    ck_assert_mem_eq(bytes.items, "\x93NUMPY\1\0\x76\0{'descr': '", 21);
    ck_assert_mem_eq(bytes.items + 21, type, 3);
    ASSERT_CONTAINS((char *)bytes.items + 24, "', 'fortran_order': False, 'shape': (2, 4), }");
    ck_assert_int_eq(bytes.items[127], '\n');
    ck_assert_mem_eq(bytes.items + 128, values, 32);
    ARRAY_FREE(bytes);
}

START_TEST(npy_holds_the_very_values)
{
    assert_npy(save(&FRAME, BOLO_OUTPUT_TEMPERATURE, "t.npy", 0), "<f4", TEMPERATURES);
    assert_npy(save(&FRAME, BOLO_OUTPUT_DEPTH, "d.npy", 0), "<f4", DEPTHS);
    assert_npy(save(&FRAME, BOLO_OUTPUT_IDS, "i.npy", 0), "<u4", IDS);
}

START_TEST(libtiff_reads_the_very_values)
{
    TIFF *tiff = TIFFOpen(save(&FRAME, BOLO_OUTPUT_DEPTH, "d.tiff", 0), "r");
    ck_assert_ptr_nonnull(tiff);
    uint16_t format = 0;
    const char *software = NULL;
    ck_assert(TIFFGetField(tiff, TIFFTAG_SAMPLEFORMAT, &format) && format == SAMPLEFORMAT_IEEEFP);
    ck_assert(TIFFGetField(tiff, TIFFTAG_SOFTWARE, &software));
    ck_assert_str_eq(software, "Bolo " BOLO_VERSION);
    float rows[2][4];
    ck_assert_int_eq(TIFFScanlineSize(tiff), sizeof rows[0]);
    for (uint32_t y = 0; y < 2; y++)
        ck_assert_int_eq(TIFFReadScanline(tiff, rows[y], y, 0), 1);
    ck_assert_mem_eq(rows, DEPTHS, sizeof rows);
    TIFFClose(tiff);
}

START_TEST(the_histogram_has_a_row_for_every_bin)
{
    Bytes bytes = contents(save(&FRAME, BOLO_OUTPUT_HISTOGRAM, "h.csv", 0));
    ck_assert_str_eq((char *)bytes.items, "low,high,count\n-0.0625,0,5\n0,0.0625,0\n0.0625,0.125,3\n");
    ARRAY_FREE(bytes);
}

START_TEST(one_bad_output_stops_them_all)
{
    bolo_frame frame = FRAME;
    frame.ids = (const bolo_id[8]){[7] = 65536};
    frame.depth = NULL;
    const struct {
        FrameOutput output;
        const char *words;
    } cases[] = {
        {{BOLO_OUTPUT_IDS, scratch_path("i.png"), .resolution = 0}, "i.png': id 65536"},
        {{BOLO_OUTPUT_DEPTH, scratch_path("d.png"), .resolution = 0}, "must end in .npy, .tif or .exr"},
        {{BOLO_OUTPUT_DEPTH, scratch_path("d.npy"), .resolution = 0}, "without depth"},
        {{BOLO_OUTPUT_IMAGE, scratch_path("b"), .resolution = 0}, "must end in .png"},
        {{BOLO_OUTPUT_IMAGE, scratch_path("gone/b.png"), .resolution = 0}, "folder does not exist"},
        {{BOLO_OUTPUT_IMAGE, "/dev/full", .resolution = 0}, "No space left"},
        {{BOLO_OUTPUT_TEMPERATURE, scratch_path("t.png"), .resolution = NAN}, "resolution"},
        {{BOLO_OUTPUT_TEMPERATURE, scratch_path("a.png"), .resolution = 1}, "two outputs"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FrameOutput outputs[] = {{BOLO_OUTPUT_IMAGE, scratch_path("a.png"), .resolution = 0}, cases[i].output};
        ck_assert(!frame_save(outputs, 2, &frame, NULL, &report));
        ASSERT_CONTAINS(report.message, cases[i].words);
        ck_assert(!file_exists(outputs[0].path));
    }
}

// Free the result.
static char *make_video(const bolo_frame *frame, double fps, int frame_count, size_t *size)
{
    char *data = NULL;
    Y4mStream stream = {.file = open_memstream(&data, size), .fps = fps};
    for (int i = 0; i < frame_count; i++)
        ASSERT_OK(y4m_write(&stream, frame, &report), report);
    ck_assert(!y4m_write(&stream, &(bolo_frame){.width = 1, .height = 1, .channels = 1, .image = PICTURE}, &report));
    fclose(stream.file);
    return data;
}

START_TEST(grey_video_is_the_picture_itself)
{
    static const char EXPECTED[] = "YUV4MPEG2 W4 H2 F30:1 Ip A1:1 Cmono XCOLORRANGE=FULL XBOLO=" BOLO_VERSION "\n"
                                   "FRAME\n\0\0\0\xff\xff\xff\xff\0"
                                   "FRAME\n\0\0\0\xff\xff\xff\xff\0";
    size_t size = 0;
    char *video = make_video(&FRAME, 30, 2, &size);
    ck_assert_uint_eq(size, sizeof EXPECTED - 1);
    ck_assert_mem_eq(video, EXPECTED, size);
    free(video);
}

START_TEST(colour_video_is_bt_601)
{
    // Black, white, red, green, blue, mid grey and two more of black.
    static const uint8_t PLANES[3][8] = {{16, 235, 81, 145, 41, 126, 16, 16},
                                         {128, 128, 90, 54, 240, 128, 128, 128},
                                         {128, 128, 240, 34, 110, 128, 128, 128}};
    bolo_frame frame = FRAME;
    frame.channels = 3;
    size_t size = 0;
    char *video = make_video(&frame, 30, 1, &size);
    ASSERT_CONTAINS(video, " C444 ");
    ck_assert_mem_eq(video + size - sizeof PLANES, PLANES, sizeof PLANES);
    free(video);
}

START_TEST(frame_rates_become_fractions)
{
    static const struct {
        double fps;
        const char *field;
    } CASES[] = {{29.97, " F30000:1001 "},  {23.976, " F24000:1001 "}, {8.7, " F87:10 "}, {0.1, " F1:10 "},
                 {1 / 3600.0, " F1:3600 "}, {1000, " F1000:1 "},       {7.5, " F15:2 "}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        size_t size = 0;
        char *video = make_video(&FRAME, CASES[i].fps, 1, &size);
        ASSERT_CONTAINS(video, CASES[i].field);
        free(video);
    }
}

START_TEST(video_to_a_full_disk_fails)
{
    Y4mStream stream = {.file = fopen("/dev/full", "w"), .fps = 30};
    ck_assert_ptr_nonnull(stream.file);
    ck_assert(!y4m_write(&stream, &FRAME, &report));
    ASSERT_CONTAINS(report.message, "No space left");
    fclose(stream.file);
}

START_TEST(libtiff_reads_whole_steps_of_kelvin)
{
    static const float CELSIUS[] = {36.85F, 22.85F, -273.15F, 1000};
    FrameOutput output = {BOLO_OUTPUT_TEMPERATURE, scratch_path("t.tiff"), 0.01, .whole_numbers = true};
    ASSERT_OK(frame_save(&output, 1, &(bolo_frame){.width = 4, .height = 1, .temperature = CELSIUS}, NULL, &report),
              report);
    TIFF *tiff = TIFFOpen(output.path, "r");
    uint16_t format, row[4];
    ck_assert(tiff && TIFFGetField(tiff, TIFFTAG_SAMPLEFORMAT, &format) && format == SAMPLEFORMAT_UINT);
    ck_assert_int_eq(TIFFScanlineSize(tiff), sizeof row);
    ck_assert_int_eq(TIFFReadScanline(tiff, row, 0, 0), 1);
    ck_assert_mem_eq(row, ((uint16_t[]){31000, 29600, 0, 65535}), sizeof row);
    TIFFClose(tiff);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_picture_is_grey_or_rgb_with_a_version_and_no_time);
    tcase_add_test(tests, sixteen_bits_are_rounded_and_saturate);
    tcase_add_test(tests, npy_holds_the_very_values);
    tcase_add_test(tests, libtiff_reads_the_very_values);
    tcase_add_test(tests, libtiff_reads_whole_steps_of_kelvin);
    tcase_add_test(tests, the_histogram_has_a_row_for_every_bin);
    tcase_add_test(tests, one_bad_output_stops_them_all);
    tcase_add_test(tests, grey_video_is_the_picture_itself);
    tcase_add_test(tests, colour_video_is_bt_601);
    tcase_add_test(tests, frame_rates_become_fractions);
    tcase_add_test(tests, video_to_a_full_disk_fails);
}
