// Where streets meet, so that their markings can stop and crossings be painted.
#pragma once

#include "land/roads.h"

// Gives each piece the nearest junction on its road, and so cuts those that pass several.
bool roads_find_junctions(Roads *roads, const RoadBounds *bounds, Report *report);
