// A few boxes that hide about as much as a model does: what it is to the things around it.
#pragma once

#include "trace/specks.h"

enum { MOST_HULL_BOXES = 8 };

typedef struct HullBox {
    Aabb bounds;
    float opacity; // the share of it that cannot be seen through
} HullBox;

typedef struct Hull {
    Mat3 to_mesh; // from the boxes' frame, whose axes follow the walls
    HullBox boxes[MOST_HULL_BOXES];
    int count;
    float whole_opacity; // of one box around it all
} Hull;

// `up` is the axis that is upright, either way.
Hull hull_fit(const Specks *specks, int up, bool is_upside_down);
