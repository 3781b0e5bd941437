// The port beside a scene, and Bolo's verdict on what it draws. Any error fails the test.
#pragma once

#include "../context.h"
#include "../port.h"
#include "check/compare.h"
#include "support/rendering.h"

typedef struct Trial {
    bolo_renderer *renderer;
    GlPort *port;
    Comparison *comparison; // the latest
} Trial;

// `overrides` ends with NULL. It and `shader_folder` may be NULL.
Trial trial_begin(const char *scene_path, const char *const *overrides, const char *shader_folder);
void trial_end(Trial *trial);

// The port's frame at `seconds`, for the caller to free.
Reading trial_draw(const Trial *trial, double seconds);

// Draws a frame and compares it, with no tolerance added and no pixel allowed to fail.
const Comparison *trial_judge(Trial *trial, double seconds);
void trial_assert_passes(Trial *trial, double seconds, const char *name);

// Gives the tests a context.
void add_gl_fixture(TCase *tests);
