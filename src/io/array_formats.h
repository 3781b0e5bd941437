// Formats for images of 32-bit numbers. The encoders append a whole file to *file, which the caller frees.
#pragma once

#include "io/bytes.h"

// NumPy's format 1.0, with the shape (height, width). `type` is "<f4" or "<u4".
bool encode_npy(const void *values, const char *type, int width, int height, Bytes *file, Report *report);

// One uncompressed strip. `description` has at least four characters.
bool encode_tiff(const float *values, int width, int height, const char *description, Bytes *file, Report *report);
