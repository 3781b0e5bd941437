// The line that a traveller steers for: beside a road's middle, or straight on. All of it is level, and in the world.
#pragma once

#include "land/landscape.h"

typedef struct Course {
    const Terrain *terrain; // NULL for a straight one
    size_t piece;           // of its roads: the one that the traveller is beside
    double sense;           // 1 along that road, and -1 against it
    double offset;          // metres to the left of the middle, as the traveller sees it
    Vec3 start, direction;  // of a straight one
} Course;

typedef struct Footing {
    Vec3 at, ahead; // a place, and a unit vector
} Footing;

Course course_straight(Footing footing);

// Along the nearest road that runs its way, at its present distance; or else straight.
Course course_by_road(const Landscape *landscape, Footing footing);

// The same line of a road, the other way.
static inline Course course_reversed(Course course)
{
    course.sense = -course.sense;
    course.offset = -course.offset;
    return course;
}

// NULL for a straight one.
static inline const RoadPiece *course_piece(const Course *course)
{
    return course->terrain ? &course->terrain->roads.pieces[course->piece] : NULL;
}

// How something takes a bend.
typedef struct Steering {
    double radius; // of its tightest
    double sight;  // metres to the point of its course that it heads for
} Steering;

// Moves so many metres on. False if that is past the road's end.
bool course_follow(Course *course, const Steering *steering, Footing *footing, double metres);
