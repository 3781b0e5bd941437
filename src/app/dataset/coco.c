// coco.json, with a line for each category, annotation and image.
#include "app/dataset/label_records.h"

enum { COCO_FORMAT = 1 }; // the version of the members that Bolo adds

typedef struct ImageSize {
    uint16_t width, height;
} ImageSize;

static void write_item(SetFile *file, uint64_t index, json_t *item)
{
    set_file_print(file, "%s\n", index ? "," : "");
    set_file_json(file, item);
}

static void write_categories(SetFile *file, const LabelClasses *classes)
{
    for (size_t i = 0; i < classes->names.count; i++) {
        const char *name = classes->names.items[i];
        write_item(file, i, json_pack("{sI ss ss}", "id", (json_int_t)i + 1, "name", name, "supercategory", name));
    }
}

// COCO's evaluation takes an id of 0 for no match, so annotations count from 1.
static json_t *annotation_of(const LabelledSet *set, const StoredLabel *label, uint64_t number, uint64_t image)
{
    static const char *const AS_RECORDED[] = {"bbox",           "area",      "instance_id", "object",      "distance",
                                              "occluded_share", "truncated", "box_3d",      "segmentation"};
    const json_int_t instance = json_integer_value(json_object_get(label->json, "instance_id"));
    json_t *annotation = json_pack("{sI sI si si so*}", "id", (json_int_t)number + 1, "image_id", (json_int_t)image,
                                   "category_id", label->class_index + 1, "iscrowd", 0, "track_id",
                                   set->clip ? json_integer((json_int_t)(image / set->clip << 16) + instance) : NULL);
    for (size_t i = 0; i < COUNT_OF(AS_RECORDED); i++) {
        json_t *value = json_object_get(label->json, AS_RECORDED[i]);
        if (value && json_object_set(annotation, AS_RECORDED[i], value) != 0) {
            json_decref(annotation);
            return NULL;
        }
    }
    return annotation;
}

static void write_annotations(SetFile *file, const LabelledSet *set, ImageSize *sizes)
{
    for (uint64_t index = 0, written = 0; file->ok && index < set->count; index++) {
        FrameLabels labels;
        json_t *json = set_read_labels(set, index, &labels, file->report);
        if (!json) {
            file->ok = false;
            return;
        }
        sizes[index] = (ImageSize){(uint16_t)labels.width, (uint16_t)labels.height};
        for (size_t i = 0; i < labels.count; i++, written++) {
            StoredLabel label = frame_label(&labels, i);
            write_item(file, written, annotation_of(set, &label, written, index));
        }
        json_decref(json);
    }
}

static void write_images(SetFile *file, const LabelledSet *set, const ImageSize *sizes)
{
    for (uint64_t index = 0; file->ok && index < set->count; index++)
        write_item(file, index,
                   json_pack("{sI ss si si so* so*}", "id", (json_int_t)index, "file_name",
                             set_picture_name(set, index).text, "width", sizes[index].width, "height",
                             sizes[index].height, "video_id",
                             set->clip ? json_integer((json_int_t)(index / set->clip)) : NULL, "frame_id",
                             set->clip ? json_integer((json_int_t)(index % set->clip)) : NULL));
}

static void write_videos(SetFile *file, const LabelledSet *set)
{
    set_file_print(file, "\n],\n\"videos\":[");
    for (uint64_t clip = 0; file->ok && clip < set->count / set->clip; clip++)
        write_item(file, clip,
                   json_pack("{sI ss sf}", "id", (json_int_t)clip, "name", set_stem(set, clip).text, "fps", set->fps));
}

// The images come last, so that the records are read once, for four bytes kept of each.
bool coco_write(const LabelledSet *set, Report *report)
{
    ImageSize *sizes = memory_alloc(set->count, sizeof *sizes, report);
    if (!sizes)
        return false;
    SetFile file = set_file_open(set, "coco.json", report);
    set_file_print(&file, "{\"info\":");
    set_file_json(&file, json_pack("{ss ss si}", "description", "Thermal frames rendered by Bolo", "version",
                                   BOLO_VERSION, "format", COCO_FORMAT));
    set_file_print(&file, ",\n\"licenses\":[],\n\"categories\":[");
    write_categories(&file, set->classes);
    set_file_print(&file, "\n],\n\"annotations\":[");
    write_annotations(&file, set, sizes);
    set_file_print(&file, "\n],\n\"images\":[");
    write_images(&file, set, sizes);
    if (set->clip)
        write_videos(&file, set);
    set_file_print(&file, "\n]}\n");
    memory_free(sizes);
    return set_file_close(&file);
}
