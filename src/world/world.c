#include "world/world.h"

#include "base/calendar.h"

static bool move_copies(World *world, const Object *object, Report *report)
{
    const Scene *scene = world->scene;
    if (!ARRAY_RESERVE(world->places, scene->instances.count, report) ||
        !ARRAY_RESERVE(world->moved, world->moved.count + object->live_count, report))
        return false;
    const Path *path = object->merged.path;
    PathPoint point = path ? path_point(path, &scene->settings.environment, world->time) : (PathPoint){0};
    for (size_t row = 0; row < object->ids.count; row++) {
        const Instance *instance = scene_find_instance(scene, object->ids.items[row]);
        if (instance && instance_is_driven(instance)) {
            world->places.items[instance - scene->instances.items] = (uint32_t)world->moved.count;
            world->moved.items[world->moved.count++] = instance->carriage == CARRIAGE_MOUNTED
                                                           ? instance_at(scene, instance, world->time)
                                                           : instance_on_path(instance, &point);
        }
    }
    return true;
}

static bool move_travellers(World *world, Report *report)
{
    const Scene *scene = world->scene;
    if (!ARRAY_RESERVE(world->places, scene->instances.count, report) ||
        !ARRAY_RESERVE(world->moved, world->moved.count + scene->journeys->list.count, report))
        return false;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        if (instance->journey && !instance_is_driven(instance)) {
            world->places.items[i] = (uint32_t)world->moved.count;
            world->moved.items[world->moved.count++] = instance_at(scene, instance, world->time);
        }
    }
    return true;
}

static bool move_objects(World *world, Report *report)
{
    const Scene *scene = world->scene;
    world->moved.count = 0;
    bool ok = scene_check_mounts(scene, report);
    for (size_t i = 0; ok && scene->may_have_paths && i < scene->objects.count; i++) {
        const Object *object = scene->objects.items[i];
        ok = !(object->merged.path || object->merged.mounted_on) || move_copies(world, object, report);
    }
    return ok && (!scene->journeys || !(world->time > 0) || move_travellers(world, report));
}

static bool balance_heat(World *world, double seconds, Report *report)
{
    const Scene *scene = world->scene;
    if (!balances_update(&world->balances, &scene->settings, scene->finishes.items, scene->finishes.count, seconds,
                         report))
        return false;
    world->shadows = plan_physical_shadows(&world->balances, &scene->settings.environment, seconds);
    // Reflections know nothing of what lies where, so they show a mean of the covers, or without terrain level dirt.
    world->ground_all_around = world->balances.ground;
    if (scene->landscape) {
        const Balance **covers = world->covers;
        for (size_t i = 0; i < COUNT_OF(COVER_SURFACES); i++)
            covers[COVER_SURFACES[i]] = world_balance(world, scene_cover_finish(scene, COVER_SURFACES[i]));
        world->ground_all_around =
            ((double)covers[SURFACE_GRASS]->level + covers[SURFACE_DIRT]->level + covers[SURFACE_ROAD]->level) / 3;
    }
    return true;
}

// Outside the subtropics, leaves are off for five months around the end of January, or of July in the south.
static bool is_winter(const Environment *environment, double seconds)
{
    const double YEAR = 365.2425 * SECONDS_A_DAY, MIDWINTER = 0.08, LENGTH = 5.0 / 12, SUBTROPICS = 30;
    if (environment->season != SEASON_BY_DATE)
        return environment->season == SEASON_WINTER;
    const double years = (environment->time + seconds) / YEAR - MIDWINTER - (environment->latitude < 0 ? 0.5 : 0);
    return environment->sun_source == SUN_FROM_TIME && fabs(environment->latitude) > SUBTROPICS &&
           fabs(years - rint(years)) < LENGTH / 2;
}

static bool find_figures(World *world, Crew crew, Report *report)
{
    const Scene *scene = world->scene;
    world->has_newcomers = false;
    if (!figures_begin(&world->figures, scene, report))
        return false;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = world_instance(world, i);
        if (!instance->visible)
            continue;
        const Figure *figure = figures_need(&world->figures, scene, instance, crew, report);
        const Model *model = world_model(world, i);
        if (!figure || (model->pose && !poses_want_tree(&world->poses, model, &figure->body->tree, report)))
            return false;
        world->has_newcomers |= isfinite(world_stood(world, instance));
    }
    poses_fit_trees(&world->poses, crew.threads);
    return true;
}

Solid world_solid(const World *world, size_t index)
{
    const Instance *instance = &world->scene->instances.items[index];
    const Figure *figure = world_figure(world, instance);
    const Model *model = world_model(world, index);
    return solid_of(model, model->pose ? posed_tree(model) : &figure->body->tree,
                    figure->has_holes ? instance->object->materials.items : NULL);
}

void world_heat(const World *world, const Instance *instance, HeatSource heat[BOLO_HEAT_SOURCES])
{
    const Object *object = instance->object;
    const bool is_off = object->merged.night_only && world->climate.sun.z > 0;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        heat[source] = is_off ? (HeatSource){HEAT_UNSET, 0} : instance->heat[source];
    if (!object->anatomy)
        return;
    const Physique *physique = PHYSIQUES[object->anatomy->kind];
    const BySource warmth =
        physique->temperatures((Occasion){&object->merged.condition, world->climate.air, world_stood(world, instance),
                                          dice_at(world->scene->first_frame, instance->id, 0)});
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (heat[source].kind == HEAT_UNSET && physique->sources[source])
            heat[source] = (HeatSource){HEAT_TEMPERATURE, (float)warmth.of[source]};
}

bool world_pose(World *world, const Scene *scene, double time, int threads, Report *report)
{
    world->scene = scene;
    world->time = time;
    return move_objects(world, report) && poses_update(&world->poses, scene, time, threads, report);
}

bool world_step(World *world, const Scene *scene, double time, Crew crew, Report *report)
{
    figures_age(&world->figures);
    double seconds = environment_seconds(&scene->settings.environment, time);
    if (!world_pose(world, scene, time, crew.threads, report) ||
        !weather_check_time(&scene->settings.environment, seconds, report))
        return false;
    world->trees = !scene->landscape                                  ? NULL
                   : is_winter(&scene->settings.environment, seconds) ? &scene->landscape->winter_trees
                                                                      : &scene->landscape->trees;
    world->climate = climate_at(&scene->settings, seconds);
    return world_is_physical(world)
               ? balance_heat(world, seconds, report) && find_figures(world, crew, report)
               : plan_classic_shadows(&world->suns, scene, &world->climate, seconds, &world->shadows, report);
}

void world_free(World *world)
{
    ARRAY_FREE(world->moved);
    ARRAY_FREE(world->places);
    ARRAY_FREE(world->suns.list);
    poses_free(&world->poses);
    figures_free(&world->figures);
    balances_free(&world->balances);
}

static const Material *plant_materials(const Scene *scene, FloraKind kind)
{
    return scene->plants->owners[kind] ? scene->plants->owners[kind]->materials.items : NULL;
}

bool world_scenery(const World *world, Meadow *meadow, Vec3 eye, int threads, Scenery *scenery, Report *report)
{
    const Scene *scene = world->scene;
    const Landscape *landscape = scene->landscape;
    *scenery = (Scenery){0};
    if (!landscape)
        return true;
    if (!meadow_follow(meadow, landscape, eye, threads, report))
        return false;
    *scenery = (Scenery){landscape->terrain,
                         {world->trees, {plant_materials(scene, FLORA_TREES), scene->plants->solid.items}},
                         {&meadow->tufts, {plant_materials(scene, FLORA_GRASS)}},
                         .tuft_window = meadow->window};
    return true;
}
