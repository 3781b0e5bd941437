// IEEE 754's binary16, which GPUs render to.
#pragma once

#include <math.h>
#include <stdint.h>

enum { HALF_FRACTION_BITS = 10, HALF_BIAS = 15 };

static inline float half_to_float(uint16_t bits)
{
    enum { ONE = 1 << HALF_FRACTION_BITS, NOT_FINITE = 31 };
    int exponent = bits >> HALF_FRACTION_BITS & NOT_FINITE, fraction = bits & (ONE - 1);
    float size = exponent == NOT_FINITE ? (fraction ? NAN : INFINITY)
                 : exponent             ? ldexpf((float)(ONE + fraction), exponent - HALF_BIAS - HALF_FRACTION_BITS)
                                        : ldexpf((float)fraction, 1 - HALF_BIAS - HALF_FRACTION_BITS);
    return bits >> 15 ? -size : size;
}

// The distance between the halves around a finite `value`; at a power of two, the larger one.
static inline double half_step(double value)
{
    int exponent = value == 0 ? -HALF_BIAS : ilogb(value);
    return ldexp(1, (exponent > -HALF_BIAS ? exponent : 1 - HALF_BIAS) - HALF_FRACTION_BITS);
}
