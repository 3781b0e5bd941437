// What shading reads, and the memory in which a tile is shaded.
#pragma once

#include "shade/vicinity.h"
#include "shadow/shadows.h"
#include "thermal/radiance.h"

// The room that the physical shaders need for a batch.
enum { BENCH_BYTES = 400 * BATCH_POINTS };

// What can be asked of a point in place of its heat.
typedef enum Aspect {
    ASPECT_SURFACE_KIND, // a SurfaceKind; of the ground, the one that covers most
    ASPECT_NORMAL_X,     // these three in the world, on the side that is seen; 0 for the sky
    ASPECT_NORMAL_Y,
    ASPECT_NORMAL_Z,
    ASPECT_COUNT
} Aspect;

// All that a shader knows besides its points. Each thread has a copy of its own.
typedef struct Shading {
    const World *world;
    const Terrain *terrain; // NULL if the scene has none
    const Planck *planck;   // these two are for the camera's band
    const Surroundings *surroundings;
    const Vicinity *vicinity; // for the physical model
    Shadows *shadows;
    // Points are offsets from this view's eye, and its pixels decide how fine maps and shadows are.
    View view;
    Vec3 eye_on_terrain; // in the terrain's frame
    Mat3 screen_to_world;
    float from_screen[3][4]; // the same, in floats
    float to_ray[3][4]; // from (pixel x, pixel y, 1) to the world direction that it looks in, one unit of distance long
    ShadowWorker *shadow_worker;
    TriangleTable *table;
    unsigned char *bench;           // BENCH_BYTES, and as many again for what is mirrored
    bool is_mirrored;               // the points are seen in a reflection, and so are shaded more simply
    bool wants_surface_temperature; // shade without what lies between the surface and the eye
    const Aspect *aspect;           // NULL to shade
    struct Notes *notes;            // these two are NULL but for inspect/
    Leeway *leeway;
} Shading;

// Sets the view and what follows from it.
static inline void shading_set_view(Shading *shading, const View *view)
{
    shading->view = *view;
    shading->screen_to_world = mat3_inverse(&view->to_screen);
    affine_to_rows(&(Affine){.linear = shading->screen_to_world}, shading->from_screen);
    double spread = view->orthographic ? 0 : 1;
    Affine to_ray = {.linear = mat3_scale_columns(&shading->screen_to_world, (Vec3){spread, spread, 1})};
    affine_to_rows(&to_ray, shading->to_ray);
    if (shading->terrain)
        shading->eye_on_terrain =
            vec3_sub(view->eye, (Vec3){shading->terrain->corner[0], shading->terrain->corner[1], 0});
}

// Samples that one surface has to shade: a bit for each of the blocks from `offset` on, or in a partial block for each
// of its lanes.
typedef struct ShadeJob {
    uint32_t next; // in the same list; 0 ends it
    uint32_t bits;
    int32_t offset; // in the tile's planes
} ShadeJob;

typedef enum JobKind {
    JOBS_PLAIN,   // whole blocks that each see one triangle
    JOBS_WHOLE,   // other whole blocks
    JOBS_PARTIAL, // whose samples are packed into vectors with others'
    JOB_KINDS
} JobKind;

// A surface's lists.
typedef struct JobLists {
    uint32_t first[JOB_KINDS];
} JobLists;

static inline bool has_jobs(const JobLists *lists)
{
    return lists->first[JOBS_PLAIN] | lists->first[JOBS_WHOLE] | lists->first[JOBS_PARTIAL];
}

typedef struct ShadedTile {
    Tile tile;
    ARRAY(float) values; // planes like the tile's: degrees from the classic model, radiance from the physical one
    ARRAY(ShadeJob) jobs;
    ARRAY(JobLists) lists;                                       // for each of the tile's surfaces
    _Alignas(CACHE_LINE) unsigned char room[192 * BATCH_POINTS]; // for a batch, which is too much for a stack
} ShadedTile;

// Instance number `index`, which is at `to_world`, as `view` sees it.
static inline DrawCall instance_draw_at(const World *world, const View *view, size_t index, const Affine *to_world)
{
    DrawCall draw = {.model = world_model(world, index),
                     .materials = world->scene->instances.items[index].object->materials.items,
                     .order = (uint32_t)index};
    view_place(view, to_world, draw.to_screen);
    return draw;
}

// The same, where the world has it.
static inline DrawCall instance_draw(const World *world, const View *view, size_t index)
{
    Affine to_world = world_transform(world, index);
    return instance_draw_at(world, view, index, &to_world);
}

// NULL for a draw of the landscape.
static inline const Instance *drawn_instance(const World *world, const DrawCall *draw)
{
    return draw->order < GROUND_ORDER ? world_instance(world, draw->order) : NULL;
}
