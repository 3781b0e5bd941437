// Shading runs over batches of blocks that show one surface, a step at a time. Each step is then a short loop with few
// live values and no branch on the material, and the processor overlaps its turns.
#pragma once

#include "raster/leeway_kernel.h"
#include "render/notes_kernel.h"

typedef struct Batch {
    int count;
    const ShadeJob *jobs[BATCH];
    vfloat temperature[BATCH]; // the result
} Batch;

// The unit direction that each pixel looks in.
SIMD_INLINE vfloat3 pixel_rays(const Frame *frame, Pixels pixels)
{
    const float(*rows)[4] = frame->to_ray;
    vfloat ray[3];
    UNROLL
    for (int i = 0; i < 3; i++)
        ray[i] = vf_fma(vf_splat(rows[i][0]), pixels.x, vf_fma(vf_splat(rows[i][1]), pixels.y, vf_splat(rows[i][2])));
    return vf3_normalize((vfloat3){ray[0], ray[1], ray[2]});
}

// Takes the next batch off a list of jobs. False at the list's end.
SIMD_INLINE bool next_batch(const Worker *worker, uint32_t *job, Batch *batch)
{
    for (batch->count = 0; *job && batch->count < BATCH; *job = worker->jobs.items[*job].next)
        batch->jobs[batch->count++] = &worker->jobs.items[*job];
    return batch->count > 0;
}

SIMD_INLINE void store_batch(Worker *worker, const Batch *batch)
{
    float *temperatures = worker->temperatures.items;
    for (int i = 0; i < batch->count; i++) {
        float *block = temperatures + batch->jobs[i]->offset;
        vf_store(block, vf_select(vm_from_bits(batch->jobs[i]->lanes), batch->temperature[i], vf_load(block)));
    }
    if (worker->notes)
        KERNEL(report_batch)(worker, batch->jobs, batch->temperature, batch->count);
}
