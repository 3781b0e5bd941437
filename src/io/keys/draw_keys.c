#include "io/keys/draw_keys.h"

#include "base/limits.h"
#include "io/text/text.h"

#include <stdio.h>
#include <string.h>

// ---- Keys -----------------------------------------------------------------------------------------------------------

const char *const VARIED_TIME_PARTS[] = {"environment.date", "environment.time_of_day", NULL};

bool vary_key_find(char *path, VariedKind *kind, KeyUse *use, const char **name, Report *report)
{
    int part = text_find_name(VARIED_TIME_PARTS, path);
    *kind = (VariedKind)(part + 1);
    if (part >= 0)
        return key_find(section_find("environment", report), "time", use, report);
    for (const char *const *full = VARIED_TIME_PARTS; *full; full++)
        if (text_equal_fold(path, strchr(*full, '.') + 1))
            return FAIL(report, BOLO_ERROR_INPUT, "'%s' is not SECTION.KEY; did you mean '%s'?", path, *full);
    if (!key_parse_path(path, use, name, report))
        return false;
    const char *section = use->section->name;
    return (strcmp(section, "scene") != 0 && strcmp(section, "matrices") != 0) ||
           FAIL(report, BOLO_ERROR_INPUT, "[%s] says how the file is read, so its keys cannot vary", section);
}

enum { FOR_SCATTER = 1, FOR_ROW = 2, FOR_COPIES = 3, FOR_CAMERA = 4, FOR_ALL = 7 };

typedef struct ScatterName {
    const char *name;
    unsigned users;
} ScatterName;

// clang-format off
static const ScatterName SCATTER_NAMES[SCATTER_KEYS] = {
    [SCATTER_OBJECT]          = {"object",          FOR_COPIES},
    [SCATTER_COUNT]           = {"count",           FOR_COPIES},
    [SCATTER_AREA]            = {"area",            FOR_ALL},
    [SCATTER_ROAD]            = {"road",            FOR_ALL},
    [SCATTER_ALONG]           = {"along",           FOR_ALL},
    [SCATTER_LANES]           = {"lanes",           FOR_ALL},
    [SCATTER_TRAFFIC]         = {"traffic",         FOR_ALL},
    [SCATTER_OFFSET]          = {"offset",          FOR_ALL},
    [SCATTER_IN_VIEW]         = {"in_view",         FOR_SCATTER},
    [SCATTER_GROUND]          = {"ground",          FOR_ALL},
    [SCATTER_HEADING]         = {"heading",         FOR_ALL},
    [SCATTER_TURN]            = {"turn",            FOR_ALL},
    [SCATTER_HEIGHT]          = {"height",          FOR_ALL},
    [SCATTER_GAP]             = {"gap",             FOR_ALL},
    [SCATTER_IGNORE]          = {"ignore",          FOR_ALL},
    [SCATTER_KEEP_ORIGINAL]   = {"keep_original",   FOR_COPIES},
    [SCATTER_SCALE]           = {"scale",           FOR_COPIES},
    [SCATTER_ANIMATION_PHASE] = {"animation_phase", FOR_COPIES},
    [SCATTER_PITCH]           = {"pitch",           FOR_CAMERA},
    [SCATTER_ROLL]            = {"roll",            FOR_CAMERA},
    [SCATTER_TARGET]          = {"target",          FOR_CAMERA},
    [SCATTER_DISTANCE]        = {"distance",        FOR_CAMERA},
    [SCATTER_AZIMUTH]         = {"azimuth",         FOR_CAMERA},
    [SCATTER_ELEVATION]       = {"elevation",       FOR_CAMERA},
    [SCATTER_SPACING]         = {"spacing",         FOR_COPIES},
    [SCATTER_FILL]            = {"fill",            FOR_COPIES},
    [SCATTER_SIDE]            = {"side",            FOR_ALL},
    [SCATTER_SHIFT]           = {"shift",           FOR_COPIES},
    [SCATTER_GROUP]           = {"group",           FOR_COPIES},
    [SCATTER_MOUNTED_ON]      = {"mounted_on",      FOR_COPIES},
    [SCATTER_SEED]            = {"seed",            FOR_ROW},
    [SCATTER_PLANT]           = {"plant",           FOR_ROW},
    [SCATTER_SPEED]           = {"speed",           FOR_SCATTER | FOR_CAMERA},
};
// clang-format on

const char *scatter_key_name(size_t key)
{
    return SCATTER_NAMES[key].name;
}

bool is_camera_scatter(const char *section_name)
{
    return strcmp(section_name, "camera") == 0;
}

static bool refuse_user(const char *name, unsigned users, unsigned user, Report *report)
{
    return FAIL(report, BOLO_ERROR_INPUT, "%s is %s", name,
                user == FOR_CAMERA    ? "not for [scatter camera]"
                : users == FOR_CAMERA ? "only for [scatter camera]"
                : users == FOR_ROW    ? "only for a [row]"
                                      : "not for a [row], which stands still and is placed before any camera");
}

static bool take_object_key(const char *name, KeyUse use, size_t *key, Report *report)
{
    *key = use.key->fields == OBJECT_HEAT_0 ? SCATTER_HEAT_0 + (size_t)use.source : SCATTER_KEYS;
    return !(use.key->fields & (OBJECT_INSTANCES | OBJECT_PATH)) ||
           FAIL(report, BOLO_ERROR_INPUT, "copies stand where they are put, so they take no %s", name);
}

bool scatter_key_find(const DrawSection *section, const char *name, size_t *key, KeyUse *use, Report *report)
{
    unsigned user = is_camera_scatter(section->name) ? FOR_CAMERA : section->is_row ? FOR_ROW : FOR_SCATTER;
    Suggestion suggestion = {.wrong = name};
    for (*key = 0; *key < COUNT_OF(SCATTER_NAMES); ++*key) {
        const ScatterName *own = &SCATTER_NAMES[*key];
        if (own->name && text_equal_fold(own->name, name))
            return own->users & user || refuse_user(name, own->users, user, report);
        if (own->users & user)
            suggestion_offer(&suggestion, own->name);
    }
    const Section *object = section_find("object", report);
    if (user != FOR_CAMERA && key_find(object, name, use, report))
        return take_object_key(name, *use, key, report);
    KeyName names[64]; // which the suggestion borrows
    for (size_t i = 0; user != FOR_CAMERA && i < object->key_count && i < COUNT_OF(names); i++) {
        names[i] = key_name((KeyUse){object, &object->keys[i], 0});
        suggestion_offer(&suggestion, names[i].text);
    }
    return FAIL(report, BOLO_ERROR_INPUT, "unknown key '%.200s' in [%s]%s", name, draw_section_kind(section),
                suggestion_hint(&suggestion));
}

// ---- Sections -------------------------------------------------------------------------------------------------------

typedef enum SectionKind { SECTION_NONE = -1, SECTION_VARY, SECTION_SCATTER, SECTION_ROW } SectionKind;

// By the first word of `text`, whose length with the blanks before it goes to *length.
static SectionKind kind_of(const char *text, size_t *length)
{
    char word[16];
    size_t start = strspn(text, " \t");
    *length = start + strcspn(text + start, " \t.");
    snprintf(word, sizeof word, "%.*s", (int)(*length - start), text + start);
    return (SectionKind)text_find_name(DRAW_SECTION_NAMES, word);
}

bool is_draw_section(const char *text)
{
    size_t length;
    return kind_of(text, &length) != SECTION_NONE;
}

static void free_line(const DrawLine *line)
{
    memory_free(line->key);
    memory_free(line->value);
    memory_free(line->place);
    memory_free(line->folder);
}

static void destroy(void *self)
{
    DrawSections *all = self;
    for (size_t i = 0; i < all->sections.count; i++) {
        DrawSection *section = &all->sections.items[i];
        for (size_t k = 0; k < section->lines.count; k++)
            free_line(&section->lines.items[k]);
        ARRAY_FREE(section->lines);
        memory_free(section->name);
        memory_free(section->place);
    }
    ARRAY_FREE(all->sections);
    memory_free(all);
}

static DrawSection *find_section(const DrawSections *all, const char *name)
{
    for (size_t i = 0; all && i < all->sections.count; i++)
        if (strcmp(all->sections.items[i].name, name) == 0)
            return &all->sections.items[i];
    return NULL;
}

bool draw_sections_pose_camera(const DrawSections *all)
{
    const DrawSection *vary = find_section(all, "");
    for (size_t i = 0; vary && i < vary->lines.count; i++)
        if (text_equal_fold(vary->lines.items[i].key, "camera.position"))
            return true;
    return find_section(all, "camera") != NULL;
}

static DrawSection *add_section(DrawSections **all, const char *name, bool is_row, const char *place, Report *report)
{
    if (!*all) {
        *all = memory_alloc(1, sizeof **all, report);
        if (!*all)
            return NULL;
        shared_init(&(*all)->shared, destroy);
    }
    DrawSection section = {
        .name = memory_copy_text(name, report), .is_row = is_row, .place = memory_copy_text(place, report)};
    if (section.name && section.place && ARRAY_PUSH((*all)->sections, section, report))
        return &(*all)->sections.items[(*all)->sections.count - 1];
    memory_free(section.name);
    memory_free(section.place);
    return NULL;
}

// `section` is the one that has the name already, or NULL.
static bool check_name(const DrawSection *section, const char *name, bool is_row, Report *report)
{
    if (!*name)
        return FAIL(report, BOLO_ERROR_INPUT, "%s",
                    is_row ? "[row] needs a name, as in 'row lamps'" : "[scatter] needs a name, as in 'scatter cars'");
    if (is_row && is_camera_scatter(name))
        return FAIL(report, BOLO_ERROR_INPUT, "only a [scatter] places the camera");
    return !section || section->is_row == is_row ||
           FAIL(report, BOLO_ERROR_INPUT, "a [scatter] and a [row] cannot share the name '%.200s'", name);
}

static DrawSection *open_section(DrawSections **all, char *heading, bool may_exist, const char *place, Report *report)
{
    size_t length;
    SectionKind kind = kind_of(heading, &length);
    bool is_scatter = kind != SECTION_VARY, is_row = kind == SECTION_ROW;
    const char *name = text_unquote(heading + length + (heading[length] != 0));
    DrawSection *section = find_section(*all, name);
    if (is_scatter && !check_name(section, name, is_row, report))
        return NULL;
    if (section && section->is_inherited) {
        section->is_inherited = false;
        return section;
    }
    if (!is_scatter && *name)
        report_error(report, BOLO_ERROR_INPUT, "[vary] takes no name, but has '%.200s'", name);
    else if (is_scatter && section && !may_exist)
        report_error(report, BOLO_ERROR_INPUT, "[%s %.200s] is given twice", DRAW_SECTION_NAMES[kind], name);
    else if (!section && *all && (*all)->sections.count == LIMIT_DRAW_SECTIONS)
        report_error(report, BOLO_ERROR_LIMIT, "past the limit of %d [vary], [scatter] and [row] sections",
                     LIMIT_DRAW_SECTIONS);
    else
        return section ? section : add_section(all, name, is_row, place, report);
    return NULL;
}

DrawSection *draw_section_begin(DrawSections **all, char *heading, const char *place, Report *report)
{
    return open_section(all, heading, false, place, report);
}

static bool check_key(const DrawSection *section, const char *key, DrawLine *line, Report *report)
{
    KeyUse use;
    if (*section->name) {
        size_t found;
        bool ok = scatter_key_find(section, key, &found, &use, report);
        line->key_name = ok && found == SCATTER_KEYS ? use.key->name : NULL;
        return ok;
    }
    char *path = memory_copy_text(key, report);
    bool ok = path && vary_key_find(path, &(VariedKind){VARIED_KEY}, &use, &(const char *){""}, report);
    memory_free(path);
    if (ok)
        *line = (DrawLine){.section_name = use.section->name, .key_name = use.key->name};
    return ok;
}

bool draw_section_add_line(DrawSection *section, const char *key, const char *value, const char *place, Report *report)
{
    DrawLine line = {0};
    if (!check_key(section, key, &line, report))
        return false;
    line.key = memory_copy_text(key, report);
    line.value = memory_copy_text(value, report);
    line.place = memory_copy_text(place, report);
    if (line.key && line.value && line.place && ARRAY_PUSH(section->lines, line, report))
        return true;
    free_line(&line);
    return false;
}

bool draw_sections_inherit(DrawSections *all, const char *folder, Report *report)
{
    for (size_t i = 0; all && i < all->sections.count; i++) {
        DrawSection *section = &all->sections.items[i];
        section->is_inherited = true;
        for (size_t k = 0; k < section->lines.count; k++) {
            DrawLine *line = &section->lines.items[k];
            if (line->depth++ == 0 && !(line->folder = memory_copy_text(folder, report)))
                return false;
        }
    }
    return true;
}

bool draw_sections_override(DrawSections **all, char *path, const char *value, const char *place, Report *report)
{
    size_t length;
    char *dot = kind_of(path, &length) == SECTION_VARY ? strchr(path, '.') : key_path_dot(path);
    if (!dot)
        return FAIL(report, BOLO_ERROR_INPUT, "'%.200s' names no key, as vary.camera.fov and 'scatter cars.count' do",
                    path);
    *dot = '\0';
    DrawSection *section = open_section(all, path, true, place, report);
    if (!section || !draw_section_add_line(section, text_trim(dot + 1), value, place, report))
        return false;
    section->lines.items[section->lines.count - 1].is_override = true;
    return true;
}
