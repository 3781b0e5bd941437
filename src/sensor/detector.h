// The detector: from the radiance that reaches a pixel to the temperature that it reports, with lag, noise and defects.
#pragma once

#include "base/memory.h"
#include "scene/settings.h"
#include "sensor/history.h"
#include "simd/isa.h"

enum {
    DETECTOR_MAX_FRAMES = 32, // that the lag reaches back
    DEAD_PIXEL_COLD = -100,   // °C
    DEAD_PIXEL_HOT = 500,
};

// Which frame is read out.
typedef struct Exposure {
    int width, height;
    uint64_t number;
    double time; // seconds
} Exposure;

// One kind of Gaussian noise.
typedef struct GaussianNoise {
    float deviation; // K
    uint64_t key;
} GaussianNoise;

// An earlier frame's part in this one.
typedef struct Afterimage {
    const float *radiance;
    float weight;
} Afterimage;

// All zero is a valid one.
typedef struct Detector {
    const struct Planck *planck;
    int width, height;
    double band[2];

    GaussianNoise temporal, fixed, rows, columns, drift, column_drift;
    ARRAY(float) column_pattern; // for a deviation of 1, as far as it has been needed
    uint64_t dead_key;
    int32_t dead_below; // of 2^30

    FrameHistory history;
    ARRAY(float) slots[DETECTOR_MAX_FRAMES + 1]; // the radiance of the frames in `history`
    float *latest;                               // the slot that this frame fills; NULL without lag
    Afterimage afterimages[DETECTOR_MAX_FRAMES];
    int afterimage_count;
} Detector;

// Whether it does more than turn radiance into degrees.
bool detector_is_on(const Sensor *sensor);

// Enters the frame in the history, so call it when nothing else can fail, and then read every pixel once. `planck` is
// prepared for the sensor's band, and is borrowed.
bool detector_prepare(Detector *detector, const Sensor *sensor, const struct Planck *planck, Exposure exposure,
                      Report *report);
void detector_free(Detector *detector);

Fading detector_fading(const Sensor *sensor);

// Turns the radiance of `count` pixels of row `y`, from column `x` on, into °C. Both pointers are to the first of them,
// and may be equal. Nothing beyond them is touched, and threads may read different pixels at once.
typedef void DetectorRead(const Detector *detector, int x, int y, int count, const float *radiance, float *celsius);

#define DECLARE_DETECTOR_READ(suffix, isa) DetectorRead detector_read_##suffix;
FOR_EACH_BACK_END(DECLARE_DETECTOR_READ)
