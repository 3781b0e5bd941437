// The targets for text files.
#include "fuzz/fuzz.h"

#include "api/renderer.h"
#include "io/assets/instances_file.h"
#include "io/assets/path_file.h"
#include "io/keys/defaults.h"
#include "io/model/mtl_file.h"
#include "io/os/folder.h"
#include "io/weather/weather_read.h"

#include <string.h>
#include <unistd.h>

enum { LONGEST_SIDE = 24 };

static void try_defaults(const Assets *assets)
{
    Report report = {0};
    bolo_renderer *renderer = bolo_create();
    EXPECT(bolo_set_threads(renderer, 1) == BOLO_OK && bolo_set_isa(renderer, "scalar") == BOLO_OK);
    const char *template = assets->templates.count ? assets->templates.items[0].name : "glass";
    char *override = assets->presets.count ? format_text(&report, "sensor.preset=%s", assets->presets.items[0].name)
                                           : format_text(&report, "material *.thermal=%s", template);
    if (bolo_load_defaults(renderer, ".") == BOLO_OK)
        trial_stage(renderer, "shapes.ini", override);
    memory_free(override);
    bolo_destroy(renderer);
}

// Tries the input as each of the three files of defaults.
void fuzz_cfg(Input input)
{
    static const char *const NAMES[] = {"thermal.cfg", "thermal_mats.cfg", "sensors.cfg"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        Report report = {0};
        Assets *assets = assets_create(&report);
        sandbox_write(NAMES[i], input);
        if (accepted(defaults_read_folder(assets, ".", &report), &report) && is_due_a_frame(input))
            try_defaults(assets);
        assets_destroy(assets);
        unlink(NAMES[i]);
    }
}

void fuzz_mtl(Input input)
{
    Report report = {0};
    MaterialLibrary *library =
        mtl_read(sandbox_write("input.mtl", input), &trial_renderer()->assets->resolver, &report);
    if (accepted(library, &report) && is_due_a_frame(input))
        trial_stage(trial_renderer(), "shapes.ini", "class shape.materials=input.mtl");
    shared_release(library);
}

static void render_small(bolo_renderer *renderer, double time)
{
    CameraSpec *camera = &renderer->scene->settings.camera;
    camera->width = min_int(camera->width, LONGEST_SIDE);
    camera->height = min_int(camera->height, LONGEST_SIDE);
    trial_render(renderer, time);
}

// Building even the smallest terrain costs as much as a hundred frames.
static bool is_worth_building(Input input)
{
    bool has_terrain = memmem(input.data, input.size, "terrain", strlen("terrain")) ||
                       memmem(input.data, input.size, "points", strlen("points"));
    return !has_terrain || is_due_a_frame(input);
}

// Each line is SECTION.KEY=VALUE. A line that is refused must leave a scene that still renders.
void fuzz_values(Input input)
{
    bolo_renderer *renderer = trial_renderer();
    EXPECT(trial_load(renderer, "shapes.ini", NULL));
    char *text = memory_alloc(input.size + 1, 1, &renderer->report), *rest = memcpy(text, input.data, input.size);
    bool has_changed = false;
    for (char *value; (value = strsep(&rest, "\n"));) {
        const char *key = strsep(&value, "=");
        has_changed |= value && accepted(bolo_set(renderer, key, value) == BOLO_OK, &renderer->report);
    }
    if (has_changed && is_worth_building(input))
        render_small(renderer, input.size % 2 ? 0 : 75.5);
    memory_free(text);
}

void fuzz_scene(Input input)
{
    bolo_renderer *renderer = trial_renderer();
    Report *report = &renderer->report;
    if (!is_worth_building(input) || !trial_load(renderer, sandbox_write("input.ini", input), NULL))
        return;
    if (!renderer->scene->draw_sections) {
        render_small(renderer, 0);
        return;
    }
    Variation *variation = renderer_variation(renderer, report);
    Draws draws = {0};
    if (accepted(variation, report) &&
        accepted(renderer_draw(renderer, variation, 1, input.size, &draws, report), report))
        render_small(renderer, 0);
    draws_free(&draws);
    variation_destroy(variation);
}

void fuzz_weather(Input input)
{
    Report report = {0};
    const WeatherFile *file = weather_read(sandbox_write("input.csv", input), &report);
    if (!accepted(file, &report))
        return;
    EXPECT(file->start <= file->end);
    for (const Track *track = file->tracks; track < file->tracks + QUANTITY_COUNT; track++) {
        for (size_t i = 0; i < track->count; i++) {
            EXPECT(isfinite(track->items[i].value));
            EXPECT(i == 0 || track->items[i - 1].time < track->items[i].time);
        }
    }
    if (is_due_a_frame(input))
        trial_stage(trial_renderer(), "physical.ini", "environment.weather=input.csv");
    shared_release(file);
}

static void check_path(const Path *path)
{
    for (size_t i = 1; i < path->count; i++) {
        EXPECT(path->rows[i - 1].time < path->rows[i].time);
        PathPoint point = path_at(path, path->rows[i - 1].time / 2 + path->rows[i].time / 2);
        EXPECT(isfinite(point.position.x + point.position.y + point.position.z));
        EXPECT(fabs(vec3_length(point.rotation.row[0]) - 1) < 1e-6);
        EXPECT(isfinite(point.heat[0]));
    }
}

// Tries the input as a path and as a table of instances.
void fuzz_paths(Input input)
{
    Report report = {0};
    Path *path = path_read(sandbox_write("input.csv", input), &report);
    if (accepted(path, &report))
        check_path(path);
    if (path && is_due_a_frame(input))
        trial_stage(trial_renderer(), "physical.ini",
                    input.size % 2 ? "camera.path=input.csv" : "object ball.path=input.csv");
    shared_release(path);

    Placements *placements = instances_read("input.csv", &report);
    if (accepted(placements, &report) && is_due_a_frame(input))
        trial_stage(trial_renderer(), "shapes.ini", "object box.instances=input.csv");
    shared_release(placements);
}

void fuzz_calibration(Input input)
{
    bolo_renderer *renderer = trial_renderer();
    sandbox_write("input.yaml", input);
    if (trial_load(renderer, "shapes.ini", "sensor.calibration=input.yaml"))
        render_small(renderer, 0);
    if (trial_load(renderer, "shapes.ini", "camera.extrinsics=input.yaml"))
        render_small(renderer, 0);
}
