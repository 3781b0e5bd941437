#include "io/frame/array_formats.h"

#include <math.h>
#include <stdio.h>

static size_t count_values(const Pixels *pixels)
{
    return (size_t)pixels->width * (size_t)pixels->height * (size_t)pixels->channels;
}

bool encode_npy(const Pixels *pixels, const char *type, Bytes *file, Report *report)
{
    // The text is padded so that the values start at a multiple of 64 bytes.
    enum { TEXT_BYTES = 118 };
    static const uint8_t START[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_BYTES, 0};
    char text[TEXT_BYTES], channels[16] = "";
    if (pixels->channels > 1)
        snprintf(channels, sizeof channels, ", %d", pixels->channels);
    size_t length =
        (size_t)snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d%s), }", type,
                         pixels->height, pixels->width, channels);
    memset(text + length, ' ', sizeof text - length);
    text[sizeof text - 1] = '\n';
    return bytes_append(file, START, sizeof START, report) && bytes_append(file, text, sizeof text, report) &&
           bytes_append(file, pixels->values, count_values(pixels) * (size_t)(pixels->bits / 8), report);
}

bool encode_flo(const Pixels *pixels, Bytes *file, Report *report)
{
    const float UNKNOWN = 1e10F, *values = pixels->values;
    const int32_t size[] = {pixels->width, pixels->height};
    const size_t count = count_values(pixels);
    if (!bytes_append(file, "PIEH", 4, report) || !bytes_append(file, size, sizeof size, report) ||
        !bytes_append(file, values, count * sizeof *values, report))
        return false;
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            memcpy(file->items + file->count - (count - i) * sizeof UNKNOWN, &UNKNOWN, sizeof UNKNOWN);
    return true;
}

typedef struct TiffField {
    uint16_t tag, type;
    uint32_t count, value; // an offset, if the value takes more than four bytes
} TiffField;

enum { TIFF_TEXT = 2, TIFF_SHORT = 3, TIFF_LONG = 4, TIFF_FIELD_COUNT = 12 };

// All that comes before the pixels. The padding aligns the fields, and then the pixels, to four bytes.
typedef struct TiffHeader {
    char magic[4];
    uint32_t directory_offset;
    uint16_t padding, field_count;
    TiffField fields[TIFF_FIELD_COUNT];
    uint32_t next_directory_offset;
    char software[32], description[64];
} TiffHeader;

bool encode_tiff(const Pixels *pixels, const char *description, Bytes *file, Report *report)
{
    enum { UNSIGNED = 1, FLOATING_POINT = 3 };
    int width = pixels->width, height = pixels->height;
    size_t bytes = count_values(pixels) * (size_t)(pixels->bits / 8);
    TiffHeader header = {
        .magic = "II*",
        .directory_offset = offsetof(TiffHeader, field_count),
        .field_count = TIFF_FIELD_COUNT,
        .software = SOFTWARE_NAME,
    };
    snprintf(header.description, sizeof header.description, "%s", description);
    const TiffField fields[TIFF_FIELD_COUNT] = {
        {256, TIFF_LONG, 1, (uint32_t)width},
        {257, TIFF_LONG, 1, (uint32_t)height},
        {258, TIFF_SHORT, 1, (uint32_t)pixels->bits}, // bits a sample
        {259, TIFF_SHORT, 1, 1},                      // no compression
        {262, TIFF_SHORT, 1, 1},                      // low is black
        {270, TIFF_TEXT, (uint32_t)strlen(header.description) + 1, offsetof(TiffHeader, description)},
        {273, TIFF_LONG, 1, sizeof header},    // the strip's offset
        {277, TIFF_SHORT, 1, 1},               // samples a pixel
        {278, TIFF_LONG, 1, (uint32_t)height}, // the strip's rows
        {279, TIFF_LONG, 1, (uint32_t)bytes},  // and its length
        {305, TIFF_TEXT, sizeof SOFTWARE_NAME, offsetof(TiffHeader, software)},
        {339, TIFF_SHORT, 1, pixels->bits == 32 ? FLOATING_POINT : UNSIGNED},
    };
    memcpy(header.fields, fields, sizeof fields);
    return bytes_append(file, &header, sizeof header, report) && bytes_append(file, pixels->values, bytes, report);
}
