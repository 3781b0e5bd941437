// Many copies of a few species, in the terrain's frame, under a tree of boxes.
#pragma once

#include "flora/flora.h"

enum { MAX_PLANT_LEVELS = 7 };

typedef struct Plant {
    float position[3], scale;
    float cos_turn, sin_turn; // about z
    uint32_t species;
} Plant;

// Box k of group g belongs to plant g * PLANT_GROUP + k in level 0, and in a higher level to that group of the level
// below. Neighbours in the list are neighbours on the ground. All zero is no plants.
typedef struct Plants {
    const Species *species;
    ARRAY(Plant) plants;
    ARRAY(BoxGroup) groups;
    float reach;                            // the farthest that any of their crowns hides the sky
    float reach_per_extent;                 // likewise, over half the height of its box
    float canopy_depth;                     // how often the densest forest halves the sky that the ground sees
    int level_count;                        // the last level has one group; 0 without plants
    uint32_t level_start[MAX_PLANT_LEVELS]; // in `groups`
} Plants;

// Makes room for a list of `count` plants and its boxes.
bool plants_reserve(Plants *plants, size_t count, Report *report);

// Makes neighbours in the list neighbours on the ground, for plants that were not sown in such an order.
void plants_sort(Plant *plants, size_t count);

// Builds the tree of boxes over the list, for which there is room.
void plants_build_boxes(Plants *plants);
void plants_find_reach(Plants *plants);
void plants_free(Plants *plants);

// From the positions in one of its species' meshes, if it stands at `foot` and has this scale.
static inline Affine plant_to_terrain(const Species *species, const Plant *plant, Vec3 foot, double scale)
{
    double c = scale * plant->cos_turn, s = scale * plant->sin_turn;
    return affine_mul(&(Affine){{{{c, -s, 0}, {s, c, 0}, {0, 0, scale}}}, foot}, &species->to_plant);
}
