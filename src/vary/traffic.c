// At each tick, each traveller in turn tries its course for the next seconds, and other courses if something is in the
// way. It claims the stretch that is free, which no other then enters, and slows down as that gets short.
#include "vary/traffic.h"

#include "asset/pace.h"
#include "vary/course.h"

// A claim has up to this many parts, which grow so that each is worth the same share of the speed.
enum { CLAIM_PARTS = 8 };

enum { PATIENCE = 20 * TICKS_A_SECOND }; // one that has been stuck for so long stays for good

static const double FORESIGHT = 1.6;    // seconds at its own speed that a whole claim is long
static const double RUN_UP = 3;         // seconds from a stop to that speed
static const double SLOWEST_PACE = 0.2; // m/s; below it, an animation only shuffles
static const double CLEARANCE = 0.05;   // metres to each side
static const double NIMBLE = 0.6;       // metres: half the length of the longest that can turn on the spot
static const double PIVOT_RATE = 120;   // degrees a second
static const double SHORTEST_RADIUS = 0.25, SHORTEST_SIGHT = 1;

// What decides an animation's pace. It is an owner of the model.
typedef struct Gait {
    const Model *model;
    const Animation *animation;
    Mat3 upright;
    double pace; // from the first tick on
} Gait;

typedef struct Traveller {
    Departure departure;
    size_t gait;       // or NO_INDEX
    double gait_scale; // from its pace to m/s
    // From the first tick on:
    double own_speed;  // 0 for one that stays
    bool drives;       // on a carriageway, where it neither turns back nor overtakes
    bool is_entangled; // it began within something that stands, so it pays no heed to those
    double height;     // of its middle above the ground
    double home;       // the offset that its course began with
    Course course;
    Steering steering;
    Footing footing;
    double speed, clock;
    int stuck_ticks;
    int claimed;
    Footprint claim[CLAIM_PARTS];
} Traveller;

// What a scene's `journeys` are a part of.
typedef struct Movement {
    Journeys journeys;
    ARRAY(Traveller) travellers; // by their journeys
    ARRAY(Gait) gaits;
    Room standing, moving; // the first is an owner of its landscape
    int ticks;             // that have been run
    bool has_begun;
} Movement;

// ---- During the draw ------------------------------------------------------------------------------------------------

static void traffic_destroy(void *self)
{
    Movement *movement = self;
    for (size_t i = 0; i < movement->journeys.list.count; i++)
        ARRAY_FREE(movement->journeys.list.items[i].way);
    for (size_t i = 0; i < movement->gaits.count; i++)
        shared_release(movement->gaits.items[i].model);
    ARRAY_FREE(movement->journeys.list);
    ARRAY_FREE(movement->travellers);
    ARRAY_FREE(movement->gaits);
    shared_release(movement->standing.landscape);
    room_free(&movement->standing);
    room_free(&movement->moving);
    memory_free(movement);
}

uint32_t traffic_add(Scene *scene, const Departure *departure, Report *report)
{
    Movement *movement = scene->journeys ? (Movement *)scene->journeys : memory_alloc(1, sizeof *movement, report);
    if (!movement)
        return 0;
    if (!scene->journeys)
        shared_init(&movement->journeys.shared, traffic_destroy);
    scene->journeys = &movement->journeys;
    const size_t count = movement->travellers.count + 1;
    if (!ARRAY_RESERVE(movement->travellers, count, report) || !ARRAY_RESERVE(movement->journeys.list, count, report) ||
        !ARRAY_RESERVE(movement->gaits, count, report))
        return 0;
    movement->travellers.items[movement->travellers.count++] = (Traveller){*departure, .gait = NO_INDEX};
    movement->journeys.list.items[movement->journeys.list.count++] =
        (Journey){departure->start, departure->mount, .lean_reach = departure->lean_reach};
    movement->journeys.camera = departure->id ? movement->journeys.camera : (uint32_t)count;
    return (uint32_t)count;
}

// There is room for one more.
static size_t find_gait(Movement *movement, const Object *object)
{
    for (size_t i = 0; i < movement->gaits.count; i++) {
        const Gait *gait = &movement->gaits.items[i];
        if (gait->animation == object->animation && vec3_equal(gait->upright.row[0], object->upright.row[0]) &&
            vec3_equal(gait->upright.row[2], object->upright.row[2]))
            return i;
    }
    movement->gaits.items[movement->gaits.count] =
        (Gait){shared_retain(object->model), object->animation, object->upright, 0};
    return movement->gaits.count++;
}

void traffic_close(Scene *scene, Room *room)
{
    Movement *movement = (Movement *)scene->journeys;
    if (!movement)
        return;
    for (size_t i = 0; i < movement->travellers.count; i++) {
        Traveller *traveller = &movement->travellers.items[i];
        const Instance *instance = traveller->departure.id ? scene_find_instance(scene, traveller->departure.id) : NULL;
        if (instance && instance->object->animation && isnan(traveller->departure.speed)) {
            traveller->gait = find_gait(movement, instance->object);
            traveller->gait_scale = instance_scale(instance).x * instance->object->merged.animation_speed;
        }
    }
    movement->standing = *room;
    movement->standing.roads = NULL;
    shared_retain(room->landscape);
    *room = (Room){0};
}

// ---- Looking ahead --------------------------------------------------------------------------------------------------

static double claim_length(const Traveller *traveller, int parts)
{
    return traveller->own_speed * FORESIGHT * parts * parts / (CLAIM_PARTS * CLAIM_PARTS);
}

// Its body at `footing`, and so many metres behind and before that. Its own footprints never collide with each other.
static Footprint footprint_of(const Movement *movement, const Traveller *traveller, Footing footing, double behind,
                              double before)
{
    Vec3 centre = vec3_along(footing.at, footing.ahead, (before - behind) / 2),
         half = traveller->departure.footprint.half;
    centre.z = landscape_height(movement->standing.landscape, footing.at.x, footing.at.y) + traveller->height;
    half.x += (before + behind) / 2;
    Footprint footprint = footprint_at(centre, footing.ahead, half, CLEARANCE);
    footprint.line = (uint64_t)(traveller - movement->travellers.items) + 1;
    footprint.slack = INFINITY;
    return footprint;
}

// Its front half and its headway. Its tail follows that, and must not hold it to what it has passed.
static Footprint footprint_ahead(const Movement *movement, const Traveller *traveller, Footing footing, double stretch)
{
    const double half = traveller->departure.footprint.half.x;
    return footprint_of(movement, traveller, footing, stretch - half, min_double(half / 2, 1.5));
}

static bool is_clear_of_standing(const Movement *movement, const Traveller *traveller, const Footprint *footprint)
{
    const Needs needs = {traveller->course.terrain ? GROUND_ANY : traveller->departure.ground,
                         .overlooked = &(NameMap){0}};
    return traveller->is_entangled || room_has(&movement->standing, footprint, &needs);
}

// A course, and as much of it as is free.
typedef struct Trial {
    Course course;
    int parts, unbarred_parts; // the second as if nothing else were moving
    Footprint claim[CLAIM_PARTS];
} Trial;

static Trial try_course(const Movement *movement, const Traveller *traveller, Course course)
{
    const Needs anywhere = {GROUND_ANY, .overlooked = &(NameMap){0}};
    Trial trial = {.course = course};
    Footing footing = traveller->footing;
    for (int part = 0; part < CLAIM_PARTS; part++) {
        const double stretch = claim_length(traveller, part + 1) - claim_length(traveller, part);
        if (!course_follow(&course, &traveller->steering, &footing, stretch))
            break;
        trial.claim[part] = footprint_ahead(movement, traveller, footing, stretch);
        if (!is_clear_of_standing(movement, traveller, &trial.claim[part]))
            break;
        trial.unbarred_parts++;
        trial.parts += trial.parts == part && room_has(&movement->moving, &trial.claim[part], &anywhere);
    }
    return trial;
}

// What drives waits behind what moves, and goes only around what stands.
static int worth_of(const Traveller *traveller, const Trial *trial)
{
    return traveller->drives ? trial->unbarred_parts : trial->parts;
}

// True once there is no need to look further.
static bool consider(const Movement *movement, const Traveller *traveller, Course course, Trial *best)
{
    const Trial trial = try_course(movement, traveller, course);
    if (worth_of(traveller, &trial) > worth_of(traveller, best))
        *best = trial;
    return worth_of(traveller, best) == CLAIM_PARTS;
}

// Each tries its right first, so that two who meet part.
static void consider_swerves(const Movement *movement, const Traveller *traveller, Trial *best)
{
    const double STEP = 0.3, widest = traveller->drives ? 4 : 1.5; // metres
    Course course = traveller->course;
    const double kerb = traveller->drives
                            ? max_double(course_piece(&course)->half_width - traveller->departure.footprint.half.y,
                                         fabs(traveller->home))
                            : INFINITY;
    if (course.offset != traveller->home && consider(movement, traveller, course, best))
        return;
    for (int steps = 1; steps * STEP <= widest; steps++) {
        for (int side = -1; side <= 1; side += 2) {
            course.offset = traveller->home + side * steps * STEP;
            if (fabs(course.offset) <= kerb && consider(movement, traveller, course, best))
                return;
        }
    }
}

static void consider_turns(const Movement *movement, const Traveller *traveller, Trial *best)
{
    static const double DEGREES[] = {-20, 20, -45, 45, -90, 90, -135, 135};
    for (size_t i = 0; i < COUNT_OF(DEGREES); i++) {
        const Mat3 turn = mat3_from_euler((Vec3){0, 0, DEGREES[i]});
        if (consider(movement, traveller,
                     course_straight((Footing){traveller->footing.at, mat3_apply(&turn, traveller->footing.ahead)}),
                     best))
            return;
    }
}

static Trial choose_course(const Movement *movement, const Traveller *traveller)
{
    Course course = traveller->course;
    course.offset = traveller->home;
    Trial best = try_course(movement, traveller, course);
    if (worth_of(traveller, &best) == CLAIM_PARTS)
        return best;
    (course.terrain ? consider_swerves : consider_turns)(movement, traveller, &best);
    if (course.terrain && !traveller->drives && (best.unbarred_parts <= 2 || traveller->stuck_ticks)) {
        consider(movement, traveller, course_reversed(course), &best);
    }
    return best;
}

// ---- Ticks ----------------------------------------------------------------------------------------------------------

static Waypoint waypoint_of(const Traveller *traveller)
{
    const Footing *footing = &traveller->footing;
    return (Waypoint){
        footing->at.x, footing->at.y, {(float)footing->ahead.x, (float)footing->ahead.y}, (float)traveller->clock};
}

static bool is_going(const Traveller *traveller)
{
    return traveller->own_speed > 0 && traveller->stuck_ticks < PATIENCE;
}

// The room has been reserved.
static void stake_claim(Movement *movement, const Traveller *traveller)
{
    for (int part = 0; part < traveller->claimed; part++)
        room_take(&movement->moving, &traveller->claim[part], &(Report){0});
}

// On the spot, in search of a way out.
static void pivot(Traveller *traveller)
{
    const Mat3 turn = mat3_from_euler((Vec3){0, 0, -PIVOT_RATE / TICKS_A_SECOND});
    traveller->footing.ahead = mat3_apply(&turn, traveller->footing.ahead);
    traveller->clock += 0.5 / TICKS_A_SECOND;
    if (!traveller->course.terrain)
        traveller->course = course_straight(traveller->footing);
}

static void advance(Movement *movement, Traveller *traveller)
{
    traveller->steering.sight = max_double(traveller->steering.radius + 0.4 * traveller->speed, SHORTEST_SIGHT);
    const Trial trial = choose_course(movement, traveller);
    traveller->home *= trial.course.sense == traveller->course.sense ? 1 : -1;
    traveller->course = trial.course;
    traveller->claimed = trial.parts;
    memcpy(traveller->claim, trial.claim, sizeof trial.claim);
    stake_claim(movement, traveller);
    traveller->speed = min_double(traveller->speed + traveller->own_speed / (RUN_UP * TICKS_A_SECOND),
                                  traveller->own_speed * trial.parts / CLAIM_PARTS);
    traveller->stuck_ticks = trial.parts ? 0 : traveller->stuck_ticks + 1;
    if (trial.parts)
        course_follow(&traveller->course, &traveller->steering, &traveller->footing, traveller->speed / TICKS_A_SECOND);
    else if (traveller->stuck_ticks > TICKS_A_SECOND / 2 && traveller->departure.id &&
             traveller->departure.footprint.half.x < NIMBLE)
        pivot(traveller);
    traveller->clock += traveller->speed / (traveller->own_speed * TICKS_A_SECOND);
}

// All of it or nothing.
static bool run_tick(Movement *movement, Report *report)
{
    const size_t count = movement->travellers.count;
    if (!room_clear(&movement->moving, count * (2 * CLAIM_PARTS + 1), report))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Traveller *traveller = &movement->travellers.items[i];
        if (traveller->own_speed == 0)
            continue;
        const Footprint body = footprint_of(movement, traveller, traveller->footing, 0, 0);
        room_take(&movement->moving, &body, report);
        stake_claim(movement, traveller);
        if (is_going(traveller) &&
            !ARRAY_RESERVE(movement->journeys.list.items[i].way, (size_t)movement->ticks + 2, report))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        Traveller *traveller = &movement->travellers.items[i];
        Journey *journey = &movement->journeys.list.items[i];
        if (!is_going(traveller))
            continue;
        if (!journey->way.count)
            journey->way.items[journey->way.count++] = waypoint_of(traveller);
        advance(movement, traveller);
        journey->way.items[journey->way.count++] = waypoint_of(traveller);
    }
    movement->ticks++;
    return true;
}

// ---- Setting out ----------------------------------------------------------------------------------------------------

static double choose_speed(const Movement *movement, const Traveller *traveller)
{
    const Departure *departure = &traveller->departure;
    const double pace =
        traveller->gait == NO_INDEX ? 0 : movement->gaits.items[traveller->gait].pace * traveller->gait_scale;
    return departure->mount           ? 0
           : !isnan(departure->speed) ? departure->speed
           : pace >= SLOWEST_PACE     ? min_double(pace, LIMIT_TRAVEL_SPEED)
                                      : departure->usual_speed;
}

static void set_out(const Movement *movement, Traveller *traveller)
{
    const Footprint *footprint = &traveller->departure.footprint;
    const Landscape *landscape = movement->standing.landscape;
    const Vec3 centre = footprint->centre;
    traveller->speed = traveller->own_speed;
    traveller->footing = (Footing){{centre.x, centre.y, 0}, footprint->ahead};
    traveller->height = centre.z - landscape_height(landscape, centre.x, centre.y);
    traveller->course = traveller->departure.is_by_road ? course_by_road(landscape, traveller->footing)
                                                        : course_straight(traveller->footing);
    traveller->home = traveller->course.offset;
    const RoadPiece *piece = course_piece(&traveller->course);
    traveller->drives = piece && piece->layout == ROAD_LANES && fabs(traveller->home) < piece->half_width;
    traveller->steering.radius =
        max_double(1.5 * footprint->half.x, max_double(SHORTEST_RADIUS, traveller->own_speed / 8));
    Footprint body = footprint_of(movement, traveller, traveller->footing, 0, 0);
    body.gap = 0;
    traveller->is_entangled = !is_clear_of_standing(movement, traveller, &body);
}

static bool begin(Movement *movement, Report *report)
{
    for (Gait *gait = movement->gaits.items; gait < movement->gaits.items + movement->gaits.count; gait++)
        if (!model_find_pace(gait->model, gait->animation, &gait->upright, &gait->pace, report))
            return false;
    room_drop_gaps(&movement->standing);
    Traveller *const first = movement->travellers.items, *const end = first + movement->travellers.count;
    for (Traveller *traveller = first; traveller < end; traveller++) {
        traveller->own_speed = choose_speed(movement, traveller);
        if (traveller->own_speed > 0 && traveller->departure.occupant != NO_INDEX)
            room_vacate(&movement->standing, traveller->departure.occupant);
    }
    for (Traveller *traveller = first; traveller < end; traveller++)
        if (traveller->own_speed > 0)
            set_out(movement, traveller);
    return movement->has_begun = true;
}

bool traffic_run(const Scene *scene, double time, Report *report)
{
    Movement *movement = (Movement *)scene->journeys;
    bool ok = true;
    while (ok && movement && movement->ticks < min_double(time, LIMIT_TRAVEL_SECONDS) * TICKS_A_SECOND)
        ok = (movement->has_begun || begin(movement, report)) && run_tick(movement, report);
    return ok;
}
