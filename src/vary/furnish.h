// What [row] and [scatter] sections add to a scene as it loads.
#pragma once

#include "io/scene/document.h"

// Places the rows. Also adds the originals and looks of scatters, so that their classes and materials are the scene's.
Furnish scene_furnish;
