#include "vary/room.h"

#include "base/hash.h"
#include "scene/placement.h"

#include <string.h>

#define FINEST_CELL (1.0 / 64)

// Along a side of a footprint, in the search for roads under it.
enum { MOST_TILES = 64 };

enum { FEWEST_BUCKETS = 256 };

// Two things whose centres are farther apart than their influences together, along any axis, never collide.
static Vec3 influence_of(const Footprint *footprint)
{
    double level = 1.5 * footprint->reach; // over the root of 2: see footprints_collide
    return (Vec3){level, level, 1.01 * footprint->half.z};
}

static double cell_side(int level)
{
    return FINEST_CELL * (double)((uint64_t)1 << level);
}

typedef struct Cell {
    int64_t x, y, z;
} Cell;

static int64_t cell_along(double coordinate, int level)
{
    return (int64_t)floor(clamp_double(coordinate / cell_side(level), -1e15, 1e15));
}

static Cell cell_at(Vec3 point, int level)
{
    return (Cell){cell_along(point.x, level), cell_along(point.y, level), cell_along(point.z, level)};
}

static uint64_t hash_cell(Cell cell, int level)
{
    return hash_mix(hash_mix(hash_mix((uint64_t)(cell.z * ROOM_LEVELS + level)) + (uint64_t)cell.y) + (uint64_t)cell.x);
}

static uint32_t *bucket_of(const Room *room, uint64_t cell)
{
    return &room->buckets.items[cell & (room->buckets.count - 1)];
}

static void link_in_bucket(Room *room, size_t index)
{
    Occupant *occupant = &room->taken.items[index];
    uint32_t *bucket = bucket_of(room, occupant->cell);
    occupant->next_in_bucket = *bucket;
    *bucket = (uint32_t)index + 1;
}

// Keeps their number a power of two, and above twice that of the occupants.
static bool reserve_buckets(Room *room, Report *report)
{
    if (room->buckets.count > 2 * room->taken.count)
        return true;
    size_t count = room->buckets.count ? 2 * room->buckets.count : FEWEST_BUCKETS;
    if (!ARRAY_RESERVE(room->buckets, count, report))
        return false;
    room->buckets.count = count;
    memset(room->buckets.items, 0, count * sizeof *room->buckets.items);
    for (size_t i = 0; i < room->taken.count; i++)
        link_in_bucket(room, i);
    return true;
}

bool room_take(Room *room, const Footprint *footprint, Report *report)
{
    Vec3 centre = footprint->centre, influence = influence_of(footprint);
    int number = 0;
    while (number + 1 < ROOM_LEVELS && cell_side(number) < 2 * max_double(influence.x, influence.z))
        number++;
    RoomLevel *level = &room->levels[number];
    Occupant occupant = {*footprint, hash_cell(cell_at(centre, number), number), .next_in_level = level->first};
    if (!reserve_buckets(room, report) || !ARRAY_PUSH(room->taken, occupant, report))
        return false;
    link_in_bucket(room, room->taken.count - 1);
    level->first = (uint32_t)room->taken.count;
    level->low = level->count ? vec3_min(level->low, centre) : centre;
    level->high = level->count ? vec3_max(level->high, centre) : centre;
    level->influence = vec3_max(level->influence, influence);
    level->count++;
    return true;
}

bool room_clear(Room *room, size_t count, Report *report)
{
    size_t buckets = FEWEST_BUCKETS;
    while (buckets <= 2 * count)
        buckets *= 2;
    if (!ARRAY_RESERVE(room->taken, count, report) || !ARRAY_RESERVE(room->buckets, buckets, report))
        return false;
    room->taken.count = 0;
    room->buckets.count = buckets;
    memset(room->buckets.items, 0, buckets * sizeof *room->buckets.items);
    memset(room->levels, 0, sizeof room->levels);
    return true;
}

void room_vacate(Room *room, size_t index)
{
    room->taken.items[index].has_left = true;
}

void room_drop_gaps(Room *room)
{
    for (size_t i = 0; i < room->taken.count; i++)
        room->taken.items[i].footprint.gap = 0;
}

void room_free(Room *room)
{
    ARRAY_FREE(room->taken);
    ARRAY_FREE(room->buckets);
}

bool room_survey(Room *room, const Scene *scene, Report *report)
{
    *room = (Room){.landscape = scene->landscape, .roads = scene->roads.items};
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        if (!instance->visible || instance->is_original)
            continue;
        Instance placed = instance_at(scene, instance, 0);
        Footprint footprint =
            (instance->section ? footprint_of_foot : footprint_of_instance)(&placed, scene->landscape, 0);
        footprint.object = instance->object;
        if (!(instance->section && footprint_is_aloft(&footprint, scene->landscape)) &&
            !room_take(room, &footprint, report))
            return false;
    }
    return true;
}

// Footprints are in the terrain's frame, here and below.
static Footprint footprint_of_trunk(const Plants *trees, const Plant *tree)
{
    const Box *trunk = &trees->species[tree->species].trunk;
    Vec3 ahead = {tree->cos_turn, tree->sin_turn, 0};
    Mat3 turn = {{{ahead.x, -ahead.y, 0}, {ahead.y, ahead.x, 0}, {0, 0, 1}}};
    Vec3 offset = mat3_apply(&turn, vec3_scale(vec3_from_floats(trunk->centre), tree->scale));
    Vec3 centre = vec3_add(vec3_from_floats(tree->position), offset);
    return footprint_at(centre, ahead, vec3_scale(vec3_from_floats(trunk->extent), tree->scale), 0);
}

static bool meets_trunks(const Plants *trees, int level, size_t group, const Footprint *footprint)
{
    const BoxGroup *boxes = &trees->groups.items[trees->level_start[level] + group];
    for (uint32_t k = 0; k < boxes->count; k++) {
        if (fabs(boxes->centre[0][k] - footprint->centre.x) > boxes->extent[0][k] + footprint->reach ||
            fabs(boxes->centre[1][k] - footprint->centre.y) > boxes->extent[1][k] + footprint->reach)
            continue;
        size_t child = group * PLANT_GROUP + k;
        Footprint trunk = level ? (Footprint){0} : footprint_of_trunk(trees, &trees->plants.items[child]);
        if (level ? meets_trunks(trees, level - 1, child, footprint) : footprints_collide(footprint, &trunk))
            return true;
    }
    return false;
}

static bool is_ground(const Terrain *terrain, Vec3 at, Ground ground)
{
    if (!is_on_terrain(terrain, at.x, at.y))
        return false;
    float cover[COVER_CHANNELS];
    terrain_cover(terrain, at.x, at.y, cover);
    bool is_water = cover[COVER_CHANNEL_WATER] > 0.5F || terrain_height(terrain, at.x, at.y) < terrain->water_level;
    if (ground == GROUND_LAND || ground == GROUND_WATER)
        return is_water == (ground == GROUND_WATER);
    bool is_paved = cover[COVER_CHANNEL_ROAD] > 0.5F || roads_clearance(&terrain->roads, at.x, at.y) < 0;
    return !is_water && is_paved == (ground == GROUND_PAVED);
}

// Under its corners, the middles of its sides and its centre.
static bool stands_on(const Terrain *terrain, const Footprint *footprint, Ground ground)
{
    for (int along = -1; along <= 1; along++)
        for (int side = -1; side <= 1; side++)
            if (!is_ground(terrain, footprint_point(footprint, along, side), ground))
                return false;
    return true;
}

static bool meets_paving_near(const Room *room, Vec3 at, const Plot *plot, const Needs *needs)
{
    const Roads *roads = &room->landscape->terrain->roads;
    RoadList near = roads_near(roads, at.x, at.y);
    for (size_t i = 0; i < near.count; i++) {
        const RoadPiece *piece = &roads->pieces[near.items[i]];
        bool shuns_all = needs->shuns_paving && &room->roads[piece->road] != needs->own_road;
        if ((shuns_all || needs->shuns_carriageways) && road_piece_meets(piece, shuns_all ? piece->pavement : 0, plot))
            return true;
    }
    return false;
}

// The footprint is cut into tiles, each so small that its middle finds all the roads that reach it.
static bool meets_shunned_paving(const Room *room, const Footprint *footprint, const Needs *needs)
{
    if (!needs->shuns_paving && !needs->shuns_carriageways)
        return false;
    const Plot plot = {{footprint->centre.x, footprint->centre.y},
                       {footprint->ahead.x, footprint->ahead.y},
                       {footprint->half.x, footprint->half.y}};
    int tiles[2];
    for (int axis = 0; axis < 2; axis++)
        tiles[axis] = 1 + (int)min_double(2 * plot.half[axis] / ROAD_REACH, MOST_TILES);
    for (int i = 0; i < tiles[0]; i++)
        for (int k = 0; k < tiles[1]; k++)
            if (meets_paving_near(
                    room, footprint_point(footprint, (2.0 * i + 1) / tiles[0] - 1, (2.0 * k + 1) / tiles[1] - 1), &plot,
                    needs))
                return true;
    return false;
}

static bool suits_landscape(const Room *room, const Footprint *in_world, const Needs *needs)
{
    const Terrain *terrain = room->landscape->terrain;
    const Plants *trees = &room->landscape->trees;
    Footprint footprint = *in_world;
    footprint.centre = vec3_sub(footprint.centre, (Vec3){terrain->corner[0], terrain->corner[1], 0});
    if (needs->is_in_lane)
        footprint.gap = 0;
    return (needs->ground == GROUND_ANY ||
            (stands_on(terrain, &footprint, needs->ground) && !meets_shunned_paving(room, &footprint, needs))) &&
           !(trees->level_count && meets_trunks(trees, trees->level_count - 1, 0, &footprint));
}

static bool is_in_the_way(const Occupant *occupant, const Footprint *footprint, const Needs *needs)
{
    const Object *object = occupant->footprint.object;
    return !occupant->has_left && footprints_collide(footprint, &occupant->footprint) &&
           !(object && needs->overlooked->count && object->name && name_map_find(needs->overlooked, object->name));
}

static bool meets_cell(const Room *room, uint64_t cell, const Footprint *footprint, const Needs *needs)
{
    for (uint32_t link = *bucket_of(room, cell); link; link = room->taken.items[link - 1].next_in_bucket)
        if (is_in_the_way(&room->taken.items[link - 1], footprint, needs))
            return true;
    return false;
}

static bool meets_any_of(const Room *room, const RoomLevel *level, const Footprint *footprint, const Needs *needs)
{
    for (uint32_t link = level->first; link; link = room->taken.items[link - 1].next_in_level)
        if (is_in_the_way(&room->taken.items[link - 1], footprint, needs))
            return true;
    return false;
}

static bool meets_level(const Room *room, int number, const Footprint *footprint, const Needs *needs)
{
    const RoomLevel *level = &room->levels[number];
    Vec3 radius = vec3_add(influence_of(footprint), level->influence);
    Cell low = cell_at(vec3_max(vec3_sub(footprint->centre, radius), level->low), number);
    Cell high = cell_at(vec3_min(vec3_add(footprint->centre, radius), level->high), number);
    if (low.x > high.x || low.y > high.y || low.z > high.z)
        return false;
    if ((double)(high.x - low.x + 1) * (double)(high.y - low.y + 1) * (double)(high.z - low.z + 1) > level->count)
        return meets_any_of(room, level, footprint, needs);
    for (int64_t z = low.z; z <= high.z; z++)
        for (int64_t y = low.y; y <= high.y; y++)
            for (int64_t x = low.x; x <= high.x; x++)
                if (meets_cell(room, hash_cell((Cell){x, y, z}, number), footprint, needs))
                    return true;
    return false;
}

static bool meets_occupants(const Room *room, const Footprint *footprint, const Needs *needs)
{
    for (int number = ROOM_LEVELS; number-- > 0;)
        if (room->levels[number].count && meets_level(room, number, footprint, needs))
            return true;
    return false;
}

bool room_holds_ends(const Room *room, const Footprint *span)
{
    const Needs needs = {.overlooked = &(NameMap){0}};
    for (int end = -1; end <= 1; end += 2) {
        Footprint tip = footprint_at(footprint_point(span, end, 0), span->ahead,
                                     (Vec3){span->slack, span->half.y, span->half.z}, 0);
        if (!meets_occupants(room, &tip, &needs))
            return false;
    }
    return true;
}

bool room_has(const Room *room, const Footprint *footprint, const Needs *needs)
{
    return !meets_occupants(room, footprint, needs) && (!room->landscape || suits_landscape(room, footprint, needs));
}
