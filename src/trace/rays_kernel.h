// One ray's way through a tree of boxes, nearest first. The lanes hold a node's boxes or a leaf's triangles: rays that
// start side by side soon part, and would leave most lanes idle.
#pragma once

#include "simd/simd.h"
#include "trace/solid.h"

// Distances are in lengths of the direction, and so hold in every thing's own space.
typedef struct Ray {
    float origin[3], direction[3];
} Ray;

typedef struct RayHit {
    float distance;   // of the hit, or else as far as to look
    int32_t thing;    // the caller's number for what was hit; NO_THING for nothing
    int32_t triangle; // with BACK_FACE, if it was hit from behind
    float second, third;
} RayHit;

enum { NO_THING = INT32_MAX };

SIMD_INLINE vfloat3 load_points(const float values[3][WIDE], size_t first)
{
    return (vfloat3){vf_load(values[0] + first), vf_load(values[1] + first), vf_load(values[2] + first)};
}

SIMD_INLINE vfloat safe_inverse(vfloat x)
{
    return vf_times_sign(1.0F / vf_max(vf_abs(x), vf_splat(1e-18F)), x);
}

// A child that the ray enters, and how far along.
typedef struct Entered {
    float distance;
    int32_t child;
} Entered;

typedef struct RayWalk {
    const WideNode *nodes;
    vfloat origin[3], inverse[3];
    int near[3]; // which of a box's planes it meets first
    int waiting;
    Entered stack[WIDE_TREE_WAITING];
} RayWalk;

SIMD_INLINE void ray_walk_begin(RayWalk *walk, const WideNode *nodes, const Ray *ray)
{
    walk->nodes = nodes;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        walk->origin[axis] = vf_splat(ray->origin[axis]);
        walk->inverse[axis] = safe_inverse(vf_splat(ray->direction[axis]));
        walk->near[axis] = signbit(ray->direction[axis]) != 0;
    }
    walk->waiting = 1;
    walk->stack[0] = (Entered){0, 0};
}

// A bit for each child that the ray enters before `reach`.
SIMD_INLINE unsigned enter_children(const RayWalk *walk, const WideNode *node, float reach, float distances[WIDE])
{
    unsigned entered = 0;
    UNROLL
    for (int first = 0; first < WIDE; first += LANES) {
        vfloat in[3], out[3];
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const int near = walk->near[axis];
            in[axis] = (vf_load(node->planes[near][axis] + first) - walk->origin[axis]) * walk->inverse[axis];
            out[axis] = (vf_load(node->planes[near ^ 1][axis] + first) - walk->origin[axis]) * walk->inverse[axis];
        }
        const vfloat entry = vf_max(vf_max(in[0], in[1]), vf_max(in[2], vf_splat(0)));
        const vfloat exit = vf_min(vf_min(out[0], out[1]), vf_min(out[2], vf_splat(reach)));
        vf_store(distances + first, entry);
        entered |= vm_bits(vf_less_equal(entry, exit * 1.000001F)) << first;
    }
    return entered;
}

// Stacks all but the nearest, which it returns. The farther lie deeper.
SIMD_INLINE int32_t stack_children(RayWalk *walk, const WideNode *node, unsigned entered, const float distances[WIDE])
{
    const int base = walk->waiting;
    Entered nearest = {distances[__builtin_ctz(entered)], node->children[__builtin_ctz(entered)]};
    FOR_EACH_LANE (k, entered & (entered - 1)) {
        const Entered other = {distances[k], node->children[k]};
        const bool is_nearer = other.distance < nearest.distance;
        const Entered farther = is_nearer ? nearest : other;
        nearest = is_nearer ? other : nearest;
        int place = walk->waiting++;
        for (; place > base && walk->stack[place - 1].distance < farther.distance; place--)
            walk->stack[place] = walk->stack[place - 1];
        walk->stack[place] = farther;
    }
    return nearest.child;
}

// The number of the next leaf that the ray enters before `reach`, or -1.
SIMD_INLINE int32_t next_leaf(RayWalk *walk, float reach)
{
    while (walk->waiting) {
        const Entered next = walk->stack[--walk->waiting];
        for (int32_t child = next.child; next.distance <= reach;) {
            if (child < 0)
                return ~child;
            float distances[WIDE];
            const unsigned entered = enter_children(walk, &walk->nodes[child], reach, distances);
            if (!entered)
                break;
            child = stack_children(walk, &walk->nodes[child], entered, distances);
        }
    }
    return -1;
}

// Looks for a nearer hit on either side of a solid, which is `thing`. With `any`, the first that it finds will do.
void with_isa(trace_solid)(const Solid *solid, int32_t thing, const Ray *ray, bool any, RayHit *hit);
