// What takes up room in a scene, and whether one more thing fits.
#pragma once

#include "vary/footprint.h"

// A link is an index + 1, or 0.
typedef struct Occupant {
    Footprint footprint;
    uint64_t cell; // a hash of its level and of where its centre is
    uint32_t next_in_bucket, next_in_level;
    bool has_left;
} Occupant;

// A grid for the occupants of one size. Its cells are twice as wide as those of the level before.
typedef struct RoomLevel {
    uint32_t first, count;
    Vec3 low, high; // around the occupants' centres
    Vec3 influence; // how far from its centre any of them counts
} RoomLevel;

enum { ROOM_LEVELS = 32 };

// All zero is an empty one. A search takes the same time however many things there are, and however they crowd.
typedef struct Room {
    const Landscape *landscape; // may be NULL
    const RoadSpec *roads;      // the scene's
    ARRAY(Occupant) taken;
    ARRAY(uint32_t) buckets; // a hash table of the cells of all levels
    RoomLevel levels[ROOM_LEVELS];
} Room;

// With the visible instances of a prepared scene. Free the room even after a failure.
bool room_survey(Room *room, const Scene *scene, Report *report);
void room_free(Room *room);

bool room_take(Room *room, const Footprint *footprint, Report *report);

// Empties it. Taking room for up to `count` things cannot fail then.
bool room_clear(Room *room, size_t count, Report *report);

// Of the one that took room after so many others.
void room_vacate(Room *room, size_t index);

// From now on, what is there keeps nothing free around it.
void room_drop_gaps(Room *room);

// In the order of the `ground` key's words.
typedef enum Ground { GROUND_LAND, GROUND_OFF_ROAD, GROUND_WATER, GROUND_ANY, GROUND_PAVED } Ground;

// What something asks of its place.
typedef struct Needs {
    Ground ground;
    bool is_in_lane;           // where its gap is for traffic, and not kept from trees
    const NameMap *overlooked; // the objects that it may overlap, by name
    bool shuns_carriageways;   // of all roads
    bool shuns_paving;         // both carriageways and pavements, but for those of `own_road`
    const RoadSpec *own_road;  // may be NULL
} Needs;

bool room_has(const Room *room, const Footprint *footprint, const Needs *needs);

// Whether something is there to hang both its ends from, within its slack.
bool room_holds_ends(const Room *room, const Footprint *span);
