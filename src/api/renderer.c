// The renderer itself, and its scene as a whole.
#include "api/renderer.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "io/keys/defaults.h"
#include "io/os/cgroup.h"
#include "io/os/shipped.h"
#include "io/scene/scene_file.h"
#include "io/text/path.h"
#include "io/text/text.h"
#include "render/viewpoint.h"
#include "vary/furnish.h"
#include "vary/traffic.h"

#include <stdio.h>
#include <string.h>

const char *bolo_version(void)
{
    return BOLO_VERSION;
}

static bool set_threads(bolo_renderer *renderer, int threads, Report *report)
{
    if (threads < 0 || threads > LIMIT_THREADS)
        return FAIL(report, threads < 0 ? BOLO_ERROR_INPUT : BOLO_ERROR_LIMIT,
                    "threads: %d is outside the limits of 0 (all cores) to %d", threads, LIMIT_THREADS);
    int granted = threads ? 0 : granted_cores(SYSTEM_ROOT);
    renderer->options.threads = renderer->scene->threads =
        granted ? min_int(granted, parallel_thread_count(0)) : threads;
    return true;
}

Station *renderer_station(bolo_renderer *renderer, const char *camera, Report *report)
{
    const char *name = camera ? camera : usual_camera(&renderer->scene->settings);
    for (size_t i = 0; i < renderer->stations.count; i++)
        if (strcmp(renderer->stations.items[i]->name, name) == 0)
            return renderer->stations.items[i];
    Station *station = ARRAY_RESERVE(renderer->stations, renderer->stations.count + 1, report)
                           ? memory_alloc(1, sizeof *station, report)
                           : NULL;
    if (!station || !(station->camera = camera_create(report))) {
        memory_free(station);
        return NULL;
    }
    snprintf(station->name, sizeof station->name, "%s", name);
    return renderer->stations.items[renderer->stations.count++] = station;
}

// All but that of `kept`, which may be NULL.
static void close_stations(bolo_renderer *renderer, const Camera *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < renderer->stations.count; i++) {
        Station *station = renderer->stations.items[i];
        if (station->camera == kept) {
            renderer->stations.items[count++] = station;
        } else {
            camera_destroy(station->camera);
            truth_free(&station->truth);
            memory_free(station);
        }
    }
    renderer->stations.count = count;
}

void renderer_forget_frames(bolo_renderer *renderer)
{
    for (size_t i = 0; i < renderer->stations.count; i++)
        camera_forget_frames(renderer->stations.items[i]->camera);
}

static bool fill_renderer(bolo_renderer *renderer, Report *report)
{
    renderer->report.files = &renderer->files;
    renderer->options.isa = isa_best();
    const Station *plain = renderer_station(renderer, "", report);
    renderer->camera = plain ? plain->camera : NULL;
    renderer->assets = assets_create(report);
    if (renderer->camera && renderer->assets && defaults_read_builtin(renderer->assets, report))
        renderer->scene = scene_create_default(renderer->assets, report);
    return renderer->scene && set_threads(renderer, 0, report);
}

bolo_renderer *bolo_create(void)
{
    Report report = {0};
    FloatMode host_mode = float_mode_enter();
    bolo_renderer *renderer = memory_alloc(1, sizeof *renderer, &report);
    if (renderer && !fill_renderer(renderer, &report)) {
        bolo_destroy(renderer);
        renderer = NULL;
    }
    float_mode_leave(&host_mode);
    return renderer;
}

static void forget_draws(bolo_renderer *renderer)
{
    variation_destroy(renderer->variation);
    renderer->variation = NULL;
    label_classes_free(&renderer->classes);
    renderer->is_drawn = false;
}

void bolo_destroy(bolo_renderer *renderer)
{
    if (!renderer)
        return;
    close_stations(renderer, NULL);
    ARRAY_FREE(renderer->stations);
    camera_destroy(renderer->labeller);
    labels_free(&renderer->labels);
    forget_draws(renderer);
    world_free(&renderer->world);
    world_free(&renderer->later);
    scene_destroy(renderer->scene);
    assets_destroy(renderer->assets);
    shared_release(renderer->comparison);
    shared_release(renderer->probe);
    file_log_free(&renderer->files);
    file_log_free(&renderer->lasting_files);
    memory_free(renderer->folder);
    memory_free(renderer);
}

const char *bolo_error_message(const bolo_renderer *renderer)
{
    return renderer ? renderer->error : "renderer is NULL";
}

bolo_status renderer_conclude(bolo_renderer *renderer, bool succeeded)
{
    if (succeeded)
        return BOLO_OK;
    memcpy(renderer->error, renderer->report.message, sizeof renderer->error);
    return renderer->report.status;
}

void bolo_set_warning_handler(bolo_renderer *renderer, bolo_warning_handler *handler, void *user)
{
    if (!renderer)
        return;
    renderer->report.warning_handler = handler;
    renderer->report.user = user;
}

bolo_status bolo_set_threads(bolo_renderer *renderer, int threads)
{
    RETURN_STATUS(renderer, set_threads(renderer, threads, &renderer->report));
}

static bool set_isa(RenderOptions *options, const char *name, Report *report)
{
    int isa = name ? text_find_name(ISA_NAMES, name) : (int)isa_best();
    if (isa >= 0 && isa_is_usable((Isa)isa)) {
        options->isa = (Isa)isa;
        return true;
    }
    Suggestion usable = {.wrong = name};
    for (Isa other = 0; other < ISA_COUNT; other++)
        if (isa_is_usable(other))
            suggestion_offer(&usable, ISA_NAMES[other]);
    return FAIL(report, isa < 0 ? BOLO_ERROR_INPUT : BOLO_ERROR_UNSUPPORTED, "isa: '%.200s' is %s; this CPU has %s",
                name, isa < 0 ? "unknown" : "not available", usable.list);
}

bolo_status bolo_set_isa(bolo_renderer *renderer, const char *isa)
{
    RETURN_STATUS(renderer, set_isa(&renderer->options, isa, &renderer->report));
}

static bool load_defaults(bolo_renderer *renderer, const char *folder, Report *report)
{
    if (!REQUIRE(folder, report) || !defaults_read_folder(renderer->assets, folder, report))
        return false;
    renderer->scene->settings.thermal = renderer->assets->thermal;
    file_log_add(&renderer->lasting_files, &renderer->assets->defaults_files);
    return true;
}

bolo_status bolo_load_defaults(bolo_renderer *renderer, const char *folder)
{
    RETURN_STATUS(renderer, load_defaults(renderer, folder, &renderer->report));
}

bool renderer_aim(bolo_renderer *renderer, const char *camera, double time, Shot *shot, Report *report)
{
    Scene *scene = renderer->scene;
    if (camera && !check_camera_name(&scene->settings, camera, report))
        return false;
    renderer->through = settings_through(&scene->settings, camera);
    if (!render_check_settings(&renderer->through, report) || !scene_prepare(scene, report) ||
        !traffic_run(scene, time, report) ||
        !world_step(&renderer->world, scene, time, (Crew){renderer->options.isa, renderer->options.threads}, report))
        return false;
    *shot = (Shot){&renderer->world, &renderer->through.camera, &renderer->through.sensor, renderer->options};
    return true;
}

void renderer_note_lasting_file(bolo_renderer *renderer, const char *path)
{
    file_log_note(&renderer->lasting_files, path);
    file_log_note(&renderer->files, path);
}

bool renderer_adopt_scene(bolo_renderer *renderer, Scene *scene, const char *path)
{
    char *file = shipped_resolve(path, &renderer->report);
    char *folder = file ? path_folder(file, &renderer->report) : NULL;
    memory_free(file);
    if (!folder) {
        scene_destroy(scene);
        return false;
    }
    forget_draws(renderer);
    scene_destroy(renderer->scene);
    memory_free(renderer->folder);
    renderer->scene = scene;
    renderer->folder = folder;
    file_log_free(&renderer->files);
    file_log_add(&renderer->files, &renderer->lasting_files);
    close_stations(renderer, renderer->camera);
    renderer_forget_frames(renderer);
    return true;
}

void renderer_restore_scene(bolo_renderer *renderer, Scene *copy)
{
    scene_destroy(renderer->scene);
    renderer->scene = copy;
    copy->threads = renderer->options.threads;
}

Variation *renderer_variation(bolo_renderer *renderer, Report *report)
{
    KeyContext context = renderer_key_context(renderer);
    return variation_create(renderer->scene, &context, report);
}

bool renderer_list_classes(bolo_renderer *renderer, Report *report)
{
    if (renderer->is_drawn)
        return true;
    label_classes_free(&renderer->classes);
    return label_classes_find(renderer->scene, &renderer->classes, report);
}

bool renderer_draw(bolo_renderer *renderer, const Variation *variation, uint64_t seed, uint64_t index, Draws *draws,
                   Report *report)
{
    Scene *scene = draw_scene(variation, seed, index, renderer->options.threads, draws, report);
    if (!scene || !renderer_list_classes(renderer, report)) {
        scene_destroy(scene);
        return false;
    }
    renderer->is_drawn = true;
    renderer_restore_scene(renderer, scene);
    renderer_forget_frames(renderer);
    return true;
}

// A first draw that fails keeps nothing, so that the scene can be mended.
static bool draw(bolo_renderer *renderer, uint64_t index, uint64_t seed, Report *report)
{
    Variation *variation = renderer->variation ? renderer->variation : renderer_variation(renderer, report);
    const bool ok = variation && renderer_draw(renderer, variation, seed, index, NULL, report);
    if (ok)
        renderer->variation = variation;
    else if (!renderer->variation)
        variation_destroy(variation);
    return ok;
}

bolo_status bolo_draw(bolo_renderer *renderer, uint64_t index, uint64_t seed)
{
    RETURN_STATUS(renderer, draw(renderer, index, seed, &renderer->report));
}

static bool load_scene(bolo_renderer *renderer, const char *path, const char *const *overrides, size_t count,
                       Report *report)
{
    if (!REQUIRE(path, report) || (count && !REQUIRE(overrides, report)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!overrides[i])
            return FAIL(report, BOLO_ERROR_INPUT, "overrides[%zu] is NULL", i);

    assets_forget_files(renderer->assets);
    FileLog files = {0}, *outer = file_log_begin(&files, report);
    Document document = {.path = path, .is_whole = renderer->has_whole_scenes, .furnish = scene_furnish};
    Scene *scene = scene_read_document(document, overrides, count, renderer->options.threads, renderer->assets, report);
    bool ok = scene && renderer_adopt_scene(renderer, scene, path);
    file_log_end(outer, report);
    file_log_free(&files);
    return ok;
}

bolo_status bolo_load_scene(bolo_renderer *renderer, const char *path, const char *const *overrides,
                            size_t override_count)
{
    RETURN_STATUS(renderer, load_scene(renderer, path, overrides, override_count, &renderer->report));
}
