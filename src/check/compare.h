// Judges another renderer's image, against a scene or against an image.
#pragma once

#include "check/comparison.h"
#include "inspect/inspect.h"
#include "io/frame/reading.h"
#include "render/camera.h"
#include "sensor/display.h"

#include <bolo/inspect.h>

// Each pixel has its own range, from inspect_envelope. The caller is in the default float mode. A candidate that fails
// is no error: see summary.passed.
Comparison *compare_file_to_scene(const Shot *shot, const char *candidate, const CompareOptions *options,
                                  Report *report);
Comparison *compare_reading_to_scene(const Shot *shot, const Reading *candidate, const CompareOptions *options,
                                     Report *report);

// `sensor` is what made a candidate that is a picture, where the reference holds temperatures.
Comparison *compare_files(const char *reference, const char *candidate, const Sensor *sensor,
                          const CompareOptions *options, Report *report);

// How `sensor` shows the reference.
bool comparison_display(const Comparison *comparison, const Sensor *sensor, Display *display, Report *report);
