// The lagged suns and their shadow maps. A map is kept while its sun stays and it holds the view. Where a caster has
// moved, that part is drawn again.
#pragma once

#include "cascades.h"
#include "painter.h"

typedef struct Light {
    float direction[3], attenuation;
} Light;

typedef struct ShadowedSun {
    Light light;
    bool has_moved; // since the frame before
    Mat3 axes;
    Vec3 aim;                      // where the camera looked when the axes were chosen
    int width, height, layers;     // of its texture. A level's layer is its remainder by `layers`
    Cascade drawn[CASCADE_LEVELS]; // by layer
    Rect stale[CASCADE_LEVELS];    // likewise: the texels in which a caster has moved since
} ShadowedSun;

// All zero has no suns.
typedef struct Sunlight {
    ARRAY(ShadowedSun) suns;    // one for each of the stage's lags
    ARRAY(SunBinding) bindings; // likewise
    uint64_t tuft_window;
    DrawList casters;
    GLuint framebuffer, lags;
    size_t maps_drawn; // in the latest frame
} Sunlight;

// Starts anew, for a stage that was just built.
bool sunlight_reset(Sunlight *sunlight, const GlStage *stage, Report *report);

// Finds the suns for the bound `Climate` block. Waits for the GPU, so call it only when that block has changed.
bool sunlight_move(Sunlight *sunlight, const GlStage *stage, Programs *programs, Report *report);

// Brings `bindings` up to date for what the camera sees.
bool sunlight_prepare(Sunlight *sunlight, Painter *painter, const DrawList *camera, Report *report);
void sunlight_free(Sunlight *sunlight);
