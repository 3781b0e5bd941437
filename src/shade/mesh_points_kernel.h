// From places on a mesh's triangles to what its shader needs of them.
#pragma once

#include "shade/shaders_kernel.h"

// One surface's mesh before the eye.
typedef struct PlacedMesh {
    const MeshShader *shader;
    const DrawCall *draw;
    const Model *rest;    // the draw's model in its rest pose
    float to_world[3][4]; // from the mesh to offsets from the eye
    float normal_to_world[3][4];
} PlacedMesh;

// Also readies the receivers of `points`.
void per_isa(place_mesh)(PlacedMesh *mesh, const MeshShader *shader, const DrawCall *draw, MeshPoints *points);

// For pixels whose triangles are listed in the shading's table. The first `plain` vectors each have one.
void per_isa(interpolate_pixels)(const PlacedMesh *mesh, const PixelCentres pixels[BATCH], int plain, int count,
                                 MeshPoints *points);

// Where rays have hit: the triangles, their second and third corners' shares, and the metres that a pixel spans there.
typedef struct MeshHits {
    const vint *triangle;
    const vfloat *second, *third, *footprint;
} MeshHits;

void per_isa(interpolate_hits)(const PlacedMesh *mesh, const MeshHits *hits, int count, MeshPoints *points);
