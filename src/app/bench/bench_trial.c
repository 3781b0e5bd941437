#include "app/bench/bench_trial.h"

#include "app/bench/bench_machine.h"
#include "app/bench/bench_statistics.h"

#include <stdlib.h>

enum { WARM_UP_FRAMES = 3, FRAMES_A_PROFILE = 4 };

// Posing the scene counts for neither time nor allocations.
static bool draw(BenchTrial *trial, uint64_t number, FrameProfile *profile, double *seconds, Report *report)
{
    bolo_renderer *renderer = trial->renderer;
    bolo_frame_def def = bolo_default_frame_def();
    def.number = number;
    if (!bench_scene_step(renderer, trial->scene, number, &def.time, report))
        return false;
    renderer->options.profile = profile;
    size_t allocations = machine_allocation_count();
    double cpu_start = machine_cpu_seconds(), start = clock_seconds();
    bolo_status status = bolo_render(renderer, &def, NULL);
    *seconds = clock_seconds() - start;
    if (!profile) {
        trial->allocations += machine_allocation_count() - allocations;
        trial->cpu_seconds += machine_cpu_seconds() - cpu_start;
    }
    renderer->options.profile = NULL;
    return bench_check(renderer, status, report) || FAIL_AT(report, "%s: ", trial->scene);
}

static bool load(bolo_renderer *renderer, const Workload *workload, const SceneOptions *options, Report *report)
{
    const char *const *overrides = options->overrides;
    size_t count = options->override_count;
    bool ok = workload->make ? workload->make(renderer, workload->amount, report) &&
                                   bench_set_keys(renderer, overrides, count, report)
                             : bench_scene_load(renderer, workload->scene, overrides, count, report);
    if (workload->settings[0]) // which keys these leave idle is nothing that the user could mend
        bolo_set_warning_handler(renderer, NULL, NULL);
    for (size_t i = 0; ok && i < COUNT_OF(workload->settings) && workload->settings[i]; i++)
        ok = bench_set_keys(renderer, &workload->settings[i], 1, report);
    return ok;
}

void trial_forget_times(BenchTrial *trial)
{
    trial->allocations = 0;
    trial->cpu_seconds = 0;
    for (int i = 0; i < SERIES_COUNT; i++)
        trial->series[i].count = 0;
}

bool trial_open(BenchTrial *trial, const Workload *workload, const SceneOptions *options)
{
    double heap = machine_heap_in_use(), start = clock_seconds(), seconds;
    *trial = (BenchTrial){.scene = workload->scene, .renderer = open_renderer(options, NULL)};
    if (!trial->renderer)
        return false;
    Report report = {.warning_handler = print_warning};
    bool ok = load(trial->renderer, workload, options, &report);
    for (; ok && trial->next_frame < WARM_UP_FRAMES; trial->next_frame++) {
        ok = draw(trial, trial->next_frame, NULL, &seconds, &report);
        if (trial->next_frame == 0)
            trial->load_seconds = clock_seconds() - start;
    }
    trial_forget_times(trial);
    trial->heap_bytes = machine_heap_in_use() - heap;
    if (!ok)
        print_error("%s", report.message);
    return ok;
}

void trial_close(BenchTrial *trial)
{
    bolo_destroy(trial->renderer);
    ARRAY_FREE(trial->profile.tiles);
    for (int i = 0; i < SERIES_COUNT; i++)
        ARRAY_FREE(trial->series[i]);
    *trial = (BenchTrial){0};
}

static bool record(BenchTrial *trial, int series, double value, Report *report)
{
    return ARRAY_PUSH(trial->series[series], value, report);
}

static bool profile_frame(BenchTrial *trial, Report *report)
{
    FrameProfile *profile = &trial->profile;
    double seconds;
    if (!draw(trial, trial->next_frame++, profile, &seconds, report))
        return false;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (!record(trial, stage, profile->stage_seconds[stage], report))
            return false;
    double work = profile->stage_seconds[STAGE_SENSOR] + profile->stage_seconds[STAGE_DISPLAY];
    for (size_t i = 0; i < profile->tiles.count; i++)
        work += (profile->tiles.items[i].end - profile->tiles.items[i].start) / profile->threads;
    double unprofiled = seconds - (profile->end - profile->start);
    return record(trial, SERIES_SERIAL_SHARE, (profile->serial_seconds + unprofiled) / seconds, report) &&
           record(trial, SERIES_OVERHEAD_SHARE, 1 - work / seconds, report) &&
           record(trial, SERIES_YARDSTICK, machine_yardstick(profile->threads), report);
}

bool trial_advance(BenchTrial *trial, Report *report)
{
    bool profile_too = trial->series[SERIES_FRAME].count % FRAMES_A_PROFILE == 0;
    double seconds;
    if (!draw(trial, trial->next_frame++, NULL, &seconds, report))
        return false;
    return record(trial, SERIES_FRAME, seconds, report) && (!profile_too || profile_frame(trial, report));
}

const bolo_frame *trial_first_frame(BenchTrial *trial, Report *report)
{
    double seconds;
    return draw(trial, 0, NULL, &seconds, report) ? camera_frame(trial->renderer->camera) : NULL;
}

double trial_quantile(BenchTrial *trial, int series, double fraction)
{
    double *values = trial->series[series].items;
    size_t count = trial->series[series].count;
    double median = sort_for_median(values, count);
    return fraction == 0.5 ? median : values[(size_t)max_double(ceil(fraction * (double)count), 1) - 1];
}

double trial_triangles(const BenchTrial *trial)
{
    const Scene *scene = trial->renderer->scene;
    size_t triangles = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        if (instance->object && instance->visible)
            triangles += instance->object->merged.model->mesh.triangle_count;
    }
    return (double)triangles;
}
