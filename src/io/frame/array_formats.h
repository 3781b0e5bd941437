// Formats for images of numbers. The encoders append a whole file to *file, which the caller frees.
#pragma once

#include "io/image/image_formats.h"

// NumPy's format 1.0, with the shape (height, width), and any channels beyond one. `type` is such as "<f4" or "<u2".
bool encode_npy(const Pixels *pixels, const char *type, Bytes *file, Report *report);

// Middlebury's format for two floats of flow, with its mark of the unknown in place of NaN.
bool encode_flo(const Pixels *pixels, Bytes *file, Report *report);

// One uncompressed strip of one channel: 16-bit whole numbers or 32-bit floats.
// `description` has at least four characters.
bool encode_tiff(const Pixels *pixels, const char *description, Bytes *file, Report *report);
