// The physical model: each surface's heat balance at a point, the radiance that leaves it, and what the air makes of
// that. Results are radiance, or degrees where the surface's temperature is wanted.
#include "base/hash.h"
#include "shade/lighting_kernel.h"
#include "thermal/planck_kernel.h"

// ---- What all surfaces share ----------------------------------------------------------------------------------------

// With every point even and in the open. The caller sets the receivers and normals, if it has any.
static Lighting *start_lighting(const Shading *shading, const Batch *batch, const unsigned wanted[BATCH])
{
    Lighting *lighting = (Lighting *)shading->bench;
    lighting->shading = shading;
    lighting->batch = batch;
    lighting->count = batch->count;
    lighting->wanted = wanted;
    lighting->instance = NO_INSTANCE;
    lighting->normal = NULL;
    lighting->samples = NULL;
    lighting->is_wet_street = false;
    lighting->finish_count = 0;
    lighting->has_glow = false;
    for (int i = 0, count = batch->count; i < count; i++) {
        lighting->ray[i] = vf3_scale(batch->ray[i], 1.0F / batch->length[i]);
        lighting->sun_open[i] = lighting->sky_open[i] = lighting->sky_seen[i] = vf_splat(1);
        lighting->mottle[i] = (Mottle){vf_splat(0), vf_splat(0)};
    }
    return lighting;
}

// Seen at a slant a pixel is a long streak, but blurring over all of that would leave no detail at a distance.
static void find_sizes(Lighting *lighting)
{
    for (int i = 0; i < lighting->count; i++) {
        lighting->pixel[i] = pixel_sizes(&lighting->shading->view, lighting->receivers->position[i]);
        const vfloat cosine = lighting->normal ? vf_abs(vf3_dot(lighting->normal[i], lighting->ray[i])) : vf_splat(1);
        lighting->size[i] = lighting->pixel[i] * vf_max(0.35F / (cosine + 1e-3F), vf_splat(1));
    }
}

static void add_finish(Lighting *lighting, const Balance *balance, const unsigned lanes[BATCH])
{
    Basking *finish = &lighting->finishes[lighting->finish_count++];
    finish->balance = balance;
    finish->lanes = lanes;
}

static void set_only_finish(Lighting *lighting, const Balance *balance)
{
    add_finish(lighting, balance, lighting->wanted);
    for (int i = 0; i < lighting->count; i++)
        lighting->half_time[i] = vf_splat(balance->half_time);
}

static void find_surroundings(Lighting *lighting)
{
    per_isa(find_sunshine)(lighting);
    per_isa(find_sky_cover)(lighting);
    per_isa(find_glow)(lighting);
    for (int i = 0;
         i < lighting->count && (lighting->instance == NO_INSTANCE || lighting->finishes[0].balance->is_uneven); i++) {
        NOTE(lighting->shading, TERM_DARK, i, lighting->mottle[i].dark);
        NOTE(lighting->shading, TERM_DENSE, i, lighting->mottle[i].dense);
    }
}

SIMD_INLINE vfloat with_glow(const Lighting *lighting, const Balance *balance, int i, vfloat celsius)
{
    if (!lighting->has_glow || !vm_any(vf_less(vf_splat(0), vf_abs(lighting->flux[i]))))
        return celsius;
    return balance_warmed(balance, celsius, lighting->flux[i]);
}

// A material's at a point. Rain reaches what faces up and sees the sky, and stays longest where it is dense.
SIMD_INLINE Emitter local_emitter(const Substance *substance, const Balance *balance, Mottle mottle, vfloat up,
                                  vfloat sky_open)
{
    const float FILM_EMISSIVITY = 0.97F, FILM_SPECULAR = 0.85F;
    Emitter emitter = emitter_of(substance);
    const float room = (float)min_double(substance->emissivity, 1 - substance->emissivity);
    emitter.emissivity =
        vf_fma(vf_clamp(mottle.dark * balance->uneven.reflected, -1, 1), vf_splat(room), emitter.emissivity);
    if (balance->wet > 0) {
        const vfloat film =
            vf_clamp(vf_fma(mottle.dense, vf_splat(0.22F), vf_splat(1.3F - 1.3F / (0.6F + balance->wet) + 0.3F)), 0,
                     1) *
            vf_min(vf_splat(4 * balance->wet), vf_splat(1));
        const vfloat wet =
            film * vf_clamp(vf_fma(up, vf_splat(0.7F), vf_splat(0.3F)), 0, 1) * vf_clamp(3.0F * sky_open - 0.5F, 0, 1);
        emitter.emissivity = vf_mix(emitter.emissivity, vf_splat(FILM_EMISSIVITY), wet);
        emitter.specular = vf_mix(emitter.specular, vf_max(emitter.specular, vf_splat(FILM_SPECULAR)), wet);
    }
    return emitter;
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

// Turns the temperatures in `result` into what arrives at the eye. `waves` is NULL, or how much of each point is water.
static void radiate(Lighting *lighting, const vfloat waves[BATCH], vfloat result[BATCH])
{
    const Shading *shading = lighting->shading;
    const Surroundings *around = shading->surroundings;
    const int count = lighting->count;
    if (shading->wants_surface_temperature)
        return;
    for (int i = 0; i < count; i++) {
        NOTE(shading, TERM_SURFACE_TEMPERATURE, i, result[i]);
        NOTE(shading, TERM_EMISSIVITY, i, lighting->emitter[i].emissivity);
        result[i] = radiance_of(shading->planck, result[i]);
        lighting->roughness[i] = roughness_of(lighting->emitter[i]);
    }
    lighting->waves = waves;
    if (waves && lighting->normal)
        per_isa(add_waves)(lighting);
    for (int i = 0; i < count; i++) {
        const Emitter emitter = lighting->emitter[i];
        const vfloat sun_open = lighting->sun_open[i], sky_seen = lighting->sky_seen[i];
        result[i] = lighting->normal ? leaving_radiance(around, emitter, result[i], lighting->normal[i],
                                                        lighting->ray[i], sun_open, sky_seen)
                                     : crown_radiance(around, emitter, result[i], sun_open, sky_seen);
        if (lighting->has_glow) {
            const vfloat cosine =
                lighting->normal ? vf_abs(vf3_dot(lighting->normal[i], lighting->ray[i])) : vf_splat(1);
            result[i] = vf_fma(1.0F - emissivity_toward(emitter, cosine), lighting->glow[i], result[i]);
        }
    }
    if (lighting->normal && !shading->is_mirrored)
        per_isa(add_mirrored)(lighting, result);
    carry_to_eye(shading, lighting->batch, result);
}

// ---- Sky, water and ground ------------------------------------------------------------------------------------------

static void shade_sky(const Shading *shading, Batch *batch)
{
    Lighting *lighting = start_lighting(shading, batch, ALL_POINTS);
    per_isa(find_sky)(lighting, batch->result);
    for (int i = 0; i < batch->count; i++) {
        NOTE(shading, TERM_RAY_Z, i, lighting->ray[i].z);
        if (shading->is_mirrored) // a mirror has ground all around, where the scene has none
            batch->result[i] =
                sky_and_ground(shading->surroundings, batch->result[i], vf_splat(1), sky_in_mirror(lighting->ray[i].z));
        if (shading->wants_surface_temperature)
            batch->result[i] = temperature_of(shading->planck, batch->result[i]);
    }
}

static const Substance *cover_substance(const World *world, SurfaceKind surface)
{
    return &scene_cover_finish(world->scene, surface)->substance;
}

static void shade_water(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    const Balance *balance = shading->world->covers[SURFACE_WATER];
    const Substance *water = cover_substance(shading->world, SURFACE_WATER);
    Lighting *lighting = start_lighting(shading, batch, ALL_POINTS);
    receivers_init(&ground->points, 0.5F, 0);
    lighting->receivers = &ground->points;
    lighting->normal = ground->points.normal;
    for (int i = 0; i < batch->count; i++) {
        ground->points.normal[i] = vf3_splat((float[]){0, 0, 1});
        ground->weights[COVER_CHANNEL_WATER][i] = vf_splat((float)water->unevenness);
        lighting->emitter[i] = emitter_of(water);
        batch->result[i] = vf_splat(balance->level);
    }
    find_sizes(lighting);
    set_only_finish(lighting, balance);
    per_isa(find_sunshine)(lighting);
    radiate(lighting, ground->weights[COVER_CHANNEL_WATER], batch->result);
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

// Adds a cover's temperature and emitter, each times its weight.
static void add_cover(Lighting *lighting, int cover, const Basking *finish, const GroundPoints *ground,
                      vfloat result[BATCH])
{
    const Shading *shading = lighting->shading;
    const Balance *balance = finish->balance;
    const Substance *substance = cover_substance(shading->world, COVERS[cover].surface);
    const Mottle *mottle = cover == COVER_CHANNEL_ROAD ? lighting->road_mottle : lighting->mottle;
    const vfloat absorptivity = balance_absorptivity(balance, vf_splat(COVER_LUMINANCE), true);
    NOTE_ONLY(shading, finish->lanes);
    for (int i = 0; i < lighting->count; i++) {
        if (!finish->lanes[i])
            continue;
        const Exposed exposed = {lighting->normal[i].z, finish->sun[i], lighting->sky_open[i]};
        const vfloat weight = ground->weights[cover][i];
        const vfloat temperature =
            with_glow(lighting, balance, i, balance_temperature(balance, exposed, absorptivity, mottle[i]));
        const Emitter own = local_emitter(substance, balance, mottle[i], exposed.up, exposed.sky_open);
        Emitter *blend = &lighting->emitter[i];
        result[i] = vf_fma(weight, temperature, result[i]);
        blend->emissivity = vf_fma(weight, own.emissivity, blend->emissivity);
        blend->specular = vf_fma(weight, own.specular, blend->specular);
        NOTE(shading, COVERS[cover].weight, i, weight);
        NOTE(shading, COVERS[cover].temperature, i, temperature);
    }
    NOTE_ONLY(shading, NULL);
}

static void shade_ground(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    const int count = batch->count;
    Lighting *lighting = start_lighting(shading, batch, ALL_POINTS);
    lighting->receivers = &ground->points;
    lighting->normal = ground->points.normal;
    find_sizes(lighting);
    if (shading->is_mirrored)
        memcpy(lighting->road_mottle, lighting->mottle, (size_t)count * sizeof *lighting->mottle);
    else
        per_isa(find_wear)(lighting, ground);

    unsigned lying[COVER_COUNT][BATCH], water = 0;
    ASSUME(count > 0);
    for (int i = 0; i < count; i++) {
        batch->result[i] = lighting->half_time[i] = vf_splat(0);
        lighting->emitter[i] = (Emitter){vf_splat(0), vf_splat(0)};
    }
    int covers[COVER_COUNT]; // of each finish
    for (int cover = 0; cover < COVER_COUNT; cover++) {
        const Balance *balance = shading->world->covers[COVERS[cover].surface];
        unsigned any = 0;
        for (int i = 0; i < count; i++) {
            any |= lying[cover][i] = vm_bits(vf_less(vf_splat(0), ground->weights[cover][i]));
            lighting->half_time[i] =
                vf_fma(ground->weights[cover][i], vf_splat(balance->half_time), lighting->half_time[i]);
        }
        covers[lighting->finish_count] = cover;
        if (any)
            add_finish(lighting, balance, lying[cover]);
    }
    find_surroundings(lighting);
    for (int k = 0; k < lighting->finish_count; k++)
        add_cover(lighting, covers[k], &lighting->finishes[k], ground, batch->result);
    for (int i = 0; i < count; i++) {
        water |= lying[COVER_CHANNEL_WATER][i];
        ground->weights[COVER_CHANNEL_WATER][i] *= (float)cover_substance(shading->world, SURFACE_WATER)->unevenness;
    }
    lighting->is_wet_street = shading->terrain->roads.is_urban && shading->world->covers[SURFACE_ROAD]->wet > 0;
    radiate(lighting, water ? ground->weights[COVER_CHANNEL_WATER] : NULL, batch->result);
}

// ---- Heat sources ---------------------------------------------------------------------------------------------------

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
        HeatSource heat = shader->heat[index];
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

// ---- Meshes ---------------------------------------------------------------------------------------------------------

// Then nothing around it changes what it shows.
static bool is_black_body(const Finish *finish)
{
    return finish->surface == SURFACE_FIXED && finish->substance.emissivity == 1;
}

static Coat make_coat(const MeshShader *shader, const Finish *finish)
{
    const Shading *shading = shader->shading;
    const Material *material = shader->material;
    // The raster gives all plants without sunlit materials one surface, which has no triangles to look at.
    bool is_crown = finish->surface == SURFACE_LEAVES ||
                    (!shader->instance && (material_is_uniform(material) || shading->is_mirrored));
    Coat coat = {finish, .balance = world_balance(shading->world, finish), .is_crown = is_crown};
    const bool is_lit = shader->external_heating && coat.balance->absorptivity_span != 0;
    const bool is_mottled = coat.balance->is_uneven && !shading->is_mirrored;
    const bool has_own_sky = shader->instance && world_figure(shading->world, shader->instance)->body->sky.values;
    if (is_crown)
        coat.needs = (MeshNeeds){.ray_end = shading->view.orthographic || shading->is_mirrored};
    else if (!is_black_body(finish))
        coat.needs = (MeshNeeds){true,
                                 .luminance = is_lit || is_mottled,
                                 .heat = finish->surface == SURFACE_OBJECT,
                                 .receivers = true,
                                 .grooves = is_mottled && material->groove_map,
                                 .own_sky = has_own_sky,
                                 .position = is_mottled && shader->instance,
                                 .samples = finish->substance.specular > 0.2 && shading->view.samples > 1 &&
                                            !shading->is_mirrored};
    coat.needs.sight = SIGHT_RANGES;
    return coat;
}

// From crowns down to leaves, which also face more or less to the sun and the sky.
static const Grain LEAF_GRAIN = {9, 7, 0.3F, 1.12F, .is_solid = true, .seed = 6};

static void shade_crown(const MeshShader *shader, const Coat *coat, MeshPoints *points, Lighting *lighting,
                        vfloat temperature[BATCH])
{
    const Shading *shading = shader->shading;
    const Balance *balance = coat->balance;
    const int count = lighting->count;
    Receivers *leaves = lighting->receivers = &lighting->leaves;
    receivers_init(leaves, 1.5F, 0.1F);
    for (int i = 0; i < count; i++)
        leaves->position[i] =
            coat->needs.ray_end ? points->ray_end[i] : vf3_scale(lighting->ray[i], lighting->batch->range[i]);
    find_sizes(lighting);
    const Mottle *lie = lighting->mottle;
    if (balance->is_uneven && !shading->is_mirrored && coat->finish->surface == SURFACE_GRASS)
        per_isa(find_ground_mottle)(lighting);
    else if (balance->is_uneven && !shading->is_mirrored)
        per_isa(find_mottle)(&LEAF_GRAIN, shading->view.eye, leaves->position, lighting->size, count, lighting->mottle,
                             NULL);
    find_surroundings(lighting);

    const float spread = coat->finish->surface == SURFACE_LEAVES ? 0.4F : 0.08F;
    const vfloat absorptivity =
        balance_absorptivity(balance, vf_splat(shader->material->luminance), shader->external_heating);
    for (int i = 0; i < count; i++) {
        const Exposed exposed = {vf_fma(vf_clamp(lie[i].dense, -2, 2), vf_splat(-spread), vf_splat(balance->crown_up)),
                                 lighting->finishes[0].sun[i] *
                                     vf_fma(vf_clamp(lie[i].dark, -2, 2), vf_splat(spread), vf_splat(1)),
                                 lighting->sky_open[i]};
        temperature[i] =
            with_glow(lighting, balance, i, balance_temperature(balance, exposed, absorptivity, lighting->mottle[i]));
        lighting->emitter[i] = emitter_of(&coat->finish->substance);
    }
    if (coat->finish->surface != SURFACE_GRASS)
        return;
    // Blades radiate as the sward that they are part of, or each would stand out from it.
    for (int i = 0; i < count; i++)
        leaves->normal[i] = vf3_splat((float[]){0, 0, 1});
    lighting->normal = leaves->normal;
}

// Metres. An object has no mottle coarser than itself, which would shift its mean.
static const double FINEST_MOTTLE = 0.02;
static const float OCTAVE_DEVIATION = 0.42F;

// It lies in the object's own frame, and differs from copy to copy. A plant's lies in the world.
static void mottle_mesh(const MeshShader *shader, const MeshPoints *points, Lighting *lighting)
{
    const Instance *instance = shader->instance;
    Grain grain = LEAF_GRAIN;
    const vfloat3 *place = points->receivers.position;
    if (instance) {
        const Model *model = instance->object->merged.model;
        const Affine to_object = {.linear = instance_mesh_to_object(instance).linear};
        const double size = vec3_length(mat3_apply(&to_object.linear, vec3_sub(model->high, model->low)));
        grain =
            (Grain){FINEST_MOTTLE, 1, OCTAVE_DEVIATION, 1, .is_solid = true, .seed = (uint32_t)hash_mix(instance->id)};
        for (; grain.coarsest * OCTAVE_RATIO < size / 4 && grain.octaves < 12; grain.octaves++)
            grain.coarsest *= OCTAVE_RATIO;
        float rows[3][4];
        affine_to_rows(&to_object, rows);
        for (int i = 0; i < lighting->count; i++)
            lighting->scratch.place[i] = vf3_transform_direction((const float(*)[4])rows, points->position[i]);
        place = lighting->scratch.place;
    }
    per_isa(find_mottle)(&grain, instance ? (Vec3){0} : shader->shading->view.eye, place, lighting->size,
                         lighting->count, lighting->mottle, NULL);
}

// What looks different is mostly made of something else, so an albedo map's pattern stays after the sun has gone.
static void add_albedo_trace(const Material *material, const MeshPoints *points, Lighting *lighting)
{
    if (!material->luminance_map && !heat_map_has_luminance(material))
        return;
    const float mean =
        material->luminance_map ? texture_mean(material->luminance_map, 0) : texture_mean(material->heat_map, 3);
    const vfloat *map = material->is_shaded ? NULL : map_factor(material, points);
    for (int i = 0; i < lighting->count && map; i++) {
        const vfloat trace = (mean - map[i]) * (4 / (mean + 0.2F));
        lighting->mottle[i].dark = vf_fma(trace, vf_splat(0.5F), lighting->mottle[i].dark);
        lighting->mottle[i].dense += trace;
    }
}

// The lattice holds while the model stands about as it was taken to.
static void hide_own_sky(const MeshShader *shader, const MeshPoints *points, Lighting *lighting)
{
    const World *world = shader->shading->world;
    const Affine to_world = instance_to_world(shader->instance, world->scene->landscape);
    const Vec3 up = vec3_normalize(mat3_apply(&to_world.linear, world_figure(world, shader->instance)->body->up));
    const vfloat upright = vf_splat((float)smooth_step(0.72, 0.9, up.z));
    for (int i = 0; i < lighting->count; i++)
        lighting->sky_open[i] = lighting->sky_seen[i] = vf_mix(vf_splat(1), points->own_sky[i], upright);
}

static void shade_solid(const MeshShader *shader, const Coat *coat, MeshPoints *points, Lighting *lighting,
                        vfloat temperature[BATCH])
{
    const Material *material = shader->material;
    const Balance *balance = coat->balance;
    const int count = lighting->count;
    lighting->receivers = &points->receivers;
    lighting->normal = points->normal;
    lighting->samples = coat->needs.samples ? points->samples : NULL;
    find_sizes(lighting);
    if (balance->is_uneven && !shader->shading->is_mirrored) {
        mottle_mesh(shader, points, lighting);
        add_albedo_trace(material, points, lighting);
    }
    if (shader->instance && coat->needs.own_sky)
        hide_own_sky(shader, points, lighting);
    find_surroundings(lighting);

    const vfloat *map = shader->needs.luminance ? luminance_factor(material, points) : ALL_ONE.vectors;
    const float mean_groove = coat->needs.grooves ? texture_mean(material->groove_map, 0) : 0;
    for (int i = 0; i < count; i++) {
        Exposed exposed = {points->normal[i].z, lighting->finishes[0].sun[i], lighting->sky_open[i]};
        if (coat->needs.grooves) { // a hollow gets less of both
            const vfloat depth = points->grooves[0][i] - mean_groove;
            exposed.sky_open *= 1.0F - depth;
            exposed.sun *= vf_fma(depth, vf_splat(-0.4F), vf_splat(1));
        }
        const vfloat luminance = map[i] * material->luminance;
        temperature[i] = balance_temperature(
            balance, exposed, balance_absorptivity(balance, luminance, shader->external_heating), lighting->mottle[i]);
        lighting->emitter[i] =
            local_emitter(&coat->finish->substance, balance, lighting->mottle[i], exposed.up, lighting->sky_open[i]);
        NOTE(shader->shading, TERM_LUMINANCE, i, luminance);
        NOTE(shader->shading, TERM_BALANCE, i, temperature[i]);
        temperature[i] = with_glow(lighting, balance, i, temperature[i]);
    }
    if (coat->finish->surface == SURFACE_OBJECT && shader->instance && shader->is_heated)
        add_heat(shader, balance, points, count, temperature);
}

static void shade_black_body(const Shading *shading, const Coat *coat, const Batch *batch, vfloat result[BATCH])
{
    const vfloat temperature = vf_splat(coat->balance->level), radiance = radiance_of(shading->planck, temperature);
    for (int i = 0; i < batch->count; i++) {
        result[i] = shading->wants_surface_temperature ? temperature : radiance;
        NOTE(shading, TERM_SURFACE_TEMPERATURE, i, temperature);
        NOTE(shading, TERM_EMISSIVITY, i, vf_splat(1));
    }
    if (!shading->wants_surface_temperature)
        carry_to_eye(shading, batch, result);
}

static void shade_coat(const MeshShader *shader, const Coat *coat, const Batch *batch, MeshPoints *points,
                       const unsigned wanted[BATCH], vfloat result[BATCH])
{
    if (is_black_body(coat->finish)) {
        shade_black_body(shader->shading, coat, batch, result);
        return;
    }
    Lighting *lighting = start_lighting(shader->shading, batch, wanted);
    if (shader->instance)
        lighting->instance = (int32_t)scene_instance_index(shader->shading->world->scene, shader->instance->id);
    set_only_finish(lighting, coat->balance);
    (coat->is_crown ? shade_crown : shade_solid)(shader, coat, points, lighting, result);
    vfloat *waves = coat->finish->surface == SURFACE_WATER ? lighting->finishes[0].sun : NULL; // which is done with
    for (int i = 0; i < batch->count && waves; i++)
        waves[i] = vf_splat((float)coat->finish->substance.unevenness);
    radiate(lighting, waves, result);
}

const Shaders per_isa(PHYSICAL_SHADERS) = {SIGHT_RANGES, shade_sky, shade_water, shade_ground, make_coat, shade_coat};
