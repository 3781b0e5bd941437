#include "vary/sights.h"

#include "io/keys/named_cameras.h"
#include "render/viewpoint.h"
#include "scene/camera_pose.h"

static bool add_sight(Sights *sights, const CameraSpec *camera, const Scene *scene, Report *report)
{
    Sight sight;
    if (!camera_view(camera, scene, 0, &sight.view, report) || !lens_plan(camera, &sight.lens, report))
        return false;
    sight.is_carried =
        sights->count && (camera_rides_on_rig(camera, scene) || vec3_equal(sight.view.eye, sights->items[0].view.eye));
    return ARRAY_PUSH(*sights, sight, report);
}

bool sights_survey(Sights *sights, const Scene *scene, Report *report)
{
    const Settings *settings = &scene->settings;
    bool ok = !settings_have_plain_camera(settings) || add_sight(sights, &settings->camera, scene, report);
    for (size_t i = 0; ok && i < settings->named_camera_count; i++) {
        const Settings through = settings_through(settings, settings->named_cameras[i]->name);
        ok = add_sight(sights, &through.camera, scene, report);
    }
    return ok;
}

View sight_pane(const Sight *sight, int index)
{
    return sight->lens.distorts ? view_to_draw(&sight->view, &sight->lens, &sight->lens.panes[index]) : sight->view;
}

static bool pinhole_shows(const View *view, Vec3 centre, double radius)
{
    const Vec3 screen = mat3_apply(&view->to_screen, vec3_sub(centre, view->eye));
    const double half = view->orthographic ? 0.5 : screen.z / 2;
    return screen.z > 0 && fabs(screen.x) <= half * view->width + radius * vec3_length(view->to_screen.row[0]) &&
           fabs(screen.y) <= half * view->height + radius * vec3_length(view->to_screen.row[1]);
}

static bool lands_on_sensor(const Sight *sight, Vec3 point)
{
    const View *view = &sight->view;
    ImagePoint place;
    return lens_image(&sight->lens, mat3_apply(&view->to_screen, vec3_sub(point, view->eye)), &place) &&
           fabs(place.x) <= 0.5 * view->width && fabs(place.y) <= 0.5 * view->height;
}

bool sight_shows(const Sight *sight, Vec3 centre, double radius)
{
    for (int i = 0; i < sight->lens.pane_count; i++) {
        const View pane = sight_pane(sight, i);
        if (pinhole_shows(&pane, centre, radius)) // a distorted picture fills only a part of its panes
            return radius > 0 || !sight->lens.distorts || lands_on_sensor(sight, centre);
    }
    return false;
}
