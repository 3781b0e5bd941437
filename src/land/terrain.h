// The ground: a height field with a quadtree over it, and what covers it.
//
// The terrain's own frame is the world's, moved so that sample (0, 0), the south-west one, is at x = y = 0. Each cell
// is two triangles that meet on its diagonal from south-west to north-east.
#pragma once

#include "land/roads.h"
#include "land/terrain_spec.h"

// A node of level L is drawn as PATCH_CELLS by PATCH_CELLS squares, each 2^L cells wide. Node (i, j) starts at sample
// (i, j) * PATCH_CELLS * 2^L, and a sample number past the last stands for the last.
enum { PATCH_CELLS = 8, MAX_TERRAIN_LEVELS = 13 };

typedef struct TerrainNode {
    float low, high;    // of all the samples under it
    float error;        // the farthest that any of them is above or below its patch; never less than a child's
    float slopes[2][2]; // the least and the most that a cell under it rises for a metre, along x and along y
} TerrainNode;

typedef struct TerrainLevel {
    int columns, rows;
    TerrainNode *nodes; // rows from the south
} TerrainLevel;

// A map over the whole terrain, whose texture coordinates at (x, y) are (x, y) * scale + offset.
typedef struct TerrainMap {
    const Texture *texture; // NULL if there is none
    double scale[2], offset[2];
} TerrainMap;

typedef enum CoverChannel { COVER_CHANNEL_ROAD, COVER_CHANNEL_GRASS, COVER_CHANNEL_WATER, COVER_CHANNELS } CoverChannel;

// The materials of the pavements' model. Only the top casts shadows: the ground's normal is not that of a kerb's face,
// which would so shade itself in stripes.
typedef enum PavementPart { PAVEMENT_TOP, PAVEMENT_SIDES } PavementPart;

typedef struct Terrain {
    Shared shared;
    double corner[2]; // of its frame, in the world
    double cell[2];   // metres from one sample to the next
    int columns, rows;
    const float *heights;    // rows from the south, levelled under roads
    const HeightMap *lender; // whose values `heights` are, if nothing changed them; or else NULL
    int level_count;         // the last level has one node
    TerrainLevel levels[MAX_TERRAIN_LEVELS];
    double water_level;
    int build_threads;

    TerrainMap
        normals; // 2 channels: the unit normal's x and y, with 0..TEXEL_ONE for -1..1. None if the ground is level
    // Weights by CoverChannel, which sum to 1 at most; the rest is dirt. `uniform_cover` holds without a map.
    TerrainMap cover; // 4 channels
    float uniform_cover[COVER_CHANNELS];
    // For `mixed` cover alone, whose grass weight is then a leaning that the shader adds this noise to and sharpens.
    // 1 channel, 256 x 256, repeating without a seam: several octaves, with mean 0.5 and a deviation of about 0.15.
    const Texture *detail;
    TerrainMap forest; // 1 channel: the density. `uniform_forest` holds without a map
    float uniform_forest;
    Roads roads;
    const Model *pavements; // in the terrain's frame, and part of its ground; NULL without any
} Terrain;

static inline size_t sample_index(int columns, int x, int y)
{
    return (size_t)y * (size_t)columns + (size_t)x;
}

// Metres from the first sample to the last, along x (axis 0) or y.
static inline double terrain_size(const Terrain *terrain, int axis)
{
    return terrain->cell[axis] * ((axis ? terrain->rows : terrain->columns) - 1);
}

static inline const TerrainNode *terrain_root(const Terrain *terrain)
{
    return terrain->levels[terrain->level_count - 1].nodes;
}

static inline bool is_on_terrain(const Terrain *terrain, double x, double y)
{
    return x >= 0 && y >= 0 && x <= terrain_size(terrain, 0) && y <= terrain_size(terrain, 1);
}

// These take a point in the terrain's frame. Outside the terrain, its nearest edge counts.

// Of the triangles at full detail, under any water or pavement.
double terrain_height(const Terrain *terrain, double x, double y);

// The same, on top of any pavement.
double terrain_paved_height(const Terrain *terrain, double x, double y);

// The rise per metre along x and y, measured over `span` metres to each side.
void terrain_slope(const Terrain *terrain, double x, double y, double span, double slope[2]);

double terrain_forest(const Terrain *terrain, double x, double y);

// From the map or the uniform weights, without detail, polyline roads or `water_level`.
void terrain_cover(const Terrain *terrain, double x, double y, float weights[COVER_CHANNELS]);
