// Smear in motion. Paths say where the camera and the objects were when the exposure began, and so how far each pixel's
// surface has come. The drawn image is then averaged along that way, which needs no earlier frame.
#pragma once

#include "render/frame.h"

enum { SMEAR_TAPS = 16 };

// An object on a path. Places are in the screen space of view.h.
typedef struct Mover {
    float to_start[3][4]; // from where a point of it is to where it was
    float flow[2];        // pixels that its middle has come
    Rect swept;           // all that it has passed over
    bolo_id id;
} Mover;

// All zero is a valid one.
typedef struct Smear {
    bool is_on;           // in this frame
    float to_start[3][4]; // for what stands still
    ARRAY(Mover) movers;
    float ages[SMEAR_TAPS]; // shares of the exposure, which all weigh the same
    ARRAY(float) sharp;     // a copy of the drawn radiance
} Smear;

// Then the tiles must draw depth and ids.
static inline bool shot_smears(const Shot *shot)
{
    const World *world = shot->world;
    return shot->sensor->exposure > 0 &&
           (camera_moves(shot->spec) || world->moved.count || (world->scene->journeys && world->time > 0));
}

// For the open pane.
bool smear_plan(Smear *smear, const Frame *frame, Report *report);
void smear_free(Smear *smear);
