// From the camera's keys to the rasterizer's view.
#pragma once

#include "base/report.h"
#include "raster/view.h"
#include "scene/settings.h"

// Refuses keys that contradict each other.
bool camera_view(const Camera *camera, View *view, Report *report);
