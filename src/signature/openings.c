#include "signature/openings.h"

enum { COLUMNS = OPENING_COLUMNS, ROWS = 64 };

// Whether colour tells the glass, where shape expects it, from paint.
static bool is_glass_distinct(const Openings *openings)
{
    int counts[2] = {0};
    FOR_EACH_SAMPLE (locus, openings->body->specimen)
        if (locus->at.x > 0 && is_shaped_like_glass(openings->body, locus, openings->body->carries_goods))
            counts[is_like_paint(openings->paintwork, locus)]++;
    return 2 * counts[false] > counts[true];
}

// One side of the vehicle, seen straight on: for each cell the m² that speak for glass, less those against.
typedef struct Elevation {
    float votes[ROWS][COLUMNS];
} Elevation;

// In shares of an elevation's width and height.
static Vec3 place_of(const Coachwork *body, const Locus *locus)
{
    const double along =
        facing_of(locus) == FACING_SIDE ? (locus->at.x / body->front + 1) / 2 : fabs(locus->at.y) / body->half_width;
    return (Vec3){along, locus->at.z / body->height, 0};
}

static int cell_of(double share, int count)
{
    return (int)clamp_double(share * count, 0, count - 1);
}

static void take_votes(const Openings *openings, int facing, Elevation *elevation)
{
    const Coachwork *body = openings->body;
    FOR_EACH_SAMPLE (locus, body->specimen) {
        if (facing_of(locus) != facing || !may_be_glass(body, locus))
            continue;
        const Vec3 place = place_of(body, locus);
        const double by_colour = is_like_paint(openings->paintwork, locus)                        ? -1
                                 : colour_is_warm(colour_at(openings->paintwork->patches, locus)) ? 0
                                                                                                  : 1;
        const double by_shape = is_shaped_like_glass(body, locus, false) ? 0.3 : -0.3;
        elevation->votes[cell_of(place.y, ROWS)][cell_of(place.x, COLUMNS)] +=
            (float)(body->specimen->sample_area * (by_colour + by_shape));
    }
}

// The run from a column on, in steps of 1 or -1, that has most votes. Returns those, and its last column in `*end`.
static double best_run(const double sums[COLUMNS], int start, int step, int *end)
{
    double sum = 0, most = 0;
    *end = start - step;
    for (int column = start; column >= 0 && column < COLUMNS; column += step) {
        if ((sum += sums[column]) > most) {
            most = sum;
            *end = column;
        }
    }
    return most;
}

// What a box must be like, in columns and rows.
typedef struct Demand {
    int column, row; // that it reaches; a row of -1 is any
    int fewest_rows, most_rows;
    double votes;
} Demand;

// The one with most votes. It may hold nothing.
static Extent best_box(const Elevation *elevation, Demand demand)
{
    Extent best = {0};
    for (int low = 0; low < ROWS; low++) {
        double sums[COLUMNS] = {0};
        for (int high = low; high < min_int(low + demand.most_rows, ROWS); high++) {
            for (int i = 0; i < COLUMNS; i++)
                sums[i] += elevation->votes[high][i];
            int first, last;
            const double votes =
                best_run(sums, demand.column - 1, -1, &first) + best_run(sums, demand.column, 1, &last);
            const bool fits =
                high - low >= demand.fewest_rows && (demand.row < 0 || (low <= demand.row && high >= demand.row));
            if (fits && votes > demand.votes) {
                demand.votes = votes;
                best = (Extent){{first, low, 0}, {last + 1, high + 1, 0}, true};
            }
        }
    }
    return best;
}

// Where the driver sits, a little behind the place at which the outline has risen to most of the cab's height.
static int column_of_driver(const Coachwork *body)
{
    const double cab = body->tops[station_of(body, body->front - min_double(2.4, body->front))];
    int station = STATIONS - 1;
    while (station > 0 && body->tops[station] < 0.8 * cab)
        station--;
    return cell_of((double)station / STATIONS - 0.2 / body->front, COLUMNS);
}

// The box is spent, so that another deck is looked for elsewhere.
static void take_box(Openings *openings, Elevation *elevation, const Extent *box, bool is_side)
{
    for (int column = 0; column < COLUMNS; column++) {
        double votes = 0, weight = 0;
        for (int row = (int)box->low.y; row < box->high.y; row++) {
            votes += elevation->votes[row][column];
            weight += fabsf(elevation->votes[row][column]);
            elevation->votes[row][column] = -1;
        }
        if (is_side && column >= box->low.x && column < box->high.x && votes < -0.6 * weight)
            openings->has_pillar[column] = openings->has_pillars = true;
    }
}

// On a van's side it breaks up into more than a pillar in each metre. Only a school bus, which is longer, has as many.
static bool is_lettering(const Openings *openings)
{
    const Coachwork *body = openings->body;
    const int driver = column_of_driver(body);
    int count = 0;
    for (int column = 1; column < driver; column++)
        count += openings->has_pillar[column] && !openings->has_pillar[column - 1];
    return count > 2 * body->front;
}

// Glass is about as dark behind the driver as it is beside the driver.
static bool is_poster(const Openings *openings)
{
    const Coachwork *body = openings->body;
    const int driver = column_of_driver(body);
    double sums[2] = {0}, counts[2] = {0};
    FOR_EACH_SAMPLE (locus, body->specimen) {
        if (facing_of(locus) == FACING_SIDE && is_in_opening(openings, locus, 0) &&
            !is_like_paint(openings->paintwork, locus)) {
            const bool is_behind = place_of(body, locus).x * COLUMNS < driver - 0.4 * COLUMNS / body->front;
            sums[is_behind] += colour_as_seen(colour_at(openings->paintwork->patches, locus)).y;
            counts[is_behind]++;
        }
    }
    return sums[true] * counts[false] > 1.4 * sums[false] * counts[true];
}

// A side's windows are level with the windscreen. Those of another deck must be plainer to count.
static void fit_elevation(Openings *openings, int facing)
{
    const Coachwork *body = openings->body;
    const double tallest = 1.5, shortest = min_double(0.15 * body->height, 0.45);
    const Extent *windscreen = &openings->boxes[FACING_FRONT][0];
    Elevation elevation = {0};
    take_votes(openings, facing, &elevation);
    for (int deck = 0; deck < (body->height > 3.9 && !body->carries_goods ? MOST_DECKS : 1); deck++) {
        Demand demand = {0, -1, cell_of(shortest / body->height, ROWS), cell_of(tallest / body->height, ROWS),
                         deck ? 1 : 0.12};
        if (facing == FACING_SIDE) {
            demand.column = column_of_driver(body);
            demand.row = windscreen->has_any && !deck ? cell_of(extent_middle(windscreen).y, ROWS) : -1;
        }
        const Extent box = best_box(&elevation, demand);
        take_box(openings, &elevation, &box, facing == FACING_SIDE && !deck);
        const Vec3 cell = {1.0 / COLUMNS, 1.0 / ROWS, 0};
        openings->boxes[facing][deck] = (Extent){vec3_mul(box.low, cell), vec3_mul(box.high, cell), box.has_any};
    }
}

void openings_fit(Openings *openings, const Coachwork *body, const Paintwork *paintwork)
{
    openings->body = body;
    openings->paintwork = paintwork;
    if (!is_glass_distinct(openings))
        return;
    fit_elevation(openings, FACING_FRONT);
    fit_elevation(openings, FACING_SIDE);
    const bool is_van = body->height > 2 && body->front < 3.75;
    if (is_van && (is_lettering(openings) || is_poster(openings)))
        openings->boxes[FACING_SIDE][0].low.x = (double)column_of_driver(body) / COLUMNS - 0.4 / body->front;
    fit_elevation(openings, FACING_BACK);
}

bool is_in_opening(const Openings *openings, const Locus *locus, double slack)
{
    const Coachwork *body = openings->body;
    const Vec3 place = place_of(body, locus);
    const Vec3 margin = {slack / (facing_of(locus) == FACING_SIDE ? 2 * body->front : body->half_width),
                         slack / body->height, 0};
    bool is_within = false;
    for (const Extent *box = openings->boxes[facing_of(locus)]; box < openings->boxes[facing_of(locus)] + MOST_DECKS;
         box++)
        is_within |= box->has_any && place.x >= box->low.x - margin.x && place.x < box->high.x + margin.x &&
                     place.y > box->low.y - margin.y && place.y < box->high.y + margin.y;
    return is_within;
}

bool is_on_painted_pillar(const Openings *openings, const Locus *locus)
{
    return facing_of(locus) == FACING_SIDE && openings->has_pillar[cell_of(place_of(openings->body, locus).x, COLUMNS)];
}
