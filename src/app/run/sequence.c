#include "app/run/sequence.h"

#include "app/run/hottest.h"
#include "app/run/run.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "io/frame/y4m.h"
#include "io/os/file.h"
#include "io/os/folder.h"
#include "io/scene/scene_warnings.h"
#include "io/text/text.h"
#include "sensor/gain.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// ---- Marks ----------------------------------------------------------------------------------------------------------

// Which frames of an unfinished sequence are whole. Each has an empty file in a hidden folder beside the frames, named
// by a hash of the recipe and of what its files hold. So a mark stops counting once the scene or a file changes, and
// shards never write to the same place.

typedef struct Marks {
    char *folder; // owned
    uint64_t recipe_hash;
    bool were_there; // when they were opened
} Marks;

// `first` is the first frame's files, of which there is at least one. Nothing is written yet.
static bool marks_open(Marks *marks, const FrameNames *names, const FrameFiles *first, uint64_t recipe_hash,
                       Report *report)
{
    const char *pattern = path_name(names->patterns[first->items[0].kind]), *path = first->items[0].path;
    char *folder = format_text(report, "%.*s.bolo-resume-%s", (int)(path_name(path) - path), path,
                               text_from_hash(hash_bytes(0, pattern, strlen(pattern))).text);
    *marks = (Marks){folder, recipe_hash, folder && folder_exists(folder)};
    return folder != NULL;
}

static void marks_free(Marks *marks)
{
    memory_free(marks->folder);
    *marks = (Marks){0};
}

// False unless all the frame's files are plain ones that can be read.
static bool name_mark(const Marks *marks, uint64_t frame, const FrameFiles *files, char path[PATH_MAX])
{
    Report ignored = {0};
    uint64_t hash = marks->recipe_hash;
    for (const FrameOutput *file = files->items; file < files->items + files->count; file++) {
        hash = hash_combine(hash, file->kind);
        if (!file_stamp(file->path).size || !hash_file(file->path, &hash, &ignored))
            return false;
    }
    return snprintf(path, PATH_MAX, "%s/%" PRIu64 "-%s", marks->folder, frame, text_from_hash(hash).text) < PATH_MAX;
}

static bool marks_add(const Marks *marks, uint64_t frame, const FrameFiles *files, Report *report)
{
    char path[PATH_MAX];
    if (!name_mark(marks, frame, files, path))
        return true;
    // A run of other frames removes the folder if it finds it empty as it ends.
    int descriptor;
    for (int tries = 3; (descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) < 0; tries--) {
        if (errno != ENOENT || !tries)
            return FAIL(report, BOLO_ERROR_FILE, "cannot write '%s': %s", path, strerror(errno));
        if (!folder_create(marks->folder, report))
            return false;
    }
    close(descriptor);
    return true;
}

static bool marks_have(const Marks *marks, uint64_t frame, const FrameFiles *files)
{
    char path[PATH_MAX];
    return marks->were_there && name_mark(marks, frame, files, path) && file_exists(path);
}

static void remove_if_within(const char *path, void *context)
{
    const FrameRange *range = context;
    char *end;
    uint64_t frame = strtoull(path_name(path), &end, 10);
    if (*end == '-' && frame >= range->first && frame < range->end)
        unlink(path);
}

// Removes those of these frames, and the folder unless it has others.
static void marks_clear(const Marks *marks, FrameRange range)
{
    folder_visit(marks->folder, remove_if_within, &range);
    rmdir(marks->folder);
}

// ---- The sequence ---------------------------------------------------------------------------------------------------

enum { GAIN_SAMPLES = 32 };

typedef struct Sequence {
    const SequenceOrder *order;
    bolo_renderer *renderer;
    Y4mStream video;
    Marks marks; // without a folder where there is nothing to resume
    bool gain_is_due;
    int run_up;
    uint64_t next; // the frame that the sensor expects
} Sequence;

static bolo_frame_def def_of(const SequenceOrder *order, uint64_t number)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.number = number;
    def.time = (double)number / order->fps;
    return def;
}

// The first frame, the last, and one from each stretch between. Even steps could meet the same hour of every day.
static uint64_t gain_sample(FrameRange range, uint32_t index, uint32_t count)
{
    FrameRange stretch = shard_range(range, (Shard){index, count});
    return index == 0           ? range.first
           : index == count - 1 ? range.end - 1
                                : stretch.first + hash_mix(index) % (stretch.end - stretch.first);
}

static bool set_own(bolo_renderer *renderer, const char *key, const char *value, Report *report)
{
    const bolo_status status = bolo_set(renderer, usual_camera_key(&renderer->scene->settings, key).text, value);
    return status == BOLO_OK || FAIL(report, status, "%s", bolo_error_message(renderer));
}

// Replaces autogain by the range that spans its choices, which every shard finds alike.
static bool lock_gain(Sequence *sequence, double *rendering, Report *report)
{
    bolo_renderer *renderer = sequence->renderer;
    FrameRange range = sequence->order->range;
    uint32_t count = (uint32_t)min_double((double)(range.end - range.first), GAIN_SAMPLES);
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        bolo_frame_def def = def_of(sequence->order, gain_sample(range, i, count));
        if (!run_render(renderer, &def, rendering, report))
            return false;
        const bolo_frame *frame = camera_frame(renderer->camera);
        low = min_double(low, min_double(frame->black, frame->white));
        high = max_double(high, max_double(frame->black, frame->white));
        renderer_forget_frames(renderer);
    }
    low = floor(low * 100) / 100; // as it is printed, so that a scene can say the same
    high = ceil(high * 100) / 100;
    const Sensor sensor = renderer_settings(renderer).sensor;
    const bool is_black_hot = sensor.sensor_temperature_black > sensor.sensor_temperature_white;
    if (!set_own(renderer, "sensor.sensor_temperature_black", text_from_number(is_black_hot ? high : low).text,
                 report) ||
        !set_own(renderer, "sensor.sensor_temperature_white", text_from_number(is_black_hot ? low : high).text,
                 report) ||
        !set_own(renderer, "sensor.autogain", "false", report))
        return false;
    sequence->gain_is_due = false;
    if (sequence->order->progress)
        fprintf(sequence->order->progress, "bolo: the gain is locked from %.2f to %.2f °C\n", low, high);
    return true;
}

// Renders the earlier frames that this one still shows through lag and damping, unless the sensor has seen them.
static bool run_up_to(Sequence *sequence, uint64_t number, double *rendering, Report *report)
{
    uint64_t reach = (uint64_t)sequence->run_up;
    if (sequence->next + reach < number) {
        sequence->next = number - reach;
        renderer_forget_frames(sequence->renderer);
    }
    for (; sequence->next < number; sequence->next++) {
        bolo_frame_def def = def_of(sequence->order, sequence->next);
        if (!run_render(sequence->renderer, &def, rendering, report))
            return false;
    }
    sequence->next++;
    return true;
}

static bool write_frame(Sequence *sequence, uint64_t number, Report *report)
{
    const SequenceOrder *order = sequence->order;
    const Camera *camera = sequence->renderer->camera;
    const bolo_frame *frame = camera_frame(camera);
    FrameFiles files;
    if (!frame_files_name(&order->names, number, &files, report))
        return false;
    for (size_t i = 0; sequence->marks.folder && i < files.count; i++)
        output_remove_leftovers(files.items[i].path);
    if (!frame_save(files.items, files.count, frame, camera_histogram(camera), report) ||
        (sequence->marks.folder && !marks_add(&sequence->marks, number, &files, report)) ||
        (order->video && !y4m_write(&sequence->video, frame, report)))
        return false;
    if (order->hashes)
        fprintf(order->hashes, "%s\n", text_from_hash(bolo_hash_frame(frame)).text);
    return true;
}

static bool make_frame(void *context, uint64_t number, double *rendering, Report *report)
{
    Sequence *sequence = context;
    const char *const *patterns = sequence->order->names.patterns;
    bolo_frame_def def = def_of(sequence->order, number);
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        if (patterns[kind])
            frame_def_ask(&def, (bolo_output)kind, 1 / sequence->order->fps);
    return (!sequence->gain_is_due || lock_gain(sequence, rendering, report)) &&
           run_up_to(sequence, number, rendering, report) && run_render(sequence->renderer, &def, rendering, report) &&
           write_frame(sequence, number, report);
}

static bool are_there(const FrameFiles *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (!file_stamp(files->items[i].path).size)
            return false;
    return true;
}

static bool inspect_frame(void *context, uint64_t number, bool *is_whole, Report *report)
{
    const Sequence *sequence = context;
    FrameFiles files;
    if (!frame_files_name(&sequence->order->names, number, &files, report))
        return false;
    bool was_merged = sequence->order->task == SEQUENCE_MERGE && !sequence->marks.were_there;
    *is_whole = was_merged ? are_there(&files) : marks_have(&sequence->marks, number, &files);
    return true;
}

static bool open_marks(Sequence *sequence, const Sources *sources, const FrameFiles *first, Report *report)
{
    const SequenceOrder *order = sequence->order;
    FrameRange locked = order->locks_gain ? order->range : (FrameRange){0};
    json_t *options =
        json_pack("{s:f, s:f, s:s?, s:s?, s:[I, I]}", "fps", order->fps, "resolution", order->names.resolution, "draw",
                  order->draw, "seed", order->draw_seed, "lock-gain", (json_int_t)locked.first, (json_int_t)locked.end);
    json_t *recipe = recipe_create(options, sources, report);
    bool ok = recipe && marks_open(&sequence->marks, &order->names, first, recipe_hash(recipe), report);
    json_decref(recipe);
    return ok;
}

static bool carry_out(Sequence *sequence, const FrameFiles *first, Report *report)
{
    const SequenceOrder *order = sequence->order;
    bool is_stream = order->video || order->hashes;
    Run run = {sequence,
               is_stream ? NULL : inspect_frame,
               make_frame,
               shard_range(order->range, order->shard),
               parallel_thread_count(sequence->renderer->options.threads),
               sequence->run_up,
               is_stream,
               order->progress};
    bool ok = order->task == SEQUENCE_MERGE ? run_check_whole(&run, order->names.patterns[first->items[0].kind], report)
                                            : run_frames(&run, report);
    if (!ok || order->task == SEQUENCE_SHARD)
        return ok;
    if (sequence->marks.folder)
        marks_clear(&sequence->marks, order->range);
    frame_names_warn_of_later(&order->names, order->range.end, report);
    return true;
}

bool sequence_check_outputs(const SequenceOrder *order, const char *video, Report *report)
{
    return frame_names_check(&order->names, shard_range(order->range, order->shard), video, report);
}

static bool settle_resolution(bolo_renderer *renderer, FrameNames *names, Report *report)
{
    bool is_needed = false;
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        is_needed |= names->patterns[kind] &&
                     frame_output_is_in_steps(&(FrameOutput){(bolo_output)kind, .path = names->patterns[kind]});
    if (!is_needed && names->resolution > 0)
        report_warning(report, "--resolution does nothing, since no temperatures go to a 16-bit .png");
    if (!is_needed || names->resolution > 0)
        return true;
    names->must_fit = true;
    names->resolution = run_choose_resolution(renderer, NULL, report);
    return names->resolution > 0;
}

static bool make_sequence(bolo_renderer *renderer, const Sources *sources, const SequenceOrder *order, Report *report)
{
    Sensor sensor = renderer_settings(renderer).sensor;
    Sequence sequence = {order, renderer, .video = {.file = order->video, .fps = order->fps},
                         .gain_is_due = order->locks_gain && sensor.autogain};
    if (order->locks_gain && !sensor.autogain)
        report_warning(report, "--lock-gain does nothing, since the scene has no autogain");
    sensor.autogain &= !order->locks_gain;
    sequence.run_up = sensor_history_length(&sensor, 1 / order->fps);

    FrameFiles first;
    if (!frame_files_name(&order->names, order->range.first, &first, report))
        return false;
    bool can_resume = first.count && order->names.needs_numbers && !recipe_find_stream(sources->files);
    bool ok = (!can_resume || open_marks(&sequence, sources, &first, report)) && carry_out(&sequence, &first, report);
    marks_free(&sequence.marks);
    return ok;
}

bool sequence_make(bolo_renderer *renderer, const Sources *sources, const SequenceOrder *order, Report *report)
{
    if (order->task != SEQUENCE_MERGE)
        warn_of_still_paths(renderer->scene, def_of(order, order->range.first).time,
                            def_of(order, order->range.end - 1).time, report);
    SequenceOrder settled = *order;
    return settle_resolution(renderer, &settled.names, report) && make_sequence(renderer, sources, &settled, report);
}
