// What judging an image is asked, and what it finds.
#pragma once

#include "base/rect.h"
#include "base/shared.h"

#include <bolo/inspect.h>

// Against an image, where no tolerance is given: in kelvin, and in levels between two 8-bit pictures.
#define DEFAULT_TOLERANCE 0.1
#define DEFAULT_LEVEL_TOLERANCE 1.0
#define MAX_TOLERANCE 1e6

// A pixel with more play than this, in kelvin, proves little.
#define LOOSE_RANGE 1.0

// All zero is the defaults.
typedef struct CompareOptions {
    bool has_tolerance;
    double tolerance;        // widens every range, both ways
    double resolution;       // kelvin for each step of a 16-bit file that does not say; 0 for DEFAULT_RESOLUTION
    bool flip_y;             // the candidate's rows run from the bottom
    int subpixel_bits;       // of the candidate's rasterizer; 0 for SUBPIXEL_BITS
    const char *ignore_path; // an image whose pixels that are not black are left out; or NULL
    const uint8_t *ignore;   // the same as a byte for each pixel; or NULL
    size_t allowed_pixels;   // that may fail...
    double allowed_share;    // ...and a share of those judged, from 0 to 1
} CompareOptions;

typedef enum CauseKind {
    CAUSE_NONE,
    CAUSE_UNREADABLE,
    CAUSE_BLANK,
    CAUSE_KELVIN,
    CAUSE_RESOLUTION,
    CAUSE_FLIPPED,
    CAUSE_SHIFTED,
    CAUSE_SUBPIXEL_BITS,
    CAUSE_OFFSET,
    CAUSE_SUN,
    CAUSE_SUN_LAG,
    CAUSE_SHADOW,
    CAUSE_LUMINANCE,
    CAUSE_HEAT_SOURCE,
    CAUSE_SWAPPED_SOURCES,
    CAUSE_VIEW_ANGLE,
    CAUSE_SKY,
    CAUSE_COUNT
} CauseKind;

// In lower case, such as "swapped_sources".
extern const char *const CAUSE_NAMES[CAUSE_COUNT];

typedef struct Cause {
    CauseKind kind;
    double explained; // the share of the failed pixels that it accounts for
    char text[320];   // empty for CAUSE_NONE
} Cause;

enum { WORST_COUNT = 5, PART_NAME_SIZE = 96 };

// An object or a material. Terrain, its covers, plants and the sky count too.
typedef struct Part {
    char name[PART_NAME_SIZE];
    size_t judged, failed, unreadable;
    double mean_error, max_error; // of its failed pixels; the second is the one furthest from 0, with its sign
} Part;

typedef struct WorstParts {
    Part items[WORST_COUNT]; // by their failed pixels, of which each has some
    size_t count;
} WorstParts;

typedef struct WorstPixel {
    int x, y;
    char object[PART_NAME_SIZE], material[PART_NAME_SIZE]; // empty against an image
} WorstPixel;

// A region along shadows' edges that has too little shade, or too little light.
typedef struct Shortfall {
    bool is_light;
    Rect bounds;
    double found, required; // pixels of it
} Shortfall;

typedef struct Regions {
    size_t judged, failed;
    Shortfall worst[WORST_COUNT]; // of those that failed, by what they lack
    size_t worst_count;
} Regions;

// Release it with shared_release. Images are rows from the top.
typedef struct Comparison {
    Shared shared;
    bolo_comparison summary; // the verdict and the statistics
    int width, height;
    bool in_levels;       // between two 8-bit pictures, all is in their levels and not in kelvin
    double step;          // kelvin for each step of a 16-bit candidate; else 0
    double tolerance;     // that was used
    bool mirrors_samples; // the candidate's four lie upside down, and so do the reference's
    size_t allowed;       // failed pixels
    size_t unreadable;    // failed pixels that are no temperature: not finite, or no colour of the display
    Cause cause;
    WorstParts objects, materials;  // against a scene alone
    WorstPixel pixels[WORST_COUNT]; // failed ones, the worst first, apart from each other
    size_t pixel_count;
    Regions regions;

    uint8_t *ignored, *in_region;
    float *reference, *low, *high; // and the range that is allowed
    float *candidate;              // NaN where it is unreadable
    float *least, *most;           // the temperatures that its value may stand for, being rounded or saturated
    float *miss;                   // how far beyond its range it is: 0 for a pass, NaN where it is unreadable
} Comparison;

static inline size_t comparison_size(const Comparison *comparison)
{
    return (size_t)comparison->width * (size_t)comparison->height;
}

static inline bool comparison_fails_at(const Comparison *comparison, size_t pixel)
{
    return comparison->miss[pixel] != 0;
}

static inline double comparison_error_at(const Comparison *comparison, size_t pixel)
{
    return (double)comparison->candidate[pixel] - comparison->reference[pixel];
}

// The gap from the range `low` to `high` up to that from `least` to `most`: 0 if they meet, NaN if the second is NaN.
static inline double range_miss(double low, double high, double least, double most)
{
    return most < low ? most - low : least <= high ? 0 : least - high;
}
