// Stores a key's value in its member, by the key's type.
#include "base/limits.h"
#include "io/keys/calibration.h"
#include "io/keys/conventions.h"
#include "io/keys/keys.h"
#include "io/os/file.h"
#include "io/text/text.h"

#include <stdio.h>
#include <string.h>

// What each reader works on. It writes `member` only if it succeeds.
typedef struct Assignment {
    const Key *key;
    void *member;
    const char *text;
    const KeyContext *context;
} Assignment;

static inline bool is_none(const Assignment *to)
{
    return text_equal_fold(to->text, "none");
}

// For `return STORE(...)`.
#define STORE(Type, to, ...) (*(Type *)(to)->member = (Type)__VA_ARGS__, true)

typedef bool KeyReader(const Assignment *to, Report *report);

// ---- Presets --------------------------------------------------------------------------------------------------------

static const Preset *last_named(const Assets *assets, const char *name)
{
    for (size_t i = assets->presets.count; i-- > 0;)
        if (text_equal_fold(assets->presets.items[i].name, name))
            return &assets->presets.items[i];
    return NULL;
}

static const Preset *find_preset(const Assets *assets, const char *name, Report *report)
{
    const Preset *preset = last_named(assets, name);
    if (preset)
        return preset;
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < assets->presets.count; i++)
        suggestion_offer(&suggestion, assets->presets.items[i].name);
    report_error(report, BOLO_ERROR_INPUT, "unknown preset '%.200s'%s", name, suggestion_hint(&suggestion));
    return NULL;
}

static bool set_key(const PresetKey *key, Settings *settings, KeyTrail *trail, Report *report)
{
    return key_set((KeyUse){key->section, key->key, 0}, settings, key->value, &(KeyContext){.trail = trail}, report);
}

static bool set_keys(const KeyContext *context, const Preset *preset, Settings *settings, Report *report)
{
    const Assets *assets = context->assets;
    bool ok = !preset->depth || set_keys(context, &assets->presets.items[preset->base], settings, report);
    for (size_t i = 0; ok && i < preset->key_count; i++)
        ok = set_key(&assets->preset_keys.items[preset->first_key + i], settings, context->trail, report);
    return ok;
}

// ---- Reading

static bool copy_text(char *to, size_t size, const char *text, const char *key, Report *report)
{
    size_t length = strlen(text);
    if (length >= size)
        return FAIL(report, BOLO_ERROR_LIMIT, "%s: in a preset it is limited to %zu bytes", key, size - 1);
    memcpy(to, text, length + 1);
    return true;
}

// The value is tried at once, so that a bad one is blamed on its own file.
static bool add_key(Assets *assets, const Section *section, const CfgNode *member, Report *report)
{
    KeyUse use;
    if (!key_find(section, member->key, &use, report))
        return false;
    if (use.key->type == VALUE_PRESET)
        return FAIL(report, BOLO_ERROR_INPUT, "preset: to start from another preset, put this beside `name`");
    if (use.key->type == VALUE_CALIBRATION)
        return FAIL(report, BOLO_ERROR_INPUT, "%s: a preset names no files", use.key->name);
    PresetKey key = {.section = section, .key = use.key};
    Settings trial = settings_defaults();
    bool ok = copy_text(key.value, sizeof key.value, member->text, use.key->name, report) &&
              set_key(&key, &trial, NULL, report) && ARRAY_PUSH(assets->preset_keys, key, report);
    settings_free(&trial);
    return ok;
}

static bool add_section(Assets *assets, const CfgNode *group, const char *file, Report *report)
{
    if (!cfg_expect(group, CFG_GROUP, file, report))
        return false;
    CFG_FOR_EACH(member, group)
    {
        if (!cfg_expect(member, CFG_TEXT, file, report))
            return false;
        if (!add_key(assets, section_find(group->key, report), member, report))
            return FAIL_AT(report, "%s:%d: ", file, member->line);
    }
    return true;
}

static bool set_base(const Assets *assets, Preset *preset, const char *name, Report *report)
{
    const Preset *base = find_preset(assets, name, report);
    if (!base)
        return false;
    preset->base = (size_t)(base - assets->presets.items);
    preset->depth = base->depth + 1;
    return preset->depth <= LIMIT_PRESET_DEPTH ||
           FAIL(report, BOLO_ERROR_LIMIT, "presets start from one another past the limit of %d deep",
                LIMIT_PRESET_DEPTH);
}

bool preset_read(Assets *assets, const CfgNode *group, const char *file, Report *report)
{
    const CfgNode *name = cfg_find(group, "name"), *base = cfg_find(group, "preset");
    if (!name || !*name->text)
        return FAIL(report, BOLO_ERROR_INPUT, "%s:%d: this preset has no name", file, group->line);
    Preset preset = {.first_key = assets->preset_keys.count};
    if (!copy_text(preset.name, sizeof preset.name, name->text, "name", report))
        return FAIL_AT(report, "%s:%d: ", file, name->line);
    if (base && !cfg_expect(base, CFG_TEXT, file, report))
        return false;
    if (!base && last_named(assets, preset.name)) // it changes only what it says
        base = name;
    if (base && !set_base(assets, &preset, base->text, report))
        return FAIL_AT(report, "%s:%d: ", file, base->line);
    CFG_FOR_EACH(member, group)
    if (member != name && member != base && !add_section(assets, member, file, report))
        return false;
    preset.key_count = assets->preset_keys.count - preset.first_key;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a failed search for an array without items
    return ARRAY_PUSH(assets->presets, preset, report);
}

// ---- Files, names and lists -----------------------------------------------------------------------------------------

// Values that the target owns a share of: files, names and lists. Each maker returns a share of its own, or NULL after
// an error.

static const void *make_spots(const Assignment *to, Report *report)
{
    Numbers list = {0};
    bool ok = value_read_list(to->text, 4, to->key->range, &list, report);
    if (ok && (list.count == 0 || list.count % 4))
        ok = FAIL(report, BOLO_ERROR_INPUT, "needs x y z radius for each spot, but has %zu numbers%s", list.count,
                  value_comma_hint(to->text));
    for (size_t i = 3; ok && i < list.count; i += 4)
        ok = value_check_range(list.items[i], (Range){1e-6, MAX_LENGTH}, report) || FAIL_AT(report, "the radius ");
    HeatSpots *spots = ok ? heat_spots_create(list.count / 4, report) : NULL;
    for (size_t i = 0; spots && i < spots->count; i++) {
        const double *spot = list.items + 4 * i;
        spots->items[i] = (HeatSpot){{spot[0], spot[1], spot[2]}, spot[3]};
    }
    ARRAY_FREE(list);
    return spots;
}

static const void *make_polyline(const Assignment *to, Report *report)
{
    Numbers list = {0};
    bool ok = value_read_points(to->text, to->key->range, &list, report);
    Polyline *line = ok ? polyline_create(list.count / 2, report) : NULL;
    if (line)
        memcpy(line->points, list.items, list.count * sizeof *list.items);
    ARRAY_FREE(list);
    return line;
}

static AssetKind kind_of_file(ValueType type)
{
    static const AssetKind KINDS[] = {
        [VALUE_IMAGE] = ASSET_IMAGE,         [VALUE_COVER] = ASSET_IMAGE,           [VALUE_FOREST] = ASSET_IMAGE,
        [VALUE_MODEL] = ASSET_MODEL,         [VALUE_TREES] = ASSET_MODEL,           [VALUE_MATERIALS] = ASSET_MATERIALS,
        [VALUE_WEATHER] = ASSET_WEATHER,     [VALUE_HEIGHT_MAP] = ASSET_HEIGHT_MAP, [VALUE_PATH] = ASSET_PATH,
        [VALUE_INSTANCES] = ASSET_INSTANCES,
    };
    return KINDS[type];
}

static const Signature *make_signature(const Assignment *to, Report *report)
{
    int kind;
    if (!value_read_choice(to->text, SIGNATURE_NAMES, &kind, report))
        return NULL;
    const Physique *physique = PHYSIQUES[kind];
    Signature *signature =
        shared_create_block(sizeof *signature, (size_t)physique->part_count, sizeof(Template), report);
    for (int part = 0; signature && part < physique->part_count; part++) {
        const Template *template = assets_template(to->context->assets, physique->parts[part].template, report);
        if (!template) {
            shared_release(signature);
            return NULL;
        }
        signature->kind = (SignatureKind)kind;
        signature->templates[part] = *template;
    }
    return signature;
}

// The one that a file's name counts from; NULL for the current one.
static bool choose_folder(const KeyContext *context, const char *name, const char **folder, Report *report)
{
    *folder = context->folder;
    if (!context->or_current_folder || !*folder || !file_exists(name))
        return true;
    char *in_folder = path_join(*folder, name, report);
    if (!in_folder)
        return false;
    *folder = file_exists(in_folder) ? *folder : NULL;
    memory_free(in_folder);
    return true;
}

static const void *make_shared(const Assignment *to, Report *report)
{
    if (to->key->type == VALUE_SPOTS)
        return make_spots(to, report);
    if (to->key->type == VALUE_POINTS)
        return make_polyline(to, report);
    if (to->key->type == VALUE_NAME)
        return name_create(to->text, report);
    if (to->key->type == VALUE_SIGNATURE)
        return make_signature(to, report);

    const char *folder;
    return choose_folder(to->context, to->text, &folder, report)
               ? shared_retain(assets_get(to->context->assets, kind_of_file(to->key->type), folder, to->text, report))
               : NULL;
}

static bool key_read_shared(const Assignment *to, Report *report)
{
    const void *value = NULL, *old;
    if (!is_none(to) || to->key->type == VALUE_MODEL) {
        value = make_shared(to, report);
        if (!value)
            return false;
    }
    // Copied, since the member's pointer type depends on the key. An ImageUse starts with its pointer.
    memcpy(&old, to->member, sizeof old);
    shared_release(old);
    if (to->key->type == VALUE_IMAGE)
        return STORE(ImageUse, to, {.image = value});
    memcpy(to->member, &value, sizeof value);
    return true;
}

// One of the key's words, or else an asset, whose choice is the one after the words.
static bool read_word_or_asset(const Assignment *to, AssetKind kind, int *choice, const void **asset, Report *report)
{
    const char *const *words = to->key->choices;
    *asset = NULL;
    *choice = text_find_name(words, to->text);
    if (*choice >= 0)
        return true;
    if (!assets_may_have(to->context->assets, kind, to->text)) {
        Suggestion suggestion = {.wrong = to->text};
        suggestion_offer_all(&suggestion, words);
        return FAIL(report, BOLO_ERROR_INPUT, "'%.200s' is neither %s nor one of %s", to->text,
                    kind == ASSET_MODEL ? "a model" : "an image", suggestion.list);
    }
    for (*choice = 0; words[*choice];)
        ++*choice;
    *asset = make_shared(to, report);
    return *asset != NULL;
}

static bool key_read_cover(const Assignment *to, Report *report)
{
    TerrainSpec *spec = to->member;
    int choice;
    const void *image;
    if (!read_word_or_asset(to, ASSET_IMAGE, &choice, &image, report))
        return false;
    shared_release(spec->cover_image);
    spec->cover_image = image;
    spec->cover = (CoverKind)choice;
    return true;
}

static bool key_read_trees(const Assignment *to, Report *report)
{
    TerrainSpec *spec = to->member;
    int choice;
    const void *model;
    if (!read_word_or_asset(to, ASSET_MODEL, &choice, &model, report))
        return false;
    shared_release(spec->tree_model);
    spec->tree_model = model;
    spec->trees = (TreeKind)choice;
    return true;
}

static bool key_read_forest(const Assignment *to, Report *report)
{
    TerrainSpec *spec = to->member;
    spec->forest = 0;
    shared_release(spec->forest_image);
    spec->forest_image = NULL;
    if (is_none(to))
        return true;
    bool is_numeric = !to->text[strspn(to->text, "0123456789+-.,eE% \t")];
    if (is_numeric || !assets_may_have(to->context->assets, ASSET_IMAGE, to->text))
        return value_read_numbers(to->text, 1, false, to->key->range, &spec->forest, report);
    spec->forest_image = make_shared(to, report);
    return spec->forest_image != NULL;
}

// ---- All other values -----------------------------------------------------------------------------------------------

static const Range ANY_NUMBER = {-INFINITY, INFINITY};

static bool read_switch(const Assignment *to, Report *report)
{
    static const char *const NAMES[] = {"false", "true", NULL};
    int choice;
    return value_read_choice(to->text, NAMES, &choice, report) && STORE(bool, to, choice);
}

static bool read_choice(const Assignment *to, Report *report)
{
    int choice;
    return value_read_choice(to->text, to->key->choices, &choice, report) && STORE(int, to, choice);
}

static bool read_integer(const Assignment *to, Report *report)
{
    double number;
    if (!value_read_numbers(to->text, 1, false, to->key->range, &number, report))
        return false;
    if (number != floor(number))
        return FAIL(report, BOLO_ERROR_INPUT, "'%s' is not a whole number", to->text);
    return STORE(int, to, number);
}

static bool read_seed(const Assignment *to, Report *report)
{
    uint64_t seed;
    return value_read_unsigned(to->text, &seed, report) && STORE(uint64_t, to, seed);
}

static bool read_format(const Assignment *to, Report *report)
{
    double format;
    return (text_to_number(to->text, &format) && format == SCENE_FORMAT) ||
           FAIL(report, BOLO_ERROR_UNSUPPORTED, "this version reads format %d, not '%.200s'", SCENE_FORMAT, to->text);
}

static bool refuse_base(const Assignment *to, Report *report)
{
    (void)to;
    return FAIL(report, BOLO_ERROR_INPUT, "only a scene file can have one, before its other sections");
}

static bool read_doubles(const Assignment *to, size_t count, Report *report)
{
    double numbers[BOLO_HEAT_SOURCES];
    if (!value_read_numbers(to->text, count, false, to->key->range, numbers, report))
        return false;
    memcpy(to->member, numbers, count * sizeof *numbers);
    return true;
}

static bool read_number(const Assignment *to, Report *report)
{
    return read_doubles(to, 1, report);
}

static bool read_interior(const Assignment *to, Report *report)
{
    return text_equal_fold(to->text, "air") ? STORE(double, to, NAN) : read_number(to, report);
}

static bool read_number_or_auto(const Assignment *to, Report *report)
{
    if (text_equal_fold(to->text, "auto"))
        return STORE(double, to, NAN);
    return read_number(to, report) || FAIL_AT(report, "takes auto or a number, but ");
}

static bool read_ratios(const Assignment *to, Report *report)
{
    return read_doubles(to, BOLO_HEAT_SOURCES, report);
}

static bool read_pair(const Assignment *to, Report *report)
{
    double pair[2];
    return value_read_numbers(to->text, 2, to->key->type == VALUE_SIDES, to->key->range, pair, report) &&
           memcpy(to->member, pair, sizeof pair);
}

static bool read_matrix(const Assignment *to, Report *report)
{
    double given[16];
    return value_read_numbers(to->text, 16, false, LENGTH_RANGE, given, report) &&
           convert_projection(&to->context->matrices, given, to->member, report);
}

static bool read_vector(const Assignment *to, Report *report)
{
    double xyz[3];
    return value_read_numbers(to->text, 3, to->key->type == VALUE_TRIPLE, to->key->range, xyz, report) &&
           STORE(Vec3, to, {xyz[0], xyz[1], xyz[2]});
}

static bool read_angles(const Assignment *to, Report *report)
{
    double degrees[3];
    if (!value_read_numbers(to->text, 3, false, ANGLE_RANGE, degrees, report))
        return false;
    *(Mat3 *)to->member = mat3_from_euler((Vec3){degrees[0], degrees[1], degrees[2]});
    return true;
}

static bool read_quaternion(const Assignment *to, Report *report)
{
    double quaternion[4];
    return value_read_numbers(to->text, 4, false, ANY_NUMBER, quaternion, report) &&
           value_to_rotation(quaternion, to->member, report);
}

static bool read_affine(const Assignment *to, Report *report)
{
    double given[16];
    return value_read_numbers(to->text, 16, false, ANY_NUMBER, given, report) &&
           convert_view_matrix(&to->context->matrices, given, to->member, report);
}

static bool read_pose(const Assignment *to, Report *report)
{
    double given[16];
    Affine affine;
    if (!value_read_numbers(to->text, 16, false, ANY_NUMBER, given, report) ||
        !convert_object_matrix(&to->context->matrices, given, &affine, report))
        return false;
    ObjectSpec *spec = to->member;
    spec->rotation = affine.linear;
    spec->position = affine.offset;
    return true;
}

static bool read_time(const Assignment *to, Report *report)
{
    Environment *environment = to->member;
    return value_read_time(to->text, &environment->time, &environment->time_zone, report);
}

static bool read_heat_source(const Assignment *to, Report *report)
{
    if (is_none(to))
        return STORE(HeatSource, to, {HEAT_UNSET, 0});
    double value;
    return value_read_numbers(to->text, 1, false, to->key->range, &value, report) &&
           STORE(HeatSource, to, {to->key->type == VALUE_SOURCE_FLOW ? HEAT_FLOW : HEAT_TEMPERATURE, (float)value});
}

static bool read_template(const Assignment *to, Report *report)
{
    if (is_none(to))
        return STORE(Template, to, {.finish = DEFAULT_FINISH});
    const Template *found = assets_template(to->context->assets, to->text, report);
    if (found)
        *(Template *)to->member = *found;
    return found != NULL;
}

static bool read_preset(const Assignment *to, Report *report)
{
    const Preset *preset = find_preset(to->context->assets, to->text, report);
    return preset && set_keys(to->context, preset, to->member, report);
}

// FILE, or FILE#CAMERA.
static bool read_calibration(const Assignment *to, Report *report)
{
    char *name = memory_copy_text(to->text, report), *camera = name ? strrchr(name, '#') : NULL;
    if (camera && !strpbrk(camera, "./"))
        *camera++ = '\0';
    else
        camera = NULL;
    const char *folder;
    char *path =
        name && choose_folder(to->context, name, &folder, report) ? file_find_asset(folder, name, report) : NULL;
    const CalibrationPart part = strcmp(to->key->name, "extrinsics") == 0 ? CALIBRATED_POSE : CALIBRATED_LENS;
    const bool ok = path && calibration_read(path, camera, part, to->member, to->context->trail, report);
    memory_free(path);
    memory_free(name);
    return ok;
}

// Whether its first word is a number. So `2cv` is a name, and `1 2` a point with a number missing.
static bool is_point(const char *text)
{
    static const char *const NOT_FINITE[] = {"nan", "inf", "-nan", "-inf", NULL};
    double number;
    char word[8];
    text += strspn(text, "([{ \t");
    const char *end = text_scan_number(text, &number);
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " \t,"), text);
    return end ? strchr(" \t,;", *end) != NULL : text_find_name(NOT_FINITE, word) >= 0;
}

static bool read_target(const Assignment *to, Report *report)
{
    CameraSpec *camera = to->member;
    Assignment point = {to->key, &camera->look_at, to->text, to->context};
    const Name *name = NULL;
    if (is_point(to->text) ? !read_vector(&point, report) : !(name = name_create(to->text, report)))
        return false;
    shared_release(camera->target);
    camera->target = name;
    return true;
}

static bool read_nodata(const Assignment *to, Report *report)
{
    TerrainSpec *spec = to->member;
    spec->has_nodata = !is_none(to);
    return !spec->has_nodata || value_read_numbers(to->text, 1, false, to->key->range, &spec->nodata, report);
}

static KeyReader *const READERS[] = {
    [VALUE_SWITCH] = read_switch,
    [VALUE_CHOICE] = read_choice,
    [VALUE_INTEGER] = read_integer,
    [VALUE_SEED] = read_seed,
    [VALUE_NUMBER] = read_number,
    [VALUE_INTERIOR] = read_interior,
    [VALUE_NUMBER_OR_AUTO] = read_number_or_auto,
    [VALUE_SIDES] = read_pair,
    [VALUE_INTERVAL] = read_pair,
    [VALUE_VECTOR] = read_vector,
    [VALUE_TRIPLE] = read_vector,
    [VALUE_RATIOS] = read_ratios,
    [VALUE_ANGLES] = read_angles,
    [VALUE_QUATERNION] = read_quaternion,
    [VALUE_AFFINE] = read_affine,
    [VALUE_POSE] = read_pose,
    [VALUE_MATRIX] = read_matrix,
    [VALUE_TIME] = read_time,
    [VALUE_SOURCE_TEMPERATURE] = read_heat_source,
    [VALUE_SOURCE_FLOW] = read_heat_source,
    [VALUE_SPOTS] = key_read_shared,
    [VALUE_NAME] = key_read_shared,
    [VALUE_SIGNATURE] = key_read_shared,
    [VALUE_TEMPLATE] = read_template,
    [VALUE_PRESET] = read_preset,
    [VALUE_CALIBRATION] = read_calibration,
    [VALUE_IMAGE] = key_read_shared,
    [VALUE_MODEL] = key_read_shared,
    [VALUE_MATERIALS] = key_read_shared,
    [VALUE_INSTANCES] = key_read_shared,
    [VALUE_PATH] = key_read_shared,
    [VALUE_TARGET] = read_target,
    [VALUE_HEIGHT_MAP] = key_read_shared,
    [VALUE_WEATHER] = key_read_shared,
    [VALUE_POINTS] = key_read_shared,
    [VALUE_NODATA] = read_nodata,
    [VALUE_COVER] = key_read_cover,
    [VALUE_FOREST] = key_read_forest,
    [VALUE_TREES] = key_read_trees,
    [VALUE_FORMAT] = read_format,
    [VALUE_BASE] = refuse_base,
};

static void extend_trail(KeyTrail *trail, const Key *key)
{
    size_t kept = 0;
    for (size_t i = 0; i < trail->count; i++)
        if (trail->keys[i] != key)
            trail->keys[kept++] = trail->keys[i];
    trail->keys[kept] = key;
    trail->count = kept + 1;
}

bool key_set(KeyUse use, void *target, const char *value, const KeyContext *context, Report *report)
{
    const Key *key = use.key;
    if (!*value)
        return FAIL(report, BOLO_ERROR_INPUT, "%s: the value is missing", key_name(use).text);
    Assignment to = {key, (char *)target + key->offset + (size_t)use.source * key->source_stride, value, context};
    if (!READERS[key->type](&to, report) || (key->finish && !key->finish(target, report)))
        return FAIL_AT(report, "%s: ", key_name(use).text);

    if (context->trail)
        extend_trail(context->trail, key);
    if (use.section->target == TARGET_MATERIAL)
        ((MaterialSpec *)target)->given |= key_fields(use);
    else if (use.section->target == TARGET_TERRAIN)
        ((TerrainSpec *)target)->given |= key_fields(use);
    else if (use.section->target == TARGET_OBJECT || use.section->target == TARGET_CLASS)
        object_spec_note_given(target, key_fields(use));
    return true;
}

bool key_check_number(KeyUse use, double number, Report *report)
{
    return value_check_range(number, use.key->range, report) || FAIL_AT(report, "%s: ", key_name(use).text);
}

// ---- Keys outside a scene file --------------------------------------------------------------------------------------

Settings settings_defaults(void)
{
    Settings settings = {.camera = {.rotation = MAT3_IDENTITY, .view_matrix.linear = MAT3_IDENTITY}};
    Report report = {0};
    for (const Section *section = SECTIONS; section->name; section++)
        for (const Key *key = section->keys; key < section->keys + section->key_count; key++)
            if (section->target == TARGET_SETTINGS && key->default_text)
                key_set((KeyUse){section, key, 0}, &settings, key->default_text, &(KeyContext){0}, &report);
    settings.environment.has_latitude = settings.environment.has_longitude = false;
    settings.environment.has_water_temperature = settings.camera.has_pose = false;
    return settings;
}

static bool find_by_names(const char *section, const char *key, KeyUse *use, Report *report)
{
    return key_find(section_find(section, report), key, use, report);
}

bool material_set_key(MaterialSpec *spec, const char *key, const char *value, void *assets, const char *folder,
                      Report *report)
{
    // No material key can fail once it has written its member.
    KeyUse use = {0};
    return find_by_names("material", key, &use, report) &&
           key_set(use, spec, value, &(KeyContext){.assets = assets, .folder = folder}, report);
}

bool thermal_set_key(ThermalConstants *thermal, const char *key, const char *value, Report *report)
{
    KeyUse use = {0};
    Settings settings = {.thermal = *thermal};
    if (!find_by_names("thermal", key, &use, report) || !key_set(use, &settings, value, &(KeyContext){0}, report))
        return false;
    *thermal = settings.thermal;
    return true;
}

static const Image *find_image(void *assets, const char *folder, const char *name, Report *report)
{
    return assets_image(assets, folder, name, report);
}

Assets *assets_create(Report *report)
{
    Assets *assets = memory_alloc(1, sizeof *assets, report);
    if (assets)
        *assets =
            (Assets){{find_image, material_set_key, material_key_name, assets}, .thermal = settings_defaults().thermal};
    return assets;
}
