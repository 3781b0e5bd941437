// Times all contenders on one scene, taking turns, so that a machine whose speed drifts treats them alike.
#pragma once

#include "contender.h"

typedef enum Lane { LANE_BOLO, LANE_AVX2, LANE_ONE_THREAD, LANE_LLVMPIPE, LANE_EMBREE, LANE_COUNT } Lane;

typedef struct Rules {
    int threads, rounds, frames; // frames are those timed in each round
} Rules;

typedef struct Result {
    char name[64];
    bool is_built_in;
    int width, height;
    double seconds[LANE_COUNT]; // medians; NaN for a lane that would only repeat LANE_BOLO
    Likeness likeness[LANE_COUNT];
    char about[LANE_COUNT][ABOUT_SIZE];
} Result;

// `scene` is as for bench_scene_load.
bool race_run(const char *scene, const Rules *rules, Result *result, Report *report);
