// Random numbers that depend on their seed alone. Roll once to a statement: C leaves the order of operands open.
#pragma once

#include "base/hash.h"
#include "base/linear.h"

typedef struct Dice {
    uint64_t state;
} Dice;

// The dice of one cell of a grid.
static inline Dice dice_at(uint64_t seed, int64_t column, int64_t row)
{
    return (Dice){hash_combine(hash_combine(seed, (uint64_t)column), (uint64_t)row)};
}

// In [low, high).
static inline double dice_roll(Dice *dice, double low, double high)
{
    dice->state += 0x9e3779b97f4a7c15U;
    return low + (high - low) * hash_to_unit(hash_mix(dice->state));
}

// Evenly within the unit ball, or with `depth` 0 within the unit disc at z = 0, and never near the middle.
static inline Vec3 dice_point(Dice *dice, double depth)
{
    for (;;) {
        double x = dice_roll(dice, -1, 1), y = dice_roll(dice, -1, 1), z = dice_roll(dice, -depth, depth);
        double square = x * x + y * y + z * z;
        if (square <= 1 && square > 1e-4)
            return (Vec3){x, y, z};
    }
}

static inline Vec3 dice_direction(Dice *dice)
{
    return vec3_normalize(dice_point(dice, 1));
}

// A level unit vector.
static inline Vec3 dice_heading(Dice *dice)
{
    return vec3_normalize(dice_point(dice, 0));
}
