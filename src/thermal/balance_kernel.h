// A Balance at each pixel, in °C.
#pragma once

#include "simd/simd.h"
#include "thermal/balance.h"
#include "thermal/physics.h"

// How a surface differs from its material's mean at a point, in deviations. The two are independent.
typedef struct Mottle {
    vfloat dark;  // it absorbs more sun, is drier and emits more
    vfloat dense; // it stores more heat and water, and the air gets at it more
} Mottle;

// What reaches a point.
typedef struct Exposed {
    vfloat up;       // normal.z
    vfloat sun;      // kelvin of the beams, after their shadows
    vfloat sky_open; // the share of the sky before it that it sees
} Exposed;

// The kelvin of one beam. Without a normal, on leaves and blades over all of theirs.
SIMD_INLINE vfloat beam_on(const Beam *beam, const vfloat3 *normal)
{
    return normal ? vf_max(vf3_dot(*normal, vf3_splat(beam->toward)), vf_splat(0)) : vf_splat(beam->on_crown);
}

// Of all beams, in the open.
SIMD_INLINE vfloat balance_sun(const Balance *balance, const vfloat3 *normal)
{
    vfloat sum = vf_splat(0);
    FOR_EACH_LANE (spell, balance->lit)
        sum += beam_on(&balance->beams[spell], normal);
    return sum;
}

// The share of a beam that falls in the later `part` of its spell, from 0 to 1.
SIMD_INLINE vfloat beam_gathered(const Beam *beam, vfloat part)
{
    vfloat place = vf_clamp(part, 0, 1) * (float)SPELL_PARTS;
    vint whole = vi_min(vf_truncate(place), vi_splat(SPELL_PARTS - 1));
    return vf_mix(vf_from_bits(vi_lookup16(beam->gathered, whole)),
                  vf_from_bits(vi_lookup16(beam->gathered, whole + 1)), place - vi_to_float(whole));
}

// What is not `sunlit` absorbs no sunlight at all.
SIMD_INLINE vfloat balance_absorptivity(const Balance *balance, vfloat luminance, bool sunlit)
{
    if (!sunlit)
        return vf_splat(0);
    return vf_fma(vf_clamp(luminance, 0, 1), vf_splat(balance->absorptivity_span),
                  vf_splat(balance->absorptivity_black));
}

// Storage, moisture and the air matter as much as the surface is driven, and so less in the shade.
SIMD_INLINE vfloat uneven_kelvin(const Balance *balance, Mottle mottle, vfloat sun)
{
    const Unevenness *uneven = &balance->uneven;
    vfloat driven = vf_min(sun * (1 / (balance->level_sun + 1e-3F)), vf_splat(1.5F));
    return vf_fma(mottle.dark, vf_splat(uneven->dark), mottle.dense * uneven->dense) *
           vf_fma(driven - 1.0F, vf_splat(uneven->sunny), vf_splat(1));
}

SIMD_INLINE vfloat balance_temperature(const Balance *balance, Exposed exposed, vfloat absorptivity, Mottle mottle)
{
    vfloat hidden = vf_fma(exposed.up, vf_splat(0.5F), vf_splat(0.5F)) * (1.0F - exposed.sky_open);
    vfloat infrared = vf_fma(exposed.up, vf_splat(balance->per_up.infrared), vf_splat(balance->upright.infrared));
    vfloat light = vf_fma(exposed.up, vf_splat(balance->per_up.light), vf_splat(balance->upright.light));
    infrared = vf_fma(hidden, vf_splat(balance->covered.infrared), infrared);
    light = vf_fma(hidden, vf_splat(balance->covered.light), light) + exposed.sun;
    absorptivity *= vf_max(vf_fma(mottle.dark, vf_splat(balance->uneven.absorbed), vf_splat(1)), vf_splat(0));

    vfloat departure = vf_fma(absorptivity, light, infrared) + uneven_kelvin(balance, mottle, exposed.sun);
    vfloat bent = vf_clamp(departure, -balance->bend_limit, balance->bend_limit);
    return vf_fma(departure, vf_fma(bent, vf_splat(-balance->bend), vf_splat(1)), vf_splat(balance->level));
}

// With `flux` in W/m² more. Beside a fire the rise is far from linear, as the surface's own emission grows.
SIMD_INLINE vfloat balance_warmed(const Balance *balance, vfloat celsius, vfloat flux)
{
    const float sigma = (float)STEFAN_BOLTZMANN, per_flux = balance->per_flux;
    const vfloat kelvin = vf_max(celsius + (float)KELVIN_AT_0_CELSIUS, vf_splat(1));
    // Newton's method, from the lesser of the linear rise and that of the fourth power alone. Both are too high.
    vfloat rise = vf_min(flux * per_flux, vf_sqrt(vf_sqrt(vf_max(flux, vf_splat(0)) * (1 / sigma))));
    for (int round = 0; round < 3; round++) {
        vfloat beyond = rise * rise * vf_fma(vf_fma(kelvin, vf_splat(4), rise), rise, 6.0F * kelvin * kelvin);
        vfloat growth = 4.0F * rise * vf_fma(vf_fma(kelvin, vf_splat(3), rise), rise, 3.0F * kelvin * kelvin);
        vfloat excess = vf_fma(vf_fma(beyond, vf_splat(sigma), -flux), vf_splat(per_flux), rise);
        rise -= excess / vf_fma(vf_max(growth, vf_splat(0)), vf_splat(sigma * per_flux), vf_splat(1));
    }
    return celsius + rise;
}
