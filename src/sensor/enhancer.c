#include "sensor/enhancer.h"

#include "base/maths.h"

// At a local_contrast of 1: the most gain that is added, the deviation in levels at which half of it is, and the share
// of the way to mid grey that a neighbourhood's mean goes to make room. Estimates.
static const double MOST_BOOST = 2.4, EVEN_DEVIATION = 16, LEVELLING = 0.4;

bool enhancer_is_on(const Sensor *sensor)
{
    return (sensor->detail > 0 || sensor->local_contrast > 0 || sensor->corner_shading != 0) && sensor->autogain &&
           sensor->gain == GAIN_PLATEAU && !sensor->scientific_mode && !sensor->scale_bar;
}

bool enhancer_reserve(Enhancer *enhancer, int width, int height, Report *report)
{
    enhancer->width = width;
    enhancer->height = height;
    enhancer->columns = divide_up(width, ENHANCER_CELL);
    enhancer->rows = divide_up(height, ENHANCER_CELL);
    enhancer->pitch = (size_t)enhancer->columns * ENHANCER_CELL + 2 * (size_t)ENHANCER_MARGIN;
    const size_t padded = enhancer->pitch * (size_t)height, cells = (size_t)enhancer->columns * (size_t)enhancer->rows;
    return ARRAY_RESERVE(enhancer->levels, padded, report) && ARRAY_RESERVE(enhancer->evened, padded, report) &&
           ARRAY_RESERVE(enhancer->enhanced, (size_t)width * (size_t)height, report) &&
           ARRAY_RESERVE(enhancer->cells, cells, report) && ARRAY_RESERVE(enhancer->spare_cells, cells, report);
}

void enhancer_free(Enhancer *enhancer)
{
    ARRAY_FREE(enhancer->levels);
    ARRAY_FREE(enhancer->evened);
    ARRAY_FREE(enhancer->enhanced);
    ARRAY_FREE(enhancer->cells);
    ARRAY_FREE(enhancer->spare_cells);
}

void enhancer_begin(Enhancer *enhancer, const Sensor *sensor, const Display *display, uint64_t frame_number)
{
    const GainCurve unchanged = gain_straight(0, WHITE_LEVEL);
    const double mean_slope = WHITE_LEVEL / (display->white - display->black);
    display_prepare_curve(&enhancer->plain, sensor, &unchanged, frame_number);
    enhancer->curve = display;
    enhancer->detail = (float)sensor->detail;
    enhancer->local_contrast = (float)sensor->local_contrast;
    enhancer->corner_shading = (float)sensor->corner_shading;
    enhancer->even_slope = (float)sqrt(sensor->max_gain / fabs(mean_slope));
}

// A binomial filter over five cells, along rows or down columns.
static void blur_cells(const Enhancer *enhancer, const Locality *from, Locality *to, bool down)
{
    static const float WEIGHTS[] = {1.0F / 16, 4.0F / 16, 6.0F / 16, 4.0F / 16, 1.0F / 16};
    for (int y = 0; y < enhancer->rows; y++) {
        for (int x = 0; x < enhancer->columns; x++, to++) {
            *to = (Locality){0};
            for (int k = 0; k < (int)COUNT_OF(WEIGHTS); k++) {
                const Locality *cell =
                    down ? &from[clamp_int(y + k - 2, 0, enhancer->rows - 1) * enhancer->columns + x]
                         : &from[y * enhancer->columns + clamp_int(x + k - 2, 0, enhancer->columns - 1)];
                to->mean += WEIGHTS[k] * cell->mean;
                to->squared += WEIGHTS[k] * cell->squared;
            }
        }
    }
}

void enhancer_weigh_cells(Enhancer *enhancer)
{
    for (int round = 0; round < 2; round++) {
        blur_cells(enhancer, enhancer->cells.items, enhancer->spare_cells.items, false);
        blur_cells(enhancer, enhancer->spare_cells.items, enhancer->cells.items, true);
    }
    for (Locality *cell = enhancer->cells.items, *end = cell + (ptrdiff_t)enhancer->columns * enhancer->rows;
         cell < end; cell++) {
        const double variance = max_double(cell->squared - (double)cell->mean * cell->mean, 0);
        const double gain =
            1 + enhancer->local_contrast * MOST_BOOST / (1 + variance / (EVEN_DEVIATION * EVEN_DEVIATION));
        const double mean = mix(cell->mean, 0.5 * WHITE_LEVEL, enhancer->local_contrast * LEVELLING);
        cell->gain = (float)gain;
        cell->offset = (float)(mean - cell->mean * gain);
    }
}
