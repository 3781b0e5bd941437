#include "sensor/detector.h"

#include "base/hash.h"
#include "sensor/random_kernel.h"

typedef enum NoiseKind {
    NOISE_TEMPORAL = 1,
    NOISE_FIXED,
    NOISE_ROWS,
    NOISE_COLUMNS,
    NOISE_DEAD,
    NOISE_DRIFT,
    NOISE_COLUMN_DRIFT,
    NOISE_SHUTTER,
} NoiseKind;

bool detector_is_on(const Sensor *sensor)
{
    return sensor->netd > 0 || sensor->fixed_pattern_noise > 0 || sensor->row_noise > 0 || sensor->column_noise > 0 ||
           sensor->dead_pixels > 0 || sensor->time_constant > 0 || sensor->drift > 0 || sensor->exposure > 0;
}

Fading detector_fading(const Sensor *sensor)
{
    return (Fading){sensor->time_constant, .reach = 6.5, DETECTOR_MAX_FRAMES}; // where 0.15% is left
}

static uint64_t noise_key(const Sensor *sensor, NoiseKind kind, uint64_t frame_number)
{
    return hash_combine(hash_combine(hash_mix(kind), sensor->seed), frame_number);
}

static void prepare_noise(Detector *detector, const Sensor *sensor, uint64_t frame_number)
{
    detector->temporal = (GaussianNoise){(float)sensor->netd, noise_key(sensor, NOISE_TEMPORAL, frame_number)};
    detector->rows = (GaussianNoise){(float)sensor->row_noise, noise_key(sensor, NOISE_ROWS, frame_number)};
    detector->fixed = (GaussianNoise){(float)sensor->fixed_pattern_noise, noise_key(sensor, NOISE_FIXED, 0)};
    detector->dead_key = noise_key(sensor, NOISE_DEAD, 0);
    detector->dead_below = (int32_t)(sensor->dead_pixels * 0x1p30);
}

// It grows evenly from one reset to the next, in a new pattern each time. Half of its variance is the columns'. The
// seed says how far it has come at time 0, where every still is taken.
static void prepare_drift(Detector *detector, const Sensor *sensor, double time)
{
    const double head_start = (double)(noise_key(sensor, NOISE_SHUTTER, 0) >> 11) * 0x1p-53;
    const double periods = time / sensor->shutter_period + head_start, resets = floor(periods);
    const float deviation = sensor->drift > 0 ? (float)(sensor->drift * sqrt(0.5) * (periods - resets)) : 0;
    const uint64_t number = (uint64_t)(int64_t)clamp_double(resets, -0x1p62, 0x1p62);
    detector->drift = (GaussianNoise){deviation, noise_key(sensor, NOISE_DRIFT, number)};
    detector->column_drift = (GaussianNoise){deviation, noise_key(sensor, NOISE_COLUMN_DRIFT, number)};
}

// Every row would otherwise work the same offsets out again.
static bool prepare_columns(Detector *detector, const Sensor *sensor, Report *report)
{
    GaussianNoise columns = {(float)sensor->column_noise, noise_key(sensor, NOISE_COLUMNS, 0)};
    if (columns.key != detector->columns.key)
        detector->column_pattern.count = 0;
    detector->columns = columns;
    size_t width = columns.deviation > 0 ? (size_t)detector->width : 0;
    if (!ARRAY_RESERVE(detector->column_pattern, width, report))
        return false;
    for (size_t *x = &detector->column_pattern.count; *x < width; ++*x)
        detector->column_pattern.items[*x] = vf_first(random_normal((uint32_t)*x, columns.key));
    return true;
}

static bool prepare_lag(Detector *detector, const Sensor *sensor, double time, Report *report)
{
    FrameHistory *history = &detector->history, advanced = *history; // a frame that fails must leave no trace
    history_advance(&advanced, detector_fading(sensor), time);
    int slot = advanced.frames[0].slot;
    if (!ARRAY_RESERVE(detector->slots[slot], (size_t)detector->width * (size_t)detector->height, report))
        return false;
    *history = advanced;
    detector->latest = detector->slots[slot].items;
    for (const PastFrame *past = history->frames + 1; past < history->frames + history->count; past++)
        detector->afterimages[detector->afterimage_count++] =
            (Afterimage){detector->slots[past->slot].items, (float)past->weight};
    return true;
}

bool detector_prepare(Detector *detector, const Sensor *sensor, const struct Planck *planck, Exposure exposure,
                      Report *report)
{
    bool lags = sensor->time_constant > 0;
    if (!lags || exposure.width != detector->width || exposure.height != detector->height ||
        sensor->band[0] != detector->band[0] || sensor->band[1] != detector->band[1])
        history_forget(&detector->history);
    detector->planck = planck;
    detector->width = exposure.width;
    detector->height = exposure.height;
    detector->band[0] = sensor->band[0];
    detector->band[1] = sensor->band[1];
    detector->latest = NULL;
    detector->afterimage_count = 0;
    prepare_noise(detector, sensor, exposure.number);
    prepare_drift(detector, sensor, exposure.time);
    return prepare_columns(detector, sensor, report) && (!lags || prepare_lag(detector, sensor, exposure.time, report));
}

void detector_free(Detector *detector)
{
    for (size_t i = 0; i < COUNT_OF(detector->slots); i++)
        ARRAY_FREE(detector->slots[i]);
    ARRAY_FREE(detector->column_pattern);
    history_forget(&detector->history);
}
