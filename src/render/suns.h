// The frame's lagged suns and their shadow maps.
#pragma once

#include "render/frame.h"

// Sets frame->climate and frame->suns, and starts the frame's shadows. The view must be set.
bool suns_set_up(Frame *frame, double seconds, Report *report);
