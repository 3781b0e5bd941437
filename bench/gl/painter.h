// Turns a DrawList into draw calls, for the camera or for a shadow map.
#pragma once

#include "draw_list.h"

// What a draw binds for one lag.
typedef struct SunBinding {
    GLuint block, shadow_map; // the map is 0 without shadows
    bool is_up;
} SunBinding;

// All zero is a new one.
typedef struct Painter {
    Programs programs;
    GLuint view_block, ground_block, copies, ground_vertices, ground_indices, ground_array;
} Painter;

// Draws into `window` of the bound framebuffer, whose depth grows toward the eye. `suns` has one for each of the
// stage's lags, and is not read for a shadow map.
bool painter_draw(Painter *painter, DrawList *list, Rect window, const SunBinding *suns, Report *report);
void painter_free(Painter *painter);
