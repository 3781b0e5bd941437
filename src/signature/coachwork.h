// The measures of a vehicle's body, in metres.
#pragma once

#include "signature/specimen.h"

enum { STATIONS = 48 };

typedef struct Coachwork {
    const Specimen *specimen;
    double tops[STATIONS];    // its height along its length
    double skyline[STATIONS]; // likewise, without what rises again behind its roof, as a spoiler does
    double ridge[STATIONS];   // likewise, along its middle, and so under the sides of an open bed
    double height;            // of its roof, without a sign, a dish or an aerial
    double front, half_width, roof_middle;
    double nose;       // the height of the bonnet's edge
    double bonnet;     // its height a little farther back; 0 under a cab that stands over the engine
    double windscreen; // the foremost x at which it has risen well over the bonnet
    double cab_back;   // the x at which a wider body begins, or minus infinity
    bool has_box;
    bool carries_goods; // as far as its shape tells
} Coachwork;

Coachwork coachwork_measure(const Specimen *specimen);

static inline int station_of(const Coachwork *body, double x)
{
    return (int)clamp_double(STATIONS * (x + body->front) / (2 * body->front), 0, STATIONS - 1);
}

enum { FACING_SIDE, FACING_FRONT, FACING_BACK, FACINGS };

static inline int facing_of(const Locus *locus)
{
    return fabs(locus->normal.y) > fabs(locus->normal.x) ? FACING_SIDE
           : locus->normal.x > 0                         ? FACING_FRONT
                                                         : FACING_BACK;
}

// 1 on its front, -1 on its back, and else 0.
static inline int end_at(const Coachwork *body, const Locus *locus)
{
    if (fabs(locus->normal.x) < 0.35)
        return 0;
    return locus->at.x > body->front - 0.55 ? 1 : locus->at.x < 0.4 - body->front ? -1 : 0;
}

// No window reaches lower.
static inline double coachwork_belt(const Coachwork *body)
{
    return min_double(0.45 * body->height, 1.1);
}

// Over the belt, and on no roof, bonnet, corner pillar, mirror, boot, spoiler, box or open bed.
bool may_be_glass(const Coachwork *body, const Locus *locus);

// Of that, a band over the bonnet. With `is_cab`, there are no seats behind the driver's.
bool is_shaped_like_glass(const Coachwork *body, const Locus *locus, bool is_cab);
