// Brings what follows from a scene's keys up to date.
#include "scene/scene.h"

#include "asset/material_rules.h"
#include "base/invariants.h"

#include <stdlib.h>

static void drop_removed(Scene *scene)
{
    size_t kept = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        if (scene->instances.items[i].object)
            scene->instances.items[kept++] = scene->instances.items[i];
    scene->instances.count = kept;
    scene->removed_count = 0;

    kept = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        scene->objects.items[i]->index = kept;
        if (object_is_needed(scene->objects.items[i]))
            scene->objects.items[kept++] = scene->objects.items[i];
        else
            object_destroy(scene->objects.items[i]);
    }
    scene->objects.count = kept;
    scene->members_are_listed = false;
}

size_t scene_finish_index(const Scene *scene, const Finish *finish)
{
    size_t low = 0, high = scene->finishes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = finishes_compare(&scene->finishes.items[middle], finish);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_finishes(const void *a, const void *b)
{
    return finishes_compare(a, b);
}

// Leaves each once.
static void sort_finishes(Scene *scene)
{
    Finish *finishes = scene->finishes.items;
    size_t count = scene->finishes.count, kept = 1;
    if (!count)
        return;
    qsort(finishes, count, sizeof *finishes, compare_finishes);
    for (size_t i = 1; i < count; i++)
        if (finishes_compare(&finishes[kept - 1], &finishes[i]) != 0)
            finishes[kept++] = finishes[i];
    scene->finishes.count = kept;
}

// Repeats go whenever the list is full, so that it stays within a few times the number of distinct ones.
static bool note_finish(Scene *scene, const Finish *finish, Report *report)
{
    size_t count = scene->finishes.count;
    if (count && finishes_compare(&scene->finishes.items[count - 1], finish) == 0)
        return true;
    if (count == scene->finishes.capacity) {
        sort_finishes(scene);
        if (!ARRAY_RESERVE(scene->finishes, 2 * scene->finishes.count + 1, report))
            return false;
    }
    scene->finishes.items[scene->finishes.count++] = *finish;
    return true;
}

static bool note_finishes(Scene *scene, const Object *object, Report *report)
{
    for (size_t i = 0; i < object->materials.count; i++) {
        const Material *material = &object->materials.items[i];
        if (!note_finish(scene, &material->finish, report) ||
            (material->mask && !note_finish(scene, &material->mask_finish, report)))
            return false;
    }
    return true;
}

static bool meets_changed_rule(const Scene *scene, const Object *object)
{
    for (size_t i = 0; i < object->materials.count; i++)
        FOR_EACH_RULE (rule, object, i, scene->rules)
            if (scene->changed_rules.items[rule])
                return true;
    return false;
}

static void pass_on_changed_rules(Scene *scene)
{
    for (size_t i = 0; scene->changed_rules.count && i < scene->objects.count; i++) {
        Object *object = scene->objects.items[i];
        object->prepared = object->prepared && (object->borrows_look || !meets_changed_rule(scene, object));
    }
    scene->changed_rules.count = 0;
}

static bool prepare_objects(Scene *scene, Report *report)
{
    scene->is_animated = false;
    for (size_t i = 0; i < scene->objects.count; i++) {
        Object *object = scene->objects.items[i];
        if (object->borrows_look) {
            object_borrow_look(object);
            continue;
        }
        object->place = i;
        if (!object->prepared) {
            object->revision = next_revision();
            if (!object_prepare(object, scene->rules, &scene->textures, report))
                return false;
        }
        scene->is_animated |= object->animation != NULL;
        if (!note_finishes(scene, object, report))
            return false;
    }
    return true;
}

bool scene_build_landscape(Scene *scene, Report *report)
{
    if (!scene->landscape_is_stale)
        return true;
    shared_release(scene->landscape); // first, so that one scene never has two in memory
    scene->landscape =
        landscape_create(&scene->terrain, scene->roads.items, scene->roads.count, scene->threads, report);
    scene->landscape_is_stale = !scene->landscape;
    return scene->landscape || FAIL_AT(report, "[terrain]: ");
}

static void destroy_plant_materials(void *self)
{
    PlantMaterials *plants = self;
    for (int kind = 0; kind < FLORA_KINDS; kind++)
        object_destroy(plants->owners[kind]);
    ARRAY_FREE(plants->solid);
    memory_free(plants);
}

static bool make_owner(const Flora *flora, const MaterialLibrary *rules, TextureCache *textures, Object **made,
                       Report *report)
{
    Object *owner = *made = memory_alloc(1, sizeof *owner, report);
    if (!owner || !(owner->name = memory_copy_text(flora->name, report)))
        return false;
    owner->merged = object_spec_defaults();
    owner->merged.model = shared_retain(flora->species[0].details[0].model);
    owner->merged.materials = shared_retain(flora->library);
    return object_prepare(owner, rules, textures, report);
}

PlantMaterials *plant_materials_create(Flora *const floras[FLORA_KINDS], const MaterialLibrary *rules,
                                       TextureCache *textures, Report *report)
{
    PlantMaterials *plants = memory_alloc(1, sizeof *plants, report);
    if (!plants)
        return NULL;
    shared_init(&plants->shared, destroy_plant_materials);
    bool ok = true;
    for (int kind = 0; ok && kind < FLORA_KINDS; kind++)
        ok = !floras[kind] || make_owner(floras[kind], rules, textures, &plants->owners[kind], report);
    const Object *trees = plants->owners[FLORA_TREES];
    for (size_t i = 0; ok && trees && i < trees->materials.count; i++) {
        Material solid = trees->materials.items[i];
        solid.opacity_map = NULL;
        solid.two_sided = false;
        ok = ARRAY_PUSH(plants->solid, solid, report);
    }
    if (!ok)
        shared_release(plants);
    return ok ? plants : NULL;
}

static bool prepare_landscape(Scene *scene, Report *report)
{
    if (!scene_build_landscape(scene, report))
        return false;
    if (!scene->landscape)
        return true;
    if (scene->plants_are_stale) {
        shared_release(scene->plants);
        scene->plants = plant_materials_create(scene->landscape->floras, scene->rules, &scene->textures, report);
        if (!scene->plants)
            return false;
    }
    for (int kind = 0; kind < FLORA_KINDS; kind++)
        if (scene->plants->owners[kind] && !note_finishes(scene, scene->plants->owners[kind], report))
            return false;
    for (size_t i = 0; i < COUNT_OF(COVER_SURFACES); i++) {
        Finish *cover = &scene->covers[COVER_SURFACES[i]];
        *cover = cover_finish(scene->rules, COVER_SURFACES[i]);
        if (!note_finish(scene, cover, report))
            return false;
    }
    return true;
}

bool scene_prepare(Scene *scene, Report *report)
{
    if (scene->prepared)
        return true;
    if (scene->plants_are_stale)
        scene->revision = next_revision();
    if (scene->removed_count)
        drop_removed(scene);
    if (!rules_index(scene->rules, report))
        return false;
    pass_on_changed_rules(scene);
    scene->finishes.count = 0;
    if (!prepare_objects(scene, report) || !prepare_landscape(scene, report))
        return false;
    sort_finishes(scene);
    texture_cache_trim(&scene->textures);
    scene->plants_are_stale = false;
    scene->prepared = true;
    if (ASSERTIONS)
        scene_validate(scene);
    return true;
}

static bool is_listed(const Object *object)
{
    return object->name && object->live_count && !object->parent;
}

static void validate_object(const Scene *scene, const Object *object)
{
    ASSERT(object->prepared && object_is_needed(object) && scene->objects.items[object->index] == object);
    if (object->borrows_look)
        return;
    ASSERT(!is_listed(object) || scene_find_object(scene, object->name) == object);
    ASSERT(object->materials.count == object->model->materials->specs.count);
    for (size_t i = 0; i < object->materials.count; i++) {
        const Finish *finish = &object->materials.items[i].finish;
        size_t index = scene_finish_index(scene, finish);
        ASSERT(index < scene->finishes.count && finishes_compare(&scene->finishes.items[index], finish) == 0);
    }
}

void scene_validate(const Scene *scene)
{
    size_t live = 0, named = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        validate_object(scene, scene->objects.items[i]);
        live += scene->objects.items[i]->live_count;
        named += is_listed(scene->objects.items[i]);
    }
    ASSERT(live == scene->instances.count && named == scene->objects_by_name.count);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        ASSERT(instance->object && instance->id > (i ? instance[-1].id : 0) && instance->id <= scene->last_id);
    }
    for (size_t i = 0; i < scene->classes.count; i++)
        ASSERT(name_map_find_index(&scene->class_indices, scene->classes.items[i].name) == i);
    for (size_t i = 0; i < scene->roads.count; i++)
        ASSERT(name_map_find_index(&scene->road_indices, scene->roads.items[i].name) == i);
}
