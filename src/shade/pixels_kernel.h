// Shades a tile: turns what its visibility buffer holds into batches of points for the shaders.
#pragma once

#include "shade/points_kernel.h"

// Gives a value to the first sample of each pixel that sees each triangle, or the sky.
void per_isa(shade_tile)(const Shading *shading, ShadedTile *shaded);

// Its two steps. The first lists each surface's blocks in `jobs`.
void per_isa(list_jobs)(ShadedTile *shaded);
void per_isa(shade_surface)(const Shading *shading, ShadedTile *shaded, size_t surface);

// Leaves each pixel of a shaded tile in its first sample, as radiance or as degrees.
void per_isa(resolve_samples)(const Shading *shading, ShadedTile *shaded, bool as_radiance);

// What a vector of samples sees.
typedef struct Fragments {
    vint surface, triangle;
} Fragments;

// The lanes in which both see the same triangle, or the sky.
SIMD_INLINE vmask same_fragments(Fragments a, Fragments b)
{
    return vm_and(vi_equal(a.surface, b.surface),
                  vm_or(vi_equal(a.triangle, b.triangle), vi_equal(a.surface, vi_splat(NO_SURFACE))));
}

// The same for one pair of samples.
SIMD_INLINE bool same_fragment(const Tile *tile, int offset, int other)
{
    return vm_any(same_fragments((Fragments){vi_splat(tile->surface[offset]), vi_splat(tile->triangle[offset])},
                                 (Fragments){vi_splat(tile->surface[other]), vi_splat(tile->triangle[other])}));
}

// A batch, and the samples of a tile that it is made from.
typedef struct TileBatch {
    Batch batch;
    PixelCentres pixels[BATCH];
    const Tile *tile;
    int plain, whole;       // the vectors before these are blocks of JOBS_PLAIN, and blocks at all
    int32_t offsets[BATCH]; // of those blocks, which get a `place` only for INSPECT
    int points;             // without the copies
} TileBatch;

// A hook for TAKES_NOTES, in inspect/notes_kernel.c: shows a shaded batch to the observer, and wipes the notes.
void per_isa(report_batch)(const Shading *shading, const TileBatch *samples);
