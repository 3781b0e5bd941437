// Scenes of random shapes, materials and maps.
#pragma once

#include "support/rendering.h"

enum { RANDOM_SCENE_VARIANTS = 10 };

// The variants differ in samples, projection and display. Those from 6 on have terrain and plants.
bolo_renderer *random_scene(int variant);
