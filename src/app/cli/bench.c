// bolo bench: times scenes, for each instruction set and thread count that is asked for.
#include "app/bench/bench_baseline.h"
#include "app/bench/bench_duel.h"
#include "app/bench/bench_machine.h"
#include "app/bench/bench_scaling.h"
#include "app/bench/bench_statistics.h"
#include "app/shell/commands.h"
#include "io/os/file.h"
#include "io/os/folder.h"
#include "io/os/output_file.h"
#include "io/text/path.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SCENES = 256, MAX_CHOICES = 64, DEFAULT_FRAMES = 100, DUEL_FRAMES = 10, DUEL_ROUNDS = 20 };

// A load may come and go, so a scene that seems slower is timed up to so many times.
enum { ATTEMPTS = 3 };

// The values of an option that takes a list. One that was not given has the single value NULL.
typedef struct Choices {
    char text[512];
    const char *items[MAX_CHOICES];
    size_t count;
} Choices;

typedef struct Bench {
    SceneOptions options;
    const char *operands[MAX_SCENES + 1];
    const char *const *scenes; // up to a NULL
    const char *json, *check, *hashes_only, *trace, *google_json, *pictures, *scaling, *against;
    size_t frames, rounds;
    Choices isas, threads;
    json_t *saved, *results, *events;
    ARRAY(PaceVerdict) verdicts; // on the results, with --check
    Report report;
} Bench;

static bool split_choices(const char *option, const char *list, Choices *choices, Report *report)
{
    choices->count = !list;
    if (!list)
        return true;
    bool fits = snprintf(choices->text, sizeof choices->text, "%s", list) < (int)sizeof choices->text;
    char *cursor = choices->text;
    while (cursor && choices->count < MAX_CHOICES)
        choices->items[choices->count++] = strsep(&cursor, ",");
    return (fits && !cursor) || FAIL(report, BOLO_ERROR_LIMIT, "the list of %s is too long", option);
}

static bool choose_isas(const char *list, Choices *choices, Report *report)
{
    if (!list || strcmp(list, "all") != 0)
        return split_choices("--isa", list, choices, report);
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
        if (isa_is_usable(isa))
            choices->items[choices->count++] = ISA_NAMES[isa];
    return true;
}

static size_t sweep_length(const Bench *bench)
{
    return bench->isas.count * bench->threads.count;
}

static SceneOptions sweep_step(const Bench *bench, size_t step)
{
    SceneOptions options = bench->options;
    options.isa = bench->isas.items[step / bench->threads.count];
    options.threads = bench->threads.items[step % bench->threads.count];
    return options;
}

static bool can_write(const char *path, Report *report)
{
    OutputFile file = {0};
    bool ok = output_open(&file, path, report);
    output_discard(&file, 1);
    return ok;
}

// Refuses a file to write, which may be NULL, if it is one that is read or cannot be written.
static bool check_output(const Bench *bench, const char *path, const char *what, Report *report)
{
    if (!path)
        return true;
    bool is_read = bench->check && file_is_same(path, bench->check);
    for (const char *const *scene = bench->scenes; *scene; scene++)
        is_read |= file_is_same(path, *scene);
    return is_read
               ? FAIL(report, BOLO_ERROR_INPUT, "%s would be overwritten; choose another name for the %s", path, what)
               : can_write(path, report);
}

static bool check_options(const Bench *bench, Report *report)
{
    bool has_extras = bench->check || bench->trace || bench->google_json || bench->pictures || sweep_length(bench) > 1;
    if (bench->scaling && (bench->operands[0] || has_extras || bench->against))
        return FAIL(report, BOLO_ERROR_INPUT, "--scaling takes no scene, list, --against, --check or files to write");
    if (bench->against && has_extras)
        return FAIL(report, BOLO_ERROR_INPUT, "--against takes no list, --check or files to write");
    if (bench->trace && bench->google_json &&
        (strcmp(bench->trace, bench->google_json) == 0 || file_is_same(bench->trace, bench->google_json)))
        return FAIL(report, BOLO_ERROR_INPUT, "--trace and --google-json name the same file");
    return !bench->hashes_only || bench->check || FAIL(report, BOLO_ERROR_INPUT, "--hashes-only needs --check");
}

// Finds what it can before anything is timed, which may take long.
static bool prepare(Bench *bench, Report *report)
{
    if (!choose_isas(bench->options.isa, &bench->isas, report) ||
        !split_choices("--threads", bench->options.threads, &bench->threads, report) || !check_options(bench, report))
        return false;
    bench->saved = bench->check ? results_read(bench->check, report) : NULL;
    if (bench->check && !bench->saved)
        return false;
    for (const char *const *scene = bench->scenes; *scene; scene++) {
        if (!bench_scene_exists(*scene, report))
            return false;
        if (bench->saved && !results_have_scene(bench->saved, *scene, report))
            return FAIL_AT(report, "%s ", bench->check);
    }
    return check_output(bench, bench->trace, "trace", report) &&
           check_output(bench, bench->google_json, "results", report) &&
           (!bench->pictures || folder_create(bench->pictures, report));
}

// False after printing an error.
static bool sweep_is_usable(const Bench *bench)
{
    for (size_t step = 0; step < sweep_length(bench); step++) {
        SceneOptions options = sweep_step(bench, step);
        bolo_renderer *renderer = open_renderer(&options, NULL);
        if (!renderer)
            return false;
        bolo_destroy(renderer);
    }
    return true;
}

static bool save_picture(const BenchTrial *trial, const char *folder, Report *report)
{
    char *path = format_text(report, "%s/%s.png", folder, path_name(trial->scene));
    bool ok = path && bench_check(trial->renderer, bolo_save(trial->renderer, BOLO_OUTPUT_IMAGE, path), report);
    memory_free(path);
    return ok;
}

// NULL after reporting an error.
static json_t *time_frames(const Bench *bench, BenchTrial *trial, Report *report)
{
    trial_forget_times(trial);
    for (size_t i = 0; i < bench->frames; i++)
        if (!trial_advance(trial, report))
            return NULL;
    const bolo_frame *frame = trial_first_frame(trial, report);
    return frame ? result_create(trial, frame, report) : NULL;
}

static json_t *time_and_judge(Bench *bench, BenchTrial *trial, Report *report)
{
    json_t *result = time_frames(bench, trial, report);
    PaceVerdict verdict = judge_pace(result, bench->hashes_only ? NULL : bench->saved);
    for (int attempt = 1; result && verdict.pace == PACE_SLOWER && attempt < ATTEMPTS; attempt++) {
        json_decref(result);
        result = time_frames(bench, trial, report);
        verdict = judge_pace(result, bench->saved);
        verdict.pace = verdict.pace == PACE_SLOWER ? PACE_SLOWER : PACE_UNCLEAR; // the attempts disagree
    }
    if (!result || ARRAY_PUSH(bench->verdicts, verdict, report))
        return result;
    json_decref(result);
    return NULL;
}

static bool measure(Bench *bench, BenchTrial *trial, Report *report)
{
    json_t *result = time_and_judge(bench, trial, report);
    if (!result)
        return false;
    if (json_array_append_new(bench->results, result) != 0)
        return FAIL_MEMORY(report);
    return (!bench->json || print_json_line(result, report)) &&
           (!bench->trace || trace_add_frame(bench->events, (int)json_array_size(bench->results), trial, report)) &&
           (!bench->pictures || save_picture(trial, bench->pictures, report));
}

// Each trial loads its scene anew, so that none inherits another's shadow maps. False after printing an error.
static bool run_trial(Bench *bench, const char *scene, SceneOptions options)
{
    machine_reset_peak_memory();
    BenchTrial trial;
    bool opened = trial_open(&trial, &(Workload){.scene = scene}, &options);
    bool ok = opened && measure(bench, &trial, &bench->report);
    if (opened && !ok)
        print_error("%s", bench->report.message);
    trial_close(&trial);
    return ok;
}

static int run(Bench *bench)
{
    if (!prepare(bench, &bench->report))
        return print_error("%s", bench->report.message);
    if (!sweep_is_usable(bench))
        return EXIT_BAD_INPUT;
    const SceneOptions first = sweep_step(bench, 0);
    if (bench->scaling)
        return bench_scaling(&first, bench->frames, bench->json);
    if (bench->against)
        return bench_duel(&(Duel){bench->against, bench->scenes, &first, bench->frames, bench->rounds, bench->json});
    for (const char *const *scene = bench->scenes; *scene; scene++)
        for (size_t step = 0; step < sweep_length(bench); step++)
            if (!run_trial(bench, *scene, sweep_step(bench, step)))
                return EXIT_BAD_INPUT;
    if (!bench->json && !bench->hashes_only)
        print_results(bench->results);
    fflush(stdout);
    if ((bench->trace && !trace_save(bench->events, bench->trace, &bench->report)) ||
        (bench->google_json && !benchmarks_save(bench->results, bench->google_json, &bench->report)))
        return print_error("%s", bench->report.message);
    bool holds_up = true;
    for (size_t i = 0; bench->saved && i < json_array_size(bench->results); i++)
        holds_up &= result_holds_up(json_array_get(bench->results, i), bench->saved,
                                    bench->hashes_only ? NULL : &bench->verdicts.items[i]);
    return holds_up ? EXIT_SUCCESS : EXIT_FAILURE;
}

int bench_command(int argc, char **argv)
{
    Bench bench = {.report.warning_handler = print_warning};
    const char *frames = NULL, *rounds = NULL;
    const Option options[] = {
        {"--frames", NULL, "N", "time N frames of each scene (default: 100, or 10 in a turn)", &frames},
        {"--json", NULL, NULL, "print a line of JSON for each result", &bench.json},
        {"--check", NULL, "FILE", "fail if slower than this saved --json, or on another hash", &bench.check},
        {"--hashes-only", NULL, NULL, "with --check, leave the times out of it", &bench.hashes_only},
        {"--against", NULL, "PROGRAM", "take turns with another build, and fail if surely slower", &bench.against},
        {"--rounds", NULL, "N", "with --against, take N turns each (default: 20)", &rounds},
        {"--google-json", NULL, "FILE", "also write the results as Google Benchmark does", &bench.google_json},
        {"--trace", NULL, "FILE", "write a Chrome trace of one frame's tiles on their threads", &bench.trace},
        {"--pictures", NULL, "DIR", "save the frame that is hashed, as DIR/SCENE.png", &bench.pictures},
        {"--scaling", NULL, NULL, "measure how time and memory grow with a scene", &bench.scaling},
    };
    const Usage usage = {
        .synopsis = "bench [SCENE...] [OPTIONS]",
        .description = "Times frames, from culling to the 8-bit picture. A SCENE is a file, or one of the built-in\n"
                       "closeup, instances, dense, street, valley and valley_sun; with none, all six run.\n"
                       "--threads and --isa take lists with commas here, and --isa takes all.",
        .example = "bolo bench\n"
                   "bolo bench street.ini --isa all --threads 1,2\n"
                   "bolo bench --json > before.json && bolo bench --check before.json\n"
                   "bolo bench --against old/bolo",
        .options = {options, COUNT_OF(options)},
        .scene = &bench.options,
        .operands = {bench.operands, .most = MAX_SCENES},
    };
    int status;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    double frame_count = bench.hashes_only ? 1
                         : bench.against   ? DUEL_FRAMES
                                           : DEFAULT_FRAMES,
           round_count = DUEL_ROUNDS;
    if (!option_integer("--frames", frames, 1, 1e7, &frame_count) ||
        !option_integer("--rounds", rounds, FEWEST_FOR_ESTIMATE, MOST_ROUNDS, &round_count))
        return EXIT_BAD_INPUT;
    if (rounds && !bench.against)
        return print_error("--rounds needs --against");
    bench.frames = (size_t)frame_count;
    bench.rounds = (size_t)round_count;
    bench.scenes = bench.operands[0] ? bench.operands : BENCH_SCENE_NAMES;
    bench.results = json_array();
    bench.events = json_array();
    status = run(&bench);
    json_decref(bench.saved);
    json_decref(bench.results);
    json_decref(bench.events);
    ARRAY_FREE(bench.verdicts);
    return status;
}
