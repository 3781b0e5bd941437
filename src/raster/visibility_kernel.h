#pragma once

#include "raster/tile_kernel.h"

// Fills the visibility buffer for tile number `index`: near clusters first, skipping what they hide.
void KERNEL(find_visibility)(Tile *tile, const Bins *bins, size_t index);
