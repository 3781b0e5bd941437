#include "app/dataset/label_records.h"

#include "base/limits.h"
#include "io/frame/frame_json.h"
#include "io/text/path.h"

#include <inttypes.h>
#include <stdarg.h>

// Or -1. Two of them can be added.
static int whole_number(const json_t *json)
{
    json_int_t number = json_integer_value(json);
    return json_is_integer(json) && number >= 0 && number <= INT32_MAX / 2 ? (int)number : -1;
}

StoredLabel frame_label(const FrameLabels *labels, size_t index)
{
    const json_t *json = json_array_get(labels->objects, index), *box = json_object_get(json, "bbox");
    return (StoredLabel){json, whole_number(json_object_get(json, "class_index")),
                         whole_number(json_object_get(json, "area")),
                         rect_sized(whole_number(json_array_get(box, 0)), whole_number(json_array_get(box, 1)),
                                    whole_number(json_array_get(box, 2)), whole_number(json_array_get(box, 3)))};
}

static bool fits(int start, int length, int side)
{
    return start >= 0 && length > 0 && length <= side - start;
}

bool frame_labels_open(const json_t *json, size_t class_count, FrameLabels *labels, Report *report)
{
    const json_t *objects = json_object_get(json, "objects");
    *labels = (FrameLabels){whole_number(json_object_get(json, "width")), whole_number(json_object_get(json, "height")),
                            objects, json_array_size(objects)};
    bool ok =
        json_is_array(objects) && fits(0, labels->width, LIMIT_IMAGE_SIDE) && fits(0, labels->height, LIMIT_IMAGE_SIDE);
    for (size_t i = 0; ok && i < labels->count; i++) {
        StoredLabel label = frame_label(labels, i);
        ok = label.class_index >= 0 && (size_t)label.class_index < class_count && label.area > 0 &&
             fits(label.box.left, rect_width(label.box), labels->width) &&
             fits(label.box.top, rect_height(label.box), labels->height);
    }
    return ok || FAIL(report, BOLO_ERROR_INPUT, "the labels in its record are damaged");
}

json_t *set_read_labels(const LabelledSet *set, uint64_t index, FrameLabels *labels, Report *report)
{
    json_t *json = set->read_labels(set->context, index, report);
    if (!json || frame_labels_open(json, set->classes->names.count, labels, report))
        return json;
    report_prefix(report, "%s: frame %" PRIu64 ": ", set->folder, index);
    json_decref(json);
    return NULL;
}

PictureName set_stem(const LabelledSet *set, uint64_t index)
{
    PictureName name;
    snprintf(name.text, sizeof name.text, "%0*" PRIu64, set->stem_digits, index);
    return name;
}

PictureName set_picture_name(const LabelledSet *set, uint64_t index)
{
    PictureName name;
    snprintf(name.text, sizeof name.text, "images/%.30s.png", set_stem(set, index).text);
    return name;
}

SetFile set_file_open(const LabelledSet *set, const char *name, Report *report)
{
    SetFile file = {.report = report};
    char *path = path_join(set->folder, name, report);
    file.ok = path && output_open(&file.output, path, report);
    memory_free(path);
    return file;
}

static void flush(SetFile *file)
{
    file->ok = file->ok && output_write(&file->output, file->pending.items, file->pending.count, file->report);
    file->pending.count = 0;
}

static void set_file_write(SetFile *file, const void *data, size_t size)
{
    enum { BATCH_BYTES = 1 << 16 };
    file->ok = file->ok && bytes_append(&file->pending, data, size, file->report);
    if (file->pending.count >= BATCH_BYTES)
        flush(file);
}

void set_file_print(SetFile *file, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    set_file_write(file, text, strlen(text));
}

static int write_piece(const char *text, size_t size, void *file)
{
    set_file_write(file, text, size);
    return 0;
}

void set_file_json(SetFile *file, json_t *json)
{
    size_t flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12);
    if (json_dump_callback(json, write_piece, file, flags) != 0 && file->ok)
        file->ok = FAIL_MEMORY(file->report);
    json_decref(json);
}

bool set_file_close(SetFile *file)
{
    flush(file);
    ARRAY_FREE(file->pending);
    if (file->ok)
        return output_commit(&file->output, 1, file->report);
    output_discard(&file->output, 1);
    return false;
}

bool class_names_write(const LabelledSet *set, Report *report)
{
    Texts names = {0};
    SetFile file = set_file_open(set, "classes.json", report);
    file.ok = file.ok && label_classes_list_all(set->classes, &names, report);
    set_file_json(&file, names_record((const char *const *)names.items, names.count));
    set_file_print(&file, "\n");
    texts_free(&names);
    return set_file_close(&file);
}
