#include "land/roads.h"

#include "base/limits.h"
#include "base/maths.h"
#include "base/memory.h"
#include "land/road_course.h"

// The grid gets coarser until it is within these.
enum { MAX_CELLS = 1 << 16, MAX_LISTED = 1 << 22, MAX_LISTED_PER_PIECE = 32 };

typedef ARRAY(RoadPiece) Pieces;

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
    Pieces *pieces;
    const RoadLayout *layout;
    double half_width;
    double paved; // metres of it so far
    uint32_t road;
    bool has_length;
    Report *report;
} Paving;

// Clipping comes first, so that floats hold the pieces well however far away the line's ends are.
static bool add_line(void *context, Vec3 from, Vec3 to)
{
    Paving *paving = context;
    const RoadLayout *layout = paving->layout;
    paving->has_length = true;
    double x = to.x - from.x, y = to.y - from.y, length = sqrt(x * x + y * y);
    double direction[2] = {length > 0 ? x / length : 1, length > 0 ? y / length : 0};
    double start[2] = {from.x - layout->corner[0], from.y - layout->corner[1]};
    double margin = paving->half_width + layout->reach;
    RoadSpan span = {0, length};
    for (int axis = 0; axis < 2; axis++)
        span = clip_span(span, start[axis], direction[axis], -margin, layout->size[axis] + margin);
    if (span.from > span.to)
        return true;

    Pieces *pieces = paving->pieces;
    size_t count = (size_t)((span.to - span.from) / layout->longest_piece) + 1;
    double step = (span.to - span.from) / (double)count;
    if (!ARRAY_RESERVE(*pieces, pieces->count + count, paving->report))
        return false;
    for (size_t i = 0; i < count; i++) {
        double along = span.from + step * (double)i;
        pieces->items[pieces->count++] = (RoadPiece){
            .start = {(float)(start[0] + direction[0] * along), (float)(start[1] + direction[1] * along)},
            .direction = {(float)direction[0], (float)direction[1]},
            .length = (float)step,
            .half_width = (float)paving->half_width,
            .mileage = (float)paving->paved,
            .road = paving->road,
        };
        paving->paved += step;
    }
    return true;
}

static bool add_road(Paving *paving, const RoadSpec *road, Report *report)
{
    const Polyline *line = road->points;
    if (!(road->width > 0 && road->width <= LIMIT_TERRAIN_SIZE))
        return FAIL(report, BOLO_ERROR_LIMIT, "road '%s': its width must be above 0 and within the limit of %d m",
                    road->name, LIMIT_TERRAIN_SIZE);
    for (size_t i = 0; i < line->count; i++)
        if (!(fabs(line->points[i][0]) <= LIMIT_ROAD_EXTENT && fabs(line->points[i][1]) <= LIMIT_ROAD_EXTENT))
            return FAIL(report, BOLO_ERROR_LIMIT, "road '%s': point %zu is past the limit of %d m from the origin",
                        road->name, i + 1, LIMIT_ROAD_EXTENT);
    Vec3 first = {line->points[0][0], line->points[0][1], 0};
    return road_walk_course(road, add_line, paving) && (paving->has_length || add_line(paving, first, first));
}

static int cell_at(const Roads *roads, double coordinate, int count)
{
    return (int)clamp_double(coordinate / roads->cell, 0, count - 1);
}

// Counts a piece in `first` for each cell in its reach or, once there is a list, steps `first` back and lists it.
static size_t enter_piece(Roads *roads, size_t index, double reach)
{
    const RoadPiece *piece = &roads->pieces[index];
    double margin = piece->half_width + reach;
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
static bool size_grid(Roads *roads, const RoadLayout *layout, Report *report)
{
    size_t most = MAX_LISTED + MAX_LISTED_PER_PIECE * roads->piece_count, entries = SIZE_MAX;
    for (double cell = ceil(layout->reach); entries > most; cell *= 2) { // NOLINT(cert-flp30-c): whole numbers
        double columns = floor(layout->size[0] / cell) + 1, rows = floor(layout->size[1] / cell) + 1;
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
            entries += enter_piece(roads, i, layout->reach);
    }
    return entries <= UINT32_MAX || FAIL(report, BOLO_ERROR_LIMIT, "the roads are too many to index");
}

static bool build_grid(Roads *roads, const RoadLayout *layout, Report *report)
{
    if (!size_grid(roads, layout, report))
        return false;
    int cell_count = roads->columns * roads->rows;
    for (int cell = 0; cell < cell_count; cell++)
        roads->first[cell + 1] += roads->first[cell];
    if (!(roads->listed = memory_alloc(roads->first[cell_count], sizeof *roads->listed, report)))
        return false;
    for (size_t i = roads->piece_count; i-- > 0;)
        enter_piece(roads, i, layout->reach);
    return true;
}

bool roads_create(Roads *roads, const RoadSpec *specs, size_t count, const RoadLayout *layout, Report *report)
{
    Pieces pieces = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_road(&(Paving){&pieces, layout, specs[i].width / 2, .road = (uint32_t)i, .report = report}, &specs[i],
                      report);
    roads->pieces = pieces.items;
    roads->piece_count = pieces.count;
    return ok && (pieces.count == 0 || build_grid(roads, layout, report));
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

double roads_clearance(const Roads *roads, double x, double y)
{
    RoadList near = roads_near(roads, x, y);
    double clearance = ROAD_REACH;
    for (size_t i = 0; i < near.count; i++) {
        const RoadPiece *piece = &roads->pieces[near.items[i]];
        clearance = min_double(clearance, road_piece_distance(piece, x, y) - piece->half_width);
    }
    return clearance;
}
