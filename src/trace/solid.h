// A mesh as rays meet it.
#pragma once

#include "asset/model.h"
#include "trace/wide_tree.h"

// A leaf's triangles. A place without one has no edges, and NO_TRIANGLE.
typedef struct TriangleBlock {
    _Alignas(CACHE_LINE) float first[3][WIDE];
    float to_second[3][WIDE], to_third[3][WIDE];
    int32_t numbers[WIDE];
} TriangleBlock;

enum { NO_TRIANGLE = -1 };

// All zero is an empty one.
typedef struct TriangleTree {
    ARRAY(WideNode) nodes;
    ARRAY(TriangleBlock) blocks; // by leaf
} TriangleTree;

// Over the model's drawable triangles.
bool triangle_tree_build(TriangleTree *tree, const Model *model, Report *report);
void triangle_tree_free(TriangleTree *tree);

// Gives `fitted`, which has room for it, the same tree around another pose of the mesh.
void triangle_tree_refit(const TriangleTree *tree, const Mesh *posed, TriangleTree *fitted);

// It borrows all.
typedef struct Solid {
    const Mesh *mesh;
    const WideNode *nodes; // as it lies in this pose
    const TriangleBlock *blocks;
    const Material *materials; // for their cut-outs; NULL if none has any
} Solid;

static inline Solid solid_of(const Model *model, const TriangleTree *tree, const Material *materials)
{
    return (Solid){&model->mesh, tree->nodes.items, tree->blocks.items, materials};
}

static inline bool solid_has_hole_at(const Solid *solid, uint32_t triangle, double second, double third)
{
    const Material *material = solid->materials ? &solid->materials[solid->mesh->triangles[triangle].material] : NULL;
    if (!material || !material->opacity_map)
        return false;
    const Vertex point = mesh_point(solid->mesh, triangle, second, third);
    return texture_nearest(material->opacity_map, point.u, point.v, 0) < material->cutout_threshold;
}
