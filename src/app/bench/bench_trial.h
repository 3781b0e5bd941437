// One loaded scene under the stopwatch. A frame is one bolo_render: from culling to the 8-bit picture.
#pragma once

#include "api/renderer.h"
#include "app/bench/bench_scenes.h"
#include "app/shell/options.h"

// What a trial keeps of its frames: seconds, or a share of the frame.
typedef enum Series {
    SERIES_FRAME = STAGE_COUNT, // after one for each Stage. This one alone comes from frames without a profile
    SERIES_SERIAL_SHARE,        // on one thread only
    SERIES_OVERHEAD_SHARE,      // outside the display pass and the mean thread's tiles
    SERIES_YARDSTICK,           // of machine_yardstick
    SERIES_COUNT
} Series;

typedef struct Workload {
    const char *scene; // for bench_scene_load; or with `make`, a word for messages
    SceneMaker *make;  // may be NULL
    size_t amount;
    const char *settings[3]; // "SECTION.KEY=VALUE", or NULL
} Workload;

// All zero is a closed one.
typedef struct BenchTrial {
    const char *scene;
    bolo_renderer *renderer;
    uint64_t next_frame;
    double load_seconds;  // until the first frame stands
    double heap_bytes;    // what the renderer holds after warming up
    size_t allocations;   // in all the timed frames
    double cpu_seconds;   // likewise
    FrameProfile profile; // the latest
    ARRAY(double) series[SERIES_COUNT];
} BenchTrial;

// Loads the scene and warms up. False after printing an error. Close the trial either way.
bool trial_open(BenchTrial *trial, const Workload *workload, const SceneOptions *options);
void trial_close(BenchTrial *trial);
void trial_forget_times(BenchTrial *trial);

// Times the next frame. The first time, and then every few, it also profiles the frame after that, and times the
// yardstick.
bool trial_advance(BenchTrial *trial, Report *report);

// Draws frame 0 once more, which shows too if anything stale was left of the frames since.
const bolo_frame *trial_first_frame(BenchTrial *trial, Report *report);

// By nearest rank, but for a median between two values. Sorts the series, which must not be empty.
double trial_quantile(BenchTrial *trial, int series, double fraction);

static inline double trial_median(BenchTrial *trial, int series)
{
    return trial_quantile(trial, series, 0.5);
}

// Of all shown objects, culled or not. Terrain and plants are left out: their detail follows the camera.
double trial_triangles(const BenchTrial *trial);
