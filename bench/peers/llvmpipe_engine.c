// The OpenGL port, up to a finished texture of temperatures.
#include "../gl/opengl.h"
#include "../gl/port.h"
#include "contender.h"

#include <stdio.h>
#include <string.h>

#define SAME_KELVIN 0.5F

static bool open_port(Contender *contender, Report *report)
{
    const char *device = (const char *)glGetString(GL_RENDERER), *version = (const char *)glGetString(GL_VERSION);
    const char *mesa = strstr(version, "Mesa");
    if (!mesa || !strstr(device, "llvmpipe"))
        return FAIL(report, BOLO_ERROR_UNSUPPORTED,
                    "EGL chose %s in place of llvmpipe; set __EGL_VENDOR_LIBRARY_FILENAMES to Mesa's file", device);
    snprintf(contender->about, sizeof contender->about, "%s, %s", device, mesa);
    contender->state = gl_port_create(contender->renderer->scene, NULL, report);
    return contender->state != NULL;
}

static bool draw_port(Contender *contender, Report *report)
{
    bool ok = gl_port_draw(contender->state, contender->frame.time, report);
    glFinish();
    return ok;
}

static bool compare_port(Contender *contender, const bolo_frame *reference, Likeness *likeness, Report *report)
{
    size_t pixels = frame_pixels(reference), same = 0;
    float *temperatures = memory_alloc(pixels, sizeof *temperatures, report);
    if (!temperatures)
        return false;
    gl_port_read(contender->state, temperatures);
    for (size_t i = 0; i < pixels; i++)
        same += fabsf(temperatures[i] - reference->temperature[i]) <= SAME_KELVIN;
    memory_free(temperatures);
    *likeness = (Likeness){(double)same / (double)pixels, (double)(pixels - same) / (double)pixels};
    return true;
}

static void close_port(Contender *contender)
{
    gl_port_destroy(contender->state);
}

const Engine LLVMPIPE_ENGINE = {open_port, draw_port, .compare = compare_port, .close = close_port};
