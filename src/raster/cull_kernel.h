// Where a vector of boxes lies on the screen. Every bound errs on the safe side, so culling never changes a pixel.
#pragma once

#include "asset/meshlets.h"
#include "raster/view.h"
#include "simd/simd.h"

typedef struct Boxes {
    vfloat3 centre, extent;
} Boxes;

typedef struct BoxBounds {
    vmask visible;
    vint left, top, right, bottom; // pixels, counted from the window's corner and within it
    vfloat distance;               // to the nearest point, at least `near`
    vfloat middle;                 // the distance to that, likewise. Boxes are drawn in this order
} BoxBounds;

enum { WALK_WIDTH = 16 }; // children of a node, in every tree of boxes

SIMD_INLINE vfloat3 load_columns(const float columns[3][WALK_WIDTH], unsigned first)
{
    return vf3_load(columns[0] + first, columns[1] + first, columns[2] + first);
}

// How far a box reaches from its centre along the linear function (row - slope * depth_row).
SIMD_INLINE vfloat box_reach(const float row[4], const float depth_row[4], vfloat slope, vfloat3 extent)
{
    return vf3_dot(extent, vf3_abs(vf3_fma(vf3_splat(depth_row), -slope, vf3_splat(row))));
}

// One axis of the screen: `row` gives the coordinate, and the window's samples lie between `low` and `high`.
// Boxes that cross the near plane have no bounded image, so they get the whole window unless its sides cut them off.
SIMD_INLINE void bound_axis(const View *view, const float row[4], const float depth_row[4], const Boxes *boxes,
                            vfloat depth, vmask crossing, float low, float high, vfloat *from, vfloat *to)
{
    vfloat centre = vf3_affine(row, boxes->centre);
    if (view->orthographic) {
        vfloat reach = box_reach(row, depth_row, vf_splat(0), boxes->extent);
        *from = centre - reach;
        *to = centre + reach;
        return;
    }
    vfloat nearest = depth - box_reach(depth_row, depth_row, vf_splat(0), boxes->extent);
    vfloat projected = centre / depth;
    vfloat reach = box_reach(row, depth_row, projected, boxes->extent) / nearest;
    *from = projected - reach;
    *to = projected + reach;
    if (!vm_any(crossing))
        return;
    vmask past_low = vf_less_equal(low * depth, centre + box_reach(row, depth_row, vf_splat(low), boxes->extent));
    vmask before_high = vf_less_equal(centre - box_reach(row, depth_row, vf_splat(high), boxes->extent), high * depth);
    *from = vf_select(crossing, vf_select(vm_and(past_low, before_high), vf_splat(low), vf_splat(high + 1)), *from);
    *to = vf_select(crossing, vf_splat(high), *to);
}

SIMD_INLINE BoxBounds bound_boxes(const View *view, const float to_screen[3][4], const Boxes *boxes, Rect window)
{
    const float *depth_row = to_screen[2];
    vfloat depth = vf3_affine(depth_row, boxes->centre);
    vfloat reach = box_reach(depth_row, depth_row, vf_splat(0), boxes->extent) + vf_abs(depth) * 1e-6F;
    vmask crossing = vf_less(depth - reach, vf_splat(view->near));
    BoxBounds bounds = {.distance = vf_max(depth - reach, vf_splat(view->near)),
                        .middle = vf_max(depth, vf_splat(view->near))};

    // How far from its pixel's centre a sample can be, and an allowance for snapping and rounding.
    float margin = (view->samples > 1 ? 0.375F : 0) + 0.02F + (INSPECT ? (float)view->reach / SUBPIXELS : 0);
    int size[2] = {window.right - window.left, window.bottom - window.top};
    float first_centre[2] = {(float)window.left + 0.5F * (float)(1 - view->width),
                             (float)window.top + 0.5F * (float)(1 - view->height)};
    vint begin[2], end[2];
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        float first = first_centre[axis], count = (float)size[axis];
        vfloat from, to;
        bound_axis(view, to_screen[axis], depth_row, boxes, depth, crossing, first - 0.5F, first + count - 0.5F, &from,
                   &to);
        begin[axis] = vf_truncate(vf_clamp(from + (1 - first - margin), 0, count));
        end[axis] = vf_truncate(vf_clamp(to + (1 - first + margin), 0, count));
    }
    bounds.left = begin[0], bounds.right = end[0], bounds.top = begin[1], bounds.bottom = end[1];
    vmask in_range =
        vm_and(vf_less_equal(vf_splat(view->near), depth + reach), vf_less_equal(bounds.distance, vf_splat(view->far)));
    bounds.visible = vm_and(in_range, vm_and(vi_less(begin[0], end[0]), vi_less(begin[1], end[1])));
    return bounds;
}

SIMD_INLINE bool box_may_show(const View *view, const float to_screen[3][4], const Box *box, Rect window)
{
    return vm_any(
        bound_boxes(view, to_screen, &(Boxes){vf3_splat(box->centre), vf3_splat(box->extent)}, window).visible);
}

// The boxes of the clusters from `first` on; past the last, that one again.
SIMD_INLINE Boxes load_cluster_boxes(const Meshlets *meshlets, size_t first)
{
    int last = (int)(meshlets->clusters.count - 1 - first);
    uint32_t bytes[LANES];
    vi_store(bytes, vi_min(vi_lane_numbers(), vi_splat(last)) * (int)sizeof(Cluster));
    vfloat words[8];
    vf_load_records(two_rows(addresses_of(&meshlets->clusters.items[first].box, bytes, 1), offsetof(Box, extent)),
                    words);
    return (Boxes){{words[0], words[1], words[2]}, {words[4], words[5], words[6]}};
}

// BoxBounds in memory, for code that goes on lane by lane.
typedef struct BoundsList {
    int32_t left[16], top[16], right[16], bottom[16];
    float distance[16], middle[16];
} BoundsList;

SIMD_INLINE void store_bounds(BoundsList *list, unsigned first, const BoxBounds *bounds)
{
    vi_store(list->left + first, bounds->left);
    vi_store(list->top + first, bounds->top);
    vi_store(list->right + first, bounds->right);
    vi_store(list->bottom + first, bounds->bottom);
    vf_store(list->middle + first, bounds->middle);
    vf_store(list->distance + first, bounds->distance);
}

SIMD_INLINE Rect bounds_rect(const BoundsList *list, unsigned index)
{
    return (Rect){list->left[index], list->top[index], list->right[index], list->bottom[index]};
}

// A bit for each of the LANES clusters from `first` on that may show in `window`. Fills `list` if there is one.
SIMD_INLINE unsigned cull_clusters(const View *view, const float to_screen[3][4], const Meshlets *meshlets,
                                   size_t first, Rect window, BoundsList *list)
{
    Boxes boxes = load_cluster_boxes(meshlets, first);
    BoxBounds bounds = bound_boxes(view, to_screen, &boxes, window);
    unsigned visible = vm_bits(vm_and(bounds.visible, vm_first((int)(meshlets->clusters.count - first))));
    if (visible)
        store_bounds(list, 0, &bounds);
    return visible;
}
