// Reads Truevision TGA, plain or run-length coded. See bmp_file.c for why this is not left to stb_image.
#include "io/image_formats.h"
#include "io/packed_pixels.h"

typedef struct __attribute__((packed)) TgaHeader {
    uint8_t id_bytes, has_palette, type;
    uint16_t palette_first, palette_count;
    uint8_t palette_bits;
    uint16_t left, top, width, height;
    uint8_t bits, flags;
} TgaHeader;

enum { TYPE_INDEXED = 1, TYPE_COLOUR = 2, TYPE_GREY = 3, TYPE_RUNS = 8 };
enum { RIGHT_FIRST = 0x10, TOP_FIRST = 0x20 };
enum { LONGEST_PACKET = 128 };

typedef struct Reader {
    TgaHeader header;
    PixelPacking packing; // of a pixel, or of a palette entry
    const uint8_t *data;
    size_t size, palette_start, position;
    Image *image;
} Reader;

static bool is_indexed(const TgaHeader *header)
{
    return (header->type & ~TYPE_RUNS) == TYPE_INDEXED;
}

static size_t whole_bytes(size_t bits)
{
    return (bits + 7) / 8;
}

// With no channels, if the header is not a TGA's.
static PixelPacking find_packing(const TgaHeader *header)
{
    int type = header->type & ~TYPE_RUNS, bits = type == TYPE_INDEXED ? header->palette_bits : header->bits;
    bool colour = type == TYPE_COLOUR || (type == TYPE_INDEXED && header->has_palette && header->bits == 8);
    if (type == TYPE_GREY && (bits == 8 || bits == 16))
        return (PixelPacking){bits / 8, bits / 8, {0xff, 0xff00}};
    if (colour && (bits == 15 || bits == 16))
        return (PixelPacking){2, 3, {0x7c00, 0x3e0, 0x1f}};
    if (colour && (bits == 24 || bits == 32))
        return (PixelPacking){bits / 8, bits / 8, {0xff0000, 0xff00, 0xff, 0xff000000}};
    return (PixelPacking){0};
}

bool is_tga(const uint8_t *data, size_t size)
{
    TgaHeader header;
    if (size < sizeof header)
        return false;
    memcpy(&header, data, sizeof header);
    return header.has_palette <= 1 && find_packing(&header).channels;
}

// Stores the file's pixel number `number`. An index outside the palette gives black.
static void store_pixel(const Reader *reader, const uint8_t *pixel, size_t number)
{
    const TgaHeader *header = &reader->header;
    if (is_indexed(header)) {
        size_t index = (size_t)*pixel - header->palette_first;
        if (index >= header->palette_count)
            return;
        pixel = reader->data + reader->palette_start + index * (size_t)reader->packing.bytes;
    }
    size_t width = header->width, x = number % width, y = number / width;
    x = header->flags & RIGHT_FIRST ? width - 1 - x : x;
    y = header->flags & TOP_FIRST ? y : header->height - 1 - y;
    unpack_pixels(&reader->packing, pixel, 1, reader->image, 0, y * width + x);
}

// A plain file reads as one long packet without a count.
static bool read_pixels(Reader *reader, size_t total, Report *report)
{
    size_t pixel_bytes = whole_bytes(reader->header.bits);
    for (size_t done = 0; done < total;) {
        size_t count = total, stride = pixel_bytes;
        if (reader->header.type & TYPE_RUNS) {
            if (!check_file_length(reader->size, reader->position + 1, report))
                return false;
            size_t packet = reader->data[reader->position++];
            count = packet % LONGEST_PACKET + 1;
            stride = packet < LONGEST_PACKET ? pixel_bytes : 0;
        }
        size_t end = reader->position + (count - 1) * stride + pixel_bytes;
        if (!check_file_length(reader->size, end, report))
            return false;
        for (size_t i = 0; i < count && done < total; i++)
            store_pixel(reader, reader->data + reader->position + i * stride, done++);
        reader->position = end;
    }
    return true;
}

Image *decode_tga(const uint8_t *data, size_t size, Report *report)
{
    Reader reader = {.data = data, .size = size};
    const TgaHeader *header = memcpy(&reader.header, data, sizeof reader.header);
    reader.packing = find_packing(header);
    reader.palette_start = sizeof *header + header->id_bytes;
    reader.position =
        reader.palette_start + whole_bytes(header->palette_bits) * header->has_palette * header->palette_count;

    size_t total = (size_t)header->width * header->height;
    size_t fewest_bytes = total * whole_bytes(header->bits) / (header->type & TYPE_RUNS ? LONGEST_PACKET : 1);
    if (!check_image_size(header->width, header->height, report) ||
        !check_file_length(size, reader.position + fewest_bytes, report))
        return NULL;
    reader.image = packed_image_create(&reader.packing, header->width, header->height, 1, report);
    if (reader.image && read_pixels(&reader, total, report))
        return reader.image;
    shared_release(reader.image);
    return NULL;
}
