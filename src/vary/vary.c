#include "vary/vary.h"

#include "base/calendar.h"
#include "io/keys/keys.h"
#include "io/keys/named_cameras.h"
#include "io/scene/rule_uses.h"
#include "io/scene/scene_keys.h"
#include "io/scene/scene_warnings.h"
#include "io/text/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Settings that contradict each other are drawn again. At load they must agree often enough that a frame never runs
// out of attempts.
enum { ATTEMPTS = 1000, TRIALS = 32, FEWEST_GOOD_TRIALS = 8 };

// How many numbers the key's value is; 0 if it is something else.
static size_t number_count(ValueType type)
{
    static const uint8_t COUNTS[] = {
        [VALUE_INTEGER] = 1,    [VALUE_SEED] = 1,           [VALUE_NUMBER] = 1,
        [VALUE_INTERIOR] = 1,   [VALUE_NUMBER_OR_AUTO] = 1, [VALUE_TIME] = 1,
        [VALUE_FOREST] = 1,     [VALUE_SOURCE_FLOW] = 1,    [VALUE_SOURCE_TEMPERATURE] = 1,
        [VALUE_SIDES] = 2,      [VALUE_INTERVAL] = 2,       [VALUE_VECTOR] = 3,
        [VALUE_TRIPLE] = 3,     [VALUE_ANGLES] = 3,         [VALUE_RATIOS] = 4,
        [VALUE_QUATERNION] = 4, [VALUE_SPOTS] = 4,          [VALUE_TARGET] = 3,
    };
    return (size_t)type < COUNT_OF(COUNTS) ? COUNTS[type] : 0;
}

Domain key_domain(const Key *key)
{
    ValueType type = key->type;
    Domain domain = {.unit = UNIT_REAL,
                     .range = key->range.low < key->range.high ? key->range : ANGLE_RANGE,
                     .count = number_count(type),
                     .one_for_all = type == VALUE_SIDES || type == VALUE_TRIPLE,
                     .is_scale = strcmp(key->name, "scale") == 0};
    if (!domain.count)
        domain.unit = UNIT_TEXT;
    else if (type == VALUE_INTEGER || type == VALUE_SEED)
        domain.unit = UNIT_WHOLE;
    else if (type == VALUE_TIME)
        domain.unit = UNIT_INSTANT;
    if (type == VALUE_SEED)
        domain.range = (Range){0, 1e15};
    return domain;
}

// ---- The record -----------------------------------------------------------------------------------------------------

static json_t *number_to_json(double number, Unit unit)
{
    return unit == UNIT_REAL || fabs(number) > 1e15 ? json_real(number) : json_integer((json_int_t)number);
}

json_t *drawn_to_json(const Drawn *drawn, Unit unit)
{
    double number;
    if (drawn->text) {
        bool is_number = unit != UNIT_TEXT && text_to_number(drawn->text, &number) && fabs(number) <= 1e15;
        return is_number ? number_to_json(number, unit) : json_string(drawn->text);
    }
    if (drawn->count == 1)
        return number_to_json(drawn->numbers[0], unit);
    json_t *list = json_array();
    for (size_t i = 0; i < drawn->count; i++) {
        if (json_array_append_new(list, number_to_json(drawn->numbers[i], unit))) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

bool note_value(json_t *object, const char *name, json_t *value, Report *report)
{
    return json_object_set_new(object, name, value) == 0 ||
           FAIL(report, BOLO_ERROR_MEMORY, "could not note %s: out of memory, or not UTF-8", name);
}

// ---- Time -----------------------------------------------------------------------------------------------------------

// On the scene's clock.
static double local_day(const Environment *environment)
{
    return floor((environment->time + environment->time_zone) / SECONDS_A_DAY);
}

static double local_seconds(const Environment *environment)
{
    return environment->time + environment->time_zone - local_day(environment) * SECONDS_A_DAY;
}

// The scene's clock holds if it has one, since its zone may stand for its longitude.
static bool set_time(Settings *settings, Unit unit, const Drawn *drawn, Report *report)
{
    Environment *environment = &settings->environment;
    double number = drawn->numbers[0];
    if (unit == UNIT_INSTANT && environment->sun_source != SUN_FROM_TIME)
        environment->time_zone = drawn->time_zone;
    if (unit == UNIT_INSTANT)
        environment->time = number;
    else if (unit == UNIT_DATE)
        environment->time += (number - local_day(environment)) * SECONDS_A_DAY;
    else
        environment->time += number - floor(number / SECONDS_A_DAY) * SECONDS_A_DAY - local_seconds(environment);
    return settings_use_time(settings, report);
}

static json_t *time_to_json(const Environment *environment)
{
    Date date = date_of_day((int)local_day(environment));
    int seconds = (int)local_seconds(environment), zone = environment->time_zone / 60, ahead = zone < 0 ? -zone : zone;
    return json_sprintf("%04d-%02d-%02dT%02d:%02d:%02d%c%02d:%02d", date.year, date.month, date.day,
                        seconds / SECONDS_AN_HOUR, seconds / 60 % 60, seconds % 60, zone < 0 ? '-' : '+', ahead / 60,
                        ahead % 60);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

KeyContext draw_line_context(const DrawLine *line, const KeyContext *context)
{
    KeyContext own = *context;
    own.or_current_folder = line->is_override;
    own.folder = line->folder ? line->folder : context->folder;
    return own;
}

bool refuse_repeated_line(const DrawLine *line, const DrawLine *earlier, Report *report)
{
    return FAIL(report, BOLO_ERROR_INPUT, "%s%s sets the same thing as %s above; keep one", line->place, line->key,
                earlier->key);
}

// Numbers go the way of text, as with bolo_set_numbers, so that they meet the key's own checks.
bool vary_set(const VariedKey *key, const Drawn *drawn, Scene *scene, const KeyContext *context, Report *report)
{
    if (key->use.key->type == VALUE_TIME && !drawn->text)
        return set_time(&scene->settings, key->distribution.unit, drawn, report);
    KeyContext own = draw_line_context(key->line, context);
    char *numbers = drawn->text ? NULL : text_from_numbers(drawn->numbers, drawn->count, report);
    bool ok = (drawn->text || numbers) &&
              scene_set_key(scene, key->use, key->name, numbers ? text_trim(numbers) : drawn->text, &own, report);
    memory_free(numbers);
    return ok || FAIL_AT(report, "%s", key->line->place);
}

// A preset and a lens give way to the keys beside them, and a date or a time of day changes a part of the time.
typedef enum Turn { TURN_PRESET, TURN_LENS, TURN_SETTINGS, TURN_TIME_PARTS, TURN_LAND, TURN_OTHERS } Turn;

static Turn turn_of(const VariedKey *key)
{
    const TargetKind target = key->use.section->target;
    const ValueType type = key->use.key->type;
    if (target != TARGET_SETTINGS)
        return target == TARGET_TERRAIN || target == TARGET_ROAD ? TURN_LAND : TURN_OTHERS;
    return key->kind != VARIED_KEY      ? TURN_TIME_PARTS
           : type == VALUE_PRESET       ? TURN_PRESET
           : key_chooses_lens(key->use) ? TURN_LENS
                                        : TURN_SETTINGS;
}

// A recipe's drawn presets and fields of view are for those who bring no lens of their own.
static bool yields_to_calibration(const VariedKey *key, const Scene *scene)
{
    return scene->settings.camera.optics.is_calibrated && strcmp(key->full_name, "camera.fov") == 0;
}

static void keep_calibration(const CameraSpec *before, CameraSpec *camera)
{
    if (!before->optics.is_calibrated)
        return;
    camera->width = before->width;
    camera->height = before->height;
    camera->lens = before->lens;
    const Optics preset = camera->optics;
    camera->optics = before->optics;
    camera->optics.blur = preset.blur;
    camera->optics.small_targets = preset.small_targets;
    camera->optics.supersampling = preset.supersampling;
}

typedef struct Drawing {
    const VariedKeys *keys;
    Scene *scene;
    const KeyContext *context;
    json_t *values;
} Drawing;

static bool draw_turn(const Drawing *drawing, Turn turn, uint64_t stream, Report *report)
{
    for (size_t i = 0; i < drawing->keys->count; i++) {
        const VariedKey *key = &drawing->keys->items[i];
        if (turn_of(key) != turn || yields_to_calibration(key, drawing->scene))
            continue;
        Drawn drawn = distribution_draw(&key->distribution, &(Dice){stream_of(stream, key->full_name)});
        if (!vary_set(key, &drawn, drawing->scene, drawing->context, report))
            return false;
        bool is_time = key->use.key->type == VALUE_TIME;
        json_t *value = is_time ? time_to_json(&drawing->scene->settings.environment)
                                : drawn_to_json(&drawn, key->distribution.unit);
        if (!note_value(drawing->values, is_time ? "environment.time" : key->full_name, value, report))
            return false;
    }
    return true;
}

// Leaves the settings as they were, if it fails.
static bool draw_settings(const Drawing *drawing, uint64_t stream, Report *report)
{
    Settings *settings = &drawing->scene->settings, before = settings_copy(settings);
    bool ok = draw_turn(drawing, TURN_PRESET, stream, report);
    keep_calibration(&before.camera, &settings->camera);
    for (Turn turn = TURN_LENS; ok && turn <= TURN_TIME_PARTS; turn++)
        ok = draw_turn(drawing, turn, stream, report);
    ok = ok && check_cameras(settings, report);
    if (!ok)
        settings_assign(settings, &before);
    settings_free(&before);
    return ok;
}

bool vary_changes_land(const VariedKeys *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        if (turn_of(&keys->items[i]) == TURN_LAND)
            return true;
    return false;
}

bool vary_draw_land(const VariedKeys *keys, uint64_t stream, Scene *scene, const KeyContext *context, json_t *values,
                    Report *report)
{
    return draw_turn(&(Drawing){keys, scene, context, values}, TURN_LAND, stream, report);
}

bool vary_draw(const VariedKeys *keys, uint64_t stream, Scene *scene, const KeyContext *context, json_t *values,
               Report *report)
{
    Drawing drawing = {keys, scene, context, values};
    for (uint64_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (draw_settings(&drawing, hash_combine(stream, attempt), report))
            return draw_turn(&drawing, TURN_OTHERS, stream, report);
        if (report->status != BOLO_ERROR_INPUT && report->status != BOLO_ERROR_LIMIT)
            break; // the machine's trouble, which must not change what is drawn
    }
    return false;
}

// ---- Trying ---------------------------------------------------------------------------------------------------------

// Preparing a scene takes as long as the scene is large. So values are tried in rounds: the first of every key, then
// the second of every key, and so on.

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
static bool vary_try(const VariedKeys *keys, const Scene *scene, const KeyContext *context, Report *report)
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

// ---- Reading --------------------------------------------------------------------------------------------------------

static bool name_key(VariedKey *key, Report *report)
{
    const char *name = "";
    char *path = memory_copy_text(key->line->key, report);
    if (path && vary_key_find(path, &key->kind, &key->use, &name, report))
        key->name = memory_copy_text(name, report);
    memory_free(path);
    size_t size = strlen(key->line->key) + sizeof(KeyName);
    key->full_name = key->name ? memory_alloc(size, 1, report) : NULL;
    if (!key->full_name)
        return false;
    if (key->kind == VARIED_KEY)
        snprintf(key->full_name, size, "%s%s%s.%s", key->use.section->name, *key->name ? " " : "", key->name,
                 key_name(key->use).text);
    else
        snprintf(key->full_name, size, "%s", VARIED_TIME_PARTS[key->kind - 1]);
    return true;
}

static bool read_distribution(VariedKey *key, const Environment *environment, Report *report)
{
    Domain domain = key_domain(key->use.key);
    domain.takes_text = key->kind == VARIED_KEY;
    if (key->kind != VARIED_KEY) {
        if (environment->sun_source != SUN_FROM_TIME)
            return FAIL(report, BOLO_ERROR_INPUT,
                        "%s changes a part of environment.time and keeps its zone, so give [environment] a time, such "
                        "as 2024-06-21T12:00+02:00",
                        key->full_name);
        domain.unit = key->kind == VARIED_DATE ? UNIT_DATE : UNIT_CLOCK;
        domain.year = year_of_day((int)local_day(environment));
    }
    return distribution_read(&key->distribution, key->line->value, &domain, report) ||
           FAIL_AT(report, "%s: ", key->full_name);
}

static void free_key(VariedKey *key)
{
    memory_free(key->name);
    memory_free(key->full_name);
    distribution_free(&key->distribution);
}

static bool say_the_same(const VariedKey *a, const VariedKey *b)
{
    bool are_time_keys = a->use.key->type == VALUE_TIME && b->use.key->type == VALUE_TIME;
    return strcmp(a->full_name, b->full_name) == 0 ||
           (!are_time_keys && a->use.section == b->use.section && strcmp(a->name, b->name) == 0 &&
            key_fields(a->use) & key_fields(b->use));
}

// Keys whose sections have the same name are chained, so that each is compared with few others.
typedef struct Reading {
    VariedKeys *keys;
    NameMap last_by_name; // indices
    size_t *earlier;      // for each key, the one before it in its chain or NO_INDEX
} Reading;

// The key at `index` takes the place of those that say the same, if it overrides them. They lose their line.
static bool drop_repeats(Reading *reading, size_t index, Report *report)
{
    const VariedKey *last = &reading->keys->items[index];
    size_t *link = &reading->earlier[index];
    for (*link = name_map_find_index(&reading->last_by_name, last->name); *link != NO_INDEX;) {
        VariedKey *key = &reading->keys->items[*link];
        if (!say_the_same(key, last)) {
            link = &reading->earlier[*link];
            continue;
        }
        if (!draw_line_replaces(last->line, key->line))
            return FAIL(report, BOLO_ERROR_INPUT, "%s sets the same thing as %s above; keep one", last->full_name,
                        key->full_name);
        key->line = NULL;
        *link = reading->earlier[*link];
    }
    return name_map_set_index(&reading->last_by_name, last->name, index, report);
}

static bool read_lines(Reading *reading, const DrawSection *section, const Settings *settings, Report *report)
{
    for (size_t i = 0; i < section->lines.count; i++) {
        const DrawLine *line = &section->lines.items[i];
        if (!ARRAY_PUSH(*reading->keys, (VariedKey){.line = line}, report))
            return false;
        VariedKey *key = &reading->keys->items[i];
        if (!name_key(key, report) ||
            (key->use.section->is_of_camera && !check_camera_name(settings, key->name, report)) ||
            !read_distribution(key, &settings->environment, report) || !drop_repeats(reading, i, report))
            return FAIL_AT(report, "%s", line->place);
    }
    return true;
}

static void close_gaps(VariedKeys *keys)
{
    size_t kept = 0;
    for (size_t i = 0; i < keys->count; i++) {
        if (keys->items[i].line)
            keys->items[kept++] = keys->items[i];
        else
            free_key(&keys->items[i]);
    }
    keys->count = kept;
}

static bool try_together(const Drawing *trial, const char *place, Report *report)
{
    Settings before = settings_copy(&trial->scene->settings);
    int good = 0;
    for (uint64_t i = 0; i < TRIALS && good < FEWEST_GOOD_TRIALS; i++) {
        good += draw_settings(trial, i, report);
        settings_assign(&trial->scene->settings, &before);
    }
    settings_free(&before);
    return good == FEWEST_GOOD_TRIALS || FAIL_AT(report, "%smost of what [vary] draws cannot be rendered: ", place);
}

bool vary_read(VariedKeys *keys, const DrawSection *section, const Scene *scene, const KeyContext *context,
               Report *report)
{
    Reading reading = {keys, .earlier = memory_alloc(section->lines.count, sizeof(size_t), report)};
    bool ok = reading.earlier && read_lines(&reading, section, &scene->settings, report);
    name_map_free(&reading.last_by_name);
    memory_free(reading.earlier);
    close_gaps(keys);
    if (!ok || !vary_try(keys, scene, context, report))
        return false;
    Drawing trial = {keys, scene_copy(scene, report), context, json_object()};
    ok = trial.scene && try_together(&trial, section->place, report);
    scene_destroy(trial.scene);
    json_decref(trial.values);
    return ok;
}

void vary_free(VariedKeys *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        free_key(&keys->items[i]);
    ARRAY_FREE(*keys);
}
