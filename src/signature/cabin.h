// Finds the glass that a vehicle's materials do not tell: by colour, and failing that by shape.
#pragma once

#include "signature/openings.h"

// What draws the glass on one side.
typedef enum Outline { BY_PATCHES, BY_OPENINGS, BY_SHAPE, NO_OUTLINE } Outline;

typedef struct Cabin {
    const Coachwork *body;
    const Patches *patches; // of which those that are glass get chosen
    bool is_cab;            // with goods behind it, and not seats
    bool is_open;           // to the eye: any glass is cut out of its texture
    Openings openings;
    Outline outlines[FACINGS];
} Cabin;

// It starts as zeros. The body and the paintwork must outlive it.
void cabin_find(Cabin *cabin, const Coachwork *body, const Paintwork *paintwork);

bool cabin_has_glass_at(const Cabin *cabin, const Locus *locus);
