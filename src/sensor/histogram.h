// Temperature histograms, with bins that do not depend on the scene.
#pragma once

#include <stdint.h>

enum {
    HISTOGRAM_LOW = -128, // °C
    HISTOGRAM_BINS_PER_KELVIN = 16,
    HISTOGRAM_BINS = (1536 - HISTOGRAM_LOW) * HISTOGRAM_BINS_PER_KELVIN,
};

// All zero is an empty one.
typedef struct Histogram {
    uint32_t counts[HISTOGRAM_BINS];
    uint32_t total;
    float coldest, hottest; // of what was counted; only the bins between them are in use
} Histogram;

// These touch only the bins in use. Merging empties `part`.
void histogram_clear(Histogram *histogram);
void histogram_merge(Histogram *sum, Histogram *part);
