#pragma once

#include "render/fragments_kernel.h"

// Shades the list of jobs that starts at `job`, all of which show `surface`.
void per_isa(shade_mesh)(const Frame *frame, Worker *worker, const Surface *surface, uint32_t job);
