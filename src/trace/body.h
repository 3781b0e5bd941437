// All that the physical model prepares of a model's geometry.
#pragma once

#include "trace/hull.h"
#include "trace/sky_lattice.h"

// Nothing changes it once it is made.
typedef struct Body {
    Shared shared;
    const Model *model; // owned
    Vec3 up;            // the axis of its mesh that `sky` and `hull` take as upright
    TriangleTree tree;
    Specks specks;
    Hull hull;
    SkyLattice sky; // all zero unless it was asked for
} Body;

// `materials` are read for their cut-outs, and are NULL if none has any. Release it with shared_release.
Body *body_create(const Model *model, const Material *materials, Axis up, bool with_sky, Crew crew, Report *report);
