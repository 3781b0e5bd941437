// Adding, removing, moving and heating objects.
#include "api/renderer.h"

#include "base/limits.h"
#include "io/keys/conventions.h"
#include "scene/placement.h"
#include "thermal/classic.h"

#include <string.h>

static Instance *find_instance(bolo_renderer *renderer, bolo_id id)
{
    Instance *instance = scene_find_instance(renderer->scene, id);
    if (!instance)
        report_error(&renderer->report, BOLO_ERROR_INPUT, "id %u %s", id,
                     id && id <= renderer->scene->last_id ? "has been removed" : "is no object's");
    return instance;
}

static bool check_ids(bolo_renderer *renderer, const bolo_id *ids, size_t count)
{
    if (count && !REQUIRE(ids, &renderer->report))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!find_instance(renderer, ids[i]))
            return FAIL_AT(&renderer->report, "ids[%zu]: ", i);
    return true;
}

// Gives element `index` of a caller's array of poses or of matrices.
typedef bool PoseReader(const void *array, size_t index, Affine *pose, Report *report);

static bool read_pose(const void *poses, size_t index, Affine *pose, Report *report)
{
    const bolo_pose *given = (const bolo_pose *)poses + index;
    for (int k = 0; k < 3; k++)
        if (!value_check_range(given->position[k], LENGTH_RANGE, report))
            return FAIL_AT(report, "poses[%zu].position: ", index);
    pose->offset = (Vec3){given->position[0], given->position[1], given->position[2]};
    return value_to_rotation(given->quaternion, &pose->linear, report) || FAIL_AT(report, "poses[%zu]: ", index);
}

typedef struct Matrices {
    const double *numbers;
    const MatrixConventions *conventions;
} Matrices;

static bool read_matrix(const void *array, size_t index, Affine *pose, Report *report)
{
    const Matrices *matrices = array;
    return convert_object_matrix(matrices->conventions, matrices->numbers + 16 * index, pose, report) ||
           FAIL_AT(report, "matrices, number %zu: ", index);
}

static bool check_poses(const void *poses, size_t count, PoseReader *read, Report *report)
{
    Affine pose;
    for (size_t i = 0; i < count; i++)
        if (!read(poses, i, &pose, report))
            return false;
    return true;
}

// The ids and poses have been checked.
static bool place_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count, const void *poses,
                          PoseReader *read)
{
    Affine pose;
    for (size_t i = 0; i < count && read(poses, i, &pose, &renderer->report); i++) {
        Instance *instance = scene_find_instance(renderer->scene, ids[i]);
        instance->position = pose.offset;
        instance_set_rotation(instance, pose.linear);
        instance->on_path &= (uint8_t) ~(PATH_POSITION | PATH_ROTATION);
    }
    return true;
}

static bool move_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count, const void *poses, PoseReader *read)
{
    return check_ids(renderer, ids, count) && check_poses(poses, count, read, &renderer->report) &&
           place_objects(renderer, ids, count, poses, read);
}

bolo_status bolo_move_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count, const bolo_pose *poses)
{
    RETURN_STATUS(renderer, (!count || REQUIRE(poses, &renderer->report)) &&
                                move_objects(renderer, ids, count, poses, read_pose));
}

bolo_status bolo_set_object_matrices(bolo_renderer *renderer, const bolo_id *ids, size_t count, const double *matrices)
{
    RETURN_STATUS(renderer, (!count || REQUIRE(matrices, &renderer->report)) &&
                                move_objects(renderer, ids, count,
                                             &(Matrices){matrices, &renderer->scene->settings.matrices}, read_matrix));
}

static bool check_object_def(const bolo_object_def *def, Report *report)
{
    if (!REQUIRE(def, report) || !REQUIRE(def->model, report))
        return false;
    if (def->count < 1 || def->count > LIMIT_OBJECTS)
        return FAIL(report, def->count ? BOLO_ERROR_LIMIT : BOLO_ERROR_INPUT,
                    "def->count: %zu is outside the limits of 1 to %d objects", def->count, LIMIT_OBJECTS);
    return !def->poses || check_poses(def->poses, def->count, read_pose, report);
}

static bool find_object_key(const char *key, KeyUse *use, Report *report)
{
    return key_find(section_find("object", report), key, use, report);
}

static bool set_object_key(bolo_renderer *renderer, ObjectSpec *spec, const char *key, const char *value)
{
    KeyUse use;
    KeyContext context = renderer_key_context(renderer);
    return !value ||
           (find_object_key(key, &use, &renderer->report) && key_set(use, spec, value, &context, &renderer->report));
}

static bool add_objects(bolo_renderer *renderer, const bolo_object_def *def, bolo_id *first_id)
{
    if (!check_object_def(def, &renderer->report))
        return false;
    // The def counts the copies, so a class's `instances` do not apply.
    ObjectSpec spec = {.given = OBJECT_INSTANCES};
    const Object *object = NULL;
    if (set_object_key(renderer, &spec, "model", def->model) &&
        set_object_key(renderer, &spec, "class", def->class_name))
        object = scene_add_object(renderer->scene, def->name, &spec, def->count, &renderer->report);
    object_spec_free(&spec);
    if (object && first_id)
        *first_id = object->ids.items[0];
    return object && (!def->poses || place_objects(renderer, object->ids.items, def->count, def->poses, read_pose));
}

bolo_status bolo_add_objects(bolo_renderer *renderer, const bolo_object_def *def, bolo_id *first_id)
{
    RETURN_STATUS(renderer, add_objects(renderer, def, first_id));
}

static bool remove_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count)
{
    if (!check_ids(renderer, ids, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        Instance *instance = scene_find_instance(renderer->scene, ids[i]);
        if (instance) // unless the list has it twice
            scene_remove_instance(renderer->scene, instance);
    }
    return true;
}

bolo_status bolo_remove_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count)
{
    RETURN_STATUS(renderer, remove_objects(renderer, ids, count));
}

static bool show_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count, bool visible)
{
    if (!check_ids(renderer, ids, count))
        return false;
    for (size_t i = 0; i < count; i++)
        scene_find_instance(renderer->scene, ids[i])->visible = visible;
    return true;
}

bolo_status bolo_show_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count, bool visible)
{
    RETURN_STATUS(renderer, show_objects(renderer, ids, count, visible));
}

size_t bolo_list_objects(const bolo_renderer *renderer, const char **names, size_t capacity)
{
    size_t count = 0;
    for (size_t i = 0; renderer && i < renderer->scene->objects.count; i++) {
        const Object *object = renderer->scene->objects.items[i];
        if (!object->name || !object->live_count || object->parent)
            continue;
        if (names && count < capacity)
            names[count] = object->name;
        count++;
    }
    return count;
}

size_t bolo_list_copies(const bolo_renderer *renderer, const char *name, bolo_id *ids, size_t capacity)
{
    const Object *object = renderer && name ? scene_find_object(renderer->scene, name) : NULL;
    if (object && !ids && !object->has_variants)
        return object->live_count;
    size_t count = 0;
    for (size_t rank = 0; object && rank < object_copy_count(object); rank++) {
        bolo_id id = object_copy_id(object, rank);
        if (!scene_find_instance(renderer->scene, id))
            continue;
        if (ids && count < capacity)
            ids[count] = id;
        count++;
    }
    return count;
}

bolo_id bolo_find_object(const bolo_renderer *renderer, const char *name)
{
    bolo_id first = 0;
    bolo_list_copies(renderer, name, &first, 1);
    return first;
}

static bool get_ground_height(Scene *scene, double x, double y, double *height, Report *report)
{
    if (!REQUIRE(height, report))
        return false;
    if (!isfinite(x) || !isfinite(y))
        return FAIL(report, BOLO_ERROR_INPUT, "x and y must be finite");
    if (!scene_build_landscape(scene, report))
        return false;
    *height = landscape_height(scene->landscape, x, y);
    return true;
}

bolo_status bolo_get_ground_height(bolo_renderer *renderer, double x, double y, double *height)
{
    RETURN_STATUS(renderer, get_ground_height(renderer->scene, x, y, height, &renderer->report));
}

static bool get_object_bounds(bolo_renderer *renderer, bolo_id id, double *low, double *high)
{
    Scene *scene = renderer->scene;
    Report *report = &renderer->report;
    if (!REQUIRE(low, report) || !REQUIRE(high, report) || !find_instance(renderer, id) ||
        !scene_prepare(scene, report) || !scene_check_mounts(scene, report))
        return false;
    Instance instance = instance_at(scene, find_instance(renderer, id), 0);
    const Model *model = instance.object->merged.model;
    Affine to_world = instance_to_world(&instance, scene->landscape);
    Vec3 half = vec3_scale(vec3_sub(model->high, model->low), 0.5);
    Vec3 centre = affine_apply(&to_world, vec3_sub(vec3_add(model->low, half), model->origin));
    Vec3 least = centre, most = centre;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 reach = {corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y, corner & 4 ? half.z : -half.z};
        Vec3 point = vec3_add(centre, mat3_apply(&to_world.linear, reach));
        least = vec3_min(least, point);
        most = vec3_max(most, point);
    }
    memcpy(low, (double[]){least.x, least.y, least.z}, 3 * sizeof *low);
    memcpy(high, (double[]){most.x, most.y, most.z}, 3 * sizeof *high);
    return true;
}

bolo_status bolo_get_object_bounds(bolo_renderer *renderer, bolo_id id, double low[3], double high[3])
{
    RETURN_STATUS(renderer, get_object_bounds(renderer, id, low, high));
}

static Instance *find_source(bolo_renderer *renderer, bolo_id id, int source)
{
    if (source < 0 || source >= BOLO_HEAT_SOURCES) {
        report_error(&renderer->report, BOLO_ERROR_INPUT, "source %d does not exist: it must be 0 to %d", source,
                     BOLO_HEAT_SOURCES - 1);
        return NULL;
    }
    return find_instance(renderer, id);
}

static bool set_source(bolo_renderer *renderer, bolo_id id, int source, HeatKind kind, double value)
{
    KeyUse use;
    Instance *instance = find_source(renderer, id, source);
    if (!instance ||
        !find_object_key(kind == HEAT_FLOW ? "heat_flow.0" : "internal_temperature.0", &use, &renderer->report))
        return false;
    use.source = source;
    if (!key_check_number(use, value, &renderer->report))
        return false;
    instance->heat[source] = (HeatSource){kind, (float)value};
    instance->on_path &= (uint8_t) ~(PATH_HEAT_0 << source);
    return true;
}

bolo_status bolo_set_internal_temperature(bolo_renderer *renderer, bolo_id id, int source, double celsius)
{
    RETURN_STATUS(renderer, set_source(renderer, id, source, HEAT_TEMPERATURE, celsius));
}

bolo_status bolo_set_heat_flow(bolo_renderer *renderer, bolo_id id, int source, double watts_per_m2)
{
    RETURN_STATUS(renderer, set_source(renderer, id, source, HEAT_FLOW, watts_per_m2));
}

static bool get_source_temperature(bolo_renderer *renderer, bolo_id id, int source, double *celsius)
{
    const Instance *instance = find_source(renderer, id, source);
    if (!instance || !REQUIRE(celsius, &renderer->report))
        return false;
    Climate climate = climate_at(&renderer->scene->settings, 0);
    HeatSource heat = instance_at(renderer->scene, instance, 0).heat[source];
    *celsius = heat.kind == HEAT_TEMPERATURE ? heat.value : climate.air + heat_source_rise(&climate, heat);
    return true;
}

bolo_status bolo_get_internal_temperature(bolo_renderer *renderer, bolo_id id, int source, double *celsius)
{
    RETURN_STATUS(renderer, get_source_temperature(renderer, id, source, celsius));
}

static bool enable_external_heating(bolo_renderer *renderer, bolo_id id, bool on)
{
    Instance *instance = find_instance(renderer, id);
    if (instance)
        instance->external_heating = on;
    return instance != NULL;
}

bolo_status bolo_enable_external_heating(bolo_renderer *renderer, bolo_id id, bool on)
{
    RETURN_STATUS(renderer, enable_external_heating(renderer, id, on));
}
