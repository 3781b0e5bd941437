// What shades a surface, for the shaders of both models and ground.
#pragma once

#include "raster/occlusion_kernel.h"
#include "render/fragments_kernel.h"

// The model's `occlusion` for the pixels with a bit in `wanted` whose shading `normal` faces the sun; 1 for the others.
void KERNEL(find_shade)(const Frame *frame, Worker *worker, const Sun *sun, const Receivers *receivers,
                        const vfloat3 normal[BATCH], const unsigned wanted[BATCH], int count, vfloat occlusion[BATCH]);

// Samples a map of the terrain at offsets from the eye, blurred over `size` metres.
void KERNEL(sample_terrain_map)(const Frame *frame, const TerrainMap *map, const vfloat3 position[BATCH],
                                const vfloat size[BATCH], int count, vfloat out[][BATCH]);

// The model's `forest_coef`. Positions are read only if the terrain has a forest map.
void KERNEL(find_forest_coef)(const Frame *frame, const vfloat3 position[BATCH], int count, vfloat coef[BATCH]);

// The metres that a pixel spans at each position.
SIMD_INLINE vfloat pixel_sizes(const View *view, vfloat3 position)
{
    float size = (float)view_pixel_size(view, 1);
    return view->orthographic ? vf_splat(size) : vf_sqrt(vf3_dot(position, position)) * size;
}
