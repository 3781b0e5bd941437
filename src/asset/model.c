#include "asset/model.h"

#include "base/limits.h"

const char *const AXIS_NAMES[] = {"x", "y", "z", "-x", "-y", "-z", NULL};

Mat3 model_upright(Axis up, Axis forward)
{
    static const Vec3 RAISE[] = {
        [AXIS_X] = {0, -90, 0},      [AXIS_Y] = {90, 0, 0},        [AXIS_Z] = {0, 0, 0},
        [AXIS_MINUS_X] = {0, 90, 0}, [AXIS_MINUS_Y] = {-90, 0, 0}, [AXIS_MINUS_Z] = {180, 0, 0}};
    static const double YAW[COUNT_OF(RAISE)] = {[AXIS_Y] = -90, [AXIS_MINUS_X] = 180, [AXIS_MINUS_Y] = 90};
    Mat3 raise = mat3_from_euler(RAISE[up]), turn = mat3_from_euler((Vec3){0, 0, YAW[forward]});
    return mat3_mul(&turn, &raise);
}

static bool check_indices(const Mesh *mesh, size_t material_count, Report *report)
{
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const Triangle *triangle = &mesh->triangles[i];
        for (int k = 0; k < 3; k++)
            if (triangle->corner[k] >= mesh->vertex_count)
                return FAIL(report, BOLO_ERROR_INPUT, "triangle %zu uses vertex %u, but there are only %zu", i,
                            triangle->corner[k], mesh->vertex_count);
        if (triangle->material >= material_count)
            return FAIL(report, BOLO_ERROR_INPUT, "triangle %zu uses material %u, but there are only %zu", i,
                        triangle->material, material_count);
    }
    return true;
}

// Of the drawable triangles, about the model's origin. False if there are none.
static bool find_bounds(const Mesh *mesh, Vec3 *low, Vec3 *high)
{
    *low = (Vec3){INFINITY, INFINITY, INFINITY};
    *high = vec3_scale(*low, -1);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (!mesh_triangle_is_drawable(mesh, i))
            continue;
        for (int k = 0; k < 3; k++) {
            *low = vec3_min(*low, mesh_corner(mesh, i, k));
            *high = vec3_max(*high, mesh_corner(mesh, i, k));
        }
    }
    return low->x <= high->x;
}

// Sets the bounds. A mesh that lies far from its own origin is moved there, since transforming large floats would
// make it jitter.
static bool centre_mesh(Model *model, Report *report)
{
    Mesh *mesh = &model->mesh;
    Vec3 low, high;
    if (!find_bounds(mesh, &low, &high))
        return FAIL(report, BOLO_ERROR_INPUT, "the model has no triangle with an area");
    if (vec3_length(vec3_sub(high, low)) > LIMIT_MODEL_EXTENT)
        return FAIL(report, BOLO_ERROR_LIMIT, "the model is past the limit of %d units across", LIMIT_MODEL_EXTENT);
    model->low = vec3_add(model->origin, low);
    model->high = vec3_add(model->origin, high);

    if (vec3_length(low) > 64 * vec3_length(vec3_sub(high, low))) {
        model->origin = model->low;
        for (size_t i = 0; i < mesh->vertex_count; i++)
            vec3_to_floats(vec3_sub(vec3_from_floats(mesh->vertices[i].position), low), mesh->vertices[i].position);
    }
    return true;
}

static void destroy_model(void *self)
{
    Model *model = self;
    mesh_free(&model->mesh);
    meshlets_free(&model->meshlets);
    shared_release(model->rig);
    shared_release(model->anatomies);
    shared_release(model->materials);
    memory_free(model);
}

static Model *start_model(Mesh *mesh, const MaterialLibrary *materials, Vec3 origin, Axis up, Report *report)
{
    Model *model = memory_alloc(1, sizeof *model, report);
    if (!model) {
        mesh_free(mesh);
        return NULL;
    }
    *model = (Model){.mesh = *mesh, .materials = shared_retain(materials), .origin = origin, .up = up};
    *mesh = (Mesh){0};
    shared_init(&model->shared, destroy_model);
    return model;
}

Model *model_create(Mesh *mesh, const MaterialLibrary *materials, Vec3 origin, Axis up, Report *report)
{
    Model *model = start_model(mesh, materials, origin, up, report);
    size_t material_count = materials->specs.count;
    if (model && check_indices(&model->mesh, material_count, report) && centre_mesh(model, report) &&
        mesh_repair(&model->mesh, report) && meshlets_build(&model->meshlets, &model->mesh, material_count, report))
        return model;
    shared_release(model);
    return NULL;
}

Model *model_remake(const Model *first, Mesh *mesh, const MaterialLibrary *materials, const Rig *rig, Report *report)
{
    Model *model = start_model(mesh, materials, first->origin, first->up, report);
    if (!model || !meshlets_build(&model->meshlets, &model->mesh, materials->specs.count, report)) {
        shared_release(model);
        return NULL;
    }
    model->low = first->low;
    model->high = first->high;
    model->rig = shared_retain(rig);
    return model;
}

void model_refit(Model *model)
{
    for (size_t i = 0; i < model->meshlets.clusters.count; i++)
        meshlets_refit_cluster(&model->meshlets, &model->mesh, i);
    model->meshlets.box = meshlets_box(&model->meshlets);
    Vec3 low, high;
    if (find_bounds(&model->mesh, &low, &high)) {
        model->low = vec3_add(model->origin, low);
        model->high = vec3_add(model->origin, high);
    }
}
