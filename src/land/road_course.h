// A road's centre line: straight between its points, and rounded where it turns.
#pragma once

#include "base/linear.h"
#include "land/terrain_spec.h"

// Takes one straight part, which has a length and lies at z = 0. False ends the walk.
typedef bool CourseVisit(void *context, Vec3 from, Vec3 to);

// Visits the parts in order. A road whose points are all in one place has none.
bool road_walk_course(const RoadSpec *road, CourseVisit *visit, void *context);

// How many lanes a road of this width has, in both directions together.
int road_lane_count(double width);
