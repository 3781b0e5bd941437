// Holds results against those of an earlier run. What is found goes to standard error.
#pragma once

#include "app/bench/bench_report.h"

// An array of the results that an earlier run printed, or NULL after reporting an error.
json_t *results_read(const char *path, Report *report);

// Refuses a scene of which `saved` has no result.
bool results_have_scene(const json_t *saved, const char *scene, Report *report);

typedef enum Pace { PACE_UNSAVED, PACE_KEPT, PACE_UNCLEAR, PACE_SLOWER } Pace;

typedef struct PaceVerdict {
    Pace pace;
    double ratio, doubt; // of the times, for the same load; and the factor by which that may be off
} PaceVerdict;

// Prints nothing.
PaceVerdict judge_pace(const json_t *result, const json_t *saved);

// Whether the hash is the saved one, and with a `verdict` whether that is not PACE_SLOWER.
bool result_holds_up(const json_t *result, const json_t *saved, const PaceVerdict *verdict);
