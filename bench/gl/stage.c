#include "stage.h"

#include "flora/flora.h"
#include "scene/placement.h"
#include "thermal/classic.h"

#include <string.h>

// As `Material` in inputs.glsl.
typedef struct MaterialBlock {
    float finishes[2][4];
    float heat_ratio[BOLO_HEAT_SOURCES], is_painted[BOLO_HEAT_SOURCES];
    float albedo[3], cutout_threshold;
} MaterialBlock;

static bool find_sun(GlStage *stage, const Finish *finish, int *sun, Report *report)
{
    *sun = NO_SUN;
    if (!surface_takes_sun(finish->surface))
        return true;
    double lag = finish_sun_lag(&stage->scene->settings.thermal, finish);
    for (*sun = 0; (size_t)*sun < stage->lags.count; ++*sun)
        if (stage->lags.items[*sun] == lag)
            return true;
    return ARRAY_PUSH(stage->lags, lag, report);
}

static ImageUse source_of(const Texture *texture)
{
    return texture ? texture->recipe.source : (ImageUse){0};
}

static bool upload_images(GlStage *stage, const Material *material, const MaterialSpec *spec, GLuint textures[],
                          Report *report)
{
    bool is_object = material->finish.surface == SURFACE_OBJECT ||
                     (material->mask && material->mask_finish.surface == SURFACE_OBJECT);
    GlImages *images = &stage->images;
    if (is_object && !(images_get(images, spec->albedo_map, ROLE_ALBEDO, &textures[UNIT_ALBEDO], report) &&
                       images_get(images, spec->thermal_map, ROLE_THERMAL, &textures[UNIT_THERMAL], report)))
        return false;
    return images_get(images, source_of(material->opacity_map), ROLE_OPACITY, &textures[UNIT_OPACITY], report) &&
           images_get(images, spec->mask, ROLE_MASK, &textures[UNIT_MASK], report);
}

static GLuint upload_material(const Material *material, const MaterialSpec *spec)
{
    MaterialBlock block = {.cutout_threshold = material->cutout_threshold};
    for (int i = 0; i < 2; i++) {
        const Finish *finish = i ? &material->mask_finish : &material->finish;
        vec3_to_floats((Vec3){finish->temperature, finish->max_temperature_black, finish->max_temperature_white},
                       block.finishes[i]);
    }
    memcpy(block.heat_ratio, material->heat_ratio, sizeof block.heat_ratio);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        block.is_painted[source] = (float)(material->painted_sources >> source & 1);
    vec3_to_floats(material_spec_albedo(spec), block.albedo);
    return buffer_create(&block, sizeof block);
}

// A Material has only the luminance of its colours, so those come from `spec`.
static bool dress_part(GlStage *stage, Part *part, const Material *material, const MaterialSpec *spec, Report *report)
{
    part->two_sided = material->two_sided;
    part->block = upload_material(material, spec);
    part->suns[1] = NO_SUN;
    if (!upload_images(stage, material, spec, part->textures, report) ||
        !find_sun(stage, &material->finish, &part->suns[0], report) ||
        (material->mask && !find_sun(stage, &material->mask_finish, &part->suns[1], report)))
        return false;
    const float *ratio = material->heat_ratio;
    part->variant.surface = material->finish.surface;
    part->variant.mask_surface = material->mask ? material->mask_finish.surface : 0;
    part->variant.features = FEATURE_IF(ALBEDO_MAP, part->textures[UNIT_ALBEDO]) |
                             FEATURE_IF(SHADES, material->is_shaded) | FEATURE_IF(HEATS, material->painted_sources) |
                             FEATURE_IF(THERMAL_MAP, part->textures[UNIT_THERMAL]) |
                             FEATURE_IF(CUTOUT, material->opacity_map) | FEATURE_IF(MASK, material->mask) |
                             FEATURE_IF(HEATED, ratio[0] != 0 || ratio[1] != 0 || ratio[2] != 0 || ratio[3] != 0);
    return true;
}

static bool note_sun(Prop *prop, int sun, Report *report)
{
    for (size_t i = 0; i < prop->suns.count; i++)
        if (prop->suns.items[i] == sun)
            return true;
    return sun == NO_SUN || ARRAY_PUSH(prop->suns, sun, report);
}

// `start` is the variant that each part begins with.
static bool fill_prop(GlStage *stage, Prop *prop, const Object *owner, const Model *model, const Material *materials,
                      Variant start, Report *report)
{
    if (!meshes_get(&stage->meshes, model, &prop->mesh, report))
        return false;
    const Cluster *clusters = model->meshlets.clusters.items;
    for (size_t first = 0, end = 0; first < model->meshlets.clusters.count; first = end) {
        while (end < model->meshlets.clusters.count && clusters[end].material == clusters[first].material)
            end++;
        if (!ARRAY_PUSH(prop->parts, ((Part){first, end, .variant = start}), report))
            return false;
        Part *part = &prop->parts.items[prop->parts.count - 1];
        MaterialSpec spec = object_material_spec(owner, clusters[first].material, stage->scene->rules);
        bool ok = dress_part(stage, part, &materials[clusters[first].material], &spec, report);
        material_spec_free(&spec);
        if (!ok || !note_sun(prop, part->suns[0], report) || !note_sun(prop, part->suns[1], report))
            return false;
    }
    return true;
}

static Prop *add_prop(GlStage *stage, Report *report)
{
    return ARRAY_PUSH(stage->props, (Prop){0}, report) ? &stage->props.items[stage->props.count - 1] : NULL;
}

// As `Spots` in inputs.glsl.
static bool upload_spots(Prop *prop, const Object *object, unsigned ends[BOLO_HEAT_SOURCES], Report *report)
{
    const HeatSpots *const *spots = object->merged.spots;
    unsigned count = 0;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        ends[source] = count += spots[source] ? (unsigned)spots[source]->count : 0;
    if (!count)
        return true;
    struct {
        Mat4 mesh_to_upright;
        float balls[][4];
    } * block;
    size_t size = sizeof *block + count * sizeof *block->balls;
    if (!(block = memory_alloc(1, size, report)))
        return false;
    block->mesh_to_upright =
        mat4_from_affine(&(Affine){object->upright, mat3_apply(&object->upright, object->model->origin)});
    for (unsigned source = 0, i = 0; source < BOLO_HEAT_SOURCES; source++) {
        for (size_t k = 0; i < ends[source]; i++, k++) {
            vec3_to_floats(spots[source]->items[k].centre, block->balls[i]);
            block->balls[i][3] = (float)(1 / spots[source]->items[k].radius);
        }
    }
    prop->spots = buffer_create(block, size);
    memory_free(block);
    return true;
}

static bool add_object(GlStage *stage, const Object *object, Report *report)
{
    const Scene *scene = stage->scene;
    for (size_t i = 0; i < object->ids.count; i++) {
        const Instance *instance = scene_find_instance(scene, object->ids.items[i]);
        if (instance)
            stage->placed.items[instance - scene->instances.items] = (Placed){.prop = stage->props.count};
    }
    Variant start = {.kind = PROGRAM_MESH};
    Prop *prop = add_prop(stage, report);
    return prop && upload_spots(prop, object, start.spot_ends, report) &&
           fill_prop(stage, prop, object, object->model, object->materials.items, start, report);
}

static bool add_flora(GlStage *stage, FloraKind kind, const Planting *planting, size_t *first_prop, Report *report)
{
    const Flora *flora = stage->scene->landscape->floras[kind];
    *first_prop = stage->props.count;
    for (int i = 0; flora && i < flora->count * MAX_PLANT_PARTS; i++) {
        const Species *species = &flora->species[i / MAX_PLANT_PARTS];
        const PlantDetail *detail = &species->details[i % MAX_PLANT_PARTS];
        Prop *prop = add_prop(stage, report);
        if (!prop || (detail->model &&
                      !fill_prop(stage, prop, stage->scene->plants->owners[kind], detail->model,
                                 planting->materials[detail->is_solid], (Variant){.kind = PROGRAM_MESH}, report)))
            return false;
    }
    return true;
}

static bool add_landscape(GlStage *stage, Report *report)
{
    return add_flora(stage, FLORA_TREES, &stage->scenery.trees, &stage->first_tree_prop, report) &&
           add_flora(stage, FLORA_GRASS, &stage->scenery.tufts, &stage->first_tuft_prop, report) &&
           find_sun(stage, &(Finish){.surface = SURFACE_DIRT}, &stage->ground_suns[0], report) &&
           find_sun(stage, &(Finish){.surface = SURFACE_ROAD}, &stage->ground_suns[1], report);
}

static void clear_props(GlStage *stage)
{
    while (stage->props.count) {
        Prop *prop = &stage->props.items[--stage->props.count];
        for (size_t i = 0; i < prop->parts.count; i++)
            glDeleteBuffers(1, &prop->parts.items[i].block);
        glDeleteBuffers(1, &prop->spots);
        ARRAY_FREE(prop->parts);
        ARRAY_FREE(prop->suns);
    }
}

static StageStamp stamp_of(const Scene *scene)
{
    const ThermalConstants *thermal = &scene->settings.thermal;
    uint64_t latest = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        latest = scene->objects.items[i]->revision > latest ? scene->objects.items[i]->revision : latest;
    return (StageStamp){scene->revision,      latest, scene->instances.count, scene->last_id, thermal->dirt_sun_lag,
                        thermal->road_sun_lag};
}

bool stage_is_current(const GlStage *stage, const Scene *scene)
{
    StageStamp a = stage->stamp, b = stamp_of(scene);
    return stage->scene == scene && a.revision == b.revision && a.object_revision == b.object_revision &&
           a.instance_count == b.instance_count && a.last_id == b.last_id && a.dirt_sun_lag == b.dirt_sun_lag &&
           a.road_sun_lag == b.road_sun_lag;
}

bool stage_build(GlStage *stage, const Scene *scene, Report *report)
{
    clear_props(stage);
    stage->scene = scene;
    stage->stamp = stamp_of(scene);
    stage->lags.count = 0;
    bool ok = ground_upload(&stage->ground, scene->landscape ? scene->landscape->terrain : NULL, report) &&
              ARRAY_RESERVE(stage->placed, scene->instances.count, report);
    stage->placed.count = ok ? scene->instances.count : 0;
    for (size_t i = 0; ok && i < scene->objects.count; i++)
        ok = add_object(stage, scene->objects.items[i], report);
    ok = ok && (!scene->landscape || add_landscape(stage, report));
    stage->scene = ok ? scene : NULL;
    return ok;
}

static bool same_map(const Affine *a, const Affine *b)
{
    return memcmp(a, b, sizeof *a) == 0; // NOLINT(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
}

bool stage_place_objects(GlStage *stage, Report *report)
{
    stage->moved.count = 0;
    for (size_t i = 0; i < stage->placed.count; i++) {
        const Instance *instance = &stage->scene->instances.items[i];
        Placed *placed = &stage->placed.items[i];
        Affine to_world = world_transform(&stage->world, i);
        if (placed->visible == instance->visible && same_map(&placed->to_world, &to_world))
            continue;
        Bounds bounds = bounds_mapped(&to_world, bounds_of_box(&instance->object->model->meshlets.box));
        if ((placed->visible && !ARRAY_PUSH(stage->moved, placed->bounds, report)) ||
            (instance->visible && !ARRAY_PUSH(stage->moved, bounds, report)))
            return false;
        *placed = (Placed){placed->prop, instance->visible, to_world, bounds};
    }
    return true;
}

void stage_free(GlStage *stage)
{
    clear_props(stage);
    ground_upload(&stage->ground, NULL, NULL);
    world_free(&stage->world);
    meadow_free(&stage->meadow);
    meshes_free(&stage->meshes);
    images_free(&stage->images);
    ARRAY_FREE(stage->props);
    ARRAY_FREE(stage->lags);
    ARRAY_FREE(stage->placed);
    ARRAY_FREE(stage->moved);
}
