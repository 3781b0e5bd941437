// Tries what the keys of [vary] can draw, so that a bad value or an idle key shows before the first frame.
#pragma once

#include "vary/vary.h"

// On copies of `scene`.
bool vary_try(const VariedKeys *keys, const Scene *scene, const KeyContext *context, Report *report);
