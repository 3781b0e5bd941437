// bolo dataset: varied, labelled frames in a folder.
#include "app/dataset/dataset.h"
#include "app/shell/commands.h"
#include "app/shell/options.h"
#include "io/frame/resolution.h"

#include <stdlib.h>

typedef struct Arguments {
    const char *path, *count, *seed, *clip, *fps, *resolution, *shard, *merge, *frame;
    const char *extras[PART_COUNT];
} Arguments;

// NULL if the options go together.
static const char *find_conflict(const Arguments *given, const DatasetOrder *order, double clip)
{
    if (!order->folder)
        return "--out is needed: the folder to write to";
    if (!given->count && !given->frame)
        return "--count is needed: the number of frames";
    if (given->frame && (given->shard || given->merge))
        return "--frame goes with neither --shard nor --merge";
    if (given->fps && !given->clip && !given->extras[PART_FLOW])
        return "--fps is for --clip and --flow";
    if (clip / order->fps > LIMIT_TRAVEL_SECONDS)
        return "a clip is limited to two minutes, for which its traffic moves";
    return NULL;
}

static bool read_order(const Arguments *given, DatasetOrder *order)
{
    const double largest_seed = 0x1p53 - 1; // which every reader of JSON can hold
    double count = 0, seed = 0, frame = 0, clip = 1;
    if (!option_integer("--clip", given->clip, 1, MAX_FRAMES, &clip) ||
        !option_number("--fps", given->fps, 1e-6, 1e6, &order->fps) ||
        !option_integer("--count", given->count, 1, floor(MAX_FRAMES / clip), &count) ||
        !option_integer("--seed", given->seed, 0, largest_seed, &seed) ||
        !option_integer("--frame", given->frame, 0, given->count ? count * clip - 1 : MAX_FRAMES - 1, &frame) ||
        !option_number("--resolution", given->resolution, FINEST_RESOLUTION, COARSEST_RESOLUTION, &order->resolution) ||
        !option_shard(given->shard, given->merge, &order->shard))
        return false;
    const char *fault = find_conflict(given, order, clip);
    if (fault)
        print_error("%s", fault);
    order->task = given->frame   ? DATASET_FRAME
                  : given->shard ? DATASET_SHARD
                  : given->merge ? DATASET_MERGE
                                 : DATASET_WHOLE;
    order->count = (uint64_t)count;
    order->seed = (uint64_t)seed;
    order->frame = (uint64_t)frame;
    order->clip = given->clip ? (uint64_t)clip : 0;
    for (Part part = 0; part < PART_COUNT; part++)
        order->extras |= (given->extras[part] ? 1U : 0) << part;
    return !fault;
}

static int make(const DatasetOrder *order, SceneOptions scene, const char *path)
{
    bolo_renderer *renderer = open_renderer(&scene, path);
    if (!renderer)
        return EXIT_BAD_INPUT;
    Sources sources = {scene.overrides, scene.override_count, &renderer->files};
    Report *report = &renderer->report;
    int status = dataset_make(renderer, &sources, order, report) ? EXIT_SUCCESS : print_error("%s", report->message);
    bolo_destroy(renderer);
    return status;
}

int dataset_command(int argc, char **argv)
{
    DatasetOrder order = {.fps = 30, .progress = stderr};
    SceneOptions scene = {0};
    Arguments given = {0};
    const Option options[] = {
        {"--count", NULL, "N", "how many frames the dataset has, or clips", &given.count},
        {"--seed", NULL, "S", "another whole number gives other frames (default: 0)", &given.seed},
        {"--out", "-o", "DIR", "the folder, which is made if need be", &order.folder},
        {"--depth", NULL, NULL, "also write depth, in metres", &given.extras[PART_DEPTH]},
        {"--classes", NULL, NULL, "also write a class for every pixel", &given.extras[PART_CLASSES]},
        {"--normals", NULL, NULL, "also write normals", &given.extras[PART_NORMALS]},
        {"--flow", NULL, NULL, "also write the flow to the next frame", &given.extras[PART_FLOW]},
        {"--clip", NULL, "N", "let each draw run for N frames, with tracks", &given.clip},
        {"--fps", NULL, "F", "frames a second, for --clip and --flow (default: 30)", &given.fps},
        {"--resolution", NULL, "K", "kelvin for each 16-bit step (default: 0.01, or what the scene needs)",
         &given.resolution},
        {"--shard", NULL, "I/N", "make only part I of N, counted from 0", &given.shard},
        {"--merge", NULL, NULL, "after the shards: name any missing frames, or finish the dataset", &given.merge},
        {"--frame", NULL, "K", "make only frame K, even if it is there", &given.frame},
    };
    const Usage usage = {
        .synopsis = "dataset SCENE --count N --out DIR [OPTIONS]",
        .description =
            "Renders frames as the scene's [vary] and [scatter] sections draw them, with temperatures, ids,\n"
            "and COCO and YOLO labels. The same command resumes a run, and a larger --count extends it.",
        .example = "bolo dataset street.ini --count 1000 --seed 1 --out street\n"
                   "bolo dataset street.ini --count 100 --clip 60 --fps 30 --flow --out clips\n"
                   "bolo dataset street.ini --count 100000 --seed 1 --out street --shard 0/8",
        .options = {options, COUNT_OF(options)},
        .scene = &scene,
        .operands = {&given.path, .least = 1, .most = 1},
    };
    int status;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    return read_order(&given, &order) ? make(&order, scene, given.path) : EXIT_BAD_INPUT;
}
