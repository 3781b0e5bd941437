// A vector of rays, which walk a tree of boxes together.
//
// Which boxes are opened, and in what order, depends on all the lanes. Yet no lane's hit does: a hit counts only for
// the rays that enter its box, and as no nearer than where they do, and ties go to the lower number.
#pragma once

#include "simd/simd.h"
#include "trace/solid.h"

// Distances are in lengths of the direction, and so hold in every thing's own space.
typedef struct Rays {
    vfloat3 origin, direction;
    vfloat3 inverse; // of each component of the direction
    vfloat start;    // where they enter what is being searched; infinite for those that do not
} Rays;

typedef struct RayHits {
    vfloat distance; // of the hit, or else as far as to look. Negative for a lane that is done
    vint thing;      // the caller's number for what was hit; NO_THING for nothing
    vint triangle;   // with BACK_FACE, if it was hit from behind
    vfloat second, third;
} RayHits;

enum { NO_THING = INT32_MAX };

SIMD_INLINE vfloat safe_inverse(vfloat x)
{
    return vf_times_sign(1.0F / vf_max(vf_abs(x), vf_splat(1e-18F)), x);
}

SIMD_INLINE Rays make_rays(vfloat3 origin, vfloat3 direction, vfloat start)
{
    return (Rays){
        origin, direction, {safe_inverse(direction.x), safe_inverse(direction.y), safe_inverse(direction.z)}, start};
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

// Where each ray enters a box, or infinity if it does not before its hit. False if none does.
SIMD_INLINE bool enter_box(const Rays *rays, const RayHits *hits, const Aabb *box, vfloat *entry)
{
    const vfloat3 low = vf3_sub(vf3_splat(box->low), rays->origin), high = vf3_sub(vf3_splat(box->high), rays->origin);
    const vfloat3 a = {low.x * rays->inverse.x, low.y * rays->inverse.y, low.z * rays->inverse.z};
    const vfloat3 b = {high.x * rays->inverse.x, high.y * rays->inverse.y, high.z * rays->inverse.z};
    vfloat in = vf_max(vf_max(vf_min(a.x, b.x), vf_min(a.y, b.y)), vf_max(vf_min(a.z, b.z), rays->start));
    vfloat out = vf_min(vf_min(vf_max(a.x, b.x), vf_max(a.y, b.y)), vf_max(a.z, b.z)) * 1.000001F;
    vmask enters = vf_less_equal(in, vf_min(out, hits->distance));
    *entry = vf_select(enters, in, vf_splat(INFINITY));
    return vm_any(enters);
}

// The next leaf that any ray enters, or NULL. The nearer ones tend to come first.
SIMD_INLINE const BoxNode *next_leaf(TreeSearch *search, const Rays *rays, const RayHits *hits, vfloat *entry)
{
    const unsigned falling = (unsigned)(vf_first(rays->direction.x) < 0) |
                             (unsigned)(vf_first(rays->direction.y) < 0) << 1 |
                             (unsigned)(vf_first(rays->direction.z) < 0) << 2;
    for (const BoxNode *node; (node = search_take(search));) {
        if (!enter_box(rays, hits, &node->bounds, entry))
            continue;
        if (node->count)
            return node;
        search_open(search, node, falling >> node->axis & 1);
    }
    return NULL;
}

// Looks for nearer hits on both sides of a solid, which is `thing`. With `any`, a lane is done at its first.
void with_isa(trace_solid)(const Solid *solid, int32_t thing, const Rays *rays, bool any, RayHits *hits);
