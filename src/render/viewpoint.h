// From a camera's keys to the rasterizer's view, and the keys that cannot go together.
#pragma once

#include "raster/view.h"
#include "render/shot.h"
#include "sensor/optics.h"

// The pinhole view at a frame's time, before any distortion. Refuses keys that contradict each other. The scene is
// prepared.
bool camera_view(const CameraSpec *camera, const Scene *scene, double time, View *view, Report *report);

// The same as users get it, but for its name.
bool camera_describe(const CameraSpec *spec, const Scene *scene, double time, bolo_camera *camera, Report *report);

// The camera's view as the tiles draw it for a pane.
View view_to_draw(const View *view, const Lens *lens, const Pane *pane);

// Centred on a place in the image and magnified. Only a perspective view can be moved off its centre.
View view_reframed(const View *view, ImagePoint centre, ImagePoint scale);

// Refuses camera and sensor keys that contradict each other, naming them.
bool render_check_settings(const Settings *settings, Report *report);

// Refuses what a GPU port of the classic model does not have, on behalf of `command`.
bool render_check_classic_pinhole(const Shot *shot, const char *command, Report *report);
