// The [vary] section: scene keys that are drawn anew for each frame.
#pragma once

#include "io/keys/draw_keys.h"
#include "scene/scene.h"
#include "vary/distribution.h"

#include <jansson.h>

typedef struct VariedKey {
    const DrawLine *line;
    VariedKind kind;
    KeyUse use;      // `environment.time` for its two parts
    char *name;      // of its section, or ""
    char *full_name; // in one spelling, which picks its dice
    Distribution distribution;
} VariedKey;

typedef ARRAY(VariedKey) VariedKeys;

// Also tries them on copies of `scene`. `keys` starts as all zero, and needs freeing even after a
// failure.
bool vary_read(VariedKeys *keys, const DrawSection *section, const Scene *scene, const KeyContext *context,
               Report *report);
void vary_free(VariedKeys *keys);

// Whether any is a key of [terrain] or [road].
bool vary_changes_land(const VariedKeys *keys);

// The first sets those keys, and the second all others. They note what was drawn in the object `values`.
bool vary_draw_land(const VariedKeys *keys, uint64_t stream, Scene *scene, const KeyContext *context, json_t *values,
                    Report *report);
bool vary_draw(const VariedKeys *keys, uint64_t stream, Scene *scene, const KeyContext *context, json_t *values,
               Report *report);

// Fails, and names `place`, if most of the settings that they draw contradict each other.
bool vary_try_together(const VariedKeys *keys, const Scene *scene, const KeyContext *context, const char *place,
                       Report *report);

// A recipe's drawn presets and fields of view are for those who bring no lens of their own.
bool yields_to_calibration(const VariedKey *key, const Scene *scene);

// Sets one key to a value that it can draw.
bool vary_set(const VariedKey *key, const Drawn *drawn, Scene *scene, const KeyContext *context, Report *report);

// The scene's `context`, for the files that a line names.
KeyContext draw_line_context(const DrawLine *line, const KeyContext *context);

// Fails, and names the place of `line`.
bool refuse_repeated_line(const DrawLine *line, const DrawLine *earlier, Report *report);

// Since 1970, on the scene's clock.
double local_day(const Environment *environment);

// What a key of the scene takes.
Domain key_domain(const Key *key);

// A number, a list of numbers or a string. Whole units give integers.
json_t *drawn_to_json(const Drawn *drawn, Unit unit);

// Takes over `value`, which is NULL if there was no memory for it.
bool note_value(json_t *object, const char *name, json_t *value, Report *report);
