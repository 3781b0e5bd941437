// A frame as another renderer gave it: temperatures in one of several formats, or the 8-bit picture.
#pragma once

#include "io/image/image_formats.h"

// By the extension: .npy, .tif, .tiff, .png, .exr, .f32 or .f16.
bool is_reading_path(const char *path);

// Whether the file is bare floats, which do not say their size.
bool is_raw_reading_path(const char *path);

// Of several channels of temperatures, the first counts. `width` and `height` are for a raw file alone, and 0 if they
// are not known. Messages name the path. Free the reading even after a failure.
bool reading_read(const char *path, int width, int height, Reading *reading, Report *report);

// The first of each pixel's `channels` floats, which need not be aligned.
bool reading_from_floats(const void *floats, int width, int height, int channels, Reading *reading, Report *report);

// NumPy's files that hold an image of floats. The decoder is only given what the test has accepted.
bool is_npy(const uint8_t *data, size_t size);
bool decode_npy(const uint8_t *data, size_t size, Reading *reading, Report *report);

void reading_free(Reading *reading);
