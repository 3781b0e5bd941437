// What the [terrain] and [road] sections say. landscape.h is what is built from it.
#pragma once

#include "asset/fields.h"
#include "flora/flora.h"

// What a file says that its values stand for: value * scale + offset metres.
typedef struct HeightUnit {
    bool is_declared;
    bool is_doubtful;     // none is declared, and the coordinates are not in metres
    double scale, offset; // NaN if the unit is no length that is known
} HeightUnit;

// Samples as a file gave them.
typedef struct HeightMap {
    Shared shared;
    int columns, rows;  // at least 2 each
    float *values;      // rows from the south. A PNG's run from 0 to 1; NaN is no data
    bool is_normalised; // so `height_range` applies to it, and not `height_scale`
    HeightUnit unit;
    double size[2];       // metres on the ground from the first sample to the last; 0 if the file does not say
    double north;         // degrees clockwise from the grid's north to true north
    double shear;         // columns by which each row lies east of the one to its south
    bool is_projected;    // so the next three hold
    bool is_distorted;    // the map's metres are too far from the ground's to stand for them
    double south_west[2]; // the first sample, in the file's own coordinates, as metres
    double map_size[2];   // in the same
} HeightMap;

// Zeroed. Checks the size against the limit. Release it with shared_release.
HeightMap *height_map_create(int columns, int rows, Report *report);
bool height_map_check_size(int64_t columns, int64_t rows, Report *report);

static inline float *height_map_row(const HeightMap *map, int row)
{
    return map->values + (size_t)row * (size_t)map->columns;
}

// A copy without shear, widened with holes to hold its rows, and without coordinates. `nodata` is a hole too.
HeightMap *height_map_straighten(const HeightMap *map, float nodata, Report *report);

// A pixel's height is its grey, or the mean of its colours, from 0 to 1. An image's top is north.
float height_of_pixel(const Image *image, size_t pixel);
HeightMap *height_map_from_image(const Image *image, Report *report);

typedef enum TerrainOrigin { ORIGIN_CENTRE, ORIGIN_FILE } TerrainOrigin;
typedef enum CoverKind { COVER_DIRT, COVER_GRASS, COVER_ROAD, COVER_MIXED, COVER_IMAGE } CoverKind;

typedef struct Polyline {
    Shared shared;
    size_t count; // at least 2
    double points[][2];
} Polyline;

// Zeroed, for the caller to fill.
Polyline *polyline_create(size_t count, Report *report);

#define DEFAULT_ROAD_WIDTH 7.0

typedef enum Traffic { TRAFFIC_RIGHT, TRAFFIC_LEFT } Traffic;
typedef enum RoadLayout { ROAD_LANES, ROAD_BAYS, ROAD_COURT, ROAD_PLAIN } RoadLayout;

// Metres. A car park's bays lie side by side along both edges, from its first point on.
#define BAY_WIDTH 2.5F
#define BAY_DEPTH 5.0F

typedef struct RoadSpec {
    char *name;
    const Polyline *points; // in the world
    double width;           // between the kerbs
    double pavement;        // beyond each
    RoadLayout layout;      // all but lanes have square ends
} RoadSpec;

// A copy without the name, which shares the points.
RoadSpec road_spec_unnamed(const RoadSpec *road);
void road_spec_free(RoadSpec *road);

// In the order of the `plant` key's words.
typedef enum PlantKind { PLANT_BROADLEAF, PLANT_CONIFER, PLANT_SAPLING, PLANT_BUSH } PlantKind;

// Metres, roughly.
static const double PLANT_HEIGHTS[] = {
    [PLANT_BROADLEAF] = 13, [PLANT_CONIFER] = 19, [PLANT_SAPLING] = 7, [PLANT_BUSH] = 2.2};

// One that a [row] has planted.
typedef struct PlantSpec {
    double x, y; // in the world
    double scale, yaw;
    PlantKind kind;
    double individual; // from 0 to 1: picks one of that kind's shapes
} PlantSpec;

typedef struct PlantSpecs {
    Shared shared;
    size_t count;
    PlantSpec items[];
} PlantSpecs;

// The keys that others can leave without effect, and those that say the same thing.
#define TERRAIN_HEIGHTS FIELD(0) // `heightmap` or `relief`
#define TERRAIN_HEIGHT_RANGE FIELD(1)
#define TERRAIN_HEIGHT_SCALE FIELD(2)
#define TERRAIN_NODATA FIELD(3)
#define TERRAIN_TREES FIELD(4)
#define TERRAIN_TREES_PER_HECTARE FIELD(5)
#define TERRAIN_TREE_SCALE FIELD(6)
#define TERRAIN_TUFTS FIELD(7)

// Members are named as their keys. It is an owner of all that it points to.
typedef struct TerrainSpec {
    Fields given; // the TERRAIN_ fields that were set
    TerrainOrigin origin;
    Vec3 offset;
    double size[2];
    bool has_size;              // `size` was given, and so wins over a GeoTIFF's own
    const HeightMap *heightmap; // NULL for generated hills, which are flat at a relief of 0
    double relief;
    uint64_t seed;
    double height_range[2], height_scale;
    bool has_nodata;
    double nodata;
    CoverKind cover;
    const Image *cover_image;
    double forest;
    const Image *forest_image; // wins over `forest`
    double water_level;
    TreeKind trees;
    const Model *tree_model;
    double trees_per_hectare; // where the forest density is 1
    double tree_scale;
    double bushes_per_hectare, hedges;
    double tufts_per_square_metre; // where the cover is all grass
    Traffic traffic;
    const PlantSpecs *planted; // by rows, and not by a key; or NULL
} TerrainSpec;

// Level dirt.
TerrainSpec terrain_spec_defaults(void);
TerrainSpec terrain_spec_copy(const TerrainSpec *spec);
void terrain_spec_free(TerrainSpec *spec);
