// OpenEXR images.
#pragma once

#include "io/image/image_formats.h"

bool is_exr(const uint8_t *data, size_t size);

// Takes the channel R, or else Y, the only one, or the only layer's R. `path` is for a warning.
bool decode_exr(const Bytes *file, const char *path, Reading *reading, Report *report);

// Appends a whole file of uncompressed float32 to *file. One channel is named Y; two or three are R, G and B.
bool encode_exr(const Pixels *pixels, const char *description, Bytes *file, Report *report);
