// Starts with one box, and keeps cutting the one that claims most of what is really open.
#include "trace/hull.h"

// A box that is this opaque is left whole.
static const double SOLID_ENOUGH = 0.72;

// Unless this share of its area is a yard, whose ground it would roof over.
static const double MOST_YARD = 0.03;

enum { MOST_CELLS = 12, MOST_PLAN_CELLS = 16, CUTS = 64, FEWEST_MARKS = 8 };

// A speck in the hull's own frame.
typedef struct Mark {
    float position[3], normal[3];
} Mark;

typedef struct Piece {
    Mark *marks;
    size_t count;
    Aabb bounds;
    double area, opacity; // of the three sides that can be seen at once
    double yard;
} Piece;

static Aabb bound_marks(const Mark *marks, size_t count)
{
    Aabb bounds = EMPTY_AABB;
    for (size_t i = 0; i < count; i++)
        aabb_widen(&bounds, marks[i].position, marks[i].position);
    return bounds;
}

static double side_of(const Aabb *bounds, int axis)
{
    return (double)bounds->high[axis % 3] - bounds->low[axis % 3];
}

static int cell_of(const Aabb *bounds, const Mark *mark, int axis, int cells)
{
    double share = ((double)mark->position[axis % 3] - bounds->low[axis % 3]) / side_of(bounds, axis);
    return (int)clamp_double(share * cells, 0, cells - 1);
}

// Seen along an axis: the cells that hold a mark, but no more than the marks themselves could cover.
static double covered_area(const Piece *piece, int axis, double speck_area)
{
    const int cells = (int)clamp_double(sqrt((double)piece->count / 12), 1, MOST_CELLS);
    bool is_taken[MOST_CELLS][MOST_CELLS] = {{false}};
    double taken = 0, facing = 0;
    for (const Mark *mark = piece->marks; mark < piece->marks + piece->count; mark++) {
        bool *cell =
            &is_taken[cell_of(&piece->bounds, mark, axis + 1, cells)][cell_of(&piece->bounds, mark, axis + 2, cells)];
        taken += !*cell;
        *cell = true;
        facing += fabsf(mark->normal[axis]) * speck_area;
    }
    return min_double(taken / (cells * cells) * side_of(&piece->bounds, axis + 1) * side_of(&piece->bounds, axis + 2),
                      facing);
}

// The part of the plan that lies over a cell from any mark. Mirrors, eaves and chance leave narrower gaps.
static double yard_area(const Piece *piece, int up)
{
    const int cells = (int)clamp_double(sqrt((double)piece->count / 6), 1, MOST_PLAN_CELLS);
    bool is_taken[MOST_PLAN_CELLS + 2][MOST_PLAN_CELLS + 2] = {{false}};
    for (const Mark *mark = piece->marks; mark < piece->marks + piece->count; mark++)
        is_taken[1 + cell_of(&piece->bounds, mark, up + 1, cells)][1 + cell_of(&piece->bounds, mark, up + 2, cells)] =
            true;
    int open = 0;
    for (int i = 1; i <= cells; i++)
        for (int j = 1; j <= cells; j++)
            open +=
                !(is_taken[i][j] | is_taken[i - 1][j] | is_taken[i + 1][j] | is_taken[i][j - 1] | is_taken[i][j + 1]);
    return (double)open / (cells * cells) * side_of(&piece->bounds, up + 1) * side_of(&piece->bounds, up + 2);
}

static Piece make_piece(Mark *marks, size_t count, double speck_area, int up)
{
    Piece piece = {marks, count, .bounds = bound_marks(marks, count)};
    double covered = 0;
    for (int axis = 0; axis < 3; axis++) {
        piece.area += side_of(&piece.bounds, axis + 1) * side_of(&piece.bounds, axis + 2);
        covered += covered_area(&piece, axis, speck_area);
    }
    piece.opacity = piece.area > 0 ? covered / piece.area : 0;
    piece.yard = yard_area(&piece, up);
    return piece;
}

// Its volume, with some thickness for what is flat, times its marks: least for a cut that peels off a wall.
static double cost_of(const Aabb *bounds, size_t count, double thickness)
{
    return (side_of(bounds, 0) + thickness) * (side_of(bounds, 1) + thickness) * (side_of(bounds, 2) + thickness) *
           (double)count;
}

typedef struct Cut {
    int axis, cell; // the first cell of the upper part; 0 for no cut
    double cost;
} Cut;

static void try_cuts(const Piece *piece, int axis, Cut *best)
{
    Aabb slices[CUTS];
    size_t counts[CUTS] = {0};
    for (int k = 0; k < CUTS; k++)
        slices[k] = EMPTY_AABB;
    for (const Mark *mark = piece->marks; mark < piece->marks + piece->count; mark++) {
        int k = cell_of(&piece->bounds, mark, axis, CUTS);
        aabb_widen(&slices[k], mark->position, mark->position);
        counts[k]++;
    }
    const double thickness = 0.02 * vec3_length(aabb_size(&piece->bounds));
    Aabb above[CUTS], below = EMPTY_AABB;
    above[CUTS - 1] = slices[CUTS - 1];
    for (int k = CUTS - 1; k-- > 0;) {
        above[k] = above[k + 1];
        aabb_widen(&above[k], slices[k].low, slices[k].high);
    }
    size_t lower = 0;
    for (int cell = 1; cell < CUTS; cell++) {
        aabb_widen(&below, slices[cell - 1].low, slices[cell - 1].high);
        lower += counts[cell - 1];
        if (!lower || lower == piece->count)
            continue;
        double cost = cost_of(&below, lower, thickness) + cost_of(&above[cell], piece->count - lower, thickness);
        if (cost < best->cost)
            *best = (Cut){axis, cell, cost};
    }
}

// Leaves the lower part in `piece`. False if it cannot be cut.
static bool cut_piece(Piece *piece, Piece *upper, double speck_area, int up)
{
    Cut cut = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        try_cuts(piece, axis, &cut);
    if (!cut.cell)
        return false;
    size_t lower = 0;
    for (size_t i = 0; i < piece->count; i++) {
        Mark mark = piece->marks[i];
        if (cell_of(&piece->bounds, &mark, cut.axis, CUTS) < cut.cell) {
            piece->marks[i] = piece->marks[lower];
            piece->marks[lower++] = mark;
        }
    }
    *upper = make_piece(piece->marks + lower, piece->count - lower, speck_area, up);
    *piece = make_piece(piece->marks, lower, speck_area, up);
    return true;
}

// Rolling ground or a roof without walls. As a box it would bury whatever stands on it.
static bool is_sheet(const Piece *piece, int up, double speck_area)
{
    double walls = 0;
    for (size_t i = 0; i < piece->count; i++)
        walls += fabsf(piece->marks[i].normal[up]) < 0.5F ? speck_area : 0;
    return walls <
           0.2 * side_of(&piece->bounds, up) * (side_of(&piece->bounds, up + 1) + side_of(&piece->bounds, up + 2));
}

static Piece *most_false(Piece *pieces, int count)
{
    Piece *worst = NULL;
    for (Piece *piece = pieces; piece < pieces + count; piece++)
        if ((piece->opacity < SOLID_ENOUGH || piece->yard > MOST_YARD * piece->area) &&
            piece->count >= 2 * (size_t)FEWEST_MARKS &&
            (!worst || piece->area * (1 - piece->opacity) > worst->area * (1 - worst->opacity)))
            worst = piece;
    return worst;
}

// A turn about `up` that lays the axes along most of the walls, if they agree. Directions a quarter turn apart count as
// one, so their fourth powers are added.
static Mat3 frame_of_walls(const Specks *specks, int up)
{
    const int a = (up + 1) % 3, b = (up + 2) % 3;
    double cosine = 0, sine = 0, whole = 0;
    for (const Speck *speck = specks->list.items; speck < specks->list.items + specks->list.count; speck++) {
        const double x = speck->point.normal[a], y = speck->point.normal[b], real = x * x - y * y,
                     imaginary = 2 * x * y;
        cosine += real * real - imaginary * imaginary;
        sine += 2 * real * imaginary;
        whole += real * real + imaginary * imaginary;
    }
    const double length = sqrt(cosine * cosine + sine * sine);
    if (length <= 0.3 * whole || cosine > 0.99 * length) // or within two degrees of the mesh's own
        return MAT3_IDENTITY;
    const double twice = sqrt(max_double((1 + cosine / length) / 2, 0));
    const double along = sqrt((1 + twice) / 2), across = copysign(sqrt((1 - twice) / 2), sine);
    const Vec3 *axes = MAT3_IDENTITY.row;
    Mat3 frame = MAT3_IDENTITY;
    frame.row[a] = vec3_along(vec3_scale(axes[a], along), axes[b], across);
    frame.row[b] = vec3_along(vec3_scale(axes[b], along), axes[a], -across);
    return frame;
}

static Mark mark_of(const Speck *speck, const Mat3 *frame)
{
    Mark mark;
    vec3_to_floats(mat3_apply(frame, vec3_from_floats(speck->point.position)), mark.position);
    vec3_to_floats(mat3_apply(frame, vec3_from_floats(speck->point.normal)), mark.normal);
    return mark;
}

Hull hull_fit(const Specks *specks, int up, bool is_upside_down)
{
    Mark marks[MOST_SPECKS];
    if (!specks->list.count)
        return (Hull){0};
    const Mat3 to_walls = frame_of_walls(specks, up), to_mesh = mat3_transpose(&to_walls);
    for (size_t i = 0; i < specks->list.count; i++)
        marks[i] = mark_of(&specks->list.items[i], &to_walls);
    Piece pieces[MOST_HULL_BOXES] = {make_piece(marks, specks->list.count, specks->area, up)}, *worst;
    Hull hull = {.to_mesh = to_mesh, .whole_opacity = (float)pieces[0].opacity};
    int count = 1;
    while (count < MOST_HULL_BOXES && (worst = most_false(pieces, count)) &&
           cut_piece(worst, &pieces[count], specks->area, up))
        count++;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        HullBox box = {piece->bounds, (float)piece->opacity};
        if (is_sheet(piece, up, specks->area))
            box.bounds.low[up] = box.bounds.high[up] = is_upside_down ? box.bounds.high[up] : box.bounds.low[up];
        if (box.opacity > 0)
            hull.boxes[hull.count++] = box;
    }
    return hull;
}
