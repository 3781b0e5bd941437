// Finds what a person holds, pushes or rides: a cane, a pram, a wheelchair.
#pragma once

#include "signature/specimen.h"

// Sets aside the pieces that neither lie on the body nor go on from it, and measures the specimen again.
bool gear_set_aside(Specimen *specimen, Report *report);
