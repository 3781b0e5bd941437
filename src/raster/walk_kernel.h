// Walking a tree of boxes within a tile: near ones first, skipping what is outside or hidden.
#pragma once

#include "raster/cull_kernel.h"
#include "raster/tile_kernel.h"

enum { WALK_WIDTH = 16 };

// The children of one node that may show.
typedef struct Walk {
    BoundsList bounds;
    uint8_t order[WALK_WIDTH];
    int next, count;
} Walk;

SIMD_INLINE vfloat3 load_columns(const float columns[3][WALK_WIDTH], unsigned first)
{
    return vf3_load(columns[0] + first, columns[1] + first, columns[2] + first);
}

// Starts a walk over those of `count` boxes that have a bit in `wanted`.
void per_isa(walk_begin)(Walk *walk, const Tile *tile, const float to_screen[3][4], const float centre[3][WALK_WIDTH],
                         const float extent[3][WALK_WIDTH], unsigned count, unsigned wanted);

// The next box that what has been drawn so far does not hide, or -1.
SIMD_INLINE int walk_next(Walk *walk, Tile *tile)
{
    while (walk->next < walk->count) {
        unsigned box = walk->order[walk->next++];
        if (!per_isa(tile_hides)(tile, bounds_rect(&walk->bounds, box),
                                 view_nearness(tile->view, walk->bounds.distance[box])))
            return (int)box;
    }
    return -1;
}
