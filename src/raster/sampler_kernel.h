// Trilinear filtering, in 16-bit integers with weights of 15 bits.
#pragma once

#include "raster/interpolate_kernel.h"

enum { WEIGHT_BITS = 15, WEIGHT_ONE = 1 << WEIGHT_BITS };

// Into 0..1. The texture's border does the rest.
SIMD_INLINE vfloat wrap_coordinate(vfloat x, Wrap wrap)
{
    if (wrap == WRAP_REPEAT)
        return vf_max(x - vf_floor(x), vf_splat(0)); // of NaN
    if (wrap == WRAP_MIRROR)
        x = 1.0F - vf_abs(x - 2.0F * vf_floor(0.5F * x) - 1.0F);
    return vf_clamp(x, 0, 1);
}

// The square of the longer screen derivative of the texel position.
SIMD_INLINE vfloat find_footprint(const Texture *texture, const TextureCoordinates *at)
{
    float width = (float)texture->width, height = (float)texture->height;
    vfloat x_by_x = at->du_dx * width, y_by_x = at->dv_dx * height;
    vfloat x_by_y = at->du_dy * width, y_by_y = at->dv_dy * height;
    return vf_max(vf_fma(x_by_x, x_by_x, y_by_x * y_by_x), vf_fma(x_by_y, x_by_y, y_by_y * y_by_y));
}

// Its mip level, within those there are, in fixed point.
SIMD_INLINE vint footprint_level(const Texture *texture, vfloat footprint)
{
    float coarsest = (float)(1 << 2 * (texture->level_count - 1));
    return vf_truncate(vf_log2(vf_clamp(footprint, 1, coarsest)) * (0.5F * WEIGHT_ONE));
}

// Samples `count` vectors of coordinates. out[c][i] gets channel c, from 0 to 1, for each of the texture's channels.
void per_isa(sample_texture)(const Texture *texture, const TextureCoordinates *coordinates, int count,
                             vfloat out[][BATCH]);
