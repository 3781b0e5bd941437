// The extremes of coverage, interpolation, filtering and shadows that raster/leeway.h allows: the hooks that the
// kernels call while an envelope is drawn.
#include "inspect/inspect.h"
#include "shade/pixels_kernel.h"
#include "shade/shaders_kernel.h"

#include <stdlib.h>

// ---- Coverage and interpolation -------------------------------------------------------------------------------------

void per_isa(drop_peeled)(const Leeway *leeway, uint32_t order, SampleQueue *queue)
{
    int kept = 0;
    for (int i = 0; i < queue->count; i++) {
        const PeeledSample *last = &leeway->peeled[queue->offset[i]];
        bool later = order != last->order ? order > last->order : (queue->triangle[i] & INT32_MAX) > last->triangle;
        queue->offset[kept] = queue->offset[i];
        queue->triangle[kept] = queue->triangle[i];
        queue->nearness[kept] = queue->nearness[i];
        kept += queue->nearness[i] < last->nearness || (queue->nearness[i] == last->nearness && later);
    }
    queue->count = kept;
}

// A GPU takes a derivative as the step to the next pixel, on one side or the other. Near the triangle's horizon that is
// this many times the slope, where `change` is the share by which the nearness grows in a pixel. A lesser factor is
// within LEEWAY_MIP_FACTOR.
static vfloat step_over_slope(Leeway *leeway, Doubt doubt, vfloat change)
{
    const int direction = leeway_direction(leeway, doubt);
    if (!direction)
        return vf_splat(1);
    const vfloat factor = 1.0F / vf_max(vf_abs(1.0F + (direction > 0 ? change : -change)), vf_splat(1e-3F));
    return vf_select(vf_less(vf_abs(change), vf_splat(0.2F)), vf_splat(1),
                     abs(direction) == leeway_pixel_steps(leeway) ? factor : vf_sqrt(factor));
}

Barycentrics per_isa(locate_loosely)(Leeway *leeway, Pick pick, PixelCentres pixels)
{
    float reach = leeway_direction(leeway, DOUBT_EXTENSION) > 0 ? 1e4F : ATTRIBUTE_REACH;
    Barycentrics own = locate_pixels(pick, pixels, reach);
    // Outside a triangle, its corners' errors are levered.
    vfloat lever = vf_abs(own.second) + vf_abs(own.third) + vf_abs(1.0F - own.second - own.third);
    lever = vf_min(lever, vf_splat(LEEWAY_LEVER));
    PixelCentres moved = {pixels.x + lever * leeway_pixels(leeway, DOUBT_PIXEL_X),
                          pixels.y + lever * leeway_pixels(leeway, DOUBT_PIXEL_Y)};
    Barycentrics at = locate_pixels(pick, moved, reach);
    const vfloat3 whole = pick_vector(pick, COLUMN_WHOLE);
    const vfloat across = step_over_slope(leeway, DOUBT_PIXEL_X, whole.x / plane_at(whole, pixels)),
                 down = step_over_slope(leeway, DOUBT_PIXEL_Y, whole.y / plane_at(whole, pixels));
    at.second_dx *= across, at.third_dx *= across;
    at.second_dy *= down, at.third_dy *= down;
    return at;
}

void per_isa(shift_ground)(const Shading *shading, int count, GroundPoints *ground)
{
    float reach =
        shading->view.samples > 1 ? 0.5F * SUBPIXELS / (float)shading->leeway->subpixels : 1; // to any of the samples
    float x = reach * leeway_pixels(shading->leeway, DOUBT_PIXEL_X),
          y = reach * leeway_pixels(shading->leeway, DOUBT_PIXEL_Y);
    for (int i = 0; i < count; i++) {
        ground->points.position[i].x += ground->east_dx[i] * x + ground->east_dy[i] * y;
        ground->points.position[i].y += ground->north_dx[i] * x + ground->north_dy[i] * y;
    }
}

// ---- Filtering ------------------------------------------------------------------------------------------------------

// The largest difference between the endpoints of the BC1 blocks around a point, in one level and channel.
static float endpoint_gap(const Image *image, int level, float u, float v, int channel)
{
    static const int SHIFT[3] = {11, 5, 0}, LARGEST[3] = {31, 63, 31};
    int size[2] = {mip_side(image->width, level), mip_side(image->height, level)}, gap = 0;
    for (int corner = 0; corner < 4; corner++) {
        int x = ((int)(u * (float)size[0] + 0.5F) + size[0] - corner % 2) % size[0];
        int y = ((int)(v * (float)size[1] + 0.5F) + size[1] - corner / 2) % size[1];
        uint16_t ends[2];
        memcpy(ends, image->bc1_blocks[level] + (size_t)8 * (size_t)(y / 4 * divide_up(size[0], 4) + x / 4),
               sizeof ends);
        int difference =
            (ends[0] >> SHIFT[channel] & LARGEST[channel]) - (ends[1] >> SHIFT[channel] & LARGEST[channel]);
        gap = max_int(gap, max_int(difference, -difference));
    }
    return (float)gap / (float)LARGEST[channel];
}

// How far a channel's value may be off, wherever the filter's taps fall.
static vfloat value_leeway(const Texture *texture, int channel, const TextureCoordinates *at)
{
    const TextureRecipe *recipe = &texture->recipe;
    bool is_luminance = recipe->kind == TEXTURE_LUMINANCE || (recipe->albedo && channel == 3);
    const Image *image = recipe->albedo && channel == 3 ? recipe->albedo : recipe->source.image;
    float base = image && image->bits == 8 ? LEEWAY_TEXEL_VALUE : LEEWAY_FINE_TEXEL_VALUE;
    if (!image || !image->bc1_blocks[0] || recipe->kind == TEXTURE_OPACITY || (channel == 3 && !is_luminance))
        return vf_splat(base);

    float u[LANES], v[LANES], leeway[LANES], steepest_decoding = is_luminance ? 2.3F : 1;
    int32_t levels[LANES];
    vf_store(u, wrap_coordinate(at->u, recipe->source.wrap_u));
    vf_store(v, wrap_coordinate(at->v, recipe->source.wrap_v));
    vi_store(levels, footprint_level(texture, find_footprint(texture, at)) >> WEIGHT_BITS);
    for (int lane = 0; lane < LANES; lane++) {
        double gap = 0;
        for (int level = levels[lane] - 1; level <= levels[lane] + 2; level++)
            for (int c = is_luminance ? 0 : channel; c <= (is_luminance ? 2 : channel); c++)
                gap = max_double(gap,
                                 endpoint_gap(image, clamp_int(level, 0, image->level_count - 1), u[lane], v[lane], c));
        leeway[lane] = base + (LEEWAY_BC1_VALUE + LEEWAY_BC1_SHARE * (float)gap) * steepest_decoding;
    }
    return vf_load(leeway);
}

// In texels: the shortest derivative by which a GPU may choose the level. It may take a derivative's larger component
// for its length, but no less. So only a footprint that is turned or stretched has all the play on this side.
static vfloat least_derivative(const Texture *texture, const TextureCoordinates *at)
{
    float width = (float)texture->width, height = (float)texture->height;
    vfloat across = vf_max(vf_abs(at->du_dx) * width, vf_abs(at->dv_dx) * height);
    vfloat down = vf_max(vf_abs(at->du_dy) * width, vf_abs(at->dv_dy) * height);
    return vf_max(vf_sqrt(find_footprint(texture, at)) / LEEWAY_MIP_FACTOR, vf_min(across, down) / LEEWAY_MIP_BLEND);
}

// The result is piecewise linear in the level, so its extremes are at the ends of the range or at the whole level
// between them. Each is tried at the four corners of where the weights may put the point.
enum { LEVEL_TRIALS = 3, TRIALS = 4 * LEVEL_TRIALS };

static TextureCoordinates trial_coordinates(const Texture *texture, const TextureCoordinates *at, int trial)
{
    vint whole_level = (footprint_level(texture, find_footprint(texture, at)) + WEIGHT_ONE / 2) >> WEIGHT_BITS & 15;
    vfloat texels = vi_to_float(vi_splat(1) << whole_level);
    vfloat texel_u = texels / (float)texture->width, texel_v = texels / (float)texture->height;
    vfloat least = least_derivative(texture, at);
    const vfloat derivatives[LEVEL_TRIALS] = {vf_max(texels, least),
                                              vf_sqrt(find_footprint(texture, at)) * LEEWAY_MIP_FACTOR, least};
    return (TextureCoordinates){at->u + texel_u * (trial & 1 ? LEEWAY_TEXEL_POSITION : -LEEWAY_TEXEL_POSITION),
                                at->v + texel_v * (trial & 2 ? LEEWAY_TEXEL_POSITION : -LEEWAY_TEXEL_POSITION),
                                .du_dx = derivatives[trial / 4] / (float)texture->width};
}

void per_isa(sample_extremes)(Leeway *leeway, Doubt doubt, const Texture *texture,
                              const TextureCoordinates *coordinates, int count, vfloat out[][BATCH])
{
    for (int channel = 0; channel < texture->channels; channel++) {
        float direction = (float)leeway_direction(leeway, doubt + (Doubt)channel);
        for (int trial = 0; trial < TRIALS && direction != 0; trial++) {
            TextureCoordinates tried[BATCH];
            vfloat values[4][BATCH];
            int i = 0;
            do
                tried[i] = trial_coordinates(texture, &coordinates[i], trial);
            while (++i < count);
            per_isa(sample_texture)(texture, tried, count, values);
            for (i = 0; i < count; i++)
                out[channel][i] = vf_max(out[channel][i] * direction, values[channel][i] * direction) * direction;
        }
        for (int i = 0; i < count && direction != 0; i++)
            out[channel][i] =
                vf_clamp(out[channel][i] + direction * value_leeway(texture, channel, &coordinates[i]), 0, 1);
    }
}

// ---- Shadows --------------------------------------------------------------------------------------------------------

static const double COARSEST_TEXEL = LEEWAY_SHADOW_PIXELS / 2; // pixels

// The receivers, moved across the sun's rays while staying in their planes, and lifted off them. All in pixels.
static void move_receivers(const Shadows *shadows, int map, const Receivers *receivers, int count, Vec3 move,
                           Receivers *moved)
{
    const float(*axes)[4] = shadows->maps[map].to_light;
    float aside[3];
    vec3_to_floats(
        vec3_add(vec3_scale(vec3_from_floats(axes[0]), move.x), vec3_scale(vec3_from_floats(axes[1]), move.y)), aside);
    vfloat3 sun = vf3_splat(axes[2]);
    for (int i = 0; i < count; i++) {
        vfloat3 normal = receivers->normal[i];
        vfloat slide = -vf3_dot(normal, vf3_splat(aside)) / vf_max(vf3_dot(normal, sun), vf_splat(0.02F));
        vfloat3 step = vf3_fma(normal, vf_splat((float)move.z), vf3_fma(sun, slide, vf3_splat(aside)));
        moved->position[i] = vf3_fma(step, pixel_sizes(shadows->view, receivers->position[i]), receivers->position[i]);
    }
}

// A bit for each wanted lane that has a shadow, or sunlight, within LEEWAY_SHADOW_PIXELS.
static void find_shadow_edges(Shadows *shadows, ShadowWorker *worker, int map, const Receivers *receivers,
                              const unsigned wanted[BATCH], int count, unsigned dark[BATCH], unsigned lit[BATCH])
{
    enum { STEPS = 3, SIDE = 2 * STEPS + 1 }; // close enough that the filters' taps leave no texel out
    const double step = LEEWAY_SHADOW_PIXELS / (STEPS + 0.5);
    Receivers moved = *receivers;
    unsigned open[BATCH] = {0}; // the lanes that have not yet met both
    for (int i = 0; i < count; i++) {
        dark[i] = lit[i] = 0;
        open[i] = wanted[i];
    }
    // Our own map. One with every sliver. A coarser one, with other levels of detail. And our own with the points
    // lifted, as another renderer's bias may.
    static const struct {
        int radius, stride, level_bias;
        double lift;
    } ROUNDS[] = {
        {STEPS, 1, 0, 0}, {STEPS - 1, 1, 0, 0}, {STEPS - 1, 2, 1, 0}, {STEPS, STEPS, 0, LEEWAY_SHADOW_PIXELS}};
    for (int trial = 0; trial < (int)COUNT_OF(ROUNDS) * SIDE * SIDE; trial++) {
        int x = trial % SIDE - STEPS, y = trial / SIDE % SIDE - STEPS, round = trial / (SIDE * SIDE);
        if (max_int(abs(x), abs(y)) > ROUNDS[round].radius || x % ROUNDS[round].stride || y % ROUNDS[round].stride)
            continue;
        moved.level_bias = ROUNDS[round].level_bias;
        moved.sees_gaps = round == 0;
        moved.sees_slivers = round == 1;
        move_receivers(shadows, map, receivers, count, (Vec3){x * step, y * step, ROUNDS[round].lift}, &moved);
        vfloat occlusion[BATCH];
        per_isa(find_occlusion)(shadows, worker, map, &moved, open, count, occlusion);
        unsigned any_open = 0;
        for (int i = 0; i < count; i++) {
            dark[i] |= open[i] & vm_bits(vf_less(occlusion[i], vf_splat(1)));
            lit[i] |= open[i] & vm_bits(vf_less(vf_splat(0), occlusion[i]));
            any_open |= open[i] &= ~(dark[i] & lit[i]);
        }
        if (!any_open)
            return;
    }
}

// Coarse texels may miss what is thinner than they are, or double it. So the mean over a texel's width counts only from
// a half up, or up to a half.
static void blur_occlusion(const Shading *shading, int map, const Receivers *receivers, const unsigned wanted[BATCH],
                           int count, bool brightest, vfloat occlusion[BATCH])
{
    enum { TAPS = 9 };
    const double step = 0.4 * COARSEST_TEXEL;
    Receivers moved = *receivers;
    for (int i = 0; i < count; i++)
        occlusion[i] = vf_splat(brightest ? 0 : -1);
    for (int tap = 0; tap < TAPS; tap++) {
        const int x = tap % 3 - 1, y = tap / 3 - 1;
        vfloat tapped[BATCH];
        move_receivers(shading->shadows, map, receivers, count, (Vec3){x * step, y * step, 0}, &moved);
        per_isa(find_occlusion)(shading->shadows, shading->shadow_worker, map, &moved, wanted, count, tapped);
        for (int i = 0; i < count; i++)
            occlusion[i] += tapped[i] * (2.0F / TAPS);
    }
}

// The brightest or darkest of that, and of the other maps of find_shadow_edges.
static void bound_occlusion(const Shading *shading, int map, const Receivers *receivers, const unsigned wanted[BATCH],
                            int count, bool brightest, vfloat occlusion[BATCH])
{
    blur_occlusion(shading, map, receivers, wanted, count, brightest, occlusion);
    Receivers moved = *receivers;
    for (int trial = 0; trial < 3; trial++) {
        vfloat tried[BATCH];
        moved.level_bias = trial == 0;
        moved.sees_gaps = trial == 1 && brightest;
        moved.sees_slivers = trial == 1 && !brightest;
        move_receivers(shading->shadows, map, receivers, count, (Vec3){0, 0, trial == 2 ? COARSEST_TEXEL : 0}, &moved);
        per_isa(find_occlusion)(shading->shadows, shading->shadow_worker, map, &moved, wanted, count, tried);
        for (int i = 0; i < count; i++)
            occlusion[i] = brightest ? vf_max(occlusion[i], tried[i]) : vf_min(occlusion[i], tried[i]);
    }
}

// We shade the ground amid the samples that see it. Only if it is one plane across the pixel does a GPU shade it there.
static bool is_shaded_in_one_place(const Tile *tile, int own)
{
    if (tile->view->samples == 1 || tile->surface[own] != GROUND_SURFACE)
        return true;
    float nearness[MAX_SAMPLES];
    for (int sample = 0; sample < MAX_SAMPLES; sample++) {
        const int offset = TILE_OTHER_SAMPLE(tile, own, sample);
        if (!same_fragment(tile, own, offset))
            return false;
        nearness[sample] = tile->nearness[offset];
    }
    const float bend = (nearness[0] + nearness[3]) - (nearness[1] + nearness[2]); // each pair lies about the centre
    return fabsf(bend) * tile->view->focal_length < (tile->view->orthographic ? 1 : nearness[0]);
}

// The lanes of which a region can be sure. Where the sun grazes a surface, one texel may decide a whole region. Where
// the view does, snapping moves the point by more than a pixel's size.
static vmask find_settled(const Shading *shading, int map, const Receivers *receivers, const Batch *batch, int i)
{
    const float least_sun = 0.05F, least_view = (float)shading->leeway->subpixels / SUBPIXELS;
    const float(*rows)[4] = shading->to_ray;
    const vfloat3 normal = receivers->normal[i], sun = vf3_splat(shading->shadows->maps[map].to_light[2]);
    const vfloat3 ray =
        shading->view.orthographic ? vf3_splat((float[]){rows[0][2], rows[1][2], rows[2][2]}) : receivers->position[i];
    unsigned settled = vm_bits(vf_less(vf_splat(least_sun), vf3_dot(normal, sun))) &
                       vm_bits(vf_less(vf3_safe_length(ray) * least_view, vf_abs(vf3_dot(normal, ray))));
    for (int lane = 0; lane < LANES; lane++)
        if (!is_shaded_in_one_place(shading->leeway->hindsight->tile, (int)batch->place[i][lane]))
            settled &= ~(1U << lane);
    return vm_from_bits(settled);
}

static void find_shade_of_picture(const Shading *shading, int map, const Receivers *receivers,
                                  const unsigned wanted[BATCH], const Batch *batch, vfloat occlusion[BATCH])
{
    const Shade shade = shading->leeway->hindsight->shade;
    const bool is_bound = shade == SHADE_LEAST || shade == SHADE_MOST, brightest = shade <= SHADE_LEAST;
    const vfloat extreme = vf_splat(brightest ? 1 : 0);
    if (is_bound)
        bound_occlusion(shading, map, receivers, wanted, batch->count, brightest, occlusion);
    for (int i = 0; i < batch->count; i++)
        occlusion[i] =
            is_bound ? vf_select(find_settled(shading, map, receivers, batch, i), vf_clamp(occlusion[i], 0, 1), extreme)
                     : extreme;
}

void per_isa(find_extreme_shade)(const Shading *shading, int map, const Receivers *receivers,
                                 const unsigned wanted[BATCH], const Batch *batch, vfloat occlusion[BATCH])
{
    ShadowEdges *edges = shading->leeway->hindsight->edges;
    if (!edges) {
        find_shade_of_picture(shading, map, receivers, wanted, batch, occlusion);
        return;
    }
    unsigned unknown[BATCH] = {0}, dark[BATCH] = {0}, lit[BATCH] = {0}, any_unknown = 0, bit = 1U << map;
    for (int i = 0; i < batch->count; i++) {
        FOR_EACH_LANE (lane, wanted[i])
            unknown[i] |= (unsigned)!(edges[batch->place[i][lane]].known & bit) << lane;
        any_unknown |= unknown[i];
    }
    if (any_unknown)
        find_shadow_edges(shading->shadows, shading->shadow_worker, map, receivers, unknown, batch->count, dark, lit);
    bool brightest = leeway_direction(shading->leeway, DOUBT_SHADOW) > 0;
    for (int i = 0; i < batch->count; i++) {
        unsigned shaded = 0;
        FOR_EACH_LANE (lane, wanted[i]) {
            ShadowEdges *sample = &edges[batch->place[i][lane]];
            sample->known |= (uint8_t)bit;
            sample->dark |= (uint8_t)((dark[i] >> lane & 1) << map);
            sample->lit |= (uint8_t)((lit[i] >> lane & 1) << map);
            shaded |= (unsigned)(brightest ? !(sample->lit & bit) : !!(sample->dark & bit)) << lane;
        }
        occlusion[i] = vf_select(vm_from_bits(shaded), vf_splat(0), vf_splat(1));
    }
}
