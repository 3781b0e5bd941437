#include "io/scene/likeness.h"

#include "io/keys/draw_keys.h"
#include "io/text/text.h"

static bool places_copies(const DrawSection *section)
{
    return *section->name && !is_camera_scatter(section->name);
}

static DrawSection *find_example(DrawSections *all, const DrawSection *section, const char *name, Report *report)
{
    Suggestion suggestion = {.wrong = name};
    for (DrawSection *other = all->sections.items; other < section; other++) {
        if (!places_copies(other) || other->is_row != section->is_row)
            continue;
        if (strcmp(other->name, name) == 0)
            return other;
        suggestion_offer(&suggestion, other->name);
    }
    report_error(report, BOLO_ERROR_INPUT, "like: there is no earlier [%s] of copies named '%.200s'%s",
                 draw_section_kind(section), name, suggestion_hint(&suggestion));
    return NULL;
}

static bool inherit_line(DrawSection *section, const DrawLine *line, const char *folder, Report *report)
{
    if (!draw_section_add_line(section, line->key, line->value, line->place, report))
        return false;
    DrawLine *copy = &section->lines.items[section->lines.count - 1];
    copy->depth = line->depth + 1;
    copy->folder = memory_copy_text(line->folder ? line->folder : folder, report);
    return copy->folder != NULL;
}

DrawSection *draw_section_liken(DrawSections *all, DrawSection *section, const char *name, const char *folder,
                                Report *report)
{
    if (!places_copies(section) || section->lines.count) {
        report_error(report, BOLO_ERROR_INPUT, "like: it must be the first key of a new [scatter] or [row] of copies");
        return NULL;
    }
    DrawSection *example = find_example(all, section, name, report);
    for (size_t i = 0; example && i < example->lines.count; i++)
        if (!inherit_line(section, &example->lines.items[i], folder, report))
            return NULL;
    if (example) {
        DrawSection moved = *section;
        memmove(example + 1, example, (size_t)(section - example) * sizeof *example);
        *example = moved;
    }
    return example;
}
