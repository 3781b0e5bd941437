#include "trace/solid.h"

static inline Aabb bound_triangle(const Mesh *mesh, uint32_t triangle)
{
    Aabb bounds = EMPTY_AABB;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        const float *position = mesh->vertices[mesh->triangles[triangle].corner[k]].position;
        aabb_widen(&bounds, position, position);
    }
    return bounds;
}

// From its numbers.
static void fill_block(TriangleBlock *block, const Mesh *mesh)
{
    for (int k = 0; k < WIDE && block->numbers[k] != NO_TRIANGLE; k++) {
        const uint32_t *corners = mesh->triangles[block->numbers[k]].corner;
        const Vertex *first = &mesh->vertices[corners[0]], *second = &mesh->vertices[corners[1]],
                     *third = &mesh->vertices[corners[2]];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            block->first[axis][k] = first->position[axis];
            block->to_second[axis][k] = second->position[axis] - first->position[axis];
            block->to_third[axis][k] = third->position[axis] - first->position[axis];
        }
    }
}

static Aabb bound_block(const TriangleBlock *block, const Mesh *mesh)
{
    Aabb bounds = EMPTY_AABB;
    for (int k = 0; k < WIDE && block->numbers[k] != NO_TRIANGLE; k++) {
        const Aabb own = bound_triangle(mesh, (uint32_t)block->numbers[k]);
        aabb_widen(&bounds, own.low, own.high);
    }
    return bounds;
}

static bool sort_triangles(BoxTree *binary, const Model *model, Report *report)
{
    const uint32_t *numbers = model->meshlets.triangle_numbers.items;
    const size_t count = model->meshlets.triangle_numbers.count;
    BoxItem *items = memory_alloc(count, sizeof *items, report);
    for (size_t i = 0; items && i < count; i++)
        items[i] = (BoxItem){bound_triangle(&model->mesh, numbers[i]), numbers[i]};
    const bool ok = items && box_tree_build(binary, items, count, WIDE, report);
    memory_free(items);
    return ok;
}

bool triangle_tree_build(TriangleTree *tree, const Model *model, Report *report)
{
    BoxTree binary = {0};
    WideTree wide = {0};
    triangle_tree_free(tree);
    const bool ok = sort_triangles(&binary, model, report) && wide_tree_build(&wide, &binary, report) &&
                    ARRAY_RESIZE(tree->nodes, wide.nodes.count, report) &&
                    ARRAY_RESIZE(tree->blocks, wide.leaves.count, report);
    for (size_t i = 0; ok && i < wide.nodes.count; i++)
        tree->nodes.items[i] = wide.nodes.items[i];
    for (size_t i = 0; ok && i < wide.leaves.count; i++) {
        const BoxNode *leaf = &wide.leaves.items[i];
        for (uint32_t k = 0; k < WIDE; k++)
            tree->blocks.items[i].numbers[k] =
                k < leaf->count ? (int32_t)binary.order.items[leaf->first + k].item : NO_TRIANGLE;
        fill_block(&tree->blocks.items[i], &model->mesh);
    }
    box_tree_free(&binary);
    wide_tree_free(&wide);
    return ok;
}

void triangle_tree_free(TriangleTree *tree)
{
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->blocks);
}

void triangle_tree_refit(const TriangleTree *tree, const Mesh *posed, TriangleTree *fitted)
{
    fitted->blocks.count = tree->blocks.count;
    fitted->nodes.count = tree->nodes.count;
    for (size_t i = tree->nodes.count; i-- > 0;) {
        WideNode *node = &fitted->nodes.items[i];
        *node = tree->nodes.items[i];
        for (int k = 0; k < WIDE && node->children[k]; k++) {
            const int32_t child = node->children[k];
            if (child < 0) {
                fitted->blocks.items[~child] = tree->blocks.items[~child];
                fill_block(&fitted->blocks.items[~child], posed);
            }
            const Aabb bounds = child < 0 ? bound_block(&fitted->blocks.items[~child], posed)
                                          : wide_node_bounds(&fitted->nodes.items[child]);
            wide_node_set_box(node, k, &bounds);
        }
    }
}
