#pragma once

#include "render/frame.h"
#include "simd/simd.h"

// Turns a shaded tile's samples into pixels of the frame's images, and counts them in the worker's histogram.
void per_isa(resolve_tile)(const Frame *frame, Worker *worker);
