#include "label/classes.h"

#include <jansson.h>

enum { MAX_CLASSES = UINT16_MAX + 1 - BOLO_FIRST_SCENE_CLASS };

static bool add_class(LabelClasses *classes, const char *name, bool is_labelled, Report *report)
{
    const size_t place = classes->places.count;
    if (name_map_find_index(&classes->places, name) != NO_INDEX)
        return true;
    if (place == MAX_CLASSES)
        return FAIL(report, BOLO_ERROR_LIMIT, "past the limit of %d classes", MAX_CLASSES);
    json_t *as_json = is_labelled ? json_string(name) : json_null();
    if (!as_json)
        return FAIL(report, BOLO_ERROR_INPUT, "the name of class '%s' is not UTF-8", name);
    json_decref(as_json);
    const char *copy = texts_add(is_labelled ? &classes->names : &classes->others, name, report);
    return copy && name_map_set_index(&classes->places, copy, place, report);
}

// The labelled ones, or else all that are left.
static bool add_classes(const Scene *scene, bool labelled, LabelClasses *classes, Report *report)
{
    bool ok = true;
    for (size_t i = 0; ok && i < scene->classes.count; i++) {
        const ObjectClass *section = &scene->classes.items[i];
        if (!labelled || section->spec.label || !(section->spec.given & OBJECT_LABEL))
            ok = add_class(classes, section->name, labelled, report);
    }
    for (size_t i = 0; ok && i < scene->objects.count; i++) {
        const ObjectSpec *merged = &scene->objects.items[i]->merged;
        if (merged->class_name && (!labelled || merged->label))
            ok = add_class(classes, merged->class_name->text, labelled, report);
    }
    return ok;
}

bool label_classes_find(const Scene *scene, LabelClasses *classes, Report *report)
{
    *classes = (LabelClasses){0};
    const bool ok = add_classes(scene, true, classes, report) && add_classes(scene, false, classes, report);
    if (!ok)
        label_classes_free(classes);
    return ok;
}

void label_classes_free(LabelClasses *classes)
{
    texts_free(&classes->names);
    texts_free(&classes->others);
    name_map_free(&classes->places);
}

bool label_classes_list_all(const LabelClasses *classes, Texts *names, Report *report)
{
    static const char *const OWN[BOLO_FIRST_SCENE_CLASS] = {"none",  "sky",   "dirt",  "road",
                                                            "grass", "water", "trees", "object"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(OWN); i++)
        ok = texts_add(names, OWN[i], report);
    for (size_t i = 0; ok && i < classes->names.count; i++)
        ok = texts_add(names, classes->names.items[i], report);
    for (size_t i = 0; ok && i < classes->others.count; i++)
        ok = texts_add(names, classes->others.items[i], report);
    return ok;
}
