#include "shade/mesh_points_kernel.h"

#include "trace/sky_lattice_kernel.h"

// Floats round the far corners of a large mesh, differently for the camera and for a shadow map.
static float rounding_slack(const PlacedMesh *mesh)
{
    const Box *box = &mesh->draw->model->meshlets.box;
    float reach = 0;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            reach += fabsf(mesh->to_world[i][k]) * (fabsf(box->centre[k]) + box->extent[k]);
    return 3e-7F * reach;
}

void per_isa(place_mesh)(PlacedMesh *mesh, const MeshShader *shader, const DrawCall *draw, MeshPoints *points)
{
    *mesh = (PlacedMesh){shader, draw, .rest = shader->instance ? shader->instance->object->model : draw->model};
    if (shader->needs.normal) {
        Affine to_screen = affine_from_rows(draw->to_screen);
        Affine to_world = affine_mul(&(Affine){.linear = shader->shading->screen_to_world}, &to_screen);
        affine_to_rows(&to_world, mesh->to_world);
        affine_to_rows(&(Affine){.linear = mat3_inverse_transpose(&to_world.linear)}, mesh->normal_to_world);
    }
    // Half a texel is for the curve of a surface between one texel and the next.
    receivers_init(&points->receivers, 0.5F, shader->needs.receivers ? rounding_slack(mesh) : 0);
}

// Into the world, and to the side that is seen: `side` is negative for the back.
SIMD_INLINE vfloat3 turn_normal(const PlacedMesh *mesh, vfloat3 normal, vfloat side)
{
    return vf3_transform_direction(
        mesh->normal_to_world,
        (vfloat3){vf_times_sign(normal.x, side), vf_times_sign(normal.y, side), vf_times_sign(normal.z, side)});
}

SIMD_APART void set_up_triangles(const PlacedMesh *mesh, const MeshNeeds *needs, TriangleTable *restrict table)
{
    const Mesh *source = &mesh->draw->model->mesh;
    list_corners(source, table);
    for (int first = 0; first < table->count; first += LANES) {
        const vfloat side = vf_from_bits(vi_load(table->numbers + first));
        const Corners corners = load_corners(source->vertices, table, first);
        const Span3 position = corners.position, normal = corners.normal;
        store_span(table, COLUMN_U, first, corners.u);
        store_span(table, COLUMN_V, first, corners.v);
        store_span3(table, COLUMN_NORMAL, first,
                    (Span3){turn_normal(mesh, normal.base, side), turn_normal(mesh, normal.to_second, side),
                            turn_normal(mesh, normal.to_third, side)});
        store_shares(table, first, &mesh->shader->shading->view, mesh->draw, position);
        if (needs->receivers) {
            vfloat3 face = turn_normal(mesh, vf3_cross(position.to_second, position.to_third), side);
            store_vector(table, COLUMN_FACE_NORMAL, first, vf3_scale(face, 1.0F / vf3_safe_length(face)));
            store_span3(table, COLUMN_POSITION, first, span3_transform(mesh->to_world, position));
        }
    }
}

// The bits that an array of 32 for each vertex has at a vector of triangles' three corners.
SIMD_INLINE vfloat3 gather_corners(const void *values, const TriangleTable *table, int first)
{
    vfloat corners[3];
    for (int k = 0; k < 3; k++) {
        vuint vertex = (vuint)vi_load(table->corners[k] + first) / (uint32_t)(sizeof(Vertex) / ADDRESS_UNIT);
        corners[k] = vf_from_bits(vi_gather(values, (vint)vertex));
    }
    return (vfloat3){corners[0], corners[1], corners[2]};
}

// What few meshes need.
SIMD_APART void set_up_rest(const PlacedMesh *mesh, const MeshNeeds *needs, TriangleTable *table)
{
    const Mesh *source = &mesh->rest->mesh;
    for (int first = 0; first < table->count && needs->position; first += LANES)
        store_span3(table, COLUMN_REST_POSITION, first, load_corners(source->vertices, table, first).position);
    for (int first = 0; first < table->count && needs->shade; first += LANES) {
        const vfloat3 shades = gather_corners(source->shades, table, first);
        store_span(table, COLUMN_SHADE, first, span_of(shades.x, shades.y, shades.z));
    }
    for (int first = 0; first < table->count && needs->heats; first += LANES)
        store_vector(table, COLUMN_HEATS, first, gather_corners(source->heats, table, first));
}

static void set_up(const PlacedMesh *mesh, TriangleTable *table)
{
    const MeshNeeds *needs = &mesh->shader->needs;
    set_up_triangles(mesh, needs, table);
    if (needs->position || needs->shade || needs->heats)
        set_up_rest(mesh, needs, table);
}

SIMD_INLINE void interpolate_heats(unsigned sources, Pick pick, const Barycentrics *at, int i, MeshPoints *points)
{
    const vfloat3 corners = pick_vector(pick, COLUMN_HEATS);
    for (; sources; sources &= sources - 1) {
        const int source = __builtin_ctz(sources), shift = 8 * source;
        const Span span = span_of(vi_to_float(vf_bits(corners.x) >> shift & UINT8_MAX),
                                  vi_to_float(vf_bits(corners.y) >> shift & UINT8_MAX),
                                  vi_to_float(vf_bits(corners.z) >> shift & UINT8_MAX));
        points->heats[source][i] = vf_clamp(span_at(span, at) * (1.0F / UINT8_MAX), 0, 1);
    }
}

SIMD_INLINE void interpolate_vector(MeshNeeds needs, const MeshShader *shader, Pick pick, const Barycentrics *at, int i,
                                    MeshPoints *points)
{
    points->normal[i] = span3_at(pick, COLUMN_NORMAL, at);
    if (needs.uv)
        points->uv[i] = texture_coordinates(pick, at);
    if (needs.receivers) {
        points->receivers.position[i] = span3_at(pick, COLUMN_POSITION, at);
        points->receivers.normal[i] = pick_vector(pick, COLUMN_FACE_NORMAL);
    }
    if (__builtin_expect(needs.position | needs.shade | needs.heats | needs.own_sky, 0)) {
        if (needs.heats)
            interpolate_heats(shader->painted_sources, pick, at, i, points);
        if (needs.position)
            points->position[i] = span3_at(pick, COLUMN_REST_POSITION, at);
        if (needs.shade)
            points->shade[i] = span_at(pick_span(pick, COLUMN_SHADE), at);
        if (needs.own_sky) {
            const TriangleTable *table = shader->shading->table;
            const vint triangle = vi_permute(vi_load(table->numbers + table->firsts[i]), pick.ranks);
            points->own_sky[i] = read_sky_lattice(&world_figure(shader->shading->world, shader->instance)->body->sky,
                                                  triangle, at->second, at->third);
        }
    }
}

SIMD_INLINE void interpolate_run(bool are_plain, const MeshShader *shader, const PixelCentres pixels[BATCH], int from,
                                 int to, MeshPoints *points)
{
    const MeshNeeds needs = shader->needs;
    const TriangleTable *table = shader->shading->table;
    Leeway *leeway = shader->shading->leeway;
    for (int i = from; i < to; i++) {
        Pick pick = pick_triangles(table, i, are_plain);
        Barycentrics at = locate(leeway, pick, pixels[i]);
        interpolate_vector(needs, shader, pick, &at, i, points);
    }
}

// A loop of its own: a square root and two divisions in one chain would keep its turns from overlapping.
SIMD_INLINE void normalize(vfloat3 normal[BATCH], int count)
{
    for (int i = 0; i < count; i++)
        normal[i] = vf3_scale(normal[i], 1.0F / vf3_safe_length(normal[i]));
}

void per_isa(interpolate_pixels)(const PlacedMesh *mesh, const PixelCentres pixels[BATCH], int plain, int count,
                                 MeshPoints *points)
{
    set_up(mesh, mesh->shader->shading->table);
    interpolate_run(true, mesh->shader, pixels, 0, plain, points);
    interpolate_run(false, mesh->shader, pixels, plain, count, points);
    normalize(points->normal, count);
}

void per_isa(interpolate_hits)(const PlacedMesh *mesh, const MeshHits *hits, int count, MeshPoints *points)
{
    TriangleTable *table = mesh->shader->shading->table;
    const int32_t *triangles[BATCH];
    ASSUME(count > 0);
    for (int i = 0; i < count; i++)
        triangles[i] = (const int32_t *)&hits->triangle[i];
    list_triangles(triangles, 0, count, table);
    set_up(mesh, table);
    for (int i = 0; i < count; i++) {
        const Pick pick = pick_triangles(table, i, false);
        Barycentrics at = {.second = hits->second[i], .third = hits->third[i]};
        if (mesh->shader->needs.receivers) {
            at.second_dx = hits->footprint[i] / vf3_safe_length(pick_vector(pick, COLUMN_POSITION + 3));
            at.third_dy = hits->footprint[i] / vf3_safe_length(pick_vector(pick, COLUMN_POSITION + 6));
        }
        interpolate_vector(mesh->shader->needs, mesh->shader, pick, &at, i, points);
    }
    normalize(points->normal, count);
}
