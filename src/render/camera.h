// From the camera's keys to the rasterizer's view.
#pragma once

#include "base/report.h"
#include "raster/view.h"
#include "scene/landscape.h"

// Refuses keys that contradict each other. `landscape` may be NULL.
bool camera_view(const Camera *camera, const Landscape *landscape, View *view, Report *report);
