#include "raster/visibility_kernel.h"

#include "raster/coverage_kernel.h"
#include "raster/cull_kernel.h"

SIMD_INLINE vfloat3 load_columns(const float columns[3][CLUSTER_MESHLETS], unsigned first)
{
    return vf3_load(columns[0] + first, columns[1] + first, columns[2] + first);
}

// Whether every triangle of each meshlet shows the eye its back.
SIMD_INLINE vmask faces_away(const Target *target, const Cluster *cluster, unsigned first, const Boxes *boxes)
{
    vfloat3 axis = load_columns(cluster->cone_axis, first), eye = vf3_splat(target->surface->eye);
    vfloat cutoff = vf_load(cluster->cone_cutoff + first);
    if (target->tile->view->orthographic)
        return vf_less(cutoff, vf3_dot(eye, axis));
    vfloat3 ray = vf3_sub(boxes->centre, eye);
    vfloat radius = vf_sqrt(vf3_dot(boxes->extent, boxes->extent));
    return vf_less(vf_fma(cutoff, vf_sqrt(vf3_dot(ray, ray)), radius), vf3_dot(ray, axis));
}

// Returns a bit for each meshlet that may show in the tile.
static unsigned cull_meshlets(const Target *target, const Cluster *cluster, BoundsList *list)
{
    const Tile *tile = target->tile;
    Rect window = {tile->left, tile->top, tile->left + tile->width, tile->top + tile->height};
    unsigned visible = 0;
    for (unsigned first = 0; first < cluster->meshlet_count; first += LANES) {
        Boxes boxes = {load_columns(cluster->centre, first), load_columns(cluster->extent, first)};
        BoxBounds bounds = bound_boxes(tile->view, target->surface->draw->to_screen, &boxes, window);
        if (!target->surface->material->two_sided)
            bounds.visible = vm_and_not(bounds.visible, faces_away(target, cluster, first, &boxes));
        store_bounds(list, first, &bounds);
        visible |= vm_bits(bounds.visible) << first;
    }
    return visible & ((1U << cluster->meshlet_count) - 1);
}

// Each meshlet's place is the number that come before it, which takes no branches to find.
static void sort_near_first(const BoundsList *list, unsigned count, unsigned visible, uint8_t order[CLUSTER_MESHLETS])
{
    FOR_EACH_LANE (meshlet, visible) {
        unsigned nearer = 0, as_near = 0;
        vfloat distance = vf_splat(list->distance[meshlet]);
        for (unsigned first = 0; first < count; first += LANES) {
            nearer |= vm_bits(vf_less(vf_load(list->distance + first), distance)) << first;
            as_near |= vm_bits(vf_equal(vf_load(list->distance + first), distance)) << first;
        }
        order[__builtin_popcount((nearer | (as_near & ((1U << meshlet) - 1))) & visible)] = (uint8_t)meshlet;
    }
}

static void draw_meshlet(const Target *target, const Meshlets *meshlets, const Meshlet *meshlet)
{
    const float *x = meshlets->positions.items + 3 * (size_t)meshlet->first_vertex;
    size_t count = meshlet->vertex_count;
    Patch patch = {x,
                   x + count,
                   x + 2 * count,
                   meshlets->triangles.items + meshlet->first_triangle,
                   meshlets->triangle_numbers.items + meshlet->first_triangle,
                   meshlet->vertex_count,
                   meshlet->triangle_count};
    KERNEL(draw_patch)(target, &patch);
}

static void draw_cluster(Tile *tile, const Draw *draw, const Cluster *cluster, HoleQueue *holes)
{
    int32_t index = tile_find_surface(tile, draw, cluster->material);
    const Surface *surface = &tile->surfaces.items[index];
    Target target = {tile, surface, index, surface->material->opacity_map ? holes : NULL};

    BoundsList list = {0};
    uint8_t order[CLUSTER_MESHLETS] = {0};
    unsigned visible = cull_meshlets(&target, cluster, &list);
    sort_near_first(&list, cluster->meshlet_count, visible, order);
    for (int i = 0; i < __builtin_popcount(visible); i++)
        if (!KERNEL(tile_hides)(tile, bounds_rect(&list, order[i]), view_nearness(tile->view, list.distance[order[i]])))
            draw_meshlet(&target, &draw->model->meshlets, &cluster->meshlets[order[i]]);
    if (holes->count)
        KERNEL(flush_holes)(&target);
}

void KERNEL(find_visibility)(Tile *tile, const Bins *bins, size_t index)
{
    tile_begin(tile, bins, index);
    KERNEL(tile_clear)(tile);
    HoleQueue holes = {0};
    for (size_t i = 0; i < tile->queue.count; i++) {
        const BinEntry *entry = &bins->entries.items[(uint32_t)tile->queue.items[i]];
        Rect rect = {entry->left, entry->top, entry->right, entry->bottom};
        if (KERNEL(tile_hides)(tile, rect, view_nearness(tile->view, entry->distance)))
            continue;
        const Draw *draw = &bins->draws.items[entry->draw];
        draw_cluster(tile, draw, &draw->model->meshlets.clusters.items[entry->cluster], &holes);
    }
}
