// Averages something over each neighbourhood of a specimen, a thirtieth of its longest side across.
#pragma once

#include "signature/specimen.h"

enum { TALLY_CELLS = 32 };

// It starts as zeros.
typedef struct Tally {
    struct {
        float sum[3], weight;
    } cells[TALLY_CELLS * TALLY_CELLS * TALLY_CELLS];
} Tally;

void tally_add(Tally *tally, const Specimen *specimen, Vec3 at, Vec3 value);

// It changes smoothly from place to place, and is zero far from all that was added.
Vec3 tally_mean(const Tally *tally, const Specimen *specimen, Vec3 at);
