// What outlook.c gives its kernels.
#pragma once

#include "raster/tile.h"
#include "simd/isa.h"
#include "trace/solid.h"

struct Outlook;
struct SkyPoints;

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
    int side;    // of a map, in texels: whole tiles
    size_t room; // the number of points, rounded up to whole vectors
    const struct SkyPoints *points;
    SkyWorker *workers;
    float *texels;       // a map for each worker
    uint32_t *open_bits; // for each worker a row: the directions that it has found open, a bit each
    int worker_count;
} SkySurvey;

#define DECLARE_OUTLOOKS(suffix, isa)                                                       \
    void look_down_##suffix(void *context, size_t number, int worker);                      \
    void sum_sky_##suffix(const SkySurvey *survey, struct Outlook *outlooks, size_t count); \
    struct Outlook look_ahead_##suffix(const Solid *solid, const Vertex *point, double lift);
FOR_EACH_BACK_END(DECLARE_OUTLOOKS)
