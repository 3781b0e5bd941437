#include "land/roads.h"

#include "base/limits.h"
#include "base/maths.h"
#include "base/memory.h"
#include "land/road_course.h"

// The grid gets coarser until it is within these.
enum { MAX_CELLS = 1 << 16, MAX_LISTED = 1 << 22, MAX_LISTED_PER_PIECE = 32 };

// Metres along a line. It is empty if `from` is past `to`.
typedef struct RoadSpan {
    double from, to;
} RoadSpan;

// The part of a span where the coordinate start + direction * distance lies in low..high.
static RoadSpan clip_span(RoadSpan span, double start, double direction, double low, double high)
{
    if (direction == 0)
        return start < low || start > high ? (RoadSpan){1, 0} : span;
    double a = (low - start) / direction, b = (high - start) / direction;
    return (RoadSpan){max_double(span.from, min_double(a, b)), min_double(span.to, max_double(a, b))};
}

// One road on its way into pieces.
typedef struct Paving {
    RoadPieces *pieces;
    const RoadBounds *bounds;
    const RoadSpec *spec;
    uint32_t road;
    double length;        // of the whole
    double walked, paved; // metres so far: of the whole, and of what is within bounds
    Report *report;
} Paving;

// Clipping comes first, so that floats hold the pieces well however far away the line's ends are.
static bool add_line(void *context, Vec3 from, Vec3 to)
{
    Paving *paving = context;
    const RoadBounds *bounds = paving->bounds;
    double x = to.x - from.x, y = to.y - from.y, length = sqrt(x * x + y * y);
    double direction[2] = {length > 0 ? x / length : 1, length > 0 ? y / length : 0};
    double start[2] = {from.x - bounds->corner[0], from.y - bounds->corner[1]};
    const RoadSpec *spec = paving->spec;
    double margin = spec->width / 2 + spec->pavement + bounds->reach, before = paving->walked;
    paving->walked += length;
    RoadSpan span = {0, length};
    for (int axis = 0; axis < 2; axis++)
        span = clip_span(span, start[axis], direction[axis], -margin, bounds->size[axis] + margin);
    if (span.from > span.to)
        return true;

    RoadPieces *pieces = paving->pieces;
    size_t count = (size_t)((span.to - span.from) / bounds->longest_piece) + 1;
    double step = (span.to - span.from) / (double)count;
    double overrun = spec->layout == ROAD_LANES ? INFINITY : 0;
    if (!ARRAY_RESERVE(*pieces, pieces->count + count, paving->report))
        return false;
    for (size_t i = 0; i < count; i++) {
        double along = span.from + step * (double)i;
        pieces->items[pieces->count++] = (RoadPiece){
            .start = {(float)(start[0] + direction[0] * along), (float)(start[1] + direction[1] * along)},
            .direction = {(float)direction[0], (float)direction[1]},
            .length = (float)step,
            .half_width = (float)(spec->width / 2),
            .pavement = (float)spec->pavement,
            .mileage = (float)paving->paved,
            .ends = {(float)(-before - along - overrun), (float)(paving->length - before - along + overrun)},
            .layout = spec->layout,
            .lanes = road_lane_count(spec->width),
            .road = paving->road,
        };
        paving->paved += step;
    }
    return true;
}

static bool measure_line(void *length, Vec3 from, Vec3 to)
{
    *(double *)length += vec3_length(vec3_sub(to, from));
    return true;
}

static bool add_road(Paving *paving, Report *report)
{
    const RoadSpec *road = paving->spec;
    const Polyline *line = road->points;
    if (!(road->width > 0 && road->width <= LIMIT_TERRAIN_SIZE))
        return FAIL(report, BOLO_ERROR_LIMIT, "road '%s': its width must be above 0 and within the limit of %d m",
                    road->name, LIMIT_TERRAIN_SIZE);
    for (size_t i = 0; i < line->count; i++)
        if (!(fabs(line->points[i][0]) <= LIMIT_ROAD_EXTENT && fabs(line->points[i][1]) <= LIMIT_ROAD_EXTENT))
            return FAIL(report, BOLO_ERROR_LIMIT, "road '%s': point %zu is past the limit of %d m from the origin",
                        road->name, i + 1, LIMIT_ROAD_EXTENT);
    Vec3 first = {line->points[0][0], line->points[0][1], 0};
    road_walk_course(road, measure_line, &paving->length);
    return road_walk_course(road, add_line, paving) && (paving->length > 0 || add_line(paving, first, first));
}

static int cell_at(const Roads *roads, double coordinate, int count)
{
    return (int)clamp_double(coordinate / roads->cell, 0, count - 1);
}

// Counts a piece in `first` for each cell in its reach or, once there is a list, steps `first` back and lists it.
static size_t enter_piece(Roads *roads, size_t index, double reach)
{
    const RoadPiece *piece = &roads->pieces[index];
    double margin = road_piece_half_span(piece) + reach;
    double start_y = piece->start[1], end_y = start_y + (double)piece->direction[1] * piece->length;
    int last_row = cell_at(roads, max_double(start_y, end_y) + margin, roads->rows);
    size_t entries = 0;
    for (int row = cell_at(roads, min_double(start_y, end_y) - margin, roads->rows); row <= last_row; row++) {
        double south = (double)roads->cell * row;
        RoadSpan span = clip_span((RoadSpan){0, piece->length}, start_y, piece->direction[1], south - margin,
                                  south + roads->cell + margin);
        if (span.from > span.to)
            continue;
        double a = piece->start[0] + piece->direction[0] * span.from;
        double b = piece->start[0] + piece->direction[0] * span.to;
        int last = cell_at(roads, max_double(a, b) + margin, roads->columns);
        for (int column = cell_at(roads, min_double(a, b) - margin, roads->columns); column <= last; column++) {
            uint32_t *first = &roads->first[row * roads->columns + column];
            if (roads->listed)
                roads->listed[--*first] = (uint32_t)index;
            else
                ++*first;
            entries++;
        }
    }
    return entries;
}

// Chooses the cells, and leaves in `first` how many pieces each will list.
static bool size_grid(Roads *roads, const RoadBounds *bounds, Report *report)
{
    size_t most = MAX_LISTED + MAX_LISTED_PER_PIECE * roads->piece_count, entries = SIZE_MAX;
    for (double cell = ceil(bounds->reach); entries > most; cell *= 2) { // NOLINT(cert-flp30-c): whole numbers
        double columns = floor(bounds->size[0] / cell) + 1, rows = floor(bounds->size[1] / cell) + 1;
        if (columns * rows > MAX_CELLS)
            continue;
        roads->cell = (float)cell;
        roads->columns = (int)columns;
        roads->rows = (int)rows;
        memory_free(roads->first);
        if (!(roads->first = memory_alloc((size_t)(columns * rows) + 1, sizeof *roads->first, report)))
            return false;
        entries = 0;
        for (size_t i = 0; i < roads->piece_count && entries <= most; i++)
            entries += enter_piece(roads, i, bounds->reach);
    }
    return entries <= UINT32_MAX || FAIL(report, BOLO_ERROR_LIMIT, "the roads are too many to index");
}

static bool build_grid(Roads *roads, const RoadBounds *bounds, Report *report)
{
    if (!size_grid(roads, bounds, report))
        return false;
    int cell_count = roads->columns * roads->rows;
    for (int cell = 0; cell < cell_count; cell++)
        roads->first[cell + 1] += roads->first[cell];
    if (!(roads->listed = memory_alloc(roads->first[cell_count], sizeof *roads->listed, report)))
        return false;
    for (size_t i = roads->piece_count; i-- > 0;)
        enter_piece(roads, i, bounds->reach);
    return true;
}

bool roads_adopt(Roads *roads, RoadPieces pieces, const RoadBounds *bounds, Report *report)
{
    roads_free(roads);
    roads->pieces = pieces.items;
    roads->piece_count = pieces.count;
    for (size_t i = 0; i < pieces.count; i++)
        roads->is_urban |= pieces.items[i].pavement > 0 || pieces.items[i].layout != ROAD_LANES;
    return pieces.count == 0 || build_grid(roads, bounds, report);
}

bool roads_create(Roads *roads, const RoadSpec *specs, size_t count, const RoadBounds *bounds, Report *report)
{
    RoadPieces pieces = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_road(&(Paving){&pieces, bounds, &specs[i], (uint32_t)i, .report = report}, report);
    if (!ok)
        ARRAY_FREE(pieces);
    return ok && roads_adopt(roads, pieces, bounds, report);
}

void roads_free(Roads *roads)
{
    memory_free(roads->first);
    memory_free(roads->listed);
    memory_free(roads->pieces);
    *roads = (Roads){0};
}

RoadList roads_near(const Roads *roads, double x, double y)
{
    if (!roads->piece_count)
        return (RoadList){0};
    const uint32_t *first =
        &roads->first[cell_at(roads, y, roads->rows) * roads->columns + cell_at(roads, x, roads->columns)];
    return (RoadList){roads->listed + first[0], first[1] - first[0]};
}

double road_piece_distance(const RoadPiece *piece, double x, double y)
{
    x -= piece->start[0];
    y -= piece->start[1];
    double along = clamp_double(x * piece->direction[0] + y * piece->direction[1], 0, piece->length);
    x -= along * piece->direction[0];
    y -= along * piece->direction[1];
    return sqrt(x * x + y * y);
}

double road_piece_past_kerb(const RoadPiece *piece, double x, double y)
{
    double along = (x - piece->start[0]) * piece->direction[0] + (y - piece->start[1]) * piece->direction[1];
    double past_ends = max_double(piece->ends[0] - along, along - piece->ends[1]);
    return max_double(road_piece_distance(piece, x, y) - piece->half_width, past_ends);
}

// The point of a plot that is nearest to one in the plot's own frame.
static double past_kerb_in(const RoadPiece *piece, const Plot *plot, double ahead, double across)
{
    ahead = clamp_double(ahead, -plot->half[0], plot->half[0]);
    across = clamp_double(across, -plot->half[1], plot->half[1]);
    return road_piece_past_kerb(piece, plot->centre[0] + ahead * plot->ahead[0] - across * plot->ahead[1],
                                plot->centre[1] + ahead * plot->ahead[1] + across * plot->ahead[0]);
}

// If they meet, they do so at a corner of the plot, by an end of the piece, or where the piece runs through the plot.
bool road_piece_meets(const RoadPiece *piece, double margin, const Plot *plot)
{
    const double *ahead = plot->ahead, *half = plot->half;
    double x = piece->start[0] - plot->centre[0], y = piece->start[1] - plot->centre[1], nearest = INFINITY;
    const double step[2] = {piece->direction[0] * ahead[0] + piece->direction[1] * ahead[1],
                            piece->direction[1] * ahead[0] - piece->direction[0] * ahead[1]};
    for (int corner = 0; corner < 4; corner++)
        nearest = min_double(
            nearest, past_kerb_in(piece, plot, corner & 1 ? half[0] : -half[0], corner & 2 ? half[1] : -half[1]));
    for (int side = -1; side <= 1; side++) { // along its centre line, and just within its edges
        double aside = side * 0.999 * (piece->half_width + margin);
        const double start[2] = {x * ahead[0] + y * ahead[1] - aside * step[1],
                                 y * ahead[0] - x * ahead[1] + aside * step[0]};
        RoadSpan within = {0, piece->length};
        for (int axis = 0; axis < 2; axis++)
            within = clip_span(within, start[axis], step[axis], -half[axis], half[axis]);
        const double stops[] = {0, piece->length, (within.from + within.to) / 2};
        for (size_t i = 0; i < COUNT_OF(stops); i++)
            nearest = min_double(
                nearest, past_kerb_in(piece, plot, start[0] + stops[i] * step[0], start[1] + stops[i] * step[1]));
    }
    return nearest < margin;
}

double roads_clearance(const Roads *roads, double x, double y)
{
    RoadList near = roads_near(roads, x, y);
    double clearance = ROAD_REACH;
    for (size_t i = 0; i < near.count; i++) {
        const RoadPiece *piece = &roads->pieces[near.items[i]];
        clearance = min_double(clearance, road_piece_past_kerb(piece, x, y) - piece->pavement);
    }
    return clearance;
}
