// What rain leaves behind: a film on every surface, which is gone in an hour or so, and days of moisture in the soil.
#pragma once

#include "thermal/balance_slab.h"
#include "thermal/weather.h"

// Each from 0 for none to 1 for all that stays.
typedef struct Wetting {
    double film, soak;
} Wetting;

// At the end of each of the slab's steps, from 1.
void rain_recall(Wetting wetting[SLAB_STEPS], const Step steps[SLAB_STEPS], const Environment *environment,
                 double seconds);
