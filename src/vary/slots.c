#include "vary/slots.h"

#include "base/limits.h"
#include "land/road_course.h"

// Metres beyond the pavement, for a slot on a verge without `offset`.
#define USUAL_VERGE_OFFSET 1.0

// A copy that is set back this far behind the pavement keeps off its own road too, which may bend towards it.
#define SET_BACK 2.0

typedef ARRAY(Vec3) Course;

typedef struct Listing {
    const Site *site;
    Slots *slots;
    double fill;
    double tried; // slots so far, taken or not
    Report *report;
} Listing;

static bool make_room(Listing *listing, double more)
{
    listing->tried += more;
    return listing->tried <= LIMIT_OBJECTS ||
           FAIL(listing->report, BOLO_ERROR_LIMIT, "its slots pass the limit of %d; widen its spacing", LIMIT_OBJECTS);
}

static bool add_slot(const Listing *listing, Slot *slot)
{
    return !site_turn_spot(listing->site, slot->stream, &slot->spot) ||
           ARRAY_PUSH(*listing->slots, *slot, listing->report);
}

// Of what a key can draw.
static double middle_of(const Scatter *scatter, ScatterKey key, double otherwise)
{
    Range bounds = distribution_bounds(&scatter->values[key]);
    return scatter->lines[key] ? (bounds.low + bounds.high) / 2 : otherwise;
}

// ---- Along roads ----------------------------------------------------------------------------------------------------

// A line of slots beside a road's centre line.
typedef struct Track {
    const RoadSpec *road;
    uint64_t stream;
    double side;   // 1 on the right, as seen from the road's first point, and -1 on the left
    double aside;  // metres to that side, before `offset`
    double offset; // the middle one
    double beside; // metres to the right of the line on which the spacing is measured
} Track;

static Vec3 right_of(Vec3 ahead)
{
    return (Vec3){ahead.y, -ahead.x, 0};
}

static Vec3 direction_at(const Course *course, size_t part)
{
    return vec3_normalize(vec3_sub(course->items[part + 1], course->items[part]));
}

// Where the lines that run `beside` metres to the right of two parts meet.
static Vec3 corner_beside(const Course *course, size_t corner, double beside)
{
    Vec3 before = direction_at(course, corner ? corner - 1 : 0);
    Vec3 after = corner + 1 < course->count ? direction_at(course, corner) : before;
    return vec3_along(course->items[corner], right_of(vec3_add(before, after)),
                      beside / max_double(1 + vec3_dot(before, after), 0.5));
}

static bool add_road_slot(const Listing *listing, const Track *track, int64_t number, Vec3 at, Vec3 ahead)
{
    const Scatter *scatter = listing->site->scatter;
    Slot slot = {.stream = hash_combine(track->stream, (uint64_t)number), .line = track->stream | 1};
    if (!scatter_fills(slot.stream, listing->fill))
        return true;
    double offset = scatter_number(scatter, slot.stream, SCATTER_OFFSET, track->offset);
    double shift = scatter_number(scatter, slot.stream, SCATTER_SHIFT, 0) - middle_of(scatter, SCATTER_SHIFT, 0);
    at = vec3_along(vec3_along(at, ahead, shift), right_of(ahead),
                    track->side * (track->aside + offset) - track->beside);
    bool is_forward = (track->side > 0) != scatter_keeps_left(scatter, listing->site->scene);
    slot.spot = spot_by_road(at, vec3_scale(ahead, is_forward ? 1 : -1), vec3_scale(right_of(ahead), track->side));
    if (scatter->along != ALONG_VERGES || offset < track->road->pavement + SET_BACK)
        slot.spot.road = track->road;
    return add_slot(listing, &slot);
}

static double course_length(const Course *course)
{
    double length = 0;
    for (size_t i = 1; i < course->count; i++)
        length += vec3_length(vec3_sub(course->items[i], course->items[i - 1]));
    return length;
}

// Slot k is in the middle of the k-th length of `spacing`.
static bool list_track(Listing *listing, const Track *track, const Course *course)
{
    const Scatter *scatter = listing->site->scatter;
    double spacing = scatter->spacing[0], first = spacing / 2 + middle_of(scatter, SCATTER_SHIFT, 0), walked = 0;
    double last = scatter->along == ALONG_BAYS ? course_length(course) - spacing / 2 + 1e-3 : INFINITY;
    for (size_t i = 0; i + 1 < course->count; i++) {
        Vec3 start = corner_beside(course, i, track->beside), ahead = direction_at(course, i);
        double length = vec3_dot(vec3_sub(corner_beside(course, i + 1, track->beside), start), ahead);
        if (length <= 0) // on the inside of a bend that is tighter than the offset
            continue;
        Range part = site_clip(listing->site, track->road, start, ahead, min_double(length, last - walked));
        double from = ceil((walked + part.low - first) / spacing), to = ceil((walked + part.high - first) / spacing);
        if (to > from && !make_room(listing, to - from))
            return false;
        for (int64_t k = to > from ? (int64_t)from : 0; to > from && k < (int64_t)to; k++)
            if (!add_road_slot(listing, track, k, vec3_along(start, ahead, first + (double)k * spacing - walked),
                               ahead))
                return false;
        walked += length;
    }
    return true;
}

static bool list_tracks(Listing *listing, const RoadSpec *road, const Course *course, uint64_t stream)
{
    const Scatter *scatter = listing->site->scatter;
    int count = scatter->along == ALONG_LANES ? site_lane_count(scatter, road) : 2;
    double usual = scatter->along == ALONG_VERGES ? road->pavement + USUAL_VERGE_OFFSET : 0;
    for (int i = 0; i < count; i++) {
        Track track = {road,
                       hash_combine(stream, (uint64_t)i),
                       .side = 2 * i + 1 < count ? -1 : 1,
                       site_aside(scatter, road, i),
                       middle_of(scatter, SCATTER_OFFSET, usual),
                       0};
        if (scatter->along != ALONG_BAYS) // whose marks go by the centre line
            track.beside = track.side * (track.aside + track.offset);
        if (site_has_side(scatter, track.side < 0) && !list_track(listing, &track, course))
            return false;
    }
    return true;
}

typedef struct Tracing {
    Course course;
    Report *report;
} Tracing;

static bool trace_part(void *context, Vec3 from, Vec3 to)
{
    Tracing *tracing = context;
    return (tracing->course.count || ARRAY_PUSH(tracing->course, from, tracing->report)) &&
           ARRAY_PUSH(tracing->course, to, tracing->report);
}

static bool list_roads(Listing *listing, uint64_t stream)
{
    const Site *site = listing->site;
    const Distribution *names = &site->scatter->values[SCATTER_ROAD];
    Tracing tracing = {.report = listing->report};
    NameMap listed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < names->alternatives.count; i++) {
        const RoadSpec *road = scatter_road(site->scatter, site->scene, i);
        if (!road || name_map_find(&listed, road->name))
            continue;
        tracing.course.count = 0;
        ok = name_map_insert(&listed, road->name, &listed, listing->report) &&
             road_walk_course(road, trace_part, &tracing) &&
             list_tracks(listing, road, &tracing.course, stream_of(stream, road->name));
    }
    name_map_free(&listed);
    ARRAY_FREE(tracing.course);
    return ok;
}

// ---- On a grid ------------------------------------------------------------------------------------------------------

// The numbers of the cells along `axis` whose middles may be within the site's bounds.
static Range cells_along(const Site *site, Vec3 origin, Vec3 axis, double spacing)
{
    double middle = vec3_dot(vec3_sub(vec3_scale(vec3_add(site->low, site->high), 0.5), origin), axis);
    double half = vec3_dot(vec3_sub(site->high, site->low), vec3_abs(axis)) / 2;
    return (Range){floor((middle - half) / spacing), ceil((middle + half) / spacing)};
}

static bool add_grid_slot(const Listing *listing, uint64_t stream, Vec3 origin, const Vec3 axes[2],
                          const int64_t cell[2])
{
    const Scatter *scatter = listing->site->scatter;
    Slot slot = {{.position = origin}, dice_at(stream, cell[0], cell[1]).state, stream | 1};
    Dice dice = scatter_dice(slot.stream, SCATTER_SHIFT);
    for (int k = 0; k < 2; k++) {
        double shift = distribution_number(&scatter->values[SCATTER_SHIFT], &dice, 0);
        slot.spot.position =
            vec3_along(slot.spot.position, axes[k], ((double)cell[k] + 0.5) * scatter->spacing[k] + shift);
    }
    return !scatter_fills(slot.stream, listing->fill) || add_slot(listing, &slot);
}

// The grid starts at the area's first corner, and runs along its first side.
static bool list_grid(Listing *listing, uint64_t stream)
{
    const Site *site = listing->site;
    const double *xy = site->scatter->area.items, *spacing = site->scatter->spacing;
    Vec3 origin = {xy[0], xy[1], 0}, side = vec3_normalize((Vec3){xy[2] - xy[0], xy[3] - xy[1], 0});
    const Vec3 axes[] = {vec3_length(side) > 0 ? side : (Vec3){1, 0, 0},
                         vec3_length(side) > 0 ? right_of(side) : (Vec3){0, 1, 0}};
    Range columns = cells_along(site, origin, axes[0], spacing[0]),
          rows = cells_along(site, origin, axes[1], spacing[1]);
    if (site->low.x > site->high.x || site->low.y > site->high.y)
        return true;
    bool ok = make_room(listing, max_double(columns.high - columns.low, 1) * max_double(rows.high - rows.low, 1));
    for (int64_t row = (int64_t)rows.low; ok && row < (int64_t)rows.high; row++)
        for (int64_t column = (int64_t)columns.low; ok && column < (int64_t)columns.high; column++)
            ok = add_grid_slot(listing, stream, origin, axes, (const int64_t[]){column, row});
    return ok;
}

bool slots_list(Slots *slots, const Site *site, uint64_t stream, Report *report)
{
    Listing listing = {site, slots, scatter_number(site->scatter, stream, SCATTER_FILL, 1), 0, report};
    stream = scatter_dice(stream, SCATTER_SPACING).state;
    return site->scatter->lines[SCATTER_ROAD] ? list_roads(&listing, stream) : list_grid(&listing, stream);
}
