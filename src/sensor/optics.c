#include "sensor/optics.h"

#include "base/maths.h"
#include "base/parallel.h"

Intrinsics camera_intrinsics(const CameraSpec *camera)
{
    const Optics *optics = &camera->optics;
    double from_fov = optics->fisheye
                          ? camera->width / (camera->fov * PI / 180)
                          : 0.5 * camera->width * cos_degrees(camera->fov / 2) / sin_degrees(camera->fov / 2);
    ImagePoint given = {optics->fx > 0 ? optics->fx : optics->fy, optics->fy > 0 ? optics->fy : optics->fx};
    return (Intrinsics){camera->lens == LENS_FOCAL_LENGTH ? given : (ImagePoint){from_fov, from_fov},
                        {optics->has_cx ? optics->cx - 0.5 * (camera->width - 1) : 0,
                         optics->has_cy ? optics->cy - 0.5 * (camera->height - 1) : 0}};
}

double camera_field_of_view(const CameraSpec *camera)
{
    if (camera->lens != LENS_FOCAL_LENGTH)
        return camera->fov;
    const double focal_length = camera_intrinsics(camera).focal_length.x;
    return camera->optics.fisheye ? camera->width / focal_length * 180 / PI
                                  : 2 * atan2_degrees(0.5 * camera->width, focal_length);
}

bool camera_distorts(const CameraSpec *camera)
{
    const Distortion *d = &camera->optics.distortion;
    return camera->optics.fisheye || d->k1 != 0 || d->k2 != 0 || d->k3 != 0 || d->p1 != 0 || d->p2 != 0 ||
           distortion_is_rational(d);
}

// ---- Rays -----------------------------------------------------------------------------------------------------------

bool lens_unbend(const Lens *lens, ImagePoint on_sensor, ImagePoint *ideal)
{
    const Intrinsics *k = &lens->intrinsics;
    return unbend(&lens->distortion, intrinsics_undo(k, on_sensor),
                  1e-5 / max_double(k->focal_length.x, k->focal_length.y), ideal);
}

Vec3 lens_ray(const Lens *lens, ImagePoint on_sensor)
{
    const Intrinsics *k = &lens->intrinsics;
    if (lens->is_fisheye) {
        const Mat3 to_screen = intrinsics_matrix(k);
        return mat3_apply(
            &to_screen,
            bearing_axes(fisheye_unbend(&lens->distortion, lens->widest, intrinsics_undo(k, on_sensor))).row[2]);
    }
    ImagePoint place = on_sensor;
    if (lens->distorts) {
        lens_unbend(lens, on_sensor, &place); // past a fold, which is outside the image, this is as near as it gets
        place = intrinsics_apply(k, place);
    }
    return (Vec3){place.x, place.y, 1};
}

// Undoes intrinsics_matrix.
static Vec3 from_screen(const Intrinsics *k, Vec3 point)
{
    return (Vec3){(point.x - k->principal_point.x * point.z) / k->focal_length.x,
                  (point.y - k->principal_point.y * point.z) / k->focal_length.y, point.z};
}

bool lens_image(const Lens *lens, Vec3 point, ImagePoint *on_sensor)
{
    const Intrinsics *k = &lens->intrinsics;
    if (lens->is_fisheye) {
        *on_sensor = intrinsics_apply(k, fisheye_bend(&lens->distortion, from_screen(k, point)));
        return true;
    }
    if (!(point.z > 0))
        return false;
    *on_sensor = (ImagePoint){point.x / point.z, point.y / point.z};
    if (!lens->distorts)
        return true;
    const Bent bent = bend(&lens->distortion, intrinsics_undo(k, *on_sensor));
    *on_sensor = intrinsics_apply(k, bent.place);
    return !is_folded(&bent);
}

// In the screen space of the pane's turned pinhole, one unit ahead.
static Vec3 turned_point(const Pane *pane, ImagePoint drawn)
{
    return (Vec3){drawn.x / pane->scale.x + pane->centre.x, drawn.y / pane->scale.y + pane->centre.y, 1};
}

double pane_stretch(const Lens *lens, const Pane *pane, ImagePoint drawn)
{
    return lens->is_fisheye ? vec3_length(from_screen(&lens->intrinsics, turned_point(pane, drawn))) : 1;
}

Vec3 pane_ray(const Lens *lens, const Pane *pane, ImagePoint drawn)
{
    const Vec3 point = turned_point(pane, drawn);
    return lens->is_fisheye ? vec3_scale(mat3_apply(&pane->turn_back, point), 1 / pane_stretch(lens, pane, drawn))
                            : point;
}

static void project_fisheye(const Lens *lens, const Pane *pane, ImagePoint drawn, ImagePoint *on_sensor,
                            ImagePoint *along_x, ImagePoint *along_y)
{
    const double STEP = 1.0 / 1024;
    ImagePoint right, down;
    lens_image(lens, pane_ray(lens, pane, drawn), on_sensor);
    lens_image(lens, pane_ray(lens, pane, (ImagePoint){drawn.x + STEP, drawn.y}), &right);
    lens_image(lens, pane_ray(lens, pane, (ImagePoint){drawn.x, drawn.y + STEP}), &down);
    *along_x = (ImagePoint){(right.x - on_sensor->x) / STEP, (right.y - on_sensor->y) / STEP};
    *along_y = (ImagePoint){(down.x - on_sensor->x) / STEP, (down.y - on_sensor->y) / STEP};
}

bool lens_project(const Lens *lens, const Pane *pane, ImagePoint drawn, ImagePoint *on_sensor, ImagePoint *along_x,
                  ImagePoint *along_y)
{
    const Intrinsics *k = &lens->intrinsics;
    if (lens->is_fisheye) {
        project_fisheye(lens, pane, drawn, on_sensor, along_x, along_y);
        return from_screen(k, pane_ray(lens, pane, drawn)).z > cos_degrees(lens->widest * 180 / PI);
    }
    const Vec3 point = turned_point(pane, drawn);
    ImagePoint scale = pane->scale, most = {1, 1};
    *on_sensor = (ImagePoint){point.x, point.y};
    *along_x = (ImagePoint){1 / scale.x, 0};
    *along_y = (ImagePoint){0, 1 / scale.y};
    if (!lens->distorts)
        return true;
    ImagePoint ideal = intrinsics_undo(k, *on_sensor);
    Bent bent = bend(&lens->distortion, ideal);
    double aspect = k->focal_length.y / k->focal_length.x;
    *on_sensor = intrinsics_apply(k, bent.place);
    *along_x = (ImagePoint){bent.xx / scale.x, bent.xy * aspect / scale.x};
    *along_y = (ImagePoint){bent.xy / aspect / scale.y, bent.yy / scale.y};
    return is_clear_up_to(&lens->distortion, ideal, &most);
}

// ---- Pixels ---------------------------------------------------------------------------------------------------------

const Pane *lens_pane_at(const Lens *lens, int row)
{
    for (const Pane *pane = lens->panes; pane < lens->panes + lens->pane_count; pane++)
        if (row < pane->top + pane->height)
            return pane;
    return NULL;
}

// NULL beyond a fisheye's rim.
static const Pane *pane_serving(const Lens *lens, ImagePoint on_sensor)
{
    if (!lens->is_fisheye)
        return lens->panes;
    const ImagePoint point = intrinsics_undo(&lens->intrinsics, on_sensor);
    if (sqrt(point.x * point.x + point.y * point.y) > fisheye_radius(&lens->distortion, lens->widest))
        return NULL;
    for (const Pane *pane = lens->panes; pane < lens->panes + lens->pane_count; pane++)
        if (rect_holds(pane->part, (int)(on_sensor.x + 0.5 * lens->width), (int)(on_sensor.y + 0.5 * lens->height)))
            return pane;
    return NULL;
}

// The column and row of the drawn image, with centres on whole numbers, that a pixel of the fine image shows. They
// leave room for a cubic filter.
static void lens_source(const Lens *lens, int fine_x, int fine_y, float *column, float *row)
{
    const ImagePoint on_sensor = {(fine_x + 0.5) / lens->fineness - 0.5 * lens->width,
                                  (fine_y + 0.5) / lens->fineness - 0.5 * lens->height};
    const Pane *pane = pane_serving(lens, on_sensor);
    if (!pane) {
        *column = 1;
        *row = (float)(lens->drawn_height - BLIND_SIDE + 1);
        return;
    }
    const Vec3 turned = mat3_apply(&pane->turn, lens_ray(lens, on_sensor));
    double x = (turned.x / turned.z - pane->centre.x) * pane->scale.x + 0.5 * (lens->drawn_width - 1);
    double y = (turned.y / turned.z - pane->centre.y) * pane->scale.y + 0.5 * (pane->height - 1);
    *column = (float)clamp_double(x, 1, lens->drawn_width - 2.01);
    *row = (float)(pane->top + clamp_double(y, 1, pane->height - 2.01));
}

void lens_nearest(const Lens *lens, int *x, int *y)
{
    *x = lens_middle(lens, *x);
    *y = lens_middle(lens, *y);
    if (!lens->distorts)
        return;
    float column, row;
    lens_source(lens, *x, *y, &column, &row);
    *x = (int)rintf(column);
    *y = (int)rintf(row);
}

static void map_row(void *context, size_t row, int worker)
{
    (void)worker;
    const LensMap *map = context;
    int width = map->lens.width * map->lens.fineness;
    float *columns = map->columns.items + row * (size_t)width, *rows = map->rows.items + row * (size_t)width;
    for (int x = 0; x < width; x++)
        lens_source(&map->lens, x, (int)row, columns + x, rows + x);
}

bool lens_map_update(LensMap *map, const Lens *lens, int threads, Report *report)
{
    if (!lens->distorts || lens_equal(lens, &map->lens))
        return true;
    size_t rows = (size_t)lens->height * (size_t)lens->fineness;
    size_t pixels = rows * (size_t)lens->width * (size_t)lens->fineness;
    if (!ARRAY_RESERVE(map->columns, pixels, report) || !ARRAY_RESERVE(map->rows, pixels, report))
        return false;
    map->lens = *lens;
    parallel_for(threads, rows, map_row, map);
    return true;
}
