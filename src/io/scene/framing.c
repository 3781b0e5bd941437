#include "io/scene/framing.h"

#include "sensor/optics.h"

static const Vec3 VIEW_ANGLES = {0, 25, 135}; // roll, pitch and yaw of the camera
static const double FILL = 0.92;              // of the picture's width or height

void framing_set_defaults(Settings *settings)
{
    settings->environment.sun_azimuth = 145;
    settings->environment.sun_elevation = 45;
    settings->camera.fov = 30;
}

// Measures points in the camera's axes: x ahead, y left, z up.
typedef struct Fit {
    Mat3 to_camera;
    double slope_y, slope_z; // of the sides of the view
    Vec3 low, high;
    double left, right, top, bottom; // how far each side must be pushed out from a camera at the origin
} Fit;

static void fit_point(Fit *fit, Vec3 world)
{
    Vec3 p = mat3_apply(&fit->to_camera, world);
    fit->low = vec3_min(fit->low, p);
    fit->high = vec3_max(fit->high, p);
    fit->left = max_double(fit->left, p.y - fit->slope_y * p.x);
    fit->right = max_double(fit->right, -p.y - fit->slope_y * p.x);
    fit->top = max_double(fit->top, p.z - fit->slope_z * p.x);
    fit->bottom = max_double(fit->bottom, -p.z - fit->slope_z * p.x);
}

// One of many copies is measured by its bounds alone.
static void fit_instance(Fit *fit, const Instance *instance)
{
    const Model *model = instance->object->merged.model;
    Affine to_object = instance_mesh_to_object(instance), pose = instance_pose(instance);
    Affine to_world = affine_mul(&pose, &to_object);
    if (instance->object->live_count > 1) {
        for (int corner = 0; corner < 8; corner++) {
            Vec3 p = {corner & 1 ? model->high.x : model->low.x, corner & 2 ? model->high.y : model->low.y,
                      corner & 4 ? model->high.z : model->low.z};
            fit_point(fit, affine_apply(&to_world, vec3_sub(p, model->origin)));
        }
        return;
    }
    for (size_t i = 0; i < model->meshlets.clusters.count; i++) {
        const Cluster *cluster = &model->meshlets.clusters.items[i];
        for (const Meshlet *meshlet = cluster->meshlets; meshlet < cluster->meshlets + cluster->meshlet_count;
             meshlet++)
            for (size_t k = 0; k < meshlet->vertex_count; k++)
                fit_point(fit, affine_apply(&to_world, meshlet_position(&model->meshlets, *meshlet, k)));
    }
}

// By the corners of a coarse grid of nodes, each at its highest and its lowest.
static void fit_terrain(Fit *fit, const Terrain *terrain)
{
    int level = max_int(0, terrain->level_count - 7), cells = PATCH_CELLS << level;
    const TerrainLevel *grid = &terrain->levels[level];
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        for (int corner = 0; corner < 8; corner++) {
            int column = min_int((i % grid->columns + (corner & 1)) * cells, terrain->columns - 1);
            int row = min_int((i / grid->columns + (corner >> 1 & 1)) * cells, terrain->rows - 1);
            double z = corner & 4 ? grid->nodes[i].high : grid->nodes[i].low;
            fit_point(fit, (Vec3){terrain->corner[0] + column * terrain->cell[0],
                                  terrain->corner[1] + row * terrain->cell[1], max_double(z, terrain->water_level)});
        }
    }
}

static Fit fit_scene(const Scene *scene, const Mat3 *rotation)
{
    const CameraSpec *camera = &scene->settings.camera;
    double half_width = sin_degrees(camera->fov / 2) / cos_degrees(camera->fov / 2);
    double half_height = half_width * camera->height / camera->width;
    if (camera->lens == LENS_FOCAL_LENGTH || camera->optics.fisheye) {
        ImagePoint focal_length = camera_intrinsics(camera).focal_length;
        half_width = 0.5 * camera->width / focal_length.x;
        half_height = 0.5 * camera->height / focal_length.y;
    } else if (camera->lens == LENS_PROJECTION_MATRIX) {
        half_width = 1 / fabs(camera->projection_matrix[0]);
        half_height = 1 / fabs(camera->projection_matrix[5]);
    }
    Fit fit = {.to_camera = mat3_transpose(rotation), .slope_y = FILL * half_width, .slope_z = FILL * half_height};
    fit.left = fit.right = fit.top = fit.bottom = fit.high.x = fit.high.y = fit.high.z = -INFINITY;
    fit.low = vec3_scale(fit.high, -1);
    for (size_t i = 0; i < scene->instances.count; i++)
        fit_instance(&fit, &scene->instances.items[i]);
    if (scene->landscape && scene->instances.count == 0)
        fit_terrain(&fit, scene->landscape->terrain);
    return fit;
}

void framing_set_camera(Scene *scene, const Document *document)
{
    CameraSpec *camera = &scene->settings.camera;
    Mat3 rotation = camera->aim == AIM_LOOK_AT ? mat3_from_euler(VIEW_ANGLES) : camera->rotation;
    Fit fit = fit_scene(scene, &rotation);
    double size = vec3_length(vec3_sub(fit.high, fit.low)), near = size / 200;
    Vec3 centre = vec3_scale(vec3_add(fit.low, fit.high), 0.5), target = centre;

    if (camera->aim != AIM_VIEW_MATRIX && !document_find(document, "camera", "position")) {
        double touching =
            min_double(-(fit.left + fit.right) / (2 * fit.slope_y), -(fit.top + fit.bottom) / (2 * fit.slope_z));
        Vec3 eye = {min_double(touching, fit.low.x - 2 * near), (fit.left - fit.right) / 2, (fit.top - fit.bottom) / 2};
        camera->position = mat3_apply(&rotation, eye);
        target = (Vec3){centre.x, eye.y, eye.z};
    }
    if (!document_find(document, "camera", "look_at"))
        camera->look_at = mat3_apply(&rotation, target);
    if (!document_find(document, "camera", "near"))
        camera->near = near;
    if (!document_find(document, "camera", "far"))
        camera->far = 100 * (size + vec3_length(vec3_sub(mat3_apply(&rotation, centre), camera->position)));
}
