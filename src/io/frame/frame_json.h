// A frame's camera and labels as JSON. Each returns NULL without memory.
#pragma once

#include <bolo/bolo.h>
#include <jansson.h>

// Pose, intrinsics, distortion and gain range.
json_t *camera_record(const bolo_frame *frame);

// Of a frame with labels: {"width", "height", "objects": [...]}.
json_t *labels_record(const bolo_frame *frame);

json_t *names_record(const char *const *names, size_t count);
