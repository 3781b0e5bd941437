#include "raster/terrain_detail.h"

// A skirt leans outward by this share of its depth, so that it also closes the pinholes seen from straight above.
static const double SKIRT_LEAN = 1.0 / 16;

TerrainView terrain_view(const Terrain *terrain, const View *view, bool for_shadows)
{
    // Toward an image's corner, a metre spans more pixels: by 1 / cos² of the angle.
    double stretch = view_corner_stretch(view);
    double pixels = for_shadows ? 0.35 : 0.9 / (stretch * stretch), least = pixels * view_pixel_size(view, 0);
    return (TerrainView){terrain,
                         view,
                         vec3_sub(view->eye, (Vec3){terrain->corner[0], terrain->corner[1], 0}),
                         least,
                         pixels * view_pixel_size(view, 1) - least,
                         .casts_only = for_shadows && !view->reach};
}

static inline const TerrainNode *find_node(const Terrain *terrain, NodePlace node)
{
    const TerrainLevel *level = &terrain->levels[node.level];
    bool exists = node.column >= 0 && node.column < level->columns && node.row >= 0 && node.row < level->rows;
    return exists ? &level->nodes[node.row * level->columns + node.column] : NULL;
}

int terrain_children(const Terrain *terrain, NodePlace node, NodePlace children[4])
{
    int count = 0;
    for (int i = 0; i < 4; i++) {
        children[count] = (NodePlace){node.level - 1, 2 * node.column + i % 2, 2 * node.row + i / 2};
        count += find_node(terrain, children[count]) != NULL;
    }
    return count;
}

// The sample at a node's grid line `step`.
static int sample_column(const Terrain *terrain, NodePlace node, int step)
{
    return min_int((node.column * PATCH_CELLS + step) << node.level, terrain->columns - 1);
}

static int sample_row(const Terrain *terrain, NodePlace node, int step)
{
    return min_int((node.row * PATCH_CELLS + step) << node.level, terrain->rows - 1);
}

_Static_assert((int)NODE_TRIANGLES <= NODE_INDICES &&
                   MAX_TERRAIN_LEVELS * NODE_WRAP * NODE_WRAP * NODE_INDICES <= NODE_TRIANGLE_FLAG,
               "a triangle's number fits");

// Of the `count` whole numbers with that remainder, the nearest to `place`.
static int unwrap(int remainder, double place, int count)
{
    const int most_turns = (count - 1 - remainder) / NODE_WRAP;
    return remainder + NODE_WRAP * (int)clamp_double(rint((place - remainder) / NODE_WRAP), 0, most_turns);
}

NodePlace node_of_triangle(const Terrain *terrain, int32_t number, Vec3 point, int *index)
{
    const int node = (number & (NODE_TRIANGLE_FLAG - 1)) / NODE_INDICES, level = node / (NODE_WRAP * NODE_WRAP);
    const double cells = PATCH_CELLS << level;
    *index = number % NODE_INDICES;
    return (NodePlace){
        level, unwrap(node % NODE_WRAP, point.x / (terrain->cell[0] * cells), terrain->levels[level].columns),
        unwrap(node / NODE_WRAP % NODE_WRAP, point.y / (terrain->cell[1] * cells), terrain->levels[level].rows)};
}

typedef struct NodeBounds {
    Vec3 low, high;
} NodeBounds;

static inline NodeBounds node_bounds(const TerrainView *view, NodePlace node)
{
    const Terrain *terrain = view->terrain;
    const TerrainNode *heights = find_node(terrain, node);
    Vec3 low = {sample_column(terrain, node, 0) * terrain->cell[0], sample_row(terrain, node, 0) * terrain->cell[1],
                heights->low};
    Vec3 high = {sample_column(terrain, node, PATCH_CELLS) * terrain->cell[0],
                 sample_row(terrain, node, PATCH_CELLS) * terrain->cell[1], heights->high};
    return (NodeBounds){vec3_sub(low, view->eye), vec3_sub(high, view->eye)};
}

static inline double allowed_error(const TerrainView *view, Vec3 offset)
{
    return view->view->orthographic ? view->least_error : view->error_a_metre * vec3_length(offset);
}

// A crack is at most as high as both sides' errors.
static double skirt_depth(const TerrainView *view, Vec3 offset)
{
    return 2 * allowed_error(view, offset);
}

// A coarse triangle's slopes are means of its cells', so they lie within the same bounds.
bool terrain_node_may_cast(const TerrainView *view, NodePlace node)
{
    const float(*slopes)[2] = find_node(view->terrain, node)->slopes;
    const Vec3 sun = vec3_cross(view->view->to_screen.row[0], view->view->to_screen.row[1]);
    const double east = sun.x / sun.z, north = sun.y / sun.z; // metres for each that a ray rises
    return slopes[0][east > 0] * east + slopes[1][north > 0] * north > 0.999;
}

// Errors and boxes are nested, so a node that splits has a parent that splits.
bool terrain_node_splits(const TerrainView *view, NodePlace node)
{
    if (node.level == 0)
        return false;
    // Floats round a node's corners, so a large one is split even if it is level.
    double side = (PATCH_CELLS << node.level) * max_double(view->terrain->cell[0], view->terrain->cell[1]);
    if (view->view->orthographic && side * view->view->focal_length > 1 << 16)
        return true;
    NodeBounds bounds = node_bounds(view, node);
    Vec3 nearest = vec3_min(vec3_max((Vec3){0}, bounds.low), bounds.high);
    return find_node(view->terrain, node)->error > allowed_error(view, nearest);
}

Box terrain_node_box(const TerrainView *view, NodePlace node)
{
    NodeBounds bounds = node_bounds(view, node);
    Vec3 low = bounds.low, high = bounds.high;
    double depth = skirt_depth(view, vec3_max(vec3_abs(low), vec3_abs(high))), lean = depth * SKIRT_LEAN;
    return box_around(vec3_sub(low, (Vec3){lean, lean, depth}), vec3_add(high, (Vec3){lean, lean, 0}));
}

// Counter-clockwise corners, split from the first to the third.
static void add_quad(NodeMesh *mesh, int a, int b, int c, int d)
{
    mesh->triangles[mesh->triangle_count++] = (MeshletTriangle){{(uint8_t)a, (uint8_t)b, (uint8_t)c}, 0};
    mesh->triangles[mesh->triangle_count++] = (MeshletTriangle){{(uint8_t)a, (uint8_t)c, (uint8_t)d}, 0};
}

static void add_vertex(NodeMesh *mesh, Vec3 position)
{
    mesh->x[mesh->vertex_count] = (float)position.x;
    mesh->y[mesh->vertex_count] = (float)position.y;
    mesh->z[mesh->vertex_count++] = (float)position.z;
}

void node_mesh_init(NodeMesh *mesh)
{
    *mesh = (NodeMesh){0};
    for (int row = 0; row < PATCH_CELLS; row++)
        for (int first = row * GRID_SIDE; first < row * GRID_SIDE + PATCH_CELLS; first++)
            add_quad(mesh, first, first + 1, first + GRID_SIDE + 1, first + GRID_SIDE);
}

static bool differs_from_neighbour(const TerrainView *view, NodePlace node, int east, int north)
{
    NodePlace other = {node.level, node.column + east, node.row + north};
    if (!find_node(view->terrain, other))
        return false;
    NodePlace parent = {node.level + 1, other.column / 2, other.row / 2};
    bool sibling = parent.column == node.column / 2 && parent.row == node.row / 2;
    return terrain_node_splits(view, other) || (!sibling && !terrain_node_splits(view, parent));
}

// Along the edge that faces (east, north), counter-clockwise from above.
static void add_skirt(const TerrainView *view, int east, int north, NodeMesh *mesh)
{
    int first = (east + north > 0) * PATCH_CELLS + (north - east > 0) * PATCH_CELLS * GRID_SIDE;
    int step = east * GRID_SIDE - north;
    for (int i = 0, top = first; i < GRID_SIDE; i++, top += step) {
        Vec3 above = {mesh->x[top], mesh->y[top], mesh->z[top]};
        Vec3 down = vec3_scale((Vec3){east * SKIRT_LEAN, north * SKIRT_LEAN, -1}, skirt_depth(view, above));
        if (i > 0)
            add_quad(mesh, top - step, mesh->vertex_count - 1, mesh->vertex_count, top);
        add_vertex(mesh, vec3_add(above, down));
    }
}

void terrain_node_mesh(const TerrainView *view, NodePlace node, NodeMesh *mesh)
{
    const Terrain *terrain = view->terrain;
    int columns[GRID_SIDE];
    float x[GRID_SIDE];
    for (int i = 0; i < GRID_SIDE; i++) {
        columns[i] = sample_column(terrain, node, i);
        x[i] = (float)(columns[i] * terrain->cell[0] - view->eye.x);
    }
    for (int j = 0; j < GRID_SIDE; j++) {
        int row = sample_row(terrain, node, j);
        const float *heights = terrain->heights + (size_t)row * (size_t)terrain->columns;
        float y = (float)(row * terrain->cell[1] - view->eye.y);
        for (int i = 0; i < GRID_SIDE; i++) {
            mesh->x[j * GRID_SIDE + i] = x[i];
            mesh->y[j * GRID_SIDE + i] = y;
            mesh->z[j * GRID_SIDE + i] = (float)(heights[columns[i]] - view->eye.z);
        }
    }
    mesh->vertex_count = GRID_SIDE * GRID_SIDE;
    mesh->triangle_count = GRID_TRIANGLES;
    // In a shadow map any neighbour may be left out, and a ray must not slip in under the edge.
    static const int SIDES[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    for (int side = 0; side < 4; side++)
        if (view->casts_only || differs_from_neighbour(view, node, SIDES[side][0], SIDES[side][1]))
            add_skirt(view, SIDES[side][0], SIDES[side][1], mesh);
}

bool terrain_water_mesh(const TerrainView *view, NodeMesh *mesh)
{
    NodeBounds bounds = node_bounds(view, root_place(view->terrain));
    Vec3 low = bounds.low, high = bounds.high;
    double level = view->terrain->water_level - view->eye.z;
    if (level <= low.z)
        return false;
    mesh->vertex_count = mesh->triangle_count = 0;
    for (int i = 0; i < 4; i++)
        add_vertex(mesh, (Vec3){i % 2 ? high.x : low.x, i / 2 ? high.y : low.y, level});
    add_quad(mesh, 0, 1, 3, 2);
    return true;
}

_Static_assert((int)MESHLET_VERTICES <= NODE_VERTICES && (int)MESHLET_TRIANGLES <= NODE_TRIANGLES, "a meshlet fits");

void terrain_pavement_mesh(const TerrainView *view, Meshlet meshlet, NodeMesh *mesh)
{
    const Meshlets *meshlets = &view->terrain->pavements->meshlets;
    mesh->vertex_count = mesh->triangle_count = 0;
    for (size_t i = 0; i < meshlet.vertex_count; i++)
        add_vertex(mesh, vec3_sub(meshlet_position(meshlets, meshlet, i), view->eye));
    for (size_t i = 0; i < meshlet.triangle_count; i++)
        mesh->triangles[mesh->triangle_count++] = meshlets->triangles.items[meshlet.first_triangle + i];
}
