// Two smooth random fields over a plane or through space, with detail at many scales. They never repeat, have a mean of
// 0, and lose each scale as a pixel outgrows it.
#pragma once

#include "base/linear.h"
#include "raster/tile_kernel.h"
#include "thermal/balance_kernel.h"

// Each octave is OCTAVE_RATIO times as fine as the one before.
#define OCTAVE_RATIO 2.4

typedef struct Grain {
    double coarsest; // metres between the first octave's lattice points
    int octaves;
    float deviation; // of the first
    float falloff;   // each later one's, over that of the one before
    bool is_solid;   // or else z plays no part
    uint32_t seed;
} Grain;

// At `origin` plus each offset, for pixels that are `size` metres wide. `shown`, unless it is NULL, gets the variance
// that is left in each field.
void per_isa(find_mottle)(const Grain *grain, Vec3 origin, const vfloat3 offset[BATCH], const vfloat size[BATCH],
                          int count, Mottle mottle[BATCH], vfloat shown[BATCH]);

// Both fields' whole variance.
static inline float grain_variance(const Grain *grain)
{
    float sum = 0, deviation = grain->deviation;
    for (int octave = 0; octave < grain->octaves; octave++) {
        sum += deviation * deviation;
        deviation *= grain->falloff;
    }
    return sum;
}

// Scrambles all bits into all. The multiplier is one of MurmurHash3's.
SIMD_INLINE vuint scrambled(vuint x)
{
    x = (x ^ x >> 15) * 0x85ebca6bU;
    return x ^ x >> 16;
}
