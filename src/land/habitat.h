// What trees and tufts both ask of the ground. Points are in the terrain's frame.
#pragma once

#include "base/dice.h"
#include "land/plants.h"
#include "land/terrain.h"

// Whether the cover shows a road or water.
static inline bool is_barren(const float weights[COVER_CHANNELS])
{
    return weights[COVER_CHANNEL_ROAD] + weights[COVER_CHANNEL_WATER] > 0.1F;
}

// Stands a plant of a random turn at `foot`.
static inline Plant plant_at(Vec3 foot, double scale, int species, Dice *dice)
{
    Vec3 turn = dice_heading(dice);
    return (Plant){
        {(float)foot.x, (float)foot.y, (float)foot.z}, (float)scale, (float)turn.x, (float)turn.y, (uint32_t)species};
}
