// A frame's ground truth: what a bolo_frame_def asks for beyond the camera's own images.
#pragma once

#include "label/labels.h"

// All zero is a valid one.
typedef struct Truth {
    ARRAY(uint16_t) classes;
    Texts class_names;
    ARRAY(float) normals, flow;
    Labels labels;
} Truth;

// Has the camera draw all that `def` needs.
void truth_set_options(const bolo_frame_def *def, RenderOptions *options);

// Right after camera_render with those options. Fills in the rest of its result, which then points into `truth`.
// `later` is read only for flow.
bool truth_find(Truth *truth, Camera *camera, const bolo_frame_def *def, const LabelClasses *classes,
                const World *later, Report *report);
void truth_free(Truth *truth);
