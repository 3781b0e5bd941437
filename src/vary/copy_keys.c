#include "vary/copy_keys.h"

#include "io/text/path.h"
#include "io/text/text.h"

#include <string.h>

// For one original of one scatter.
enum { MOST_LOOKS = 1000 };

static bool set_key(const CopyKey *key, const Drawn *drawn, ObjectSpec *layer, const KeyContext *context,
                    Report *report)
{
    KeyContext own = draw_line_context(key->line, context);
    char *numbers = drawn->text ? NULL : text_from_numbers(drawn->numbers, drawn->count, report);
    bool ok =
        (drawn->text || numbers) && key_set(key->use, layer, numbers ? text_trim(numbers) : drawn->text, &own, report);
    memory_free(numbers);
    return ok || FAIL_AT(report, "%s", key->line->place);
}

// ---- Reading --------------------------------------------------------------------------------------------------------

static void free_key(CopyKey *key)
{
    distribution_free(&key->values);
    ARRAY_FREE(key->kinds);
    ARRAY_FREE(key->kind_of);
}

void copy_keys_free(CopyKeys *keys)
{
    for (size_t i = 0; i < keys->keys.count; i++)
        free_key(&keys->keys.items[i]);
    ARRAY_FREE(keys->keys);
    ARRAY_FREE(keys->first_looks);
}

static bool sort_kinds(CopyKey *key, Report *report)
{
    NameMap by_text = {0};
    bool ok = true, changes_look = fields_change_look(key_fields(key->use));
    for (size_t i = 0; ok && i < key->values.alternatives.count; i++) {
        const char *text = key->values.alternatives.items[i].text;
        size_t kind = i && !changes_look ? 0 : text ? name_map_find_index(&by_text, text) : NO_INDEX;
        if (kind == NO_INDEX) {
            kind = key->kinds.count;
            ok = ARRAY_PUSH(key->kinds, i, report) && (!text || name_map_set_index(&by_text, text, kind, report));
        }
        ok = ok && ARRAY_PUSH(key->kind_of, kind, report);
    }
    name_map_free(&by_text);
    return ok;
}

// Every choice and both ends of every range.
static bool try_values(const CopyKey *key, const KeyContext *context, Report *report)
{
    ObjectSpec layer = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * key->values.alternatives.count; i++) {
        Drawn drawn = distribution_extreme(&key->values, i / 2, i % 2);
        ok = set_key(key, &drawn, &layer, context, report);
    }
    object_spec_free(&layer);
    return ok;
}

void copy_keys_drop_replaced(CopyKeys *keys, const DrawLine *line, Fields fields)
{
    for (size_t i = keys->keys.count; i-- > 0;) {
        CopyKey *earlier = &keys->keys.items[i];
        if (key_fields(earlier->use) & fields && draw_line_replaces(line, earlier->line)) {
            free_key(earlier);
            *earlier = keys->keys.items[--keys->keys.count];
        }
    }
}

bool copy_keys_add(CopyKeys *keys, const DrawLine *line, KeyUse use, const KeyContext *context, Report *report)
{
    copy_keys_drop_replaced(keys, line, key_fields(use));
    for (size_t i = 0; i < keys->keys.count; i++)
        if (key_fields(keys->keys.items[i].use) & key_fields(use))
            return refuse_repeated_line(line, keys->keys.items[i].line, report);
    if (!ARRAY_PUSH(keys->keys, ((CopyKey){.line = line, .use = use}), report))
        return false;
    CopyKey *key = &keys->keys.items[keys->keys.count - 1];
    Domain domain = key_domain(use.key);
    domain.takes_text = true;
    if (!distribution_read(&key->values, line->value, &domain, report))
        return FAIL_AT(report, "%s%s: ", line->place, line->key);
    return sort_kinds(key, report) && try_values(key, context, report);
}

bool copy_keys_set(const CopyKeys *keys, Fields fields)
{
    for (size_t i = 0; i < keys->keys.count; i++)
        if (key_fields(keys->keys.items[i].use) & fields)
            return true;
    return false;
}

// ---- Looks ----------------------------------------------------------------------------------------------------------

// A combination is a number with a digit for each key, the first key's the lowest. A range gives its upper end.
static bool fill_look(const CopyKeys *keys, size_t combination, ObjectSpec *layer, const KeyContext *context,
                      Report *report)
{
    for (size_t i = 0; i < keys->keys.count; i++) {
        const CopyKey *key = &keys->keys.items[i];
        Drawn drawn = distribution_extreme(&key->values, key->kinds.items[combination % key->kinds.count], true);
        combination /= key->kinds.count;
        if (!set_key(key, &drawn, layer, context, report))
            return false;
    }
    return true;
}

bool copy_keys_add_original(const CopyKeys *keys, const char *name, Scene *scene, const KeyContext *context,
                            Report *report)
{
    ObjectSpec spec = {0};
    bool ok = fill_look(keys, 0, &spec, context, report);
    Object *object = ok ? scene_add_object(scene, name, &spec, 1, report) : NULL;
    if (object) {
        object->drawn = spec.given;
        Instance *instance = scene_first_copy(scene, name);
        instance->visible = false;
        instance->is_original = true;
    }
    object_spec_free(&spec);
    return object && scene_prepare(scene, report);
}

static bool count_combinations(CopyKeys *keys, Report *report)
{
    keys->combinations = 1;
    for (size_t i = 0; i < keys->keys.count && keys->combinations <= MOST_LOOKS; i++)
        keys->combinations *= keys->keys.items[i].kinds.count;
    return keys->combinations <= MOST_LOOKS ||
           FAIL(report, BOLO_ERROR_LIMIT,
                "its choices of model, class, material and animation pass the limit of %d combinations", MOST_LOOKS);
}

bool copy_keys_add_looks(CopyKeys *keys, const char *owner, Object *original, Scene *scene, const KeyContext *context,
                         Report *report)
{
    uint64_t mark = stream_of(stream_of(0, owner), original->name) | 1;
    size_t first = original->index;
    while (first < scene->objects.count && scene->objects.items[first]->mark != mark)
        first++;
    bool are_there = first < scene->objects.count;
    bool ok = count_combinations(keys, report) && ARRAY_PUSH(keys->first_looks, first, report);
    for (size_t i = 0; ok && !are_there && i < keys->combinations; i++) {
        ObjectSpec layer = {0};
        Object *look =
            fill_look(keys, i, &layer, context, report) ? scene_add_variant(scene, original, &layer, report) : NULL;
        object_spec_free(&layer);
        ok = look != NULL;
        if (ok)
            look->mark = mark;
    }
    return ok && scene_prepare(scene, report);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

static Drawn draw_key(const CopyKey *key, uint64_t stream)
{
    Dice dice = {hash_combine(stream_of(stream, key->use.key->name), (uint64_t)key->use.source)};
    return distribution_draw(&key->values, &dice);
}

Object *copy_keys_draw(const CopyKeys *keys, size_t original, uint64_t stream, Scene *scene, const KeyContext *context,
                       bool *is_new, Report *report)
{
    ObjectSpec layer = {0}; // what its look does not have
    size_t index = keys->first_looks.items[original];
    bool ok = true;
    for (size_t i = 0, digit = 1; ok && i < keys->keys.count; i++) {
        const CopyKey *key = &keys->keys.items[i];
        Drawn drawn = draw_key(key, stream);
        size_t kind = key->kind_of.items[drawn.alternative];
        const char *in_look = key->values.alternatives.items[key->kinds.items[kind]].text;
        index += kind * digit;
        digit *= key->kinds.count;
        ok = (drawn.text && in_look && strcmp(drawn.text, in_look) == 0) ||
             set_key(key, &drawn, &layer, context, report);
    }
    *is_new = layer.given != 0;
    Object *look = scene->objects.items[index];
    Object *object = !ok ? NULL : *is_new ? scene_add_variant(scene, look, &layer, report) : look;
    object_spec_free(&layer);
    return object;
}

bool copy_keys_note(const CopyKeys *keys, uint64_t stream, json_t *record, Report *report)
{
    for (size_t i = 0; i < keys->keys.count; i++) {
        const CopyKey *key = &keys->keys.items[i];
        Drawn drawn = draw_key(key, stream);
        if (drawn.text && *drawn.text == '/') // a dataset holds no absolute path
            drawn.text = path_name(drawn.text);
        KeyName name = key_name(key->use);
        if (!json_object_get(record, name.text) && // `position` there is in the world
            !note_value(record, name.text, drawn_to_json(&drawn, key->values.unit), report))
            return false;
    }
    return true;
}
