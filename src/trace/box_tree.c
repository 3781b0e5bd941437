// Each node is cut at the middle of its items' centres, along their longest side. That is far quicker to build than a
// tree by surface areas, and a frame has too few rays to repay a better one.
#include "trace/box_tree.h"

// Deeper than this, nodes are halved by count, which bounds the depth however the items crowd.
enum { FREE_DEPTH = BOX_TREE_DEPTH - 32 };

// Moves the lower places to the front, and returns their number.
static size_t cut_places(BoxPlace *places, size_t count)
{
    Aabb centres = EMPTY_AABB;
    for (size_t i = 0; i < count; i++)
        aabb_widen(&centres, places[i].twice_centre, places[i].twice_centre);
    Vec3 size = aabb_size(&centres);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const float middle = centres.low[axis] / 2 + centres.high[axis] / 2;
    size_t lower = 0;
    for (size_t i = 0; i < count; i++) { // without a branch, which would be mispredicted half of the time
        const bool is_lower = places[i].twice_centre[axis] < middle;
        const BoxPlace place = places[i];
        places[i] = places[lower];
        places[lower] = place;
        lower += is_lower;
    }
    return lower;
}

typedef struct Building {
    BoxTree *tree;
    const BoxItem *items;
    size_t leaf_size;
} Building;

// NOLINTNEXTLINE(misc-no-recursion)
static void build_node(const Building *building, BoxNode *node, size_t first, size_t count, int depth)
{
    BoxTree *tree = building->tree;
    BoxPlace *places = tree->order.items + first;
    if (count <= building->leaf_size) {
        Aabb bounds = EMPTY_AABB;
        for (size_t i = 0; i < count; i++) {
            const BoxItem *item = &building->items[places[i].item];
            aabb_widen(&bounds, item->bounds.low, item->bounds.high);
            places[i].item = item->number;
        }
        *node = (BoxNode){bounds, (uint32_t)first, (uint32_t)count};
        return;
    }
    size_t lower = depth < FREE_DEPTH ? cut_places(places, count) : 0;
    lower = lower > 0 && lower < count ? lower : count / 2;
    BoxNode *children = &tree->nodes.items[tree->nodes.count];
    tree->nodes.count += 2;
    build_node(building, &children[0], first, lower, depth + 1);
    build_node(building, &children[1], first + lower, count - lower, depth + 1);
    *node = (BoxNode){children[0].bounds, (uint32_t)(children - tree->nodes.items), 0};
    aabb_widen(&node->bounds, children[1].bounds.low, children[1].bounds.high);
}

bool box_tree_build(BoxTree *tree, const BoxItem *items, size_t count, int leaf_size, Report *report)
{
    tree->nodes.count = tree->order.count = 0;
    if (!ARRAY_RESERVE(tree->nodes, 2 * count, report) || !ARRAY_RESIZE(tree->order, count, report))
        return false;
    for (size_t i = 0; i < count; i++) {
        const float *low = items[i].bounds.low, *high = items[i].bounds.high;
        tree->order.items[i] = (BoxPlace){{low[0] + high[0], low[1] + high[1], low[2] + high[2]}, (uint32_t)i};
    }
    tree->nodes.count = count > 0;
    if (count)
        build_node(&(Building){tree, items, (size_t)leaf_size}, tree->nodes.items, 0, count, 0);
    return true;
}

void box_tree_free(BoxTree *tree)
{
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->order);
}
