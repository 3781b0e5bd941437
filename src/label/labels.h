// What a detector is to learn from a frame: boxes and a mask for each object of a labelled class.
#pragma once

#include "label/classes.h"
#include "render/camera.h"

// They do not point into the scene. All zero is none.
typedef struct Labels {
    bolo_labels list;
    // What that points to:
    ARRAY(bolo_label) items;
    Texts texts; // the classes' names come first
} Labels;

// Of the camera's latest frame, which must have ids, and whose scene must not have changed since. The caller is in
// the default float mode. Start from all zero, and free them even after a failure.
bool labels_find(Camera *camera, const LabelClasses *classes, Labels *labels, Report *report);
void labels_free(Labels *labels);
