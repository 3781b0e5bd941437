#include "app/session/navigation.h"

#include "api/renderer.h"
#include "app/session/navigation_pose.h"
#include "scene/placement.h"

static const double NOTCH = 1.2;           // what one notch magnifies by
static const double FILL = 0.85;           // of the picture, by what is framed
static const double CLOSEST = 2;           // times the near distance
static const double SLOWEST = 10;          // times the near distance, each second: so that a wall can be passed
static const double EMPTY_DISTANCE = 10;   // metres to the pivot, in a scene with nothing in it
static const double STEEPEST_SLANTED = 89; // degrees of pitch: at 90 the roll would be lost in the yaw
enum { SPEED_SAMPLES = 16 };               // along each side of the picture

// ---- What is in the scene

typedef struct Bounds {
    Vec3 low, high;
} Bounds;

static Vec3 corner_of(Bounds bounds, int corner)
{
    return (Vec3){corner & 1 ? bounds.high.x : bounds.low.x, corner & 2 ? bounds.high.y : bounds.low.y,
                  corner & 4 ? bounds.high.z : bounds.low.z};
}

static Vec3 centre_of(Bounds bounds)
{
    return vec3_scale(vec3_add(bounds.low, bounds.high), 0.5);
}

static void add_instance(Bounds *bounds, const Instance *instance, const Landscape *landscape)
{
    const Model *model = instance->object->merged.model;
    Affine to_world = instance_to_world(instance, landscape);
    for (int corner = 0; corner < 8; corner++) {
        Vec3 point =
            affine_apply(&to_world, vec3_sub(corner_of((Bounds){model->low, model->high}, corner), model->origin));
        *bounds = (Bounds){vec3_min(bounds->low, point), vec3_max(bounds->high, point)};
    }
}

static Bounds terrain_bounds(const Terrain *terrain)
{
    const TerrainNode *root = terrain->levels[terrain->level_count - 1].nodes;
    Vec3 low = {terrain->corner[0], terrain->corner[1], root->low};
    return (Bounds){low, {low.x + terrain_size(terrain, 0), low.y + terrain_size(terrain, 1), root->high}};
}

// Of one object; or for 0 of all that are visible, or else of the terrain. False if there is nothing.
static bool find_bounds(const Scene *scene, bolo_id id, Bounds *bounds)
{
    *bounds = (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < scene->instances.count; i++) {
        Instance instance = instance_at(scene, &scene->instances.items[i], 0);
        if (id ? instance.id == id : instance.visible)
            add_instance(bounds, &instance, scene->landscape);
    }
    if (!id && !vec3_is_finite(bounds->low) && scene->landscape)
        *bounds = terrain_bounds(scene->landscape->terrain);
    return vec3_is_finite(bounds->low);
}

// For a view of nothing but sky.
static double distance_to_scene(const Session *session, const Stance *stance)
{
    const Scene *scene = session_renderer(session)->scene;
    Vec3 eye = stance->pose.eye;
    Bounds bounds;
    double distance = EMPTY_DISTANCE;
    if (scene->landscape)
        distance = fabs(eye.z - landscape_height(scene->landscape, eye.x, eye.y));
    else if (find_bounds(scene, 0, &bounds))
        distance = vec3_length(vec3_sub(centre_of(bounds), eye));
    return max_double(distance, SLOWEST * stance->view.near);
}

// ---- The pivot

// The metres in screen space that a pixel spans at `depth`.
static double pixel_span(const Stance *stance, double depth)
{
    return stance->view.orthographic ? 1 : depth;
}

static Vec3 point_at(const Stance *stance, double x, double y, double depth)
{
    double span = pixel_span(stance, depth);
    const Vec3 ray = lens_ray(&stance->lens, (ImagePoint){x - stance->view.width / 2.0, y - stance->view.height / 2.0});
    return stance_to_world(stance, (Vec3){ray.x * span, ray.y * span, ray.z * depth});
}

static double depth_at(const bolo_frame *frame, double x, double y)
{
    bool inside = x >= 0 && x < frame->width && y >= 0 && y < frame->height;
    return inside ? frame->depth[(int)y * frame->width + (int)x] : INFINITY;
}

// Moves (*x, *y) to the nearest pixel that is not sky, if there is one.
static void find_solid_pixel(const bolo_frame *frame, double *x, double *y)
{
    double least = INFINITY, from_x = *x, from_y = *y;
    for (int row = 0; row < frame->height; row++) {
        for (int column = 0; column < frame->width; column++) {
            double dx = column + 0.5 - from_x, dy = row + 0.5 - from_y;
            if (dx * dx + dy * dy < least && isfinite(depth_at(frame, column, row))) {
                least = dx * dx + dy * dy;
                *x = column + 0.5;
                *y = row + 0.5;
            }
        }
    }
}

void navigation_grab(Navigation *navigation, Session *session, double x, double y)
{
    const bolo_frame *frame = session_frame(session);
    Stance stance;
    if (!frame || !stance_take(session, &stance))
        return;
    if (!isfinite(depth_at(frame, x, y))) {
        x = frame->width / 2.0;
        y = frame->height / 2.0;
    }
    if (!isfinite(depth_at(frame, x, y)))
        find_solid_pixel(frame, &x, &y);
    double depth = depth_at(frame, x, y);
    *navigation =
        (Navigation){point_at(&stance, x, y, isfinite(depth) ? depth : distance_to_scene(session, &stance)), true};
}

void navigation_grab_centre(Navigation *navigation, Session *session)
{
    navigation_grab(navigation, session, -1, -1);
}

// Takes the stance, and a new pivot unless there is one in front of the camera.
static bool hold_pivot(Navigation *navigation, Session *session, Stance *stance)
{
    if (!stance_take(session, stance))
        return false;
    if (!navigation->has_pivot || stance_to_screen(stance, navigation->pivot).z < stance->view.near) {
        navigation->has_pivot = false;
        navigation_grab_centre(navigation, session);
    }
    return navigation->has_pivot;
}

// ---- Moves

static Vec3 turned(Vec3 angles, double right, double up)
{
    double steepest = max_double(angles.x == 0 ? 90 : STEEPEST_SLANTED, fabs(angles.y));
    return (Vec3){angles.x, clamp_double(angles.y - up, -steepest, steepest), remainder(angles.z - right, 360)};
}

bool navigation_orbit(Navigation *navigation, Session *session, double right, double up)
{
    Stance stance;
    if (!hold_pivot(navigation, session, &stance))
        return false;
    Vec3 angles = turned(stance.pose.angles, right, up);
    Mat3 turn = stance_turn_to(&stance, angles);
    Vec3 eye = vec3_add(navigation->pivot, mat3_apply(&turn, vec3_sub(stance.pose.eye, navigation->pivot)));
    return stance_change(session, &stance, (Pose){eye, angles}, 1);
}

bool navigation_look(Navigation *navigation, Session *session, double right, double up)
{
    Stance stance;
    navigation->has_pivot = false;
    return stance_take(session, &stance) &&
           stance_change(session, &stance, (Pose){stance.pose.eye, turned(stance.pose.angles, right, up)}, 1);
}

// `step` is in screen space.
static bool slide(Session *session, const Stance *stance, Vec3 step, double magnification)
{
    Pose pose = {vec3_add(stance->pose.eye, mat3_apply(&stance->to_world, step)), stance->pose.angles};
    return stance_change(session, stance, pose, magnification);
}

bool navigation_pan(Navigation *navigation, Session *session, double dx, double dy)
{
    Stance stance;
    if (!hold_pivot(navigation, session, &stance))
        return false;
    double span = pixel_span(&stance, stance_to_screen(&stance, navigation->pivot).z);
    return slide(session, &stance, (Vec3){-dx * span, -dy * span, 0}, 1);
}

bool navigation_dolly(Navigation *navigation, Session *session, double notches)
{
    Stance stance;
    if (!hold_pivot(navigation, session, &stance))
        return false;
    Vec3 pivot = stance_to_screen(&stance, navigation->pivot);
    double left = portable_pow(NOTCH, -notches); // of the way to the pivot
    if (stance.view.orthographic)                // where going nearer would show nothing new
        return slide(session, &stance, (Vec3){pivot.x * (1 - left), pivot.y * (1 - left), 0}, 1 / left);
    left = clamp_double(left, min_double(CLOSEST * stance.view.near / pivot.z, 1),
                        max_double(FILL * stance.view.far / pivot.z, 1));
    return slide(session, &stance, vec3_scale(pivot, 1 - left), 1);
}

bool navigation_zoom(Session *session, double notches)
{
    Stance stance;
    return stance_take(session, &stance) && stance_change(session, &stance, stance.pose, portable_pow(NOTCH, notches));
}

// The harmonic mean of the depths, in which the nearest things count most; or 0 if all is sky.
static double typical_depth(const bolo_frame *frame)
{
    double nearness = 0, count = 0;
    for (int row = 0; row < SPEED_SAMPLES; row++) {
        for (int column = 0; column < SPEED_SAMPLES; column++) {
            double depth = depth_at(frame, (column + 0.5) * frame->width / SPEED_SAMPLES,
                                    (row + 0.5) * frame->height / SPEED_SAMPLES);
            nearness += isfinite(depth) ? 1 / depth : 0;
            count += isfinite(depth) ? 1 : 0;
        }
    }
    return count > 0 ? count / nearness : 0;
}

// Metres a second. The latest frame serves even if the camera has just turned, which saves rendering another.
static double flying_speed(Session *session, const Stance *stance)
{
    if (stance->view.orthographic)
        return 0.5 * stance->view.width / stance->view.focal_length;
    const bolo_frame *frame = camera_frame(session_renderer(session)->camera);
    if (!frame || !frame->depth)
        frame = session_frame(session);
    double depth = frame ? typical_depth(frame) : 0;
    return depth > 0 ? max_double(depth, SLOWEST * stance->view.near) : distance_to_scene(session, stance);
}

bool navigation_fly(Navigation *navigation, Session *session, double ahead, double right, double up)
{
    Stance stance;
    if (!stance_take(session, &stance))
        return false;
    navigation->has_pivot = false;
    bool zooms = stance.view.orthographic;
    Vec3 way = vec3_add(vec3_scale(stance.ahead, zooms ? 0 : ahead), vec3_scale(stance.right, right));
    way.z += up;
    Pose pose = {vec3_add(stance.pose.eye, vec3_scale(way, flying_speed(session, &stance))), stance.pose.angles};
    return stance_change(session, &stance, pose, zooms ? portable_exp(ahead) : 1);
}

// A projection matrix brings its own far distance, which stays.
static bool see_as_far_as(Session *session, double depth)
{
    const CameraSpec camera = renderer_settings(session_renderer(session)).camera;
    double far = ceil(2 * depth); // with room to orbit
    return camera.lens == LENS_PROJECTION_MATRIX || depth < camera.far ||
           session_set_numbers(session, session_own_key(session, "camera.far").text, &far, 1);
}

bool navigation_frame(Navigation *navigation, Session *session, bolo_id id)
{
    bolo_renderer *renderer = session_renderer(session);
    Stance stance;
    Bounds bounds;
    if (!stance_take(session, &stance))
        return false;
    if (!find_bounds(renderer->scene, id, &bounds)) {
        renderer_conclude(renderer, FAIL(&renderer->report, BOLO_ERROR_INPUT, "there is nothing to frame"));
        return false;
    }
    // How far the centre must be for each corner to be in the picture, and to be past the near plane.
    const View *view = &stance.view;
    Vec3 centre = centre_of(bounds);
    double widest = 0, fitting = 0, clearing = 0, deepest = 0;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 p = mat3_apply(&view->to_screen, vec3_sub(corner_of(bounds, corner), centre));
        double reach = 2 * max_double(fabs(p.x) / view->width, fabs(p.y) / view->height) / FILL;
        widest = max_double(widest, reach);
        fitting = max_double(fitting, reach - p.z);
        clearing = max_double(clearing, max_double(view->near, CLOSEST * view->near) - p.z);
        deepest = max_double(deepest, p.z);
    }
    Vec3 step = stance_to_screen(&stance, centre);
    double distance = max_double(view->orthographic ? step.z : fitting, clearing);
    step.z -= distance;
    *navigation = (Navigation){centre, true};
    return see_as_far_as(session, distance + deepest) &&
           slide(session, &stance, step, view->orthographic && widest > 0 ? 1 / widest : 1);
}
