// The objects, roads and copies that a scatter names.
#include "vary/scatter.h"

#include "io/scene/scene_keys.h"
#include "io/text/text.h"

#include <string.h>

static bool check_object(const Scene *scene, const char *name, Report *report)
{
    return scene_find_object(scene, name) || refuse_unknown_object(scene, name, report);
}

bool scatter_check_original(const Scene *scene, const char *name, Report *report)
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

// What a key can name.
typedef struct Catalogue {
    size_t count;
    const char *(*name_at)(const Scene *scene, size_t index); // NULL for one that no pattern matches
    bool (*check)(const Scene *scene, const char *name, Report *report);
} Catalogue;

static const char *road_name_at(const Scene *scene, size_t index)
{
    return scene->roads.items[index].name;
}

static const char *object_name_at(const Scene *scene, size_t index)
{
    const Object *object = scene->objects.items[index];
    return object->parent || !object->live_count ? NULL : object->name;
}

// Not those that stand in for the originals of other scatters.
static const char *original_name_at(const Scene *scene, size_t index)
{
    const Object *object = scene->objects.items[index];
    return object->drawn || object->merged.instances ? NULL : object_name_at(scene, index);
}

static bool add_matches(Distribution *found, const char *pattern, const Catalogue *catalogue, const Scene *scene,
                        Report *report)
{
    if (catalogue->check(scene, pattern, report))
        return ARRAY_PUSH(found->alternatives, (Alternative){.text = pattern}, report);
    if (!strpbrk(pattern, "*?"))
        return false;
    size_t before = found->alternatives.count;
    for (size_t i = 0; i < catalogue->count; i++) {
        const char *name = catalogue->name_at(scene, i);
        if (name && material_pattern_matches(pattern, NULL, name) &&
            !ARRAY_PUSH(found->alternatives, (Alternative){.text = name}, report))
            return false;
    }
    return found->alternatives.count > before || FAIL(report, BOLO_ERROR_INPUT, "'%.200s' matches nothing", pattern);
}

bool scatter_resolve_names(Distribution *names, size_t key, const Scene *scene, Report *report)
{
    Catalogue catalogue = key == SCATTER_ROAD ? (Catalogue){scene->roads.count, road_name_at, check_road}
                          : key == SCATTER_OBJECT
                              ? (Catalogue){scene->objects.count, original_name_at, scatter_check_original}
                              : (Catalogue){scene->objects.count, object_name_at, check_object};
    Distribution found = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < names->alternatives.count; i++)
        ok = add_matches(&found, names->alternatives.items[i].text, &catalogue, scene, report);
    ARRAY_FREE(names->alternatives);
    names->alternatives = found.alternatives;
    return ok;
}

const RoadSpec *scatter_road(const Scatter *scatter, const Scene *scene, size_t index)
{
    const RoadSpec *road = scene_find_road(scene, scatter->values[SCATTER_ROAD].alternatives.items[index].text);
    Along along = scatter->along;
    bool lacks =
        road && (along == ALONG_PAVEMENTS ? road->pavement == 0 : along == ALONG_BAYS && road->layout != ROAD_BAYS);
    return lacks ? NULL : road;
}

bool scatter_can_draw(const Scatter *scatter, ScatterKey key, const char *name)
{
    const Distribution *names = &scatter->values[key];
    for (size_t i = 0; i < names->alternatives.count; i++)
        if (names->alternatives.items[i].text && strcmp(names->alternatives.items[i].text, name) == 0)
            return true;
    return false;
}

void scatter_set_originals_aside(const Scatter *scatter, Scene *scene, bool hides)
{
    const Distribution *names = &scatter->values[SCATTER_OBJECT];
    for (size_t i = 0; !scatter->keeps_original && i < names->alternatives.count; i++) {
        Instance *original = scene_first_copy(scene, names->alternatives.items[i].text);
        original->is_original = true;
        original->visible &= !hides;
    }
}

Kin kin_named(const Scene *scene, const char *name)
{
    const DrawSections *all = scene->draw_sections;
    for (size_t i = 0; i < all->sections.count; i++)
        if (*name && !is_camera_scatter(name) && strcmp(all->sections.items[i].name, name) == 0)
            return (Kin){.section = (uint16_t)(i + 1)};
    return (Kin){.original = scene_find_object(scene, name)};
}
