// The classic model's terms that hold for a whole frame or surface. classic_kernel.h has those of a pixel.
#pragma once

#include "scene/object.h"

// The virtual sun that trails the real one by `lag` days.
typedef struct LaggedSun {
    double lag;
    float direction[3];
    float attenuation; // 0 once it has set
} LaggedSun;

typedef struct Climate {
    const Environment *environment;
    const ThermalConstants *constants;
    Vec3 sun;
    double air;
} Climate;

// `settings` must outlive the result.
Climate climate_at(const Settings *settings, double seconds);

LaggedSun climate_lagged_sun(const Climate *climate, double lag);

// How far above the air a source is.
double heat_source_rise(const Climate *climate, HeatSource source);

// The lag of the sun that warms a surface which takes sun.
double finish_sun_lag(const ThermalConstants *constants, const Finish *finish);

// A surface's temperature without sun or heat sources.
double finish_base_temperature(const Climate *climate, const Finish *finish);

// What full sun adds to dirt or to a road.
double ground_max_sun(const Climate *climate, SurfaceKind surface);
