#include "kernels.h"

#include "raster/visibility_kernel.h"
#include "render/stages_kernel.h"
#include "shade/pixels_kernel.h"
#include "shadow/shadows_kernel.h"

// Copies a plane of 32-bit values between rows and this back end's blocks.
static void rearrange(const Tile *tile, const void *from, void *to, bool to_blocks)
{
    memset(to, 0, (size_t)(tile->view->samples * tile->size * tile->size) * sizeof(uint32_t));
    for (int sample = 0; sample < tile->view->samples; sample++) {
        for (int y = 0; y < tile->height; y++) {
            for (int x = 0; x < tile->width; x++) {
                int in_rows = (sample * tile->size + y) * tile->size + x;
                int in_blocks = tile_offset(tile, sample, x & -BLOCK_WIDTH, y & -BLOCK_HEIGHT) +
                                y % BLOCK_HEIGHT * BLOCK_WIDTH + x % BLOCK_WIDTH;
                memcpy((uint32_t *)to + (to_blocks ? in_blocks : in_rows),
                       (const uint32_t *)from + (to_blocks ? in_rows : in_blocks), sizeof(uint32_t));
            }
        }
    }
}

static void cover(const Frame *frame, size_t index, Samples *seen)
{
    Tile *tile = &frame->workers.items[0]->shaded.tile;
    find_visibility(tile, &frame->bins, &frame->scenery, index);
    memset(seen, 0, sizeof *seen);
    rearrange(tile, tile->nearness, seen->nearness, false);
    rearrange(tile, tile->surface, seen->surface, false);
    rearrange(tile, tile->triangle, seen->triangle, false);
}

static Worker *worker_that_sees(const Frame *frame, const Samples *seen)
{
    Worker *worker = frame->workers.items[0];
    rearrange(&worker->shaded.tile, seen->nearness, worker->shaded.tile.nearness, true);
    rearrange(&worker->shaded.tile, seen->surface, worker->shaded.tile.surface, true);
    rearrange(&worker->shaded.tile, seen->triangle, worker->shaded.tile.triangle, true);
    return worker;
}

static void shade(const Frame *frame, const Samples *seen, float *temperatures)
{
    Worker *worker = worker_that_sees(frame, seen);
    memset(temperatures, 0, TEST_TILE_SAMPLES * sizeof *temperatures);
    rearrange(&worker->shaded.tile, temperatures, worker->shaded.values.items, true);
    const Shading shading = worker_shading(frame, worker);
    per_isa(shade_tile)(&shading, &worker->shaded);
    rearrange(&worker->shaded.tile, worker->shaded.values.items, temperatures, false);
}

static void resolve(const Frame *frame, const Samples *seen, const float *temperatures)
{
    Worker *worker = worker_that_sees(frame, seen);
    rearrange(&worker->shaded.tile, temperatures, worker->shaded.values.items, true);
    per_isa(resolve_tile)(frame, &frame->shading, worker);
}

SIMD_INLINE vfloat load_row(const Points *points, int row, int vector)
{
    return vf_load(&points->rows[row][vector * LANES]);
}

static void sample(const Texture *texture, const Points *at, Points *channels)
{
    TextureCoordinates coordinates[BATCH];
    vfloat out[4][BATCH];
    for (int i = 0; i < BATCH; i++)
        coordinates[i] = (TextureCoordinates){load_row(at, 0, i), load_row(at, 1, i), load_row(at, 2, i),
                                              load_row(at, 3, i), load_row(at, 4, i), load_row(at, 5, i)};
    per_isa(sample_texture)(texture, coordinates, BATCH, out);
    memcpy(channels->rows, out, (size_t)texture->channels * sizeof *out);
}

static void occlude(const Frame *frame, const Points *points, float *occlusion)
{
    Receivers receivers = {.slack_texels = 0.5F, .slack_metres = 0.01F};
    unsigned wanted[BATCH];
    vfloat out[BATCH];
    for (int i = 0; i < BATCH; i++) {
        receivers.position[i] = (vfloat3){load_row(points, 0, i), load_row(points, 1, i), load_row(points, 2, i)};
        receivers.normal[i] = (vfloat3){load_row(points, 3, i), load_row(points, 4, i), load_row(points, 5, i)};
        wanted[i] = vm_bits(vf_less(receivers.normal[i].x, vf_splat(0.5F))); // most, and the same on every back end
    }
    per_isa(find_occlusion)(frame->shading.shadows, &frame->workers.items[0]->shadows, 0, &receivers, wanted, BATCH,
                            out);
    memcpy(occlusion, out, sizeof out);
}

const BackEnd per_isa(back_end) = {
    &per_isa(KERNELS), cover, shade, resolve, sample, occlude, per_isa(histogram_add), per_isa(display_map),
};
