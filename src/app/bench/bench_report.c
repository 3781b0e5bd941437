#include "app/bench/bench_report.h"

#include "app/bench/bench_machine.h"
#include "app/run/recipe.h"
#include "base/parallel.h"
#include "io/os/output_file.h"
#include "io/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

double number_in(const json_t *result, const char *key)
{
    return json_number_value(json_object_get(result, key));
}

const char *text_in(const json_t *result, const char *key)
{
    const char *text = json_string_value(json_object_get(result, key));
    return text ? text : "";
}

// ---- Results --------------------------------------------------------------------------------------------------------

static json_t *stages_of(BenchTrial *trial)
{
    json_t *stages = json_object();
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (json_object_set_new(stages, STAGE_NAMES[stage], json_real(1e3 * trial_median(trial, stage))) != 0) {
            json_decref(stages);
            return NULL;
        }
    }
    return stages;
}

json_t *result_create(BenchTrial *trial, const bolo_frame *frame, Report *report)
{
    const RenderOptions *options = &trial->renderer->options;
    double median = trial_median(trial, SERIES_FRAME), triangles = trial_triangles(trial);
    double noise = trial_quantile(trial, SERIES_FRAME, 0.75) - trial_quantile(trial, SERIES_FRAME, 0.25);
    // clang-format off
    json_t *result = json_pack("{so ss si sI si si sI sf sf sf sf sf so sf sf sf sf sf ss so ss}",
        "scene", json_from_text(trial->scene),
        "isa", ISA_NAMES[options->isa],
        "threads", parallel_thread_count(options->threads),
        "frames", (json_int_t)trial->series[SERIES_FRAME].count,
        "width", frame->width,
        "height", frame->height,
        "triangles", (json_int_t)triangles,
        "median_ms", 1e3 * median,
        "p99_ms", 1e3 * trial_quantile(trial, SERIES_FRAME, 0.99),
        "noise_ms", 1e3 * noise,
        "cpu_ms", 1e3 * trial->cpu_seconds / (double)trial->series[SERIES_FRAME].count,
        "yardstick_ms", 1e3 * trial_median(trial, SERIES_YARDSTICK),
        "stages_ms", stages_of(trial),
        "serial_share", trial_median(trial, SERIES_SERIAL_SHARE),
        "triangles_per_second", triangles / median,
        "pixels_per_second", (double)frame->width * frame->height / median,
        "load_ms", 1e3 * trial->load_seconds,
        "peak_memory_mb", machine_peak_memory() / 1e6,
        "hash", text_from_hash(bolo_hash_frame(frame)).text,
        "cpu", json_from_text(machine_cpu().text),
        "compiler", machine_compiler());
    // clang-format on
    if (!result)
        (void)FAIL_MEMORY(report);
    return result;
}

bool print_json_line(const json_t *json, Report *report)
{
    char *text = json ? json_dumps(json, JSON_REAL_PRECISION(6)) : NULL;
    if (!text)
        return FAIL_MEMORY(report);
    puts(text);
    fflush(stdout);
    free(text);
    return true;
}

void print_machine(void)
{
    printf("bolo %s, %s, %s\n\n", bolo_version(), machine_compiler(), machine_cpu().text);
}

static void print_label(const json_t *result, int width)
{
    if (result)
        printf("%-*s %-6s %7.0f", width, text_in(result, "scene"), text_in(result, "isa"),
               number_in(result, "threads"));
    else
        printf("%-*s %-6s %7s", width, "scene", "isa", "threads");
}

static void print_stages(const json_t *results, int width)
{
    print_label(NULL, width);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        printf(" %*s", max_int(7, (int)strlen(STAGE_NAMES[stage])), STAGE_NAMES[stage]);
    puts("  serial");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i), *stages = json_object_get(result, "stages_ms");
        print_label(result, width);
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            printf(" %*.3f", max_int(7, (int)strlen(STAGE_NAMES[stage])), number_in(stages, STAGE_NAMES[stage]));
        printf(" %6.1f%%\n", 100 * number_in(result, "serial_share"));
    }
}

void print_results(const json_t *results)
{
    int width = (int)strlen("scene");
    for (size_t i = 0; i < json_array_size(results); i++)
        width = max_int(width, (int)strlen(text_in(json_array_get(results, i), "scene")));
    print_machine();
    print_label(NULL, width);
    puts(" median ms   p99 ms  Mtri/s  Mpix/s load ms peak MB  hash");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        print_label(result, width);
        printf(" %9.3f %8.3f %7.1f %7.1f %7.0f %7.0f  %s\n", number_in(result, "median_ms"),
               number_in(result, "p99_ms"), number_in(result, "triangles_per_second") / 1e6,
               number_in(result, "pixels_per_second") / 1e6, number_in(result, "load_ms"),
               number_in(result, "peak_memory_mb"), text_in(result, "hash"));
    }
    puts("\nMilliseconds by stage, and the share of a frame on one thread only:\n");
    print_stages(results, width);
}

// ---- Google Benchmark's JSON ----------------------------------------------------------------------------------------

static json_t *benchmark_of(const json_t *result, size_t index)
{
    json_t *name = json_sprintf("%s/%s/threads:%.0f", text_in(result, "scene"), text_in(result, "isa"),
                                number_in(result, "threads"));
    // clang-format off
    json_t *benchmark = json_pack("{sO sI si sO ss si si sO sO sO sO ss sO sO}",
        "name", name,
        "family_index", (json_int_t)index,
        "per_family_instance_index", 0,
        "run_name", name,
        "run_type", "iteration",
        "repetitions", 1,
        "repetition_index", 0,
        "threads", json_object_get(result, "threads"),
        "iterations", json_object_get(result, "frames"),
        "real_time", json_object_get(result, "median_ms"),
        "cpu_time", json_object_get(result, "cpu_ms"),
        "time_unit", "ms",
        "items_per_second", json_object_get(result, "pixels_per_second"),
        "label", json_object_get(result, "hash"));
    // clang-format on
    json_decref(name);
    return benchmark;
}

// Takes over `json`, which may be NULL.
static bool save_json(json_t *json, size_t flags, const char *path, Report *report)
{
    char *text = json ? json_dumps(json, flags) : NULL;
    bool ok = text ? output_save(path, text, strlen(text), report) : FAIL_MEMORY(report);
    free(text);
    json_decref(json);
    return ok;
}

bool benchmarks_save(const json_t *results, const char *path, Report *report)
{
    json_t *benchmarks = json_array();
    for (size_t i = 0; i < json_array_size(results); i++) {
        if (json_array_append_new(benchmarks, benchmark_of(json_array_get(results, i), i)) != 0) {
            json_decref(benchmarks);
            return FAIL_MEMORY(report);
        }
    }
    char date[32];
    struct tm now;
    strftime(date, sizeof date, "%FT%T+00:00", gmtime_r(&(time_t){time(NULL)}, &now));
    json_t *all = json_pack("{s{ss ss si so ss ss} so}", "context", "date", date, "executable", "bolo", "num_cpus",
                            (int)sysconf(_SC_NPROCESSORS_ONLN), "cpu", json_from_text(machine_cpu().text), "compiler",
                            machine_compiler(), "bolo_version", bolo_version(), "benchmarks", benchmarks);
    return save_json(all, JSON_INDENT(2) | JSON_REAL_PRECISION(6), path, report);
}

// ---- Traces ---------------------------------------------------------------------------------------------------------

typedef struct Track {
    json_t *events;
    int process, thread;
} Track;

// Takes over `details`.
static bool add_span(Track track, const char *name, double start, double end, json_t *details)
{
    return json_array_append_new(track.events, json_pack("{ss ss si si sf sf so*}", "name", name, "ph", "X", "pid",
                                                         track.process, "tid", track.thread, "ts", 1e6 * start, "dur",
                                                         1e6 * (end - start), "args", details)) == 0;
}

static bool name_process(Track track, const BenchTrial *trial)
{
    char name[256];
    snprintf(name, sizeof name, "%s, %s, threads %d", trial->scene, ISA_NAMES[trial->renderer->options.isa],
             trial->profile.threads);
    return json_array_append_new(track.events, json_pack("{ss ss si s{so}}", "name", "process_name", "ph", "M", "pid",
                                                         track.process, "args", "name", json_from_text(name))) == 0;
}

// Times count from the frame's start, so that trials line up.
bool trace_add_frame(json_t *events, int process, const BenchTrial *trial, Report *report)
{
    const FrameProfile *profile = &trial->profile;
    double zero = profile->start;
    Track track = {events, process, 0};
    bool ok = name_process(track, trial) && add_span(track, "frame", 0, profile->end - zero, NULL);
    for (size_t i = 0; ok && i < profile->tiles.count; i++) {
        const TileProfile *tile = &profile->tiles.items[i];
        double start = tile->start - zero, visible = tile->visible - zero, shaded = tile->shaded - zero;
        track.thread = tile->worker;
        ok = add_span(track, "tile", start, tile->end - zero,
                      json_pack("{si si sf}", "left", tile->left, "top", tile->top, "shadows_ms",
                                1e3 * tile->shadow_seconds)) &&
             add_span(track, STAGE_NAMES[STAGE_VISIBILITY], start, visible, NULL) &&
             add_span(track, STAGE_NAMES[STAGE_SHADE], visible, shaded, NULL) &&
             add_span(track, STAGE_NAMES[STAGE_RESOLVE], shaded, tile->end - zero, NULL);
    }
    return ok || FAIL_MEMORY(report);
}

bool trace_save(json_t *events, const char *path, Report *report)
{
    return save_json(json_pack("{sO}", "traceEvents", events), JSON_COMPACT | JSON_REAL_PRECISION(12), path, report);
}
