// Functions that give the same bits everywhere, which libm's do not. They use only operations that IEEE 754 defines
// exactly, and are good to a few units in the last place. libm's sqrt, floor, rint, fmod and the like are exact too.
#pragma once

#include <math.h>

#define PI 3.14159265358979323846
#define KELVIN_AT_0_CELSIUS 273.15

// Exact at multiples of 90 degrees.
double sin_degrees(double degrees);
double cos_degrees(double degrees);
double atan2_degrees(double y, double x);

double portable_exp(double x);
double portable_log(double x);           // x > 0
double portable_pow(double x, double y); // x >= 0

static inline double mix(double a, double b, double k)
{
    return a * (1 - k) + b * k;
}

static inline double min_double(double a, double b)
{
    return a < b ? a : b;
}

static inline double max_double(double a, double b)
{
    return a > b ? a : b;
}

// NaN gives `low`.
static inline double clamp_double(double x, double low, double high)
{
    return min_double(max_double(x, low), high);
}

// Rises from 0 at `low` to 1 at `high`, with no slope at either.
static inline double smooth_step(double low, double high, double x)
{
    double k = clamp_double((x - low) / (high - low), 0, 1);
    return k * k * (3 - 2 * k);
}

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline int clamp_int(int x, int low, int high)
{
    return min_int(max_int(x, low), high);
}

static inline int divide_up(int x, int divisor)
{
    return (x + divisor - 1) / divisor;
}
