// Where the copies and the camera of a draw go as its time passes. vary/traffic.h works that out, as far as it is
// needed.
#pragma once

#include "base/linear.h"
#include "base/memory.h"
#include "base/shared.h"

enum { TICKS_A_SECOND = 10 };

// A traveller at one tick.
typedef struct Waypoint {
    double x, y;    // of its middle
    float ahead[2]; // a unit vector
    float clock;    // the seconds that the way so far takes at its own speed, which its animation goes by
} Waypoint;

typedef struct Journey {
    Vec3 start;          // its `position`. One that is put elsewhere leaves its journey
    bolo_id mount;       // that it rides on, in place of any way of its own; or 0
    double lean_reach;   // for a camera that leans with the ground, as ground_lean takes it; else 0
    ARRAY(Waypoint) way; // from time 0 until it has come to rest for good, or as far as is known. Empty if it stays
} Journey;

// They are numbered from 1.
typedef struct Journeys {
    Shared shared;
    ARRAY(Journey) list;
    uint32_t camera; // its number, or 0
} Journeys;

static inline bool journey_is_taken(const Journeys *journeys, uint32_t number, Vec3 position)
{
    const Journey *journey = &journeys->list.items[number - 1];
    return (journey->mount || journey->way.count) && vec3_equal(journey->start, position);
}

// From time 0 to another.
typedef struct Leg {
    Affine motion; // level, in the world
    double clock;
} Leg;

// For a time above 0, and one that has a way.
Leg journey_leg(const Journeys *journeys, uint32_t number, double time);
