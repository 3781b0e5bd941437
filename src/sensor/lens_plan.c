// Lays out the panes that cover what a lens sees.
#include "base/limits.h"
#include "sensor/optics.h"
#include "sensor/optics_blur.h"

enum {
    BORDER_STEPS = 16, // along each side of a part, when its field is surveyed
    BORDER_PLACES = 4 * (BORDER_STEPS + 1),
    MARGIN = 3, // drawn pixels around the field, for the filter and for what bulges between the steps
};

#define DISTORTION_KEYS "sensor.k1 to k6, p1 and p2"

// The box around some places of a pinhole's image.
typedef struct Field {
    ImagePoint low, high;
} Field;

static const Field NO_FIELD = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void field_add(Field *field, ImagePoint place)
{
    field->low = (ImagePoint){min_double(field->low.x, place.x), min_double(field->low.y, place.y)};
    field->high = (ImagePoint){max_double(field->high.x, place.x), max_double(field->high.y, place.y)};
}

// At shares of its width and height.
static ImagePoint place_in(const Lens *lens, Rect part, double across, double down)
{
    return (ImagePoint){part.left + across * rect_width(part) - 0.5 * lens->width,
                        part.top + down * rect_height(part) - 0.5 * lens->height};
}

static ImagePoint border_place(const Lens *lens, Rect part, int index)
{
    const int side = index / (BORDER_STEPS + 1);
    const double along = (double)(index % (BORDER_STEPS + 1)) / BORDER_STEPS, across = side % 2;
    return side < 2 ? place_in(lens, part, along, across) : place_in(lens, part, across, along);
}

static bool check_side(const Lens *lens, double side, Report *report)
{
    return side <= LIMIT_IMAGE_SIDE ||
           FAIL(report, BOLO_ERROR_LIMIT, "with %s, the image to draw is %.0f pixels long, past the limit of %d",
                lens->is_fisheye ? "a fisheye and supersampling"
                : lens->distorts ? DISTORTION_KEYS " and supersampling"
                                 : "sensor.supersampling",
                side, LIMIT_IMAGE_SIDE);
}

// Below the others, and large enough for `field`. The caller gives its part, turn and scale.
static bool add_pane(Lens *lens, Pane pane, Field field, double margin, Report *report)
{
    const double width = ceil((field.high.x - field.low.x) * pane.scale.x) + 2 * margin;
    const double height = ceil((field.high.y - field.low.y) * pane.scale.y) + 2 * margin;
    if (!check_side(lens, max_double(width, lens->drawn_height + height), report))
        return false;
    pane.top = lens->drawn_height;
    pane.height = (int)height;
    pane.turn_back = mat3_inverse(&pane.turn);
    pane.centre = (ImagePoint){(field.low.x + field.high.x) / 2, (field.low.y + field.high.y) / 2};
    lens->panes[lens->pane_count++] = pane;
    lens->drawn_width = max_int(lens->drawn_width, (int)width);
    lens->drawn_height += pane.height;
    return true;
}

// ---- One pane -------------------------------------------------------------------------------------------------------

static bool plan_plain(Lens *lens, Report *report)
{
    const Pane pane = {
        {0, 0, lens->width, lens->height}, .turn = MAT3_IDENTITY, .scale = {lens->fineness, lens->fineness}};
    return add_pane(lens, pane, (Field){place_in(lens, pane.part, 0, 0), place_in(lens, pane.part, 1, 1)}, 0, report);
}

// It is nowhere coarser than the fine image.
static bool plan_distorted(Lens *lens, Report *report)
{
    Pane pane = {{0, 0, lens->width, lens->height}, .turn = MAT3_IDENTITY};
    Field field = NO_FIELD;
    ImagePoint most = {1, 1};
    for (int i = 0; i < BORDER_PLACES; i++) {
        ImagePoint border = border_place(lens, pane.part, i), ideal;
        if (!lens_unbend(lens, border, &ideal) || !is_clear_up_to(&lens->distortion, ideal, &most))
            return FAIL(report, BOLO_ERROR_INPUT,
                        "the distortion of " DISTORTION_KEYS " folds over before it reaches pixel (%d, %d); check "
                        "them against the focal length and the size of the image",
                        clamp_int((int)(border.x + 0.5 * lens->width), 0, lens->width - 1),
                        clamp_int((int)(border.y + 0.5 * lens->height), 0, lens->height - 1));
        field_add(&field, intrinsics_apply(&lens->intrinsics, ideal));
    }
    pane.scale = (ImagePoint){most.x * lens->fineness, most.y * lens->fineness};
    return add_pane(lens, pane, field, MARGIN, report);
}

// ---- A fisheye's grid -----------------------------------------------------------------------------------------------

static const double MOST_MAGNIFIED = 2; // toward straight behind, a fisheye stretches without end

static Bearing bearing_at(const Lens *lens, ImagePoint on_sensor)
{
    return fisheye_unbend(&lens->distortion, lens->widest, intrinsics_undo(&lens->intrinsics, on_sensor));
}

// The pixels of the box around the rim.
static Rect find_lit_pixels(const Lens *lens)
{
    const double rim = fisheye_radius(&lens->distortion, lens->widest), x = 0.5 * lens->width, y = 0.5 * lens->height;
    const ImagePoint low = intrinsics_apply(&lens->intrinsics, (ImagePoint){-rim, -rim});
    const ImagePoint high = intrinsics_apply(&lens->intrinsics, (ImagePoint){rim, rim});
    return (Rect){(int)clamp_double(low.x + x, 0, lens->width), (int)clamp_double(low.y + y, 0, lens->height),
                  (int)clamp_double(high.x + x + 1, 0, lens->width),
                  (int)clamp_double(high.y + y + 1, 0, lens->height)};
}

static bool is_lit(const Lens *lens, Rect part)
{
    const ImagePoint low = place_in(lens, part, 0, 0), high = place_in(lens, part, 1, 1),
                     axis = lens->intrinsics.principal_point;
    const ImagePoint nearest = {clamp_double(axis.x, low.x, high.x), clamp_double(axis.y, low.y, high.y)};
    return !rect_is_empty(part) && bearing_at(lens, nearest).angle < lens->widest;
}

// Turns a pane toward its part, and finds the field of that and `spill` more pixels. False if any ray of those makes a
// smaller cosine with the pane's axis than `least_cosine`.
static bool survey_part(const Lens *lens, Pane *pane, int spill, double least_cosine, Field *field)
{
    const Bearing middle = bearing_at(lens, place_in(lens, pane->part, 0.5, 0.5));
    const Mat3 axes = bearing_axes(middle), to_screen = intrinsics_matrix(&lens->intrinsics);
    const Mat3 from_screen = mat3_inverse(&to_screen), turned = mat3_mul(&axes, &from_screen);
    double most = fisheye_magnification(&lens->distortion, middle.angle);
    *field = NO_FIELD;
    for (int i = 0; i < BORDER_PLACES; i++) {
        const Bearing bearing = bearing_at(lens, border_place(lens, rect_inset(pane->part, -spill, -spill), i));
        const Vec3 ray = mat3_apply(&axes, bearing_axes(bearing).row[2]);
        if (ray.z < least_cosine)
            return false;
        field_add(field, intrinsics_apply(&lens->intrinsics, (ImagePoint){ray.x / ray.z, ray.y / ray.z}));
        most =
            max_double(most, fisheye_magnification(&lens->distortion, bearing.angle) * ray.z); // as a pinhole's grows
    }
    pane->turn = mat3_mul(&to_screen, &turned);
    pane->scale.x = pane->scale.y = min_double(most, MOST_MAGNIFIED) * lens->fineness;
    return true;
}

// With `across` panes along the longer side. Leaves none if they would be too wide.
static bool try_grid(Lens *lens, int across, int spill, Report *report)
{
    // A wider pinhole spends most of its pixels at its edges.
    const double least_cosine = across < MAX_PANES_ACROSS ? 0.6 : 0.2;
    const Rect lit = find_lit_pixels(lens);
    const ImagePoint focal_length = lens->intrinsics.focal_length;
    const double aspect = rect_width(lit) * focal_length.y / (rect_height(lit) * focal_length.x);
    const int columns = (int)ceil(across * min_double(aspect, 1)), rows = (int)ceil(across / max_double(aspect, 1));
    for (int i = 0; i < columns * rows; i++) {
        const int column = i % columns, row = i / columns, width = rect_width(lit), height = rect_height(lit);
        Pane pane = {.part = {lit.left + column * width / columns, lit.top + row * height / rows,
                              lit.left + (column + 1) * width / columns, lit.top + (row + 1) * height / rows}};
        Field field;
        if (!is_lit(lens, pane.part))
            continue;
        if (!survey_part(lens, &pane, spill, least_cosine, &field)) {
            lens->pane_count = lens->drawn_width = lens->drawn_height = 0;
            return true;
        }
        const int longest = max_int(rect_width(pane.part), rect_height(pane.part)) * lens->fineness;
        if (!add_pane(lens, pane, field, MARGIN + (longest >> 8), report))
            return false;
    }
    return true;
}

// Panes overlap by what a small target's light spills into the next.
static bool plan_fisheye(Lens *lens, double blur, Report *report)
{
    const Distortion *d = &lens->distortion;
    if (d->p1 != 0 || d->p2 != 0 || d->k5 != 0 || d->k6 != 0)
        return FAIL(report, BOLO_ERROR_INPUT, "a fisheye takes sensor.k1 to k4, and not k5, k6, p1 or p2");
    lens->widest = fisheye_widest(d);
    const bool has_light = is_lit(lens, (Rect){0, 0, lens->width, lens->height});
    for (int across = 1; has_light && !lens->pane_count && across <= MAX_PANES_ACROSS; across++)
        if (!try_grid(lens, across, min_int(blur_reach(blur), min_int(lens->width, lens->height) / 32), report))
            return false;
    lens->drawn_height += BLIND_SIDE;
    return lens->pane_count || FAIL(report, BOLO_ERROR_INPUT,
                                    "the fisheye's picture %s; check sensor.k1 to k4, cx, cy and the focal length "
                                    "against the size of the image",
                                    has_light ? "is crowded into too few pixels" : "misses the sensor");
}

bool lens_plan(const CameraSpec *camera, Lens *lens, Report *report)
{
    const Optics *optics = &camera->optics;
    *lens = (Lens){camera->width, camera->height, max_int(optics->supersampling, 1),
                   .distorts = camera_distorts(camera), .is_fisheye = optics->fisheye};
    if (!check_side(lens, (double)max_int(lens->width, lens->height) * lens->fineness, report))
        return false;
    if (!lens->distorts)
        return plan_plain(lens, report);
    if (camera->lens == LENS_PROJECTION_MATRIX)
        return FAIL(report, BOLO_ERROR_INPUT, "%s need sensor.fx or camera.fov in place of camera.projection_matrix",
                    lens->is_fisheye ? "sensor.fisheye and its coefficients" : DISTORTION_KEYS);
    lens->intrinsics = camera_intrinsics(camera);
    lens->distortion = optics->distortion;
    return lens->is_fisheye ? plan_fisheye(lens, optics->blur, report) : plan_distorted(lens, report);
}
