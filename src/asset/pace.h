// How fast an animation that stays on the spot would carry its model, if feet or wheels did not slip.
#pragma once

#include "asset/model.h"

// Along the x that `upright` turns the model to, in its units for a second. About 0 for one that does not tread.
bool model_find_pace(const Model *model, const Animation *animation, const Mat3 *upright, double *pace, Report *report);
