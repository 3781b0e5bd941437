#include "vary/furnish.h"

#include "vary/planting.h"

// Whether a section is a row or draws keys of [object]. Without one, scatters are only read for a dataset.
static bool needs_furnishing(const DrawSections *all)
{
    for (size_t i = 0; all && i < all->sections.count; i++) {
        const DrawSection *section = &all->sections.items[i];
        if (section->is_row)
            return true;
        for (size_t k = 0; *section->name && k < section->lines.count; k++)
            if (section->lines.items[k].key_name)
                return true;
    }
    return false;
}

static bool read_scatters(Scatters *scatters, Scene *scene, const KeyContext *context, Report *report)
{
    for (size_t i = 0; i < scene->draw_sections->sections.count; i++) {
        const DrawSection *section = &scene->draw_sections->sections.items[i];
        if (*section->name && !is_camera_scatter(section->name) &&
            !scatters_add(scatters, section, scene, context, report))
            return false;
    }
    return true;
}

static bool place_row(const Scatter *row, Staging *staging, PlantList *plants, Report *report)
{
    const DrawSection *section = row->section;
    const Scene *scene = staging->scene;
    const uint64_t stream = stream_of(row->seed, section->name);
    const size_t before = scene->last_id + plants->count;
    if (!(row->lines[SCATTER_PLANT] ? plant_row(row, stream, staging, plants, report)
                                    : scatter_copies(row, stream, scene->last_id + 1, staging, NULL, report)))
        return false;
    if (scene->last_id + plants->count == before)
        report_warning(report, "%s[row %s] has no copies; its places are taken, off the terrain or on the wrong ground",
                       section->place, section->name);
    return true;
}

// Those of `scatters` that are rows.
static bool place_rows(const Scatters *scatters, Scene *scene, const KeyContext *context, Report *report)
{
    PlantList plants = {0};
    Staging staging = {.scene = scene, .context = context};
    bool ok = room_survey(&staging.room, scene, report);
    for (size_t i = 0; ok && i < scatters->count; i++)
        ok = !scatters->items[i].section->is_row || place_row(&scatters->items[i], &staging, &plants, report);
    room_free(&staging.room);
    ok = ok && scene_take_plants(scene, &plants, report);
    ARRAY_FREE(plants);
    return ok;
}

bool scene_furnish(Scene *scene, const KeyContext *context, Report *report)
{
    if (!needs_furnishing(scene->draw_sections))
        return true;
    Scatters scatters = {0};
    bool ok = read_scatters(&scatters, scene, context, report);
    for (size_t i = 0; ok && i < scatters.count; i++)
        scatter_set_originals_aside(&scatters.items[i], scene, scatters.items[i].section->is_row);
    ok = ok && place_rows(&scatters, scene, context, report);
    scatters_free(&scatters);
    return ok && scene_prepare(scene, report);
}

bool rows_place_anew(const Scatters *rows, Scene *scene, const KeyContext *context, Report *report)
{
    for (Instance *copy = scene->instances.items; copy < scene->instances.items + scene->instances.count; copy++)
        if (copy->object && copy->section && scene->draw_sections->sections.items[copy->section - 1].is_row)
            scene_remove_instance(scene, copy);
    scene_replant(scene, NULL);
    return scene_prepare(scene, report) && place_rows(rows, scene, context, report);
}
