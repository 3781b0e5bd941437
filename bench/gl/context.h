// An OpenGL 4.5 context without a window or a display server.
#pragma once

#include "base/report.h"

typedef struct GlContext {
    void *display, *context; // EGL's
} GlContext;

// Takes the first of EGL's devices that will do, or else Mesa's surfaceless platform, and makes the context current.
bool gl_context_open(GlContext *context, Report *report);
void gl_context_close(GlContext *context);
