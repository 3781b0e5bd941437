#include "base/noise.h"

#include "base/hash.h"
#include "base/maths.h"

// One of the four lattice points around a place.
typedef struct Corner {
    uint64_t bits;
    double x, y; // from it to the place
    double weight;
} Corner;

// Its first two derivatives vanish at 0 and 1, so that lit slopes show no creases.
static double fade(double k)
{
    return k * k * k * (10 + k * (6 * k - 15));
}

// Faster than floor, which is a call on plain x86-64.
static int64_t round_down(double x)
{
    int64_t whole = (int64_t)x;
    return whole - (x < (double)whole);
}

static inline void find_corners(uint64_t seed, double x, double y, uint64_t mask, Corner corners[4])
{
    int64_t column = round_down(x), row = round_down(y);
    double u = x - (double)column, v = y - (double)row, east = fade(u), north = fade(v);
    uint64_t key = hash_mix(seed);
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++) {
        unsigned i = k % 2, j = k / 2;
        uint64_t place =
            (((uint64_t)column + i) & mask) * 0x9e3779b97f4a7c15U + (((uint64_t)row + j) & mask) * 0xc2b2ae3d27d4eb4fU;
        corners[k] = (Corner){hash_mix(key + place), u - i, v - j, (i ? east : 1 - east) * (j ? north : 1 - north)};
    }
}

// The index-th of four independent numbers in -1..1.
static double draw(const Corner *corner, int index)
{
    return (int)(corner->bits >> 16 * index & 0xffff) * (2.0 / 0xffff) - 1;
}

// Each corner has a random slope and a random value. Slopes alone would leave a zero at every lattice point, and
// values alone a peak or a pit.
static inline double blend_planes(uint64_t seed, double x, double y, uint64_t mask)
{
    Corner corners[4];
    find_corners(seed, x, y, mask, corners);
    double sum = 0;
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        const Corner *corner = &corners[k];
        sum += corner->weight *
               (0.4 * draw(corner, 0) + 1.3 * (draw(corner, 1) * corner->x + draw(corner, 2) * corner->y));
    }
    return clamp_double(sum, -1, 1);
}

double noise_value(uint64_t seed, double x, double y)
{
    return blend_planes(seed, x, y, UINT64_MAX);
}

double noise_tiled(uint64_t seed, double x, double y, unsigned period)
{
    return blend_planes(seed, x, y, period - 1);
}

double noise_fractal(uint64_t seed, double x, double y, int octaves, double gain)
{
    double sum = 0, strength = 1;
    for (int octave = 0; octave < octaves; octave++) {
        sum += strength * noise_value(hash_combine(seed, (uint64_t)octave), x, y);
        strength *= gain;
        // Turned by 37 degrees and shifted, so that no two lattices line up.
        double turned = 1.6 * x - 1.2 * y + 0.37;
        y = 1.2 * x + 1.6 * y + 0.71;
        x = turned;
    }
    return sum;
}

// Within 0.02 of the cosine, for a fraction of its cost.
static double cosine_like(double turns)
{
    return 2 * smooth_step(0, 0.5, fabs(turns - (double)round_down(turns) - 0.5)) - 1;
}

double noise_stripes(uint64_t seed, double x, double y, const double wave[2])
{
    Corner corners[4];
    find_corners(seed, x, y, UINT64_MAX, corners);
    double sum = 0;
    for (int k = 0; k < 4; k++) {
        const Corner *corner = &corners[k];
        sum += corner->weight * cosine_like(wave[0] * (corner->x + 0.5 * draw(corner, 0)) +
                                            wave[1] * (corner->y + 0.5 * draw(corner, 1)));
    }
    return sum;
}
