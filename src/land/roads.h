// The roads' straight pieces, in the terrain's frame, with a grid that finds those near a point.
#pragma once

#include "base/memory.h"
#include "land/terrain_spec.h"

// Each cell lists every piece whose edge comes within this many metres of it.
#define ROAD_REACH 8.0F

// The stretch of a road that streets cross or join. All zero is none.
typedef struct Junction {
    float middle, half_length; // by mileage
    bool has_crossing[2];      // for people, before it and after
} Junction;

// Metres from a junction's edge. The corner's kerb has mostly straightened by the crossing.
#define CROSSING_MIDDLE 4.0F
#define CROSSING_LENGTH 3.2F

typedef struct RoadPiece {
    float start[2], direction[2]; // the direction is a unit vector
    float length, half_width;     // to the kerb
    float pavement;
    float mileage; // metres of its road before it, on the terrain
    float ends[2]; // where its road's square ends are, in metres on from `start`; infinite for round ones
    RoadLayout layout;
    int lanes;
    Junction junction; // the nearest on its road
    uint32_t road;     // its number
} RoadPiece;

// From the centre line to where the paving ends.
static inline float road_piece_half_span(const RoadPiece *piece)
{
    return piece->half_width + piece->pavement;
}

static inline bool road_piece_has_square_end(const RoadPiece *piece)
{
    return piece->ends[0] > -INFINITY || piece->ends[1] < INFINITY;
}

// Paving without traffic or kerbs, which roads and their pavements lie over.
static inline bool road_piece_is_yard(const RoadPiece *piece)
{
    return (piece->layout == ROAD_COURT || piece->layout == ROAD_PLAIN) && piece->pavement == 0;
}

// All that a piece makes road cover of, pavements included. Its members are as a RoadPiece's.
typedef struct RoadOutline {
    float start[2], direction[2];
    float length, half_width, ends[2];
} RoadOutline;

static inline RoadOutline road_piece_outline(const RoadPiece *piece)
{
    return (RoadOutline){{piece->start[0], piece->start[1]},
                         {piece->direction[0], piece->direction[1]},
                         piece->length,
                         road_piece_half_span(piece),
                         {piece->ends[0] - piece->pavement, piece->ends[1] + piece->pavement}};
}

// All zero is no roads.
typedef struct Roads {
    int columns, rows; // they cover the terrain
    float cell;        // metres a side
    uint32_t *first;   // cell c lists listed[first[c]] up to listed[first[c + 1]]; rows from the south
    uint32_t *listed;  // indices of pieces
    RoadPiece *pieces;
    size_t piece_count;
    bool is_urban; // some have a pavement, or another layout than lanes
    Traffic traffic;
} Roads;

// Metres from a point to the nearest paving's edge: negative on a road or its pavement, and at most ROAD_REACH.
double roads_clearance(const Roads *roads, double x, double y);

// For building and searching.

// Where roads matter, and how they are cut into pieces.
typedef struct RoadBounds {
    double corner[2], size[2]; // of the terrain, in the world
    double reach;              // ROAD_REACH, unless the roads are for other work than drawing
    double longest_piece;
} RoadBounds;

// Leaves out what is beyond reach of the terrain. `roads` starts as all zero, and needs freeing even after a failure.
bool roads_create(Roads *roads, const RoadSpec *specs, size_t count, const RoadBounds *bounds, Report *report);
void roads_free(Roads *roads);

typedef ARRAY(RoadPiece) RoadPieces;

// Takes over `pieces` in place of its own, even if it fails.
bool roads_adopt(Roads *roads, RoadPieces pieces, const RoadBounds *bounds, Report *report);

// Indices of pieces, in rising order.
typedef struct RoadList {
    const uint32_t *items;
    size_t count;
} RoadList;

// At least those pieces whose edge is within reach of a point on the terrain.
RoadList roads_near(const Roads *roads, double x, double y);

// A level rectangle.
typedef struct Plot {
    double centre[2], ahead[2]; // `ahead` is a unit vector
    double half[2];             // of its size, ahead and across
} Plot;

// Whether any of a plot is on a piece's carriageway, or within `margin` of it.
bool road_piece_meets(const RoadPiece *piece, double margin, const Plot *plot);

// Metres from a point to a piece's centre line.
double road_piece_distance(const RoadPiece *piece, double x, double y);

// Metres from a point to a piece's kerb or edge: negative within it.
double road_piece_past_kerb(const RoadPiece *piece, double x, double y);
