// An imported scene's nodes, each with its place in the model.
#pragma once

#include "io/assimp_import.h"

typedef struct PlacedNode {
    const struct aiNode *node;
    Affine to_model;
} PlacedNode;

typedef struct Nodes {
    ARRAY(PlacedNode) list; // parents first, in the file's order
    NameMap by_name;        // of PlacedNode; a name that several have leads to one without a node
} Nodes;

// `nodes` starts all zero, and is to be freed even after a failure.
bool nodes_place(Nodes *nodes, const struct aiScene *scene, FileFrame frame, Report *report);
void nodes_free(Nodes *nodes);

// The transform of each of a skinned mesh's vertices in the pose that the nodes hold, for the caller to free. A vertex
// without bones gets `unskinned`, and so do all where a bone cannot be told by its name.
Affine *nodes_skin(const Nodes *nodes, const struct aiMesh *mesh, const Affine *unskinned, Report *report);
