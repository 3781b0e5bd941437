#include "vary/furnish.h"

#include "vary/scatter.h"

typedef ARRAY(Scatter) Scatters;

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
            !(ARRAY_PUSH(*scatters, (Scatter){0}, report) &&
              scatter_read(&scatters->items[scatters->count - 1], section, scene, context, report)))
            return false;
    }
    return true;
}

static bool place_row(const Scatter *row, Staging *staging, Report *report)
{
    const DrawSection *section = row->section;
    bolo_id first_id = staging->scene->last_id + 1;
    if (!scatter_copies(row, stream_of(row->seed, section->name), first_id, staging, NULL, report))
        return false;
    if (staging->scene->last_id < first_id)
        report_warning(report, "%s[row %s] has no copies; its places are taken, off the terrain or on the wrong ground",
                       section->place, section->name);
    return true;
}

bool scene_furnish(Scene *scene, const KeyContext *context, Report *report)
{
    if (!needs_furnishing(scene->draw_sections))
        return true;
    Scatters scatters = {0};
    Staging staging = {.scene = scene, .context = context};
    bool ok = read_scatters(&scatters, scene, context, report);
    for (size_t i = 0; ok && i < scatters.count; i++)
        scatter_set_originals_aside(&scatters.items[i], scene, scatters.items[i].section->is_row);
    ok = ok && room_survey(&staging.room, scene, report);
    for (size_t i = 0; i < scatters.count; i++) {
        ok = ok && (!scatters.items[i].section->is_row || place_row(&scatters.items[i], &staging, report));
        scatter_free(&scatters.items[i]);
    }
    ARRAY_FREE(scatters);
    room_free(&staging.room);
    return ok && scene_prepare(scene, report);
}
