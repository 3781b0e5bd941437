#include "vary/planting.h"

#include "io/text/text.h"
#include "vary/slots.h"

#include <string.h>

const char *const PLANT_NAMES[] = {"broadleaf", "conifer", "sapling", "bush", NULL};

// Half the width of what each takes room with: a trunk, or all of a bush.
static const double HALF_WIDTHS[] = {
    [PLANT_BROADLEAF] = 0.5, [PLANT_CONIFER] = 0.4, [PLANT_SAPLING] = 0.15, [PLANT_BUSH] = 1.3};

typedef struct Planter {
    Site site;
    Room *room;
    PlantList *list;
    Report *report;
} Planter;

// Leaves the spot empty if there is no room.
static bool try_spot(const Planter *planter, uint64_t stream, const Spot *spot)
{
    const Scatter *row = planter->site.scatter;
    Dice dice = scatter_dice(stream, SCATTER_PLANT);
    PlantSpec plant = {.x = spot->position.x, .y = spot->position.y};
    plant.kind = (PlantKind)text_find_name(PLANT_NAMES, distribution_draw(&row->values[SCATTER_PLANT], &dice).text);
    plant.scale = scatter_number(row, stream, SCATTER_SCALE, 1);
    plant.yaw = dice_roll(&dice, -180, 180);
    plant.individual = dice_roll(&dice, 0, 1);

    const Vec3 half = vec3_scale(
        (Vec3){HALF_WIDTHS[plant.kind], HALF_WIDTHS[plant.kind], PLANT_HEIGHTS[plant.kind] / 2}, plant.scale);
    const Vec3 centre = {plant.x, plant.y, landscape_height(planter->room->landscape, plant.x, plant.y) + half.z};
    const Footprint footprint = footprint_at(centre, level_direction(spot->outward), half, row->gap);
    Needs needs = site_needs(row);
    needs.own_road = spot->road;
    return !room_has(planter->room, &footprint, &needs) || (room_take(planter->room, &footprint, planter->report) &&
                                                            ARRAY_PUSH(*planter->list, plant, planter->report));
}

static bool plant_in_slots(const Planter *planter, uint64_t stream)
{
    Slots slots = {0};
    bool ok = slots_list(&slots, &planter->site, stream, planter->report);
    for (size_t i = 0; ok && i < slots.count; i++)
        ok = try_spot(planter, slots.items[i].stream, &slots.items[i].spot);
    ARRAY_FREE(slots);
    return ok;
}

static bool plant_at_random(const Planter *planter, uint64_t stream)
{
    const size_t count = (size_t)scatter_number(planter->site.scatter, stream, SCATTER_COUNT, 1);
    for (size_t k = 0, misses = 0; k < count && misses < MISSES_WHEN_FULL; k++) {
        const size_t before = planter->list->count;
        const uint64_t own = scatter_part(stream, k);
        Spot spot;
        for (uint64_t attempt = 0; attempt < PLACING_TRIES && planter->list->count == before; attempt++)
            if (site_draw(&planter->site, scatter_part(own, attempt), &spot) && !try_spot(planter, own, &spot))
                return false;
        misses = planter->list->count == before ? misses + 1 : 0;
    }
    return true;
}

bool plant_row(const Scatter *row, uint64_t stream, Staging *staging, PlantList *list, Report *report)
{
    Planter planter = {.room = &staging->room, .list = list, .report = report};
    bool ok = site_survey(&planter.site, row, staging, report) &&
              (scatter_has_slots(row) ? plant_in_slots : plant_at_random)(&planter, stream);
    ARRAY_FREE(planter.site.stretches);
    return ok || FAIL_AT(report, "%s[row %s] ", row->section->place, row->section->name);
}

bool scene_take_plants(Scene *scene, const PlantList *list, Report *report)
{
    if (!list->count)
        return true;
    PlantSpecs *planted = shared_create_block(sizeof *planted, list->count, sizeof *planted->items, report);
    if (!planted)
        return false;
    memcpy(planted->items, list->items, list->count * sizeof *list->items);
    planted->count = list->count;
    scene_replant(scene, planted);
    shared_release(planted);
    return true;
}
