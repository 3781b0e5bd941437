// bolo render: one frame or a sequence, to files or a video stream.
#include "app/cli/draw_option.h"
#include "app/run/sequence.h"
#include "app/shell/commands.h"
#include "app/shell/options.h"
#include "io/model/model_file.h"
#include "io/text/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Arguments {
    const char *path, *resolution, *hash, *frames, *fps, *start, *lock_gain, *shard, *merge;
    DrawOption draw;
    const char *video_path; // a .y4m file
} Arguments;

static bool read_order(Arguments *given, SequenceOrder *order)
{
    double frames = 1, start = 0;
    if (!option_number("--resolution", given->resolution, FINEST_RESOLUTION, COARSEST_RESOLUTION,
                       &order->names.resolution) ||
        !option_integer("--frames", given->frames, 1, MAX_FRAMES, &frames) ||
        !option_number("--fps", given->fps, 1e-6, 1e6, &order->fps) ||
        !option_integer("--start", given->start, 0, MAX_FRAMES, &start) ||
        !option_shard(given->shard, given->merge, &order->shard))
        return false;
    order->range = (FrameRange){(uint64_t)start, (uint64_t)(start + frames)};
    order->names.needs_numbers = frames > 1;
    order->task = given->shard ? SEQUENCE_SHARD : given->merge ? SEQUENCE_MERGE : SEQUENCE_WHOLE;
    order->draw = given->draw.index;
    order->draw_seed = given->draw.seed;
    order->locks_gain = given->lock_gain != NULL;

    const char **picture = &order->names.patterns[BOLO_OUTPUT_IMAGE];
    if (*picture && strcmp(*picture, "-") == 0) {
        *picture = NULL;
        order->video = stdout;
    } else if (*picture && path_has_extension(*picture, ".y4m")) {
        given->video_path = *picture;
        *picture = NULL;
    }
    order->hashes = !given->hash ? NULL : order->video ? stderr : stdout;
    order->progress = frames > 1 && !given->hash ? stderr : NULL;
    return true;
}

// Finds what it can before the scene is loaded, which may take long.
static bool check_names(const SequenceOrder *order, const char *video_path, Report *report)
{
    bool is_stream = order->video || video_path || order->hashes;
    FrameFiles files;
    if (!frame_files_name(&order->names, order->range.first, &files, report))
        return false;
    if (!files.count && !is_stream)
        return FAIL(report, BOLO_ERROR_INPUT, "there is nothing to write; add -o out.png or another output option");
    if (order->task == SEQUENCE_MERGE && is_stream)
        return FAIL(report, BOLO_ERROR_INPUT, "--merge checks numbered files, and goes with neither video nor --hash");
    if (order->task == SEQUENCE_SHARD && video_path)
        return FAIL(report, BOLO_ERROR_INPUT, "shards cannot share %s; name numbered files, as in -o f%%04d.png",
                    video_path);
    if (order->video == stdout && isatty(STDOUT_FILENO))
        return FAIL(report, BOLO_ERROR_INPUT, "-o - writes video; pipe it, as in | ffmpeg -i - out.mp4");
    FrameRange first = {order->range.first, order->range.first + 1};
    return frame_files_check(&files, report) && frame_names_check(&order->names, first, video_path, report);
}

static void hint_at_model_keys(const SceneOptions *scene, const char *path)
{
    const char *name = path_name(path);
    if (is_model_path(path) && !scene->override_count && isatty(STDERR_FILENO))
        fprintf(stderr, "bolo: to turn or heat this model, set its keys, as in --set 'object %.*s.up=z'\n",
                (int)(path_extension(name) - name), name);
}

// Like every file, it appears whole or not at all.
static bool make_video_file(bolo_renderer *renderer, const Sources *sources, SequenceOrder order, const char *path,
                            Report *report)
{
    OutputFile file;
    output_remove_leftovers(path);
    if (!output_open(&file, path, report))
        return false;
    order.video = fdopen(dup(file.descriptor), "w");
    bool ok = !order.video || sequence_make(renderer, sources, &order, report);
    if ((!order.video || fclose(order.video) != 0) && ok)
        ok = FAIL(report, BOLO_ERROR_FILE, "cannot write '%s': %s", path, strerror(errno));
    ok = ok && output_commit(&file, 1, report);
    output_discard(&file, 1);
    return ok;
}

static bool make_outputs(bolo_renderer *renderer, const SceneOptions *scene, const SequenceOrder *order,
                         const char *video_path, Report *report)
{
    Sources sources = {scene->overrides, scene->override_count, &renderer->files};
    if (!sequence_check_outputs(order, order->video ? "/dev/stdout" : video_path, report))
        return false;
    return video_path ? make_video_file(renderer, &sources, *order, video_path, report)
                      : sequence_make(renderer, &sources, order, report);
}

static int render(const SequenceOrder *order, const SceneOptions *scene, const Arguments *given)
{
    Report report = {0};
    if (!check_names(order, given->video_path, &report))
        return print_error("%s", report.message);
    bolo_renderer *renderer = open_drawn_renderer(scene, &given->draw, given->path);
    if (!renderer)
        return EXIT_BAD_INPUT;
    hint_at_model_keys(scene, given->path);
    int status = make_outputs(renderer, scene, order, given->video_path, &renderer->report)
                     ? EXIT_SUCCESS
                     : print_error("%s", renderer->report.message);
    bolo_destroy(renderer);
    return status;
}

int render_command(int argc, char **argv)
{
    SequenceOrder order = {.fps = 30};
    SceneOptions scene = {0};
    Arguments given = {0};
    const char **files = order.names.patterns;
    const Option options[] = {
        {"--output", "-o", "FILE", "the picture as an 8-bit .png, or video: a .y4m, or - to pipe it",
         &files[BOLO_OUTPUT_IMAGE]},
        {"--temperature", NULL, "FILE", ".npy, .tif or .exr in °C, or a 16-bit .png", &files[BOLO_OUTPUT_TEMPERATURE]},
        {"--surface-temperature", NULL, "FILE", "the same of the true temperature, not the apparent one",
         &files[BOLO_OUTPUT_SURFACE_TEMPERATURE]},
        {"--resolution", NULL, "K", "kelvin for each step of such a .png (default: 0.01, or what the scene needs)",
         &given.resolution},
        {"--depth", NULL, "FILE", ".npy, .tif or .exr, in metres along the optical axis, or a fisheye's range",
         &files[BOLO_OUTPUT_DEPTH]},
        {"--ids", NULL, "FILE", "object ids, as .npy or a 16-bit .png", &files[BOLO_OUTPUT_IDS]},
        {"--classes", NULL, "FILE", "a class for every pixel, as .npy or .png", &files[BOLO_OUTPUT_CLASSES]},
        {"--normals", NULL, "FILE", "normals in the world, as .npy, .exr or a 16-bit .png",
         &files[BOLO_OUTPUT_NORMALS]},
        {"--flow", NULL, "FILE", "pixels to the next frame, as .npy, .exr or .flo", &files[BOLO_OUTPUT_FLOW]},
        {"--labels", NULL, "FILE", "boxes, masks, 3D boxes and the camera, as .json", &files[BOLO_OUTPUT_LABELS]},
        {"--histogram", NULL, "FILE", "the temperature histogram, as .csv", &files[BOLO_OUTPUT_HISTOGRAM]},
        {"--hash", NULL, NULL, "print a hash of each frame's temperatures and picture", &given.hash},
        {"--frames", NULL, "N", "render N frames, into files named like f%04d.png", &given.frames},
        {"--fps", NULL, "F", "frames a second (default: 30)", &given.fps},
        {"--start", NULL, "K", "the number of the first frame (default: 0)", &given.start},
        {"--lock-gain", NULL, NULL, "hold one gain range, wide enough for the whole sequence", &given.lock_gain},
        {"--shard", NULL, "I/N", "render only part I of N of the sequence, counted from 0", &given.shard},
        {"--merge", NULL, NULL, "after the shards: name any missing frames, or tidy up", &given.merge},
        DRAW_OPTIONS(given.draw),
    };
    const Usage usage = {
        .synopsis = "render SCENE -o FILE [OPTIONS]",
        .description = "Renders a scene file. A model file in its place is shown framed under a default sun, as an\n"
                       "object with the file's name: car.obj becomes [object car].",
        .example = "bolo render street.ini -o street.png --temperature street.npy\n"
                   "bolo render car.obj -o car.png --set 'object car.internal_temperature.0=60'\n"
                   "bolo render street.ini --frames 90 --fps 30 -o - | ffmpeg -i - street.mp4",
        .options = {options, COUNT_OF(options)},
        .scene = &scene,
        .operands = {&given.path, .least = 1, .most = 1},
    };
    int status;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    if (!read_order(&given, &order))
        return EXIT_BAD_INPUT;
    return render(&order, &scene, &given);
}
