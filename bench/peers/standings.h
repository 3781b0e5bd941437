// The results of all scenes, and the forms that they are written in.
#pragma once

#include "race.h"

#include <stdio.h>

typedef struct Standings {
    Rules rules;
    const Result *results; // at least one
    size_t count;
} Standings;

// One lane's time over another's.
typedef struct Ratio {
    const char *key, *title;
    Lane slower, faster;
} Ratio;

enum { RATIO_LLVMPIPE, RATIO_LLVMPIPE_AVX2, RATIO_EMBREE, RATIO_THREADS, RATIO_COUNT };

extern const Ratio RATIOS[RATIO_COUNT];
extern const char *const LANE_TITLES[LANE_COUNT];

// These are NaN if a lane is empty, or no scene counts.
double result_ratio(const Result *result, const Ratio *ratio);
double standings_mean(const Standings *standings, const Ratio *ratio, bool built_in_only);

// False if memory ran out.
typedef bool StandingsWriter(const Standings *standings, FILE *out);
StandingsWriter write_markdown, write_json, write_chart;
