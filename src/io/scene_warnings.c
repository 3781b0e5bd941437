#include "io/scene_warnings.h"

#include <stdio.h>
#include <string.h>

// Appends `name` to "'a', 'b'" unless it is there. False once the list is full.
static bool add_to_list(char *list, size_t size, const char *name)
{
    char quoted[256];
    snprintf(quoted, sizeof quoted, "'%.200s'", name);
    if (strstr(list, quoted))
        return true;
    size_t used = strlen(list);
    bool fits = used + strlen(quoted) + sizeof ", , ..." <= size;
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", fits ? quoted : "...");
    return fits;
}

static void list_materials(const Scene *scene, char *list, size_t size)
{
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = scene->objects.items[i];
        for (size_t k = 0; k < object->materials.count; k++)
            if (!add_to_list(list, size, object->materials.items[k].name))
                return;
    }
}

void warn_of_rule(const Scene *scene, const MaterialSpec *rule, const char *place, const Report *report)
{
    bool matched = false;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = scene->objects.items[i];
        for (size_t k = 0; k < object->materials.count; k++) {
            const Material *material = &object->materials.items[k];
            if (!material_pattern_matches(rule->name, object->name, material->name))
                continue;
            if (!(rule->given & MATERIAL_TEMPERATURE) || material->finish.surface == SURFACE_FIXED)
                return;
            matched = true;
        }
    }
    if (matched) {
        report_warning(report, "%s[material %s] has a temperature, which counts only with surface = fixed", place,
                       rule->name);
        return;
    }
    char names[1400] = "";
    list_materials(scene, names, sizeof names);
    report_warning(report, "%s[material %.200s] matches nothing; %s%s", place, rule->name,
                   *names ? "the materials are " : "the scene has no objects", names);
}

static bool has_members(const Scene *scene, const char *class_name)
{
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Name *name = scene->objects.items[i]->own.class_name;
        if (name && strcmp(name->text, class_name) == 0)
            return true;
    }
    return false;
}

void warn_of_document(const Scene *scene, const Document *document, const Report *report)
{
    const MaterialSpec *rule = scene->rules->specs.items;
    for (size_t i = 0; i < document->blocks.count; i++) {
        const Block *block = document->blocks.items[i];
        TargetKind target = block->section->target;
        if (target == TARGET_MATERIAL)
            warn_of_rule(scene, rule++, document_place(document, block->origin).text, report);
        else if (target == TARGET_CLASS && block->origin.override && !has_members(scene, block->name))
            report_warning(report, "no object has class = %s", block->name);
    }
    if (scene->settings.environment.sun_source == SUN_FROM_TIME && !document_has(document, "environment", "longitude"))
        report_warning(report, "%s: time is given without longitude, so the sun is that of longitude 0",
                       document->path);
}
