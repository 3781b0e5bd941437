// Writes the outputs of a frame, in the formats that their paths' extensions name. Equal frames give equal bytes.
#pragma once

#include "io/frame/resolution.h"
#include "io/os/output_file.h"

enum { OUTPUT_KINDS = BOLO_OUTPUT_LABELS + 1 };

typedef struct FrameOutput {
    bolo_output kind;
    const char *path;
    double resolution;  // kelvin for each step of 16-bit temperatures; 0 chooses one that holds this frame
    bool whole_numbers; // makes a TIFF of temperatures 16-bit, as a PNG always is
    bool must_fit;      // what lies past the range is an error, as under a resolution of 0; else it saturates
} FrameOutput;

// Whether it holds temperatures as whole multiples of its resolution.
bool frame_output_is_in_steps(const FrameOutput *output);

// Refuses, without touching the disk, an extension that the kind lacks or a resolution that is none.
bool frame_output_check(const FrameOutput *output, Report *report);

// Asks a frame for what the output needs. Its flow is over `interval` seconds.
void frame_def_ask(bolo_frame_def *def, bolo_output kind, double interval);

// Writes all of the outputs or none. `histogram` may be NULL unless one of them is BOLO_OUTPUT_HISTOGRAM.
bool frame_save(const FrameOutput *outputs, size_t count, const bolo_frame *frame, const bolo_histogram *histogram,
                Report *report);
