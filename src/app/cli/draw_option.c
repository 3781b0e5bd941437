#include "app/cli/draw_option.h"

#include "api/renderer.h"

static bool read_whole(const char *name, const char *text, uint64_t *number, Report *report)
{
    return !text || value_read_unsigned(text, number, report) || FAIL_AT(report, "%s: ", name);
}

bolo_renderer *open_drawn_renderer(const SceneOptions *options, const DrawOption *draw, const char *path)
{
    Report report = {0};
    uint64_t index = 0, seed = 0;
    if (draw->seed && !draw->index)
        report_error(&report, BOLO_ERROR_INPUT,
                     "--seed is a dataset's, so it needs --draw; sensor.seed is the noise's");
    else if (draw->index && !path)
        report_error(&report, BOLO_ERROR_INPUT, "--draw needs a scene");
    if (report.status || !read_whole("--draw", draw->index, &index, &report) ||
        !read_whole("--seed", draw->seed, &seed, &report)) {
        print_error("%s", report.message);
        return NULL;
    }
    bolo_renderer *renderer = open_renderer(options, path);
    if (!renderer || !draw->index || bolo_draw(renderer, index, seed) == BOLO_OK)
        return renderer;
    print_error("%s", bolo_error_message(renderer));
    bolo_destroy(renderer);
    return NULL;
}
