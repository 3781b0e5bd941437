// A tile's planes, as blocks.
#pragma once

#include "raster/tile.h"
#include "simd/simd.h"

// The vectors that one batch takes at most. Inspecting keeps far more of each, so it takes fewer.
enum { BATCH = BATCH_POINTS / LANES / (INSPECT ? 8 : 1) };

// Where the block whose first pixel is (x, y) starts in a tile's planes.
SIMD_INLINE int tile_offset(const Tile *tile, int sample, int x, int y)
{
    return (sample * tile->size + y) * tile->size + x * BLOCK_HEIGHT;
}

// Pixels of a tile are packed as y << 16 | x. These are each lane's in the block at the origin.
SIMD_INLINE vint block_pixels(void)
{
    return vi_block_y() << 16 | vi_block_x();
}

enum { WITHIN_BLOCK = (BLOCK_HEIGHT - 1) << 16 | (BLOCK_WIDTH - 1) }; // those bits of a packed pixel

// Where each lane's block starts in a sample's plane, given its first pixel.
SIMD_INLINE vint block_offsets(vint pixels, int tile_size)
{
    return vi_dot16(pixels, vi_splat(tile_size << 16 | BLOCK_HEIGHT));
}

// Where each lane's pixel is.
SIMD_INLINE vint pixel_offsets(vint pixels, int tile_size)
{
    return block_offsets(pixels & ~WITHIN_BLOCK, tile_size) +
           vi_dot16(pixels & WITHIN_BLOCK, vi_splat(BLOCK_WIDTH << 16 | 1));
}

// The blocks that hold any pixel of `rect`.
#define FOR_EACH_BLOCK(x, y, rect)                                                 \
    for (int y = (rect).top & -BLOCK_HEIGHT; y < (rect).bottom; y += BLOCK_HEIGHT) \
        for (int x = (rect).left & -BLOCK_WIDTH; x < (rect).right; x += BLOCK_WIDTH)

SIMD_INLINE Rect tile_rect(const Tile *tile)
{
    return (Rect){0, 0, tile->width, tile->height};
}

// Whether a Tile or a Shading is to err as a GPU may. Constant false in an ordinary frame's kernels.
#define HAS_LEEWAY(owner) (INSPECT && (owner)->leeway)
#define IS_PEELING(tile) (HAS_LEEWAY(tile) && (tile)->leeway->peeled)

// The subpixels by which triangles reach past their edges.
SIMD_INLINE int32_t tile_reach(const Tile *tile)
{
    return IS_PEELING(tile) || (INSPECT && tile->view->is_shadow) ? tile->view->reach : 0;
}

// Where the centre of the tile's first pixel lies along x or y, in subpixels from the image's centre.
SIMD_INLINE int32_t tile_origin(const Tile *tile, int axis)
{
    int32_t halves = axis ? 2 * tile->top + 1 - tile->view->height : 2 * tile->left + 1 - tile->view->width;
    return halves * (SUBPIXELS / 2) + (HAS_LEEWAY(tile) ? tile->leeway->shift[axis] : 0);
}

// From a pixel's centre to one of four samples.
SIMD_INLINE int32_t tile_sample_sixteenths(const Tile *tile, int sample, int axis)
{
    return SAMPLE_SIXTEENTHS[sample][axis] * (INSPECT && axis == 1 && tile->view->mirrors_samples ? -1 : 1);
}

// The same in subpixels, for any number of samples.
SIMD_INLINE int32_t tile_sample_shift(const Tile *tile, int sample, int axis)
{
    return tile->view->samples > 1 ? tile_sample_sixteenths(tile, sample, axis) * (SUBPIXELS / 16) : 0;
}

// How far past its bounds a triangle may cover a sample of a pixel, in subpixels to the pixel's centre.
SIMD_INLINE int32_t tile_margin(const Tile *tile)
{
    return tile_reach(tile) + (tile->view->samples > 1 ? 6 * SUBPIXELS / 16 : 0);
}

// Pixel centres, counted from the image's centre.
typedef struct PixelCentres {
    vfloat x, y;
} PixelCentres;

// Of the samples at any offsets in the planes.
SIMD_INLINE PixelCentres tile_pixels(const Tile *tile, vint offsets)
{
    vint x = (offsets >> __builtin_ctz(BLOCK_HEIGHT) & (tile->size - BLOCK_WIDTH)) | (offsets & (BLOCK_WIDTH - 1));
    vint y = (offsets >> __builtin_ctz((unsigned)tile->size) & (tile->size - BLOCK_HEIGHT)) |
             (offsets >> 2 & (BLOCK_HEIGHT - 1));
    return (PixelCentres){vi_to_float(x) + ((float)tile->left + 0.5F * (float)(1 - tile->view->width)),
                          vi_to_float(y) + ((float)tile->top + 0.5F * (float)(1 - tile->view->height))};
}

// Where sample number `sample` of the same pixels is.
#define TILE_OTHER_SAMPLE(tile, offsets, sample) \
    (((offsets) & ((tile)->size * (tile)->size - 1)) + tile_offset(tile, sample, 0, 0))

// Whether every sample in `rect` is already nearer than `nearness`.
bool per_isa(cells_hide)(Tile *tile, Rect rect, float nearness);

// The same, but quicker for what shows in its middle, as most that shows does.
SIMD_INLINE bool tile_hides(Tile *tile, Rect rect, float nearness)
{
    int x = (rect.left + rect.right) >> 1 & -BLOCK_WIDTH, y = (rect.top + rect.bottom) >> 1 & -BLOCK_HEIGHT;
    return !vm_any(vf_less_equal(vf_load(tile->nearness + tile_offset(tile, 0, x, y)), vf_splat(nearness))) &&
           per_isa(cells_hide)(tile, rect, nearness);
}

// Copies the first sample's 32-bit values from blocks to rows that are `pitch` apart, from the tile's corner on.
void per_isa(tile_copy_out)(const Tile *tile, const void *plane, void *corner, size_t pitch);

// The same, into the tile's place in a whole image.
void per_isa(tile_copy_to_image)(const Tile *tile, const void *plane, void *image);

// Makes every sample empty and as far as the view reaches.
void per_isa(tile_clear)(Tile *tile);

// While nothing is queued.
void per_isa(tile_validate)(const Tile *tile);
