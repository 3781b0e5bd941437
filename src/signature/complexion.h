// Tells a person's bare skin by its colour, which is the face's.
#pragma once

#include "signature/patches.h"

enum { COMPLEXION_CELLS = 32 };

// Photographs are mottled, so neighbours vote.
typedef struct Ballot {
    float ayes, votes;
} Ballot;

typedef struct Complexion {
    const Patches *patches;
    Vec3 colour; // linear
    Ballot ballots[COMPLEXION_CELLS * COMPLEXION_CELLS * COMPLEXION_CELLS];
} Complexion;

// It starts as zeros. `patches` must outlive it.
void complexion_find(Complexion *complexion, const Patches *patches, Vec3 face_colour);

bool complexion_is_at(const Complexion *complexion, const Locus *locus);
