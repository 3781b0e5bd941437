// What a camera core does for the eye alone, after its gain: it raises fine detail and local contrast, and its picture
// is shaded toward the corners. Temperatures know nothing of it.
#pragma once

#include "sensor/display.h"

enum { ENHANCER_CELL = 16, ENHANCER_MARGIN = 16 }; // pixels

// Over some cells around one: its levels are to become level * gain + offset.
typedef struct Locality {
    float mean, squared; // of the levels, which give the other two
    float gain, offset;
} Locality;

// All zero is a valid one.
typedef struct Enhancer {
    int width, height, columns, rows; // the last two of cells
    size_t pitch;                     // of the next two, which have a margin on both sides
    ARRAY(float) levels;              // as the gain's curve gives them
    ARRAY(float) evened;              // with one slope all over, so that detail survives where the curve is flat
    ARRAY(float) enhanced;            // levels again, without a margin
    ARRAY(Locality) cells, spare_cells;
    const Display *curve; // borrowed
    Display plain;        // that shows `enhanced`
    float detail, local_contrast, corner_shading, even_slope;
} Enhancer;

// A palette, a scale and a range by hand all promise that a grey is a temperature, and so they have none of it.
bool enhancer_is_on(const Sensor *sensor);

bool enhancer_reserve(Enhancer *enhancer, int width, int height, Report *report);
void enhancer_free(Enhancer *enhancer);

// The steps, in order. The second and the last are for each row of cells, in parallel.
void enhancer_begin(Enhancer *enhancer, const Sensor *sensor, const Display *display, uint64_t frame_number);
typedef void EnhancerSurvey(Enhancer *enhancer, const float *temperatures, int row);
void enhancer_weigh_cells(Enhancer *enhancer);
typedef void EnhancerApply(Enhancer *enhancer, int row);

#define DECLARE_ENHANCER(suffix, isa)        \
    EnhancerSurvey enhancer_survey_##suffix; \
    EnhancerApply enhancer_apply_##suffix;
FOR_EACH_BACK_END(DECLARE_ENHANCER)
