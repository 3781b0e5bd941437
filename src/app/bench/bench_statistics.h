// What can be said of timings that are noisy, and not normally so.
#pragma once

#include <stddef.h>

// `count` is at least 1.
double sort_for_median(double *values, size_t count);

typedef struct Estimate {
    double low, middle, high;
} Estimate;

enum { FEWEST_FOR_ESTIMATE = 6 };

// The median, and a range that holds the true one at least 95 times in 100 if the values are independent, whatever
// their distribution. Sorts them.
Estimate estimate_median(double *values, size_t count);
