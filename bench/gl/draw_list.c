#include "draw_list.h"

#include "raster/plant_detail.h"
#include "raster/terrain_detail.h"

#include <stdlib.h>

void draw_list_rank(const DrawList *list, const Bounds *bounds, size_t index, Ranked *ranking, size_t *count)
{
    if (frustum_meets(&list->frustum, bounds))
        ranking[(*count)++] = (Ranked){vec3_dot(list->view.to_screen.row[2], bounds->centre), index};
}

static int compare_depths(const void *a, const void *b)
{
    const Ranked *left = a, *right = b;
    if (left->depth != right->depth)
        return left->depth < right->depth ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

void sort_nearest_first(Ranked *ranking, size_t count)
{
    if (count > 1)
        qsort(ranking, count, sizeof *ranking, compare_depths);
}

static bool add_receiver(DrawList *list, const Bounds *bounds, int sun, Report *report)
{
    return list->for_shadows || ARRAY_PUSH(list->receivers, ((Receiver){*bounds, sun}), report);
}

// `instance` is NULL for a plant.
static bool add_copy(DrawList *list, size_t prop_index, const Affine *from_mesh, const Instance *instance, bool is_near,
                     Report *report)
{
    size_t index = 2 * prop_index + (mat3_determinant(&from_mesh->linear) < 0);
    Bucket *bucket = &list->buckets.items[index];
    bucket->near_count += is_near;
    Copy copy = {.takes_sun = !instance || instance->external_heating ? 1.0F : 0.0F};
    bucket->indoors |= copy.takes_sun == 0;
    affine_to_rows(from_mesh, copy.to_world);
    HeatSource sources[BOLO_HEAT_SOURCES];
    if (instance)
        world_heat(&list->stage->world, instance, sources);
    for (int source = 0; instance && source < BOLO_HEAT_SOURCES; source++) {
        HeatSource heat = sources[source];
        copy.heat[source] = heat.kind == HEAT_UNSET ? 0 : heat.value;
        copy.heat_is_temperature[source] = heat.kind == HEAT_TEMPERATURE;
        bucket->heated |= heat.kind != HEAT_UNSET;
    }
    if (instance)
        vec3_to_floats(instance_scale(instance), copy.scale);

    const Prop *prop = &list->stage->props.items[prop_index];
    for (size_t i = 0; i < prop->suns.count; i++) {
        Bounds bounds = bounds_mapped(from_mesh, bounds_of_box(&prop->mesh.model->meshlets.box));
        if (!add_receiver(list, &bounds, prop->suns.items[i], report))
            return false;
    }
    return (bucket->copies.count || ARRAY_PUSH(list->filled, index, report)) &&
           ARRAY_PUSH(bucket->copies, copy, report);
}

static bool add_objects(DrawList *list, Report *report)
{
    const GlStage *stage = list->stage;
    if (!ARRAY_RESERVE(list->ranking, stage->placed.count, report))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < stage->placed.count; i++) {
        Bounds bounds = bounds_from(&stage->placed.items[i].bounds, list->view.eye);
        if (stage->placed.items[i].visible)
            draw_list_rank(list, &bounds, i, list->ranking.items, &count);
    }
    sort_nearest_first(list->ranking.items, count);
    for (size_t i = 0; i < count; i++) {
        size_t index = list->ranking.items[i].index;
        const Placed *placed = &stage->placed.items[index];
        Affine from_mesh = {placed->to_world.linear, vec3_sub(placed->to_world.offset, list->view.eye)};
        if (!add_copy(list, placed->prop, &from_mesh, world_instance(&stage->world, index), i < NEAR_COPIES, report))
            return false;
    }
    return true;
}

typedef struct PlantWalk {
    DrawList *list;
    const Plants *plants;
    size_t first_prop;
    Vec3 eye; // in the terrain's frame
    bool fades;
} PlantWalk;

static bool add_plant(const PlantWalk *walk, size_t index, Report *report)
{
    const Plant *plant = &walk->plants->plants.items[index];
    PlantPiece pieces[MAX_PLANT_PIECES];
    int count =
        plant_pieces(&walk->list->view, walk->eye, &walk->plants->species[plant->species], plant, walk->fades, pieces);
    size_t first = walk->first_prop + (size_t)plant->species * MAX_PLANT_PARTS;
    for (int k = 0; k < count; k++)
        if (!add_copy(walk->list, first + (size_t)pieces[k].part, &pieces[k].from_mesh, NULL, false, report))
            return false;
    return true;
}

static bool add_plant_group(const PlantWalk *walk, int level, size_t index, Report *report) // NOLINT(misc-no-recursion)
{
    const BoxGroup *group = &walk->plants->groups.items[walk->plants->level_start[level] + index];
    Ranked ranking[PLANT_GROUP];
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        Bounds bounds = {vec3_sub((Vec3){group->centre[0][i], group->centre[1][i], group->centre[2][i]}, walk->eye),
                         {group->extent[0][i], group->extent[1][i], group->extent[2][i]}};
        draw_list_rank(walk->list, &bounds, index * PLANT_GROUP + i, ranking, &count);
    }
    sort_nearest_first(ranking, count);
    for (size_t i = 0; i < count; i++)
        if (!(level ? add_plant_group(walk, level - 1, ranking[i].index, report)
                    : add_plant(walk, ranking[i].index, report)))
            return false;
    return true;
}

static bool add_plants(const PlantWalk *walk, Report *report)
{
    return !walk->plants->level_count || add_plant_group(walk, walk->plants->level_count - 1, 0, report);
}

// `indices` has room for the mesh's triangles.
static bool add_patch(DrawList *list, const NodeMesh *mesh, uint32_t *indices, size_t *index_count, Report *report)
{
    size_t first = list->ground_vertices.count;
    if (!ARRAY_RESERVE(list->ground_vertices, first + NODE_VERTICES, report))
        return false;
    for (int i = 0; i < mesh->vertex_count; i++)
        list->ground_vertices.items[list->ground_vertices.count++] = (Point){{mesh->x[i], mesh->y[i], mesh->z[i]}};
    for (int i = 0; i < mesh->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            indices[(*index_count)++] = (uint32_t)first + mesh->triangles[i].corner[k];
    return true;
}

#define ADD_PATCH(list, mesh, indices, report)                                       \
    (ARRAY_RESERVE(indices, (indices).count + (size_t)3 * NODE_TRIANGLES, report) && \
     add_patch(list, mesh, (indices).items, &(indices).count, report))

static Bounds node_bounds(const TerrainView *view, NodePlace node)
{
    Box box = terrain_node_box(view, node);
    return bounds_of_box(&box);
}

static bool add_ground(DrawList *list, const TerrainView *view, Bounds bounds, const NodeMesh *mesh, Report *report)
{
    const GlStage *stage = list->stage;
    Vec3 centre = vec3_add(bounds.centre, view->eye);
    bool has_dirt = stage->ground.features & 1U << FEATURE_SHOWS_DIRT;
    bool has_road = !list->for_shadows &&
                    ground_has_road(&stage->ground, vec3_sub(centre, bounds.extent), vec3_add(centre, bounds.extent));
    return ADD_PATCH(list, mesh, list->ground_indices[has_road], report) &&
           (!has_dirt || add_receiver(list, &bounds, stage->ground_suns[0], report)) &&
           (!has_road || add_receiver(list, &bounds, stage->ground_suns[1], report));
}

static bool add_node(DrawList *list, const TerrainView *view, NodePlace node, NodeMesh *mesh, Report *report)
{
    terrain_node_mesh(view, node, mesh);
    return add_ground(list, view, node_bounds(view, node), mesh, report);
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool add_nodes(DrawList *list, const TerrainView *view, const NodePlace *nodes, int node_count, NodeMesh *mesh,
                      Report *report)
{
    Ranked ranking[4];
    size_t count = 0;
    for (int i = 0; i < node_count; i++) {
        Bounds bounds = node_bounds(view, nodes[i]);
        if (!view->casts_only || terrain_node_may_cast(view, nodes[i]))
            draw_list_rank(list, &bounds, (size_t)i, ranking, &count);
    }
    sort_nearest_first(ranking, count);
    for (size_t i = 0; i < count; i++) {
        NodePlace node = nodes[ranking[i].index], children[4];
        if (!(terrain_node_splits(view, node)
                  ? add_nodes(list, view, children, terrain_children(view->terrain, node, children), mesh, report)
                  : add_node(list, view, node, mesh, report)))
            return false;
    }
    return true;
}

static bool add_pavements(DrawList *list, const TerrainView *view, NodeMesh *mesh, Report *report)
{
    const Model *pavements = view->terrain->pavements;
    for (size_t i = 0; pavements && i < pavements->meshlets.clusters.count; i++) {
        const Cluster *cluster = &pavements->meshlets.clusters.items[i];
        for (size_t k = 0; k < cluster->meshlet_count && (!list->for_shadows || cluster->material == PAVEMENT_TOP);
             k++) {
            Bounds bounds = {
                vec3_sub((Vec3){cluster->centre[0][k], cluster->centre[1][k], cluster->centre[2][k]}, view->eye),
                {cluster->extent[0][k], cluster->extent[1][k], cluster->extent[2][k]}};
            if (!frustum_meets(&list->frustum, &bounds))
                continue;
            terrain_pavement_mesh(view, cluster->meshlets[k], mesh);
            if (!add_ground(list, view, bounds, mesh, report))
                return false;
        }
    }
    return true;
}

static bool add_landscape(DrawList *list, const Landscape *landscape, Report *report)
{
    TerrainView view = terrain_view(landscape->terrain, &list->view, list->for_shadows);
    PlantWalk tufts = {list, list->stage->scenery.tufts.plants, list->stage->first_tuft_prop, view.eye,
                       !list->for_shadows};
    const Plants *in_season = list->stage->world.trees;
    size_t first_species = (size_t)(in_season->species - landscape->trees.species);
    PlantWalk trees = {list, in_season, list->stage->first_tree_prop + first_species * MAX_PLANT_PARTS, view.eye,
                       false};
    bool with_tufts = !list->for_shadows || view_gets_tuft_shadows(&list->view);
    NodeMesh mesh;
    node_mesh_init(&mesh);
    NodePlace root = root_place(landscape->terrain);
    return (!with_tufts || add_plants(&tufts, report)) && add_plants(&trees, report) &&
           add_nodes(list, &view, &root, 1, &mesh, report) && add_pavements(list, &view, &mesh, report) &&
           (list->for_shadows || !terrain_water_mesh(&view, &mesh) ||
            ADD_PATCH(list, &mesh, list->water_indices, report));
}

bool draw_list_fill(DrawList *list, const GlStage *stage, const View *view, bool for_shadows, Report *report)
{
    list->stage = stage;
    list->view = *view;
    list->for_shadows = for_shadows;
    list->frustum = frustum_of_view(view, for_shadows);
    while (list->filled.count) {
        Bucket *bucket = &list->buckets.items[list->filled.items[--list->filled.count]];
        bucket->copies.count = bucket->near_count = 0;
        bucket->heated = bucket->indoors = false;
    }
    while (list->buckets.count < 2 * stage->props.count)
        if (!ARRAY_PUSH(list->buckets, (Bucket){0}, report))
            return false;
    list->ground_vertices.count = list->ground_indices[0].count = list->ground_indices[1].count = 0;
    list->water_indices.count = list->receivers.count = 0;
    const Landscape *landscape = stage->scene->landscape;
    return add_objects(list, report) && (!landscape || add_landscape(list, landscape, report));
}

void draw_list_free(DrawList *list)
{
    for (size_t i = 0; i < list->buckets.count; i++)
        ARRAY_FREE(list->buckets.items[i].copies);
    ARRAY_FREE(list->buckets);
    ARRAY_FREE(list->filled);
    ARRAY_FREE(list->ground_vertices);
    ARRAY_FREE(list->ground_indices[0]);
    ARRAY_FREE(list->ground_indices[1]);
    ARRAY_FREE(list->water_indices);
    ARRAY_FREE(list->receivers);
    ARRAY_FREE(list->ranking);
}
