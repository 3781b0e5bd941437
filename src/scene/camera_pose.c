#include "scene/camera_pose.h"

#include "scene/placement.h"

static const double FLYING_HEIGHT =
    5; // metres. A camera that starts higher travels level, until the ground comes so near

// The members of a CameraSpec that say where it is and where it looks.
typedef struct Aiming {
    CameraAim aim;
    Vec3 position, look_at;
    Mat3 rotation;
    GroundContact on_ground;
} Aiming;

Mat3 camera_body_axes(const Mat3 *to_eye)
{
    const Vec3 ahead = vec3_normalize(vec3_scale(to_eye->row[2], -1));
    const Vec3 left = vec3_normalize(vec3_cross(to_eye->row[1], ahead));
    return mat3_transpose(&(Mat3){{ahead, left, vec3_cross(ahead, left)}});
}

bool camera_rides_on_rig(const CameraSpec *camera, const Scene *scene)
{
    return camera->is_named && camera->mounted_on && strcmp(camera->mounted_on->text, "camera") == 0 &&
           !scene_find_object(scene, "camera");
}

static bool find_named(const Scene *scene, const Name *name, const char *key, double time, Instance *found,
                       Report *report)
{
    const Instance *instance = scene_first_copy(scene, name->text);
    if (!instance)
        return FAIL(report, BOLO_ERROR_INPUT, "camera.%s: the object '%.200s' has been removed, so set the key anew",
                    key, name->text);
    *found = instance_at(scene, instance, time);
    return true;
}

static void follow_path(const CameraSpec *camera, const Scene *scene, double time, Aiming *aiming)
{
    const PathPoint point = path_point(camera->path, &scene->settings.environment, time);
    if (camera->on_path & PATH_POSITION)
        aiming->position = path_position(camera->path, &point, aiming->position);
    if (camera->on_path & PATH_ROTATION)
        aiming->rotation = camera->path_axes == AXES_OPTICAL && camera->path->form.parts & PATH_ROTATION
                               ? mat3_mul(&point.rotation, &BODY_TO_OPTICAL)
                               : point.rotation;
}

static bool find_mount(const CameraSpec *camera, const Scene *scene, double time, Affine *frame, Report *report)
{
    if (camera_rides_on_rig(camera, scene)) {
        CameraPose rig;
        if (!camera_pose_at(&scene->settings.camera, scene, time, &rig, report))
            return false;
        *frame = (Affine){camera_body_axes(&rig.to_eye), rig.eye};
        return true;
    }
    Instance mount;
    if (!find_named(scene, camera->mounted_on, "mounted_on", time, &mount, report))
        return false;
    *frame = instance_frame(&mount, scene->landscape);
    return true;
}

static bool ride(const CameraSpec *camera, const Scene *scene, double time, Aiming *aiming, Report *report)
{
    Affine frame;
    if (!find_mount(camera, scene, time, &frame, report))
        return false;
    *aiming = (Aiming){aiming->aim, affine_apply(&frame, aiming->position), affine_apply(&frame, aiming->look_at),
                       mat3_mul(&frame.linear, &aiming->rotation), GROUND_IGNORE};
    return true;
}

static bool aim_at_target(const CameraSpec *camera, const Scene *scene, double time, Aiming *aiming, Report *report)
{
    Instance target;
    if (!find_named(scene, camera->target, "look_at", time, &target, report))
        return false;
    const Model *model = target.object->merged.model;
    Affine to_world = instance_to_world(&target, scene->landscape);
    Vec3 centre = affine_apply(&to_world, vec3_sub(vec3_scale(vec3_add(model->low, model->high), 0.5), model->origin));
    if (aiming->on_ground != GROUND_IGNORE)
        centre.z -= landscape_height(scene->landscape, centre.x, centre.y);
    aiming->look_at = centre;
    return true;
}

static bool move(const CameraSpec *camera, const Scene *scene, double time, Aiming *aiming, Report *report)
{
    if (aiming->aim == AIM_VIEW_MATRIX || camera->on_path & PATH_ROTATION)
        aiming->aim = AIM_ROTATION;
    if (camera->on_path)
        follow_path(camera, scene, time, aiming);
    return (!camera->mounted_on || ride(camera, scene, time, aiming, report)) &&
           (aiming->aim != AIM_LOOK_AT || !camera->target || aim_at_target(camera, scene, time, aiming, report));
}

// Whether it is under way from where a draw has put it.
static bool camera_travels(const CameraSpec *camera, const Scene *scene, double time)
{
    const Journeys *journeys = scene->journeys;
    return journeys && journeys->camera && time > 0 && !camera->on_path && !camera->mounted_on &&
           camera->aim != AIM_VIEW_MATRIX && camera->on_ground == GROUND_IGNORE &&
           journey_is_taken(journeys, journeys->camera, camera->position);
}

static void travel(const Scene *scene, double time, Aiming *aiming)
{
    const Journeys *journeys = scene->journeys;
    const Journey *journey = &journeys->list.items[journeys->camera - 1];
    const Leg leg = journey_leg(journeys, journeys->camera, time);
    const Vec3 from = aiming->position;
    Vec3 to = affine_apply(&leg.motion, from);
    const double ground = landscape_height(scene->landscape, to.x, to.y),
                 height = from.z - landscape_height(scene->landscape, from.x, from.y);
    to.z = height > FLYING_HEIGHT ? max_double(from.z, ground + FLYING_HEIGHT) : ground + height;
    Mat3 turn = leg.motion.linear;
    if (journey->lean_reach > 0) {
        const Mat3 before = ground_lean(scene->landscape, from, journey->lean_reach), undo = mat3_transpose(&before);
        const Mat3 now = ground_lean(scene->landscape, to, journey->lean_reach), level = mat3_mul(&turn, &undo);
        turn = mat3_mul(&now, &level);
    }
    aiming->position = to;
    aiming->rotation = mat3_mul(&turn, &aiming->rotation);
}

static Vec3 above_ground(const Aiming *aiming, const Landscape *landscape, Vec3 point)
{
    if (aiming->on_ground != GROUND_IGNORE)
        point.z += landscape_height(landscape, point.x, point.y);
    return point;
}

bool camera_pose_at(const CameraSpec *camera, const Scene *scene, double time, CameraPose *pose, Report *report)
{
    Aiming aiming = {camera->aim, camera->position, camera->look_at, camera->rotation, camera->on_ground};
    if (camera_moves(camera) && !move(camera, scene, time, &aiming, report))
        return false;
    if (scene && camera_travels(camera, scene, time))
        travel(scene, time, &aiming);
    const Landscape *landscape = scene ? scene->landscape : NULL;
    pose->eye = above_ground(&aiming, landscape, aiming.position);
    if (aiming.aim == AIM_VIEW_MATRIX) {
        pose->eye = above_ground(&aiming, landscape, affine_inverse(&camera->view_matrix).offset);
        pose->to_eye = camera->view_matrix.linear;
    } else if (aiming.aim == AIM_ROTATION) {
        Mat3 axes = mat3_transpose(&aiming.rotation); // forward, left, up
        if (aiming.on_ground == GROUND_TILT) {        // as a camera on a vehicle does
            Mat3 lean = ground_lean(landscape, pose->eye, 1), leaning = mat3_mul(&lean, &aiming.rotation);
            axes = mat3_transpose(&leaning);
        }
        pose->to_eye = (Mat3){{vec3_scale(axes.row[1], -1), axes.row[2], vec3_scale(axes.row[0], -1)}};
    } else {
        Vec3 back = vec3_normalize(vec3_sub(pose->eye, above_ground(&aiming, landscape, aiming.look_at)));
        if (vec3_length(back) == 0)
            return FAIL(report, BOLO_ERROR_INPUT, "camera.look_at equals camera.position, so it gives no direction");
        bool vertical = back.x * back.x + back.y * back.y < 1e-24;
        Vec3 right = vec3_normalize(vec3_cross(vertical ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1}, back));
        pose->to_eye = (Mat3){{right, vec3_cross(back, right), back}};
    }
    return true;
}
