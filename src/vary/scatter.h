// A [scatter NAME] or [row NAME] section: copies of objects, or the camera, put in drawn places.
#pragma once

#include "vary/copy_keys.h"
#include "vary/room.h"
#include "vary/sights.h"

// The largest that a 16-bit PNG holds.
enum { LAST_DATASET_ID = 65535 };

// In the order of their keys' words.
typedef enum Along { ALONG_LANES, ALONG_VERGES, ALONG_PAVEMENTS, ALONG_BAYS } Along;
typedef enum Side { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT } Side;

typedef struct Scatter {
    const DrawSection *section;
    uint16_t number; // of the section, as an Instance has it
    bool is_camera;
    const DrawLine *lines[SCATTER_KEYS]; // NULL for a key that was not given
    Distribution values[SCATTER_KEYS];   // of the keys that are drawn
    KeyUse heat[BOLO_HEAT_SOURCES];      // which key each source was given by
    CopyKeys copy_keys;
    Numbers area;      // a polygon's corners; empty for none
    double in_view[2]; // distances from the camera
    bool fills_view;   // any part of a copy may be in the picture, and not just its centre
    double spacing[2]; // of its slots; 0 without
    uint64_t seed;     // a row's
    Along along;
    Side side;
    bool keeps_left, keeps_original;
    int lanes;
    double gap;
    Ground ground;
    NameMap overlooked;
} Scatter;

// Fills a zeroed scatter, which needs freeing even after a failure. Of the camera's `target`, checks only the form.
// Adds the original and the looks that the prepared scene lacks, and leaves it prepared.
bool scatter_read(Scatter *scatter, const DrawSection *section, Scene *scene, const KeyContext *context,
                  Report *report);
void scatter_free(Scatter *scatter);

typedef ARRAY(Scatter) Scatters;

// Reads one more. They need freeing even after a failure.
bool scatters_add(Scatters *scatters, const DrawSection *section, Scene *scene, const KeyContext *context,
                  Report *report);
void scatters_free(Scatters *scatters);

static inline bool scatter_has_slots(const Scatter *scatter)
{
    return scatter->spacing[0] > 0;
}

static inline bool scatter_keeps_left(const Scatter *scatter, const Scene *scene)
{
    return scatter->lines[SCATTER_TRAFFIC] ? scatter->keeps_left : scene->terrain.traffic == TRAFFIC_LEFT;
}

// Whether the camera is placed by its direction from what it looks at.
static inline bool scatter_orbits(const Scatter *scatter)
{
    return scatter->lines[SCATTER_DISTANCE] || scatter->lines[SCATTER_ELEVATION];
}

// The ids that it sets aside, so that each always means the same copy. If `count` is not all that decides their number
// that is 0, and its copies take ids as they come.
static inline size_t scatter_reserved_ids(const Scatter *scatter)
{
    bool reserves = !scatter->is_camera && !scatter->section->is_row && !scatter_has_slots(scatter) &&
                    !scatter->lines[SCATTER_GROUP] && !scatter->lines[SCATTER_MOUNTED_ON];
    return !reserves ? 0 : (size_t)(distribution_bounds(&scatter->values[SCATTER_COUNT]).high + 0.5);
}

bool scatter_check_original(const Scene *scene, const char *name, Report *report);

// Checks the names that `object`, `road` or `ignore` gives, and puts those that a pattern matches in its place. They
// are borrowed from the scene.
bool scatter_resolve_names(Distribution *names, size_t key, const Scene *scene, Report *report);

// The road that it names in this place, or NULL if that has nothing to put copies along.
const RoadSpec *scatter_road(const Scatter *scatter, const Scene *scene, size_t index);

// Whether a key that names things can draw this name.
bool scatter_can_draw(const Scatter *scatter, ScatterKey key, const char *name);

// Unless it keeps them, its originals take no room from now on.
void scatter_set_originals_aside(const Scatter *scatter, Scene *scene, bool hides);

// The copies that go by a name: those of a scatter or a row, or else those of an object and its variants.
typedef struct Kin {
    uint16_t section;
    const Object *original;
} Kin;

Kin kin_named(const Scene *scene, const char *name);

static inline bool kin_has(Kin kin, const Instance *instance)
{
    return instance->visible && !instance->is_original &&
           (kin.section ? instance->section == kin.section : object_original(instance->object) == kin.original);
}

// The stream of one of the copies, or of the attempts, within `stream`.
static inline uint64_t scatter_part(uint64_t stream, uint64_t index)
{
    return hash_combine(stream, SCATTER_SPACING + index);
}

// Each key of each copy has its own dice. Those from `spacing` on keep clear of the numbers of parts.
static inline Dice scatter_dice(uint64_t stream, ScatterKey key)
{
    return (Dice){hash_combine(stream, key < SCATTER_SPACING ? (uint64_t)key : ~(uint64_t)key)};
}

static inline double scatter_number(const Scatter *scatter, uint64_t stream, ScatterKey key, double otherwise)
{
    Dice dice = scatter_dice(stream, key);
    return distribution_number(&scatter->values[key], &dice, otherwise);
}

// That of something in a lane, which has neither `speed` nor a pace: 30 to 45 km/h.
static inline double scatter_lane_speed(uint64_t stream)
{
    Dice dice = scatter_dice(stream, SCATTER_SPEED);
    return dice_roll(&dice, 8.3, 12.5);
}

// Whether the slot or the mount with this stream is among the share `fill` that is taken.
static inline bool scatter_fills(uint64_t stream, double fill)
{
    Dice dice = scatter_dice(stream, SCATTER_FILL);
    return dice_roll(&dice, 0, 1) < fill;
}

// A scene while things are being put in it.
typedef struct Staging {
    Scene *scene; // prepared, but for the variants that copies add
    const KeyContext *context;
    Room room;
    Sights sights; // once the camera is in its place
} Staging;

// How often a place is drawn for one thing before it is given up.
enum { PLACING_TRIES = 200 };

// After this many copies in a row found no room, the rest are not tried.
enum { MISSES_WHEN_FULL = 4 };

// The ids count up from `first_id`. Notes "wanted" and "copies" in the object `record`, which is NULL for a row.
bool scatter_copies(const Scatter *scatter, uint64_t stream, bolo_id first_id, Staging *staging, json_t *record,
                    Report *report);

// Leaves the camera as it is if there is no room, or if it has a `target` key and `target` is NULL. Notes "placed", and
// what was drawn.
bool scatter_camera(const Scatter *scatter, uint64_t stream, const Instance *target, Staging *staging, json_t *record,
                    Report *report);

// Sets the staging's sights from its cameras, and keeps the room around their eyes free.
bool staging_fix_camera(Staging *staging, const Scatter *camera, Report *report);
