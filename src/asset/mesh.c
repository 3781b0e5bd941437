#include "asset/mesh.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/memory.h"

#include <string.h>

bool mesh_check_counts(size_t vertex_count, size_t triangle_count, Report *report)
{
    if (triangle_count > LIMIT_MODEL_TRIANGLES)
        return FAIL(report, BOLO_ERROR_LIMIT, "%zu triangles are past the limit of %d triangles a model",
                    triangle_count, LIMIT_MODEL_TRIANGLES);
    return vertex_count <= 3 * (size_t)LIMIT_MODEL_TRIANGLES ||
           FAIL(report, BOLO_ERROR_LIMIT, "%zu vertices are more than the limit of %d triangles a model can use",
                vertex_count, LIMIT_MODEL_TRIANGLES);
}

bool mesh_create(Mesh *mesh, size_t vertex_count, size_t triangle_count, Report *report)
{
    *mesh = (Mesh){0};
    if (!mesh_check_counts(vertex_count, triangle_count, report))
        return false;
    *mesh =
        (Mesh){memory_alloc(vertex_count, sizeof(Vertex), report),
               memory_alloc(triangle_count, sizeof(Triangle), report), vertex_count, .triangle_count = triangle_count};
    if (mesh->vertices && mesh->triangles)
        return true;
    mesh_free(mesh);
    return false;
}

void mesh_free(Mesh *mesh)
{
    memory_free(mesh->vertices);
    memory_free(mesh->triangles);
    memory_free(mesh->bindings);
    memory_free(mesh->shades);
    memory_free(mesh->heats);
    *mesh = (Mesh){0};
}

VertexBinding binding_between(const VertexBinding *a, const VertexBinding *b, double share)
{
    uint32_t joints[2 * BINDING_JOINTS];
    double weights[2 * BINDING_JOINTS] = {0};
    int count = 0;
    for (int i = 0; i < 2 * BINDING_JOINTS; i++) {
        const VertexBinding *from = i < BINDING_JOINTS ? a : b;
        int place = 0;
        for (joints[count] = from->joint[i % BINDING_JOINTS]; joints[place] != joints[count];)
            place++;
        count += place == count;
        weights[place] += from->weight[i % BINDING_JOINTS] * (i < BINDING_JOINTS ? 1 - share : share);
    }
    const VertexBinding *nearer = share < 0.5 ? a : b;
    VertexBinding binding = {.first_shift = nearer->first_shift, .shift_count = nearer->shift_count};
    double sum = 0;
    for (int k = 0; k < BINDING_JOINTS; k++) {
        int heaviest = 0;
        for (int i = 1; i < count; i++)
            heaviest = weights[i] > weights[heaviest] ? i : heaviest;
        binding.joint[k] = joints[heaviest];
        sum += binding.weight[k] = (float)weights[heaviest];
        weights[heaviest] = 0;
    }
    for (int k = 0; k < BINDING_JOINTS && sum > 0; k++)
        binding.weight[k] = (float)(binding.weight[k] / sum);
    return binding;
}

// ---- Points ---------------------------------------------------------------------------------------------------------

Vertex mesh_point(const Mesh *mesh, uint32_t triangle, double second, double third)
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

// By the plastic number's sequence, which leaves no gaps.
void triangle_strew(size_t index, double *second, double *third)
{
    double a = 0.5 + 0.7548776662 * (double)index, b = 0.5 + 0.5698402910 * (double)index;
    a = sqrt(a - floor(a));
    b -= floor(b);
    *second = a * b;
    *third = a * (1 - b);
}

double mesh_strew(const Mesh *mesh, const uint32_t *triangles, size_t triangle_count, size_t count, PointTaker *take,
                  void *context)
{
    double whole = 0, covered = 0;
    for (size_t i = 0; i < triangle_count; i++)
        whole += mesh_face_area(mesh, triangles[i]);
    const double each = whole / (double)count;
    for (size_t i = 0, next = 0; i < triangle_count; i++) {
        covered += mesh_face_area(mesh, triangles[i]);
        for (; next < count && ((double)next + 0.5) * each <= covered; next++) {
            double second, third;
            triangle_strew(next, &second, &third);
            take(context, triangles[i], second, third);
        }
    }
    return each;
}

// ---- Welding --------------------------------------------------------------------------------------------------------

// Of the first `bytes` bytes of a vertex, and of what else the mesh has for it.
static inline uint64_t hash_vertex(const Mesh *mesh, size_t index, size_t bytes)
{
    uint64_t words[sizeof(Vertex) / sizeof(uint64_t)] = {0}, hash = 0;
    memcpy(words, &mesh->vertices[index], bytes);
    for (size_t i = 0; i * sizeof *words < bytes; i++)
        hash = hash_mix(hash ^ words[i]);
    if (mesh->bindings)
        hash = hash_bytes(hash, &mesh->bindings[index], sizeof *mesh->bindings);
    return mesh->shades ? hash_bytes(hash, &mesh->shades[index], sizeof *mesh->shades) : hash;
}

static inline bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static inline bool same_vertex(const Mesh *mesh, size_t a, size_t b, size_t bytes)
{
    return same_bytes(&mesh->vertices[a], &mesh->vertices[b], bytes) &&
           (!mesh->bindings || same_bytes(&mesh->bindings[a], &mesh->bindings[b], sizeof *mesh->bindings)) &&
           (!mesh->shades || same_bytes(&mesh->shades[a], &mesh->shades[b], sizeof *mesh->shades));
}

// Inlined, so that `bytes` is a constant.
__attribute__((always_inline)) static inline uint32_t *weld(const Mesh *mesh, size_t bytes, Report *report)
{
    size_t slot_count = 1;
    while (slot_count < 2 * mesh->vertex_count)
        slot_count *= 2;
    uint32_t *slots = memory_alloc(slot_count, sizeof *slots, report); // vertices, counted from 1
    uint32_t *first = slots ? memory_alloc(mesh->vertex_count, sizeof *first, report) : NULL;
    // In two loops, the processor can wait for many slots at once.
    for (uint32_t i = 0; first && i < mesh->vertex_count; i++)
        first[i] = (uint32_t)(hash_vertex(mesh, i, bytes) & (slot_count - 1));
    for (uint32_t i = 0; first && i < mesh->vertex_count; i++) {
        size_t slot = first[i];
        while (slots[slot] && !same_vertex(mesh, slots[slot] - 1, i, bytes))
            slot = (slot + 1) & (slot_count - 1);
        if (!slots[slot])
            slots[slot] = i + 1;
        first[i] = slots[slot] - 1;
    }
    memory_free(slots);
    return first;
}

uint32_t *mesh_weld_positions(const Mesh *mesh, Report *report)
{
    Mesh unshaded = *mesh;
    unshaded.shades = NULL;
    return weld(&unshaded, sizeof mesh->vertices->position, report);
}

uint32_t *mesh_weld_vertices(const Mesh *mesh, Report *report)
{
    return weld(mesh, sizeof(Vertex), report);
}
