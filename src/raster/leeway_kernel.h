// Where the rasterizer can be made to err as leeway.h allows. The hooks are in inspect/leeway_kernel.c, and only the
// INSPECT compilation calls them.
#pragma once

#include "raster/sampler_kernel.h"

// `out` holds our own values, and gets the extreme ones.
void per_isa(sample_extremes)(Leeway *leeway, Doubt doubt, const Texture *texture,
                              const TextureCoordinates *coordinates, int count, vfloat out[][BATCH]);

Barycentrics per_isa(locate_loosely)(Leeway *leeway, Pick pick, PixelCentres pixels);

// Drops the queued samples, of the draw with this order, that an earlier layer has had.
void per_isa(drop_peeled)(const Leeway *leeway, uint32_t order, SampleQueue *queue);

// sample_texture and locate_pixels, for a `leeway` that may be NULL.
SIMD_INLINE void sample_map(Leeway *leeway, Doubt doubt, const Texture *texture, const TextureCoordinates *coordinates,
                            int count, vfloat out[][BATCH])
{
    per_isa(sample_texture)(texture, coordinates, count, out);
    if (INSPECT && leeway)
        per_isa(sample_extremes)(leeway, doubt, texture, coordinates, count, out);
}

SIMD_INLINE Barycentrics locate(Leeway *leeway, Pick pick, PixelCentres pixels)
{
    return INSPECT && leeway ? per_isa(locate_loosely)(leeway, pick, pixels)
                             : locate_pixels(pick, pixels, ATTRIBUTE_REACH);
}
