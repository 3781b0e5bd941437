#include "land/road_course.h"

// A bend passes at most this share of the road's width inside its point, which so stays on the road.
static const double CUT = 0.4;

// Degrees: the sharpest turn that is left as it is, and the most that one part of a bend turns from the last.
static const double SLIGHT_TURN = 3, BEND_STEP = 6;

static const double LANE_WIDTH = 3.5;

typedef struct Course {
    CourseVisit *visit;
    void *context;
    Vec3 reached;
} Course;

static bool go_to(Course *course, Vec3 to)
{
    Vec3 from = course->reached;
    if (vec3_length(vec3_sub(to, from)) < 1e-6) // as between two bends that meet
        return true;
    course->reached = to;
    return course->visit(course->context, from, to);
}

// A parabola that touches both arms, and takes at most half of each.
static bool round_corner(Course *course, Vec3 before, Vec3 corner, Vec3 after, double width)
{
    Vec3 in = vec3_sub(corner, before), out = vec3_sub(after, corner);
    double turn = atan2_degrees(fabs(vec3_cross(in, out).z), vec3_dot(in, out));
    if (turn <= SLIGHT_TURN)
        return go_to(course, corner);
    double arm = min_double(min_double(vec3_length(in), vec3_length(out)) / 2, 2 * CUT * width / sin_degrees(turn / 2));
    in = vec3_scale(in, arm / vec3_length(in));
    out = vec3_scale(out, arm / vec3_length(out));
    int steps = max_int((int)ceil(turn / BEND_STEP), 2);
    for (int i = 0; i <= steps; i++) {
        double t = (double)i / steps;
        if (!go_to(course, vec3_along(vec3_along(corner, in, -(1 - t) * (1 - t)), out, t * t)))
            return false;
    }
    return true;
}

bool road_walk_course(const RoadSpec *road, CourseVisit *visit, void *context)
{
    const Polyline *line = road->points;
    Vec3 before = {line->points[0][0], line->points[0][1], 0}, corner = before;
    Course course = {visit, context, before};
    for (size_t i = 1; i < line->count; i++) {
        Vec3 after = {line->points[i][0], line->points[i][1], 0};
        if (vec3_equal(after, corner))
            continue;
        if (!vec3_equal(before, corner) && !round_corner(&course, before, corner, after, road->width))
            return false;
        before = corner;
        corner = after;
    }
    return go_to(&course, corner);
}

int road_lane_count(double width)
{
    return width < 1.5 * LANE_WIDTH ? 1 : 2 * (int)(width / LANE_WIDTH / 2 + 0.5);
}
