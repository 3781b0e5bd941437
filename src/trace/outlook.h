// What points on a model see past the model itself, found when it is prepared.
#pragma once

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
