// Put before simd/isa.c when AVX-512 is emulated: a CPU with AVX2 then counts as having it.
#pragma once

#define __builtin_cpu_supports(feature) \
    (__builtin_strncmp(feature, "avx512", 6) == 0 ? __builtin_cpu_supports("avx2") : __builtin_cpu_supports(feature))
