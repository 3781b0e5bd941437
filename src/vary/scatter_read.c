// Reads and checks the keys of a [scatter] section.
#include "vary/scatter.h"

#include "io/scene/scene_keys.h"
#include "io/text/text.h"

#include <string.h>

typedef struct KeyRow {
    ScatterKey needs; // a key without which it means nothing; SCATTER_OBJECT for none
    Domain domain;    // with a count of 0 for a key that is not drawn
} KeyRow;

static const char *const HEADINGS[] = {"road", "random", NULL};

// clang-format off
#define NAMES             {UNIT_TEXT, .count = 1}
#define NUMBER(low, high) {UNIT_REAL, {low, high}, .count = 1}

static const KeyRow ROWS[SCATTER_HEAT_0] = {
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
    [SCATTER_DISTANCE]        = {SCATTER_TARGET, NUMBER(0.001, 1e6)},
    [SCATTER_AZIMUTH]         = {SCATTER_DISTANCE, NUMBER(-720, 720)},
    [SCATTER_ELEVATION]       = {SCATTER_DISTANCE, NUMBER(-90, 90)},
};
// clang-format on

static bool sort_lines(Scatter *scatter, Report *report)
{
    for (size_t i = 0; i < scatter->section->lines.count; i++) {
        const DrawLine *line = &scatter->section->lines.items[i];
        size_t key;
        KeyUse heat;
        if (!scatter_key_find(scatter->section->name, line->key, &key, &heat, report))
            return FAIL_AT(report, "%s", line->place);
        if (key >= SCATTER_HEAT_0)
            scatter->heat[heat.source] = heat;
        if (scatter->lines[key] && !draw_line_replaces(line, scatter->lines[key]))
            return FAIL(report, BOLO_ERROR_INPUT, "%s%s sets the same thing as %s above; keep one", line->place,
                        line->key, scatter->lines[key]->key);
        scatter->lines[key] = line;
    }
    return true;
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

static bool check_object(const Scene *scene, const char *name, Report *report)
{
    return scene_find_object(scene, name) || refuse_unknown_object(scene, name, report);
}

static bool check_original(const Scene *scene, const char *name, Report *report)
{
    if (!check_object(scene, name, report))
        return false;
    const ObjectSpec *spec = &scene_find_object(scene, name)->merged;
    return !spec->instances || FAIL(report, BOLO_ERROR_INPUT, "'%s' has instances, so it cannot be scattered", name);
}

static bool check_road(const Scene *scene, const char *name, Report *report)
{
    if (scene_find_road(scene, name))
        return true;
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < scene->roads.count; i++)
        suggestion_offer(&suggestion, scene->roads.items[i].name);
    return FAIL(report, BOLO_ERROR_INPUT, "there is no road named '%.200s'%s", name, suggestion_hint(&suggestion));
}

static bool check_names(const Distribution *names, bool (*check)(const Scene *, const char *, Report *),
                        const Scene *scene, Report *report)
{
    for (size_t i = 0; i < names->alternatives.count; i++)
        if (!check(scene, names->alternatives.items[i].text, report))
            return false;
    return true;
}

// A list of names reads as a choice of them does.
static bool read_overlooked(Scatter *scatter, const char *text, const Scene *scene, Report *report)
{
    Distribution *names = &scatter->values[SCATTER_IGNORE];
    if (!distribution_read_list(names, text, report) || !check_names(names, check_object, scene, report))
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

static bool read_fixed_key(Scatter *scatter, size_t key, const char *text, const Scene *scene, Report *report)
{
    static const char *const GROUNDS[] = {"land", "off_road", "water", "any", NULL};
    double number;
    int choice;
    switch (key) {
    case SCATTER_AREA:
        return read_area(text, &scatter->area, report);
    case SCATTER_ALONG:
        return read_switch(text, "lanes", "verges", &scatter->on_verges, report);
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
        return value_read_numbers(text, 2, false, (Range){0, 1e6}, scatter->in_view, report) &&
               (scatter->in_view[0] < scatter->in_view[1] ||
                FAIL(report, BOLO_ERROR_INPUT, "the nearer distance must come first"));
    case SCATTER_GROUND:
        if (!value_read_choice(text, GROUNDS, &choice, report))
            return false;
        scatter->ground = (Ground)choice;
        return true;
    case SCATTER_GAP:
        return value_read_numbers(text, 1, false, (Range){0, 1e6}, &scatter->gap, report);
    default:
        return read_overlooked(scatter, text, scene, report);
    }
}

static bool read_key(Scatter *scatter, size_t key, const char *text, const Scene *scene, Report *report)
{
    static const char *const NONE[] = {"none", NULL};
    Distribution *value = &scatter->values[key];
    if (key >= SCATTER_HEAT_0) {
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
        return check_names(value, key == SCATTER_ROAD ? check_road : check_original, scene, report);
    return key != SCATTER_HEADING || scatter->lines[SCATTER_ROAD] ||
           !scatter_can_draw(scatter, SCATTER_HEADING, "road") ||
           FAIL(report, BOLO_ERROR_INPUT, "there is no road to follow; give one, as in 'road = main'");
}

static bool check_placing(const Scatter *scatter, Report *report)
{
    const DrawLine *const *given = scatter->lines;
    bool has_site = given[SCATTER_AREA] || given[SCATTER_ROAD] || given[SCATTER_IN_VIEW];
    if (given[SCATTER_DISTANCE] && (has_site || given[SCATTER_HEIGHT]))
        return FAIL(report, BOLO_ERROR_INPUT, "has a distance from its target, so it takes no area, road or height");
    if (given[SCATTER_TARGET] && given[SCATTER_HEADING])
        return FAIL(report, BOLO_ERROR_INPUT, "looks at its target, so it takes no heading; turn leads off it");
    return has_site || given[SCATTER_DISTANCE] ||
           FAIL(report, BOLO_ERROR_INPUT, "needs an area, a road or %s",
                scatter->is_camera ? "a target and a distance" : "in_view");
}

static bool fill_in_defaults(Scatter *scatter, const Scene *scene, Report *report)
{
    const char *name = scatter->section->name;
    if (!scatter->lines[SCATTER_GROUND])
        scatter->ground = scatter->on_verges                 ? GROUND_OFF_ROAD
                          : scatter->lines[SCATTER_DISTANCE] ? GROUND_ANY
                                                             : GROUND_LAND;
    if (scatter->is_camera)
        return true;
    if (!scatter->lines[SCATTER_OBJECT] && !scene_find_object(scene, name))
        return FAIL(report, BOLO_ERROR_INPUT, "needs an object to copy, as in 'object = truck'");
    return (scatter->lines[SCATTER_OBJECT] || read_key(scatter, SCATTER_OBJECT, name, scene, report)) &&
           (scatter->lines[SCATTER_COUNT] || read_key(scatter, SCATTER_COUNT, "1", scene, report));
}

bool scatter_read(Scatter *scatter, const DrawSection *section, const Scene *scene, Report *report)
{
    scatter->section = section;
    scatter->is_camera = is_camera_scatter(section->name);
    scatter->gap = scatter->is_camera ? 1 : 0.5;
    if (!sort_lines(scatter, report))
        return false;
    for (size_t key = 0; key < SCATTER_KEYS; key++) {
        const DrawLine *line = scatter->lines[key];
        if (line && !read_key(scatter, key, line->value, scene, report))
            return FAIL_AT(report, "%s%s: ", line->place, line->key);
    }
    return (fill_in_defaults(scatter, scene, report) && check_placing(scatter, report)) ||
           FAIL_AT(report, "%s[scatter %s] ", section->place, section->name);
}

void scatter_free(Scatter *scatter)
{
    for (size_t key = 0; key < SCATTER_KEYS; key++)
        distribution_free(&scatter->values[key]);
    ARRAY_FREE(scatter->area);
    name_map_free(&scatter->overlooked);
}

bool scatter_can_draw(const Scatter *scatter, ScatterKey key, const char *name)
{
    const Distribution *names = &scatter->values[key];
    for (size_t i = 0; i < names->alternatives.count; i++)
        if (names->alternatives.items[i].text && strcmp(names->alternatives.items[i].text, name) == 0)
            return true;
    return false;
}
