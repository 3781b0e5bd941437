// A mesh as rays meet it.
#pragma once

#include "asset/model.h"
#include "trace/box_tree.h"

// It borrows all.
typedef struct Solid {
    const Mesh *mesh;
    const BoxNode *nodes;      // over its triangles, as they lie in this pose
    const uint32_t *order;     // their numbers
    const Material *materials; // for their cut-outs; NULL if none has any
} Solid;

// Over the model's drawable triangles.
bool triangle_tree_build(BoxTree *tree, const Model *model, Report *report);

// Gives `nodes` the same tree around another pose of the mesh.
void triangle_tree_refit(const BoxTree *tree, const Mesh *posed, BoxNode *nodes);

static inline Solid solid_of(const Model *model, const BoxTree *tree, const Material *materials)
{
    return (Solid){&model->mesh, tree->nodes.items, tree->order.items, materials};
}
