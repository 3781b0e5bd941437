// Where one sun's shadow maps have to lie. Level k has texels of 2^k metres, and serves where that is 1 to 2 pixels.
#pragma once

#include "draw_list.h"

enum {
    CASCADE_LEVELS = 32,
    FINEST_LEVEL = -14,
    MAX_TEXELS = 8192, // along any axis, depth included; past that, texels grow. DEPTH_TEXELS in shadow.glsl
};

// The receivers that one level serves.
typedef struct Slice {
    bool is_used;
    Vec3 low, high;   // from the eye
    double near, far; // along the optical axis
} Slice;

// A box on the light's axes, which is fixed in the world.
typedef struct Cascade {
    int level;
    Vec3 centre, extent; // metres along those axes
    double texel;        // 0 for no cascade
} Cascade;

// Slice i is for level FINEST_LEVEL + i.
void slice_receivers(const DrawList *camera, int sun, Slice slices[CASCADE_LEVELS]);

// The least cascade for a slice. `axes` are unit rows, the last toward the sun.
Cascade cascade_fit(const View *camera, const Slice *slice, int level, const Mat3 *axes);

// With a share of its size to spare on each side, and on the grid of its texels so that shadows do not crawl.
Cascade cascade_padded(const Cascade *cascade, double share);

bool cascade_holds(const Cascade *cascade, const Cascade *wanted);
// The texels that a box in the world may cast into; and the cascade that is only those texels of it.
Rect cascade_window(const Cascade *cascade, const Mat3 *axes, const Bounds *bounds);
Cascade cascade_part(const Cascade *cascade, Rect window);

View cascade_view(const Cascade *cascade, const Mat3 *axes);
