#pragma once

#include "render/fragments_kernel.h"

// Shades the list of jobs that starts at `job`, all of which show the ground.
void per_isa(shade_ground)(const Frame *frame, Worker *worker, uint32_t job);
