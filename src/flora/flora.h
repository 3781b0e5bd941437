// A set of species, each with models at several levels of detail.
#pragma once

#include "flora/box_group.h"
#include "flora/growth.h"
#include "flora/outline.h"

// Each generated kind of tree comes in INDIVIDUALS shapes. Mixed trees list the conifers first. After the trees come
// bushes, a piece of hedge, saplings and limes.
enum { INDIVIDUALS = 3, BUSH_INDIVIDUALS = 2, SEASON_SPECIES = 4 * INDIVIDUALS + BUSH_INDIVIDUALS + 1 };
enum { MAX_SPECIES = 2 * SEASON_SPECIES };

typedef enum TreeKind { TREES_MIXED, TREES_CONIFER, TREES_BROADLEAF, TREES_NONE, TREES_MODEL } TreeKind;

// A species' models: the whole plant at each detail, its wood alone at those that are grown, and its sprays.
enum {
    MAX_PLANT_DETAILS = 5,
    FIRST_WOOD_PART = MAX_PLANT_DETAILS,
    FIRST_SPRAY_PART = FIRST_WOOD_PART + GROWN_DETAILS, // level by level
    MAX_PLANT_PARTS = FIRST_SPRAY_PART + SPRAY_LEVELS * SPRAY_SHAPES,
};

typedef struct PlantDetail {
    const Model *model; // NULL for a part that it lacks
    float min_pixels;   // it is drawn where the plant's height is at least this many pixels; 0 in the last one
    bool is_solid;      // a closed shape that stands for the plant's outline, and has neither holes nor a back
} PlantDetail;

// A generated plant's foliage, under two levels of boxes.
typedef struct Sprays {
    Shared shared;
    const Habit *habit;
    int individual;
    Foliage foliage;
    BoxGroup top, groups[MAX_SPRAYS / PLANT_GROUP];
} Sprays;

typedef struct Species {
    Affine to_plant; // from its models' mesh positions to metres, z up, with its foot at the origin
    float height;
    int detail_count;
    const Sprays *sprays;                 // or NULL
    Box box;                              // around all its parts in all seasons, after to_plant
    Crown crown;                          // of a tree, like the next two
    Box trunk;                            // its wood near the ground, carried up to its top; or all of a bush
    const Model *stand_in;                // one of its details, for rays
    PlantDetail details[MAX_PLANT_PARTS]; // the finest first
} Species;

// It owns the models, which all have the same materials.
typedef struct Flora {
    const char *name;         // by which [material] sections know it, as they do an object
    MaterialLibrary *library; // gives each of those materials its kind of surface
    Species species[MAX_SPECIES];
    int count;
    int tree_count, bush_count; // the hedge comes next, if there are bushes
    int first_sapling, first_lime;
    int first_in_winter; // from there on all come again as they are in winter; 0 if none changes
} Flora;

// What else a flora of trees has.
enum { WITH_BUSHES = 1, WITH_SAPLINGS = 2, WITH_LIMES = 4 };

// `model` is for TREES_MODEL, which has nothing else of its own.
Flora *flora_create_trees(TreeKind kind, const Model *model, unsigned extras, Report *report);
Flora *flora_create_grass(Report *report);
void flora_destroy(Flora *flora);
