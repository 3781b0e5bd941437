#include "land/junctions.h"

#include "base/limits.h"
#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>

// Roads that meet at an angle with a smaller sine than this only run into each other.
static const double LEAST_SINE = 0.3;

// Metres that an arm needs for a crossing and its stop line, and a little more.
static const double CROSSING_ROOM = 9;

// A stretch of one road that others cross or join, by mileage.
typedef struct Meeting {
    uint32_t road, other;
    double from, to;
    double ends[2]; // of the road, where it stops in a street that goes on; or else infinite
    bool is_corner; // of two roads that both end there
} Meeting;

typedef ARRAY(Meeting) Meetings;

static bool continues(const RoadPiece *piece, const RoadPiece *next)
{
    return piece->road == next->road;
}

// Metres along a piece where another's centre line cuts its own, and whether that is on its road, and at an end.
typedef struct Cut {
    double along;
    bool is_reached, is_at_end[2];
} Cut;

// A road that ends at the other's pavement has reached it.
static Cut cut_by(const Roads *roads, const RoadPiece *piece, const RoadPiece *other, double sine)
{
    const double SLACK = 0.01; // so that none is lost between two pieces
    const double east = (double)other->start[0] - piece->start[0], north = (double)other->start[1] - piece->start[1];
    const double along = (east * other->direction[1] - north * other->direction[0]) / sine;
    const double span = road_piece_half_span(other) / fabs(sine) + SLACK;
    const bool is_first = piece == roads->pieces || !continues(piece - 1, piece);
    const bool is_last = piece + 1 == roads->pieces + roads->piece_count || !continues(piece, piece + 1);
    const double half = piece->length / 2;
    return (Cut){along,
                 along >= -(is_first ? span : SLACK) && along <= piece->length + (is_last ? span : SLACK),
                 {is_first && along < min_double(span, is_last ? half : span),
                  is_last && along > piece->length - min_double(span, is_first ? half : span)}};
}

static bool ends_there(Cut cut)
{
    return cut.is_at_end[0] || cut.is_at_end[1];
}

// Notes where `street` interrupts `piece`. The round end of a wide road would come out on its far side.
static bool meet(const Roads *roads, const RoadPiece *piece, const RoadPiece *street, Meetings *meetings,
                 Report *report)
{
    const Vec3 way = {piece->direction[0], piece->direction[1], 0};
    const Vec3 across = {street->direction[0], street->direction[1], 0};
    const double sine = vec3_cross(way, across).z;
    if (piece->layout != ROAD_LANES || piece->road == street->road || fabs(sine) < LEAST_SINE)
        return true;
    const Cut own = cut_by(roads, piece, street, sine), other = cut_by(roads, street, piece, -sine);
    if (!own.is_reached || !other.is_reached)
        return true;
    const double middle = piece->mileage + own.along;
    const double half = (street->half_width + piece->half_width * fabs(vec3_dot(way, across))) / fabs(sine);
    Meeting meeting = {piece->road,   street->road,          middle - half,
                       middle + half, {-INFINITY, INFINITY}, .is_corner = ends_there(own) && ends_there(other)};
    for (int k = 0; k < 2; k++)
        if (own.is_at_end[k] && !meeting.is_corner)
            meeting.ends[k] = middle;
    return ARRAY_PUSH(*meetings, meeting, report);
}

static bool is_street(const RoadPiece *piece)
{
    return piece->layout == ROAD_LANES && piece->pavement > 0;
}

// Pieces that meet share a cell. Most share several, and so are noted again.
static bool list_meetings(const Roads *roads, Meetings *meetings, Report *report)
{
    size_t pairs = 0;
    for (int cell = 0; cell < roads->columns * roads->rows; cell++) {
        const uint32_t *first = roads->listed + roads->first[cell], *end = roads->listed + roads->first[cell + 1];
        for (const uint32_t *street = first; street < end; street++) {
            if (!is_street(&roads->pieces[*street]))
                continue;
            if ((pairs += (size_t)(end - first)) > LIMIT_STREET_PAIRS)
                return FAIL(report, BOLO_ERROR_LIMIT,
                            "the roads with pavements are too crowded: past the limit of %d "
                            "pairs of straight parts near each other",
                            LIMIT_STREET_PAIRS);
            for (const uint32_t *piece = first; piece < end; piece++)
                if (!meet(roads, &roads->pieces[*piece], &roads->pieces[*street], meetings, report))
                    return false;
        }
    }
    return true;
}

static int compare_meetings(const void *a, const void *b)
{
    const Meeting *left = a, *right = b;
    if (left->road != right->road)
        return left->road < right->road ? -1 : 1;
    return (left->from > right->from) - (left->from < right->from);
}

// Puts them in order, and makes one of those that overlap.
static void merge_meetings(Meetings *meetings)
{
    qsort(meetings->items, meetings->count, sizeof(Meeting), compare_meetings);
    Meeting *last = meetings->items;
    for (const Meeting *next = last + 1; next < meetings->items + meetings->count; next++) {
        if (next->road != last->road || next->from > last->to) {
            *++last = *next;
        } else {
            last->to = max_double(last->to, next->to);
            last->ends[0] = max_double(last->ends[0], next->ends[0]);
            last->ends[1] = min_double(last->ends[1], next->ends[1]);
            last->is_corner &= next->is_corner && next->other == last->other;
        }
    }
    meetings->count = (size_t)(last - meetings->items) + 1;
}

// One road's pieces, and its meetings.
typedef struct Route {
    const RoadPiece *pieces, *pieces_end;
    const Meeting *meetings, *meetings_end;
} Route;

// The mileage at which the next one is nearer.
static double handover(const Route *route, const Meeting *meeting)
{
    return meeting + 1 < route->meetings_end ? (meeting->to + meeting[1].from) / 2 : INFINITY;
}

static Junction junction_of(const Route *route, const Meeting *meeting)
{
    const RoadPiece *last = route->pieces_end - 1;
    const double start = meeting > route->meetings ? handover(route, meeting - 1) : 0;
    const double end = min_double(handover(route, meeting), (double)last->mileage + last->length);
    const bool has_crossings = last->pavement > 0 && !meeting->is_corner;
    return (Junction){
        (float)((meeting->from + meeting->to) / 2),
        (float)((meeting->to - meeting->from) / 2),
        {has_crossings && meeting->from - start >= CROSSING_ROOM, has_crossings && end - meeting->to >= CROSSING_ROOM}};
}

// What lies between two distances from its start.
static RoadPiece part_of(RoadPiece piece, double from, double to)
{
    for (int k = 0; k < 2; k++) {
        piece.start[k] = (float)(piece.start[k] + from * piece.direction[k]);
        piece.ends[k] = (float)(piece.ends[k] - from);
    }
    piece.mileage = (float)(piece.mileage + from);
    piece.length = (float)(to - from);
    return piece;
}

static bool cut_route(const Route *route, RoadPieces *parts, Report *report)
{
    const Meeting *meeting = route->meetings;
    for (const RoadPiece *piece = route->pieces; piece < route->pieces_end; piece++) {
        for (double from = 0;; meeting++) {
            const double to = clamp_double(handover(route, meeting) - piece->mileage, from, piece->length);
            RoadPiece part = part_of(*piece, from, to);
            if (meeting < route->meetings_end) {
                part.junction = junction_of(route, meeting);
                for (int k = 0; k < 2; k++)
                    part.ends[k] = (float)(meeting->ends[k] - part.mileage);
            }
            if (!ARRAY_PUSH(*parts, part, report))
                return false;
            if (to == piece->length)
                break;
            from = to;
        }
    }
    return true;
}

static bool cut_roads(const Roads *roads, const Meetings *meetings, RoadPieces *parts, Report *report)
{
    const RoadPiece *all_end = roads->pieces + roads->piece_count;
    for (Route route = {.pieces_end = roads->pieces, .meetings_end = meetings->items}; route.pieces_end < all_end;) {
        route.pieces = route.pieces_end;
        route.meetings = route.meetings_end;
        const uint32_t road = route.pieces->road;
        while (route.pieces_end < all_end && route.pieces_end->road == road)
            route.pieces_end++;
        while (route.meetings_end < meetings->items + meetings->count && route.meetings_end->road == road)
            route.meetings_end++;
        if (!cut_route(&route, parts, report))
            return false;
    }
    return true;
}

bool roads_find_junctions(Roads *roads, const RoadBounds *bounds, Report *report)
{
    Meetings meetings = {0};
    RoadPieces parts = {0};
    bool ok = !roads->is_urban || list_meetings(roads, &meetings, report);
    if (ok && meetings.count) {
        merge_meetings(&meetings);
        if (!(ok = cut_roads(roads, &meetings, &parts, report)))
            ARRAY_FREE(parts);
        ok = ok && roads_adopt(roads, parts, bounds, report);
    }
    ARRAY_FREE(meetings);
    return ok;
}
