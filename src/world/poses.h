// The posed models of a scene's animated instances. Instances in the same pose share one, and it is kept for as long
// as one of them stays in it.
#pragma once

#include "scene/scene.h"
#include "trace/solid.h"

// All zero is none.
typedef struct Poses {
    ARRAY(const Model *) models; // for each instance, NULL in the rest pose. Empty if nothing is animated
    ARRAY(struct PosedModel *) all;
    ARRAY(struct PosedModel *) stale;    // those that this step has to skin, and then those whose trees it has to fit
    ARRAY(struct PosedModel *) unfitted; // those whose trees for rays this step must fit
    ARRAY(uint32_t) slots;               // a hash table of places in `all`, plus one
    size_t bytes;                        // that `all` hold
} Poses;

// Poses the visible instances of a prepared scene for `time` seconds.
bool poses_update(Poses *poses, const Scene *scene, double time, int threads, Report *report);
void poses_free(Poses *poses);

// After that, asks for the boxes of `rest_tree` around one of `models`; fits all that were asked for; and gives them.
bool poses_want_tree(Poses *poses, const Model *posed, const TriangleTree *rest_tree, Report *report);
void poses_fit_trees(Poses *poses, int threads);
const TriangleTree *posed_tree(const Model *posed);
