#include "render/render.h"

#include "base/parallel.h"
#include "render/camera.h"
#include "render/frame.h"
#include "sensor/scale_bar.h"

#include <stdlib.h>

struct Pipeline {
    Frame frame;
    ARRAY(float) temperature;
    ARRAY(uint8_t) image;
    ARRAY(float) depth;
    ARRAY(bolo_id) ids;
    Histogram histogram;
    bool has_result;
    bolo_frame result;
    bolo_histogram result_histogram;
};

#define LIST_KERNELS(suffix, isa) [isa] = &KERNELS_##suffix,
static const Kernels *const KERNELS[ISA_COUNT] = {FOR_EACH_BACK_END(LIST_KERNELS)};

Pipeline *pipeline_create(Report *report)
{
    return memory_alloc(1, sizeof(Pipeline), report);
}

void pipeline_destroy(Pipeline *pipeline)
{
    if (!pipeline)
        return;
    Frame *frame = &pipeline->frame;
    for (size_t i = 0; i < frame->workers.count; i++) {
        Worker *worker = frame->workers.items[i];
        tile_free(&worker->tile);
        ARRAY_FREE(worker->temperatures);
        ARRAY_FREE(worker->jobs);
        ARRAY_FREE(worker->first_jobs);
        memory_free(worker);
    }
    ARRAY_FREE(frame->workers);
    ARRAY_FREE(frame->suns);
    bins_free(&frame->bins);
    ARRAY_FREE(pipeline->temperature);
    ARRAY_FREE(pipeline->image);
    ARRAY_FREE(pipeline->depth);
    ARRAY_FREE(pipeline->ids);
    memory_free(pipeline);
}

const bolo_frame *pipeline_frame(const Pipeline *pipeline)
{
    return pipeline->has_result ? &pipeline->result : NULL;
}

const bolo_histogram *pipeline_histogram(const Pipeline *pipeline)
{
    return pipeline->has_result ? &pipeline->result_histogram : NULL;
}

bool render_check_settings(const Settings *settings, Report *report)
{
    if (settings->sensor.sensor_temperature_black == settings->sensor.sensor_temperature_white)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "sensor.sensor_temperature_black equals sensor.sensor_temperature_white, which leaves no range");
    View view;
    return camera_view(&settings->camera, &view, report);
}

static bool set_up_view(Frame *frame, Report *report)
{
    if (!camera_view(&frame->scene->settings.camera, &frame->view, report))
        return false;
    frame->screen_to_world = mat3_inverse(&frame->view.to_screen);
    double spread = frame->view.orthographic ? 0 : 1;
    Affine to_ray = {.linear = mat3_scale_columns(&frame->screen_to_world, (Vec3){spread, spread, 1})};
    affine_to_rows(&to_ray, frame->to_ray);
    return true;
}

static int compare_lags(const void *a, const void *b)
{
    double left = ((const LaggedSun *)a)->lag, right = ((const LaggedSun *)b)->lag;
    return (left > right) - (left < right);
}

static bool set_up_suns(Frame *frame, double seconds, Report *report)
{
    const Scene *scene = frame->scene;
    frame->climate = climate_at(&scene->settings, seconds);
    if (!ARRAY_RESERVE(frame->suns, scene->finishes.count + 1, report))
        return false;
    frame->suns.count = 0;
    for (size_t i = 0; i < scene->finishes.count; i++) {
        const Finish *finish = &scene->finishes.items[i];
        if (surface_takes_sun(finish->surface))
            frame->suns.items[frame->suns.count++] =
                climate_lagged_sun(&frame->climate, finish_sun_lag(frame->climate.constants, finish));
    }
    qsort(frame->suns.items, frame->suns.count, sizeof(LaggedSun), compare_lags);
    return true;
}

static bool reserve_images(Pipeline *pipeline, const RenderOptions *options, Report *report)
{
    Frame *frame = &pipeline->frame;
    size_t pixels = (size_t)frame->view.width * (size_t)frame->view.height;
    size_t channels = frame->scene->settings.sensor.scientific_mode ? 3 : 1;
    if (!ARRAY_RESERVE(pipeline->temperature, pixels, report) ||
        !ARRAY_RESERVE(pipeline->image, pixels * channels, report) ||
        !ARRAY_RESERVE(pipeline->depth, options->depth ? pixels : 0, report) ||
        !ARRAY_RESERVE(pipeline->ids, options->ids ? pixels : 0, report))
        return false;
    frame->temperature = pipeline->temperature.items;
    frame->image = pipeline->image.items;
    frame->depth = options->depth ? pipeline->depth.items : NULL;
    frame->ids = options->ids ? pipeline->ids.items : NULL;
    return true;
}

// After binning, so that no worker can run out.
static bool reserve_workers(Frame *frame, size_t threads, Report *report)
{
    if (!ARRAY_RESERVE(frame->workers, threads, report))
        return false;
    for (; frame->workers.count < threads; frame->workers.count++) {
        frame->workers.items[frame->workers.count] = memory_alloc(1, sizeof(Worker), report);
        if (!frame->workers.items[frame->workers.count])
            return false;
    }
    const Bins *bins = &frame->bins;
    size_t most_entries = bins_most_entries(bins);
    size_t samples = (size_t)bins->tile_size * (size_t)bins->tile_size * (size_t)bins->view.samples;
    for (size_t i = 0; i < threads; i++) {
        Worker *worker = frame->workers.items[i];
        if (!tile_reserve(&worker->tile, bins, most_entries, report) ||
            !ARRAY_RESERVE(worker->temperatures, samples, report) ||
            !ARRAY_RESERVE(worker->jobs, samples + 1, report) ||
            !ARRAY_RESERVE(worker->first_jobs, most_entries + 1, report))
            return false;
    }
    return true;
}

static void display_frame(Pipeline *pipeline, const RenderOptions *options, int threads)
{
    Frame *frame = &pipeline->frame;
    const Sensor *sensor = &frame->scene->settings.sensor;
    int width = frame->view.width, height = frame->view.height;
    histogram_clear(&pipeline->histogram);
    for (int i = 0; i < threads; i++)
        histogram_merge(&pipeline->histogram, &frame->workers.items[i]->histogram);
    display_prepare(&frame->display, sensor, &pipeline->histogram, options->frame_number);
    size_t jobs = (size_t)divide_up(width * height, PIXELS_PER_JOB);
    parallel_for(threads, jobs, KERNELS[options->isa]->display_pixels, frame);
    if (sensor->scale_bar)
        scale_bar_draw(&frame->display, frame->image, width, height);

    pipeline->result =
        (bolo_frame){width,        height,     frame->display.channels, frame->image,        frame->temperature,
                     frame->depth, frame->ids, frame->display.black,    frame->display.white};
    pipeline->result_histogram =
        (bolo_histogram){HISTOGRAM_BINS, HISTOGRAM_LOW, 1.0 / HISTOGRAM_BINS_PER_KELVIN, pipeline->histogram.counts};
    pipeline->has_result = true;
}

bool pipeline_render(Pipeline *pipeline, Scene *scene, const RenderOptions *options, Report *report)
{
    Frame *frame = &pipeline->frame;
    frame->scene = scene;
    if (!render_check_settings(&scene->settings, report) || !scene_prepare(scene, report) ||
        !set_up_view(frame, report) || !set_up_suns(frame, options->time, report))
        return false;

    const Kernels *kernels = KERNELS[options->isa];
    int threads = parallel_thread_count(options->threads);
    int tile_size = options->tile_size ? options->tile_size : bins_choose_tile_size(&frame->view, threads);
    size_t jobs = (scene->instances.count + INSTANCES_PER_JOB - 1) / INSTANCES_PER_JOB;
    pipeline->has_result = false;
    if (!reserve_images(pipeline, options, report) ||
        !bins_fill(&frame->bins, &frame->view, tile_size, threads, jobs, kernels->bin_instances, frame, report) ||
        !reserve_workers(frame, (size_t)threads, report))
        return false;
    parallel_for(threads, bins_tile_count(&frame->bins), kernels->render_tile, frame);
    display_frame(pipeline, options, threads);
    return true;
}
