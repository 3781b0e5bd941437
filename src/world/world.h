// One instant of a scene: where its objects are and how they are posed, its weather, its suns and its heat balances.
//
// A step writes the world and only reads the scene. Cameras only read both, so any number may draw one world at once.
#pragma once

#include "land/meadow.h"
#include "scene/placement.h"
#include "world/figures.h"
#include "world/poses.h"
#include "world/suns.h"

// All zero is valid before the first step. It keeps what later steps can use again, also for another scene.
typedef struct World {
    const Scene *scene;
    double time;            // seconds after the scene's
    ARRAY(Instance) moved;  // the instances that are on a path or may travel, as they are now
    ARRAY(uint32_t) places; // for each such instance of the scene, its place in `moved`
    Poses poses;
    const Plants *trees; // in this season; NULL without terrain
    Climate climate;
    ShadowPlan shadows;
    Suns suns; // for the classic model alone
    // For the physical model alone:
    Balances balances;
    Figures figures;
    bool has_newcomers;                       // whether anything has not stood for ever
    const Balance *covers[SURFACE_WATER + 1]; // the terrain's, by kind of surface
    double ground_all_around;                 // °C, as reflections show it
} World;

// The scene is prepared. The world holds until the scene changes, and after a failure it can only be stepped or freed.
bool world_step(World *world, const Scene *scene, double time, Crew crew, Report *report);

// The part of that which moves and poses the objects. It leaves a world that can be measured, but not drawn.
bool world_pose(World *world, const Scene *scene, double time, int threads, Report *report);
void world_free(World *world);

// The land before an eye, whose grass `meadow` keeps.
bool world_scenery(const World *world, Meadow *meadow, Vec3 eye, int threads, Scenery *scenery, Report *report);

// The scene's instance number `index`, as it is now.
static inline const Instance *world_instance(const World *world, size_t index)
{
    const Instance *instance = &world->scene->instances.items[index];
    return instance_is_driven(instance) || (instance->journey && world->time > 0)
               ? &world->moved.items[world->places.items[index]]
               : instance;
}

// Its object's model, in its pose.
static inline const Model *world_model(const World *world, size_t index)
{
    const Model *posed = world->poses.models.count ? world->poses.models.items[index] : NULL;
    return posed ? posed : world->scene->instances.items[index].object->model;
}

// From the positions in that model's mesh.
static inline Affine world_transform(const World *world, size_t index)
{
    return instance_to_world(world_instance(world, index), world->scene->landscape);
}

static inline bool world_is_physical(const World *world)
{
    return world->scene->settings.environment.model == MODEL_PHYSICAL;
}

static inline const Balance *world_balance(const World *world, const Finish *finish)
{
    return &world->balances.items.items[scene_finish_index(world->scene, finish)];
}

// These two are for a visible instance, under the physical model.
static inline const Figure *world_figure(const World *world, const Instance *instance)
{
    return &world->figures.list.items[instance->object->place];
}

Solid world_solid(const World *world, size_t index);

// The seconds for which an instance has been where it is, which may be infinite.
static inline double world_stood(const World *world, const Instance *instance)
{
    const double given = instance->object->merged.stood;
    const Anatomy *anatomy = instance->object->anatomy;
    if (isnan(given))
        return instance->on_path & PATH_POSITION || instance->is_under_way ||
                       (anatomy && PHYSIQUES[anatomy->kind]->moves)
                   ? 0
                   : INFINITY;
    return given > 0 ? max_double(given + environment_seconds(world->climate.environment, world->time), 0) : 0;
}

// An instance's heat sources: as they were set, or else by its signature.
void world_heat(const World *world, const Instance *instance, HeatSource heat[BOLO_HEAT_SOURCES]);

// The classic model's, for a finish that takes sun.
static inline const Sun *world_sun(const World *world, const Finish *finish)
{
    return suns_find(&world->suns, finish_sun_lag(world->climate.constants, finish));
}
