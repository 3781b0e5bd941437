#include "app/dataset/dataset.h"

#include "app/dataset/label_records.h"
#include "app/dataset/shortfall.h"
#include "app/run/hottest.h"
#include "app/run/run.h"
#include "app/shell/options.h"
#include "base/parallel.h"
#include "io/frame/frame_file.h"
#include "io/frame/frame_json.h"
#include "io/os/file.h"
#include "io/os/folder.h"
#include "io/scene/scene_warnings.h"
#include "scene/placement.h"
#include "sensor/gain.h"

#include <inttypes.h>

// One camera's share, which is a whole dataset itself.
typedef struct Angle {
    char camera[LIMIT_CAMERA_NAME + 1];
    char *path;
    json_t *recipe;
    DatasetFolder folder;
    uint64_t next; // the frame of the present draw that its sensor expects
} Angle;

typedef struct Dataset {
    const DatasetOrder *order;
    bolo_renderer *renderer;
    Variation *variation;
    double resolution;
    Angle angles[LIMIT_CAMERAS + 1];
    size_t angle_count;
    uint64_t draw; // that the renderer has, once `draws` holds its values
    Draws draws;
} Dataset;

static const bolo_output KINDS[] = {[PART_IMAGE] = BOLO_OUTPUT_IMAGE,     [PART_TEMPERATURE] = BOLO_OUTPUT_TEMPERATURE,
                                    [PART_IDS] = BOLO_OUTPUT_IDS,         [PART_DEPTH] = BOLO_OUTPUT_DEPTH,
                                    [PART_CLASSES] = BOLO_OUTPUT_CLASSES, [PART_NORMALS] = BOLO_OUTPUT_NORMALS,
                                    [PART_FLOW] = BOLO_OUTPUT_FLOW};

static uint64_t frames_in_draw(const DatasetOrder *order)
{
    return order->clip ? order->clip : 1;
}

static uint64_t count_frames(const DatasetOrder *order)
{
    return order->count * frames_in_draw(order);
}

// ---- A frame --------------------------------------------------------------------------------------------------------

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

static bool save_images(const Dataset *dataset, const DatasetFolder *folder, uint64_t frame, Report *report)
{
    char paths[COUNT_OF(KINDS)][PATH_MAX];
    FrameOutput outputs[COUNT_OF(KINDS)];
    size_t count = 0;
    for (Part part = 0; part < COUNT_OF(KINDS); part++) {
        dataset_folder_name(folder, part, frame, paths[part]);
        if (dataset_folder_has(folder, part))
            outputs[count++] = (FrameOutput){KINDS[part], paths[part], dataset->resolution, .whole_numbers = true,
                                             .must_fit = dataset->order->resolution == 0};
    }
    return frame_save(outputs, count, camera_frame(dataset->renderer->camera), NULL, report);
}

static bool save_yolo_labels(const DatasetFolder *folder, uint64_t frame, const json_t *labels, Report *report)
{
    char path[PATH_MAX];
    dataset_folder_name(folder, PART_LABELS, frame, path);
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

// NULL for a still.
static json_t *describe_place_in_clip(const DatasetOrder *order, uint64_t frame)
{
    return order->clip
               ? json_pack("{sI sI sf}", "index", (json_int_t)(frame / order->clip), "frame",
                           (json_int_t)(frame % order->clip), "time", (double)(frame % order->clip) / order->fps)
               : NULL;
}

// The folder is claimed only now, so that a scene that cannot be drawn leaves nothing behind.
static bool save_frame(const Dataset *dataset, DatasetFolder *folder, uint64_t frame, Report *report)
{
    const bolo_frame *made = camera_frame(dataset->renderer->camera);
    json_t *contents =
        json_pack("{so* so so so}", "clip", describe_place_in_clip(dataset->order, frame), "drawn",
                  draws_to_json(&dataset->draws), "camera", camera_record(made), "labels", labels_record(made));
    bool ok = (contents || FAIL_MEMORY(report)) && dataset_folder_claim(folder, report) &&
              save_images(dataset, folder, frame, report) &&
              save_yolo_labels(folder, frame, json_object_get(contents, "labels"), report) &&
              record_write(folder, frame, contents, report);
    json_decref(contents);
    return ok;
}

// The earlier frames of a clip that one still shows through lag and damping.
static int run_up_of(const Dataset *dataset, const Angle *angle)
{
    const Sensor sensor = settings_through(&dataset->renderer->scene->settings, angle->camera).sensor;
    return (int)min_double(sensor_history_length(&sensor, 1 / dataset->order->fps),
                           (double)(frames_in_draw(dataset->order) - 1));
}

static bolo_frame_def def_of(const DatasetOrder *order, const Angle *angle, uint64_t number)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.number = number;
    def.time = (double)number / order->fps;
    def.camera = angle->camera;
    return def;
}

// Frame `number` of the present draw, after those before it that the sensor has missed.
static bool render_angle(const Dataset *dataset, Angle *angle, uint64_t number, double *rendering, Report *report)
{
    bolo_renderer *renderer = dataset->renderer;
    const uint64_t reach = (uint64_t)run_up_of(dataset, angle);
    if (angle->next + reach < number) {
        const Station *station = renderer_station(renderer, angle->camera, report);
        if (!station)
            return false;
        camera_forget_frames(station->camera);
        angle->next = number - reach;
    }
    for (; angle->next < number; angle->next++) {
        const bolo_frame_def earlier = def_of(dataset->order, angle, angle->next);
        if (!run_render(renderer, &earlier, rendering, report))
            return false;
    }
    bolo_frame_def def = def_of(dataset->order, angle, angle->next++);
    def.labels = true;
    for (Part part = 0; part < COUNT_OF(KINDS); part++)
        if (dataset_folder_has(&angle->folder, part))
            frame_def_ask(&def, KINDS[part], 1 / dataset->order->fps);
    return run_render(renderer, &def, rendering, report);
}

static bool take_draw(Dataset *dataset, uint64_t draw, Report *report)
{
    if (dataset->draws.values && dataset->draw == draw)
        return true;
    dataset->draw = draw;
    for (size_t i = 0; i < dataset->angle_count; i++)
        dataset->angles[i].next = 0;
    return renderer_draw(dataset->renderer, dataset->variation, dataset->order->seed, draw, &dataset->draws, report) &&
           shorten_paths(dataset->draws.values, report->files, report);
}

static bool make_frame(void *context, uint64_t frame, double *rendering, Report *report)
{
    Dataset *dataset = context;
    const uint64_t length = frames_in_draw(dataset->order);
    bool ok = take_draw(dataset, frame / length, report);
    for (Angle *angle = dataset->angles; ok && angle < dataset->angles + dataset->angle_count; angle++)
        ok = render_angle(dataset, angle, frame % length, rendering, report) && check_ids(dataset, report) &&
             save_frame(dataset, &angle->folder, frame, report);
    return ok || FAIL_AT(report, "frame %" PRIu64 ": ", frame);
}

static bool inspect_frame(void *context, uint64_t frame, bool *is_whole, Report *report)
{
    const Dataset *dataset = context;
    bool ok = true;
    *is_whole = dataset->order->task != DATASET_FRAME;
    for (size_t i = 0; ok && i < dataset->angle_count; i++) {
        json_t *record;
        ok = record_read(&dataset->angles[i].folder, frame, &record, report);
        *is_whole &= record != NULL;
        json_decref(record);
    }
    return ok;
}

// ---- All frames -----------------------------------------------------------------------------------------------------

static json_t *read_labels(void *context, uint64_t frame, Report *report)
{
    const DatasetFolder *folder = context;
    json_t *record;
    if (!record_read(folder, frame, &record, report))
        return NULL;
    json_t *labels = json_incref(json_object_get(record, "labels"));
    json_decref(record);
    if (!labels)
        report_error(report, BOLO_ERROR_FILE, "%s: frame %" PRIu64 " is no longer whole", folder->path, frame);
    return labels;
}

static bool merge(const Dataset *dataset, DatasetFolder *folder, Report *report)
{
    const DatasetOrder *order = dataset->order;
    const LabelledSet set = {folder->path, count_frames(order), STEM_DIGITS, &dataset->renderer->classes, read_labels,
                             folder,       order->clip,         order->fps};
    if (!dataset_folder_claim(folder, report))
        return false;
    dataset_folder_sweep(folder);
    return coco_write(&set, report) && yolo_write(&set, report) && contact_sheet_write(&set, report) &&
           (!dataset_folder_has(folder, PART_CLASSES) || class_names_write(&set, report)) &&
           (!order->clip || mot_write(&set, report));
}

// Listing only some of the frames that are there would drop the rest from a finished dataset.
static bool check_count(const DatasetOrder *order, const DatasetFolder *folder, Report *report)
{
    char path[PATH_MAX];
    dataset_folder_name(folder, PART_RECORD, count_frames(order), path);
    return !file_exists(path) ||
           FAIL(report, BOLO_ERROR_INPUT,
                "%s has more frames than --count %" PRIu64 "; give a larger one, or another --out", folder->path,
                order->count);
}

static bool do_task(Dataset *dataset, const Run *run, Report *report)
{
    const DatasetTask task = dataset->order->task;
    bool ok = true;
    for (size_t i = 0; ok && task != DATASET_FRAME && i < dataset->angle_count; i++)
        ok = check_count(dataset->order, &dataset->angles[i].folder, report);
    ok = ok && (task == DATASET_MERGE ? run_check_whole(run, dataset->order->folder, report) : run_frames(run, report));
    for (size_t i = 0; ok && (task == DATASET_WHOLE || task == DATASET_MERGE) && i < dataset->angle_count; i++)
        ok = merge(dataset, &dataset->angles[i].folder, report);
    return ok;
}

static bool carry_out(Dataset *dataset, Report *report)
{
    const DatasetOrder *order = dataset->order;
    bool is_single = order->task == DATASET_FRAME;
    Run run = {dataset,
               inspect_frame,
               make_frame,
               .range = is_single ? (FrameRange){order->frame, order->frame + 1}
                                  : shard_range((FrameRange){0, count_frames(order)}, order->shard),
               .cores = parallel_thread_count(dataset->renderer->options.threads),
               .progress = is_single ? NULL : order->progress};
    for (size_t i = 0; i < dataset->angle_count; i++)
        run.run_up = max_int(run.run_up, run_up_of(dataset, &dataset->angles[i]));
    return do_task(dataset, &run, report) &&
           shortfall_print(&dataset->angles->folder, run.range, order->progress, report);
}

// ---- Setting out ----------------------------------------------------------------------------------------------------

// Those that are off are left out.
static json_t *describe_options(const Dataset *dataset, const char *camera)
{
    const DatasetOrder *order = dataset->order;
    const bool has_flow = order->extras >> PART_FLOW & 1;
    // clang-format off
    return json_pack("{sI sb sf so* so* so* so* so* ss*}",
        "seed", (json_int_t)order->seed,
        "depth", order->extras >> PART_DEPTH & 1,
        "resolution", dataset->resolution,
        "classes", order->extras >> PART_CLASSES & 1 ? json_true() : NULL,
        "normals", order->extras >> PART_NORMALS & 1 ? json_true() : NULL,
        "flow", has_flow ? json_true() : NULL,
        "clip", order->clip ? json_integer((json_int_t)order->clip) : NULL,
        "fps", order->clip || has_flow ? json_real(order->fps) : NULL,
        "camera", *camera ? camera : NULL);
    // clang-format on
}

// --camera only picks among the folders, so it is no part of their recipes.
static json_t *write_down_recipe(const Dataset *dataset, const char *camera, Sources sources, Report *report)
{
    const char **kept = memory_alloc(sources.override_count + 1, sizeof *kept, report);
    size_t count = 0;
    for (size_t i = 0; kept && i < sources.override_count; i++)
        if (strncmp(sources.overrides[i], CAMERA_OVERRIDE, strlen(CAMERA_OVERRIDE)) != 0)
            kept[count++] = sources.overrides[i];
    json_t *recipe =
        kept ? recipe_create(describe_options(dataset, camera), &(Sources){kept, count, sources.files}, report) : NULL;
    memory_free(kept);
    return recipe;
}

static bool add_angle(Dataset *dataset, const char *camera, const Sources *sources, Report *report)
{
    const char *out = dataset->order->folder;
    if (settings_have_plain_camera(&dataset->renderer->scene->settings) && dataset_uses_name(camera))
        return FAIL(report, BOLO_ERROR_INPUT,
                    "[camera %s] needs another name, since the dataset of [camera] has a use for that one", camera);
    Angle *angle = &dataset->angles[dataset->angle_count++];
    snprintf(angle->camera, sizeof angle->camera, "%s", camera);
    if (!(angle->path = format_text(report, "%s%s%s", out, *camera && *out ? "/" : "", *out ? camera : "")) ||
        !(angle->recipe = write_down_recipe(dataset, camera, *sources, report)))
        return false;
    angle->folder =
        (DatasetFolder){angle->path, angle->recipe, recipe_hash(angle->recipe), .extras = dataset->order->extras};
    return dataset_folder_check(&angle->folder, report);
}

static bool add_angles(Dataset *dataset, const Sources *sources, Report *report)
{
    const Settings *settings = &dataset->renderer->scene->settings;
    const char *stream = recipe_find_stream(sources->files);
    if (stream)
        return FAIL(report, BOLO_ERROR_INPUT, "%s is not a plain file, so a dataset cannot be checked against it",
                    stream);
    if (settings->chosen_camera)
        return add_angle(dataset, settings->chosen_camera->text, sources, report);
    bool ok = !settings_have_plain_camera(settings) || add_angle(dataset, "", sources, report);
    for (size_t i = 0; ok && i < settings->named_camera_count; i++)
        ok = add_angle(dataset, settings->named_cameras[i]->name, sources, report);
    return ok;
}

static bool has_paths(const Scene *scene)
{
    bool any = scene->settings.camera.path;
    for (size_t i = 0; i < scene->settings.named_camera_count; i++)
        any |= scene->settings.named_cameras[i]->camera.path != NULL;
    for (size_t i = 0; i < scene->objects.count; i++)
        any |= scene->objects.items[i]->merged.path &&
               !path_follows_sun(scene->objects.items[i]->merged.path, &scene->settings.environment);
    return any;
}

static void warn_of_scene(const Dataset *dataset, const Report *report)
{
    const Scene *scene = dataset->renderer->scene;
    if (!dataset->renderer->classes.names.count)
        report_warning(report, "nothing will be labelled; give each object that is to be detected a class, as in "
                               "`class = car`");
    if (dataset->order->clip)
        warn_of_still_paths(scene, 0, (double)(dataset->order->clip - 1) / dataset->order->fps, report);
    else if (has_paths(scene))
        report_warning(report, "every frame has the scene's paths at time 0; --clip N lets each draw run for N frames");
}

bool dataset_make(bolo_renderer *renderer, const Sources *sources, const DatasetOrder *order, Report *report)
{
    Dataset dataset = {.order = order, .renderer = renderer};
    bool ok = renderer_list_classes(renderer, report) && (dataset.variation = renderer_variation(renderer, report));
    if (ok) {
        dataset.resolution =
            order->resolution > 0 ? order->resolution : run_choose_resolution(renderer, dataset.variation, report);
        ok = dataset.resolution > 0;
    }
    if (ok)
        warn_of_scene(&dataset, report);
    ok = ok && add_angles(&dataset, sources, report) && carry_out(&dataset, report);
    for (size_t i = 0; i < dataset.angle_count; i++) {
        memory_free(dataset.angles[i].path);
        json_decref(dataset.angles[i].recipe);
    }
    draws_free(&dataset.draws);
    variation_destroy(dataset.variation);
    return ok;
}
