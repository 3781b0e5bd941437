#pragma once

#include "raster/tile_kernel.h"
#include "scene/landscape.h"

void KERNEL(draw_plants)(Tile *tile, const Landscape *landscape, bool with_tufts);
