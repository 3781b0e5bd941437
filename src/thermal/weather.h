// The weather at any moment: from the scene's weather file, or else a plausible day made from its keys.
#pragma once

#include "base/report.h"
#include "scene/settings.h"

typedef struct Weather {
    Vec3 sun;                  // unit
    double air;                // °C
    double water;              // °C; NaN unless the file or the scene gives it
    double humidity, cloud;    // 0 to 1
    double wind;               // m/s, 2 m above the ground
    double rain;               // mm an hour; 0 in a frost
    double elevation;          // metres above the sea
    double direct_normal;      // W/m² on a surface that faces the sun; 0 once it has set
    double diffuse_horizontal; // W/m² of sunlight from the rest of the sky
    double sky_infrared;       // W/m² of long-wave radiation on a level surface
} Weather;

// Refuses a time, `seconds` after the scene's, that the weather file does not cover.
bool weather_check_time(const Environment *environment, double seconds, Report *report);

// `before` seconds earlier than a time that weather_check_time accepts. It may reach back past the start of a file,
// whose first day then repeats. A sun that is given by angles stands still as `seconds` grows, but has a past all the
// same.
Weather weather_at(const Environment *environment, double seconds, double before);
