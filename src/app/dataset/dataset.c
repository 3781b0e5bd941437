#include "app/dataset/dataset.h"

#include "app/dataset/dataset_folder.h"
#include "app/dataset/label_records.h"
#include "app/run/camera_record.h"
#include "app/run/hottest.h"
#include "app/run/run.h"
#include "base/name_map.h"
#include "base/parallel.h"
#include "io/frame/frame_file.h"
#include "io/os/file.h"

#include <inttypes.h>

// ---- Shortfall ------------------------------------------------------------------------------------------------------

// What found no room in a dataset's frames.

// Of one scatter, over the frames read.
typedef struct Tally {
    char *name;
    uint64_t wanted, left_out;
    uint64_t short_frames;
} Tally;

typedef struct Shortfall {
    ARRAY(Tally) tallies;
    NameMap tallies_by_name;
    uint64_t frames, frames_without_camera;
    bool has_camera;
} Shortfall;

static Tally *find_tally(Shortfall *shortfall, const char *name, Report *report)
{
    size_t index = name_map_find_index(&shortfall->tallies_by_name, name);
    if (index != NO_INDEX)
        return &shortfall->tallies.items[index];
    Tally tally = {.name = memory_copy_text(name, report)};
    if (!tally.name || !ARRAY_PUSH(shortfall->tallies, tally, report)) {
        memory_free(tally.name);
        return NULL;
    }
    index = shortfall->tallies.count - 1;
    return name_map_set_index(&shortfall->tallies_by_name, tally.name, index, report) ? &shortfall->tallies.items[index]
                                                                                      : NULL;
}

static bool count_frame(Shortfall *shortfall, const json_t *drawn, Report *report)
{
    const json_t *placed = json_object_get(json_object_get(drawn, "camera"), "placed");
    shortfall->frames++;
    shortfall->has_camera |= placed != NULL;
    shortfall->frames_without_camera += json_is_false(placed);

    json_t *scatters = json_object_get(drawn, "scatters");
    for (void *at = json_object_iter(scatters); at; at = json_object_iter_next(scatters, at)) {
        Tally *tally = find_tally(shortfall, json_object_iter_key(at), report);
        if (!tally)
            return false;
        const json_t *scatter = json_object_iter_value(at);
        uint64_t wanted = (uint64_t)json_integer_value(json_object_get(scatter, "wanted"));
        uint64_t left_out = wanted - json_array_size(json_object_get(scatter, "copies"));
        tally->wanted += wanted;
        tally->left_out += left_out;
        tally->short_frames += left_out > 0;
    }
    return true;
}

// Every frame lists every scatter, so one frame tells whether the others need reading.
static bool may_fall_short(const Shortfall *shortfall)
{
    return !shortfall->frames || shortfall->has_camera || shortfall->tallies.count;
}

static void print(const Shortfall *shortfall, FILE *stream)
{
    if (shortfall->frames_without_camera)
        fprintf(stream,
                "bolo: [scatter camera] found no room in %" PRIu64 " of %" PRIu64
                " frames, which have the scene's own camera\n",
                shortfall->frames_without_camera, shortfall->frames);
    for (size_t i = 0; i < shortfall->tallies.count; i++) {
        const Tally *tally = &shortfall->tallies.items[i];
        if (tally->left_out)
            fprintf(stream,
                    "bolo: %" PRIu64 " of %" PRIu64 " copies of [scatter %s] found no room, in %" PRIu64 " of %" PRIu64
                    " frames\n",
                    tally->left_out, tally->wanted, tally->name, tally->short_frames, shortfall->frames);
    }
}

// Prints a line for each scatter that left something out of those frames. It goes by their records, so frames that
// other processes or earlier runs made count too.
static bool shortfall_print(const DatasetFolder *folder, FrameRange range, FILE *stream, Report *report)
{
    Shortfall shortfall = {0};
    bool ok = true;
    for (uint64_t frame = range.first; ok && frame < range.end && may_fall_short(&shortfall); frame++) {
        json_t *record;
        ok = record_read(folder, frame, &record, report) &&
             (!record || count_frame(&shortfall, json_object_get(record, "drawn"), report));
        json_decref(record);
    }
    if (ok && stream)
        print(&shortfall, stream);
    for (size_t i = 0; i < shortfall.tallies.count; i++)
        memory_free(shortfall.tallies.items[i].name);
    ARRAY_FREE(shortfall.tallies);
    name_map_free(&shortfall.tallies_by_name);
    return ok;
}

// ---- The dataset ----------------------------------------------------------------------------------------------------

typedef struct Dataset {
    const DatasetOrder *order;
    bolo_renderer *renderer;
    Variation *variation;
    LabelClasses classes;
    DatasetFolder folder;
    double resolution;
    Draws draws; // of the latest frame
} Dataset;

// A scene may have more objects than the id image holds, as long as the later ones stay out of sight.
static bool check_ids(const Dataset *dataset, Report *report)
{
    const Scene *scene = dataset->renderer->scene;
    const bolo_frame *frame = camera_frame(dataset->renderer->camera);
    size_t count = scene->last_id > UINT16_MAX ? (size_t)frame->width * (size_t)frame->height : 0;
    for (size_t i = 0; i < count; i++)
        if (frame->ids[i] > UINT16_MAX)
            return FAIL(report, BOLO_ERROR_LIMIT,
                        "an object with the id %" PRIu32 " is in sight, but 16-bit ids end at %d; give the scene "
                        "fewer copies, or join scenery into one model",
                        frame->ids[i], UINT16_MAX);
    return true;
}

static bool save_images(const Dataset *dataset, uint64_t frame, Report *report)
{
    static const bolo_output KINDS[] = {[PART_IMAGE] = BOLO_OUTPUT_IMAGE,
                                        [PART_TEMPERATURE] = BOLO_OUTPUT_TEMPERATURE,
                                        [PART_IDS] = BOLO_OUTPUT_IDS,
                                        [PART_DEPTH] = BOLO_OUTPUT_DEPTH};
    char paths[COUNT_OF(KINDS)][PATH_MAX];
    FrameOutput outputs[COUNT_OF(KINDS)];
    for (Part part = 0; part < COUNT_OF(KINDS); part++) {
        dataset_folder_name(&dataset->folder, part, frame, paths[part]);
        outputs[part] = (FrameOutput){KINDS[part], paths[part], dataset->resolution, .whole_numbers = true,
                                      .must_fit = dataset->order->resolution == 0};
    }
    size_t count = dataset->order->depth ? COUNT_OF(KINDS) : PART_DEPTH;
    return frame_save(outputs, count, camera_frame(dataset->renderer->camera), NULL, report);
}

static bool save_yolo_labels(const Dataset *dataset, uint64_t frame, const json_t *labels, Report *report)
{
    char path[PATH_MAX];
    dataset_folder_name(&dataset->folder, PART_LABELS, frame, path);
    Bytes text = {0};
    bool ok = labels_to_yolo(labels, &text, report) && output_save(path, text.items, text.count, report);
    ARRAY_FREE(text);
    return ok;
}

static bool shorten_paths(json_t *values, const FileLog *files, Report *report)
{
    for (void *member = json_object_iter(values); member; member = json_object_iter_next(values, member)) {
        const char *text = json_string_value(json_object_iter_value(member));
        if (text && strchr(text, '/') && json_object_iter_set_new(values, member, recipe_text(text, 0, files)) != 0)
            return FAIL_MEMORY(report);
    }
    return true;
}

// The folder is claimed only now, so that a scene that cannot be drawn leaves nothing behind.
static bool save_frame(Dataset *dataset, uint64_t frame, Report *report)
{
    Camera *camera = dataset->renderer->camera;
    json_t *contents =
        json_pack("{s:o, s:o}", "drawn", draws_to_json(&dataset->draws), "camera", camera_record(camera_frame(camera)));
    json_t *labels = NULL;
    bool ok = dataset_folder_claim(&dataset->folder, report) && save_images(dataset, frame, report) &&
              (labels = labels_of_frame(camera, &dataset->classes, report)) &&
              save_yolo_labels(dataset, frame, labels, report) &&
              (json_object_set(contents, "labels", labels) == 0 || FAIL_MEMORY(report)) &&
              record_write(&dataset->folder, frame, contents, report);
    json_decref(labels);
    json_decref(contents);
    return ok;
}

static bool make_frame(void *context, uint64_t frame, double *rendering, Report *report)
{
    Dataset *dataset = context;
    bolo_frame_def def = bolo_default_frame_def();
    def.ids = true;
    def.depth = dataset->order->depth;
    return (renderer_draw(dataset->renderer, dataset->variation, dataset->order->seed, frame, &dataset->draws,
                          report) &&
            shorten_paths(dataset->draws.values, report->files, report) &&
            run_render(dataset->renderer, &def, rendering, report) && check_ids(dataset, report) &&
            save_frame(dataset, frame, report)) ||
           FAIL_AT(report, "frame %" PRIu64 ": ", frame);
}

static bool inspect_frame(void *context, uint64_t frame, bool *is_whole, Report *report)
{
    const Dataset *dataset = context;
    json_t *record;
    bool ok = record_read(&dataset->folder, frame, &record, report);
    *is_whole = record && dataset->order->task != DATASET_FRAME;
    json_decref(record);
    return ok;
}

static json_t *read_labels(void *context, uint64_t frame, Report *report)
{
    const Dataset *dataset = context;
    json_t *record;
    if (!record_read(&dataset->folder, frame, &record, report))
        return NULL;
    json_t *labels = json_incref(json_object_get(record, "labels"));
    json_decref(record);
    if (!labels)
        report_error(report, BOLO_ERROR_FILE, "%s: frame %" PRIu64 " is no longer whole", dataset->folder.path, frame);
    return labels;
}

static bool merge(Dataset *dataset, Report *report)
{
    LabelledSet set = {dataset->folder.path, dataset->order->count, STEM_DIGITS,
                       &dataset->classes,    read_labels,           dataset};
    if (!dataset_folder_claim(&dataset->folder, report))
        return false;
    dataset_folder_sweep(&dataset->folder);
    return coco_write(&set, report) && yolo_write(&set, report) && contact_sheet_write(&set, report);
}

// Listing only some of the frames that are there would drop the rest from a finished dataset.
static bool check_count(const Dataset *dataset, Report *report)
{
    char path[PATH_MAX];
    uint64_t count = dataset->order->count;
    dataset_folder_name(&dataset->folder, PART_RECORD, count, path);
    return !file_exists(path) ||
           FAIL(report, BOLO_ERROR_INPUT,
                "%s has more frames than --count %" PRIu64 "; give a larger one, or another --out",
                dataset->folder.path, count);
}

static bool do_task(Dataset *dataset, const Run *run, Report *report)
{
    switch (dataset->order->task) {
    case DATASET_FRAME:
        return run_frames(run, report);
    case DATASET_SHARD:
        return check_count(dataset, report) && run_frames(run, report);
    case DATASET_MERGE:
        return check_count(dataset, report) && run_check_whole(run, dataset->folder.path, report) &&
               merge(dataset, report);
    default:
        return check_count(dataset, report) && run_frames(run, report) && merge(dataset, report);
    }
}

static bool carry_out(Dataset *dataset, Report *report)
{
    const DatasetOrder *order = dataset->order;
    bool is_single = order->task == DATASET_FRAME;
    Run run = {dataset,
               inspect_frame,
               make_frame,
               .range = is_single ? (FrameRange){order->frame, order->frame + 1}
                                  : shard_range((FrameRange){0, order->count}, order->shard),
               .cores = parallel_thread_count(dataset->renderer->options.threads),
               .progress = is_single ? NULL : order->progress};
    return do_task(dataset, &run, report) && shortfall_print(&dataset->folder, run.range, order->progress, report);
}

static json_t *write_down_recipe(const Dataset *dataset, const Sources *sources, Report *report)
{
    const DatasetOrder *order = dataset->order;
    const char *stream = recipe_find_stream(sources->files);
    if (stream) {
        report_error(report, BOLO_ERROR_INPUT, "%s is not a plain file, so a dataset cannot be checked against it",
                     stream);
        return NULL;
    }
    json_t *options = json_pack("{s:I, s:b, s:f}", "seed", (json_int_t)order->seed, "depth", order->depth, "resolution",
                                dataset->resolution);
    return recipe_create(options, sources, report);
}

bool dataset_make(bolo_renderer *renderer, const Sources *sources, const DatasetOrder *order, Report *report)
{
    Dataset dataset = {.order = order, .renderer = renderer};
    bool ok = label_classes_find(renderer->scene, &dataset.classes, report) &&
              (dataset.variation = renderer_variation(renderer, report));
    if (ok) {
        dataset.resolution =
            order->resolution > 0 ? order->resolution : run_choose_resolution(renderer, dataset.variation, report);
        ok = dataset.resolution > 0;
    }
    if (ok && !dataset.classes.names.count)
        report_warning(report, "nothing will be labelled; give each object that is to be detected a class, as in "
                               "`class = car`");

    json_t *recipe = ok ? write_down_recipe(&dataset, sources, report) : NULL;
    dataset.folder = (DatasetFolder){order->folder, recipe, recipe_hash(recipe), .has_depth = order->depth};
    ok = recipe && dataset_folder_check(&dataset.folder, report) && carry_out(&dataset, report);
    json_decref(recipe);
    draws_free(&dataset.draws);
    variation_destroy(dataset.variation);
    label_classes_free(&dataset.classes);
    return ok;
}
