// Each effect is a loop of its own over a piece of the row, which stays in the nearest cache: what is off is skipped
// whole, and what is on keeps its numbers in registers.
#include "sensor/detector.h"

#include "base/limits.h"
#include "base/maths.h"
#include "sensor/random_kernel.h"
#include "thermal/planck_kernel.h"

enum { PIECE = 1024 }; // pixels

// Radiance at first, and then °C. The loops run on to the end of the last vector.
typedef struct Piece {
    _Alignas(CACHE_LINE) float values[PIECE];
    int x, y, count;
} Piece;

// The vector at `i` of `count` values, of which none beyond the last is read: it may be another thread's.
SIMD_INLINE vfloat load_within(const float *values, int i, int count)
{
    if (i + LANES <= count)
        return vf_load(values + i);
    float padded[LANES] = {0};
    memcpy(padded, values + i, (size_t)(count - i) * sizeof *padded);
    return vf_load(padded);
}

// Adds differences, so that what stands still keeps its bits. The earlier frames are no longer being written.
static void add_afterimages(const Detector *detector, Piece *piece)
{
    size_t first = (size_t)piece->y * (size_t)detector->width + (size_t)piece->x;
    memcpy(detector->latest + first, piece->values, (size_t)piece->count * sizeof(float));
    const Afterimage *afterimages = detector->afterimages, *end = afterimages + detector->afterimage_count;
    for (int i = 0, count = piece->count; i < count; i += LANES) {
        vfloat now = vf_load(piece->values + i), sum = now;
        for (const Afterimage *past = afterimages; past < end; past++)
            sum = vf_fma(vf_load(past->radiance + first + i) - now, vf_splat(past->weight), sum);
        vf_store(piece->values + i, sum);
    }
}

static void convert_to_celsius(const Detector *detector, Piece *piece)
{
    GaussianNoise rows = detector->rows;
    float offset = rows.deviation > 0 ? vf_first(random_normal((uint32_t)piece->y, rows.key)) * rows.deviation : 0;
    for (int i = 0, count = piece->count; i < count; i += LANES)
        vf_store(piece->values + i, temperature_of(detector->planck, vf_load(piece->values + i)) + offset);
}

static void add_columns(const Detector *detector, Piece *piece)
{
    const float *pattern = detector->column_pattern.items + piece->x;
    vfloat deviation = vf_splat(detector->columns.deviation);
    for (int i = 0, count = piece->count; i < count; i += LANES)
        vf_store(piece->values + i, vf_fma(vf_load(pattern + i), deviation, vf_load(piece->values + i)));
}

// `first` is the place of the piece's first pixel in the pattern.
static void add_scatter(GaussianNoise scatter, uint32_t first, Piece *piece)
{
    for (int i = 0, count = scatter.deviation > 0 ? piece->count : 0; i < count; i += LANES) {
        vfloat normal = random_normal(first + (uint32_t)i, scatter.key);
        vf_store(piece->values + i, vf_fma(normal, vf_splat(scatter.deviation), vf_load(piece->values + i)));
    }
}

static void stick_dead_pixels(const Detector *detector, uint32_t first, Piece *piece)
{
    vint dead_below = vi_splat(detector->dead_below), hot_below = vi_splat(detector->dead_below / 2);
    for (int i = 0; i < piece->count; i += LANES) {
        vint draw = (vint)((vuint)random_lanes(first + (uint32_t)i, detector->dead_key) >> 2);
        vfloat stuck = vf_select(vi_less(draw, hot_below), vf_splat(DEAD_PIXEL_HOT), vf_splat(DEAD_PIXEL_COLD));
        vf_store(piece->values + i, vf_select(vi_less(draw, dead_below), stuck, vf_load(piece->values + i)));
    }
}

static void read_piece(const Detector *detector, Piece *piece)
{
    uint32_t pixel = (uint32_t)(piece->y * LIMIT_IMAGE_SIDE + piece->x); // the same at any size of the picture
    if (detector->latest)
        add_afterimages(detector, piece);
    convert_to_celsius(detector, piece);
    if (detector->columns.deviation > 0)
        add_columns(detector, piece);
    add_scatter(detector->fixed, pixel, piece);
    add_scatter(detector->drift, pixel, piece);
    add_scatter(detector->column_drift, (uint32_t)piece->x, piece);
    add_scatter(detector->temporal, pixel, piece);
    if (detector->dead_below)
        stick_dead_pixels(detector, pixel, piece);
}

void per_isa(detector_read)(const Detector *detector, int x, int y, int count, const float *radiance, float *celsius)
{
    Piece piece;
    for (int done = 0; done < count; done += PIECE) {
        piece.x = x + done;
        piece.y = y;
        piece.count = min_int(count - done, PIECE);
        for (int i = 0; i < piece.count; i += LANES)
            vf_store(piece.values + i, load_within(radiance + done, i, piece.count));
        read_piece(detector, &piece);
        memcpy(celsius + done, piece.values, (size_t)piece.count * sizeof *celsius);
    }
}
