#include "io/scene/rule_uses.h"

#include "asset/material_rules.h"
#include "io/keys/keys.h"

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

static bool list_object_materials(const Object *object, char *list, size_t size)
{
    for (size_t i = 0; i < object->materials.count; i++)
        if (!add_to_list(list, size, object->materials.items[i].name))
            return false;
    return true;
}

// The scene's objects, then those that stand for its plants, then NULL.
static const Object *material_owner(const Scene *scene, size_t index)
{
    if (index < scene->objects.count)
        return scene->objects.items[index];
    index -= scene->objects.count;
    for (int kind = 0; scene->plants && kind < FLORA_KINDS; kind++)
        if (scene->plants->owners[kind] && index-- == 0)
            return scene->plants->owners[kind];
    return NULL;
}

MaterialNames object_material_names(const Object *object)
{
    MaterialNames names = {""};
    list_object_materials(object, names.text, sizeof names.text);
    return names;
}

MaterialNames scene_material_names(const Scene *scene)
{
    if (!material_owner(scene, 0))
        return (MaterialNames){"the scene has no objects"};
    MaterialNames names = {"the materials are "};
    size_t start = strlen(names.text);
    for (size_t i = 0; material_owner(scene, i); i++)
        if (!list_object_materials(material_owner(scene, i), names.text + start, sizeof names.text - start))
            break;
    return names;
}

static Fields fields_taken(const Material *material)
{
    return ALL_FIELDS & ~(material->finish.surface == SURFACE_FIXED ? 0 : MATERIAL_TEMPERATURE) &
           ~(material->mask ? 0 : MATERIAL_MASK_THERMAL);
}

static void survey_covers(RuleUses *uses, const Scene *scene)
{
    // Of a template they take only the substance. Its single keys have a warning of their own under the classic model.
    Fields taken = MATERIAL_SUBSTANCE | (scene_keeps_model(scene, MODEL_CLASSIC) ? 0 : MATERIAL_THERMAL);
    for (size_t rule = 0; rule < uses->count; rule++)
        for (size_t i = 0; i < COUNT_OF(COVER_SURFACES); i++)
            if (material_pattern_matches_cover(scene->rules->specs.items[rule].name, COVER_SURFACES[i]))
                uses->items[rule] |= taken;
}

bool rule_uses_survey(RuleUses *uses, const Scene *scene, Report *report)
{
    size_t count = scene->rules->specs.count;
    if (!ARRAY_RESERVE(*uses, count, report))
        return false;
    while (uses->count < count)
        uses->items[uses->count++] = 0;
    if (scene->landscape)
        survey_covers(uses, scene);
    for (size_t i = 0; count && material_owner(scene, i); i++) {
        const Object *object = material_owner(scene, i);
        for (size_t k = 0; k < object->materials.count; k++)
            FOR_EACH_RULE (rule, object, k, scene->rules)
                uses->items[rule] |= fields_taken(&object->materials.items[k]);
    }
    return true;
}

const char *rule_idle_key(Fields given, Fields used)
{
    Fields idle = given & ~used;
    if (!idle)
        return NULL;
    if (idle == MATERIAL_THERMAL)
        return "a template, of which terrain takes only the physical properties, and the model is the classic one";
    if (!(used & MATERIAL_SURFACE))
        return "a key that terrain does not take; it takes only `thermal` and the physical properties";
    return idle & MATERIAL_TEMPERATURE ? "a temperature, which counts only with surface = fixed"
                                       : "a mask_thermal, which counts only with a mask";
}
