#include "simd/isa.h"

#include <stddef.h>

const char *const ISA_NAMES[] = {"scalar", "neon", "avx2", "avx512", NULL};

bool isa_is_usable(Isa isa)
{
    switch (isa) {
    case ISA_SCALAR:
#if defined(__aarch64__)
    case ISA_NEON:
#endif
        return true;
#if defined(__x86_64__)
    case ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2");
#endif
#if defined(__x86_64__) && !defined(BOLO_NO_AVX512)
    case ISA_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#endif
    default:
        return false;
    }
}

Isa isa_best(void)
{
    Isa best = ISA_COUNT - 1;
    while (!isa_is_usable(best))
        best--;
    return best;
}
