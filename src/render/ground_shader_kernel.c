// The shader for the terrain. A pixel's position comes from its depth, and all else from maps, so nothing that it shows
// changes with the level of detail.
#include "render/ground_shader_kernel.h"

#include "render/cover_kernel.h"
#include "render/envelope_kernel.h"
#include "render/shade_kernel.h"
#include "thermal/classic_kernel.h"

// With four samples, the middle of those that see this fragment: the pixel's centre, if all do.
SIMD_INLINE vfloat centre_of_samples(const Tile *tile, const ShadeJob *job, Pixels *pixels)
{
    if (tile->view->samples == 1)
        return vf_load(tile->nearness + job->offset);
    vfloat count = vf_splat(0), nearness = count, x = count, y = count;
    UNROLL
    for (int sample = 0; sample < MAX_SAMPLES; sample++) {
        int offset = tile_offset(tile, sample, job->x, job->y);
        vmask same = same_fragment(tile, job->offset, offset);
        count = vf_select(same, count + 1.0F, count);
        nearness = vf_select(same, nearness + vf_load(tile->nearness + offset), nearness);
        x = vf_select(same, x + (float)SAMPLE_SIXTEENTHS[sample][0] / 16, x);
        y = vf_select(same, y + (float)SAMPLE_SIXTEENTHS[sample][1] / 16, y);
    }
    vfloat share = 1.0F / count;
    *pixels = (Pixels){vf_fma(x, share, pixels->x), vf_fma(y, share, pixels->y)};
    return nearness * share;
}

// `spread` is what a pixel offset is multiplied by in screen space.
static void find_positions(const Frame *frame, const Tile *tile, const Batch *batch, GroundPixels *ground,
                           vfloat spread[BATCH])
{
    for (int i = 0; i < batch->count; i++) {
        const ShadeJob *job = batch->jobs[i];
        Pixels pixels = batch->pixels[i];
        vfloat nearness = centre_of_samples(tile, job, &pixels);
        // Lanes that show something else are put at the eye, where the maps are in cache and no road is to be found
        // twice.
        vfloat distance =
            vf_select(vm_from_bits(job->lanes), frame->view.orthographic ? -nearness : 1.0F / nearness, vf_splat(0));
        if (ground->leeway && ground->leeway->ground_sample) {
            distance = per_isa(distance_to_centre)(frame, tile, job, distance);
            pixels = batch->pixels[i];
        }
        spread[i] = frame->view.orthographic ? vf_splat(1) : distance;
        ground->points.position[i] = vf3_transform_direction(
            frame->from_screen, (vfloat3){pixels.x * spread[i], pixels.y * spread[i], distance});
    }
}

static void find_normals(const Frame *frame, int count, GroundPixels *ground)
{
    Receivers *points = &ground->points;
    if (!frame->terrain->normals.texture) {
        for (int i = 0; i < count; i++)
            points->normal[i] = (vfloat3){vf_splat(0), vf_splat(0), vf_splat(1)};
        return;
    }
    vfloat size[BATCH], stored[2][BATCH];
    int i = 0;
    do
        size[i] = pixel_sizes(&frame->view, points->position[i]);
    while (++i < count);
    per_isa(sample_terrain_map)(frame, ground->leeway, DOUBT_NORMAL_MAP_0, &frame->terrain->normals, points->position,
                                size, count, stored);
    for (i = 0; i < count; i++) {
        vfloat x = 2.0F * stored[0][i] - 1.0F, y = 2.0F * stored[1][i] - 1.0F;
        points->normal[i] = (vfloat3){x, y, vf_sqrt(vf_max(1.0F - vf_fma(x, x, y * y), vf_splat(0)))};
    }
}

// A step of one pixel moves the ray sideways, and the point then slides along the ray back onto its tangent plane.
static void find_footprints(const Frame *frame, const vfloat spread[BATCH], int count, GroundPixels *ground)
{
    const float(*m)[4] = frame->from_screen;
    const float right[3] = {m[0][0], m[1][0], m[2][0]}, down[3] = {m[0][1], m[1][1], m[2][1]};
    const float ahead[3] = {m[0][2], m[1][2], m[2][2]};
    for (int i = 0; i < count; i++) {
        vfloat3 normal = ground->points.normal[i];
        vfloat3 ray = frame->view.orthographic ? vf3_splat(ahead) : ground->points.position[i];
        vfloat least = 1e-3F * (vf_abs(ray.x) + vf_abs(ray.y)) + 1e-12F;
        vfloat inverse = 1.0F / vf_max(vf_abs(vf3_dot(normal, ray)), least);
        vfloat slide_x = vf3_dot(normal, vf3_splat(right)) * inverse,
               slide_y = vf3_dot(normal, vf3_splat(down)) * inverse;
        ground->east_dx[i] = vf_fma(ray.x, slide_x, vf_splat(right[0])) * spread[i];
        ground->north_dx[i] = vf_fma(ray.y, slide_x, vf_splat(right[1])) * spread[i];
        ground->east_dy[i] = vf_fma(ray.x, slide_y, vf_splat(down[0])) * spread[i];
        ground->north_dy[i] = vf_fma(ray.y, slide_y, vf_splat(down[1])) * spread[i];
    }
}

static void shift_points(const Frame *frame, int count, GroundPixels *ground)
{
    float reach = frame->view.samples > 1 ? 0.5F * SUBPIXELS / LEEWAY_SUBPIXELS : 1; // to any of the samples
    float x = reach * leeway_pixels(ground->leeway, DOUBT_PIXEL_X),
          y = reach * leeway_pixels(ground->leeway, DOUBT_PIXEL_Y);
    for (int i = 0; i < count; i++) {
        ground->points.position[i].x += ground->east_dx[i] * x + ground->east_dy[i] * y;
        ground->points.position[i].y += ground->north_dx[i] * x + ground->north_dy[i] * y;
    }
    find_normals(frame, count, ground);
}

// Adds dirt or road to the temperatures, by its weight. Returns whether it asked for `forest_coef`, which is found on
// first use.
static bool add_cover(const Frame *frame, Worker *worker, SurfaceKind surface, const GroundPixels *ground,
                      const vfloat weight[BATCH], vfloat forest_coef[BATCH], bool has_forest_coef, Batch *batch)
{
    const Climate *climate = &frame->climate;
    const Sun *sun = frame_sun(frame, finish_sun_lag(climate->constants, &(Finish){.surface = surface}));
    float base = (float)finish_base_temperature(climate, &(Finish){.surface = surface});
    unsigned wanted[BATCH] = {0}, any = 0;
    Notes *notes = worker->notes;
    Term terms = surface == SURFACE_ROAD ? TERM_ROAD_WEIGHT - TERM_DIRT_WEIGHT : 0; // added to those of dirt
    for (int i = 0; i < batch->count; i++) {
        any |= wanted[i] = batch->jobs[i]->lanes & vm_bits(vf_less(vf_splat(0), weight[i]));
        NOTE(notes, TERM_DIRT_WEIGHT + terms, i, weight[i]);
    }
    if (notes)
        notes->lanes = wanted;
    bool sunny = any && sun->light.attenuation > 0;
    const Receivers *points = &ground->points;
    vfloat occlusion[BATCH];
    if (sunny)
        per_isa(find_shade)(frame, worker, sun, points, points->normal, wanted, batch, occlusion);
    if (sunny && !has_forest_coef)
        per_isa(find_forest_coef)(frame, ground->leeway, points->position, batch->count, forest_coef);
    float max_sun = (float)ground_max_sun(climate, surface);
    for (int i = 0; i < batch->count; i++) {
        vfloat temperature = vf_splat(base);
        if (sunny) {
            vfloat sunlight = classic_sunlight(&sun->light, points->normal[i], occlusion[i]);
            temperature = classic_ground(base, max_sun, sunlight, forest_coef[i]);
            NOTE(notes, TERM_DIRT_OCCLUSION + terms, i, occlusion[i]);
            NOTE(notes, TERM_DIRT_SUNLIGHT + terms, i, sunlight);
            NOTE(notes, TERM_FOREST_COEF, i, forest_coef[i]);
            NOTE(notes, TERM_SUN, i, notes->terms[TERM_SUN][i] + weight[i] * (temperature - base));
        }
        NOTE(notes, TERM_DIRT_TEMPERATURE + terms, i, temperature);
        batch->temperature[i] = vf_fma(weight[i], temperature, batch->temperature[i]);
    }
    if (notes)
        notes->lanes = NULL;
    return has_forest_coef || sunny;
}

void per_isa(shade_ground)(const Frame *frame, Worker *worker, uint32_t job)
{
    const Terrain *terrain = frame->terrain;
    float grass = (float)finish_base_temperature(&frame->climate, &(Finish){.surface = SURFACE_GRASS});
    float water = (float)finish_base_temperature(&frame->climate, &(Finish){.surface = SURFACE_WATER});
    Notes *notes = worker->notes;
    GroundPixels ground;
    ground.leeway = worker->tile.leeway;
    // Camera and shadow map each have their own level of detail, and floats round the corners of a large node.
    bool hilly = terrain->normals.texture;
    receivers_init(&ground.points, hilly ? 0.8F : 0.1F,
                   hilly ? (float)(4e-7 * PATCH_CELLS * (terrain->cell[0] + terrain->cell[1])) : 0);
    Batch batch;
    while (next_batch(worker, &job, &batch)) {
        vfloat spread[BATCH], weights[4][BATCH], dirt[BATCH], forest_coef[BATCH];
        find_positions(frame, &worker->tile, &batch, &ground, spread);
        find_normals(frame, batch.count, &ground);
        if (terrain->cover.texture || terrain->roads.piece_count || ground.leeway)
            find_footprints(frame, spread, batch.count, &ground);
        if (ground.leeway)
            shift_points(frame, batch.count, &ground);
        per_isa(find_cover)(frame, &ground, batch.count, weights);
        const vfloat *road = weights[COVER_CHANNEL_ROAD];
        int i = 0;
        do {
            vfloat grassy = weights[COVER_CHANNEL_GRASS][i], wet = weights[COVER_CHANNEL_WATER][i];
            dirt[i] = vf_max(1.0F - road[i] - grassy - wet, vf_splat(0));
            batch.temperature[i] =
                vf_fma(grassy, vf_splat(grass), wet * water) + 0.0F; // never -0, which a weight of 0 could change
            note_normal(notes, i, ground.points.normal[i]);
            NOTE(notes, TERM_GRASS_WEIGHT, i, grassy);
            NOTE(notes, TERM_GRASS_TEMPERATURE, i, vf_splat(grass));
            NOTE(notes, TERM_WATER_WEIGHT, i, wet);
            NOTE(notes, TERM_WATER_TEMPERATURE, i, vf_splat(water));
            NOTE(notes, TERM_SUN, i, vf_splat(0));
        } while (++i < batch.count);
        bool has_forest_coef = add_cover(frame, worker, SURFACE_DIRT, &ground, dirt, forest_coef, false, &batch);
        add_cover(frame, worker, SURFACE_ROAD, &ground, road, forest_coef, has_forest_coef, &batch);
        store_batch(worker, &batch);
    }
}
