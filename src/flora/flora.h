// A set of species, each with models at several levels of detail.
#pragma once

#include "flora/outline.h"

// Each generated kind of plant comes in INDIVIDUALS shapes. Mixed trees list the conifers first.
enum { INDIVIDUALS = 3, MAX_SPECIES = 2 * INDIVIDUALS, MAX_PLANT_DETAILS = 5 };

typedef enum TreeKind { TREES_MIXED, TREES_CONIFER, TREES_BROADLEAF, TREES_NONE, TREES_MODEL } TreeKind;

typedef struct PlantDetail {
    const Model *model;
    float min_pixels; // it is drawn where the plant's height is at least this many pixels; 0 in the last one
    bool is_solid;    // a closed shape that stands for the plant's outline, and has neither holes nor a back
} PlantDetail;

typedef struct Species {
    Affine to_plant; // from its models' mesh positions to metres, z up, with its foot at the origin
    Box box;         // around all its details, after to_plant
    Box trunk;       // of a tree: its wood near the ground, carried up to its top
    float height;
    Crown crown;           // of a tree, like the next
    const Model *stand_in; // one of its details, for rays
    int detail_count;
    PlantDetail details[MAX_PLANT_DETAILS]; // finest first
} Species;

// It owns the models, which all have the same materials.
typedef struct Flora {
    const char *name;         // by which [material] sections know it, as they do an object
    MaterialLibrary *library; // gives each of those materials its kind of surface
    Species species[MAX_SPECIES];
    int count;
} Flora;

// `kind` is not TREES_NONE. `model` is for TREES_MODEL.
Flora *flora_create_trees(TreeKind kind, const Model *model, Report *report);
Flora *flora_create_grass(Report *report);
void flora_destroy(Flora *flora);
