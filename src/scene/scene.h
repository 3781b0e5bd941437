// What was authored: the settings, the objects and the land. Each change either happens whole or fails and changes
// nothing.
#pragma once

#include "base/name_map.h"
#include "land/landscape.h"
#include "scene/draw_sections.h"
#include "scene/journeys.h"
#include "scene/object.h"

typedef struct ObjectClass {
    char *name;
    ObjectSpec spec;
} ObjectClass;

// The plants' materials under the scene's [material] sections. Nothing changes it once it is made.
typedef struct PlantMaterials {
    Shared shared;
    Object *owners[FLORA_KINDS]; // without copies, and named as their floras; NULL where none grows
    ARRAY(Material) solid;       // the trees', without holes or backs. They borrow the owner's textures
} PlantMaterials;

// `rules` are indexed. Release it with shared_release.
PlantMaterials *plant_materials_create(Flora *const floras[FLORA_KINDS], const MaterialLibrary *rules,
                                       TextureCache *textures, Report *report);

// What has had its warning, or needs none.
typedef struct Warned {
    size_t rule_count;   // of the [material] sections
    Fields terrain_keys; // TERRAIN_ fields
    Fields keys;         // as `said_keys`
    bool site;
} Warned;

typedef struct Scene {
    Settings settings;
    MaterialLibrary *rules;    // the [material] sections, in order
    ARRAY(bool) changed_rules; // which of them have changed since scene_prepare; empty if none has
    ARRAY(ObjectClass) classes;
    NameMap class_indices;
    NameMap first_members; // by the name of their class: see scene_list_members
    bool members_are_listed;
    ARRAY(Object *) objects; // in order of creation; one without live copies stays until scene_prepare
    NameMap objects_by_name;
    ARRAY(Instance) instances; // in order of id; a removed one stays until scene_prepare
    size_t removed_count;
    bolo_id last_id;
    TerrainSpec terrain; // the defaults, in a scene without terrain
    ARRAY(RoadSpec) roads;
    NameMap road_indices;
    bool landscape_is_stale;
    const Landscape *landscape;   // from scene_prepare; NULL without terrain
    const PlantMaterials *plants; // likewise
    bool plants_are_stale;
    uint64_t revision; // scene_prepare renews it whenever the landscape or a material rule has changed
    TextureCache textures;
    ARRAY(Finish) finishes;           // from scene_prepare: each distinct one in use
    Finish covers[SURFACE_WATER + 1]; // from scene_prepare: the terrain's, by kind of surface
    bool is_animated;                 // from scene_prepare: whether any object has an animation
    bool prepared;
    bool may_have_paths;               // whether any object has ever had one, or a mount
    int threads;                       // that build the landscape; 0 for all cores
    const DrawSections *draw_sections; // the [vary], [scatter] and [row] sections, or NULL
    Journeys *journeys;                // of a drawn scene in which anything may travel; else NULL
    uint64_t first_frame;              // added to a frame's number, so that each scene of a dataset has its own noise
    Fields said_keys;                  // those that were given and can be without effect, each by its key_idle_bit
    Warned warned;
} Scene;

Scene *scene_create(const Settings *settings, Report *report);
void scene_destroy(Scene *scene);

// A scene that changes apart from `scene`. It shares the models, textures and landscape, so nothing is built again,
// and a camera keeps its shadows from one to the other.
Scene *scene_copy(const Scene *scene, Report *report);

// Adds an object with the keys in `own`. It has one copy for each row of its `instances`, or else `count`, which is
// at least 1. `name` may be NULL; one that is taken is an error.
Object *scene_add_object(Scene *scene, const char *name, const ObjectSpec *own, size_t count, Report *report);

// One more copy of an object without `instances`, as its keys describe it. `id` is above `last_id`.
Instance *scene_add_copy(Scene *scene, Object *object, bolo_id id, Report *report);

// A variant of a prepared object, as yet without copies. It stays for as long as the scene, and takes the later changes
// to its original but for the keys in `layer`.
Object *scene_add_variant(Scene *scene, Object *parent, const ObjectSpec *layer, Report *report);

// Takes back the variant that was added last, which has no copies.
void scene_drop_variant(Scene *scene);

// Whether a variant that draws these fields needs materials and a figure of its own.
bool fields_change_look(Fields fields);

// Gives a variant with `borrows_look` what its parent has from scene_prepare.
void object_borrow_look(Object *variant);

// A copy as its object's keys describe it, without an id.
Instance object_instance(Object *object);

// These lay the given keys of `layer` over what was said before. A class or a pattern that is new is added.
bool scene_change_object(Scene *scene, Object *object, const ObjectSpec *layer, Report *report);
bool scene_change_class(Scene *scene, const char *name, const ObjectSpec *layer, Report *report);
bool scene_change_material(Scene *scene, const char *pattern, const MaterialSpec *layer, Report *report);

// These give the scene terrain if it has none. A road that is new is added, and one without `points` is taken away.
void scene_change_terrain(Scene *scene, const TerrainSpec *terrain);
void scene_replant(Scene *scene, const PlantSpecs *planted);
bool scene_change_road(Scene *scene, const char *name, const RoadSpec *spec, Report *report);

// NULL if there is none. An instance's address lasts until objects are next added, changed or prepared; its pose,
// heat sources and switches may be written directly.
Object *scene_find_object(const Scene *scene, const char *name);
Instance *scene_find_instance(const Scene *scene, bolo_id id);
Instance *scene_first_copy(const Scene *scene, const char *name);
RoadSpec *scene_find_road(const Scene *scene, const char *name);
ObjectClass *scene_find_class(const Scene *scene, const char *name);

// Fills `first_members`, from which `next_member` leads through the objects of each class in order. The lists last
// until objects are next added, given a class or dropped.
bool scene_list_members(Scene *scene, Report *report);

void scene_remove_instance(Scene *scene, Instance *instance);

// The part of scene_prepare that builds `landscape`, if a [terrain] or [road] key has changed.
bool scene_build_landscape(Scene *scene, Report *report);

// Brings the landscape, materials and textures up to date, and drops what was removed. Is free if nothing changed.
bool scene_prepare(Scene *scene, Report *report);

// Of a prepared scene.
void scene_validate(const Scene *scene);

// Of an instance that is in the scene.
static inline size_t scene_instance_index(const Scene *scene, bolo_id id)
{
    return (size_t)(scene_find_instance(scene, id) - scene->instances.items);
}

// The terrain's dirt, road, grass or water, in a prepared scene that has terrain.
static inline const Finish *scene_cover_finish(const Scene *scene, SurfaceKind surface)
{
    return &scene->covers[surface];
}

// Where in `finishes` a prepared scene has this finish of one of its materials or covers.
size_t scene_finish_index(const Scene *scene, const Finish *finish);
