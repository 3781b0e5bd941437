#include "image_checks.h"

#include <png.h>

#include <jpeglib.h>

typedef struct PngShape {
    int width, height, bits, colour_type;
    bool interlaced, transparent;
} PngShape;

// Written by libpng itself, with a gamma chunk that would change every value if it were obeyed. A palette has two
// colours, and `transparent` makes the first of them half clear, or the grey 7 a hole.
static void check_png(PngShape shape, const uint8_t *stored, int channels, const void *expected, size_t expected_bytes)
{
    char *data = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, (png_uint_32)shape.width, (png_uint_32)shape.height, shape.bits, shape.colour_type,
                 shape.interlaced, 0, 0);
    png_set_gAMA(png, info, 0.7);
    if (shape.colour_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{1, 2, 3}, {40, 50, 60}}, 2);
    if (shape.transparent)
        png_set_tRNS(png, info, (png_byte[]){128}, 1, &(png_color_16){.gray = 7});
    png_write_info(png, info);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (size_t y = 0; y < (size_t)shape.height; y++)
            png_write_row(png, stored + y * png_get_rowbytes(png, info));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    assert_decodes_to((uint8_t *)data, size, channels, expected, expected_bytes);
    free(data);
}

START_TEST(png_keeps_its_stored_values)
{
    check_png((PngShape){2, 1, 16, PNG_COLOR_TYPE_GRAY, false, false}, (uint8_t[]){0x12, 0x34, 0xff, 0x01}, 1,
              (uint16_t[]){0x1234, 0xff01}, 4);
    check_png((PngShape){4, 1, 2, PNG_COLOR_TYPE_GRAY, false, false}, (uint8_t[]){0x1b}, 1,
              (uint8_t[]){0, 85, 170, 255}, 4);
    check_png((PngShape){2, 1, 8, PNG_COLOR_TYPE_GRAY, false, true}, (uint8_t[]){7, 8}, 2, (uint8_t[]){7, 0, 8, 255},
              4);
    check_png((PngShape){2, 1, 1, PNG_COLOR_TYPE_PALETTE, false, false}, (uint8_t[]){0x80}, 3,
              (uint8_t[]){40, 50, 60, 1, 2, 3}, 6);
    check_png((PngShape){2, 1, 8, PNG_COLOR_TYPE_PALETTE, false, true}, (uint8_t[]){0, 1}, 4,
              (uint8_t[]){1, 2, 3, 128, 40, 50, 60, 255}, 8);

    uint8_t noise[9 * 7 * 4];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)random_bits();
    check_png((PngShape){9, 7, 8, PNG_COLOR_TYPE_GRAY_ALPHA, false, false}, noise, 2, noise, sizeof noise / 2);
    check_png((PngShape){9, 7, 8, PNG_COLOR_TYPE_RGB_ALPHA, true, false}, noise, 4, noise, sizeof noise);
}

START_TEST(png_past_the_limit_is_refused)
{
    static const uint8_t ROW[16385];
    Report report = {0};
    Bytes file = {0};
    ASSERT_OK(encode_png(&(Pixels){sizeof ROW, 1, 1, 8, ROW}, NULL, &file, &report), report);
    assert_refused(file.items, file.count, BOLO_ERROR_LIMIT, "16385x1, past the limit of 16384");
    ARRAY_FREE(file);
}

// 16x16 pixels of one colour. Free the result.
static uint8_t *make_jpeg(J_COLOR_SPACE space, int channels, const uint8_t *colour, bool progressive,
                          unsigned long *size)
{
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    uint8_t *data = NULL, row[16 * 4];
    jpeg_mem_dest(&jpeg, &data, size);
    jpeg.image_width = jpeg.image_height = 16;
    jpeg.input_components = channels;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int i = 0; i < 16 * channels; i++)
        row[i] = colour[i % channels];
    while (jpeg.next_scanline < jpeg.image_height)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return data;
}

START_TEST(jpeg_is_grey_or_rgb)
{
    static const uint8_t COLOUR[] = {200, 100, 50, 0}; // comes back from Y, Cb, Cr = 124, 86, 182 unchanged
    unsigned long size = 0;
    for (int variant = 0; variant < 4; variant++) {
        int channels = variant & 1 ? 3 : 1;
        uint8_t *data = make_jpeg(channels == 3 ? JCS_RGB : JCS_GRAYSCALE, channels, COLOUR, variant & 2, &size);
        assert_decodes_to(data, size, channels, COLOUR, (size_t)channels);
        free(data);
    }
    uint8_t *data = make_jpeg(JCS_CMYK, 4, COLOUR, false, &size);
    assert_refused(data, size, BOLO_ERROR_UNSUPPORTED, "CMYK");
    free(data);
}

START_TEST(bmp_rows_are_padded_and_run_either_way)
{
    uint8_t direct[] = {'B', 'M', [10] = 54, [14] = 40, [18] = 1, [22] = 2, [28] = 24, [54] = 1, 2, 3, 0, 4, 5, 6, 0};
    assert_decodes_to(direct, sizeof direct, 3, (uint8_t[]){6, 5, 4, 3, 2, 1}, 6);
    memcpy(direct + 22, &(int32_t){-2}, 4);
    assert_decodes_to(direct, sizeof direct, 3, (uint8_t[]){3, 2, 1, 6, 5, 4}, 6);

    uint8_t indexed[] = {'B', 'M', [10] = 62, [14] = 40, [18] = 2, [22] = 1, [28] = 4, [54] = 1, 2, 3,
                         0,   4,   5,         6,         0,        0x10,     0,        0,        0};
    assert_decodes_to(indexed, sizeof indexed, 3, (uint8_t[]){6, 5, 4, 3, 2, 1}, 6);
}

START_TEST(tga_is_plain_or_in_runs)
{
    uint8_t plain[] = {0, 0, 2, [12] = 1, 0, 2, 0, 32, 8, 1, 2, 3, 4, 5, 6, 7, 8};
    assert_decodes_to(plain, sizeof plain, 4, (uint8_t[]){7, 6, 5, 8, 3, 2, 1, 4}, 8);
    uint8_t runs[] = {1, 0, 11, [12] = 3, 0, 2, 0, 8, 0x20, 'x', 0x83, 9, 1, 7, 8};
    assert_decodes_to(runs, sizeof runs, 1, (uint8_t[]){9, 9, 9, 9, 7, 8}, 6);
    uint8_t indexed[] = {0, 1, 1, 0, 0, 2, 0, 24, [12] = 2, 0, 1, 0, 8, 0, 1, 2, 3, 4, 5, 6, 1, 0};
    assert_decodes_to(indexed, sizeof indexed, 3, (uint8_t[]){6, 5, 4, 3, 2, 1}, 6);
}

START_TEST(what_is_no_image_says_so)
{
    static const char *const CASES[][2] = {
        {"", "a.png: the file is empty"},
        {"<html>404: this page was not found</html>", "a.png: not a PNG, JPEG"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Report report = {0};
        ck_assert_ptr_null(image_read(scratch_text("a.png", CASES[i][0]), &report));
        ASSERT_CONTAINS(report.message, CASES[i][1]);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, png_keeps_its_stored_values);
    tcase_add_test(tests, png_past_the_limit_is_refused);
    tcase_add_test(tests, jpeg_is_grey_or_rgb);
    tcase_add_test(tests, bmp_rows_are_padded_and_run_either_way);
    tcase_add_test(tests, tga_is_plain_or_in_runs);
    tcase_add_test(tests, what_is_no_image_says_so);
}
