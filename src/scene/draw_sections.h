// A scene's [vary], [scatter] and [row] sections, with their values as text. vary/ reads those.
#pragma once

#include "base/memory.h"
#include "base/shared.h"

#include <string.h>

typedef struct DrawLine {
    char *key, *value;
    char *place; // to start a message with
    bool is_override;
    int depth;                           // 1 in the scene's base, 2 in that one's, and so on
    char *folder;                        // where its paths count from, if it is a base's; else NULL
    const char *section_name, *key_name; // of the scene's key, in [vary] or for a scatter's copies; else NULL
} DrawLine;

// Whether it takes the place of an earlier line that says the same, which is otherwise an error.
static inline bool draw_line_replaces(const DrawLine *line, const DrawLine *earlier)
{
    return line->is_override || line->depth < earlier->depth;
}

typedef struct DrawSection {
    char *name; // of a [scatter] or a [row]; "" for [vary]
    bool is_row;
    char *place;
    bool is_inherited; // from a base, and not yet continued
    ARRAY(DrawLine) lines;
} DrawSection;

// The first word of the heading of one that has a name.
static inline const char *draw_section_kind(const DrawSection *section)
{
    return section->is_row ? "row" : "scatter";
}

typedef struct DrawSections {
    Shared shared;
    ARRAY(DrawSection) sections; // in order
} DrawSections;

// Whether [vary] draws a key of that kind of section, or any if `key` is NULL. `all` may be NULL.
static inline bool draw_sections_vary(const DrawSections *all, const char *section, const char *key)
{
    for (size_t i = 0; all && i < all->sections.count; i++) {
        const DrawSection *vary = &all->sections.items[i];
        for (size_t k = 0; !*vary->name && k < vary->lines.count; k++)
            if (strcmp(vary->lines.items[k].section_name, section) == 0 &&
                (!key || strcmp(vary->lines.items[k].key_name, key) == 0))
                return true;
    }
    return false;
}
