// Optical flow: where on the sensor each pixel's point of a surface will be in a later frame, seen or not.
#pragma once

#include "render/camera.h"

// Two floats for each pixel of the camera's latest frame, which has depth, ids and triangles. `later` is posed for the
// other frame's time.
bool flow_find(const Camera *camera, const World *later, float *flow, Report *report);
