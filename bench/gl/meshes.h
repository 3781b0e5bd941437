// Models on the GPU, ready to be drawn in many copies.
#pragma once

#include "asset/model.h"
#include "opengl.h"

// The vertex attributes of one copy.
typedef struct Copy {
    float to_world[3][4];          // from the mesh to offsets from the eye
    float heat[BOLO_HEAT_SOURCES]; // °C or W/m²
    uint8_t heat_is_temperature[BOLO_HEAT_SOURCES];
    float scale[3], takes_sun;
} Copy;

enum { BINDING_VERTICES, BINDING_COPIES, BINDING_SHADES, BINDING_HEATS };

typedef struct GlMesh {
    const Model *model; // an owner
    GLuint vertex_array, vertices, indices;
    GLuint shades, heats; // each 0 for a model without them
    // The model's clusters lie one after another in `indices`, so a large mesh can be culled piece by piece. Cluster i
    // runs from starts[i] to starts[i + 1].
    size_t *starts;
} GlMesh;

typedef ARRAY(GlMesh) GlMeshes;

// Uploads a model, unless that was done before. `meshes` stays the owner of all in *mesh.
bool meshes_get(GlMeshes *meshes, const Model *model, GlMesh *mesh, Report *report);
void meshes_free(GlMeshes *meshes);
