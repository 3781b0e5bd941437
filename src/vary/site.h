// The places that a scatter draws from: an area, or the lanes, verges, pavements or bays of roads.
#pragma once

#include "vary/scatter.h"

// A straight part of a road's centre line.
typedef struct Stretch {
    const RoadSpec *road;
    Vec3 start, direction;
    double length;
    double end; // the lengths of those up to and with it, summed
} Stretch;

typedef struct Site {
    const Scatter *scatter;
    const Scene *scene;
    const Sights *sights;
    Vec3 low, high; // around all its places, on the level
    ARRAY(Stretch) stretches;
} Site;

// Free `stretches` even after a failure.
bool site_survey(Site *site, const Scatter *scatter, const Staging *staging, Report *report);

// The part of a line, in metres up to `length`, from which a place by that road can be within the site's bounds.
Range site_clip(const Site *site, const RoadSpec *road, Vec3 start, Vec3 direction, double length);

int site_lane_count(const Scatter *scatter, const RoadSpec *road);

// Metres from the centre line to where `offset` counts from. Lanes are numbered from the left.
double site_aside(const Scatter *scatter, const RoadSpec *road, double lane);

// As seen from a road's first point.
static inline bool site_has_side(const Scatter *scatter, bool is_left)
{
    return scatter->side != (is_left ? SIDE_RIGHT : SIDE_LEFT);
}

typedef struct Spot {
    Vec3 position;        // with z = 0
    double heading;       // a yaw in degrees
    double outward;       // the yaw that leads away from its road
    const RoadSpec *road; // that a slot may stand on, or NULL
} Spot;

Spot spot_by_road(Vec3 position, Vec3 ahead, Vec3 outward);

bool site_contains(const Site *site, Vec3 point);

// Turns a spot as `heading` says. False if it is outside the area.
bool site_turn_spot(const Site *site, uint64_t stream, Spot *spot);

// False if the spot that `stream` leads to is outside the area, or on the wrong side.
bool site_draw(const Site *site, uint64_t stream, Spot *spot);

// Whether it is in a camera's picture and at a distance that `in_view` allows. True without that key.
bool site_shows(const Site *site, const Footprint *footprint);

Needs site_needs(const Scatter *scatter);
