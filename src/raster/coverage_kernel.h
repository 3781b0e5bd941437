// Which samples a triangle covers, by Direct3D 11's rules: vertices snap to 1/256 pixel, edge functions are exact, and
// a sample on an edge belongs to the triangle whose top or left edge that is.
#pragma once

#include "raster/depth_kernel.h"

// A few triangles over a few vertices. Each array can be read for a vector past its end.
typedef struct Patch {
    const float *x, *y, *z;
    const MeshletTriangle *triangles;
    const uint32_t *numbers; // what the visibility buffer gets for each triangle
    int vertex_count, triangle_count;
} Patch;

// Small triangles may stay in the tile's queue, until finish_patches draws what is left.
void per_isa(draw_patch)(const Target *target, const Patch *patch);
void per_isa(finish_patches)(Tile *tile);
