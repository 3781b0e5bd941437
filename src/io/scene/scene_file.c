#include "io/scene/scene_file.h"

#include "io/elevation/height_map_file.h"
#include "io/keys/draw_keys.h"
#include "io/keys/named_cameras.h"
#include "io/model/model_file.h"
#include "io/os/shipped.h"
#include "io/scene/framing.h"
#include "io/scene/scene_keys.h"
#include "io/scene/scene_warnings.h"
#include "io/text/path.h"
#include "io/text/text.h"
#include "scene/placement.h"

#include <string.h>

Scene *scene_create_default(const Assets *assets, Report *report)
{
    Settings settings = settings_defaults();
    settings.thermal = assets->thermal;
    return scene_create(&settings, report);
}

typedef struct Builder {
    const Document *document;
    Assets *assets;
    Scene *scene;
} Builder;

static bool set_entry(const Builder *builder, const Block *block, const Entry *entry, void *target, Report *report)
{
    KeyContext context = {builder->assets, builder->document->sources[entry->origin.depth].folder,
                          .or_current_folder = entry->origin.override != NULL,
                          .matrices = builder->scene->settings.matrices};
    return (block->section->is_of_camera && *block->name
                ? named_camera_set(target, block->name, entry->use, entry->value, &context, report)
                : key_set(entry->use, target, entry->value, &context, report)) ||
           FAIL_IN(builder->document, entry->origin, report);
}

// The order of keys. [matrices] comes first, since it says how to read the others. A preset gives way to a lens,
// and both to the keys beside them. A path replaces them, but for an aim. Each file takes these turns after its base,
// and then the overrides do.
enum { TURN_MATRICES, TURN_PRESET, TURN_LENS, TURN_KEYS, TURN_PATH, TURN_AIM };

static int turn_count(const Document *document)
{
    return (document->source_count + 1) * TURN_AIM + 1;
}

static int turn_of(const Document *document, const Entry *entry)
{
    ValueType type = entry->use.key->type;
    bool aims = type == VALUE_TARGET || type == VALUE_ANGLES || type == VALUE_QUATERNION;
    if (strcmp(entry->use.section->name, "matrices") == 0)
        return TURN_MATRICES;
    int turn = type == VALUE_PRESET           ? TURN_PRESET
               : key_chooses_lens(entry->use) ? TURN_LENS
               : type == VALUE_PATH           ? TURN_PATH
               : aims                         ? TURN_AIM
                                              : TURN_KEYS;
    int files_before = document->source_count - (entry->origin.override ? 0 : entry->origin.depth + 1);
    return files_before * TURN_AIM + turn;
}

static bool set_turn(const Builder *builder, const Block *block, int turn, void *target, Report *report)
{
    for (size_t i = 0; i < block->entries.count; i++)
        if (turn_of(builder->document, &block->entries.items[i]) == turn &&
            !set_entry(builder, block, &block->entries.items[i], target, report))
            return false;
    return true;
}

static bool set_entries(const Builder *builder, const Block *block, void *target, Report *report)
{
    for (int turn = 0; turn < turn_count(builder->document); turn++)
        if (!set_turn(builder, block, turn, target, report))
            return false;
    return true;
}

static bool add_object(Scene *scene, const Block *block, const ObjectSpec *spec, Report *report)
{
    Object *object = scene_add_object(scene, block->name, spec, 1, report);
    if (!object || object->merged.model)
        return object != NULL;
    if (!block->origin.override)
        return FAIL(report, BOLO_ERROR_INPUT, "[object %s] has no model, of its own or from a class", block->name);
    return refuse_unknown_object(scene, block->name, report); // an override that gives no model has misspelt a name
}

static bool build_road(const Builder *builder, const Block *block, Report *report)
{
    if (!block_find(block, "points")) {
        if (block->origin.override)
            refuse_unknown_road(builder->scene, block->name, report);
        else
            report_error(report, BOLO_ERROR_INPUT, "[road %s] has no points", block->name);
        return FAIL_IN(builder->document, block->origin, report);
    }
    RoadSpec road = {.width = DEFAULT_ROAD_WIDTH};
    bool ok =
        set_entries(builder, block, &road, report) && scene_change_road(builder->scene, block->name, &road, report);
    road_spec_free(&road);
    return ok;
}

static bool build_block(const Builder *builder, const Block *block, Report *report)
{
    Scene *scene = builder->scene;
    TargetKind target = block->section->target;
    if (target == TARGET_TERRAIN) {
        scene_change_terrain(scene, &scene->terrain);
        return set_entries(builder, block, &scene->terrain, report);
    }
    if (target == TARGET_ROAD)
        return build_road(builder, block, report);
    if (target == TARGET_MATERIAL) {
        MaterialSpec *rule = material_library_add(scene->rules, block->name, report);
        return rule && set_entries(builder, block, rule, report);
    }
    ObjectSpec spec = {0};
    bool ok = set_entries(builder, block, &spec, report) &&
              ((target == TARGET_OBJECT ? add_object(scene, block, &spec, report)
                                        : scene_change_class(scene, block->name, &spec, report)) ||
               FAIL_IN(builder->document, block->origin, report));
    object_spec_free(&spec);
    return ok;
}

static bool build_settings(const Builder *builder, int turn, Report *report)
{
    const Document *document = builder->document;
    for (size_t i = 0; i < document->blocks.count; i++) {
        const Block *block = document->blocks.items[i];
        if (block->section->target == TARGET_SETTINGS &&
            !set_turn(builder, block, turn, &builder->scene->settings, report))
            return false;
    }
    return true;
}

static bool add_cameras(const Builder *builder, Report *report)
{
    const Document *document = builder->document;
    Settings *settings = &builder->scene->settings;
    for (size_t i = 0; i < document->blocks.count; i++) {
        const Block *block = document->blocks.items[i];
        if (block == name_map_find(&document->cameras, block->name) && !named_camera_add(settings, block->name, report))
            return FAIL_IN(document, block->origin, report);
    }
    for (size_t i = 0; i < document->blocks.count; i++) {
        const Block *block = document->blocks.items[i];
        if (block->section->is_of_camera && !check_camera_name(settings, block->name, report))
            return FAIL_IN(document, block->origin, report);
    }
    return true;
}

// Objects come last, so that they find their classes.
static bool build_blocks(const Builder *builder, Report *report)
{
    for (int turn = 0; turn < turn_count(builder->document); turn++)
        if (!build_settings(builder, turn, report))
            return false;
    const Document *document = builder->document;
    for (int objects = 0; objects < 2; objects++) {
        for (size_t i = 0; i < document->blocks.count; i++) {
            const Block *block = document->blocks.items[i];
            TargetKind target = block->section->target;
            if (target != TARGET_SETTINGS && (target == TARGET_OBJECT) == objects &&
                !build_block(builder, block, report))
                return false;
        }
    }
    return true;
}

// As if the file said "[SECTION NAME]" and "KEY = FILE".
static bool describe_file(Document *document, const char *section_name, const char *key, Report *report)
{
    const char *file = path_name(document->path);
    char *name = document_keep(document, file, report);
    if (!name)
        return false;
    const Section *section = section_find(section_name, report);
    name[section_takes_name(section) ? path_extension(file) - file : 0] = '\0';
    Block *block = document_begin_block(document, section, name, (Origin){0}, report);
    Entry entry = {.value = file};
    return block && key_find(section, key, &entry.use, report) && document_add_entry(block, entry, report);
}

static bool describe(Document *document, Report *report)
{
    if (!document_add_source(document, shipped_resolve(document->path, report), report))
        return false;
    if (is_model_path(document->path))
        return describe_file(document, "object", "model", report);
    if (is_height_map_path(document->path))
        return describe_file(document, "terrain", "heightmap", report);
    if (ini_read(document, report))
        return true;
    // A file of another kind that fails before its first section is most likely a model in a format that Bolo lacks.
    if (report->status != BOLO_ERROR_INPUT || document->blocks.count ||
        text_equal_fold(path_extension(document->path), ".ini"))
        return false;
    return FAIL_AT(report, "neither a model (" MODEL_EXTENSIONS ") nor a scene: ");
}

static bool check_settings_block(const Builder *builder, const Block *block, Report *report)
{
    const Document *document = builder->document;
    const Settings *settings = &builder->scene->settings;
    if (block->origin.override && block == name_map_find(&document->cameras, block->name) &&
        !named_camera_has_pose(settings, block->name))
        return refuse_new_camera(settings, block->name, report) || FAIL_IN(document, block->origin, report);
    for (const Entry *entry = block->entries.items; entry < block->entries.items + block->entries.count; entry++)
        if (!check_names_in(builder->scene, settings, block->name, entry->use.key, report))
            return FAIL_IN(document, entry->origin, report);
    return true;
}

static bool check_names(const Builder *builder, Report *report)
{
    for (size_t i = 0; i < builder->document->blocks.count; i++) {
        const Block *block = builder->document->blocks.items[i];
        if (block->section->target == TARGET_SETTINGS && block->entries.count &&
            !check_settings_block(builder, block, report))
            return false;
    }
    return true;
}

static bool check_mounts(const Builder *builder, Report *report)
{
    const Document *document = builder->document;
    for (size_t i = 0; builder->scene->may_have_paths && i < document->blocks.count; i++) {
        const Block *block = document->blocks.items[i];
        const Entry *entry = block->section->target == TARGET_OBJECT ? block_find(block, "mounted_on") : NULL;
        if (entry && !object_check_mount(scene_find_object(builder->scene, block->name), builder->scene, report))
            return FAIL_IN(document, entry->origin, report);
    }
    return true;
}

static bool build(const Builder *builder, bool is_framed, Report *report)
{
    Scene *scene = builder->scene;
    scene->draw_sections = shared_retain(builder->document->draw_sections);
    if (is_framed)
        framing_set_defaults(&scene->settings);
    scene->settings.camera.has_pose = is_framed || draw_sections_pose_camera(scene->draw_sections);
    if (!add_cameras(builder, report) || !build_blocks(builder, report) || !check_names(builder, report) ||
        !check_mounts(builder, report))
        return false;
    bool prepared = scene_prepare(scene, report);
    if (prepared && is_framed)
        framing_set_camera(scene, builder->document);
    if (!prepared || !scene_check_motion(scene, report) || !check_cameras(&scene->settings, report))
        return FAIL_AT(report, "%s: ", builder->document->path);
    Furnish *furnish = builder->document->furnish;
    KeyContext context = {builder->assets, builder->document->sources[0].folder, .matrices = scene->settings.matrices};
    return (!furnish || furnish(scene, &context, report)) && check_document(scene, builder->document, report);
}

bool scene_describe(Document *document, const char *const *overrides, size_t override_count, Report *report)
{
    bool ok = describe(document, report);
    const Entry *model = ok ? document_find(document, "environment", "model") : NULL;
    document->is_physical = model && text_equal_fold(model->value, "physical");
    for (size_t i = 0; ok && i < override_count; i++)
        ok = document_override(document, overrides[i], report);
    return ok;
}

Scene *scene_build(const Document *document, int threads, Assets *assets, Report *report)
{
    bool is_framed = is_model_path(document->path) || is_height_map_path(document->path);
    Scene *scene = scene_create_default(assets, report);
    if (scene)
        scene->threads = threads;
    assets_hold(assets);
    if (scene && !build(&(Builder){document, assets, scene}, is_framed, report)) {
        scene_destroy(scene);
        scene = NULL;
    }
    assets_release(assets);
    return scene;
}

Scene *scene_read_document(Document document, const char *const *overrides, size_t override_count, int threads,
                           Assets *assets, Report *report)
{
    bool described = scene_describe(&document, overrides, override_count, report);
    Scene *scene = described ? scene_build(&document, threads, assets, report) : NULL;
    document_free(&document);
    return scene;
}

Scene *scene_read(const char *path, const char *const *overrides, size_t override_count, int threads, Assets *assets,
                  Report *report)
{
    return scene_read_document((Document){.path = path}, overrides, override_count, threads, assets, report);
}
