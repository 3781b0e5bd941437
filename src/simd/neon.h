// Four lanes on AArch64. scalar.h defines the operations. Include simd.h, not this.
#pragma once

#include <arm_neon.h>

#define with_isa(name) name##_neon

enum { LANES = 4 };
typedef float32x4_t vfloat;
typedef int32x4_t vint;
typedef uint32x4_t vuint;
typedef uint32x4_t vmask; // all ones or all zeros in each lane
typedef vint vchoice;     // the chosen lanes' numbers

// clang-format off
SIMD_INLINE vfloat  vf_splat(float x)             { return vdupq_n_f32(x); }
SIMD_INLINE vint    vi_splat(int32_t x)           { return vdupq_n_s32(x); }
SIMD_INLINE vfloat  vf_load(const float *from)    { return vld1q_f32(from); }
SIMD_INLINE vint    vi_load(const void *from)     { vint v; memcpy(&v, from, sizeof v); return v; }
SIMD_INLINE void    vf_store(float *to, vfloat v) { vst1q_f32(to, v); }
SIMD_INLINE void    vi_store(void *to, vint v)    { memcpy(to, &v, sizeof v); }
SIMD_INLINE int32_t vi_first(vint v)              { return vgetq_lane_s32(v, 0); }

// FMIN and FMAX treat NaN and signed zeros differently from x86, so compare and select.
SIMD_INLINE vfloat vf_fma(vfloat a, vfloat b, vfloat c) { return vfmaq_f32(c, a, b); }
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
SIMD_INLINE vfloat vf_abs(vfloat a)           { return vabsq_f32(a); }
SIMD_INLINE vfloat vf_sqrt(vfloat a)          { return vsqrtq_f32(a); }
SIMD_INLINE vfloat vf_floor(vfloat a)         { return vrndmq_f32(a); }
SIMD_INLINE vint   vi_min(vint a, vint b)     { return vminq_s32(a, b); }
SIMD_INLINE vint   vi_max(vint a, vint b)     { return vmaxq_s32(a, b); }

// The conversions saturate where x86's give INT32_MIN.
SIMD_INLINE vint   if_in_range(vfloat a, vint v) { return vbslq_s32(vcaltq_f32(a, vf_splat(0x1p31F)), v, vi_splat(INT32_MIN)); }
SIMD_INLINE vint   vf_truncate(vfloat a) { return if_in_range(a, vcvtq_s32_f32(a)); }
SIMD_INLINE vint   vf_round(vfloat a)    { return if_in_range(a, vcvtnq_s32_f32(a)); }
SIMD_INLINE vfloat vi_to_float(vint a)   { return vcvtq_f32_s32(a); }
SIMD_INLINE vint   vf_bits(vfloat a)     { return vreinterpretq_s32_f32(a); }
SIMD_INLINE vfloat vf_from_bits(vint a)  { return vreinterpretq_f32_s32(a); }

SIMD_INLINE vmask vf_less(vfloat a, vfloat b)       { return vcltq_f32(a, b); }
SIMD_INLINE vmask vf_less_equal(vfloat a, vfloat b) { return vcleq_f32(a, b); }
SIMD_INLINE vmask vf_equal(vfloat a, vfloat b)      { return vceqq_f32(a, b); }
SIMD_INLINE vmask vi_less(vint a, vint b)           { return vcltq_s32(a, b); }
SIMD_INLINE vmask vi_equal(vint a, vint b)          { return vceqq_s32(a, b); }
SIMD_INLINE vmask vi_negative(vint a)               { return vcltzq_s32(a); }

SIMD_INLINE vmask    vm_and(vmask a, vmask b)     { return vandq_u32(a, b); }
SIMD_INLINE vmask    vm_or(vmask a, vmask b)      { return vorrq_u32(a, b); }
SIMD_INLINE vmask    vm_and_not(vmask a, vmask b) { return vbicq_u32(a, b); }
SIMD_INLINE unsigned vm_bits(vmask m)             { return vaddvq_u32(vandq_u32(m, (vuint){1, 2, 4, 8})); }
SIMD_INLINE vmask    vm_from_bits(unsigned bits)  { return vtstq_u32(vdupq_n_u32(bits), (vuint){1, 2, 4, 8}); }
SIMD_INLINE bool     vm_any(vmask m)              { return vget_lane_u64(vreinterpret_u64_u16(vmovn_u32(m)), 0); }
SIMD_INLINE vfloat   vf_select(vmask m, vfloat yes, vfloat no) { return vbslq_f32(m, yes, no); }
SIMD_INLINE vint     vi_select(vmask m, vint yes, vint no)     { return vbslq_s32(m, yes, no); }
SIMD_INLINE void     vi_store_where(int32_t *to, vmask m, vint v) { vi_store(to, vi_select(m, v, vi_load(to))); }

#define ON_HALVES(operation, a, b) vreinterpretq_s32_s16(operation(vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(b)))
SIMD_INLINE vint vi_add16(vint a, vint b)   { return ON_HALVES(vaddq_s16, a, b); }
SIMD_INLINE vint vi_sub16(vint a, vint b)   { return ON_HALVES(vsubq_s16, a, b); }
SIMD_INLINE vint vi_min16(vint a, vint b)   { return ON_HALVES(vminq_s16, a, b); }
SIMD_INLINE vint vi_max16(vint a, vint b)   { return ON_HALVES(vmaxq_s16, a, b); }
SIMD_INLINE vint vi_shift16(vint a, int by) { return vreinterpretq_s32_s16(vreinterpretq_s16_s32(a) >> (int16_t)by); }
SIMD_INLINE vint vi_low_twice(vint a)       { return ON_HALVES(vtrn1q_s16, a, a); }
#undef ON_HALVES
// clang-format on

SIMD_INLINE void vi_store_bytes(uint8_t *to, vint v)
{
    uint16x4_t halves = vmovn_u32(vreinterpretq_u32_s32(v));
    uint32_t bytes = vget_lane_u32(vreinterpret_u32_u8(vmovn_u16(vcombine_u16(halves, halves))), 0);
    memcpy(to, &bytes, sizeof bytes);
}

SIMD_INLINE void vi_store_triples(uint8_t *to, vint v)
{
    uint8x16_t packed = vqtbl1q_u8(vreinterpretq_u8_s32(v), (uint8x16_t){0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14});
    uint32_t last = vgetq_lane_u32(vreinterpretq_u32_u8(packed), 2);
    vst1_u8(to, vget_low_u8(packed));
    memcpy(to + 8, &last, sizeof last);
}

SIMD_INLINE vint vi_lookup16(const int32_t table[16], vint index)
{
    uint8x16_t byte_index = vreinterpretq_u8_s32(index * 0x04040404 + 0x03020100);
    return vreinterpretq_s32_u8(vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), byte_index));
}

SIMD_INLINE vint vi_permute(vint v, vint index)
{
    uint8x16_t bytes = vreinterpretq_u8_s32(index * 0x04040404 + 0x03020100);
    return vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(v), bytes));
}

SIMD_INLINE void vi_load_words(Addresses from, vint *out)
{
    FOR_EACH_ROW (row, from)
        out[row] = (vint){word_at(from, 0, row), word_at(from, 1, row), word_at(from, 2, row), word_at(from, 3, row)};
}

SIMD_INLINE void vi_load_pairs(Addresses from, vint *out)
{
    FOR_EACH_ROW (row, from) {
        vint low = vreinterpretq_s32_s64((int64x2_t){pair_at(from, 0, row), pair_at(from, 1, row)});
        vint high = vreinterpretq_s32_s64((int64x2_t){pair_at(from, 2, row), pair_at(from, 3, row)});
        *out++ = vuzp1q_s32(low, high);
        *out++ = vuzp2q_s32(low, high);
    }
}

SIMD_INLINE void vi_store_pairs(void *to, const vint in[2])
{
    vst2q_s32(to, ((int32x4x2_t){{in[0], in[1]}}));
}

SIMD_INLINE vint vi_dot16(vint a, vint b)
{
    int16x8_t x = vreinterpretq_s16_s32(a), y = vreinterpretq_s16_s32(b);
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

SIMD_INLINE vint vi_mix16(vint a, vint b, vint weight)
{
    int16x8_t from = vreinterpretq_s16_s32(a), to = vreinterpretq_s16_s32(b);
    return vreinterpretq_s32_s16(vaddq_s16(from, vqrdmulhq_s16(vsubq_s16(to, from), vreinterpretq_s16_s32(weight))));
}

SIMD_INLINE void vf_load_records(Addresses from, vfloat *out)
{
    FOR_EACH_ROW (row, from) {
        vint a = vi_load(address_at(from, 0, row)), b = vi_load(address_at(from, 1, row));
        vint c = vi_load(address_at(from, 2, row)), d = vi_load(address_at(from, 3, row));
        vint low_ac = vzip1q_s32(a, c), low_bd = vzip1q_s32(b, d), high_ac = vzip2q_s32(a, c),
             high_bd = vzip2q_s32(b, d);
        *out++ = vf_from_bits(vzip1q_s32(low_ac, low_bd));
        *out++ = vf_from_bits(vzip2q_s32(low_ac, low_bd));
        *out++ = vf_from_bits(vzip1q_s32(high_ac, high_bd));
        *out++ = vf_from_bits(vzip2q_s32(high_ac, high_bd));
    }
}

SIMD_INLINE vchoice vm_choice(vmask m)
{
    // For each mask, the chosen lanes' numbers in two bits each.
    static const uint8_t ORDERS[16] = {0, 0, 1, 4, 2, 8, 9, 36, 3, 12, 13, 52, 14, 56, 57, 228};
    return (vi_splat(ORDERS[vm_bits(m)]) >> (vint){0, 2, 4, 6}) & 3;
}

SIMD_INLINE vint vi_compress(vchoice m, vint v)
{
    return vi_permute(v, m);
}

SIMD_INLINE vint vi_first_equal(vint v)
{
    vint first = vi_select(vi_equal(v, vdupq_laneq_s32(v, 2)), vi_splat(2), vi_splat(3));
    first = vi_select(vi_equal(v, vdupq_laneq_s32(v, 1)), vi_splat(1), first);
    return vi_select(vi_equal(v, vdupq_laneq_s32(v, 0)), vi_splat(0), first);
}

SIMD_INLINE vint vm_ranks(vmask m)
{
    vint before = vi_splat((int32_t)vm_bits(m)) & (vint){0, 1, 3, 7};
    return vreinterpretq_s32_u8(vcntq_u8(vreinterpretq_u8_s32(before)));
}

SIMD_INLINE vint vi_load_row(const uint32_t *from)
{
    return vi_load(from);
}
