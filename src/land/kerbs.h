// The shape of the pavements, as heights over the terrain. shade/kerb_kernel.c paints the same kerbs, a vector at a
// time. Lengths are metres.
#pragma once

#include "land/roads.h"

#define KERB_HEIGHT 0.12F

// How closely the triangles follow a kerb's line.
#define KERB_FIT 0.04F

// At a crossing the kerb is dropped, and the pavement rises from it over this length, as it does on each side.
#define KERB_RAMP 1.2

// Behind a pavement, the ground comes up to it over this width.
#define PAVEMENT_BANK 0.6

// Where two roads meet, the radius of the kerb is this share of both pavements' widths together, up to the largest.
#define CORNER_SHARE 0.9F
#define LARGEST_CORNER 6.0F

// A road makes no corner from this far past its end, and so none with the far side of one that it ends in.
#define CORNER_REACH 1.0F

typedef struct Roadside {
    double past_kerb; // negative on a carriageway
    double rise;      // that the pavement has, or would have if it went on over the carriageway
} Roadside;

// At a point in the terrain's frame.
Roadside roadside_at(const Roads *roads, double x, double y);

// Whether a point, with its z above the terrain, is on the upright face of a kerb; and if so, that one's normal.
bool kerb_face_at(const Roads *roads, Vec3 point, Vec3 *normal);

// Of a pavement or its bank over the terrain, and 0 elsewhere.
double pavement_rise(const Roads *roads, double x, double y);
