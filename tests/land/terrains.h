// Terrains made from a formula, for the tests of this folder.
#pragma once

#include "land/terrain.h"
#include "land/terrain_build.h"
#include "support/support.h"

typedef double HeightFormula(double x, double y);

// A map in metres, whose south-west corner is at the world's origin. Free the spec with terrain_spec_free.
static inline TerrainSpec spec_from_formula(int columns, int rows, double cell, HeightFormula *height)
{
    Report report = {0};
    HeightMap *map = height_map_create(columns, rows, &report);
    ASSERT_OK(map, report);
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns, row = i / columns;
        map->values[i] = (float)height(column * cell, row * cell);
    }
    map->size[0] = map->map_size[0] = (columns - 1) * cell;
    map->size[1] = map->map_size[1] = (rows - 1) * cell;
    map->is_projected = true;
    TerrainSpec spec = terrain_spec_defaults();
    spec.heightmap = map;
    spec.origin = ORIGIN_FILE;
    return spec;
}

// Frees the spec.
static inline Terrain *build(TerrainSpec *spec, const RoadSpec *roads, size_t road_count)
{
    Report report = {0};
    Terrain *terrain = terrain_create(spec, roads, road_count, 0, &report);
    ASSERT_OK(terrain, report);
    terrain_spec_free(spec);
    return terrain;
}

// Free it with road_spec_free.
static inline RoadSpec make_road(double width, size_t count, const double coordinates[])
{
    Report report = {0};
    Polyline *line = polyline_create(count, &report);
    ASSERT_OK(line, report);
    memcpy(line->points, coordinates, count * sizeof *line->points);
    return (RoadSpec){memory_copy_text("main", &report), line, .width = width};
}

static inline double incline(double x, double y)
{
    return 100 + 0.3 * x - 0.1 * y;
}

static inline double waves(double x, double y)
{
    return 20 * sin(x / 60) * cos(y / 45) + 0.1 * x;
}
