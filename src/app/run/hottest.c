// Keys act together, as two sources of one object do, and there are too many combinations to try. So the keys take
// turns: each tries all its extremes, and keeps the one that leaves the scene the hottest.
#include "app/run/hottest.h"

#include "app/run/reach.h"
#include "io/frame/resolution.h"
#include "scene/placement.h"

#include <string.h>

typedef struct Search {
    const Variation *variation;
    Scene *scene;
    KeyContext context;
    Reach reach;
    ARRAY(Instance) copies; // the hottest of each scatter's objects
} Search;

// Unset if all its choices are `none`.
static HeatSource hottest_source(const Scatter *scatter, int source)
{
    const Distribution *values = &scatter->values[SCATTER_HEAT_0 + source];
    HeatSource hottest = {HEAT_UNSET, -INFINITY};
    for (size_t i = 0; i < values->alternatives.count; i++)
        if (!values->alternatives.items[i].text && values->alternatives.items[i].high[0] > hottest.value)
            hottest = (HeatSource){scatter->heat[source].key->type == VALUE_SOURCE_FLOW ? HEAT_FLOW : HEAT_TEMPERATURE,
                                   (float)values->alternatives.items[i].high[0]};
    return hottest;
}

static bool can_be_none(const Scatter *scatter, int source)
{
    const Distribution *values = &scatter->values[SCATTER_HEAT_0 + source];
    for (size_t i = 0; i < values->alternatives.count; i++)
        if (values->alternatives.items[i].text)
            return true;
    return false;
}

// A source that is `none` is left to a signature, which may be the hotter, so each set of those is tried.
static bool add_copy(Search *search, const Scatter *scatter, Instance copy, Report *report)
{
    unsigned optional = 0;
    for (int source = 0; copy.object->anatomy && source < BOLO_HEAT_SOURCES; source++)
        optional |= (unsigned)can_be_none(scatter, source) << source;
    copy = instance_at(search->scene, &copy, 0);
    copy.external_heating |= copy_keys_set(&scatter->copy_keys, OBJECT_EXTERNAL_HEATING);
    for (unsigned unset = 0; unset <= optional; unset++) {
        for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
            if (scatter->lines[SCATTER_HEAT_0 + source])
                copy.heat[source] = unset >> source & 1 ? (HeatSource){HEAT_UNSET, 0} : hottest_source(scatter, source);
        if (!(unset & ~optional) && !ARRAY_PUSH(search->copies, copy, report))
            return false;
    }
    return true;
}

static bool add_copies(Search *search, const Scatter *scatter, Report *report)
{
    const Distribution *names = &scatter->values[SCATTER_OBJECT];
    const CopyKeys *keys = &scatter->copy_keys;
    bool ok = true;
    for (size_t i = 0; ok && i < names->alternatives.count; i++) {
        const Instance *original = scene_first_copy(search->scene, names->alternatives.items[i].text);
        ok = !original || add_copy(search, scatter, *original, report);
        for (size_t k = 0;
             ok && k < keys->combinations && keys->first_looks.items[i] + k < search->scene->objects.count; k++)
            ok = add_copy(search, scatter,
                          object_instance(search->scene->objects.items[keys->first_looks.items[i] + k]), report);
    }
    return ok;
}

static bool survey(Search *search, Report *report)
{
    size_t count = 0;
    const Scatter *scatters = search->variation ? variation_scatters(search->variation, &count) : NULL;
    search->copies.count = 0;
    bool ok = scene_prepare(search->scene, report);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_copies(search, &scatters[i], report);
    return ok && reach_add_scene(&search->reach, search->scene, search->copies.items, search->copies.count, report);
}

// Others only move things, or take long to try. The time counts through Reach's `any_sun`.
static bool bears_on_heat(const VariedKey *key)
{
    const Section *section = key->use.section;
    if (section->target == TARGET_OBJECT || section->target == TARGET_CLASS)
        return !(key->use.key->fields & (OBJECT_POSITION | OBJECT_ROTATION | OBJECT_SCALE));
    return section->target != TARGET_TERRAIN && section->target != TARGET_ROAD &&
           strcmp(section->name, "camera") != 0 && key->use.key->type != VALUE_TIME;
}

// Each alternative has two, which are the same for a constant.
static Drawn extreme_of(const VariedKey *key, size_t index)
{
    return distribution_extreme(&key->distribution, index / 2, index % 2);
}

// A value that another key's value rules out is in no frame with it, and so no failure.
static bool is_contradiction(const Report *report)
{
    return report->status == BOLO_ERROR_INPUT;
}

// Of extremes that do equally well, the one that is tried last stays.
static bool heat_up(Search *search, const VariedKey *key, bool backward, Report *report)
{
    size_t count = 2 * key->distribution.alternatives.count;
    Drawn best = {0};
    double best_total = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        Drawn drawn = extreme_of(key, backward ? count - 1 - i : i);
        if (drawn.text && i % 2)
            continue;
        if (!vary_set(key, &drawn, search->scene, &search->context, report) || !survey(search, report)) {
            if (!is_contradiction(report))
                return false;
        } else if (search->reach.total >= best_total) {
            best_total = search->reach.total;
            best = drawn;
        }
    }
    return best_total == -INFINITY || vary_set(key, &best, search->scene, &search->context, report);
}

// The keys start from values that they can draw, since the scene's own may be in no frame. The second round settles
// ties the other way, which finds two keys of which neither does anything alone.
static bool search_keys(Search *search, const VariedKeys *keys, Report *report)
{
    bool ok = true;
    for (const VariedKey *key = keys->items; ok && key < keys->items + keys->count; key++) {
        Drawn first = extreme_of(key, 0);
        search->reach.any_sun |= strcmp(key->use.section->name, "environment") == 0;
        ok = !bears_on_heat(key) || vary_set(key, &first, search->scene, &search->context, report) ||
             is_contradiction(report);
    }
    for (int round = 0; round < 2; round++)
        for (const VariedKey *key = keys->items; ok && key < keys->items + keys->count; key++)
            ok = !bears_on_heat(key) || heat_up(search, key, round == 1, report);
    return ok;
}

double run_choose_resolution(bolo_renderer *renderer, const Variation *variation, Report *report)
{
    Report quiet = {0}; // all that there is to say was said at load
    Search search = {variation, scene_copy(renderer->scene, &quiet), renderer_key_context(renderer),
                     .reach.hottest = resolution_ceiling(DEFAULT_RESOLUTION)};
    bool ok = search.scene && (!variation || search_keys(&search, variation_keys(variation), &quiet)) &&
              survey(&search, &quiet);
    scene_destroy(search.scene);
    ARRAY_FREE(search.copies);
    reach_free(&search.reach);
    if (ok)
        return resolution_choose(search.reach.hottest, "the scene can reach", report);
    report_error(report, quiet.status, "%s", quiet.message);
    return 0;
}
