// Reads uncompressed Windows bitmaps. stb_image would too, but it makes up what a short file lacks, and flips every
// image if the host program has told it to.
#include "io/image_formats.h"
#include "io/packed_pixels.h"

#include <stdlib.h>

// Offsets in the file.
enum { AT_START = 10, AT_INFO = 14, AT_WIDTH = 18, AT_HEIGHT = 22, AT_BITS = 28, AT_COMPRESSION = 30, AT_MASKS = 54 };

enum { INFO_BYTES = 40, INFO_WITH_ALPHA_BYTES = 56, LARGEST_INFO_BYTES = 124, PLAIN = 0, BIT_FIELDS = 3 };

typedef struct Bitmap {
    int width, height;
    bool top_first;
    size_t bits, row_bytes;
    const uint8_t *rows;
    const uint8_t *palette; // for up to 8 bits a pixel
    size_t palette_count;
    PixelPacking packing; // of a pixel, or of a palette entry
} Bitmap;

static size_t field(const uint8_t *data, size_t offset)
{
    return read_little_endian(data + offset, 4);
}

bool is_bmp(const uint8_t *data, size_t size)
{
    return size >= AT_WIDTH && memcmp(data, "BM", 2) == 0 && field(data, AT_INFO) <= LARGEST_INFO_BYTES;
}

static bool read_packing(const uint8_t *data, size_t size, Bitmap *bitmap, Report *report)
{
    size_t bits = bitmap->bits, compression = field(data, AT_COMPRESSION);
    bool indexed = bits == 1 || bits == 4 || bits == 8, direct = bits == 16 || bits == 24 || bits == 32;
    if (field(data, AT_INFO) < INFO_BYTES ||
        !(compression == PLAIN ? indexed || direct : compression == BIT_FIELDS && direct))
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "this kind of BMP is not supported; save the image as PNG");
    bitmap->packing = bits == 16 ? (PixelPacking){2, 3, {0x7c00, 0x3e0, 0x1f}}
                                 : (PixelPacking){bits == 24 ? 3 : 4, 3, {0xff0000, 0xff00, 0xff}};
    if (compression == PLAIN)
        return true;
    size_t mask_count = field(data, AT_INFO) >= INFO_WITH_ALPHA_BYTES ? 4 : 3;
    if (!check_file_length(size, AT_MASKS + 4 * mask_count, report))
        return false;
    for (size_t c = 0; c < mask_count; c++)
        bitmap->packing.masks[c] = field(data, AT_MASKS + 4 * c);
    bitmap->packing.channels = bitmap->packing.masks[3] ? 4 : 3;
    return true;
}

static bool read_header(const uint8_t *data, size_t size, Bitmap *bitmap, Report *report)
{
    if (!check_file_length(size, AT_INFO + INFO_BYTES, report))
        return false;
    bitmap->bits = read_little_endian(data + AT_BITS, 2);
    int64_t signed_height = (int32_t)field(data, AT_HEIGHT);
    size_t width = field(data, AT_WIDTH), height = (size_t)llabs(signed_height);
    size_t start = field(data, AT_START), palette_start = AT_INFO + field(data, AT_INFO);
    bitmap->row_bytes = (width * bitmap->bits + 31) / 32 * 4;
    if (!read_packing(data, size, bitmap, report) || !check_image_size(width, height, report) ||
        !check_file_length(size, start + height * bitmap->row_bytes, report))
        return false;
    if (start < palette_start)
        return FAIL(report, BOLO_ERROR_INPUT, "bad BMP: its pixels start inside its header");
    bitmap->width = (int)width;
    bitmap->height = (int)height;
    bitmap->top_first = signed_height < 0;
    bitmap->rows = data + start;
    bitmap->palette = data + palette_start;
    bitmap->palette_count = (start - palette_start) / 4;
    return true;
}

// An index past the palette's end gives black.
static void read_row(const Bitmap *bitmap, const uint8_t *row, Image *image, size_t first)
{
    size_t bits = bitmap->bits, width = (size_t)bitmap->width;
    if (bits > 8) {
        unpack_pixels(&bitmap->packing, row, width, image, 0, first);
        return;
    }
    for (size_t x = 0; x < width; x++) {
        size_t index = (size_t)row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
        if (index < bitmap->palette_count)
            unpack_pixels(&bitmap->packing, bitmap->palette + 4 * index, 1, image, 0, first + x);
    }
}

Image *decode_bmp(const uint8_t *data, size_t size, Report *report)
{
    Bitmap bitmap = {0};
    if (!read_header(data, size, &bitmap, report))
        return NULL;
    Image *image = packed_image_create(&bitmap.packing, bitmap.width, bitmap.height, 1, report);
    for (int y = 0; image && y < bitmap.height; y++) {
        size_t row = (size_t)(bitmap.top_first ? y : bitmap.height - 1 - y);
        read_row(&bitmap, bitmap.rows + row * bitmap.row_bytes, image, (size_t)y * (size_t)bitmap.width);
    }
    return image;
}
