// The room that a thing takes, as an upright box.
#pragma once

#include "scene/scene.h"

// Metres. Of a copy in a slot or a row, only what is lower takes room, so that an arm or a crown may overhang.
#define FOOT_HEIGHT 2.0

// In the world.
typedef struct Footprint {
    Vec3 centre, ahead;   // `ahead` is a level unit vector
    Vec3 half;            // of its size: ahead, across and up
    double gap;           // what it keeps free around it, on the level
    double reach;         // from the centre to its farthest corner on the level, and the gap
    const Object *object; // of an instance that stands in every frame; else NULL
    uint64_t line;        // the line of slots that it is in, or 0
    double slack;         // how far it may reach into others of that line
} Footprint;

Footprint footprint_at(Vec3 centre, Vec3 ahead, Vec3 half, double gap);

// The instance's object must be prepared.
Footprint footprint_of_instance(const Instance *instance, const Landscape *landscape, double gap);

// As high as that, but only as long and wide as the lowest FOOT_HEIGHT of its model.
Footprint footprint_of_foot(const Instance *instance, const Landscape *landscape, double gap);

// Measures that part now, which a copy of the scene then need not.
void object_find_foot(Object *object);

// Whether all of it is more than FOOT_HEIGHT above the ground.
bool footprint_is_aloft(const Footprint *footprint, const Landscape *landscape);

static inline Vec3 footprint_across(const Footprint *footprint)
{
    return (Vec3){-footprint->ahead.y, footprint->ahead.x, 0};
}

// At the height of its centre. `along` and `across` run from -1 to 1.
static inline Vec3 footprint_point(const Footprint *footprint, double along, double across)
{
    Vec3 row = vec3_add(footprint->centre, vec3_scale(footprint->ahead, along * footprint->half.x));
    return vec3_add(row, vec3_scale(footprint_across(footprint), across * footprint->half.y));
}

bool footprints_collide(const Footprint *newcomer, const Footprint *other);
