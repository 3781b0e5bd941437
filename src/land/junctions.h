// Where streets meet, so that their markings can stop and crossings be painted.
#pragma once

#include "land/roads.h"

// Gives each piece the nearest junction on its road, and so cuts those that pass several. A road that stops in a
// street gets a square end on its centre line.
bool roads_find_junctions(Roads *roads, const RoadBounds *bounds, Report *report);
