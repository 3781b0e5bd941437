// From the radiance that the tiles drew to the sensor's images: warp, blur, small targets, detector and histogram, over
// bands of rows that stay in the cache.
#pragma once

#include "render/frame.h"
#include "sensor/detector.h"
#include "sensor/optics_blur.h"

enum { BAND_ROWS = 32 };

// All zero is a valid one.
typedef struct Readout {
    Blur blur;
    Detector detector;
    ARRAY(uint32_t) drawn[LAYER_COUNT]; // only where the tiles cannot draw into the results
    ARRAY(float) rows;                  // for each worker: a fine row, a finished one, and one for each tap
    size_t fine_room, row_room, worker_room;
} Readout;

// Before the tiles, while the frame's `whole` images are the results: points them to where the tiles are to draw.
bool readout_begin(Readout *readout, Frame *frame, Report *report);
void readout_free(Readout *readout);

static inline bool readout_filters(const Readout *readout, const Lens *lens)
{
    return lens_resamples(lens) || readout->blur.deviation > 0;
}
