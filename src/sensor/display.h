// From temperatures to the 8-bit picture.
#pragma once

#include "sensor/histogram.h"
#include "sensor/palette.h"

// What the display kernel needs for one frame. It works in levels from 0 to 255.
typedef struct Display {
    double black, white; // °C
    int channels;        // 1, or 3 in scientific mode

    // level = (t - middle) * gain + middle_level. Measuring from the middle keeps a narrow range precise in floats.
    float middle, gain, middle_level;
    float amplify, contrast, noise; // the last two in levels
    uint64_t noise_key;
    uint32_t colours[PALETTE_SIZE]; // in scientific mode
} Display;

// Chooses the range, from `histogram` if autogain is on. Without autogain, black and white differ.
void display_prepare(Display *display, const Sensor *sensor, const Histogram *histogram, uint64_t frame_number);
