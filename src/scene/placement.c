#include "scene/placement.h"

#include "base/limits.h"

// ---- On the ground --------------------------------------------------------------------------------------------------

Mat3 ground_lean(const Landscape *landscape, Vec3 at, double reach)
{
    double east = landscape_unpaved_height(landscape, at.x + reach, at.y) -
                  landscape_unpaved_height(landscape, at.x - reach, at.y);
    double north = landscape_unpaved_height(landscape, at.x, at.y + reach) -
                   landscape_unpaved_height(landscape, at.x, at.y - reach);
    Vec3 up = vec3_normalize((Vec3){-east, -north, 2 * reach});
    double k = 1 / (1 + up.z);
    return (Mat3){{{1 - k * up.x * up.x, -k * up.x * up.y, up.x},
                   {-k * up.x * up.y, 1 - k * up.y * up.y, up.y},
                   {-up.x, -up.y, up.z}}};
}

static inline Affine grounded_pose(const Instance *instance, const Landscape *landscape, const Mat3 *to_object)
{
    const ObjectSpec *spec = &instance->object->merged;
    Affine pose = instance_pose(instance);
    if (landscape && spec->on_ground != GROUND_IGNORE && instance->carriage == CARRIAGE_NONE) {
        double ground = landscape_height(landscape, pose.offset.x, pose.offset.y);
        if (spec->on_ground == GROUND_TILT) {
            Vec3 size = vec3_abs(mat3_apply(to_object, vec3_sub(spec->model->high, spec->model->low)));
            // The slope is taken across the object's own size, as its wheels would feel it.
            Mat3 lean = ground_lean(landscape, pose.offset, max_double(0.2 * (size.x + size.y), 0.01));
            pose.linear = mat3_mul(&lean, &pose.linear);
            // Its height is measured from the slope, so that it neither sinks in nor floats.
            Vec3 lift = mat3_apply(&lean, (Vec3){0, 0, pose.offset.z});
            pose.offset = vec3_add((Vec3){pose.offset.x, pose.offset.y, 0}, lift);
        }
        pose.offset.z += ground;
    }
    return pose;
}

// Without the scale or mirroring that an object's `matrix` may have.
static Mat3 upright_part(const Mat3 *linear)
{
    Mat3 axes = mat3_transpose(linear);
    Vec3 ahead = vec3_normalize(axes.row[0]), left = vec3_normalize(vec3_cross(axes.row[2], ahead));
    return mat3_transpose(&(Mat3){{ahead, left, vec3_cross(ahead, left)}});
}

Affine instance_frame(const Instance *instance, const Landscape *landscape)
{
    Affine to_object = instance_mesh_to_object(instance), pose = grounded_pose(instance, landscape, &to_object.linear);
    return (Affine){upright_part(&pose.linear), pose.offset};
}

Affine instance_to_world(const Instance *instance, const Landscape *landscape)
{
    Affine to_object = instance_mesh_to_object(instance), pose = grounded_pose(instance, landscape, &to_object.linear);
    return affine_mul(&pose, &to_object);
}

// ---- In time --------------------------------------------------------------------------------------------------------

double path_time(const Path *path, const Environment *environment, double time)
{
    return path_follows_sun(path, environment)
               ? (environment->time - path->form.start) + environment_seconds(environment, time)
               : time;
}

PathPoint path_point(const Path *path, const Environment *environment, double time)
{
    return path_at(path, path_time(path, environment, time));
}

Vec3 path_position(const Path *path, const PathPoint *point, Vec3 key)
{
    return (Vec3){point->position.x, point->position.y, path->form.has_height ? point->position.z : key.z};
}

Instance instance_on_path(const Instance *instance, const PathPoint *point)
{
    const ObjectSpec *spec = &instance->object->merged;
    Instance moved = *instance;
    if (instance->on_path & PATH_POSITION)
        moved.position = copy_position(spec, instance->row, path_position(spec->path, point, spec->position));
    if (instance->on_path & PATH_ROTATION)
        instance_set_rotation(&moved, copy_rotation(spec, instance->row, &point->rotation));
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (instance->on_path >> source & PATH_HEAT_0)
            moved.heat[source] = (HeatSource){spec->path->form.is_flow[source] ? HEAT_FLOW : HEAT_TEMPERATURE,
                                              (float)point->heat[source]};
    return moved;
}

void instance_seat(Instance *rider, const Instance *mount, const Landscape *landscape)
{
    Affine frame = instance_frame(mount, landscape), own = instance_pose(rider), pose = affine_mul(&frame, &own);
    rider->position = pose.offset;
    instance_set_rotation(rider, pose.linear);
    rider->carriage = CARRIAGE_SEATED;
    rider->on_path |= mount->on_path & (PATH_POSITION | PATH_ROTATION);
    rider->is_under_way |= mount->is_under_way || mount->object->merged.stood == 0;
}

// Of a traveller that rides; NULL if that is gone.
static const Instance *mount_of(const Scene *scene, const Instance *instance)
{
    const bolo_id id = scene->journeys->list.items[instance->journey - 1].mount;
    return id ? scene_find_instance(scene, id) : NULL;
}

bool instance_travels(const Scene *scene, const Instance *instance, double time)
{
    if (!instance->journey || !(time > 0) || instance_is_driven(instance) ||
        !journey_is_taken(scene->journeys, instance->journey, instance->position))
        return false;
    const Instance *mount = mount_of(scene, instance);
    return mount ? instance_is_driven(mount) || instance_travels(scene, mount, time)
                 : scene->journeys->list.items[instance->journey - 1].way.count > 0;
}

double instance_clock(const Scene *scene, const Instance *instance, double time)
{
    if (!instance_travels(scene, instance, time))
        return time;
    const Instance *mount = mount_of(scene, instance);
    return mount ? instance_clock(scene, mount, time) : journey_leg(scene->journeys, instance->journey, time).clock;
}

static Affine motion_of_mount(const Scene *scene, const Instance *mount, double time)
{
    const Instance before = instance_at(scene, mount, 0), now = instance_at(scene, mount, time);
    const Affine first = instance_frame(&before, scene->landscape), undo = affine_inverse(&first),
                 frame = instance_frame(&now, scene->landscape);
    return affine_mul(&frame, &undo);
}

static Instance travel(const Scene *scene, const Instance *instance, double time)
{
    const Instance *mount = mount_of(scene, instance);
    const Affine motion =
        mount ? motion_of_mount(scene, mount, time) : journey_leg(scene->journeys, instance->journey, time).motion;
    const Affine start = instance_pose(instance), pose = affine_mul(&motion, &start);
    Instance moved = *instance;
    moved.position = pose.offset;
    if (!mount && instance->object->merged.on_ground == GROUND_IGNORE)
        moved.position.z += landscape_height(scene->landscape, pose.offset.x, pose.offset.y) -
                            landscape_height(scene->landscape, start.offset.x, start.offset.y);
    instance_set_rotation(&moved, pose.linear);
    moved.on_path = PATH_POSITION | PATH_ROTATION;
    return moved;
}

// The depth ends a circle that has not been refused yet.
static Instance follow(const Scene *scene, const Instance *instance, double time, int depth)
{
    if (instance_travels(scene, instance, time))
        return travel(scene, instance, time);
    const ObjectSpec *spec = &instance->object->merged;
    Instance moved = *instance;
    if (instance->on_path) {
        PathPoint point = path_point(spec->path, &scene->settings.environment, time);
        moved = instance_on_path(instance, &point);
    }
    bool rides = instance->carriage == CARRIAGE_MOUNTED && depth < LIMIT_NESTING;
    const Instance *mount = rides ? scene_first_copy(scene, spec->mounted_on->text) : NULL;
    if (mount && mount->object->prepared) {
        Instance carrier = follow(scene, mount, time, depth + 1);
        instance_seat(&moved, &carrier, scene->landscape);
    }
    return moved;
}

Instance instance_at(const Scene *scene, const Instance *instance, double time)
{
    return follow(scene, instance, time, 0);
}

bool object_check_mount(const Object *object, const Scene *scene, Report *report)
{
    const Object *link = object;
    for (int depth = 0; link->merged.mounted_on; depth++) {
        const char *name = link->merged.mounted_on->text;
        link = scene_find_object(scene, name);
        if (!link)
            return FAIL(report, BOLO_ERROR_INPUT, "mounted_on: there is no object named '%.200s'", name);
        if (link == object)
            return FAIL(report, BOLO_ERROR_INPUT, "mounted_on: the mounts lead in a circle back to '%.200s'", name);
        if (depth == LIMIT_NESTING)
            return FAIL(report, BOLO_ERROR_LIMIT, "mounted_on: the mounts lead into a circle, or past the limit of %d",
                        LIMIT_NESTING);
    }
    return true;
}

bool scene_check_mounts(const Scene *scene, Report *report)
{
    for (size_t i = 0; scene->may_have_paths && i < scene->objects.count; i++) {
        const Object *object = scene->objects.items[i];
        const char *name = object->name ? object->name : "";
        if (!object->parent && !object_check_mount(object, scene, report))
            return FAIL_AT(report, "object '%s': ", name);
    }
    return true;
}
