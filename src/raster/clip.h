// Clipping to the near plane and the guard band.
#pragma once

#include "raster/view.h"

#include <stdint.h>

// A vertex on the screen: one 16-byte record.
typedef struct ScreenVertex {
    int32_t x, y; // subpixels from the image's centre
    float nearness;
    int32_t outside; // ClipFlags
} ScreenVertex;

typedef enum ClipFlags { CLIP_NEAR = 1, CLIP_GUARD_BAND = 2 } ClipFlags;

// Vertices are flagged this far out, a little inside the planes that cut. So rounding can never make the clipper cut
// an edge that a neighbouring triangle draws whole.
enum { CLIP_FLAG_DISTANCE = GUARD_BAND - 16, MAX_CLIPPED_VERTICES = 16 };

// Cuts a triangle, given both in screen space and projected, to a convex polygon, and returns its vertex count,
// which is 0 if it lies beside the pixels in `window`.
// Triangles that share an edge get the very same points on it.
int clip_triangle(const View *view, Rect window, const Vec3 corners[3], const ScreenVertex projected[3],
                  ScreenVertex polygon[MAX_CLIPPED_VERTICES]);
