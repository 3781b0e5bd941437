#include "painter.h"

// As `View` in inputs.glsl.
typedef struct ViewBlock {
    Mat4 to_clip, from_screen;
    float image_size[2], focal_length, magnification;
} ViewBlock;

typedef struct Pass {
    Painter *painter;
    DrawList *list;
    const SunBinding *suns;
    unsigned features; // that hold for all its draws
    bool mirrored;     // the view itself
} Pass;

// Depth is reversed, from 1 at the near plane to 0 at the far one, where a float has the most digits to spare.
static Mat4 clip_matrix(const View *view)
{
    const Vec3 *row = view->to_screen.row;
    double slope = (view->orthographic ? 1 : (double)view->near) / ((double)view->far - view->near);
    Affine to_clip = {
        {{vec3_scale(row[0], 2.0 / view->width), vec3_scale(row[1], -2.0 / view->height), vec3_scale(row[2], -slope)}},
        {0, 0, slope * view->far}};
    Mat4 m = mat4_from_affine(&to_clip);
    const double w[4] = {row[2].x, row[2].y, row[2].z, 0};
    for (int i = 0; i < 4 && !view->orthographic; i++)
        m.column[i][3] = (float)w[i];
    return m;
}

static void bind_view(Painter *painter, const View *view)
{
    ViewBlock block = {clip_matrix(view), mat4_from_affine(&(Affine){.linear = mat3_inverse(&view->to_screen)}),
                       .image_size = {(float)view->width, (float)view->height}, (float)view->focal_length,
                       (float)view_magnification(view)};
    buffer_stream(&painter->view_block, &block, sizeof block);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_VIEW, painter->view_block);
}

// Returns the features that they call for.
static unsigned bind_suns(const Pass *pass, const int suns[2])
{
    unsigned features = 0;
    for (GLuint i = 0; i < 2; i++) {
        if (suns[i] == NO_SUN)
            continue;
        const SunBinding *sun = &pass->suns[suns[i]];
        glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_SUNS + i, sun->block);
        glBindTextures(UNIT_SHADOWS + i, 1, &sun->shadow_map);
        features |= FEATURE_IF(SUNLIT, sun->is_up) | FEATURE_IF(SHADOWS, sun->is_up && sun->shadow_map);
    }
    return features;
}

static void set_faces(const Pass *pass, bool two_sided, bool mirrored)
{
    (two_sided || pass->list->for_shadows ? glDisable : glEnable)(GL_CULL_FACE);
    glFrontFace(mirrored != pass->mirrored ? GL_CW : GL_CCW);
}

static Variant part_variant(const Pass *pass, const Part *part, const Bucket *bucket)
{
    Variant variant = part->variant;
    if (pass->list->for_shadows)
        return (Variant){PROGRAM_MESH, .features = pass->features | (variant.features & 1U << FEATURE_CUTOUT)};
    variant.features &= ~FEATURE_IF(HEATED, !bucket->heated);
    variant.features |= pass->features | FEATURE_IF(INDOORS, bucket->indoors) | bind_suns(pass, part->suns);
    return variant;
}

static void draw_clusters(const GlMesh *mesh, size_t first, size_t end, size_t copy_count, size_t first_copy)
{
    const void *offset = (const void *)(mesh->starts[first] * sizeof(uint32_t)); // NOLINT(performance-no-int-to-ptr)
    glDrawElementsInstancedBaseInstance(GL_TRIANGLES, (GLsizei)(mesh->starts[end] - mesh->starts[first]),
                                        GL_UNSIGNED_INT, offset, (GLsizei)copy_count, (GLuint)first_copy);
}

// A mesh that stands once may be a whole building, so its clusters are culled and sorted.
static bool draw_single(DrawList *list, const GlMesh *mesh, const Part *part, const Copy *copy, size_t first_copy,
                        Report *report)
{
    if (!ARRAY_RESERVE(list->ranking, part->end_cluster - part->first_cluster, report))
        return false;
    Affine from_mesh = affine_from_rows(copy->to_world);
    Ranked *ranking = list->ranking.items;
    size_t count = 0;
    for (size_t i = part->first_cluster; i < part->end_cluster; i++) {
        Bounds bounds = bounds_mapped(&from_mesh, bounds_of_box(&mesh->model->meshlets.clusters.items[i].box));
        draw_list_rank(list, &bounds, i, ranking, &count);
    }
    sort_nearest_first(ranking, count);
    for (size_t i = 0; i < count; i++)
        draw_clusters(mesh, ranking[i].index, ranking[i].index + 1, 1, first_copy);
    return true;
}

// Its near copies, or the others. `first_copy` is where all of them start in the painter's buffer.
static bool draw_bucket(const Pass *pass, size_t index, bool near, size_t first_copy, Report *report)
{
    const Bucket *bucket = &pass->list->buckets.items[index];
    const size_t count = near ? bucket->near_count : bucket->copies.count - bucket->near_count;
    if (!count)
        return true;
    first_copy += near ? 0 : bucket->near_count;
    const Prop *prop = &pass->list->stage->props.items[index / 2];
    glVertexArrayVertexBuffer(prop->mesh.vertex_array, BINDING_COPIES, pass->painter->copies, 0, sizeof(Copy));
    glBindVertexArray(prop->mesh.vertex_array);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_SPOTS, prop->spots);
    for (const Part *part = prop->parts.items; part < prop->parts.items + prop->parts.count; part++) {
        Variant variant = part_variant(pass, part, bucket);
        if (!programs_use(&pass->painter->programs, &variant, report))
            return false;
        glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_MATERIAL, part->block);
        glBindTextures(0, COUNT_OF(part->textures), part->textures);
        set_faces(pass, part->two_sided, index % 2);
        if (bucket->copies.count > 1)
            draw_clusters(&prop->mesh, part->first_cluster, part->end_cluster, count, first_copy);
        else if (!draw_single(pass->list, &prop->mesh, part, bucket->copies.items, first_copy, report))
            return false;
    }
    return true;
}

static bool draw_meshes(const Pass *pass, Report *report)
{
    const DrawList *list = pass->list;
    size_t total = 0;
    for (size_t i = 0; i < list->filled.count; i++)
        total += list->buckets.items[list->filled.items[i]].copies.count;
    buffer_stream(&pass->painter->copies, NULL, total * sizeof(Copy));
    for (size_t i = 0, first = 0; i < list->filled.count; i++) {
        const Bucket *bucket = &list->buckets.items[list->filled.items[i]];
        glNamedBufferSubData(pass->painter->copies, (GLintptr)(first * sizeof(Copy)),
                             (GLsizeiptr)(bucket->copies.count * sizeof(Copy)), bucket->copies.items);
        first += bucket->copies.count;
    }
    for (int wave = 0; wave < 2; wave++) {
        for (size_t i = 0, first = 0; i < list->filled.count; i++) {
            if (!draw_bucket(pass, list->filled.items[i], wave == 0, first, report))
                return false;
            first += list->buckets.items[list->filled.items[i]].copies.count;
        }
    }
    return true;
}

static bool draw_patches(const Pass *pass, SurfaceKind surface, unsigned features, const uint32_t *indices,
                         size_t count, Report *report)
{
    Painter *painter = pass->painter;
    if (!count)
        return true;
    Variant variant = {PROGRAM_GROUND, pass->features | features, .surface = surface};
    if (!programs_use(&painter->programs, &variant, report))
        return false;
    buffer_stream(&painter->ground_indices, indices, count * sizeof *indices);
    glVertexArrayElementBuffer(painter->ground_array, painter->ground_indices);
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, NULL);
    return true;
}

static bool draw_ground(const Pass *pass, Report *report)
{
    Painter *painter = pass->painter;
    const DrawList *list = pass->list;
    if (!painter->ground_array) {
        glCreateVertexArrays(1, &painter->ground_array);
        glEnableVertexArrayAttrib(painter->ground_array, 0);
        glVertexArrayAttribFormat(painter->ground_array, 0, 3, GL_FLOAT, GL_FALSE, 0);
    }
    buffer_stream(&painter->ground_vertices, list->ground_vertices.items, list->ground_vertices.count * sizeof(Point));
    glVertexArrayVertexBuffer(painter->ground_array, 0, painter->ground_vertices, 0, sizeof(Point));
    glBindVertexArray(painter->ground_array);
    if (!list->ground_vertices.count)
        return true;
    set_faces(pass, true, false);

    const GlStage *stage = list->stage;
    unsigned with_roads = list->for_shadows ? 0 : stage->ground.features | bind_suns(pass, stage->ground_suns);
    unsigned without = with_roads & ~(1U << FEATURE_ROADS | 1U << FEATURE_SHOWS_ROAD);
    // Water is cheap to shade, and hides its bed.
    return draw_patches(pass, SURFACE_WATER, 0, list->water_indices.items, list->water_indices.count, report) &&
           draw_patches(pass, SURFACE_DIRT, without, list->ground_indices[0].items, list->ground_indices[0].count,
                        report) &&
           draw_patches(pass, SURFACE_DIRT, with_roads, list->ground_indices[1].items, list->ground_indices[1].count,
                        report);
}

static bool draw_sky(const Pass *pass, Report *report)
{
    if (!programs_use(&pass->painter->programs, &(Variant){PROGRAM_SKY, .features = pass->features}, report))
        return false;
    glDisable(GL_CULL_FACE);
    glDepthFunc(GL_GEQUAL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

bool painter_draw(Painter *painter, DrawList *list, Rect window, const SunBinding *suns, Report *report)
{
    const GlStage *stage = list->stage;
    Pass pass = {painter, list, suns, 1U << FEATURE_DEPTH_ONLY, mat3_determinant(&list->view.to_screen) < 0};
    if (!list->for_shadows) {
        pass.features = FEATURE_IF(ORTHOGRAPHIC, list->view.orthographic) |
                        FEATURE_IF(VIEW_FALLOFF, stage->scene->settings.thermal.view_falloff != 0) |
                        (stage->ground.features & 1U << FEATURE_FOREST_MAP);
        ground_bind(&stage->ground, list->view.eye, &painter->ground_block);
    }
    bind_view(painter, &list->view);
    glViewport(window.left, window.top, rect_width(window), rect_height(window));
    glScissor(window.left, window.top, rect_width(window), rect_height(window));
    // The image's top row comes first in memory, and the four samples lie as in Direct3D and Vulkan.
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    // Casters between the sun and a map's near plane are flattened onto it.
    (list->for_shadows ? glEnable : glDisable)(GL_DEPTH_CLAMP);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GREATER);
    glClearDepth(0);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    // The ground costs most to shade, so it follows what stands on it. The sky fills all that is left.
    return draw_meshes(&pass, report) && draw_ground(&pass, report) && (list->for_shadows || draw_sky(&pass, report));
}

void painter_free(Painter *painter)
{
    programs_free(&painter->programs);
    const GLuint buffers[] = {painter->view_block, painter->ground_block, painter->copies, painter->ground_vertices,
                              painter->ground_indices};
    glDeleteBuffers(COUNT_OF(buffers), buffers);
    glDeleteVertexArrays(1, &painter->ground_array);
}
