// Trilinear filtering, in 16-bit integers with weights of 15 bits.
#pragma once

#include "raster/interpolate_kernel.h"

// The vectors that one call, and one batch of shading, takes at most.
enum { BATCH = 128 / LANES };

enum { WEIGHT_BITS = 15, WEIGHT_ONE = 1 << WEIGHT_BITS };

// Into 0..1. The texture's border does the rest.
SIMD_INLINE vfloat wrap_coordinate(vfloat x, Wrap wrap)
{
    if (wrap == WRAP_REPEAT)
        x = x - vf_floor(x);
    else if (wrap == WRAP_MIRROR)
        x = 1.0F - vf_abs(x - 2.0F * vf_floor(0.5F * x) - 1.0F);
    return vf_clamp(x, 0, 1);
}

// log2 of the longer screen derivative of the texel position, within the levels there are, in fixed point.
SIMD_INLINE vint find_level(const Texture *texture, const TextureCoordinates *at)
{
    float width = (float)texture->width, height = (float)texture->height;
    vfloat x_by_x = at->du_dx * width, y_by_x = at->dv_dx * height;
    vfloat x_by_y = at->du_dy * width, y_by_y = at->dv_dy * height;
    vfloat squared = vf_max(vf_fma(x_by_x, x_by_x, y_by_x * y_by_x), vf_fma(x_by_y, x_by_y, y_by_y * y_by_y));
    if (!vm_any(vf_less(vf_splat(1), squared)))
        return vi_splat(0);
    float coarsest = (float)(1 << 2 * (texture->level_count - 1));
    return vf_truncate(vf_log2(vf_clamp(squared, 1, coarsest)) * (0.5F * WEIGHT_ONE));
}

// Samples `count` vectors of coordinates. out[c][i] gets channel c, from 0 to 1, for each of the texture's channels.
void per_isa(sample_texture)(const Texture *texture, const TextureCoordinates *coordinates, int count,
                             vfloat out[][BATCH]);
