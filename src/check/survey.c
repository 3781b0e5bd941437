#include "check/survey.h"

#include "base/maths.h"
#include "thermal/classic.h"

#include <stdio.h>
#include <string.h>

// In brackets, to tell them from the scene's own names.
static const char *const SUBJECT_PARTS[] = {[SUBJECT_SKY] = "(sky)",
                                            [SUBJECT_TERRAIN] = "(terrain)",
                                            [SUBJECT_WATER] = "(water)",
                                            [SUBJECT_PLANT] = "(plants)",
                                            [SUBJECT_OBJECT] = ""};

static const struct {
    const char *name;
    Term weight;
    SurfaceKind surface;
} COVERS[] = {
    {"(grass)", TERM_GRASS_WEIGHT, SURFACE_GRASS},
    {"(water)", TERM_WATER_WEIGHT, SURFACE_WATER},
    {"(dirt)", TERM_DIRT_WEIGHT, SURFACE_DIRT},
    {"(road)", TERM_ROAD_WEIGHT, SURFACE_ROAD},
};

// ---- Clues ----------------------------------------------------------------------------------------------------------

typedef struct ClueWatch {
    Clue *clues;
    size_t width;
    Climate climate;
} ClueWatch;

static float term_or(const Fragment *fragment, int term, float otherwise)
{
    return isnan(fragment->terms[term]) ? otherwise : fragment->terms[term];
}

// The kernels cannot say what another sun would have given.
static void add_unshaded_sun(Clue *clue, const Fragment *fragment, const Climate *climate, double max_sun,
                             const Finish *finish)
{
    const bool is_ground = finish->surface == SURFACE_DIRT || finish->surface == SURFACE_ROAD;
    const Finish other = {.surface = finish->surface == SURFACE_DIRT ? SURFACE_ROAD : SURFACE_DIRT};
    const double lag = finish_sun_lag(climate->constants, finish);
    const double lags[LAG_USES] = {[LAG_RIGHT] = lag,
                                   [LAG_REVERSED] = -lag,
                                   [LAG_IGNORED] = 0,
                                   [LAG_SWAPPED] = is_ground ? finish_sun_lag(climate->constants, &other) : lag};
    for (int use = 0; use < LAG_USES && max_sun != 0; use++) {
        LaggedSun sun = climate_lagged_sun(climate, lags[use]);
        double facing = 0;
        for (int axis = 0; axis < 3; axis++)
            facing += term_or(fragment, TERM_NORMAL_X + axis, 0) * sun.direction[axis];
        clue->unshaded_sun[use] +=
            (float)(max_sun * term_or(fragment, TERM_FOREST_COEF, 1) * max_double(facing, 0) * sun.attenuation);
    }
}

static void note_covers(Clue *clue, const Fragment *fragment, const Climate *climate)
{
    clue->material_share = 0;
    for (size_t i = 0; i < COUNT_OF(COVERS); i++) {
        float weight = term_or(fragment, (int)COVERS[i].weight, 0);
        if (weight > clue->material_share) {
            clue->material_share = weight;
            clue->material_name = COVERS[i].name;
        }
        Finish finish = {.surface = COVERS[i].surface};
        if (surface_takes_sun(finish.surface))
            add_unshaded_sun(clue, fragment, climate, weight * ground_max_sun(climate, finish.surface), &finish);
    }
}

// Once its sun has set, a fragment has no max_sun, and the material's own stands in.
static void note_finish(Clue *clue, const Fragment *fragment, const Climate *climate)
{
    const Material *material = fragment->material;
    const Finish *finish = fragment->masked ? &material->mask_finish : &material->finish;
    if (!surface_takes_sun(finish->surface))
        return;
    double max_sun = finish->surface == SURFACE_OBJECT
                         ? mix(finish->max_temperature_black, finish->max_temperature_white, material->luminance)
                         : ground_max_sun(climate, finish->surface);
    add_unshaded_sun(clue, fragment, climate, term_or(fragment, TERM_MAX_SUN, (float)max_sun), finish);
}

static void note_fragment(void *user, const Fragment *fragment)
{
    const ClueWatch *watch = user;
    Clue *clue = &watch->clues[(size_t)fragment->y * watch->width + (size_t)fragment->x];
    int samples = __builtin_popcount(fragment->samples);
    if (samples <= clue->samples)
        return;
    *clue = (Clue){
        .instance = fragment->instance,
        .material_name = fragment->material ? fragment->material->name : SUBJECT_PARTS[fragment->subject],
        .subject = fragment->subject,
        .samples = samples,
        .material_share = 1,
        .surface = term_or(fragment, TERM_SURFACE_TEMPERATURE, 0),
        .view_factor = term_or(fragment, TERM_VIEW_FACTOR, 1),
        .luminance = term_or(fragment, TERM_LUMINANCE, 0),
        .sunlight = isnan(fragment->terms[TERM_LUMINANCE]) ? 0 : term_or(fragment, TERM_SUNLIGHT, 0),
        .ray_z = term_or(fragment, TERM_RAY_Z, 0),
        .sun = term_or(fragment, TERM_SUN, 0),
    };
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        clue->ratio[source] = term_or(fragment, TERM_RATIO_0 + source, 0);
        clue->rise[source] = term_or(fragment, TERM_RISE_0 + source, 0);
    }
    if (fragment->subject == SUBJECT_TERRAIN)
        note_covers(clue, fragment, &watch->climate);
    else if (fragment->material && (!fragment->instance || fragment->instance->external_heating))
        note_finish(clue, fragment, &watch->climate);
}

// ---- Parts ----------------------------------------------------------------------------------------------------------

// Adds it if it is new.
static Part *find_part(PartList *list, const char *full_name, Report *report)
{
    char name[PART_NAME_SIZE] = "";
    memcpy(name, full_name, strnlen(full_name, sizeof name - 1));
    Part *part = name_map_find(&list->by_name, name);
    if (part)
        return part;
    if (!ARRAY_RESERVE(list->parts, list->parts.count + 1, report) || !(part = memory_alloc(1, sizeof *part, report)))
        return NULL;
    list->parts.items[list->parts.count++] = part;
    memcpy(part->name, name, sizeof name);
    return name_map_insert(&list->by_name, part->name, part, report) ? part : NULL;
}

// The copies of a named object count as one.
static Part *find_object(PartList *list, const Clue *clue, Report *report)
{
    const char *name = clue->instance ? clue->instance->object->name : SUBJECT_PARTS[clue->subject];
    char by_id[PART_NAME_SIZE];
    if (clue->instance && !name)
        snprintf(by_id, sizeof by_id, "(id %u)", clue->instance->id);
    return find_part(list, name ? name : by_id, report);
}

// Keeps the sum of the errors in `mean_error`. A pixel that is unreadable has none.
static void count_pixel(Part *part, const Comparison *comparison, size_t pixel)
{
    part->judged += !comparison->ignored[pixel];
    if (!comparison_fails_at(comparison, pixel))
        return;
    part->failed++;
    double error = comparison_error_at(comparison, pixel);
    part->unreadable += isnan(error) != 0;
    part->mean_error += isnan(error) ? 0 : error;
    if (fabs(error) > fabs(part->max_error))
        part->max_error = error;
}

static bool count_pixels(Survey *survey, const Comparison *comparison, Report *report)
{
    for (size_t i = 0; i < comparison_size(comparison); i++) {
        Clue *clue = &survey->clues[i];
        Part *object = find_object(&survey->objects, clue, report);
        Part *material = find_part(&survey->materials, clue->material_name ? clue->material_name : "", report);
        if (!object || !material)
            return false;
        count_pixel(object, comparison, i);
        count_pixel(material, comparison, i);
        clue->object = object;
        clue->material = material;
    }
    return true;
}

static void rank_parts(const PartList *list, WorstParts *worst)
{
    for (size_t i = 0; i < list->parts.count; i++) {
        Part *part = list->parts.items[i];
        part->mean_error /= max_double(1, (double)(part->failed - part->unreadable));
        size_t rank = worst->count;
        while (rank > 0 && part->failed > worst->items[rank - 1].failed)
            rank--;
        if (!part->failed || rank == WORST_COUNT)
            continue;
        worst->count += worst->count < WORST_COUNT;
        memmove(&worst->items[rank + 1], &worst->items[rank], (worst->count - 1 - rank) * sizeof *part);
        worst->items[rank] = *part;
    }
}

bool survey_take(Survey *survey, Comparison *comparison, Camera *camera, Report *report)
{
    survey->clues = memory_alloc(comparison_size(comparison), sizeof *survey->clues, report);
    ClueWatch watch = {survey->clues, (size_t)comparison->width, camera->frame.shot.world->climate};
    Rect whole = {0, 0, comparison->width, comparison->height};
    if (!survey->clues || !inspect_window(camera, whole, note_fragment, &watch, report) ||
        !count_pixels(survey, comparison, report))
        return false;
    rank_parts(&survey->objects, &comparison->objects);
    rank_parts(&survey->materials, &comparison->materials);
    for (WorstPixel *pixel = comparison->pixels; pixel < comparison->pixels + comparison->pixel_count; pixel++) {
        const Clue *clue = &survey->clues[pixel->y * comparison->width + pixel->x];
        memcpy(pixel->object, clue->object->name, PART_NAME_SIZE);
        memcpy(pixel->material, clue->material->name, PART_NAME_SIZE);
    }
    return true;
}

static void free_parts(PartList *list)
{
    name_map_free(&list->by_name);
    for (size_t i = 0; i < list->parts.count; i++)
        memory_free(list->parts.items[i]);
    ARRAY_FREE(list->parts);
}

void survey_free(Survey *survey)
{
    memory_free(survey->clues);
    free_parts(&survey->objects);
    free_parts(&survey->materials);
}
