// What the stages of one frame share: the view, the bins, the shadows, and each thread's tile.
#pragma once

#include "base/parallel.h"
#include "render/shot.h"
#include "sensor/histogram.h"
#include "sensor/optics.h"
#include "shade/shading.h"

// Whole images, of 32 bits a pixel. All but the first are NULL unless wanted.
enum { LAYER_COUNT = 4 };
typedef union Images {
    struct {
        float *temperature, *depth;
        bolo_id *ids;
        float *surface_temperature;
    };
    void *layers[LAYER_COUNT];
} Images;

// One thread's memory.
typedef struct Worker {
    ShadedTile shaded;
    ShadowWorker shadows;
    ARRAY(unsigned char) bench; // for the physical model
    Histogram tile_histogram;
    Histogram histogram; // of all its tiles
} Worker;

typedef struct Frame {
    Shot shot;
    int threads;
    Lens lens;        // relates the image that the tiles draw to the sensor's
    LensMap lens_map; // once readout_begin has brought it up to date
    Meadow meadow;
    Scenery scenery;
    Planck planck; // for the physical model, and where wants_radiance is set
    Surroundings surroundings;
    Vicinity vicinity;
    Shadows shadows;
    Shading shading; // with the view that the tiles draw
    Bins bins;
    ARRAY(Worker *) workers;
    size_t spare_surfaces; // a tile's room for the landscape's, which grows when it runs out
    bool wants_radiance;   // the tiles leave radiance in place of temperatures, uncounted, for readout.h to finish
    Images drawn;          // where the tiles go
    FrameProfile *profile; // while a frame is being timed; else NULL
} Frame;

void frame_init(Frame *frame);
void frame_free(Frame *frame);

// Whether a lens or a detector stands between the tiles and the result.
bool camera_wants_radiance(const CameraSpec *spec, const Sensor *sensor);

// Sets up the view, the scenery before it, and its shadow maps.
bool frame_begin(Frame *frame, const Shot *shot, Report *report);

// Runs `count` jobs that each draw windows of up to a tile of `bins`, and again with more room for as long as that runs
// out.
bool frame_run(Frame *frame, const Bins *bins, size_t count, ParallelJob *job, void *context, Report *report);

static inline Shading worker_shading(const Frame *frame, Worker *worker)
{
    Shading shading = frame->shading;
    shading.shadow_worker = &worker->shadows;
    shading.table = &worker->shaded.tile.table;
    shading.bench = worker->bench.items;
    return shading;
}
