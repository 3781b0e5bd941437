#include "signature/panes.h"

#include <stdlib.h>

// Metres.
static const double WIDEST_BAR = 0.22, SMALLEST_PANE = 0.34, LARGEST_PANE = 4;

// What is known of a texel.
enum { LOOKS_LIKE_GLASS = 1, IS_KEPT = 2, IS_OFF_WALLS = 4, IS_AT_FOOT = 8 };

typedef struct Search {
    Panes *panes;
    Chart *chart;
    PaneSign sign;
    double spans[2]; // metres of a texel along u and v
    Vec3 wall;       // the mean colour of those that it covers
    uint8_t *marks;  // for each texel
    int *region;     // room for all of them
} Search;

// Metres for each unit of u and of v. Not finite for a triangle without area in its texture.
static Vec3 stretch_of(const Specimen *specimen, uint32_t triangle)
{
    const Locus first = specimen_point(specimen, triangle, 0, 0), second = specimen_point(specimen, triangle, 1, 0),
                third = specimen_point(specimen, triangle, 0, 1);
    const Vec3 one = vec3_sub(second.at, first.at), other = vec3_sub(third.at, first.at);
    const double u[2] = {second.u - first.u, third.u - first.u}, v[2] = {second.v - first.v, third.v - first.v};
    return vec3_scale((Vec3){vec3_length(vec3_along(vec3_scale(one, v[1]), other, -v[0])),
                             vec3_length(vec3_along(vec3_scale(one, u[1]), other, -u[0])), 0},
                      1 / fabs(u[0] * v[1] - u[1] * v[0]));
}

static bool is_on_wall(const Search *search, const Locus *locus)
{
    const Patches *patches = search->panes->patches;
    return chart_at(patches, locus) == search->chart && specimen_is_upright(patches->specimen, locus);
}

// False unless it lies on walls, and is fine enough to show a window.
static bool measure_walls(Search *search)
{
    const Patches *patches = search->panes->patches;
    const Specimen *specimen = patches->specimen;
    Vec3 fineness = {0}, colours = {0};
    double count = 0;
    for (size_t i = 0; i < specimen->samples.count; i += 5) {
        const Locus *locus = &specimen->samples.items[i];
        if (!is_on_wall(search, locus))
            continue;
        const Vec3 stretch = stretch_of(specimen, locus->triangle);
        if (vec3_is_finite(stretch)) {
            count++;
            fineness = vec3_add(fineness, (Vec3){1 / stretch.x, 1 / stretch.y, 0});
            colours = vec3_add(colours, colour_at(patches, locus));
        }
    }
    search->spans[0] = count / (fineness.x * search->chart->width);
    search->spans[1] = count / (fineness.y * search->chart->height);
    search->wall = vec3_scale(colours, 1 / count);
    return search->spans[0] < SMALLEST_PANE && search->spans[1] < SMALLEST_PANE;
}

// Along rows and then columns, each run of kept texels, or of others, changes if its length is between these.
static void flip_runs(const Search *search, bool are_kept, double shortest, double longest)
{
    const int sides[2] = {search->chart->width, search->chart->height}, strides[2] = {1, sides[0]};
    for (int axis = 0; axis < 2; axis++) {
        for (int line = 0; line < sides[1 - axis]; line++) {
            uint8_t *marks = search->marks + (ptrdiff_t)line * strides[1 - axis];
            for (ptrdiff_t start = 0, end = 0; start < sides[axis]; start = ++end) {
                while (end < sides[axis] && ((marks[end * strides[axis]] & IS_KEPT) != 0) == are_kept)
                    end++;
                const double length = (double)(end - start) * search->spans[axis];
                for (ptrdiff_t i = start; length > shortest && length < longest && i < end; i++)
                    marks[i * strides[axis]] ^= IS_KEPT;
            }
        }
    }
}

// A wall that was photographed in the shade is blue itself.
static void mark_dark_or_blue(const Search *search)
{
    const Chart *chart = search->chart;
    const Vec3 wall = search->wall, balance = {wall.z > wall.x ? wall.z / max_double(wall.x, 0.01) : 1, 1, 1};
    const double luminance = 0.85 * luminance_of(balance.x * wall.x, wall.y, wall.z);
    for (int i = 0; i < chart->width * chart->height; i++) {
        const Vec3 colour = vec3_mul(texel_colour(search->panes->patches, &chart->texels[i]), balance);
        search->marks[i] = colour_looks_like_glass(colour, luminance) ? LOOKS_LIKE_GLASS | IS_KEPT : 0;
    }
}

// Over the walls, the median of how far a channel's bytes lie from one.
static int median_distance(const Search *search, int channel, int from)
{
    const Patches *patches = search->panes->patches;
    int counts[UINT8_MAX + 1] = {0}, rest = 0, median = 0;
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        if (is_on_wall(search, locus)) {
            counts[abs(texel_at(patches, locus)->colour[channel] - from)] += 2;
            rest++;
        }
    }
    while ((rest -= counts[median]) > 0)
        median++;
    return median;
}

// What the wall's own grain does not reach. Brick, timber and a red door are too warm in hue.
static void mark_unlike_wall(const Search *search)
{
    const Chart *chart = search->chart;
    for (int channel = 0; channel < 3; channel++) {
        const int usual = median_distance(search, channel, 0),
                  grain = max_int(3 * median_distance(search, channel, usual), 20);
        for (int i = 0; i < chart->width * chart->height; i++)
            if (abs(chart->texels[i].colour[channel] - usual) > grain &&
                !colour_is_warm(texel_colour(search->panes->patches, &chart->texels[i])))
                search->marks[i] = LOOKS_LIKE_GLASS | IS_KEPT;
    }
}

// Unless bands are sought, plinths and eaves go. Then glazing bars do, and then pipes and specks.
static void mark_glass(const Search *search)
{
    const Patches *patches = search->panes->patches;
    (search->sign == PANES_UNLIKE_WALL ? mark_unlike_wall : mark_dark_or_blue)(search);
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        const uint8_t place = !is_on_wall(search, locus) ? IS_OFF_WALLS : locus->at.z < 0.3 ? IS_AT_FOOT : 0;
        if (chart_at(patches, locus) == search->chart)
            search->marks[texel_at(patches, locus) - search->chart->texels] |= place;
    }
    if (search->sign != PANES_IN_BANDS)
        flip_runs(search, true, LARGEST_PANE, INFINITY);
    flip_runs(search, false, 0, WIDEST_BAR);
    flip_runs(search, true, 0, SMALLEST_PANE);
}

// Takes the kept texels that hang together with one, and returns the box of their columns and rows.
static Extent take_region(const Search *search, int start)
{
    Chart *chart = search->chart;
    Extent box = {0};
    search->region[0] = start;
    search->marks[start] ^= IS_KEPT;
    for (int i = 0, count = 1; i < count; i++) {
        const int row = search->region[i] / chart->width;
        extent_add(&box, (Vec3){search->region[i] % chart->width, row, 0});
        for (int side = 0; side < 4; side++) {
            const Texel *next = texel_beside(chart, search->region[i], side, 1);
            if (next && search->marks[next - chart->texels] & IS_KEPT) {
                search->marks[next - chart->texels] ^= IS_KEPT;
                search->region[count++] = (int)(next - chart->texels);
            }
        }
    }
    box.high = vec3_add(box.high, (Vec3){1, 1, 0});
    return box;
}

// Of a box of texels. 1 if that lies off the chart.
static double share_marked(const Search *search, int mark, Vec3 low, Vec3 high)
{
    const Chart *chart = search->chart;
    double marked = 1e-9, count = 1e-9;
    for (int row = max_int((int)low.y, 0); row < min_int((int)high.y, chart->height); row++) {
        for (int column = max_int((int)low.x, 0); column < min_int((int)high.x, chart->width); column++) {
            marked += (search->marks[row * chart->width + column] & mark) != 0;
            count++;
        }
    }
    return marked / count;
}

// How many of a box's two sides along u, or along v, have more glass beyond them.
static int open_sides(const Search *search, const Extent *box, bool along_v)
{
    const Vec3 low = box->low, high = box->high;
    const double depth = ceil(WIDEST_BAR / search->spans[along_v]), most = 0.35;
    const Vec3 step = {along_v ? 0 : depth, along_v ? depth : 0, 0};
    const Vec3 end_of_first = {along_v ? high.x : low.x, along_v ? low.y : high.y, 0},
               start_of_last = {along_v ? low.x : high.x, along_v ? high.y : low.y, 0};
    return (share_marked(search, LOOKS_LIKE_GLASS, vec3_sub(low, step), end_of_first) > most) +
           (share_marked(search, LOOKS_LIKE_GLASS, start_of_last, vec3_add(high, step)) > most);
}

// Of a window's size and shape, mostly glass, and with wall all round. A small one may lack that on one side. A band
// needs it only above and below, and on the ground it is a shop front, which is taller than a plinth.
static bool is_pane(const Search *search, const Extent *box)
{
    const Vec3 size = vec3_mul(extent_size(box), (Vec3){search->spans[0], search->spans[1], 0});
    const double shorter = min_double(size.x, size.y), longer = longest_side(size);
    if (shorter < SMALLEST_PANE || shorter > LARGEST_PANE || shorter * longer < 0.3 ||
        share_marked(search, LOOKS_LIKE_GLASS, box->low, box->high) <= 0.55)
        return false;
    if (longer <= min_double(LARGEST_PANE, 3.2 * shorter))
        return open_sides(search, box, false) + open_sides(search, box, true) <= (longer < 2.4);
    const bool is_at_foot = share_marked(search, IS_AT_FOOT, box->low, box->high) > 1e-8;
    return search->sign == PANES_IN_BANDS && shorter > (is_at_foot ? 1.4 : 0.6) &&
           open_sides(search, box, size.x > size.y) <= is_at_foot &&
           share_marked(search, IS_OFF_WALLS, box->low, box->high) < 1e-8;
}

static bool add_pane(const Search *search, const Extent *box, Report *report)
{
    Chart *chart = search->chart;
    for (int row = (int)box->low.y; row < box->high.y; row++)
        for (int column = (int)box->low.x; column < box->high.x; column++)
            chart->texels[row * chart->width + column].pane = (uint32_t)search->panes->list.count + 1;
    const Vec3 texel = {1.0 / chart->width, 1.0 / chart->height, 0};
    const Extent pane = {vec3_mul(box->low, texel), vec3_mul(box->high, texel), true};
    return ARRAY_PUSH(search->panes->list, pane, report);
}

// If they hold little of the walls' glass, they are stray bits of a glass front. A less sure sign must explain more.
static void drop_stray_panes(const Search *search)
{
    const Patches *patches = search->panes->patches;
    Chart *chart = search->chart;
    int glass = 0, in_panes = 0;
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        if (is_on_wall(search, locus)) {
            const Texel *texel = texel_at(patches, locus);
            glass += search->marks[texel - chart->texels] & LOOKS_LIKE_GLASS;
            in_panes += texel->pane != 0;
        }
    }
    const double least = search->sign == PANES_DARK_OR_BLUE ? 0.2 : 0.5;
    for (int i = 0; in_panes < least * glass && i < chart->width * chart->height; i++)
        chart->texels[i].pane = 0;
}

static bool search_chart(Panes *panes, Chart *chart, PaneSign sign, Report *report)
{
    Search search = {panes, chart, .sign = sign};
    if (!measure_walls(&search))
        return true;
    const int count = chart->width * chart->height;
    for (int i = 0; i < count; i++)
        chart->texels[i].pane = 0;
    bool ok = (search.marks = memory_alloc((size_t)count, sizeof *search.marks, report)) &&
              (search.region = memory_alloc((size_t)count, sizeof *search.region, report));
    if (ok)
        mark_glass(&search);
    for (int i = 0; ok && i < count; i++) {
        if (search.marks[i] & IS_KEPT) {
            const Extent box = take_region(&search, i);
            ok = !is_pane(&search, &box) || add_pane(&search, &box, report);
        }
    }
    if (ok)
        drop_stray_panes(&search);
    memory_free(search.marks);
    memory_free(search.region);
    return ok;
}

bool panes_find(Panes *panes, const Patches *patches, PaneSign sign, Report *report)
{
    panes->patches = patches;
    panes->list.count = 0;
    for (size_t i = 0; i < patches->charts.count; i++)
        if (!search_chart(panes, patches->charts.items[i], sign, report))
            return false;
    return true;
}

void panes_free(Panes *panes)
{
    ARRAY_FREE(panes->list);
}

Extent pane_at(const Panes *panes, const Locus *locus)
{
    const Texel *texel = texel_at(panes->patches, locus);
    if (!texel || !texel->pane)
        return (Extent){0};
    const Extent *pane = &panes->list.items[texel->pane - 1];
    const Vec3 repeat = {floor(locus->u), floor(locus->v), 0};
    return (Extent){vec3_add(pane->low, repeat), vec3_add(pane->high, repeat), true};
}
