// The stages of Kernels that have a file of their own, and what they share.
#pragma once

#include "render/camera.h"
#include "simd/simd.h"

// Fills the background and the stamp of one of the chosen small targets.
void per_isa(draw_small_target)(void *context, size_t index, int worker_index);

// Smears one row of the drawn radiance.
void per_isa(smear_row)(void *context, size_t row, int worker_index);

// Finishes BAND_ROWS rows of the sensor's images, and counts them in the worker's histogram.
void per_isa(read_band)(void *context, size_t band_index, int worker_index);

void per_isa(draw_silhouette)(void *context, size_t index, int worker_index);

// Turns a shaded tile's samples into pixels of the frame's images. Unless they are radiance, it counts them in the
// worker's histogram.
void per_isa(resolve_tile)(const Frame *frame, const Shading *shading, Worker *worker);
