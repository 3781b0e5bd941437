// OpenCV's lens models. Points are on the plane one unit ahead of the eye, to the right of and below the axis.
#pragma once

#include "scene/settings.h"

typedef struct ImagePoint {
    double x, y;
} ImagePoint;

// ---- The rational model, of which ROS's plumb_bob is a part ---------------------------------------------------------

// Where the lens takes a point, and the Jacobian there, which is symmetric.
typedef struct Bent {
    ImagePoint place;
    double xx, xy, yy;
} Bent;

Bent bend(const Distortion *distortion, ImagePoint point);
bool is_folded(const Bent *bent);

// Finds the point that is taken to within `enough` of `goal`. Where a fold is in the way it gives the nearest, and
// false.
bool unbend(const Distortion *distortion, ImagePoint goal, double enough, ImagePoint *found);

// Whether the lens folds nowhere between the axis and `end`. Raises *most to the magnifications on the way.
bool is_clear_up_to(const Distortion *distortion, ImagePoint end, ImagePoint *most);

// ---- The fisheye ----------------------------------------------------------------------------------------------------

// A ray, by the radians that it is off the axis and the unit vector that it leans toward.
typedef struct Bearing {
    double angle;
    ImagePoint toward;
} Bearing;

// How far from the axis such rays land.
double fisheye_radius(const Distortion *distortion, double angle);

// The angle of the picture's rim: straight behind, or where the polynomial is about to turn back.
double fisheye_widest(const Distortion *distortion);

// The larger of its magnifications along and around the radius, in units for a radian.
double fisheye_magnification(const Distortion *distortion, double angle);

// `ray` has x right, y down and z ahead.
ImagePoint fisheye_bend(const Distortion *distortion, Vec3 ray);

// A point beyond the rim gives the rim's.
Bearing fisheye_unbend(const Distortion *distortion, double widest, ImagePoint point);

// The least turn that takes the axis to a ray. Its rows are the turned axes, so the last is the ray.
Mat3 bearing_axes(Bearing bearing);
