// A [row] with `plant`, which adds to the land's own plants instead of making copies.
#pragma once

#include "vary/scatter.h"

// The key's words, in the order of PlantKind, then NULL.
extern const char *const PLANT_NAMES[];

typedef ARRAY(PlantSpec) PlantList;

// Adds to the list, and takes their room.
bool plant_row(const Scatter *row, uint64_t stream, Staging *staging, PlantList *list, Report *report);

// Gives a copy of the list to the scene's terrain.
bool scene_take_plants(Scene *scene, const PlantList *list, Report *report);
