// Looking inside a frame, for those who check another renderer against this one. These calls run the INSPECT
// compilation of a frame's own kernels, which gives the same bits, and leave the camera's latest frame as it is.
#pragma once

#include "inspect/ground_path.h"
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

// ---- As another renderer may draw it --------------------------------------------------------------------------------

// OpenGL and Vulkan ask for 4, and Direct3D for 8.
enum { LEAST_SUBPIXEL_BITS = 4, MOST_SUBPIXEL_BITS = 24 };

// What differs between correct GPUs, but is the same all over a frame.
typedef struct Gpu {
    int subpixel_bits;    // more than our own count as those
    bool mirrors_samples; // as in OpenGL's default framebuffer coordinates, whose y runs up
} Gpu;

// Prepares the camera, which has a pinhole, for the calls below.
bool inspect_begin(Camera *camera, const Shot *shot, Gpu gpu, Report *report);

// Our own temperatures, at that GPU's samples.
bool inspect_picture(Camera *camera, float *temperature, Report *report);

// How much shadow a picture has. The two in the middle are the bounds of what any shadow map gives over a region.
typedef enum Shade { SHADE_OWN = -1, SHADE_NONE, SHADE_LEAST, SHADE_MOST, SHADE_ALL, SHADES } Shade;

// The same with each of the SHADES, one picture after another.
bool inspect_shades(Camera *camera, float *pictures, Report *report);

// inspect_fragments, likewise.
bool inspect_window(Camera *camera, Rect window, FragmentObserver *observer, void *user, Report *report);

// Images of the lowest and the highest temperature that a correct GPU may give each pixel.
typedef struct Ranges {
    float *low, *high;
} Ranges;

// raster/leeway.h has what the graphics specifications leave open. Given an image `wanted`, it may leave out pixels for
// which that has 0. It takes as long as dozens of frames.
bool inspect_envelope(Camera *camera, const float *wanted, Ranges ranges, Report *report);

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
    float own_ground;        // the nearness at which we shade its pixel, if that shows one patch of the ground alone
    GroundPath path;         // in this layer
    int path_steps;          // each way
    bool is_covered, is_new; // by this layer's triangle, at every sample; and not where we have shaded it
} SampleBounds;

// What is known of the shadows around a sample, with a bit for each map. Finding it takes dozens of look-ups.
typedef struct ShadowEdges {
    uint8_t known, dark, lit;
} ShadowEdges;

typedef struct Hindsight {
    ShadowEdges *edges; // for each sample of the tile, in an envelope. A picture has NULL, and the other two
    Shade shade;
    const Tile *tile;
} Hindsight;

typedef struct Picturing {
    const Frame *frame;
    Shade first, last;
    float *pictures;
} Picturing;

typedef struct Envelope {
    const Frame *frame;
    const float *wanted;
    Ranges ranges;
    // Each has one for every sample of a tile, for every worker.
    SampleBounds *bounds;
    PeeledSample *peeled;
    float *ground_nearness;
    ShadowEdges *shadow_edges;
} Envelope;

#define DECLARE_INSPECTION(suffix, isa)  \
    BinJob bin_loosely_inspect_##suffix; \
    ParallelJob observe_tile_inspect_##suffix, picture_tile_inspect_##suffix, bound_tile_inspect_##suffix;
FOR_EACH_BACK_END(DECLARE_INSPECTION)
