// Which keys [vary], [scatter] and [row] have, and how their sections are read. What the values mean is up to vary/.
#pragma once

#include "io/keys/keys.h"
#include "scene/draw_sections.h"

typedef enum VariedKind { VARIED_KEY, VARIED_DATE, VARIED_TIME_OF_DAY } VariedKind;

// The names of the kinds after the first, then NULL.
extern const char *const VARIED_TIME_PARTS[];

// Cuts `path`, which is SECTION.KEY, in place. *name is that of the section, if it takes one.
bool vary_key_find(char *path, VariedKind *kind, KeyUse *use, const char **name, Report *report);

// Their numbers pick their dice, so a new one goes last.
typedef enum ScatterKey {
    SCATTER_OBJECT,
    SCATTER_COUNT,
    SCATTER_AREA,
    SCATTER_ROAD,
    SCATTER_ALONG,
    SCATTER_LANES,
    SCATTER_TRAFFIC,
    SCATTER_OFFSET,
    SCATTER_IN_VIEW,
    SCATTER_GROUND,
    SCATTER_HEADING,
    SCATTER_TURN,
    SCATTER_HEIGHT,
    SCATTER_GAP,
    SCATTER_IGNORE,
    SCATTER_KEEP_ORIGINAL,
    SCATTER_SCALE,
    SCATTER_ANIMATION_PHASE,
    SCATTER_PITCH,
    SCATTER_ROLL,
    SCATTER_TARGET,
    SCATTER_DISTANCE,
    SCATTER_AZIMUTH,
    SCATTER_ELEVATION,
    SCATTER_HEAT_0, // and one for each further source
    SCATTER_SPACING = SCATTER_HEAT_0 + BOLO_HEAT_SOURCES,
    SCATTER_FILL,
    SCATTER_SIDE,
    SCATTER_SHIFT,
    SCATTER_GROUP,
    SCATTER_MOUNTED_ON,
    SCATTER_SEED,
    SCATTER_PLANT,
    SCATTER_SPEED,
    SCATTER_KEYS // also stands for any other key of [object]
} ScatterKey;

static inline bool is_heat_key(size_t key)
{
    return key >= SCATTER_HEAT_0 && key < SCATTER_HEAT_0 + BOLO_HEAT_SOURCES;
}

// Of any key but a heat source.
const char *scatter_key_name(size_t key);

// For a heat source or SCATTER_KEYS, *use says which of the object's keys it is.
bool scatter_key_find(const DrawSection *section, const char *name, size_t *key, KeyUse *use, Report *report);

bool is_camera_scatter(const char *section_name);

// Whether a draw gives [camera] its place. `all` may be NULL.
bool draw_sections_pose_camera(const DrawSections *all);

// Whether a heading or an override starts with the name of such a section.
bool is_draw_section(const char *text);

// The section that `heading` begins or continues, until the next call. Creates *all if it is NULL. A second
// [scatter] or [row] of one name is an error.
DrawSection *draw_section_begin(DrawSections **all, char *heading, const char *place, Report *report);
bool draw_section_add_line(DrawSection *section, const char *key, const char *value, const char *place, Report *report);

// Makes all that has been read a base's, which lies in `folder`. What follows may continue and replace it.
bool draw_sections_inherit(DrawSections *all, const char *folder, Report *report);

// `path` is "vary.KEY", "scatter NAME.KEY" or "row NAME.KEY", and is cut in place.
bool draw_sections_override(DrawSections **all, char *path, const char *value, const char *place, Report *report);
