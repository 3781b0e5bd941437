// The colours of scientific mode.
#pragma once

#include "scene/settings.h"

enum { PALETTE_SIZE = 256 };

// One sRGB colour for each grey level, as bytes in memory: red, green, blue, 0.
void palette_fill(Palette palette, uint32_t colours[PALETTE_SIZE]);
