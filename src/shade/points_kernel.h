// What a shader is given: a batch of points on one surface, and the rays along which they are seen. It knows nothing of
// tiles or pixels.
//
// A batch is shaded a step at a time. Each step is then a short loop with few live values and no branch on the
// material, and the processor overlaps its turns.
#pragma once

#include "raster/leeway_kernel.h"
#include "shade/shading.h"
#include "shade/terms.h"
#include "shadow/shadows_kernel.h"

// How much of its sight a shader reads. Each includes the one before.
typedef enum Sight { SIGHT_NONE, SIGHT_RAYS, SIGHT_RANGES } Sight;

typedef struct Batch {
    int count; // of vectors; at least 1. The last may be filled up with copies of a point
    _Alignas(CACHE_LINE) uint32_t place[BATCH][LANES]; // where the caller keeps each point's sample
    vfloat3 ray[BATCH];                                // toward the point, of any length
    vfloat length[BATCH];                              // of the ray
    vfloat range[BATCH];                               // metres along it
    vfloat result[BATCH];                              // degrees, or the physical model's radiance
} Batch;

// Sets the count for so many points, whose places are listed, and fills up the last vector's.
SIMD_INLINE void batch_round_up(Batch *batch, int points)
{
    batch->count = divide_up(points, LANES);
    if (points % LANES) {
        uint32_t *last = batch->place[points / LANES];
        vi_store(last, vi_select(vm_first(points % LANES), vi_load(last), vi_splat((int32_t)last[0])));
    }
}

// For a factor that is not there, and for a choice of all points.
static const union {
    float points[BATCH_POINTS];
    vfloat vectors[BATCH];
} ALL_ONE = {{[0 ... BATCH_POINTS - 1] = 1}};
static const unsigned ALL_POINTS[BATCH] = {[0 ... BATCH - 1] = ALL_LANES};

// ---- Notes for a probe ----------------------------------------------------------------------------------------------

typedef struct Notes {
    const unsigned *lanes; // for each vector, those that the terms being noted are for; NULL for all
    vfloat terms[TERM_COUNT][BATCH];
} Notes;

// These leave no code in an ordinary frame's kernels.
#define TAKES_NOTES(shading) (INSPECT && (shading)->notes)
#define NOTE(shading, term, vector, value) \
    (TAKES_NOTES(shading) ? note_term((shading)->notes, term, vector, value) : (void)0)
#define NOTE_ONLY(shading, wanted) (TAKES_NOTES(shading) ? (void)((shading)->notes->lanes = (wanted)) : (void)0)

static inline void note_term(Notes *notes, Term term, int vector, vfloat value)
{
    vfloat *noted = &notes->terms[term][vector];
    *noted = notes->lanes ? vf_select(vm_from_bits(notes->lanes[vector]), value, *noted) : value;
}

SIMD_INLINE void note_normal(const Shading *shading, int vector, vfloat3 normal)
{
    NOTE(shading, TERM_NORMAL_X, vector, normal.x);
    NOTE(shading, TERM_NORMAL_Y, vector, normal.y);
    NOTE(shading, TERM_NORMAL_Z, vector, normal.z);
}
