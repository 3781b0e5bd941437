// The things around a camera as the physical shaders search them: what rays can hit, what hides the sky, and what
// glows. Laid out anew for each frame, in offsets from the eye.
#pragma once

#include "raster/view.h"
#include "thermal/planck.h"
#include "world/world.h"

#define FOR_EVER 1e12F // seconds

typedef struct Thing {
    float to_mesh[3][4];
    Solid solid;
    uint32_t instance;
} Thing;

// An upright box.
typedef struct Screen {
    float centre[2], along[2]; // `along` is the unit vector of its first side
    float half[2], bottom, top;
    float opacity;
    float per_half_side; // of its longest
    float per_reach;     // of the metres from it at which it has faded out
    float stood;         // seconds
    uint32_t instance;
} Screen;

// An Ember where it is now.
typedef struct GlowPatch {
    float centre[3], area;
    float facing[3];
    float curvature;      // the variance of its normals' cosine, seen edge on
    float flux, radiance; // more than a black body as warm as the air: W/m², and over the band
    float per_reach_squared;
} GlowPatch;

// With their centres and reaches in columns too, since most points lie beyond most of them.
typedef struct PatchGroup {
    float centre[3][WIDE], per_reach_squared[WIDE];
    GlowPatch patches[WIDE];
    unsigned count;
} PatchGroup;

// The groups of one instance.
typedef struct Glow {
    uint32_t first, count;
    float stood;
    uint32_t instance;
} Glow;

// Each leaf has one item.
typedef struct ItemTree {
    ARRAY(BoxItem) boxes;
    BoxTree binary;
    WideTree wide;
} ItemTree;

static inline uint32_t item_in_leaf(const ItemTree *tree, int32_t leaf)
{
    return tree->binary.order.items[tree->wide.leaves.items[leaf].first].item;
}

// All zero is valid.
typedef struct Vicinity {
    ARRAY(Thing) things;
    ARRAY(Screen) screens;
    ARRAY(Glow) glows;
    ARRAY(PatchGroup) patch_groups;
    ItemTree thing_tree, screen_tree, glow_tree; // the last two over all that their items reach
} Vicinity;

// `planck` is prepared for the camera's band.
bool vicinity_lay_out(Vicinity *vicinity, const World *world, const View *view, const Planck *planck, Report *report);
void vicinity_free(Vicinity *vicinity);
