#pragma once

#include "raster/tile_kernel.h"
#include "scene/landscape.h"

void per_isa(draw_plants)(Tile *tile, const Landscape *landscape, bool with_tufts);
