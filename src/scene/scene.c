// A scene as a whole: changes to its materials, terrain and roads, and copies of it.
#include "scene/scene.h"

#include <string.h>

// ---- Changes --------------------------------------------------------------------------------------------------------

Scene *scene_create(const Settings *settings, Report *report)
{
    Scene *scene = memory_alloc(1, sizeof *scene, report);
    if (!scene)
        return NULL;
    scene->settings = settings_copy(settings);
    scene->terrain = terrain_spec_defaults();
    scene->rules = material_library_create(report);
    scene->revision = next_revision();
    if (scene->rules)
        return scene;
    scene_destroy(scene);
    return NULL;
}

void scene_destroy(Scene *scene)
{
    if (!scene)
        return;
    for (size_t i = 0; i < scene->objects.count; i++)
        object_destroy(scene->objects.items[i]);
    for (size_t i = 0; i < scene->classes.count; i++) {
        memory_free(scene->classes.items[i].name);
        object_spec_free(&scene->classes.items[i].spec);
    }
    for (size_t i = 0; i < scene->roads.count; i++)
        road_spec_free(&scene->roads.items[i]);
    settings_free(&scene->settings);
    shared_release(scene->landscape);
    terrain_spec_free(&scene->terrain);
    ARRAY_FREE(scene->roads);
    ARRAY_FREE(scene->objects);
    ARRAY_FREE(scene->classes);
    ARRAY_FREE(scene->finishes);
    ARRAY_FREE(scene->instances);
    ARRAY_FREE(scene->changed_rules);
    name_map_free(&scene->objects_by_name);
    name_map_free(&scene->class_indices);
    name_map_free(&scene->first_members);
    name_map_free(&scene->road_indices);
    texture_cache_free(&scene->textures);
    shared_release(scene->rules);
    shared_release(scene->plants);
    shared_release(scene->draw_sections);
    shared_release(scene->journeys);
    memory_free(scene);
}

bool scene_change_material(Scene *scene, const char *pattern, const MaterialSpec *layer, Report *report)
{
    if (!ARRAY_RESERVE(scene->changed_rules, scene->rules->specs.count + 1, report))
        return false;
    MaterialSpec *rule = material_library_find(scene->rules, pattern);
    if (!rule)
        rule = material_library_add(scene->rules, pattern, report);
    if (!rule)
        return false;
    // Within one section, a key beside `thermal` overrides the template whichever came first.
    Fields given = rule->given;
    material_spec_apply(rule, layer);
    rule->given |= given;

    while (scene->changed_rules.count < scene->rules->specs.count)
        scene->changed_rules.items[scene->changed_rules.count++] = false;
    scene->changed_rules.items[rule - scene->rules->specs.items] = true;
    scene->plants_are_stale = true;
    scene->prepared = false;
    return true;
}

static void outdate_landscape(Scene *scene)
{
    scene->landscape_is_stale = scene->plants_are_stale = true;
    scene->prepared = false;
}

void scene_change_terrain(Scene *scene, const TerrainSpec *terrain)
{
    TerrainSpec copy = terrain_spec_copy(terrain);
    terrain_spec_free(&scene->terrain);
    scene->terrain = copy;
    outdate_landscape(scene);
}

void scene_replant(Scene *scene, const PlantSpecs *planted)
{
    TerrainSpec terrain = scene->terrain; // which it borrows from
    terrain.planted = planted;
    scene_change_terrain(scene, &terrain);
}

RoadSpec *scene_find_road(const Scene *scene, const char *name)
{
    size_t index = name_map_find_index(&scene->road_indices, name);
    return index == NO_INDEX ? NULL : &scene->roads.items[index];
}

static RoadSpec *add_road(Scene *scene, const char *name, Report *report)
{
    RoadSpec road = {.name = memory_copy_text(name, report)};
    size_t index = scene->roads.count;
    if (!road.name || !ARRAY_RESERVE(scene->roads, index + 1, report) ||
        !name_map_set_index(&scene->road_indices, road.name, index, report)) {
        road_spec_free(&road);
        return NULL;
    }
    scene->roads.items[scene->roads.count++] = road;
    return &scene->roads.items[index];
}

static void remove_road(Scene *scene, RoadSpec *road, Report *report)
{
    name_map_remove(&scene->road_indices, road->name);
    road_spec_free(road);
    for (const RoadSpec *last = &scene->roads.items[--scene->roads.count]; road < last; road++) {
        *road = road[1];
        name_map_set_index(&scene->road_indices, road->name, (size_t)(road - scene->roads.items), report);
    }
}

bool scene_change_road(Scene *scene, const char *name, const RoadSpec *spec, Report *report)
{
    RoadSpec *road = scene_find_road(scene, name);
    if (!road)
        road = add_road(scene, name, report);
    if (!road)
        return false;
    RoadSpec changed = road_spec_unnamed(spec);
    changed.name = road->name;
    shared_release(road->points);
    *road = changed;
    if (!road->points)
        remove_road(scene, road, report);
    outdate_landscape(scene);
    return true;
}

// ---- Copies ---------------------------------------------------------------------------------------------------------

// Copies a scene. At each step the copy owns all that it points to, so that scene_destroy can clear up a failure.

// For items that own nothing.
#define ARRAY_COPY(to, from, report)             \
    (!(from).count ||                            \
     (ARRAY_RESERVE(to, (from).count, report) && \
      memcpy((to).items, (from).items, (from).count * sizeof *(from).items) && ((to).count = (from).count)))

static bool copy_rules(Scene *copy, const Scene *scene, Report *report)
{
    for (size_t i = 0; i < scene->rules->specs.count; i++) {
        const MaterialSpec *rule = &scene->rules->specs.items[i];
        MaterialSpec *twin = material_library_add(copy->rules, rule->name, report);
        if (!twin)
            return false;
        material_spec_apply(twin, rule);
    }
    SHARED_ASSIGN(copy->rules->patterns, scene->rules->patterns);
    return ARRAY_COPY(copy->changed_rules, scene->changed_rules, report);
}

static bool copy_classes_and_roads(Scene *copy, const Scene *scene, Report *report)
{
    for (size_t i = 0; i < scene->classes.count; i++)
        if (!scene_change_class(copy, scene->classes.items[i].name, &scene->classes.items[i].spec, report))
            return false;
    for (size_t i = 0; i < scene->roads.count; i++) {
        const RoadSpec *road = &scene->roads.items[i];
        if (!scene_change_road(copy, road->name, road, report))
            return false;
    }
    return true;
}

// An object that is not prepared gets new materials anyway, and its old ones may not be its model's.
static bool copy_materials(Object *copy, const Object *object, Report *report)
{
    if (copy->borrows_look) {
        object_borrow_look(copy);
        return true;
    }
    if (object->prepared && !ARRAY_COPY(copy->materials, object->materials, report))
        return false;
    for (size_t i = 0; i < copy->materials.count; i++) {
        Material *material = &copy->materials.items[i];
        material->name = object_material_name(copy, i);
        material_retain_textures(material);
    }
    return true;
}

static bool copy_object(Scene *scene, const Object *object, Report *report)
{
    Object *copy = memory_alloc(1, sizeof *copy, report);
    if (!copy || !ARRAY_PUSH(scene->objects, copy, report)) {
        memory_free(copy);
        return false;
    }
    *copy = (Object){.merged = object_spec_defaults(),
                     .live_count = object->live_count,
                     .index = object->index,
                     .parent = object->parent ? scene->objects.items[object->parent->index] : NULL,
                     .drawn = object->drawn,
                     .mark = object->mark,
                     .has_variants = object->has_variants,
                     .borrows_look = object->borrows_look,
                     .knows_foot = object->knows_foot,
                     .foot = object->foot,
                     .prepared = object->prepared,
                     .place = object->place,
                     .revision = object->revision,
                     .anatomy = object->anatomy,
                     .model = object->model,
                     .animation = object->animation,
                     .upright = object->upright};
    object_spec_apply(&copy->own, &object->own);
    object_spec_apply(&copy->merged, &object->merged);
    if (object->name) {
        copy->name = memory_copy_text(object->name, report);
        if (!copy->name ||
            (copy->live_count && !copy->parent && !name_map_insert(&scene->objects_by_name, copy->name, copy, report)))
            return false;
    }
    return ARRAY_COPY(copy->ids, object->ids, report) && ARRAY_COPY(copy->variant_ids, object->variant_ids, report) &&
           copy_materials(copy, object, report);
}

// Leads the instances of `object` to it. Their ids mostly follow each other, which saves looking them up.
static void claim_instances(Scene *scene, Object *object)
{
    const Instance *end = scene->instances.items + scene->instances.count;
    Instance *instance = NULL;
    for (size_t row = 0; row < object->ids.count; row++) {
        bolo_id id = object->ids.items[row];
        instance =
            instance && instance + 1 < end && instance[1].id == id ? instance + 1 : scene_find_instance(scene, id);
        if (instance && instance->object)
            instance->object = object;
    }
}

static bool copy_objects(Scene *copy, const Scene *scene, Report *report)
{
    copy->members_are_listed = false; // adding the classes found none
    if (!ARRAY_COPY(copy->instances, scene->instances, report))
        return false;
    for (size_t i = 0; i < scene->objects.count; i++) {
        if (!copy_object(copy, scene->objects.items[i], report))
            return false;
        claim_instances(copy, copy->objects.items[i]);
    }
    return true;
}

Scene *scene_copy(const Scene *scene, Report *report)
{
    Scene *copy = scene_create(&scene->settings, report);
    if (!copy || !copy_rules(copy, scene, report) || !copy_classes_and_roads(copy, scene, report) ||
        !texture_cache_copy(&copy->textures, &scene->textures, report) || !copy_objects(copy, scene, report) ||
        !ARRAY_COPY(copy->finishes, scene->finishes, report)) {
        scene_destroy(copy);
        return NULL;
    }
    scene_change_terrain(copy, &scene->terrain);
    SHARED_ASSIGN(copy->landscape, scene->landscape);
    SHARED_ASSIGN(copy->plants, scene->plants);
    SHARED_ASSIGN(copy->draw_sections, scene->draw_sections);
    SHARED_ASSIGN(copy->journeys, scene->journeys);
    copy->said_keys = scene->said_keys;
    copy->warned = scene->warned;
    copy->first_frame = scene->first_frame;
    memcpy(copy->covers, scene->covers, sizeof copy->covers);
    copy->removed_count = scene->removed_count;
    copy->last_id = scene->last_id;
    copy->landscape_is_stale = scene->landscape_is_stale;
    copy->revision = scene->revision;
    copy->plants_are_stale = scene->plants_are_stale;
    copy->is_animated = scene->is_animated;
    copy->prepared = scene->prepared;
    copy->may_have_paths = scene->may_have_paths;
    copy->threads = scene->threads;
    return copy;
}
