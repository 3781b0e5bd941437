#include "flora/box_group.h"

// Covers the rounding of a box's own sums, and of the transform that draws what is in it.
static const float MARGIN = 1e-6F;

void box_group_add(BoxGroup *group, Box box)
{
    for (int axis = 0; axis < 3; axis++) {
        group->centre[axis][group->count] = box.centre[axis];
        group->extent[axis][group->count] = box.extent[axis] + MARGIN * (fabsf(box.centre[axis]) + box.extent[axis]);
    }
    group->count++;
}

Box box_group_bounds(const BoxGroup *group)
{
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t k = 0; k < group->count; k++) {
            low = min_double(low, (double)group->centre[axis][k] - group->extent[axis][k]);
            high = max_double(high, (double)group->centre[axis][k] + group->extent[axis][k]);
        }
        box.centre[axis] = (float)((low + high) / 2);
        box.extent[axis] = (float)((high - low) / 2);
    }
    return box;
}
