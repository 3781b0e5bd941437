#include "io/keys/named_cameras.h"

#include "base/hash.h"
#include "io/text/text.h"
#include "render/viewpoint.h"
#include "scene/camera_pose.h"
#include "scene/placement.h"

#include <stdio.h>

// ---- Laying keys over others ----------------------------------------------------------------------------------------

static bool gives(const NamedCamera *named, size_t offset)
{
    for (size_t i = 0; i < named->given.count; i++)
        if (named->given.keys[i]->offset == offset)
            return true;
    return false;
}

// As if the key were read again, but without its text or its files.
static void repeat_key(const Key *key, const Settings *from, Settings *to)
{
    static const size_t SIZES[VALUE_BASE] = {
        [VALUE_SWITCH] = sizeof(bool),       [VALUE_CHOICE] = sizeof(int),        [VALUE_INTEGER] = sizeof(int),
        [VALUE_SEED] = sizeof(uint64_t),     [VALUE_NUMBER] = sizeof(double),     [VALUE_INTERVAL] = sizeof(double[2]),
        [VALUE_VECTOR] = sizeof(Vec3),       [VALUE_RATIOS] = sizeof(double[4]),  [VALUE_ANGLES] = sizeof(Mat3),
        [VALUE_QUATERNION] = sizeof(Mat3),   [VALUE_AFFINE] = sizeof(Affine),     [VALUE_MATRIX] = sizeof(double[16]),
        [VALUE_NAME] = sizeof(const Name *), [VALUE_PATH] = sizeof(const Path *),
    };
    memcpy((char *)to + key->offset, (const char *)from + key->offset, SIZES[key->type]);
    if (key->type == VALUE_TARGET) {
        to->camera.look_at = from->camera.look_at;
        to->camera.target = from->camera.target;
    }
    if (key->finish)
        key->finish(to, &(Report){0});
}

// The pose of [camera] means nothing in another mount's frame.
static void clear_pose(CameraSpec *camera)
{
    camera->aim = AIM_ROTATION;
    camera->position = (Vec3){0};
    camera->rotation = MAT3_IDENTITY;
    camera->on_ground = GROUND_IGNORE;
    camera->on_path = 0;
}

Settings settings_through(const Settings *settings, const char *name)
{
    Settings through = *settings;
    const NamedCamera *named = settings_find_camera(settings, name ? name : usual_camera(settings));
    if (!named)
        return through;
    through.camera.is_named = true;
    through.camera.has_pose = false;
    through.sensor.seed = hash_bytes(through.sensor.seed, named->name, strlen(named->name));
    if (gives(named, offsetof(Settings, camera.mounted_on)))
        clear_pose(&through.camera);
    const Settings own = {.camera = named->camera, .sensor = named->sensor};
    for (size_t i = 0; i < named->given.count; i++)
        repeat_key(named->given.keys[i], &own, &through);
    return through;
}

// ---- Changes --------------------------------------------------------------------------------------------------------

static bool check_new_name(const Settings *settings, const char *name, Report *report)
{
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    if (name[strspn(name, ALLOWED)] || *name == '.' || text_equal_fold(name, "none"))
        return FAIL(report, BOLO_ERROR_INPUT,
                    "'%.200s' cannot name a camera: use letters, digits, '_', '-' and inner dots, and not 'none'",
                    name);
    if (strlen(name) > LIMIT_CAMERA_NAME)
        return FAIL(report, BOLO_ERROR_LIMIT, "a camera's name is limited to %d bytes", LIMIT_CAMERA_NAME);
    return settings->named_camera_count < LIMIT_CAMERAS ||
           FAIL(report, BOLO_ERROR_LIMIT, "past the limit of %d named cameras", LIMIT_CAMERAS);
}

bool named_camera_add(Settings *settings, const char *name, Report *report)
{
    const NamedCamera *named = check_new_name(settings, name, report)
                                   ? named_camera_create(name, &(CameraSpec){0}, &(Sensor){0}, report)
                                   : NULL;
    if (named)
        settings->named_cameras[settings->named_camera_count++] = named;
    return named != NULL;
}

bool named_camera_set(Settings *settings, const char *name, KeyUse use, const char *value, const KeyContext *context,
                      Report *report)
{
    if (!check_camera_name(settings, name, report))
        return false;
    const NamedCamera *old = settings_find_camera(settings, name), **place = settings->named_cameras;
    while (*place != old)
        place++;
    KeyTrail given = old->given;
    KeyContext noting = *context;
    noting.trail = &given;
    const Settings through = settings_through(settings, name);
    Settings changed = settings_copy(&through);
    NamedCamera *renewed = key_set(use, &changed, value, &noting, report)
                               ? named_camera_create(name, &changed.camera, &changed.sensor, report)
                               : NULL;
    settings_free(&changed);
    if (!renewed)
        return false;
    renewed->given = given;
    *place = renewed;
    shared_release(old);
    return true;
}

// ---- Questions ------------------------------------------------------------------------------------------------------

bool named_camera_has_pose(const Settings *settings, const char *name)
{
    return settings_find_camera(settings, name)->camera.has_pose;
}

bool check_camera_name(const Settings *settings, const char *name, Report *report)
{
    if (!*name || settings_find_camera(settings, name))
        return true;
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < settings->named_camera_count; i++)
        suggestion_offer(&suggestion, settings->named_cameras[i]->name);
    return FAIL(report, BOLO_ERROR_INPUT, "there is no [camera %.200s]%s", name, suggestion_hint(&suggestion));
}

const char *usual_camera(const Settings *settings)
{
    if (settings->chosen_camera)
        return settings->chosen_camera->text;
    return settings_have_plain_camera(settings) ? "" : settings->named_cameras[0]->name;
}

KeyPath usual_camera_key(const Settings *settings, const char *key)
{
    KeyPath path;
    const char *name = usual_camera(settings), *dot = strchr(key, '.');
    snprintf(path.text, sizeof path.text, "%.*s%s%s%s", (int)(dot - key), key, *name ? " " : "", name, dot);
    return path;
}

typedef bool CameraCheck(const Settings *through, const Scene *scene, Report *report);

static bool check_each(const Settings *settings, const Scene *scene, CameraCheck *check, Report *report)
{
    if (settings_have_plain_camera(settings) && !check(settings, scene, report))
        return false;
    for (size_t i = 0; i < settings->named_camera_count; i++) {
        const Settings through = settings_through(settings, settings->named_cameras[i]->name);
        if (!check(&through, scene, report))
            return FAIL_AT(report, "[camera %s]: ", settings->named_cameras[i]->name);
    }
    return true;
}

static bool check_keys(const Settings *through, const Scene *scene, Report *report)
{
    (void)scene;
    return render_check_settings(through, report);
}

bool check_cameras(const Settings *settings, Report *report)
{
    return check_each(settings, NULL, check_keys, report);
}

static bool check_pose(const Settings *through, const Scene *scene, Report *report)
{
    return !camera_moves(&through->camera) || camera_pose_at(&through->camera, scene, 0, &(CameraPose){0}, report);
}

bool scene_check_motion(const Scene *scene, Report *report)
{
    return scene_check_mounts(scene, report) && check_each(&scene->settings, scene, check_pose, report);
}
