// Pixels for labelled objects that show in the picture, but that the ids would miss.
//
// A pixel's id comes from its samples, while its light also comes from small targets, and from all the drawn pixels
// that the lens gathers there. Such an object claims the pixel that it shows most in, with its depth.
#pragma once

#include "render/small_targets.h"

typedef struct Claim {
    uint32_t instance, pixel; // of the sensor
    float strength;           // the strongest is served first
    float depth;
    float nearest, farthest; // a depth between these is the object's already
} Claim;

// Working memory. All zero is a valid one.
typedef struct IdClaims {
    ARRAY(Claim) open;
    ARRAY(bool) is_served; // for each instance
    ARRAY(bool) is_taken;  // for each pixel
} IdClaims;

// From the frame's drawn images, after the small targets of each pane. With a lens that resamples, a frame that has
// depth must have ids.
bool id_claims_gather(IdClaims *claims, const Frame *frame, const SmallTargets *targets, Report *report);

// Changes the finished ids, depth and triangles.
void id_claims_serve(IdClaims *claims, const Frame *frame, const Images *results);

void id_claims_free(IdClaims *claims);
