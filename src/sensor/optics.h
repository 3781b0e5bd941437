// Where a pixel looks: OpenCV's cameras, and the pinhole images that are drawn to serve them.
//
// Points are in pixels to the right of and below the centre of their image. Screen space is that of raster/view.h.
#pragma once

#include "base/memory.h"
#include "base/rect.h"
#include "sensor/distortion.h"

#include <math.h>
#include <string.h>

typedef struct Intrinsics {
    ImagePoint focal_length, principal_point;
} Intrinsics;

// Of a camera without a projection matrix.
Intrinsics camera_intrinsics(const CameraSpec *camera);

// Degrees across, before distortion; likewise.
double camera_field_of_view(const CameraSpec *camera);

bool camera_distorts(const CameraSpec *camera);

enum {
    MAX_PANES_ACROSS = 8,
    MAX_PANES = MAX_PANES_ACROSS * MAX_PANES_ACROSS,
    BLIND_SIDE = 4, // of the square that a fisheye's pixels beyond its rim show, in the drawn image's last rows
};

// A pinhole image that serves a part of the sensor. Only a fisheye needs more than one.
typedef struct Pane {
    Rect part;
    int top, height;          // its rows of the drawn image
    Mat3 turn, turn_back;     // between the camera's screen space and that of its pinhole turned toward the part
    ImagePoint centre, scale; // a place in that pinhole's image, less this and times this, is one in the pane
} Pane;

// Three images. The sensor's is width x height, and the fine one divides each of its pixels `fineness` times each way.
// The drawn one holds the panes, one below another; without distortion, it is the fine one. There is no padding, so
// bytes compare.
typedef struct Lens {
    int width, height, fineness;
    int drawn_width, drawn_height;
    int distorts, is_fisheye, pane_count;
    Intrinsics intrinsics; // these two only if it distorts
    Distortion distortion;
    double widest; // see fisheye_widest
    Pane panes[MAX_PANES];
} Lens;

// Refuses keys that do not go together, a distortion that folds over, and a drawn image that would be too large.
bool lens_plan(const CameraSpec *camera, Lens *lens, Report *report);

// Whether the drawn image is any other than the sensor's.
static inline bool lens_resamples(const Lens *lens)
{
    return lens->distorts || lens->fineness > 1;
}

static inline bool lens_equal(const Lens *a, const Lens *b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): a zero's sign only costs time
    return memcmp(a, b, sizeof *a) == 0;
}

// ---- Rays -----------------------------------------------------------------------------------------------------------

// Between the plane one unit ahead and pixels.
static inline ImagePoint intrinsics_apply(const Intrinsics *k, ImagePoint p)
{
    return (ImagePoint){p.x * k->focal_length.x + k->principal_point.x, p.y * k->focal_length.y + k->principal_point.y};
}

static inline ImagePoint intrinsics_undo(const Intrinsics *k, ImagePoint p)
{
    return (ImagePoint){(p.x - k->principal_point.x) / k->focal_length.x,
                        (p.y - k->principal_point.y) / k->focal_length.y};
}

// From axes with x right, y down and z ahead to screen space.
static inline Mat3 intrinsics_matrix(const Intrinsics *k)
{
    return (Mat3){
        {{k->focal_length.x, 0, k->principal_point.x}, {0, k->focal_length.y, k->principal_point.y}, {0, 0, 1}}};
}

// For a lens that distorts and is no fisheye: the point one unit ahead that a place shows. False past a fold.
bool lens_unbend(const Lens *lens, ImagePoint on_sensor, ImagePoint *ideal);

// What a place shows at a depth of 1, in the camera's screen space. A fisheye's depth is range.
Vec3 lens_ray(const Lens *lens, ImagePoint on_sensor);

// Where a point of the camera's screen space lands, which may be off the sensor. False if the lens cannot take it.
bool lens_image(const Lens *lens, Vec3 point, ImagePoint *on_sensor);

// lens_ray for a place in a pane.
Vec3 pane_ray(const Lens *lens, const Pane *pane, ImagePoint drawn);

// What a distance along the pane's axis is multiplied by to give the depth there.
double pane_stretch(const Lens *lens, const Pane *pane, ImagePoint drawn);

// From a pane to the sensor, with the derivatives along x and y. False where the lens shows nothing.
bool lens_project(const Lens *lens, const Pane *pane, ImagePoint drawn, ImagePoint *on_sensor, ImagePoint *along_x,
                  ImagePoint *along_y);

// ---- Pixels ---------------------------------------------------------------------------------------------------------

// The one that holds a row of the drawn image. NULL for those of the blind square.
const Pane *lens_pane_at(const Lens *lens, int row);

// The centre of a pixel of the drawn image, as a place in its pane.
static inline ImagePoint pane_place(const Lens *lens, const Pane *pane, int column, int row)
{
    return (ImagePoint){column + 0.5 * (1 - lens->drawn_width), row - pane->top + 0.5 * (1 - pane->height)};
}

// The drawn pixel that gives a pixel of the sensor its depth and id.
void lens_nearest(const Lens *lens, int *x, int *y);

// The fine column or row at the middle of one of the sensor's, or just past it.
static inline int lens_middle(const Lens *lens, int index)
{
    return index * lens->fineness + lens->fineness / 2;
}

// lens_source of each fine pixel. All zero is an empty one.
typedef struct LensMap {
    Lens lens; // that it was made for
    ARRAY(float) columns, rows;
} LensMap;

// Costs nothing for a lens that does not distort, or the one that it has.
bool lens_map_update(LensMap *map, const Lens *lens, int threads, Report *report);

// lens_nearest from the lens's map, as an index into the drawn image.
static inline size_t lens_map_nearest(const LensMap *map, const Lens *lens, int x, int y)
{
    size_t fine = (size_t)lens_middle(lens, y) * (size_t)(lens->width * lens->fineness) + (size_t)lens_middle(lens, x);
    if (!lens->distorts)
        return fine;
    return (size_t)rintf(map->rows.items[fine]) * (size_t)lens->drawn_width + (size_t)rintf(map->columns.items[fine]);
}
