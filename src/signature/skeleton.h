// Tells the limbs of a rigged figure apart by its chains of joints, which have no names.
#pragma once

#include "signature/specimen.h"

// A leg is a chain that ends on the ground, and the spine one that ends at the top. An arm is any other.
typedef enum Limb { LIMB_UNKNOWN, LIMB_ARM, LIMB_LEG, LIMB_SPINE } Limb;

typedef struct Skeleton {
    const Specimen *specimen;
    Limb *limbs; // for each of the rig's nodes; NULL without a rig that has all three
} Skeleton;

// Free it even after a failure.
bool skeleton_find(Skeleton *skeleton, const Specimen *specimen, Report *report);
void skeleton_free(Skeleton *skeleton);

Limb limb_at(const Skeleton *skeleton, const Locus *locus);
