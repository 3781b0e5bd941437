// A plant's mesh while it is being generated: metres, z up, the foot at the origin.
#pragma once

#include "asset/model.h"

// Start one as (Sketch){.report = report}. Once memory runs out it ignores what is added, and sketch_finish fails.
typedef struct Sketch {
    ARRAY(Vertex) vertices;
    ARRAY(Triangle) triangles;
    ARRAY(float) shades;   // empty, or one for each vertex
    uint32_t material;     // of the triangles that are added next
    const Affine *placing; // of the vertices that are added next, or NULL
    bool failed;
    Report *report;
} Sketch;

// A point on a limb's axis.
typedef struct Joint {
    Vec3 centre;
    double radius;
} Joint;

static inline Vec3 level_direction(double degrees)
{
    return (Vec3){cos_degrees(degrees), sin_degrees(degrees), 0};
}

// Both return the new vertex's number.
uint32_t sketch_copy_vertex(Sketch *sketch, Vertex vertex);
uint32_t sketch_vertex(Sketch *sketch, Vec3 position, Vec3 normal);
void sketch_triangle(Sketch *sketch, uint32_t a, uint32_t b, uint32_t c);

// A tube that faces outward, and is on average as wide as the round one. It closes at a joint of radius 0. Its rings
// lie square to the line from the first joint to the last, each turned by `twist` sides from the one before.
void sketch_tube(Sketch *sketch, const Joint *joints, int count, int sides, double twist);

// Empties the sketch, even when it fails. `to_mesh` is a rigid motion from the plant's frame to the model's, or NULL.
Model *sketch_finish(Sketch *sketch, const MaterialLibrary *materials, const Affine *to_mesh);
