// A camera's calibration, in YAML as ROS, Kalibr, EuRoC and OpenCV write it, as keys of [camera] and [sensor].
#pragma once

#include "io/keys/keys.h"

typedef enum CalibrationPart {
    CALIBRATED_LENS, // the size, the intrinsics and all of the distortion
    CALIBRATED_POSE, // in the frame of the IMU, or else of the chain's first camera
} CalibrationPart;

// `camera` picks one of a Kalibr chain, and is NULL for a file that has only one. Errors name the file, the line and
// the element.
bool calibration_read(const char *path, const char *camera, CalibrationPart part, Settings *settings, KeyTrail *trail,
                      Report *report);
