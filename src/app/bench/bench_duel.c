#include "app/bench/bench_duel.h"

#include "app/bench/bench_report.h"
#include "app/bench/bench_statistics.h"
#include "app/run/recipe.h"
#include "app/shell/commands.h"
#include "app/shell/shell_command.h"
#include "base/bytes.h"
#include "io/text/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { OWN, OTHER };

// What the rounds of one scene gave.
typedef struct Rounds {
    double milliseconds[2][MOST_ROUNDS], speed_ups[MOST_ROUNDS];
    bool same_hash;
} Rounds;

// ---- A turn ---------------------------------------------------------------------------------------------------------

// `pattern` is for the shell, with {} for `value`. A NULL value adds nothing.
static bool add_words(Bytes *command, const char *pattern, const char *value, Report *report)
{
    if (!value)
        return true;
    char *words = shell_fill_in(pattern, &(Placeholder){"{}", value}, 1, report);
    bool ok = words && bytes_append(command, words, strlen(words), report);
    memory_free(words);
    return ok;
}

// With options that every release has.
static bool write_command(const Duel *duel, const char *program, const char *scene, Bytes *command, Report *report)
{
    const SceneOptions *options = duel->options;
    bool ok = add_words(command, "exec 2>&1 {} bench --json", program, report) &&
              add_words(command, " {}", scene, report) &&
              add_words(command, " --frames {}", text_from_number((double)duel->frames).text, report) &&
              add_words(command, " --threads {}", options->threads, report) &&
              add_words(command, " --isa {}", options->isa, report) &&
              add_words(command, " --defaults {}", options->defaults, report);
    for (size_t i = 0; ok && i < options->override_count; i++)
        ok = add_words(command, " --set {}", options->overrides[i], report);
    return ok && bytes_append(command, "", 1, report);
}

// Its result, or NULL after reporting an error. Warnings are dropped, since every turn would repeat them.
static json_t *take_turn(const Duel *duel, const char *program, const char *scene, Report *report)
{
    Bytes command = {0};
    bool is_written = write_command(duel, program, scene, &command, report);
    // NOLINTNEXTLINE(cert-env33-c): the user names the program, and every word is quoted
    FILE *output = is_written ? popen((const char *)command.items, "r") : NULL;
    ARRAY_FREE(command);
    json_t *result = NULL;
    char line[8192] = "";
    while (output && fgets(line, sizeof line, output))
        if (!result)
            result = json_loads(line, 0, NULL);
    if (output && pclose(output) == 0 && number_in(result, "median_ms") > 0)
        return result;
    json_decref(result);
    (void)FAIL(report, BOLO_ERROR_INPUT, "%s did not time %s%s%s", program, scene, *line ? ": " : "", text_trim(line));
    return NULL;
}

// Each goes first in every other round.
static bool take_turns(const Duel *duel, const char *const programs[2], const char *scene, Rounds *rounds,
                       Report *report)
{
    for (size_t round = 0; round < duel->rounds; round++) {
        json_t *results[2] = {NULL};
        size_t first = (round + 1) % 2;
        bool ok = (results[first] = take_turn(duel, programs[first], scene, report)) != NULL &&
                  (results[1 - first] = take_turn(duel, programs[1 - first], scene, report)) != NULL;
        rounds->same_hash = strcmp(text_in(results[OWN], "hash"), text_in(results[OTHER], "hash")) == 0;
        for (int i = 0; i < 2; i++) {
            rounds->milliseconds[i][round] = number_in(results[i], "median_ms");
            json_decref(results[i]);
        }
        if (!ok)
            return false;
        rounds->speed_ups[round] = rounds->milliseconds[OTHER][round] / rounds->milliseconds[OWN][round];
    }
    return true;
}

// ---- The verdict ----------------------------------------------------------------------------------------------------

// Sorts the rounds. Sets *is_slower if they show that.
static bool print_rounds(const Duel *duel, const char *name, int width, Rounds *rounds, bool *is_slower, Report *report)
{
    Estimate speed_up = estimate_median(rounds->speed_ups, duel->rounds);
    double own = sort_for_median(rounds->milliseconds[OWN], duel->rounds),
           other = sort_for_median(rounds->milliseconds[OTHER], duel->rounds);
    bool slower = speed_up.high < 1 / 1.05;
    *is_slower |= slower;
    if (!duel->as_json) {
        printf("%-*s %9.3f %9.3f %8.2f %6.2f to %4.2f  %s%s\n", width, name, own, other, speed_up.middle, speed_up.low,
               speed_up.high, rounds->same_hash ? "same" : "differ", slower ? ", SLOWER" : "");
        fflush(stdout);
        return true;
    }
    json_t *line = json_pack("{so sI sf sf sf sf sf sb}", "scene", json_from_text(name), "rounds",
                             (json_int_t)duel->rounds, "median_ms", own, "other_ms", other, "speed_up", speed_up.middle,
                             "low", speed_up.low, "high", speed_up.high, "same_hash", rounds->same_hash);
    bool ok = print_json_line(line, report);
    json_decref(line);
    return ok;
}

// Multiplies each of `means` by the `count`-th root of its value.
static void add_to_means(double means[MOST_ROUNDS], const double values[MOST_ROUNDS], size_t rounds, size_t count,
                         bool is_first)
{
    for (size_t i = 0; i < rounds; i++)
        means[i] = (is_first ? 1 : means[i]) * pow(values[i], 1 / (double)count);
}

static bool run_duel(const Duel *duel, const char *own, bool *is_slower, Report *report)
{
    static const char MEAN[] = "geometric mean";
    int width = sizeof MEAN - 1;
    size_t count = 0;
    for (; duel->scenes[count]; count++)
        width = max_int(width, (int)strlen(duel->scenes[count]));
    if (!duel->as_json) {
        print_machine();
        printf("%-*s %9s %9s %8s %14s  %s\n", width, "scene", "own ms", "other ms", "speed-up", "95% interval",
               "hashes");
    }

    Rounds mean = {.same_hash = true}, rounds = {0};
    for (size_t i = 0; i < count; i++) {
        if (!take_turns(duel, (const char *[]){own, duel->other}, duel->scenes[i], &rounds, report))
            return false;
        for (int side = 0; side < 2; side++)
            add_to_means(mean.milliseconds[side], rounds.milliseconds[side], duel->rounds, count, i == 0);
        add_to_means(mean.speed_ups, rounds.speed_ups, duel->rounds, count, i == 0);
        mean.same_hash &= rounds.same_hash;
        if (!print_rounds(duel, duel->scenes[i], width, &rounds, is_slower, report))
            return false;
    }
    return count == 1 || print_rounds(duel, MEAN, width, &mean, is_slower, report);
}

int bench_duel(const Duel *duel)
{
    char *own = realpath("/proc/self/exe", NULL);
    if (!own)
        return print_error("--against cannot find this program: /proc is not mounted");
    Report report = {0};
    bool is_slower = false, ok = run_duel(duel, own, &is_slower, &report);
    free(own);
    return !ok ? print_error("%s", report.message) : is_slower ? EXIT_FAILURE : EXIT_SUCCESS;
}
