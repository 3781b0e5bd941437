// What a host, or a library of its that was built with fast maths, may leave in the floating-point unit.
#pragma once

#include <fenv.h>
#include <stdint.h>

// Bits of x86's MXCSR. Arm has one switch for both.
enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };

// The rounding mode and the switches, without the flags that arithmetic raises.
static inline uint64_t float_controls(void)
{
#if defined(__x86_64__)
    return (__builtin_ia32_stmxcsr() & ~0x3FU) | (uint64_t)fegetround() << 32;
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
#else
    return (uint64_t)fegetround();
#endif
}

// For the calling thread.
static inline void set_float_mode(int rounding, unsigned flushing)
{
    fesetenv(FE_DFL_ENV);
    fesetround(rounding);
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flushing);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(float_controls() | (flushing ? 1U << 24 : 0)));
#else
    (void)flushing;
#endif
}
