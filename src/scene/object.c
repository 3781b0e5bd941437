#include "scene/object.h"

#include "asset/material_rules.h"

#include <string.h>

HeatSpots *heat_spots_create(size_t count, Report *report)
{
    HeatSpots *spots = shared_create_block(sizeof *spots, count, sizeof(HeatSpot), report);
    if (spots)
        spots->count = count;
    return spots;
}

Placements *placements_create(size_t count, Report *report)
{
    Placements *placements = shared_create_block(sizeof *placements, count, sizeof(Placement), report);
    if (placements)
        placements->count = count;
    return placements;
}

Name *name_create(const char *text, Report *report)
{
    size_t size = strlen(text) + 1;
    Name *name = shared_create_block(sizeof *name, size, 1, report);
    if (name)
        memcpy(name->text, text, size);
    return name;
}

ObjectSpec object_spec_defaults(void)
{
    return (ObjectSpec){.forward = AXIS_X,
                        .rotation = MAT3_IDENTITY,
                        .scale = {1, 1, 1},
                        .visible = true,
                        .external_heating = true,
                        .label = true,
                        .label_min_area = 1,
                        .animation_speed = 1,
                        .condition = {.driven = 1800, .clothing = NAN, .insulation = 0.4, .heated = true},
                        .stood = NAN};
}

static void apply_motion(ObjectSpec *spec, const ObjectSpec *layer)
{
    Fields given = layer->given;
    if (given & OBJECT_ANIMATION)
        SHARED_ASSIGN(spec->animation, layer->animation);
    if (given & OBJECT_ANIMATION_PHASE)
        spec->animation_phase = layer->animation_phase;
    if (given & OBJECT_ANIMATION_SPEED)
        spec->animation_speed = layer->animation_speed;
    if (given & OBJECT_STOOD)
        spec->stood = layer->stood;
    if (given & OBJECT_MOUNTED_ON)
        SHARED_ASSIGN(spec->mounted_on, layer->mounted_on);
    if (given & OBJECT_PATH)
        SHARED_ASSIGN(spec->path, layer->path);
    spec->off_path = given & OBJECT_PATH ? layer->off_path : spec->off_path | given;
}

static void apply_signature(ObjectSpec *spec, const ObjectSpec *layer)
{
    Fields given = layer->given;
    if (given & OBJECT_SIGNATURE)
        SHARED_ASSIGN(spec->signature, layer->signature);
    if (given & OBJECT_DRIVEN)
        spec->condition.driven = layer->condition.driven;
    if (given & OBJECT_ELECTRIC)
        spec->condition.electric = layer->condition.electric;
    if (given & OBJECT_CLOTHING)
        spec->condition.clothing = layer->condition.clothing;
    if (given & OBJECT_INSULATION)
        spec->condition.insulation = layer->condition.insulation;
    if (given & OBJECT_HEATED)
        spec->condition.heated = layer->condition.heated;
}

void object_spec_apply(ObjectSpec *spec, const ObjectSpec *layer)
{
    Fields given = layer->given;
    if (given & OBJECT_MODEL)
        SHARED_ASSIGN(spec->model, layer->model);
    if (given & OBJECT_MATERIAL)
        SHARED_ASSIGN(spec->material, layer->material);
    if (given & OBJECT_MATERIALS)
        SHARED_ASSIGN(spec->materials, layer->materials);
    if (given & OBJECT_CLASS)
        SHARED_ASSIGN(spec->class_name, layer->class_name);
    if (given & OBJECT_UP)
        spec->up = layer->up;
    if (given & OBJECT_FORWARD)
        spec->forward = layer->forward;
    if (given & OBJECT_POSITION)
        spec->position = layer->position;
    if (given & OBJECT_ROTATION)
        spec->rotation = layer->rotation;
    if (given & OBJECT_SCALE)
        spec->scale = layer->scale;
    if (given & OBJECT_ON_GROUND)
        spec->on_ground = layer->on_ground;
    if (given & OBJECT_VISIBLE)
        spec->visible = layer->visible;
    if (given & OBJECT_EXTERNAL_HEATING)
        spec->external_heating = layer->external_heating;
    if (given & OBJECT_NIGHT_ONLY)
        spec->night_only = layer->night_only;
    if (given & OBJECT_LABEL)
        spec->label = layer->label;
    if (given & OBJECT_LABEL_MIN_AREA)
        spec->label_min_area = layer->label_min_area;
    if (given & OBJECT_INSTANCES)
        SHARED_ASSIGN(spec->instances, layer->instances);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        if (given >> source & OBJECT_HEAT_0)
            spec->heat[source] = layer->heat[source];
        if (given >> source & OBJECT_SPOTS_0)
            SHARED_ASSIGN(spec->spots[source], layer->spots[source]);
    }
    apply_motion(spec, layer);
    apply_signature(spec, layer);
    spec->given |= given;
}

Vec3 copy_position(const ObjectSpec *spec, size_t row, Vec3 position)
{
    return spec->instances ? vec3_add(position, spec->instances->items[row].position) : position;
}

Mat3 copy_rotation(const ObjectSpec *spec, size_t row, const Mat3 *rotation)
{
    Mat3 turn = spec->instances ? mat3_from_euler(spec->instances->items[row].rotation) : MAT3_IDENTITY;
    return mat3_mul(&turn, rotation);
}

void object_spec_free(ObjectSpec *spec)
{
    shared_release(spec->model);
    shared_release(spec->material);
    shared_release(spec->materials);
    shared_release(spec->class_name);
    shared_release(spec->instances);
    shared_release(spec->path);
    shared_release(spec->mounted_on);
    shared_release(spec->animation);
    shared_release(spec->signature);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        shared_release(spec->spots[source]);
    *spec = (ObjectSpec){0};
}

size_t instance_rank(const Instance *instance)
{
    const Object *original = object_original(instance->object);
    bool is_own = original == instance->object;
    size_t low = is_own ? 0 : original->ids.count, high = is_own ? original->ids.count : object_copy_count(original);
    while (low + 1 < high) { // ids rise within each kind
        size_t middle = (low + high) / 2;
        *(object_copy_id(original, middle) > instance->id ? &high : &low) = middle;
    }
    return low;
}

const char *object_material_name(const Object *object, size_t index)
{
    const char *own = object->model->materials->specs.items[index].name;
    if (own[0])
        return own;
    return object->merged.material ? object->merged.material->text : object->name ? object->name : own;
}

const char *object_part_name(const Object *object, size_t index)
{
    const Anatomy *anatomy = object->anatomy;
    return anatomy ? PHYSIQUES[anatomy->kind]->parts[anatomy->organs.items[index].part].name : NULL;
}

size_t object_next_rule(const Object *object, size_t index, const MaterialLibrary *rules, size_t from)
{
    const char *part = object_part_name(object, index);
    const size_t by_name = rules_next_match(rules, object->name, object_material_name(object, index), from);
    const size_t by_part = part ? rules_next_match(rules, object->name, part, from) : NO_INDEX;
    return by_name < by_part ? by_name : by_part;
}

static unsigned spotted_sources(const ObjectSpec *spec)
{
    unsigned sources = 0;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        sources |= spec->spots[source] ? 1U << source : 0;
    return sources;
}

MaterialSpec object_material_spec(const Object *object, size_t index, const MaterialLibrary *rules)
{
    const char *name = object_material_name(object, index);
    MaterialSpec spec = {0};
    material_spec_apply(&spec, &object->model->materials->specs.items[index]);
    const MaterialSpec *listed =
        object->merged.materials ? material_library_find(object->merged.materials, name) : NULL;
    if (listed)
        material_spec_apply(&spec, listed);
    FOR_EACH_RULE (rule, object, index, rules)
        material_spec_apply(&spec, &rules->specs.items[rule]);
    if (!object->anatomy)
        return spec;
    MaterialSpec dressed = organ_dress(&object->anatomy->organs.items[index], object->merged.signature, &spec,
                                       spotted_sources(&object->merged));
    material_spec_free(&spec);
    return dressed;
}

static void clear_materials(Object *object)
{
    while (object->materials.count)
        material_free(&object->materials.items[--object->materials.count]);
}

bool object_prepare(Object *object, const MaterialLibrary *rules, TextureCache *textures, Report *report)
{
    const ObjectSpec *merged = &object->merged;
    if (!merged->model)
        return FAIL(report, BOLO_ERROR_INPUT, "object '%s' has no model", object->name ? object->name : "");
    object->upright = model_upright(merged->given & OBJECT_UP ? merged->up : merged->model->up, merged->forward);
    object->anatomy = NULL;
    if (merged->signature && !(object->anatomy = anatomy_of(merged->model, merged->signature->kind, &object->upright,
                                                            merged->scale, report)))
        return FAIL_AT(report, "object '%s': ", object->name ? object->name : "");
    object->model = object->anatomy ? object->anatomy->model : merged->model;
    object->animation = NULL;
    if (merged->animation) {
        object->animation = rig_find_animation(merged->model->rig, merged->animation->text, report);
        if (!object->animation)
            return FAIL_AT(report, "object '%s': ", object->name ? object->name : "");
    }

    size_t count = object->model->materials->specs.count;
    unsigned claimed = 0;
    for (size_t i = 0; i < count; i++) {
        MaterialSpec spec = object_material_spec(object, i, rules);
        claimed |= material_claimed_sources(&spec);
        material_spec_free(&spec);
    }

    clear_materials(object);
    bool ok = ARRAY_RESERVE(object->materials, count, report);
    for (size_t i = 0; ok && i < count; i++) {
        MaterialSpec spec = object_material_spec(object, i, rules);
        ok = material_resolve(&object->materials.items[i], object_material_name(object, i), &spec, claimed, textures,
                              report);
        object->materials.count += ok;
        material_spec_free(&spec);
    }
    object->prepared = ok;
    return ok;
}

void object_destroy(Object *object)
{
    if (!object)
        return;
    if (!object->borrows_look) {
        clear_materials(object);
        ARRAY_FREE(object->materials);
    }
    ARRAY_FREE(object->ids);
    ARRAY_FREE(object->variant_ids);
    object_spec_free(&object->own);
    object_spec_free(&object->merged);
    memory_free(object->name);
    memory_free(object);
}
