// What the benchmark asks of the machine and of its own process.
#pragma once

#include <stddef.h>

typedef struct CpuName {
    char text[128];
} CpuName;

// The model's name, or the architecture's where the system does not say.
CpuName machine_cpu(void);
const char *machine_compiler(void);

// The seconds that a fixed job takes just now, on each of so many threads. It is the C library's work, so that it
// follows the machine's load and no change of ours.
double machine_yardstick(int threads);

// The processor time of all our threads so far.
double machine_cpu_seconds(void);

// The most bytes that have been resident since the latest reset; 0 if the system does not say.
void machine_reset_peak_memory(void);
double machine_peak_memory(void);

// The bytes that malloc has handed out and not got back.
double machine_heap_in_use(void);

// The calls of malloc, calloc and realloc by our own code so far. Link with COUNT_ALLOCATIONS of mk/library.mk.
size_t machine_allocation_count(void);
