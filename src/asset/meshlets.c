#include "asset/meshlets.h"

#include "base/invariants.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

// Triangles that are compact, of one material, and few enough for a meshlet.
typedef struct MeshCut {
    uint32_t material, vertex_count, triangle_count;
    uint32_t vertices[MESHLET_VERTICES]; // of the mesh, one for each position
    MeshletTriangle triangles[MESHLET_TRIANGLES];
    uint32_t numbers[MESHLET_TRIANGLES]; // each triangle's place in the mesh
} MeshCut;

typedef bool CutTaker(void *context, const MeshCut *cut, Report *report);

// ---- Cutting --------------------------------------------------------------------------------------------------------

// A cut grows ring by ring over the triangles that are left around its vertices. It starts at the first one left in
// Morton order, and goes on from there too when it runs out of neighbours.

#define TAKEN UINT32_MAX

enum { MORTON_BITS = 10, MORTON_CELLS = 1 << MORTON_BITS }; // along each axis

// A triangle over welded vertices.
typedef struct Facet {
    uint32_t corner[3];
    uint32_t number; // in the mesh, or TAKEN
} Facet;

// The part of `Cutter.around` that lists a vertex's facets, in rising order. Those before `next` are taken.
typedef struct Ring {
    uint32_t next, end;
} Ring;

typedef struct Cutter {
    const Mesh *mesh;
    Facet *facets; // by material, then in Morton order
    size_t facet_count;
    uint32_t *material_ends;
    Ring *rings; // for each vertex
    uint32_t *around;
    uint8_t *slots; // each vertex's place in the cut, counted from 1, or 0
    MeshCut cut;
} Cutter;

// ---- The order of the facets ----------------------------------------------------------------------------------------

typedef struct Keyed {
    uint32_t key, number;
} Keyed;

// Puts two zeros between every two bits.
static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

// Lists the drawable triangles with the Morton codes of their first corners, and returns how many they are.
static size_t list_triangles(const Mesh *mesh, Keyed *list)
{
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    size_t count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (!mesh_triangle_is_drawable(mesh, i))
            continue;
        low = vec3_min(low, mesh_corner(mesh, i, 0));
        high = vec3_max(high, mesh_corner(mesh, i, 0));
        list[count++].number = i;
    }
    Vec3 size = vec3_sub(high, low);
    double side = max_double(size.x, max_double(size.y, size.z)), scale = side > 0 ? (MORTON_CELLS - 1) / side : 0;
    for (size_t i = 0; i < count; i++) {
        Vec3 cell = vec3_scale(vec3_sub(mesh_corner(mesh, list[i].number, 0), low), scale);
        list[i].key =
            spread_bits((uint32_t)cell.x) | spread_bits((uint32_t)cell.y) << 1 | spread_bits((uint32_t)cell.z) << 2;
    }
    return count;
}

// One pass of a radix sort.
static void sort_by_digit(const Keyed *from, Keyed *to, size_t count, int digit)
{
    uint32_t starts[MORTON_CELLS + 1] = {0};
    int shift = digit * MORTON_BITS;
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % MORTON_CELLS + 1]++;
    for (size_t i = 0; i < MORTON_CELLS; i++)
        starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % MORTON_CELLS]++] = from[i];
}

static void sort_by_material(Cutter *cutter, const Keyed *list, const uint32_t *welded, size_t material_count)
{
    const Triangle *triangles = cutter->mesh->triangles;
    uint32_t *ends = cutter->material_ends;
    for (size_t i = 0; i < cutter->facet_count; i++)
        ends[triangles[list[i].number].material + 1]++;
    for (size_t i = 0; i < material_count; i++)
        ends[i + 1] += ends[i];
    for (size_t i = 0; i < cutter->facet_count; i++) {
        const Triangle *triangle = &triangles[list[i].number];
        const uint32_t *corner = triangle->corner;
        cutter->facets[ends[triangle->material]++] =
            (Facet){{welded[corner[0]], welded[corner[1]], welded[corner[2]]}, list[i].number};
    }
}

static bool make_facets(Cutter *cutter, size_t material_count, Report *report)
{
    const Mesh *mesh = cutter->mesh;
    uint32_t *welded = mesh_weld_positions(mesh, report);
    Keyed *list = memory_alloc(mesh->triangle_count, sizeof *list, report);
    Keyed *sorted = memory_alloc(mesh->triangle_count, sizeof *sorted, report);
    cutter->facets = memory_alloc(mesh->triangle_count, sizeof(Facet), report);
    cutter->material_ends = memory_alloc(material_count + 1, sizeof(uint32_t), report);
    bool ok = welded && list && sorted && cutter->facets && cutter->material_ends;
    if (ok) {
        cutter->facet_count = list_triangles(mesh, list);
        sort_by_digit(list, sorted, cutter->facet_count, 0);
        sort_by_digit(sorted, list, cutter->facet_count, 1);
        sort_by_digit(list, sorted, cutter->facet_count, 2);
        sort_by_material(cutter, sorted, welded, material_count);
    }
    memory_free(welded);
    memory_free(list);
    memory_free(sorted);
    return ok;
}

static bool make_rings(Cutter *cutter, Report *report)
{
    Ring *rings = cutter->rings = memory_alloc(cutter->mesh->vertex_count, sizeof(Ring), report);
    cutter->around = memory_alloc(3 * cutter->facet_count, sizeof(uint32_t), report);
    cutter->slots = memory_alloc(cutter->mesh->vertex_count, 1, report);
    if (!rings || !cutter->around || !cutter->slots)
        return false;
    for (size_t i = 0; i < cutter->facet_count; i++)
        for (int k = 0; k < 3; k++)
            rings[cutter->facets[i].corner[k]].end++;
    for (uint32_t i = 0, start = 0; i < cutter->mesh->vertex_count; i++) {
        uint32_t count = rings[i].end;
        rings[i] = (Ring){start, start};
        start += count;
    }
    for (uint32_t i = 0; i < cutter->facet_count; i++)
        for (int k = 0; k < 3; k++)
            cutter->around[rings[cutter->facets[i].corner[k]].end++] = i;
    return true;
}

// ---- Growing --------------------------------------------------------------------------------------------------------

// False if the cut has no room for it.
static bool take_facet(Cutter *cutter, Facet *facet)
{
    MeshCut *cut = &cutter->cut;
    uint8_t *slots = cutter->slots;
    const uint32_t *corner = facet->corner;
    uint32_t fresh = (uint32_t)(!slots[corner[0]] + !slots[corner[1]] + !slots[corner[2]]);
    if (cut->vertex_count + fresh > MESHLET_VERTICES || cut->triangle_count == MESHLET_TRIANGLES)
        return false;
    for (int k = 0; k < 3; k++) {
        if (!slots[corner[k]]) {
            cut->vertices[cut->vertex_count++] = corner[k];
            slots[corner[k]] = (uint8_t)cut->vertex_count;
        }
        cut->triangles[cut->triangle_count].corner[k] = (uint8_t)(slots[corner[k]] - 1);
    }
    cut->numbers[cut->triangle_count++] = facet->number;
    facet->number = TAKEN;
    return true;
}

// Takes what fits of the facets around a vertex that lie before `end`.
static void take_ring(Cutter *cutter, uint32_t vertex, uint32_t end)
{
    enum { PATIENCE = 8 }; // how far to look past one that does not fit: a fan may have millions
    Ring *ring = &cutter->rings[vertex];
    for (uint32_t i = ring->next; i < ring->end && i - ring->next < PATIENCE && cutter->around[i] < end; i++) {
        Facet *facet = &cutter->facets[cutter->around[i]];
        ring->next += (facet->number == TAKEN || take_facet(cutter, facet)) && ring->next == i;
    }
}

// From the facets between *seed and `end`, of which the first is left. Moves *seed on to the next that is left.
static void grow_cut(Cutter *cutter, uint32_t *seed, uint32_t end)
{
    MeshCut *cut = &cutter->cut;
    cut->vertex_count = cut->triangle_count = 0;
    for (uint32_t grown = 0; *seed < end && take_facet(cutter, &cutter->facets[*seed]);) {
        while (grown < cut->vertex_count)
            take_ring(cutter, cut->vertices[grown++], end);
        while (*seed < end && cutter->facets[*seed].number == TAKEN)
            ++*seed;
    }
    for (uint32_t i = 0; i < cut->vertex_count; i++)
        cutter->slots[cut->vertices[i]] = 0;
}

// Hands the cuts over in order of material, and neighbours mostly together. The materials are all below
// `material_count`. Takes linear time, whatever the mesh.
static bool cut_mesh(const Mesh *mesh, size_t material_count, CutTaker *take, void *context, Report *report)
{
    Cutter cutter = {.mesh = mesh};
    bool ok = make_facets(&cutter, material_count, report) && make_rings(&cutter, report);
    for (uint32_t material = 0, seed = 0; ok && material < material_count; material++) {
        cutter.cut.material = material;
        while (ok && seed < cutter.material_ends[material]) {
            grow_cut(&cutter, &seed, cutter.material_ends[material]);
            ok = take(context, &cutter.cut, report);
        }
    }
    memory_free(cutter.facets);
    memory_free(cutter.material_ends);
    memory_free(cutter.rings);
    memory_free(cutter.around);
    memory_free(cutter.slots);
    return ok;
}

// ---- Bounds ---------------------------------------------------------------------------------------------------------

// One meshlet before it joins a cluster.
typedef struct Piece {
    Meshlet meshlet;
    Vec3 low, high, cone_axis;
    double cone_cutoff, sort_key;
} Piece;

typedef struct Builder {
    Meshlets *out;
    const Mesh *mesh;
    ARRAY(Piece) pieces; // all of one material
    uint32_t material;
} Builder;

// From the positions and triangles that `meshlets` holds for the piece.
static void find_cone(Piece *piece, const Meshlets *meshlets)
{
    Vec3 points[MESHLET_VERTICES], normals[MESHLET_TRIANGLES], sum = {0};
    for (size_t i = 0; i < MESHLET_VERTICES; i++)
        points[i] = i < piece->meshlet.vertex_count ? meshlet_position(meshlets, piece->meshlet, i) : (Vec3){0};
    for (int i = 0; i < piece->meshlet.triangle_count; i++) {
        const uint8_t *corner = meshlets->triangles.items[piece->meshlet.first_triangle + (size_t)i].corner;
        Vec3 first = points[corner[0]];
        Vec3 normal = triangle_area_vector(first, points[corner[1]], points[corner[2]]);
        normals[i] = vec3_scale(normal, 1 / max_double(vec3_length(normal), DBL_MIN)); // a pose may flatten it
        sum = vec3_add(sum, normals[i]);
    }
    piece->cone_axis = vec3_normalize(sum);
    double cosine = 1;
    for (int i = 0; i < piece->meshlet.triangle_count; i++)
        cosine = min_double(cosine, vec3_dot(piece->cone_axis, normals[i]));
    piece->cone_cutoff = cosine > 0 ? sqrt(1 - cosine * cosine) + 0.01 : 2; // no ray reaches 2
}

// Stores the positions of a meshlet's `vertices`, and bounds them and its triangles.
static Piece place_meshlet(Meshlets *out, Meshlet meshlet, const Mesh *mesh, const uint32_t *vertices)
{
    size_t count = meshlet.vertex_count;
    float *columns = &out->positions.items[3 * (size_t)meshlet.first_vertex];
    Piece piece = {meshlet, {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        const float *position = mesh->vertices[vertices[i]].position;
        for (size_t axis = 0; axis < 3; axis++)
            columns[axis * count + i] = position[axis];
        piece.low = vec3_min(piece.low, vec3_from_floats(position));
        piece.high = vec3_max(piece.high, vec3_from_floats(position));
    }
    find_cone(&piece, out);
    return piece;
}

static int compare_pieces(const void *left, const void *right)
{
    const Piece *a = left, *b = right;
    if (a->sort_key != b->sort_key)
        return a->sort_key < b->sort_key ? -1 : 1;
    return a->meshlet.first_triangle < b->meshlet.first_triangle ? -1 : 1;
}

static Cluster make_cluster(const Piece *pieces, size_t count, uint32_t material, Box bounds)
{
    Cluster cluster = {.box = bounds, .meshlet_count = (uint32_t)count, .material = material};
    for (size_t i = 0; i < count; i++) {
        Box box = box_around(pieces[i].low, pieces[i].high);
        float axis[3];
        vec3_to_floats(pieces[i].cone_axis, axis);
        for (int k = 0; k < 3; k++) {
            cluster.centre[k][i] = box.centre[k];
            cluster.extent[k][i] = box.extent[k];
            cluster.cone_axis[k][i] = axis[k];
        }
        cluster.cone_cutoff[i] = (float)pieces[i].cone_cutoff;
        cluster.meshlets[i] = pieces[i].meshlet;
    }
    return cluster;
}

static void bound_pieces(const Piece *pieces, size_t count, Vec3 *low, Vec3 *high)
{
    *low = pieces[0].low;
    *high = pieces[0].high;
    for (size_t i = 1; i < count; i++) {
        *low = vec3_min(*low, pieces[i].low);
        *high = vec3_max(*high, pieces[i].high);
    }
}

// Halves the pieces along their longest side until each half is one cluster. There is room for the clusters.
static void add_clusters(Meshlets *out, Piece *pieces, size_t count, uint32_t material) // NOLINT(misc-no-recursion)
{
    Vec3 low, high;
    bound_pieces(pieces, count, &low, &high);
    if (count <= CLUSTER_MESHLETS) {
        out->clusters.items[out->clusters.count++] = make_cluster(pieces, count, material, box_around(low, high));
        return;
    }
    Vec3 size = vec3_sub(high, low);
    Vec3 axis = size.x >= size.y && size.x >= size.z ? (Vec3){1, 0, 0} : (Vec3){0, size.y >= size.z, size.y < size.z};
    for (size_t i = 0; i < count; i++)
        pieces[i].sort_key = vec3_dot(axis, vec3_add(pieces[i].low, pieces[i].high));
    qsort(pieces, count, sizeof *pieces, compare_pieces);
    size_t half = (count / 2 + CLUSTER_MESHLETS - 1) / CLUSTER_MESHLETS * CLUSTER_MESHLETS;
    add_clusters(out, pieces, half, material);
    add_clusters(out, pieces + half, count - half, material);
}

static bool finish_material(Builder *builder, Report *report)
{
    size_t count = builder->pieces.count;
    if (count == 0)
        return true;
    Meshlets *out = builder->out;
    if (!ARRAY_RESERVE(out->clusters, out->clusters.count + count / CLUSTER_MESHLETS + 1, report))
        return false;
    add_clusters(out, builder->pieces.items, count, builder->material);
    builder->pieces.count = 0;
    return true;
}

// There is room for the triangles.
static bool add_cut(void *context, const MeshCut *cut, Report *report)
{
    Builder *builder = context;
    Meshlets *out = builder->out;
    Meshlet meshlet = {(uint32_t)(out->positions.count / 3), (uint32_t)out->triangles.count,
                       (uint16_t)cut->vertex_count, (uint16_t)cut->triangle_count};
    if ((cut->material != builder->material && !finish_material(builder, report)) ||
        !ARRAY_RESERVE(out->positions, out->positions.count + 3 * (size_t)cut->vertex_count, report))
        return false;
    builder->material = cut->material;
    out->positions.count += 3 * (size_t)cut->vertex_count;
    for (size_t i = 0; i < cut->triangle_count; i++) {
        out->triangles.items[out->triangles.count++] = cut->triangles[i];
        out->triangle_numbers.items[out->triangle_numbers.count++] = cut->numbers[i];
    }
    return ARRAY_PUSH(builder->pieces, place_meshlet(out, meshlet, builder->mesh, cut->vertices), report);
}

Box meshlets_box(const Meshlets *meshlets)
{
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (size_t i = 0; i < meshlets->clusters.count; i++) {
        const Box *box = &meshlets->clusters.items[i].box;
        low = vec3_min(low, vec3_sub(vec3_from_floats(box->centre), vec3_from_floats(box->extent)));
        high = vec3_max(high, vec3_add(vec3_from_floats(box->centre), vec3_from_floats(box->extent)));
    }
    return box_around(low, high);
}

// They grew in steps, and stay as long as the model does.
static bool trim_positions(Meshlets *meshlets, Report *report)
{
    float *exact = memory_copy(meshlets->positions.items, meshlets->positions.count, sizeof *exact, report);
    if (!exact)
        return false;
    memory_free(meshlets->positions.items);
    meshlets->positions.items = exact;
    meshlets->positions.capacity = meshlets->positions.count;
    return true;
}

bool meshlets_build(Meshlets *meshlets, const Mesh *mesh, size_t material_count, Report *report)
{
    *meshlets = (Meshlets){0};
    Builder builder = {meshlets, .mesh = mesh};
    bool ok = ARRAY_RESERVE(meshlets->triangles, mesh->triangle_count, report) &&
              ARRAY_RESERVE(meshlets->triangle_numbers, mesh->triangle_count, report) &&
              cut_mesh(mesh, material_count, add_cut, &builder, report) && finish_material(&builder, report) &&
              trim_positions(meshlets, report);
    if (ok)
        meshlets->box = meshlets_box(meshlets);
    else
        meshlets_free(meshlets);
    if (ASSERTIONS)
        meshlets_validate(meshlets, mesh);
    ARRAY_FREE(builder.pieces);
    return ok;
}

static Piece refit_piece(Meshlets *meshlets, const Mesh *mesh, Meshlet meshlet)
{
    const MeshletTriangle *triangles = &meshlets->triangles.items[meshlet.first_triangle];
    const uint32_t *numbers = &meshlets->triangle_numbers.items[meshlet.first_triangle];
    uint32_t vertices[MESHLET_VERTICES] = {0};
    for (size_t i = 0; i < meshlet.triangle_count; i++)
        for (int k = 0; k < 3; k++)
            vertices[triangles[i].corner[k]] = mesh->triangles[numbers[i]].corner[k];
    return place_meshlet(meshlets, meshlet, mesh, vertices);
}

void meshlets_refit_cluster(Meshlets *meshlets, const Mesh *mesh, size_t index)
{
    Cluster *cluster = &meshlets->clusters.items[index];
    Piece pieces[CLUSTER_MESHLETS] = {0};
    for (size_t i = 0; i < cluster->meshlet_count; i++)
        pieces[i] = refit_piece(meshlets, mesh, cluster->meshlets[i]);
    Vec3 low, high;
    bound_pieces(pieces, cluster->meshlet_count, &low, &high);
    *cluster = make_cluster(pieces, cluster->meshlet_count, cluster->material, box_around(low, high));
}

void meshlets_free(Meshlets *meshlets)
{
    ARRAY_FREE(meshlets->clusters);
    ARRAY_FREE(meshlets->positions);
    ARRAY_FREE(meshlets->triangles);
    ARRAY_FREE(meshlets->triangle_numbers);
}

// ---- Invariants -----------------------------------------------------------------------------------------------------

static bool is_outside(float x, float centre, float extent)
{
    return fabs((double)x - centre) > extent;
}

static void validate_meshlet(const Meshlets *meshlets, const Mesh *mesh, const Cluster *cluster, size_t index)
{
    Meshlet meshlet = cluster->meshlets[index];
    ASSERT(meshlet.vertex_count <= MESHLET_VERTICES && meshlet.triangle_count <= MESHLET_TRIANGLES);
    ASSERT(3 * ((size_t)meshlet.first_vertex + meshlet.vertex_count) <= meshlets->positions.count);
    ASSERT((size_t)meshlet.first_triangle + meshlet.triangle_count <= meshlets->triangles.count);
    for (size_t i = meshlet.first_triangle; i < (size_t)meshlet.first_triangle + meshlet.triangle_count; i++) {
        ASSERT(meshlets->triangle_numbers.items[i] < mesh->triangle_count);
        ASSERT(mesh->triangles[meshlets->triangle_numbers.items[i]].material == cluster->material);
        for (int k = 0; k < 3; k++)
            ASSERT(meshlets->triangles.items[i].corner[k] < meshlet.vertex_count);
    }
    for (size_t i = 0; i < meshlet.vertex_count; i++) {
        float point[3];
        vec3_to_floats(meshlet_position(meshlets, meshlet, i), point);
        for (int axis = 0; axis < 3; axis++) {
            ASSERT(!is_outside(point[axis], cluster->centre[axis][index], cluster->extent[axis][index]));
            ASSERT(!is_outside(point[axis], cluster->box.centre[axis], cluster->box.extent[axis]));
            ASSERT(!is_outside(point[axis], meshlets->box.centre[axis], meshlets->box.extent[axis]));
        }
    }
}

void meshlets_validate(const Meshlets *meshlets, const Mesh *mesh)
{
    for (size_t i = 0; i < meshlets->clusters.count; i++) {
        const Cluster *cluster = &meshlets->clusters.items[i];
        ASSERT(cluster->meshlet_count >= 1 && cluster->meshlet_count <= CLUSTER_MESHLETS);
        ASSERT(i == 0 || cluster[-1].material <= cluster->material);
        for (size_t k = 0; k < cluster->meshlet_count; k++)
            validate_meshlet(meshlets, mesh, cluster, k);
    }
}
