#include "land/plants.h"

static size_t groups_for(size_t count)
{
    return (count + PLANT_GROUP - 1) / PLANT_GROUP;
}

bool plants_reserve(Plants *plants, size_t count, Report *report)
{
    size_t groups = groups_for(count) + groups_for(count) / (PLANT_GROUP - 1) + MAX_PLANT_LEVELS;
    return ARRAY_RESERVE(plants->plants, count, report) && ARRAY_RESERVE(plants->groups, groups, report);
}

// Hoare's selection: no plant before `rank` then lies farther along the axis than one from there on.
static void split_at(Plant *plants, ptrdiff_t count, ptrdiff_t rank, int axis)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const float pivot = plants[rank].position[axis];
        ptrdiff_t i = low, k = high;
        while (i <= k) {
            if (plants[i].position[axis] < pivot) {
                i++;
            } else if (pivot < plants[k].position[axis]) {
                k--;
            } else {
                const Plant other = plants[i];
                plants[i++] = plants[k];
                plants[k--] = other;
            }
        }
        low = k < rank ? i : low;
        high = rank < i ? k : high;
    }
}

static int longer_axis(const Plant *plants, size_t count)
{
    Vec3 low = vec3_from_floats(plants->position), high = low;
    for (size_t i = 1; i < count; i++) {
        low = vec3_min(low, vec3_from_floats(plants[i].position));
        high = vec3_max(high, vec3_from_floats(plants[i].position));
    }
    return high.y - low.y > high.x - low.x;
}

// Each cut falls between two of the largest groups that there are several of, so no two of a level overlap.
void plants_sort(Plant *plants, size_t count) // NOLINT(misc-no-recursion)
{
    if (count <= PLANT_GROUP)
        return;
    size_t group = PLANT_GROUP;
    while (group * PLANT_GROUP < count)
        group *= PLANT_GROUP;
    const size_t half = (count + group - 1) / group / 2 * group;
    split_at(plants, (ptrdiff_t)count, (ptrdiff_t)half, longer_axis(plants, count));
    plants_sort(plants, half);
    plants_sort(plants + half, count - half);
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

// Makes `box` number `index` of the last level. They come in order.
static void add_box(Plants *plants, size_t index, Box box)
{
    if (index % PLANT_GROUP == 0)
        plants->groups.items[plants->groups.count++] = (BoxGroup){0};
    box_group_add(&plants->groups.items[plants->groups.count - 1], box);
}

void plants_build_boxes(Plants *plants)
{
    plants->groups.count = 0;
    plants->level_count = plants->plants.count > 0;
    for (size_t i = 0; i < plants->plants.count; i++) {
        const Plant *plant = &plants->plants.items[i];
        add_box(plants, i, box_of_plant(plant, &plants->species[plant->species].box));
    }
    for (size_t start = 0, end = plants->groups.count; end - start > 1; start = end, end = plants->groups.count) {
        plants->level_start[plants->level_count++] = (uint32_t)end;
        for (size_t i = start; i < end; i++)
            add_box(plants, i - start, box_group_bounds(&plants->groups.items[i]));
    }
}

void plants_find_reach(Plants *plants)
{
    plants->reach = plants->reach_per_extent = 0;
    for (size_t i = 0; i < plants->plants.count; i++) {
        const Plant *plant = &plants->plants.items[i];
        const Species *species = &plants->species[plant->species];
        const double reach = 1.001 * crown_reach(&species->crown);
        plants->reach = (float)max_double(plants->reach, reach * plant->scale);
        plants->reach_per_extent =
            (float)max_double(plants->reach_per_extent, reach / max_double(species->box.extent[2], 1e-6));
    }
}

void plants_free(Plants *plants)
{
    ARRAY_FREE(plants->plants);
    ARRAY_FREE(plants->groups);
    *plants = (Plants){0};
}
