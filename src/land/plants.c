#include "land/plants.h"

// Covers the rounding of a box's own sums, and of the transform that draws what is in it.
static const float MARGIN = 1e-6F;

static size_t groups_for(size_t count)
{
    return (count + PLANT_GROUP - 1) / PLANT_GROUP;
}

bool plants_reserve(Plants *plants, size_t count, Report *report)
{
    size_t groups = groups_for(count) + groups_for(count) / (PLANT_GROUP - 1) + MAX_PLANT_LEVELS;
    return ARRAY_RESERVE(plants->plants, count, report) && ARRAY_RESERVE(plants->groups, groups, report);
}

static Box box_of_plant(const Plant *plant, const Box *own)
{
    float c = plant->scale * plant->cos_turn, s = plant->scale * plant->sin_turn;
    const float *centre = own->centre, *extent = own->extent, *at = plant->position;
    return (Box){{at[0] + (c * centre[0] - s * centre[1]), at[1] + (s * centre[0] + c * centre[1]),
                  at[2] + plant->scale * centre[2]},
                 {fabsf(c) * extent[0] + fabsf(s) * extent[1], fabsf(s) * extent[0] + fabsf(c) * extent[1],
                  plant->scale * extent[2]}};
}

static Box box_of_group(const BoxGroup *group)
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

// Makes `box` number `index` of the last level. They come in order.
static void add_box(Plants *plants, size_t index, Box box)
{
    if (index % PLANT_GROUP == 0)
        plants->groups.items[plants->groups.count++] = (BoxGroup){0};
    BoxGroup *group = &plants->groups.items[plants->groups.count - 1];
    for (int axis = 0; axis < 3; axis++) {
        group->centre[axis][group->count] = box.centre[axis];
        group->extent[axis][group->count] = box.extent[axis] + MARGIN * (fabsf(box.centre[axis]) + box.extent[axis]);
    }
    group->count++;
}

void plants_build_boxes(Plants *plants)
{
    plants->groups.count = 0;
    plants->level_count = plants->plants.count > 0;
    plants->reach = 0;
    for (size_t i = 0; i < plants->plants.count; i++) {
        const Plant *plant = &plants->plants.items[i];
        plants->reach =
            (float)max_double(plants->reach, crown_reach(&plants->species[plant->species].crown) * plant->scale);
        add_box(plants, i, box_of_plant(plant, &plants->species[plant->species].box));
    }
    for (size_t start = 0, end = plants->groups.count; end - start > 1; start = end, end = plants->groups.count) {
        plants->level_start[plants->level_count++] = (uint32_t)end;
        for (size_t i = start; i < end; i++)
            add_box(plants, i - start, box_of_group(&plants->groups.items[i]));
    }
}

void plants_free(Plants *plants)
{
    ARRAY_FREE(plants->plants);
    ARRAY_FREE(plants->groups);
    *plants = (Plants){0};
}
