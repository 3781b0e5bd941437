#pragma once

#include "render/frame.h"
#include "simd/simd.h"

// Fills one tile of frame->low and frame->high.
void KERNEL(bound_tile)(void *frame, size_t tile, int worker);
