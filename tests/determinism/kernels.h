// One back end's kernels, with inputs and outputs whose layout does not depend on the width of a vector.
#pragma once

#include "render/camera.h"
#include "sensor/display.h"
#include "sensor/histogram.h"

enum {
    TEST_TILE_SIZE = 32,
    TEST_TILE_SAMPLES = MAX_SAMPLES * TEST_TILE_SIZE * TEST_TILE_SIZE,
    TEST_POINTS = BATCH_POINTS
};

// A tile's planes, row by row. Samples outside the image are 0.
typedef struct Samples {
    float nearness[TEST_TILE_SAMPLES];
    int32_t surface[TEST_TILE_SAMPLES], triangle[TEST_TILE_SAMPLES];
} Samples;

typedef struct Points {
    float rows[6][TEST_POINTS];
} Points;

// Those that take a frame use its first worker. `shade` and `resolve` work on the tile that was covered last.
typedef struct BackEnd {
    const Kernels *stages;
    void (*cover)(const Frame *frame, size_t tile, Samples *seen);
    void (*shade)(const Frame *frame, const Samples *seen, float *temperatures);
    void (*resolve)(const Frame *frame, const Samples *seen, const float *temperatures);
    // `at` holds the members of TextureCoordinates, and `channels` gets a row for each.
    void (*sample)(const Texture *texture, const Points *at, Points *channels);
    // `receivers` holds positions, then normals.
    void (*occlude)(const Frame *frame, const Points *receivers, float *occlusion);
    HistogramAdd *histogram_add;
    DisplayMap *display_map;
} BackEnd;

#define DECLARE_BACK_END(suffix, isa) extern const BackEnd back_end_##suffix;
FOR_EACH_BACK_END(DECLARE_BACK_END)

// The scalar one comes first.
#define BACK_END(suffix, isa) {isa, &back_end_##suffix},
static const struct {
    Isa isa;
    const BackEnd *run;
} BACK_ENDS[] = {FOR_EACH_BACK_END(BACK_END)};

// A table, on standard output.
void print_kernel_times(void);
