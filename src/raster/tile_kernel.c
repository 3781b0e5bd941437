#include "raster/tile_kernel.h"

void KERNEL(tile_clear)(Tile *tile)
{
    float farthest = view_nearness(tile->view, tile->view->far);
    int rows = divide_up(tile->height, BLOCK_HEIGHT) * BLOCK_HEIGHT, count = rows * tile->size;
    for (int sample = 0; sample < tile->view->samples; sample++) {
        float *nearness = tile->nearness + tile_offset(tile, sample, 0, 0);
        int32_t *surface = tile->surface + tile_offset(tile, sample, 0, 0);
        for (int i = 0; i < count; i += LANES) {
            vf_store(nearness + i, vf_splat(farthest));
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
bool KERNEL(tile_hides)(Tile *tile, Rect rect, float nearness)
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
            if (part.right - part.left == CELL_SIZE && part.bottom - part.top == CELL_SIZE)
                *cell_floor = vf_least(farthest);
        }
    }
    return true;
}
