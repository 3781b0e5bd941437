// What Direct3D, OpenGL and Vulkan leave open, and the switches that make the kernels draw each extreme of it.
// docs/checking-a-gpu.md gives the reasons for the figures.
#pragma once

#include "raster/view.h"

#include <stdint.h>

#define LEEWAY_DEPTH_STEP 0x1p-23F            // two steps of a 24-bit depth buffer
#define LEEWAY_DEPTH_ROUNDING 0x1p-20F        // of the distance
#define LEEWAY_MIP_FACTOR 1.5F                // on the derivatives: 0.58 of a level
#define LEEWAY_MIP_BLEND 1.2F                 // the part of that for a rough logarithm or a shortened blend
#define LEEWAY_TEXEL_POSITION (1.0F / 128)    // filter weights of 8 bits
#define LEEWAY_TEXEL_VALUE (2.0F / 255)       // mip levels and filtering in 8 bits
#define LEEWAY_FINE_TEXEL_VALUE (1.0F / 2048) // the same for 16-bit maps
#define LEEWAY_BC1_VALUE (1.0F / 255)
#define LEEWAY_BC1_SHARE 0.03F // of the endpoints' difference
#define LEEWAY_LEVER 100.0F    // the most by which extending a triangle multiplies the snapping of its corners
#define LEEWAY_SHADOW_PIXELS 6.0F
#define LEEWAY_CASTER_STEP 8.0F // texels of depth between neighbours that show two casters, with perhaps a gap between
#define LEEWAY_INTERPLAY 1.25F  // on the sum of errors, each of which also changes what the others do
#define LEEWAY_KELVIN 0.02F     // float arithmetic
#define LEEWAY_SHARE 1e-4F      // the same, of the temperature in °C

// Errors that add up, each of which is tried by itself. A texture's channels take consecutive ones.
typedef enum Doubt {
    DOUBT_MAP_0,                       // a thermal map or the terrain's cover
    DOUBT_SHADE_MAP = DOUBT_MAP_0 + 4, // albedo or forest
    DOUBT_NORMAL_MAP_0,
    DOUBT_DETAIL_MAP = DOUBT_NORMAL_MAP_0 + 2,
    DOUBT_PIXEL_X,
    DOUBT_PIXEL_Y,
    DOUBT_COUNT,
    // Choices that change what the others do. All their combinations are tried.
    DOUBT_MASK = DOUBT_COUNT,
    DOUBT_SHADOW,
    DOUBT_EXTENSION, // of attributes to a pixel's centre outside their triangle: without a bound at +1
    DOUBT_CHOICES_END,
    DOUBT_OPACITY = DOUBT_CHOICES_END,
    DOUBT_END
} Doubt;

typedef struct Leeway {
    int8_t direction[DOUBT_END]; // -1 or +1 for an extreme, 0 for our own value
    unsigned met;                // a bit for each doubt that the kernels have come across
    int32_t subpixels;           // how far a snapped edge may be from ours
    int32_t shift[2];            // of all samples, in subpixels
    int32_t grid;                // if not 0, vertices snap down to multiples of this many subpixels,
    float grid_bias[2];          // after this share of one is added
    // With `peeled`, triangles reach as far as they may in every direction, and each sample keeps the nearest that
    // comes after the one noted there.
    struct PeeledSample *peeled;
    const float *ground_nearness; // for each sample: shade the ground there, on the ray through the centre; or NULL
    struct Hindsight *hindsight;  // what the hooks keep between one shading of a tile and the next
} Leeway;

typedef struct PeeledSample {
    float nearness;
    uint32_t order;
    int32_t triangle;
} PeeledSample;

// Which way to err.
static inline int leeway_direction(Leeway *leeway, Doubt doubt)
{
    leeway->met |= 1U << doubt;
    return leeway->direction[doubt];
}

// What a pixel shows need not rise or fall steadily with its position, so these two doubts go in steps to each side.
static inline int leeway_pixel_steps(const Leeway *leeway)
{
    return leeway->subpixels > SUBPIXELS / 64 ? 6 : 2;
}

// The same for DOUBT_PIXEL_X or DOUBT_PIXEL_Y, as a distance.
static inline float leeway_pixels(Leeway *leeway, Doubt doubt)
{
    return (float)(leeway_direction(leeway, doubt) * leeway->subpixels) /
           (float)(SUBPIXELS * leeway_pixel_steps(leeway));
}
