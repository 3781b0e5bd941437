// A scene as plain files, which docs/export.md describes.
#pragma once

#include "api/renderer.h"

#include <stdio.h>

// Makes `path`, whole or not at all, from the renderer's scene: a .glb file, or else a folder. The folder may exist, if
// it is empty or holds nothing but an earlier export. `listing`, which may be NULL, gets a line for each image file
// that was copied in.
bool export_scene(bolo_renderer *renderer, double time, const char *path, FILE *listing, Report *report);
