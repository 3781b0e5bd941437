#include "scene/settings.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static void retain_parts(const CameraSpec *camera)
{
    shared_retain(camera->path);
    shared_retain(camera->target);
    shared_retain(camera->mounted_on);
}

static void release_parts(CameraSpec *camera)
{
    shared_release(camera->path);
    shared_release(camera->target);
    shared_release(camera->mounted_on);
    camera->path = NULL;
    camera->target = camera->mounted_on = NULL;
}

static void destroy_named_camera(void *self)
{
    release_parts(&((NamedCamera *)self)->camera);
    memory_free(self);
}

NamedCamera *named_camera_create(const char *name, const CameraSpec *camera, const Sensor *sensor, Report *report)
{
    NamedCamera *named = memory_alloc(1, sizeof *named, report);
    if (!named)
        return NULL;
    *named = (NamedCamera){.camera = *camera, .sensor = *sensor};
    shared_init(&named->shared, destroy_named_camera);
    snprintf(named->name, sizeof named->name, "%s", name);
    retain_parts(camera);
    return named;
}

Settings settings_copy(const Settings *settings)
{
    shared_retain(settings->environment.weather);
    shared_retain(settings->environment.site_weather);
    shared_retain(settings->chosen_camera);
    retain_parts(&settings->camera);
    for (size_t i = 0; i < settings->named_camera_count; i++)
        shared_retain(settings->named_cameras[i]);
    return *settings;
}

void settings_free(Settings *settings)
{
    shared_release(settings->environment.weather);
    shared_release(settings->environment.site_weather);
    shared_release(settings->chosen_camera);
    release_parts(&settings->camera);
    while (settings->named_camera_count)
        shared_release(settings->named_cameras[--settings->named_camera_count]);
    settings->environment.weather = NULL;
    settings->environment.site_weather = NULL;
    settings->chosen_camera = NULL;
}

void settings_assign(Settings *settings, const Settings *value)
{
    Settings copy = settings_copy(value);
    settings_free(settings);
    *settings = copy;
}

const NamedCamera *settings_find_camera(const Settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->named_camera_count; i++)
        if (strcmp(settings->named_cameras[i]->name, name) == 0)
            return settings->named_cameras[i];
    return NULL;
}
