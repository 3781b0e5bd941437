#include "app/bench/bench_statistics.h"

#include "base/invariants.h"

#include <math.h>
#include <stdlib.h>

static int compare_numbers(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

double sort_for_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_numbers);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// The sign test: how many values lie below the true median is how many heads a coin shows.
Estimate estimate_median(double *values, size_t count)
{
    ASSERT(count >= FEWEST_FOR_ESTIMATE && count <= 1000); // past that, the chances underflow
    double median = sort_for_median(values, count), chance = ldexp(1, -(int)count), tail = chance;
    size_t outside = 0;
    for (;; outside++) {
        chance *= (double)(count - outside) / (double)(outside + 1);
        tail += chance;
        if (tail > 0.025)
            return (Estimate){values[outside], median, values[count - 1 - outside]};
    }
}
