#include "signature/lookalikes.h"

// A pane and the wall round it are compared by the mean colours of so many cells a side, with the pane on the inner
// ones.
enum { CELLS = 8, BORDER = 1, CHANNELS = 3 };

typedef struct Look {
    Vec3 cells[CELLS * CELLS]; // less their mean
    double variance;
} Look;

// Each texel gets the sum of those up to its row and column.
void lookalikes_prepare(const Facade *facade)
{
    const int width = facade->sides[0], count = width * facade->sides[1];
    for (int channel = 0; channel < CHANNELS; channel++) {
        int *sums = facade->scratch + (ptrdiff_t)channel * count;
        for (int i = 0, row = 0; i < count; i++) {
            row = (i % width ? row : 0) + facade->chart->texels[i].colour[channel];
            sums[i] = row + (i >= width ? sums[i - width] : 0);
        }
    }
}

static Vec3 sum_before(const Facade *facade, int column, int row)
{
    if (!column || !row)
        return (Vec3){0};
    const ptrdiff_t width = facade->sides[0], count = width * facade->sides[1];
    const int *sum = &facade->scratch[(row - 1) * width + column - 1];
    return (Vec3){sum[0], sum[count], sum[2 * count]};
}

// In bytes of sRGB, of a texel at least. The chart's edge stands for what is past it.
static Vec3 mean_colour(const Facade *facade, Oblong box)
{
    int *low = box.low, *high = box.high;
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = min_int(max_int(low[axis], 0), facade->sides[axis] - 1);
        high[axis] = min_int(max_int(high[axis], low[axis] + 1), facade->sides[axis]);
    }
    const Vec3 sum = vec3_sub(vec3_add(sum_before(facade, high[0], high[1]), sum_before(facade, low[0], low[1])),
                              vec3_add(sum_before(facade, low[0], high[1]), sum_before(facade, high[0], low[1])));
    return vec3_scale(sum, 1.0 / ((high[0] - low[0]) * (high[1] - low[1])));
}

static Look look_at(const Facade *facade, Oblong box)
{
    Look look = {0};
    Vec3 mean = {0};
    for (int i = 0; i < CELLS * CELLS; i++) {
        Oblong cell;
        for (int axis = 0; axis < 2; axis++) {
            const double side = (double)(box.high[axis] - box.low[axis]) / (CELLS - 2 * BORDER);
            const int place = (axis ? i / CELLS : i % CELLS) - BORDER;
            cell.low[axis] = box.low[axis] + (int)floor(side * place);
            cell.high[axis] = box.low[axis] + (int)floor(side * (place + 1));
        }
        look.cells[i] = mean_colour(facade, cell);
        mean = vec3_along(mean, look.cells[i], 1.0 / (CELLS * CELLS));
    }
    for (Vec3 *cell = look.cells; cell < look.cells + COUNT_OF(look.cells); cell++) {
        *cell = vec3_sub(*cell, mean);
        look.variance += vec3_dot(*cell, *cell);
    }
    return look;
}

// Their correlation, but less where one has more contrast than the other. It is 1 for the same.
static double likeness(const Look *a, const Look *b)
{
    double sum = 0;
    for (int i = 0; i < CELLS * CELLS; i++)
        sum += vec3_dot(a->cells[i], b->cells[i]);
    return 2 * sum / (a->variance + b->variance + 1);
}

static bool is_free(const Facade *facade, Oblong box)
{
    for (int row = box.low[1]; row < box.high[1]; row++)
        for (int i = row * facade->sides[0] + box.low[0]; i < row * facade->sides[0] + box.high[0]; i++)
            if (facade->chart->texels[i].pane || !(facade->marks[i] & IS_ON_WALL))
                return false;
    return true;
}

bool lookalike_find(const Facade *facade, Oblong pane, Oblong *found)
{
    const double least_likeness = 0.68, farthest_colour = 60; // of 255
    const Look own = look_at(facade, pane);
    const Vec3 colour = mean_colour(facade, pane);
    double most = least_likeness;
    for (int axis = 0; axis < 2; axis++) {
        const int side = pane.high[axis] - pane.low[axis];
        Oblong box = pane;
        for (box.low[axis] = 0; (box.high[axis] = box.low[axis] + side) <= facade->sides[axis];
             box.low[axis] += 1 + side / 24) {
            if (vec3_length(vec3_sub(mean_colour(facade, box), colour)) > farthest_colour || !is_free(facade, box))
                continue;
            const Look other = look_at(facade, box);
            const double alike = likeness(&own, &other);
            *found = alike > most ? box : *found;
            most = max_double(most, alike);
        }
    }
    return most > least_likeness;
}
