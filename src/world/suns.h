// The suns of one instant, and which of them get a shadow map.
#pragma once

#include "scene/scene.h"
#include "thermal/balance.h"
#include "thermal/classic.h"

// The physical model's maps: of the sun now, for what stands and for what has not always stood there, and one for each
// slot of a SunMark.
enum { MAP_STANDING, MAP_NEWCOMERS, MAP_FIRST_MARK, MAX_SHADOW_MAPS = MAP_FIRST_MARK + SUN_MARKS };
enum { MAX_LAGGED_MAPS = 8, NO_SHADOW_MAP = -1 }; // the classic model's

// A sun on its way from one unit direction to another. Its shadows are a blend of those two's.
typedef struct SunStep {
    Vec3 from, to;
    double share; // of the way, below 1
} SunStep;

// Which things cast into a map. All zero is everything.
typedef struct Casting {
    double least_stay;   // seconds that they have stood
    bool only_newcomers; // then no land either
    bool only_wide;      // for a map so coarse that people and posts would be hit or missed by luck
} Casting;

// The shadow maps that a camera is to keep.
typedef struct ShadowPlan {
    SunStep suns[MAX_SHADOW_MAPS];
    Casting castings[MAX_SHADOW_MAPS];
    int count;
} ShadowPlan;

typedef struct Sun {
    LaggedSun light;
    int shadow_map;
} Sun;

// The classic model's. All zero is none.
typedef struct Suns {
    ARRAY(Sun) list;       // one for each lag in use, by rising lag
    size_t lags_warned_of; // their number, when the user was last told that they are too many
} Suns;

// `seconds` are those of the sun and the weather, after the scene's time.
bool plan_classic_shadows(Suns *suns, const Scene *scene, const Climate *climate, double seconds, ShadowPlan *plan,
                          Report *report);
ShadowPlan plan_physical_shadows(const Balances *balances, const Environment *environment, double seconds);

// For one of the lags in use.
static inline const Sun *suns_find(const Suns *suns, double lag)
{
    size_t low = 0;
    for (size_t count = suns->list.count; count > 1; count -= count / 2)
        if (suns->list.items[low + count / 2].light.lag <= lag)
            low += count / 2;
    return &suns->list.items[low];
}
