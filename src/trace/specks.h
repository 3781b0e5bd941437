// Points strewn evenly over a model's surface, each of which stands for the same area.
#pragma once

#include "trace/outlook.h"

enum { MOST_SPECKS = 2048 };

typedef struct Speck {
    Vertex point;                   // with its face's normal
    float heats[BOLO_HEAT_SOURCES]; // if its mesh has them
    uint32_t material;
    Outlook outlook; // straight out of each side
} Speck;

typedef struct Specks {
    ARRAY(Speck) list; // none lies in a hole
    double area;       // of each
} Specks;

// Free the list even after a failure.
bool specks_strew(Specks *specks, const Model *model, const Solid *solid, Isa isa, Report *report);
