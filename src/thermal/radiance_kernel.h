// The radiance at the camera, for a vector of pixels, as docs/thermal-models.md has it. Directions are unit vectors
// in the world, and a ray runs from the eye. `sun_open` and `sky_open` go from 0 in full shade to 1 in the open.
#pragma once

#include "asset/material.h"
#include "simd/simd.h"
#include "thermal/radiance.h"

// How a surface emits and reflects. It has lanes so that covers can be blended.
typedef struct Emitter {
    vfloat emissivity; // face on
    vfloat specular;   // 0 rough to 1 a mirror
} Emitter;

SIMD_INLINE Emitter emitter_of(const Substance *substance)
{
    return (Emitter){vf_splat((float)substance->emissivity), vf_splat((float)substance->specular)};
}

// How far a sky falls short of the horizon. Below the horizon it is as on it.
SIMD_INLINE vfloat sky_curve(SkyCurve curve, vfloat ray_z)
{
    vfloat height = vf_max(ray_z, vf_splat(0));
    return height / (height + curve.bend) * curve.rise;
}

// With its clouds spread evenly.
SIMD_INLINE vfloat sky_radiance(const Surroundings *around, vfloat ray_z)
{
    return sky_curve(around->sky, ray_z) + around->horizon;
}

// Schlick's form of Fresnel's law, weaker on rough things. A black body has no interface, and is black from all sides.
SIMD_INLINE vfloat emissivity_toward(Emitter emitter, vfloat cosine)
{
    const float ROUGH_FALL = 0.15F, MIN_REFLECTANCE = 0.01F;
    vfloat away = vf_max(1.0F - cosine, vf_splat(0)), squared = away * away;
    vfloat has_interface = vf_min((1.0F - emitter.emissivity) * (1 / MIN_REFLECTANCE), vf_splat(1));
    vfloat fall = vf_mix(vf_splat(ROUGH_FALL), vf_splat(1), emitter.specular) * has_interface * emitter.emissivity;
    return vf_fma(-(fall * away), squared * squared, emitter.emissivity);
}

// `sky`, or the cover that hides it, in `share` of the view, and the ground in the rest.
SIMD_INLINE vfloat sky_and_ground(const Surroundings *around, vfloat sky, vfloat sky_open, vfloat share)
{
    return vf_mix(vf_splat(around->ground), vf_mix(vf_splat(around->cover), sky, sky_open), share);
}

SIMD_INLINE vfloat matt_reflection(const Surroundings *around, vfloat normal_z, vfloat sky_open)
{
    vfloat sky = vf_mix(vf_splat(around->wall_sky), vf_splat(around->level_sky), vf_max(normal_z, vf_splat(0)));
    return sky_and_ground(around, sky, sky_open, vf_fma(normal_z, vf_splat(0.5F), vf_splat(0.5F)));
}

// The share of sky in a mirror's view.
SIMD_INLINE vfloat sky_in_mirror(vfloat mirrored_z)
{
    const float HORIZON_WIDTH = 0.08F; // radians: no real horizon is a line, and a line would flicker
    return vf_clamp(vf_fma(mirrored_z, vf_splat(1 / HORIZON_WIDTH), vf_splat(0.5F)), 0, 1);
}

// Where no ray is sent.
SIMD_INLINE vfloat mirror_reflection(const Surroundings *around, vfloat mirrored_z, vfloat sky_open)
{
    return sky_and_ground(around, sky_radiance(around, mirrored_z), sky_open, sky_in_mirror(mirrored_z));
}

// The deviation of a surface's slopes, which blurs what it mirrors. An estimate.
SIMD_INLINE vfloat roughness_of(Emitter emitter)
{
    const vfloat matt = 1.0F - emitter.specular;
    return matt * vf_fma(matt, vf_splat(0.15F), vf_splat(0.06F));
}

// Lambert's law, and a glint that holds the same power however narrow it is.
SIMD_INLINE vfloat sun_reflection(const Surroundings *around, vfloat specular, vfloat3 normal, vfloat3 mirrored)
{
    const float BROADEST = 4, NARROWEST = 256; // 1 / (1 - cos) of the glint's radius: 41° and 5°
    vfloat3 sun = vf3_splat(around->sun);
    vfloat facing = vf3_dot(normal, sun);
    vfloat sharpness = vf_mix(vf_splat(BROADEST), vf_splat(NARROWEST), specular * specular);
    vfloat within = vf_clamp(vf_fma(vf3_dot(mirrored, sun) - 1.0F, sharpness, vf_splat(1)), 0, 1);
    vfloat lit = vf_mix(facing, 1.5F * sharpness * within * within, specular) * around->sunlight;
    return vf_select(vf_less(vf_splat(0), facing), lit, vf_splat(0));
}

// share * a + (1 - share) * b, which unlike vf_mix is exact at both ends, however unlike a and b are.
SIMD_INLINE vfloat weigh_radiance(vfloat share, vfloat a, vfloat b)
{
    return vf_fma(share, a, (1.0F - share) * b);
}

// What a surface emits and reflects. `black_body` is radiance_of its temperature; `normal` is on the eye's side.
SIMD_INLINE vfloat leaving_radiance(const Surroundings *around, Emitter emitter, vfloat black_body, vfloat3 normal,
                                    vfloat3 ray, vfloat sun_open, vfloat sky_open)
{
    vfloat along = vf3_dot(normal, ray);
    vfloat3 mirrored = vf3_fma(normal, -2.0F * along, ray);
    vfloat reflected = vf_mix(matt_reflection(around, normal.z, sky_open),
                              mirror_reflection(around, mirrored.z, sky_open), emitter.specular);
    if (around->has_sun)
        reflected = vf_fma(sun_reflection(around, emitter.specular, normal, mirrored), sun_open, reflected);
    return weigh_radiance(emissivity_toward(emitter, vf_abs(along)), black_body, reflected);
}

// The same for leaves and blades, which face every way.
SIMD_INLINE vfloat crown_radiance(const Surroundings *around, Emitter emitter, vfloat black_body, vfloat sun_open,
                                  vfloat sky_open)
{
    const float MEAN_FACING = 0.25F; // of max(n · sun, 0) over a sphere
    vfloat reflected = matt_reflection(around, vf_splat(0), sky_open);
    if (around->has_sun)
        reflected = vf_fma(vf_splat(MEAN_FACING * around->sunlight), sun_open, reflected);
    return weigh_radiance(emitter.emissivity, black_body, reflected);
}

// 2^-x within 3 parts in a million, and exactly 1 at 0.
SIMD_INLINE vfloat halved_times(vfloat x)
{
    static const float TAYLOR[] = {1.33335581e-3F, 9.61812911e-3F, 5.55041087e-2F, 0.240226507F, 0.693147181F, 1};
    vfloat bounded = vf_clamp(x, 0, 60);
    vint whole = vf_round(bounded);
    vfloat rest = vi_to_float(whole) - bounded, sum = vf_splat(TAYLOR[0]);
    UNROLL
    for (int i = 1; i < 6; i++)
        sum = vf_fma(sum, rest, vf_splat(TAYLOR[i]));
    return vf_from_bits(vf_bits(sum) - (whole << 23));
}

// What is left of `radiance` after `range` metres, and what the air adds.
SIMD_INLINE vfloat through_air(const Surroundings *around, vfloat radiance, vfloat range)
{
    vfloat metres = vf_max(range, vf_splat(0));
    vint piece = vi_min((vf_bits(metres + 2.0F) >> 23) - 128, vi_splat(DEPTH_PIECES - 1));
    vfloat depth = vf_fma(vf_from_bits(vi_lookup16(around->depth_slope, piece)), metres,
                          vf_from_bits(vi_lookup16(around->depth_offset, piece)));
    return weigh_radiance(halved_times(depth), radiance, vf_splat(around->air));
}
