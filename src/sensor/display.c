#include "sensor/display.h"

#include "base/hash.h"

enum {
    AUTOGAIN_ONE_IN = 200,   // pixels lies beyond each end of the range: the 0.5th and 99.5th percentile
    AUTOGAIN_LEAST_SPAN = 2, // K
};

static void choose_range(Display *display, const Sensor *sensor, const Histogram *histogram)
{
    display->black = sensor->sensor_temperature_black;
    display->white = sensor->sensor_temperature_white;
    if (!sensor->autogain)
        return;

    double low = 0, high = 0;
    if (histogram->total) {
        uint32_t beyond = histogram->total / AUTOGAIN_ONE_IN;
        low = histogram_value_at(histogram, beyond);
        high = histogram_value_at(histogram, histogram->total - 1 - beyond);
    }
    if (high - low < AUTOGAIN_LEAST_SPAN) {
        low = (low + high - AUTOGAIN_LEAST_SPAN) / 2;
        high = low + AUTOGAIN_LEAST_SPAN;
    }
    bool black_hot = display->black > display->white;
    display->black = black_hot ? high : low;
    display->white = black_hot ? low : high;
}

// Finite whatever the settings, since infinity times zero would blacken a pixel.
static float to_float(double x)
{
    return (float)clamp_double(x, -1e30, 1e30);
}

void display_prepare(Display *display, const Sensor *sensor, const Histogram *histogram, uint64_t frame_number)
{
    choose_range(display, sensor, histogram);
    double span = display->white - display->black;
    display->middle = to_float(display->black + span / 2);
    display->gain = to_float(255 / span);
    display->middle_level = to_float((display->middle - display->black) / span * 255);

    display->amplify = to_float(sensor->amplify);
    display->contrast = to_float(sensor->contrast * 255);
    display->noise = to_float(sensor->noise * 255);
    display->noise_key = hash_combine(hash_combine(0, sensor->seed), frame_number);

    display->channels = sensor->scientific_mode ? 3 : 1;
    if (sensor->scientific_mode)
        palette_fill(sensor->palette, display->colours);
}
