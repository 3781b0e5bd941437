// The roads' straight pieces, in the terrain's frame, with a grid that finds those near a point.
#pragma once

#include "scene/terrain_spec.h"

// Each cell lists every piece whose edge comes within this many metres of it.
#define ROAD_REACH 8.0F

// Two 16-byte records.
typedef struct RoadPiece {
    float start[2], direction[2]; // the direction is a unit vector
    float length, half_width, unused[2];
} RoadPiece;

// All zero is no roads.
typedef struct Roads {
    int columns, rows; // they cover the terrain
    float cell;        // metres a side
    uint32_t *first;   // cell c lists listed[first[c]] up to listed[first[c + 1]]; rows from the south
    uint32_t *listed;  // indices of pieces
    RoadPiece *pieces;
    size_t piece_count;
} Roads;

// Metres from a point to the nearest road's edge: negative on a road, and at most ROAD_REACH.
double roads_clearance(const Roads *roads, double x, double y);
