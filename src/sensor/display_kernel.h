// Mapping pixels to the picture.
#pragma once

#include "sensor/display.h"
#include "simd/isa.h"

#include <stddef.h>

// Maps `count` pixels from number `first` on. Both arrays are the whole frame's, and no other pixel is touched.
typedef void DisplayMap(const Display *display, const float *temperatures, size_t first, size_t count, uint8_t *image);

#define DECLARE_DISPLAY_MAP(suffix, isa) DisplayMap display_map_##suffix;
FOR_EACH_BACK_END(DECLARE_DISPLAY_MAP)
