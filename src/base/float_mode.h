// A host may have changed rounding, flush-to-zero or traps. Every public call and every worker thread sets IEEE 754's
// defaults while it computes, and puts the host's back.
#pragma once

#include <fenv.h>

typedef fenv_t FloatMode;

// Returns the mode that was in force.
FloatMode float_mode_enter(void);
void float_mode_leave(const FloatMode *saved);
