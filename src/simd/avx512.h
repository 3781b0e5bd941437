// Sixteen lanes on AVX-512 (F, CD, BW, DQ and VL). scalar.h defines the operations. Include simd.h, not this.
#pragma once

#include <immintrin.h>

#define with_isa(name) name##_avx512

enum { LANES = 16 };
typedef float vfloat __attribute__((vector_size(64)));
typedef int32_t vint __attribute__((vector_size(64)));
typedef uint32_t vuint __attribute__((vector_size(64)));
typedef __mmask16 vmask, vchoice;

#define RAW(v) ((__m512i)(v))

// clang-format off
SIMD_INLINE vfloat  vf_splat(float x)                   { return _mm512_set1_ps(x); }
SIMD_INLINE vint    vi_splat(int32_t x)                 { return (vint)_mm512_set1_epi32(x); }
SIMD_INLINE vfloat  vf_load(const float *from)          { return _mm512_loadu_ps(from); }
SIMD_INLINE vint    vi_load(const void *from)           { return (vint)_mm512_loadu_si512(from); }
SIMD_INLINE void    vf_store(float *to, vfloat v)       { _mm512_storeu_ps(to, v); }
SIMD_INLINE void    vi_store(void *to, vint v)          { _mm512_storeu_si512(to, RAW(v)); }
SIMD_INLINE void    vi_store_bytes(uint8_t *to, vint v) { _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8(RAW(v))); }
SIMD_INLINE int32_t vi_first(vint v)                    { return v[0]; }

SIMD_INLINE vfloat vf_fma(vfloat a, vfloat b, vfloat c) { return _mm512_fmadd_ps(a, b, c); }
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return _mm512_min_ps(a, b); }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return _mm512_max_ps(a, b); }
SIMD_INLINE vfloat vf_abs(vfloat a)           { return _mm512_abs_ps(a); }
SIMD_INLINE vfloat vf_sqrt(vfloat a)          { return _mm512_sqrt_ps(a); }
SIMD_INLINE vfloat vf_floor(vfloat a)         { return _mm512_floor_ps(a); }
SIMD_INLINE vint   vi_min(vint a, vint b)     { return (vint)_mm512_min_epi32(RAW(a), RAW(b)); }
SIMD_INLINE vint   vi_max(vint a, vint b)     { return (vint)_mm512_max_epi32(RAW(a), RAW(b)); }

SIMD_INLINE vint   vf_truncate(vfloat a) { return (vint)_mm512_cvttps_epi32(a); }
SIMD_INLINE vint   vf_round(vfloat a)    { return (vint)_mm512_cvtps_epi32(a); }
SIMD_INLINE vfloat vi_to_float(vint a)   { return _mm512_cvtepi32_ps(RAW(a)); }
SIMD_INLINE vint   vf_bits(vfloat a)     { return (vint)a; }
SIMD_INLINE vfloat vf_from_bits(vint a)  { return (vfloat)a; }

SIMD_INLINE vmask vf_less(vfloat a, vfloat b)       { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
SIMD_INLINE vmask vf_less_equal(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
SIMD_INLINE vmask vf_equal(vfloat a, vfloat b)      { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
SIMD_INLINE vmask vi_less(vint a, vint b)           { return _mm512_cmpgt_epi32_mask(RAW(b), RAW(a)); }
SIMD_INLINE vmask vi_equal(vint a, vint b)          { return _mm512_cmpeq_epi32_mask(RAW(a), RAW(b)); }
SIMD_INLINE vmask vi_negative(vint a)               { return _mm512_movepi32_mask(RAW(a)); }

SIMD_INLINE vmask    vm_and(vmask a, vmask b)     { return a & b; }
SIMD_INLINE vmask    vm_or(vmask a, vmask b)      { return a | b; }
SIMD_INLINE vmask    vm_and_not(vmask a, vmask b) { return (vmask)(a & ~b); }
SIMD_INLINE unsigned vm_bits(vmask m)             { return m; }
SIMD_INLINE vmask    vm_from_bits(unsigned bits)  { return (vmask)bits; }
SIMD_INLINE bool     vm_any(vmask m)              { return m; }
SIMD_INLINE vfloat   vf_select(vmask m, vfloat yes, vfloat no) { return _mm512_mask_blend_ps(m, no, yes); }
SIMD_INLINE vint     vi_select(vmask m, vint yes, vint no)     { return (vint)_mm512_mask_blend_epi32(m, RAW(no), RAW(yes)); }

SIMD_INLINE vint vi_lookup16(const int32_t table[16], vint index)  { return (vint)_mm512_permutexvar_epi32(RAW(index), RAW(vi_load(table))); }
SIMD_INLINE vint vi_permute(vint v, vint index)                    { return (vint)_mm512_permutexvar_epi32(RAW(index), RAW(v)); }
SIMD_INLINE void vi_store_where(int32_t *to, vmask m, vint v)      { _mm512_mask_storeu_epi32(to, m, RAW(v)); }

SIMD_INLINE vint vi_add16(vint a, vint b)   { return (vint)_mm512_add_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_sub16(vint a, vint b)   { return (vint)_mm512_sub_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_min16(vint a, vint b)   { return (vint)_mm512_min_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_max16(vint a, vint b)   { return (vint)_mm512_max_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_shift16(vint a, int by) { return (vint)_mm512_srai_epi16(RAW(a), (uint8_t)by); }
SIMD_INLINE vint vi_low_twice(vint a)       { return (vint)_mm512_shuffle_epi8(RAW(a), _mm512_set4_epi32(0x0d0c0d0c, 0x09080908, 0x05040504, 0x01000100)); }
SIMD_INLINE vint vi_dot16(vint a, vint b)   { return (vint)_mm512_madd_epi16(RAW(a), RAW(b)); }
// clang-format on

SIMD_INLINE vint vi_mix16(vint a, vint b, vint weight)
{
    return (vint)_mm512_add_epi16(RAW(a), _mm512_mulhrs_epi16(_mm512_sub_epi16(RAW(b), RAW(a)), RAW(weight)));
}

SIMD_INLINE void vi_store_triples(uint8_t *to, vint v)
{
    const __m512i bytes = _mm512_broadcast_i32x4(_mm_setr_epi32(0x04020100, 0x09080605, 0x0e0d0c0a, 0));
    const vint words = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    __m512i packed = _mm512_permutexvar_epi32(RAW(words), _mm512_shuffle_epi8(RAW(v), bytes));
    _mm256_storeu_si256((void *)to, _mm512_castsi512_si256(packed));
    _mm_storeu_si128((void *)(to + 32), _mm512_extracti32x4_epi32(packed, 2));
}

// Masked broadcasts, which beat the gather instruction on AMD cores and on Intel's with the Downfall microcode.
SIMD_INLINE void vi_load_words(Addresses from, vint *out)
{
    __m512i fours[2][4]; // each holds its words four times over
    UNROLL
    for (int i = 0; i < LANES; i++)
        FOR_EACH_ROW (row, from)
            fours[row][i / 4] =
                i % 4 ? _mm512_mask_set1_epi32(fours[row][i / 4], (vmask)(0x1111 << i % 4), word_at(from, i, row))
                      : _mm512_set1_epi32(word_at(from, i, row));
    FOR_EACH_ROW (row, from)
        out[row] = vi_select(0xff00, vi_select(0xf0f0, (vint)fours[row][3], (vint)fours[row][2]),
                             vi_select(0xf0f0, (vint)fours[row][1], (vint)fours[row][0]));
}

SIMD_INLINE void vi_load_pairs(Addresses from, vint *out)
{
    __m512i fours[2][4]; // each holds its pairs twice over
    UNROLL
    for (int i = 0; i < LANES; i++)
        FOR_EACH_ROW (row, from)
            fours[row][i / 4] =
                i % 4 ? _mm512_mask_set1_epi64(fours[row][i / 4], (__mmask8)(0x11 << i % 4), pair_at(from, i, row))
                      : _mm512_set1_epi64(pair_at(from, i, row));
    const vint even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    FOR_EACH_ROW (row, from) {
        __m512i low = _mm512_mask_blend_epi64(0xf0, fours[row][0], fours[row][1]),
                high = _mm512_mask_blend_epi64(0xf0, fours[row][2], fours[row][3]);
        *out++ = (vint)_mm512_permutex2var_epi32(low, RAW(even), high);
        *out++ = (vint)_mm512_permutex2var_epi32(low, RAW(even + 1), high);
    }
}

// Transposes the 4x4 matrix in each 128-bit quarter.
SIMD_INLINE void transpose_quarters(const vfloat in[4], vfloat out[4])
{
    vfloat low01 = _mm512_unpacklo_ps(in[0], in[1]), low23 = _mm512_unpacklo_ps(in[2], in[3]);
    vfloat high01 = _mm512_unpackhi_ps(in[0], in[1]), high23 = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = (vfloat)_mm512_unpacklo_epi64(RAW(low01), RAW(low23));
    out[1] = (vfloat)_mm512_unpackhi_epi64(RAW(low01), RAW(low23));
    out[2] = (vfloat)_mm512_unpacklo_epi64(RAW(high01), RAW(high23));
    out[3] = (vfloat)_mm512_unpackhi_epi64(RAW(high01), RAW(high23));
}

SIMD_INLINE void vf_load_records(Addresses from, vfloat *out)
{
    vfloat fours[2][4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        FOR_EACH_ROW (row, from) {
            __m512i four = _mm512_castsi128_si512(_mm_loadu_si128(address_at(from, i, row)));
            four = _mm512_inserti32x4(four, _mm_loadu_si128(address_at(from, i + 4, row)), 1);
            four = _mm512_inserti32x4(four, _mm_loadu_si128(address_at(from, i + 8, row)), 2);
            fours[row][i] = (vfloat)_mm512_inserti32x4(four, _mm_loadu_si128(address_at(from, i + 12, row)), 3);
        }
    }
    FOR_EACH_ROW (row, from)
        transpose_quarters(fours[row], &out[4 * (size_t)row]);
}

SIMD_INLINE vchoice vm_choice(vmask m)
{
    return m;
}

// The zeroing form would wait for its destination on AMD cores.
SIMD_INLINE vint vi_compress(vchoice m, vint v)
{
    return (vint)_mm512_mask_compress_epi32(RAW(v), m, RAW(v));
}

SIMD_INLINE vint vi_first_equal(vint v)
{
    const vint own = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    vint equal = (vint)_mm512_conflict_epi32(RAW(v)) | own;
    return 31 ^ (vint)_mm512_lzcnt_epi32(RAW(equal & -equal));
}

SIMD_INLINE vint vm_ranks(vmask m)
{
    return (vint)_mm512_maskz_expand_epi32(m, RAW(((vint){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})));
}

SIMD_INLINE vint vi_load_row(const uint32_t *from)
{
    __m512i row = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from));
    row = _mm512_inserti32x4(row, _mm_loadu_si128((const void *)(from + 16)), 1);
    row = _mm512_inserti32x4(row, _mm_loadu_si128((const void *)(from + 32)), 2);
    return (vint)_mm512_inserti32x4(row, _mm_loadu_si128((const void *)(from + 48)), 3);
}

#undef RAW
