#include "vary/vary.h"

#include "base/calendar.h"
#include "io/keys/named_cameras.h"
#include "io/scene/scene_keys.h"
#include "io/text/text.h"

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

double local_day(const Environment *environment)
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

bool yields_to_calibration(const VariedKey *key, const Scene *scene)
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

bool vary_try_together(const VariedKeys *keys, const Scene *scene, const KeyContext *context, const char *place,
                       Report *report)
{
    Drawing trial = {keys, scene_copy(scene, report), context, json_object()};
    const bool ok = trial.scene && try_together(&trial, place, report);
    scene_destroy(trial.scene);
    json_decref(trial.values);
    return ok;
}
