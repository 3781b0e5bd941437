// Reading shadow maps, whose pages are drawn on the spot.
#pragma once

#include "raster/sampler_kernel.h"
#include "shadow/shadows.h"
#include "simd/simd.h"

// Points on a surface.
typedef struct Receivers {
    vfloat3 position[BATCH]; // from the eye
    vfloat3 normal[BATCH];   // unit: of the plane that the surface lies in there, on the side that is seen
    // How far the casters' version of the surface may lie from this one: in texels, and in metres on top of that.
    float slack_texels, slack_metres;
    // For a soft shadow, and otherwise 0: read a map that is so many levels coarser, with texels of at least this size.
    int level_bias;
    float least_texel;
    vfloat *distances; // NULL, or gets the metres toward the sun to what shades a point. The others keep theirs
    // For find_shadow_edges alone: let light through where two casters meet, or read a map in which even the thinnest
    // caster fills a texel.
    bool sees_gaps, sees_slivers;
} Receivers;

// Leaves the points unset.
SIMD_INLINE void receivers_init(Receivers *receivers, float slack_texels, float slack_metres)
{
    receivers->slack_texels = slack_texels;
    receivers->slack_metres = slack_metres;
    receivers->level_bias = 0;
    receivers->least_texel = 0;
    receivers->distances = NULL;
    receivers->sees_gaps = receivers->sees_slivers = false;
}

// The metres that a pixel spans at each position.
SIMD_INLINE vfloat pixel_sizes(const View *view, vfloat3 position)
{
    float size = (float)view_pixel_size(view, 1);
    return view->orthographic ? vf_splat(size) : vf_sqrt(vf3_dot(position, position)) * size;
}

// 1 where the sun of `map` reaches and 0 where it does not, filtered over a texel. A lane without a bit in `wanted`
// gets 1, and has no page drawn for it.
void per_isa(find_occlusion)(Shadows *shadows, ShadowWorker *worker, int map, const Receivers *receivers,
                             const unsigned wanted[BATCH], int count, vfloat occlusion[BATCH]);
