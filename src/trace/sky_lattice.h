// How much of the sky a model leaves to each point on itself: under its eaves, in its recesses and courtyards.
//
// Each triangle carries a lattice of values as fine as its size asks, so a wall of two triangles does as well as a
// dense mesh, and no UVs are needed. After Yuksel, Keyser and House, "Mesh Colors" (2010).
#pragma once

#include "trace/outlook.h"

// The lattice spans the two shorter edges, from the corner between them on to the next and to the one after.
typedef struct TriangleLattice {
    uint32_t first; // of its values, row by row along the first edge
    uint8_t cells[2], corner, unused;
} TriangleLattice;

typedef struct SkyLattice {
    TriangleLattice *triangles; // by number
    Outlook *values;
} SkyLattice;

// The points whose outlooks a lattice is to take.
typedef struct SkyPlan {
    const Mesh *mesh;
    size_t value_count, most_points, point_count;
    SkyPoints *points;
    uint32_t *point_of_value;
    uint32_t *point_of_vertex; // plus one
} SkyPlan;

// Both start as all zero. Free them even after a failure.
bool sky_lattice_lay_out(SkyLattice *lattice, SkyPlan *plan, const Model *model, Report *report);

// `materials` are as a Solid's, and `up` is unit, in the mesh's space.
bool sky_lattice_fill(SkyLattice *lattice, const SkyPlan *plan, const Model *model, const Material *materials, Vec3 up,
                      Crew crew, Report *report);

void sky_plan_free(SkyPlan *plan);
void sky_lattice_free(SkyLattice *lattice);
