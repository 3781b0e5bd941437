#include "cascades.h"

// Slices overlap by this factor, since the shader rounds.
static const double OVERLAP = 1.01;

// The edges of the view: at the distance t along its axis, corner i is origin[i] + t * ray[i].
typedef struct Edges {
    Vec3 origin[4], ray[4];
    double longest_ray;
} Edges;

typedef struct Interval {
    double low, high;
} Interval;

static Edges edges_of(const View *view)
{
    Mat3 from_screen = mat3_inverse(&view->to_screen);
    Vec3 ahead = mat3_apply(&from_screen, (Vec3){0, 0, 1});
    Edges edges = {0};
    for (int i = 0; i < 4; i++) {
        Vec3 corner = {(i & 1 ? 0.5 : -0.5) * view->width, (i & 2 ? 0.5 : -0.5) * view->height, 0};
        *(view->orthographic ? &edges.origin[i] : &edges.ray[i]) = mat3_apply(&from_screen, corner);
        edges.ray[i] = vec3_add(edges.ray[i], ahead);
        edges.longest_ray = max_double(edges.longest_ray, vec3_length(edges.ray[i]));
    }
    return edges;
}

static Interval interval_of_bounds(const Bounds *bounds, Vec3 direction)
{
    return (Interval){-bounds_reach(bounds, vec3_scale(direction, -1)), bounds_reach(bounds, direction)};
}

static Interval intersect(Interval a, Interval b)
{
    return (Interval){max_double(a.low, b.low), min_double(a.high, b.high)};
}

static double farthest(const Vec3 points[4], Vec3 direction)
{
    double most = -INFINITY;
    for (int i = 0; i < 4; i++)
        most = max_double(most, vec3_dot(points[i], direction));
    return most;
}

// The distances along the axis at which the view's cross-section reaches the box. It is this that keeps the maps
// small when a long lens looks at wide ground.
static Interval depths_in_view(const View *view, const Edges *edges, const Bounds *bounds)
{
    Interval depths = intersect((Interval){view->near, view->far}, interval_of_bounds(bounds, view->to_screen.row[2]));
    for (int face = 0; face < 6; face++) {
        Vec3 inward = vec3_scale(MAT3_IDENTITY.row[face / 2], face % 2 ? 1 : -1);
        double gap = interval_of_bounds(bounds, inward).low - farthest(edges->origin, inward);
        double speed = farthest(edges->ray, inward);
        if (speed > 0)
            depths.low = max_double(depths.low, gap / speed);
        else if (speed < 0)
            depths.high = min_double(depths.high, gap / speed);
    }
    return depths;
}

static int slice_at(const View *view, double distance)
{
    return clamp_int(ilogb(view_pixel_size(view, max_double(distance, 1e-9)) / view_magnification(view)) + 1 -
                         FINEST_LEVEL,
                     0, CASCADE_LEVELS - 1);
}

void slice_receivers(const DrawList *camera, int sun, Slice slices[CASCADE_LEVELS])
{
    const View *view = &camera->view;
    Edges edges = edges_of(view);
    for (int i = 0; i < CASCADE_LEVELS; i++)
        slices[i].is_used = false;
    for (size_t r = 0; r < camera->receivers.count; r++) {
        if (camera->receivers.items[r].sun != sun)
            continue;
        const Bounds *bounds = &camera->receivers.items[r].bounds;
        Interval depths = depths_in_view(view, &edges, bounds);
        Vec3 low = vec3_sub(bounds->centre, bounds->extent), high = vec3_add(bounds->centre, bounds->extent);
        double nearest = max_double(vec3_length(vec3_min(vec3_max((Vec3){0}, low), high)),
                                    depths.low / vec3_length(view->to_screen.row[2]));
        double reach =
            min_double(vec3_length(vec3_max(vec3_abs(low), vec3_abs(high))), depths.high * edges.longest_ray);
        for (int i = slice_at(view, nearest / OVERLAP), last = slice_at(view, reach * OVERLAP); i <= last; i++) {
            Slice old = slices[i].is_used ? slices[i] : (Slice){true, low, high, depths.low, depths.high};
            slices[i] = (Slice){true, vec3_min(old.low, low), vec3_max(old.high, high),
                                min_double(old.near, depths.low), max_double(old.far, depths.high)};
        }
    }
}

// How far from the eye a level's points lie.
static Interval level_distances(const View *view, int level)
{
    double outer = ldexp(view->focal_length * view_magnification(view), level);
    return (Interval){level == FINEST_LEVEL ? 0 : outer / 2 / OVERLAP,
                      level == FINEST_LEVEL + CASCADE_LEVELS - 1 ? INFINITY : outer * OVERLAP};
}

static double section_reach(const Edges *edges, Interval depths, Vec3 direction)
{
    double speed = farthest(edges->ray, direction);
    return farthest(edges->origin, direction) + max_double(depths.low * speed, depths.high * speed);
}

Cascade cascade_fit(const View *camera, const Slice *slice, int level, const Mat3 *axes)
{
    Edges edges = edges_of(camera);
    Interval depths = {slice->near, slice->far}, ball = {-INFINITY, INFINITY};
    if (!camera->orthographic) {
        Interval distances = level_distances(camera, level);
        ball = (Interval){-distances.high, distances.high};
        depths = intersect(depths, (Interval){distances.low / edges.longest_ray,
                                              distances.high * vec3_length(camera->to_screen.row[2])});
    }
    Bounds receivers = {vec3_scale(vec3_add(slice->low, slice->high), 0.5),
                        vec3_scale(vec3_sub(slice->high, slice->low), 0.5)};
    double centre[3], extent[3], texel = ldexp(1, level);
    for (int i = 0; i < 3; i++) {
        Vec3 axis = axes->row[i];
        Interval span = {-section_reach(&edges, depths, vec3_scale(axis, -1)), section_reach(&edges, depths, axis)};
        span = intersect(intersect(span, ball), interval_of_bounds(&receivers, axis));
        centre[i] = vec3_dot(axis, camera->eye) + (span.low + span.high) / 2;
        extent[i] = max_double(span.high - span.low, 0) / 2;
        while (2 * extent[i] > (MAX_TEXELS - 16) * texel)
            texel *= 2;
    }
    double filter = 4 * texel; // room for the normal offset and the filter's taps
    return (Cascade){
        level, {centre[0], centre[1], centre[2]}, {extent[0] + filter, extent[1] + filter, extent[2] + filter}, texel};
}

static Vec3 round_to_grid(Vec3 v, double step)
{
    return vec3_scale((Vec3){rint(v.x / step), rint(v.y / step), rint(v.z / step)}, step);
}

Cascade cascade_padded(const Cascade *cascade, double share)
{
    double texel = cascade->texel, most = MAX_TEXELS * texel / 2;
    double spare = 2 * share * max_double(cascade->extent.x, cascade->extent.y) + 2 * texel;
    Vec3 extent = round_to_grid(vec3_add(cascade->extent, (Vec3){spare, spare, spare}), texel);
    return (Cascade){cascade->level, round_to_grid(cascade->centre, texel), vec3_min(extent, (Vec3){most, most, most}),
                     texel};
}

bool cascade_holds(const Cascade *cascade, const Cascade *wanted)
{
    Vec3 room =
        vec3_sub(vec3_sub(cascade->extent, wanted->extent), vec3_abs(vec3_sub(cascade->centre, wanted->centre)));
    return cascade->level == wanted->level && cascade->texel == wanted->texel && room.x >= 0 && room.y >= 0 &&
           room.z >= 0;
}

Rect cascade_window(const Cascade *cascade, const Mat3 *axes, const Bounds *bounds)
{
    const Vec3 first = vec3_sub(cascade->centre, cascade->extent);
    const double starts[2] = {first.x, first.y}, sides[2] = {2 * cascade->extent.x, 2 * cascade->extent.y};
    int from[2], to[2];
    for (int i = 0; i < 2; i++) {
        Interval span = interval_of_bounds(bounds, axes->row[i]);
        double side = rint(sides[i] / cascade->texel);
        from[i] = (int)clamp_double(floor((span.low - starts[i]) / cascade->texel) - 1, 0, side);
        to[i] = (int)clamp_double(ceil((span.high - starts[i]) / cascade->texel) + 1, 0, side);
    }
    return (Rect){from[0], from[1], to[0], to[1]};
}

Cascade cascade_part(const Cascade *cascade, Rect window)
{
    const double texel = cascade->texel;
    Vec3 extent = {0.5 * rect_width(window) * texel, 0.5 * rect_height(window) * texel, cascade->extent.z};
    Vec3 first =
        vec3_add(vec3_sub(cascade->centre, cascade->extent), (Vec3){window.left * texel, window.top * texel, 0});
    return (Cascade){cascade->level, vec3_add(first, extent), extent, texel};
}

View cascade_view(const Cascade *cascade, const Mat3 *axes)
{
    Mat3 to_world = mat3_transpose(axes);
    double scale = 1 / cascade->texel;
    return (View){
        .eye = mat3_apply(&to_world, cascade->centre),
        .to_screen = {{vec3_scale(axes->row[0], scale), vec3_scale(axes->row[1], scale), vec3_scale(axes->row[2], -1)}},
        .orthographic = true,
        .is_shadow = true,
        .near = (float)(cascade->extent.z - MAX_TEXELS * cascade->texel),
        .far = (float)cascade->extent.z,
        .focal_length = scale, // which picks the casters' detail
        .width = (int)lrint(2 * cascade->extent.x * scale),
        .height = (int)lrint(2 * cascade->extent.y * scale),
        .samples = 1,
    };
}
