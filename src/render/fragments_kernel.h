// Shading runs over batches of blocks that show one surface, a step at a time. Each step is then a short loop with few
// live values and no branch on the material, and the processor overlaps its turns.
#pragma once

#include "raster/leeway_kernel.h"
#include "render/notes_kernel.h"

typedef struct Batch {
    int count;
    const ShadeJob *jobs[BATCH];
    Pixels pixels[BATCH];
    vfloat temperature[BATCH]; // the result
} Batch;

// In two loops: a square root and a division in one long chain would keep the processor from overlapping its turns.
SIMD_INLINE void normalize_batch(vfloat3 vectors[BATCH], int count)
{
    vfloat length[BATCH];
    for (int i = 0; i < count; i++)
        length[i] = vf3_safe_length(vectors[i]);
    for (int i = 0; i < count; i++)
        vectors[i] = vf3_scale(vectors[i], 1.0F / length[i]);
}

// The unit direction that each pixel looks in.
SIMD_INLINE void find_rays(const Frame *frame, const Pixels pixels[BATCH], int count, vfloat3 rays[BATCH])
{
    const float(*rows)[4] = frame->to_ray;
    const vfloat3 per_x = {vf_splat(rows[0][0]), vf_splat(rows[1][0]), vf_splat(rows[2][0])};
    const vfloat3 per_y = {vf_splat(rows[0][1]), vf_splat(rows[1][1]), vf_splat(rows[2][1])};
    const vfloat3 ahead = {vf_splat(rows[0][2]), vf_splat(rows[1][2]), vf_splat(rows[2][2])};
    for (int i = 0; i < count; i++)
        rays[i] = vf3_fma(per_x, pixels[i].x, vf3_fma(per_y, pixels[i].y, ahead));
    normalize_batch(rays, count);
}

// Takes the next batch off a list of jobs. False at the list's end.
SIMD_INLINE bool next_batch(const Worker *worker, uint32_t *job, Batch *batch)
{
    const ShadeJob *jobs = worker->jobs.items;
    const Pixels first = tile_block_pixels(&worker->tile, 0, 0);
    uint32_t next = *job;
    int count = 0;
    for (; next && count < BATCH; next = jobs[next].next, count++) {
        batch->jobs[count] = &jobs[next];
        batch->pixels[count] =
            (Pixels){first.x + vi_to_float(vi_splat(jobs[next].x)), first.y + vi_to_float(vi_splat(jobs[next].y))};
    }
    *job = next;
    return (batch->count = count) > 0;
}

SIMD_INLINE void store_batch(Worker *worker, const Batch *batch)
{
    float *temperatures = worker->temperatures.items;
    for (int i = 0, count = batch->count; i < count; i++) {
        float *block = temperatures + batch->jobs[i]->offset;
        vf_store(block, vf_select(vm_from_bits(batch->jobs[i]->lanes), batch->temperature[i], vf_load(block)));
    }
    if (worker->notes)
        per_isa(report_batch)(worker, batch->jobs, batch->temperature, batch->count);
}
