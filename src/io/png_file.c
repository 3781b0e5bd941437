// PNG through libpng. Values pass as they are stored: gamma and colour profiles are ignored.
#include "io/image_formats.h"

#include <png.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8, DEFLATE_BEST_RATIO = 1032 };

static void on_error(png_structp png, png_const_charp message)
{
    report_error(png_get_error_ptr(png), BOLO_ERROR_INPUT, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

bool is_png(const uint8_t *data, size_t size)
{
    return size >= SIGNATURE_BYTES && png_sig_cmp(data, 0, SIGNATURE_BYTES) == 0;
}

// ---- Reading ----

typedef struct Reader {
    png_structp png;
    png_infop info;
    const uint8_t *data;
    size_t size, position;
    Image *image;
} Reader;

static void on_read(png_structp png, png_bytep into, size_t size)
{
    Reader *reader = png_get_io_ptr(png);
    if (!check_file_length(reader->size, reader->position + size, png_get_error_ptr(png)))
        png_longjmp(png, 1);
    memcpy(into, reader->data + reader->position, size);
    reader->position += size;
}

static bool read_image(Reader *reader, Report *report)
{
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_read_fn(png, reader, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // skips all optional chunks but tRNS
    png_read_info(png, info);

    uint64_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!check_image_size(width, height, report) ||
        !check_file_length(reader->size, height * png_get_rowbytes(png, info) / DEFLATE_BEST_RATIO, report))
        return false;
    bool colour_key =
        png_get_valid(png, info, PNG_INFO_tRNS) && png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE;

    png_set_expand(png);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    reader->image =
        image_create((int)width, (int)height, png_get_channels(png, info), png_get_bit_depth(png, info), 1, report);
    if (!reader->image)
        return false;
    reader->image->alpha_is_only_hole = colour_key;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, (uint8_t *)reader->image->levels[0] + y * png_get_rowbytes(png, info), NULL);
    png_read_end(png, NULL);
    return true;
}

static bool try_to_read(Reader *reader, Report *report)
{
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    return read_image(reader, report);
}

Image *decode_png(const uint8_t *data, size_t size, Report *report)
{
    Reader reader = {.data = data, .size = size};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, report, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);
    bool ok = reader.info ? try_to_read(&reader, report) : FAIL(report, BOLO_ERROR_MEMORY, "out of memory in libpng");
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    if (ok)
        return reader.image;
    shared_release(reader.image);
    return NULL;
}

// ---- Writing ----

static void on_write(png_structp png, png_bytep data, size_t size)
{
    if (!bytes_append(png_get_io_ptr(png), data, size, png_get_error_ptr(png)))
        png_longjmp(png, 1);
}

static void on_flush(png_structp png)
{
    (void)png;
}

static void write_image(png_structp png, png_infop info, const Pixels *pixels, const char *description)
{
    static const int COLOUR_TYPES[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                       PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_IHDR(png, info, (png_uint_32)pixels->width, (png_uint_32)pixels->height, pixels->bits,
                 COLOUR_TYPES[pixels->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_text texts[] = {
        {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Software", .text = SOFTWARE_NAME},
        {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Description", .text = (char *)description},
    };
    png_set_text(png, info, texts, description ? 2 : 1);

    // Writing a frame takes longer than rendering it, so this trades a little size for much speed.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    png_set_swap(png);
    for (size_t y = 0; y < (size_t)pixels->height; y++)
        png_write_row(png, (const uint8_t *)pixels->values + y * png_get_rowbytes(png, info));
    png_write_end(png, NULL);
}

static bool try_to_write(png_structp png, png_infop info, const Pixels *pixels, const char *description, Bytes *file)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, file, on_write, on_flush);
    write_image(png, info, pixels, description);
    return true;
}

bool encode_png(const Pixels *pixels, const char *description, Bytes *file, Report *report)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, report, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? try_to_write(png, info, pixels, description, file)
                   : FAIL(report, BOLO_ERROR_MEMORY, "out of memory in libpng");
    png_destroy_write_struct(&png, &info);
    return ok;
}
