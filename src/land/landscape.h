// The terrain with its water and plants. Nothing changes it once it is made, so scenes and cameras share it.
#pragma once

#include "land/plants.h"
#include "land/terrain.h"

typedef enum FloraKind { FLORA_TREES, FLORA_GRASS, FLORA_KINDS } FloraKind;

typedef struct Landscape {
    Shared shared;
    uint64_t revision; // its own alone
    const Terrain *terrain;
    Flora *floras[FLORA_KINDS]; // NULL where none grows
    Plants trees;
    Plants winter_trees; // borrows their lists
    // The tufts are too many to list. Each eye sows those near it: see meadow.h.
    uint64_t seed;
    double tufts_per_square_metre;
} Landscape;

// Release it with shared_release.
Landscape *landscape_create(const TerrainSpec *spec, const RoadSpec *roads, size_t road_count, int threads,
                            Report *report);

// The height in the world of the ground, or of the pavement or water over it. 0 for a NULL landscape.
double landscape_height(const Landscape *landscape, double x, double y);

// The same without pavements, for slopes.
double landscape_unpaved_height(const Landscape *landscape, double x, double y);

// Plants, with the materials that a scene gives them.
typedef struct Planting {
    const Plants *plants;
    const Material *materials[2]; // by a detail's `is_solid`
} Planting;

// A landscape as one eye has it before it.
typedef struct Scenery {
    const Terrain *terrain; // NULL, like all else, in a scene without one
    Planting trees, tufts;
    uint64_t tuft_window;    // differs whenever the list of tufts does
    bool keeps_plants_apart; // each gets surfaces of its own, even where shading would not need them
} Scenery;
