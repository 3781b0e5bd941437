// Rays through the whole scene, in offsets from the eye.
#pragma once

#include "shade/shading.h"
#include "trace/rays_kernel.h"

// A vector of Ray, and one of RayHit.
typedef struct Rays {
    vfloat3 origin, direction;
    vfloat3 inverse; // of each component of the direction
} Rays;

typedef struct RayHits {
    vfloat distance; // negative for a lane that has no ray
    vint thing, triangle;
    vfloat second, third;
} RayHits;

SIMD_INLINE Rays make_rays(vfloat3 origin, vfloat3 direction)
{
    return (Rays){origin, direction, {safe_inverse(direction.x), safe_inverse(direction.y), safe_inverse(direction.z)}};
}

// For the lanes in `wanted`, up to `reach`.
SIMD_INLINE RayHits no_hits(vmask wanted, vfloat reach)
{
    return (RayHits){vf_select(wanted, reach, vf_splat(-1)), vi_splat(NO_THING), vi_splat(0), vf_splat(0), vf_splat(0)};
}

SIMD_INLINE vmask rays_hit(const RayHits *hits)
{
    return vi_less(hits->thing, vi_splat(NO_THING));
}

// A hit's `thing` is a number among the vicinity's things, or one of these. A tree adds its species.
enum { THING_GROUND = 1 << 30, THING_WATER, THING_TREES };

// All objects but the instance `skipped`, which may be any number.
void with_isa(trace_things)(const Vicinity *vicinity, const Rays *rays, int32_t skipped, bool any, RayHits *hits);

// The terrain, its water and its trees, for rays of unit length. `blur` is the roughness that they come off: what it
// would smear out is looked for less closely. For a ray that hits nothing, it returns the share of its blur that
// the skyline takes.
vfloat with_isa(trace_land)(const Shading *shading, const Rays *rays, vfloat blur, RayHits *hits);
