#include "signature/bulk.h"

// Along its longest side. An empty one lies beyond each end.
enum { CELLS = 72 };

// Marks, while the solid is filled in.
enum { IS_BETWEEN_ALL = 7, IS_SURFACE = 8 };

static const float FAR = 4 * CELLS;

static int cell_count(const Bulk *bulk)
{
    return bulk->sides[0] * bulk->sides[1] * bulk->sides[2];
}

static int stride_of(const Bulk *bulk, int axis)
{
    return axis == 0 ? 1 : axis == 1 ? bulk->sides[0] : bulk->sides[0] * bulk->sides[1];
}

// In cells, from the middle of the first, and so that it rounds to none of the empty ones.
static void place_in_grid(const Bulk *bulk, Vec3 at, double place[3])
{
    const Vec3 size = bulk->specimen->size;
    const double offsets[3] = {at.x + size.x / 2, at.y + size.y / 2, at.z};
    for (int axis = 0; axis < 3; axis++)
        place[axis] = clamp_double(1 + CELLS * offsets[axis] / longest_side(size), 1, bulk->sides[axis] - 2);
}

static int cell_at(const Bulk *bulk, Vec3 at)
{
    double place[3];
    place_in_grid(bulk, at, place);
    int cell = 0;
    for (int axis = 0; axis < 3; axis++)
        cell += (int)(place[axis] + 0.5) * stride_of(bulk, axis);
    return cell;
}

// ---- The solid ------------------------------------------------------------------------------------------------------

static void mark_surface(void *context, const Locus *locus)
{
    const Bulk *bulk = context;
    bulk->marks[cell_at(bulk, locus->at)] = IS_SURFACE;
}

// Meshes have holes and lie within each other, so a cell is solid if it lies between surfaces along every axis.
static void mark_between(const Bulk *bulk, int axis)
{
    const int stride = stride_of(bulk, axis), line = stride * bulk->sides[axis];
    for (int i = 0; i < cell_count(bulk) / bulk->sides[axis]; i++) {
        const int start = i / stride * line + i % stride;
        int first = start, last = start + line - stride;
        while (first <= last && !(bulk->marks[first] & IS_SURFACE))
            first += stride;
        while (last > first && !(bulk->marks[last] & IS_SURFACE))
            last -= stride;
        for (int cell = first; cell <= last; cell += stride)
            bulk->marks[cell] |= (uint8_t)(1 << axis);
    }
}

// ---- Distances ------------------------------------------------------------------------------------------------------

enum { NEIGHBOURS = 27 }; // with the cell itself in the middle

static int step_to(const Bulk *bulk, int neighbour)
{
    return neighbour % 3 - 1 + (neighbour / 3 % 3 - 1) * stride_of(bulk, 1) + (neighbour / 9 - 1) * stride_of(bulk, 2);
}

// Each cell gets the least sum of any cell's value and its distance, in one sweep each way.
static void spread(const Bulk *bulk, float *values)
{
    int steps[NEIGHBOURS / 2];
    float lengths[NEIGHBOURS / 2];
    for (int k = 0; k < NEIGHBOURS / 2; k++) {
        steps[k] = step_to(bulk, k);
        lengths[k] = sqrtf((float)((k % 3 != 1) + (k / 3 % 3 != 1) + (k / 9 != 1)));
    }
    const int *sides = bulk->sides, last = cell_count(bulk) - 1;
    for (int way = 1; way >= -1; way -= 2) {
        for (int row = 0; row < (sides[1] - 2) * (sides[2] - 2); row++) {
            const int start = (1 + row % (sides[1] - 2) + (1 + row / (sides[1] - 2)) * sides[1]) * sides[0];
            for (int i = start + 1; i < start + sides[0] - 1; i++) {
                float *value = &values[way > 0 ? i : last - i], least = *value;
                for (int k = 0; k < NEIGHBOURS / 2; k++) {
                    const float sum = value[(ptrdiff_t)way * steps[k]] + lengths[k];
                    least = sum < least ? sum : least;
                }
                *value = least;
            }
        }
    }
}

// What is thick is all the large balls that fit into the solid. The smallest is less than a giraffe's skull, and more
// than the root of a horn.
static void measure_reaches(const Bulk *bulk)
{
    float *values = bulk->reaches, deepest = 0;
    for (int i = 0; i < cell_count(bulk); i++)
        values[i] = (bulk->marks[i] & IS_BETWEEN_ALL) == IS_BETWEEN_ALL ? FAR : -1;
    spread(bulk, values);
    for (int i = 0; i < cell_count(bulk); i++)
        deepest = values[i] > deepest ? values[i] : deepest;
    const double smallest = min_double(0.18 * deepest, 0.032 * CELLS);
    for (int i = 0; i < cell_count(bulk); i++)
        values[i] = values[i] >= smallest ? -values[i] : FAR;
    spread(bulk, values);
}

// ---- Spurs ----------------------------------------------------------------------------------------------------------

// It is more than the corners of a box reach.
static bool is_on_spur(const Bulk *bulk, int cell)
{
    return bulk->reaches[cell] > 0.028 * CELLS;
}

// All the surface that hangs together with `queue[0]`, and the cells beside it, which its marks may have missed.
static void take_spur(const Bulk *bulk, int *queue, uint8_t number)
{
    for (int i = 0, end = 1; i < end; i++) {
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int next = queue[i] + step_to(bulk, k);
            if (!is_on_spur(bulk, next))
                continue;
            bulk->spurs[next] = number;
            if (bulk->marks[next] & IS_SURFACE && next != queue[0])
                queue[end++] = next;
            bulk->marks[next] = 0;
        }
    }
}

static bool number_spurs(const Bulk *bulk, Report *report)
{
    int *queue = memory_alloc((size_t)cell_count(bulk), sizeof *queue, report);
    for (int cell = 0, count = 0; queue && cell < cell_count(bulk) && count < MOST_SPURS; cell++) {
        if (bulk->marks[cell] & IS_SURFACE && is_on_spur(bulk, cell)) {
            queue[0] = cell;
            take_spur(bulk, queue, (uint8_t)++count);
        }
    }
    memory_free(queue);
    return queue != NULL;
}

// ---- The whole ------------------------------------------------------------------------------------------------------

bool bulk_measure(Bulk *bulk, const Specimen *specimen, Report *report)
{
    const Vec3 size = vec3_scale(specimen->size, CELLS / longest_side(specimen->size));
    const double sizes[3] = {size.x, size.y, size.z};
    *bulk = (Bulk){.specimen = specimen};
    for (int axis = 0; axis < 3; axis++)
        bulk->sides[axis] = (int)clamp_double(sizes[axis] + 0.5, 0, CELLS) + 3;
    if (!(bulk->reaches = memory_alloc((size_t)cell_count(bulk), sizeof *bulk->reaches, report)) ||
        !(bulk->marks = memory_alloc((size_t)cell_count(bulk), sizeof *bulk->marks, report)) ||
        !(bulk->spurs = memory_alloc((size_t)cell_count(bulk), sizeof *bulk->spurs, report)))
        return false;
    specimen_strew(specimen, longest_side(specimen->size) / (2.5 * CELLS), mark_surface, bulk);
    for (int axis = 0; axis < 3; axis++)
        mark_between(bulk, axis);
    measure_reaches(bulk);
    return number_spurs(bulk, report);
}

void bulk_free(Bulk *bulk)
{
    memory_free(bulk->reaches);
    memory_free(bulk->marks);
    memory_free(bulk->spurs);
}

double reach_at(const Bulk *bulk, Vec3 at)
{
    double place[3], sum = 0;
    place_in_grid(bulk, at, place);
    for (int corner = 0; corner < 8; corner++) {
        int cell = 0;
        double share = 1;
        for (int axis = 0; axis < 3; axis++) {
            const int index = (int)place[axis] + (corner >> axis & 1);
            cell += index * stride_of(bulk, axis);
            share *= 1 - fabs(place[axis] - index);
        }
        sum += share * bulk->reaches[cell];
    }
    return sum / CELLS;
}

int spur_at(const Bulk *bulk, Vec3 at)
{
    return bulk->spurs[cell_at(bulk, at)];
}

void bulk_take_in_spur(const Bulk *bulk, int spur)
{
    for (int i = 0; i < cell_count(bulk); i++)
        if (bulk->spurs[i] == spur)
            bulk->reaches[i] = bulk->spurs[i] = 0;
}
