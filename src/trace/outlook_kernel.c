#include "raster/visibility_kernel.h"
#include "trace/outlook.h"
#include "trace/rays_kernel.h"
#include "trace/sky_survey.h"

Outlook per_isa(look_ahead)(const Solid *solid, const Vertex *point, double lift)
{
    const Vec3 position = vec3_from_floats(point->position), normal = vec3_from_floats(point->normal);
    Outlook outlook;
    for (int side = 0; side < 2; side++) {
        Ray ray;
        vec3_to_floats(vec3_scale(normal, side ? -1 : 1), ray.direction);
        vec3_to_floats(vec3_along(position, vec3_from_floats(ray.direction), lift), ray.origin);
        RayHit hit = {1e30F, .thing = NO_THING};
        with_isa(trace_solid)(solid, 0, &ray, true, &hit);
        outlook.open[side] = hit.thing == NO_THING ? UINT8_MAX : 0;
    }
    return outlook;
}

// ---- The sky --------------------------------------------------------------------------------------------------------

// Texels. A point is lifted off its surface by more than that can rise between it and its texel's centre.
static const float LIFT = 0.8F;

// From the mesh to a map that the model just fills: columns and rows from its middle, and the distance.
static Affine fit_map(const SkySurvey *survey, Vec3 direction)
{
    const Box *box = &survey->model->meshlets.box;
    const Vec3 extent = vec3_from_floats(box->extent);
    const Vec3 longest = MAT3_IDENTITY.row[extent.x >= extent.y && extent.x >= extent.z ? 0
                                           : extent.y >= extent.z                       ? 1
                                                                                        : 2];
    const Vec3 across = vec3_normalize(vec3_cross(direction, longest));
    Affine map = {{{across, vec3_cross(direction, across), vec3_scale(direction, -1)}}, .offset = {0}};
    for (int axis = 0; axis < 2; axis++)
        map.linear.row[axis] = vec3_scale(map.linear.row[axis],
                                          (0.5 * survey->side - 2) / vec3_dot(vec3_abs(map.linear.row[axis]), extent));
    map.offset = vec3_scale(mat3_apply(&map.linear, vec3_from_floats(box->centre)), -1);
    return map;
}

static void draw_map(const SkySurvey *survey, const DrawCall *draw, SkyWorker *worker, float *texels)
{
    const int side = survey->side;
    const View view = {.to_screen = MAT3_IDENTITY,
                       .orthographic = true,
                       .is_shadow = true,
                       .near = -1e30F,
                       .far = 1e30F,
                       .focal_length = 1,
                       .width = side,
                       .height = side,
                       .samples = 1};
    Tile *tile = &worker->tile;
    tile->view = &view;
    tile->width = tile->height = tile->size = MAX_TILE_SIZE;
    tile->depth_only = true;
    tile->nearness = worker->plane;
    for (tile->top = 0; tile->top < side; tile->top += MAX_TILE_SIZE) {
        for (tile->left = 0; tile->left < side; tile->left += MAX_TILE_SIZE) {
            per_isa(tile_clear)(tile);
            per_isa(draw_model)(tile, draw);
            per_isa(finish_patches)(tile);
            per_isa(tile_copy_to_image)(tile, tile->nearness, texels);
        }
    }
    tile->view = NULL;
}

// Draws the model from one direction, and sees which points lie under nothing.
void per_isa(look_down)(void *context, size_t number, int worker)
{
    const SkySurvey *survey = context;
    const Vec3 direction = survey->directions[number];
    const Affine map = fit_map(survey, direction);
    DrawCall placed = {.model = survey->model, .materials = survey->materials};
    affine_to_rows(&map, placed.to_screen);
    const DrawCall *draw = &placed; // C17 does not add const to a pointer to arrays
    float *texels = survey->texels + (size_t)worker * (size_t)(survey->side * survey->side);
    draw_map(survey, draw, &survey->workers[worker], texels);

    float toward[3], texel_edges[2][3];
    vec3_to_floats(direction, toward);
    for (int axis = 0; axis < 2; axis++)
        vec3_to_floats(vec3_scale(map.linear.row[axis], LIFT / vec3_dot(map.linear.row[axis], map.linear.row[axis])),
                       texel_edges[axis]);
    const float rounding = (float)(1e-4 * vec3_length(vec3_from_floats(survey->model->meshlets.box.extent)));
    const float middle = 0.5F * (float)survey->side, last = (float)(survey->side - 1);
    for (size_t first = 0; first < survey->room; first += LANES) {
        const SkyPoints *points = &survey->points[first / WIDE];
        const vfloat3 position = load_points(points->position, first % WIDE),
                      normal = load_points(points->normal, first % WIDE);
        const vfloat cosine = vf3_dot(normal, vf3_splat(toward));
        const vfloat lift = vf_abs(vf3_dot(normal, vf3_splat(texel_edges[0]))) +
                            vf_abs(vf3_dot(normal, vf3_splat(texel_edges[1]))) + rounding;
        const vfloat3 at = vf3_transform_point(draw->to_screen, vf3_fma(normal, vf_times_sign(lift, cosine), position));
        const vint texel = vf_truncate(vf_clamp(at.y + middle, 0, last)) * survey->side +
                           vf_truncate(vf_clamp(at.x + middle, 0, last));
        const vmask is_hidden = vf_less(-at.z, vf_from_bits(vi_gather((const uint32_t *)texels, texel)));
        uint32_t *bits = survey->open_bits + (size_t)worker * survey->room + first;
        vi_store(bits, vi_load(bits) | vi_select(is_hidden, vi_splat(0), vi_splat((int32_t)(1U << number))));
    }
}

// Each direction counts by its cosine.
void per_isa(sum_sky)(const SkySurvey *survey, Outlook *outlooks, size_t count)
{
    for (size_t first = 0; first < count; first += LANES) {
        const vfloat3 normal = load_points(survey->points[first / WIDE].normal, first % WIDE);
        vfloat whole[2] = {vf_splat(1e-6F), vf_splat(1e-6F)}, open[2] = {whole[0], whole[1]};
        vuint bits = (vuint)vi_splat(0);
        for (int worker = 0; worker < survey->worker_count; worker++)
            bits |= (vuint)vi_load(survey->open_bits + (size_t)worker * survey->room + first);
        for (int k = 0; k < survey->direction_count; k++) {
            float toward[3];
            vec3_to_floats(survey->directions[k], toward);
            const vfloat cosine = vf3_dot(normal, vf3_splat(toward)), is_open = vi_to_float((vint)(bits >> k & 1));
            for (int side = 0; side < 2; side++) {
                const vfloat weight = vf_max(side ? -cosine : cosine, vf_splat(0));
                whole[side] += weight;
                open[side] = vf_fma(weight, is_open, open[side]);
            }
        }
        uint8_t bytes[2][LANES];
        for (int side = 0; side < 2; side++)
            vi_store_bytes(bytes[side], vf_round(vf_clamp(open[side] / whole[side], 0, 1) * 255.0F));
        for (size_t lane = 0; lane < LANES && first + lane < count; lane++)
            outlooks[first + lane] = (Outlook){{bytes[0][lane], bytes[1][lane]}};
    }
}
