#include "app/conform/conformance_trial.h"

#include "api/renderer.h"
#include "app/export/export_scene.h"
#include "app/shell/options.h"
#include "app/shell/shell_command.h"
#include "check/diff_image.h"
#include "io/os/file.h"
#include "io/os/output_file.h"
#include "io/text/text.h"

#include <stdio.h>

typedef struct Files {
    char out[PATH_MAX], log[PATH_MAX], diff[PATH_MAX], export[PATH_MAX];
} Files;

bool trial_name_file(const Trial *trial, const Rule *rule, TrialFile file, char path[PATH_MAX], Report *report)
{
    const char *extensions[] = {
        [TRIAL_OUT] = trial->format, [TRIAL_LOG] = "log", [TRIAL_DIFF] = "diff.png", [TRIAL_EXPORT] = "export"};
    return snprintf(path, PATH_MAX, "%s/%s.%s", trial->folder, rule->name, extensions[file]) < PATH_MAX ||
           FAIL(report, BOLO_ERROR_FILE, "%.200s...: the name is too long", trial->folder);
}

// Removes those of an earlier run, which must not stand in for a renderer that writes nothing.
static bool name_files(const Trial *trial, const Rule *rule, Files *files, Report *report)
{
    if (!trial_name_file(trial, rule, TRIAL_OUT, files->out, report) ||
        !trial_name_file(trial, rule, TRIAL_LOG, files->log, report) ||
        !trial_name_file(trial, rule, TRIAL_DIFF, files->diff, report) ||
        !trial_name_file(trial, rule, TRIAL_EXPORT, files->export, report))
        return false;
    remove(files->out);
    remove(files->diff);
    return !file_exists(files->out) || FAIL(report, BOLO_ERROR_FILE, "%s: cannot remove it", files->out);
}

static char *make_command(const Trial *trial, const Rule *rule, const Files *files, const CameraSpec *camera,
                          Report *report)
{
    NumberText width = text_from_number(camera->width), height = text_from_number(camera->height);
    const Placeholder placeholders[] = {{"{scene}", rule->path}, {"{export}", files->export},
                                        {"{out}", files->out},   {"{rule}", rule->name},
                                        {"{width}", width.text}, {"{height}", height.text}};
    return shell_fill_in(trial->command, placeholders, COUNT_OF(placeholders), report);
}

// The last lines that the renderer printed, as plain ASCII.
static void quote_log(const char *path, Verdict *verdict)
{
    enum { LINES = 4 };
    char tail[sizeof verdict->details - 1];
    FILE *log = fopen(path, "rb");
    if (!log)
        return;
    fseek(log, -(long)sizeof tail, SEEK_END); // which leaves a shorter log at its start
    size_t end = fread(tail, 1, sizeof tail, log);
    fclose(log);
    while (end > 0 && tail[end - 1] == '\n')
        end--;
    size_t start = end;
    for (int lines = 0; start > 0 && (tail[start - 1] != '\n' || ++lines < LINES); start--)
        if (tail[start - 1] != '\n' && (tail[start - 1] < ' ' || tail[start - 1] > '~'))
            tail[start - 1] = ' ';
    snprintf(verdict->details, sizeof verdict->details, "%.*s", (int)(end - start), tail + start);
}

static void describe(const Comparison *comparison, Verdict *verdict)
{
    verdict->judged = true;
    verdict->summary = comparison->summary;
    verdict->summary.cause = NULL;
    verdict->summary.low = verdict->summary.high = verdict->summary.miss = NULL;
    verdict->cause = comparison->cause.kind;
    if (comparison->summary.passed)
        return;
    snprintf(verdict->reason, sizeof verdict->reason, "%zu of %zu pixels are out of range%s%s",
             comparison->summary.failed, comparison->summary.judged, *comparison->cause.text ? "; likely cause: " : "",
             comparison->cause.text);
    if (comparison->pixel_count == 0)
        return;
    const WorstPixel *worst = &comparison->pixels[0];
    size_t at = (size_t)worst->y * (size_t)comparison->width + (size_t)worst->x;
    snprintf(verdict->details, sizeof verdict->details, "pixel %d %d (%s) is %.3f C, but should be %.3f to %.3f",
             worst->x, worst->y, worst->object, comparison->candidate[at], comparison->low[at], comparison->high[at]);
}

static bool save_diff(const Comparison *comparison, const char *path, Report *report)
{
    Bytes file = {0};
    bool ok = encode_diff_image(comparison, &file, report) && output_save(path, file.items, file.count, report);
    ARRAY_FREE(file);
    return ok;
}

static bool judge(const Trial *trial, bolo_renderer *renderer, const char *command, const Files *files,
                  Verdict *verdict, Report *report)
{
    Report fault = {0};
    Comparison *comparison = NULL;
    Shot shot;
    if (!renderer_aim(renderer, NULL, 0, &shot, report))
        return false;
    if (shell_run(command, files->log, trial->timeout, &fault) &&
        (file_exists(files->out) || FAIL(&fault, BOLO_ERROR_FILE, "the command wrote nothing to {out}")))
        comparison = compare_file_to_scene(&shot, files->out, &trial->options, &fault);
    if (!comparison) {
        snprintf(verdict->reason, sizeof verdict->reason, "%.1000s", fault.message);
        quote_log(files->log, verdict);
        return true;
    }
    describe(comparison, verdict);
    bool ok = comparison->summary.passed || !trial->keeps_files || save_diff(comparison, files->diff, report);
    shared_release(comparison);
    return ok;
}

bool trial_run(const Trial *trial, const Rule *rule, Verdict *verdict, Report *report)
{
    *verdict = (Verdict){.rule = rule};
    bolo_renderer *renderer = open_renderer(&(SceneOptions){0}, rule->path);
    if (!renderer)
        return FAIL(report, BOLO_ERROR_INPUT, "the scene of the rule '%s' could not be read", rule->name);
    Files files = {0};
    bool ok = name_files(trial, rule, &files, report) &&
              (!strstr(trial->command, "{export}") || export_scene(renderer, 0, files.export, NULL, report));
    char *command = ok ? make_command(trial, rule, &files, &renderer->scene->settings.camera, report) : NULL;
    ok = command && judge(trial, renderer, command, &files, verdict, report);
    memory_free(command);
    bolo_destroy(renderer);
    return ok;
}
