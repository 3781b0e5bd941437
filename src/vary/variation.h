// The scene of one frame of a dataset, from the [vary] and [scatter] sections.
#pragma once

#include "vary/scatter.h"

#include <jansson.h>

// Those sections, read and checked against the scene that they stand in.
typedef struct Variation Variation;

// Of `scene` as it is now; one without such sections varies in its noise alone. Loads every file that a frame can name.
// What `context` points to must outlive it, and is for one thread at a time.
Variation *variation_create(const Scene *scene, const KeyContext *context, Report *report);
void variation_destroy(Variation *variation);

const VariedKeys *variation_keys(const Variation *variation);
const Scatter *variation_scatters(const Variation *variation, size_t *count); // of copies

// Every value drawn for one frame, and where each copy went. Start from all zero; draw_scene empties it first.
typedef struct Draws {
    json_t *values, *scatters, *camera;
} Draws;

// A prepared scene that depends on the variation, `seed` and `index` alone. Render it as frame number 0 at time 0: it
// brings its own noise. A copy is an instance of its hidden original's object, or of a variant. `draws` may be NULL.
Scene *draw_scene(const Variation *variation, uint64_t seed, uint64_t index, int threads, Draws *draws, Report *report);

// A new object with the members "values", "scatters" and, if it was placed, "camera". NULL without memory.
json_t *draws_to_json(const Draws *draws);
void draws_free(Draws *draws);
