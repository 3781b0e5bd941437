// Stands in for the compiler's header, so that simd/avx512.h runs unchanged on a CPU with AVX2, through SIMDe.
#pragma once
#pragma GCC system_header

#include_next <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// In SIMDe 0.7.4 the first alias has the wrong parameters, and the second keeps the sign of -0 and of NaN.
#undef _mm512_madd_epi16
#undef _mm512_abs_ps
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define _mm512_abs_ps(a) simde_mm512_andnot_ps(simde_mm512_set1_ps(-0.0F), a)

// It lacks the rest. Each is the AVX2 instruction of the same name on both halves, or a loop over the lanes.
typedef union Halves {
    simde__m512 floats;
    simde__m512i ints;
    __m256 half_floats[2];
    __m256i half_ints[2];
    int32_t lanes[16];
} Halves;

#define ON_HALVES(operation, a, from, to)                  \
    __extension__({                                        \
        Halves in_ = {.from = (a)}, out_;                  \
        out_.half_##to[0] = operation(in_.half_##from[0]); \
        out_.half_##to[1] = operation(in_.half_##from[1]); \
        out_.to;                                           \
    })

static inline __m128i emulated_cvtepi32_epi8(simde__m512i a)
{
    Halves in = {.ints = a};
    uint8_t bytes[16];
    for (int i = 0; i < 16; i++)
        bytes[i] = (uint8_t)in.lanes[i];
    return _mm_loadu_si128((const void *)bytes);
}

static inline simde__m512i emulated_lzcnt_epi32(simde__m512i a)
{
    Halves out = {.ints = a};
    for (int i = 0; i < 16; i++)
        out.lanes[i] = out.lanes[i] ? __builtin_clz((unsigned)out.lanes[i]) : 32;
    return out.ints;
}

static inline void emulated_mask_storeu_epi32(int32_t *to, unsigned mask, simde__m512i a)
{
    Halves in = {.ints = a};
    for (int i = 0; i < 16; i++)
        if (mask >> i & 1)
            to[i] = in.lanes[i];
}

static inline simde__m512i emulated_maskz_expand_epi32(unsigned mask, simde__m512i a)
{
    Halves in = {.ints = a}, out;
    for (int i = 0, next = 0; i < 16; i++)
        out.lanes[i] = mask >> i & 1 ? in.lanes[next++] : 0;
    return out.ints;
}

#undef _mm512_cvtepi32_ps
#undef _mm512_cvtps_epi32
#undef _mm512_cvttps_epi32
#undef _mm512_cvtepi32_epi8
#define _mm512_cvtepi32_ps(a) ON_HALVES(_mm256_cvtepi32_ps, a, ints, floats)
#define _mm512_cvtps_epi32(a) ON_HALVES(_mm256_cvtps_epi32, a, floats, ints)
#define _mm512_cvttps_epi32(a) ON_HALVES(_mm256_cvttps_epi32, a, floats, ints)
#define _mm512_cvtepi32_epi8 emulated_cvtepi32_epi8
#define _mm512_lzcnt_epi32 emulated_lzcnt_epi32
#define _mm512_mask_storeu_epi32 emulated_mask_storeu_epi32
#define _mm512_maskz_expand_epi32 emulated_maskz_expand_epi32
