// A binary tree of boxes over any items, for rays and points to search.
#pragma once

#include "base/linear.h"
#include "base/memory.h"

#include <stdint.h>

enum { BOX_TREE_DEPTH = 72 }; // at most

typedef struct Aabb {
    float low[3], high[3];
} Aabb;

// A child lies within its parent exactly, and comes after it.
typedef struct BoxNode {
    Aabb bounds;
    uint32_t first; // of its two children, or of a leaf's places in `order`
    uint32_t count; // of a leaf's items, and otherwise 0
} BoxNode;

typedef struct BoxItem {
    Aabb bounds; // finite
    uint32_t number;
} BoxItem;

// All that sorting moves of an item: one word of 16 bytes.
typedef struct BoxPlace {
    _Alignas(16) float twice_centre[3];
    uint32_t item; // its index, and in a finished tree its number
} BoxPlace;

// All zero is an empty one.
typedef struct BoxTree {
    ARRAY(BoxNode) nodes;  // the root first
    ARRAY(BoxPlace) order; // leaf by leaf
} BoxTree;

bool box_tree_build(BoxTree *tree, const BoxItem *items, size_t count, int leaf_size, Report *report);
void box_tree_free(BoxTree *tree);

static inline Aabb aabb_between(Vec3 low, Vec3 high)
{
    Aabb bounds;
    vec3_to_floats(low, bounds.low);
    vec3_to_floats(high, bounds.high);
    return bounds;
}

#define EMPTY_AABB ((Aabb){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// Passes over NaN.
static inline void aabb_widen(Aabb *bounds, const float low[3], const float high[3])
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = low[axis] < bounds->low[axis] ? low[axis] : bounds->low[axis];
        bounds->high[axis] = high[axis] > bounds->high[axis] ? high[axis] : bounds->high[axis];
    }
}

static inline Vec3 aabb_size(const Aabb *bounds)
{
    return vec3_sub(vec3_from_floats(bounds->high), vec3_from_floats(bounds->low));
}
