#include "render/render.h"

#include "render/camera.h"
#include "render/pipeline.h"
#include "sensor/scale_bar.h"

const bolo_frame *pipeline_frame(const Pipeline *pipeline)
{
    return pipeline->has_result ? &pipeline->result : NULL;
}

const bolo_histogram *pipeline_histogram(const Pipeline *pipeline)
{
    return pipeline->has_result ? &pipeline->result_histogram : NULL;
}

size_t pipeline_shadow_pages_drawn(const Pipeline *pipeline)
{
    return atomic_load(&pipeline->shadows.pages_drawn);
}

bool render_check_settings(const Settings *settings, Report *report)
{
    if (settings->sensor.sensor_temperature_black == settings->sensor.sensor_temperature_white)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "sensor.sensor_temperature_black equals sensor.sensor_temperature_white, which leaves no range");
    View view;
    return camera_view(&settings->camera, NULL, &view, report);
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

static void display_frame(Pipeline *pipeline, const RenderOptions *options)
{
    int threads = pipeline->threads;
    Frame *frame = &pipeline->frame;
    const Sensor *sensor = &frame->scene->settings.sensor;
    int width = frame->view.width, height = frame->view.height;
    histogram_clear(&pipeline->histogram);
    for (int i = 0; i < threads; i++)
        histogram_merge(&pipeline->histogram, &frame->workers.items[i]->histogram);
    display_prepare(&frame->display, sensor, &pipeline->histogram, options->frame_number);
    size_t jobs = (size_t)divide_up(width * height, PIXELS_PER_JOB);
    profile_stage(frame->profile, STAGE_GAIN, true);
    parallel_for(threads, jobs, pipeline->kernels->display_pixels, frame);
    profile_stage(frame->profile, STAGE_DISPLAY, false);
    if (sensor->scale_bar)
        scale_bar_draw(&frame->display, frame->image, width, height);
    profile_stage(frame->profile, STAGE_DISPLAY, true);

    pipeline->result =
        (bolo_frame){width,        height,     frame->display.channels, frame->image,        frame->temperature,
                     frame->depth, frame->ids, frame->display.black,    frame->display.white};
    pipeline->result_histogram =
        (bolo_histogram){HISTOGRAM_BINS, HISTOGRAM_LOW, 1.0 / HISTOGRAM_BINS_PER_KELVIN, pipeline->histogram.counts};
    pipeline->has_result = true;
}

static bool draw_frame(Pipeline *pipeline, Scene *scene, const RenderOptions *options, Report *report)
{
    if (!pipeline_begin(pipeline, scene, options, report))
        return false;
    pipeline->has_result = false;
    size_t tiles = bins_tile_count(&pipeline->frame.bins);
    if (options->profile) {
        if (!ARRAY_RESERVE(options->profile->tiles, tiles, report))
            return false;
        options->profile->tiles.count = tiles;
    }
    if (!reserve_images(pipeline, options, report) ||
        !pipeline_run_tiles(pipeline, pipeline->kernels->render_tile, report))
        return false;
    display_frame(pipeline, options);
    return true;
}

bool pipeline_render(Pipeline *pipeline, Scene *scene, const RenderOptions *options, Report *report)
{
    pipeline->frame.profile = options->profile;
    if (options->profile)
        profile_begin(options->profile, parallel_thread_count(options->threads));
    bool ok = draw_frame(pipeline, scene, options, report);
    pipeline->frame.profile = NULL;
    return ok;
}
