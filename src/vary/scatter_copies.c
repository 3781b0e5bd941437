// Puts the copies of one [scatter] or [row] section in a scene.
#include "scene/placement.h"
#include "vary/slots.h"
#include "vary/traffic.h"
#include <string.h>

// The share of their spacing by which neighbours in a line may overlap, as pieces set end to end do in a bend.
#define LINE_SLACK 0.1
#define MOST_SLACK 0.5 // metres

// How often a place is drawn for a member of a group, ever farther out; and the most degrees that it turns from the
// first.
enum { MEMBER_TRIES = 30, MEMBER_TURN = 15 };

typedef struct Copy {
    Instance instance;
    uint64_t stream;
    Mat3 unturned; // its original's rotation without the yaw
    double height; // above the ground
    double yaw;
    Footprint footprint;
    bool has_own_object; // a variant that was added for it
    bool takes_room;
    bolo_id mount; // or 0
} Copy;

// One scatter at work.
typedef struct Placing {
    const Scatter *scatter;
    Staging *staging;
    Site site;
    json_t *records; // NULL for a row
    bolo_id next_id;
    size_t left_out; // of its `count`
} Placing;

static Mat3 turned(const Mat3 *rotation, double yaw)
{
    Mat3 turn = mat3_from_euler((Vec3){0, 0, yaw});
    return mat3_mul(&turn, rotation);
}

// What to add to a height above the ground to get the z of the instance's position.
static double ground_level(const Instance *instance, const Landscape *landscape)
{
    return instance->object->merged.on_ground == GROUND_IGNORE
               ? landscape_height(landscape, instance->position.x, instance->position.y)
               : 0;
}

// Above the ground. An original that is only there to be copied may have no position, or be buried in the terrain.
static double height_of(const Instance *original, const Landscape *landscape)
{
    double level = ground_level(original, landscape), height = original->position.z - level;
    bool is_astray = level != 0 && (height < 0 || !(original->object->merged.given & OBJECT_POSITION));
    return is_astray ? 0 : height;
}

// ---- One copy -------------------------------------------------------------------------------------------------------

// As its original stands, or as its keys say if it draws any.
static bool draw_instance(const Placing *placing, Copy *copy, Report *report)
{
    const Scatter *scatter = placing->scatter;
    Scene *scene = placing->staging->scene;
    Dice dice = scatter_dice(copy->stream, SCATTER_OBJECT);
    Drawn original = distribution_draw(&scatter->values[SCATTER_OBJECT], &dice);
    Instance instance = *scene_first_copy(scene, original.text);
    if (scatter->copy_keys.keys.count) {
        Object *object = copy_keys_draw(&scatter->copy_keys, original.alternative, copy->stream, scene,
                                        placing->staging->context, &copy->has_own_object, report);
        if (!object)
            return false;
        instance = object_instance(object);
    }
    instance.carriage = CARRIAGE_NONE;
    instance.is_original = false;
    instance.journey = 0;
    instance.visible |= !(instance.object->drawn & OBJECT_VISIBLE);
    instance.section = scatter->number;
    copy->instance = instance_at(scene, &instance, 0);
    copy->instance.on_path = 0;
    return true;
}

static Drawn draw_heat(const Scatter *scatter, const Copy *copy, int source)
{
    ScatterKey key = SCATTER_HEAT_0 + (ScatterKey)source;
    Dice dice = scatter_dice(copy->stream, key);
    return distribution_draw(&scatter->values[key], &dice);
}

// All but its place. Each that is begun is then added or dropped, before the next.
static bool begin_copy(const Placing *placing, uint64_t stream, Copy *copy, Report *report)
{
    const Scatter *scatter = placing->scatter;
    *copy = (Copy){.stream = stream};
    if (!draw_instance(placing, copy, report))
        return false;
    Instance *instance = &copy->instance;
    Mat3 rotation = instance_pose(instance).linear;
    copy->unturned = turned(&rotation, -atan2_degrees(rotation.row[1].x, rotation.row[0].x));
    instance->scale = (float)scatter_number(scatter, stream, SCATTER_SCALE, 1);
    copy->height = scatter_number(scatter, stream, SCATTER_HEIGHT,
                                  height_of(instance, placing->staging->scene->landscape) * instance->scale);
    instance->is_under_way = site_needs(scatter).is_in_lane;
    if (scatter->lines[SCATTER_ANIMATION_PHASE] || instance->object->merged.animation) {
        Dice dice = scatter_dice(stream, SCATTER_ANIMATION_PHASE);
        instance->animation_phase =
            (float)scatter_number(scatter, stream, SCATTER_ANIMATION_PHASE, dice_roll(&dice, 0, 1));
    }
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        if (!scatter->lines[SCATTER_HEAT_0 + source])
            continue;
        Drawn drawn = draw_heat(scatter, copy, source);
        bool is_flow = scatter->heat[source].key->type == VALUE_SOURCE_FLOW;
        instance->heat[source] = (HeatSource){drawn.text ? HEAT_UNSET
                                              : is_flow  ? HEAT_FLOW
                                                         : HEAT_TEMPERATURE,
                                              (float)drawn.numbers[0]};
    }
    return true;
}

// Many buildings are modelled from a corner or a wall. By that origin, they would stand across the road or the next
// plot.
static void centre_building(Instance *instance, const Landscape *landscape)
{
    const Signature *signature = instance->object->merged.signature;
    if (!signature || signature->kind != SIGNATURE_BUILDING)
        return;
    const Footprint plan = footprint_of_instance(instance, landscape, 0);
    const Vec3 offset = vec3_mul(vec3_sub(plan.centre, instance->position), (Vec3){1, 1, 0});
    if (fabs(vec3_dot(offset, plan.ahead)) > 0.7 * plan.half.x ||
        fabs(vec3_dot(offset, footprint_across(&plan))) > 0.7 * plan.half.y)
        instance->position = vec3_sub(instance->position, offset);
}

// Puts it on a spot, and says whether it has room there. `line` is that of its slot, or 0.
static bool try_spot(const Placing *placing, Copy *copy, const Spot *spot, uint64_t line)
{
    const Scatter *scatter = placing->scatter;
    const Room *room = &placing->staging->room;
    Instance *instance = &copy->instance;
    copy->yaw = spot->heading;
    instance_set_rotation(instance, turned(&copy->unturned, copy->yaw));
    instance->position = spot->position;
    centre_building(instance, room->landscape);
    instance->position.z = copy->height + ground_level(instance, room->landscape);

    bool may_overhang = scatter->section->is_row || scatter_has_slots(scatter);
    copy->footprint =
        (may_overhang ? footprint_of_foot : footprint_of_instance)(instance, room->landscape, scatter->gap);
    copy->footprint.object = scatter->section->is_row ? object_original(instance->object) : NULL;
    copy->footprint.line = scatter->lines[SCATTER_GAP] ? 0 : line;
    copy->footprint.slack = min_double(LINE_SLACK * min_double(scatter->spacing[0], scatter->spacing[1]), MOST_SLACK);
    copy->takes_room = !may_overhang || !footprint_is_aloft(&copy->footprint, room->landscape);
    Needs needs = site_needs(scatter);
    needs.own_road = spot->road;
    bool is_span = line && 2 * copy->footprint.half.x >= scatter->spacing[0] - copy->footprint.slack;
    return site_shows(&placing->site, &copy->footprint) &&
           (copy->takes_room ? room_has(room, &copy->footprint, &needs)
                             : !is_span || room_holds_ends(room, &copy->footprint));
}

static bool note_copy(const Placing *placing, const Copy *copy, Report *report)
{
    const Scatter *scatter = placing->scatter;
    const Instance *drawn = &copy->instance;
    json_t *record =
        json_pack("{sI ss s[fff] sf sf}", "id", (json_int_t)drawn->id, "object", drawn->object->name, "position",
                  drawn->position.x, drawn->position.y, drawn->position.z, "heading", copy->yaw, "scale", drawn->scale);
    if (json_array_append_new(placing->records, record))
        return FAIL(report, BOLO_ERROR_MEMORY, "out of memory for the record of a copy");
    bool ok = !drawn->object->merged.animation ||
              note_value(record, "animation_phase", json_real(drawn->animation_phase), report);
    ok =
        ok && (!scatter->lines[SCATTER_SPEED] ||
               note_value(record, "speed", json_real(scatter_number(scatter, copy->stream, SCATTER_SPEED, 0)), report));
    for (int source = 0; ok && source < BOLO_HEAT_SOURCES; source++) {
        if (!scatter->lines[SCATTER_HEAT_0 + source])
            continue;
        Drawn heat = draw_heat(scatter, copy, source);
        ok = note_value(record, key_name(scatter->heat[source]).text, drawn_to_json(&heat, UNIT_REAL), report);
    }
    return ok && copy_keys_note(&scatter->copy_keys, copy->stream, record, report);
}

// If it may. It is about to take its room.
static bool send_off(const Placing *placing, Copy *copy, Report *report)
{
    const Scatter *scatter = placing->scatter;
    Instance *instance = &copy->instance;
    const ObjectSpec *spec = &instance->object->merged;
    const double speed = scatter_number(scatter, copy->stream, SCATTER_SPEED, spec->stood > 0 ? 0 : NAN);
    const bool is_in_lane = site_needs(scatter).is_in_lane,
               may_go = isnan(speed) ? is_in_lane || spec->animation : speed > 0;
    if (scatter->section->is_row || !(copy->mount || may_go))
        return true;
    instance->is_under_way |= !copy->mount;
    const Departure departure = {instance->position,
                                 instance->id,
                                 copy->mount,
                                 copy->footprint,
                                 copy->takes_room ? placing->staging->room.taken.count : NO_INDEX,
                                 speed,
                                 is_in_lane && !spec->animation ? scatter_lane_speed(copy->stream) : 0,
                                 scatter->lines[SCATTER_ROAD] != NULL,
                                 .ground = scatter->ground};
    instance->journey = traffic_add(placing->staging->scene, &departure, report);
    return instance->journey;
}

static bool add_copy(Placing *placing, Copy *copy, Report *report)
{
    copy->instance.id = placing->next_id++;
    if ((placing->records && !note_copy(placing, copy, report)) || !send_off(placing, copy, report) ||
        (copy->takes_room && !room_take(&placing->staging->room, &copy->footprint, report)))
        return false;
    Instance *instance = scene_add_copy(placing->staging->scene, copy->instance.object, copy->instance.id, report);
    if (instance)
        *instance = copy->instance;
    return instance != NULL;
}

static void drop_copy(const Placing *placing, const Copy *copy)
{
    if (copy->has_own_object)
        scene_drop_variant(placing->staging->scene);
}

// ---- Groups ---------------------------------------------------------------------------------------------------------

// For member number `rank`, which needs the more room to choose from the more came before it.
static bool find_place_beside(const Placing *placing, Copy *member, const Copy *first, Spot spot, size_t rank)
{
    for (uint64_t attempt = 0; attempt < MEMBER_TRIES; attempt++) {
        Dice dice = scatter_dice(scatter_part(member->stream, attempt), SCATTER_GROUP);
        double distance = first->footprint.reach * (1 + 3 * sqrt((double)rank) * (double)attempt / MEMBER_TRIES);
        Vec3 at = first->instance.position;
        spot.position = vec3_along((Vec3){at.x, at.y, 0}, dice_heading(&dice), distance);
        spot.heading = first->yaw + dice_roll(&dice, -MEMBER_TURN, MEMBER_TURN);
        if (site_contains(&placing->site, spot.position) && try_spot(placing, member, &spot, 0))
            return true;
    }
    return false;
}

// A copy that has found its spot, and the rest of its group.
static bool add_group(Placing *placing, Copy *first, const Spot *spot, Report *report)
{
    size_t size = (size_t)scatter_number(placing->scatter, first->stream, SCATTER_GROUP, 1);
    uint64_t stream = scatter_dice(first->stream, SCATTER_GROUP).state;
    bool ok = add_copy(placing, first, report);
    for (size_t rank = 1; ok && rank < size; rank++) {
        Copy member;
        if (!begin_copy(placing, scatter_part(stream, rank), &member, report))
            return false;
        if (find_place_beside(placing, &member, first, *spot, rank))
            ok = add_copy(placing, &member, report);
        else
            drop_copy(placing, &member);
    }
    return ok;
}

// ---- The three ways to place ----------------------------------------------------------------------------------------

static bool find_place(const Placing *placing, Copy *copy, Spot *spot)
{
    for (uint64_t attempt = 0; attempt < PLACING_TRIES; attempt++) {
        uint64_t stream = scatter_part(copy->stream, attempt);
        if (!site_draw(&placing->site, stream, spot))
            continue;
        spot->heading += scatter_number(placing->scatter, stream, SCATTER_TURN, 0);
        if (try_spot(placing, copy, spot, 0))
            return true;
    }
    return false;
}

static bool place_at_random(Placing *placing, uint64_t stream, Report *report)
{
    size_t count = (size_t)scatter_number(placing->scatter, stream, SCATTER_COUNT, 1), misses = 0;
    placing->left_out = count;
    for (size_t k = 0; k < count && misses < MISSES_WHEN_FULL; k++) {
        Copy copy;
        Spot spot;
        if (!begin_copy(placing, scatter_part(stream, k), &copy, report))
            return false;
        misses = find_place(placing, &copy, &spot) ? 0 : misses + 1;
        if (misses) {
            drop_copy(placing, &copy);
            placing->next_id += scatter_reserved_ids(placing->scatter) > 0;
        } else if (!add_group(placing, &copy, &spot, report)) {
            return false;
        }
        placing->left_out -= !misses;
    }
    return true;
}

static bool fill_slot(Placing *placing, Slot slot, Report *report)
{
    Copy copy;
    if (!begin_copy(placing, slot.stream, &copy, report))
        return false;
    slot.spot.heading += scatter_number(placing->scatter, slot.stream, SCATTER_TURN, 0);
    if (try_spot(placing, &copy, &slot.spot, slot.line))
        return add_group(placing, &copy, &slot.spot, report);
    drop_copy(placing, &copy);
    return true;
}

static bool place_in_slots(Placing *placing, uint64_t stream, Report *report)
{
    const DrawSection *section = placing->scatter->section;
    Slots slots = {0};
    bool ok = slots_list(&slots, &placing->site, stream, report) ||
              FAIL_AT(report, "%s[%s %s] ", section->place, draw_section_kind(section), section->name);
    for (size_t i = 0; ok && i < slots.count; i++)
        ok = fill_slot(placing, slots.items[i], report);
    ARRAY_FREE(slots);
    return ok;
}

// As a cyclist and a bicycle do.
static bool play_alike(const Instance *a, const Instance *b)
{
    const Name *first = a->object->merged.animation, *second = b->object->merged.animation;
    return first && second && strcmp(first->text, second->text) == 0;
}

// Its keys give its pose in the mount's frame. It grows with a mount that was drawn larger.
static bool seat_rider(Placing *placing, uint64_t stream, const Instance *mount, Report *report)
{
    const Scatter *scatter = placing->scatter;
    Copy copy;
    if (!begin_copy(placing, stream, &copy, report))
        return false;
    Instance *rider = &copy.instance;
    Mat3 rotation = instance_pose(rider).linear;
    instance_set_rotation(rider, turned(&rotation, scatter_number(scatter, stream, SCATTER_TURN, 0)));
    rider->position.z = scatter_number(scatter, stream, SCATTER_HEIGHT, rider->position.z);
    rider->position = vec3_scale(rider->position, mount->scale);
    rider->scale *= mount->scale;
    if (!scatter->lines[SCATTER_ANIMATION_PHASE] && play_alike(rider, mount))
        rider->animation_phase = mount->animation_phase;
    instance_seat(rider, mount, placing->staging->scene->landscape);
    rider->on_path = 0;
    copy.mount = mount->id;
    copy.yaw = atan2_degrees(rider->rotation[1][0], rider->rotation[0][0]);
    copy.footprint = footprint_of_instance(rider, placing->staging->scene->landscape, 0);
    if (site_shows(&placing->site, &copy.footprint))
        return add_copy(placing, &copy, report);
    drop_copy(placing, &copy);
    return true;
}

static bool place_on_mounts(Placing *placing, uint64_t stream, Report *report)
{
    const Scene *scene = placing->staging->scene;
    Kin kin = kin_named(scene, placing->scatter->lines[SCATTER_MOUNTED_ON]->value);
    double fill = scatter_number(placing->scatter, stream, SCATTER_FILL, 1);
    bool ok = true;
    for (size_t i = 0, count = scene->instances.count, number = 0; ok && i < count; i++) {
        if (!kin_has(kin, &scene->instances.items[i]))
            continue;
        uint64_t own = scatter_part(stream, number++);
        Instance mount = instance_at(scene, &scene->instances.items[i], 0);
        ok = !scatter_fills(own, fill) || seat_rider(placing, own, &mount, report);
    }
    return ok;
}

bool scatter_copies(const Scatter *scatter, uint64_t stream, bolo_id first_id, Staging *staging, json_t *record,
                    Report *report)
{
    Placing placing = {scatter, staging, .next_id = first_id};
    bool ok = site_survey(&placing.site, scatter, staging, report) &&
              (!record || (note_value(record, "wanted", json_integer(0), report) &&
                           note_value(record, "copies", json_array(), report)));
    placing.records = json_object_get(record, "copies");
    ok = ok && (scatter->lines[SCATTER_MOUNTED_ON] ? place_on_mounts
                : scatter_has_slots(scatter)       ? place_in_slots
                                                   : place_at_random)(&placing, stream, report);
    json_integer_set(json_object_get(record, "wanted"),
                     (json_int_t)(json_array_size(placing.records) + placing.left_out));
    ARRAY_FREE(placing.site.stretches);
    return ok;
}
