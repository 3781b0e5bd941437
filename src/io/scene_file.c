#include "io/scene_file.h"

#include "io/framing.h"
#include "io/ini_file.h"
#include "io/model_file.h"
#include "io/path.h"
#include "io/scene_warnings.h"
#include "io/text.h"
#include "render/render.h"

#include <string.h>

Scene *scene_create_default(const Assets *assets, Report *report)
{
    Settings settings = settings_defaults();
    settings.thermal = assets->thermal;
    return scene_create(&settings, report);
}

static bool refuse_unknown_object(const Scene *scene, const char *name, Report *report)
{
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = scene->objects.items[i];
        if (object->name && object->live_count && object->merged.model)
            suggestion_offer(&suggestion, object->name);
    }
    return FAIL(report, BOLO_ERROR_INPUT, "there is no object named '%.200s'%s", name, suggestion_hint(&suggestion));
}

bool scene_set_key(Scene *scene, KeyUse use, const char *name, const char *value, const KeyContext *context,
                   Report *report)
{
    if (use.section->target == TARGET_SETTINGS) {
        Settings settings = scene->settings;
        if (!key_set(use, &settings, value, context, report))
            return false;
        scene->settings = settings;
        return true;
    }
    if (use.section->target == TARGET_MATERIAL) {
        MaterialSpec layer = {0};
        bool ok = key_set(use, &layer, value, context, report) && scene_change_material(scene, name, &layer, report);
        material_spec_free(&layer);
        return ok;
    }
    Object *object = NULL;
    if (use.section->target == TARGET_OBJECT) {
        object = scene_find_object(scene, name);
        if (!object)
            return refuse_unknown_object(scene, name, report);
    }
    ObjectSpec layer = {0};
    bool ok =
        key_set(use, &layer, value, context, report) &&
        (object ? scene_change_object(scene, object, &layer, report) : scene_change_class(scene, name, &layer, report));
    object_spec_free(&layer);
    return ok;
}

typedef struct Builder {
    const Document *document;
    KeyContext context;
    Scene *scene;
} Builder;

static bool set_entries(const Builder *builder, const Block *block, void *target, Report *report)
{
    for (size_t i = 0; i < block->entries.count; i++) {
        const Entry *entry = &block->entries.items[i];
        KeyContext context = builder->context;
        context.or_current_folder = entry->origin.override != NULL;
        if (!key_set(entry->use, target, entry->value, &context, report))
            return FAIL_IN(builder->document, entry->origin, report);
    }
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

static bool build_block(const Builder *builder, const Block *block, Report *report)
{
    Scene *scene = builder->scene;
    TargetKind target = block->section->target;
    if (target == TARGET_SETTINGS)
        return set_entries(builder, block, &scene->settings, report);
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

// Objects come last, so that they find their classes.
static bool build_blocks(const Builder *builder, Report *report)
{
    const Document *document = builder->document;
    for (int objects = 0; objects <= 1; objects++) {
        for (size_t i = 0; i < document->blocks.count; i++) {
            const Block *block = document->blocks.items[i];
            if ((block->section->target == TARGET_OBJECT) == objects && !build_block(builder, block, report))
                return false;
        }
    }
    return true;
}

// As if the file said "[object NAME]" and "model = FILE".
static bool describe_model(Document *document, Report *report)
{
    const char *file = path_name(document->path);
    char *name = document_keep(document, file, report);
    if (!name)
        return false;
    name[path_extension(file) - file] = '\0';
    const Section *section = section_find("object", report);
    Block *block = document_begin_block(document, section, name, (Origin){0}, report);
    Entry entry = {.value = file};
    return block && key_find(section, "model", &entry.use, report) && document_add_entry(block, entry, report);
}

static bool build(const Builder *builder, bool is_model, Report *report)
{
    Scene *scene = builder->scene;
    if (is_model)
        framing_set_defaults(&scene->settings);
    if (!build_blocks(builder, report))
        return false;
    bool prepared = scene_prepare(scene, report);
    if (prepared && is_model)
        framing_set_camera(scene, builder->document);
    if (!prepared || !render_check_settings(&scene->settings, report))
        return FAIL_AT(report, "%s: ", builder->document->path);
    warn_of_document(scene, builder->document, report);
    return true;
}

// A file of another kind that fails before its first section is most likely a model in a format that Bolo lacks.
static bool read_document(Document *document, Report *report)
{
    if (ini_read(document, report))
        return true;
    if (report->status != BOLO_ERROR_INPUT || document->blocks.count ||
        text_equal_fold(path_extension(document->path), ".ini"))
        return false;
    return FAIL_AT(report, "neither a model (" MODEL_EXTENSIONS ") nor a scene: ");
}

Scene *scene_read(const char *path, const char *const *overrides, size_t override_count, Assets *assets, Report *report)
{
    Document document = {.path = path};
    bool is_model = is_model_path(path);
    bool ok = is_model ? describe_model(&document, report) : read_document(&document, report);
    for (size_t i = 0; ok && i < override_count; i++)
        ok = document_override(&document, overrides[i], report);

    char *folder = ok ? path_folder(path, report) : NULL;
    Scene *scene = folder ? scene_create_default(assets, report) : NULL;
    if (scene && !build(&(Builder){&document, {.assets = assets, .folder = folder}, scene}, is_model, report)) {
        scene_destroy(scene);
        scene = NULL;
    }
    memory_free(folder);
    document_free(&document);
    return scene;
}
