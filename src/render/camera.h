// A view and its sensor: all that one camera keeps from frame to frame, and its latest frame.
//
// A frame writes the camera and only reads the world and the scene. One thread at a time may use a camera, and it is in
// the default float mode.
#pragma once

#include "render/id_claims.h"
#include "render/readout.h"
#include "render/smear.h"
#include "sensor/enhancer.h"

// Instances are binned in runs of this many, and pixels displayed likewise.
enum { INSTANCES_PER_JOB = CASTER_GROUP, PIXELS_PER_JOB = 1 << 15 };

// The stages that are vector code, for one instruction set. All but the last take the Camera as their context.
typedef struct Kernels {
    BinJob *bin_instances;
    ParallelJob *render_tile, *draw_small_target, *smear_row, *read_band, *count_region_row;
    ParallelJob *survey_cells, *enhance_cells, *display_pixels, *draw_silhouette;
} Kernels;

#define DECLARE_KERNELS(suffix, isa) extern const Kernels KERNELS_##suffix;
FOR_EACH_BACK_END(DECLARE_KERNELS)

typedef struct Camera {
    const Kernels *kernels;
    Frame frame;
    SmallTargets targets[MAX_PANES];
    IdClaims claims;
    Smear smear;
    Readout readout;
    Damper damper;
    Display display;
    Enhancer enhancer;
    // The latest frame:
    ARRAY(uint32_t) layers[LAYER_COUNT];
    Images images; // in those
    ARRAY(uint8_t) picture;
    Histogram histogram;
    Histogram region_histogram; // of the pixels that autogain looks at, unless that is all
    bool has_result;
    bolo_frame result;
    bolo_histogram result_histogram;
    // For silhouettes.h:
    Lens picked_lens;
    ARRAY(uint16_t) picks;
} Camera;

Camera *camera_create(Report *report);
void camera_destroy(Camera *camera);

bool camera_render(Camera *camera, const Shot *shot, Report *report);

// What comes after frame_begin and before a pane's tiles. It leaves the latest frame's images as they are.
bool camera_open_pane(Camera *camera, const Pane *pane, Report *report);

// Both, for a lens with one pane.
bool camera_begin(Camera *camera, const Shot *shot, Report *report);

// The place of the open pane's `targets`.
static inline size_t camera_pane_index(const Camera *camera)
{
    return (size_t)(camera->frame.pane - camera->frame.lens.panes);
}

// Clears the sensor's lag and damping, so that the next frame depends on none before it.
void camera_forget_frames(Camera *camera);

// NULL before the first frame, and after one that ran out of memory once it had begun to replace the images.
static inline const bolo_frame *camera_frame(const Camera *camera)
{
    return camera->has_result ? &camera->result : NULL;
}

static inline const bolo_histogram *camera_histogram(const Camera *camera)
{
    return camera->has_result ? &camera->result_histogram : NULL;
}
