// What a probe can tell of a pixel.
#pragma once

#include <bolo/bolo.h>

// The values in the model's formulas, as docs/thermal-models.md names them. Those that end in _0 have one for each
// source.
typedef enum Term {
    TERM_AIR,
    TERM_NORMAL_X,
    TERM_NORMAL_Y,
    TERM_NORMAL_Z,
    TERM_U,
    TERM_V,
    TERM_MASK,
    TERM_LUMINANCE,
    TERM_MAX_SUN,
    TERM_SUN_LAG,
    TERM_ATTENUATION,
    TERM_OCCLUSION,
    TERM_SUNLIGHT,
    TERM_FOREST_COEF,
    TERM_SUN, // the kelvins that the sun adds, to an object, a road or dirt; on terrain, to their blend
    TERM_RATIO_0,
    TERM_RISE_0 = TERM_RATIO_0 + BOLO_HEAT_SOURCES,
    TERM_INTERNAL = TERM_RISE_0 + BOLO_HEAT_SOURCES,
    TERM_VIEW_FACTOR,
    TERM_RAY_Z, // of the sky
    // Of terrain, which has a sun for dirt and one for roads:
    TERM_GRASS_WEIGHT,
    TERM_GRASS_TEMPERATURE,
    TERM_WATER_WEIGHT,
    TERM_WATER_TEMPERATURE,
    TERM_DIRT_WEIGHT,
    TERM_DIRT_OCCLUSION,
    TERM_DIRT_SUNLIGHT,
    TERM_DIRT_TEMPERATURE,
    TERM_ROAD_WEIGHT,
    TERM_ROAD_OCCLUSION,
    TERM_ROAD_SUNLIGHT,
    TERM_ROAD_TEMPERATURE,
    // Of the physical model:
    TERM_OPEN_NOW,
    TERM_OPEN_EARLIER,
    TERM_OPEN_SKY,
    TERM_GLOW, // W/m² from hot things
    TERM_DARK,
    TERM_DENSE,
    TERM_MIRRORED, // the apparent temperature of what rays found
    TERM_BALANCE,  // the temperature that the weather alone gives
    TERM_EMISSIVITY,
    TERM_LEAVING_TEMPERATURE, // the apparent temperature from close by
    TERM_RANGE,
    TERM_RADIANCE,
    // Of everything:
    TERM_SURFACE_TEMPERATURE, // the true one, which in the classic model is that before the view factor
    TERM_TEMPERATURE,
    TERM_COUNT
} Term;
