// Small triangles, which are nearly all. A vector of them is set up at once, in 16 bits.
#pragma once

#include "raster/depth_kernel.h"

// A queued corner is y << 16 | x, in subpixels from the centre of the tile's pixel (MIDDLE, MIDDLE). That counts from
// well before a tile to well past it, so a triangle that is no more than SMALL_SIDE pixels and meets the tile fits.
enum { MIDDLE = MAX_TILE_SIZE / 2, FARTHEST_CORNER = 126 * SUBPIXELS, SMALL_SIDE = 62 };

// The same value in both halves of each lane.
SIMD_INLINE vint both_halves(int32_t value)
{
    return vi_pack16(vi_splat(value), vi_splat(value));
}

// (x, y) becomes (y, -x), so that vi_dot16(a, turned(b)) is the cross product of a and b.
SIMD_INLINE vint turned(vint v)
{
    return (vint)((vuint)v >> 16 | -((vuint)v << 16));
}

// The first pixel, from the middle one, whose centre is no more than `margin` subpixels before each corner.
SIMD_INLINE vint pixels_from(vint corners, vint margin)
{
    return vi_shift16(vi_add16(corners, vi_sub16(both_halves(SUBPIXELS - 1), margin)), SUBPIXEL_BITS);
}

// Negative if either half is.
SIMD_INLINE vint either_negative(vint v)
{
    return v | (vint)((vuint)v << 16);
}

// Draws the tile's queued triangles: all of them, or else those that fill whole vectors. They may be any targets' with
// this one's mode, but for WRITE_FILTERED.
void per_isa(draw_small_triangles)(const Target *target, bool all);
