// One lane, in plain C: the definition of each vector operation. Include simd.h, not this.
#pragma once

#include <math.h>

#define with_isa(name) name##_scalar

enum { LANES = 1 };
typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;
typedef bool vmask;
typedef bool vchoice; // a mask, made ready for vi_compress

// clang-format off

// Memory needs no alignment.
SIMD_INLINE vfloat vf_splat(float x)                  { return x; }
SIMD_INLINE vint   vi_splat(int32_t x)                { return x; }
SIMD_INLINE vfloat vf_load(const float *from)         { return *from; }
SIMD_INLINE vint   vi_load(const void *from)          { vint v; memcpy(&v, from, sizeof v); return v; }
SIMD_INLINE void   vf_store(float *to, vfloat v)      { *to = v; }
SIMD_INLINE void   vi_store(void *to, vint v)         { memcpy(to, &v, sizeof v); }
SIMD_INLINE void   vi_store_bytes(uint8_t *to, vint v) { *to = (uint8_t)v; } // of lanes in 0..255
SIMD_INLINE int32_t vi_first(vint v)                  { return v; }

// a * b + c, rounded once. Nothing else is ever fused.
SIMD_INLINE vfloat vf_fma(vfloat a, vfloat b, vfloat c) { return fmaf(a, b, c); }
// With a NaN on either side, or zeros on both, these give b.
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return a < b ? a : b; }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return a > b ? a : b; }
SIMD_INLINE vfloat vf_abs(vfloat a)           { return fabsf(a); }
SIMD_INLINE vfloat vf_sqrt(vfloat a)          { return sqrtf(a); }
SIMD_INLINE vfloat vf_floor(vfloat a)         { return floorf(a); }
SIMD_INLINE vint   vi_min(vint a, vint b)     { return a < b ? a : b; }
SIMD_INLINE vint   vi_max(vint a, vint b)     { return a > b ? a : b; }

// Toward zero, and to the nearest with ties to even. NaN and values out of range give INT32_MIN.
SIMD_INLINE vint   vf_truncate(vfloat a)  { return fabsf(a) < 0x1p31F ? (vint)a : INT32_MIN; }
SIMD_INLINE vint   vf_round(vfloat a)     { return vf_truncate(rintf(a)); }
SIMD_INLINE vfloat vi_to_float(vint a)    { return (vfloat)a; }
SIMD_INLINE vint   vf_bits(vfloat a)      { return vi_load(&a); }
SIMD_INLINE vfloat vf_from_bits(vint a)   { vfloat v; memcpy(&v, &a, sizeof v); return v; }

// False for NaN.
SIMD_INLINE vmask vf_less(vfloat a, vfloat b)       { return a < b; }
SIMD_INLINE vmask vf_less_equal(vfloat a, vfloat b) { return a <= b; }
SIMD_INLINE vmask vf_equal(vfloat a, vfloat b)      { return a == b; }
SIMD_INLINE vmask vi_less(vint a, vint b)           { return a < b; }
SIMD_INLINE vmask vi_equal(vint a, vint b)          { return a == b; }
SIMD_INLINE vmask vi_negative(vint a)               { return a < 0; }

SIMD_INLINE vmask    vm_and(vmask a, vmask b)     { return a && b; }
SIMD_INLINE vmask    vm_or(vmask a, vmask b)      { return a || b; }
SIMD_INLINE vmask    vm_and_not(vmask a, vmask b) { return a && !b; }
SIMD_INLINE unsigned vm_bits(vmask m)             { return m; } // lane i in bit i
SIMD_INLINE vmask    vm_from_bits(unsigned bits)  { return bits & 1; }
SIMD_INLINE bool     vm_any(vmask m)              { return m; }
SIMD_INLINE vfloat   vf_select(vmask m, vfloat yes, vfloat no) { return m ? yes : no; }
SIMD_INLINE vint     vi_select(vmask m, vint yes, vint no)     { return m ? yes : no; }

// table[index], for an index below 16.
SIMD_INLINE vint vi_lookup16(const int32_t table[16], vint index) { return table[index]; }
// The lane of `v` that `index` names, which is below LANES.
SIMD_INLINE vint vi_permute(vint v, vint index)                    { (void)index; return v; }
// Other lanes' memory may be written too, with what it held.
SIMD_INLINE void vi_store_where(int32_t *to, vmask m, vint v)      { *to = m ? v : *to; }
// clang-format on

// Those that end in 16 see a lane as two signed 16-bit halves. The first five work on each by itself, and wrap around.
#define ON_HALVES(a, b, result)                                         \
    vuint halves[2];                                                    \
    for (int i = 0; i < 2; i++) {                                       \
        int x = (int16_t)((a) >> 16 * i), y = (int16_t)((b) >> 16 * i); \
        halves[i] = (uint16_t)(result);                                 \
    }                                                                   \
    return (vint)(halves[1] << 16 | halves[0])
// clang-format off
SIMD_INLINE vint vi_add16(vint a, vint b)   { ON_HALVES(a, b, x + y); }
SIMD_INLINE vint vi_sub16(vint a, vint b)   { ON_HALVES(a, b, x - y); }
SIMD_INLINE vint vi_min16(vint a, vint b)   { ON_HALVES(a, b, x < y ? x : y); }
SIMD_INLINE vint vi_max16(vint a, vint b)   { ON_HALVES(a, b, x > y ? x : y); }
SIMD_INLINE vint vi_shift16(vint a, int by) { ON_HALVES(a, by * 0x10001, x >> y); }
SIMD_INLINE vint vi_low_twice(vint a)       { return (vint)((vuint)(a & 0xffff) * 0x10001U); } // the low half in both
// clang-format on
#undef ON_HALVES

// a.low * b.low + a.high * b.high.
SIMD_INLINE vint vi_dot16(vint a, vint b)
{
    return (vint)((vuint)((int16_t)a * (int16_t)b) + (vuint)((a >> 16) * (b >> 16)));
}

// For each half, a + (b - a) * weight / 32768, rounded to nearest and upward from a tie. All halves are in 0..32767.
SIMD_INLINE vint vi_mix16(vint a, vint b, vint weight)
{
    vint low = (a & 0xffff) + ((((b & 0xffff) - (a & 0xffff)) * (weight & 0xffff) + 0x4000) >> 15);
    vint high = (a >> 16) + ((((b >> 16) - (a >> 16)) * (weight >> 16) + 0x4000) >> 15);
    return high << 16 | low;
}

// These three load one, two and four 32-bit words from each lane's address, bit for bit. `out` gets a vector for each
// word, and then the same for a second row.
SIMD_INLINE void vi_load_words(Addresses from, vint *out)
{
    FOR_EACH_ROW (row, from)
        out[row] = word_at(from, 0, row);
}

SIMD_INLINE void vi_load_pairs(Addresses from, vint *out)
{
    FOR_EACH_ROW (row, from)
        memcpy(&out[2 * (size_t)row], address_at(from, 0, row), 2 * sizeof *out);
}

SIMD_INLINE void vf_load_records(Addresses from, vfloat *out)
{
    FOR_EACH_ROW (row, from)
        memcpy(&out[4 * (size_t)row], address_at(from, 0, row), 4 * sizeof *out);
}

// Stores each lane's two words, one pair after another.
SIMD_INLINE void vi_store_pairs(void *to, const vint in[2])
{
    memcpy(to, in, 2 * sizeof *in);
}

// Stores the three low bytes of each lane, 3 * LANES bytes in all.
SIMD_INLINE void vi_store_triples(uint8_t *to, vint v)
{
    memcpy(to, &v, 3);
}

SIMD_INLINE vchoice vm_choice(vmask m)
{
    return m;
}

// The lanes of `v` that `m` chooses, moved to the front in order. What the other lanes hold is not defined.
SIMD_INLINE vint vi_compress(vchoice m, vint v)
{
    (void)m;
    return v;
}

// For each lane, the number of the lowest lane with the same value.
SIMD_INLINE vint vi_first_equal(vint v)
{
    (void)v;
    return 0;
}

// For each lane that `m` chooses, how many it chooses before that one. What the other lanes hold is not defined.
SIMD_INLINE vint vm_ranks(vmask m)
{
    (void)m;
    return 0;
}

// LANES pixels of one row, from blocks that follow each other.
SIMD_INLINE vint vi_load_row(const uint32_t *from)
{
    return vi_load(from);
}
