#include "sensor/distortion.h"

#include "base/maths.h"

enum {
    RAY_STEPS = 24,  // from the axis to a point, in looking for a fold
    RIM_STEPS = 720, // likewise to straight behind
    MAX_TRIES = 60,
};

// ---- The rational model ---------------------------------------------------------------------------------------------

Bent bend(const Distortion *d, ImagePoint p)
{
    double xx = p.x * p.x, xy = p.x * p.y, yy = p.y * p.y, r2 = xx + yy;
    double below = 1 + r2 * (d->k4 + r2 * (d->k5 + r2 * d->k6));
    double radial = below > 0 ? (1 + r2 * (d->k1 + r2 * (d->k2 + r2 * d->k3))) / below : NAN; // a pole is a fold
    double slope =
        2 * (d->k1 + r2 * (2 * d->k2 + r2 * 3 * d->k3) - radial * (d->k4 + r2 * (2 * d->k5 + r2 * 3 * d->k6))) / below;
    return (Bent){
        {p.x * radial + 2 * d->p1 * xy + d->p2 * (r2 + 2 * xx), p.y * radial + d->p1 * (r2 + 2 * yy) + 2 * d->p2 * xy},
        radial + slope * xx + 2 * d->p1 * p.y + 6 * d->p2 * p.x,
        slope * xy + 2 * d->p1 * p.x + 2 * d->p2 * p.y,
        radial + slope * yy + 6 * d->p1 * p.y + 2 * d->p2 * p.x};
}

static double determinant(const Bent *bent)
{
    return bent->xx * bent->yy - bent->xy * bent->xy;
}

bool is_folded(const Bent *bent)
{
    return !(bent->xx > 0 && determinant(bent) > 0);
}

bool is_clear_up_to(const Distortion *distortion, ImagePoint end, ImagePoint *most)
{
    for (int step = 1; step <= RAY_STEPS; step++) {
        Bent bent = bend(distortion, (ImagePoint){end.x * step / RAY_STEPS, end.y * step / RAY_STEPS});
        if (is_folded(&bent))
            return false;
        *most = (ImagePoint){max_double(most->x, bent.xx), max_double(most->y, bent.yy)};
    }
    return true;
}

static double gap(ImagePoint a, ImagePoint b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y);
}

// Newton's method from the axis, with steps that are halved until they gain and stay short of a fold.
bool unbend(const Distortion *distortion, ImagePoint goal, double enough, ImagePoint *found)
{
    double share = 1;
    Bent here = {.xx = 1, .yy = 1};
    *found = (ImagePoint){0, 0};
    for (int tries = 0; tries < MAX_TRIES && gap(here.place, goal) > enough; tries++) {
        double dx = goal.x - here.place.x, dy = goal.y - here.place.y, scale = share / determinant(&here);
        ImagePoint next = {found->x + (here.yy * dx - here.xy * dy) * scale,
                           found->y + (here.xx * dy - here.xy * dx) * scale};
        Bent there = bend(distortion, next);
        bool gains = !is_folded(&there) && gap(there.place, goal) < gap(here.place, goal);
        share = gains ? 1 : share / 2;
        if (gains) {
            *found = next;
            here = there;
        }
    }
    return gap(here.place, goal) <= enough;
}

// ---- The fisheye ----------------------------------------------------------------------------------------------------

static const double DEGREES = 180 / PI; // in a radian

double fisheye_radius(const Distortion *d, double angle)
{
    const double a2 = angle * angle;
    return angle * (1 + a2 * (d->k1 + a2 * (d->k2 + a2 * (d->k3 + a2 * d->k4))));
}

static double fisheye_slope(const Distortion *d, double angle)
{
    const double a2 = angle * angle;
    return 1 + a2 * (3 * d->k1 + a2 * (5 * d->k2 + a2 * (7 * d->k3 + a2 * 9 * d->k4)));
}

double fisheye_widest(const Distortion *distortion)
{
    const double FLATTEST = 0.05; // a pixel then spans twenty times the angle of one on the axis
    int step = 0;
    while (step < RIM_STEPS && fisheye_slope(distortion, PI * (step + 1) / RIM_STEPS) > FLATTEST)
        step++;
    return PI * step / RIM_STEPS;
}

double fisheye_magnification(const Distortion *distortion, double angle)
{
    const double sine = sin_degrees(angle * DEGREES);
    const double around = sine > 0 ? fisheye_radius(distortion, angle) / sine : angle > 0 ? INFINITY : 1;
    return max_double(fisheye_slope(distortion, angle), around);
}

// OpenCV takes the arctangent of off_axis / z, which is wrong for what lies behind the eye.
ImagePoint fisheye_bend(const Distortion *distortion, Vec3 ray)
{
    const double off_axis = sqrt(ray.x * ray.x + ray.y * ray.y);
    const double radius = fisheye_radius(distortion, atan2_degrees(off_axis, ray.z) / DEGREES);
    return off_axis > 0 ? (ImagePoint){ray.x * radius / off_axis, ray.y * radius / off_axis} : (ImagePoint){radius, 0};
}

// Newton's method, which halves the bracket instead where it would leave it.
Bearing fisheye_unbend(const Distortion *distortion, double widest, ImagePoint point)
{
    const double radius = sqrt(point.x * point.x + point.y * point.y);
    const ImagePoint toward = radius > 0 ? (ImagePoint){point.x / radius, point.y / radius} : (ImagePoint){1, 0};
    if (radius >= fisheye_radius(distortion, widest))
        return (Bearing){widest, toward};
    double low = 0, high = widest, angle = min_double(radius, widest);
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        const double excess = fisheye_radius(distortion, angle) - radius;
        if (fabs(excess) < 1e-11)
            break;
        *(excess < 0 ? &low : &high) = angle;
        angle -= excess / fisheye_slope(distortion, angle);
        if (!(angle > low && angle < high))
            angle = (low + high) / 2;
    }
    return (Bearing){angle, toward};
}

Mat3 bearing_axes(Bearing bearing)
{
    const double sine = sin_degrees(bearing.angle * DEGREES), cosine = cos_degrees(bearing.angle * DEGREES);
    const double x = bearing.toward.x, y = bearing.toward.y;
    const Vec3 outward = {cosine * x, cosine * y, -sine}, around = {-y, x, 0};
    return (Mat3){{vec3_along(vec3_scale(outward, x), around, -y),
                   vec3_along(vec3_scale(outward, y), around, x),
                   {sine * x, sine * y, cosine}}};
}
