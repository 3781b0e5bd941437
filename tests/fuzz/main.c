// libFuzzer's way in. BOLO_FUZZ_TARGET names the target, and BOLO_FUZZ_SECONDS its processor time.
#include "fuzz/fuzz.h"

#include "base/hash.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
void __lsan_do_leak_check(void);

// libFuzzer's own limits count by the wall clock, which says little on a busy machine.
enum { SLOW_INPUT_SECONDS = 10 };

typedef struct Target {
    const char *name;
    void (*run)(Input input);
    Mutation *mutations[2]; // each takes a third of the turns, and libFuzzer's own the rest
} Target;

static const Target TARGETS[] = {
    {"cfg", fuzz_cfg, {mutate_number}},
    {"mtl", fuzz_mtl, {mutate_number}},
    {"values", fuzz_values, {mutate_number, add_setting_line}},
    {"scene", fuzz_scene, {mutate_number, add_scene_lines}},
    {"weather", fuzz_weather, {mutate_number}},
    {"paths", fuzz_paths, {mutate_number}},
    {"calibration", fuzz_calibration, {mutate_number}},
    {"dds", fuzz_dds, {NULL}},
    {"npy", fuzz_npy, {mutate_number}},
    {"exr", fuzz_exr, {NULL}},
    {"obj", fuzz_obj, {mutate_number}},
    {"ply", fuzz_ply, {mutate_number}},
    {"stl", fuzz_stl, {mutate_number}},
    {"gltf", fuzz_gltf, {mutate_number}},
    {"others", fuzz_others, {mutate_number}},
};

static const Target *target;
static double time_limit = INFINITY;

void fuzz_fail(const char *what)
{
    fprintf(stderr, "ERROR: expected %s\n", what);
    abort();
}

static void fail_as_slow(int number)
{
    (void)number;
    fuzz_fail("an input to take less time");
}

static void limit_processor_time(int seconds)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    const char *name = getenv("BOLO_FUZZ_TARGET"), *seconds = getenv("BOLO_FUZZ_SECONDS");
    for (size_t i = 0; name && i < COUNT_OF(TARGETS); i++)
        if (strcmp(TARGETS[i].name, name) == 0)
            target = &TARGETS[i];
    if (!target)
        fuzz_fail("BOLO_FUZZ_TARGET to name a target");
    if (seconds)
        time_limit = strtod(seconds, NULL);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = fail_as_slow}, NULL);
    sandbox_create();
    return atexit(sandbox_remove);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    limit_processor_time(SLOW_INPUT_SECONDS);
    sandbox_confine(true);
    target->run((Input){data, size});
    sandbox_confine(false);
    limit_processor_time(0);
    if ((double)clock() / CLOCKS_PER_SEC >= time_limit) {
        time_limit = INFINITY;
        __lsan_do_leak_check();
        raise(SIGUSR1); // libFuzzer prints its totals and ends
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    size_t turn = seed % (COUNT_OF(target->mutations) + 1);
    Mutation *mutate = turn < COUNT_OF(target->mutations) ? target->mutations[turn] : NULL;
    size_t new_size = mutate ? mutate(data, size, room, hash_mix(seed)) : 0;
    return new_size ? new_size : LLVMFuzzerMutate(data, size, room);
}
