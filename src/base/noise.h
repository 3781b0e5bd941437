// Smooth random fields over the plane, with the same value on every machine. Coordinates must be below 2^52.
#pragma once

#include <stdint.h>

// In -1..1, with mean 0 and a deviation of about 0.3. Its lattice has a spacing of 1.
double noise_value(uint64_t seed, double x, double y);

// The same kind of field, repeating after `period` in x and in y. That must be a power of two.
double noise_tiled(uint64_t seed, double x, double y, unsigned period);

// A sum of octaves, each about twice as fine as the last and `gain` times as strong. The first has strength 1.
double noise_fractal(uint64_t seed, double x, double y, int octaves, double gain);

// Stripes in -1..1 that fall in and out of step from one lattice point to the next. `wave` points across them, and
// its length is the number of stripes to a unit.
double noise_stripes(uint64_t seed, double x, double y, const double wave[2]);
