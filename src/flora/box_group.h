// A node in a tree of boxes, laid out for a vector to test.
#pragma once

#include "asset/meshlets.h"

enum { PLANT_GROUP = 16 };

typedef struct BoxGroup {
    float centre[3][PLANT_GROUP], extent[3][PLANT_GROUP]; // with a margin for rounding, as a Box has
    uint32_t count;
} BoxGroup;

// Makes `box` the next of a group.
void box_group_add(BoxGroup *group, Box box);
Box box_group_bounds(const BoxGroup *group);
