// The heat that a surface exchanges with sun, sky, ground and air, and the weather of the days that it remembers.
#pragma once

#include "asset/material.h"
#include "thermal/rain.h"

// The share of sunlight that the ground all around reflects.
#define GROUND_ALBEDO 0.2

// The end of a step.
typedef struct Moment {
    Weather weather;
    double air_infrared;    // W/m² from a black body as warm as the air
    double ground_infrared; // W/m² that leave the ground all around
    double ground_light;
    double wind_transfer;         // W/m² K, of a smooth plate
    double deficit, vapour_slope; // hPa that the air lacks of saturation, and hPa/K by which saturation rises
    double stomata;               // 0 shut to 1 open
} Moment;

typedef struct Past {
    Step steps[SLAB_STEPS];
    Moment moments[SLAB_STEPS]; // from 1
    Wetting wetting[SLAB_STEPS];
    double dampness; // 0 after days of dry air, 1 after days of rain
    double ground;   // °C now, of level dirt
    double water;    // °C now
} Past;

void past_recall(Past *past, const Environment *environment, double seconds);

// A surface in the open.
typedef struct Face {
    const Past *past;
    const Finish *finish;
    Vec3 normal;
    double absorptivity;
} Face;

// Level and mid grey.
Face face_of_reference(const Past *past, const Finish *finish);

// What the front gains, by each way.
typedef struct Exchange {
    Flux radiation, convection, evaporation;
} Exchange;

Exchange face_exchange(const Face *face, int step, double celsius);

// Their sum.
Flux face_flux(const Face *face, int step, double celsius);
void face_run(const Face *face, SlabHistory *history);
