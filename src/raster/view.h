// A camera as the rasterizer sees it.
//
// Screen space is (x, y, d). d is the distance along the optical axis. x / d and y / d are pixels to the right of and
// below the image's centre; in an orthographic view x and y themselves are.
#pragma once

#include "base/linear.h"
#include "base/rect.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    GUARD_BAND = 1 << 14, // pixels from the centre; twice what the largest image needs
    MAX_SAMPLES = 4,
    SLIVER_WIDTH = SUBPIXELS, // a triangle no wider than this may fall between all samples
};

typedef struct View {
    Vec3 eye;
    Mat3 to_screen;               // from world offsets to the eye
    bool orthographic, is_shadow; // the second for a shadow map
    float near, far;
    double focal_length; // pixels for a metre that is 1 m away, or at any distance in an orthographic view
    int width, height, samples;
    // For inspect/ alone:
    int reach;            // subpixels by which a GPU's edges may be off; in a shadow map, by which slivers are widened
    bool mirrors_samples; // their pattern is upside down
} View;

// What the depth buffer holds. It grows toward the eye and is linear across the screen, and a float keeps it to a few
// parts in ten million of the distance: a millimetre at 5 km.
static inline float view_nearness(const View *view, float distance)
{
    return view->orthographic ? -distance : 1 / distance;
}

// The metres that one pixel spans at `distance`.
static inline double view_pixel_size(const View *view, double distance)
{
    return (view->orthographic ? 1 : distance) / view->focal_length;
}

// The distance to a point in the image's corner over its distance along the axis.
static inline double view_corner_stretch(const View *view)
{
    double tangent_squared = 0.25 * ((double)view->width * view->width + (double)view->height * view->height) /
                             (view->focal_length * view->focal_length);
    return view->orthographic ? 1 : sqrt(1 + tangent_squared);
}

// How much finer shadow texels are made for a wide lens, which magnifies toward its edges.
static inline double view_magnification(const View *view)
{
    return max_double(view_corner_stretch(view) / 1.25, 1);
}

// Grass casts only into shadow maps with at least 32 texels to a metre.
static inline bool view_gets_tuft_shadows(const View *view)
{
    return view->focal_length >= 32;
}

// Rounds a map to floats, a row of four for each coordinate.
static inline void affine_to_rows(const Affine *map, float rows[3][4])
{
    const double offset[3] = {map->offset.x, map->offset.y, map->offset.z};
    for (int i = 0; i < 3; i++) {
        vec3_to_floats(map->linear.row[i], rows[i]);
        rows[i][3] = (float)offset[i];
    }
}

static inline Affine affine_from_rows(const float rows[3][4])
{
    return (Affine){{{vec3_from_floats(rows[0]), vec3_from_floats(rows[1]), vec3_from_floats(rows[2])}},
                    {rows[0][3], rows[1][3], rows[2][3]}};
}

// Positions stay doubles until they are relative to the eye, so that far from the origin nothing jitters.
static inline Affine view_to_screen(const View *view, const Affine *to_world)
{
    return (Affine){mat3_mul(&view->to_screen, &to_world->linear),
                    mat3_apply(&view->to_screen, vec3_sub(to_world->offset, view->eye))};
}

static inline void view_place(const View *view, const Affine *to_world, float to_screen[3][4])
{
    const Affine map = view_to_screen(view, to_world);
    affine_to_rows(&map, to_screen);
}
