#include "trace/solid.h"

enum { LEAF_TRIANGLES = 4 };

static void bound_triangle(Aabb *bounds, const Mesh *mesh, uint32_t triangle)
{
    for (int k = 0; k < 3; k++) {
        const float *position = mesh->vertices[mesh->triangles[triangle].corner[k]].position;
        aabb_widen(bounds, position, position);
    }
}

bool triangle_tree_build(BoxTree *tree, const Model *model, Report *report)
{
    const size_t count = model->meshlets.triangle_numbers.count;
    BoxItem *items = memory_alloc(count, sizeof *items, report);
    for (size_t i = 0; items && i < count; i++) {
        items[i] = (BoxItem){EMPTY_AABB, model->meshlets.triangle_numbers.items[i]};
        bound_triangle(&items[i].bounds, &model->mesh, items[i].number);
    }
    bool ok = items && box_tree_build(tree, items, count, LEAF_TRIANGLES, report);
    memory_free(items);
    return ok;
}

void triangle_tree_refit(const BoxTree *tree, const Mesh *posed, BoxNode *nodes)
{
    for (size_t i = tree->nodes.count; i-- > 0;) {
        BoxNode node = tree->nodes.items[i];
        node.bounds = EMPTY_AABB;
        for (uint32_t k = 0; k < node.count; k++)
            bound_triangle(&node.bounds, posed, tree->order.items[node.first + k]);
        for (uint32_t k = 0; k < 2 && !node.count; k++)
            aabb_widen(&node.bounds, nodes[node.first + k].bounds.low, nodes[node.first + k].bounds.high);
        nodes[i] = node;
    }
}
