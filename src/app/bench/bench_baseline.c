#include "app/bench/bench_baseline.h"

#include "app/run/recipe.h"
#include "io/text/text.h"

#include <stdio.h>

// ---- Reading --------------------------------------------------------------------------------------------------------

static bool read_result(const char *line, json_t *results, Report *report)
{
    json_error_t error;
    json_t *result = json_loads(line, 0, &error);
    if (!result)
        return FAIL(report, BOLO_ERROR_INPUT, "%s", error.text);
    if (json_array_append_new(results, result) != 0)
        return FAIL_MEMORY(report);
    return json_unpack_ex(result, &error, JSON_VALIDATE_ONLY, "{ss ss si si sF sF ss}", "scene", "isa", "threads",
                          "frames", "median_ms", "noise_ms", "hash") == 0 ||
           FAIL(report, BOLO_ERROR_INPUT, "not a line of bolo bench --json: %s", error.text);
}

json_t *results_read(const char *path, Report *report)
{
    char *text = text_read(path, report), *cursor = text, *line;
    json_t *results = json_array();
    bool ok = text && (results || FAIL_MEMORY(report));
    for (size_t number = 1; ok && (line = text_next_line(&cursor)); number++) {
        line = text_trim(line);
        ok = !*line || read_result(line, results, report) || FAIL_AT(report, "%s:%zu: ", path, number);
    }
    memory_free(text);
    if (ok)
        return results;
    json_decref(results);
    return NULL;
}

bool results_have_scene(const json_t *saved, const char *scene, Report *report)
{
    json_t *name = json_from_text(scene);
    bool found = false;
    for (size_t i = 0; i < json_array_size(saved); i++)
        found |= json_equal(json_object_get(json_array_get(saved, i), "scene"), name) != 0;
    json_decref(name);
    return found || FAIL(report, BOLO_ERROR_INPUT, "holds no result for %s", scene);
}

// ---- Judging --------------------------------------------------------------------------------------------------------

static bool agree_on(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

// The latest with the same scene, instruction set and threads, or NULL.
static const json_t *find_twin(const json_t *result, const json_t *saved)
{
    for (size_t i = json_array_size(saved); i-- > 0;) {
        const json_t *other = json_array_get(saved, i);
        if (agree_on(result, other, "scene") && agree_on(result, other, "isa") && agree_on(result, other, "threads"))
            return other;
    }
    return NULL;
}

static double log_ratio(const json_t *now, const json_t *before, const char *key)
{
    return log(number_in(now, key) / number_in(before, key));
}

// Two runs meet different loads, which the yardstick tells of. The shares were fitted to reruns of one build on a host
// with busy neighbours, alone and beside other processes.
PaceVerdict judge_pace(const json_t *result, const json_t *saved)
{
    static const double SLOWDOWN = 1.2;                        // that is not to pass unnoticed
    static const double LOAD_SHARE = 0.75, LOAD_DOUBT = 0.25;  // of the yardstick's change, that frames follow
    static const double LEAST_DOUBT = 0.08, NOISE_DOUBT = 0.1; // and of each run's interquartile range
    const json_t *twin = find_twin(result, saved);
    if (!twin)
        return (PaceVerdict){PACE_UNSAVED, 1, INFINITY};

    double change = log_ratio(result, twin, "median_ms"), load = log_ratio(result, twin, "yardstick_ms");
    double lost_cores = log_ratio(result, twin, "cpu_ms") - change;
    double noise = number_in(result, "noise_ms") / number_in(result, "median_ms") +
                   number_in(twin, "noise_ms") / number_in(twin, "median_ms");
    if (!isfinite(load + lost_cores)) // the saved run does not say how loaded its machine was
        load = 0, lost_cores = log(2);
    double doubt = LEAST_DOUBT + LOAD_DOUBT * fabs(load) + NOISE_DOUBT * noise + fabs(lost_cores);
    change -= LOAD_SHARE * load;
    return (PaceVerdict){change > doubt                   ? PACE_SLOWER
                         : change + doubt < log(SLOWDOWN) ? PACE_KEPT
                                                          : PACE_UNCLEAR,
                         exp(change), exp(doubt)};
}

static void print_pace(const json_t *result, const json_t *twin, const PaceVerdict *verdict)
{
    static const char *const WORDS[] = {
        [PACE_KEPT] = "ok", [PACE_UNCLEAR] = "too noisy to tell", [PACE_SLOWER] = "SLOWER"};
    fprintf(stderr, "%s: %.3f ms, was %.3f; for the same load, %.2f to %.2f times as long%s%s\n", WORDS[verdict->pace],
            number_in(result, "median_ms"), number_in(twin, "median_ms"), verdict->ratio / verdict->doubt,
            verdict->ratio * verdict->doubt, agree_on(result, twin, "cpu") ? "" : " (saved on another CPU)",
            agree_on(result, twin, "frames") ? "" : " (saved with another number of frames)");
}

bool result_holds_up(const json_t *result, const json_t *saved, const PaceVerdict *verdict)
{
    fprintf(stderr, "%s, %s, threads %.0f: ", text_in(result, "scene"), text_in(result, "isa"),
            number_in(result, "threads"));
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *other = json_array_get(saved, i);
        if (agree_on(result, other, "scene") && !agree_on(result, other, "hash")) {
            fprintf(stderr, "ANOTHER HASH: %s, was %s\n", text_in(result, "hash"), text_in(other, "hash"));
            return false;
        }
    }
    if (verdict && verdict->pace != PACE_UNSAVED)
        print_pace(result, find_twin(result, saved), verdict);
    else
        fprintf(stderr, "the hash is the same%s\n",
                verdict ? "; no time was saved for this instruction set and thread count" : "");
    return !verdict || verdict->pace != PACE_SLOWER;
}
