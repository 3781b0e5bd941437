// Draws models, plants and terrain into a tile's visibility buffer.
#pragma once

#include "land/landscape.h"
#include "raster/bins.h"
#include "raster/coverage_kernel.h"

// Culls a draw's clusters against the view, and lists each of the rest in the tiles that it may touch.
void per_isa(bin_draw)(Bins *bins, BinWorker *worker, const DrawCall *draw);

// After any of the next four, the tile shows all that was drawn once finish_patches has been called.
void per_isa(draw_cluster)(Tile *tile, const DrawCall *draw, const Cluster *cluster);

// For a draw that has not been binned.
void per_isa(draw_model)(Tile *tile, const DrawCall *draw);

void per_isa(draw_plants)(Tile *tile, const Scenery *scenery, bool with_tufts);

// The ground with its pavements, and the water. The ground is shaded from its position alone, so a sample's triangle
// number is that of its node. A pavement's own numbers pass for those of the finest nodes.
void per_isa(draw_terrain)(Tile *tile, const Terrain *terrain);

// Into a tile that has been begun and cleared: all that its bin lists, and the scenery.
void per_isa(draw_tile)(Tile *tile, const Bins *bins, const Scenery *scenery);

// Begins, clears and draws tile number `index`.
SIMD_INLINE void find_visibility(Tile *tile, const Bins *bins, const Scenery *scenery, size_t index)
{
    tile_begin(tile, bins, index);
    per_isa(tile_clear)(tile);
    per_isa(draw_tile)(tile, bins, scenery);
}
