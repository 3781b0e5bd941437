// Finds what a person holds, pushes or rides: a cane, a pram, a wheelchair.
#pragma once

#include "signature/specimen.h"

// Sets aside the pieces that neither lie on the body nor go on from it, and measures the specimen again. Of the named
// parts, only those with a bit in `loose_parts` may be gear.
bool gear_set_aside(Specimen *specimen, unsigned loose_parts, Report *report);
