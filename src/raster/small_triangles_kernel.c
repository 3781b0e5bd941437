#include "raster/setup_kernel.h"

// Where each lane's pixel is in a sample's plane.
SIMD_INLINE vint pixel_offsets(vint pixels, int tile_size)
{
    const int32_t block_mask = (BLOCK_HEIGHT - 1) << 16 | (BLOCK_WIDTH - 1);
    return vi_dot16(pixels & ~block_mask, vi_splat(tile_size << 16 | BLOCK_HEIGHT)) +
           vi_dot16(pixels & block_mask, vi_splat(BLOCK_WIDTH << 16 | 1));
}

SIMD_INLINE void walk_samples(const Target *target, WriteMode mode, const Pass *pass, const TriangleList *list)
{
    Tile *tile = target->tile;
    const int size = tile->size, plane_start = tile_offset(tile, pass->sample, 0, 0);
    int queued = tile->samples.count;
    for (int first = 0; first < list->count; first += LANES) {
        Setup setup;
        vmask walking = set_up_triangles(target, pass, list, first, &setup);
        if (!vm_any(walking))
            continue;
        vint pixels = setup.first_pixel, right = setup.last_pixel & 0xffff;
        vint next_row = 0x10000 + (pixels & 0xffff) - right;
        do {
            vfloat nearness;
            vmask covered = vm_and(walking, setup_covers(&setup, pixels, &nearness));
            vint offset = pixel_offsets(pixels, size) + plane_start;
            if (mode == WRITE_FILTERED) { // finding the opacity costs more than this early test
                vint before = vi_gather((const uint32_t *)tile->nearness, vi_select(covered, offset, vi_splat(0)));
                covered = vm_and(covered, vf_less_equal(vf_from_bits(before), nearness));
            }
            queued = queue_samples(target, mode, queued, covered, offset, pixels, nearness, setup.number);
            walking = vm_and(walking, vi_less(pixels, setup.last_pixel));
            pixels += vi_select(vi_equal(pixels & 0xffff, right), next_row, vi_splat(1));
        } while (vm_any(walking));
    }
    tile->samples.count = queued;
}

void per_isa(draw_tiny_triangles)(const Target *target, const Pass *pass, TriangleList *list)
{
    pad_list(list);
    WITH_WRITE_MODE(walk_samples, target, pass, list);
}

// A Setup is a row of vectors of 32-bit values, whatever they mean.
enum { SETUP_VECTORS = sizeof(Setup) / sizeof(vint) };
typedef union SetupWords {
    Setup setup;
    vint vectors[SETUP_VECTORS];
    int32_t words[SETUP_VECTORS][LANES];
} SetupWords;

SIMD_INLINE void walk_blocks(const Target *target, WriteMode mode, int sample, const SetupWords *setups, unsigned lanes)
{
    const Planes planes = target_planes(target);
    const int size = target->tile->size, plane_start = tile_offset(target->tile, sample, 0, 0);
    const int32_t whole_blocks = ~((BLOCK_HEIGHT - 1) << 16 | (BLOCK_WIDTH - 1));
    FOR_EACH_LANE (lane, lanes) {
        SetupWords one; // this triangle in every lane
        UNROLL
        for (int i = 0; i < SETUP_VECTORS; i++)
            one.vectors[i] = vi_splat(setups->words[i][lane]);
        int at = setups->words[offsetof(Setup, first_pixel) / sizeof(vint)][lane] & whole_blocks;
        int last = setups->words[offsetof(Setup, last_pixel) / sizeof(vint)][lane] & whole_blocks;
        int right = last & 0xffff, next_row = (BLOCK_HEIGHT << 16) - BLOCK_WIDTH + (at & 0xffff) - right;
        // One loop for both directions: a second one would cost a second mispredicted branch.
        do {
            int x = at & 0xffff;
            vint pixels = block_pixels() + at;
            vfloat nearness;
            vmask covered = setup_covers(&one.setup, pixels, &nearness);
            write_block(target, &planes, mode, plane_start + (at >> 16) * size + x * BLOCK_HEIGHT, covered, pixels,
                        nearness, one.setup.number);
            at += BLOCK_WIDTH + (-(x == right) & next_row);
        } while (at <= last);
    }
}

void per_isa(draw_small_triangles)(const Target *target, const Pass *pass, TriangleList *list)
{
    pad_list(list);
    for (int first = 0; first < list->count; first += LANES) {
        SetupWords setups;
        unsigned lanes = vm_bits(set_up_triangles(target, pass, list, first, &setups.setup));
        WITH_WRITE_MODE(walk_blocks, target, pass->sample, &setups, lanes);
    }
}
