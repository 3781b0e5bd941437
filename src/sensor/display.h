// From temperatures to the 8-bit picture.
#pragma once

#include "scene/settings.h"
#include "sensor/histogram.h"

// What the display kernel needs for one frame.
typedef struct Display {
    double black, white; // °C
    int channels;        // 1, or 3 in scientific mode
} Display;

// Chooses the range, from `histogram` if autogain is on. Without autogain, black and white differ.
void display_prepare(Display *display, const Sensor *sensor, const Histogram *histogram, uint64_t frame_number);
