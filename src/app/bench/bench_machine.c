#include "app/bench/bench_machine.h"

#include "base/clock.h"
#include "base/parallel.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

// Copies the value from the first line of the form "KEY: VALUE".
static bool read_field(const char *path, const char *key, char *value, size_t size)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool found = false;
    for (char line[512]; !found && fgets(line, sizeof line, file);) {
        const char *text = strchr(line, ':');
        found = text && strncmp(line, key, strlen(key)) == 0;
        if (found) {
            text += strspn(text, ": \t");
            snprintf(value, size, "%.*s", (int)strcspn(text, "\n"), text);
        }
    }
    fclose(file);
    return found;
}

CpuName machine_cpu(void)
{
    CpuName name = {"unknown"};
    struct utsname system;
    if (!read_field("/proc/cpuinfo", "model name", name.text, sizeof name.text) && uname(&system) == 0)
        snprintf(name.text, sizeof name.text, "%s", system.machine);
    return name;
}

const char *machine_compiler(void)
{
#ifdef __clang__
    return __VERSION__;
#else
    return "gcc " __VERSION__;
#endif
}

// Copies within the first cache. Of the jobs tried, that follows best what a busy neighbour on the core does to a
// frame.
static void copy_bytes(void *context, size_t job, int worker)
{
    (void)context, (void)job, (void)worker;
    enum { BYTES = 8192, COPIES = 600 };
    static const char FROM[BYTES + 3];
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    char to[BYTES];
    for (size_t i = 0; i < COPIES; i++)
        copy(to, FROM + 3, BYTES - i);
}

double machine_yardstick(int threads)
{
    double start = clock_seconds();
    parallel_for(threads, 32 * (size_t)threads, copy_bytes, NULL);
    return clock_seconds() - start;
}

double machine_cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

void machine_reset_peak_memory(void)
{
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file) {
        fputs("5", file); // see proc(5)
        fclose(file);
    }
}

double machine_peak_memory(void)
{
    char kibibytes[64];
    return read_field("/proc/self/status", "VmHWM", kibibytes, sizeof kibibytes) ? 1024 * strtod(kibibytes, NULL) : 0;
}

double machine_heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static atomic_size_t allocation_count;

size_t machine_allocation_count(void)
{
    return allocation_count;
}

// The linker's --wrap sends calls of `name` to the counting one.
#define COUNT_CALLS(name, parameters, arguments)               \
    void *real_##name parameters __asm__("__real_" #name);     \
    void *counting_##name parameters __asm__("__wrap_" #name); \
    void *counting_##name parameters                           \
    {                                                          \
        allocation_count++;                                    \
        return real_##name arguments;                          \
    }

// NOLINTBEGIN(bugprone-macro-parentheses)
COUNT_CALLS(malloc, (size_t size), (size))
COUNT_CALLS(calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(realloc, (void *block, size_t size), (block, size))
// NOLINTEND(bugprone-macro-parentheses)
