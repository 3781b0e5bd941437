#include "io/scene/scene_keys.h"

#include "io/text/text.h"

bool refuse_unknown_object(const Scene *scene, const char *name, Report *report)
{
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = scene->objects.items[i];
        if (object->name && object->live_count && !object->parent && object->merged.model)
            suggestion_offer(&suggestion, object->name);
    }
    return FAIL(report, BOLO_ERROR_INPUT, "there is no object named '%.200s'%s", name, suggestion_hint(&suggestion));
}

bool refuse_unknown_class(const Scene *scene, const char *name, Report *report)
{
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Name *own = scene->objects.items[i]->own.class_name;
        if (own && name_map_find(&scene->first_members, own->text) == scene->objects.items[i])
            suggestion_offer(&suggestion, own->text);
    }
    return FAIL(report, BOLO_ERROR_INPUT, "no object has the class '%.200s'%s", name, suggestion_hint(&suggestion));
}

bool check_named_object(const Scene *scene, const Settings *settings, const Key *key, Report *report)
{
    const CameraSpec *camera = &settings->camera;
    const Name *name = key->type == VALUE_TARGET                              ? camera->target
                       : key->offset == offsetof(Settings, camera.mounted_on) ? camera->mounted_on
                                                                              : NULL;
    return !name || scene_find_object(scene, name->text) || refuse_unknown_object(scene, name->text, report) ||
           FAIL_AT(report, "%s: ", key->name);
}

bool refuse_unknown_road(const Scene *scene, const char *name, Report *report)
{
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < scene->roads.count; i++)
        suggestion_offer(&suggestion, scene->roads.items[i].name);
    return FAIL(report, BOLO_ERROR_INPUT, "there is no road named '%.200s', and a new one needs points first%s", name,
                suggestion_hint(&suggestion));
}

static bool set_road_key(Scene *scene, KeyUse use, const char *name, const char *value, const KeyContext *context,
                         Report *report)
{
    const RoadSpec *old = scene_find_road(scene, name);
    RoadSpec road = old ? road_spec_unnamed(old) : (RoadSpec){.width = DEFAULT_ROAD_WIDTH};
    bool ok = key_set(use, &road, value, context, report) &&
              (old || road.points || refuse_unknown_road(scene, name, report)) &&
              scene_change_road(scene, name, &road, report);
    road_spec_free(&road);
    return ok;
}

static bool set_object_key(Scene *scene, KeyUse use, const char *name, const char *value, const KeyContext *context,
                           Report *report)
{
    Object *object = NULL;
    if (use.section->target == TARGET_OBJECT) {
        object = scene_find_object(scene, name);
        if (!object)
            return refuse_unknown_object(scene, name, report);
    }
    ObjectSpec layer = {0};
    bool ok =
        key_set(use, &layer, value, context, report) &&
        (object ? scene_change_object(scene, object, &layer, report) : scene_change_class(scene, name, &layer, report));
    object_spec_free(&layer);
    return ok;
}

static bool set_key(Scene *scene, KeyUse use, const char *name, const char *value, const KeyContext *context,
                    Report *report)
{
    if (use.section->target == TARGET_SETTINGS) {
        Settings settings = settings_copy(&scene->settings);
        bool ok =
            key_set(use, &settings, value, context, report) && check_named_object(scene, &settings, use.key, report);
        if (ok)
            settings_assign(&scene->settings, &settings);
        settings_free(&settings);
        return ok;
    }
    if (use.section->target == TARGET_MATERIAL) {
        MaterialSpec layer = {0};
        bool ok = key_set(use, &layer, value, context, report) && scene_change_material(scene, name, &layer, report);
        material_spec_free(&layer);
        return ok;
    }
    if (use.section->target == TARGET_TERRAIN) {
        TerrainSpec terrain = terrain_spec_copy(&scene->terrain);
        bool ok = key_set(use, &terrain, value, context, report);
        if (ok)
            scene_change_terrain(scene, &terrain);
        terrain_spec_free(&terrain);
        return ok;
    }
    return (use.section->target == TARGET_ROAD ? set_road_key : set_object_key)(scene, use, name, value, context,
                                                                                report);
}

bool scene_set_key(Scene *scene, KeyUse use, const char *name, const char *value, const KeyContext *context,
                   Report *report)
{
    if (!set_key(scene, use, name, value, context, report))
        return false;
    scene->said_keys |= key_idle_bit(use.key);
    return true;
}
