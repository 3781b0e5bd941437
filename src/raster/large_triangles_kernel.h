// Triangles of any size within the guard band, one at a time.
#pragma once

#include "raster/depth_kernel.h"

void per_isa(draw_large_triangle)(const Target *target, const ScreenVertex vertices[3], int32_t number);
