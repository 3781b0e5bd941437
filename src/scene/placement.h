// Where instances stand at a frame's time. It depends on the keys and that time alone, and changes no scene.
#pragma once

#include "land/landscape.h"
#include "scene/object.h"
#include "scene/scene.h"

// The shortest turn from +z to the ground's normal, whose slope is taken `reach` metres to each side of a point. A kerb
// is no slope.
Mat3 ground_lean(const Landscape *landscape, Vec3 at, double reach);

// From the positions in its model's mesh, with `on_ground` applied. Its object must be prepared.
Affine instance_to_world(const Instance *instance, const Landscape *landscape);

// From the frame in which things ride on it, which is in metres.
Affine instance_frame(const Instance *instance, const Landscape *landscape);

// Refuses a mount that the scene lacks, and a circle of mounts.
bool object_check_mount(const Object *object, const Scene *scene, Report *report);

// The same for all objects.
bool scene_check_mounts(const Scene *scene, Report *report);

// Whether its dates are on the sun's clock. If not, it starts at its first row.
static inline bool path_follows_sun(const Path *path, const Environment *environment)
{
    return path->form.is_dated && environment->sun_source == SUN_FROM_TIME && environment->path_start == PATHS_BY_DATE;
}

// Where a frame's time lies among the times of a path's rows, and what the path says there.
double path_time(const Path *path, const Environment *environment, double time);
PathPoint path_point(const Path *path, const Environment *environment, double time);

// That of `point`, but at the height of `key` if the path has none.
Vec3 path_position(const Path *path, const PathPoint *point, Vec3 key);

// An instance, with the parts that follow its object's path taken from `point`.
Instance instance_on_path(const Instance *instance, const PathPoint *point);

// Takes the pose of `rider` from the frame of `mount`, which is in the world, into the world.
void instance_seat(Instance *rider, const Instance *mount, const Landscape *landscape);

// Whether it is on its journey, which it is only after time 0.
bool instance_travels(const Scene *scene, const Instance *instance, double time);

// The time of its animation, which for a traveller goes by the way that it has come.
double instance_clock(const Scene *scene, const Instance *instance, double time);

// An instance in the world at a frame's time, after its path, its mount or its journey.
Instance instance_at(const Scene *scene, const Instance *instance, double time);
