// Shadow maps that exist only where they are looked at.
//
// A texel is a ray toward the sun, and its ray turns about a point that is fixed in the world. If that point were far
// off, as it is in a grid that turns with the sun, the ray would sweep over the casters and their shadows would
// shimmer. So the points lie on level floors, one in each storey of STOREY texels, and a receiver uses the nearest.
//
// Such a grid is endless, and exists at every texel size that is a power of two metres. A pixel reads the size nearest
// its own. The grid is cut into pages, and a page is drawn when a pixel first needs it. Pages are kept for as long as
// the sun and the casters in them stay. What a page holds depends on the scene alone, so keeping it never changes a
// frame.
#pragma once

#include "raster/tile.h"
#include "world/world.h"

#include <pthread.h>

enum {
    MAX_SHADOW_GRIDS = 2 * MAX_SHADOW_MAPS, // map i has grids 2i and 2i + 1
    PAGE_SIDE = 64,
    PAGE_STEP = PAGE_SIDE - 1, // pages overlap by a texel, so that a filter's four taps lie in one
    PAGE_TEXELS = PAGE_SIDE * PAGE_SIDE,
    SHADOW_LEVELS = 32,
    FINEST_TEXEL_LOG2 = -14, // of level 0, in metres
    STOREY = 256,            // texels from one floor to the next
    CASTER_GROUP = 16,
    RECENT_PAGES = 256,
};

// Which page, counted from the maps' anchor.
typedef struct PageKey {
    int64_t column, row, storey;
    int16_t grid, level;
    int32_t reach; // as in View; 0 but for find_shadow_edges
} PageKey;

typedef struct Page {
    PageKey key;
    uint64_t signature;          // of the casters that were drawn in it and may move; 0 before it is drawn
    uint64_t land_signature;     // of what its copy in `land_texels` holds; 0 without one
    uint64_t claimed_pass;       // the latest pass that needed it; 0 if the page is free
    _Atomic uint64_t ready_pass; // the latest pass for which it is up to date
} Page;

// The texels for one direction of the sun.
typedef struct ShadowGrid {
    Vec3 sun;        // as it was given
    Mat3 to_texels;  // from offsets in texels: column and row, which stay the same along a ray, and nearness to the sun
    Mat3 onto_floor; // from column and row to the offset on a floor
    float points_to_texels[3][4], normals_to_texels[3][4];
    double anchor_texel[SHADOW_LEVELS][2]; // the anchor's column and row, less whole ones
    PageKey eye_page[SHADOW_LEVELS];
    // The eye's column and row in that page, from its first texel's centre, and its height in that storey.
    float eye_texel[SHADOW_LEVELS][4];
} ShadowGrid;

typedef struct ShadowMap {
    float to_light[3][4]; // unit rows: across, across, toward the sun
    int from, to;         // grids
    float share;          // of `to`, which is not read if this is 0
} ShadowMap;

// Balls around 16 casters or 16 groups, as offsets from the anchor. A negative radius is none.
typedef struct CasterBalls {
    float centre[3][CASTER_GROUP], radius[CASTER_GROUP];
} CasterBalls;

typedef struct Shadows {
    const World *world;
    const Scenery *scenery;
    const View *view; // the camera's
    Vec3 anchor;
    ShadowPlan plan;
    ShadowMap maps[MAX_SHADOW_MAPS];
    ShadowGrid grids[MAX_SHADOW_GRIDS];
    ARRAY(CasterBalls) casters; // the instances, in order
    ARRAY(CasterBalls) groups;  // the items of `casters`

    uint64_t scene_revision; // that the kept pages were drawn from
    bool was_winter;         // likewise
    uint64_t pass;
    pthread_mutex_t lock;     // for the members below, while workers run
    ARRAY(Page) pages;        // `count` is how many there is room for
    ARRAY(float) texels;      // nearness to the sun in texels, page by page and row by row
    ARRAY(float) land_texels; // the landscape alone, block by block, for the pages in which an object has moved
    ARRAY(uint32_t) slots;    // a hash table of page numbers plus one
    size_t used_pages, next_free;
    bool out_of_pages;
    atomic_size_t pages_drawn; // in this frame
} Shadows;

typedef struct RecentPage {
    int32_t place, storey; // relative to the eye's
    int32_t start;         // of its texels
    float eye_nearness;    // as they count it
} RecentPage;

typedef struct ShadowWorker {
    Tile tile;
    float plane[PAGE_TEXELS];
    bool is_timed;
    double seconds; // on pages, if timed
    uint64_t pass;
    RecentPage recent[MAX_SHADOW_GRIDS][RECENT_PAGES]; // of that pass
} ShadowWorker;

void shadows_init(Shadows *shadows);
void shadows_free(Shadows *shadows);

// Starts a frame with the maps that the world plans, and drops the pages that no longer hold. The caller then gives
// every instance to shadows_note_casters. A camera whose `views` take turns keeps the pages of all.
bool shadows_begin_frame(Shadows *shadows, const World *world, const Scenery *scenery, const View *view, int views,
                         Report *report);

// Notes where the instances of one group are: `to_world` for each, and a bit in `casting` for those that count.
void shadows_note_casters(Shadows *shadows, size_t group, const Affine to_world[CASTER_GROUP], unsigned casting);

// After a pass over the tiles that set out_of_pages, makes room for it to be repeated.
bool shadows_grow(Shadows *shadows, Report *report);

// After a pass.
void shadows_validate(const Shadows *shadows);

// Finds or adds a page, or gives NULL if there is no room. If *must_update is set, the caller brings the page up to
// date and calls shadows_publish; otherwise this has waited for that.
Page *shadows_claim(Shadows *shadows, const PageKey *key, bool *must_update);
void shadows_publish(const Shadows *shadows, Page *page);

// The eye's nearness to the sun, as a page's texels count it.
float shadows_eye_nearness(const Shadows *shadows, const PageKey *key);

// What a page is drawn through.
View shadows_page_view(const Shadows *shadows, const PageKey *key);
