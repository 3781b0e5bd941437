// For measuring alone: no pixel may depend on it.
#pragma once

#include <time.h>

// From some fixed moment, never stepping back.
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
