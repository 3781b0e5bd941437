#include "vary/course.h"

static const double ALIGNED = 0.7; // the cosine with a road from which something goes its way

static Vec3 left_of(Vec3 ahead)
{
    return (Vec3){-ahead.y, ahead.x, 0};
}

static Vec3 direction_of(const RoadPiece *piece)
{
    return (Vec3){piece->direction[0], piece->direction[1], 0};
}

static Vec3 start_of(const Terrain *terrain, const RoadPiece *piece)
{
    return (Vec3){terrain->corner[0] + piece->start[0], terrain->corner[1] + piece->start[1], 0};
}

Course course_straight(Footing footing)
{
    return (Course){.start = footing.at, .direction = footing.ahead};
}

Course course_by_road(const Landscape *landscape, Footing footing)
{
    Course course = course_straight(footing);
    const Terrain *terrain = landscape ? landscape->terrain : NULL;
    const double x = terrain ? footing.at.x - terrain->corner[0] : 0,
                 y = terrain ? footing.at.y - terrain->corner[1] : 0;
    if (!terrain || !terrain->roads.piece_count || !is_on_terrain(terrain, x, y))
        return course;
    const RoadList near = roads_near(&terrain->roads, x, y);
    double least = INFINITY;
    for (size_t i = 0; i < near.count; i++) {
        const RoadPiece *piece = &terrain->roads.pieces[near.items[i]];
        const double cosine = vec3_dot(direction_of(piece), footing.ahead), sense = cosine < 0 ? -1 : 1;
        const double distance = road_piece_distance(piece, x, y);
        if (fabs(cosine) < ALIGNED || distance >= least || distance > road_piece_half_span(piece) + ROAD_REACH)
            continue;
        least = distance;
        course = (Course){
            terrain, near.items[i], sense,
            .offset = sense * vec3_dot(left_of(direction_of(piece)), vec3_sub(footing.at, start_of(terrain, piece)))};
    }
    return course;
}

// The piece that the course goes on to, or NULL at the road's end. A road that leaves the terrain ends there.
static const RoadPiece *next_piece(const Course *course, const RoadPiece *piece)
{
    const Roads *roads = &course->terrain->roads;
    if (piece == (course->sense > 0 ? roads->pieces + roads->piece_count - 1 : roads->pieces))
        return NULL;
    const RoadPiece *first = course->sense > 0 ? piece : piece - 1, *second = first + 1;
    const Vec3 end = vec3_along(start_of(course->terrain, first), direction_of(first), first->length);
    return first->road == second->road && vec3_length(vec3_sub(end, start_of(course->terrain, second))) < 1
               ? (course->sense > 0 ? second : first)
               : NULL;
}

// Metres from a point to the piece's far end, along it.
static double left_of_piece(const Course *course, const RoadPiece *piece, Vec3 at)
{
    const double along = vec3_dot(vec3_sub(at, start_of(course->terrain, piece)), direction_of(piece));
    return course->sense > 0 ? piece->length - along : along;
}

// Finds the point `sight` metres on, and moves the course to the piece beside `at`. False past the road's end.
static bool find_goal(Course *course, Vec3 at, double sight, Vec3 *goal)
{
    if (!course->terrain) {
        *goal = vec3_along(course->start, course->direction,
                           vec3_dot(vec3_sub(at, course->start), course->direction) + sight);
        return true;
    }
    const RoadPiece *piece = course_piece(course), *next;
    while (left_of_piece(course, piece, at) < 0) {
        if (!(piece = next_piece(course, piece)))
            return false;
        course->piece = (size_t)(piece - course->terrain->roads.pieces);
    }
    double past_end = sight - left_of_piece(course, piece, at);
    for (; past_end > 0 && (next = next_piece(course, piece)); piece = next)
        past_end -= next->length;
    const Vec3 ahead = vec3_scale(direction_of(piece), course->sense);
    const Vec3 end =
        vec3_along(start_of(course->terrain, piece), direction_of(piece), course->sense > 0 ? piece->length : 0);
    *goal = vec3_along(vec3_along(end, ahead, past_end), left_of(ahead), course->offset);
    return true;
}

// Pure pursuit: always on the arc that leads to the goal.
bool course_follow(Course *course, const Steering *steering, Footing *footing, double metres)
{
    const int steps = 1 + (int)(2 * metres / min_double(steering->radius, steering->sight / 2));
    const double step = metres / steps, sharpest = 1 / steering->radius;
    for (int i = 0; i < steps; i++) {
        Vec3 goal;
        if (!find_goal(course, footing->at, steering->sight, &goal))
            return false;
        const Vec3 to_goal = vec3_sub(goal, footing->at), left = left_of(footing->ahead);
        const double aside = vec3_dot(to_goal, left);
        const double curvature = vec3_dot(to_goal, footing->ahead) > 0
                                     ? clamp_double(2 * aside / vec3_dot(to_goal, to_goal), -sharpest, sharpest)
                                 : aside < 0 ? -sharpest
                                             : sharpest;
        footing->at =
            vec3_along(footing->at, vec3_normalize(vec3_along(footing->ahead, left, curvature * step / 2)), step);
        footing->ahead = vec3_normalize(vec3_along(footing->ahead, left, curvature * step));
    }
    return true;
}
