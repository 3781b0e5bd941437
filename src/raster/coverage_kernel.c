// Projects a patch's vertices and sends each triangle down the path that suits its size.
#include "raster/setup_kernel.h"

// A triangle whose bounds hold no more samples than this is tiny.
enum { TINY_SAMPLES = 9 };

typedef struct SortedTriangles {
    TriangleList tiny, small, difficult; // the last are large or need clipping
} SortedTriangles;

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

// Drops the triangles that cover no sample's position or face away, and sorts the rest by what they need.
static void sort_triangles(const Target *target, const Pass *pass, SortedTriangles *sorted)
{
    const Patch *patch = pass->patch;
    int width = target->tile->width, height = target->tile->height, count = patch->triangle_count;
    bool two_sided = target->two_sided, mirrored = target->mirrored;
    vint keep_clockwise = vi_splat(two_sided || mirrored ? 0 : INT32_MAX);
    vint keep_counter_clockwise = vi_splat(two_sided || !mirrored ? 0 : INT32_MIN);
    sorted->tiny.count = sorted->small.count = sorted->difficult.count = 0;
    for (int first = 0; first < count; first += LANES) {
        const MeshletTriangle *triangles[LANES];
        UNROLL
        for (int i = 0; i < LANES; i++)
            triangles[i] = &patch->triangles[first + i];
        Triangles t;
        load_triangles(target->tile, pass, triangles, &t);
        Extent x = find_extent(t.x, width, pass->reach), y = find_extent(t.y, height, pass->reach);
        vint index = vi_lane_numbers() + first, area = doubled_area(&t), zero = vi_splat(0);

        vmask exists = vi_less(index, vi_splat(count));
        vmask whole = vi_equal(t.outside[0] | t.outside[1] | t.outside[2], zero);
        vmask in_tile = vm_and(vm_and(exists, whole), none_negative(x.last - x.first, y.last - y.first, zero));
        vmask is_small = vi_less(vi_max(x.size, y.size), vi_splat(SMALL_TRIANGLE));
        vmask facing = vm_or(vi_less(keep_clockwise, area), vi_less(area, keep_counter_clockwise));
        vmask drawn = vm_and(vm_and(in_tile, is_small), facing);
        vint samples = vi_dot16((x.last - x.first + 1) & 0xffff, y.last - y.first + 1);
        vmask is_tiny = vi_less(samples, vi_splat(TINY_SAMPLES + 1));
        append_lanes(&sorted->tiny, vm_and(drawn, is_tiny), index);
        append_lanes(&sorted->small, vm_and_not(drawn, is_tiny), index);

        vmask others = vm_or(vm_and_not(in_tile, is_small), vm_and_not(exists, whole));
        if (vm_any(others)) {
            vmask not_behind = vi_equal(t.outside[0] & t.outside[1] & t.outside[2] & CLIP_NEAR, zero);
            append_lanes(&sorted->difficult, vm_and(others, not_behind), index);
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
        Pass pass = {.patch = patch, .sample = sample, .reach = tile_reach(target->tile)};
        tile_sample_origin(target->tile, sample, pass.origin);
        SortedTriangles sorted;
        sort_triangles(target, &pass, &sorted);
        for (int i = 0; i < sorted.difficult.count; i++) {
            if (!drawn[sorted.difficult.index[i]]) // for all samples at once
                draw_difficult_triangle(target, patch, vertices, sorted.difficult.index[i]);
            drawn[sorted.difficult.index[i]] = true;
        }
        if (sorted.tiny.count)
            KERNEL(draw_tiny_triangles)(target, &pass, &sorted.tiny);
        if (sorted.small.count)
            KERNEL(draw_small_triangles)(target, &pass, &sorted.small);
    }
    if (target->tile->samples.count)
        KERNEL(flush_samples)(target);
}
