#include "render/shade_kernel.h"

#include "render/ground_shader_kernel.h"
#include "render/mesh_shader_kernel.h"
#include "thermal/classic_kernel.h"

// Backward, so that each list comes out in the order of the image.
SIMD_INLINE uint32_t list_sample(Worker *worker, int sample, uint32_t count)
{
    const Tile *tile = &worker->tile;
    const int32_t *surfaces = tile->surface;
    ShadeJob *jobs = worker->jobs.items;
    uint32_t *first_jobs = worker->first_jobs.items;
    const int last_x = (tile->width - 1) & -BLOCK_WIDTH;
    for (int y = (tile->height - 1) & -BLOCK_HEIGHT; y >= 0; y -= BLOCK_HEIGHT) {
        for (int x = last_x, offset = tile_offset(tile, sample, x, y); x >= 0; x -= BLOCK_WIDTH, offset -= LANES) {
            unsigned left = ALL_LANES;
            for (int earlier = 0; earlier < sample; earlier++)
                left &= ~vm_bits(same_fragment(tile, offset, tile_offset(tile, earlier, x, y)));
            while (left) {
                int32_t surface = surfaces[offset + __builtin_ctz(left)];
                unsigned lanes = left & vm_bits(vi_equal(vi_load(surfaces + offset), vi_splat(surface)));
                jobs[count] = (ShadeJob){first_jobs[surface], (uint16_t)lanes, (uint8_t)x, (uint8_t)y, offset};
                first_jobs[surface] = count++;
                left &= ~lanes;
            }
        }
    }
    return count;
}

void per_isa(list_jobs)(Worker *worker)
{
    memset(worker->first_jobs.items, 0, worker->tile.surfaces.count * sizeof *worker->first_jobs.items);
    uint32_t count = 1;
    for (int sample = worker->tile.view->samples - 1; sample > 0; sample--)
        count = list_sample(worker, sample, count);
    list_sample(worker, 0, count);
}

static void shade_sky(const Frame *frame, Worker *worker, uint32_t job)
{
    float air = (float)frame->climate.air, sky_drop = (float)frame->climate.environment->sky_drop;
    Notes *notes = worker->notes;
    Leeway *leeway = worker->tile.leeway;
    const RayMap rays = ray_map(frame);
    Batch batch;
    while (next_batch(worker, &job, &batch)) {
        for (int i = 0; i < batch.count && leeway; i++) { // the sky's square root is steep at the horizon
            batch.pixels[i].x += leeway_pixels(leeway, DOUBT_PIXEL_X);
            batch.pixels[i].y += leeway_pixels(leeway, DOUBT_PIXEL_Y);
        }
        for (int i = 0; i < batch.count; i++) {
            vfloat3 ray = pixel_rays(&rays, batch.pixels[i]);
            vfloat rise = ray.z / vf3_safe_length(ray);
            batch.temperature[i] = classic_sky(air, sky_drop, rise);
            NOTE(notes, TERM_RAY_Z, i, rise);
        }
        store_batch(worker, &batch);
    }
}

static void shade_water(const Frame *frame, Worker *worker, uint32_t job)
{
    float water = (float)finish_base_temperature(&frame->climate, &(Finish){.surface = SURFACE_WATER});
    Batch batch;
    while (next_batch(worker, &job, &batch)) {
        for (int i = 0; i < batch.count; i++)
            batch.temperature[i] = vf_splat(water);
        store_batch(worker, &batch);
    }
}

void per_isa(shade_surface)(const Frame *frame, Worker *worker, size_t surface)
{
    uint32_t job = worker->first_jobs.items[surface];
    if (surface == NO_SURFACE)
        shade_sky(frame, worker, job);
    else if (surface == WATER_SURFACE)
        shade_water(frame, worker, job);
    else if (surface == GROUND_SURFACE)
        per_isa(shade_ground)(frame, worker, job);
    else
        per_isa(shade_mesh)(frame, worker, &worker->tile.surfaces.items[surface], job);
}

void per_isa(shade_tile)(const Frame *frame, Worker *worker)
{
    per_isa(list_jobs)(worker);
    for (size_t surface = 0; surface < worker->tile.surfaces.count; surface++)
        if (worker->first_jobs.items[surface])
            per_isa(shade_surface)(frame, worker, surface);
}
