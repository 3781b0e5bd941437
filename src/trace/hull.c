// Starts with one box, and keeps cutting the one that claims most of what is really open.
#include "trace/hull.h"

// A box that is this opaque is left whole.
static const double SOLID_ENOUGH = 0.72;

enum { MOST_CELLS = 12, CUTS = 12, FEWEST_SPECKS = 8 };

typedef struct Piece {
    Speck *specks;
    size_t count;
    Aabb bounds;
    double area, opacity; // of the three sides that can be seen at once
} Piece;

static Aabb bound_specks(const Speck *specks, size_t count)
{
    Aabb bounds = EMPTY_AABB;
    for (size_t i = 0; i < count; i++)
        aabb_widen(&bounds, specks[i].point.position, specks[i].point.position);
    return bounds;
}

static double side_of(const Aabb *bounds, int axis)
{
    return (double)bounds->high[axis % 3] - bounds->low[axis % 3];
}

static int cell_of(const Aabb *bounds, const Speck *speck, int axis, int cells)
{
    double share = ((double)speck->point.position[axis % 3] - bounds->low[axis % 3]) / side_of(bounds, axis);
    return (int)clamp_double(share * cells, 0, cells - 1);
}

// Seen along an axis: the cells that hold a speck, but no more than the specks themselves could cover.
static double covered_area(const Piece *piece, int axis, double speck_area)
{
    const int cells = (int)clamp_double(sqrt((double)piece->count / 12), 1, MOST_CELLS);
    bool is_taken[MOST_CELLS][MOST_CELLS] = {{false}};
    double taken = 0, facing = 0;
    for (const Speck *speck = piece->specks; speck < piece->specks + piece->count; speck++) {
        bool *cell =
            &is_taken[cell_of(&piece->bounds, speck, axis + 1, cells)][cell_of(&piece->bounds, speck, axis + 2, cells)];
        taken += !*cell;
        *cell = true;
        facing += fabsf(speck->point.normal[axis]) * speck_area;
    }
    return min_double(taken / (cells * cells) * side_of(&piece->bounds, axis + 1) * side_of(&piece->bounds, axis + 2),
                      facing);
}

static Piece make_piece(Speck *specks, size_t count, double speck_area)
{
    Piece piece = {specks, count, .bounds = bound_specks(specks, count)};
    double covered = 0;
    for (int axis = 0; axis < 3; axis++) {
        piece.area += side_of(&piece.bounds, axis + 1) * side_of(&piece.bounds, axis + 2);
        covered += covered_area(&piece, axis, speck_area);
    }
    piece.opacity = piece.area > 0 ? covered / piece.area : 0;
    return piece;
}

// Its volume, with some thickness for what is flat, times its specks: least for a cut that peels off a wall.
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
    for (const Speck *speck = piece->specks; speck < piece->specks + piece->count; speck++) {
        int k = cell_of(&piece->bounds, speck, axis, CUTS);
        aabb_widen(&slices[k], speck->point.position, speck->point.position);
        counts[k]++;
    }
    const double thickness = 0.02 * vec3_length(aabb_size(&piece->bounds));
    for (int cell = 1; cell < CUTS; cell++) {
        Aabb parts[2] = {EMPTY_AABB, EMPTY_AABB};
        size_t sizes[2] = {0, 0};
        for (int k = 0; k < CUTS; k++) {
            aabb_widen(&parts[k >= cell], slices[k].low, slices[k].high);
            sizes[k >= cell] += counts[k];
        }
        if (!sizes[0] || !sizes[1])
            continue;
        double cost = cost_of(&parts[0], sizes[0], thickness) + cost_of(&parts[1], sizes[1], thickness);
        if (cost < best->cost)
            *best = (Cut){axis, cell, cost};
    }
}

// Leaves the lower part in `piece`. False if it cannot be cut.
static bool cut_piece(Piece *piece, Piece *upper, double speck_area)
{
    Cut cut = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        try_cuts(piece, axis, &cut);
    if (!cut.cell)
        return false;
    size_t lower = 0;
    for (size_t i = 0; i < piece->count; i++) {
        Speck speck = piece->specks[i];
        if (cell_of(&piece->bounds, &speck, cut.axis, CUTS) < cut.cell) {
            piece->specks[i] = piece->specks[lower];
            piece->specks[lower++] = speck;
        }
    }
    *upper = make_piece(piece->specks + lower, piece->count - lower, speck_area);
    *piece = make_piece(piece->specks, lower, speck_area);
    return true;
}

// Rolling ground or a roof without walls. As a box it would bury whatever stands on it.
static bool is_sheet(const Piece *piece, int up, double speck_area)
{
    double walls = 0;
    for (size_t i = 0; i < piece->count; i++)
        walls += fabsf(piece->specks[i].point.normal[up]) < 0.5F ? speck_area : 0;
    return walls <
           0.2 * side_of(&piece->bounds, up) * (side_of(&piece->bounds, up + 1) + side_of(&piece->bounds, up + 2));
}

static Piece *most_false(Piece *pieces, int count)
{
    Piece *worst = NULL;
    for (Piece *piece = pieces; piece < pieces + count; piece++)
        if (piece->opacity < SOLID_ENOUGH && piece->count >= 2 * (size_t)FEWEST_SPECKS &&
            (!worst || piece->area * (1 - piece->opacity) > worst->area * (1 - worst->opacity)))
            worst = piece;
    return worst;
}

Hull hull_fit(Specks *specks, int up, bool is_upside_down)
{
    if (!specks->list.count)
        return (Hull){0};
    Piece pieces[MOST_HULL_BOXES] = {make_piece(specks->list.items, specks->list.count, specks->area)}, *worst;
    Hull hull = {.whole_opacity = (float)pieces[0].opacity};
    int count = 1;
    while (count < MOST_HULL_BOXES && (worst = most_false(pieces, count)) &&
           cut_piece(worst, &pieces[count], specks->area))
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
