// The physical model: each surface's heat balance at a point, the radiance that leaves it, and what the air makes of
// that. Results are radiance, or degrees where the surface's temperature is wanted.
#include "shade/shaders_kernel.h"
#include "thermal/balance_kernel.h"
#include "thermal/planck_kernel.h"
#include "thermal/radiance_kernel.h"

// ---- Light and shade ------------------------------------------------------------------------------------------------

// How each point is seen, and what it sees.
typedef struct Lighting {
    vfloat3 ray[BATCH];              // unit
    vfloat open[BATCH][SHADE_COUNT]; // 1 in the open, 0 in full shade
} Lighting;

// Only the sun of this moment casts a sharp shadow. Earlier shadows have moved on, and the sky is wide.
static const struct {
    int level_bias;
    float least_texel; // metres
} SOFTNESS[SHADE_COUNT] = {[SHADE_EARLIER] = {2, 0.8F}, [SHADE_SKY] = {1, 0.4F}};

// With every point in the open.
static void start_lighting(const Batch *batch, Lighting *lighting)
{
    for (int i = 0, count = batch->count; i < count; i++) {
        lighting->ray[i] = vf3_scale(batch->ray[i], 1.0F / batch->length[i]);
        for (int shade = 0; shade < SHADE_COUNT; shade++)
            lighting->open[i][shade] = vf_splat(1);
    }
}

// Whether a shadow map changes a finish enough to be looked up, in what it reflects or in how warm it is.
SIMD_INLINE bool feels_shade(const Shading *shading, const Balance *balance, Shade shade, bool sunlit)
{
    if (!shading->shadows->plan.count)
        return false;
    if (shade == SHADE_SKY)
        return balance->reflected_cover > 0;
    return (shade == SHADE_NOW && shading->surroundings->has_sun) || (sunlit && balance->shade_effect[shade] > 0);
}

// How much of the sky a surface reflects. What covers it fades out before the map is no longer looked up.
SIMD_INLINE vfloat reflected_sky(const Balance *balance, const vfloat open[SHADE_COUNT])
{
    return vf_mix(vf_splat(1), open[SHADE_SKY], vf_splat(balance->reflected_cover));
}

// Looks up one shadow map for the lanes in `wanted` whose `normal`, unless that is NULL, faces its way.
static void look_up_shade(const Shading *shading, Shade shade, Receivers *receivers, const vfloat3 normal[BATCH],
                          const unsigned wanted[BATCH], int count, Lighting *lighting)
{
    const vfloat3 toward = vf3_splat(shading->shadows->maps[shade].to_light[2]);
    unsigned facing[BATCH] = {0}, any = 0;
    for (int i = 0; i < count; i++) {
        facing[i] = wanted[i] & (normal ? vm_bits(vf_less(vf_splat(0), vf3_dot(normal[i], toward))) : ALL_LANES);
        any |= facing[i];
    }
    if (!any)
        return;
    ASSERT(receivers);
    receivers->level_bias = SOFTNESS[shade].level_bias;
    receivers->least_texel = SOFTNESS[shade].least_texel;
    vfloat open[BATCH];
    per_isa(find_occlusion)(shading->shadows, shading->shadow_worker, (int)shade, receivers, facing, count, open);
    for (int i = 0; i < count; i++) {
        lighting->open[i][shade] = open[i];
        NOTE(shading, TERM_OPEN_NOW + (Term)shade, i, open[i]);
    }
}

// From the radiance that leaves a surface to that which arrives at the eye.
static void carry_to_eye(const Shading *shading, const Batch *batch, vfloat radiance[BATCH])
{
    const Surroundings *around = shading->surroundings;
    for (int i = 0, count = batch->count; i < count; i++) {
        NOTE(shading, TERM_RANGE, i, batch->range[i]);
        NOTE(shading, TERM_LEAVING_TEMPERATURE, i, temperature_of(shading->planck, radiance[i]));
        radiance[i] = through_air(around, radiance[i], batch->range[i]);
    }
}

// ---- Sky, water and ground ------------------------------------------------------------------------------------------

static void shade_sky(const Shading *shading, Batch *batch)
{
    const Surroundings *around = shading->surroundings;
    const int count = batch->count;
    for (int i = 0; i < count; i++) {
        vfloat rise = batch->ray[i].z / batch->length[i];
        batch->result[i] = sky_radiance(around, rise);
        NOTE(shading, TERM_RAY_Z, i, rise);
    }
    for (int i = 0; i < count && shading->wants_surface_temperature; i++)
        batch->result[i] = temperature_of(shading->planck, batch->result[i]);
}

static Emitter cover_emitter(const World *world, SurfaceKind surface)
{
    return emitter_of(&scene_cover_finish(world->scene, surface)->substance);
}

static void shade_water(const Shading *shading, Batch *batch)
{
    const vfloat temperature = vf_splat(shading->world->covers[SURFACE_WATER]->level);
    for (int i = 0; i < batch->count; i++) {
        batch->result[i] = temperature;
        NOTE(shading, TERM_SURFACE_TEMPERATURE, i, temperature);
    }
    if (shading->wants_surface_temperature)
        return;
    const Emitter water = cover_emitter(shading->world, SURFACE_WATER);
    const vfloat black_body = radiance_of(shading->planck, temperature), open = vf_splat(1);
    const vfloat3 up = {vf_splat(0), vf_splat(0), vf_splat(1)};
    Lighting lighting;
    start_lighting(batch, &lighting);
    for (int i = 0; i < batch->count; i++)
        batch->result[i] = leaving_radiance(shading->surroundings, water, black_body, up, lighting.ray[i], open, open);
    carry_to_eye(shading, batch, batch->result);
}

#define COVER_LUMINANCE 0.5F

static const struct {
    SurfaceKind surface;
    Term weight, temperature;
} COVERS[COVER_COUNT] = {
    [COVER_CHANNEL_ROAD] = {SURFACE_ROAD, TERM_ROAD_WEIGHT, TERM_ROAD_TEMPERATURE},
    [COVER_CHANNEL_GRASS] = {SURFACE_GRASS, TERM_GRASS_WEIGHT, TERM_GRASS_TEMPERATURE},
    [COVER_CHANNEL_WATER] = {SURFACE_WATER, TERM_WATER_WEIGHT, TERM_WATER_TEMPERATURE},
    [COVER_CHANNEL_DIRT] = {SURFACE_DIRT, TERM_DIRT_WEIGHT, TERM_DIRT_TEMPERATURE},
};

// Each map is looked up once, where any of the covers that feel it lies.
static void shade_covers(const Shading *shading, const unsigned lying[COVER_COUNT][BATCH], int count, Receivers *points,
                         Lighting *lighting)
{
    for (Shade shade = 0; shade < SHADE_COUNT; shade++) {
        unsigned wanted[BATCH] = {0};
        for (int cover = 0; cover < COVER_COUNT; cover++)
            if (feels_shade(shading, shading->world->covers[COVERS[cover].surface], shade, true))
                for (int i = 0; i < count; i++)
                    wanted[i] |= lying[cover][i];
        look_up_shade(shading, shade, points, points->normal, wanted, count, lighting);
    }
}

// The covers' properties, each times its weight.
typedef struct Blend {
    vfloat temperature, reflected_sky;
    Emitter emitter;
} Blend;

static void add_cover(const Shading *shading, int cover, const GroundPoints *ground, const unsigned lying[BATCH],
                      const Lighting *lighting, int count, Blend blends[BATCH])
{
    const Balance *balance = shading->world->covers[COVERS[cover].surface];
    const Emitter emitter = cover_emitter(shading->world, COVERS[cover].surface);
    NOTE_ONLY(shading, lying);
    for (int i = 0; i < count; i++) {
        if (!lying[i])
            continue;
        const vfloat *open = lighting->open[i], weight = ground->weights[cover][i];
        vfloat temperature =
            balance_temperature(balance, ground->points.normal[i], vf_splat(COVER_LUMINANCE), open, true);
        Blend *blend = &blends[i];
        blend->temperature = vf_fma(weight, temperature, blend->temperature);
        blend->reflected_sky = vf_fma(weight, reflected_sky(balance, open), blend->reflected_sky);
        blend->emitter.emissivity = vf_fma(weight, emitter.emissivity, blend->emitter.emissivity);
        blend->emitter.specular = vf_fma(weight, emitter.specular, blend->emitter.specular);
        NOTE(shading, COVERS[cover].weight, i, weight);
        NOTE(shading, COVERS[cover].temperature, i, temperature);
    }
    NOTE_ONLY(shading, NULL);
}

static void radiate_ground(const Shading *shading, const Blend blends[BATCH], const vfloat3 normal[BATCH],
                           const Lighting *lighting, Batch *batch)
{
    const int count = batch->count;
    vfloat *radiance = batch->result;
    for (int i = 0; i < count; i++) {
        radiance[i] = radiance_of(shading->planck, blends[i].temperature);
        NOTE(shading, TERM_SURFACE_TEMPERATURE, i, blends[i].temperature);
        NOTE(shading, TERM_EMISSIVITY, i, blends[i].emitter.emissivity);
    }
    for (int i = 0; i < count; i++)
        radiance[i] = leaving_radiance(shading->surroundings, blends[i].emitter, radiance[i], normal[i],
                                       lighting->ray[i], lighting->open[i][SHADE_NOW], blends[i].reflected_sky);
    carry_to_eye(shading, batch, radiance);
}

static void shade_ground(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    const int count = batch->count;
    unsigned lying[COVER_COUNT][BATCH];
    Blend blends[BATCH];
    ASSUME(count > 0);
    for (int i = 0; i < count; i++) {
        for (int cover = 0; cover < COVER_COUNT; cover++)
            lying[cover][i] = vm_bits(vf_less(vf_splat(0), ground->weights[cover][i]));
        blends[i] = (Blend){vf_splat(0), vf_splat(0), {vf_splat(0), vf_splat(0)}};
    }
    Lighting lighting;
    start_lighting(batch, &lighting);
    shade_covers(shading, (const unsigned(*)[BATCH])lying, count, &ground->points, &lighting);
    for (int cover = 0; cover < COVER_COUNT; cover++)
        add_cover(shading, cover, ground, lying[cover], &lighting, count, blends);
    if (shading->wants_surface_temperature)
        for (int i = 0; i < count; i++)
            batch->result[i] = blends[i].temperature;
    else
        radiate_ground(shading, blends, ground->points.normal, &lighting, batch);
}

// ---- Meshes ---------------------------------------------------------------------------------------------------------

static Coat make_coat(const MeshShader *shader, const Finish *finish)
{
    // The raster gives all plants without sunlit materials one surface, which has no triangles to look at.
    bool is_crown = finish->surface == SURFACE_LEAVES || (!shader->instance && material_is_uniform(shader->material));
    Coat coat = {finish, .balance = world_balance(shader->shading->world, finish), .is_crown = is_crown};
    bool feels_any = false;
    for (Shade shade = 0; shade < SHADE_COUNT; shade++) {
        coat.feels[shade] = feels_shade(shader->shading, coat.balance, shade, shader->external_heating);
        feels_any |= coat.feels[shade];
    }
    bool is_lit = shader->external_heating && coat.balance->absorptivity_span != 0;
    coat.needs = is_crown ? (MeshNeeds){.ray_end = shader->shading->view.orthographic}
                          : (MeshNeeds){true, .luminance = is_lit, .heat = finish->surface == SURFACE_OBJECT,
                                        .receivers = feels_any};
    coat.needs.sight = SIGHT_RANGES;
    return coat;
}

static void shade_crown(const MeshShader *shader, const Coat *coat, const Batch *batch, const MeshPoints *points,
                        const unsigned wanted[BATCH], Lighting *lighting, vfloat temperature[BATCH])
{
    const Shading *shading = shader->shading;
    const int count = batch->count;
    // A leaf is lit if nothing is well above it: its neighbours in the same texel do not count.
    Receivers leaves;
    receivers_init(&leaves, 1.5F, 0.1F);
    for (int i = 0; i < count; i++) // only an orthographic view's rays do not start at the eye
        leaves.position[i] = coat->needs.ray_end ? points->ray_end[i] : vf3_scale(lighting->ray[i], batch->range[i]);
    for (Shade shade = 0; shade < SHADE_COUNT; shade++) {
        if (!coat->feels[shade])
            continue;
        for (int i = 0; i < count; i++)
            leaves.normal[i] = vf3_splat(shading->shadows->maps[shade].to_light[2]);
        look_up_shade(shading, shade, &leaves, NULL, wanted, count, lighting);
    }
    for (int i = 0; i < count; i++)
        temperature[i] = balance_crown_temperature(coat->balance, shader->material->luminance, lighting->open[i],
                                                   shader->external_heating);
}

// A heat source of the object, or the interior behind its material.
typedef struct Source {
    int index; // among the object's; -1 for the interior
    bool is_flow;
    float rise;  // kelvin over the air
    float ratio; // the share of a point that it claims, times the factor; at most 1
    float boost; // what a heat_ratio over 1 multiplies the rise by instead
    const vfloat *factor;
} Source;

enum { MAX_SOURCES = BOLO_HEAT_SOURCES + 1 };

// Those that do anything, the hottest first. Returns their number.
static int list_sources(const MeshShader *shader, const Balance *balance, const MeshPoints *points,
                        Source sources[MAX_SOURCES])
{
    int count = 0;
    if (balance->interior_share > 0)
        sources[count++] = (Source){-1, false, balance->interior_rise, balance->interior_share, 1, ALL_ONE.vectors};
    for (int index = 0; index < BOLO_HEAT_SOURCES; index++) {
        if (shader->rise[index] == 0)
            continue;
        HeatSource heat = shader->instance->heat[index];
        float ratio = shader->material->heat_ratio[index];
        Source source = {.index = index,
                         .is_flow = heat.kind == HEAT_FLOW,
                         .rise = (float)heat_source_rise(&shader->shading->world->climate, heat),
                         .ratio = ratio < 1 ? ratio : 1,
                         .boost = ratio < 1 ? 1 : ratio,
                         .factor = source_factor(shader, points, index)};
        int place = count++;
        for (; place > 0 && sources[place - 1].rise * sources[place - 1].boost < source.rise * source.boost; place--)
            sources[place] = sources[place - 1];
        sources[place] = source;
    }
    return count;
}

// Flows add up, but temperatures do not: each takes its share of a point, or what the hotter ones have left of it.
static void add_heat(const MeshShader *shader, const Balance *balance, const MeshPoints *points, int count,
                     vfloat temperature[BATCH])
{
    Source sources[MAX_SOURCES];
    const int source_count = list_sources(shader, balance, points, sources);
    for (int i = 0; i < count; i++) {
        vfloat left = vf_splat(1), rise = vf_splat(-balance->interior_share * balance->interior_rise);
        for (const Source *source = sources; source < sources + source_count; source++) {
            vfloat share = source->factor[i] * source->ratio;
            if (!source->is_flow) {
                share = vf_min(share, left);
                left -= share;
            }
            rise = vf_fma(share, vf_splat(source->boost * source->rise), rise);
            if (source->index >= 0) {
                NOTE(shader->shading, TERM_RATIO_0 + (Term)source->index, i, share * source->boost);
                NOTE(shader->shading, TERM_RISE_0 + (Term)source->index, i, vf_splat(source->rise));
            }
        }
        temperature[i] = vf_max(temperature[i] + rise, vf_splat((float)-KELVIN_AT_0_CELSIUS));
        NOTE(shader->shading, TERM_INTERNAL, i, rise + (float)shader->shading->world->climate.air);
    }
}

static void shade_solid(const MeshShader *shader, const Coat *coat, int count, MeshPoints *points,
                        const unsigned wanted[BATCH], Lighting *lighting, vfloat temperature[BATCH])
{
    const Shading *shading = shader->shading;
    for (Shade shade = 0; shade < SHADE_COUNT; shade++)
        if (coat->feels[shade])
            look_up_shade(shading, shade, &points->receivers, points->normal, wanted, count, lighting);

    const vfloat *map = shader->needs.luminance ? luminance_factor(shader->material, points) : ALL_ONE.vectors;
    for (int i = 0; i < count; i++) {
        vfloat luminance = map[i] * shader->material->luminance;
        temperature[i] = balance_temperature(coat->balance, points->normal[i], luminance, lighting->open[i],
                                             shader->external_heating);
        NOTE(shader->shading, TERM_LUMINANCE, i, luminance);
        NOTE(shader->shading, TERM_BALANCE, i, temperature[i]);
    }
    if (coat->finish->surface == SURFACE_OBJECT && shader->is_heated)
        add_heat(shader, coat->balance, points, count, temperature);
}

// The sky's map is not read for what faces down, so its cover fades out toward the upright, or a ball would have a
// seam.
static vfloat solid_sky(const Balance *balance, const vfloat open[SHADE_COUNT], vfloat3 normal)
{
    return vf_mix(vf_splat(1), reflected_sky(balance, open), vf_clamp(4.0F * normal.z, 0, 1));
}

static void shade_coat(const MeshShader *shader, const Coat *coat, const Batch *batch, MeshPoints *points,
                       const unsigned wanted[BATCH], vfloat result[BATCH])
{
    const Shading *shading = shader->shading;
    const int count = batch->count;
    Lighting lighting;
    start_lighting(batch, &lighting);
    if (coat->is_crown)
        shade_crown(shader, coat, batch, points, wanted, &lighting, result);
    else
        shade_solid(shader, coat, count, points, wanted, &lighting, result);
    if (shading->wants_surface_temperature)
        return;

    const Substance *substance = &coat->finish->substance;
    const Emitter emitter = emitter_of(substance);
    for (int i = 0; i < count; i++) {
        NOTE(shader->shading, TERM_SURFACE_TEMPERATURE, i, result[i]);
        NOTE(shader->shading, TERM_EMISSIVITY, i, vf_splat((float)substance->emissivity));
        result[i] = radiance_of(shading->planck, result[i]);
    }
    for (int i = 0; i < count && coat->is_crown; i++)
        result[i] = crown_radiance(shading->surroundings, emitter, result[i], lighting.open[i][SHADE_NOW],
                                   reflected_sky(coat->balance, lighting.open[i]));
    for (int i = 0; i < count && !coat->is_crown; i++)
        result[i] = leaving_radiance(shading->surroundings, emitter, result[i], points->normal[i], lighting.ray[i],
                                     lighting.open[i][SHADE_NOW],
                                     solid_sky(coat->balance, lighting.open[i], points->normal[i]));
    carry_to_eye(shading, batch, result);
}

const Shaders per_isa(PHYSICAL_SHADERS) = {SIGHT_RANGES, shade_sky, shade_water, shade_ground, make_coat, shade_coat};
