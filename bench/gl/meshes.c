#include "meshes.h"

#include <meshoptimizer.h>

enum { CLUSTER_CORNERS = 3 * CLUSTER_MESHLETS * MESHLET_TRIANGLES };

typedef struct MeshBuilder {
    ARRAY(Vertex) vertices;
    ARRAY(float) shades;
    ARRAY(uint32_t) heats;
    ARRAY(uint32_t) indices;
    uint32_t corners[CLUSTER_CORNERS], sources[CLUSTER_CORNERS]; // vertices of the model
    uint32_t remap[CLUSTER_CORNERS];
} MeshBuilder;

static size_t list_corners(const Model *model, const Cluster *cluster, uint32_t *corners)
{
    size_t count = 0;
    for (const Meshlet *meshlet = cluster->meshlets; meshlet < cluster->meshlets + cluster->meshlet_count; meshlet++) {
        const uint32_t *numbers = model->meshlets.triangle_numbers.items + meshlet->first_triangle;
        for (int i = 0; i < 3 * meshlet->triangle_count; i++)
            corners[count++] = model->mesh.triangles[numbers[i / 3]].corner[i % 3];
    }
    return count;
}

// Indexes a cluster, with its triangles in an order that suits the vertex cache and its vertices in order of use.
static bool add_cluster(MeshBuilder *builder, const Model *model, const Cluster *cluster, Report *report)
{
    size_t count = list_corners(model, cluster, builder->corners), first = builder->vertices.count;
    if (!ARRAY_RESERVE(builder->vertices, first + count, report) ||
        !ARRAY_RESERVE(builder->indices, builder->indices.count + count, report))
        return false;
    uint32_t *indices = builder->indices.items + builder->indices.count, *sources = builder->sources;
    size_t distinct =
        meshopt_generateVertexRemap(builder->remap, NULL, count, builder->corners, count, sizeof *sources);
    meshopt_remapVertexBuffer(sources, builder->corners, count, sizeof *sources, builder->remap);
    meshopt_optimizeVertexCache(indices, builder->remap, count, distinct);
    meshopt_optimizeVertexFetch(sources, indices, count, sources, distinct, sizeof *sources);
    for (size_t i = 0; i < distinct; i++) {
        builder->vertices.items[first + i] = model->mesh.vertices[sources[i]];
        if ((model->mesh.shades && !ARRAY_PUSH(builder->shades, model->mesh.shades[sources[i]], report)) ||
            (model->mesh.heats && !ARRAY_PUSH(builder->heats, model->mesh.heats[sources[i]], report)))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        indices[i] += (uint32_t)first;
    builder->vertices.count += distinct;
    builder->indices.count += count;
    return true;
}

// In the order of mesh.vert's locations.
static void describe_attributes(const GlMesh *mesh)
{
    const GLuint vertex_array = mesh->vertex_array;
    static const struct {
        GLuint binding;
        GLint size;
        GLenum type;
        GLuint offset;
    } ATTRIBUTES[] = {
        {BINDING_VERTICES, 4, GL_FLOAT, offsetof(Vertex, position)},
        {BINDING_VERTICES, 4, GL_FLOAT, offsetof(Vertex, normal)},
        {BINDING_COPIES, 4, GL_FLOAT, offsetof(Copy, to_world[0])},
        {BINDING_COPIES, 4, GL_FLOAT, offsetof(Copy, to_world[1])},
        {BINDING_COPIES, 4, GL_FLOAT, offsetof(Copy, to_world[2])},
        {BINDING_COPIES, 4, GL_FLOAT, offsetof(Copy, heat)},
        {BINDING_COPIES, 4, GL_UNSIGNED_BYTE, offsetof(Copy, heat_is_temperature)},
        {BINDING_COPIES, 3, GL_FLOAT, offsetof(Copy, scale)},
        {BINDING_COPIES, 1, GL_FLOAT, offsetof(Copy, takes_sun)},
        {BINDING_SHADES, 1, GL_FLOAT, 0},
        {BINDING_HEATS, 4, GL_UNSIGNED_BYTE, 0},
    };
    for (GLuint i = 0; i < COUNT_OF(ATTRIBUTES); i++) {
        if ((ATTRIBUTES[i].binding == BINDING_SHADES && !mesh->shades) ||
            (ATTRIBUTES[i].binding == BINDING_HEATS && !mesh->heats))
            continue;
        glEnableVertexArrayAttrib(vertex_array, i);
        glVertexArrayAttribBinding(vertex_array, i, ATTRIBUTES[i].binding);
        glVertexArrayAttribFormat(vertex_array, i, ATTRIBUTES[i].size, ATTRIBUTES[i].type, GL_FALSE,
                                  ATTRIBUTES[i].offset);
    }
    glVertexArrayBindingDivisor(vertex_array, BINDING_COPIES, 1);
}

static bool upload_mesh(GlMesh *mesh, MeshBuilder *builder, Report *report)
{
    const Meshlets *meshlets = &mesh->model->meshlets;
    for (size_t i = 0; i < meshlets->clusters.count; i++) {
        if (!add_cluster(builder, mesh->model, &meshlets->clusters.items[i], report))
            return false;
        mesh->starts[i + 1] = builder->indices.count;
    }
    mesh->vertices = buffer_create(builder->vertices.items, builder->vertices.count * sizeof(Vertex));
    mesh->indices = buffer_create(builder->indices.items, builder->indices.count * sizeof(uint32_t));
    glCreateVertexArrays(1, &mesh->vertex_array);
    glVertexArrayVertexBuffer(mesh->vertex_array, BINDING_VERTICES, mesh->vertices, 0, sizeof(Vertex));
    glVertexArrayElementBuffer(mesh->vertex_array, mesh->indices);
    if (builder->shades.count) {
        mesh->shades = buffer_create(builder->shades.items, builder->shades.count * sizeof(float));
        glVertexArrayVertexBuffer(mesh->vertex_array, BINDING_SHADES, mesh->shades, 0, sizeof(float));
    }
    if (builder->heats.count) {
        mesh->heats = buffer_create(builder->heats.items, builder->heats.count * sizeof(uint32_t));
        glVertexArrayVertexBuffer(mesh->vertex_array, BINDING_HEATS, mesh->heats, 0, sizeof(uint32_t));
    }
    describe_attributes(mesh);
    return true;
}

bool meshes_get(GlMeshes *meshes, const Model *model, GlMesh *mesh, Report *report)
{
    for (size_t i = 0; i < meshes->count; i++) {
        *mesh = meshes->items[i];
        if (mesh->model == model)
            return true;
    }
    MeshBuilder *builder = memory_alloc(1, sizeof *builder, report);
    if (!builder)
        return false;
    *mesh = (GlMesh){model, .starts = memory_alloc(model->meshlets.clusters.count + 1, sizeof(size_t), report)};
    bool ok = mesh->starts && ARRAY_RESERVE(*meshes, meshes->count + 1, report) && upload_mesh(mesh, builder, report);
    if (ok) {
        shared_retain(model);
        meshes->items[meshes->count++] = *mesh;
    } else {
        memory_free(mesh->starts);
    }
    ARRAY_FREE(builder->vertices);
    ARRAY_FREE(builder->shades);
    ARRAY_FREE(builder->heats);
    ARRAY_FREE(builder->indices);
    memory_free(builder);
    return ok;
}

void meshes_free(GlMeshes *meshes)
{
    for (size_t i = 0; i < meshes->count; i++) {
        const GlMesh *mesh = &meshes->items[i];
        glDeleteVertexArrays(1, &mesh->vertex_array);
        glDeleteBuffers(4, (GLuint[]){mesh->vertices, mesh->shades, mesh->heats, mesh->indices});
        memory_free(mesh->starts);
        shared_release(mesh->model);
    }
    ARRAY_FREE(*meshes);
}
