// A texture as it lies on a building's walls, with marks on the texels that may be glass.
#pragma once

#include "signature/patches.h"

// Metres.
#define WIDEST_BAR 0.22
#define SMALLEST_PANE 0.34

// What is known of a texel. One that is kept is left of the glass once bars are filled and specks are gone. The last is
// for the caller.
enum { IS_ON_WALL = 1, IS_AT_FOOT = 2, LOOKS_LIKE_GLASS = 4, IS_KEPT = 8, IS_TAKEN = 16 };

// What tells glass, from the surest sign on.
typedef enum GlassSign {
    GLASS_DARK_OR_BLUE,
    GLASS_UNLIKE_WALL,
    GLASS_COOLER_THAN_WALL,
    GLASS_DARK_IN_ANY_HUE,
    GLASS_DARKER_THAN_FRAMES,
    GLASS_SIGNS
} GlassSign;

// One way to see glass in a texture.
typedef struct Reading {
    GlassSign sign;
    bool is_evened; // into rows and columns
} Reading;

// A rectangle of texels, along u and v. It ends before `high`.
typedef struct Oblong {
    int low[2], high[2];
} Oblong;

// Its axes are the texture's u and v.
typedef struct Facade {
    Chart *chart;
    int sides[2];           // in texels
    double spans[2];        // metres of a texel
    int upward;             // the axis that runs up the walls
    Vec3 mean;              // the walls' colour, linear
    int usual[3], grain[3]; // the median of their bytes of sRGB, and how far those stray from it
    int hue_grain;          // likewise, of blue less red
    int lightest;           // the byte of green that a twentieth of them reach
    uint8_t *marks;         // for each texel; NULL unless it lies on walls, and is fine enough to show a window
    int *scratch;           // room for four numbers a texel
} Facade;

// Free it even after a failure.
bool facade_create(Facade *facade, const Patches *patches, Chart *chart, Report *report);
void facade_free(Facade *facade);

// In place of the last reading's.
void facade_mark_glass(const Facade *facade, const Patches *patches, Reading reading);

// The texel of a locus on one of its walls, or -1.
int facade_texel_at(const Facade *facade, const Patches *patches, const Locus *locus);
