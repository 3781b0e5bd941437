// The vector layer. A file named *_kernel.c is compiled once for each back end, over one of the headers below.
//
// vfloat, vint and vuint hold LANES values of 32 bits and take C's arithmetic, bitwise and shift operators, also with a
// scalar on one side. A vmask holds a truth value for each lane. scalar.h states what each operation does; the other
// back ends give exactly its bits, lane by lane. So a kernel's result is the same everywhere as long as no lane's value
// depends on which other values share its vector.
#pragma once

#include "base/invariants.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SIMD_INLINE static inline __attribute__((always_inline))
#define SIMD_APART static __attribute__((noinline)) // a long loop, which is better off with registers of its own
#define UNROLL _Pragma("GCC unroll 16")

#include "simd/addresses.h"

#if defined(SIMD_AVX512)
#include "simd/avx512.h"
#elif defined(SIMD_AVX2)
#include "simd/avx2.h"
#elif defined(SIMD_NEON)
#include "simd/neon.h"
#else
#include "simd/scalar.h"
#endif

// The kernels that draw and shade are compiled a second time with INSPECT set to 1, for inspect/ to look into them.
// What it needs stands behind `if (INSPECT && ...)`, so an ordinary frame runs none of it and a formula still stands
// once.
#ifndef INSPECT
#define INSPECT 0
#endif

// A kernel's exported name in this compilation. In lower case, since clang-format breaks up calls through a capital
// one.
#if INSPECT
#define per_isa(name) with_isa(name##_inspect)
#else
#define per_isa(name) with_isa(name)
#endif

// A vector of pixels is a block: 1x1, 4x1, 4x2 or 4x4, row by row.
enum { BLOCK_WIDTH = LANES < 4 ? LANES : 4, BLOCK_HEIGHT = LANES / BLOCK_WIDTH, ALL_LANES = (1 << LANES) - 1 };

// For each set bit of `bits`, from the lowest.
#define FOR_EACH_LANE(lane, bits)                                                                                   \
    for (unsigned lane##_left = (bits), lane; lane##_left && ((lane) = (unsigned)__builtin_ctz(lane##_left), true); \
         lane##_left &= lane##_left - 1)

// 0, 1, 2...
SIMD_INLINE vint vi_lane_numbers(void)
{
    static const int32_t NUMBERS[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(NUMBERS);
}

// The lanes below `count`.
SIMD_INLINE vmask vm_first(int count)
{
    return vi_less(vi_lane_numbers(), vi_splat(count));
}

// NaN gives `low`.
SIMD_INLINE vfloat vf_clamp(vfloat x, float low, float high)
{
    return vf_min(vf_max(x, vf_splat(low)), vf_splat(high));
}

// a * (1 - k) + b * k, exactly a at k = 0.
SIMD_INLINE vfloat vf_mix(vfloat a, vfloat b, vfloat k)
{
    return vf_fma(b - a, k, a);
}

// x with its sign flipped where `sign` is negative.
SIMD_INLINE vfloat vf_times_sign(vfloat x, vfloat sign)
{
    return vf_from_bits(vf_bits(x) ^ (vf_bits(sign) & INT32_MIN));
}

// log2 of a positive normal number, within 0.0002 and exact at powers of two.
SIMD_INLINE vfloat vf_log2(vfloat x)
{
    vfloat exponent = vi_to_float((vf_bits(x) >> 23) - 127);
    vfloat f = vf_from_bits((vf_bits(x) & 0x7fffff) | 0x3f800000) - 1.0F;
    vfloat bulge = vf_fma(vf_fma(f, vf_splat(0.080308F), vf_splat(-0.236693F)), f, vf_splat(0.438073F));
    return vf_fma(vf_fma(-f, f, f), bulge, exponent + f);
}

// The least and greatest lane, of values that are not NaN.
SIMD_INLINE float vf_least(vfloat v)
{
    UNROLL
    for (int step = LANES / 2; step; step /= 2)
        v = vf_min(v, vf_from_bits(vi_permute(vf_bits(v), vi_lane_numbers() ^ step)));
    float lanes[LANES];
    vf_store(lanes, v);
    return lanes[0];
}

SIMD_INLINE float vf_greatest(vfloat v)
{
    return -vf_least(-v);
}

SIMD_INLINE Addresses addresses_of(const void *base, const uint32_t indices[LANES], size_t stride)
{
    __asm__("" : "+r"(indices)); // reloading is cheaper than the lane extractions that compilers would use
    return (Addresses){base, indices, stride, .rows = 1};
}

// Those, and the ones `row_bytes` further on.
SIMD_INLINE Addresses two_rows(Addresses addresses, size_t row_bytes)
{
    addresses.rows = 2;
    addresses.row_bytes = row_bytes;
    return addresses;
}

SIMD_INLINE vint vi_gather(const uint32_t *base, vint index)
{
    uint32_t indices[LANES];
    vi_store(indices, index);
    vi_load_words(addresses_of(base, indices, sizeof *base), &index);
    return index;
}

SIMD_INLINE void vf_gather_records(const void *base, vint index, size_t stride, vfloat out[4])
{
    uint32_t indices[LANES];
    vi_store(indices, index);
    vf_load_records(addresses_of(base, indices, stride), out);
}

// `x`, or NaN where `sign` is negative. That loses every comparison, and needs no mask.
SIMD_INLINE vfloat vf_unless_negative(vfloat x, vint sign)
{
    return vf_from_bits(vf_bits(x) | sign >> 31);
}

SIMD_INLINE vmask vi_not_negative(vint v)
{
    return vi_negative(~v);
}

// These start to bring a line, or some bytes, into the cache. They need not exist.
SIMD_INLINE void prefetch_past(const void *from, size_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)from + offset)); // NOLINT(performance-no-int-to-ptr)
}

SIMD_INLINE void prefetch(const void *from, size_t bytes)
{
    UNROLL
    for (size_t byte = 0; byte < bytes; byte += 64)
        prefetch_past(from, byte);
}

// Two values of 16 signed bits in one lane.
SIMD_INLINE vint vi_pack16(vint low, vint high)
{
    return (vint)((vuint)high << 16) | (low & 0xffff);
}

// Puts the lanes that `chosen` has at list[count] and on, and anything in the vector's room after them.
SIMD_INLINE void vi_append(void *list, int count, vchoice chosen, vint v)
{
    vi_store((int32_t *)list + count, vi_compress(chosen, v));
}

SIMD_INLINE int vm_count(vmask m)
{
    return __builtin_popcountll(vm_bits(m));
}

typedef struct vfloat3 {
    vfloat x, y, z;
} vfloat3;

SIMD_INLINE vfloat3 vf3_splat(const float xyz[3])
{
    return (vfloat3){vf_splat(xyz[0]), vf_splat(xyz[1]), vf_splat(xyz[2])};
}

SIMD_INLINE vfloat3 vf3_sub(vfloat3 a, vfloat3 b)
{
    return (vfloat3){a.x - b.x, a.y - b.y, a.z - b.z};
}

SIMD_INLINE vfloat3 vf3_scale(vfloat3 a, vfloat k)
{
    return (vfloat3){a.x * k, a.y * k, a.z * k};
}

// a * k + b
SIMD_INLINE vfloat3 vf3_fma(vfloat3 a, vfloat k, vfloat3 b)
{
    return (vfloat3){vf_fma(a.x, k, b.x), vf_fma(a.y, k, b.y), vf_fma(a.z, k, b.z)};
}

SIMD_INLINE vfloat vf3_dot(vfloat3 a, vfloat3 b)
{
    return vf_fma(a.x, b.x, vf_fma(a.y, b.y, a.z * b.z));
}

SIMD_INLINE vfloat3 vf3_cross(vfloat3 a, vfloat3 b)
{
    return (vfloat3){vf_fma(a.y, b.z, -(a.z * b.y)), vf_fma(a.z, b.x, -(a.x * b.z)), vf_fma(a.x, b.y, -(a.y * b.x))};
}

// Never 0, so that dividing by it leaves the zero vector zero.
SIMD_INLINE vfloat vf3_safe_length(vfloat3 a)
{
    return vf_sqrt(vf_max(vf3_dot(a, a), vf_splat(1e-36F)));
}

// One row of an affine map applied to points: row[0] x + row[1] y + row[2] z + row[3].
SIMD_INLINE vfloat vf3_affine(const float row[4], vfloat3 p)
{
    return vf_fma(vf_splat(row[0]), p.x,
                  vf_fma(vf_splat(row[1]), p.y, vf_fma(vf_splat(row[2]), p.z, vf_splat(row[3]))));
}

SIMD_INLINE vfloat3 vf3_transform_point(const float rows[3][4], vfloat3 p)
{
    return (vfloat3){vf3_affine(rows[0], p), vf3_affine(rows[1], p), vf3_affine(rows[2], p)};
}

SIMD_INLINE vfloat3 vf3_transform_direction(const float rows[3][4], vfloat3 d)
{
    return (vfloat3){vf3_dot(vf3_splat(rows[0]), d), vf3_dot(vf3_splat(rows[1]), d), vf3_dot(vf3_splat(rows[2]), d)};
}

SIMD_INLINE vfloat3 vf3_abs(vfloat3 a)
{
    return (vfloat3){vf_abs(a.x), vf_abs(a.y), vf_abs(a.z)};
}

SIMD_INLINE vfloat3 vf3_load(const float *x, const float *y, const float *z)
{
    return (vfloat3){vf_load(x), vf_load(y), vf_load(z)};
}

// Each lane's column and row within a block.
SIMD_INLINE vint vi_block_x(void)
{
    return vi_lane_numbers() & (BLOCK_WIDTH - 1);
}

SIMD_INLINE vint vi_block_y(void)
{
    return vi_lane_numbers() >> 2;
}

SIMD_INLINE float vf_first(vfloat v)
{
    float lanes[LANES];
    vf_store(lanes, v);
    return lanes[0];
}
