// What points on a model see past the model itself, found when it is prepared.
#pragma once

#include "raster/tile.h"
#include "simd/isa.h"
#include "trace/solid.h"

// For each side of a point, its front first: from 0 for hidden to 255 for open.
typedef struct Outlook {
    uint8_t open[2];
} Outlook;

// What may work on a model.
typedef struct Crew {
    Isa isa;
    int threads; // 0 for all cores
} Crew;

// Straight out of each side, by a ray that starts `lift` off the surface.
Outlook outlook_ahead(const Solid *solid, const Vertex *point, double lift, Isa isa);

// Over the half of all directions that is `up`, by a depth map from each. `materials` are as a Solid's.
bool outlooks_to_sky(const Model *model, const Material *materials, Vec3 up, const Vertex *points, size_t count,
                     Outlook *outlooks, Crew crew, Report *report);

// ---- For its kernels ------------------------------------------------------------------------------------------------

enum { MOST_SKY_DIRECTIONS = 32 };

typedef struct SkyWorker {
    Tile tile;
    float plane[MAX_TILE_SIZE * MAX_TILE_SIZE];
} SkyWorker;

typedef struct SkySurvey {
    const Model *model;
    const Material *materials;
    Vec3 directions[MOST_SKY_DIRECTIONS];
    int direction_count;
    int side;      // of a map, in texels: whole tiles
    size_t room;   // the number of points, rounded up to whole vectors
    float *points; // rows that long: x, y and z, and then those of the normals
    SkyWorker *workers;
    float *texels;       // a map for each worker
    uint32_t *open_bits; // for each worker a row: the directions that it has found open, a bit each
    int worker_count;
} SkySurvey;

#define DECLARE_OUTLOOKS(suffix, isa)                                                \
    void look_down_##suffix(void *context, size_t number, int worker);               \
    void sum_sky_##suffix(const SkySurvey *survey, Outlook *outlooks, size_t count); \
    Outlook look_ahead_##suffix(const Solid *solid, const Vertex *point, double lift);
FOR_EACH_BACK_END(DECLARE_OUTLOOKS)
