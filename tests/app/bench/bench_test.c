// Nothing here depends on how fast the machine is.
#include "app/bench/bench_baseline.h"
#include "app/bench/bench_statistics.h"
#include "io/text/text.h"
#include "support/program.h"
#include "support/rendering.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>

#define SCENE "[camera]\nwidth = 200\nheight = 150\nposition = 2 -3 2\n[object crate]\nmodel = box\n"
#define BENCH "bench $HERE/a.ini --frames 3 --threads 1 --isa scalar"

// Moves *cursor past one line.
static json_t *next_result(const char **cursor)
{
    size_t length = strcspn(*cursor, "\n");
    json_t *result = json_loadb(*cursor, length, 0, NULL);
    ck_assert_msg(result, "no JSON in '%s'", *cursor);
    *cursor += length + 1;
    return result;
}

static double number_at(const json_t *json, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(json, key)), "no number %s", key);
    return json_number_value(json_object_get(json, key));
}

static const char *text_at(const json_t *json, const char *key)
{
    ck_assert_msg(json_is_string(json_object_get(json, key)), "no text %s", key);
    return json_string_value(json_object_get(json, key));
}

// Writes the scene, and gives its hash as the library has it.
static const char *write_scene(void)
{
    static char hash[17];
    scratch_text("a.ini", SCENE);
    bolo_renderer *renderer = renderer_from(SCENE);
    snprintf(hash, sizeof hash, "%016" PRIx64, bolo_hash_frame(render_frame(renderer)));
    bolo_destroy(renderer);
    return hash;
}

START_TEST(a_sweep_gives_a_line_each_and_one_hash)
{
    const char *hash = write_scene();
    const char *cursor = run_program(0, "bench $HERE/a.ini --frames %d --json --isa all --threads 1,2", 1 + 5 * _i);
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        for (int threads = 1; threads <= 2 && isa_is_usable(isa); threads++) {
            json_t *result = next_result(&cursor);
            ck_assert_str_eq(text_at(result, "isa"), ISA_NAMES[isa]);
            ck_assert_str_eq(text_at(result, "hash"), hash);
            ck_assert(number_at(result, "threads") == threads && number_at(result, "frames") == 1 + 5 * _i);
            ck_assert(number_at(result, "triangles") == 12);
            double median = number_at(result, "median_ms");
            ck_assert(median > 0 && number_at(result, "p99_ms") >= median);
            ck_assert_double_eq_tol(number_at(result, "pixels_per_second") * median / 1e3, 200 * 150, 1);
            ck_assert(number_at(json_object_get(result, "stages_ms"), "shade") > 0);
            ck_assert(*text_at(result, "cpu") && *text_at(result, "compiler"));
            json_decref(result);
        }
    }
    ck_assert_str_eq(cursor, "");
    ASSERT_CONTAINS(run_program(0, BENCH), hash);
}

START_TEST(built_in_scenes_have_their_triangles_and_take_overrides)
{
    const char *cursor = run_program(0, "bench closeup street --frames 1 --json --set camera.width=32 "
                                        "--set camera.height=24");
    const double triangles[] = {20000, 10 * (18 * 18 + 3 * 3 * (264 + 30))}; // the ground, houses and kiosks
    for (int i = 0; i < 2; i++) {
        json_t *result = next_result(&cursor);
        ck_assert_double_eq(number_at(result, "triangles"), triangles[i]);
        ck_assert_double_eq(number_at(result, "width"), 32);
        json_decref(result);
    }
}

START_TEST(the_built_in_valley_is_the_whole_demo)
{
    const char *arguments = "--frames 1 --json --set camera.width=64 --set camera.height=48";
    const char *cursor = run_program(0, "bench valley_sun data/demo.ini %s", arguments);
    json_t *built_in = next_result(&cursor), *file = next_result(&cursor); // a warning would be no JSON
    ck_assert_double_eq(number_at(built_in, "triangles"), number_at(file, "triangles"));
    json_decref(built_in);
    json_decref(file);
}

static void save_run(const char *hash, double median_ms, double noise_ms)
{
    char line[1024];
    snprintf(line, sizeof line,
             "\xef\xbb\xbf{\"scene\": \"%s\", \"isa\": \"scalar\", \"threads\": 1, \"frames\": 3, \"median_ms\": %g, "
             "\"noise_ms\": %g, \"hash\": \"%s\"}\r\n\r\n",
             scratch_path("./a.ini"), median_ms, noise_ms, hash);
    scratch_text("saved.json", line);
}

START_TEST(check_fails_on_a_slowdown_or_another_hash)
{
    const char *hash = write_scene();
    save_run(hash, 1e9, 0);
    ASSERT_CONTAINS(run_program(0, BENCH " --check $HERE/saved.json"), "threads 1: ok");
    ASSERT_CONTAINS(run_program(1, BENCH " --check $HERE/saved.json --set camera.fov=50"), "ANOTHER HASH");
    ASSERT_CONTAINS(run_program(0, BENCH " --check $HERE/saved.json --threads 2"), "no time was saved");
    save_run(hash, 1e-9, 1e9);
    ASSERT_CONTAINS(run_program(0, BENCH " --check $HERE/saved.json"), "too noisy to tell");
    save_run(hash, 1e-9, 0);
    ASSERT_CONTAINS(run_program(1, BENCH " --check $HERE/saved.json --frames 1"), "SLOWER");
    run_program(0, BENCH " --json > $HERE/own.json");
    ASSERT_CONTAINS(run_program(0, BENCH " --check $HERE/own.json --threads 2"), "the hash is the same");
}

START_TEST(a_check_of_hashes_alone_ignores_the_times)
{
    save_run(write_scene(), 1e-9, 0);
    ASSERT_CONTAINS(run_program(0, BENCH " --check $HERE/saved.json --hashes-only"), "the hash is the same");
    ASSERT_CONTAINS(run_program(1, BENCH " --check $HERE/saved.json --hashes-only --set camera.fov=50"),
                    "ANOTHER HASH");
}

static json_t *run_of(double median, double noise, double yardstick, double cpu)
{
    return json_pack("{ss ss si sf sf sf sf}", "scene", "a", "isa", "scalar", "threads", 2, "median_ms", median,
                     "noise_ms", noise, "yardstick_ms", yardstick, "cpu_ms", cpu);
}

// The saved run took 10 ms on two whole cores, with little noise and a yardstick of 2 ms.
START_TEST(a_slowdown_is_told_from_a_load)
{
    static const struct {
        double median, noise, yardstick, cpu;
        Pace pace;
    } RUNS[] = {
        {10, 0.2, 2, 20, PACE_KEPT},      {10.5, 0.2, 2, 21, PACE_KEPT},  {6, 0.2, 2, 12, PACE_KEPT},
        {12, 0.2, 2, 24, PACE_SLOWER},    {12, 0.2, 2.5, 24, PACE_KEPT},  // the same frame under a load
        {10, 0.2, 1.4, 20, PACE_SLOWER},                                  // a slowdown that an idle machine hides
        {12, 16, 2, 24, PACE_UNCLEAR},    {15, 0.2, 2, 18, PACE_UNCLEAR}, // noisy, and short of a core
        {16, 0.2, 3.6, 32, PACE_UNCLEAR}, {30, 2, 3, 60, PACE_SLOWER},
    };
    json_t *saved = json_pack("[o]", run_of(10, 0.2, 2, 20));
    for (size_t i = 0; i < COUNT_OF(RUNS); i++) {
        json_t *run = run_of(RUNS[i].median, RUNS[i].noise, RUNS[i].yardstick, RUNS[i].cpu);
        ck_assert_msg(judge_pace(run, saved).pace == RUNS[i].pace, "run %zu", i);
        json_decref(run);
    }
    json_decref(saved);
}

// The ranks are those of the sign test's tables.
START_TEST(a_median_has_its_interval)
{
    static const size_t RANKS[][3] = {{6, 1, 6}, {9, 2, 8}, {12, 3, 10}, {20, 6, 15}, {100, 40, 61}};
    for (size_t i = 0; i < COUNT_OF(RANKS); i++) {
        double values[100];
        for (size_t k = 0; k < RANKS[i][0]; k++)
            values[k] = (double)(RANKS[i][0] - k);
        Estimate estimate = estimate_median(values, RANKS[i][0]);
        ck_assert_double_eq(estimate.low, (double)RANKS[i][1]);
        ck_assert_double_eq(estimate.middle, (double)(RANKS[i][0] + 1) / 2);
        ck_assert_double_eq(estimate.high, (double)RANKS[i][2]);
    }
}

// It notes its arguments, warns, and claims a time.
static void write_other_build(const char *median_ms, const char *hash)
{
    char script[512];
    snprintf(script, sizeof script,
             "#!/bin/sh\nprintf '<%%s>' \"$@\" >\"$0.arguments\"\necho warning >&2\necho '{\"median_ms\": %s, "
             "\"hash\": \"%s\"}'\n",
             median_ms, hash);
    ck_assert_int_eq(chmod(scratch_text("it's old", script), 0755), 0);
}

#define DUEL BENCH " --rounds 6 --against \"$HERE/it's old\""

START_TEST(two_builds_take_turns)
{
    write_other_build("1e9", write_scene());
    const char *cursor = run_program(0, DUEL " $HERE/a.ini --json --set 'camera.position=2 -3 2'");
    for (int i = 0; i < 3; i++) {
        json_t *line = next_result(&cursor);
        ck_assert(number_at(line, "low") > 1e3 && number_at(line, "low") <= number_at(line, "speed_up") &&
                  number_at(line, "speed_up") <= number_at(line, "high"));
        ck_assert_double_eq_tol(number_at(line, "other_ms"), 1e9, 1e3);
        ck_assert(json_is_true(json_object_get(line, "same_hash")));
        ASSERT_CONTAINS(text_at(line, "scene"), i < 2 ? "a.ini" : "geometric mean");
        json_decref(line);
    }
    Report report = {0};
    char *arguments = text_read(scratch_path("it's old.arguments"), &report);
    ASSERT_CONTAINS(arguments, "a.ini><--frames><3><--threads><1><--isa><scalar><--set><camera.position=2 -3 2>");
    memory_free(arguments);

    write_other_build("1e-9", "0");
    ASSERT_CONTAINS(run_program(1, DUEL), "differ, SLOWER");
    write_other_build("none", "0");
    ASSERT_CONTAINS(run_program(2, DUEL), "did not time");
    ASSERT_CONTAINS(run_program(2, BENCH " --against $HERE/none"), "none did not time");
}

START_TEST(google_benchmarks_json_has_the_results)
{
    write_scene();
    const char *cursor = run_program(0, BENCH " --threads 1,2 --json --google-json $HERE/google.json");
    json_t *all = json_load_file(scratch_path("google.json"), 0, NULL),
           *benchmarks = json_object_get(all, "benchmarks");
    ck_assert(*text_at(json_object_get(all, "context"), "date") && json_array_size(benchmarks) == 2);
    for (size_t i = 0; i < 2; i++) {
        json_t *result = next_result(&cursor), *benchmark = json_array_get(benchmarks, i);
        ASSERT_CONTAINS(text_at(benchmark, "name"), i ? "a.ini/scalar/threads:2" : "a.ini/scalar/threads:1");
        ck_assert_str_eq(text_at(benchmark, "time_unit"), "ms");
        ck_assert_str_eq(text_at(benchmark, "run_type"), "iteration");
        ck_assert(number_at(benchmark, "iterations") == 3 && number_at(benchmark, "cpu_time") > 0);
        ck_assert_double_eq(number_at(benchmark, "real_time"), number_at(result, "median_ms"));
        json_decref(result);
    }
    json_decref(all);
    ASSERT_CONTAINS(run_program(2, BENCH " --google-json $HERE/a.ini"), "would be overwritten");
}

START_TEST(a_trace_has_each_tile_once_within_its_frame)
{
    write_scene();
    run_program(0, BENCH " --threads 2 --trace $HERE/trace.json");
    json_t *trace = json_load_file(scratch_path("trace.json"), 0, NULL),
           *events = json_object_get(trace, "traceEvents");
    double frame_end = 0;
    bool seen[150][200] = {0};
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i), *details = json_object_get(event, "args");
        if (strcmp(text_at(event, "name"), "frame") == 0)
            frame_end = number_at(event, "dur");
        if (strcmp(text_at(event, "name"), "tile") != 0)
            continue;
        double start = number_at(event, "ts");
        ck_assert(start >= 0 && start + number_at(event, "dur") <= frame_end && number_at(event, "tid") < 2);
        bool *corner = &seen[(int)number_at(details, "top")][(int)number_at(details, "left")];
        ck_assert(!*corner);
        *corner = true;
    }
    ck_assert(seen[0][0] && seen[128][128]); // corners at every tile size
    json_decref(trace);
}

START_TEST(bad_input_is_refused_before_any_timing)
{
    write_scene();
    ASSERT_CONTAINS(run_program(2, "bench closeup vally"), "did you mean 'valley'?");
    ASSERT_CONTAINS(run_program(2, "bench --threads 1,x"), "--threads needs a whole number");
    ASSERT_CONTAINS(run_program(2, "bench --isa scalar,sse"), "sse");
    ASSERT_CONTAINS(run_program(2, "bench --frames 0"), "--frames needs a whole number");
    ASSERT_CONTAINS(run_program(2, "bench --against a --threads 1,2"), "--against takes no list");
    ASSERT_CONTAINS(run_program(2, "bench --against a --rounds 5"), "--rounds needs a whole number");
    ASSERT_CONTAINS(run_program(2, "bench --hashes-only"), "needs --check");
    ASSERT_CONTAINS(run_program(2, "bench street --scaling"), "--scaling takes no scene");
    ASSERT_CONTAINS(run_program(2, "bench --trace $HERE/no/trace.json"), "no/trace.json");
    scratch_text("bad.json", "\n{\"scene\": \"street\"}\n");
    ASSERT_CONTAINS(run_program(2, "bench --check $HERE/bad.json"), "bad.json:2: not a line of bolo bench --json");
    save_run("0", 1, 0);
    ASSERT_CONTAINS(run_program(2, "bench street --check $HERE/saved.json"), "holds no result for street");
}

START_TEST(a_trace_does_not_overwrite_the_scene)
{
    write_scene();
    ASSERT_CONTAINS(run_program(2, BENCH " --trace $HERE/a.ini"), "would be overwritten");
    run_program(0, BENCH);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_trace_does_not_overwrite_the_scene);
    tcase_add_loop_test(tests, a_sweep_gives_a_line_each_and_one_hash, 0, 2);
    tcase_add_test(tests, built_in_scenes_have_their_triangles_and_take_overrides);
    tcase_add_test(tests, the_built_in_valley_is_the_whole_demo);
    tcase_add_test(tests, check_fails_on_a_slowdown_or_another_hash);
    tcase_add_test(tests, a_check_of_hashes_alone_ignores_the_times);
    tcase_add_test(tests, a_slowdown_is_told_from_a_load);
    tcase_add_test(tests, a_median_has_its_interval);
    tcase_add_test(tests, two_builds_take_turns);
    tcase_add_test(tests, google_benchmarks_json_has_the_results);
    tcase_add_test(tests, a_trace_has_each_tile_once_within_its_frame);
    tcase_add_test(tests, bad_input_is_refused_before_any_timing);
}
