// Cuts and fills the ground so that roads are level across and smooth along.
//
// The roads are cut into short pieces, each with a height. The height of the road bed at a point is a weighted mean of
// the pieces around it, whichever road they belong to, so bends and junctions need no care and cannot have steps.
#include "land/terrain_build.h"

#define FREEBOARD 0.3    // metres that a causeway stands above the water
#define BANK_SLOPE 0.7   // of cuttings and embankments, where the shoulder has room
#define BLEND_GROWTH 2.5 // metres of blending radius for each metre into a shoulder

typedef struct Station {
    double x, y; // the middle of a piece
    double ground, height, weight;
} Station;

// Lengths are in metres.
typedef struct Levelling {
    const Terrain *terrain;
    float *heights;
    Roads roads;
    Station *stations; // one for each piece
    double verge;      // held level beyond the edge: far enough for every corner of a triangle under the road
    double shoulder;   // beyond the verge, where the ground may change
    double smoothing;  // the radius over which the ground's height is averaged along the roads
    double blending;   // the radius over which the road bed passes from piece to piece
} Levelling;

// The mean of the stations' ground or height. Beside a straight road, taking away the squared `offset` from its centre
// line leaves the distance along it alone, so the mean is the same all the way across. NaN if none is near.
static double mean_around(const Levelling *levelling, double x, double y, double offset, double radius, bool of_ground)
{
    RoadList near = roads_near(&levelling->roads, x, y);
    double sum = 0, total = 0, scale = 1 / (radius * radius);
    for (size_t i = 0; i < near.count; i++) {
        const Station *station = &levelling->stations[near.items[i]];
        double east = station->x - x, north = station->y - y;
        double closeness = 1 - (east * east + north * north - offset * offset) * scale;
        if (closeness <= 0)
            continue;
        double weight = closeness * closeness * closeness * station->weight;
        sum += weight * (of_ground ? station->ground : station->height);
        total += weight;
    }
    return total > 0 ? sum / total : NAN;
}

static void survey_stations(const Levelling *levelling)
{
    const Terrain *terrain = levelling->terrain;
    for (size_t i = 0; i < levelling->roads.piece_count; i++) {
        const RoadPiece *piece = &levelling->roads.pieces[i];
        Station *station = &levelling->stations[i];
        station->x = piece->start[0] + 0.5 * piece->length * piece->direction[0];
        station->y = piece->start[1] + 0.5 * piece->length * piece->direction[1];
        station->weight = piece->length > 0 ? piece->length : 2 * piece->half_width; // a road may be a single point
        station->ground = max_double(terrain_height(terrain, station->x, station->y), terrain->water_level + FREEBOARD);
    }
    for (size_t i = 0; i < levelling->roads.piece_count; i++) {
        Station *station = &levelling->stations[i];
        double mean = mean_around(levelling, station->x, station->y, 0, levelling->smoothing, true);
        station->height = isnan(mean) ? station->ground : mean; // far outside the terrain, the grid may list nothing
    }
}

// `x` kept within -limit..limit, with a rounded knee from half the limit on.
static double soft_limit(double x, double limit)
{
    double size = min_double(fabs(x), 1.5 * limit), excess = size - 0.5 * limit;
    return copysign(excess > 0 ? size - excess * excess / (2 * limit) : size, x);
}

static double levelled_height(const Levelling *levelling, double x, double y, double ground)
{
    RoadList near = roads_near(&levelling->roads, x, y);
    double to_centre = INFINITY, to_edge = INFINITY;
    for (size_t i = 0; i < near.count; i++) {
        const RoadPiece *piece = &levelling->roads.pieces[near.items[i]];
        double distance = road_piece_distance(piece, x, y);
        to_centre = min_double(to_centre, distance);
        to_edge = min_double(to_edge, distance - road_piece_half_span(piece));
    }
    double beyond = max_double(to_edge - levelling->verge, 0);
    if (beyond >= levelling->shoulder)
        return ground;
    // The radius grows outwards, or the shoulders of two roads, or of a bend's two arms, would meet in a cliff.
    double bed = mean_around(levelling, x, y, to_centre, levelling->blending + BLEND_GROWTH * beyond, false);
    double bank = bed + soft_limit(ground - bed, BANK_SLOPE * beyond);
    return mix(bank, ground, smooth_step(0.3 * levelling->shoulder, levelling->shoulder, beyond));
}

static void level_row(void *context, size_t row, int worker)
{
    (void)worker;
    const Levelling *levelling = context;
    const Terrain *terrain = levelling->terrain;
    float *heights = &levelling->heights[sample_index(terrain->columns, 0, (int)row)];
    for (int column = 0; column < terrain->columns; column++)
        heights[column] = (float)levelled_height(levelling, column * terrain->cell[0], (double)row * terrain->cell[1],
                                                 heights[column]);
}

bool terrain_level_roads(const Terrain *terrain, float *heights, const RoadSpec *roads, size_t count, Report *report)
{
    double diagonal = sqrt(terrain->cell[0] * terrain->cell[0] + terrain->cell[1] * terrain->cell[1]), half_width = 0;
    for (size_t i = 0; i < count; i++)
        half_width = max_double(half_width, roads[i].width / 2 + roads[i].pavement);
    Levelling levelling = {
        .terrain = terrain,
        .verge = diagonal,
        .shoulder = max_double(20, 2.5 * diagonal),
        .smoothing = max_double(30, 4 * diagonal),
        .blending = max_double(6, half_width + 1.5 * diagonal),
    };
    levelling.heights = heights;
    // No station that counts is farther than this from a point of a shoulder.
    double across = half_width + levelling.verge + levelling.shoulder;
    double along = levelling.blending + BLEND_GROWTH * levelling.shoulder;
    double reach = max_double(sqrt(across * across + along * along), levelling.smoothing);
    RoadBounds bounds = terrain_road_bounds(terrain, reach, levelling.blending / 3);

    bool ok = roads_create(&levelling.roads, roads, count, &bounds, report) &&
              (levelling.stations = memory_alloc(levelling.roads.piece_count, sizeof(Station), report));
    if (ok) {
        survey_stations(&levelling);
        for_each_row(terrain, terrain->rows, level_row, &levelling);
    }
    memory_free(levelling.stations);
    roads_free(&levelling.roads);
    return ok;
}
