// The image formats one by one. To read an image of any of them, use image_file.h.
#pragma once

#include "base/bytes.h"
#include "base/limits.h"
#include "land/terrain_spec.h"

#include <inttypes.h>

// What written files name as their maker.
#define SOFTWARE_NAME "Bolo " BOLO_VERSION

// A decoder is only given data that its format's test has accepted.
bool is_png(const uint8_t *data, size_t size);
bool is_jpeg(const uint8_t *data, size_t size);
bool is_webp(const uint8_t *data, size_t size);
bool is_dds(const uint8_t *data, size_t size);
bool is_bmp(const uint8_t *data, size_t size);
bool is_tga(const uint8_t *data, size_t size);

Image *decode_png(const uint8_t *data, size_t size, Report *report);
Image *decode_jpeg(const uint8_t *data, size_t size, Report *report);
Image *decode_webp(const uint8_t *data, size_t size, Report *report);
Image *decode_dds(const uint8_t *data, size_t size, Report *report);
Image *decode_bmp(const uint8_t *data, size_t size, Report *report);
Image *decode_tga(const uint8_t *data, size_t size, Report *report);

HeightMap *decode_png_heights(const uint8_t *data, size_t size, Report *report);

// For decoders, to check a header's claims before they allocate.
enum { DEFLATE_BEST_RATIO = 1032 };

static inline bool check_image_size(uint64_t width, uint64_t height, Report *report)
{
    if (width > LIMIT_IMAGE_SIDE || height > LIMIT_IMAGE_SIDE)
        return FAIL(report, BOLO_ERROR_LIMIT, "the image is %" PRIu64 "x%" PRIu64 ", past the limit of %d a side",
                    width, height, LIMIT_IMAGE_SIDE);
    return (width && height) || FAIL(report, BOLO_ERROR_INPUT, "the image has no pixels");
}

static inline bool check_file_length(size_t size, uint64_t needed, Report *report)
{
    return size >= needed || FAIL(report, BOLO_ERROR_INPUT,
                                  "the file is cut short: it has %zu bytes, and needs at least %" PRIu64, size, needed);
}

// Pixels that belong to someone else, laid out as an Image's level.
typedef struct Pixels {
    int width, height, channels, bits;
    const void *values;
} Pixels;

// The encoders append a whole file to *file, which the caller frees even after a failure. `description` may be NULL.
bool encode_png(const Pixels *pixels, const char *description, Bytes *file, Report *report);

// BC1 with a full mip chain, and without alpha. For data, mip levels average the values as stored, and grey goes to red
// alone. For `srgb` colours they average light, and grey stays grey.
bool encode_dds(const Image *image, bool srgb, Bytes *file, Report *report);

// A frame as io/frame/reading.h reads it. It has either `values` or a `picture`.
typedef struct Reading {
    int width, height;
    float *values;        // rows as they lie in the file
    bool in_steps;        // the values are 16-bit counts of some fraction of a kelvin, and not °C
    bool in_halves;       // the values were rounded to half floats
    Image *picture;       // 8 bits a channel
    char description[80]; // the start of the file's own, if it has one
} Reading;
