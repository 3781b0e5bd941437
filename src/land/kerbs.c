#include "land/kerbs.h"

#include "base/maths.h"

// The height that a dropped kerb keeps.
static const double LIP = 0.02;

// How a point lies to one piece's kerb.
typedef struct Kerb {
    const RoadPiece *piece; // NULL for none
    double past;            // negative on the carriageway
} Kerb;

static double along_piece(const RoadPiece *piece, Vec3 point)
{
    return (point.x - piece->start[0]) * piece->direction[0] + (point.y - piece->start[1]) * piece->direction[1];
}

static double beyond_piece(const RoadPiece *piece, Vec3 point)
{
    const double along = along_piece(piece, point);
    return fabs(along - clamp_double(along, 0, piece->length));
}

// The unit vector away from the carriageway.
static Vec3 outward_at(Kerb kerb, Vec3 point)
{
    const RoadPiece *piece = kerb.piece;
    const Vec3 start = {piece->start[0], piece->start[1], 0}, ahead = {piece->direction[0], piece->direction[1], 0};
    const double along = along_piece(piece, point);
    if (kerb.past > road_piece_distance(piece, point.x, point.y) - piece->half_width) // by a square end
        return vec3_scale(ahead, piece->ends[0] - along > along - piece->ends[1] ? -1 : 1);
    return vec3_normalize(vec3_sub(point, vec3_along(start, ahead, clamp_double(along, 0, piece->length))));
}

// How far a point is past the nearer of two kerbs, once an arc joins them.
static double past_corner(Kerb own, Kerb other, Vec3 point)
{
    if (!other.piece || max_double(beyond_piece(own.piece, point), beyond_piece(other.piece, point)) >= CORNER_REACH)
        return own.past;
    const Vec3 first = outward_at(own, point), second = outward_at(other, point);
    const double cosine = vec3_dot(first, second), sine_squared = max_double(1 - cosine * cosine, 0.01);
    const double radius = min_double(CORNER_SHARE * (own.piece->pavement + other.piece->pavement), LARGEST_CORNER) *
                          min_double(cosine + 1, 1);
    // The way from the point to the arc's centre is so much of each outward vector.
    const double a = radius - own.past, b = radius - other.past;
    const double of_first = (a - b * cosine) / sine_squared, of_second = (b - a * cosine) / sine_squared;
    if (of_first <= 0 || of_second <= 0)
        return own.past;
    return min_double(own.past, radius - vec3_length(vec3_along(vec3_scale(first, of_first), second, of_second)));
}

// 1 beside a crossing, and 0 from a ramp's length before and after it.
static double dropped_share(const RoadPiece *piece, Vec3 point)
{
    const Junction *junction = &piece->junction;
    const double from_middle = piece->mileage + along_piece(piece, point) - junction->middle;
    const double off_crossing = fabs(fabs(from_middle) - junction->half_length - CROSSING_MIDDLE) - CROSSING_LENGTH / 2;
    return junction->has_crossing[from_middle >= 0] ? clamp_double(1 - off_crossing / KERB_RAMP, 0, 1) : 0;
}

Roadside roadside_at(const Roads *roads, double x, double y)
{
    const RoadList near = roads_near(roads, x, y);
    Kerb own = {NULL, INFINITY}, other = own; // of the two nearest roads
    double past_pavement = INFINITY;
    for (size_t i = 0; i < near.count; i++) {
        const RoadPiece *piece = &roads->pieces[near.items[i]];
        if (road_piece_is_yard(piece))
            continue;
        const Kerb offer = {piece, road_piece_past_kerb(piece, x, y)}, loser = offer.past < own.past ? own : offer;
        if (piece->pavement > 0)
            past_pavement = min_double(past_pavement, offer.past - piece->pavement);
        if (own.piece && own.piece->road != piece->road && loser.past < other.past)
            other = loser;
        if (offer.past < own.past)
            own = offer;
    }
    if (!own.piece || past_pavement >= PAVEMENT_BANK)
        return (Roadside){own.past, 0};
    const Vec3 point = {x, y, 0};
    const double past_kerb = past_corner(own, other, point);
    const double dropped = dropped_share(own.piece, point) * clamp_double(1 - past_kerb / KERB_RAMP, 0, 1);
    return (Roadside){past_kerb, mix(KERB_HEIGHT, LIP, dropped) * min_double(1 - past_pavement / PAVEMENT_BANK, 1)};
}

bool kerb_face_at(const Roads *roads, Vec3 point, Vec3 *normal)
{
    const double ROUNDING = 0.002, STEP = 0.01;
    if (!(point.z > ROUNDING && point.z < KERB_HEIGHT))
        return false;
    const Roadside roadside = roadside_at(roads, point.x, point.y);
    if (fabs(roadside.past_kerb) > KERB_FIT || point.z > roadside.rise - ROUNDING)
        return false;
    *normal = vec3_normalize((Vec3){roadside.past_kerb - roadside_at(roads, point.x + STEP, point.y).past_kerb,
                                    roadside.past_kerb - roadside_at(roads, point.x, point.y + STEP).past_kerb, 0});
    return true;
}

double pavement_rise(const Roads *roads, double x, double y)
{
    const Roadside roadside = roadside_at(roads, x, y);
    return roadside.past_kerb > 0 ? roadside.rise : 0;
}
