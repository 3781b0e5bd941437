// The parts of an object that are hotter or colder than the weather makes them, as a few patches that radiate.
#pragma once

#include "scene/object.h"
#include "trace/specks.h"

enum { FIXED_SOURCE = BOLO_HEAT_SOURCES }; // stands for surfaces of a fixed temperature

// In the mesh's space.
typedef struct Ember {
    float centre[3], area;
    float facing[3]; // the mean of its normals, and so the shorter the more it is curved
    float emissivity;
    int source;
    float level; // the source's ratio, or the fixed temperature in °C
} Ember;

typedef ARRAY(Ember) Embers;

// Of a prepared object, for all of its sources whether they are set or not.
bool embers_find(Embers *embers, const Object *object, const Specks *specks, Report *report);
