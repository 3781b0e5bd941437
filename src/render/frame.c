#include "render/frame.h"

#include "base/invariants.h"
#include "render/viewpoint.h"
#include "sensor/detector.h"

void frame_init(Frame *frame)
{
    shadows_init(&frame->shadows);
    frame->spare_surfaces = 64;
}

void frame_free(Frame *frame)
{
    for (size_t i = 0; i < frame->workers.count; i++) {
        ShadedTile *shaded = &frame->workers.items[i]->shaded;
        tile_free(&shaded->tile);
        ARRAY_FREE(shaded->values);
        ARRAY_FREE(shaded->jobs);
        ARRAY_FREE(shaded->lists);
        ARRAY_FREE(frame->workers.items[i]->bench);
        memory_free(frame->workers.items[i]);
    }
    ARRAY_FREE(frame->workers);
    ARRAY_FREE(frame->lens_map.columns);
    ARRAY_FREE(frame->lens_map.rows);
    meadow_free(&frame->meadow);
    vicinity_free(&frame->vicinity);
    shadows_free(&frame->shadows);
    bins_free(&frame->bins);
}

bool camera_wants_radiance(const CameraSpec *spec, const Sensor *sensor)
{
    return camera_distorts(spec) || spec->optics.blur > 0 || spec->optics.supersampling > 1 || detector_is_on(sensor);
}

bool frame_begin(Frame *frame, const Shot *shot, Report *report)
{
    const World *world = shot->world;
    frame->shot = *shot;
    frame->threads = parallel_thread_count(shot->options.threads);
    if (!camera_view(shot->spec, world->scene, world->time, &frame->view, report) ||
        !lens_plan(shot->spec, &frame->lens, report) ||
        !world_scenery(world, &frame->meadow, frame->view.eye, frame->threads, &frame->scenery, report))
        return false;
    frame->wants_radiance = camera_wants_radiance(shot->spec, shot->sensor);
    if (world_is_physical(world) || frame->wants_radiance)
        planck_prepare(&frame->planck, shot->sensor->band);
    if (world_is_physical(world))
        surroundings_update(&frame->surroundings, &frame->planck, world->climate.environment, &world->balances.weather,
                            environment_seconds(world->climate.environment, world->time), world->ground_all_around,
                            frame->scenery.terrain != NULL);
    frame->shading = (Shading){world,
                               frame->scenery.terrain,
                               &frame->planck,
                               &frame->surroundings,
                               &frame->vicinity,
                               .shadows = &frame->shadows};
    return true;
}

bool frame_open_pane(Frame *frame, const Pane *pane, Report *report)
{
    const World *world = frame->shot.world;
    const View view = view_to_draw(&frame->view, &frame->lens, pane);
    frame->pane = pane;
    shading_set_view(&frame->shading, &view);
    return (!world_is_physical(world) || vicinity_lay_out(&frame->vicinity, world, &view, &frame->planck, report)) &&
           shadows_begin_frame(&frame->shadows, world, &frame->scenery, &frame->shading.view, frame->lens.pane_count,
                               report);
}

void frame_aim_tiles(Frame *frame)
{
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        uint32_t *pixels = frame->whole.layers[layer];
        frame->drawn.layers[layer] = pixels ? pixels + frame_pane_offset(frame) : NULL;
    }
}

static bool reserve_workers(Frame *frame, const Bins *bins, Report *report)
{
    size_t threads = (size_t)frame->threads;
    if (!ARRAY_RESERVE(frame->workers, threads, report))
        return false;
    for (; frame->workers.count < threads; frame->workers.count++) {
        frame->workers.items[frame->workers.count] = memory_alloc(1, sizeof(Worker), report);
        if (!frame->workers.items[frame->workers.count])
            return false;
    }
    size_t most_entries = bins_most_entries(bins), most_surfaces = most_entries + frame->spare_surfaces;
    size_t samples = bins_tile_samples(bins);
    for (size_t i = 0; i < threads; i++) {
        Worker *worker = frame->workers.items[i];
        histogram_clear(&worker->histogram);
        worker->shadows.is_timed = frame->profile != NULL;
        ShadedTile *shaded = &worker->shaded;
        if (!tile_reserve(&shaded->tile, bins, most_entries, most_surfaces, report) ||
            !ARRAY_RESERVE(shaded->values, samples, report) || !ARRAY_RESERVE(shaded->jobs, samples + 1, report) ||
            !ARRAY_RESERVE(shaded->lists, most_surfaces, report) ||
            !ARRAY_RESERVE(worker->bench, world_is_physical(frame->shot.world) ? 2 * BENCH_BYTES : 0, report))
            return false;
    }
    return true;
}

// Workers never allocate. If they run out of room, which a steady frame does not, there is more and they start again.
bool frame_run(Frame *frame, const Bins *bins, size_t count, ParallelJob *job, void *context, Report *report)
{
    for (;;) {
        if (!reserve_workers(frame, bins, report))
            return false;
        FrameProfile *tile_profile = bins == &frame->bins ? frame->profile : NULL;
        profile_stage(tile_profile, STAGE_BIN, true);
        parallel_for(frame->threads, count, job, context);
        profile_tiles(tile_profile);
        if (ASSERTIONS)
            shadows_validate(&frame->shadows);
        bool out_of_surfaces = false;
        for (int i = 0; i < frame->threads; i++)
            out_of_surfaces |= frame->workers.items[i]->shaded.tile.out_of_surfaces;
        if (!out_of_surfaces && !frame->shadows.out_of_pages)
            return true;
        if (out_of_surfaces)
            frame->spare_surfaces *= 4;
        if (frame->shadows.out_of_pages && !shadows_grow(&frame->shadows, report))
            return false;
    }
}
