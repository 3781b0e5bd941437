#pragma once

#include "raster/tile_kernel.h"
#include "scene/landscape.h"

// Fills the visibility buffer for tile number `index`: near things first, skipping what they hide. `landscape` may be
// NULL.
void KERNEL(find_visibility)(Tile *tile, const Bins *bins, const Landscape *landscape, size_t index);
