#include "app/session/navigation_pose.h"

#include "api/renderer.h"
#include "io/keys/conventions.h"
#include "render/viewpoint.h"

static const double LEVEL = 1e-6;           // degrees of roll that are only rounding
static const double CLEARANCE = 0.3;        // metres over the ground
static const Range FOV_RANGE = {0.05, 150}; // that zooming stops at

// Looking straight up or down, roll and yaw are one turn, which counts as yaw.
static Vec3 angles_of(Vec3 ahead, Vec3 right)
{
    double level = sqrt(ahead.x * ahead.x + ahead.y * ahead.y);
    if (level < 1e-7)
        return (Vec3){0, ahead.z < 0 ? 90 : -90, atan2_degrees(right.x, -right.y)};
    double roll = atan2_degrees(-right.z, vec3_cross(right, ahead).z);
    return (Vec3){fabs(roll) < LEVEL ? 0 : roll, atan2_degrees(-ahead.z, level), atan2_degrees(ahead.y, ahead.x)};
}

bool stance_take(Session *session, Stance *stance)
{
    bolo_renderer *renderer = session_renderer(session);
    Scene *scene = renderer->scene;
    Report *report = &renderer->report;
    bool placed = scene_prepare(scene, report);
    // Through a plain lens, the rows of the view are the camera's axes.
    const CameraSpec camera = renderer_settings(renderer).camera;
    CameraSpec plain = camera;
    plain.lens = LENS_FOV;
    plain.fov = 90;
    plain.optics = (Optics){0};
    plain.near = 1;
    plain.far = 2;
    View axes;
    if (!placed || !camera_view(&plain, scene, 0, &axes, report) ||
        !camera_view(&camera, scene, 0, &stance->view, report) || !lens_plan(&camera, &stance->lens, report)) {
        renderer_conclude(renderer, false);
        return false;
    }
    stance->right = vec3_normalize(axes.to_screen.row[0]);
    stance->ahead = vec3_normalize(axes.to_screen.row[2]);
    // The turn is measured by the picture's up, since a view matrix may mirror its right.
    Vec3 unmirrored = vec3_normalize(vec3_cross(axes.to_screen.row[1], stance->ahead));
    stance->pose = (Pose){axes.eye, angles_of(stance->ahead, unmirrored)};
    stance->to_world = mat3_inverse(&stance->view.to_screen);
    return true;
}

Vec3 stance_to_screen(const Stance *stance, Vec3 point)
{
    return mat3_apply(&stance->view.to_screen, vec3_sub(point, stance->view.eye));
}

Vec3 stance_to_world(const Stance *stance, Vec3 screen)
{
    return vec3_add(stance->view.eye, mat3_apply(&stance->to_world, screen));
}

Mat3 stance_turn_to(const Stance *stance, Vec3 angles)
{
    Mat3 from = mat3_from_euler(stance->pose.angles), undo = mat3_transpose(&from), to = mat3_from_euler(angles);
    return mat3_mul(&to, &undo);
}

static bool set_vector(Session *session, const char *key, Vec3 v)
{
    return session_set_numbers(session, session_own_key(session, key).text, (double[]){v.x, v.y, v.z}, 3);
}

// It stays a matrix, so that it keeps its scale and handedness.
static bool set_view_matrix(Session *session, const Stance *stance, Pose pose, const Mat3 *old)
{
    Mat3 turn = stance_turn_to(stance, pose.angles), undo = mat3_transpose(&turn), linear = mat3_mul(old, &undo);
    double columns[16];
    affine_to_columns(&(Affine){linear, mat3_apply(&linear, vec3_scale(pose.eye, -1))}, columns);
    return session_set_matrix(session, session_own_key(session, "camera.view_matrix").text, columns);
}

static bool set_pose(Session *session, const Stance *stance, Pose pose)
{
    const Scene *scene = session_renderer(session)->scene;
    CameraSpec camera = renderer_settings(session_renderer(session)).camera;
    Vec3 from = stance->pose.eye;
    double ground = landscape_height(scene->landscape, pose.eye.x, pose.eye.y);
    double old_height = from.z - landscape_height(scene->landscape, from.x, from.y);
    if (scene->landscape && !stance->view.orthographic && old_height > 0)
        pose.eye.z = max_double(pose.eye.z, ground + min_double(old_height, CLEARANCE));
    if (camera.on_ground != GROUND_IGNORE)
        pose.eye.z -= ground;

    // The keys that are set below take the camera off its path and its target.
    if (camera.mounted_on && !session_set(session, session_own_key(session, "camera.mounted_on").text, "none"))
        return false;
    if (camera.aim == AIM_VIEW_MATRIX && !camera_moves(&camera))
        return set_view_matrix(session, stance, pose, &camera.view_matrix.linear);
    // The angles hold the lean of a tilted camera, which must not be added again.
    return (camera.on_ground != GROUND_TILT ||
            session_set(session, session_own_key(session, "camera.on_ground").text, "true")) &&
           set_vector(session, "camera.position", pose.eye) && set_vector(session, "camera.rotation", pose.angles);
}

static bool magnify(Session *session, double factor)
{
    CameraSpec camera = renderer_settings(session_renderer(session)).camera;
    if (camera.lens == LENS_FOV) {
        double fov = 2 * atan2_degrees(sin_degrees(camera.fov / 2), factor * cos_degrees(camera.fov / 2));
        fov = camera.optics.fisheye
                  ? clamp_double(camera.fov / factor, FOV_RANGE.low, 360)
                  : clamp_double(fov, min_double(FOV_RANGE.low, camera.fov), max_double(FOV_RANGE.high, camera.fov));
        return session_set_numbers(session, session_own_key(session, "camera.fov").text, &fov, 1);
    }
    if (camera.lens == LENS_FOCAL_LENGTH) {
        ImagePoint focal_length = camera_intrinsics(&camera).focal_length;
        return session_set_numbers(session, session_own_key(session, "sensor.fx").text,
                                   &(double){focal_length.x * factor}, 1) &&
               session_set_numbers(session, session_own_key(session, "sensor.fy").text,
                                   &(double){focal_length.y * factor}, 1);
    }
    for (int column = 0; column < 16; column += 4) {
        camera.projection_matrix[column] *= factor;
        camera.projection_matrix[column + 1] *= factor;
    }
    return session_set_matrix(session, session_own_key(session, "camera.projection_matrix").text,
                              camera.projection_matrix);
}

bool stance_change(Session *session, const Stance *stance, Pose pose, double magnification)
{
    bool moves = vec3_length(vec3_sub(pose.eye, stance->pose.eye)) != 0 ||
                 vec3_length(vec3_sub(pose.angles, stance->pose.angles)) != 0;
    session_begin(session);
    if ((!moves || set_pose(session, stance, pose)) && (magnification == 1 || magnify(session, magnification)))
        return session_commit(session);
    session_roll_back(session);
    return false;
}
