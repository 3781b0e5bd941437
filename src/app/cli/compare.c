// bolo compare: judges another renderer's image.
#include "api/renderer.h"
#include "app/conform/compare_report.h"
#include "app/shell/commands.h"
#include "app/shell/options.h"
#include "check/diff_image.h"
#include "check/junit.h"
#include "io/frame/resolution.h"
#include "io/os/output_file.h"
#include "io/scene/scene_warnings.h"
#include "io/text/path.h"
#include "io/text/text.h"
#include "render/viewpoint.h"

#include <stdlib.h>

typedef struct Job {
    const char *paths[2]; // reference and candidate
    const char *diff, *junit, *json;
    double time;
    SceneOptions scene;
    CompareOptions options;
} Job;

// A number of pixels, or a percentage. False after printing an error.
static bool read_allowance(const char *text, CompareOptions *options)
{
    double number = 0;
    const char *end = text ? text_scan_number(text, &number) : "";
    if (end && strcmp(end, "%") == 0 && number >= 0 && number <= 100) {
        options->allowed_share = number / 100;
    } else if (end && !*end && number >= 0 && number <= 1e9 && number == floor(number)) {
        options->allowed_pixels = (size_t)number;
    } else {
        print_error("--allow needs a whole number of pixels, or a share from 0%% to 100%%, not '%s'", text);
        return false;
    }
    return true;
}

static bool check_outputs(const Job *job, Report *report)
{
    const char *inputs[] = {job->paths[0], job->paths[1], job->options.ignore_path},
               *outputs[] = {job->diff, job->junit};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (inputs[i])
            file_log_note(report->files, inputs[i]);
    return outputs_check(outputs, COUNT_OF(outputs), report) &&
           (!job->diff || path_has_extension(job->diff, ".png") ||
            FAIL(report, BOLO_ERROR_INPUT, "cannot write the diff to '%s': the name must end in .png", job->diff));
}

// Without a scene, --set says how a picture was made.
static bool set_sensor_keys(bolo_renderer *renderer, const SceneOptions *scene, Report *report)
{
    for (size_t i = 0; i < scene->override_count; i++) {
        const char *override = scene->overrides[i], *equals = strchr(override, '=');
        if (!equals || strncmp(override, "sensor.", strlen("sensor.")) != 0)
            return FAIL(report, BOLO_ERROR_INPUT, "--set %s: against an image, only sensor.KEY=VALUE can be set",
                        override);
        char key[128];
        snprintf(key, sizeof key, "%.*s", (int)(equals - override), override);
        if (bolo_set(renderer, text_trim(key), equals + 1))
            return FAIL(report, BOLO_ERROR_INPUT, "%s", bolo_error_message(renderer));
    }
    return render_check_settings(&renderer->scene->settings, report);
}

static Comparison *compare(const Job *job, bolo_renderer *renderer, Report *report)
{
    if (!is_reading_path(job->paths[0])) {
        warn_of_still_paths(renderer->scene, job->time, job->time, report);
        Shot shot;
        return renderer_aim(renderer, NULL, job->time, &shot, report)
                   ? compare_file_to_scene(&shot, job->paths[1], &job->options, report)
                   : NULL;
    }
    return set_sensor_keys(renderer, &job->scene, report)
               ? compare_files(job->paths[0], job->paths[1], &renderer->scene->settings.sensor, &job->options, report)
               : NULL;
}

static bool encode_junit_report(const CompareReport *result, Bytes *file, Report *report)
{
    char *details = NULL, verdict[256];
    size_t size;
    FILE *stream = open_memstream(&details, &size);
    if (stream)
        print_comparison(stream, result);
    bool ok = (stream && fclose(stream) == 0) || FAIL_MEMORY(report);
    if (ok) {
        snprintf(verdict, sizeof verdict, "%.*s", (int)strcspn(details, "\n"), details);
        JunitCase test = {result->candidate, result->comparison->summary.passed ? NULL : verdict, .details = details};
        ok = encode_junit("bolo compare", &test, 1, file, report);
    }
    free(details);
    return ok;
}

// Both or neither.
static bool write_files(const Job *job, const CompareReport *result, Report *report)
{
    const char *paths[] = {job->diff, job->junit};
    Bytes contents[COUNT_OF(paths)] = {0};
    OutputFile files[COUNT_OF(paths)] = {0};
    bool ok = (!job->diff || encode_diff_image(result->comparison, &contents[0], report)) &&
              (!job->junit || encode_junit_report(result, &contents[1], report));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ok = ok && (!paths[i] || (output_open(&files[i], paths[i], report) &&
                                  output_write(&files[i], contents[i].items, contents[i].count, report)));
        ARRAY_FREE(contents[i]);
    }
    ok = ok && output_commit(files, COUNT_OF(files), report);
    output_discard(files, COUNT_OF(files));
    return ok;
}

static int print_result(const Job *job, const CompareReport *result)
{
    if (!job->json)
        print_comparison(stdout, result);
    else if (!print_json(comparison_json(result)))
        return EXIT_BAD_INPUT;
    return result->comparison->summary.passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_job(const Job *job)
{
    bool has_scene = !is_reading_path(job->paths[0]);
    bolo_renderer *renderer = open_renderer(&job->scene, has_scene ? job->paths[0] : NULL);
    if (!renderer)
        return EXIT_BAD_INPUT;
    Report *report = &renderer->report;
    Comparison *comparison = check_outputs(job, report) ? compare(job, renderer, report) : NULL;
    CompareReport result = {comparison, job->paths[0], job->paths[1], has_scene ? &job->scene : NULL, job->time};
    int status = comparison && write_files(job, &result, report) ? print_result(job, &result)
                                                                 : print_error("%s", report->message);
    shared_release(comparison);
    bolo_destroy(renderer);
    return status;
}

int compare_command(int argc, char **argv)
{
    Job job = {0};
    const char *tolerance = NULL, *resolution = NULL, *flip_y = NULL, *subpixel_bits = NULL, *allow = NULL,
               *time = NULL;
    const Option options[] = {
        {"--tolerance", NULL, "K", "against an image, the error that passes (default: 0.1); widens a scene's ranges",
         &tolerance},
        {"--allow", NULL, "N|N%", "pass with up to so many failed pixels (default: 0)", &allow},
        {"--flip-y", NULL, NULL, "the candidate's rows run from the bottom, as glReadPixels gives them", &flip_y},
        {"--subpixel-bits", NULL, "N", "to which its GPU snaps vertices: 4 in SwiftShader (default: 8)",
         &subpixel_bits},
        {"--resolution", NULL, "K", "kelvin for each step of a 16-bit file that does not say (default: 0.01)",
         &resolution},
        {"--time", NULL, "SECONDS", "after the scene's time (default: 0)", &time},
        {"--ignore", NULL, "MASK.png", "leave out the pixels that are not black in this image",
         &job.options.ignore_path},
        {"--diff", NULL, "FILE.png", "write reference, candidate and error side by side", &job.diff},
        {"--json", NULL, NULL, "print the result as JSON", &job.json},
        {"--junit", NULL, "FILE", "write the result as JUnit XML", &job.junit},
    };
    const Usage usage = {
        .synopsis = "compare REFERENCE CANDIDATE [OPTIONS]",
        .description = "Judges another renderer's image: .npy, .exr, .tif, .f32 or .f16 in °C, a 16-bit .png, or the\n"
                       "8-bit picture. The reference is such an image, or a scene, which gives each pixel the range\n"
                       "that a correct GPU may produce. Exits with 0 if it passes, 1 if not, and 2 for bad input.",
        .example = "bolo compare street.ini readback.f32 --flip-y --diff diff.png\n"
                   "bolo compare before.npy after.npy --tolerance 0.01 --json",
        .options = {options, COUNT_OF(options)},
        .scene = &job.scene,
        .operands = {job.paths, .least = 2, .most = 2},
    };
    int status;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    double bits = 0;
    job.options.has_tolerance = tolerance != NULL;
    job.options.flip_y = flip_y != NULL;
    if (!option_number("--tolerance", tolerance, 0, MAX_TOLERANCE, &job.options.tolerance) ||
        !option_number("--resolution", resolution, FINEST_RESOLUTION, COARSEST_RESOLUTION, &job.options.resolution) ||
        !option_number("--time", time, -MAX_FRAME_TIME, MAX_FRAME_TIME, &job.time) ||
        !option_integer("--subpixel-bits", subpixel_bits, LEAST_SUBPIXEL_BITS, MOST_SUBPIXEL_BITS, &bits) ||
        !read_allowance(allow, &job.options))
        return EXIT_BAD_INPUT;
    job.options.subpixel_bits = (int)bits;
    return run_job(&job);
}
