// A scene as plain files, which docs/export.md describes.
#pragma once

#include "render/render.h"

// Makes `folder`, whole or not at all. It may exist, if it is empty or holds nothing but an earlier export. Of
// `options`, the time and the threads count.
bool export_scene(Scene *scene, const RenderOptions *options, const char *folder, Report *report);
