// Puts the camera where [scatter camera] draws it.
#include "vary/site.h"

#include "scene/placement.h"
#include "vary/traffic.h"

// Without `height`; and the half size of the box that the camera takes up.
#define USUAL_HEIGHT 1.5
#define CAMERA_RADIUS 0.25

#define WALKING_SPEED 1.4 // m/s

// Half the size of the car under a camera in a lane, on the level.
static const Vec3 HALF_CAR = {2.5, 0.6, 0};

enum { SIGHT_STEPS = 32 };

typedef struct Vantage {
    Vec3 eye;
    double yaw, pitch;                   // as in `rotation`
    double distance, azimuth, elevation; // from its target
    double heading;                      // the yaw that it travels in
} Vantage;

static bool is_in_lane(const Scatter *scatter)
{
    return scatter && site_needs(scatter).is_in_lane;
}

static Footprint camera_footprint(const Scatter *scatter, const Landscape *landscape, Vec3 eye, Vec3 ahead)
{
    double gap = scatter ? scatter->gap : 0;
    if (!is_in_lane(scatter))
        return footprint_at(eye, ahead, (Vec3){CAMERA_RADIUS, CAMERA_RADIUS, CAMERA_RADIUS}, gap);
    double half_height = fabs(eye.z - landscape_height(landscape, eye.x, eye.y)) / 2;
    return footprint_at(vec3_sub(eye, (Vec3){0, 0, half_height}), ahead, vec3_add(HALF_CAR, (Vec3){0, 0, half_height}),
                        gap);
}

static Vec3 direction_of(double yaw, double elevation)
{
    double level = cos_degrees(elevation);
    return (Vec3){level * cos_degrees(yaw), level * sin_degrees(yaw), sin_degrees(elevation)};
}

// A quick test on the level, by a ball around the instance's position.
static bool is_within_reach(const Instance *instance, const Footprint *camera)
{
    const Model *model = instance->object->merged.model;
    double size =
        vec3_length(vec3_max(vec3_abs(model->low), vec3_abs(model->high))) * vec3_length(instance_scale(instance));
    Vec3 apart = vec3_abs(vec3_sub(instance->position, camera->centre));
    return max_double(apart.x, apart.y) < size + fabs(instance->position.z) + 2 * camera->reach;
}

// The room knows only the feet of a row's copies, and not their eaves, arms and crowns.
static bool meets_overhang(const Scene *scene, const Footprint *camera, const Needs *needs)
{
    if (!footprint_is_aloft(camera, scene->landscape))
        return false;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        if (!instance->section || !instance->visible || !is_within_reach(instance, camera) ||
            name_map_find(needs->overlooked, instance->object->name))
            continue;
        Footprint whole = footprint_of_instance(instance, scene->landscape, 0);
        if (footprints_collide(camera, &whole))
            return true;
    }
    return false;
}

// Whether the ground leaves the line from the eye to a point free.
static bool is_in_sight(const Landscape *landscape, Vec3 eye, Vec3 point)
{
    for (int step = 0; landscape && step < SIGHT_STEPS; step++) {
        Vec3 at = vec3_add(eye, vec3_scale(vec3_sub(point, eye), (double)step / SIGHT_STEPS));
        if (at.z < landscape_height(landscape, at.x, at.y) + (step ? 0 : CAMERA_RADIUS))
            return false;
    }
    return true;
}

static void draw_around(const Scatter *scatter, uint64_t stream, const Footprint *target, Vantage *vantage)
{
    Dice dice = scatter_dice(stream, SCATTER_TARGET);
    vantage->azimuth = scatter_number(scatter, stream, SCATTER_AZIMUTH, dice_roll(&dice, -180, 180));
    vantage->elevation = scatter_number(scatter, stream, SCATTER_ELEVATION, 0);
    vantage->distance = scatter->lines[SCATTER_DISTANCE]
                            ? scatter_number(scatter, stream, SCATTER_DISTANCE, 0)
                            : scatter_number(scatter, stream, SCATTER_HEIGHT, 0) / sin_degrees(vantage->elevation);
    Vec3 outward = direction_of(atan2_degrees(target->ahead.y, target->ahead.x) + vantage->azimuth, vantage->elevation);
    vantage->eye = vec3_add(target->centre, vec3_scale(outward, vantage->distance));
    vantage->yaw = atan2_degrees(target->ahead.y, target->ahead.x) + vantage->azimuth + 180;
    vantage->pitch = vantage->elevation;
    vantage->heading = vantage->yaw;
}

static bool draw_on_site(const Site *site, uint64_t stream, const Landscape *landscape, const Footprint *target,
                         Vantage *vantage)
{
    Spot spot;
    if (!site_draw(site, stream, &spot))
        return false;
    *vantage = (Vantage){.eye = spot.position, .yaw = spot.heading, .heading = spot.heading};
    vantage->eye.z = landscape_height(landscape, vantage->eye.x, vantage->eye.y) +
                     scatter_number(site->scatter, stream, SCATTER_HEIGHT, USUAL_HEIGHT);
    if (target) {
        Vec3 to = vec3_sub(target->centre, vantage->eye);
        vantage->yaw = atan2_degrees(to.y, to.x);
        vantage->pitch = atan2_degrees(-to.z, sqrt(to.x * to.x + to.y * to.y));
    }
    return true;
}

// A place on the site, to look at in place of a target.
static bool draw_aim(const Site *site, uint64_t stream, Footprint *aim)
{
    Spot spot;
    if (!site_draw(site, stream, &spot))
        return false;
    spot.position.z = landscape_height(site->scene->landscape, spot.position.x, spot.position.y);
    *aim = footprint_at(spot.position, direction_of(spot.heading, 0), (Vec3){0}, 0);
    return true;
}

static bool find_vantage(const Site *site, uint64_t stream, const Room *room, const Footprint *target, Vantage *vantage)
{
    const Scatter *scatter = site->scatter;
    Needs needs = site_needs(scatter);
    for (uint64_t attempt = 0; attempt < PLACING_TRIES; attempt++) {
        uint64_t own = scatter_part(stream, attempt);
        Footprint aim = target ? *target : (Footprint){0};
        bool orbits = scatter_orbits(scatter);
        if (orbits ? !target && !draw_aim(site, own, &aim) : !draw_on_site(site, own, room->landscape, target, vantage))
            continue;
        if (orbits)
            draw_around(scatter, own, &aim, vantage);
        Footprint footprint = camera_footprint(scatter, room->landscape, vantage->eye, direction_of(vantage->yaw, 0));
        if (room_has(room, &footprint, &needs) && !meets_overhang(site->scene, &footprint, &needs) &&
            (!(target || orbits) || is_in_sight(room->landscape, vantage->eye, aim.centre)))
            return true;
    }
    return false;
}

// With its car.
static bool leans(const Scatter *scatter)
{
    return is_in_lane(scatter) && !scatter->lines[SCATTER_TARGET];
}

static void set_camera(const Scatter *scatter, uint64_t stream, const Vantage *vantage, Scene *scene)
{
    Vec3 angles = {scatter_number(scatter, stream, SCATTER_ROLL, 0),
                   vantage->pitch + scatter_number(scatter, stream, SCATTER_PITCH, 0),
                   vantage->yaw + scatter_number(scatter, stream, SCATTER_TURN, 0)};
    CameraSpec *camera = &scene->settings.camera;
    shared_release(camera->mounted_on);
    camera->mounted_on = NULL;
    camera->on_path = 0;
    camera->aim = AIM_ROTATION;
    camera->on_ground = GROUND_IGNORE;
    camera->position = vantage->eye;
    camera->rotation = mat3_from_euler(angles);
    if (leans(scatter)) {
        Mat3 lean = ground_lean(scene->landscape, vantage->eye, HALF_CAR.x / 2);
        camera->rotation = mat3_mul(&lean, &camera->rotation);
    }
}

// It is about to take its room.
static bool send_off(const Scatter *scatter, uint64_t stream, const Vantage *vantage, Staging *staging, json_t *record,
                     Report *report)
{
    const bool is_by_road = scatter->lines[SCATTER_ROAD] && !scatter_orbits(scatter);
    const double usual = is_in_lane(scatter)                               ? scatter_lane_speed(stream)
                         : is_by_road && scatter->along == ALONG_PAVEMENTS ? WALKING_SPEED
                                                                           : 0;
    Departure departure = {vantage->eye,
                           .footprint = camera_footprint(scatter, staging->scene->landscape, vantage->eye,
                                                         direction_of(vantage->heading, 0)),
                           .occupant = staging->room.taken.count,
                           .speed = scatter_number(scatter, stream, SCATTER_SPEED, usual),
                           .is_by_road = is_by_road,
                           .ground = scatter_orbits(scatter) ? GROUND_ANY : scatter->ground,
                           .lean_reach = leans(scatter) ? HALF_CAR.x / 2 : 0};
    return departure.speed == 0 || (traffic_add(staging->scene, &departure, report) &&
                                    note_value(record, "speed", json_real(departure.speed), report));
}

static bool note_target(const Scatter *scatter, const Instance *target, const Vantage *vantage, json_t *record,
                        Report *report)
{
    return (!target || note_value(record, "target", json_integer(target->id), report)) &&
           (!scatter_orbits(scatter) || (note_value(record, "distance", json_real(vantage->distance), report) &&
                                         note_value(record, "azimuth", json_real(vantage->azimuth), report) &&
                                         note_value(record, "elevation", json_real(vantage->elevation), report)));
}

bool scatter_camera(const Scatter *scatter, uint64_t stream, const Instance *target, Staging *staging, json_t *record,
                    Report *report)
{
    Instance moved = target ? instance_at(staging->scene, target, 0) : (Instance){0};
    Footprint aim = target ? footprint_of_instance(&moved, staging->room.landscape, 0) : (Footprint){0};
    Site site;
    Vantage vantage = {0};
    bool ok = site_survey(&site, scatter, staging, report);
    bool placed = ok && (target || !scatter->lines[SCATTER_TARGET]) &&
                  find_vantage(&site, stream, &staging->room, target ? &aim : NULL, &vantage);
    ARRAY_FREE(site.stretches);
    if (placed)
        set_camera(scatter, stream, &vantage, staging->scene);
    return ok && note_value(record, "placed", json_boolean(placed), report) &&
           (!placed || (note_target(scatter, target, &vantage, record, report) &&
                        send_off(scatter, stream, &vantage, staging, record, report)));
}

bool staging_fix_camera(Staging *staging, const Scatter *camera, Report *report)
{
    const Scene *scene = staging->scene;
    bool ok = sights_survey(&staging->sights, scene, report);
    for (size_t i = 0; ok && i < staging->sights.count; i++) {
        const Sight *sight = &staging->sights.items[i];
        const Vec3 axis = sight->view.to_screen.row[2];
        const Footprint footprint = camera_footprint(i ? NULL : camera, scene->landscape, sight->view.eye,
                                                     direction_of(atan2_degrees(axis.y, axis.x), 0));
        ok = sight->is_carried || room_take(&staging->room, &footprint, report);
    }
    return ok;
}
