// Draws a Bolo scene with OpenGL 4.5. Every call needs the same context to be current: see context.h.
#pragma once

#include "scene/scene.h"

typedef struct GlPort GlPort;

// `scene` must outlive the port. Shaders in `shader_folder`, which may be NULL, replace the compiled-in ones.
GlPort *gl_port_create(Scene *scene, const char *shader_folder, Report *report);
void gl_port_destroy(GlPort *port);

// Draws the scene as it now is, `seconds` after its time, and may return before the GPU is done. The first frame
// uploads the scene and compiles shaders; later ones do so only for what is new.
bool gl_port_draw(GlPort *port, double seconds, Report *report);

// Makes the next frame find its suns and draw its shadow maps anew.
void gl_port_forget(GlPort *port);

// The latest frame in °C, top row first: as an R32F texture, or copied to room for camera.width * camera.height values.
unsigned gl_port_texture(const GlPort *port);
void gl_port_read(const GlPort *port, float *temperatures);

// The shadow maps of which the latest frame could keep nothing from before.
size_t gl_port_shadow_maps_drawn(const GlPort *port);
