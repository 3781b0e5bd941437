// Puts the copies of one [scatter] section in a scene.
#include "scene/placement.h"
#include "vary/site.h"

// After this many copies in a row found no room, the rest are not tried.
enum { MISSES_WHEN_FULL = 4 };

typedef struct Copy {
    Instance instance;
    uint64_t stream;
    Mat3 unturned; // its original's rotation without the yaw
    double height; // above the ground
    double yaw;
    Footprint footprint;
} Copy;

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

// All but its place and heat.
static Copy draw_copy(const Scatter *scatter, uint64_t stream, const Scene *scene)
{
    Dice dice = scatter_dice(stream, SCATTER_OBJECT);
    const Object *object = scene_find_object(scene, distribution_draw(&scatter->values[SCATTER_OBJECT], &dice).text);
    Copy copy = {.instance = instance_at(scene, scene_find_instance(scene, object->ids.items[0]), 0), .stream = stream};
    Instance *instance = &copy.instance;
    Mat3 rotation = instance_pose(instance).linear;
    copy.unturned = turned(&rotation, -atan2_degrees(rotation.row[1].x, rotation.row[0].x));
    instance->visible = true;
    instance->scale = (float)scatter_number(scatter, stream, SCATTER_SCALE, 1);
    copy.height =
        scatter_number(scatter, stream, SCATTER_HEIGHT, height_of(instance, scene->landscape) * instance->scale);
    instance->is_in_lane = scatter->lines[SCATTER_ROAD] && !scatter->on_verges;
    instance->on_path = 0;
    if (scatter->lines[SCATTER_ANIMATION_PHASE] || object->animation) {
        dice = scatter_dice(stream, SCATTER_ANIMATION_PHASE);
        instance->animation_phase =
            (float)scatter_number(scatter, stream, SCATTER_ANIMATION_PHASE, dice_roll(&dice, 0, 1));
    }
    return copy;
}

static bool find_place(Copy *copy, const Site *site, const Room *room)
{
    const Scatter *scatter = site->scatter;
    Needs needs = site_needs(scatter);
    Instance *instance = &copy->instance;
    for (uint64_t attempt = 0; attempt < PLACING_TRIES; attempt++) {
        uint64_t stream = hash_combine(copy->stream, SCATTER_KEYS + attempt);
        Spot spot;
        if (!site_draw(site, stream, &spot))
            continue;
        copy->yaw = spot.heading + scatter_number(scatter, stream, SCATTER_TURN, 0);
        instance_set_rotation(instance, turned(&copy->unturned, copy->yaw));
        instance->position = spot.position;
        instance->position.z = copy->height + ground_level(instance, room->landscape);
        copy->footprint = footprint_of_instance(instance, room->landscape, scatter->gap);
        if (site_shows(site, copy->footprint.centre) && room_has(room, &copy->footprint, &needs))
            return true;
    }
    return false;
}

static bool draw_heat(const Scatter *scatter, Copy *copy, json_t *record, Report *report)
{
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        ScatterKey key = SCATTER_HEAT_0 + (ScatterKey)source;
        if (!scatter->lines[key])
            continue;
        Dice dice = scatter_dice(copy->stream, key);
        Drawn drawn = distribution_draw(&scatter->values[key], &dice);
        KeyUse use = scatter->heat[source];
        HeatKind kind = drawn.text ? HEAT_UNSET : use.key->type == VALUE_SOURCE_FLOW ? HEAT_FLOW : HEAT_TEMPERATURE;
        copy->instance.heat[source] = (HeatSource){kind, (float)drawn.numbers[0]};
        if (!note_value(record, key_name(use).text, drawn_to_json(&drawn, UNIT_REAL), report))
            return false;
    }
    return true;
}

static bool add_copy(const Scatter *scatter, Copy *copy, Staging *staging, json_t *records, Report *report)
{
    const Instance *drawn = &copy->instance;
    json_t *record =
        json_pack("{sI ss s[fff] sf sf}", "id", (json_int_t)drawn->id, "object", drawn->object->name, "position",
                  drawn->position.x, drawn->position.y, drawn->position.z, "heading", copy->yaw, "scale", drawn->scale);
    if (json_array_append_new(records, record))
        return FAIL(report, BOLO_ERROR_MEMORY, "out of memory for the record of a copy");
    if ((drawn->object->animation &&
         !note_value(record, "animation_phase", json_real(drawn->animation_phase), report)) ||
        !draw_heat(scatter, copy, record, report) || !room_take(&staging->room, &copy->footprint, report))
        return false;
    Instance *instance = scene_add_copy(staging->scene, drawn->object, drawn->id, report);
    if (instance)
        *instance = *drawn;
    return instance != NULL;
}

bool scatter_copies(const Scatter *scatter, uint64_t stream, bolo_id first_id, Staging *staging, json_t *record,
                    Report *report)
{
    size_t wanted = (size_t)scatter_number(scatter, stream, SCATTER_COUNT, 1);
    Site site;
    bool ok = site_survey(&site, scatter, staging, report) &&
              note_value(record, "wanted", json_integer((json_int_t)wanted), report) &&
              note_value(record, "copies", json_array(), report);
    json_t *records = json_object_get(record, "copies");
    for (size_t k = 0, misses = 0; ok && k < wanted && misses < MISSES_WHEN_FULL; k++) {
        Copy copy = draw_copy(scatter, hash_combine(stream, SCATTER_KEYS + k), staging->scene);
        copy.instance.id = first_id + (bolo_id)k;
        misses = find_place(&copy, &site, &staging->room) ? 0 : misses + 1;
        ok = misses || add_copy(scatter, &copy, staging, records, report);
    }
    ARRAY_FREE(site.stretches);
    return ok;
}
