#include "io/scene/scene_keys.h"

#include "io/keys/named_cameras.h"
#include "io/text/text.h"
#include "scene/camera_pose.h"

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

bool check_names_in(const Scene *scene, const Settings *settings, const char *camera_name, const Key *key,
                    Report *report)
{
    const CameraSpec *camera = *camera_name ? &settings_find_camera(settings, camera_name)->camera : &settings->camera;
    const Name *object = key->type == VALUE_TARGET ? camera->target : NULL;
    if (key->offset == offsetof(Settings, camera.mounted_on) && !camera_rides_on_rig(camera, scene))
        object = camera->mounted_on;
    bool ok = !object || scene_find_object(scene, object->text) || refuse_unknown_object(scene, object->text, report);
    if (key->offset == offsetof(Settings, chosen_camera) && settings->chosen_camera)
        ok = check_camera_name(settings, settings->chosen_camera->text, report);
    return ok || FAIL_AT(report, "%s: ", key->name);
}

bool refuse_new_camera(const Settings *settings, const char *name, Report *report)
{
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < settings->named_camera_count; i++)
        if (strcmp(settings->named_cameras[i]->name, name) != 0)
            suggestion_offer(&suggestion, settings->named_cameras[i]->name);
    return FAIL(report, BOLO_ERROR_INPUT, "there is no [camera %.200s], and a new one needs a pose or a mount first%s",
                name, suggestion_hint(&suggestion));
}

static bool set_camera_key(Settings *settings, KeyUse use, const char *name, const char *value,
                           const KeyContext *context, Report *report)
{
    const bool is_new = !settings_find_camera(settings, name);
    return (!is_new || named_camera_add(settings, name, report)) &&
           named_camera_set(settings, name, use, value, context, report) &&
           (!is_new || named_camera_has_pose(settings, name) || refuse_new_camera(settings, name, report));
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
        bool ok = (*name ? set_camera_key(&settings, use, name, value, context, report)
                         : key_set(use, &settings, value, context, report)) &&
                  check_names_in(scene, &settings, name, use.key, report);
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
