// The places of a scatter that has a `spacing`, or that fills bays.
#pragma once

#include "vary/site.h"

typedef struct Slot {
    Spot spot;
    uint64_t stream; // its own, whichever other slots there are
    uint64_t line;   // the same for all on one side or lane of one road, or in one grid
} Slot;

typedef ARRAY(Slot) Slots;

// Those within the site's bounds and area that `fill` takes. `slots` starts as all zero, and needs freeing even after a
// failure.
bool slots_list(Slots *slots, const Site *site, uint64_t stream, Report *report);
