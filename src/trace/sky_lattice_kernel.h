// Reads a SkyLattice for a vector of points.
#pragma once

#include "simd/simd.h"
#include "trace/sky_lattice.h"

// From 0 to 1. `triangle` is negative for the back, and `second` and `third` are its corners' shares of the point.
SIMD_INLINE vfloat read_sky_lattice(const SkyLattice *lattice, vint triangle, vfloat second, vfloat third)
{
    uint32_t places[2][LANES];
    vint header[2];
    vi_store(places[0], triangle & INT32_MAX);
    vi_load_pairs(addresses_of(lattice->triangles, places[0], sizeof(TriangleLattice)), header);
    const vint columns = header[1] & 255, rows = header[1] >> 8 & 255, corner = header[1] >> 16;
    const vmask from_first = vi_equal(corner, vi_splat(0)), from_second = vi_equal(corner, vi_splat(1));
    const vfloat first = 1.0F - second - third;
    vfloat u = vf_clamp(vf_select(from_first, second, vf_select(from_second, third, first)), 0, 1);
    vfloat v = vf_clamp(vf_select(from_first, third, vf_select(from_second, first, second)), 0, 1);
    const vfloat within = 0.9999F / vf_max(u + v, vf_splat(1));
    u *= within * vi_to_float(columns);
    v *= within * vi_to_float(rows);

    const vint column = vf_truncate(u), row = vf_truncate(v), place = header[0] + row * (columns + 1) + column;
    vi_store(places[0], place);
    vi_store(places[1], place + columns + 1);
    vfloat values[2][2];
    UNROLL
    for (int k = 0; k < 2; k++) {
        vint pair;
        vi_load_words(addresses_of(lattice->values, places[k], sizeof(Outlook)), &pair);
        pair = vi_select(vi_negative(triangle), pair >> 8, pair);
        values[k][0] = vi_to_float(pair & 255);
        values[k][1] = vi_to_float(pair >> 16 & 255);
    }
    // A cell is two triangles, so that one cell is just the triangle itself.
    u -= vi_to_float(column);
    v -= vi_to_float(row);
    const vfloat beyond = vf_max(u + v - 1.0F, vf_splat(0)), origin = values[0][0];
    const vfloat twist = (values[1][1] - values[1][0]) - (values[0][1] - origin);
    return vf_fma(twist, beyond, vf_fma(values[0][1] - origin, u, vf_fma(values[1][0] - origin, v, origin))) *
           (1.0F / 255);
}
