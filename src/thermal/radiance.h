// What surfaces reflect and what the air does on the way, in the sensor's band: worked out once a frame for
// radiance_kernel.h. Radiance is in W/(m² sr). See docs/thermal-models.md.
#pragma once

#include "thermal/planck.h"
#include "thermal/weather.h"

// Piece i of the optical depth starts at a range of 2^(i + 1) - 2 metres, and the last has no end.
enum { DEPTH_PIECES = 16 };

// The sky at height z is horizon + rise * z / (z + bend).
typedef struct SkyCurve {
    float rise, bend;
} SkyCurve;

typedef struct Clouds {
    SkyCurve clear, overcast;
    float cover;     // 0 to 1
    float threshold; // in deviations: where their field is above this, there is cloud
    double drift[2]; // metres that the wind has carried them
} Clouds;

typedef struct Surroundings {
    float horizon;
    SkyCurve sky; // the mean of clear and cloudy
    Clouds clouds;
    float wall_sky, level_sky; // its mean over what an upright and a level surface face
    float cover;               // of whatever hides the sky
    float ground;              // of all that lies below the horizon
    float air;                 // of a path too long to see through

    float wave_slope;  // the deviation of open water's slope along any one direction
    float wave_length; // metres, of the longest

    bool has_sun; // whether the next two count
    float sun[3];
    float sunlight; // of a white matt surface that faces the sun

    // -log2 of the transmission is offset + slope * range. These are the bits of floats.
    int32_t depth_offset[DEPTH_PIECES], depth_slope[DEPTH_PIECES];
} Surroundings;

// `seconds` are those of the weather, after the scene's time. `ground_celsius` is the true temperature of open level
// ground. Without terrain, a `sky_temperature` lies all around.
void surroundings_update(Surroundings *surroundings, const Planck *planck, const Environment *environment,
                         const Weather *weather, double seconds, double ground_celsius, bool has_terrain);
