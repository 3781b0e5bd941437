// The classic model: Outerra's published formulas, which thermal/classic_kernel.h has, on each kind of surface. Results
// are degrees.
#include "thermal/classic_kernel.h"
#include "shade/shaders_kernel.h"

// The model's `occlusion` for the points with a bit in `wanted` whose shading `normal` faces the sun; 1 for the others.
// It may be put in `room`.
static const vfloat *find_shade(const Shading *shading, const Sun *sun, const Receivers *receivers,
                                const vfloat3 normal[BATCH], const unsigned wanted[BATCH], const Batch *batch,
                                vfloat room[BATCH])
{
    if (sun->shadow_map == NO_SHADOW_MAP)
        return ALL_ONE.vectors;
    const int count = batch->count;
    const vfloat3 direction = vf3_splat(sun->light.direction);
    unsigned facing[BATCH], any = 0;
    for (int i = 0; i < count; i++)
        any |= facing[i] = wanted[i] & vm_bits(vf_less(vf_splat(0), vf3_dot(normal[i], direction)));
    if (!any)
        return ALL_ONE.vectors;
    if (HAS_LEEWAY(shading))
        per_isa(find_extreme_shade)(shading, sun->shadow_map, receivers, facing, batch, room);
    else
        per_isa(find_occlusion)(shading->shadows, shading->shadow_worker, sun->shadow_map, receivers, facing, count,
                                room);
    return room;
}

// Positions are read only if the terrain has a forest map.
static void find_forest_coef(const Shading *shading, const vfloat3 position[BATCH], int count, vfloat coef[BATCH])
{
    const Terrain *terrain = shading->terrain;
    vfloat density[1][BATCH], size[BATCH];
    if (terrain && terrain->forest.texture) {
        ASSUME(count > 0);
        for (int i = 0; i < count; i++)
            size[i] = pixel_sizes(&shading->view, position[i]);
        per_isa(sample_terrain_map)(shading, DOUBT_SHADE_MAP, &terrain->forest, position, size, count, density);
    } else {
        for (int i = 0; i < count; i++)
            density[0][i] = vf_splat(terrain ? terrain->uniform_forest : 0);
    }
    for (int i = 0; i < count; i++)
        coef[i] = classic_forest_coef((float)shading->world->climate.constants->forest_shade, density[0][i]);
}

// ---- Sky, water and ground ------------------------------------------------------------------------------------------

static void shade_sky(const Shading *shading, Batch *batch)
{
    const Climate *climate = &shading->world->climate;
    const float air = (float)climate->air, sky_drop = (float)climate->environment->sky_drop;
    for (int i = 0, count = batch->count; i < count; i++) {
        vfloat rise = batch->ray[i].z / batch->length[i];
        batch->result[i] = classic_sky(air, sky_drop, rise);
        NOTE(shading, TERM_RAY_Z, i, rise);
    }
}

static float cover_temperature(const World *world, SurfaceKind surface)
{
    return (float)finish_base_temperature(&world->climate, scene_cover_finish(world->scene, surface));
}

static void shade_water(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    (void)ground;
    const float water = cover_temperature(shading->world, SURFACE_WATER);
    for (int i = 0; i < batch->count; i++)
        batch->result[i] = vf_splat(water);
}

// Adds dirt or road to the temperatures, by its weight. Returns whether it has `forest_coef`, which is found on first
// use.
static bool add_cover(const Shading *shading, SurfaceKind surface, const Receivers *points, const vfloat weight[BATCH],
                      vfloat forest_coef[BATCH], bool has_forest_coef, Batch *batch)
{
    const World *world = shading->world;
    const Sun *sun = world_sun(world, scene_cover_finish(world->scene, surface));
    const float base = cover_temperature(world, surface), max_sun = (float)ground_max_sun(&world->climate, surface);
    const Term terms = surface == SURFACE_ROAD ? TERM_ROAD_WEIGHT - TERM_DIRT_WEIGHT : 0; // added to those of dirt
    unsigned wanted[BATCH] = {0}, any = 0;
    for (int i = 0; i < batch->count; i++) {
        any |= wanted[i] = vm_bits(vf_less(vf_splat(0), weight[i]));
        NOTE(shading, TERM_DIRT_WEIGHT + terms, i, weight[i]);
    }
    NOTE_ONLY(shading, wanted);
    bool sunny = any && sun->light.attenuation > 0;
    vfloat room[BATCH];
    const vfloat *occlusion = sunny ? find_shade(shading, sun, points, points->normal, wanted, batch, room) : NULL;
    if (sunny && !has_forest_coef)
        find_forest_coef(shading, points->position, batch->count, forest_coef);
    for (int i = 0; i < batch->count; i++) {
        vfloat temperature = vf_splat(base);
        if (sunny) {
            vfloat sunlight = classic_sunlight(&sun->light, points->normal[i], occlusion[i]);
            temperature = classic_ground(base, max_sun, sunlight, forest_coef[i]);
            NOTE(shading, TERM_DIRT_OCCLUSION + terms, i, occlusion[i]);
            NOTE(shading, TERM_DIRT_SUNLIGHT + terms, i, sunlight);
            NOTE(shading, TERM_FOREST_COEF, i, forest_coef[i]);
            NOTE(shading, TERM_SUN, i, shading->notes->terms[TERM_SUN][i] + weight[i] * (temperature - base));
        }
        batch->result[i] = vf_fma(weight[i], temperature, batch->result[i]);
        NOTE(shading, TERM_DIRT_TEMPERATURE + terms, i, temperature);
    }
    NOTE_ONLY(shading, NULL);
    return has_forest_coef || sunny;
}

static void shade_ground(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    const float grass = cover_temperature(shading->world, SURFACE_GRASS),
                water = cover_temperature(shading->world, SURFACE_WATER);
    for (int i = 0; i < batch->count; i++) {
        vfloat grassy = ground->weights[COVER_CHANNEL_GRASS][i], wet = ground->weights[COVER_CHANNEL_WATER][i];
        // Never -0, which a weight of 0 could change.
        batch->result[i] = vf_fma(grassy, vf_splat(grass), wet * water) + 0.0F;
        NOTE(shading, TERM_GRASS_WEIGHT, i, grassy);
        NOTE(shading, TERM_GRASS_TEMPERATURE, i, vf_splat(grass));
        NOTE(shading, TERM_WATER_WEIGHT, i, wet);
        NOTE(shading, TERM_WATER_TEMPERATURE, i, vf_splat(water));
        NOTE(shading, TERM_SUN, i, vf_splat(0));
    }
    const vfloat *dirt = ground->weights[COVER_CHANNEL_DIRT], *road = ground->weights[COVER_CHANNEL_ROAD];
    vfloat forest_coef[BATCH];
    bool has_forest_coef = add_cover(shading, SURFACE_DIRT, &ground->points, dirt, forest_coef, false, batch);
    add_cover(shading, SURFACE_ROAD, &ground->points, road, forest_coef, has_forest_coef, batch);
}

// ---- Meshes ---------------------------------------------------------------------------------------------------------

static Coat make_coat(const MeshShader *shader, const Finish *finish)
{
    const Shading *shading = shader->shading;
    const Climate *climate = &shading->world->climate;
    bool is_object = finish->surface == SURFACE_OBJECT;
    Coat coat = {finish, .base_temperature = (float)finish_base_temperature(climate, finish)};
    if (surface_takes_sun(finish->surface) && (!is_object || shader->external_heating)) {
        const Sun *sun = world_sun(shading->world, finish);
        coat.sun = sun->light.attenuation > 0 ? sun : NULL;
        coat.max_sun_black =
            (float)(is_object ? finish->max_temperature_black : ground_max_sun(climate, finish->surface));
        coat.max_sun_white = is_object ? (float)finish->max_temperature_white : coat.max_sun_black;
    }
    bool reads_forest = !is_object && shading->terrain && shading->terrain->forest.texture;
    bool falls_off = is_object && climate->constants->view_falloff != 0 && !shading->wants_surface_temperature;
    coat.needs = (MeshNeeds){.normal = coat.sun || is_object,
                             .luminance = coat.sun && is_object,
                             .heat = is_object,
                             .receivers = coat.sun && (coat.sun->shadow_map != NO_SHADOW_MAP || reads_forest),
                             .sight = falls_off ? SIGHT_RAYS : SIGHT_NONE};
    return coat;
}

static void note_source(const MeshShader *shader, int source, int vector, vfloat factor)
{
    if (!TAKES_NOTES(shader->shading) || shader->rise[source] == 0)
        return;
    double rise = heat_source_rise(&shader->shading->world->climate, shader->heat[source]);
    NOTE(shader->shading, TERM_RATIO_0 + (Term)source, vector, factor * shader->material->heat_ratio[source]);
    NOTE(shader->shading, TERM_RISE_0 + (Term)source, vector, vf_splat((float)rise));
}

// `occlusion` is read only under a sun. The formula is short, so one loop serves.
static void shade_object(const MeshShader *shader, const Coat *coat, const Batch *batch, const MeshPoints *points,
                         const vfloat occlusion[BATCH], vfloat temperature[BATCH])
{
    const Shading *shading = shader->shading;
    const bool is_heated = shader->is_heated, is_sunlit = coat->sun, falls_off = coat->needs.sight != SIGHT_NONE;
    const float air = (float)shading->world->climate.air,
                view_falloff = (float)shading->world->climate.constants->view_falloff;
    const float black = coat->max_sun_black, white = coat->max_sun_white, albedo = shader->material->luminance;
    const LaggedSun light = is_sunlit ? coat->sun->light : (LaggedSun){0};
    const vfloat *map = luminance_factor(shader->material, points), *ratios[BOLO_HEAT_SOURCES];
    vfloat rises[BOLO_HEAT_SOURCES];
    UNROLL
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        ratios[source] = source_factor(shader, points, source);
        rises[source] = vf_splat(shader->rise[source]);
    }

    for (int i = 0, count = batch->count; i < count; i++) {
        vfloat internal = vf_splat(air), sun = vf_splat(0), view_factor = vf_splat(1);
        if (is_heated) {
            UNROLL
            for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
                internal = vf_fma(ratios[source][i], rises[source], internal);
                note_source(shader, source, i, ratios[source][i]);
            }
        }
        if (is_sunlit) {
            vfloat luminance = map[i] * albedo, max_sun = classic_max_sun(black, white, luminance);
            vfloat sunlight = classic_sunlight(&light, points->normal[i], occlusion[i]);
            sun = max_sun * sunlight;
            NOTE(shading, TERM_LUMINANCE, i, luminance);
            NOTE(shading, TERM_MAX_SUN, i, max_sun);
            NOTE(shading, TERM_SUNLIGHT, i, sunlight);
        }
        if (falls_off)
            view_factor =
                classic_view_factor(vf3_dot(points->normal[i], batch->ray[i]) / batch->length[i], view_falloff);
        vfloat surface = classic_unlit_surface(air, internal) + sun;
        temperature[i] = surface * view_factor;
        NOTE(shading, TERM_INTERNAL, i, internal);
        NOTE(shading, TERM_SUN, i, sun);
        NOTE(shading, TERM_SURFACE_TEMPERATURE, i, surface);
        NOTE(shading, TERM_VIEW_FACTOR, i, view_factor);
    }
}

static void shade_dirt_or_road(const Shading *shading, const Coat *coat, int count, const MeshPoints *points,
                               const vfloat occlusion[BATCH], vfloat temperature[BATCH])
{
    vfloat forest_coef[BATCH];
    find_forest_coef(shading, points->receivers.position, count, forest_coef);
    for (int i = 0; i < count; i++) {
        vfloat sunlight = classic_sunlight(&coat->sun->light, points->normal[i], occlusion[i]);
        temperature[i] = classic_ground(coat->base_temperature, coat->max_sun_black, sunlight, forest_coef[i]);
        NOTE(shading, TERM_SUNLIGHT, i, sunlight);
        NOTE(shading, TERM_MAX_SUN, i, vf_splat(coat->max_sun_black));
        NOTE(shading, TERM_FOREST_COEF, i, forest_coef[i]);
        NOTE(shading, TERM_SUN, i, temperature[i] - coat->base_temperature);
    }
}

static void shade_coat(const MeshShader *shader, const Coat *coat, const Batch *batch, MeshPoints *points,
                       const unsigned wanted[BATCH], vfloat temperature[BATCH])
{
    const Shading *shading = shader->shading;
    vfloat room[BATCH];
    const vfloat *occlusion = NULL;
    if (coat->sun) {
        occlusion = find_shade(shading, coat->sun, &points->receivers, points->normal, wanted, batch, room);
        for (int i = 0; i < batch->count; i++) {
            NOTE(shading, TERM_SUN_LAG, i, vf_splat((float)coat->sun->light.lag));
            NOTE(shading, TERM_ATTENUATION, i, vf_splat(coat->sun->light.attenuation));
            NOTE(shading, TERM_OCCLUSION, i, occlusion[i]);
        }
    }
    if (coat->finish->surface == SURFACE_OBJECT)
        shade_object(shader, coat, batch, points, occlusion, temperature);
    else if (coat->sun)
        shade_dirt_or_road(shading, coat, batch->count, points, occlusion, temperature);
    else
        for (int i = 0; i < batch->count; i++)
            temperature[i] = vf_splat(coat->base_temperature);
}

const Shaders per_isa(CLASSIC_SHADERS) = {SIGHT_NONE, shade_sky, shade_water, shade_ground, make_coat, shade_coat};
