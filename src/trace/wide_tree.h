// A tree of boxes whose nodes have many children, so that one ray meets them all in a vector's turn.
#pragma once

#include "trace/box_tree.h"

enum { WIDE = 16 };

// The most children that a search, depth first, can have to come back to.
enum { WIDE_TREE_WAITING = WIDE * BOX_TREE_DEPTH };

// A child lies within its parent exactly, and comes after it. A place without one has an empty box, and 0.
typedef struct WideNode {
    _Alignas(CACHE_LINE) float planes[2][3][WIDE]; // low and high, along each axis
    int32_t children[WIDE];                        // a node's number, or the complement of a leaf's
} WideNode;

// All zero is an empty one.
typedef struct WideTree {
    ARRAY(WideNode) nodes; // the root first
    ARRAY(BoxNode) leaves; // as the binary tree had them
} WideTree;

// Gathers the nodes of a binary tree.
bool wide_tree_build(WideTree *tree, const BoxTree *binary, Report *report);
void wide_tree_free(WideTree *tree);

static inline void wide_node_set_box(WideNode *node, int child, const Aabb *bounds)
{
    for (int axis = 0; axis < 3; axis++) {
        node->planes[0][axis][child] = bounds->low[axis];
        node->planes[1][axis][child] = bounds->high[axis];
    }
}

// Around all its children.
Aabb wide_node_bounds(const WideNode *node);
