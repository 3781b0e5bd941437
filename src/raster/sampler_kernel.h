// Trilinear filtering, in 16-bit integers with weights of 15 bits.
#pragma once

#include "raster/interpolate_kernel.h"

// The vectors that one call, and one batch of shading, takes at most.
enum { BATCH = 128 / LANES };

// Samples `count` vectors of coordinates. out[c][i] gets channel c, from 0 to 1, for each of the texture's channels.
void KERNEL(sample_texture)(const Texture *texture, const TextureCoordinates *coordinates, int count,
                            vfloat out[][BATCH]);
