// A specimen's surface as patches of one colour, among which are the windows that no name tells of. Under a texture a
// patch is an even region of it, and elsewhere, as under a palette, a facet.
#pragma once

#include "signature/specimen.h"

#include <stdlib.h>

enum { MOST_SWATCHES = 64 };

typedef struct Patch {
    Vec3 colour;        // linear
    Extent extent;      // of all the places where it lies
    double area;        // m², likewise
    double level;       // the mean of its normals' height, from 0 where it is upright to 1
    Vec3 facing;        // of a facet, the sum of its normals by area
    double sides[2];    // metres, the shorter first, of one place where it lies
    double fill;        // the share of that rectangle that it covers
    double framing;     // the share of its outline that is much darker than itself
    bool is_in_texture; // or else a facet
    bool has_regions;   // a facet whose colours are those of the regions on it
    bool is_mottled;    // a facet with more than one colour
    bool is_lacy;       // a facet with many holes, such as a picture of a tree or a fence
    uint8_t swatch;     // the same for facets of one plain colour, counted from 1
    bool is_chosen;     // for the caller
} Patch;

typedef struct Texel {
    uint8_t colour[3]; // sRGB
    uint32_t patch;
    uint32_t pane; // for signature/panes.h, counted from 1
} Texel;

// The most that they differ by in a channel.
static inline int texel_step(const Texel *a, const Texel *b)
{
    return max_int(abs(a->colour[0] - b->colour[0]),
                   max_int(abs(a->colour[1] - b->colour[1]), abs(a->colour[2] - b->colour[2])));
}

// At most, for a material on more than a hundredth of the surface and for a lesser one. That bounds the cost of all.
enum { CHART_SIDE = 512, SMALL_CHART_SIDE = 64 };

// A texture, shrunk and cut into regions.
typedef struct Chart {
    const Image *image;
    int width, height;
    uint32_t first_triangle; // of the drawable ones that show it, counted from 1
    int palette_votes;       // of its samples, in which one on a mottled facet outweighs twenty others
    Texel texels[];
} Chart;

// Whether nearly every facet takes one colour from it, or one gradient.
static inline bool chart_is_palette(const Chart *chart)
{
    return chart->palette_votes > 0;
}

// On one of four sides of the texel at `place`. NULL past the chart's edge.
static inline Texel *texel_beside(Chart *chart, int place, int side, int distance)
{
    static const int STEPS[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const int x = place % chart->width + distance * STEPS[side][0],
              y = place / chart->width + distance * STEPS[side][1];
    return x >= 0 && y >= 0 && x < chart->width && y < chart->height ? &chart->texels[y * chart->width + x] : NULL;
}

typedef struct Patches {
    const Specimen *specimen;
    ARRAY(Patch) list; // the facets, in their order, and then the regions
    Pieces facets;
    ARRAY(Chart *) charts;
    Chart **chart_of_material;    // NULL without a texture
    uint32_t *next_triangles;     // for each, the next of its chart, counted from 1
    double linear[UINT8_MAX + 1]; // for each byte of sRGB
    double main_luminance;        // the median over what is upright
} Patches;

// Textures are read where no name tells the part, and for the named parts with a bit in `parts`. Free them even after
// a failure.
bool patches_find(Patches *patches, const Specimen *specimen, unsigned parts, Report *report);
void patches_free(Patches *patches);

// Each chosen region takes what lies between its texels in a row or a column, such as a reflection in a window.
void patches_close_chosen(const Patches *patches);

static inline const Chart *chart_at(const Patches *patches, const Locus *locus)
{
    return patches->chart_of_material[specimen_material(patches->specimen, locus->triangle)];
}

static inline Vec3 texel_colour(const Patches *patches, const Texel *texel)
{
    return (Vec3){patches->linear[texel->colour[0]], patches->linear[texel->colour[1]],
                  patches->linear[texel->colour[2]]};
}

static inline const Patch *facet_at(const Patches *patches, const Locus *locus)
{
    return &patches->list.items[patches->facets.of_triangle[locus->triangle]];
}

const Texel *texel_at(const Patches *patches, const Locus *locus); // NULL without a texture
const Patch *patch_at(const Patches *patches, const Locus *locus);
Vec3 colour_at(const Patches *patches, const Locus *locus); // linear

// As the eye sees it, some metres from a locus along its texture's axes. `stretches` are its triangle's.
double lightness_beside(const Patches *patches, const Locus *locus, const Vec3 stretches[2], double along_u,
                        double along_v);

// The share by which its lightness changes within some metres along both axes, as in a check or a row of windows.
// Shading and stripes change along only one.
double pattern_at(const Patches *patches, const Locus *locus, double metres);

static inline double patch_luminance(const Patch *patch)
{
    return luminance_of(patch->colour.x, patch->colour.y, patch->colour.z);
}

// From linear, in steps that look about equal.
static inline Vec3 colour_as_seen(Vec3 colour)
{
    return (Vec3){sqrt(colour.x), sqrt(colour.y), sqrt(colour.z)};
}

// In hue, against grey.
bool colour_is_warm(Vec3 colour);

bool colour_is_sky_blue(Vec3 colour);

// As artists paint glass: no warmer in hue than grey, and either darker than most of the model or blue.
bool colour_looks_like_glass(Vec3 colour, double main_luminance);
bool patch_looks_like_glass(const Patches *patches, const Patch *patch);
