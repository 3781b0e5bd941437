// Every section and key of a scene. The one table in key_table.c feeds the defaults, scene files, overrides, bolo_set,
// the thermal keys of .mtl files, thermal.cfg and the tables in docs/scenes.md.
#pragma once

#include "io/assets/assets.h"
#include "io/syntax/cfg.h"
#include "io/text/value.h"

enum { SCENE_FORMAT = 1 };

#define DEFAULT_LATITUDE 45

// With the type of the member that each is stored in.
typedef enum ValueType {
    VALUE_SWITCH,             // bool
    VALUE_CHOICE,             // an enum, in the order of `choices`
    VALUE_INTEGER,            // int
    VALUE_SEED,               // uint64_t
    VALUE_NUMBER,             // double
    VALUE_INTERIOR,           // double, which is NaN for `air`
    VALUE_NUMBER_OR_AUTO,     // double; NaN for `auto`
    VALUE_SIDES,              // double[2], from one number or two
    VALUE_INTERVAL,           // double[2]
    VALUE_VECTOR,             // Vec3
    VALUE_TRIPLE,             // Vec3, from one number or three
    VALUE_RATIOS,             // double[BOLO_HEAT_SOURCES]
    VALUE_ANGLES,             // Mat3
    VALUE_QUATERNION,         // Mat3
    VALUE_AFFINE,             // Affine
    VALUE_POSE,               // the position and rotation of an ObjectSpec
    VALUE_MATRIX,             // double[16]
    VALUE_TIME,               // the time and time_zone of an Environment
    VALUE_SOURCE_TEMPERATURE, // HeatSource
    VALUE_SOURCE_FLOW,        // HeatSource
    VALUE_SPOTS,              // const HeatSpots *
    VALUE_NAME,               // const Name *
    VALUE_SIGNATURE,          // const Signature *
    VALUE_TEMPLATE,           // Template
    VALUE_PRESET,             // the members of the Settings that the preset names
    VALUE_CALIBRATION,        // those that the file gives
    VALUE_IMAGE,              // ImageUse
    VALUE_MODEL,              // const Model *
    VALUE_MATERIALS,          // const MaterialLibrary *
    VALUE_INSTANCES,          // const Placements *
    VALUE_PATH,               // const Path *
    VALUE_TARGET,             // the look_at or the target of a CameraSpec
    VALUE_HEIGHT_MAP,         // const HeightMap *
    VALUE_WEATHER,            // const WeatherFile *
    VALUE_POINTS,             // const Polyline *
    VALUE_NODATA,             // this and the next three: the members of a TerrainSpec that go by the key's name
    VALUE_COVER,              // one of `choices`, or an image
    VALUE_FOREST,             // a number, or an image
    VALUE_TREES,              // one of `choices`, or a model
    VALUE_FORMAT,             // only checked
    VALUE_BASE,               // none: the reader of scene files deals with it
} ValueType;

// Refuses what a range cannot, and updates the members that follow from the one that was set.
typedef bool KeyFinish(void *target, Report *report);

// Why the rest of a scene leaves a key without effect, to follow "has no effect"; or NULL.
struct Scene;
typedef const char *KeyIdle(const struct Scene *scene);

typedef struct Key {
    const char *name;
    size_t offset; // of its member in the section's target
    ValueType type;
    const char *default_text; // NULL if it has none that a file could give
    const char *description;
    Range range;                // of each number
    const char *const *choices; // up to a NULL
    // What it decides: two keys with a bit in common say the same thing. In a layer, these are the `given` bits.
    Fields fields;
    size_t source_stride; // not 0 for a key that stands four times, as NAME.0 to NAME.3
    KeyFinish *finish;    // may be NULL
    KeyIdle *idle;        // likewise; at most 64 keys have one
} Key;

// What a section's keys are stored in.
typedef enum TargetKind {
    TARGET_SETTINGS,
    TARGET_MATERIAL,
    TARGET_CLASS,
    TARGET_OBJECT,
    TARGET_TERRAIN,
    TARGET_ROAD
} TargetKind;

typedef struct Section {
    const char *name;
    TargetKind target; // Settings, a MaterialSpec, an ObjectSpec, a TerrainSpec or a RoadSpec
    const Key *keys;
    size_t key_count;
    bool is_of_camera; // then it may have the name of one
} Section;

static inline bool section_takes_name(const Section *section)
{
    return section->target != TARGET_SETTINGS && section->target != TARGET_TERRAIN;
}

// Up to one without a name.
extern const Section SECTIONS[];

// "vary", "scatter", "row" and NULL: see draw_keys.h.
extern const char *const DRAW_SECTION_NAMES[];

// A key as it was named: with its heat source, which is 0 for a key without one.
typedef struct KeyUse {
    const Section *section;
    const Key *key;
    int source;
} KeyUse;

static inline Fields key_fields(KeyUse use)
{
    return use.key->fields << use.source;
}

// Whether it says what kind of lens there is, and so goes before the keys beside it.
static inline bool key_chooses_lens(KeyUse use)
{
    return use.key->type == VALUE_CALIBRATION ||
           (use.section->is_of_camera && use.key->offset == offsetof(Settings, camera.optics.fisheye));
}

// Its name, with the source if it has one.
typedef struct KeyName {
    char text[48];
} KeyName;

KeyName key_name(KeyUse use);

// In any letter case. An unknown name is an error that gives the nearest.
const Section *section_find(const char *name, Report *report);
bool key_find(const Section *section, const char *name, KeyUse *use, Report *report);

// The dot before KEY in "SECTION NAME.KEY", or NULL.
char *key_path_dot(char *path);

// These split "SECTION NAME" and "SECTION NAME.KEY" in place. *name is "" for a section without one.
const Section *section_parse_heading(char *heading, const char **name, Report *report);
bool key_parse_path(char *path, KeyUse *use, const char **name, Report *report);

// Where a value's file names lead, and how its matrices are read.
typedef struct KeyContext {
    Assets *assets;
    const char *folder;
    bool or_current_folder; // for a file that `folder` lacks, as one named on a command line
    MatrixConventions matrices;
    KeyTrail *trail; // gets each key that is set, and those of a preset; or NULL
} KeyContext;

// Reads `value`, which is trimmed and unquoted, into the section's target, loading any file that it names. Errors name
// the key. After one, the target is only fit to be freed: work on a copy or a new layer.
bool key_set(KeyUse use, void *target, const char *value, const KeyContext *context, Report *report);

// Whether `number` is in the key's range. The error names the key.
bool key_check_number(KeyUse use, double number, Report *report);

// Every key at its default.
Settings settings_defaults(void);

// With the table's thermal constants and no templates: defaults.h brings those.
Assets *assets_create(Report *report);

// For the readers of .mtl and .cfg files. The setters change nothing if they fail, and their errors name the key, or
// the nearest to an unknown one. A key beside `thermal` overrides the template, whichever is set first.
bool material_set_key(MaterialSpec *spec, const char *key, const char *value, void *assets, const char *folder,
                      Report *report);
bool thermal_set_key(ThermalConstants *thermal, const char *key, const char *value, Report *report);

// Those of [material] in turn, and then NULL.
const char *material_key_name(size_t index);

// Has the sun follow the clock, as the key `time` does once it is stored.
KeyFinish settings_use_time;

// Whether the scene has that model, and no draw changes it.
bool scene_keeps_model(const struct Scene *scene, ThermalModel model);

// Why a key of the [terrain] that was given has no effect, or NULL. It follows "has no effect".
const char *terrain_key_idle(const TerrainSpec *spec, const Key *key);

// A bit that no other key has, for one with an `idle` test; else 0.
Fields key_idle_bit(const Key *key);

// Appends the preset that `group` describes. `file` is for messages.
bool preset_read(Assets *assets, const CfgNode *group, const char *file, Report *report);
