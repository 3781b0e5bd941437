// Where the sun is, and the air temperature that follows from it.
#pragma once

#include "scene/settings.h"

// The unit vector to the sun, `seconds` after the scene's time. Only a sun from `time` moves.
Vec3 sun_direction(const Environment *environment, double seconds);

// The virtual sun that trails `sun` by `lag` days.
Vec3 sun_lagged(Vec3 sun, double latitude, double lag);

// The sun `before` seconds earlier than that. One that stands still has a past all the same.
Vec3 sun_before(const Environment *environment, double seconds, double before);

// The share of full sunlight that passes the air from the direction `sun`: 0 at and below the horizon.
double sun_attenuation(const Environment *environment, Vec3 sun);

double air_temperature(const Environment *environment, Vec3 sun);
