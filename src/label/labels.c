#include "label/labels.h"

#include "label/masks.h"
#include "render/silhouettes.h"

// Numbers get few enough digits to be read back from a file as they were.
static double round_to(double number, double steps)
{
    return rint(number * steps) / steps + 0.0;
}

static void round_lengths(Vec3 metres, double rounded[3])
{
    rounded[0] = round_to(metres.x, 1e4);
    rounded[1] = round_to(metres.y, 1e4);
    rounded[2] = round_to(metres.z, 1e4);
}

// Upward, so that only 0 gives 0.
static double round_share(double share)
{
    return share > 0 ? ceil(share * 1e4 - 1e-8) / 1e4 : 0;
}

static void find_pose_and_size(const World *world, size_t index, bolo_label *label)
{
    const Model *model = world_model(world, index);
    const Affine frame = instance_frame(world_instance(world, index), world->scene->landscape);
    const Affine to_world = world_transform(world, index);
    const Mat3 from_world = mat3_transpose(&frame.linear), to_frame = mat3_mul(&from_world, &to_world.linear);
    const Mat3 spans = {{vec3_abs(to_frame.row[0]), vec3_abs(to_frame.row[1]), vec3_abs(to_frame.row[2])}};
    round_lengths(mat3_apply(&spans, vec3_sub(model->high, model->low)), label->size);
    round_lengths(affine_apply(&to_world, vec3_sub(vec3_scale(vec3_add(model->low, model->high), 0.5), model->origin)),
                  label->centre);
    round_lengths(frame.offset, label->pose.position);
    mat3_to_quaternion(&frame.linear, label->pose.quaternion);
    for (int i = 0; i < 4; i++)
        label->pose.quaternion[i] = round_to(label->pose.quaternion[i], 1e7);
}

static bool keep_texts(const Object *object, const Mask *mask, bolo_label *label, Texts *texts, Report *report)
{
    Bytes runs = {0};
    const bool ok = (!object->name || (label->object = texts_add(texts, object->name, report))) &&
                    mask_compress(mask, &runs, report) && ARRAY_PUSH(runs, 0, report) &&
                    (label->mask = texts_add(texts, (const char *)runs.items, report));
    ARRAY_FREE(runs);
    return ok;
}

// Unless its object goes without.
static bool add_label(const World *world, const LabelClasses *classes, const Mask *mask, Labels *labels, Report *report)
{
    const size_t index = scene_instance_index(world->scene, mask->id);
    const Object *object = world->scene->instances.items[index].object;
    if (!spec_is_labelled(&object->merged) || mask->area < (uint32_t)object->merged.label_min_area)
        return true;
    const char *name = object->merged.class_name->text;
    const size_t class_index = name_map_find_index(&classes->places, name);
    if (class_index >= classes->names.count)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "class '%s' is labelled in some frames only, and so has no number; give the scene a "
                    "[class %s] section without `label = false`",
                    name, name);
    const Rect box = mask->box;
    bolo_label label = {mask->id, .class_name = labels->texts.items[class_index], .class_index = class_index,
                        .box = {box.left, box.top, rect_width(box), rect_height(box)}, .area = mask->area};
    find_pose_and_size(world, index, &label);
    return keep_texts(object, mask, &label, &labels->texts, report) && ARRAY_PUSH(labels->items, label, report);
}

// Draws each object alone, to see what the frame hides of it.
static bool measure_labels(Camera *camera, bolo_label *labels, size_t count, Report *report)
{
    const bolo_frame *frame = camera_frame(camera);
    Silhouette *alone = memory_alloc(count, sizeof *alone, report);
    for (size_t i = 0; alone && i < count; i++)
        alone[i].id = labels[i].id;
    bool ok = alone && camera_silhouettes(camera, alone, count, report);
    for (size_t i = 0; ok && i < count; i++) {
        const int *box = labels[i].box; // a claimed pixel is in no silhouette
        labels[i].distance = round_to(alone[i].distance, 1e3);
        labels[i].occluded_share = round_share(silhouette_hidden_share(camera, &alone[i], (uint32_t)labels[i].area));
        labels[i].truncated = alone[i].touches_border || box[0] == 0 || box[1] == 0 ||
                              box[0] + box[2] == frame->width || box[1] + box[3] == frame->height;
    }
    memory_free(alone);
    return ok;
}

bool labels_find(Camera *camera, const LabelClasses *classes, Labels *labels, Report *report)
{
    const bolo_frame *frame = camera_frame(camera);
    const World *world = camera->frame.shot.world;
    Masks masks = {0};
    bool ok = masks_find(camera->images.ids, frame->width, frame->height, world->scene->last_id, &masks, report);
    for (size_t i = 0; ok && i < classes->names.count; i++)
        ok = texts_add(&labels->texts, classes->names.items[i], report);
    for (size_t i = 0; ok && i < masks.count; i++)
        ok = add_label(world, classes, &masks.items[i], labels, report);
    masks_free(&masks);
    labels->list = (bolo_labels){labels->items.count, labels->items.items, classes->names.count,
                                 (const char *const *)labels->texts.items};
    return ok && measure_labels(camera, labels->items.items, labels->items.count, report);
}

void labels_free(Labels *labels)
{
    ARRAY_FREE(labels->items);
    texts_free(&labels->texts);
    *labels = (Labels){0};
}
