// Edge functions in fixed point, after Pineda, "A Parallel Algorithm for Polygon Rasterization" (1988). A patch's
// vertices are projected and snapped once. Its triangles are then culled and sorted by size, a vector at a time: small
// ones join the tile's queue, and large ones are drawn at once.
#include "raster/coverage_kernel.h"

#include "raster/large_triangles_kernel.h"
#include "raster/small_triangles_kernel.h"
#include "simd/table.h"

_Static_assert((int)MAX_PATCH_VERTICES <= TABLE_ITEMS, "a patch's vertices fit a table");

typedef struct Vertices {
    Table corners;                                        // each as the queue holds it, and its nearness
    Table flags;                                          // VertexFlags, if any vertex is outside
    int32_t x[MAX_PATCH_VERTICES], y[MAX_PATCH_VERTICES]; // subpixels from the image's centre
    float nearness[MAX_PATCH_VERTICES];
    int32_t inside[MAX_PATCH_VERTICES]; // negative past the near plane or the guard band
    bool any_outside;
} Vertices;

// The lower bits are for what a vertex lies beyond: the tile's four sides, and the near plane.
typedef enum VertexFlags { BEYOND_NEAR = 16, BEYOND_ANY = 31, NEEDS_CLIPPING = 32 } VertexFlags;

// ---- Vertices -------------------------------------------------------------------------------------------------------

SIMD_INLINE vfloat3 transform_vertices(const DrawCall *draw, const Patch *patch, int first)
{
    return vf3_transform_point(draw->to_screen, vf3_load(patch->x + first, patch->y + first, patch->z + first));
}

SIMD_INLINE vint from_middle(vint subpixels, int32_t middle)
{
    vint offset = (vint)((vuint)subpixels - (uint32_t)middle);
    return vi_min(vi_max(offset, vi_splat(-FARTHEST_CORNER)), vi_splat(FARTHEST_CORNER));
}

SIMD_INLINE vfloat snap_to_grid(const Leeway *leeway, vfloat subpixels, int axis)
{
    return vf_floor(subpixels / (float)leeway->grid + leeway->grid_bias[axis]) * (float)leeway->grid;
}

SIMD_INLINE void project_vertices(const Target *target, const Patch *patch, Vertices *restrict vertices)
{
    const Tile *tile = target->tile;
    const bool orthographic = tile->view->orthographic;
    const vfloat near = vf_splat(tile->view->near), limit = vf_splat(CLIP_FLAG_DISTANCE * SUBPIXELS);
    const int32_t middle[2] = {tile_origin(tile, 0) + MIDDLE * SUBPIXELS, tile_origin(tile, 1) + MIDDLE * SUBPIXELS};
    const DrawCall draw = *target->draw;
    const Patch own = *patch;
    vint all_inside = vi_splat(0), past_last = vi_lane_numbers() - own.vertex_count;
    for (int first = 0; first < own.vertex_count; first += LANES) {
        vfloat3 screen = transform_vertices(&draw, &own, first);
        vfloat nearness = orthographic ? -screen.z : 1.0F / screen.z;
        vfloat scale = orthographic ? vf_splat(SUBPIXELS) : nearness * (float)SUBPIXELS;
        vfloat x = screen.x * scale, y = screen.y * scale;
        if (HAS_LEEWAY(tile) && tile->leeway->grid) {
            x = snap_to_grid(tile->leeway, x, 0);
            y = snap_to_grid(tile->leeway, y, 1);
        }
        // As integers, the sizes of floats sort with NaN last.
        vint inside = vf_bits(screen.z - near) | (vf_bits(limit) - vi_max(vf_bits(vf_abs(x)), vf_bits(vf_abs(y))));
        all_inside |= inside & (past_last + first);
        vi_store(vertices->inside + first, inside);
        vi_store(vertices->x + first, vf_round(x));
        vi_store(vertices->y + first, vf_round(y));
        vf_store(vertices->nearness + first, nearness);
        vint corner = vi_pack16(from_middle(vf_round(x), middle[0]), from_middle(vf_round(y), middle[1]));
        table_store(&vertices->corners, first, (vint[]){corner, vf_bits(nearness)});
    }
    vertices->any_outside = vm_any(vi_negative(all_inside));
}

SIMD_INLINE vint flag_if(vmask condition, int32_t flag)
{
    return vi_select(condition, vi_splat(flag), vi_splat(0));
}

// A vertex that is outside has no place on the screen, so the tile's sides are taken as planes through the eye.
SIMD_APART void flag_vertices(const Target *target, const Patch *patch, Vertices *vertices)
{
    const View *view = target->tile->view;
    const Rect around = rect_inset(tile_window(target->tile), -1, -1);
    const float left = (float)around.left - 0.5F * (float)view->width, right = left + (float)rect_width(around);
    const float top = (float)around.top - 0.5F * (float)view->height, bottom = top + (float)rect_height(around);
    for (int first = 0; first < patch->vertex_count; first += LANES) {
        vfloat3 screen = transform_vertices(target->draw, patch, first);
        vfloat w = view->orthographic ? vf_splat(1) : screen.z;
        vint flags = flag_if(vf_less(screen.x, left * w), 1) | flag_if(vf_less(right * w, screen.x), 2) |
                     flag_if(vf_less(screen.y, top * w), 4) | flag_if(vf_less(bottom * w, screen.y), 8) |
                     flag_if(vf_less(screen.z, vf_splat(view->near)), BEYOND_NEAR) |
                     flag_if(vi_negative(vi_load(vertices->inside + first)), NEEDS_CLIPPING);
        table_store(&vertices->flags, first, (vint[]){flags, flags});
    }
}

// ---- Triangles ------------------------------------------------------------------------------------------------------

// For the triangles that need clipping, sets `meets` to whether they may show in the tile, and makes `is_small`
// negative.
SIMD_INLINE void allow_for_clipping(const Vertices *vertices, const MeshletTriangle *triangles, vint *meets,
                                    vint *is_small)
{
    vint any = vi_splat(0), all = vi_splat(BEYOND_ANY), flags[2];
    UNROLL
    for (int k = 0; k < 3; k++) {
        table_look_up(&vertices->flags, MAX_PATCH_VERTICES, triangles, k, flags);
        any |= flags[0];
        all &= flags[0];
    }
    vint is_whole = NEEDS_CLIPPING - 1 - any;
    *meets = vi_select(vi_not_negative(is_whole), *meets, -all);
    *is_small |= is_whole;
}

// Queues the small triangles that show their front, if that matters, and whose bounds hold a sample of the tile. Lists
// those that are large or need clipping, and returns their number. The patch has no more than `most_vertices`.
SIMD_INLINE int sort_triangles(const Target *target, const Patch *patch, const Vertices *vertices, int most_vertices,
                               int32_t *difficult)
{
    Tile *tile = target->tile;
    TriangleQueue *queue = &tile->triangles;
    const Patch own = *patch;
    const vint before = both_halves(tile_margin(tile)), after = both_halves(-tile_margin(tile));
    const vint tile_first = both_halves(-MIDDLE),
               tile_end = vi_add16(tile_first, vi_splat(tile->height << 16 | tile->width));
    const int32_t mirror = target->mirrored ? 0 : -1, culled = target->two_sided ? 0 : BACK_FACE,
                  surface = target->surface_index;
    const bool any_outside = vertices->any_outside;
    int queued = queue->count, listed = 0;
    for (int first = 0; first < own.triangle_count; first += LANES) {
        vint a[2], b[2], c[2];
        table_look_up(&vertices->corners, most_vertices, own.triangles + first, 0, a);
        table_look_up(&vertices->corners, most_vertices, own.triangles + first, 1, b);
        table_look_up(&vertices->corners, most_vertices, own.triangles + first, 2, c);
        vint begin = pixels_from(vi_min16(a[0], vi_min16(b[0], c[0])), before);
        vint end = pixels_from(vi_max16(a[0], vi_max16(b[0], c[0])), after);
        // These are true where they are not negative, which is quicker to combine than masks are.
        vint meets = either_negative(vi_add16(vi_min16(end, tile_end), ~vi_max16(begin, tile_first)));
        vint is_small = either_negative(vi_sub16(vi_add16(begin, both_halves(SMALL_SIDE)), end));
        if (any_outside)
            allow_for_clipping(vertices, own.triangles + first, &meets, &is_small);
        meets |= own.triangle_count - 1 - first - vi_lane_numbers();
        if (!vm_any(vi_not_negative(meets)))
            continue;
        vmask is_difficult = vi_not_negative(meets | ~is_small);
        if (vm_any(is_difficult)) {
            vi_append(difficult, listed, vm_choice(is_difficult), vi_lane_numbers() + first);
            listed += vm_count(is_difficult);
        }

        vint area = vi_dot16(vi_sub16(b[0], a[0]), turned(vi_sub16(c[0], a[0]))); // positive for clockwise
        vint back = (area ^ mirror) & BACK_FACE, has_area = ~area & (vint)((vuint)area - 1U);
        vmask drawn = vi_not_negative(meets | is_small | has_area | (back & culled));
        const vchoice choice = vm_choice(drawn);
        const vint *corners[3] = {a, b, c};
        UNROLL
        for (int k = 0; k < 3; k++) {
            vi_append(queue->corner[k], queued, choice, corners[k][0]);
            vi_append(queue->nearness[k], queued, choice, corners[k][1]);
        }
        vi_append(queue->number, queued, choice, vi_load(own.numbers + first) | back);
        vi_store(queue->surface + queued, vi_splat(surface));
        queued += vm_count(drawn);
    }
    queue->count = queued;
    return listed;
}

SIMD_APART void draw_difficult_triangle(const Target *target, const Patch *patch, const Vertices *vertices, int index)
{
    const uint8_t *corner = patch->triangles[index].corner;
    const int32_t number = (int32_t)patch->numbers[index];
    ScreenVertex projected[3];
    for (int k = 0; k < 3; k++)
        projected[k] = (ScreenVertex){vertices->x[corner[k]], vertices->y[corner[k]], vertices->nearness[corner[k]],
                                      vertices->inside[corner[k]] < 0};
    if (!projected[0].is_outside && !projected[1].is_outside && !projected[2].is_outside) {
        per_isa(draw_large_triangle)(target, projected, number);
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
        per_isa(draw_large_triangle)(target, (ScreenVertex[]){polygon[0], polygon[i - 1], polygon[i]}, number);
}

// ---- Patches --------------------------------------------------------------------------------------------------------

void per_isa(finish_patches)(Tile *tile)
{
    if (tile->triangles.count)
        per_isa(draw_small_triangles)(&(Target){tile, .mode = tile->depth_only ? WRITE_DEPTH : WRITE_VISIBILITY}, true);
}

void per_isa(draw_patch)(const Target *target, const Patch *patch)
{
    ASSERT(patch->vertex_count <= MAX_PATCH_VERTICES && patch->triangle_count <= MAX_PATCH_TRIANGLES);
    Tile *tile = target->tile;
    const bool is_filtered = target->mode == WRITE_FILTERED; // then the queues hold its own alone
    if (is_filtered)
        per_isa(finish_patches)(tile);

    __builtin_prefetch(patch->triangles);
    __builtin_prefetch(patch->numbers);
    Vertices vertices;
    project_vertices(target, patch, &vertices);
    if (vertices.any_outside)
        flag_vertices(target, patch, &vertices);
    int32_t difficult[MAX_PATCH_TRIANGLES + LANES];
    int count = patch->vertex_count <= 32   ? sort_triangles(target, patch, &vertices, 32, difficult)
                : patch->vertex_count <= 64 ? sort_triangles(target, patch, &vertices, 64, difficult)
                                            : sort_triangles(target, patch, &vertices, MAX_PATCH_VERTICES, difficult);
    for (int i = 0; i < count; i++)
        draw_difficult_triangle(target, patch, &vertices, difficult[i]);

    if (tile->triangles.count >= (is_filtered ? 1 : TRIANGLES_WORTH_DRAWING))
        per_isa(draw_small_triangles)(target, is_filtered);
    if (tile->samples.count)
        per_isa(flush_samples)(target);
}
