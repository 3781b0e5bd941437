#include "trace/wide_tree.h"

static double half_area(const Aabb *bounds)
{
    const Vec3 size = aabb_size(bounds);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// Opens the largest of the nodes under `top` for as long as there is room. Returns how many they are.
static int choose_children(const BoxNode *nodes, uint32_t top, uint32_t chosen[WIDE])
{
    double areas[WIDE] = {nodes[top].count ? -1 : 0};
    int count = 1;
    for (chosen[0] = top; count < WIDE; count++) {
        int largest = 0;
        for (int k = 1; k < count; k++)
            largest = areas[k] > areas[largest] ? k : largest;
        if (areas[largest] < 0)
            break;
        const uint32_t first = nodes[chosen[largest]].first;
        for (uint32_t side = 0; side < 2; side++) {
            const int place = side ? count : largest;
            chosen[place] = first + side;
            areas[place] = nodes[first + side].count ? -1 : half_area(&nodes[first + side].bounds);
        }
    }
    return count;
}

// Until a node is filled, its first child holds the number of the binary node that it stands for.
static bool fill_node(WideTree *tree, size_t number, const BoxNode *nodes, Report *report)
{
    uint32_t chosen[WIDE];
    const int count = choose_children(nodes, (uint32_t)tree->nodes.items[number].children[0], chosen);
    if (!ARRAY_RESERVE(tree->nodes, tree->nodes.count + WIDE, report))
        return false;
    WideNode *node = &tree->nodes.items[number];
    for (int k = 0; k < WIDE; k++) {
        wide_node_set_box(node, k, k < count ? &nodes[chosen[k]].bounds : &EMPTY_AABB);
        if (k >= count) {
            node->children[k] = 0;
        } else if (nodes[chosen[k]].count) {
            node->children[k] = ~(int32_t)tree->leaves.count;
            tree->leaves.items[tree->leaves.count++] = nodes[chosen[k]];
        } else {
            node->children[k] = (int32_t)tree->nodes.count;
            tree->nodes.items[tree->nodes.count++].children[0] = (int32_t)chosen[k];
        }
    }
    return true;
}

bool wide_tree_build(WideTree *tree, const BoxTree *binary, Report *report)
{
    tree->nodes.count = tree->leaves.count = 0;
    bool ok = !binary->nodes.count || (ARRAY_RESERVE(tree->leaves, binary->nodes.count / 2 + 1, report) &&
                                       ARRAY_PUSH(tree->nodes, (WideNode){.children = {0}}, report));
    for (size_t i = 0; ok && i < tree->nodes.count; i++)
        ok = fill_node(tree, i, binary->nodes.items, report);
    return ok;
}

void wide_tree_free(WideTree *tree)
{
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->leaves);
}

Aabb wide_node_bounds(const WideNode *node)
{
    Aabb bounds = EMPTY_AABB;
    for (int k = 0; k < WIDE; k++)
        aabb_widen(&bounds, (float[]){node->planes[0][0][k], node->planes[0][1][k], node->planes[0][2][k]},
                   (float[]){node->planes[1][0][k], node->planes[1][1][k], node->planes[1][2][k]});
    return bounds;
}
