// Value noise. One hash gives both fields at a lattice point, and they are blended together in 15 bits each.
#include "shade/mottle_kernel.h"

// Turns from one octave to the next, so that no two lattices line up: about z, and about a slanting axis.
static const Mat3 LEVEL_TURN = {{{0.8, -0.6, 0}, {0.6, 0.8, 0}, {0, 0, 1}}};
static const Mat3 SLANTING_TURN = {{{0.8, -0.36, 0.48}, {0.6, 0.48, -0.64}, {0, 0.8, 0.6}}};

// Odd, and far from simple ratios of each other.
static const uint32_t STRIDES[3] = {0x9e3779b1U, 0x7feb352dU, 0x846ca68bU};

typedef struct Octave {
    float to_cells[3][4]; // from an offset to the lattice, counted from the origin's cell
    uint32_t first[3];    // that cell times the strides
    float spacing, deviation;
} Octave;

static Octave make_octave(const Mat3 *turn, Vec3 origin, double spacing, float deviation, uint32_t seed)
{
    Octave octave = {.spacing = (float)spacing, .deviation = deviation};
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 row = vec3_scale(turn->row[axis], 1 / spacing);
        const double place = clamp_double(vec3_dot(row, origin) + 0.37, -0x1p60, 0x1p60), cell = floor(place);
        vec3_to_floats(row, octave.to_cells[axis]);
        octave.to_cells[axis][3] = (float)(place - cell);
        octave.first[axis] = ((uint32_t)(int64_t)cell + seed * STRIDES[2 - axis]) * STRIDES[axis];
    }
    return octave;
}

// The lattice points on both sides along one axis, and the second one's weight in both halves.
typedef struct Between {
    vuint sides[2];
    vint weight;
} Between;

SIMD_INLINE Between place_on_axis(const Octave *octave, int axis, vfloat3 offset)
{
    const vfloat place = vf3_affine(octave->to_cells[axis], offset), cell = vf_floor(place), part = place - cell;
    const vuint low = (vuint)vf_truncate(cell) * STRIDES[axis] + octave->first[axis];
    const vfloat eased = part * part * vf_fma(part, vf_splat(-2 * 32767.0F), vf_splat(3 * 32767.0F));
    return (Between){{low, low + STRIDES[axis]}, vi_low_twice(vf_truncate(eased) & 0x7fff)};
}

SIMD_INLINE vint blend_square(const Between *x, const Between *y, vuint layer)
{
    vint rows[2];
    UNROLL
    for (int j = 0; j < 2; j++) {
        const vuint row = y->sides[j] ^ layer;
        rows[j] = vi_mix16((vint)(scrambled(x->sides[0] ^ row) & 0x7fff7fffU),
                           (vint)(scrambled(x->sides[1] ^ row) & 0x7fff7fffU), x->weight);
    }
    return vi_mix16(rows[0], rows[1], y->weight);
}

// False if it shows nowhere, and so no finer one does.
SIMD_INLINE bool add_octave(bool is_solid, const Octave *octave, const vfloat3 offset[BATCH],
                            const vfloat per_size[BATCH], int count, Mottle mottle[BATCH], vfloat shown[BATCH])
{
    // A blend of even draws from 0 to 32767 has a deviation of that over the root of 12, times 0.862 for each axis.
    const float to_deviations = 3.4641F / 32767 / (is_solid ? 0.640F : 0.743F);
    bool shows = false;
    for (int i = 0; i < count; i++) {
        // Whole while its cells are two pixels wide, and gone when they are under one.
        const vfloat strength =
            vf_clamp(vf_fma(per_size[i], vf_splat(0.75F * octave->spacing), vf_splat(-0.5F)), 0, 1) * octave->deviation;
        if (!vm_any(vf_less(vf_splat(0), strength)))
            continue;
        shows = true;
        const Between x = place_on_axis(octave, 0, offset[i]), y = place_on_axis(octave, 1, offset[i]);
        vint both;
        if (is_solid) {
            const Between z = place_on_axis(octave, 2, offset[i]);
            both = vi_mix16(blend_square(&x, &y, z.sides[0]), blend_square(&x, &y, z.sides[1]), z.weight);
        } else {
            both = blend_square(&x, &y, (vuint)vi_splat(0));
        }
        const vfloat scale = strength * to_deviations;
        mottle[i].dark = vf_fma(vi_to_float((both & 0xffff) - 16384), scale, mottle[i].dark);
        mottle[i].dense = vf_fma(vi_to_float((both >> 16) - 16384), scale, mottle[i].dense);
        if (shown)
            shown[i] = vf_fma(strength, strength, shown[i]);
    }
    return shows;
}

void per_isa(find_mottle)(const Grain *grain, Vec3 origin, const vfloat3 offset[BATCH], const vfloat size[BATCH],
                          int count, Mottle mottle[BATCH], vfloat shown[BATCH])
{
    vfloat per_size[BATCH];
    ASSUME(count > 0);
    for (int i = 0; i < count; i++) {
        per_size[i] = 1.0F / size[i];
        mottle[i] = (Mottle){vf_splat(0), vf_splat(0)};
        if (shown)
            shown[i] = vf_splat(0);
    }
    Mat3 turn = MAT3_IDENTITY;
    double spacing = grain->coarsest;
    float deviation = grain->deviation;
    for (int number = 0; number < grain->octaves; number++) {
        turn = mat3_mul(grain->is_solid ? &SLANTING_TURN : &LEVEL_TURN, &turn);
        const Octave octave = make_octave(&turn, origin, spacing, deviation, grain->seed * 16 + (uint32_t)number);
        if (!(grain->is_solid ? add_octave(true, &octave, offset, per_size, count, mottle, shown)
                              : add_octave(false, &octave, offset, per_size, count, mottle, shown)))
            return;
        spacing /= OCTAVE_RATIO;
        deviation *= grain->falloff;
    }
}
