// Preparing a scene takes as long as the scene is large. So values are tried in rounds: the first of every key, then
// the second of every key, and so on.
#include "vary/trial.h"

#include "io/keys/named_cameras.h"
#include "io/scene/rule_uses.h"
#include "io/scene/scene_keys.h"
#include "io/scene/scene_warnings.h"
#include "io/text/text.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_WHOLE_NUMBERS = 16 };

typedef struct Value {
    const VariedKey *key;
    size_t round, order;
    Drawn drawn;
} Value;

// What a key has done in the rounds so far.
typedef struct Verdict {
    bool has_members; // its class has
    bool has_effect;
    const char *idle; // why it had none in some round
} Verdict;

typedef struct Trial {
    const VariedKeys *keys;
    const Scene *base;
    const KeyContext *context;
    ARRAY(Value) values; // by round
    Scene *scene;
    Verdict *verdicts; // for each key
    RuleUses uses;
} Trial;

// ---- The values -----------------------------------------------------------------------------------------------------

// Its two ends; and all between, where those are a few whole numbers that the key may not all take.
static bool list_alternative(Trial *trial, const VariedKey *key, const Alternative *from, size_t *round, Report *report)
{
    double width = from->high[0] - from->low[0];
    bool has_few = key->distribution.unit == UNIT_WHOLE && width < FEW_WHOLE_NUMBERS;
    int steps = has_few ? (int)width : from->text ? 0 : 1;
    for (int step = 0; step <= steps; step++) {
        Value value = {key, *round, trial->values.count, {from->text, from->count, from->time_zone, {0}, 0}};
        memcpy(value.drawn.numbers, step == steps ? from->high : from->low, sizeof value.drawn.numbers);
        if (key->distribution.unit == UNIT_WHOLE)
            value.drawn.numbers[0] = floor(value.drawn.numbers[0] + (step < steps ? step : 0) + 0.5);
        if (!ARRAY_PUSH(trial->values, value, report))
            return false;
        *round += key->use.key->type != VALUE_SEED; // one is as good as another, and a terrain's takes long to try
    }
    return true;
}

static int compare_values(const void *a, const void *b)
{
    const Value *left = a, *right = b;
    if (left->round != right->round)
        return left->round < right->round ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static bool list_values(Trial *trial, Report *report)
{
    for (const VariedKey *key = trial->keys->items; key < trial->keys->items + trial->keys->count; key++)
        for (size_t i = 0, round = 0; i < key->distribution.alternatives.count; i++)
            if (!list_alternative(trial, key, &key->distribution.alternatives.items[i], &round, report))
                return false;
    if (trial->values.count)
        qsort(trial->values.items, trial->values.count, sizeof(Value), compare_values);
    return true;
}

// ---- Trying them ----------------------------------------------------------------------------------------------------

static bool fail_at_key(const VariedKey *key, Report *report)
{
    return FAIL_AT(report, "%s%s: ", key->line->place, key->full_name);
}

// A dataset's classes are fixed before its first frame.
static bool check_class(const Trial *trial, const Value *value, Report *report)
{
    const char *name = value->drawn.text;
    KeyUse use = value->key->use;
    if (use.section->target != TARGET_OBJECT || use.key->fields != OBJECT_CLASS || text_equal_fold(name, "none") ||
        scene_find_class(trial->base, name))
        return true;
    report_error(report, BOLO_ERROR_INPUT, "a class that is drawn needs a section; add [class %.200s]", name);
    return fail_at_key(value->key, report);
}

static bool set_values(const Trial *trial, size_t first, size_t end, Report *report)
{
    for (const Value *value = trial->values.items + first; value < trial->values.items + end; value++)
        if (!vary_set(value->key, &value->drawn, trial->scene, trial->context, report) ||
            !check_class(trial, value, report))
            return false;
    return true;
}

static bool start_over(Trial *trial, Report *report)
{
    scene_destroy(trial->scene);
    trial->scene = scene_copy(trial->base, report);
    if (!trial->scene)
        return false;
    SHARED_ASSIGN(trial->scene->draw_sections, NULL); // it is one that was drawn, so its keys are as they stand
    return true;
}

static bool can_be_drawn(Scene *scene, Report *report)
{
    return scene_prepare(scene, report) && scene_check_motion(scene, report);
}

// The scene can be drawn with the values before `good`, but not with those before `bad`, as the report says. Finds a
// value between at which that turns, and names its line.
static bool blame(Trial *trial, size_t good, size_t bad, Report *report)
{
    while (good + 1 < bad && report->status != BOLO_ERROR_MEMORY) {
        size_t middle = (good + bad) / 2;
        Report own = {0};
        if (start_over(trial, &own) && set_values(trial, 0, middle, &own) && can_be_drawn(trial->scene, &own)) {
            good = middle;
        } else {
            bad = middle;
            report_error(report, own.status, "%s", own.message);
        }
    }
    return fail_at_key(trial->values.items[bad - 1].key, report);
}

static const char *why_idle_in_class(const Scene *scene, const VariedKey *key)
{
    const Object *member = name_map_find(&scene->first_members, key->name);
    if (!member)
        return "since no object has that class";
    while (member && !(key_fields(key->use) & ~member->own.given))
        member = member->next_member;
    return member ? NULL : "since every object of that class has its own";
}

static const char *why_idle(const Scene *scene, const VariedKey *key)
{
    if (key->use.section->target == TARGET_TERRAIN)
        return terrain_key_idle(&scene->terrain, key->use.key);
    if (key->use.section->target == TARGET_CLASS)
        return why_idle_in_class(scene, key);
    return key->use.key->idle ? key->use.key->idle(scene) : NULL;
}

static bool note_effects(Trial *trial, Report *report)
{
    if (!scene_list_members(trial->scene, report) || !rule_uses_survey(&trial->uses, trial->scene, report))
        return false;
    for (size_t i = 0; i < trial->keys->count; i++) {
        const VariedKey *key = &trial->keys->items[i];
        Verdict *verdict = &trial->verdicts[i];
        const char *idle = why_idle(trial->scene, key);
        verdict->has_members |= name_map_find(&trial->scene->first_members, key->name) != NULL;
        verdict->has_effect |= !idle;
        verdict->idle = idle ? idle : verdict->idle;
    }
    return true;
}

static bool try_rounds(Trial *trial, Report *report)
{
    const Value *values = trial->values.items;
    for (size_t first = 0, end = 0; first < trial->values.count; first = end) {
        while (end < trial->values.count && values[end].round == values[first].round)
            end++;
        if (!set_values(trial, first, end, report))
            return false;
        if (!can_be_drawn(trial->scene, report))
            return blame(trial, first, end, report);
        if (!note_effects(trial, report))
            return false;
    }
    return true;
}

// ---- The verdicts ---------------------------------------------------------------------------------------------------

static bool judge_pattern(const Trial *trial, const VariedKey *key, Report *report)
{
    const MaterialLibrary *rules = trial->scene->rules;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the first round has surveyed the uses
    Fields used = trial->uses.items[material_library_find(rules, key->name) - rules->specs.items];
    if (!used)
        return FAIL(report, BOLO_ERROR_INPUT, "%s%s: '%.200s' matches nothing; %s", key->line->place, key->full_name,
                    key->name, scene_material_names(trial->scene).text);
    const char *idle = rule_idle_key(key_fields(key->use), used);
    if (idle)
        report_warning(report, "%s[material %s] has %s", key->line->place, key->name, idle);
    return true;
}

static bool judge(const Trial *trial, const VariedKey *key, const Verdict *verdict, Report *report)
{
    TargetKind target = key->use.section->target;
    if (target == TARGET_CLASS && !verdict->has_members && !scene_find_class(trial->base, key->name))
        return refuse_unknown_class(trial->scene, key->name, report) || fail_at_key(key, report);
    if (target == TARGET_MATERIAL && !judge_pattern(trial, key, report))
        return false;
    if (yields_to_calibration(key, trial->base))
        report_warning(report, "%s%s has no effect beside a calibration", key->line->place, key->full_name);
    else if (!verdict->has_effect)
        report_warning(report, "%s%s has no effect %s", key->line->place, key->full_name, verdict->idle);
    return true;
}

// Sets every choice and both ends of every range on a copy of `scene`. A line whose name matches nothing in any of
// those states is an error, and one that has no effect in any gets a warning.
bool vary_try(const VariedKeys *keys, const Scene *scene, const KeyContext *context, Report *report)
{
    if (!keys->count)
        return true;
    Trial trial = {keys, scene, context, .verdicts = memory_alloc(keys->count, sizeof(Verdict), report)};
    bool ok = trial.verdicts && list_values(&trial, report) && start_over(&trial, report) && try_rounds(&trial, report);
    for (size_t i = 0; ok && i < keys->count; i++)
        ok = judge(&trial, &keys->items[i], &trial.verdicts[i], report);
    if (ok)
        warn_of_site(trial.scene, "[vary]", report);
    scene_destroy(trial.scene);
    memory_free(trial.verdicts);
    ARRAY_FREE(trial.values);
    ARRAY_FREE(trial.uses);
    return ok;
}
