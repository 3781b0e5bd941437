// The band is the pixels whose ranges leave open whether the sun reaches them. It is judged twice, for its shade and
// for its light: as a whole, each connected patch of it, and their halves in turn. An area is in pixels, each of which
// counts by where its temperature lies between those of full light and full shade.
#include "check/regions.h"

#include "base/maths.h"

#include <string.h>

enum { SMALLEST_REGION = 24 }; // pixels along its longer side

static const double LEAST_CONTRAST = 0.1; // kelvin between light and shade
static const double FRINGE = 0.25;        // a patch takes in the pixels that may have this much of it

// Of the area that a region is sure to have. The root allows for where texels happen to fall.
static double required_of(double sure_area)
{
    return 0.9 * sure_area - 1.2 * sqrt(sure_area);
}

// Shade or light, by the pictures that have none, all, the least and the most of it.
typedef struct Side {
    bool is_light;
    const float *none, *all, *least, *most;
} Side;

typedef struct BandPixel {
    int x, y;
    float sure, found; // of its area, by the scene and by the candidate
} BandPixel;

typedef struct Band {
    Comparison *comparison;
    Side side;
    BandPixel *pixels; // patch by patch
    size_t count;
    uint8_t *is_listed; // for each pixel of the image
} Band;

static size_t index_of(const Band *band, int x, int y)
{
    return (size_t)y * (size_t)band->comparison->width + (size_t)x;
}

static double area_at(const Side *side, size_t pixel, double temperature)
{
    return clamp_double((temperature - side->none[pixel]) / (side->all[pixel] - side->none[pixel]), 0, 1);
}

// Lists the pixel if it belongs to a patch.
static void consider(Band *band, int x, int y)
{
    const Comparison *c = band->comparison;
    const Side *side = &band->side;
    size_t i = index_of(band, x, y);
    if (band->is_listed[i] || c->ignored[i] || comparison_fails_at(c, i))
        return;
    double lit = (side->is_light ? side->all : side->none)[i], dark = (side->is_light ? side->none : side->all)[i];
    double contrast = lit - dark, middle = dark + contrast / 2;
    double play = max_double(c->high[i] - lit, dark - c->low[i]) / contrast; // for other reasons than shadows
    if (!(contrast > LEAST_CONTRAST && c->low[i] < middle && middle < c->high[i] && play < 0.5) ||
        area_at(side, i, side->most[i]) < FRINGE)
        return;
    band->is_listed[i] = true;
    band->pixels[band->count++] =
        (BandPixel){x, y, (float)max_double(area_at(side, i, side->least[i]) - max_double(play, 0), 0),
                    (float)area_at(side, i, side->is_light ? c->most[i] : c->least[i])};
}

static double lack_of(const Shortfall *shortfall)
{
    return shortfall->required - shortfall->found;
}

static void note_shortfall(Regions *regions, Shortfall shortfall)
{
    regions->failed++;
    size_t rank = regions->worst_count;
    while (rank > 0 && lack_of(&shortfall) > lack_of(&regions->worst[rank - 1]))
        rank--;
    if (rank == WORST_COUNT)
        return;
    regions->worst_count += regions->worst_count < WORST_COUNT;
    memmove(&regions->worst[rank + 1], &regions->worst[rank], (regions->worst_count - 1 - rank) * sizeof shortfall);
    regions->worst[rank] = shortfall;
}

// Holds each pixel to `share` of its sure area.
static void narrow_ranges(const Band *band, const BandPixel *pixels, size_t count, double share)
{
    Comparison *c = band->comparison;
    const Side *side = &band->side;
    for (const BandPixel *pixel = pixels; pixel < pixels + count; pixel++) {
        size_t i = index_of(band, pixel->x, pixel->y);
        if (pixel->sure == 0)
            continue;
        float bound = (float)mix(side->none[i], side->all[i], share * pixel->sure);
        if (side->is_light)
            c->low[i] = fmaxf(c->low[i], bound);
        else
            c->high[i] = fminf(c->high[i], bound);
        c->miss[i] = (float)range_miss(c->low[i], c->high[i], c->least[i], c->most[i]);
    }
}

static Rect bounds_of(const BandPixel *pixels, size_t count)
{
    Rect bounds = {pixels->x, pixels->y, pixels->x + 1, pixels->y + 1};
    for (const BandPixel *pixel = pixels; pixel < pixels + count; pixel++)
        bounds = rect_union(bounds, (Rect){pixel->x, pixel->y, pixel->x + 1, pixel->y + 1});
    return bounds;
}

static bool has_enough(const Band *band, const BandPixel *pixels, size_t count, Rect bounds)
{
    Comparison *c = band->comparison;
    double sure = 0, found = 0;
    for (size_t i = 0; i < count; i++) {
        sure += pixels[i].sure;
        found += pixels[i].found;
    }
    double required = required_of(sure);
    if (required <= 0)
        return true;
    c->regions.judged++;
    bool is_smallest = max_int(rect_width(bounds), rect_height(bounds)) <= SMALLEST_REGION;
    for (size_t i = 0; is_smallest && i < count; i++)
        c->in_region[index_of(band, pixels[i].x, pixels[i].y)] |= pixels[i].sure >= FRINGE;
    if (found >= required)
        return true;
    note_shortfall(&c->regions, (Shortfall){band->side.is_light, bounds, found, required});
    narrow_ranges(band, pixels, count, required / sure);
    return false;
}

// Puts first the pixels in the upper or left half, and returns their number.
static size_t halve(BandPixel *pixels, size_t count, Rect bounds)
{
    bool is_wide = rect_width(bounds) > rect_height(bounds);
    int middle = (is_wide ? bounds.left + bounds.right : bounds.top + bounds.bottom) / 2;
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        const BandPixel pixel = pixels[i];
        if ((is_wide ? pixel.x : pixel.y) < middle) {
            pixels[i] = pixels[first];
            pixels[first++] = pixel;
        }
    }
    return first;
}

// Its halves first, so that a fault is blamed on the least region that shows it.
// NOLINTNEXTLINE(misc-no-recursion): each call halves a side of the image
static bool region_passes(const Band *band, BandPixel *pixels, size_t count)
{
    Rect bounds = bounds_of(pixels, count);
    if (max_int(rect_width(bounds), rect_height(bounds)) > SMALLEST_REGION) {
        size_t first = halve(pixels, count, bounds);
        bool first_passes = region_passes(band, pixels, first);
        if (!region_passes(band, pixels + first, count - first) || !first_passes)
            return false;
    }
    return has_enough(band, pixels, count, bounds);
}

// Lists all that touches the pixels from `first` on.
static void grow_patch(Band *band, size_t first)
{
    const Comparison *c = band->comparison;
    for (size_t next = first; next < band->count; next++) {
        const BandPixel pixel = band->pixels[next];
        for (int y = max_int(pixel.y - 1, 0); y < min_int(pixel.y + 2, c->height); y++)
            for (int x = max_int(pixel.x - 1, 0); x < min_int(pixel.x + 2, c->width); x++)
                consider(band, x, y);
    }
}

static void judge_band(Band *band, Side side)
{
    const Comparison *c = band->comparison;
    band->side = side;
    band->count = 0;
    memset(band->is_listed, 0, comparison_size(c));
    size_t patches = 0, passed = 0;
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            size_t first = band->count;
            consider(band, x, y);
            if (band->count == first)
                continue;
            grow_patch(band, first);
            patches++;
            passed += region_passes(band, band->pixels + first, band->count - first);
        }
    }
    if (patches > 1 && passed == patches)
        has_enough(band, band->pixels, band->count, bounds_of(band->pixels, band->count));
}

bool regions_judge(Comparison *comparison, Camera *camera, Report *report)
{
    if (!camera->frame.shot.world->shadows.count)
        return true;
    const size_t size = comparison_size(comparison);
    Band band = {.comparison = comparison};
    float *pictures = memory_alloc(size, SHADES * sizeof *pictures, report);
    bool ok = pictures && (band.pixels = memory_alloc(size, sizeof *band.pixels, report)) &&
              (band.is_listed = memory_alloc(size, 1, report)) && inspect_shades(camera, pictures, report);
    if (ok) {
        const float *lit = pictures + SHADE_NONE * size, *faint = pictures + SHADE_LEAST * size,
                    *heavy = pictures + SHADE_MOST * size, *dark = pictures + SHADE_ALL * size;
        judge_band(&band, (Side){false, lit, dark, faint, heavy});
        judge_band(&band, (Side){true, dark, lit, heavy, faint});
    }
    memory_free(pictures);
    memory_free(band.pixels);
    memory_free(band.is_listed);
    return ok;
}
