// Cubic Hermite curves through a path's rows. The slope at a row is that of the parabola through it and its neighbours,
// limited as by Fritsch and Carlson, so that nothing overshoots a stop or a turning point.
#include "scene/path.h"

#include <string.h>

// What is interpolated as one. x and y go together, so that a curve does not depend on where north is.
enum { CURVE_LEVEL, CURVE_HEIGHT, CURVE_TURN, CURVE_HEAT_0 };

static const Vec3 ZERO = {0, 0, 0};

static Vec3 value_of(const PathRow *row, int curve)
{
    const Vec3 *at = &row->point.position;
    return curve == CURVE_LEVEL    ? (Vec3){at->x, at->y, 0}
           : curve == CURVE_HEIGHT ? (Vec3){0, 0, at->z}
           : curve == CURVE_TURN   ? row->turned
                                   : (Vec3){row->point.heat[curve - CURVE_HEAT_0], 0, 0};
}

// These two are of the stretch from `row` to the next.
static double duration(const PathRow *row)
{
    return row[1].time - row->time;
}

static Vec3 mean_slope(const PathRow *row, int curve)
{
    return vec3_scale(vec3_sub(value_of(row + 1, curve), value_of(row, curve)), 1 / duration(row));
}

static Vec3 limit_slope(Vec3 slope, Vec3 mean)
{
    if (vec3_dot(slope, mean) <= 0)
        return ZERO;
    return vec3_scale(slope, min_double(1, 3 * vec3_length(mean) / vec3_length(slope)));
}

static Vec3 inner_slope(const PathRow *row, int curve)
{
    Vec3 before = mean_slope(row - 1, curve), after = mean_slope(row, curve);
    double share = duration(row - 1) / (duration(row - 1) + duration(row));
    Vec3 slope = vec3_add(before, vec3_scale(vec3_sub(after, before), share));
    return limit_slope(limit_slope(slope, before), after);
}

// One stretch of one curve: its mean slope, and how far the slopes at its ends differ from that.
typedef struct CurvePiece {
    Vec3 mean, first, last;
} CurvePiece;

// At an end of the path, the stretch is a parabola.
static Vec3 end_slope(Vec3 mean, Vec3 other_end)
{
    return limit_slope(vec3_sub(vec3_scale(mean, 2), other_end), mean);
}

static CurvePiece piece_of(const Path *path, const PathRow *row, int curve)
{
    bool starts = row == path->rows, ends = row + 2 == path->rows + path->count;
    Vec3 mean = mean_slope(row, curve);
    Vec3 first = starts ? mean : inner_slope(row, curve), last = ends ? mean : inner_slope(row + 1, curve);
    return (CurvePiece){mean, vec3_sub(starts ? end_slope(mean, last) : first, mean),
                        vec3_sub(ends ? end_slope(mean, first) : last, mean)};
}

static Vec3 piece_blend(const CurvePiece *piece, double first, double last)
{
    return vec3_add(piece->mean, vec3_add(vec3_scale(piece->first, first), vec3_scale(piece->last, last)));
}

// Since `row`, at a share `s` of its stretch. Only differences are rounded, so map coordinates keep their precision.
static Vec3 change(const Path *path, const PathRow *row, int curve, double s)
{
    CurvePiece piece = piece_of(path, row, curve);
    return vec3_scale(piece_blend(&piece, (1 - s) * (1 - s), s * (s - 1)), s * duration(row));
}

// Level, with +x along the way.
static Mat3 heading(const Path *path, const PathRow *row, double s)
{
    const double margin = 1e-6; // at a stop itself there is no direction
    const PathRow *moving = &path->rows[row->heading_row];
    s = clamp_double(moving == row ? s : moving < row, margin, 1 - margin);
    CurvePiece piece = piece_of(path, moving, CURVE_LEVEL);
    Vec3 velocity = piece_blend(&piece, (1 - s) * (1 - 3 * s), s * (3 * s - 2));
    return mat3_from_axis_angle((Vec3){0, 0, 1}, atan2_degrees(velocity.y, velocity.x));
}

// The last row that is not later than `time`, or else the first.
static const PathRow *find_row(const Path *path, double time)
{
    const PathRow *row = path->rows;
    for (size_t count = path->count; count > 1; count -= count / 2)
        if (row[count / 2].time <= time)
            row += count / 2;
    return row;
}

static void advance(const Path *path, const PathRow *row, double s, PathPoint *point)
{
    Vec3 step = vec3_add(change(path, row, CURVE_LEVEL, s), change(path, row, CURVE_HEIGHT, s));
    point->position = vec3_add(point->position, step);
    Vec3 turn = change(path, row, CURVE_TURN, s);
    Mat3 further = mat3_from_axis_angle(vec3_normalize(turn), vec3_length(turn));
    point->rotation = mat3_mul(&further, &point->rotation);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (path->parts >> source & PATH_HEAT_0)
            point->heat[source] += change(path, row, CURVE_HEAT_0 + source, s).x;
}

PathPoint path_at(const Path *path, double time)
{
    const PathRow *row = find_row(path, time);
    PathPoint point = row->point;
    double s = 0;
    if (time > row->time && row + 1 < path->rows + path->count) {
        s = (time - row->time) / duration(row);
        advance(path, row, s, &point);
    }
    if (path->parts & ~path->form.parts & PATH_ROTATION)
        point.rotation = heading(path, row, s);
    return point;
}

// The shortest turn from one rotation to another, as its axis times its degrees.
static Vec3 turn_between(const Mat3 *from, const Mat3 *to)
{
    Mat3 undo = mat3_transpose(from), turn = mat3_mul(to, &undo);
    double q[4];
    mat3_to_quaternion(&turn, q);
    const Vec3 axis = {q[0], q[1], q[2]};
    return vec3_scale(vec3_normalize(axis), 2 * atan2_degrees(vec3_length(axis), q[3]));
}

static bool moves_on(const Path *path, size_t index)
{
    return index + 1 < path->count && vec3_length(mean_slope(&path->rows[index], CURVE_LEVEL)) > 0;
}

Path *path_create(const PathForm *form, const PathRow *rows, size_t count, Report *report)
{
    Path *path = shared_create_block(sizeof *path, count, sizeof *rows, report);
    if (!path)
        return NULL;
    path->form = *form;
    path->count = count;
    memcpy(path->rows, rows, count * sizeof *rows);

    size_t moving = 0;
    while (moving < count && !moves_on(path, moving))
        moving++;
    path->parts = form->parts | (moving < count ? PATH_ROTATION : 0);
    for (size_t i = 0; i < count; i++) {
        PathRow *row = &path->rows[i];
        row->heading_row = moving = moves_on(path, i) ? i : moving;
        row->turned = i ? vec3_add(row[-1].turned, turn_between(&row[-1].point.rotation, &row->point.rotation)) : ZERO;
    }
    return path;
}
