// Materials, as layers of what was said of them (a model file, a library, the scene's sections) and as the kernels
// get them once the layers are laid over each other.
#pragma once

#include "asset/fields.h"
#include "asset/texture.h"
#include "base/linear.h"
#include "base/name_map.h"

// What a material is made of, as far as the physical model cares. Members are named as their keys.
typedef struct Substance {
    double emissivity;                             // face on
    double specular;                               // 0 for rough, 1 for a mirror
    double absorptivity_black, absorptivity_white; // of sunlight, at a luminance of 0 and of 1
    double conductivity;                           // W/m K
    double heat_capacity;                          // J/m³ K
    double thickness;                              // m
    double back_transfer;                          // W/m² K from the back to what is behind it; 0 is insulated
    double interior_temperature;                   // °C of what is behind it; NaN for the air's
    double evaporation;                            // 0 for dry, 1 for wet
    double convection;                             // times a smooth plate's
    double unevenness;                             // how much these vary from place to place, against asphalt's
} Substance;

// Calls X(member, MEMBER) for each, in order.
#define SUBSTANCE_PROPERTIES(X)                   \
    X(emissivity, EMISSIVITY)                     \
    X(specular, SPECULAR)                         \
    X(absorptivity_black, ABSORPTIVITY_BLACK)     \
    X(absorptivity_white, ABSORPTIVITY_WHITE)     \
    X(conductivity, CONDUCTIVITY)                 \
    X(heat_capacity, HEAT_CAPACITY)               \
    X(thickness, THICKNESS)                       \
    X(back_transfer, BACK_TRANSFER)               \
    X(interior_temperature, INTERIOR_TEMPERATURE) \
    X(evaporation, EVAPORATION)                   \
    X(convection, CONVECTION)                     \
    X(unevenness, UNEVENNESS)

typedef enum SurfaceKind {
    SURFACE_OBJECT,
    SURFACE_GRASS,
    SURFACE_LEAVES,
    SURFACE_TRUNK,
    SURFACE_DIRT,
    SURFACE_ROAD,
    SURFACE_WATER,
    SURFACE_FIXED,
} SurfaceKind;

// As files spell them, in the order of SurfaceKind, then NULL.
extern const char *const SURFACE_NAMES[];

// How a surface takes heat: all that a template holds.
typedef struct Finish {
    SurfaceKind surface;
    double temperature; // of SURFACE_FIXED
    double sun_lag, max_temperature_black, max_temperature_white;
    Substance substance;
} Finish;

// Of a material that says nothing but its kind of surface.
Finish finish_of_surface(SurfaceKind surface);

// An order, as strcmp gives one.
int finishes_compare(const Finish *a, const Finish *b);

#define DEFAULT_FINISH finish_of_surface(SURFACE_OBJECT)

typedef struct Template {
    char name[64];
    Finish finish;
    Fields given; // the MATERIAL_ fields that it states; the rest of its substance goes with the kind of surface
} Template;

#define MATERIAL_THERMAL FIELD(0)
#define MATERIAL_SURFACE FIELD(1)
#define MATERIAL_TEMPERATURE FIELD(2)
#define MATERIAL_SUN_LAG FIELD(3)
#define MATERIAL_MAX_TEMPERATURE_BLACK FIELD(4)
#define MATERIAL_MAX_TEMPERATURE_WHITE FIELD(5)
#define MATERIAL_THERMAL_MAP FIELD(6)
#define MATERIAL_HEAT_RATIO FIELD(7)
#define MATERIAL_ALBEDO FIELD(8)
#define MATERIAL_ALBEDO_MAP FIELD(9)
#define MATERIAL_TWO_SIDED FIELD(10)
#define MATERIAL_CUTOUT FIELD(11)
#define MATERIAL_CUTOUT_MAP FIELD(12)
#define MATERIAL_CUTOUT_THRESHOLD FIELD(13)
#define MATERIAL_MASK FIELD(14)
#define MATERIAL_MASK_THERMAL FIELD(15)
#define MATERIAL_EMISSIVITY FIELD(16)
#define MATERIAL_SPECULAR FIELD(17)
#define MATERIAL_ABSORPTIVITY_BLACK FIELD(18)
#define MATERIAL_ABSORPTIVITY_WHITE FIELD(19)
#define MATERIAL_CONDUCTIVITY FIELD(20)
#define MATERIAL_HEAT_CAPACITY FIELD(21)
#define MATERIAL_THICKNESS FIELD(22)
#define MATERIAL_BACK_TRANSFER FIELD(23)
#define MATERIAL_INTERIOR_TEMPERATURE FIELD(24)
#define MATERIAL_EVAPORATION FIELD(25)
#define MATERIAL_CONVECTION FIELD(26)
#define MATERIAL_UNEVENNESS FIELD(27)
#define MATERIAL_NORMAL_MAP FIELD(28)
#define MATERIAL_SUBSTANCE (2 * MATERIAL_UNEVENNESS - MATERIAL_EMISSIVITY) // all from the one to the other
#define MATERIAL_FINISH ((2 * MATERIAL_MAX_TEMPERATURE_WHITE - MATERIAL_SURFACE) | MATERIAL_SUBSTANCE)

// One layer. It owns its name and images; all zero says nothing.
typedef struct MaterialSpec {
    char *name;       // in a scene's section a pattern: * and ? match, in any letter case, after an optional "OBJECT/"
    Fields given;     // the MATERIAL_ fields that this layer sets
    Template thermal; // replaces the template below this layer, and those keys that it speaks of...
    Finish finish;    // ...and the given members of this one then override it
    ImageUse thermal_map;
    double heat_ratio[BOLO_HEAT_SOURCES];
    unsigned painted_sources; // a bit for each whose ratio the mesh's heats multiply. Layers leave it as it is
    Vec3 albedo;              // linear; unless given, white under an albedo map and mid grey without
    ImageUse albedo_map, normal_map;
    bool is_shaded;          // by the mesh's vertex colours, until a later layer gives an albedo or its map
    bool is_clear;           // its file lets light through it, which tells a signature that it is glass
    bool two_sided;          // true unless given
    bool cutout;             // unless given, on for leaves and grass
    ImageUse cutout_map;     // unless given, the albedo map's alpha
    double cutout_threshold; // 0.5 unless given
    ImageUse mask;
    Template mask_thermal;
} MaterialSpec;

// Exporters disagree about which end of the scale is opaque, so only what lies between them counts.
static inline bool opacity_is_partial(double opacity)
{
    return opacity > 0.04 && opacity < 0.96;
}

// Lays the given fields of `layer` over `spec`, which keeps its name.
void material_spec_apply(MaterialSpec *spec, const MaterialSpec *layer);
void material_spec_free(MaterialSpec *spec);

// The template, or the default, under the keys given beside it.
Finish material_spec_finish(const MaterialSpec *spec);

// Under the mask: `mask_thermal` as one more layer. Unless it names a room of its own, the material's lies behind it.
Finish material_spec_mask_finish(const MaterialSpec *spec);

// As given, or else white under an albedo map and mid grey without.
Vec3 material_spec_albedo(const MaterialSpec *spec);

// The image that cuts holes in the material, if one does.
ImageUse material_spec_opacity(const MaterialSpec *spec);

// A .mtl file, or a model's own materials.
typedef struct MaterialLibrary {
    Shared shared;
    ARRAY(MaterialSpec) specs;
    NameMap by_name;                     // the index of the last layer with each name
    const struct PatternIndex *patterns; // a share of it, for a scene's sections (asset/material_rules.h); or NULL
} MaterialLibrary;

MaterialLibrary *material_library_create(Report *report);

// Appends a layer that says nothing yet. The pointer lasts until the next one is added.
MaterialSpec *material_library_add(MaterialLibrary *library, const char *name, Report *report);

// The last layer with exactly this name, or NULL.
MaterialSpec *material_library_find(const MaterialLibrary *library, const char *name);

// `object_name` is NULL for an object without a name.
bool material_pattern_matches(const char *pattern, const char *object_name, const char *material_name);

// The terrain's materials are named as their kinds of surface. Only a pattern that starts "terrain/" reaches them, and
// it changes only their substance.
extern const SurfaceKind COVER_SURFACES[4];
bool material_pattern_matches_cover(const char *pattern, SurfaceKind surface);
Finish cover_finish(const MaterialLibrary *rules, SurfaceKind surface);

#define MASK_THRESHOLD 0.5F

// Owns its textures, each of which may be NULL.
typedef struct Material {
    const char *name; // borrowed from the model or the object
    Finish finish;
    Finish mask_finish; // where `mask` is over MASK_THRESHOLD
    float luminance;    // times the luminance map, where there is one
    float heat_ratio[BOLO_HEAT_SOURCES];
    unsigned painted_sources; // a bit for each whose ratio the mesh's heats multiply
    float cutout_threshold;
    bool two_sided;
    bool is_shaded;               // the mesh's shades multiply the luminance
    const Texture *luminance_map; // NULL too where heat_map carries it
    const Texture *groove_map;
    const Texture *heat_map;
    const Texture *opacity_map;
    const Texture *mask;
} Material;

// Dirt, roads and objects. In the classic model, every other surface has one temperature all over.
static inline bool surface_takes_sun(SurfaceKind surface)
{
    return surface == SURFACE_OBJECT || surface == SURFACE_DIRT || surface == SURFACE_ROAD;
}

// Whether its pixels can be shaded without knowing their triangles.
static inline bool material_is_uniform(const Material *material)
{
    return !material->mask && !surface_takes_sun(material->finish.surface);
}

// The sources that a fully layered material's `heat_ratio` takes for itself, a bit each.
unsigned material_claimed_sources(const MaterialSpec *spec);

// `claimed_sources` are those of all the object's materials together.
bool material_resolve(Material *material, const char *name, const MaterialSpec *spec, unsigned claimed_sources,
                      TextureCache *textures, Report *report);
void material_free(Material *material);

// Makes a plain copy of a material an owner too.
void material_retain_textures(const Material *material);
