#include "vary/variation.h"

#include "base/float_mode.h"
#include "io/keys/named_cameras.h"
#include "io/text/text.h"
#include "vary/furnish.h"
#include "vary/traffic.h"

#include <string.h>

// A scatter that finds no room in this many frames is taken to have none.
enum { TRIAL_FRAMES = 32 };

struct Variation {
    KeyContext context;
    Scene *base;
    VariedKeys keys;
    Scatters scatters;    // of copies
    Scatters rows;        // only if the land varies; otherwise their copies in `base` stay
    Scatter camera;       // all zero if the scene has none
    size_t before_camera; // how many of the scatters it waits for, as its target may be among their copies
};

const VariedKeys *variation_keys(const Variation *variation)
{
    return &variation->keys;
}

const Scatter *variation_scatters(const Variation *variation, size_t *count)
{
    *count = variation->scatters.count;
    return variation->scatters.items;
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

static const Scatter *find_scatter(const Variation *variation, const char *name)
{
    for (size_t i = 0; i < variation->scatters.count; i++)
        if (strcmp(variation->scatters.items[i].section->name, name) == 0)
            return &variation->scatters.items[i];
    return NULL;
}

static const Instance *draw_kin(const Scene *scene, Kin kin, double share)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        count += kin_has(kin, &scene->instances.items[i]);
    size_t rank = (size_t)(share * (double)count);
    for (size_t i = 0; i < scene->instances.count; i++)
        if (kin_has(kin, &scene->instances.items[i]) && rank-- == 0)
            return &scene->instances.items[i];
    return NULL;
}

// One of the copies of a scatter, a row or an object; or NULL if there are none.
static const Instance *draw_target(const Variation *variation, uint64_t stream, const Scene *scene)
{
    Dice dice = scatter_dice(stream, SCATTER_TARGET);
    const char *name = distribution_draw(&variation->camera.values[SCATTER_TARGET], &dice).text;
    double share = dice_roll(&dice, 0, 1);
    Kin kin = kin_named(scene, name);
    if (kin.section || scene_first_copy(scene, name)->is_original)
        return draw_kin(scene, kin, share);
    size_t count = kin.original->merged.instances ? kin.original->ids.count : 1;
    return scene_find_instance(scene, kin.original->ids.items[(size_t)(share * (double)count)]);
}

static bool place_camera(const Variation *variation, uint64_t stream, Staging *staging, Draws *draws, Report *report)
{
    const Scatter *camera = &variation->camera;
    if (!camera->section)
        return staging_fix_camera(staging, NULL, report);
    stream = stream_of(stream, "camera");
    const Instance *target = camera->lines[SCATTER_TARGET] ? draw_target(variation, stream, staging->scene) : NULL;
    draws->camera = json_object();
    return scatter_camera(camera, stream, target, staging, draws->camera, report) &&
           staging_fix_camera(staging, camera, report);
}

static bool check_last_id(const Scatter *scatter, size_t last_id, Report *report)
{
    return last_id <= LAST_DATASET_ID ||
           FAIL(report, BOLO_ERROR_LIMIT,
                "%swith [scatter %s] there can be %zu objects, past the limit of %d that 16-bit ids hold",
                scatter->section->place, scatter->section->name, last_id, LAST_DATASET_ID);
}

// As far as is known before any is placed.
static bool check_reserved_ids(const Variation *variation, const Scene *scene, Report *report)
{
    size_t last_id = scene->last_id;
    for (size_t i = 0; i < variation->scatters.count; i++) {
        last_id += scatter_reserved_ids(&variation->scatters.items[i]);
        if (!check_last_id(&variation->scatters.items[i], last_id, report))
            return false;
    }
    return true;
}

static bool place_all(const Variation *variation, uint64_t stream, Scene *scene, Draws *draws, Report *report)
{
    size_t count = variation->scatters.count;
    if (!count && !variation->camera.section)
        return true;
    for (size_t i = 0; i < count; i++)
        scatter_set_originals_aside(&variation->scatters.items[i], scene, true);
    Staging staging = {.scene = scene, .context = &variation->context};
    bolo_id first_id = scene->last_id + 1;
    bool ok = check_reserved_ids(variation, scene, report) && scene_check_motion(scene, report) &&
              room_survey(&staging.room, scene, report) &&
              (variation->before_camera || place_camera(variation, stream, &staging, draws, report));
    for (size_t i = 0; ok && i < count; i++) {
        const Scatter *scatter = &variation->scatters.items[i];
        const char *name = scatter->section->name;
        json_t *record = json_object();
        ok = note_value(draws->scatters, name, record, report) &&
             scatter_copies(scatter, stream_of(stream, name), first_id, &staging, record, report) &&
             check_last_id(scatter, scene->last_id, report) &&
             (i + 1 != variation->before_camera || place_camera(variation, stream, &staging, draws, report));
        first_id += (bolo_id)scatter_reserved_ids(scatter);
        first_id = first_id > scene->last_id ? first_id : scene->last_id + 1;
    }
    ok = ok && scene_prepare(scene, report);
    if (ok)
        traffic_close(scene, &staging.room);
    room_free(&staging.room);
    ARRAY_FREE(staging.sights);
    return ok;
}

// Rows are placed before the keys of objects are drawn, which so reach their copies as they always do.
static bool draw_keys(const Variation *variation, uint64_t stream, Scene *scene, json_t *values, Report *report)
{
    const KeyContext *context = &variation->context;
    return vary_draw_land(&variation->keys, stream, scene, context, values, report) &&
           (!variation->rows.count || rows_place_anew(&variation->rows, scene, context, report)) &&
           vary_draw(&variation->keys, stream, scene, context, values, report) && scene_prepare(scene, report);
}

static Scene *draw_quietly(const Variation *variation, uint64_t stream, int threads, Draws *draws, Report *report)
{
    draws_free(draws);
    *draws = (Draws){.values = json_object(), .scatters = json_object()};
    Scene *scene = scene_copy(variation->base, report);
    if (!scene)
        return NULL;
    scene->threads = threads;
    scene->first_frame = stream;
    if (draw_keys(variation, stream_of(stream, "vary"), scene, draws->values, report) &&
        place_all(variation, stream_of(stream, "scatter"), scene, draws, report)) {
        scene->warned = (Warned){scene->rules->specs.count, ALL_FIELDS, ALL_FIELDS, true};
        return scene;
    }
    scene_destroy(scene);
    return NULL;
}

Scene *draw_scene(const Variation *variation, uint64_t seed, uint64_t index, int threads, Draws *draws, Report *report)
{
    Draws unwanted = {0};
    bolo_warning_handler *handler = report->warning_handler;
    report->warning_handler = NULL; // all that there is to say was said at load
    FloatMode host_mode = float_mode_enter();
    Scene *scene =
        draw_quietly(variation, hash_combine(hash_mix(seed), index), threads, draws ? draws : &unwanted, report);
    float_mode_leave(&host_mode);
    report->warning_handler = handler;
    draws_free(&unwanted);
    return scene;
}

json_t *draws_to_json(const Draws *draws)
{
    return json_pack("{sO sO sO*}", "values", draws->values, "scatters", draws->scatters, "camera", draws->camera);
}

void draws_free(Draws *draws)
{
    json_decref(draws->values);
    json_decref(draws->scatters);
    json_decref(draws->camera);
    *draws = (Draws){0};
}

// ---- Loading --------------------------------------------------------------------------------------------------------

static bool check_target(Variation *variation, const char *name, Report *report)
{
    const Scatter *scatter = find_scatter(variation, name);
    if (scatter) {
        size_t count = (size_t)(scatter - variation->scatters.items) + 1;
        variation->before_camera = count > variation->before_camera ? count : variation->before_camera;
        return distribution_bounds(&scatter->values[SCATTER_COUNT]).low >= 0.5 ||
               FAIL(report, BOLO_ERROR_INPUT, "the count of [scatter %s] can be 0, which leaves nothing to look at",
                    name);
    }
    for (size_t i = 0; i < variation->scatters.count; i++) {
        scatter = &variation->scatters.items[i];
        if (!scatter->keeps_original && scatter_can_draw(scatter, SCATTER_OBJECT, name))
            return FAIL(report, BOLO_ERROR_INPUT, "'%s' gives way to its copies; name their scatter, '%s'", name,
                        scatter->section->name);
    }
    Kin kin = kin_named(variation->base, name);
    if (kin.section || kin.original)
        return true;
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < variation->scatters.count; i++)
        suggestion_offer(&suggestion, variation->scatters.items[i].section->name);
    for (size_t i = 0; i < variation->base->objects.count; i++)
        if (variation->base->objects.items[i]->name)
            suggestion_offer(&suggestion, variation->base->objects.items[i]->name);
    return FAIL(report, BOLO_ERROR_INPUT, "there is no scatter or object named '%.200s'%s", name,
                suggestion_hint(&suggestion));
}

static bool check_targets(Variation *variation, Report *report)
{
    const Distribution *targets = &variation->camera.values[SCATTER_TARGET];
    for (size_t i = 0; i < targets->alternatives.count; i++)
        if (!check_target(variation, targets->alternatives.items[i].text, report))
            return FAIL_AT(report, "%starget: ", variation->camera.lines[SCATTER_TARGET]->place);
    for (size_t i = 0; i < variation->before_camera; i++) {
        const DrawLine *in_view = variation->scatters.items[i].lines[SCATTER_IN_VIEW];
        if (in_view)
            return FAIL(report, BOLO_ERROR_INPUT,
                        "%sin_view: the camera has no place yet; only a scatter below its target's can use this",
                        in_view->place);
    }
    return true;
}

static bool read_section(Variation *variation, const DrawSection *section, Report *report)
{
    if (!*section->name)
        return vary_read(&variation->keys, section, variation->base, &variation->context, report);
    if (section->is_row)
        return true;
    if (is_camera_scatter(section->name))
        return scatter_read(&variation->camera, section, variation->base, &variation->context, report);
    return scatters_add(&variation->scatters, section, variation->base, &variation->context, report);
}

static bool read_rows(Variation *variation, const DrawSections *all, Report *report)
{
    for (size_t i = 0; i < all->sections.count; i++)
        if (all->sections.items[i].is_row &&
            !scatters_add(&variation->rows, &all->sections.items[i], variation->base, &variation->context, report))
            return false;
    return true;
}

// What a scatter has done in the trial frames so far.
typedef struct Luck {
    bool has_placed;
    int failures; // frames in which it was asked to, while it has not
} Luck;

// In the order of their placing, which has the camera among them.
static const Scatter *scatter_in_turn(const Variation *variation, size_t turn)
{
    return turn == variation->before_camera ? &variation->camera
                                            : &variation->scatters.items[turn - (turn > variation->before_camera)];
}

static void note_luck(Luck *luck, const Scatter *scatter, const Draws *draws)
{
    const json_t *record = json_object_get(draws->scatters, scatter->section->name);
    luck->has_placed |= scatter->is_camera ? json_is_true(json_object_get(draws->camera, "placed"))
                                           : json_array_size(json_object_get(record, "copies")) > 0;
    luck->failures += scatter->is_camera || json_integer_value(json_object_get(record, "wanted")) > 0;
}

// The first frame mostly settles it.
static bool draw_until_all_placed(const Variation *variation, Luck *lucks, Report *report)
{
    Draws draws = {0};
    bool ok = true, all_have_placed = false;
    for (uint64_t index = 0; ok && !all_have_placed && index < TRIAL_FRAMES; index++) {
        Scene *scene = draw_scene(variation, 0, index, variation->base->threads, &draws, report);
        ok = all_have_placed = scene != NULL;
        scene_destroy(scene);
        for (size_t turn = 0; ok && turn <= variation->scatters.count; turn++) {
            const Scatter *scatter = scatter_in_turn(variation, turn);
            if (scatter->section)
                note_luck(&lucks[turn], scatter, &draws);
            all_have_placed &= !scatter->section || lucks[turn].has_placed;
        }
    }
    draws_free(&draws);
    return ok;
}

static bool try_frames(const Variation *variation, Report *report)
{
    Luck *lucks = memory_alloc(variation->scatters.count + 1, sizeof *lucks, report);
    bool ok = lucks && draw_until_all_placed(variation, lucks, report);
    for (size_t turn = 0; ok && turn <= variation->scatters.count; turn++) {
        const DrawSection *section = scatter_in_turn(variation, turn)->section;
        ok = lucks[turn].has_placed || lucks[turn].failures < TRIAL_FRAMES / 4 ||
             FAIL(report, BOLO_ERROR_INPUT,
                  "%s[scatter %s] found no room in %d trial frames; its places are taken, out of view, off the "
                  "terrain or on the wrong ground (see its keys gap, ground and ignore)",
                  section->place, section->name, TRIAL_FRAMES);
    }
    memory_free(lucks);
    return ok;
}

static bool load(Variation *variation, const Scene *scene, Report *report)
{
    variation->base = scene_copy(scene, report);
    if (!variation->base || !scene_prepare(variation->base, report))
        return false;
    const DrawSections *draw_sections = variation->base->draw_sections;
    for (size_t i = 0; draw_sections && i < draw_sections->sections.count; i++)
        if (!read_section(variation, &draw_sections->sections.items[i], report))
            return false;
    return !draw_sections || ((!vary_changes_land(&variation->keys) || read_rows(variation, draw_sections, report)) &&
                              check_targets(variation, report) && try_frames(variation, report));
}

Variation *variation_create(const Scene *scene, const KeyContext *context, Report *report)
{
    Variation *variation = memory_alloc(1, sizeof *variation, report);
    if (!variation)
        return NULL;
    variation->context = *context;
    assets_hold(context->assets); // so that a file that is edited during a run reaches none of its frames
    FloatMode host_mode = float_mode_enter();
    bool ok = load(variation, scene, report);
    float_mode_leave(&host_mode);
    if (ok)
        return variation;
    variation_destroy(variation);
    return NULL;
}

void variation_destroy(Variation *variation)
{
    if (!variation)
        return;
    scatters_free(&variation->scatters);
    scatters_free(&variation->rows);
    scatter_free(&variation->camera);
    vary_free(&variation->keys);
    scene_destroy(variation->base);
    assets_release(variation->context.assets);
    memory_free(variation);
}
