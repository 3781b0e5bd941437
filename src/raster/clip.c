// One plane after another: Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974).
#include "raster/clip.h"

typedef struct Polygon {
    Vec3 point[MAX_CLIPPED_VERTICES];
    int corner[MAX_CLIPPED_VERTICES]; // which of the triangle's it is, or -1 for a new point
    int count;
} Polygon;

enum { PLANE_COUNT = 5 };

// Positive inside. Plane 0 is the near plane; the others are the guard band's sides.
static double plane_distance(const View *view, int plane, Vec3 point)
{
    if (plane == 0)
        return point.z - view->near;
    double reach = view->orthographic ? GUARD_BAND : GUARD_BAND * point.z;
    double coordinate = plane <= 2 ? point.x : point.y;
    return plane % 2 ? reach - coordinate : reach + coordinate;
}

static void add_point(Polygon *polygon, Vec3 point, int corner)
{
    if (polygon->count == MAX_CLIPPED_VERTICES)
        return; // 8 would do, but for a polygon that rounding has made concave
    polygon->point[polygon->count] = point;
    polygon->corner[polygon->count++] = corner;
}

static void cut(const View *view, int plane, const Polygon *polygon, Polygon *kept)
{
    kept->count = 0;
    for (int i = 0; i < polygon->count; i++) {
        Vec3 ends[2] = {polygon->point[i], polygon->point[(i + 1) % polygon->count]};
        double distance[2] = {plane_distance(view, plane, ends[0]), plane_distance(view, plane, ends[1])};
        if (distance[0] >= 0)
            add_point(kept, ends[0], polygon->corner[i]);
        if ((distance[0] >= 0) == (distance[1] >= 0))
            continue;
        // Always from the inner end, whichever way the edge runs in this triangle.
        int in = distance[0] >= 0 ? 0 : 1, out = 1 - in;
        double along = distance[in] / (distance[in] - distance[out]);
        add_point(kept, vec3_add(ends[in], vec3_scale(vec3_sub(ends[out], ends[in]), along)), -1);
    }
}

static int32_t snap(double pixels)
{
    return (int32_t)rint(clamp_double(pixels, -GUARD_BAND, GUARD_BAND) * SUBPIXELS);
}

static ScreenVertex project(const View *view, Vec3 point)
{
    double distance = max_double(point.z, view->near), w = view->orthographic ? 1 : distance;
    return (ScreenVertex){snap(point.x / w), snap(point.y / w), view_nearness(view, (float)distance), false};
}

static bool crosses(const View *view, int plane, const Polygon *polygon)
{
    for (int i = 0; i < polygon->count; i++)
        if (plane_distance(view, plane, polygon->point[i]) < 0)
            return true;
    return false;
}

int clip_triangle(const View *view, const Vec3 corners[3], const ScreenVertex projected[3],
                  ScreenVertex polygon[MAX_CLIPPED_VERTICES])
{
    if (!vec3_is_finite(vec3_add(corners[0], vec3_add(corners[1], corners[2]))))
        return 0;
    Polygon buffers[2], *clipped = &buffers[0];
    clipped->count = 0;
    for (int k = 0; k < 3; k++)
        add_point(clipped, corners[k], k);
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        if (crosses(view, plane, clipped)) {
            Polygon *kept = &buffers[clipped == &buffers[0]];
            cut(view, plane, clipped, kept);
            clipped = kept;
        }
    }
    for (int i = 0; i < clipped->count; i++) {
        int corner = clipped->corner[i];
        polygon[i] =
            corner >= 0 && !projected[corner].is_outside ? projected[corner] : project(view, clipped->point[i]);
    }
    return clipped->count;
}
