// Drawing models into a tile.
#pragma once

#include "raster/tile_kernel.h"

void KERNEL(draw_cluster)(Tile *tile, const Draw *draw, const Cluster *cluster);

// For a draw that has not been binned.
void KERNEL(draw_model)(Tile *tile, const Draw *draw);
