// A scene's objects, classes and copies, and how a change to a layer reaches them.
#include "scene/scene.h"

#include "base/limits.h"

// The fields that `materials`, `upright` and `animation` are made from.
static const Fields PREPARED_FIELDS = OBJECT_MODEL | OBJECT_MATERIAL | OBJECT_MATERIALS | OBJECT_UP | OBJECT_FORWARD |
                                      OBJECT_ANIMATION | OBJECT_SIGNATURE;

// With a signature, these too.
static const Fields ANATOMY_FIELDS = OBJECT_SCALE | ((OBJECT_SPOTS_0 << BOLO_HEAT_SOURCES) - OBJECT_SPOTS_0);

// The fields that a scatter decides for its copies.
static const Fields PLACING_FIELDS =
    OBJECT_POSITION | OBJECT_ROTATION | OBJECT_SCALE | OBJECT_PATH | OBJECT_MOUNTED_ON | OBJECT_ANIMATION_PHASE;

Object *scene_find_object(const Scene *scene, const char *name)
{
    return name_map_find(&scene->objects_by_name, name);
}

Instance *scene_find_instance(const Scene *scene, bolo_id id)
{
    size_t low = 0, high = scene->instances.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        Instance *instance = &scene->instances.items[middle];
        if (instance->id == id)
            return instance->object ? instance : NULL;
        if (instance->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

Instance *scene_first_copy(const Scene *scene, const char *name)
{
    const Object *object = scene_find_object(scene, name);
    Instance *instance = NULL;
    for (size_t row = 0; object && !instance && row < object->ids.count; row++)
        instance = scene_find_instance(scene, object->ids.items[row]);
    return instance;
}

void scene_remove_instance(Scene *scene, Instance *instance)
{
    Object *object = instance->object;
    if (--object->live_count == 0 && object->name && !object->parent)
        name_map_remove(&scene->objects_by_name, object->name);
    instance->object = NULL;
    scene->removed_count++;
    scene->prepared = false;
}

ObjectClass *scene_find_class(const Scene *scene, const char *name)
{
    size_t index = name_map_find_index(&scene->class_indices, name);
    return index == NO_INDEX ? NULL : &scene->classes.items[index];
}

bool scene_list_members(Scene *scene, Report *report)
{
    if (scene->members_are_listed)
        return true;
    name_map_free(&scene->first_members);
    for (size_t i = scene->objects.count; i-- > 0;) {
        Object *object = scene->objects.items[i];
        const Name *name = object->own.class_name;
        if (!name)
            continue;
        object->next_member = name_map_find(&scene->first_members, name->text);
        name_map_remove(&scene->first_members, name->text);
        if (!name_map_insert(&scene->first_members, name->text, object, report))
            return false;
    }
    scene->members_are_listed = true;
    return true;
}

static const ObjectClass *class_of(const Scene *scene, const ObjectSpec *own)
{
    return own->class_name ? scene_find_class(scene, own->class_name->text) : NULL;
}

static ObjectSpec merge_layers(const Scene *scene, const ObjectSpec *own)
{
    ObjectSpec merged = object_spec_defaults();
    const ObjectClass *object_class = class_of(scene, own);
    if (object_class)
        object_spec_apply(&merged, &object_class->spec);
    object_spec_apply(&merged, own);
    return merged;
}

static void pass_to_instance(const ObjectSpec *merged, size_t row, Fields fields, Instance *instance)
{
    fields &= ~(instance->section ? PLACING_FIELDS : instance->is_original ? OBJECT_VISIBLE : 0);
    if (fields & OBJECT_MOUNTED_ON)
        instance->carriage = merged->mounted_on ? CARRIAGE_MOUNTED : CARRIAGE_NONE;
    if (fields & OBJECT_INSTANCES)
        fields |= OBJECT_POSITION | OBJECT_ROTATION | OBJECT_SCALE | OBJECT_ANIMATION_PHASE;
    // What an old path has written goes back to the keys.
    unsigned parts = path_parts_of(fields) | (fields & OBJECT_PATH ? instance->on_path : 0);
    unsigned followed = merged->path ? merged->path->parts & ~path_parts_of(merged->off_path) : 0;
    instance->on_path = (uint8_t)(followed & (fields & OBJECT_PATH ? followed : instance->on_path | parts));
    if (parts & PATH_POSITION)
        instance->position = copy_position(merged, row, merged->position);
    if (parts & PATH_ROTATION)
        instance_set_rotation(instance, copy_rotation(merged, row, &merged->rotation));
    if (fields & OBJECT_SCALE)
        instance->scale = merged->instances ? (float)merged->instances->items[row].scale : 1;
    if (fields & OBJECT_ANIMATION_PHASE)
        instance->animation_phase =
            (float)(merged->animation_phase + (merged->instances ? merged->instances->items[row].animation_phase : 0));
    instance->row = (uint32_t)row;
    if (fields & OBJECT_VISIBLE)
        instance->visible = merged->visible;
    if (fields & OBJECT_EXTERNAL_HEATING)
        instance->external_heating = merged->external_heating;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (parts >> source & PATH_HEAT_0)
            instance->heat[source] = merged->heat[source];
}

Instance object_instance(Object *object)
{
    Instance instance = {.object = object};
    pass_to_instance(&object->merged, 0, ALL_FIELDS, &instance);
    return instance;
}

static size_t row_count(const ObjectSpec *spec)
{
    return spec->instances ? spec->instances->count : 1;
}

// Sums over all the objects that one change touches.
typedef struct Reservation {
    size_t gained; // by how many their live copies grow
    size_t rows;   // each of which may need a new copy and id
} Reservation;

// Makes room for `object` to have `rows` copies, so that update_copies cannot fail.
static bool reserve_copies(Scene *scene, Object *object, size_t rows, Reservation *reserved, Report *report)
{
    size_t live = scene->instances.count - scene->removed_count;
    size_t more = rows > object->live_count ? rows - object->live_count : 0;
    if (more > LIMIT_OBJECTS || live + reserved->gained + more > LIMIT_OBJECTS)
        return FAIL(report, BOLO_ERROR_LIMIT, "the scene would pass the limit of %d objects", LIMIT_OBJECTS);
    reserved->gained += more;
    reserved->rows += rows;
    if (reserved->rows > UINT32_MAX - scene->last_id)
        return FAIL(report, BOLO_ERROR_LIMIT, "all %u object ids have been used", UINT32_MAX);
    return ARRAY_RESERVE(object->ids, rows, report) &&
           ARRAY_RESERVE(scene->instances, scene->instances.count + reserved->rows, report);
}

// Takes over `merged` and passes its `changed` fields on. New `instances` give the object `rows` copies again.
static void update_copies(Scene *scene, Object *object, ObjectSpec merged, Fields changed, size_t rows)
{
    object_spec_free(&object->merged);
    object->merged = merged;
    scene->may_have_paths |= merged.path || merged.mounted_on;
    object->knows_foot &= !fields_change_look(changed);
    if (changed & OBJECT_CLASS)
        scene->members_are_listed = false;
    if (changed & (PREPARED_FIELDS | (merged.signature ? ANATOMY_FIELDS : 0)))
        object->prepared = scene->prepared = false;

    bool new_rows = changed & OBJECT_INSTANCES;
    for (size_t row = 0; row < (new_rows ? rows : object->ids.count); row++) {
        Instance *instance = row < object->ids.count ? scene_find_instance(scene, object->ids.items[row]) : NULL;
        if (instance) {
            pass_to_instance(&merged, row, changed, instance);
        } else if (new_rows) {
            instance = &scene->instances.items[scene->instances.count++];
            *instance = (Instance){.object = object, .id = ++scene->last_id};
            pass_to_instance(&merged, row, ALL_FIELDS, instance);
            object->ids.items[row] = instance->id;
            object->live_count++;
        }
    }
    if (!new_rows)
        return;
    for (size_t row = rows; row < object->ids.count; row++) {
        Instance *surplus = scene_find_instance(scene, object->ids.items[row]);
        if (surplus)
            scene_remove_instance(scene, surplus);
    }
    object->ids.count = rows;
}

Object *scene_add_object(Scene *scene, const char *name, const ObjectSpec *own, size_t count, Report *report)
{
    if (name && scene_find_object(scene, name)) {
        report_error(report, BOLO_ERROR_INPUT, "there is already an object named '%s'", name);
        return NULL;
    }
    ObjectSpec merged = merge_layers(scene, own);
    size_t rows = merged.instances ? merged.instances->count : count;
    Reservation reserved = {0};
    Object *object = memory_alloc(1, sizeof *object, report);
    if (object && name)
        object->name = memory_copy_text(name, report);
    bool ok = object && (!name || object->name) && reserve_copies(scene, object, rows, &reserved, report) &&
              ARRAY_RESERVE(scene->objects, scene->objects.count + 1, report) &&
              (!name || name_map_insert(&scene->objects_by_name, object->name, object, report));
    if (!ok) {
        object_spec_free(&merged);
        object_destroy(object);
        return NULL;
    }
    object->index = scene->objects.count;
    scene->objects.items[scene->objects.count++] = object;
    object_spec_apply(&object->own, own);
    update_copies(scene, object, merged, ALL_FIELDS, rows);
    return object;
}

Instance *scene_add_copy(Scene *scene, Object *object, bolo_id id, Report *report)
{
    Reservation reserved = {0};
    Object *original = scene->objects.items[object_original(object)->index];
    if (!reserve_copies(scene, object, object->ids.count + 1, &reserved, report) ||
        (object->parent && !ARRAY_PUSH(original->variant_ids, id, report)))
        return NULL;
    Instance *instance = &scene->instances.items[scene->instances.count++];
    *instance = object_instance(object);
    instance->id = scene->last_id = id;
    instance->on_path = 0; // else all copies would be in one place
    object->ids.items[object->ids.count++] = id;
    object->live_count++;
    return instance;
}

bool fields_change_look(Fields fields)
{
    return fields & (PREPARED_FIELDS | ANATOMY_FIELDS | OBJECT_CLASS);
}

void object_borrow_look(Object *variant)
{
    const Object *parent = variant->parent;
    variant->prepared = parent->prepared;
    variant->place = parent->place;
    variant->revision = parent->revision;
    variant->upright = parent->upright;
    variant->anatomy = parent->anatomy;
    variant->model = parent->model;
    variant->materials = parent->materials;
    variant->animation = parent->animation;
}

Object *scene_add_variant(Scene *scene, Object *parent, const ObjectSpec *layer, Report *report)
{
    Object *variant = memory_alloc(1, sizeof *variant, report);
    if (!variant || (parent->name && !(variant->name = memory_copy_text(parent->name, report))) ||
        !ARRAY_PUSH(scene->objects, variant, report)) {
        object_destroy(variant);
        return NULL;
    }
    variant->index = scene->objects.count - 1;
    variant->parent = parent;
    variant->drawn = parent->drawn | layer->given | OBJECT_INSTANCES;
    object_spec_apply(&variant->own, &parent->own);
    object_spec_apply(&variant->own, layer);
    object_spec_apply(&variant->own, &(ObjectSpec){.given = OBJECT_INSTANCES});
    variant->merged = merge_layers(scene, &variant->own);
    variant->upright = parent->upright; // to place a copy by, until it is prepared
    variant->borrows_look = !fields_change_look(layer->given);
    if (variant->borrows_look)
        object_borrow_look(variant);
    scene->prepared &= variant->borrows_look;
    scene->members_are_listed = false;
    parent->has_variants = true;
    return variant;
}

void scene_drop_variant(Scene *scene)
{
    object_destroy(scene->objects.items[--scene->objects.count]);
    scene->members_are_listed = false;
}

static bool change_alone(Scene *scene, Object *object, const ObjectSpec *layer, Report *report)
{
    ObjectSpec own = {0};
    object_spec_apply(&own, &object->own);
    object_spec_apply(&own, layer);
    ObjectSpec merged = merge_layers(scene, &own);
    Fields changed = layer->given;
    if (changed & OBJECT_CLASS) // what the old class gave goes, and what the new one gives comes
        changed |= (object->merged.given | merged.given) & ~own.given;

    Reservation reserved = {0};
    if (changed & OBJECT_INSTANCES && !reserve_copies(scene, object, row_count(&merged), &reserved, report)) {
        object_spec_free(&own);
        object_spec_free(&merged);
        return false;
    }
    object_spec_free(&object->own);
    object->own = own;
    update_copies(scene, object, merged, changed, row_count(&merged));
    return true;
}

bool scene_change_object(Scene *scene, Object *object, const ObjectSpec *layer, Report *report)
{
    bool ok = change_alone(scene, object, layer, report);
    for (size_t i = object->index + 1; ok && object->has_variants && i < scene->objects.count; i++) {
        Object *variant = scene->objects.items[i];
        if (object_original(variant) != object)
            continue;
        ObjectSpec undrawn = *layer;
        undrawn.given &= ~variant->drawn;
        ok = change_alone(scene, variant, &undrawn, report); // without `instances` it cannot fail
    }
    return ok;
}

// The fields of its class's `layer` that reach `object`.
static Fields inherited_fields(const Object *object, const ObjectSpec *layer)
{
    return object_is_needed(object) ? layer->given & ~object->own.given : 0;
}

static ObjectClass *add_class(Scene *scene, const char *name, Report *report)
{
    ObjectClass empty = {.name = memory_copy_text(name, report)};
    size_t index = scene->classes.count;
    if (!empty.name || !ARRAY_RESERVE(scene->classes, index + 1, report) ||
        !name_map_set_index(&scene->class_indices, empty.name, index, report)) {
        memory_free(empty.name);
        return NULL;
    }
    scene->classes.items[scene->classes.count++] = empty;
    return &scene->classes.items[index];
}

bool scene_change_class(Scene *scene, const char *name, const ObjectSpec *layer, Report *report)
{
    if (!scene_list_members(scene, report))
        return false;
    Object *first = name_map_find(&scene->first_members, name);
    Reservation reserved = {0};
    for (Object *object = first; object; object = object->next_member)
        if (inherited_fields(object, layer) & OBJECT_INSTANCES &&
            !reserve_copies(scene, object, row_count(layer), &reserved, report))
            return false;
    ObjectClass *object_class = scene_find_class(scene, name);
    if (!object_class)
        object_class = add_class(scene, name, report);
    if (!object_class)
        return false;
    object_spec_apply(&object_class->spec, layer);
    for (Object *object = first; object; object = object->next_member) {
        Fields changed = inherited_fields(object, layer);
        if (changed)
            update_copies(scene, object, merge_layers(scene, &object->own), changed, row_count(layer));
    }
    return true;
}
