// bolo conform: runs another renderer over the conformance set, and reports by rule.
#include "app/conform/conformance_trial.h"
#include "app/shell/commands.h"
#include "app/shell/options.h"
#include "app/shell/shell_command.h"
#include "check/junit.h"
#include "io/os/file_log.h"
#include "io/os/folder.h"
#include "io/os/output_file.h"
#include "io/text/path.h"
#include "io/text/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_NAMED_RULES = 256 };

typedef struct Conformance {
    Trial trial;
    const char *set_folder, *keep, *list, *json, *junit;
    const char *names[MAX_NAMED_RULES + 1]; // up to a NULL; none for all the rules
    Rules rules;
    ARRAY(Verdict) verdicts;
    size_t failed;
} Conformance;

static void print_verdict(const Verdict *verdict)
{
    if (verdict->summary.passed) {
        printf("pass  %s\n", verdict->rule->name);
    } else {
        printf("FAIL  %-20s %s\n        %s\n", verdict->rule->name, verdict->rule->statement, verdict->reason);
        for (const char *line = verdict->details; *line; line += *line == '\n') {
            int length = (int)strcspn(line, "\n");
            printf("        %.*s\n", length, line);
            line += length;
        }
    }
    fflush(stdout);
}

static json_t *verdict_to_json(const Verdict *verdict)
{
    const bolo_comparison *summary = &verdict->summary;
    return json_pack("{s:o, s:o, s:b, s:o, s:o, s:s?, s:I, s:I, s:o}", "rule", json_from_text(verdict->rule->name),
                     "statement", json_from_text(verdict->rule->statement), "passed", summary->passed, "reason",
                     json_from_text(verdict->reason), "details", json_from_text(verdict->details), "cause",
                     verdict->cause == CAUSE_NONE ? NULL : CAUSE_NAMES[verdict->cause], "judged",
                     (json_int_t)summary->judged, "failed", (json_int_t)summary->failed, "max_error",
                     json_from_number(verdict->judged ? summary->max_error : NAN));
}

static json_t *run_to_json(const Conformance *run)
{
    json_t *rules = json_array();
    for (size_t i = 0; i < run->verdicts.count; i++)
        json_array_append_new(rules, verdict_to_json(&run->verdicts.items[i]));
    return json_pack("{s:b, s:I, s:o}", "passed", run->failed == 0, "failed", (json_int_t)run->failed, "rules", rules);
}

static bool write_junit(const Conformance *run, OutputFile *output, Report *report)
{
    JunitCase *cases = memory_alloc(run->verdicts.count, sizeof *cases, report);
    for (size_t i = 0; cases && i < run->verdicts.count; i++) {
        const Verdict *verdict = &run->verdicts.items[i];
        cases[i] = (JunitCase){.name = verdict->rule->name};
        if (!verdict->summary.passed) {
            *(verdict->judged ? &cases[i].failure : &cases[i].error) = verdict->reason;
            cases[i].details = verdict->details;
        }
    }
    Bytes file = {0};
    bool ok = cases && encode_junit("bolo conform", cases, run->verdicts.count, &file, report) &&
              output_write(output, file.items, file.count, report) && output_commit(output, 1, report);
    ARRAY_FREE(file);
    memory_free(cases);
    return ok;
}

static bool check_name(const Rules *rules, const char *name, Report *report)
{
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < rules->count; i++) {
        if (text_equal_fold(rules->items[i].name, name))
            return true;
        suggestion_offer(&suggestion, rules->items[i].name);
    }
    return FAIL(report, BOLO_ERROR_INPUT, "there is no rule '%.200s'%s", name, suggestion_hint(&suggestion));
}

static bool find_rules(Conformance *run, Report *report)
{
    char *scenes = path_join(run->trial.folder, "scenes", report);
    bool ok = scenes && (run->set_folder ? rules_read(run->set_folder, &run->rules, report)
                                         : rules_unpack(scenes, &run->rules, report));
    memory_free(scenes);
    for (const char *const *name = run->names; ok && *name; name++)
        ok = check_name(&run->rules, *name, report);
    return ok && ARRAY_RESERVE(run->verdicts, run->rules.count, report);
}

static bool is_chosen(const Conformance *run, const Rule *rule)
{
    return !run->names[0] || text_find_name(run->names, rule->name) >= 0;
}

// The files of each rule's trial, and then the report.
static bool name_output(const void *context, size_t index, char path[PATH_MAX], Report *report)
{
    const Conformance *run = context;
    const Rule *rule = run->rules.items + index / TRIAL_FILES;
    if (index < run->rules.count * TRIAL_FILES)
        return !is_chosen(run, rule) ||
               trial_name_file(&run->trial, rule, (TrialFile)(index % TRIAL_FILES), path, report);
    snprintf(path, PATH_MAX, "%s", run->junit ? run->junit : "");
    return true;
}

// One rule's trial could overwrite what a later rule's scene reads.
static bool check_outputs(const Conformance *run, Report *report)
{
    if (run->list || (!run->keep && !run->junit))
        return true;
    for (size_t i = 0; run->set_folder && i < run->rules.count; i++)
        note_scene_files(&(SceneOptions){0}, run->rules.items[i].path, report);
    return outputs_check_each(name_output, run, run->rules.count * TRIAL_FILES + 1, report);
}

static bool try_rules(Conformance *run, Report *report)
{
    for (const Rule *rule = run->rules.items; rule < run->rules.items + run->rules.count; rule++) {
        if (!is_chosen(run, rule))
            continue;
        if (run->list) {
            printf("%-20s %s\n", rule->name, rule->statement);
            continue;
        }
        Verdict *verdict = &run->verdicts.items[run->verdicts.count++];
        if (!trial_run(&run->trial, rule, verdict, report))
            return false;
        if (shell_was_interrupted())
            return FAIL(report, BOLO_ERROR_INPUT, "interrupted");
        run->failed += !verdict->summary.passed;
        if (!run->json)
            print_verdict(verdict);
    }
    return true;
}

static int print_summary(const Conformance *run)
{
    if (run->list)
        return EXIT_SUCCESS;
    if (run->json && !print_json(run_to_json(run)))
        return EXIT_BAD_INPUT;
    if (!run->json)
        printf("\n%zu of %zu rules pass.%s\n", run->verdicts.count - run->failed, run->verdicts.count,
               run->failed && !run->keep ? " --keep DIR keeps the scenes, images, logs and differences." : "");
    return run->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

// Absolute, so that the command may change its folder.
static char *make_work_folder(const char *keep, Report *report)
{
    if (keep)
        return folder_create(keep, report) ? folder_resolve(keep, report) : NULL;
    return folder_create_temporary("bolo-conform-", report);
}

static int conform(Conformance *run)
{
    FileLog inputs = {0};
    Report report = {.warning_handler = print_warning, .files = &inputs};
    OutputFile junit = {0};
    shell_catch_signals();
    char *folder = make_work_folder(run->keep, &report);
    run->trial.folder = folder;
    run->trial.keeps_files = run->keep != NULL;
    bool ok = folder && find_rules(run, &report) && check_outputs(run, &report) &&
              (!run->junit || output_open(&junit, run->junit, &report)) && try_rules(run, &report) &&
              (!run->junit || write_junit(run, &junit, &report));
    int status = ok ? print_summary(run) : print_error("%s", report.message);
    output_discard(&junit, 1);
    if (folder && !run->keep)
        folder_remove(folder);
    memory_free(folder);
    file_log_free(&inputs);
    rules_free(&run->rules);
    ARRAY_FREE(run->verdicts);
    shell_obey_signal();
    return status;
}

static int check_and_conform(Conformance *run)
{
    static const char *const FORMATS[] = {"npy", "f32", "f16", "exr", "tif", "png", NULL};
    const char *command = run->trial.command;
    if (text_find_name(FORMATS, run->trial.format) < 0)
        return print_error("--format needs npy, f32, f16, exr, tif or png, not '%s'", run->trial.format);
    if (run->list && (command || run->json || run->junit))
        return print_error("--list runs nothing, so it takes no --run, --json or --junit");
    if (!run->list && (!command || !strstr(command, "{out}")))
        return print_error("conform needs a renderer and where it is to write: add --run 'COMMAND {scene} {out}'");
    if (run->keep && !*run->keep)
        return print_error("--keep needs a folder");
    return conform(run);
}

int conform_command(int argc, char **argv)
{
    Conformance run = {.trial = {.format = "npy", .timeout = 60}};
    const char *flip_y = NULL, *subpixel_bits = NULL, *timeout = NULL, *tolerance = NULL;
    const Option options[] = {
        {"--run", NULL, "COMMAND", "the shell command that draws one scene", &run.trial.command},
        {"--format", NULL, "NAME", "of {out}: npy (the default), f32, f16, exr, tif or png", &run.trial.format},
        {"--flip-y", NULL, NULL, "its rows run from the bottom, as glReadPixels gives them", &flip_y},
        {"--subpixel-bits", NULL, "N", "to which its GPU snaps vertices: 4 in SwiftShader (default: 8)",
         &subpixel_bits},
        {"--tolerance", NULL, "K", "widen every pixel's range by this, both ways (default: 0)", &tolerance},
        {"--timeout", NULL, "SECONDS", "for each scene (default: 60)", &timeout},
        {"--set-dir", NULL, "DIR", "use the .ini files in DIR in place of the built-in set", &run.set_folder},
        {"--keep", NULL, "DIR", "leave the scenes, images, logs and differences in DIR", &run.keep},
        {"--json", NULL, NULL, "print JSON", &run.json},
        {"--junit", NULL, "FILE", "also write JUnit XML", &run.junit},
        {"--list", NULL, NULL, "only list the rules", &run.list},
    };
    const Usage usage = {
        .synopsis = "conform --run 'COMMAND {scene} {out}' [RULE...]",
        .description = "Runs another renderer on small scenes that each isolate one rule, all of them unless some are\n"
                       "named, and judges its temperatures as 'bolo compare' does. In COMMAND, {out} is the file to\n"
                       "write, {scene} the scene file, {export} a folder from 'bolo export', and {rule}, {width} and\n"
                       "{height} what they say. Exits with 0 if every rule passes, and 1 if any fails.",
        .example = "bolo conform --run 'my-engine {export} {out}' --format f32 --flip-y",
        .options = {options, COUNT_OF(options)},
        .operands = {run.names, .most = MAX_NAMED_RULES},
    };
    int status = EXIT_SUCCESS;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    run.trial.options = (CompareOptions){.has_tolerance = tolerance != NULL, .flip_y = flip_y != NULL};
    double bits = 0;
    if (!option_integer("--subpixel-bits", subpixel_bits, LEAST_SUBPIXEL_BITS, MOST_SUBPIXEL_BITS, &bits) ||
        !option_number("--timeout", timeout, 0.001, 1e6, &run.trial.timeout) ||
        !option_number("--tolerance", tolerance, 0, 1e6, &run.trial.options.tolerance))
        return EXIT_BAD_INPUT;
    run.trial.options.subpixel_bits = (int)bits;
    return check_and_conform(&run);
}
