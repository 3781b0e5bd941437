// Both enhancements raise what a slight blur leaves, and pass on the rest as it is. So single pixels' noise gains
// little, as in a core that filters it.
#include "sensor/enhancer.h"

#include "sensor/display_kernel.h"

// Levels: the most that detail adds, which keeps the halo at a strong edge faint, and the span at black and at white
// that takes up what would pass them.
static const float MOST_DETAIL = 18, SHOULDER = 24;

enum { REACH = 3 }; // of the wider blur

static float *row_of(const Enhancer *enhancer, float *plane, int y)
{
    return plane + (size_t)clamp_int(y, 0, enhancer->height - 1) * enhancer->pitch + ENHANCER_MARGIN;
}

static void fill_margins(const Enhancer *enhancer, float *row)
{
    for (int x = -ENHANCER_MARGIN; x < 0; x++)
        row[x] = row[0];
    for (int x = enhancer->width; x < (int)enhancer->pitch - ENHANCER_MARGIN; x++)
        row[x] = row[enhancer->width - 1];
}

// The shading grows with the square of the distance from the centre.
static void find_levels(Enhancer *enhancer, const float *temperatures, int y)
{
    const Display *display = enhancer->curve;
    const float centre[2] = {0.5F * (float)(enhancer->width - 1), 0.5F * (float)(enhancer->height - 1)};
    const float per_square = enhancer->corner_shading / (centre[0] * centre[0] + centre[1] * centre[1] + 1e-9F);
    const float down = (float)y - centre[1];
    float *levels = row_of(enhancer, enhancer->levels.items, y), *evened = row_of(enhancer, enhancer->evened.items, y);
    temperatures += (size_t)y * (size_t)enhancer->width;
    for (int x = 0; x < enhancer->width; x += LANES) {
        const vfloat across = vi_to_float(vi_lane_numbers() + x) - centre[0];
        const vfloat celsius =
            vf_fma(vf_fma(across, across, vf_splat(down * down)), vf_splat(per_square), vf_load(temperatures + x));
        const vfloat straight = straight_level(celsius, vf_splat(display->middle), vf_splat(display->gain),
                                               vf_splat(display->middle_level));
        vf_store(levels + x, bend_level(display->bend, straight));
        vf_store(evened + x, straight * enhancer->even_slope);
    }
    fill_margins(enhancer, levels);
    fill_margins(enhancer, evened);
}

void per_isa(enhancer_survey)(Enhancer *enhancer, const float *temperatures, int row)
{
    const int top = row * ENHANCER_CELL, bottom = min_int(top + ENHANCER_CELL, enhancer->height);
    for (int y = top; y < bottom; y++)
        find_levels(enhancer, temperatures, y);
    for (int column = 0; column < enhancer->columns; column++) {
        float sums[2][ENHANCER_CELL];
        for (int x = 0; x < ENHANCER_CELL; x += LANES) {
            vfloat sum = vf_splat(0), squares = sum;
            for (int y = top; y < bottom; y++) {
                const vfloat level =
                    vf_load(row_of(enhancer, enhancer->levels.items, y) + (ptrdiff_t)column * ENHANCER_CELL + x);
                sum += level;
                squares = vf_fma(level, level, squares);
            }
            vf_store(sums[0] + x, sum);
            vf_store(sums[1] + x, squares);
        }
        Locality cell = {0};
        for (int x = 0; x < ENHANCER_CELL; x++) {
            cell.mean += sums[0][x] / (float)(ENHANCER_CELL * (bottom - top));
            cell.squared += sums[1][x] / (float)(ENHANCER_CELL * (bottom - top));
        }
        enhancer->cells.items[row * enhancer->columns + column] = cell;
    }
}

enum { PIECE = 512 }; // pixels; a multiple of the cell

// Part of a row, blurred down its columns, with a margin.
typedef struct Blurred {
    float levels[PIECE + 2 * ENHANCER_MARGIN];
    float narrow[PIECE + 2 * ENHANCER_MARGIN], wide[PIECE + 2 * ENHANCER_MARGIN]; // of `evened`
} Blurred;

// A triangle of weights, which reaches so many values to each side. `at` has the middle one's address for each.
SIMD_INLINE vfloat tent(const float *const at[], int reach, int x)
{
    vfloat sum = vf_load(at[0] + x) * (float)(reach + 1);
    UNROLL
    for (int k = 1; k <= reach; k++)
        sum = vf_fma(vf_load(at[-k] + x) + vf_load(at[k] + x), vf_splat((float)(reach + 1 - k)), sum);
    return sum * (1.0F / (float)((reach + 1) * (reach + 1)));
}

SIMD_INLINE vfloat tent_along(const float *row, int reach, int x)
{
    row += ENHANCER_MARGIN;
    const float *const at[2 * REACH + 1] = {row - 3, row - 2, row - 1, row, row + 1, row + 2, row + 3};
    return tent(at + REACH, reach, x);
}

static void blur_columns(const Enhancer *enhancer, int left, int count, int y, Blurred *blurred)
{
    const float *levels[2 * REACH + 1], *evened[2 * REACH + 1];
    for (int k = 0; k <= 2 * REACH; k++) {
        levels[k] = row_of(enhancer, enhancer->levels.items, y + k - REACH) + left - ENHANCER_MARGIN;
        evened[k] = row_of(enhancer, enhancer->evened.items, y + k - REACH) + left - ENHANCER_MARGIN;
    }
    for (int x = 0; x < count + 2 * ENHANCER_MARGIN; x += LANES) {
        vf_store(blurred->levels + x, tent(levels + REACH, 1, x));
        vf_store(blurred->narrow + x, tent(evened + REACH, 1, x));
        vf_store(blurred->wide + x, tent(evened + REACH, REACH, x));
    }
}

// Between two rows of cells.
static Locality locality_at(const Enhancer *enhancer, int column, int y)
{
    const float place = ((float)y + 0.5F) / ENHANCER_CELL + 0.5F, share = place - (float)(int)place;
    const Locality *cells = enhancer->cells.items + clamp_int(column, 0, enhancer->columns - 1);
    const Locality *above = cells + (ptrdiff_t)max_int((int)place - 1, 0) * enhancer->columns;
    const Locality *below = cells + (ptrdiff_t)min_int((int)place, enhancer->rows - 1) * enhancer->columns;
    return (Locality){.gain = above->gain + (below->gain - above->gain) * share,
                      .offset = above->offset + (below->offset - above->offset) * share};
}

// From the cell's own value to its neighbours', for pixels that are `off` cells from its middle.
SIMD_INLINE vfloat between_cells(float before, float own, float after, vfloat off)
{
    return vf_fma(vf_select(vf_less(off, vf_splat(0)), vf_splat(own - before), vf_splat(after - own)), off,
                  vf_splat(own));
}

SIMD_INLINE vfloat softly_within(vfloat x, float limit)
{
    return x / vf_fma(vf_abs(x), vf_splat(1 / limit), vf_splat(1));
}

static void enhance_piece(Enhancer *enhancer, int left, int y)
{
    const int count = min_int(enhancer->columns * ENHANCER_CELL - left, PIECE);
    const float *levels = row_of(enhancer, enhancer->levels.items, y) + left;
    Blurred blurred;
    float out[PIECE];
    blur_columns(enhancer, left, count, y, &blurred);
    Locality around[3] = {
        {0}, locality_at(enhancer, left / ENHANCER_CELL - 1, y), locality_at(enhancer, left / ENHANCER_CELL, y)};
    for (int x = 0; x < count; x += LANES) {
        if (x % ENHANCER_CELL == 0) {
            around[0] = around[1];
            around[1] = around[2];
            around[2] = locality_at(enhancer, (left + x) / ENHANCER_CELL + 1, y);
        }
        const vfloat off = (vi_to_float(vi_lane_numbers() + x % ENHANCER_CELL) + 0.5F) * (1.0F / ENHANCER_CELL) - 0.5F;
        const vfloat gain = between_cells(around[0].gain, around[1].gain, around[2].gain, off);
        const vfloat offset = between_cells(around[0].offset, around[1].offset, around[2].offset, off);
        const vfloat detail =
            (tent_along(blurred.narrow, 1, x) - tent_along(blurred.wide, REACH, x)) * enhancer->detail;
        const vfloat level = vf_fma(tent_along(blurred.levels, 1, x), gain - 1.0F, offset) + vf_load(levels + x) +
                             softly_within(detail, MOST_DETAIL);
        const vfloat inner = vf_clamp(level, SHOULDER, WHITE_LEVEL - SHOULDER);
        vf_store(out + x, inner + softly_within(level - inner, 1.3F * SHOULDER));
    }
    memcpy(enhancer->enhanced.items + (size_t)y * (size_t)enhancer->width + left, out,
           (size_t)min_int(count, enhancer->width - left) * sizeof *out);
}

void per_isa(enhancer_apply)(Enhancer *enhancer, int row)
{
    for (int y = row * ENHANCER_CELL; y < min_int((row + 1) * ENHANCER_CELL, enhancer->height); y++)
        for (int left = 0; left < enhancer->width; left += PIECE)
            enhance_piece(enhancer, left, y);
}
