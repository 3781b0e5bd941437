// Builds a terrain from what its keys say.
#pragma once

#include "base/parallel.h"
#include "land/terrain.h"

// `threads` is 0 for all cores. Release it with shared_release.
Terrain *terrain_create(const TerrainSpec *spec, const RoadSpec *roads, size_t road_count, int threads, Report *report);

// ---- Its steps, in their order. Those that take `heights` work on the terrain's own, still writable

// Gives each NaN a value that continues its surroundings smoothly. At least one value must be a number.
bool terrain_fill_holes(const Terrain *terrain, float *heights, Report *report);

// From 0 to `relief`.
bool terrain_generate_hills(const Terrain *terrain, float *heights, double relief, uint64_t seed, Report *report);

bool terrain_level_roads(const Terrain *terrain, float *heights, const RoadSpec *roads, size_t count, Report *report);

bool terrain_build_pavements(Terrain *terrain, Report *report);

// The cover, its detail and the forest.
bool terrain_build_cover(Terrain *terrain, const TerrainSpec *spec, Report *report);

static inline size_t terrain_sample_count(const Terrain *terrain)
{
    return sample_index(terrain->columns, 0, terrain->rows);
}

// No job may read what another writes, so that the number of threads changes nothing.
static inline void for_each_row(const Terrain *terrain, int rows, ParallelJob *job, void *context)
{
    parallel_for(terrain->build_threads, (size_t)rows, job, context);
}

static inline RoadBounds terrain_road_bounds(const Terrain *terrain, double reach, double longest_piece)
{
    return (RoadBounds){{terrain->corner[0], terrain->corner[1]},
                        {terrain_size(terrain, 0), terrain_size(terrain, 1)},
                        reach,
                        longest_piece};
}
