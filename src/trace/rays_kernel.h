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

// Rays' way through a tree. Whether they enter a box cannot be predicted, so boxes are tested a round at a time,
// without a branch. The deepest that wait go first, which finds hits early and bounds the list.
enum { ROUND_NODES = 8 };

typedef struct RayWalk {
    const BoxNode *nodes;
    int waiting;
    uint32_t list[ROUND_NODES * (BOX_TREE_DEPTH + 2)];
    // What the last round found:
    const BoxNode *leaves[ROUND_NODES];
    vfloat entries[ROUND_NODES];
} RayWalk;

SIMD_INLINE void ray_walk_begin(RayWalk *walk, const BoxNode *nodes, size_t count)
{
    walk->nodes = nodes;
    walk->waiting = count > 0;
    walk->list[0] = 0;
}

// Returns the number of leaves that any ray enters, which is 0 once there are no more.
SIMD_INLINE int next_leaves(RayWalk *walk, const Rays *rays, const RayHits *hits)
{
    int found = 0, waiting = walk->waiting;
    while (waiting && !found) {
        const int taken = min_int(waiting, ROUND_NODES);
        uint32_t round[ROUND_NODES];
        waiting -= taken;
        UNROLL
        for (int k = 0; k < ROUND_NODES; k++)
            round[k] = walk->list[waiting + min_int(k, taken - 1)];
        for (int k = 0; k < taken; k++) {
            const BoxNode *node = walk->leaves[found] = &walk->nodes[round[k]];
            const int is_entered = enter_box(rays, hits, &node->bounds, &walk->entries[found]),
                      is_leaf = node->count > 0;
            walk->list[waiting] = node->first;
            walk->list[waiting + 1] = node->first + 1;
            waiting += 2 * (is_entered & !is_leaf);
            found += is_entered & is_leaf;
        }
    }
    walk->waiting = waiting;
    return found;
}

// Looks for nearer hits on both sides of a solid, which is `thing`. With `any`, a lane is done at its first.
void with_isa(trace_solid)(const Solid *solid, int32_t thing, const Rays *rays, bool any, RayHits *hits);
