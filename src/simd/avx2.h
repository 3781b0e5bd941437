// Eight lanes on AVX2 with FMA. scalar.h defines the operations. Include simd.h, not this.
#pragma once

#include <immintrin.h>

#define with_isa(name) name##_avx2

enum { LANES = 8 };
typedef float vfloat __attribute__((vector_size(32)));
typedef int32_t vint __attribute__((vector_size(32)));
typedef uint32_t vuint __attribute__((vector_size(32)));
typedef __m256 vmask; // each lane's sign
typedef vint vchoice; // the chosen lanes' numbers

#define RAW(v) ((__m256i)(v))

// clang-format off
SIMD_INLINE vfloat  vf_splat(float x)             { return _mm256_set1_ps(x); }
SIMD_INLINE vint    vi_splat(int32_t x)           { return (vint)_mm256_set1_epi32(x); }
SIMD_INLINE vfloat  vf_load(const float *from)    { return _mm256_loadu_ps(from); }
SIMD_INLINE vint    vi_load(const void *from)     { return (vint)_mm256_loadu_si256(from); }
SIMD_INLINE void    vf_store(float *to, vfloat v) { _mm256_storeu_ps(to, v); }
SIMD_INLINE void    vi_store(void *to, vint v)    { _mm256_storeu_si256(to, RAW(v)); }
SIMD_INLINE int32_t vi_first(vint v)              { return v[0]; }

SIMD_INLINE vfloat vf_fma(vfloat a, vfloat b, vfloat c) { return _mm256_fmadd_ps(a, b, c); }
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return _mm256_min_ps(a, b); }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return _mm256_max_ps(a, b); }
SIMD_INLINE vfloat vf_abs(vfloat a)           { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a); }
SIMD_INLINE vfloat vf_sqrt(vfloat a)          { return _mm256_sqrt_ps(a); }
SIMD_INLINE vfloat vf_floor(vfloat a)         { return _mm256_floor_ps(a); }
SIMD_INLINE vint   vi_min(vint a, vint b)     { return (vint)_mm256_min_epi32(RAW(a), RAW(b)); }
SIMD_INLINE vint   vi_max(vint a, vint b)     { return (vint)_mm256_max_epi32(RAW(a), RAW(b)); }

SIMD_INLINE vint   vf_truncate(vfloat a) { return (vint)_mm256_cvttps_epi32(a); }
SIMD_INLINE vint   vf_round(vfloat a)    { return (vint)_mm256_cvtps_epi32(a); }
SIMD_INLINE vfloat vi_to_float(vint a)   { return _mm256_cvtepi32_ps(RAW(a)); }
SIMD_INLINE vint   vf_bits(vfloat a)     { return (vint)a; }
SIMD_INLINE vfloat vf_from_bits(vint a)  { return (vfloat)a; }

SIMD_INLINE vmask vf_less(vfloat a, vfloat b)       { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
SIMD_INLINE vmask vf_less_equal(vfloat a, vfloat b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
SIMD_INLINE vmask vf_equal(vfloat a, vfloat b)      { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
SIMD_INLINE vmask vi_less(vint a, vint b)           { return (vmask)_mm256_cmpgt_epi32(RAW(b), RAW(a)); }
SIMD_INLINE vmask vi_equal(vint a, vint b)          { return (vmask)_mm256_cmpeq_epi32(RAW(a), RAW(b)); }
SIMD_INLINE vmask vi_negative(vint a)               { return (vmask)a; }

SIMD_INLINE vmask    vm_and(vmask a, vmask b)     { return _mm256_and_ps(a, b); }
SIMD_INLINE vmask    vm_or(vmask a, vmask b)      { return _mm256_or_ps(a, b); }
SIMD_INLINE vmask    vm_and_not(vmask a, vmask b) { return _mm256_andnot_ps(b, a); }
SIMD_INLINE unsigned vm_bits(vmask m)             { return (unsigned)_mm256_movemask_ps(m); }
SIMD_INLINE bool     vm_any(vmask m)              { return _mm256_movemask_ps(m); }
SIMD_INLINE vfloat   vf_select(vmask m, vfloat yes, vfloat no) { return _mm256_blendv_ps(no, yes, m); }
SIMD_INLINE vint     vi_select(vmask m, vint yes, vint no)     { return (vint)vf_select(m, (vfloat)yes, (vfloat)no); }

SIMD_INLINE vint vi_permute(vint v, vint index)               { return (vint)_mm256_permutevar8x32_epi32(RAW(v), RAW(index)); }
SIMD_INLINE void vi_store_where(int32_t *to, vmask m, vint v) { vi_store(to, vi_select(m, v, vi_load(to))); }

SIMD_INLINE vint vi_add16(vint a, vint b)   { return (vint)_mm256_add_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_sub16(vint a, vint b)   { return (vint)_mm256_sub_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_min16(vint a, vint b)   { return (vint)_mm256_min_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_max16(vint a, vint b)   { return (vint)_mm256_max_epi16(RAW(a), RAW(b)); }
SIMD_INLINE vint vi_shift16(vint a, int by) { return (vint)_mm256_srai_epi16(RAW(a), by); }
SIMD_INLINE vint vi_low_twice(vint a)       { return (vint)_mm256_shuffle_epi8(RAW(a), _mm256_broadcastsi128_si256(_mm_set_epi32(0x0d0c0d0c, 0x09080908, 0x05040504, 0x01000100))); }
SIMD_INLINE vint vi_dot16(vint a, vint b)   { return (vint)_mm256_madd_epi16(RAW(a), RAW(b)); }
// clang-format on

SIMD_INLINE vmask vm_from_bits(unsigned bits)
{
    const vint lane_bit = {1, 2, 4, 8, 16, 32, 64, 128};
    return vi_equal(vi_splat((int32_t)bits) & lane_bit, lane_bit);
}

SIMD_INLINE void vi_store_bytes(uint8_t *to, vint v)
{
    __m128i halves = _mm_packus_epi32(_mm256_castsi256_si128(RAW(v)), _mm256_extracti128_si256(RAW(v), 1));
    _mm_storel_epi64((__m128i *)to, _mm_packus_epi16(halves, halves));
}

SIMD_INLINE void vi_store_triples(uint8_t *to, vint v)
{
    const vint bytes = {0x04020100, 0x09080605, 0x0e0d0c0a, 0, 0x04020100, 0x09080605, 0x0e0d0c0a, 0};
    const vint words = {0, 1, 2, 4, 5, 6};
    __m256i packed = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(RAW(v), RAW(bytes)), RAW(words));
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(packed));
    _mm_storel_epi64((__m128i *)(to + 16), _mm256_extracti128_si256(packed, 1));
}

SIMD_INLINE vint vi_lookup16(const int32_t table[16], vint index)
{
    vint low = (vint)_mm256_permutevar8x32_epi32(RAW(vi_load(table)), RAW(index));
    vint high = (vint)_mm256_permutevar8x32_epi32(RAW(vi_load(table + 8)), RAW(index));
    return vi_select(vi_less(vi_splat(7), index), high, low);
}

// Broadcasts and blends, which beat the gather instruction on AMD cores and on Intel's with the Downfall microcode.
SIMD_INLINE void vi_load_words(Addresses from, vint *out)
{
    __m256i twos[2][4]; // each holds its words four times over
    UNROLL
    for (int i = 0; i < 4; i++)
        FOR_EACH_ROW (row, from)
            twos[row][i] = _mm256_blend_epi32(_mm256_set1_epi32(word_at(from, 2 * i, row)),
                                              _mm256_set1_epi32(word_at(from, 2 * i + 1, row)), 0xaa);
    FOR_EACH_ROW (row, from)
        out[row] = (vint)_mm256_blend_epi32(_mm256_blend_epi32(twos[row][0], twos[row][1], 0xcc),
                                            _mm256_blend_epi32(twos[row][2], twos[row][3], 0xcc), 0xf0);
}

SIMD_INLINE void vi_load_pairs(Addresses from, vint *out)
{
    __m256i twos[2][4]; // each holds its pairs twice over
    UNROLL
    for (int i = 0; i < 4; i++)
        FOR_EACH_ROW (row, from)
            twos[row][i] = _mm256_blend_epi32(_mm256_set1_epi64x(pair_at(from, 2 * i, row)),
                                              _mm256_set1_epi64x(pair_at(from, 2 * i + 1, row)), 0xcc);
    FOR_EACH_ROW (row, from) {
        vfloat early = (vfloat)_mm256_blend_epi32(twos[row][0], twos[row][2], 0xf0),
               late = (vfloat)_mm256_blend_epi32(twos[row][1], twos[row][3], 0xf0);
        *out++ = (vint)_mm256_shuffle_ps(early, late, 0x88);
        *out++ = (vint)_mm256_shuffle_ps(early, late, 0xdd);
    }
}

SIMD_INLINE void vi_store_pairs(void *to, const vint in[2])
{
    __m128i *quarters = to;
    _mm256_storeu2_m128i(quarters + 2, quarters, _mm256_unpacklo_epi32(RAW(in[0]), RAW(in[1])));
    _mm256_storeu2_m128i(quarters + 3, quarters + 1, _mm256_unpackhi_epi32(RAW(in[0]), RAW(in[1])));
}

SIMD_INLINE vint vi_mix16(vint a, vint b, vint weight)
{
    return (vint)_mm256_add_epi16(RAW(a), _mm256_mulhrs_epi16(_mm256_sub_epi16(RAW(b), RAW(a)), RAW(weight)));
}

// Transposes the 4x4 matrix in each 128-bit half.
SIMD_INLINE void transpose_halves(const vfloat in[4], vfloat out[4])
{
    __m256i low01 = _mm256_unpacklo_epi32(RAW(in[0]), RAW(in[1])),
            low23 = _mm256_unpacklo_epi32(RAW(in[2]), RAW(in[3]));
    __m256i high01 = _mm256_unpackhi_epi32(RAW(in[0]), RAW(in[1]));
    __m256i high23 = _mm256_unpackhi_epi32(RAW(in[2]), RAW(in[3]));
    out[0] = (vfloat)_mm256_unpacklo_epi64(low01, low23);
    out[1] = (vfloat)_mm256_unpackhi_epi64(low01, low23);
    out[2] = (vfloat)_mm256_unpacklo_epi64(high01, high23);
    out[3] = (vfloat)_mm256_unpackhi_epi64(high01, high23);
}

SIMD_INLINE void vf_load_records(Addresses from, vfloat *out)
{
    vfloat twos[2][4];
    UNROLL
    for (int i = 0; i < 4; i++)
        FOR_EACH_ROW (row, from)
            twos[row][i] = (vfloat)_mm256_loadu2_m128i(address_at(from, i + 4, row), address_at(from, i, row));
    FOR_EACH_ROW (row, from)
        transpose_halves(twos[row], &out[4 * (size_t)row]);
}

// Tables with an entry for each mask, and four bits in it for each lane. They beat pext on older AMD cores.
#define RANK(mask, lane) ((unsigned)__builtin_popcount((mask) & ((1 << (lane)) - 1)))
#define RANK_AT_LANE(mask, lane) (RANK(mask, lane) << 4 * (lane))
#define LANE_AT_RANK(mask, lane) (((mask) >> (lane)&1) * (lane##U) << 4 * RANK(mask, lane))
#define MASKS_1(F, m) F(m, 1) | F(m, 2) | F(m, 3) | F(m, 4) | F(m, 5) | F(m, 6) | F(m, 7)
#define MASKS_4(F, m) MASKS_1(F, m), MASKS_1(F, (m) + 1), MASKS_1(F, (m) + 2), MASKS_1(F, (m) + 3)
#define MASKS_16(F, m) MASKS_4(F, m), MASKS_4(F, (m) + 4), MASKS_4(F, (m) + 8), MASKS_4(F, (m) + 12)
#define MASKS_64(F, m) MASKS_16(F, m), MASKS_16(F, (m) + 16), MASKS_16(F, (m) + 32), MASKS_16(F, (m) + 48)
#define ALL_MASKS(F) MASKS_64(F, 0), MASKS_64(F, 64), MASKS_64(F, 128), MASKS_64(F, 192)

// Each lane's four bits, with the later lanes' above them.
SIMD_INLINE vint look_up_mask(const int32_t table[256], vmask m)
{
    return vi_splat(table[vm_bits(m)]) >> (vint){0, 4, 8, 12, 16, 20, 24, 28};
}

SIMD_INLINE vchoice vm_choice(vmask m)
{
    static const int32_t ORDERS[256] = {ALL_MASKS(LANE_AT_RANK)};
    return look_up_mask(ORDERS, m);
}

SIMD_INLINE vint vi_compress(vchoice m, vint v)
{
    return vi_permute(v, m);
}

SIMD_INLINE vint vm_ranks(vmask m)
{
    static const int32_t RANKS[256] = {ALL_MASKS(RANK_AT_LANE)};
    return look_up_mask(RANKS, m) & 7;
}

// Within each half, and then the upper half against the lower.
SIMD_INLINE vint vi_first_equal(vint v)
{
    const vint half = {0, 0, 0, 0, 4, 4, 4, 4};
    __m256i lower = _mm256_permute2x128_si256(RAW(v), RAW(v), 0);
    vint first = vi_select(vi_equal(v, (vint)_mm256_shuffle_epi32(RAW(v), 0xaa)), half + 2, half + 3);
    first = vi_select(vi_equal(v, (vint)_mm256_shuffle_epi32(RAW(v), 0x55)), half + 1, first);
    first = vi_select(vi_equal(v, (vint)_mm256_shuffle_epi32(RAW(v), 0)), half, first);
    first = vi_min(first, vi_select(vi_equal(v, (vint)_mm256_shuffle_epi32(lower, 0xff)), vi_splat(3), first));
    first = vi_select(vi_equal(v, (vint)_mm256_shuffle_epi32(lower, 0xaa)), vi_splat(2), first);
    first = vi_select(vi_equal(v, (vint)_mm256_shuffle_epi32(lower, 0x55)), vi_splat(1), first);
    return vi_select(vi_equal(v, (vint)_mm256_shuffle_epi32(lower, 0)), vi_splat(0), first);
}

SIMD_INLINE vint vi_load_row(const uint32_t *from)
{
    return (vint)_mm256_loadu2_m128i((const void *)(from + LANES), (const void *)from);
}

#undef RAW
