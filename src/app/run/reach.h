// The highest temperature, true or apparent, that a scene can show: to any of its cameras, from any side and at any
// time, without rendering. It errs on the hot side, since it turns every surface to the sun.
#pragma once

#include "scene/scene.h"
#include "thermal/balance.h"

// Takes in one scene after another. Start from all zero but for the first two members.
typedef struct Reach {
    double hottest; // °C. It only rises, and what lies under it is not worked out closely
    bool any_sun;   // the sun may stand anywhere, as it does in a scene with a `time`
    double total;   // over the latest scene's materials, in kelvin. It grows with whatever could make that one hotter
    ARRAY(struct MapPeaks) maps;
    Balances balances;
    struct Planck *planck;
} Reach;

// The scene is prepared. `copies` are further instances of its objects.
bool reach_add_scene(Reach *reach, const Scene *scene, const Instance *copies, size_t copy_count, Report *report);
void reach_free(Reach *reach);
