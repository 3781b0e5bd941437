#include "shade/shaders_kernel.h"

#include "thermal/classic_kernel.h"

// Of both coats, with all that follows from them.
static void find_needs(MeshShader *shader)
{
    const Material *material = shader->material;
    const MeshNeeds *a = &shader->coat.needs, *b = &shader->mask_coat.needs;
    MeshNeeds needs = {.luminance = a->luminance || b->luminance,
                       .heat = a->heat || b->heat,
                       .receivers = a->receivers || b->receivers,
                       .grooves = a->grooves || b->grooves,
                       .own_sky = a->own_sky || b->own_sky,
                       .position = a->position || b->position,
                       .ray_end = a->ray_end || b->ray_end,
                       .samples = a->samples || b->samples,
                       .sight = a->sight > b->sight ? a->sight : b->sight};
    shader->reads_heat_map = needs.luminance && heat_map_has_luminance(material);
    for (int source = 0; needs.heat && source < BOLO_HEAT_SOURCES; source++) {
        shader->reads_heat_map |= shader->rise[source] != 0 && material->heat_map;
        needs.position |= shader->rise[source] != 0 && shader->instance->object->merged.spots[source];
    }
    needs.uv =
        shader->reads_heat_map || material->mask || needs.grooves || (needs.luminance && material->luminance_map);
    needs.heats = needs.heat && shader->painted_sources;
    needs.shade = needs.luminance && material->is_shaded;
    needs.normal = a->normal || b->normal || needs.luminance || needs.heat || needs.receivers || needs.uv;
    shader->needs = needs;
}

void per_isa(start_mesh_shader)(MeshShader *shader, const Shading *shading, const Instance *instance,
                                const Material *material)
{
    *shader = (MeshShader){shading, material, instance, .external_heating = !instance || instance->external_heating};
    if (instance)
        world_heat(shading->world, instance, shader->heat);
    for (int source = 0; instance && source < BOLO_HEAT_SOURCES; source++) {
        shader->rise[source] =
            (float)(material->heat_ratio[source] * heat_source_rise(&shading->world->climate, shader->heat[source]));
        shader->painted_sources |= shader->rise[source] != 0 ? material->painted_sources & 1U << source : 0;
        shader->is_heated |= shader->rise[source] != 0;
    }
    shader->coat = shaders_of(shading)->make_coat(shader, &material->finish);
    if (material->mask)
        shader->mask_coat = shaders_of(shading)->make_coat(shader, &material->mask_finish);
    find_needs(shader);
}

static void sample_maps(const MeshShader *shader, int count, MeshPoints *points)
{
    const Material *material = shader->material;
    Leeway *leeway = shader->shading->leeway;
    if (shader->reads_heat_map)
        sample_map(leeway, DOUBT_MAP_0, material->heat_map, points->uv, count, points->heat_map);
    if (material->mask)
        sample_map(leeway, DOUBT_MASK, material->mask, points->uv, count, points->mask);
    if (shader->needs.grooves)
        per_isa(sample_texture)(material->groove_map, points->uv, count, points->grooves);
    if (shader->needs.luminance && material->luminance_map)
        sample_map(leeway, DOUBT_SHADE_MAP, material->luminance_map, points->uv, count, points->luminance);
}

static void apply_shades(const MeshShader *shader, int count, MeshPoints *points)
{
    const vfloat *map = map_factor(shader->material, points);
    for (int i = 0; i < count; i++)
        points->luminance[0][i] = map[i] * vf_clamp(points->shade[i], 0, 1);
}

// The largest share that any of a source's spots gives each pixel.
static void find_spot_shares(const MeshShader *shader, const HeatSpots *spots, const MeshPoints *points, int count,
                             vfloat share[BATCH])
{
    Affine to_object = instance_mesh_to_object(shader->instance);
    for (int i = 0; i < count; i++)
        share[i] = vf_splat(0);
    for (const HeatSpot *spot = spots->items; spot < spots->items + spots->count; spot++) {
        double scale = 1 / spot->radius;
        Affine to_spot = {mat3_scale_columns(&to_object.linear, (Vec3){scale, scale, scale}),
                          vec3_scale(vec3_sub(to_object.offset, spot->centre), scale)};
        float rows[3][4];
        affine_to_rows(&to_spot, rows);
        for (int i = 0; i < count; i++)
            share[i] = vf_max(share[i], classic_spot(vf3_transform_point(rows, points->position[i])));
    }
}

// Leaves in points->heat_map each source's ratio, but for the material's own factor.
static void apply_spots(const MeshShader *shader, int count, MeshPoints *points)
{
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        const HeatSpots *spots = shader->instance->object->merged.spots[source];
        if (shader->rise[source] == 0 || !spots)
            continue;
        vfloat share[BATCH], *ratio = points->heat_map[source];
        find_spot_shares(shader, spots, points, count, share);
        for (int i = 0; i < count; i++)
            ratio[i] = shader->reads_heat_map ? ratio[i] * share[i] : share[i];
    }
}

static void note_attributes(const MeshShader *shader, int count, const MeshPoints *points)
{
    for (int i = 0; i < count && shader->needs.normal; i++) {
        note_normal(shader->shading, i, points->normal[i]);
        if (shader->needs.uv) {
            NOTE(shader->shading, TERM_U, i, points->uv[i].u);
            NOTE(shader->shading, TERM_V, i, points->uv[i].v);
        }
        if (shader->material->mask)
            NOTE(shader->shading, TERM_MASK, i, points->mask[0][i]);
    }
}

static void shade_masked(const MeshShader *shader, const Shaders *shaders, MeshPoints *points, Batch *batch)
{
    const int count = batch->count;
    unsigned plain[BATCH] = {0}, masked[BATCH] = {0}, any_masked = 0;
    for (int i = 0; i < count; i++) {
        any_masked |= masked[i] = vm_bits(vf_less(vf_splat(MASK_THRESHOLD), points->mask[0][i]));
        plain[i] = ALL_LANES & ~masked[i];
    }
    NOTE_ONLY(shader->shading, plain);
    shaders->coat(shader, &shader->coat, batch, points, plain, batch->result);
    if (any_masked) {
        vfloat under_mask[BATCH];
        NOTE_ONLY(shader->shading, masked);
        shaders->coat(shader, &shader->mask_coat, batch, points, masked, under_mask);
        for (int i = 0; i < count; i++)
            batch->result[i] = vf_select(vm_from_bits(masked[i]), under_mask[i], batch->result[i]);
    }
    NOTE_ONLY(shader->shading, NULL);
}

void per_isa(shade_mesh)(const MeshShader *shader, MeshPoints *points, Batch *batch)
{
    sample_maps(shader, batch->count, points);
    if (shader->needs.shade)
        apply_shades(shader, batch->count, points);
    if (shader->needs.position)
        apply_spots(shader, batch->count, points);
    note_attributes(shader, batch->count, points);
    const Shaders *shaders = shaders_of(shader->shading);
    if (shader->material->mask)
        shade_masked(shader, shaders, points, batch);
    else
        shaders->coat(shader, &shader->coat, batch, points, ALL_POINTS, batch->result);
}
