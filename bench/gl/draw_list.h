// What one view sees of a stage, nearest first.
#pragma once

#include "stage.h"

// So many of the nearest objects are drawn before all others, whatever their buckets, since they hide the most.
enum { NEAR_COPIES = 32 };

// Copies that share their draw calls.
typedef struct Bucket {
    ARRAY(Copy) copies;
    size_t near_count;    // of the first, which are among the view's NEAR_COPIES
    bool heated, indoors; // any of them; the second means without `external_heating`
} Bucket;

// A box, from the eye, around something that shows a sun's shadows.
typedef struct Receiver {
    Bounds bounds;
    int sun;
} Receiver;

typedef struct Ranked {
    double depth;
    size_t index;
} Ranked;

typedef struct Point {
    float xyz[3];
} Point;

// All zero is an empty one. It keeps its memory from one use to the next.
typedef struct DrawList {
    const GlStage *stage;
    View view;
    bool for_shadows;
    Frustum frustum;
    ARRAY(Bucket) buckets; // two for each prop: plain, then mirrored
    ARRAY(size_t) filled;  // of the buckets, in the order to draw them
    ARRAY(Point) ground_vertices;
    ARRAY(uint32_t) ground_indices[2]; // of the patches without a road, and of those with one
    ARRAY(uint32_t) water_indices;
    ARRAY(Receiver) receivers; // none in a list for shadows
    ARRAY(Ranked) ranking;     // room for sorting
} DrawList;

bool draw_list_fill(DrawList *list, const GlStage *stage, const View *view, bool for_shadows, Report *report);
void draw_list_free(DrawList *list);

// Adds a box to `ranking`, which has *count items and room for one more, if the view sees it.
void draw_list_rank(const DrawList *list, const Bounds *bounds, size_t index, Ranked *ranking, size_t *count);
void sort_nearest_first(Ranked *ranking, size_t count);
