// Each node is cut at the middle of its items' centres, along their longest side. That is far quicker to build than a
// tree by surface areas, and a frame has too few rays to repay a better one.
#include "trace/box_tree.h"

// Deeper than this, nodes are halved by count, which bounds the depth however the items crowd.
enum { FREE_DEPTH = BOX_TREE_DEPTH - 32 };

static float twice_centre(const BoxItem *item, int axis)
{
    return item->bounds.low[axis] + item->bounds.high[axis];
}

// Moves the lower items to the front, and returns their number.
static size_t cut_items(BoxItem *items, size_t count)
{
    Aabb centres = EMPTY_AABB;
    for (size_t i = 0; i < count; i++) {
        const float centre[3] = {twice_centre(&items[i], 0), twice_centre(&items[i], 1), twice_centre(&items[i], 2)};
        aabb_widen(&centres, centre, centre);
    }
    Vec3 size = aabb_size(&centres);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const float middle = centres.low[axis] / 2 + centres.high[axis] / 2;
    size_t lower = 0;
    for (size_t i = 0; i < count; i++) { // without a branch, which would be mispredicted half of the time
        BoxItem item = items[i];
        items[i] = items[lower];
        items[lower] = item;
        lower += twice_centre(&item, axis) < middle;
    }
    return lower;
}

typedef struct Building {
    BoxTree *tree;
    BoxItem *items;
    size_t leaf_size;
} Building;

// NOLINTNEXTLINE(misc-no-recursion)
static void build_node(const Building *building, BoxNode *node, size_t first, size_t count, int depth)
{
    BoxTree *tree = building->tree;
    BoxItem *items = building->items + first;
    *node = (BoxNode){EMPTY_AABB, (uint32_t)first, (uint32_t)count};
    if (count <= building->leaf_size) {
        for (size_t i = 0; i < count; i++) {
            aabb_widen(&node->bounds, items[i].bounds.low, items[i].bounds.high);
            tree->order.items[first + i] = items[i].number;
        }
        return;
    }
    size_t lower = depth < FREE_DEPTH ? cut_items(items, count) : 0;
    lower = lower > 0 && lower < count ? lower : count / 2;
    node->first = (uint32_t)tree->nodes.count;
    node->count = 0;
    tree->nodes.count += 2;
    BoxNode *children = &tree->nodes.items[node->first];
    build_node(building, &children[0], first, lower, depth + 1);
    build_node(building, &children[1], first + lower, count - lower, depth + 1);
    node->bounds = children[0].bounds;
    aabb_widen(&node->bounds, children[1].bounds.low, children[1].bounds.high);
}

bool box_tree_build(BoxTree *tree, BoxItem *items, size_t count, int leaf_size, Report *report)
{
    tree->nodes.count = tree->order.count = 0;
    if (!ARRAY_RESERVE(tree->nodes, 2 * count, report) || !ARRAY_RESIZE(tree->order, count, report))
        return false;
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
