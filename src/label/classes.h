// The numbers of a scene's classes.
#pragma once

#include "base/texts.h"
#include "scene/scene.h"

// Each list has the [class] sections in order, and then the classes that only objects name. All zero is none.
typedef struct LabelClasses {
    Texts names;    // of those that are labelled. A place here is YOLO's number, and one less than COCO's category
    Texts others;   // which only the image of classes shows
    NameMap places; // in both lists, one after the other
} LabelClasses;

// Of the scene as it was loaded, before anything is drawn for a frame.
bool label_classes_find(const Scene *scene, LabelClasses *classes, Report *report);
void label_classes_free(LabelClasses *classes);

// Appends the name of each bolo_class, and then those of both lists.
bool label_classes_list_all(const LabelClasses *classes, Texts *names, Report *report);
