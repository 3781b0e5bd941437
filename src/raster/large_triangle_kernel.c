// Large and clipped triangles. They are set up in 64 bits and walked cell by cell: a cell is missed, hidden, wholly
// inside, or small enough for 32-bit edges.
#include "raster/coverage_kernel.h"

#include <stdlib.h>

// per_x * x + per_y * y + start at the tile's pixel (x, y); not negative inside.
typedef struct Edge {
    int64_t per_x, per_y, start;
} Edge;

typedef struct LargeTriangle {
    Edge edges[3];
    Rect rect;
    vint in_block[3]; // what each edge adds from a block's first pixel to each of its lanes
    DepthPlane plane;
    float vertex_x, vertex_y, nearest;
    int32_t number;
    bool is_sliver;
} LargeTriangle;

static Edge make_edge(int64_t from_x, int64_t from_y, int64_t to_x, int64_t to_y, int32_t reach)
{
    int64_t per_x = from_y - to_y, per_y = to_x - from_x;
    bool top_left = per_x > 0 || (per_x == 0 && per_y > 0);
    return (Edge){per_x, per_y,
                  (-per_x * from_x - per_y * from_y - !top_left + (llabs(per_x) + llabs(per_y)) * reach) >>
                      SUBPIXEL_BITS};
}

// The first pixel whose sample is not before a coordinate.
static int pixel_from(int subpixels)
{
    return (subpixels + SUBPIXELS - 1) >> SUBPIXEL_BITS;
}

SIMD_INLINE void fill_cell(const Target *target, WriteMode mode, const LargeTriangle *triangle, bool whole, int sample,
                           Rect rect, const int32_t corner_values[3])
{
    const Planes planes = target_planes(target);
    const DepthPlane plane = triangle->plane;
    int left = rect.left & -BLOCK_WIDTH, top = rect.top & -BLOCK_HEIGHT, size = target->tile->size;
    vint row_edge[3], step_x[3], step_y[3], number = vi_splat(triangle->number);
    UNROLL
    for (int k = 0; k < 3; k++) {
        int32_t per_x = (int32_t)triangle->edges[k].per_x, per_y = (int32_t)triangle->edges[k].per_y;
        row_edge[k] = triangle->in_block[k] +
                      (corner_values[k] + (left & (CELL_SIZE - 1)) * per_x + (top & (CELL_SIZE - 1)) * per_y);
        step_x[k] = vi_splat(per_x * BLOCK_WIDTH);
        step_y[k] = vi_splat(per_y * BLOCK_HEIGHT);
    }
    vfloat first_x = vi_to_float(vi_block_x() + left) - triangle->vertex_x;
    vfloat from_y = vi_to_float(vi_block_y() + top) - triangle->vertex_y;
    for (int y = top, row = tile_offset(target->tile, sample, 0, top); y < rect.bottom; y += BLOCK_HEIGHT) {
        vint edge[3] = {row_edge[0], row_edge[1], row_edge[2]};
        vfloat from_x = first_x;
        for (int x = left; x < rect.right; x += BLOCK_WIDTH) {
            vmask covered = whole ? vm_from_bits(ALL_LANES) : none_negative(edge[0], edge[1], edge[2]);
            write_block(target, &planes, mode, row + x * BLOCK_HEIGHT, covered, block_pixels() + (y << 16 | x),
                        plane_nearness(&plane, from_x, from_y), number);
            from_x += (float)BLOCK_WIDTH; // exact
            UNROLL
            for (int k = 0; k < 3; k++)
                edge[k] += step_x[k];
        }
        from_y += (float)BLOCK_HEIGHT;
        row += size * BLOCK_HEIGHT;
        UNROLL
        for (int k = 0; k < 3; k++)
            row_edge[k] += step_y[k];
    }
}

static void draw_cell(const Target *target, const LargeTriangle *triangle, int sample, int left, int top)
{
    // An edge changes by less than 2^29 across a cell, so one that is farther inside than this can be held there.
    const int64_t far_inside = 1 << 30;
    int32_t corner_values[3];
    bool whole = true;
    for (int k = 0; k < 3; k++) {
        const Edge *edge = &triangle->edges[k];
        int64_t value = edge->start + edge->per_x * left + edge->per_y * top;
        int64_t across = edge->per_x * (CELL_SIZE - 1), down = edge->per_y * (CELL_SIZE - 1);
        if (value + (across > 0 ? across : 0) + (down > 0 ? down : 0) < 0)
            return;
        whole = whole && value + (across < 0 ? across : 0) + (down < 0 ? down : 0) >= 0;
        corner_values[k] = (int32_t)(value < far_inside ? value : far_inside);
    }
    Rect rect = rect_intersect(triangle->rect, (Rect){left, top, left + CELL_SIZE, top + CELL_SIZE});
    if (whole ? per_isa(tile_hides)(target->tile, rect, triangle->nearest)
              : target->tile->cell_floor[top / CELL_SIZE][left / CELL_SIZE] > triangle->nearest)
        return;
    if (whole)
        WITH_WRITE_MODE(fill_cell, target, triangle, true, sample, rect, corner_values);
    else
        WITH_WRITE_MODE(fill_cell, target, triangle, false, sample, rect, corner_values);
}

// `corners` run clockwise on the screen.
static void draw_sample(const Target *target, const ScreenVertex *const corners[3], int sample, LargeTriangle *triangle)
{
    int32_t origin[2], x[3], y[3];
    tile_sample_origin(target->tile, sample, origin);
    for (int k = 0; k < 3; k++) {
        x[k] = corners[k]->x - origin[0];
        y[k] = corners[k]->y - origin[1];
    }
    int32_t reach = tile_is_peeling(target->tile) || triangle->is_sliver ? tile_reach(target->tile) : 0;
    Rect rect = {
        pixel_from(min_int(x[0], min_int(x[1], x[2])) - reach), pixel_from(min_int(y[0], min_int(y[1], y[2])) - reach),
        pixel_from(max_int(x[0], max_int(x[1], x[2])) + reach), pixel_from(max_int(y[0], max_int(y[1], y[2])) + reach)};
    rect = triangle->rect = rect_intersect(rect, tile_rect(target->tile));
    if (rect.left >= rect.right || rect.top >= rect.bottom)
        return;
    for (int k = 0; k < 3; k++)
        triangle->edges[k] = make_edge(x[k], y[k], x[(k + 1) % 3], y[(k + 1) % 3], reach);
    for (int k = 0; k < 3; k++)
        triangle->in_block[k] =
            vi_block_x() * (int32_t)triangle->edges[k].per_x + vi_block_y() * (int32_t)triangle->edges[k].per_y;
    triangle->vertex_x = (float)x[0] / SUBPIXELS;
    triangle->vertex_y = (float)y[0] / SUBPIXELS;
    for (int top = rect.top & -CELL_SIZE; top < rect.bottom; top += CELL_SIZE)
        for (int left = rect.left & -CELL_SIZE; left < rect.right; left += CELL_SIZE)
            draw_cell(target, triangle, sample, left, top);
}

void per_isa(draw_large_triangle)(const Target *target, int sample, const ScreenVertex vertices[3], int32_t number)
{
    const ScreenVertex *a = &vertices[0], *b = &vertices[1], *c = &vertices[2];
    int64_t x1 = b->x - a->x, y1 = b->y - a->y, x2 = c->x - a->x, y2 = c->y - a->y, area = x1 * y2 - x2 * y1;
    bool back = (area > 0) != target->mirrored;
    if (area == 0 || (back && !target->two_sided))
        return;

    // Depth starts from the farthest corner. From a near one, rounding would swamp the small values at the horizon.
    const ScreenVertex *ring[3] = {a, area > 0 ? b : c, area > 0 ? c : b};
    int first = ring[1]->nearness < ring[0]->nearness;
    first = ring[2]->nearness < ring[first]->nearness ? 2 : first;
    const ScreenVertex *corners[3] = {ring[first], ring[(first + 1) % 3], ring[(first + 2) % 3]};

    double z1 = (double)b->nearness - a->nearness, z2 = (double)c->nearness - a->nearness;
    double scale = SUBPIXELS / (double)area;
    LargeTriangle triangle = {.nearest = (float)max_double(corners[1]->nearness, corners[2]->nearness),
                              .number = back ? number | BACK_FACE : number};
    triangle.plane =
        (DepthPlane){vf_splat(corners[0]->nearness), vf_splat((float)((z1 * (double)y2 - z2 * (double)y1) * scale)),
                     vf_splat((float)((z2 * (double)x1 - z1 * (double)x2) * scale)), vf_splat(triangle.nearest)};
    triangle.is_sliver =
        2 * llabs(area) <
        (llabs(x1) + llabs(y1) + llabs(x2) + llabs(y2) + llabs(x2 - x1) + llabs(y2 - y1)) * SLIVER_WIDTH;
    if (tile_is_peeling(target->tile))
        widen_plane(tile_reach(target->tile), &triangle.plane);
    draw_sample(target, corners, sample, &triangle);
}
