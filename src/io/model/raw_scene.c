#include "io/model/raw_scene.h"

#include <stdlib.h>

static void free_mesh(RawMesh *mesh)
{
    for (size_t i = 0; i < mesh->targets.count; i++) {
        ARRAY_FREE(mesh->targets.items[i].positions);
        ARRAY_FREE(mesh->targets.items[i].normals);
    }
    ARRAY_FREE(mesh->targets);
    ARRAY_FREE(mesh->positions);
    ARRAY_FREE(mesh->normals);
    ARRAY_FREE(mesh->uvs);
    ARRAY_FREE(mesh->colours);
    ARRAY_FREE(mesh->faces);
    ARRAY_FREE(mesh->corners);
    ARRAY_FREE(mesh->influences);
}

void raw_scene_free(RawScene *scene)
{
    for (size_t i = 0; i < scene->meshes.count; i++)
        free_mesh(&scene->meshes.items[i]);
    for (size_t i = 0; i < scene->skins.count; i++)
        ARRAY_FREE(scene->skins.items[i].joints);
    for (size_t i = 0; i < scene->animations.count; i++)
        animation_free(&scene->animations.items[i]);
    for (size_t i = 0; i < scene->materials.count; i++) {
        memory_free(scene->materials.items[i].name);
        memory_free(scene->materials.items[i].texture);
        memory_free(scene->materials.items[i].alpha_texture);
        memory_free(scene->materials.items[i].normal_texture);
    }
    for (size_t i = 0; i < scene->images.count; i++)
        ARRAY_FREE(scene->images.items[i]);
    ARRAY_FREE(scene->nodes);
    ARRAY_FREE(scene->parts);
    ARRAY_FREE(scene->meshes);
    ARRAY_FREE(scene->skins);
    ARRAY_FREE(scene->morph_weights);
    ARRAY_FREE(scene->animations);
    ARRAY_FREE(scene->materials);
    ARRAY_FREE(scene->images);
    shared_release(scene->library);
    *scene = (RawScene){0};
}

RawMesh *raw_scene_add_only_mesh(RawScene *scene, Report *report)
{
    RigNode root = {.rest = {.linear = MAT3_IDENTITY}};
    bool ok = ARRAY_PUSH(scene->nodes, root, report) && ARRAY_PUSH(scene->parts, (RawPart){.skin = RAW_NONE}, report) &&
              ARRAY_PUSH(scene->meshes, (RawMesh){0}, report);
    return ok ? scene->meshes.items : NULL;
}

// ---- Checks ---------------------------------------------------------------------------------------------------------

static bool check_index(size_t index, size_t count, const char *user, const char *used, Report *report)
{
    return index < count ||
           FAIL(report, BOLO_ERROR_INPUT, "%s uses %s %zu, but there are only %zu", user, used, index, count);
}

static bool check_weights(const RawScene *scene, size_t first, size_t count, const char *user, Report *report)
{
    return count == 0 || check_index(first + count - 1, scene->morph_weights.count, user, "morph weight", report);
}

static bool fits_vertices(const RawMesh *mesh, size_t count)
{
    return count == 0 || count == mesh->positions.count;
}

static bool counts_agree(const RawMesh *mesh)
{
    size_t corner_count = 0;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        if (mesh->faces.items[i].size < 3)
            return false;
        corner_count += mesh->faces.items[i].size;
    }
    for (size_t i = 0; i < mesh->targets.count; i++) {
        const RawTarget *target = &mesh->targets.items[i];
        if (!fits_vertices(mesh, target->positions.count) || !fits_vertices(mesh, target->normals.count))
            return false;
    }
    return corner_count == mesh->corners.count && fits_vertices(mesh, mesh->normals.count) &&
           fits_vertices(mesh, mesh->uvs.count) && fits_vertices(mesh, mesh->colours.count);
}

static bool check_mesh(const RawScene *scene, const RawMesh *mesh, Report *report)
{
    size_t material_count = scene->library ? scene->library->specs.count : scene->materials.count;
    bool ok = counts_agree(mesh) || FAIL(report, BOLO_ERROR_INPUT, "a mesh's lists do not agree in length");
    for (size_t i = 0; ok && i < mesh->faces.count; i++)
        ok = check_index(mesh->faces.items[i].material, material_count, "a face", "material", report);
    for (size_t i = 0; ok && i < mesh->corners.count; i++)
        ok = check_index(mesh->corners.items[i], mesh->positions.count, "a face", "vertex", report);
    for (size_t i = 0; ok && i < mesh->influences.count; i++)
        ok = check_index(mesh->influences.items[i].vertex, mesh->positions.count, "a joint", "vertex", report);
    return ok;
}

static bool check_skin(const RawScene *scene, const RawSkin *skin, Report *report)
{
    bool ok = true;
    for (size_t i = 0; ok && i < skin->joints.count; i++)
        ok = check_index(skin->joints.items[i].node, scene->nodes.count, "a skin", "node", report);
    return ok;
}

static bool check_part(const RawScene *scene, const RawPart *part, Report *report)
{
    return check_index(part->node, scene->nodes.count, "a mesh", "node", report) &&
           check_index(part->mesh, scene->meshes.count, "a node", "mesh", report) &&
           (part->skin == RAW_NONE || check_index(part->skin, scene->skins.count, "a node", "skin", report)) &&
           check_weights(scene, part->first_weight, scene->meshes.items[part->mesh].targets.count, "a node", report);
}

static bool check_animation(const RawScene *scene, const Animation *animation, Report *report)
{
    bool ok = true;
    for (size_t i = 0; ok && i < animation->tracks.count; i++) {
        const RigTrack *track = &animation->tracks.items[i];
        ok = check_index(track->node, scene->nodes.count, "an animation", "node", report) &&
             (track->channel != CHANNEL_WEIGHTS ||
              check_weights(scene, track->first_weight, track->width, "an animation", report));
    }
    return ok;
}

static bool check_image(const RawScene *scene, uint32_t image, Report *report)
{
    return image == RAW_NONE || check_index(image, scene->images.count, "a material", "image", report);
}

bool raw_scene_check(const RawScene *scene, Report *report)
{
    bool ok = scene->up <= AXIS_MINUS_Z || FAIL(report, BOLO_ERROR_INPUT, "its up axis is none of the six");
    for (size_t i = 1; ok && i < scene->nodes.count; i++)
        ok = scene->nodes.items[i].parent < i || FAIL(report, BOLO_ERROR_INPUT, "its nodes do not form a tree");
    for (size_t i = 0; ok && i < scene->meshes.count; i++)
        ok = check_mesh(scene, &scene->meshes.items[i], report);
    for (size_t i = 0; ok && i < scene->skins.count; i++)
        ok = check_skin(scene, &scene->skins.items[i], report);
    for (size_t i = 0; ok && i < scene->parts.count; i++)
        ok = check_part(scene, &scene->parts.items[i], report);
    for (size_t i = 0; ok && i < scene->animations.count; i++)
        ok = check_animation(scene, &scene->animations.items[i], report);
    for (size_t i = 0; ok && i < scene->materials.count; i++)
        ok = check_image(scene, scene->materials.items[i].look.image, report) &&
             check_image(scene, scene->materials.items[i].look.alpha_image, report) &&
             check_image(scene, scene->materials.items[i].look.normal_image, report);
    return ok;
}

// ---- The origin -----------------------------------------------------------------------------------------------------

// Up to here a float resolves half a millimetre.
static const double NEAR_ORIGIN = 4096;

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median, which a stray vertex does not move.
static double choose_coordinate(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return count > 0 && fabs(values[count / 2]) > NEAR_ORIGIN ? floor(values[count / 2]) : 0;
}

Vec3 choose_origin(const Vec3 *samples, size_t count)
{
    double x[ORIGIN_SAMPLES], y[ORIGIN_SAMPLES], z[ORIGIN_SAMPLES];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        x[kept] = samples[i].x;
        y[kept] = samples[i].y;
        z[kept] = samples[i].z;
        kept += vec3_is_finite(samples[i]);
    }
    return (Vec3){choose_coordinate(x, kept), choose_coordinate(y, kept), choose_coordinate(z, kept)};
}
