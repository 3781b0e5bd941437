// Triangles of up to 64 pixels a side, which are nearly all: a vector of them is set up at once, in 32 bits.
#include "raster/coverage_kernel.h"

// At this size an edge's steps fit 16 bits, and its value anywhere in a tile 32.
enum { SMALL_TRIANGLE = 64 * SUBPIXELS };

// A vector of triangles. Coordinates are subpixels from the sample of the tile's first pixel.
typedef struct Triangles {
    vint x[3], y[3];
    vfloat nearness[3];
    vint outside[3];
} Triangles;

// Small triangles, set up and waiting to be filled.
enum { SETUP_LENGTH = MAX_PATCH_TRIANGLES + LANES };
typedef struct Setups {
    // Edge k is steps[k].low * x + steps[k].high * y + start[k] at pixel (x, y), and not negative inside.
    int32_t steps[3][SETUP_LENGTH], start[3][SETUP_LENGTH];
    int32_t first_pixel[SETUP_LENGTH], last_pixel[SETUP_LENGTH]; // y << 16 | x, of the first and the last block
    int32_t number[SETUP_LENGTH];
    float vertex_x[SETUP_LENGTH], vertex_y[SETUP_LENGTH];
    float at_vertex[SETUP_LENGTH], per_x[SETUP_LENGTH], per_y[SETUP_LENGTH], nearest[SETUP_LENGTH];
} Setups;

typedef struct TriangleList {
    int count;
    int32_t index[MAX_PATCH_TRIANGLES + LANES];
} TriangleList;

SIMD_INLINE void append_lanes(TriangleList *list, vmask chosen, vint index)
{
    vi_store(list->index + list->count, vi_compress(chosen, index));
    list->count += __builtin_popcount(vm_bits(chosen));
}

SIMD_INLINE vfloat3 transform_vertices(const Draw *draw, const Patch *patch, int first)
{
    return vf3_transform_point(draw->to_screen, vf3_load(patch->x + first, patch->y + first, patch->z + first));
}

static void project_vertices(const Target *target, const Patch *patch, ScreenVertex *vertices)
{
    const View view = *target->tile->view;
    const Draw draw = *target->draw;
    for (int first = 0; first < patch->vertex_count; first += LANES) {
        vfloat3 screen = transform_vertices(&draw, patch, first);
        vfloat nearness = view.orthographic ? -screen.z : 1.0F / screen.z;
        vfloat scale = view.orthographic ? vf_splat(SUBPIXELS) : nearness * (float)SUBPIXELS;
        vfloat x = screen.x * scale, y = screen.y * scale, limit = vf_splat(CLIP_FLAG_DISTANCE * SUBPIXELS);
        vmask in_band = vm_and(vf_less(vf_abs(x), limit), vf_less(vf_abs(y), limit));
        vint outside = vi_select(vf_less_equal(vf_splat(view.near), screen.z),
                                 vi_select(in_band, vi_splat(0), vi_splat(CLIP_GUARD_BAND)), vi_splat(CLIP_NEAR));
        vfloat record[4] = {vf_from_bits(vi_select(in_band, vf_round(x), vi_splat(0))),
                            vf_from_bits(vi_select(in_band, vf_round(y), vi_splat(0))), nearness,
                            vf_from_bits(outside)};
        vf_store_records((float *)(vertices + first), record);
    }
}

SIMD_INLINE void load_triangles(const MeshletTriangle *const triangles[LANES], const ScreenVertex *vertices,
                                const int32_t origin[2], Triangles *out)
{
    UNROLL
    for (int k = 0; k < 3; k++) {
        const void *records[LANES];
        UNROLL
        for (int i = 0; i < LANES; i++)
            records[i] = &vertices[triangles[i]->corner[k]];
        vfloat record[4];
        vf_load_records(records, record);
        out->x[k] = vf_bits(record[0]) - origin[0];
        out->y[k] = vf_bits(record[1]) - origin[1];
        out->nearness[k] = record[2];
        out->outside[k] = vf_bits(record[3]);
    }
}

// Along one axis, the pixels of the tile whose samples a triangle may cover.
typedef struct Extent {
    vint first, last, size; // size: of the triangle, in subpixels
} Extent;

SIMD_INLINE Extent find_extent(const vint coordinate[3], int tile_side)
{
    vint low = vi_min(coordinate[0], vi_min(coordinate[1], coordinate[2]));
    vint high = vi_max(coordinate[0], vi_max(coordinate[1], coordinate[2]));
    return (Extent){vi_max((low + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, vi_splat(0)),
                    vi_min((high - 1) >> SUBPIXEL_BITS, vi_splat(tile_side - 1)), high - low};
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

// Drops the triangles that cover no sample's position or face away, and sorts the rest by what they need.
static void sort_triangles(const Target *target, const Patch *patch, const ScreenVertex *vertices,
                           const int32_t origin[2], TriangleList *small, TriangleList *difficult)
{
    int width = target->tile->width, height = target->tile->height, count = patch->triangle_count;
    bool two_sided = target->two_sided, mirrored = target->mirrored;
    vint keep_clockwise = vi_splat(two_sided || mirrored ? 0 : INT32_MAX);
    vint keep_counter_clockwise = vi_splat(two_sided || !mirrored ? 0 : INT32_MIN);
    small->count = difficult->count = 0;
    for (int first = 0; first < count; first += LANES) {
        const MeshletTriangle *triangles[LANES];
        UNROLL
        for (int i = 0; i < LANES; i++)
            triangles[i] = &patch->triangles[first + i];
        Triangles t;
        load_triangles(triangles, vertices, origin, &t);
        Extent x = find_extent(t.x, width), y = find_extent(t.y, height);
        vint index = vi_lane_numbers() + first, area = doubled_area(&t), zero = vi_splat(0);

        vmask exists = vi_less(index, vi_splat(count));
        vmask whole = vi_equal(t.outside[0] | t.outside[1] | t.outside[2], zero);
        vmask in_tile = vm_and(vm_and(exists, whole), none_negative(x.last - x.first, y.last - y.first, zero));
        vmask is_small = vi_less(vi_max(x.size, y.size), vi_splat(SMALL_TRIANGLE));
        vmask facing = vm_or(vi_less(keep_clockwise, area), vi_less(area, keep_counter_clockwise));
        append_lanes(small, vm_and(vm_and(in_tile, is_small), facing), index);

        vmask others = vm_or(vm_and_not(in_tile, is_small), vm_and_not(exists, whole));
        if (vm_any(others)) {
            vmask not_behind = vi_equal(t.outside[0] & t.outside[1] & t.outside[2] & CLIP_NEAR, zero);
            append_lanes(difficult, vm_and(others, not_behind), index);
        }
    }
}

SIMD_INLINE void set_up_edges(const Triangles *t, vint area, Setups *setups, int slot)
{
    vint flip = area >> 31;
    UNROLL
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        vint per_x = ((t->y[k] - t->y[next]) ^ flip) - flip, per_y = ((t->x[next] - t->x[k]) ^ flip) - flip;
        vint not_top_left = (per_x * 65536 + per_y - 1) >> 31;
        // Samples are whole pixels apart, so the fraction of a pixel can be floored away without changing a sign.
        vi_store(setups->start[k] + slot, (not_top_left - per_x * t->x[k] - per_y * t->y[k]) >> SUBPIXEL_BITS);
        vi_store(setups->steps[k] + slot, pack16(per_x, per_y));
    }
}

SIMD_INLINE void set_up_depth(const Triangles *t, vint area, Setups *setups, int slot)
{
    vfloat x1 = vi_to_float(t->x[1] - t->x[0]), y1 = vi_to_float(t->y[1] - t->y[0]);
    vfloat x2 = vi_to_float(t->x[2] - t->x[0]), y2 = vi_to_float(t->y[2] - t->y[0]);
    vfloat z1 = t->nearness[1] - t->nearness[0], z2 = t->nearness[2] - t->nearness[0];
    vfloat scale = (float)SUBPIXELS / vi_to_float(area);
    vf_store(setups->per_x + slot, vf_fma(z1, y2, -(z2 * y1)) * scale);
    vf_store(setups->per_y + slot, vf_fma(z2, x1, -(z1 * x2)) * scale);
    vf_store(setups->at_vertex + slot, t->nearness[0]);
    vf_store(setups->nearest + slot, vf_max(t->nearness[0], vf_max(t->nearness[1], t->nearness[2])));
    vf_store(setups->vertex_x + slot, vi_to_float(t->x[0]) * (1.0F / SUBPIXELS));
    vf_store(setups->vertex_y + slot, vi_to_float(t->y[0]) * (1.0F / SUBPIXELS));
}

static void set_up_triangles(const Target *target, const Patch *patch, const ScreenVertex *vertices,
                             const int32_t origin[2], TriangleList *list, Setups *setups)
{
    int width = target->tile->width, height = target->tile->height;
    int32_t mirrored = target->mirrored ? BACK_FACE : 0;
    vi_store(list->index + list->count, vi_splat(list->index[0])); // fills the last vector
    for (int slot = 0; slot < list->count; slot += LANES) {
        const MeshletTriangle *triangles[LANES];
        UNROLL
        for (int i = 0; i < LANES; i++)
            triangles[i] = &patch->triangles[list->index[slot + i]];
        Triangles t;
        load_triangles(triangles, vertices, origin, &t);
        vint area = doubled_area(&t);
        set_up_edges(&t, area, setups, slot);
        set_up_depth(&t, area, setups, slot);

        Extent x = find_extent(t.x, width), y = find_extent(t.y, height);
        vi_store(setups->first_pixel + slot, pack16(x.first & -BLOCK_WIDTH, y.first & -BLOCK_HEIGHT));
        vi_store(setups->last_pixel + slot, pack16(x.last & -BLOCK_WIDTH, y.last & -BLOCK_HEIGHT));
        vint back = (~area & BACK_FACE) ^ mirrored;
        vi_store(setups->number + slot, vi_gather(patch->numbers, vi_load(list->index + slot)) | back);
    }
}

SIMD_INLINE void fill_triangles(const Target *target, WriteMode mode, int sample, const Setups *setups, int count)
{
    const Planes planes = target_planes(target);
    const int size = target->tile->size, plane_start = tile_offset(target->tile, sample, 0, 0);
    for (int i = 0; i < count; i++) {
        DepthPlane plane = {vf_splat(setups->at_vertex[i]), vf_splat(setups->per_x[i]), vf_splat(setups->per_y[i]),
                            vf_splat(setups->nearest[i])};
        int left = setups->first_pixel[i] & 0xffff, right = setups->last_pixel[i] & 0xffff;
        int last = setups->last_pixel[i];
        // One loop for both directions: a second one would cost a second mispredicted branch.
        for (int at = setups->first_pixel[i]; at <= last;) {
            int x = at & 0xffff, offset = plane_start + (at >> 16) * size + x * BLOCK_HEIGHT;
            vint pixels = block_pixels() + at, edge[3];
            UNROLL
            for (int k = 0; k < 3; k++)
                edge[k] = vi_dot16(vi_splat(setups->steps[k][i]), pixels) + setups->start[k][i];
            vfloat nearness = plane_nearness(&plane, vi_to_float(pixels & 0xffff) - setups->vertex_x[i],
                                             vi_to_float(pixels >> 16) - setups->vertex_y[i]);
            write_block(target, &planes, mode, offset, none_negative(edge[0], edge[1], edge[2]), pixels, nearness,
                        vi_splat(setups->number[i]));
            at += BLOCK_WIDTH + (-(x == right) & ((BLOCK_HEIGHT << 16) - BLOCK_WIDTH + left - right));
        }
    }
}

static void draw_difficult_triangle(const Target *target, const Patch *patch, const ScreenVertex *vertices, int index)
{
    const uint8_t *corner = patch->triangles[index].corner;
    ScreenVertex projected[3] = {vertices[corner[0]], vertices[corner[1]], vertices[corner[2]]};
    int32_t number = (int32_t)patch->numbers[index];
    if (!(projected[0].outside | projected[1].outside | projected[2].outside)) {
        KERNEL(draw_large_triangle)(target, &projected[0], &projected[1], &projected[2], number);
        return;
    }
    Vec3 corners[3];
    for (int k = 0; k < 3; k++) {
        vfloat3 screen = transform_vertices(target->draw, patch, corner[k]);
        corners[k] = (Vec3){vf_first(screen.x), vf_first(screen.y), vf_first(screen.z)};
    }
    ScreenVertex polygon[MAX_CLIPPED_VERTICES];
    int count = clip_triangle(target->tile->view, corners, projected, polygon);
    for (int i = 2; i < count; i++)
        KERNEL(draw_large_triangle)(target, &polygon[0], &polygon[i - 1], &polygon[i], number);
}

void KERNEL(draw_patch)(const Target *target, const Patch *patch)
{
    ScreenVertex *vertices = target->tile->vertices;
    project_vertices(target, patch, vertices);

    bool drawn[MAX_PATCH_TRIANGLES] = {false};
    for (int sample = 0; sample < target->tile->view->samples; sample++) {
        int32_t origin[2];
        tile_sample_origin(target->tile, sample, origin);
        TriangleList small, difficult;
        sort_triangles(target, patch, vertices, origin, &small, &difficult);
        for (int i = 0; i < difficult.count; i++) {
            if (!drawn[difficult.index[i]]) // for all samples at once
                draw_difficult_triangle(target, patch, vertices, difficult.index[i]);
            drawn[difficult.index[i]] = true;
        }
        if (!small.count)
            continue;
        Setups setups;
        set_up_triangles(target, patch, vertices, origin, &small, &setups);
        WITH_WRITE_MODE(fill_triangles, target, sample, &setups, small.count);
    }
}
