// The built-in models. Each is 1 m across, centred, z up, with one material named "". The capsule is 2 m long.
#pragma once

#include "asset/model.h"

// As files spell them, then NULL.
extern const char *const SHAPE_NAMES[];

bool is_shape_name(const char *name);
Model *shape_create(const char *name, Report *report);
