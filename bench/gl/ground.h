// The terrain's maps and roads on the GPU. Its triangles change with the view, and are in a DrawList.
#pragma once

#include "land/terrain.h"
#include "programs.h"

// All zero is none.
typedef struct Ground {
    const Terrain *terrain; // an owner
    unsigned features;
    bool cover_has_road; // apart from the polylines
    GLuint textures[UNIT_COUNT - UNIT_FOREST], road_buffers[3];
} Ground;

// Replaces what `ground` holds. `terrain` may be NULL.
bool ground_upload(Ground *ground, const Terrain *terrain, Report *report);

// Binds the textures, and `Ground` of inputs.glsl in the buffer *block. `eye` is in the world.
void ground_bind(const Ground *ground, Vec3 eye, GLuint *block);

// Whether any road may show between two corners in the terrain's frame.
bool ground_has_road(const Ground *ground, Vec3 low, Vec3 high);
