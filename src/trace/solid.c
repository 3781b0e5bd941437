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

Vertex triangle_point(const Mesh *mesh, uint32_t triangle, double second, double third)
{
    const double shares[3] = {1 - second - third, second, third};
    Vec3 position = {0}, normal = {0}, uv = {0};
    for (int k = 0; k < 3; k++) {
        const Vertex *corner = &mesh->vertices[mesh->triangles[triangle].corner[k]];
        position = vec3_along(position, vec3_from_floats(corner->position), shares[k]);
        normal = vec3_along(normal, vec3_from_floats(corner->normal), shares[k]);
        uv = vec3_along(uv, (Vec3){corner->u, corner->v, 0}, shares[k]);
    }
    Vertex point = {.u = (float)clamp_double(uv.x, -1e30, 1e30), .v = (float)clamp_double(uv.y, -1e30, 1e30)};
    vec3_to_floats(position, point.position);
    vec3_to_floats(vec3_normalize(normal), point.normal);
    return point;
}
