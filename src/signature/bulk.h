// A specimen as a solid, and how far its thin parts reach out of its thick ones. Lengths are shares of its longest
// side.
#pragma once

#include "signature/specimen.h"

typedef struct Bulk {
    const Specimen *specimen;
    int sides[3];   // of a grid round it
    float *reaches; // for each cell
    uint8_t *spurs; // likewise: the thin part that it is in, counted from 1. Past the most, they get no number
    uint8_t *marks; // likewise, while it is measured
} Bulk;

enum { MOST_SPURS = UINT8_MAX };

// Free it even after a failure.
bool bulk_measure(Bulk *bulk, const Specimen *specimen, Report *report);
void bulk_free(Bulk *bulk);

// About 0 on a trunk or a skull, and at the tip of a horn, an ear or a thin leg its length. `at` is in metres.
double reach_at(const Bulk *bulk, Vec3 at);

static inline bool is_thick_at(const Bulk *bulk, Vec3 at)
{
    return reach_at(bulk, at) < 0.012;
}

// 0 on what is thick.
int spur_at(const Bulk *bulk, Vec3 at);

// From now on it counts as thick.
void bulk_take_in_spur(const Bulk *bulk, int spur);
