// Looking inside a frame, for those who check another renderer against this one. Both calls run the INSPECT compilation
// of a frame's own kernels, which gives the same bits, and leave the camera's latest frame as it is.
#pragma once

#include "render/camera.h"
#include "shade/terms.h"

// In lower case, such as "ratio.0" and "surface_temperature".
extern const char *const TERM_NAMES[TERM_COUNT];

typedef enum Subject { SUBJECT_SKY, SUBJECT_TERRAIN, SUBJECT_WATER, SUBJECT_PLANT, SUBJECT_OBJECT } Subject;

// One triangle, or the sky, as one pixel sees it. The pixel is its fragments' mean, by their samples.
typedef struct Fragment {
    int x, y;
    unsigned samples; // a bit for each that sees it
    float depth;      // of the nearest of those; infinity for the sky
    Subject subject;
    const Instance *instance; // for an object alone
    // For objects and plants alone:
    const Material *material;
    SurfaceKind surface; // that of the mask's template, where `masked`
    uint32_t triangle;   // counted from 0 in its model's file
    bool back_face, masked;
    float terms[TERM_COUNT]; // NaN for those that had no part in it
} Fragment;

// Called on any of the frame's threads, but for one pixel always on the same one.
typedef void FragmentObserver(void *user, const Fragment *fragment);

// Shows `observer` every fragment in `window`, which lies in one pane of the drawn image. Only its tiles are drawn.
bool inspect_fragments(Camera *camera, const Shot *shot, Rect window, FragmentObserver *observer, void *user,
                       Report *report);

// Fills two images with the lowest and the highest temperature that a correct GPU may give each pixel: raster/leeway.h
// has what the graphics specifications leave open. It takes as long as some hundred frames.
bool inspect_envelope(Camera *camera, const Shot *shot, float *low, float *high, Report *report);

// ---- The contexts of their kernels ----------------------------------------------------------------------------------

typedef struct Observation {
    const Frame *frame;
    Rect window;
    FragmentObserver *observer; // may be NULL
    void *user;
} Observation;

// What is known of one sample's range.
typedef struct SampleBounds {
    float floor; // whatever a GPU sees there is at least this near
    bool may_be_sky;
    float own, least, most; // in this layer, with these choices
    float fall, rise;       // by the doubt being tried
    float layer_low, layer_high;
    float low, high;
} SampleBounds;

typedef struct Envelope {
    const Frame *frame;
    float *low, *high;
    // Each has one for every sample of a tile, for every worker.
    SampleBounds *bounds;
    PeeledSample *peeled;
    ShadowEdges *shadow_edges;
} Envelope;

#define DECLARE_INSPECTION(suffix, isa) ParallelJob observe_tile_inspect_##suffix, bound_tile_inspect_##suffix;
FOR_EACH_BACK_END(DECLARE_INSPECTION)
