#include "signature/panes.h"

// Metres.
static const double WIDEST_BAR = 0.22, SMALLEST_PANE = 0.34, LARGEST_PANE = 4;

// What is known of a texel.
enum { LOOKS_LIKE_GLASS = 1, IS_KEPT = 2 };

typedef struct Search {
    Panes *panes;
    Chart *chart;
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

// False unless it lies on walls, and is fine enough to show a window.
static bool measure_walls(Search *search)
{
    const Patches *patches = search->panes->patches;
    const Specimen *specimen = patches->specimen;
    Vec3 fineness = {0}, colours = {0};
    double count = 0;
    for (size_t i = 0; i < specimen->samples.count; i += 5) {
        const Locus *locus = &specimen->samples.items[i];
        if (chart_at(patches, locus) != search->chart || !specimen_is_upright(specimen, locus))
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

// A wall that was photographed in the shade is blue itself. Plinths and eaves go, then glazing bars, and then pipes
// and specks.
static void mark_glass(const Search *search)
{
    const Chart *chart = search->chart;
    const Vec3 wall = search->wall, balance = {wall.z > wall.x ? wall.z / max_double(wall.x, 0.01) : 1, 1, 1};
    const double luminance = 0.85 * luminance_of(balance.x * wall.x, wall.y, wall.z);
    for (int i = 0; i < chart->width * chart->height; i++) {
        const Vec3 colour = vec3_mul(texel_colour(search->panes->patches, &chart->texels[i]), balance);
        search->marks[i] = colour_looks_like_glass(colour, luminance) ? LOOKS_LIKE_GLASS | IS_KEPT : 0;
    }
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
static double share_of_glass(const Search *search, Vec3 low, Vec3 high)
{
    const Chart *chart = search->chart;
    double glass = 1e-9, count = 1e-9;
    for (int row = max_int((int)low.y, 0); row < min_int((int)high.y, chart->height); row++) {
        for (int column = max_int((int)low.x, 0); column < min_int((int)high.x, chart->width); column++) {
            glass += search->marks[row * chart->width + column] & LOOKS_LIKE_GLASS;
            count++;
        }
    }
    return glass / count;
}

// Of a window's size and shape, mostly glass, and with wall all round. A small one may lack that on one side.
static bool is_pane(const Search *search, const Extent *box)
{
    const Vec3 low = box->low, high = box->high,
               size = vec3_mul(extent_size(box), (Vec3){search->spans[0], search->spans[1], 0});
    if (min_double(size.x, size.y) < SMALLEST_PANE || longest_side(size) > LARGEST_PANE || size.x * size.y < 0.3 ||
        longest_side(size) > 3.2 * min_double(size.x, size.y))
        return false;
    const double across = ceil(WIDEST_BAR / search->spans[0]), down = ceil(WIDEST_BAR / search->spans[1]), most = 0.35;
    const int open_sides =
        (share_of_glass(search, (Vec3){low.x - across, low.y, 0}, (Vec3){low.x, high.y, 0}) > most) +
        (share_of_glass(search, (Vec3){high.x, low.y, 0}, (Vec3){high.x + across, high.y, 0}) > most) +
        (share_of_glass(search, (Vec3){low.x, low.y - down, 0}, (Vec3){high.x, low.y, 0}) > most) +
        (share_of_glass(search, (Vec3){low.x, high.y, 0}, (Vec3){high.x, high.y + down, 0}) > most);
    return share_of_glass(search, low, high) > 0.55 && open_sides <= (longest_side(size) < 2.4);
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

// If they hold little of the walls' glass, they are stray bits of a glass front.
static void drop_stray_panes(const Search *search)
{
    const Patches *patches = search->panes->patches;
    Chart *chart = search->chart;
    int glass = 0, in_panes = 0;
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        if (chart_at(patches, locus) == chart && specimen_is_upright(patches->specimen, locus)) {
            const Texel *texel = texel_at(patches, locus);
            glass += search->marks[texel - chart->texels] & LOOKS_LIKE_GLASS;
            in_panes += texel->pane != 0;
        }
    }
    for (int i = 0; 5 * in_panes < glass && i < chart->width * chart->height; i++)
        chart->texels[i].pane = 0;
}

static bool search_chart(Panes *panes, Chart *chart, Report *report)
{
    Search search = {panes, .chart = chart};
    if (!measure_walls(&search))
        return true;
    const int count = chart->width * chart->height;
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

bool panes_find(Panes *panes, const Patches *patches, Report *report)
{
    *panes = (Panes){.patches = patches};
    for (size_t i = 0; i < patches->charts.count; i++)
        if (!search_chart(panes, patches->charts.items[i], report))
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
