// Reads and checks the keys of a [scatter] or [row] section.
#include "vary/scatter.h"

#include "io/scene/scene_keys.h"
#include "io/text/text.h"
#include "vary/planting.h"

#include <string.h>

typedef struct KeyRow {
    ScatterKey needs; // a key without which it means nothing; SCATTER_OBJECT for none
    Domain domain;    // with a count of 0 for a key that is not drawn
} KeyRow;

static const char *const HEADINGS[] = {"road", "random", "toward", "away", NULL};

// Metres from the camera, for `in_view = true`.
#define FARTHEST_IN_VIEW 1000.0

// clang-format off
#define NAMES             {UNIT_TEXT, .count = 1}
#define NUMBER(low, high) {UNIT_REAL, {low, high}, .count = 1}

static const KeyRow ROWS[SCATTER_KEYS] = {
    [SCATTER_OBJECT]          = {.domain = NAMES},
    [SCATTER_COUNT]           = {.domain = {UNIT_WHOLE, {0, LAST_DATASET_ID}, .count = 1}},
    [SCATTER_ROAD]            = {.domain = NAMES},
    [SCATTER_ALONG]           = {.needs = SCATTER_ROAD},
    [SCATTER_LANES]           = {.needs = SCATTER_ROAD},
    [SCATTER_TRAFFIC]         = {.needs = SCATTER_ROAD},
    [SCATTER_OFFSET]          = {SCATTER_ROAD, NUMBER(-1e4, 1e4)},
    [SCATTER_HEADING]         = {.domain = {UNIT_REAL, {-720, 720}, .count = 1, .words = HEADINGS}},
    [SCATTER_TURN]            = {.domain = NUMBER(-720, 720)},
    [SCATTER_HEIGHT]          = {.domain = NUMBER(-1e6, 1e6)},
    [SCATTER_SCALE]           = {.domain = NUMBER(0.001, 1000)},
    [SCATTER_ANIMATION_PHASE] = {.domain = NUMBER(0, 1)},
    [SCATTER_PITCH]           = {.domain = NUMBER(-90, 90)},
    [SCATTER_ROLL]            = {.domain = NUMBER(-720, 720)},
    [SCATTER_TARGET]          = {.domain = NAMES},
    [SCATTER_DISTANCE]        = {.domain = NUMBER(0.001, 1e6)},
    [SCATTER_AZIMUTH]         = {.domain = NUMBER(-720, 720)},
    [SCATTER_ELEVATION]       = {.domain = NUMBER(-90, 90)},
    [SCATTER_FILL]            = {.domain = NUMBER(0, 1)},
    [SCATTER_SIDE]            = {.needs = SCATTER_ROAD},
    [SCATTER_SHIFT]           = {.domain = NUMBER(-1e4, 1e4)},
    [SCATTER_GROUP]           = {.domain = {UNIT_WHOLE, {1, 1000}, .count = 1}},
    [SCATTER_PLANT]           = {.domain = NAMES},
    [SCATTER_SPEED]           = {.domain = NUMBER(0, LIMIT_TRAVEL_SPEED)},
};
// clang-format on

static bool sort_lines(Scatter *scatter, const KeyContext *context, Report *report)
{
    for (size_t i = 0; i < scatter->section->lines.count; i++) {
        const DrawLine *line = &scatter->section->lines.items[i];
        size_t key;
        KeyUse use;
        if (!scatter_key_find(scatter->section, line->key, &key, &use, report))
            return FAIL_AT(report, "%s", line->place);
        if (key == SCATTER_KEYS) {
            if (!copy_keys_add(&scatter->copy_keys, line, use, context, report))
                return false;
            continue;
        }
        if (key == SCATTER_OBJECT) // else the models of a base would hide the one that is asked for
            copy_keys_drop_replaced(&scatter->copy_keys, line, OBJECT_MODEL);
        if (is_heat_key(key))
            scatter->heat[use.source] = use;
        if (scatter->lines[key] && !draw_line_replaces(line, scatter->lines[key]))
            return refuse_repeated_line(line, scatter->lines[key], report);
        scatter->lines[key] = line;
    }
    return true;
}

// Beside a `model`, a `scale` that is not drawn says what the file's units are, so it is the object's own: signatures
// and feet are measured by it, and riders do not grow with it.
static bool take_model_scale(Scatter *scatter, const KeyContext *context, Report *report)
{
    const DrawLine *line = scatter->lines[SCATTER_SCALE];
    if (!line || !copy_keys_set(&scatter->copy_keys, OBJECT_MODEL) || !strspn(line->value, "+-.0123456789"))
        return true;
    scatter->lines[SCATTER_SCALE] = NULL;
    KeyUse use;
    return key_find(section_find("object", report), line->key, &use, report) &&
           copy_keys_add(&scatter->copy_keys, line, use, context, report);
}

// Two points are a rectangle's opposite corners.
static bool read_area(const char *text, Numbers *area, Report *report)
{
    if (!value_read_points(text, LENGTH_RANGE, area, report) || !ARRAY_RESERVE(*area, 8, report))
        return false;
    double *xy = area->items, twice_size = 0;
    if (area->count == 4) {
        const double corners[] = {xy[0], xy[1], xy[2], xy[1], xy[2], xy[3], xy[0], xy[3]};
        memcpy(xy, corners, sizeof corners);
        area->count = COUNT_OF(corners);
    }
    for (size_t i = 2; i + 2 < area->count; i += 2)
        twice_size += fabs((xy[i] - xy[0]) * (xy[i + 3] - xy[1]) - (xy[i + 2] - xy[0]) * (xy[i + 1] - xy[1]));
    return twice_size > 0 || FAIL(report, BOLO_ERROR_INPUT, "its points lie on one line");
}

// A list of names reads as a choice of them does.
static bool read_overlooked(Scatter *scatter, const char *text, const Scene *scene, Report *report)
{
    Distribution *names = &scatter->values[SCATTER_IGNORE];
    if (!distribution_read_list(names, text, report) || !scatter_resolve_names(names, SCATTER_IGNORE, scene, report))
        return false;
    for (size_t i = 0; i < names->alternatives.count; i++) {
        const char *name = names->alternatives.items[i].text;
        if (!name_map_find(&scatter->overlooked, name) && !name_map_insert(&scatter->overlooked, name, names, report))
            return false;
    }
    return true;
}

static bool read_switch(const char *text, const char *off, const char *on, bool *is_on, Report *report)
{
    int choice = 0;
    bool ok = value_read_choice(text, (const char *const[]){off, on, NULL}, &choice, report);
    *is_on = choice;
    return ok;
}

static bool read_in_view(Scatter *scatter, const char *text, Report *report)
{
    scatter->fills_view = text_equal_fold(text, "true");
    scatter->in_view[1] = FARTHEST_IN_VIEW;
    return scatter->fills_view || (value_read_numbers(text, 2, false, (Range){0, 1e6}, scatter->in_view, report) &&
                                   (scatter->in_view[0] < scatter->in_view[1] ||
                                    FAIL(report, BOLO_ERROR_INPUT, "the nearer distance must come first")));
}

// Rows are placed before all scatters, and otherwise sections go in order.
static bool check_mount(const Scatter *scatter, const char *name, const Scene *scene, Report *report)
{
    Kin kin = kin_named(scene, name);
    if (!kin.section)
        return kin.original || refuse_unknown_object(scene, name, report);
    const DrawSection *mount = &scene->draw_sections->sections.items[kin.section - 1];
    return (mount->is_row == scatter->section->is_row ? kin.section < scatter->number : mount->is_row) ||
           FAIL(report, BOLO_ERROR_INPUT, "[%s %s] is not placed before this", draw_section_kind(mount), name);
}

static bool read_word(Scatter *scatter, size_t key, const char *text, Report *report)
{
    static const char *const GROUNDS[] = {"land", "off_road", "water", "any", "paved", NULL};
    static const char *const ALONGS[] = {"lanes", "verges", "pavements", "bays", NULL};
    static const char *const SIDES[] = {"both", "left", "right", NULL};
    int choice = 0;
    bool ok = value_read_choice(text,
                                key == SCATTER_GROUND  ? GROUNDS
                                : key == SCATTER_ALONG ? ALONGS
                                                       : SIDES,
                                &choice, report);
    if (key == SCATTER_GROUND)
        scatter->ground = (Ground)choice;
    else if (key == SCATTER_ALONG)
        scatter->along = (Along)choice;
    else
        scatter->side = (Side)choice;
    return ok;
}

static bool read_fixed_key(Scatter *scatter, size_t key, const char *text, const Scene *scene, Report *report)
{
    double number;
    switch (key) {
    case SCATTER_AREA:
        return read_area(text, &scatter->area, report);
    case SCATTER_ALONG:
    case SCATTER_SIDE:
    case SCATTER_GROUND:
        return read_word(scatter, key, text, report);
    case SCATTER_TRAFFIC:
        return read_switch(text, "right", "left", &scatter->keeps_left, report);
    case SCATTER_KEEP_ORIGINAL:
        return read_switch(text, "false", "true", &scatter->keeps_original, report);
    case SCATTER_LANES:
        if (!value_read_numbers(text, 1, false, (Range){1, 100}, &number, report))
            return false;
        scatter->lanes = (int)number;
        return scatter->lanes == number || FAIL(report, BOLO_ERROR_INPUT, "'%s' is not a whole number", text);
    case SCATTER_IN_VIEW:
        return read_in_view(scatter, text, report);
    case SCATTER_SPACING:
        return value_read_numbers(text, 2, true, (Range){0.01, 1e6}, scatter->spacing, report);
    case SCATTER_SEED:
        return value_read_unsigned(text, &scatter->seed, report);
    case SCATTER_MOUNTED_ON:
        return check_mount(scatter, text, scene, report);
    case SCATTER_GAP:
        return value_read_numbers(text, 1, false, (Range){0, 1e6}, &scatter->gap, report);
    default:
        return read_overlooked(scatter, text, scene, report);
    }
}

static bool heads_by_road(const Distribution *headings)
{
    for (size_t i = 0; i < headings->alternatives.count; i++)
        if (headings->alternatives.items[i].text && !text_equal_fold(headings->alternatives.items[i].text, "random"))
            return true;
    return false;
}

static bool check_plant_names(const Distribution *names, Report *report)
{
    for (size_t i = 0; i < names->alternatives.count; i++)
        if (!value_read_choice(names->alternatives.items[i].text, PLANT_NAMES, &(int){0}, report))
            return false;
    return true;
}

static bool read_key(Scatter *scatter, size_t key, const char *text, const Scene *scene, Report *report)
{
    static const char *const NONE[] = {"none", NULL};
    Distribution *value = &scatter->values[key];
    if (is_heat_key(key)) {
        Domain domain = key_domain(scatter->heat[key - SCATTER_HEAT_0].key);
        domain.words = NONE;
        return distribution_read(value, text, &domain, report);
    }
    const KeyRow *row = &ROWS[key];
    if (row->needs && !scatter->lines[row->needs])
        return FAIL(report, BOLO_ERROR_INPUT, "means nothing without %s", scatter_key_name(row->needs));
    if (!row->domain.count)
        return read_fixed_key(scatter, key, text, scene, report);
    if (!distribution_read(value, text, &row->domain, report))
        return false;
    if (key == SCATTER_OBJECT || key == SCATTER_ROAD)
        return scatter_resolve_names(value, key, scene, report);
    if (key == SCATTER_PLANT)
        return check_plant_names(value, report);
    return key != SCATTER_HEADING || scatter->lines[SCATTER_ROAD] || !heads_by_road(value) ||
           FAIL(report, BOLO_ERROR_INPUT, "there is no road to follow; give one, as in 'road = main'");
}

static bool check_camera(const Scatter *scatter, Report *report)
{
    const DrawLine *const *given = scatter->lines;
    bool has_site = given[SCATTER_AREA] || given[SCATTER_ROAD];
    if (given[SCATTER_TARGET] && given[SCATTER_HEADING])
        return FAIL(report, BOLO_ERROR_INPUT, "looks at its target, so it takes no heading; turn leads off it");
    if (!scatter_orbits(scatter))
        return (!given[SCATTER_AZIMUTH] ||
                FAIL(report, BOLO_ERROR_INPUT, "has an azimuth, which means nothing without distance or elevation")) &&
               (has_site || FAIL(report, BOLO_ERROR_INPUT, "needs an area, a road or a target and a distance"));
    if (given[SCATTER_DISTANCE] && (given[SCATTER_HEIGHT] || (given[SCATTER_TARGET] && has_site)))
        return FAIL(report, BOLO_ERROR_INPUT, "has a distance from its target, so it takes no area, road or height");
    if (has_site == (given[SCATTER_TARGET] != NULL))
        return FAIL(report, BOLO_ERROR_INPUT, "needs one thing to look at: a target, or else an area or a road");
    return given[SCATTER_DISTANCE] ||
           (distribution_bounds(&scatter->values[SCATTER_ELEVATION]).low >= 1 &&
            distribution_bounds(&scatter->values[SCATTER_HEIGHT]).low > 0) ||
           FAIL(report, BOLO_ERROR_INPUT, "needs a distance, or else a height above 0 and an elevation of 1 or more");
}

static bool check_rider(const Scatter *scatter, Report *report)
{
    static const ScatterKey PLACING[] = {SCATTER_COUNT,   SCATTER_AREA, SCATTER_ROAD,   SCATTER_GROUND,
                                         SCATTER_HEADING, SCATTER_GAP,  SCATTER_IGNORE, SCATTER_SPACING,
                                         SCATTER_SHIFT,   SCATTER_GROUP};
    for (size_t i = 0; i < COUNT_OF(PLACING); i++)
        if (scatter->lines[PLACING[i]])
            return FAIL(report, BOLO_ERROR_INPUT, "goes where its mounts are, so it takes no %s",
                        scatter_key_name(PLACING[i]));
    return true;
}

static bool check_copies(const Scatter *scatter, Report *report)
{
    const DrawLine *const *given = scatter->lines;
    if (given[SCATTER_MOUNTED_ON])
        return check_rider(scatter, report);
    bool has_slots = scatter_has_slots(scatter), may_use_view = !has_slots && !scatter->section->is_row;
    if (has_slots && given[SCATTER_COUNT])
        return FAIL(report, BOLO_ERROR_INPUT, "has slots, so it takes no count; fill is the share that is taken");
    if (!has_slots && (given[SCATTER_FILL] || given[SCATTER_SHIFT]))
        return FAIL(report, BOLO_ERROR_INPUT, "has no slots to %s; give it a spacing",
                    given[SCATTER_FILL] ? "fill" : "shift");
    return given[SCATTER_AREA] || given[SCATTER_ROAD] || (may_use_view && given[SCATTER_IN_VIEW]) ||
           FAIL(report, BOLO_ERROR_INPUT, "needs an area%s", may_use_view ? ", a road or in_view" : " or a road");
}

static bool check_planting(const Scatter *scatter, const Scene *scene, Report *report)
{
    const DrawLine *refused = scatter->copy_keys.keys.count ? scatter->copy_keys.keys.items[0].line : NULL;
    for (size_t key = 0; key < SCATTER_KEYS; key++) {
        bool is_for_copies = is_heat_key(key) || key == SCATTER_OBJECT || key == SCATTER_KEEP_ORIGINAL ||
                             key == SCATTER_HEADING || key == SCATTER_TURN || key == SCATTER_HEIGHT ||
                             key == SCATTER_ANIMATION_PHASE || key == SCATTER_GROUP || key == SCATTER_MOUNTED_ON;
        refused = is_for_copies && scatter->lines[key] ? scatter->lines[key] : refused;
    }
    if (refused)
        return FAIL(report, BOLO_ERROR_INPUT, "has plants, which are no objects, so it takes no %s", refused->key);
    return (scene->landscape || FAIL(report, BOLO_ERROR_INPUT, "has plants, which need a [terrain]")) &&
           check_copies(scatter, report);
}

// Unless [vary] may give them those.
static bool check_roads(const Scatter *scatter, const Scene *scene, Report *report)
{
    size_t count = scatter->values[SCATTER_ROAD].alternatives.count;
    for (size_t i = 0; i < count; i++)
        if (scatter_road(scatter, scene, i))
            return true;
    return !count || draw_sections_vary(scene->draw_sections, "road", NULL) ||
           FAIL(report, BOLO_ERROR_INPUT, "has nothing to go along: none of its roads has %s",
                scatter->along == ALONG_BAYS ? "layout = bays" : "a pavement");
}

static void fill_in_defaults(Scatter *scatter)
{
    if (scatter->along == ALONG_BAYS && !scatter->is_camera && !scatter->lines[SCATTER_SPACING])
        scatter->spacing[0] = scatter->spacing[1] = BAY_WIDTH;
    bool has_slots = scatter_has_slots(scatter);
    scatter->fills_view |= has_slots || scatter->lines[SCATTER_MOUNTED_ON];
    if (!scatter->lines[SCATTER_GAP])
        scatter->gap = scatter->is_camera ? 1 : has_slots ? 0 : 0.5;
    if (!scatter->lines[SCATTER_GROUND])
        scatter->ground = scatter_orbits(scatter)                        ? GROUND_ANY
                          : scatter->along == ALONG_VERGES && !has_slots ? GROUND_OFF_ROAD
                                                                         : GROUND_LAND;
}

static bool find_original(Scatter *scatter, Scene *scene, const KeyContext *context, Report *report)
{
    const char *name = scatter->section->name;
    if (scatter->lines[SCATTER_OBJECT])
        return true;
    if (!scene_find_object(scene, name)) {
        if (!copy_keys_set(&scatter->copy_keys, OBJECT_MODEL | OBJECT_CLASS))
            return FAIL(report, BOLO_ERROR_INPUT,
                        "needs an object to copy, as in 'object = truck', or a model or a class");
        if (!copy_keys_add_original(&scatter->copy_keys, name, scene, context, report))
            return false;
    }
    return scatter_check_original(scene, name, report) &&
           ARRAY_PUSH(scatter->values[SCATTER_OBJECT].alternatives, (Alternative){.text = name}, report);
}

static bool find_looks(Scatter *scatter, Scene *scene, const KeyContext *context, Report *report)
{
    const Distribution *names = &scatter->values[SCATTER_OBJECT];
    CopyKeys *keys = &scatter->copy_keys;
    for (size_t i = 0; i < names->alternatives.count; i++) {
        Object *original = scene_find_object(scene, names->alternatives.items[i].text);
        if (keys->keys.count && !copy_keys_add_looks(keys, scatter->section->name, original, scene, context, report))
            return false;
        for (size_t k = 0; scatter_has_slots(scatter) && k <= keys->combinations; k++)
            object_find_foot(k ? scene->objects.items[keys->first_looks.items[i] + k - 1] : original);
    }
    return true;
}

static bool complete(Scatter *scatter, Scene *scene, const KeyContext *context, Report *report)
{
    fill_in_defaults(scatter);
    if (!check_roads(scatter, scene, report))
        return false;
    if (scatter->is_camera)
        return check_camera(scatter, report);
    if (scatter->lines[SCATTER_PLANT])
        return check_planting(scatter, scene, report);
    return find_original(scatter, scene, context, report) && check_copies(scatter, report) &&
           (scatter->lines[SCATTER_COUNT] || read_key(scatter, SCATTER_COUNT, "1", scene, report)) &&
           find_looks(scatter, scene, context, report);
}

bool scatter_read(Scatter *scatter, const DrawSection *section, Scene *scene, const KeyContext *context, Report *report)
{
    scatter->section = section;
    scatter->number = (uint16_t)(section - scene->draw_sections->sections.items + 1);
    scatter->is_camera = is_camera_scatter(section->name);
    if (!sort_lines(scatter, context, report) || !take_model_scale(scatter, context, report))
        return false;
    for (size_t key = 0; key < SCATTER_KEYS; key++) {
        const DrawLine *line = scatter->lines[key];
        if (line && !read_key(scatter, key, line->value, scene, report))
            return FAIL_AT(report, "%s%s: ", line->place, line->key);
    }
    return complete(scatter, scene, context, report) ||
           FAIL_AT(report, "%s[%s %s] ", section->place, draw_section_kind(section), section->name);
}

void scatter_free(Scatter *scatter)
{
    for (size_t key = 0; key < SCATTER_KEYS; key++)
        distribution_free(&scatter->values[key]);
    copy_keys_free(&scatter->copy_keys);
    ARRAY_FREE(scatter->area);
    name_map_free(&scatter->overlooked);
}

bool scatters_add(Scatters *scatters, const DrawSection *section, Scene *scene, const KeyContext *context,
                  Report *report)
{
    return ARRAY_PUSH(*scatters, (Scatter){0}, report) &&
           scatter_read(&scatters->items[scatters->count - 1], section, scene, context, report);
}

void scatters_free(Scatters *scatters)
{
    for (size_t i = 0; i < scatters->count; i++)
        scatter_free(&scatters->items[i]);
    ARRAY_FREE(*scatters);
}
