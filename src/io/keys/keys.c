// Finds sections and keys by name.
#include "io/keys/keys.h"

#include "io/text/text.h"

#include <stdio.h>
#include <string.h>

const char *const DRAW_SECTION_NAMES[] = {"vary", "scatter", "row", NULL};

KeyName key_name(KeyUse use)
{
    KeyName name;
    if (use.key->source_stride)
        snprintf(name.text, sizeof name.text, "%s.%d", use.key->name, use.source);
    else
        snprintf(name.text, sizeof name.text, "%s", use.key->name);
    return name;
}

const Section *section_find(const char *name, Report *report)
{
    for (const Section *section = SECTIONS; section->name; section++)
        if (text_equal_fold(section->name, name))
            return section;

    if (text_find_name(DRAW_SECTION_NAMES, name) >= 0) {
        report_error(report, BOLO_ERROR_INPUT, "the keys of [%.200s] can only be set as the scene is loaded", name);
        return NULL;
    }
    Suggestion suggestion = {.wrong = name};
    for (const Section *section = SECTIONS; section->name; section++)
        suggestion_offer(&suggestion, section->name);
    suggestion_offer_all(&suggestion, DRAW_SECTION_NAMES);
    report_error(report, BOLO_ERROR_INPUT, "unknown section '%.200s'%s", name, suggestion_hint(&suggestion));
    return NULL;
}

static const Key *find_in(const Section *section, const char *name)
{
    for (const Key *key = section->keys; key < section->keys + section->key_count; key++)
        if (text_equal_fold(key->name, name))
            return key;
    return NULL;
}

static bool refuse_unknown_key(const Section *section, const char *name, const char *stem, Report *report)
{
    Suggestion suggestion = {.wrong = stem};
    for (size_t i = 0; i < section->key_count; i++)
        suggestion_offer(&suggestion, section->keys[i].name);
    const Section *other = SECTIONS;
    while (other->name && (other->keys == section->keys || !find_in(other, stem)))
        other++;
    if (other->name)
        return FAIL(report, BOLO_ERROR_INPUT, "unknown key '%.200s' in [%s], though [%s] has one%s", name,
                    section->name, other->name, suggestion_hint(&suggestion));
    return FAIL(report, BOLO_ERROR_INPUT, "unknown key '%.200s' in [%s]%s", name, section->name,
                suggestion_hint(&suggestion));
}

bool key_find(const Section *section, const char *name, KeyUse *use, Report *report)
{
    KeyName stem;
    const char *suffix = name + strcspn(name, ".");
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)(suffix - name), name);
    const Key *key = find_in(section, stem.text);
    if (!key || (*suffix && !key->source_stride))
        return refuse_unknown_key(section, name, stem.text, report);
    if (section->target == TARGET_CLASS && key->fields == OBJECT_CLASS)
        return FAIL(report, BOLO_ERROR_INPUT, "class: a class cannot belong to another class");

    *use = (KeyUse){section, key, 0};
    if (!key->source_stride)
        return true;
    if (strlen(suffix) != 2 || suffix[1] < '0' || suffix[1] >= '0' + BOLO_HEAT_SOURCES)
        return FAIL(report, BOLO_ERROR_INPUT, "%.200s: the heat source must be 0 to %d, as in %s.0", name,
                    BOLO_HEAT_SOURCES - 1, key->name);
    use->source = suffix[1] - '0';
    return true;
}

const Section *section_parse_heading(char *heading, const char **name, Report *report)
{
    heading = text_trim(heading);
    char *rest = heading + strcspn(heading, " \t.");
    if (*rest)
        *rest++ = '\0';
    *name = text_unquote(rest);
    const Section *section = section_find(heading, report);
    if (!section || section->is_of_camera || section_takes_name(section) == (**name != 0))
        return section;
    if (**name)
        report_error(report, BOLO_ERROR_INPUT, "[%s] takes no name, but has '%.200s'", section->name, *name);
    else
        report_error(report, BOLO_ERROR_INPUT, "[%s] needs a name, as in '%s %s'", section->name, section->name,
                     section->target == TARGET_MATERIAL ? "window*"
                     : section->target == TARGET_ROAD   ? "main"
                                                        : "truck");
    return NULL;
}

char *key_path_dot(char *path)
{
    // A name may hold dots, so the key starts after the last one that does not lead to a heat source.
    char *dot = strrchr(path, '.');
    if (dot && dot[1] && strchr("-0123456789", dot[1])) {
        char *earlier = memrchr(path, '.', (size_t)(dot - path));
        dot = earlier ? earlier : dot;
    }
    return dot;
}

bool key_parse_path(char *path, KeyUse *use, const char **name, Report *report)
{
    char *dot = key_path_dot(path);
    if (!dot)
        return FAIL(report, BOLO_ERROR_INPUT, "'%.200s' is not SECTION.KEY, such as camera.fov or 'object truck.scale'",
                    path);
    *dot = '\0';
    const Section *section = section_parse_heading(path, name, report);
    return section && key_find(section, text_trim(dot + 1), use, report);
}

Fields key_idle_bit(const Key *key)
{
    Fields bit = 1;
    for (const Section *section = SECTIONS; key->idle && section->name; section++) {
        for (const Key *other = section->keys; other < section->keys + section->key_count; other++) {
            if (other == key)
                return bit;
            bit <<= other->idle != NULL;
        }
    }
    return 0;
}
