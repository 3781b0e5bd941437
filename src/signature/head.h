// Finds an animal's head, and the way that it is turned.
#pragma once

#include "signature/bulk.h"
#include "signature/skeleton.h"

// In metres.
typedef struct Head {
    Vec3 snout, middle;
    Vec3 gaze;     // level, and of unit length
    double skull;  // the height of its top
    double length; // of the animal
} Head;

// What is named as the part `horn` is none of it. A thin neck becomes thick in the bulk.
Head head_find(const Bulk *bulk, const Skeleton *skeleton, int horn);

// In shares of the animal's length, and turned as if the head faced +x.
static inline Vec3 from_snout(const Head *head, Vec3 at)
{
    return along_gaze(head->gaze, vec3_scale(vec3_sub(at, head->snout), 1 / head->length));
}
