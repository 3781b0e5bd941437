// Rigs: [camera NAME] and [sensor NAME] sections, whose keys lie over those of [camera] and [sensor].
#pragma once

#include "io/keys/keys.h"
#include "scene/scene.h"

// Adds one that says nothing yet. Its name must be fit for a folder.
bool named_camera_add(Settings *settings, const char *name, Report *report);

// Sets a key of a named camera's, or changes nothing.
bool named_camera_set(Settings *settings, const char *name, KeyUse use, const char *value, const KeyContext *context,
                      Report *report);

// Whether a key has given the named camera a pose of its own.
bool named_camera_has_pose(const Settings *settings, const char *name);

// Refuses a name that is neither a camera's nor "", and gives the nearest.
bool check_camera_name(const Settings *settings, const char *name, Report *report);

// Whether [camera] takes frames itself, and does not only hold what named ones share.
static inline bool settings_have_plain_camera(const Settings *settings)
{
    return settings->camera.has_pose || !settings->named_camera_count;
}

// The name of the one that takes frames unless another is asked for; "" for [camera].
const char *usual_camera(const Settings *settings);

// The settings with one of their cameras in place of [camera] and [sensor]. They borrow all that they point to.
// `name` has passed check_camera_name, or is NULL for the usual one.
Settings settings_through(const Settings *settings, const char *name);

typedef struct KeyPath {
    char text[LIMIT_CAMERA_NAME + 2 * sizeof(KeyName)];
} KeyPath;

// "camera.KEY" or "sensor.KEY" as the usual camera's own, such as "camera left.KEY".
KeyPath usual_camera_key(const Settings *settings, const char *key);

// render_check_settings, for each camera that takes frames.
bool check_cameras(const Settings *settings, Report *report);

// Refuses what would keep the objects or the cameras of a prepared scene from being placed.
bool scene_check_motion(const Scene *scene, Report *report);
