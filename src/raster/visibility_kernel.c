// A visibility buffer keeps only depth, surface and triangle, and leaves shading for later: Burns and Hunt, "The
// Visibility Buffer" (2013). Everything is drawn near first, and a box that lies behind what is already there is
// skipped, after Greene, Kass and Miller, "Hierarchical Z-Buffer Visibility" (1993).
#include "raster/visibility_kernel.h"

#include "raster/cull_kernel.h"
#include "raster/plant_detail.h"
#include "raster/terrain_detail.h"

// ---- Binning --------------------------------------------------------------------------------------------------------

// A model with more has its whole box tested first. Not LANES, so that every back end fills the same bins.
enum { FEW_CLUSTERS = 8 };

static void add_to_tiles(Bins *bins, BinWorker *worker, BinEntry entry, Rect rect)
{
    int size = bins->tile_size, shift = __builtin_ctz((unsigned)size);
    for (int row = rect.top >> shift; row <= (rect.bottom - 1) >> shift; row++) {
        entry.top = (uint8_t)max_int(rect.top - row * size, 0);
        entry.bottom = (uint8_t)min_int(rect.bottom - row * size, size);
        for (int column = rect.left >> shift; column <= (rect.right - 1) >> shift; column++) {
            size_t index = slice_take(&worker->entries, &bins->entries_taken);
            if (index >= bins->entries.capacity)
                continue;
            BinList *list = &worker->lists[row * bins->columns + column];
            entry.left = (uint8_t)max_int(rect.left - column * size, 0);
            entry.right = (uint8_t)min_int(rect.right - column * size, size);
            entry.next = list->first;
            bins->entries.items[index] = entry;
            *list = (BinList){(uint32_t)index, list->count + 1};
        }
    }
}

void per_isa(bin_draw)(Bins *bins, BinWorker *worker, const DrawCall *draw)
{
    const View *view = &bins->view;
    const Meshlets *meshlets = &draw->model->meshlets;
    Rect screen = {0, 0, view->width, view->height};
    size_t count = meshlets->clusters.count, slot = SIZE_MAX;
    if (count > FEW_CLUSTERS && !box_may_show(view, draw->to_screen, &meshlets->box, screen))
        return;
    for (size_t first = 0; first < count; first += LANES) {
        BoundsList list;
        unsigned visible = cull_clusters(view, draw->to_screen, meshlets, first, screen, &list);
        if (!visible)
            continue;
        if (slot == SIZE_MAX) {
            slot = slice_take(&worker->draws, &bins->draws_taken);
            if (slot < bins->draws.capacity)
                bins->draws.items[slot] = *draw;
        }
        FOR_EACH_LANE (lane, visible) {
            BinEntry entry = {.draw = (uint32_t)slot,
                              .cluster = (uint32_t)(first + lane),
                              .distance = list.distance[lane],
                              .middle = list.middle[lane]};
            add_to_tiles(bins, worker, entry, bounds_rect(&list, lane));
        }
    }
}

// ---- Walking a tree of boxes ----------------------------------------------------------------------------------------

// The children of one node that may show.
typedef struct Walk {
    BoundsList bounds;
    uint8_t order[WALK_WIDTH];
    int next, count;
} Walk;

// Starts a walk over those of `count` boxes that have a bit in `wanted`.
SIMD_APART void walk_begin(Walk *walk, const Tile *tile, const float to_screen[3][4], const float centre[3][WALK_WIDTH],
                           const float extent[3][WALK_WIDTH], unsigned count, unsigned wanted)
{
    unsigned visible = 0;
    int32_t keys[WALK_WIDTH] = {0}; // the distances as integers, made distinct
    for (unsigned first = 0; first < count; first += LANES) {
        Boxes boxes = {load_columns(centre, first), load_columns(extent, first)};
        BoxBounds bounds = bound_boxes(tile->view, to_screen, &boxes, tile_window(tile));
        store_bounds(&walk->bounds, first, &bounds);
        visible |= vm_bits(bounds.visible) << first;
        vint bits = vf_bits(bounds.middle);
        vi_store(keys + first, ((bits ^ (bits >> 31 & INT32_MAX)) & -WALK_WIDTH) | (vi_lane_numbers() + (int)first));
    }
    visible &= wanted & ((1U << count) - 1);
    walk->next = 0;
    walk->count = __builtin_popcount(visible);

    // Each box's place is the number that come before it, which takes no branches to find.
    FOR_EACH_LANE (box, visible) {
        unsigned nearer = 0;
        UNROLL
        for (unsigned first = 0; first < WALK_WIDTH; first += LANES)
            nearer |= vm_bits(vi_less(vi_load(keys + first), vi_splat(keys[box]))) << first;
        walk->order[__builtin_popcount(nearer & visible)] = (uint8_t)box;
    }
}

// The next box that what has been drawn so far does not hide, or -1.
SIMD_INLINE int walk_next(Walk *walk, Tile *tile)
{
    while (walk->next < walk->count) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): walk_begin gives each visible box its own place
        unsigned box = walk->order[walk->next++];
        if (!tile_hides(tile, bounds_rect(&walk->bounds, box), view_nearness(tile->view, walk->bounds.distance[box])))
            return (int)box;
    }
    return -1;
}

// ---- Models ---------------------------------------------------------------------------------------------------------

// A bit for each meshlet, unless its normal cone shows that all its triangles face away.
static unsigned facing_meshlets(const Target *target, const Cluster *cluster)
{
    Affine to_screen = affine_from_rows(target->draw->to_screen), to_mesh = affine_inverse(&to_screen);
    bool orthographic = target->tile->view->orthographic;
    float eye[3]; // in the mesh's space; for an orthographic view, the direction that it looks in
    vec3_to_floats(orthographic ? vec3_normalize(mat3_apply(&to_mesh.linear, (Vec3){0, 0, 1})) : to_mesh.offset, eye);

    unsigned away = 0;
    for (unsigned first = 0; first < cluster->meshlet_count; first += LANES) {
        vfloat3 ray = vf3_splat(eye), extent = load_columns(cluster->extent, first);
        vfloat cutoff = vf_load(cluster->cone_cutoff + first);
        if (!orthographic) {
            ray = vf3_sub(load_columns(cluster->centre, first), ray);
            cutoff = vf_fma(cutoff, vf_sqrt(vf3_dot(ray, ray)), vf_sqrt(vf3_dot(extent, extent)));
        }
        away |= vm_bits(vf_less(cutoff, vf3_dot(ray, load_columns(cluster->cone_axis, first)))) << first;
    }
    return ~away;
}

SIMD_INLINE void prefetch_meshlet(const Meshlets *meshlets, const Meshlet *meshlet)
{
    prefetch(meshlets->positions.items + 3 * (size_t)meshlet->first_vertex, sizeof(float[3][MESHLET_VERTICES]));
    prefetch(meshlets->triangles.items + meshlet->first_triangle, sizeof(MeshletTriangle[MESHLET_TRIANGLES]));
    prefetch(meshlets->triangle_numbers.items + meshlet->first_triangle, sizeof(uint32_t[MESHLET_TRIANGLES]));
}

static void draw_meshlet(const Target *target, const Meshlet *meshlet)
{
    const Meshlets *meshlets = &target->draw->model->meshlets;
    const float *x = meshlets->positions.items + 3 * (size_t)meshlet->first_vertex;
    size_t count = meshlet->vertex_count;
    Patch patch = {x,
                   x + count,
                   x + 2 * count,
                   meshlets->triangles.items + meshlet->first_triangle,
                   meshlets->triangle_numbers.items + meshlet->first_triangle,
                   meshlet->vertex_count,
                   meshlet->triangle_count};
    per_isa(draw_patch)(target, &patch);
}

SIMD_INLINE void draw_meshlets(const Target *target, const Cluster *cluster)
{
    if (cluster->meshlet_count == 1) { // whose box the caller has tested
        draw_meshlet(target, &cluster->meshlets[0]);
        return;
    }
    const Model *model = target->draw->model;
    Walk walk;
    walk_begin(&walk, target->tile, target->draw->to_screen, cluster->centre, cluster->extent, cluster->meshlet_count,
               target->two_sided ? ~0U : facing_meshlets(target, cluster));
    const bool is_large = mesh_outgrows_caches(&model->mesh);
    for (int meshlet; (meshlet = walk_next(&walk, target->tile)) >= 0;) {
        if (is_large && walk.next < walk.count)
            prefetch_meshlet(&model->meshlets, &cluster->meshlets[walk.order[walk.next]]);
        draw_meshlet(target, &cluster->meshlets[meshlet]);
    }
}

void per_isa(draw_cluster)(Tile *tile, const DrawCall *draw, const Cluster *cluster)
{
    const Material *material = &draw->materials[cluster->material];
    Target target = make_target(tile, draw, tile->depth_only ? 0 : tile_find_surface(tile, draw, cluster->material));
    target.two_sided = material->two_sided || tile->depth_only;
    if (material->opacity_map) {
        target.mode = WRITE_FILTERED;
        target.material = material;
    }

    draw_meshlets(&target, cluster);
}

void per_isa(draw_model)(Tile *tile, const DrawCall *draw)
{
    const Meshlets *meshlets = &draw->model->meshlets;
    size_t count = meshlets->clusters.count;
    if (count <= 2) { // not worth culling
        for (size_t i = 0; i < count; i++)
            per_isa(draw_cluster)(tile, draw, &meshlets->clusters.items[i]);
        return;
    }
    for (size_t first = 0; first < count; first += LANES) {
        BoundsList list;
        FOR_EACH_LANE (lane, cull_clusters(tile->view, draw->to_screen, meshlets, first, tile_window(tile), &list))
            if (!tile_hides(tile, bounds_rect(&list, lane), view_nearness(tile->view, list.distance[lane])))
                per_isa(draw_cluster)(tile, draw, &meshlets->clusters.items[first + lane]);
    }
}

// ---- Plants ---------------------------------------------------------------------------------------------------------

typedef struct PlantWalk {
    Tile *tile;
    Planting planting;
    Vec3 eye;              // in the terrain's frame
    float to_screen[3][4]; // from that frame
    uint32_t first_order;
    bool fades, keeps_apart;
} PlantWalk;

static bool looks_alike_everywhere(const DrawCall *draw)
{
    for (size_t i = 0; i < draw->model->materials->specs.count; i++)
        if (!material_is_uniform(&draw->materials[i]))
            return false;
    return true;
}

// `number` is the piece's own among those of all the plants.
SIMD_INLINE void draw_piece(const PlantWalk *walk, const Plant *plant, const PlantPiece *piece, uint32_t number,
                            DrawCall *draw)
{
    const PlantDetail *detail = &walk->planting.plants->species[plant->species].details[piece->part];
    draw->model = detail->model;
    draw->materials = walk->planting.materials[detail->is_solid];
    Affine to_screen = affine_mul(&(Affine){.linear = walk->tile->view->to_screen}, &piece->from_mesh);
    affine_to_rows(&to_screen, draw->to_screen);
    // Draws with one order share their surfaces, which makes a whole wood a few surfaces to shade.
    enum { SHARED_ORDERS = 1 << 12 };
    draw->order = walk->first_order + (walk->tile->depth_only || (!walk->keeps_apart && looks_alike_everywhere(draw))
                                           ? plant->species * MAX_PLANT_PARTS + (uint32_t)piece->part
                                           : SHARED_ORDERS + number);
    per_isa(draw_model)(walk->tile, draw);
}

SIMD_APART void draw_sprays(const PlantWalk *walk, const Plant *plant, const PlantSight *sight,
                            const float to_screen[3][4], uint32_t first_number)
{
    const Species *species = &walk->planting.plants->species[plant->species];
    const BoxGroup *top = &species->sprays->top;
    Walk groups, sprays;
    walk_begin(&groups, walk->tile, to_screen, top->centre, top->extent, top->count, ~0U);
    for (int g; (g = walk_next(&groups, walk->tile)) >= 0;) {
        const BoxGroup *group = &species->sprays->groups[g];
        walk_begin(&sprays, walk->tile, to_screen, group->centre, group->extent, group->count, ~0U);
        for (int k; (k = walk_next(&sprays, walk->tile)) >= 0;) {
            const int index = g * PLANT_GROUP + k;
            PlantPiece pieces[2];
            DrawCall draw;
            for (int i = spray_pieces(walk->tile->view, species, sight, index, pieces); i-- > 0;)
                draw_piece(walk, plant, &pieces[i], first_number + (uint32_t)(2 * index + i), &draw);
        }
    }
}

static void draw_plant(const PlantWalk *walk, uint32_t index)
{
    const Plant *plant = &walk->planting.plants->plants.items[index];
    const Species *species = &walk->planting.plants->species[plant->species];
    PlantSight sight;
    if (!plant_sight(walk->tile->view, walk->eye, species, plant, walk->fades, &sight))
        return;
    const PlantPiece whole = plant_main_piece(&sight);
    const uint32_t number = species->sprays ? index * MAX_PLANT_PIECES : index;
    DrawCall draw;
    draw_piece(walk, plant, &whole, number, &draw);
    if (sight.is_in_pieces)
        draw_sprays(walk, plant, &sight, ((const DrawCall *)&draw)->to_screen, number + 1);
}

static void draw_group(const PlantWalk *walk, int level, uint32_t index) // NOLINT(misc-no-recursion)
{
    const Plants *plants = walk->planting.plants;
    const BoxGroup *group = &plants->groups.items[plants->level_start[level] + index];
    Walk boxes;
    walk_begin(&boxes, walk->tile, walk->to_screen, group->centre, group->extent, group->count, ~0U);
    for (int k = 0; k < boxes.count; k++) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): as in walk_next
        size_t child = (size_t)index * PLANT_GROUP + boxes.order[k];
        if (level > 0)
            prefetch(&plants->groups.items[plants->level_start[level - 1] + child], sizeof(BoxGroup));
        else
            __builtin_prefetch(&plants->plants.items[child]);
    }
    for (int i; (i = walk_next(&boxes, walk->tile)) >= 0;) {
        if (walk->fades && boxes.bounds.distance[i] > 2 * TUFT_RANGE)
            continue;
        if (level > 0)
            draw_group(walk, level - 1, index * PLANT_GROUP + (uint32_t)i);
        else
            draw_plant(walk, index * PLANT_GROUP + (uint32_t)i);
    }
}

static void draw_all(PlantWalk *walk, const Planting *planting, uint32_t first_order, bool fades)
{
    const Plants *plants = planting->plants;
    walk->planting = *planting;
    walk->first_order = first_order;
    walk->fades = fades;
    if (plants->level_count)
        draw_group(walk, plants->level_count - 1, 0);
}

void per_isa(draw_plants)(Tile *tile, const Scenery *scenery, bool with_tufts)
{
    Vec3 corner = {scenery->terrain->corner[0], scenery->terrain->corner[1], 0};
    PlantWalk walk = {tile, .eye = vec3_sub(tile->view->eye, corner), .keeps_apart = scenery->keeps_plants_apart};
    view_place(tile->view, &(Affine){MAT3_IDENTITY, corner}, walk.to_screen);
    if (with_tufts)
        draw_all(&walk, &scenery->tufts, TUFTS_ORDER, !tile->depth_only);
    draw_all(&walk, &scenery->trees, TREES_ORDER, false);
}

// ---- Terrain --------------------------------------------------------------------------------------------------------

_Static_assert((int)NODE_VERTICES <= MAX_PATCH_VERTICES && (int)NODE_TRIANGLES <= MAX_PATCH_TRIANGLES,
               "a node is one patch");

typedef struct TerrainWalk {
    TerrainView view;
    Target target;
    NodeMesh mesh;
    uint32_t numbers[NODE_TRIANGLES];
} TerrainWalk;

// Where the ground is to be shaded as a GPU does it, triangle by triangle.
SIMD_INLINE bool numbers_ground_triangles(const Tile *tile)
{
    return IS_PEELING(tile) || (HAS_LEEWAY(tile) && tile->leeway->grid);
}

static void draw_mesh(TerrainWalk *walk, int32_t number)
{
    const NodeMesh *mesh = &walk->mesh;
    const bool counts_up = numbers_ground_triangles(walk->target.tile) && is_node_triangle(number);
    for (int i = 0; i < NODE_TRIANGLES; i += LANES)
        vi_store(walk->numbers + i, counts_up ? vi_lane_numbers() + number + i : vi_splat(number));
    Patch patch = {mesh->x, mesh->y, mesh->z, mesh->triangles, walk->numbers, mesh->vertex_count, mesh->triangle_count};
    per_isa(draw_patch)(&walk->target, &patch);
}

static void draw_nodes(TerrainWalk *walk, const NodePlace *nodes, int count) // NOLINT(misc-no-recursion)
{
    float centre[3][WALK_WIDTH] = {{0}}, extent[3][WALK_WIDTH] = {{0}};
    unsigned wanted = 0;
    for (int i = 0; i < count; i++) {
        if (walk->view.casts_only && !terrain_node_may_cast(&walk->view, nodes[i]))
            continue;
        wanted |= 1U << i;
        Box box = terrain_node_box(&walk->view, nodes[i]);
        for (int axis = 0; axis < 3; axis++) {
            centre[axis][i] = box.centre[axis];
            extent[axis][i] = box.extent[axis];
        }
    }
    Walk boxes;
    walk_begin(&boxes, walk->target.tile, walk->target.draw->to_screen, (const float(*)[WALK_WIDTH])centre,
               (const float(*)[WALK_WIDTH])extent, (unsigned)count, wanted);
    for (int i; (i = walk_next(&boxes, walk->target.tile)) >= 0;) {
        if (terrain_node_splits(&walk->view, nodes[i])) {
            NodePlace children[4];
            draw_nodes(walk, children, terrain_children(walk->view.terrain, nodes[i], children));
        } else {
            terrain_node_mesh(&walk->view, nodes[i], &walk->mesh);
            draw_mesh(walk, numbers_ground_triangles(walk->target.tile) ? first_triangle_number(nodes[i])
                                                                        : node_number(nodes[i]));
        }
    }
}

static void draw_pavements(Tile *tile, const Terrain *terrain)
{
    DrawCall draw = {.model = terrain->pavements, .order = GROUND_ORDER};
    view_place(tile->view, &(Affine){MAT3_IDENTITY, {terrain->corner[0], terrain->corner[1], 0}}, draw.to_screen);
    const Target target = make_target(tile, &draw, GROUND_SURFACE);
    const Meshlets *meshlets = &terrain->pavements->meshlets;
    for (size_t first = 0; first < meshlets->clusters.count; first += LANES) {
        BoundsList list;
        FOR_EACH_LANE (lane,
                       cull_clusters(tile->view, target.draw->to_screen, meshlets, first, tile_window(tile), &list)) {
            const Cluster *cluster = &meshlets->clusters.items[first + lane];
            if (!tile->depth_only || cluster->material == PAVEMENT_TOP)
                draw_meshlets(&target, cluster);
        }
    }
}

void per_isa(draw_terrain)(Tile *tile, const Terrain *terrain)
{
    DrawCall draw = {.order = GROUND_ORDER};
    affine_to_rows(&(Affine){.linear = tile->view->to_screen}, draw.to_screen);
    TerrainWalk walk;
    walk.view = terrain_view(terrain, tile->view, tile->depth_only);
    walk.target = make_target(tile, &draw, GROUND_SURFACE);
    if (walk.view.casts_only) { // such a ray meets a face that is turned from the sun
        walk.target.two_sided = false;
        walk.target.mirrored = !walk.target.mirrored;
    }
    node_mesh_init(&walk.mesh);
    NodePlace root = root_place(terrain);
    draw_nodes(&walk, &root, 1);
    if (terrain->pavements)
        draw_pavements(tile, terrain);

    if (!tile->depth_only && terrain_water_mesh(&walk.view, &walk.mesh)) {
        draw.order = WATER_ORDER;
        walk.target.surface_index = WATER_SURFACE;
        draw_mesh(&walk, 0);
    }
}

// ---- A tile ---------------------------------------------------------------------------------------------------------

SIMD_INLINE void prefetch_cluster(const Bins *bins, const BinEntry *entry)
{
    const Model *model = bins->draws.items[entry->draw].model;
    if (mesh_outgrows_caches(&model->mesh))
        prefetch(&model->meshlets.clusters.items[entry->cluster], sizeof(Cluster));
}

void per_isa(draw_tile)(Tile *tile, const Bins *bins, const Scenery *scenery)
{
    // Hills hide the most for the least work, and plants gain the most from what is drawn before them.
    if (scenery->terrain)
        per_isa(draw_terrain)(tile, scenery->terrain);
    for (size_t i = 0; i < tile->queue.count; i++) {
        const BinEntry *entry = &bins->entries.items[(uint32_t)tile->queue.items[i]];
        if (i + 1 < tile->queue.count)
            prefetch_cluster(bins, &bins->entries.items[(uint32_t)tile->queue.items[i + 1]]);
        Rect rect = {entry->left, entry->top, entry->right, entry->bottom};
        if (tile_hides(tile, rect, view_nearness(tile->view, entry->distance)))
            continue;
        const DrawCall *draw = &bins->draws.items[entry->draw];
        const Cluster *cluster = &draw->model->meshlets.clusters.items[entry->cluster];
        // One that crosses the near plane has no bounds on the screen, and so is in every tile's bin.
        if (entry->distance > tile->view->near ||
            box_may_show(tile->view, draw->to_screen, &cluster->box, tile_window(tile)))
            per_isa(draw_cluster)(tile, draw, cluster);
    }
    if (scenery->terrain)
        per_isa(draw_plants)(tile, scenery, true);
    per_isa(finish_patches)(tile);
    if (ASSERTIONS)
        per_isa(tile_validate)(tile);
}
