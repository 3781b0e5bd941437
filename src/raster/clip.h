// Clipping to the near plane and the guard band.
#pragma once

#include "raster/view.h"

#include <stdint.h>

typedef struct ScreenVertex {
    int32_t x, y; // subpixels from the image's centre
    float nearness;
    bool is_outside; // of the near plane or the guard band, so that the rest means nothing
} ScreenVertex;

// Vertices are flagged this far out, a little inside the planes that cut. So rounding can never make the clipper cut
// an edge that a neighbouring triangle draws whole.
enum { CLIP_FLAG_DISTANCE = GUARD_BAND - 16, MAX_CLIPPED_VERTICES = 16 };

// Cuts a triangle, given both in screen space and projected, to a convex polygon, and returns its vertex count.
// Triangles that share an edge get the very same points on it.
int clip_triangle(const View *view, const Vec3 corners[3], const ScreenVertex projected[3],
                  ScreenVertex polygon[MAX_CLIPPED_VERTICES]);
