// The camera of a frame, in OpenCV's terms.
#pragma once

#include <bolo/bolo.h>
#include <jansson.h>

// Pose, intrinsics, distortion and gain range of a frame. NULL without memory.
json_t *camera_record(const bolo_frame *frame);
