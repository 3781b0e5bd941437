#include "app/run/camera_record.h"

#include "app/shell/json_values.h"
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
