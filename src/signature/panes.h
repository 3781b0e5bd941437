// Finds the windows that are painted or photographed on a building's textures, each as one whole rectangle.
#pragma once

#include "signature/patches.h"

// What tells a window, from the surest sign to the least sure.
typedef enum PaneSign { PANES_DARK_OR_BLUE, PANES_IN_BANDS, PANES_UNLIKE_WALL } PaneSign;

typedef struct Panes {
    const Patches *patches;
    ARRAY(Extent) list; // in their textures' u and v
} Panes;

// Numbers the texels of the patches' charts anew. They start as zeros. Free them even after a failure.
bool panes_find(Panes *panes, const Patches *patches, PaneSign sign, Report *report);
void panes_free(Panes *panes);

// In u and v, in the locus's own repeat of its texture. It holds nothing where there is none.
Extent pane_at(const Panes *panes, const Locus *locus);
