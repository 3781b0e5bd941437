#include "io/frame/frame_json.h"

#include "io/syntax/json_values.h"
#include "sensor/gain.h"

// Its rows are the camera's axes in the world: right, down and ahead.
static json_t *describe_rotation(const bolo_camera *camera)
{
    Mat3 to_world;
    mat3_from_quaternion(camera->optical_quaternion, &to_world);
    const Mat3 axes = mat3_transpose(&to_world);
    return json_pack("[o, o, o]", json_from_vec3(axes.row[0]), json_from_vec3(axes.row[1]),
                     json_from_vec3(axes.row[2]));
}

static json_t *describe_gain(const bolo_frame *frame)
{
    return json_pack("{s:o, s:o, s:o*}", "black", json_from_number(frame->black), "white",
                     json_from_number(frame->white), "levels",
                     frame->levels ? json_from_doubles(frame->levels, GREY_LEVELS) : NULL);
}

json_t *camera_record(const bolo_frame *frame)
{
    const bolo_camera *camera = frame->camera;
    // clang-format off
    return json_pack("{si si so so sb s{sf sf sf sf} ss so so}",
        "width", camera->width,
        "height", camera->height,
        "position", json_from_doubles(camera->pose.position, 3),
        "rotation", describe_rotation(camera),
        "orthographic", camera->orthographic,
        "intrinsics", "fx", camera->fx, "fy", camera->fy, "cx", camera->cx, "cy", camera->cy,
        "distortion_model", camera->distortion_model,
        "distortion", json_from_doubles(camera->distortion, camera->distortion_count),
        "gain", describe_gain(frame));
    // clang-format on
}

static json_t *describe_label(const bolo_label *label, const bolo_frame *frame)
{
    // clang-format off
    return json_pack("{sI so ss sI s[iiii] sI sf sf sb s{so so so so} s{s[ii] ss}}",
        "instance_id", (json_int_t)label->id,
        "object", json_from_text(label->object),
        "class", label->class_name,
        "class_index", (json_int_t)label->class_index,
        "bbox", label->box[0], label->box[1], label->box[2], label->box[3],
        "area", (json_int_t)label->area,
        "distance", label->distance,
        "occluded_share", label->occluded_share,
        "truncated", label->truncated,
        "box_3d",
            "centre", json_from_doubles(label->centre, 3),
            "size", json_from_doubles(label->size, 3),
            "quaternion", json_from_doubles(label->pose.quaternion, 4),
            "position", json_from_doubles(label->pose.position, 3),
        "segmentation", "size", frame->height, frame->width, "counts", label->mask);
    // clang-format on
}

// Takes over both. NULL if either is.
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *labels_record(const bolo_frame *frame)
{
    json_t *objects = json_array();
    for (size_t i = 0; i < frame->labels->count; i++)
        objects = append(objects, describe_label(&frame->labels->items[i], frame));
    return json_pack("{si si so}", "width", frame->width, "height", frame->height, "objects", objects);
}

json_t *names_record(const char *const *names, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = append(list, json_from_text(names[i]));
    return list;
}
