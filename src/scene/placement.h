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

// Refuses those, and a path with dates in a scene without a time.
bool scene_check_paths(const Scene *scene, Report *report);

// Where a frame's time lies among the times of a path's rows, and what the path says there.
double path_time(const Path *path, const Environment *environment, double time);
PathPoint path_point(const Path *path, const Environment *environment, double time);

// Refuses a path with dates in a scene without a time.
bool path_check_clock(const Path *path, const Environment *environment, Report *report);

// That of `point`, but at the height of `key` if the path has none.
Vec3 path_position(const Path *path, const PathPoint *point, Vec3 key);

// An instance, with the parts that follow its object's path taken from `point`.
Instance instance_on_path(const Instance *instance, const PathPoint *point);

// Takes the pose of `rider` from the frame of `mount`, which is in the world, into the world.
void instance_seat(Instance *rider, const Instance *mount, const Landscape *landscape);

// An instance in the world at a frame's time, after its path and its mount.
Instance instance_at(const Scene *scene, const Instance *instance, double time);
