#include "io/scene/scene_warnings.h"

#include "base/calendar.h"
#include "io/keys/keys.h"
#include "io/keys/named_cameras.h"
#include "io/scene/rule_uses.h"
#include "io/scene/scene_keys.h"
#include "io/text/text.h"
#include "scene/camera_pose.h"
#include "scene/placement.h"
#include "thermal/site.h"

#include <stdio.h>
#include <string.h>

// Each class without a section is compared with all that have one. A file with more such has no habit of sections.
enum { MOST_DOUBTED_CLASSES = 100 };

// ---- Keys -----------------------------------------------------------------------------------------------------------

// `document` may be NULL.
static void warn_of_terrain(Scene *scene, const Document *document, const Report *report)
{
    Fields idle = 0;
    const Section *section = section_find("terrain", NULL);
    for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
        const char *reason = terrain_key_idle(&scene->terrain, key);
        if (!reason)
            continue;
        idle |= key->fields;
        const Entry *entry = document ? document_find(document, section->name, key->name) : NULL;
        Place place = entry ? document_place(document, entry->origin) : (Place){""};
        if (!(scene->warned.terrain_keys & key->fields))
            report_warning(report, "%s%s has no effect %s", place.text, key->name, reason);
    }
    scene->warned.terrain_keys = idle;
}

// One warning for a key, however many sections give it.
static void warn_of_key(const Key *key, const char *reason, const Document *document, const Report *report)
{
    Place place = {""};
    size_t count = 0;
    for (size_t i = 0; document && i < document->blocks.count; i++) {
        const Entry *entry = block_find(document->blocks.items[i], key->name);
        if (entry && entry->use.key == key && count++ == 0)
            place = document_place(document, entry->origin);
    }
    char others[64] = "";
    if (count > 1)
        snprintf(others, sizeof others, ", here and in %zu more section%s,", count - 1, count > 2 ? "s" : "");
    report_warning(report, "%s%s%s has no effect %s", place.text, key->name, others, reason);
}

// `document` may be NULL.
static void warn_of_keys(Scene *scene, const Document *document, const Report *report)
{
    Fields unwarned = scene->said_keys & ~scene->warned.keys;
    for (const Section *section = SECTIONS; unwarned && section->name; section++) {
        for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
            const char *reason = key->idle && unwarned & key_idle_bit(key) ? key->idle(scene) : NULL;
            if (!reason)
                continue;
            warn_of_key(key, reason, document, report);
            scene->warned.keys |= key_idle_bit(key);
        }
    }
    warn_of_terrain(scene, document, report);
}

void warn_of_site(Scene *scene, const char *place, const Report *report)
{
    if (scene->warned.site || scene->settings.environment.sun_source != SUN_FROM_TIME)
        return;
    site_warn(&scene->settings.environment, place, report);
    scene->warned.site = true;
}

// ---- Paths ----------------------------------------------------------------------------------------------------------

// The seconds by which a path's rows all lie after two frame times, or if negative before them. 0 if they do neither.
static double path_lead(const Scene *scene, const Path *path, double first, double last)
{
    if (!path || path->count == 1) // one row is a pose for all times
        return 0;
    const Environment *environment = &scene->settings.environment;
    return max_double(path->rows[0].time - path_time(path, environment, last), 0) +
           min_double(path->rows[path->count - 1].time - path_time(path, environment, first), 0);
}

// How far dates lie from the scene's, if that is a mistake whatever frames are drawn. A time-lapse may reach any to
// come.
static double days_astray(const Scene *scene, const Path *path)
{
    double days =
        path && path_follows_sun(path, &scene->settings.environment) ? path_lead(scene, path, 0, 0) / SECONDS_A_DAY : 0;
    return days <= -1 || (days >= 1 && scene->settings.environment.time_rate <= 1) ? rint(fabs(days)) : 0;
}

static void warn_of_dates(const Scene *scene, const Path *path, const char *place, const Report *report)
{
    double days = days_astray(scene, path);
    if (days > 0)
        report_warning(report,
                       "%sthe path's dates are %s days away from environment.time, so it stands still; with "
                       "environment.path_start = first_row it starts at once",
                       place, text_from_number(days).text);
}

// `object_name` is NULL for the camera.
static void warn_of_still_path(const Scene *scene, const Path *path, const char *object_name, Range times,
                               const Report *report)
{
    bool is_open = isinf(times.high); // any frames may follow, but hardly for a day
    double lead = path_lead(scene, path, times.low, is_open ? times.low : times.high);
    if (lead == 0 || (is_open && lead > 0 && lead < SECONDS_A_DAY))
        return;
    if (days_astray(scene, path) > 0) // which has had its warning
        return;
    report_warning(report, "the path of [%s%.200s] %s %s s %s frame drawn, so it stands still; %s",
                   object_name ? "object " : "camera", object_name ? object_name : "", lead > 0 ? "starts" : "ends",
                   text_from_number(ceil(1000 * fabs(lead) - 1e-3) / 1000).text,
                   lead > 0 ? "after the last" : "before the first",
                   path_follows_sun(path, &scene->settings.environment) ? "frame 0 is at environment.time"
                                                                        : "its times count from frame 0");
}

void warn_of_still_paths(const Scene *scene, double first, double last, const Report *report)
{
    Range times = {first, last};
    CameraSpec camera = settings_through(&scene->settings, NULL).camera;
    if (camera_rides_on_rig(&camera, scene))
        camera = scene->settings.camera;
    if (camera.on_path)
        warn_of_still_path(scene, camera.path, NULL, times, report);
    for (size_t i = 0; scene->may_have_paths && i < scene->objects.count; i++) {
        const Object *object = scene->objects.items[i];
        warn_of_still_path(scene, object->merged.path, object->name ? object->name : "", times, report);
    }
}

static void warn_of_motion(const Scene *scene, const Document *document, const Report *report)
{
    const Entry *path = document_find(document, "camera", "path");
    if (path)
        warn_of_dates(scene, scene->settings.camera.path, document_place(document, path->origin).text, report);
    const Entry *rate = document_find(document, "environment", "time_rate");
    const Environment *environment = &scene->settings.environment;
    if (rate && environment->time_rate > 1 && environment->sun_source != SUN_FROM_TIME)
        report_warning(report, "%stime_rate has no effect without environment.time, since the sun stands still",
                       document_place(document, rate->origin).text);
}

// ---- Sections -------------------------------------------------------------------------------------------------------

typedef struct Review {
    Scene *scene;
    const Document *document; // or NULL
    RuleUses uses;
    MaterialNames names; // "" until they are needed
    int doubted_classes;
    bool is_strict; // about overrides
} Review;

// A class needs no section, so only a name that is close to one with a section counts as misspelt.
static void warn_of_class_name(Review *review, const Object *object, const char *place, const Report *report)
{
    const Scene *scene = review->scene;
    const char *name = object->own.class_name->text;
    if (scene_find_class(scene, name) || name_map_find(&scene->first_members, name) != object ||
        review->doubted_classes++ >= MOST_DOUBTED_CLASSES)
        return;
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < scene->classes.count; i++)
        suggestion_offer(&suggestion, scene->classes.items[i].name);
    if (suggestion.count && suggestion.distance <= strlen(name) / 4) // stricter than the hint: a van is no car
        report_warning(report, "%sthere is no [class %.200s]%s", place, name, suggestion_hint(&suggestion));
}

static void warn_of_library(const Object *object, const char *place, const Report *report)
{
    for (size_t i = 0; i < object->materials.count; i++)
        if (material_library_find(object->merged.materials, object->materials.items[i].name))
            return;
    report_warning(report, "%sthe `materials` file of [object %.200s] has none of its materials, which are %s", place,
                   object->name, object_material_names(object).text);
}

// A class's keys may be meant for only some of its objects.
static void warn_of_condition(const Object *object, const char *place, const Report *report)
{
    static const struct {
        const char *key;
        Fields field;
        SignatureKind kind;
    } CONDITIONS[] = {{"driven", OBJECT_DRIVEN, SIGNATURE_VEHICLE},
                      {"electric", OBJECT_ELECTRIC, SIGNATURE_VEHICLE},
                      {"clothing", OBJECT_CLOTHING, SIGNATURE_PERSON},
                      {"insulation", OBJECT_INSULATION, SIGNATURE_BUILDING},
                      {"heated", OBJECT_HEATED, SIGNATURE_BUILDING}};
    const Signature *signature = object->merged.signature;
    for (size_t i = 0; i < COUNT_OF(CONDITIONS); i++)
        if (object->own.given & CONDITIONS[i].field && !(signature && signature->kind == CONDITIONS[i].kind))
            report_warning(report, "%s%s has no effect in [object %.200s] without signature = %s", place,
                           CONDITIONS[i].key, object->name, SIGNATURE_NAMES[CONDITIONS[i].kind]);
}

static void warn_of_object(Review *review, const Block *block, const Report *report)
{
    const Object *object = scene_find_object(review->scene, block->name);
    if (!object)
        return;
    Place place = document_place(review->document, block->origin);
    warn_of_dates(review->scene, object->merged.path, place.text, report);
    if (object->own.class_name)
        warn_of_class_name(review, object, place.text, report);
    warn_of_condition(object, place.text, report);
    if (object->own.materials) // a class's may be meant for only some of its objects
        warn_of_library(object, place.text, report);
}

// A pattern with wildcards is a search, which a script may make in many models. So only a plain name can be an error.
static bool check_rule(Review *review, size_t index, Origin origin, Report *report)
{
    const MaterialSpec *rule = &review->scene->rules->specs.items[index];
    Fields used = review->uses.items[index];
    const char *idle = used ? rule_idle_key(rule->given, used) : NULL;
    if (used && !idle)
        return true;
    Place place = review->document ? document_place(review->document, origin) : (Place){""};
    if (idle) {
        report_warning(report, "%s[material %s] has %s", place.text, rule->name, idle);
        return true;
    }
    if (!*review->names.text)
        review->names = scene_material_names(review->scene);
    Report verdict = {0};
    report_error(&verdict, BOLO_ERROR_INPUT, "%s[material %.200s] matches nothing; %s", place.text, rule->name,
                 review->names.text);
    if (review->is_strict && origin.override && !strpbrk(rule->name, "*?"))
        return FAIL(report, verdict.status, "%s", verdict.message);
    report_warning(report, "%s", verdict.message);
    return true;
}

static bool check_class(const Review *review, const Block *block, Report *report)
{
    const Scene *scene = review->scene;
    if (!block->origin.override || name_map_find(&scene->first_members, block->name))
        return true;
    if (review->is_strict)
        return refuse_unknown_class(scene, block->name, report) || FAIL_IN(review->document, block->origin, report);
    if (!draw_sections_vary(scene->draw_sections, "object", "class"))
        report_warning(report, "no object has class = %s", block->name);
    return true;
}

// Whether [vary] can bring materials or members of a class that the scene as written lacks.
static bool draws_other_names(const DrawSections *sections)
{
    static const char *const KEYS[][2] = {{"object", "class"}, {"object", "model"},   {"object", "material"},
                                          {"class", "model"},  {"class", "material"}, {"terrain", NULL}};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (draw_sections_vary(sections, KEYS[i][0], KEYS[i][1]))
            return true;
    return false;
}

// A key that serves its file's own model is no mistake when an override or a call tries the other.
static bool serves_its_file(const Review *review, const Entry *entry)
{
    if (entry->origin.override || !entry->use.key->idle)
        return false;
    ThermalModel *model = &review->scene->settings.environment.model, chosen = *model;
    *model = review->document->is_physical ? MODEL_PHYSICAL : MODEL_CLASSIC;
    bool serves = !entry->use.key->idle(review->scene);
    *model = chosen;
    return serves;
}

static bool check_blocks(Review *review, Report *report)
{
    bool ok = true;
    for (size_t i = 0; ok && i < review->document->blocks.count; i++) {
        const Block *block = review->document->blocks.items[i];
        TargetKind target = block->section->target;
        if (target == TARGET_MATERIAL)
            ok = check_rule(review, review->scene->warned.rule_count++, block->origin, report);
        else if (target == TARGET_CLASS)
            ok = check_class(review, block, report);
        else if (target == TARGET_OBJECT)
            warn_of_object(review, block, report);
        for (size_t k = 0; k < block->entries.count; k++)
            if (!serves_its_file(review, &block->entries.items[k]))
                review->scene->said_keys |= key_idle_bit(block->entries.items[k].use.key);
    }
    return ok;
}

bool check_document(Scene *scene, const Document *document, Report *report)
{
    Review review = {scene, document, .is_strict = document->is_whole && !draws_other_names(scene->draw_sections)};
    bool ok = scene_list_members(scene, report) && rule_uses_survey(&review.uses, scene, report) &&
              check_blocks(&review, report);
    ARRAY_FREE(review.uses);
    if (!ok)
        return false;
    warn_of_keys(scene, document, report);
    warn_of_motion(scene, document, report);
    warn_of_site(scene, document->path, report);
    return true;
}

// With a report of its own: without memory for the survey, they wait for the next frame.
static void warn_of_new_rules(Scene *scene, Report report)
{
    Review review = {.scene = scene};
    if (rule_uses_survey(&review.uses, scene, &report))
        while (scene->warned.rule_count < review.uses.count)
            check_rule(&review, scene->warned.rule_count++, (Origin){0}, &report);
    ARRAY_FREE(review.uses);
}

void warn_of_changes(Scene *scene, const Report *report)
{
    if (scene->warned.rule_count < scene->rules->specs.count)
        warn_of_new_rules(scene, *report);
    warn_of_keys(scene, NULL, report);
    warn_of_site(scene, "[environment]", report);
}
