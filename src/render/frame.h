// What the stages of one frame share: the view, the bins, the shadows, and each thread's tile.
#pragma once

#include "base/parallel.h"
#include "render/shot.h"
#include "sensor/histogram.h"
#include "sensor/optics.h"
#include "shade/shading.h"

// Whole images, of 32 bits a pixel. All but the first are NULL unless wanted.
enum { LAYER_COUNT = 9 };
typedef union Images {
    struct {
        float *temperature, *depth;
        bolo_id *ids;
        float *surface_temperature;
        float *aspects[ASPECT_COUNT];
        int32_t *triangles; // as a tile numbers them, or CLAIMED
    };
    void *layers[LAYER_COUNT];
} Images;

// In place of a triangle: an object has claimed the pixel, and its aspects are of what lies behind that.
enum { CLAIMED = INT32_MAX };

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
    View view;        // the camera's pinhole
    Lens lens;        // relates the image that the tiles draw to the sensor's
    LensMap lens_map; // once readout_begin has brought it up to date
    const Pane *pane; // the one that is open, which the shading, the bins and the shadows are for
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
    Images whole, drawn;   // the drawn image, and the open pane's rows of it, where the tiles go
    FrameProfile *profile; // while a frame is being timed; else NULL
} Frame;

void frame_init(Frame *frame);
void frame_free(Frame *frame);

// Whether a lens or a detector stands between the tiles and the result.
bool camera_wants_radiance(const CameraSpec *spec, const Sensor *sensor);

// Sets up the lens and the scenery before it; and then a pane's view and shadow maps.
bool frame_begin(Frame *frame, const Shot *shot, Report *report);
bool frame_open_pane(Frame *frame, const Pane *pane, Report *report);

// Where the open pane starts in the drawn image.
static inline size_t frame_pane_offset(const Frame *frame)
{
    return (size_t)frame->pane->top * (size_t)frame->lens.drawn_width;
}

// Points `drawn` to that pane's rows of `whole`.
void frame_aim_tiles(Frame *frame);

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
