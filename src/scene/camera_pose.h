// Where a camera is at a frame's time, after its path, its mount and its target.
#pragma once

#include "scene/scene.h"

typedef struct CameraPose {
    Vec3 eye;
    Mat3 to_eye; // from the world to OpenGL's eye space: x right, y up, looking along -z
} CameraPose;

// From axes with x forward, y left and z up to those of OpenCV: x right, y down and z forward.
static const Mat3 BODY_TO_OPTICAL = {{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}};

// The scene is prepared. It may be NULL unless camera_moves, and the ground is then at 0.
bool camera_pose_at(const CameraSpec *camera, const Scene *scene, double time, CameraPose *pose, Report *report);

// The turn into the world from axes with x forward, y left and z up, without any scale or mirroring of `to_eye`.
Mat3 camera_body_axes(const Mat3 *to_eye);

// Whether its `mounted_on` means [camera], as it does in a named one unless an object has that name.
bool camera_rides_on_rig(const CameraSpec *camera, const Scene *scene);
