// The plants that Bolo generates. A seed picks the individual, whose details all have the same build and cover about
// the same area. Detail 0 is the finest.
//
// A tree or a bush is wood, and sprays of foliage: copies of a few shapes. So leaves cost no memory, and its detail can
// change a spray at a time.
#pragma once

#include "flora/sketch.h"

enum { GROWN_DETAILS = 3 };
enum { TREE_TRUNK, TREE_LEAVES }; // the materials of a tree. A tuft has one

// A spray has a level for each detail, from 1, and before those one of single leaves.
enum { MAX_SPRAYS = 128, SPRAY_SHAPES = 3, SPRAY_LEVELS = 1 + GROWN_DETAILS };

// Trunks reach this many metres below the foot, so that they meet a slope all round.
#define TRUNK_DEPTH 0.8

typedef struct Spray {
    Affine to_plant;
    Affine coarsely; // at the last level, where the first of each `merged` sprays stands for them all
    int shape;
} Spray;

// Neighbours in the list are neighbours in the crown.
typedef struct Foliage {
    Spray sprays[MAX_SPRAYS];
    int count, merged;
    double spray_size; // metres across
} Foliage;

// One kind of plant.
typedef struct Habit {
    void (*plan)(Foliage *foliage, uint64_t seed);
    void (*grow_wood)(Sketch *sketch, const Foliage *foliage, uint64_t seed, int detail);
    void (*grow_spray)(Sketch *sketch, int shape, int level);
    double leaf_pixels;            // the size of a spray from which it has its finest level
    bool is_lacy;                  // too open for a solid to stand for it
    const struct Habit *in_winter; // NULL if it stays as it is
} Habit;

// A wood has too many plants to show their single leaves early. Trees in a street are few, and stand against the sky.
#define WILD_LEAF_PIXELS 110.0
#define STREET_LEAF_PIXELS 52.0

// broadleaf.c
extern const Habit OAK, LIME, SAPLING, BUSH, HEDGE;

// Metres: one piece of a hedge, which runs along x.
#define HEDGE_LENGTH 1.8

// conifer.c
extern const Habit SPRUCE;

// tuft.c
void grow_tuft(Sketch *sketch, uint64_t seed, int detail);
