// What each object is to the others under the physical model: a solid for rays, boxes that hide the sky, and embers.
// They are made when an object is first seen, and kept for as long as it stays as it is.
#pragma once

#include "scene/scene.h"
#include "trace/body.h"
#include "world/embers.h"

typedef struct Figure {
    uint64_t revision; // of its object; 0 before there is one
    struct KeptBody *kept;
    const Body *body;
    Axis up;
    bool has_holes, has_fixed_part;
    bool knows_embers; // they are found once a copy is heated
    Embers embers;
    uint64_t step; // the latest that needed it
} Figure;

// All zero is none.
typedef struct Figures {
    ARRAY(Figure) list; // by the place of their objects
    ARRAY(struct KeptBody *) bodies;
    NameMap bodies_by_name;
    uint64_t step;
    const Landscape *landscape;      // owned
    TriangleTree trees[MAX_SPECIES]; // of its trees' stand-ins
} Figures;

// Starts every step, under either model, and lets go of what is no longer wanted.
void figures_age(Figures *figures);

// Makes room for those of a prepared scene.
bool figures_begin(Figures *figures, const Scene *scene, Report *report);

// Brings the figure of a visible instance's object up to date. `instance` is as it is now.
const Figure *figures_need(Figures *figures, const Scene *scene, const Instance *instance, Crew crew, Report *report);

void figures_free(Figures *figures);
