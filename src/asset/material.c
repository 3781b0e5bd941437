#include "asset/material.h"

#include "base/ascii.h"

#include <string.h>

// ---- Substances -----------------------------------------------------------------------------------------------------

// What each kind of surface is made of unless its material says. docs/materials.md gives the sources.

// clang-format off
static const Substance SUBSTANCES[] = {
    //                  emis- spec-  absorptivity  conduc-  heat     thick-  back      inte- evapo- convec- uneven-
    //                  sivity ular  black white   tivity   capacity ness    transfer  rior  ration tion    ness
    [SURFACE_OBJECT] = {0.92, 0.3,   0.95, 0.3,    0.5,     1.6e6,   0.005,  5,        NAN,  0,     1.2,    0.8},
    [SURFACE_GRASS]  = {0.97, 0,     0.8,  0.74,   0.05,    0.2e6,   0.02,   4,        NAN,  0.6,   1.8,    2.5},
    [SURFACE_LEAVES] = {0.97, 0,     0.6,  0.5,    0.3,     3e6,     0.0003, 20,       NAN,  0.4,   2.5,    2},
    [SURFACE_TRUNK]  = {0.95, 0,     0.85, 0.55,   0.25,    2e6,     0.1,    0,        NAN,  0,     1.8,    2},
    [SURFACE_DIRT]   = {0.95, 0,     0.88, 0.68,   0.8,     1.8e6,   0.5,    0,        NAN,  0.4,   1.5,    2},
    [SURFACE_ROAD]   = {0.95, 0.1,   0.95, 0.8,    1.3,     2e6,     0.5,    0,        NAN,  0,     1.1,    0.74},
    [SURFACE_WATER]  = {0.98, 0.9,   0.93, 0.93,   0.6,     4.18e6,  1,      0,        NAN,  1,     1,      1},
    [SURFACE_FIXED]  = {1,    1,     1,    1,      1,       1e6,     0.01,   0,        NAN,  0,     1,      0},
};
// clang-format on

Finish finish_of_surface(SurfaceKind surface)
{
    return (Finish){surface, .temperature = 20, .max_temperature_black = 40, .max_temperature_white = 20,
                    .substance = SUBSTANCES[surface]};
}

// ---- Layers ---------------------------------------------------------------------------------------------------------

const char *const SURFACE_NAMES[] = {"object", "grass", "leaves", "trunk", "dirt", "road", "water", "fixed", NULL};

int finishes_compare(const Finish *a, const Finish *b)
{
    if (a->surface != b->surface)
        return a->surface < b->surface ? -1 : 1;
    // Only doubles follow, without padding. By their bytes, NaN equals itself.
    size_t start = offsetof(Finish, temperature);
    return memcmp((const char *)a + start, (const char *)b + start, sizeof *a - start);
}

static void apply_substance(Substance *substance, const Substance *layer, Fields given)
{
#define APPLY_PROPERTY(member, MEMBER) \
    substance->member = given & MATERIAL_##MEMBER ? layer->member : substance->member;
    SUBSTANCE_PROPERTIES(APPLY_PROPERTY)
}

static void apply_finish(Finish *finish, const Finish *layer, Fields given)
{
    apply_substance(&finish->substance, &layer->substance, given);
    if (given & MATERIAL_SURFACE)
        finish->surface = layer->surface;
    if (given & MATERIAL_TEMPERATURE)
        finish->temperature = layer->temperature;
    if (given & MATERIAL_SUN_LAG)
        finish->sun_lag = layer->sun_lag;
    if (given & MATERIAL_MAX_TEMPERATURE_BLACK)
        finish->max_temperature_black = layer->max_temperature_black;
    if (given & MATERIAL_MAX_TEMPERATURE_WHITE)
        finish->max_temperature_white = layer->max_temperature_white;
}

static void assign_image(ImageUse *use, ImageUse value)
{
    SHARED_ASSIGN(use->image, value.image);
    *use = value;
}

// A template always decides the kind of surface. One that names a kind means all that goes with it, and no kind says
// what lies behind a surface.
static Fields template_says(const Template *template)
{
    Fields of_kind = template->given & MATERIAL_SURFACE ? MATERIAL_FINISH & ~MATERIAL_INTERIOR_TEMPERATURE : 0;
    return MATERIAL_SURFACE | of_kind | (template->given & MATERIAL_FINISH);
}

static void apply_template(MaterialSpec *spec, const Template *template)
{
    spec->thermal = *template;
    spec->given = (spec->given & ~template_says(template)) | MATERIAL_THERMAL;
}

static void apply_thermal_keys(MaterialSpec *spec, const MaterialSpec *layer)
{
    if (layer->given & MATERIAL_THERMAL)
        apply_template(spec, &layer->thermal);
    apply_finish(&spec->finish, &layer->finish, layer->given);
    spec->given |= layer->given & MATERIAL_FINISH;
}

void material_spec_apply(MaterialSpec *spec, const MaterialSpec *layer)
{
    Fields given = layer->given;
    apply_thermal_keys(spec, layer);
    if (given & MATERIAL_THERMAL_MAP)
        assign_image(&spec->thermal_map, layer->thermal_map);
    if (given & MATERIAL_HEAT_RATIO)
        memcpy(spec->heat_ratio, layer->heat_ratio, sizeof spec->heat_ratio);
    if (given & MATERIAL_ALBEDO)
        spec->albedo = layer->albedo;
    if (given & MATERIAL_ALBEDO_MAP)
        assign_image(&spec->albedo_map, layer->albedo_map);
    if (given & MATERIAL_NORMAL_MAP)
        assign_image(&spec->normal_map, layer->normal_map);
    if (layer->is_shaded || given & (MATERIAL_ALBEDO | MATERIAL_ALBEDO_MAP))
        spec->is_shaded = layer->is_shaded;
    spec->is_clear |= layer->is_clear;
    if (given & MATERIAL_TWO_SIDED)
        spec->two_sided = layer->two_sided;
    if (given & MATERIAL_CUTOUT)
        spec->cutout = layer->cutout;
    if (given & MATERIAL_CUTOUT_MAP)
        assign_image(&spec->cutout_map, layer->cutout_map);
    if (given & MATERIAL_CUTOUT_THRESHOLD)
        spec->cutout_threshold = layer->cutout_threshold;
    if (given & MATERIAL_MASK)
        assign_image(&spec->mask, layer->mask);
    if (given & MATERIAL_MASK_THERMAL)
        spec->mask_thermal = layer->mask_thermal;
    spec->given |= given;
}

Finish material_spec_finish(const MaterialSpec *spec)
{
    Finish finish = spec->given & MATERIAL_THERMAL ? spec->thermal.finish : DEFAULT_FINISH;
    if (spec->given & MATERIAL_SURFACE) {
        finish.substance = finish_of_surface(spec->finish.surface).substance;
        if (spec->given & MATERIAL_THERMAL)
            apply_substance(&finish.substance, &spec->thermal.finish.substance, spec->thermal.given);
    }
    apply_finish(&finish, &spec->finish, spec->given);
    return finish;
}

Finish material_spec_mask_finish(const MaterialSpec *spec)
{
    MaterialSpec masked = {.given = spec->given | MATERIAL_INTERIOR_TEMPERATURE, .finish = material_spec_finish(spec)};
    apply_template(&masked, &spec->mask_thermal);
    return material_spec_finish(&masked);
}

Vec3 material_spec_albedo(const MaterialSpec *spec)
{
    double grey = spec->albedo_map.image ? 1 : 0.5;
    return spec->given & MATERIAL_ALBEDO ? spec->albedo : (Vec3){grey, grey, grey};
}

void material_spec_free(MaterialSpec *spec)
{
    memory_free(spec->name);
    shared_release(spec->thermal_map.image);
    shared_release(spec->albedo_map.image);
    shared_release(spec->normal_map.image);
    shared_release(spec->cutout_map.image);
    shared_release(spec->mask.image);
    *spec = (MaterialSpec){0};
}

static void destroy_library(void *self)
{
    MaterialLibrary *library = self;
    for (size_t i = 0; i < library->specs.count; i++)
        material_spec_free(&library->specs.items[i]);
    ARRAY_FREE(library->specs);
    name_map_free(&library->by_name);
    shared_release(library->patterns);
    memory_free(library);
}

MaterialLibrary *material_library_create(Report *report)
{
    MaterialLibrary *library = memory_alloc(1, sizeof *library, report);
    if (library)
        shared_init(&library->shared, destroy_library);
    return library;
}

MaterialSpec *material_library_add(MaterialLibrary *library, const char *name, Report *report)
{
    MaterialSpec spec = {.name = memory_copy_text(name, report)};
    size_t index = library->specs.count;
    if (spec.name && ARRAY_RESERVE(library->specs, index + 1, report) &&
        name_map_set_index(&library->by_name, spec.name, index, report)) {
        library->specs.items[library->specs.count++] = spec;
        return &library->specs.items[index];
    }
    memory_free(spec.name);
    return NULL;
}

MaterialSpec *material_library_find(const MaterialLibrary *library, const char *name)
{
    size_t index = name_map_find_index(&library->by_name, name);
    return index == NO_INDEX ? NULL : &library->specs.items[index];
}

// Not fnmatch, whose brackets are common in material names and whose case folding follows the locale.
static bool glob_matches(const char *pattern, const char *pattern_end, const char *text)
{
    const char *after_star = NULL, *star_text = NULL;
    while (*text) {
        if (pattern < pattern_end && *pattern == '*') {
            after_star = ++pattern;
            star_text = text;
        } else if (pattern < pattern_end && (*pattern == '?' || ascii_lower(*pattern) == ascii_lower(*text))) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_text;
        } else {
            return false;
        }
    }
    while (pattern < pattern_end && *pattern == '*')
        pattern++;
    return pattern == pattern_end;
}

bool material_pattern_matches(const char *pattern, const char *object_name, const char *material_name)
{
    const char *end = pattern + strlen(pattern), *slash = strchr(pattern, '/');
    if (glob_matches(pattern, end, material_name)) // a material's own name may hold a slash
        return true;
    return slash && glob_matches(pattern, slash, object_name ? object_name : "") &&
           glob_matches(slash + 1, end, material_name);
}

const SurfaceKind COVER_SURFACES[4] = {SURFACE_DIRT, SURFACE_ROAD, SURFACE_GRASS, SURFACE_WATER};

bool material_pattern_matches_cover(const char *pattern, SurfaceKind surface)
{
    for (const char *prefix = "terrain/"; *prefix; prefix++)
        if (ascii_lower(*pattern++) != *prefix)
            return false;
    return glob_matches(pattern, pattern + strlen(pattern), SURFACE_NAMES[surface]);
}

Finish cover_finish(const MaterialLibrary *rules, SurfaceKind surface)
{
    MaterialSpec spec = {.thermal.finish = finish_of_surface(surface)};
    for (size_t i = 0; i < rules->specs.count; i++)
        if (material_pattern_matches_cover(rules->specs.items[i].name, surface))
            apply_thermal_keys(&spec, &rules->specs.items[i]);
    Finish finish = finish_of_surface(surface);
    finish.substance = spec.thermal.finish.substance;
    apply_substance(&finish.substance, &spec.finish.substance, spec.given);
    return finish;
}

unsigned material_claimed_sources(const MaterialSpec *spec)
{
    unsigned claimed = 0;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (spec->given & MATERIAL_HEAT_RATIO && spec->heat_ratio[source] != 0 && !spec->painted_sources)
            claimed |= 1U << source;
    return claimed;
}

static bool get_texture(const Texture **texture, TextureRecipe recipe, TextureCache *textures, Report *report)
{
    if (!recipe.source.image)
        return true;
    *texture = texture_cache_get(textures, &recipe, report);
    return *texture != NULL;
}

static bool resolve_albedo_and_heat(Material *material, const MaterialSpec *spec, TextureCache *textures,
                                    Report *report)
{
    Vec3 colour = material_spec_albedo(spec);
    double brightest = max_double(colour.x, max_double(colour.y, colour.z));
    TextureRecipe heat = {.kind = TEXTURE_HEAT, .source = spec->thermal_map};
    if (!spec->albedo_map.image || brightest <= 0) {
        material->luminance = (float)luminance_of(colour.x, colour.y, colour.z);
        return get_texture(&material->heat_map, heat, textures, report);
    }

    // Only the hue goes into the texture, so that all greys share one.
    material->luminance = (float)brightest;
    TextureRecipe luminance = {.kind = TEXTURE_LUMINANCE, .source = spec->albedo_map};
    vec3_to_floats((Vec3){colour.x / brightest, colour.y / brightest, colour.z / brightest}, luminance.tint);
    if (!texture_can_pack(spec->thermal_map, spec->albedo_map))
        return get_texture(&material->luminance_map, luminance, textures, report) &&
               get_texture(&material->heat_map, heat, textures, report);

    TextureRecipe packed = luminance;
    packed.kind = TEXTURE_HEAT_AND_LUMINANCE;
    packed.source = spec->thermal_map;
    packed.albedo = spec->albedo_map.image;
    material->heat_ratio[3] = 0; // the channel is taken, and the map gave this source nothing
    return get_texture(&material->heat_map, packed, textures, report);
}

ImageUse material_spec_opacity(const MaterialSpec *spec)
{
    SurfaceKind surface = material_spec_finish(spec).surface;
    bool cutout = spec->given & MATERIAL_CUTOUT ? spec->cutout : surface == SURFACE_LEAVES || surface == SURFACE_GRASS;
    if (cutout && spec->cutout_map.image)
        return spec->cutout_map;
    if (cutout && spec->albedo_map.image && image_has_alpha(spec->albedo_map.image))
        return spec->albedo_map;
    return (ImageUse){0};
}

bool material_resolve(Material *material, const char *name, const MaterialSpec *spec, unsigned claimed_sources,
                      TextureCache *textures, Report *report)
{
    if (spec->mask.image && !(spec->given & MATERIAL_MASK_THERMAL))
        return FAIL(report, BOLO_ERROR_INPUT, "material '%s' has a mask but no mask_thermal to use under it", name);

    *material = (Material){
        .name = name,
        .finish = material_spec_finish(spec),
        .mask_finish = spec->mask.image ? material_spec_mask_finish(spec) : (Finish){0},
        .cutout_threshold = spec->given & MATERIAL_CUTOUT_THRESHOLD ? (float)spec->cutout_threshold : 0.5F,
        .two_sided = !(spec->given & MATERIAL_TWO_SIDED) || spec->two_sided,
        .is_shaded = spec->is_shaded,
        .painted_sources = spec->painted_sources,
    };
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        bool heated = spec->thermal_map.image || !(claimed_sources >> source & 1);
        material->heat_ratio[source] = (float)(spec->given & MATERIAL_HEAT_RATIO ? spec->heat_ratio[source] : heated);
    }

    TextureRecipe opacity = {.kind = TEXTURE_OPACITY, .source = material_spec_opacity(spec)};
    TextureRecipe mask = {.kind = TEXTURE_MASK, .source = spec->mask};
    TextureRecipe grooves = {.kind = TEXTURE_GROOVES, .source = spec->normal_map};
    if (resolve_albedo_and_heat(material, spec, textures, report) &&
        get_texture(&material->groove_map, grooves, textures, report) &&
        get_texture(&material->opacity_map, opacity, textures, report) &&
        get_texture(&material->mask, mask, textures, report))
        return true;
    material_free(material);
    return false;
}

void material_retain_textures(const Material *material)
{
    shared_retain(material->luminance_map);
    shared_retain(material->groove_map);
    shared_retain(material->heat_map);
    shared_retain(material->opacity_map);
    shared_retain(material->mask);
}

void material_free(Material *material)
{
    shared_release(material->luminance_map);
    shared_release(material->groove_map);
    shared_release(material->heat_map);
    shared_release(material->opacity_map);
    shared_release(material->mask);
    *material = (Material){0};
}
