// The physical model's surface temperatures. Each finish is run through the days before the frame once, and what
// comes of it is a short formula in the normal, the luminance, the shade and the mottle. docs/thermal-models.md has the
// method.
#pragma once

#include "asset/material.h"
#include "base/memory.h"
#include "thermal/spells.h"

// Kelvin, from the long-wave exchange and from sunlight on a surface that absorbs it all.
typedef struct Warmth {
    float infrared, light;
} Warmth;

// What the sun of one spell does now to a surface that absorbs it all.
typedef struct Beam {
    float toward[3]; // as long as the kelvin that it gives face on
    float on_crown;  // its mean over foliage
    float felt;      // how much of it a shadow takes: 0 where that would be too little to look up, else about 1
    int32_t gathered[SPELL_PARTS + 1]; // the share of it that is later than each part. These are the bits of floats
} Beam;

// What one deviation of each of the mottle's two fields changes.
typedef struct Unevenness {
    float absorbed, reflected; // shares, by which dark places absorb more sun and reflect less heat
    float dark, dense;         // kelvin, beside that, where it is level and in the open
    float sunny;               // the share of those kelvins that go with the sunshine
} Unevenness;

// One finish, now. The terms add up to a departure from `level`.
typedef struct Balance {
    float level; // °C, when level, in the open and mid grey
    float absorptivity_black, absorptivity_span;
    Warmth upright, per_up; // without direct sun: of a wall, and more for each unit of normal.z
    Warmth covered;         // more, if something as warm as the air stood in place of a whole sky
    uint32_t lit, shaded;   // a bit for each spell that has a beam, and for each that is felt
    Beam beams[SPELLS];
    float level_sun;        // their sum on a level surface
    float crown_up;         // the mean of normal.z over foliage
    float bend, bend_limit; // a departure d, up to the limit, loses bend d²
    float per_flux;         // kelvin for each W/m² that falls on it from hot things
    float half_time;        // seconds in which it goes half of the way after a change
    float wet;              // the share of it that rain has left shining
    bool is_uneven;
    Unevenness uneven;
    float interior_share, interior_rise; // `level` holds their product: the kelvin that come through from behind
} Balance;

// All zero is valid.
typedef struct Balances {
    Weather weather;
    double ground; // °C of level dirt, which stands all around where there is no terrain
    SunMark marks[SUN_MARKS];
    ARRAY(Balance) items;         // one for each finish
    struct BalanceInputs *inputs; // what they were worked out from
} Balances;

// Works out only what has changed. `seconds` is a time that weather_check_time accepts.
bool balances_update(Balances *balances, const Settings *settings, const Finish *finishes, size_t count, double seconds,
                     Report *report);
void balances_free(Balances *balances);
