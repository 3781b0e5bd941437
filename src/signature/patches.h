// A specimen's surface as patches of one colour, among which are the windows that no name tells of. Under a texture a
// patch is an even region of it, and elsewhere, as under a palette, a facet.
#pragma once

#include "signature/specimen.h"

typedef struct Patch {
    Vec3 colour;        // linear
    Extent extent;      // of all the places where it lies
    double area;        // m², likewise
    double level;       // the mean of its normals' height, from 0 where it is upright to 1
    double sides[2];    // metres, the shorter first, of one place where it lies
    double fill;        // the share of that rectangle that it covers
    double framing;     // the share of its outline that is much darker than itself
    bool is_in_texture; // or else a facet
    bool has_regions;   // a facet whose colours are those of the regions on it
    bool is_chosen;     // for the caller
} Patch;

typedef struct Patches {
    const Specimen *specimen;
    ARRAY(Patch) list; // the facets, in their order, and then the regions
    Pieces facets;
    struct Chart **charts; // for each material; NULL without a texture
    double main_luminance; // the median over what is upright
} Patches;

// Free them even after a failure.
bool patches_find(Patches *patches, const Specimen *specimen, Report *report);
void patches_free(Patches *patches);

const Patch *patch_at(const Patches *patches, const Locus *locus);
Vec3 colour_at(const Patches *patches, const Locus *locus); // linear

static inline double patch_luminance(const Patch *patch)
{
    return luminance_of(patch->colour.x, patch->colour.y, patch->colour.z);
}

// As artists paint glass: no warmer in hue than grey, and either darker than most of the model or blue.
bool patch_looks_like_glass(const Patches *patches, const Patch *patch);
