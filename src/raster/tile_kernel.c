#include "raster/tile_kernel.h"

void per_isa(tile_clear)(Tile *tile)
{
    float farthest = view_nearness(tile->view, tile->view->far);
    int rows = divide_up(tile->height, BLOCK_HEIGHT) * BLOCK_HEIGHT, count = rows * tile->size;
    for (int sample = 0; sample < tile->view->samples; sample++) {
        float *nearness = tile->nearness + tile_offset(tile, sample, 0, 0);
        int32_t *surface = tile->depth_only ? NULL : tile->surface + tile_offset(tile, sample, 0, 0);
        for (int i = 0; i < count; i += LANES) {
            vf_store(nearness + i, vf_splat(farthest));
            if (surface)
                vi_store(surface + i, vi_splat(NO_SURFACE));
        }
    }
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++)
            tile->cell_floor[row][column] = farthest;
}

// Reads whole blocks, and stops at the first row that shows. If none does, *farthest has the lanes' minima.
static bool blocks_hide(const Tile *tile, Rect rect, float nearness, vfloat *farthest)
{
    vfloat least = vf_splat(INFINITY);
    for (int sample = 0; sample < tile->view->samples; sample++) {
        for (int y = rect.top & -BLOCK_HEIGHT; y < rect.bottom; y += BLOCK_HEIGHT) {
            for (int x = rect.left & -BLOCK_WIDTH; x < rect.right; x += BLOCK_WIDTH)
                least = vf_min(least, vf_load(tile->nearness + tile_offset(tile, sample, x, y)));
            if (vm_any(vf_less_equal(least, vf_splat(nearness))))
                return false;
        }
    }
    *farthest = least;
    return true;
}

// Samples only ever come nearer, so a cell's floor stays true without upkeep. It is raised when a test reads the
// whole cell anyway.
bool per_isa(cells_hide)(Tile *tile, Rect rect, float nearness)
{
    for (int top = rect.top & -CELL_SIZE; top < rect.bottom; top += CELL_SIZE) {
        for (int left = rect.left & -CELL_SIZE; left < rect.right; left += CELL_SIZE) {
            float *cell_floor = &tile->cell_floor[top / CELL_SIZE][left / CELL_SIZE];
            if (*cell_floor > nearness)
                continue;
            Rect part = rect_intersect(rect, (Rect){left, top, left + CELL_SIZE, top + CELL_SIZE});
            vfloat farthest;
            if (!blocks_hide(tile, part, nearness, &farthest))
                return false;
            if (rect_width(part) == CELL_SIZE && rect_height(part) == CELL_SIZE)
                *cell_floor = vf_least(farthest);
        }
    }
    return true;
}

void per_isa(tile_copy_out)(const Tile *tile, const void *plane, void *corner, size_t pitch)
{
    const size_t width = (size_t)tile->width, whole_width = width / LANES * LANES;
    for (int y = 0, height = tile->height; y < height; y++) {
        const uint32_t *from =
            (const uint32_t *)plane + tile_offset(tile, 0, 0, y & -BLOCK_HEIGHT) + y % BLOCK_HEIGHT * BLOCK_WIDTH;
        uint32_t *to = (uint32_t *)corner + (size_t)y * pitch;
        const size_t ahead = (size_t)min_int(8, height - 1 - y) * pitch;
        for (size_t x = 0; x < whole_width; x += LANES) {
            __builtin_prefetch(to + ahead + x, 1); // rows of an image are too far apart for the processor to foresee
            vi_store(to + x, vi_load_row(from + x * BLOCK_HEIGHT));
        }
        if (whole_width < width) {
            vint last = vi_load_row(from + whole_width * BLOCK_HEIGHT);
            memcpy(to + whole_width, &last, (width - whole_width) * sizeof *to);
        }
    }
}

void per_isa(tile_copy_to_image)(const Tile *tile, const void *plane, void *image)
{
    size_t pitch = (size_t)tile->view->width;
    per_isa(tile_copy_out)(tile, plane, (uint32_t *)image + (size_t)tile->top * pitch + (size_t)tile->left, pitch);
}

static void validate_sample(const Tile *tile, int sample, int x, int y)
{
    int offset = tile_offset(tile, sample, x & -BLOCK_WIDTH, y & -BLOCK_HEIGHT) + y % BLOCK_HEIGHT * BLOCK_WIDTH +
                 x % BLOCK_WIDTH;
    ASSERT(tile->nearness[offset] >= tile->cell_floor[y / CELL_SIZE][x / CELL_SIZE]);
    size_t surface = tile->depth_only ? NO_SURFACE : (size_t)tile->surface[offset];
    if (surface >= FIRST_MESH_SURFACE) {
        ASSERT(surface < tile->surfaces.count);
        const Mesh *mesh = &tile->surfaces.items[surface].draw.model->mesh;
        ASSERT((size_t)(tile->triangle[offset] & INT32_MAX) < mesh->triangle_count);
    }
}

void per_isa(tile_validate)(const Tile *tile)
{
    ASSERT(tile->triangles.count == 0 && tile->samples.count == 0);
    for (int sample = 0; sample < tile->view->samples; sample++)
        for (int y = 0; y < tile->height; y++)
            for (int x = 0; x < tile->width; x++)
                validate_sample(tile, sample, x, y);
}
