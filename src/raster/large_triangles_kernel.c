// A triangle is set up in 64 bits and narrowed to a tile, where its edges fit 32. Vectors then test the tile's cells,
// which it misses, hides behind or fills, and the blocks of the cells that an edge crosses.
#include "raster/large_triangles_kernel.h"

#include <stdlib.h>

enum { BLOCK_LIST_LENGTH = 256 };

// per_x * x + per_y * y + start at the tile's pixel (x, y); not negative inside. Only the sum need fit 32 bits.
typedef struct Edge {
    int32_t per_x, per_y, start;
} Edge;

// Each sample evaluates it afresh from one vertex, so no sum depends on where a tile or a block begins, and never past
// the nearest vertex, so that rounding cannot undo occlusion culling.
typedef struct DepthPlane {
    float at_vertex, per_x, per_y, nearest;
} DepthPlane;

// As one sample of each pixel sees it.
typedef struct LargeTriangle {
    Edge edges[3];
    Rect rect;
    DepthPlane plane;
    float vertex_x, vertex_y; // where the plane starts, in pixels
    int32_t number;
    int sample;
} LargeTriangle;

// The blocks that an edge may cross, with the values at their first pixels.
typedef struct BlockList {
    int32_t offset[BLOCK_LIST_LENGTH], edges[3][BLOCK_LIST_LENGTH];
    float from_x[BLOCK_LIST_LENGTH], from_y[BLOCK_LIST_LENGTH]; // the vertex
} BlockList;

// `x` and `y` are pixels from the vertex.
SIMD_INLINE vfloat plane_nearness(const DepthPlane *plane, vfloat x, vfloat y)
{
    return vf_min(vf_fma(vf_splat(plane->per_x), x, vf_fma(vf_splat(plane->per_y), y, vf_splat(plane->at_vertex))),
                  vf_splat(plane->nearest));
}

SIMD_INLINE vint wrapping_sum(vint a, int32_t b)
{
    return (vint)((vuint)a + (uint32_t)b);
}

// What an edge gains over `x` and `y` pixels.
SIMD_INLINE vint edge_gain(const Edge *edge, vint x, vint y)
{
    return (vint)((vuint)x * (uint32_t)edge->per_x + (vuint)y * (uint32_t)edge->per_y);
}

// The most that it gains within a region from its first pixel, or with a `side` of -1 the least.
SIMD_INLINE int32_t extreme_gain(const Edge *edge, int side, int width, int height)
{
    return side * (max_int(side * edge->per_x, 0) * (width - 1) + max_int(side * edge->per_y, 0) * (height - 1));
}

// Negative for a region at (x, y) that lies beside `rect`.
SIMD_INLINE vint overlap(Rect rect, vint x, vint y, int width, int height)
{
    return (x + (width - 1 - rect.left)) | (y + (height - 1 - rect.top)) | (rect.right - 1 - x) | (rect.bottom - 1 - y);
}

// ---- Cells ----------------------------------------------------------------------------------------------------------

// A bit for each cell, row by row.
typedef struct Cells {
    uint64_t whole, crossed;
} Cells;

SIMD_INLINE Cells find_cells(const Tile *tile, const LargeTriangle *triangle)
{
    const Rect rect = triangle->rect;
    const DepthPlane *plane = &triangle->plane;
    Cells cells = {0};
    for (int first = rect.top / CELL_SIZE * CELLS & -LANES; first < divide_up(rect.bottom, CELL_SIZE) * CELLS;
         first += LANES) {
        vint cell = vi_lane_numbers() + first;
        vint x = (cell & (CELLS - 1)) * CELL_SIZE, y = (cell & -CELLS) * (CELL_SIZE / CELLS);
        vint best = overlap(rect, x, y, CELL_SIZE, CELL_SIZE);
        vint worst = (tile->width - CELL_SIZE - x) | (tile->height - CELL_SIZE - y);
        UNROLL
        for (int k = 0; k < 3; k++) {
            const Edge *edge = &triangle->edges[k];
            vint value = wrapping_sum(edge_gain(edge, x, y), edge->start);
            best |= wrapping_sum(value, extreme_gain(edge, 1, CELL_SIZE, CELL_SIZE));
            worst |= wrapping_sum(value, extreme_gain(edge, -1, CELL_SIZE, CELL_SIZE));
        }
        vfloat nearest =
            plane_nearness(plane, vi_to_float(x + (plane->per_x > 0 ? CELL_SIZE - 1 : 0)) - triangle->vertex_x,
                           vi_to_float(y + (plane->per_y > 0 ? CELL_SIZE - 1 : 0)) - triangle->vertex_y);
        vmask shows = vm_and(vi_not_negative(best), vf_less_equal(vf_load(&tile->cell_floor[0][0] + first), nearest));
        cells.whole |= (uint64_t)vm_bits(vm_and(shows, vi_not_negative(worst))) << first;
        cells.crossed |= (uint64_t)vm_bits(shows) << first;
    }
    cells.crossed &= ~cells.whole;
    return cells;
}

SIMD_INLINE void fill_cells(WriteMode mode, const Target *target, const LargeTriangle *triangle, uint64_t cells)
{
    Tile *tile = target->tile;
    const Planes planes = target_planes(target);
    const DepthPlane plane = triangle->plane;
    const int32_t surface = target->surface_index, number = triangle->number, size = tile->size;
    for (; cells; cells &= cells - 1) {
        int row = __builtin_ctzll(cells) / CELLS, column = __builtin_ctzll(cells) % CELLS;
        size_t offset = (size_t)tile_offset(tile, triangle->sample, column * CELL_SIZE, row * CELL_SIZE);
        vfloat from_x = vi_to_float(vi_block_x() + column * CELL_SIZE) - triangle->vertex_x;
        vfloat from_y = vi_to_float(vi_block_y() + row * CELL_SIZE) - triangle->vertex_y, farthest = vf_splat(INFINITY);
        for (int y = 0; y < CELL_SIZE; y += BLOCK_HEIGHT, offset += (size_t)size * BLOCK_HEIGHT) {
            _Pragma("GCC unroll 4") for (int x = 0; x < CELL_SIZE; x += BLOCK_WIDTH)
            {
                vfloat nearness = plane_nearness(&plane, from_x + (float)x, from_y); // these sums are exact
                farthest = vf_min(farthest, write_block(mode, &planes, offset + (size_t)x * BLOCK_HEIGHT, nearness,
                                                        &surface, &number));
            }
            from_y += (float)BLOCK_HEIGHT;
        }
        if (tile->view->samples == 1)
            tile->cell_floor[row][column] = vf_least(farthest);
    }
}

// ---- Blocks ---------------------------------------------------------------------------------------------------------

SIMD_INLINE void write_blocks(WriteMode mode, const Target *target, const LargeTriangle *triangle,
                              const BlockList *list, int count)
{
    const Planes planes = target_planes(target);
    const DepthPlane plane = triangle->plane;
    const int32_t surface = target->surface_index, number = triangle->number;
    const vfloat x = vi_to_float(vi_block_x()), y = vi_to_float(vi_block_y());
    vint gains[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        gains[k] = edge_gain(&triangle->edges[k], vi_block_x(), vi_block_y());
    for (int i = 0; i < count; i++) {
        vint inside = (gains[0] + list->edges[0][i]) | (gains[1] + list->edges[1][i]) | (gains[2] + list->edges[2][i]);
        if (INSPECT) // widened edges meet far past a sharp corner
            inside |= overlap(triangle->rect, vi_block_x() + (int)(list->from_x[i] + triangle->vertex_x),
                              vi_block_y() + (int)(list->from_y[i] + triangle->vertex_y), 1, 1);
        write_block(mode, &planes, (uint32_t)list->offset[i],
                    vf_unless_negative(plane_nearness(&plane, x + list->from_x[i], y + list->from_y[i]), inside),
                    &surface, &number);
    }
}

// A vector of blocks is laid out as a block of pixels is. Returns the new count.
SIMD_INLINE int list_blocks(const Tile *tile, const LargeTriangle *triangle, int left, int top, BlockList *list,
                            int count)
{
    vint x = vi_block_x() * BLOCK_WIDTH, y = vi_block_y() * BLOCK_HEIGHT, values[3];
    vint best = overlap(triangle->rect, x + left, y + top, BLOCK_WIDTH, BLOCK_HEIGHT);
    UNROLL
    for (int k = 0; k < 3; k++) {
        const Edge *edge = &triangle->edges[k];
        uint32_t at_first = (uint32_t)edge->start + (uint32_t)(edge->per_x * left) + (uint32_t)(edge->per_y * top);
        values[k] = wrapping_sum(edge_gain(edge, x, y), (int32_t)at_first);
        best |= wrapping_sum(values[k], extreme_gain(edge, 1, BLOCK_WIDTH, BLOCK_HEIGHT));
    }
    vmask met = vi_not_negative(best);
    const vchoice choice = vm_choice(met);
    UNROLL
    for (int k = 0; k < 3; k++)
        vi_append(list->edges[k], count, choice, values[k]);
    vi_append(list->offset, count, choice,
              block_offsets(y << 16 | x, tile->size) + tile_offset(tile, triangle->sample, left, top));
    vi_append(list->from_x, count, choice, vf_bits(vi_to_float(x + left) - triangle->vertex_x));
    vi_append(list->from_y, count, choice, vf_bits(vi_to_float(y + top) - triangle->vertex_y));
    return count + vm_count(met);
}

SIMD_INLINE void draw_crossed_cells(const Target *target, const LargeTriangle *triangle, uint64_t cells)
{
    enum {
        STEP_X = BLOCK_WIDTH * BLOCK_WIDTH,
        STEP_Y = BLOCK_HEIGHT * BLOCK_HEIGHT,
        CELL_BLOCKS = CELL_SIZE * CELL_SIZE / LANES
    };
    _Static_assert((int)CELL_BLOCKS <= BLOCK_LIST_LENGTH, "a cell fits the list");
    BlockList list;
    while (cells) {
        int count = 0;
        for (; cells && count <= BLOCK_LIST_LENGTH - CELL_BLOCKS; cells &= cells - 1) {
            int left = __builtin_ctzll(cells) % CELLS * CELL_SIZE, top = __builtin_ctzll(cells) / CELLS * CELL_SIZE;
            for (int y = 0; y < CELL_SIZE; y += STEP_Y)
                for (int x = 0; x < CELL_SIZE; x += STEP_X)
                    count = list_blocks(target->tile, triangle, left + x, top + y, &list, count);
        }
        WITH_WRITE_MODE(write_blocks, target->mode, target, triangle, &list, count);
    }
}

// ---- Setting up -----------------------------------------------------------------------------------------------------

// False if all of `cells`, in pixels, is outside. An edge that does not cross them is made 0.
static bool make_edge(int64_t from_x, int64_t from_y, int64_t to_x, int64_t to_y, int32_t reach, Rect cells, Edge *edge)
{
    int64_t per_x = from_y - to_y, per_y = to_x - from_x;
    bool top_left = per_x > 0 || (per_x == 0 && per_y > 0);
    // Samples are whole pixels apart, so the fraction of a pixel can be floored away without changing a sign.
    int64_t start =
        (-per_x * from_x - per_y * from_y - !top_left + (llabs(per_x) + llabs(per_y)) * reach) >> SUBPIXEL_BITS;
    *edge = (Edge){(int32_t)per_x, (int32_t)per_y, (int32_t)start};
    int64_t at_first = start + per_x * cells.left + per_y * cells.top;
    bool meets = at_first + extreme_gain(edge, 1, rect_width(cells), rect_height(cells)) >= 0;
    if (at_first + extreme_gain(edge, -1, rect_width(cells), rect_height(cells)) >= 0)
        *edge = (Edge){0};
    return meets;
}

// The first pixel whose sample is not before a coordinate.
static int pixel_from(int subpixels)
{
    return (subpixels + SUBPIXELS - 1) >> SUBPIXEL_BITS;
}

// `corners` run clockwise on the screen.
SIMD_INLINE void draw_sample(const Target *target, const ScreenVertex *const corners[3], int32_t reach,
                             LargeTriangle triangle)
{
    const Tile *tile = target->tile;
    int32_t x[3], y[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        x[k] = corners[k]->x - tile_origin(tile, 0) - tile_sample_shift(tile, triangle.sample, 0);
        y[k] = corners[k]->y - tile_origin(tile, 1) - tile_sample_shift(tile, triangle.sample, 1);
    }
    Rect rect = {
        pixel_from(min_int(x[0], min_int(x[1], x[2])) - reach), pixel_from(min_int(y[0], min_int(y[1], y[2])) - reach),
        pixel_from(max_int(x[0], max_int(x[1], x[2])) + reach), pixel_from(max_int(y[0], max_int(y[1], y[2])) + reach)};
    rect = triangle.rect = rect_intersect(rect, tile_rect(tile));
    if (rect_is_empty(rect))
        return;
    rect = (Rect){rect.left & -CELL_SIZE, rect.top & -CELL_SIZE, (rect.right + CELL_SIZE - 1) & -CELL_SIZE,
                  (rect.bottom + CELL_SIZE - 1) & -CELL_SIZE};
    bool meets = true;
    UNROLL
    for (int k = 0; k < 3; k++)
        meets &= make_edge(x[k], y[k], x[(k + 1) % 3], y[(k + 1) % 3], reach, rect, &triangle.edges[k]);
    if (!meets)
        return;
    triangle.vertex_x = (float)x[0] / SUBPIXELS;
    triangle.vertex_y = (float)y[0] / SUBPIXELS;

    Cells cells = find_cells(tile, &triangle);
    WITH_WRITE_MODE(fill_cells, target->mode, target, &triangle, cells.whole);
    draw_crossed_cells(target, &triangle, cells.crossed);
}

void per_isa(draw_large_triangle)(const Target *target, const ScreenVertex vertices[3], int32_t number)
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
    DepthPlane plane = {corners[0]->nearness, (float)((z1 * (double)y2 - z2 * (double)y1) * scale),
                        (float)((z2 * (double)x1 - z1 * (double)x2) * scale),
                        (float)max_double(corners[1]->nearness, corners[2]->nearness)};

    // A view's own reach is for slivers alone. A peeled triangle is as near as it gets within its reach.
    const Tile *tile = target->tile;
    const int64_t length = (llabs(x1) + llabs(y1) + llabs(x2) + llabs(y2) + llabs(x2 - x1) + llabs(y2 - y1)) / 2;
    bool is_sliver = INSPECT && llabs(area) < length * vi_first(sliver_width(vi_splat((int32_t)length)));
    int32_t reach = IS_PEELING(tile) || is_sliver ? tile_reach(tile) : 0;
    if (IS_PEELING(tile))
        plane.at_vertex += (fabsf(plane.per_x) + fabsf(plane.per_y)) * ((float)reach / SUBPIXELS);
    for (int sample = 0; sample < tile->view->samples; sample++)
        draw_sample(target, corners, reach,
                    (LargeTriangle){.plane = plane, .number = back ? number | BACK_FACE : number, .sample = sample});
}
