// What each pixel of a scene shows, and how its temperature came about.
#pragma once

#include "check/comparison.h"
#include "inspect/inspect.h"

// How a candidate may have turned the sun. The last gives dirt the lag of roads, and the reverse.
typedef enum LagUse { LAG_RIGHT, LAG_REVERSED, LAG_IGNORED, LAG_SWAPPED, LAG_USES } LagUse;

// Of the fragment that most of a pixel's samples see. Terms that had no part in it are 0.
typedef struct Clue {
    const Instance *instance; // NULL for all but objects
    const char *material_name;
    const Part *object, *material;
    Subject subject;
    int samples;
    float material_share; // below 1 where terrain blends its covers
    float surface, view_factor, luminance, sunlight, ray_z;
    float ratio[BOLO_HEAT_SOURCES], rise[BOLO_HEAT_SOURCES];
    float sun;
    float unshaded_sun[LAG_USES];
} Clue;

typedef struct PartList {
    ARRAY(Part *) parts;
    NameMap by_name;
} PartList;

// All zero is an empty one.
typedef struct Survey {
    Clue *clues; // one for each pixel
    PartList objects, materials;
} Survey;

// After inspect_begin. Also tells the comparison its worst objects and materials, and what its worst pixels show.
bool survey_take(Survey *survey, Comparison *comparison, Camera *camera, Report *report);
void survey_free(Survey *survey);
