// A frame's way through the stages: see draw_frame.
#include "render/camera.h"

#include "sensor/scale_bar.h"

#include <string.h>

#define LIST_KERNELS(suffix, isa) [isa] = &KERNELS_##suffix,
static const Kernels *const KERNELS[ISA_COUNT] = {FOR_EACH_BACK_END(LIST_KERNELS)};

Camera *camera_create(Report *report)
{
    Camera *camera = memory_alloc(1, sizeof *camera, report);
    if (camera)
        frame_init(&camera->frame);
    return camera;
}

void camera_destroy(Camera *camera)
{
    if (!camera)
        return;
    frame_free(&camera->frame);
    for (int pane = 0; pane < MAX_PANES; pane++)
        small_targets_free(&camera->targets[pane]);
    id_claims_free(&camera->claims);
    readout_free(&camera->readout);
    smear_free(&camera->smear);
    enhancer_free(&camera->enhancer);
    damper_free(&camera->damper);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        ARRAY_FREE(camera->layers[layer]);
    ARRAY_FREE(camera->picture);
    ARRAY_FREE(camera->picks);
    memory_free(camera);
}

void camera_forget_frames(Camera *camera)
{
    history_forget(&camera->readout.detector.history);
    history_forget(&camera->damper.history);
}

bool camera_open_pane(Camera *camera, const Pane *pane, Report *report)
{
    Frame *frame = &camera->frame;
    const Shot *shot = &frame->shot;
    if (!frame_open_pane(frame, pane, report) ||
        !small_targets_begin(&camera->targets[camera_pane_index(camera)], frame, report))
        return false;
    camera->kernels = KERNELS[shot->options.isa];
    const View *view = &frame->shading.view;
    int tile_size = shot->options.tile_size ? shot->options.tile_size : bins_choose_tile_size(view, frame->threads);
    size_t jobs = (shot->world->scene->instances.count + INSTANCES_PER_JOB - 1) / INSTANCES_PER_JOB;
    profile_stage(frame->profile, STAGE_SET_UP, true);
    if (!bins_fill(&frame->bins, view, tile_size, frame->threads, jobs, camera->kernels->bin_instances, camera, report))
        return false;
    profile_stage(frame->profile, STAGE_BIN, false);
    return true;
}

bool camera_begin(Camera *camera, const Shot *shot, Report *report)
{
    return frame_begin(&camera->frame, shot, report) && camera_open_pane(camera, camera->frame.lens.panes, report);
}

static bool reserve_images(Camera *camera, Report *report)
{
    Frame *frame = &camera->frame;
    const RenderOptions *options = &frame->shot.options;
    size_t pixels = (size_t)frame->lens.width * (size_t)frame->lens.height;
    bool ids = options->ids || (options->depth && lens_resamples(&frame->lens)); // see id_claims.h
    const bool smears = shot_smears(&frame->shot);
    const bool wanted[LAYER_COUNT] = {true,
                                      options->depth || smears,
                                      ids || smears,
                                      options->surface_temperature,
                                      options->surface_kinds,
                                      options->normals,
                                      options->normals,
                                      options->normals,
                                      options->triangles};
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (wanted[layer] && !ARRAY_RESERVE(camera->layers[layer], pixels, report))
            return false;
        camera->images.layers[layer] = wanted[layer] ? camera->layers[layer].items : NULL;
    }
    frame->whole = camera->images;
    return ARRAY_RESERVE(camera->picture, pixels * (frame->shot.sensor->scientific_mode ? 3 : 1), report) &&
           (!enhancer_is_on(frame->shot.sensor) ||
            enhancer_reserve(&camera->enhancer, frame->lens.width, frame->lens.height, report)) &&
           damper_reserve(&camera->damper, frame->shot.sensor, report) &&
           (!frame->wants_radiance || readout_begin(&camera->readout, frame, report));
}

static bool draw_tiles(Camera *camera, Report *report)
{
    Frame *frame = &camera->frame;
    size_t tiles = bins_tile_count(&frame->bins);
    return (!frame->profile || ARRAY_RESIZE(frame->profile->tiles, tiles, report)) &&
           frame_run(frame, &frame->bins, tiles, camera->kernels->render_tile, camera, report);
}

static bool draw_small_targets(Camera *camera, Report *report)
{
    static const Bins WINDOWS = {.view.samples = MAX_SAMPLES, .tile_size = TARGET_WINDOW};
    SmallTargets *targets = &camera->targets[camera_pane_index(camera)];
    if (!small_targets_choose(targets, &camera->frame, report) ||
        (targets->chosen.count && !frame_run(&camera->frame, &WINDOWS, targets->chosen.count,
                                             camera->kernels->draw_small_target, camera, report)))
        return false;
    small_targets_erase(targets, &camera->frame);
    return true;
}

static void smear_motion(Camera *camera)
{
    const Frame *frame = &camera->frame;
    const size_t width = (size_t)frame->shading.view.width, height = (size_t)frame->shading.view.height;
    memcpy(camera->smear.sharp.items, frame->drawn.temperature, width * height * sizeof(float));
    parallel_for(frame->threads, height, camera->kernels->smear_row, camera);
}

static void turn_depth_to_range(void *context, size_t row, int worker)
{
    (void)worker;
    const Frame *frame = context;
    const Lens *lens = &frame->lens;
    float *depth = frame->drawn.depth + row * (size_t)lens->drawn_width;
    for (int x = 0; x < lens->drawn_width; x++)
        depth[x] *=
            (float)pane_stretch(lens, frame->pane, pane_place(lens, frame->pane, x, frame->pane->top + (int)row));
}

// Fills the open pane's rows of the drawn image.
static bool draw_pane(Camera *camera, Report *report)
{
    Frame *frame = &camera->frame;
    frame_aim_tiles(frame);
    if (!smear_plan(&camera->smear, frame, report) || !draw_tiles(camera, report))
        return false;
    if (!frame->wants_radiance)
        return true;
    if (!draw_small_targets(camera, report))
        return false;
    if (camera->smear.is_on)
        smear_motion(camera);
    if (frame->lens.is_fisheye && frame->drawn.depth)
        parallel_for(frame->threads, (size_t)frame->pane->height, turn_depth_to_range, frame);
    profile_stage(frame->profile, STAGE_SENSOR, false);
    return true;
}

// The first is open.
static bool draw_panes(Camera *camera, Report *report)
{
    const Lens *lens = &camera->frame.lens;
    bool ok = draw_pane(camera, report);
    for (int i = 1; ok && i < lens->pane_count; i++)
        ok = camera_open_pane(camera, &lens->panes[i], report) && draw_pane(camera, report);
    return ok;
}

// Leaves temperatures in the results, counted in the workers' histograms.
static bool read_out(Camera *camera, Exposure exposure, Report *report)
{
    Frame *frame = &camera->frame;
    if (!frame->wants_radiance) { // the tiles have done that, and the detector misses this frame
        history_forget(&camera->readout.detector.history);
        return true;
    }
    if (!id_claims_gather(&camera->claims, frame, camera->targets, report) ||
        !detector_prepare(&camera->readout.detector, frame->shot.sensor, &frame->planck, exposure, report))
        return false;
    parallel_for(frame->threads, (size_t)divide_up(exposure.height, BAND_ROWS), camera->kernels->read_band, camera);
    id_claims_serve(&camera->claims, frame, &camera->images);
    profile_stage(frame->profile, STAGE_SENSOR, false);
    return true;
}

// Leaves the workers' own empty.
static void gather_histograms(const Frame *frame, Histogram *sum)
{
    histogram_clear(sum);
    for (int i = 0; i < frame->threads; i++)
        histogram_merge(sum, &frame->workers.items[i]->histogram);
}

static void choose_gain(Camera *camera, Exposure exposure)
{
    const Frame *frame = &camera->frame;
    const Sensor *sensor = frame->shot.sensor;
    Histogram *histogram = &camera->histogram;
    gather_histograms(frame, histogram);
    Rect region = gain_region(sensor, exposure.width, exposure.height);
    if (sensor->autogain && (rect_width(region) < exposure.width || rect_height(region) < exposure.height)) {
        parallel_for(frame->threads, (size_t)rect_height(region), camera->kernels->count_region_row, camera);
        histogram = &camera->region_histogram;
        gather_histograms(frame, histogram);
    }
    GainCurve curve = gain_choose(sensor, histogram);
    gain_damp(&camera->damper, sensor, exposure, &curve);
    display_prepare_curve(&camera->display, sensor, &curve, exposure.number);
    profile_stage(frame->profile, STAGE_GAIN, true);
}

static void enhance_picture(Camera *camera, uint64_t frame_number)
{
    const Frame *frame = &camera->frame;
    Enhancer *enhancer = &camera->enhancer;
    enhancer_begin(enhancer, frame->shot.sensor, &camera->display, frame_number);
    parallel_for(frame->threads, (size_t)enhancer->rows, camera->kernels->survey_cells, camera);
    profile_stage(frame->profile, STAGE_DISPLAY, false);
    enhancer_weigh_cells(enhancer);
    profile_stage(frame->profile, STAGE_DISPLAY, true);
    parallel_for(frame->threads, (size_t)enhancer->rows, camera->kernels->enhance_cells, camera);
}

static void display_frame(Camera *camera)
{
    const Frame *frame = &camera->frame;
    const Display *display = &camera->display;
    int width = frame->lens.width, height = frame->lens.height;
    parallel_for(frame->threads, (size_t)divide_up(width * height, PIXELS_PER_JOB), camera->kernels->display_pixels,
                 camera);
    profile_stage(frame->profile, STAGE_DISPLAY, false);
    if (frame->shot.sensor->scale_bar)
        scale_bar_draw(display, camera->picture.items, width, height);
    profile_stage(frame->profile, STAGE_DISPLAY, true);

    camera->result = (bolo_frame){
        .width = width,
        .height = height,
        .channels = display->channels,
        .image = camera->picture.items,
        .temperature = camera->images.temperature,
        .depth = frame->shot.options.depth ? camera->images.depth : NULL,
        .ids = frame->shot.options.ids ? camera->images.ids : NULL,
        .black = display->black,
        .white = display->white,
        .surface_temperature = camera->images.surface_temperature,
        .levels = display->curve.is_bent ? display->curve.levels : NULL,
    };
    camera->result_histogram =
        (bolo_histogram){HISTOGRAM_BINS, HISTOGRAM_LOW, 1.0 / HISTOGRAM_BINS_PER_KELVIN, camera->histogram.counts};
    camera->has_result = true;
}

static bool draw_frame(Camera *camera, const Shot *shot, Report *report)
{
    if (!camera_begin(camera, shot, report))
        return false;
    camera->has_result = false;
    const Lens *lens = &camera->frame.lens;
    Exposure exposure = {lens->width, lens->height, shot->world->scene->first_frame + shot->options.frame_number,
                         shot->world->time};
    if (!reserve_images(camera, report) || !draw_panes(camera, report) || !read_out(camera, exposure, report))
        return false;
    choose_gain(camera, exposure);
    if (enhancer_is_on(shot->sensor))
        enhance_picture(camera, exposure.number);
    display_frame(camera);
    return true;
}

bool camera_render(Camera *camera, const Shot *shot, Report *report)
{
    camera->frame.profile = shot->options.profile;
    bool ok = draw_frame(camera, shot, report);
    camera->frame.profile = NULL;
    return ok;
}
