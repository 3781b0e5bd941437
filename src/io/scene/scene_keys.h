// Changes to a scene by key.
#pragma once

#include "io/keys/keys.h"
#include "scene/scene.h"

// Sets a key of the section `name`, or changes nothing. Any section may be new but an object.
bool scene_set_key(Scene *scene, KeyUse use, const char *name, const char *value, const KeyContext *context,
                   Report *report);

// If `key` names an object or a camera, whether the scene has the one in `settings`. `camera_name` is that of the key's
// section, or "".
bool check_names_in(const Scene *scene, const Settings *settings, const char *camera_name, const Key *key,
                    Report *report);

// These fail, and give the nearest name that the scene has.
bool refuse_unknown_object(const Scene *scene, const char *name, Report *report);
bool refuse_new_camera(const Settings *settings, const char *name, Report *report); // which has no pose
bool refuse_unknown_road(const Scene *scene, const char *name, Report *report);
bool refuse_unknown_class(const Scene *scene, const char *name, Report *report); // whose members are listed
