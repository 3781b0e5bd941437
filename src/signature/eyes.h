// Finds an animal's eyes: a pair of beads on its head, or of dark spots in its texture. Lengths are in metres.
#pragma once

#include "signature/head.h"
#include "signature/patches.h"

typedef struct Eyes {
    Vec3 middles[2];
    double radius; // 0 if it shows none
    bool are_sure; // or else they may be the corners of a mouth, or the roots of ears
} Eyes;

bool eyes_find(Eyes *eyes, const Patches *patches, const Bulk *bulk, const Head *head, Report *report);

// To the nearer one's middle. Without any, it is infinite.
static inline double distance_to_eyes(const Eyes *eyes, Vec3 at)
{
    return eyes->radius > 0
               ? min_double(vec3_length(vec3_sub(at, eyes->middles[0])), vec3_length(vec3_sub(at, eyes->middles[1])))
               : INFINITY;
}
