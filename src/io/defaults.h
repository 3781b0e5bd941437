// thermal.cfg and thermal_mats.cfg: the thermal constants and the material templates that a scene starts from.
#pragma once

#include "io/assets.h"

// Reads the copies of defaults/*.cfg that are compiled in.
bool defaults_read_builtin(Assets *assets, Report *report);

// Reads whichever of the two files `folder` has, over what `assets` holds; a template replaces one of the same name.
// A folder with neither is an error. On failure `assets` is unchanged.
bool defaults_read_folder(Assets *assets, const char *folder, Report *report);
