// Looking into a frame: why a pixel has its temperature, and whether another renderer got it right.
//
//     const bolo_pixel *pixel;
//     if (!bolo_probe(renderer, NULL, 320, 256, &pixel))
//         for (size_t i = 0; i < pixel->fragments[0]->term_count; i++)
//             printf("%s = %g\n", pixel->fragments[0]->terms[i].name, pixel->fragments[0]->terms[i].value);
//
// The rules at the top of <bolo/bolo.h> hold here too.
#ifndef BOLO_INSPECT_H
#define BOLO_INSPECT_H

#include <bolo/bolo.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Explaining a pixel ---------------------------------------------------------------------------------------------

// A value in the model's formulas, such as "sunlight" or "ratio.0". Find one by its name, since later releases may add
// others.
typedef struct bolo_term {
    const char *name;
    float value;
} bolo_term;

// One triangle, or the sky, as a pixel sees it.
typedef struct bolo_fragment {
    unsigned samples;    // a bit for each that sees it
    float depth;         // infinity for the sky
    const char *subject; // "sky", "terrain", "water", "plant" or "object"
    bolo_id id;
    const char *object, *material, *surface; // names, or NULL where there is none
    uint32_t triangle;                       // counted from 0 in its model, if it has a material
    bool back_face, masked;
    float temperature, surface_temperature; // after the view factor, and before it
    size_t term_count;
    const bolo_term *terms; // those that had a part in it
} bolo_fragment;

typedef struct bolo_pixel {
    float temperature, surface_temperature; // the fragments' means by their samples; the first has the frame's bits
    size_t fragment_count;                  // 1, or up to 4 with four samples
    const bolo_fragment *const *fragments;
} bolo_pixel;

// What the kernels compute for one pixel of the frame `def` (NULL for the defaults), which need not have been rendered.
// The latest frame stays; *pixel lasts until the next bolo_probe.
BOLO_API bolo_status bolo_probe(bolo_renderer *renderer, const bolo_frame_def *def, int x, int y,
                                const bolo_pixel **pixel);

// ---- Judging another renderer ---------------------------------------------------------------------------------------

typedef struct bolo_compare_def {
    int width, height;        // must be the camera's
    int channels;             // floats for each pixel: 1 (the default) to 4, of which the first counts
    const float *temperature; // degrees Celsius, without padding
    bool flip_y;              // its rows run from the bottom, as glReadPixels gives them
    const uint8_t *ignore;    // a byte for each pixel, rows from the top, not 0 to leave it out; or NULL
    double tolerance;         // kelvin that widen every range, both ways
    double time;              // seconds after the scene's `time`
    int subpixel_bits;        // the GPU's GL_SUBPIXEL_BITS or subPixelPrecisionBits, from 4; 0 (the default) for 8
} bolo_compare_def;

static inline bolo_compare_def bolo_default_compare_def(void)
{
    bolo_compare_def def = {0, 0, 1, NULL, false, NULL, 0.0, 0.0, 0};
    return def;
}

typedef struct bolo_comparison {
    bool passed;
    size_t judged, failed;                   // pixels
    double mean_error, rms_error, max_error; // kelvin, candidate minus reference; the last is the furthest from 0
    double median_range;                     // the width in kelvin of a typical pixel's allowed range
    double loose_share;                      // of the pixels, those whose range is over 1 K wide
    const char *cause;                       // a likely one, in words; "" if none is evident
    const float *low, *high;                 // each pixel's allowed range, rows from the top
    const float *miss;                       // kelvin above it, or below if negative; 0 passes, and NaN does not
    double region_share; // of the pixels, the loose ones that were judged together, as a shadow or a patch of light
} bolo_comparison;

// Judges another renderer's temperatures for this scene, each by the range that the graphics specifications leave a
// correct GPU. A candidate that fails is no error. The latest frame stays; *result lasts until the next bolo_compare.
BOLO_API bolo_status bolo_compare(bolo_renderer *renderer, const bolo_compare_def *def, const bolo_comparison **result);

#ifdef __cplusplus
}
#endif

#endif
