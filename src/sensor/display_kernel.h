// A Display's curve, for a vector of pixels.
#pragma once

#include "sensor/display.h"
#include "simd/simd.h"

SIMD_INLINE vfloat straight_level(vfloat celsius, vfloat middle, vfloat gain, vfloat middle_level)
{
    return vf_clamp(vf_fma(celsius - middle, gain, middle_level), 0, WHITE_LEVEL);
}

SIMD_INLINE vfloat bend_level(const uint32_t *bend, vfloat straight)
{
    vfloat place = straight * (float)BEND_STEPS_PER_LEVEL;
    vint step = vf_truncate(place), entry = vi_gather(bend, step);
    vfloat rise = vi_to_float((vint)((vuint)entry >> 16));
    return vf_fma(place - vi_to_float(step), rise, vi_to_float(entry & 0xffff)) * (1.0F / BEND_UNIT);
}
