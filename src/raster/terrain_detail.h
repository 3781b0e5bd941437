// The terrain as one view sees it: which nodes of its quadtree are drawn, and their triangles.
//
// A node is drawn when its error is under a pixel. Where neighbours differ in detail, both hang a skirt from their
// common edge, which closes the crack and needs no agreement between them. Positions are offsets from the eye.
#pragma once

#include "asset/meshlets.h"
#include "land/terrain.h"
#include "raster/view.h"

typedef struct TerrainView {
    const Terrain *terrain;
    const View *view;
    Vec3 eye;                          // in the terrain's frame
    double least_error, error_a_metre; // the metres allowed, and how that grows with the distance
    bool casts_only;                   // for a shadow map, which leaves out what faces the sun
} TerrainView;

typedef struct NodePlace {
    int level, column, row;
} NodePlace;

enum {
    GRID_SIDE = PATCH_CELLS + 1,
    GRID_TRIANGLES = 2 * PATCH_CELLS * PATCH_CELLS,
    NODE_VERTICES = GRID_SIDE * (GRID_SIDE + 4),
    NODE_TRIANGLES = GRID_TRIANGLES + 4 * 2 * PATCH_CELLS,
};

// With room for a vector to read past the end.
typedef struct NodeMesh {
    float x[NODE_VERTICES + 16], y[NODE_VERTICES + 16], z[NODE_VERTICES + 16];
    MeshletTriangle triangles[NODE_TRIANGLES + 16];
    int vertex_count, triangle_count;
} NodeMesh;

// A shadow map allows less error than a camera, since its receivers add their own.
TerrainView terrain_view(const Terrain *terrain, const View *view, bool for_shadows);

static inline NodePlace root_place(const Terrain *terrain)
{
    return (NodePlace){terrain->level_count - 1, 0, 0};
}

// What the visibility buffer holds for a node.
static inline int32_t node_number(NodePlace node)
{
    return node.level << 26 | node.row << 13 | node.column;
}

// For inspect/, it holds each of a node's triangles: a flag, the level, the low bits of row and column, and the index.
enum { NODE_TRIANGLE_FLAG = 1 << 30, NODE_WRAP = 512, NODE_INDICES = 256 };

static inline int32_t first_triangle_number(NodePlace node)
{
    return NODE_TRIANGLE_FLAG |
           ((node.level * NODE_WRAP + node.row % NODE_WRAP) * NODE_WRAP + node.column % NODE_WRAP) * NODE_INDICES;
}

// And not a pavement's.
static inline bool is_node_triangle(int32_t number)
{
    return number & NODE_TRIANGLE_FLAG;
}

// Of the nodes that have such a number, the nearest to a point in the terrain's frame.
NodePlace node_of_triangle(const Terrain *terrain, int32_t number, Vec3 point, int *index);

// Returns how many there are, since a node at the terrain's edge may have fewer than four.
int terrain_children(const Terrain *terrain, NodePlace node, NodePlace children[4]);

// False if no ray of the sun can enter the ground there on its way up from something that is above the ground.
bool terrain_node_may_cast(const TerrainView *view, NodePlace node);

// Whether its children are drawn in its place.
bool terrain_node_splits(const TerrainView *view, NodePlace node);

// Around all that is drawn for it.
Box terrain_node_box(const TerrainView *view, NodePlace node);

// Sets what all nodes' meshes have in common.
void node_mesh_init(NodeMesh *mesh);
void terrain_node_mesh(const TerrainView *view, NodePlace node, NodeMesh *mesh);

// The sheet at the water level, in a mesh that is only fit for node_mesh_init afterwards. False if it is all dry.
bool terrain_water_mesh(const TerrainView *view, NodeMesh *mesh);

// One meshlet of the pavements, likewise.
void terrain_pavement_mesh(const TerrainView *view, Meshlet meshlet, NodeMesh *mesh);
