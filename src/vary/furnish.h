// What [row] and [scatter] sections add to a scene as it loads.
#pragma once

#include "io/scene/document.h"
#include "vary/scatter.h"

// Places the rows. Also adds the originals and looks of scatters, so that their classes and materials are the scene's.
Furnish scene_furnish;

// Takes away what the rows have placed, and places them again on land that has changed since.
bool rows_place_anew(const Scatters *rows, Scene *scene, const KeyContext *context, Report *report);
