// Finds a vehicle's wheels by their shape, in metres.
#pragma once

#include "signature/coachwork.h"

enum { MOST_AXLES = 8 };

typedef struct Axle {
    Vec3 middle;
    double radius;
    bool has_loose_wheels; // or else they are drawn on whatever lies there
    double inner_side;     // of those that are drawn, from the vehicle's middle
} Axle;

typedef struct Wheels {
    const Coachwork *body;
    Axle axles[MOST_AXLES];
    int count;
} Wheels;

// The body must outlive them.
Wheels wheels_find(const Coachwork *body);

// In radii.
static inline double from_axle(const Axle *axle, Vec3 at)
{
    return vec3_length(vec3_sub((Vec3){at.x, 0, at.z}, axle->middle)) / axle->radius;
}

// That of the wheel which a locus is on, or NULL. What `is_named` as part of a wheel need only lie within its circle.
const Axle *axle_at(const Wheels *wheels, const Locus *locus, bool is_named);

// Or else on the tyre.
bool is_on_rim(const Wheels *wheels, const Axle *axle, const Locus *locus);
