// What points on a solid see past the solid itself, found with rays when a model is prepared.
#pragma once

#include "simd/isa.h"
#include "trace/solid.h"

// For each side of a point, its front first: from 0 for hidden to 255 for open.
typedef struct Outlook {
    uint8_t open[2];
} Outlook;

typedef struct Lookouts {
    Solid solid;
    const Vertex *points;
    size_t count;
    // Unit, and evenly spread over what is looked for. Each counts by its cosine. With none, a side looks straight out.
    const float (*directions)[3];
    int direction_count;
    Outlook *outlooks; // for each point
} Lookouts;

// What may work on a model.
typedef struct Crew {
    Isa isa;
    int threads; // 0 for all cores
} Crew;

void outlooks_find(const Lookouts *lookouts, Crew crew);

enum { LOOKOUTS_A_JOB = 256 };

#define DECLARE_LOOK_OUT(suffix, isa) void look_out_##suffix(void *lookouts, size_t job, int worker);
FOR_EACH_BACK_END(DECLARE_LOOK_OUT)
