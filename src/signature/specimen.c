#include "signature/specimen.h"

enum { SAMPLES = 12000 };

Locus specimen_locus(const Specimen *specimen, const Vertex *vertex, uint32_t triangle)
{
    return (Locus){specimen_place(specimen, vertex->position),
                  mat3_apply(&specimen->turn, vec3_from_floats(vertex->normal)), vertex->u, vertex->v, triangle};
}

Locus locus_between(const Locus corners[3], double second, double third)
{
    const double shares[3] = {1 - second - third, second, third};
    Locus locus = {.triangle = corners->triangle};
    for (int k = 0; k < 3; k++) {
        locus.at = vec3_along(locus.at, corners[k].at, shares[k]);
        locus.normal = vec3_along(locus.normal, corners[k].normal, shares[k]);
        locus.u += corners[k].u * shares[k];
        locus.v += corners[k].v * shares[k];
    }
    locus.normal = vec3_normalize(locus.normal);
    return locus;
}

static void take_sample(void *context, uint32_t triangle, double second, double third)
{
    Specimen *specimen = context;
    const Vertex point = mesh_point(&specimen->model->mesh, triangle, second, third);
    specimen->samples.items[specimen->samples.count++] = specimen_locus(specimen, &point, triangle);
}

bool specimen_create(Specimen *specimen, const Model *model, const Mat3 *turn, double metres, Report *report)
{
    Extent box = {0};
    extent_add(&box, vec3_scale(mat3_apply(turn, vec3_sub(model->low, model->origin)), metres));
    extent_add(&box, vec3_scale(mat3_apply(turn, vec3_sub(model->high, model->origin)), metres));
    const Vec3 middle = extent_middle(&box);
    *specimen = (Specimen){model,
                         *turn,
                         metres,
                         {-middle.x, -middle.y, -box.low.z},
                         extent_size(&box),
                         .named = memory_alloc(model->materials->specs.count, sizeof(int), report)};
    if (!specimen->named || !ARRAY_RESERVE(specimen->samples, SAMPLES, report))
        return false;
    const Meshlets *meshlets = &model->meshlets;
    specimen->sample_area = metres * metres *
                           mesh_strew(&model->mesh, meshlets->triangle_numbers.items, meshlets->triangle_numbers.count,
                                      SAMPLES, take_sample, specimen);
    return true;
}

void specimen_free(Specimen *specimen)
{
    ARRAY_FREE(specimen->samples);
    memory_free(specimen->named);
}

// ---- Pieces ---------------------------------------------------------------------------------------------------------

static uint32_t find_root(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static uint32_t *join_vertices(const Mesh *mesh, PieceKind kind, Report *report)
{
    uint32_t *parents = kind == PIECE_WHOLE ? mesh_weld_positions(mesh, report)
                                            : memory_alloc(mesh->vertex_count, sizeof *parents, report);
    for (uint32_t i = 0; parents && kind == PIECE_FACET && i < mesh->vertex_count; i++)
        parents[i] = i;
    for (size_t i = 0; parents && i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corner;
        for (int k = 1; k < 3; k++) {
            const uint32_t root = find_root(parents, corners[0]);
            parents[find_root(parents, corners[k])] = root;
        }
    }
    return parents;
}

bool pieces_find(Pieces *pieces, const Specimen *specimen, PieceKind kind, Report *report)
{
    const Mesh *mesh = &specimen->model->mesh;
    uint32_t *parents = join_vertices(mesh, kind, report);
    uint32_t *numbers = memory_alloc(mesh->vertex_count, sizeof *numbers, report); // of each root's piece, from 1
    pieces->of_triangle = memory_alloc(mesh->triangle_count, sizeof *pieces->of_triangle, report);
    bool ok = parents && numbers && pieces->of_triangle;
    for (size_t i = 0; ok && i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corner;
        uint32_t *number = &numbers[find_root(parents, corners[0])];
        if (!*number && !(ok = ARRAY_PUSH(pieces->extents, (Extent){0}, report)))
            break;
        *number = *number ? *number : (uint32_t)pieces->extents.count;
        pieces->of_triangle[i] = *number - 1;
        for (int k = 0; k < 3 && mesh_triangle_is_drawable(mesh, i); k++)
            extent_add(&pieces->extents.items[*number - 1],
                       specimen_place(specimen, mesh->vertices[corners[k]].position));
    }
    memory_free(parents);
    memory_free(numbers);
    return ok;
}

void pieces_free(Pieces *pieces)
{
    memory_free(pieces->of_triangle);
    ARRAY_FREE(pieces->extents);
}
