// Set-up of triangles of up to SMALL_SIDE pixels a side, which are nearly all: a vector of them at once, in 32 bits.
#pragma once

#include "raster/coverage_kernel.h"

// Up to this many pixels, an edge's steps fit 16 bits, and its value anywhere in a tile 32.
enum { SMALL_SIDE = 62 };

// One sample of a tile's pixels, and a patch whose vertices are in tile->vertices.
typedef struct Pass {
    const Patch *patch;
    int sample;
    int32_t reach;     // of tile_reach
    int32_t origin[2]; // of tile_sample_origin
} Pass;

// Indices of a patch's triangles.
typedef struct TriangleList {
    int count;
    int32_t index[MAX_PATCH_TRIANGLES + LANES];
} TriangleList;

// Coordinates are subpixels from the sample of the tile's first pixel.
typedef struct Triangles {
    vint x[3], y[3];
    vfloat nearness[3];
} Triangles;

// Along one axis, the pixels of the tile whose samples a triangle may cover.
typedef struct Extent {
    vint first, last;
} Extent;

typedef struct Setup {
    // Edge k is steps[k].low * x + steps[k].high * y + start[k] at pixel (x, y), and not negative inside.
    vint steps[3], start[3];
    vint first_pixel, last_pixel; // y << 16 | x
    vint number;
    vfloat vertex_x, vertex_y; // where the plane starts, in pixels
    DepthPlane plane;
} Setup;

// For triangles over a few samples: each lane walks its own triangle's samples.
void per_isa(draw_tiny_triangles)(const Target *target, const Pass *pass, TriangleList *list);

// For the others: each triangle's blocks in turn.
void per_isa(draw_small_triangles)(const Target *target, const Pass *pass, TriangleList *list);

SIMD_INLINE void load_triangles(const Tile *tile, const Pass *pass, const MeshletTriangle *const triangles[LANES],
                                Triangles *out)
{
    UNROLL
    for (int k = 0; k < 3; k++) {
        const void *records[LANES];
        UNROLL
        for (int i = 0; i < LANES; i++)
            records[i] = &tile->vertices[triangles[i]->corner[k]];
        vfloat record[4];
        vf_load_records(records, record);
        out->x[k] = vf_bits(record[0]) - pass->origin[0];
        out->y[k] = vf_bits(record[1]) - pass->origin[1];
        out->nearness[k] = record[2];
    }
}

SIMD_INLINE Extent find_extent(const vint coordinate[3], int tile_side, int32_t reach)
{
    vint low = vi_min(coordinate[0], vi_min(coordinate[1], coordinate[2]));
    vint high = vi_max(coordinate[0], vi_max(coordinate[1], coordinate[2]));
    return (Extent){vi_max((low + (SUBPIXELS - 1 - reach)) >> SUBPIXEL_BITS, vi_splat(0)),
                    vi_min((high + (reach - 1)) >> SUBPIXEL_BITS, vi_splat(tile_side - 1))};
}

// Two values of 16 signed bits in one lane.
SIMD_INLINE vint pack16(vint low, vint high)
{
    return (vint)((vuint)high << 16) | (low & 0xffff);
}

// Twice the area, positive for clockwise on the screen. Exact for small triangles.
SIMD_INLINE vint doubled_area(const Triangles *t)
{
    return vi_dot16(pack16(t->x[1] - t->x[0], t->x[0] - t->x[2]), pack16(t->y[2] - t->y[0], t->y[1] - t->y[0]));
}

SIMD_INLINE void set_up_edges(const Triangles *t, vint area, Setup *setup)
{
    vint flip = area >> 31;
    UNROLL
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        vint per_x = ((t->y[k] - t->y[next]) ^ flip) - flip, per_y = ((t->x[next] - t->x[k]) ^ flip) - flip;
        vint not_top_left = (per_x * 65536 + per_y - 1) >> 31;
        // Samples are whole pixels apart, so the fraction of a pixel can be floored away without changing a sign.
        setup->start[k] = (not_top_left - per_x * t->x[k] - per_y * t->y[k]) >> SUBPIXEL_BITS;
        setup->steps[k] = pack16(per_x, per_y);
    }
}

SIMD_INLINE void set_up_depth(const Triangles *t, vint area, Setup *setup)
{
    vfloat x1 = vi_to_float(t->x[1] - t->x[0]), y1 = vi_to_float(t->y[1] - t->y[0]);
    vfloat x2 = vi_to_float(t->x[2] - t->x[0]), y2 = vi_to_float(t->y[2] - t->y[0]);
    vfloat z1 = t->nearness[1] - t->nearness[0], z2 = t->nearness[2] - t->nearness[0];
    vfloat scale = (float)SUBPIXELS / vi_to_float(area);
    setup->plane = (DepthPlane){t->nearness[0], vf_fma(z1, y2, -(z2 * y1)) * scale, vf_fma(z2, x1, -(z1 * x2)) * scale,
                                vf_max(t->nearness[0], vf_max(t->nearness[1], t->nearness[2]))};
    setup->vertex_x = vi_to_float(t->x[0]) * (1.0F / SUBPIXELS);
    setup->vertex_y = vi_to_float(t->y[0]) * (1.0F / SUBPIXELS);
}

// A view's own reach is for slivers alone, which are no wider than SLIVER_WIDTH.
SIMD_INLINE void widen_edges(int32_t reach, bool slivers_only, vint area, Setup *setup)
{
    vint length[3];
    for (int k = 0; k < 3; k++) {
        vint per_x = (vint)((vuint)setup->steps[k] << 16) >> 16, per_y = setup->steps[k] >> 16;
        length[k] = vi_max(per_x, -per_x) + vi_max(per_y, -per_y);
    }
    vint longest = vi_max(length[0], vi_max(length[1], length[2]));
    vmask widens = slivers_only ? vi_less(vi_max(area, -area), longest * SLIVER_WIDTH) : vm_from_bits(ALL_LANES);
    for (int k = 0; k < 3; k++)
        setup->start[k] += vi_select(widens, (length[k] * reach + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, vi_splat(0));
}

// Fills the list's last vector with its first triangle.
SIMD_INLINE void pad_list(TriangleList *list)
{
    vi_store(list->index + list->count, vi_splat(list->index[0]));
}

// The vector of triangles from number `first` of a padded list. Returns the lanes that are to be drawn.
SIMD_INLINE vmask set_up_triangles(const Target *target, const Pass *pass, const TriangleList *list, int first,
                                   Setup *setup)
{
    const MeshletTriangle *triangles[LANES];
    UNROLL
    for (int i = 0; i < LANES; i++)
        triangles[i] = &pass->patch->triangles[list->index[first + i]];
    Triangles t;
    load_triangles(target->tile, pass, triangles, &t);
    vint area = doubled_area(&t);
    vint front = target->mirrored ? area : -area;
    vmask drawn =
        vm_and(vm_first(list->count - first), vi_less(vi_splat(0), target->two_sided ? vi_max(area, -area) : front));
    if (!vm_any(drawn))
        return drawn;
    set_up_edges(&t, area, setup);
    set_up_depth(&t, area, setup);
    if (pass->reach)
        widen_edges(pass->reach, !tile_is_peeling(target->tile), area, setup);
    if (pass->reach && tile_is_peeling(target->tile))
        widen_plane(pass->reach, &setup->plane);

    Extent x = find_extent(t.x, target->tile->width, pass->reach),
           y = find_extent(t.y, target->tile->height, pass->reach);
    setup->first_pixel = pack16(x.first, y.first);
    setup->last_pixel = pack16(x.last, y.last);
    vint back = (target->mirrored ? area : ~area) & BACK_FACE;
    setup->number = vi_gather(pass->patch->numbers, vi_load(list->index + first)) | back;
    return vm_and(drawn, none_negative(x.last - x.first, y.last - y.first, vi_splat(0)));
}

// Tests a triangle in each lane at a pixel in each lane.
SIMD_INLINE vmask setup_covers(const Setup *setup, vint pixels, vfloat *nearness)
{
    *nearness = plane_nearness(&setup->plane, vi_to_float(pixels & 0xffff) - setup->vertex_x,
                               vi_to_float(pixels >> 16) - setup->vertex_y);
    return none_negative(vi_dot16(setup->steps[0], pixels) + setup->start[0],
                         vi_dot16(setup->steps[1], pixels) + setup->start[1],
                         vi_dot16(setup->steps[2], pixels) + setup->start[2]);
}
