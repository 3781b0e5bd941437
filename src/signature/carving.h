// Cuts a specimen's triangles along the outlines of its parts, and wherever its heat needs more vertices. The surface
// keeps its shape and gets no cracks.
#pragma once

#include "signature/physique.h"

typedef struct CarvedVertex {
    Vertex vertex;
    Vertex bound; // these two in a model with a rig
    VertexBinding binding;
    float shade;
    uint32_t node; // the same for all that lie at one place
} CarvedVertex;

typedef struct CarvedTriangle {
    uint32_t corner[3];
    uint32_t source; // the model's triangle that it lies in
    float turn[2];   // the shares of its second and third corners where it is to be cut in three; or zeros
    uint8_t part;
    bool is_settled;
} CarvedTriangle;

typedef struct Carving {
    ARRAY(CarvedVertex) vertices;
    ARRAY(CarvedTriangle) triangles; // in the order of their sources
} Carving;

// Free it even after a failure.
bool carve(Carving *carving, const Specimen *specimen, const Physique *physique, const void *survey, Report *report);
void carving_free(Carving *carving);
