// Reads the lines of [vary].
#include "vary/vary.h"

#include "base/calendar.h"
#include "io/keys/named_cameras.h"
#include "io/scene/scene_keys.h"
#include "io/text/text.h"
#include "vary/trial.h"

#include <stdio.h>
#include <string.h>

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

bool vary_read(VariedKeys *keys, const DrawSection *section, const Scene *scene, const KeyContext *context,
               Report *report)
{
    Reading reading = {keys, .earlier = memory_alloc(section->lines.count, sizeof(size_t), report)};
    bool ok = reading.earlier && read_lines(&reading, section, &scene->settings, report);
    name_map_free(&reading.last_by_name);
    memory_free(reading.earlier);
    close_gaps(keys);
    return ok && vary_try(keys, scene, context, report) &&
           vary_try_together(keys, scene, context, section->place, report);
}

void vary_free(VariedKeys *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        free_key(&keys->items[i]);
    ARRAY_FREE(*keys);
}
