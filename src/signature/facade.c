#include "signature/facade.h"

#include <stdlib.h>

// Metres.
static const double COARSEST_TEXEL = 2.5;

enum { SCRATCH_PLANES = 4 };

static int texel_count(const Facade *facade)
{
    return facade->sides[0] * facade->sides[1];
}

int facade_texel_at(const Facade *facade, const Patches *patches, const Locus *locus)
{
    return chart_at(patches, locus) == facade->chart && specimen_is_plumb(patches->specimen, locus) &&
                   !facet_at(patches, locus)->is_lacy
               ? (int)(texel_at(patches, locus) - facade->chart->texels)
               : -1;
}

// ---- The walls ------------------------------------------------------------------------------------------------------

static void measure_walls(Facade *facade, const Patches *patches)
{
    const Specimen *specimen = patches->specimen;
    Vec3 colours = {0};
    double count = 0, fineness[2] = {0}, rises[2] = {0};
    for (size_t i = 0; i < specimen->samples.count; i += 5) {
        const Locus *locus = &specimen->samples.items[i];
        Vec3 stretches[2];
        if (facade_texel_at(facade, patches, locus) < 0 || !specimen_stretches(specimen, locus->triangle, stretches))
            continue;
        count++;
        colours = vec3_add(colours, colour_at(patches, locus));
        for (int axis = 0; axis < 2; axis++) {
            fineness[axis] += 1 / vec3_length(stretches[axis]);
            rises[axis] += fabs(vec3_normalize(stretches[axis]).z);
        }
    }
    for (int axis = 0; axis < 2; axis++)
        facade->spans[axis] = count / (fineness[axis] * facade->sides[axis]);
    facade->upward = rises[1] > rises[0];
    facade->mean = vec3_scale(colours, 1 / count);
}

// How far from a byte one must go to take in so many of the counted ones.
static int distance_to_hold(const int counts[UINT8_MAX + 1], double wanted, int from)
{
    int distance = 0;
    for (int within = counts[from]; within < wanted;) {
        distance++;
        within += (from >= distance ? counts[from - distance] : 0) +
                  (from + distance <= UINT8_MAX ? counts[from + distance] : 0);
    }
    return distance;
}

// How much bluer it is than the walls, in bytes.
static int coolness(const Facade *facade, const Texel *texel)
{
    return texel->colour[2] - texel->colour[0] - (facade->usual[2] - facade->usual[0]);
}

static void measure_grain(Facade *facade, const Patches *patches)
{
    int counts[3][UINT8_MAX + 1] = {0}, total = 0;
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        const int texel = facade_texel_at(facade, patches, locus);
        for (int channel = 0; texel >= 0 && channel < 3; channel++)
            counts[channel][facade->chart->texels[texel].colour[channel]]++;
        total += texel >= 0;
    }
    for (int channel = 0; channel < 3; channel++) {
        facade->usual[channel] = distance_to_hold(counts[channel], total / 2.0, 0);
        facade->grain[channel] = distance_to_hold(counts[channel], total / 2.0, facade->usual[channel]);
    }
    int hues[UINT8_MAX + 1] = {0};
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        const int texel = facade_texel_at(facade, patches, locus);
        if (texel >= 0)
            hues[min_int(abs(coolness(facade, &facade->chart->texels[texel])), UINT8_MAX)]++;
    }
    facade->hue_grain = distance_to_hold(hues, total / 2.0, 0);
    facade->lightest = distance_to_hold(counts[1], 0.95 * total, 0);
}

// The first texel under a stretch of u or v, and the one past the last. Across a repeat's edge, all are.
static void find_texels_under(double from, double to, Wrap wrap, int side, int ends[2])
{
    const double inset = min_double(0.5 / side, (to - from) / 2);
    const int first = (int)wrap_texel(from + inset, wrap, side), last = (int)wrap_texel(to - inset, wrap, side);
    const bool wraps = floor(from + inset) != floor(to - inset);
    ends[0] = wraps ? 0 : min_int(first, last);
    ends[1] = wraps ? side : max_int(first, last) + 1;
}

// So that sums along rows and then columns count the boxes over each texel.
static void note_corners_of_box(const Facade *facade, const Specimen *specimen, uint32_t triangle)
{
    const Mesh *mesh = &specimen->model->mesh;
    const ImageUse *use = &specimen_spec(specimen, triangle)->albedo_map;
    Extent box = {0};
    for (int k = 0; k < 3; k++) {
        const Vertex *corner = &mesh->vertices[mesh->triangles[triangle].corner[k]];
        extent_add(&box, (Vec3){corner->u, corner->v, 0});
    }
    int columns[2], rows[2];
    find_texels_under(box.low.x, box.high.x, use->wrap_u, facade->sides[0], columns);
    find_texels_under(box.low.y, box.high.y, use->wrap_v, facade->sides[1], rows);
    for (int k = 0; k < 4; k++)
        if (columns[k % 2] < facade->sides[0] && rows[k / 2] < facade->sides[1])
            facade->scratch[rows[k / 2] * facade->sides[0] + columns[k % 2]] += k == 0 || k == 3 ? 1 : -1;
}

// By the box of each upright triangle.
static void mark_walls(const Facade *facade, const Patches *patches)
{
    const Specimen *specimen = patches->specimen;
    for (uint32_t number = facade->chart->first_triangle; number; number = patches->next_triangles[number - 1])
        if (facade_texel_at(facade, patches, &(Locus){.triangle = number - 1}) >= 0)
            note_corners_of_box(facade, specimen, number - 1);
    const int width = facade->sides[0];
    int *boxes = facade->scratch;
    for (int i = 0; i < texel_count(facade); i++)
        boxes[i] += i % width ? boxes[i - 1] : 0;
    for (int i = 0; i < texel_count(facade); i++) {
        boxes[i] += i >= width ? boxes[i - width] : 0;
        facade->marks[i] = boxes[i] ? IS_ON_WALL : 0;
    }
    FOR_EACH_SAMPLE (locus, specimen) {
        const int texel = locus->at.z < 0.3 ? facade_texel_at(facade, patches, locus) : -1;
        if (texel >= 0)
            facade->marks[texel] |= IS_AT_FOOT;
    }
}

bool facade_create(Facade *facade, const Patches *patches, Chart *chart, Report *report)
{
    *facade = (Facade){chart, .sides = {chart->width, chart->height}};
    if (chart_is_palette(chart))
        return true;
    measure_walls(facade, patches);
    if (!(facade->spans[0] < COARSEST_TEXEL && facade->spans[1] < COARSEST_TEXEL))
        return true;
    const size_t count = (size_t)texel_count(facade);
    if (!(facade->marks = memory_alloc(count, sizeof *facade->marks, report)) ||
        !(facade->scratch = memory_alloc(SCRATCH_PLANES * count, sizeof *facade->scratch, report)))
        return false;
    measure_grain(facade, patches);
    mark_walls(facade, patches);
    return true;
}

void facade_free(Facade *facade)
{
    memory_free(facade->marks);
    memory_free(facade->scratch);
}

// ---- The glass ------------------------------------------------------------------------------------------------------

static bool shows_sign(const Facade *facade, const Patches *patches, const Texel *texel, GlassSign sign)
{
    const Vec3 own = texel_colour(patches, texel), wall = facade->mean;
    if (sign == GLASS_UNLIKE_WALL) { // as curtains are. Brick, timber and a red door are too warm in hue
        bool stands_out = false;
        for (int i = 0; i < 3; i++)
            stands_out |= abs(texel->colour[i] - facade->usual[i]) > max_int(3 * facade->grain[i], 20);
        return stands_out && !colour_is_warm(own);
    }
    if (sign == GLASS_COOLER_THAN_WALL) // as what mirrors the sky is. In a wall of an even hue, grey is enough
        return coolness(facade, texel) > min_int(max_int(3 * facade->hue_grain, 6), 12) &&
               texel->colour[2] - texel->colour[0] > (facade->hue_grain < 4 ? -4 : 4);
    if (sign == GLASS_DARKER_THAN_FRAMES) // in a dark brick wall
        return facade->usual[0] > 1.25 * facade->usual[2] && !colour_is_warm(own) &&
               texel->colour[1] < 0.7 * facade->lightest;
    // A wall that was photographed in the shade is a little blue itself.
    const double balance = clamp_double(wall.z / max_double(wall.x, 0.01), 1, 2);
    const double luminance = 0.85 * luminance_of(balance * wall.x, wall.y, wall.z);
    const Vec3 colour = {balance * own.x, own.y, own.z};
    const bool is_dusky = luminance_of(colour.x, colour.y, colour.z) < 0.7 * luminance && own.x < 4 * own.y + 0.01;
    return colour_looks_like_glass(colour, luminance) || (sign == GLASS_DARK_IN_ANY_HUE && is_dusky);
}

static void mark_texel(const Facade *facade, int texel, bool is_glass)
{
    uint8_t *marks = &facade->marks[texel];
    *marks = (*marks & (IS_ON_WALL | IS_AT_FOOT)) | (is_glass && *marks & IS_ON_WALL ? LOOKS_LIKE_GLASS | IS_KEPT : 0);
}

// Over three storeys, or as many bays, either way.
static void sum_along(const Facade *facade, int axis, const int *values, int *sums)
{
    const int *sides = facade->sides, strides[2] = {1, sides[0]}, step = strides[axis];
    const int reach = (int)min_double(9 / facade->spans[axis], sides[axis]);
    for (int line = 0; line < sides[1 - axis]; line++) {
        const int start = line * strides[1 - axis];
        for (int i = -reach, sum = 0; i < sides[axis]; i++) {
            sum += i + reach < sides[axis] ? values[start + (i + reach) * step] : 0;
            sum -= i > reach ? values[start + (i - reach - 1) * step] : 0;
            if (i >= 0)
                sums[start + i * step] = sum;
        }
    }
}

// Curtains and reflections break up a block's photographed glass. But its windows stand in a grid, and there the glass
// in a texel's row, times that in its column, over that in the box round both, is 1 for glass and 0 for wall.
static void even_out(const Facade *facade)
{
    const int count = texel_count(facade);
    int *glass = facade->scratch, *rows = glass + count, *columns = rows + count, *boxes = columns + count;
    for (int i = 0; i < count; i++)
        glass[i] = (facade->marks[i] & LOOKS_LIKE_GLASS) != 0;
    sum_along(facade, 0, glass, rows);
    sum_along(facade, 1, glass, columns);
    sum_along(facade, 1, rows, boxes);
    for (int i = 0; i < count; i++)
        mark_texel(facade, i, rows[i] * columns[i] > 0.45 * boxes[i]);
}

// Along an axis, each run of kept texels, or of others, changes if it is shorter than some metres.
static void flip_runs(const Facade *facade, int axis, bool are_kept, double metres)
{
    const int *sides = facade->sides, strides[2] = {1, sides[0]};
    for (int line = 0; line < sides[1 - axis]; line++) {
        uint8_t *marks = facade->marks + (ptrdiff_t)line * strides[1 - axis];
        for (ptrdiff_t start = 0, end = 0; start < sides[axis]; start = ++end) {
            while (end < sides[axis] && ((marks[end * strides[axis]] & IS_KEPT) != 0) == are_kept)
                end++;
            for (ptrdiff_t i = start; (double)(end - start) * facade->spans[axis] < metres && i < end; i++)
                marks[i * strides[axis]] ^= IS_KEPT;
        }
    }
}

void facade_mark_glass(const Facade *facade, const Patches *patches, Reading reading)
{
    for (int i = 0; i < texel_count(facade); i++)
        mark_texel(facade, i, shows_sign(facade, patches, &facade->chart->texels[i], reading.sign));
    if (reading.is_evened)
        even_out(facade);
    for (int axis = 0; axis < 2; axis++)
        flip_runs(facade, axis, false, WIDEST_BAR);
    for (int axis = 0; axis < 2; axis++)
        flip_runs(facade, axis, true, SMALLEST_PANE);
}
