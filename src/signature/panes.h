// Finds the windows that are painted or photographed on a building's textures, each as one whole rectangle.
#pragma once

#include "signature/patches.h"

// Metres, as is usual.
#define STOREY 2.9

// More on one building would take too many triangles.
enum { MOST_WINDOWS = 600 };

typedef struct Panes {
    const Patches *patches;
    ARRAY(Extent) list; // in their textures' u and v
} Panes;

// Numbers the texels of the patches' charts. It finds none rather than a ragged lot. Unless it `may_guess`, it takes
// only what is dark or blue, and what lines up with that. They start as zeros but for the patches. Free them even
// after a failure.
bool panes_find(Panes *panes, bool may_guess, Report *report);
void panes_free(Panes *panes);

// In u and v, in the locus's own repeat of its texture. It holds nothing where there is none.
Extent pane_at(const Panes *panes, const Locus *locus);
