#include "judge.h"

#include "api/renderer.h"

static GlContext context;

static void open_context(void)
{
    Report report = {0};
    ASSERT_OK(gl_context_open(&context, &report), report);
}

static void close_context(void)
{
    gl_context_close(&context);
}

void add_gl_fixture(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, open_context, close_context);
}

Trial trial_begin(const char *scene_path, const char *const *overrides, const char *shader_folder)
{
    Trial trial = {.renderer = bolo_create()};
    size_t count = 0;
    while (overrides && overrides[count])
        count++;
    ASSERT_CALL(trial.renderer, bolo_load_scene(trial.renderer, scene_path, overrides, count));
    Report report = {0};
    ASSERT_OK(trial.port = gl_port_create(trial.renderer->scene, shader_folder, &report), report);
    return trial;
}

void trial_end(Trial *trial)
{
    shared_release(trial->comparison);
    gl_port_destroy(trial->port);
    bolo_destroy(trial->renderer);
}

Reading trial_draw(const Trial *trial, double seconds)
{
    Report report = {0};
    const CameraSpec *camera = &trial->renderer->scene->settings.camera;
    Reading reading = {.width = camera->width, .height = camera->height};
    reading.values = memory_alloc((size_t)camera->width * (size_t)camera->height, sizeof(float), &report);
    ASSERT_OK(reading.values && gl_port_draw(trial->port, seconds, &report), report);
    gl_port_read(trial->port, reading.values);
    return reading;
}

const Comparison *trial_judge(Trial *trial, double seconds)
{
    Report report = {0};
    Reading reading = trial_draw(trial, seconds);
    Shot shot;
    ASSERT_OK(renderer_aim(trial->renderer, NULL, seconds, &shot, &report), report);
    shared_release(trial->comparison);
    trial->comparison = compare_reading_to_scene(&shot, &reading, &(CompareOptions){0}, &report);
    reading_free(&reading);
    ASSERT_OK(trial->comparison, report);
    return trial->comparison;
}

void trial_assert_passes(Trial *trial, double seconds, const char *name)
{
    const Comparison *result = trial_judge(trial, seconds);
    const WorstPixel *worst = result->pixels;
    size_t at = (size_t)worst->y * (size_t)result->width + (size_t)worst->x;
    ck_assert_msg(result->summary.passed, "%s: %zu pixels fail; (%d, %d) of %s, %s, is %g and not in %g to %g", name,
                  result->summary.failed, worst->x, worst->y, worst->object, worst->material, result->candidate[at],
                  result->low[at], result->high[at]);
}
