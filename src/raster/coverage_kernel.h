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

void per_isa(draw_patch)(const Target *target, const Patch *patch);

// For one triangle of any size within the guard band.
void per_isa(draw_large_triangle)(const Target *target, int sample, const ScreenVertex vertices[3], int32_t number);

// Depth across a triangle. Each sample evaluates it afresh from the first vertex, so no sum depends on where a tile or
// a block begins, and never past the nearest vertex, so that rounding cannot undo occlusion culling.
typedef struct DepthPlane {
    vfloat at_vertex, per_x, per_y, nearest;
} DepthPlane;

// `x` and `y` are pixels from the first vertex.
SIMD_INLINE vfloat plane_nearness(const DepthPlane *plane, vfloat x, vfloat y)
{
    return vf_min(vf_fma(plane->per_x, x, vf_fma(plane->per_y, y, plane->at_vertex)), plane->nearest);
}

// Makes a plane as near as it gets within `reach` subpixels.
SIMD_INLINE void widen_plane(int32_t reach, DepthPlane *plane)
{
    plane->at_vertex += (vf_abs(plane->per_x) + vf_abs(plane->per_y)) * ((float)reach / SUBPIXELS);
}

// Each lane's y << 16 | x in the block at the origin.
SIMD_INLINE vint block_pixels(void)
{
    return vi_block_y() << 16 | vi_block_x();
}

SIMD_INLINE vmask none_negative(vint a, vint b, vint c)
{
    return vi_less(vi_splat(-1), a | b | c);
}
