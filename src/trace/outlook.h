// What points on a model see past the model itself, found when it is prepared.
#pragma once

#include "simd/isa.h"
#include "trace/solid.h"

// For each side of a point, its front first: from 0 for hidden to 255 for open.
typedef struct Outlook {
    uint8_t open[2];
} Outlook;

// As vectors read them.
typedef struct SkyPoints {
    _Alignas(CACHE_LINE) float position[3][WIDE];
    float normal[3][WIDE];
} SkyPoints;

static inline void sky_points_set(SkyPoints *points, size_t index, const Vertex *point)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        points[index / WIDE].position[axis][index % WIDE] = point->position[axis];
        points[index / WIDE].normal[axis][index % WIDE] = point->normal[axis];
    }
}

// What may work on a model.
typedef struct Crew {
    Isa isa;
    int threads; // 0 for all cores
} Crew;

// Straight out of each side, by a ray that starts `lift` off the surface.
Outlook outlook_ahead(const Solid *solid, const Vertex *point, double lift, Isa isa);

// Over the half of all directions that is `up`, by a depth map from each. `materials` are as a Solid's.
bool outlooks_to_sky(const Model *model, const Material *materials, Vec3 up, const SkyPoints *points, size_t count,
                     Outlook *outlooks, Crew crew, Report *report);
