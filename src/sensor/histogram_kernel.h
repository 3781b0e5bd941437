// Counting pixels.
#pragma once

#include "sensor/histogram.h"
#include "simd/isa.h"

#include <stddef.h>

// Adds any number of temperatures, and reads nothing beyond them.
typedef void HistogramAdd(Histogram *histogram, const float *temperatures, size_t count);

#define DECLARE_HISTOGRAM_ADD(suffix, isa) HistogramAdd histogram_add_##suffix;
FOR_EACH_BACK_END(DECLARE_HISTOGRAM_ADD)
