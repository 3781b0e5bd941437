#include "render/viewpoint.h"

#include "scene/camera_pose.h"
#include "sensor/detector.h"
#include "thermal/weather.h"

#include <float.h>
#include <string.h>

static bool lens_from_intrinsics(const CameraSpec *camera, View *view, Mat3 *lens, Report *report)
{
    if (camera->near >= camera->far)
        return FAIL(report, BOLO_ERROR_INPUT, "camera.near must be less than camera.far");
    if (camera->lens == LENS_FOV && !camera->optics.fisheye && camera->fov > WIDEST_PINHOLE)
        return FAIL(report, BOLO_ERROR_INPUT, "a camera.fov of %g is past a pinhole's %g; set sensor.fisheye = true",
                    camera->fov, WIDEST_PINHOLE);
    Intrinsics k = camera_intrinsics(camera);
    *lens = (Mat3){
        {{k.focal_length.x, 0, 0 - k.principal_point.x}, {0, -k.focal_length.y, 0 - k.principal_point.y}, {0, 0, -1}}};
    view->near = (float)camera->near;
    view->far = (float)camera->far;
    return true;
}

static bool lens_from_matrix(const CameraSpec *camera, View *view, Mat3 *lens, Report *report)
{
    const double *m = camera->projection_matrix;
    view->orthographic = m[11] == 0;
    double w = view->orthographic ? m[15] : -m[11];
    bool usual = m[2] == 0 && m[6] == 0 && m[3] == 0 && m[7] == 0 && w > 0 &&
                 (view->orthographic || (m[15] == 0 && m[12] == 0 && m[13] == 0));
    *lens = (Mat3){{vec3_scale((Vec3){m[0], m[4], m[8]}, 0.5 * camera->width / w),
                    vec3_scale((Vec3){m[1], m[5], m[9]}, -0.5 * camera->height / w),
                    {0, 0, -1}}};

    // The distances at which clip z / w is -1 and 1.
    double near = view->orthographic ? (m[14] + w) / m[10] : m[14] / (m[10] - w);
    double far = view->orthographic ? (m[14] - w) / m[10] : m[10] + w < 0 ? m[14] / (m[10] + w) : FLT_MAX;
    view->near = (float)clamp_double(near, -FLT_MAX, FLT_MAX);
    view->far = (float)clamp_double(far, -FLT_MAX, FLT_MAX);
    if (!usual || !isnormal(mat3_determinant(lens)) || !(view->near < view->far) ||
        (!view->orthographic && view->near < 1e-9F))
        return FAIL(report, BOLO_ERROR_INPUT,
                    "camera.projection_matrix is not a perspective or orthographic projection; check "
                    "matrices.layout, matrices.view_forward and matrices.clip_depth");
    return true;
}

static bool view_from_pose(const CameraSpec *camera, const CameraPose *pose, View *view, Report *report)
{
    *view = (View){pose->eye, .width = camera->width, .height = camera->height, .samples = camera->samples};
    Mat3 lens;
    if (!(camera->lens == LENS_PROJECTION_MATRIX ? lens_from_matrix : lens_from_intrinsics)(camera, view, &lens,
                                                                                            report))
        return false;
    view->to_screen = mat3_mul(&lens, &pose->to_eye);
    const Vec3 *row = view->to_screen.row;
    view->focal_length = max_double(vec3_length(vec3_cross(row[0], row[2])), vec3_length(vec3_cross(row[1], row[2]))) /
                         (view->orthographic ? vec3_length(row[2]) : vec3_dot(row[2], row[2]));
    if (view->orthographic) { // a box that is off the axis is a centred one, seen from elsewhere
        const double *m = camera->projection_matrix;
        Vec3 shift = {0.5 * camera->width * m[12] / m[15], -0.5 * camera->height * m[13] / m[15], 0};
        Mat3 to_world = mat3_inverse(&view->to_screen);
        view->eye = vec3_sub(view->eye, mat3_apply(&to_world, shift));
    }
    return true;
}

bool camera_view(const CameraSpec *camera, const Scene *scene, double time, View *view, Report *report)
{
    CameraPose pose;
    return camera_pose_at(camera, scene, time, &pose, report) && view_from_pose(camera, &pose, view, report);
}

static void describe_distortion(const Optics *optics, bolo_camera *camera)
{
    const Distortion *d = &optics->distortion;
    const double pinhole[8] = {d->k1, d->k2, d->p1, d->p2, d->k3, d->k4, d->k5, d->k6},
                 fisheye[8] = {d->k1, d->k2, d->k3, d->k4};
    camera->distortion_model = optics->fisheye             ? "equidistant"
                               : distortion_is_rational(d) ? "rational_polynomial"
                                                           : "plumb_bob";
    camera->distortion_count = optics->fisheye ? 4 : distortion_is_rational(d) ? 8 : 5;
    memcpy(camera->distortion, optics->fisheye ? fisheye : pinhole, sizeof camera->distortion);
}

bool camera_describe(const CameraSpec *spec, const Scene *scene, double time, bolo_camera *camera, Report *report)
{
    View view;
    if (!camera_view(spec, scene, time, &view, report))
        return false;
    const Vec3 *row = view.to_screen.row;
    const Vec3 ahead = vec3_normalize(row[2]), right = vec3_normalize(vec3_cross(row[1], ahead));
    const Mat3 to_optical = {{right, vec3_cross(ahead, right), ahead}}, optical = mat3_transpose(&to_optical);
    const Mat3 body = mat3_mul(&optical, &BODY_TO_OPTICAL);
    const double unit = view.orthographic ? 1 : vec3_length(row[2]);
    const Vec3 x = vec3_scale(mat3_apply(&to_optical, row[0]), 1 / unit);
    const Vec3 y = vec3_scale(mat3_apply(&to_optical, row[1]), 1 / unit);
    Intrinsics k = {{x.x, y.y}, {x.z, y.z}};
    if (spec->lens != LENS_PROJECTION_MATRIX && spec->aim != AIM_VIEW_MATRIX) // as they were given, to the last bit
        k = camera_intrinsics(spec);
    *camera = (bolo_camera){"",
                            spec->width,
                            spec->height,
                            {.position = {view.eye.x, view.eye.y, view.eye.z}},
                            .orthographic = view.orthographic,
                            .fx = k.focal_length.x,
                            .fy = k.focal_length.y,
                            .cx = k.principal_point.x + 0.5 * (spec->width - 1),
                            .cy = k.principal_point.y + 0.5 * (spec->height - 1)};
    describe_distortion(&spec->optics, camera);
    mat3_to_quaternion(&body, camera->pose.quaternion);
    mat3_to_quaternion(&optical, camera->optical_quaternion);
    return true;
}

View view_reframed(const View *view, ImagePoint centre, ImagePoint scale)
{
    View reframed = *view;
    const Vec3 *row = view->to_screen.row;
    reframed.to_screen.row[0] = vec3_scale(vec3_sub(row[0], vec3_scale(row[2], centre.x)), scale.x);
    reframed.to_screen.row[1] = vec3_scale(vec3_sub(row[1], vec3_scale(row[2], centre.y)), scale.y);
    return reframed;
}

View view_to_draw(const View *view, const Lens *lens, const Pane *pane)
{
    if (!lens_resamples(lens))
        return *view;
    View turned = *view;
    turned.to_screen = mat3_mul(&pane->turn, &view->to_screen);
    View drawn = view_reframed(&turned, pane->centre, pane->scale);
    // A fisheye's panes all get one level of detail, or their seams would show.
    drawn.focal_length *= lens->is_fisheye ? lens->fineness : max_double(pane->scale.x, pane->scale.y);
    drawn.width = lens->drawn_width;
    drawn.height = pane->height;
    return drawn;
}

bool render_check_settings(const Settings *settings, Report *report)
{
    if (settings->sensor.sensor_temperature_black == settings->sensor.sensor_temperature_white)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "sensor.sensor_temperature_black equals sensor.sensor_temperature_white, which leaves no range");
    View view;
    Lens lens;
    const CameraSpec *camera = &settings->camera;
    CameraPose pose = {.to_eye = MAT3_IDENTITY}; // one that moves is checked in each frame
    return (camera_moves(camera) || camera_pose_at(camera, NULL, 0, &pose, report)) &&
           view_from_pose(camera, &pose, &view, report) && lens_plan(camera, &lens, report) &&
           weather_check_time(&settings->environment, 0, report);
}

bool render_check_classic_pinhole(const Shot *shot, const char *command, Report *report)
{
    const CameraSpec *camera = shot->spec;
    const char *obstacle = world_is_physical(shot->world)     ? "environment.model = physical"
                           : camera_distorts(camera)          ? "distortion (sensor.fisheye, k1 to k6, p1, p2)"
                           : camera->optics.blur > 0          ? "sensor.blur"
                           : camera->optics.supersampling > 1 ? "sensor.supersampling"
                           : detector_is_on(shot->sensor)     ? "the detector's noise, defects or lag"
                                                              : NULL;
    return !obstacle ||
           FAIL(report, BOLO_ERROR_UNSUPPORTED,
                "%s works with the classic model through a pinhole camera, but the scene has %s", command, obstacle);
}
