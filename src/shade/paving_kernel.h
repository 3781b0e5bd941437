// What the steps that draw roads and other paving share. They paint from distances, in the mottle's deviations, so the
// heat balance decides how strongly each thing shows. Lengths are metres.
#pragma once

#include "shade/lighting_kernel.h"

enum { NO_PIECE = -1 };

// Of some kind of piece, the one whose kerb or edge each point is farthest within, or nearest to.
typedef struct Nearest {
    vint piece, road;
    vfloat within; // negative outside
} Nearest;

// Takes out of `left` the lanes that have the same piece as its first, and returns that piece.
SIMD_INLINE const RoadPiece *take_piece(const Roads *roads, vint pieces, unsigned *left, vmask *lanes)
{
    int32_t indices[LANES];
    vi_store(indices, pieces);
    const int32_t index = indices[__builtin_ctz(*left)];
    *lanes = vi_equal(pieces, vi_splat(index));
    *left &= ~vm_bits(*lanes);
    return &roads->pieces[index];
}

SIMD_INLINE unsigned lanes_with_piece(const Nearest *nearest)
{
    return vm_bits(vi_not_negative(nearest->piece));
}

// A vector of points on or near a road.
typedef struct OnRoad {
    vfloat along, aside; // by its mileage, and to its left
    vfloat half_width, lanes;
    vfloat half_pixel[2]; // along it and across
    Nearest nearest;
} OnRoad;

// All the paving around a vector of points.
typedef struct Paved {
    OnRoad way;     // among the roads that carry traffic
    Nearest other;  // the next of those, as at a junction
    Nearest yard;   // which lies under them
    vfloat footway; // how far within the outer edge of any pavement
} Paved;

// Vector `i` of a batch.
typedef struct GroundSpot {
    const Roads *roads;
    const GroundPoints *ground;
    int i;
    vfloat x, y; // in the terrain's frame
} GroundSpot;

// Some of a road's length, in one of its lanes or rows.
typedef struct Stint {
    vfloat along;    // from its middle
    vfloat draws[4]; // its own, from -0.5 to 0.5
} Stint;

SIMD_INLINE Stint find_stint(vint road, vfloat along, vfloat lane, float length, uint32_t salt)
{
    const vfloat number = vf_floor(along * (1 / length));
    const vuint key =
        (vuint)vf_truncate(number) * 0x9e3779b1U + ((vuint)road * 64U + (vuint)vf_truncate(lane)) * 0x7feb352dU;
    const vuint bits = scrambled(scrambled(key + salt));
    Stint stint = {.along = vf_fma(number + 0.5F, vf_splat(-length), along)};
    UNROLL
    for (int k = 0; k < 4; k++)
        stint.draws[k] = vi_to_float((vint)(bits >> 8 * k & 255U)) * (1.0F / 255) - 0.5F;
    return stint;
}

SIMD_INLINE void add_mark(Mottle *mottle, vfloat share, float dark, float dense)
{
    mottle->dark = vf_fma(share, vf_splat(dark), mottle->dark);
    mottle->dense = vf_fma(share, vf_splat(dense), mottle->dense);
}

SIMD_INLINE Mottle mottle_scaled(Mottle mottle, float factor)
{
    return (Mottle){mottle.dark * factor, mottle.dense * factor};
}

SIMD_INLINE Mottle mottle_mix(Mottle a, Mottle b, vfloat share)
{
    return (Mottle){vf_mix(a.dark, b.dark, share), vf_mix(a.dense, b.dense, share)};
}

SIMD_INLINE Mottle mottle_select(vmask mask, Mottle yes, Mottle no)
{
    return (Mottle){vf_select(mask, yes.dark, no.dark), vf_select(mask, yes.dense, no.dense)};
}

SIMD_INLINE vfloat one_if(vmask mask)
{
    return vf_select(mask, vf_splat(1), vf_splat(0));
}

// 1 while a feature of this size spans a pixel or two, and 0 once it is lost in one.
SIMD_INLINE vfloat still_shows(vfloat half_pixel, float size)
{
    return vf_clamp(vf_fma(half_pixel, vf_splat(-3 / size), vf_splat(1.5F)), 0, 1);
}

// The share of a pixel that lies past an edge, which its middle is `past`.
SIMD_INLINE vfloat edge_coverage(vfloat past, vfloat half_pixel)
{
    return vf_clamp(vf_fma(past, 0.5F / half_pixel, vf_splat(0.5F)), 0, 1);
}

// The same for a line whose middle is `offset` away, to either side.
SIMD_INLINE vfloat line_coverage(vfloat offset, float width, vfloat half_pixel)
{
    return band_coverage(vf_abs(offset), vf_splat(width / 2), half_pixel);
}

// The same for a line in the middle of each period. From afar it is their mean.
SIMD_INLINE vfloat stripe_coverage(vfloat place, float period, float width, vfloat half_pixel)
{
    const vfloat offset = vf_fma(vf_floor(place * (1 / period)) + 0.5F, vf_splat(-period), place);
    return vf_mix(vf_splat(width / period), line_coverage(offset, width, half_pixel),
                  still_shows(half_pixel, 2 * period));
}

// The same for a ring, whose middle is so far away along each of the directions of `half_pixel`.
SIMD_INLINE vfloat ring_coverage(vfloat along, vfloat aside, float radius, float width, const vfloat half_pixel[2])
{
    const vfloat distance = vf_sqrt(vf_fma(along, along, aside * aside)) + 1e-6F;
    const vfloat a = along * half_pixel[0], b = aside * half_pixel[1];
    return line_coverage(distance - radius, width, vf_sqrt(vf_fma(a, a, b * b)) / distance + 1e-6F);
}

// And for a disc, as its chord times its width.
SIMD_INLINE vfloat disc_coverage(vfloat along, vfloat aside, float radius, const vfloat half_pixel[2])
{
    const vfloat nearest = vf_max(vf_abs(along) - half_pixel[0], vf_splat(0));
    const vfloat half_chord = vf_sqrt(vf_max(vf_fma(-nearest, nearest, vf_splat(radius * radius)), vf_splat(0)));
    return band_coverage(vf_abs(aside), half_chord, half_pixel[1]) * line_coverage(along, 2 * radius, half_pixel[0]);
}

// Slabs that each have their own tone, and joints that hold dark dirt in places.
typedef struct Slabs {
    float size[2], joint;
    float tone;    // from the lightest to the darkest
    float stagger; // the share of its length by which each row is ahead of the last
} Slabs;

SIMD_INLINE void add_slabs(Mottle *mottle, const Slabs *slabs, Mottle grit, vint road, vfloat along, vfloat aside,
                           const vfloat half_pixel[2])
{
    const float *size = slabs->size;
    const vfloat row = vf_floor(aside * (1 / size[1]));
    along = vf_fma(row, vf_splat(slabs->stagger * size[0]), along);
    const Stint slab = find_stint(road, along, row, size[0], 3);
    const vfloat shows = still_shows(half_pixel[0], size[0]) * still_shows(half_pixel[1], size[1]);
    add_mark(mottle, slab.draws[0] * shows, slabs->tone, 0);
    add_mark(mottle, slab.draws[1] * shows, 0, slabs->tone);
    const vfloat joints = stripe_coverage(along + size[0] / 2, size[0], slabs->joint, half_pixel[0]) +
                          stripe_coverage(aside + size[1] / 2, size[1], slabs->joint, half_pixel[1]);
    add_mark(mottle, joints * vf_clamp(vf_fma(grit.dense, vf_splat(0.4F), vf_splat(0.75F)), 0.4F, 1), 7, 5);
}

// The fields that vary a road's surface.
typedef struct RoadGrain {
    Mottle grit;   // the ground's own
    Mottle streak; // drawn out along the road
    Mottle crack;
} RoadGrain;

// markings_kernel.c: adds the paint and the ironwork of each road's layout to `mottle`, which is that of its lanes, or
// replaces that for another layout. `to_divide` is the distance to the nearest line between two lanes, and `other` how
// far the points are within another road.
void per_isa(mark_roads)(const Roads *roads, const OnRoad *on, const RoadGrain *grain, vfloat to_divide, vfloat other,
                         Mottle *mottle);

// kerb_kernel.c: lays pavements and kerbs beside the carriageways, whose `mottle` it is given, and hides some sky at
// the kerbs. Returns the share of each pixel that all these cover.
vfloat per_isa(lay_pavements)(Lighting *lighting, const GroundSpot *spot, const Paved *paved, Mottle grit,
                              Mottle *mottle);
