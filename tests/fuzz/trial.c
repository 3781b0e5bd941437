// What the targets do with input that was accepted.
#include "fuzz/fuzz.h"

#include "base/hash.h"

enum { FRAME_ODDS = 16, LARGEST_SCENE_ALLOCATION = 4 << 20 };

bool accepted(bool succeeded, const Report *report)
{
    EXPECT(succeeded || (report->status != BOLO_OK && *report->message));
    return succeeded;
}

bool is_due_a_frame(Input input)
{
    return hash_bytes(0, input.data, input.size) % FRAME_ODDS == 0;
}

static void take_warning(const char *message, void *user)
{
    (void)user;
    EXPECT(*message);
}

bolo_renderer *trial_renderer(void)
{
    static bolo_renderer *renderer;
    if (!renderer) {
        renderer = bolo_create();
        EXPECT(bolo_set_threads(renderer, 1) == BOLO_OK && bolo_set_isa(renderer, "scalar") == BOLO_OK);
        bolo_set_warning_handler(renderer, take_warning, NULL);
    }
    return renderer;
}

bool trial_load(bolo_renderer *renderer, const char *path, const char *override)
{
    const char *overrides[] = {"camera.width=12", "camera.height=8", override};
    sandbox_limit_allocations(LARGEST_SCENE_ALLOCATION);
    bolo_status status = bolo_load_scene(renderer, path, overrides, COUNT_OF(overrides) - !override);
    return accepted(status == BOLO_OK, &renderer->report);
}

void trial_render(bolo_renderer *renderer, double time)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.time = time;
    def.depth = def.ids = def.surface_temperature = true;
    const bolo_frame *frame;
    if (!accepted(bolo_render(renderer, &def, &frame) == BOLO_OK, &renderer->report))
        return;
    const bool has_rim = renderer->camera->frame.lens.is_fisheye; // beyond which there is no depth
    EXPECT(isfinite(frame->black) && isfinite(frame->white));
    for (int i = 0; i < frame->width * frame->height; i++) {
        EXPECT(isfinite(frame->temperature[i]));
        EXPECT(!isnan(frame->depth[i]) || has_rim);
    }
}

void trial_stage(bolo_renderer *renderer, const char *path, const char *override)
{
    if (!trial_load(renderer, path, override))
        return;
    trial_render(renderer, 0);
    trial_render(renderer, 75.5);
}
