// The files that Ultralytics' YOLO reads.
#include "app/dataset/label_records.h"
#include "app/paint/pen.h"

#include <inttypes.h>

enum { DRAWS_PER_VALIDATION_DRAW = 10 };

// A share in millionths: a hundredth of a pixel in the largest image.
static int millionths(int part, int whole)
{
    return (int)((part * (int64_t)2000000 + whole) / (2 * (int64_t)whole));
}

bool labels_to_yolo(const json_t *json, Bytes *text, Report *report)
{
    FrameLabels labels;
    bool ok = frame_labels_open(json, SIZE_MAX, &labels, report);
    for (size_t i = 0; ok && i < labels.count; i++) {
        StoredLabel label = frame_label(&labels, i);
        Rect box = label.box;
        int shares[] = {millionths(box.left + box.right, 2 * labels.width),
                        millionths(box.top + box.bottom, 2 * labels.height), millionths(rect_width(box), labels.width),
                        millionths(rect_height(box), labels.height)};
        char line[80];
        size_t length = (size_t)snprintf(line, sizeof line, "%d", label.class_index);
        for (size_t k = 0; k < COUNT_OF(shares); k++)
            length += (size_t)snprintf(line + length, sizeof line - length, " %d.%06d", shares[k] / 1000000,
                                       shares[k] % 1000000);
        line[length++] = '\n';
        ok = bytes_append(text, line, length, report);
    }
    return ok;
}

// Every tenth draw, so that a frame stays on its side when the set grows. A set too small for that gives its last.
static bool is_for_validation(uint64_t index, uint64_t count)
{
    return count < DRAWS_PER_VALIDATION_DRAW ? index + 1 == count && count > 1
                                             : (index + 1) % DRAWS_PER_VALIDATION_DRAW == 0;
}

// Ultralytics reads "./" as the list's own folder, and refuses an empty list.
static bool write_list(const LabelledSet *set, const char *name, bool validation, Report *report)
{
    SetFile file = set_file_open(set, name, report);
    const uint64_t length = set->clip ? set->clip : 1;
    for (uint64_t index = 0; index < set->count; index++)
        if (is_for_validation(index / length, set->count / length) == validation || (set->count == 1 && !set->clip))
            set_file_print(&file, "./%s\n", set_picture_name(set, index).text);
    return set_file_close(&file);
}

// In quotes, so that `no` and `123` stay text, and in ASCII, since Ultralytics drops some other characters unread.
static void write_yaml_text(SetFile *file, const char *text)
{
    set_file_print(file, "\"");
    while (*text) {
        uint32_t code = text_next_code(&text);
        if (code > 0xFFFF)
            set_file_print(file, "\\U%08" PRIX32, code);
        else if (code < ' ' || code > '~')
            set_file_print(file, "\\u%04" PRIX32, code);
        else
            set_file_print(file, "%s%c", code == '"' || code == '\\' ? "\\" : "", (char)code);
    }
    set_file_print(file, "\"");
}

// Without a `path`, Ultralytics looks beside this file, so the folder can be moved.
static bool write_yaml(const LabelledSet *set, Report *report)
{
    size_t count = set->classes->names.count;
    SetFile file = set_file_open(set, "data.yaml", report);
    set_file_print(&file, "train: train.txt\nval: val.txt\nnc: %zu\nnames:%s\n", count, count ? "" : " {}");
    for (size_t i = 0; i < count; i++) {
        set_file_print(&file, "  %zu: ", i);
        write_yaml_text(&file, set->classes->names.items[i]);
        set_file_print(&file, "\n");
    }
    return set_file_close(&file);
}

bool yolo_write(const LabelledSet *set, Report *report)
{
    if (set->count == set->clip)
        report_warning(report, "%s: val.txt is empty, since one clip cannot be in both lists", set->folder);
    return write_list(set, "train.txt", false, report) && write_list(set, "val.txt", true, report) &&
           write_yaml(set, report);
}
