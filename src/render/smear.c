#include "render/smear.h"

#include "render/viewpoint.h"

// The detector remembers the end of the exposure best.
static void spread_ages(const Sensor *sensor, float ages[SMEAR_TAPS])
{
    const double memory = sensor->time_constant / sensor->exposure;
    for (int k = 0; k < SMEAR_TAPS; k++) {
        const double share = (k + 0.5) / SMEAR_TAPS;
        ages[k] = (float)(memory > 0 ? -memory * portable_log(1 - share * (1 - portable_exp(-1 / memory))) : share);
    }
}

// In pixels from the image's corner. False behind the eye.
static bool project(const View *view, Vec3 screen, Vec3 *pixel)
{
    const double scale = view->orthographic ? 1 : 1 / screen.z;
    *pixel = (Vec3){screen.x * scale + 0.5 * view->width, screen.y * scale + 0.5 * view->height, 0};
    return (view->orthographic || screen.z > view->near) && vec3_is_finite(*pixel);
}

// `places` take its box to the screen, now and at the start. One that reaches behind the eye may be anywhere.
static Rect sweep_box(const View *view, const Box *box, const Affine places[2])
{
    const Rect whole = {0, 0, view->width, view->height};
    Vec3 low = {INFINITY, INFINITY, 0}, high = vec3_scale(low, -1), pixel;
    int before_eye = 0;
    for (int k = 0; k < 16; k++) {
        const Vec3 signs = {k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1};
        const Vec3 corner = vec3_add(vec3_from_floats(box->centre), vec3_mul(vec3_from_floats(box->extent), signs));
        before_eye += project(view, affine_apply(&places[k / 8], corner), &pixel);
        low = vec3_min(low, pixel);
        high = vec3_max(high, pixel);
    }
    if (before_eye < 16)
        return before_eye ? whole : (Rect){0};
    return (Rect){(int)clamp_double(low.x - 1, 0, whole.right), (int)clamp_double(low.y - 1, 0, whole.bottom),
                  (int)clamp_double(high.x + 2, 0, whole.right), (int)clamp_double(high.y + 2, 0, whole.bottom)};
}

static bool add_mover(Smear *smear, const Frame *frame, const View *start, size_t index, Report *report)
{
    const World *world = frame->shot.world;
    const View *view = &frame->shading.view;
    const Instance earlier =
        instance_at(world->scene, &world->scene->instances.items[index], world->time - frame->shot.sensor->exposure);
    const Affine now = world_transform(world, index), then = instance_to_world(&earlier, world->scene->landscape);
    const Affine places[2] = {view_to_screen(view, &now), view_to_screen(start, &then)};
    const Box *box = &world_model(world, index)->meshlets.box;
    Mover mover = {.swept = sweep_box(view, box, places), .id = earlier.id};
    if (rect_width(mover.swept) <= 0 || rect_height(mover.swept) <= 0)
        return true;
    const Affine to_mesh = affine_inverse(&places[0]), to_start = affine_mul(&places[1], &to_mesh);
    affine_to_rows(&to_start, mover.to_start);
    Vec3 ends[2];
    if (project(view, affine_apply(&places[0], vec3_from_floats(box->centre)), &ends[0]) &&
        project(view, affine_apply(&places[1], vec3_from_floats(box->centre)), &ends[1])) {
        mover.flow[0] = (float)clamp_double(ends[0].x - ends[1].x, -1e6, 1e6);
        mover.flow[1] = (float)clamp_double(ends[0].y - ends[1].y, -1e6, 1e6);
    }
    return ARRAY_PUSH(smear->movers, mover, report);
}

bool smear_plan(Smear *smear, const Frame *frame, Report *report)
{
    const Shot *shot = &frame->shot;
    const World *world = shot->world;
    const View *view = &frame->shading.view;
    smear->movers.count = 0;
    smear->is_on = shot_smears(shot);
    if (!smear->is_on)
        return true;
    View start;
    if (camera_view(shot->spec, world->scene, world->time - shot->sensor->exposure, &start, &(Report){0}))
        start = view_to_draw(&start, &frame->lens, frame->pane);
    else // it stood on what it looks at, which only a frame at that very time need refuse
        start = *view;
    const Affine to_start = view_to_screen(&start, &(Affine){frame->shading.screen_to_world, view->eye});
    affine_to_rows(&to_start, smear->to_start);
    for (size_t i = 0; i < world->scene->instances.count && world->moved.count; i++) {
        const Instance *instance = world_instance(world, i);
        if (instance->visible && instance->on_path & (PATH_POSITION | PATH_ROTATION) &&
            !add_mover(smear, frame, &start, i, report))
            return false;
    }
    spread_ages(shot->sensor, smear->ages);
    return ARRAY_RESERVE(smear->sharp, (size_t)view->width * (size_t)(view->height + 1), report);
}

void smear_free(Smear *smear)
{
    ARRAY_FREE(smear->movers);
    ARRAY_FREE(smear->sharp);
}
