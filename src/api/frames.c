// Rendering a frame, and what can be had of it afterwards.
#include "api/renderer.h"

#include "base/hash.h"
#include "inspect/probe.h"
#include "io/frame/frame_file.h"
#include "io/scene/scene_warnings.h"
#include "render/viewpoint.h"
#include "vary/traffic.h"

static bool check_frame_time(double time, Report *report)
{
    return value_check_range(time, (Range){-MAX_FRAME_TIME, MAX_FRAME_TIME}, report) ||
           FAIL_AT(report, "the frame's time: ");
}

static bool read_frame_def(const bolo_frame_def *given, bolo_frame_def *def, Report *report)
{
    *def = given ? *given : bolo_default_frame_def();
    return check_frame_time(def->time, report) &&
           (check_frame_time(def->time + def->flow, report) || FAIL_AT(report, "with its flow, "));
}

size_t bolo_list_cameras(const bolo_renderer *renderer, const char **names, size_t capacity)
{
    const size_t count = renderer ? renderer->scene->settings.named_camera_count : 0;
    for (size_t i = 0; names && i < count && i < capacity; i++)
        names[i] = renderer->scene->settings.named_cameras[i]->name;
    return count;
}

static bool get_camera(bolo_renderer *renderer, const char *name, double time, bolo_camera *camera, Report *report)
{
    Scene *scene = renderer->scene;
    name = name ? name : usual_camera(&scene->settings);
    if (!REQUIRE(camera, report) || !check_frame_time(time, report) ||
        !check_camera_name(&scene->settings, name, report))
        return false;
    const Settings through = settings_through(&scene->settings, name);
    if (!scene_prepare(scene, report) || !traffic_run(scene, time, report) ||
        !camera_describe(&through.camera, scene, time, camera, report))
        return false;
    camera->name = *name ? settings_find_camera(&scene->settings, name)->name : "";
    return true;
}

bolo_status bolo_get_camera(bolo_renderer *renderer, const char *name, double time, bolo_camera *camera)
{
    RETURN_STATUS(renderer, get_camera(renderer, name, time, camera, &renderer->report));
}

// Also refuses what it can before the latest frame is replaced.
static bool prepare_truth(bolo_renderer *renderer, const bolo_frame_def *def, const CameraSpec *spec, Report *report)
{
    const double later = def->time + def->flow;
    return (!(def->classes || def->labels) || renderer_list_classes(renderer, report)) &&
           (def->flow == 0 ||
            (traffic_run(renderer->scene, later, report) &&
             world_pose(&renderer->later, renderer->scene, later, renderer->options.threads, report) &&
             camera_view(spec, renderer->scene, later, &(View){0}, report)));
}

static bool render(bolo_renderer *renderer, const bolo_frame_def *given, const bolo_frame **frame, Report *report)
{
    if (frame)
        *frame = NULL;
    bolo_frame_def def;
    if (!read_frame_def(given, &def, report))
        return false;

    RenderOptions *options = &renderer->options;
    truth_set_options(&def, options);
    if (options->profile)
        profile_begin(options->profile, parallel_thread_count(options->threads));
    Shot shot;
    bolo_camera described;
    Station *station = NULL;
    if (!renderer_aim(renderer, def.camera, def.time, &shot, report) ||
        !camera_describe(shot.spec, renderer->scene, def.time, &described, report) ||
        !prepare_truth(renderer, &def, shot.spec, report) ||
        !(station = renderer_station(renderer, def.camera, report)) || !camera_render(station->camera, &shot, report) ||
        !truth_find(&station->truth, station->camera, &def, &renderer->classes, &renderer->later, report))
        return false;
    renderer->camera = station->camera;
    renderer->described = described;
    renderer->described.name = station->name;
    renderer->camera->result.camera = &renderer->described;
    warn_of_changes(renderer->scene, &renderer->report);
    if (frame)
        *frame = camera_frame(renderer->camera);
    return true;
}

bolo_status bolo_render(bolo_renderer *renderer, const bolo_frame_def *def, const bolo_frame **frame)
{
    RETURN_STATUS(renderer, render(renderer, def, frame, &renderer->report));
}

static bool get_labels(bolo_renderer *renderer, const bolo_frame_def *given, const bolo_labels **list, Report *report)
{
    bolo_frame_def def;
    Shot shot;
    if (!list)
        return FAIL(report, BOLO_ERROR_INPUT, "labels is NULL");
    if (!read_frame_def(given, &def, report) || !renderer_aim(renderer, def.camera, def.time, &shot, report) ||
        !renderer_list_classes(renderer, report) ||
        (!renderer->labeller && !(renderer->labeller = camera_create(report))))
        return false;
    truth_set_options(&(bolo_frame_def){.labels = true}, &shot.options);
    shot.options.profile = NULL;
    Labels labels = {0};
    if (!camera_render(renderer->labeller, &shot, report) ||
        !labels_find(renderer->labeller, &renderer->classes, &labels, report)) {
        labels_free(&labels);
        return false;
    }
    labels_free(&renderer->labels);
    renderer->labels = labels;
    *list = &renderer->labels.list;
    return true;
}

bolo_status bolo_get_labels(bolo_renderer *renderer, const bolo_frame_def *def, const bolo_labels **labels)
{
    RETURN_STATUS(renderer, get_labels(renderer, def, labels, &renderer->report));
}

static bool reset_sensor(bolo_renderer *renderer)
{
    renderer_forget_frames(renderer);
    return true;
}

bolo_status bolo_reset_sensor(bolo_renderer *renderer)
{
    RETURN_STATUS(renderer, reset_sensor(renderer));
}

static bool probe(bolo_renderer *renderer, const bolo_frame_def *given, int x, int y, const bolo_pixel **pixel)
{
    Report *report = &renderer->report;
    bolo_frame_def def;
    Shot shot;
    if (!REQUIRE(pixel, report) || !read_frame_def(given, &def, report) ||
        !renderer_aim(renderer, def.camera, def.time, &shot, report))
        return false;
    const Station *station = renderer_station(renderer, def.camera, report);
    Probe *found = station ? probe_pixel(station->camera, &shot, x, y, report) : NULL;
    if (!found)
        return false;
    shared_release(renderer->probe);
    renderer->probe = &found->shared;
    *pixel = &found->pixel;
    return true;
}

bolo_status bolo_probe(bolo_renderer *renderer, const bolo_frame_def *def, int x, int y, const bolo_pixel **pixel)
{
    RETURN_STATUS(renderer, probe(renderer, def, x, y, pixel));
}

static bool check_rendered(bolo_renderer *renderer)
{
    return camera_frame(renderer->camera) ||
           FAIL(&renderer->report, BOLO_ERROR_INPUT, "there is no frame yet; call bolo_render first");
}

static bool get_histogram(bolo_renderer *renderer, const bolo_histogram **histogram)
{
    if (!REQUIRE(histogram, &renderer->report) || !check_rendered(renderer))
        return false;
    *histogram = camera_histogram(renderer->camera);
    return true;
}

bolo_status bolo_get_temperature_histogram(bolo_renderer *renderer, const bolo_histogram **histogram)
{
    RETURN_STATUS(renderer, get_histogram(renderer, histogram));
}

uint64_t bolo_hash_frame(const bolo_frame *frame)
{
    if (!frame)
        return 0;
    size_t pixels = (size_t)frame->width * (size_t)frame->height;
    uint64_t hash = hash_combine((uint64_t)frame->width, (uint64_t)frame->height);
    hash = hash_bytes(hash, frame->temperature, pixels * sizeof *frame->temperature);
    return hash_bytes(hash, frame->image, pixels * (size_t)frame->channels);
}

static bool save(bolo_renderer *renderer, bolo_output output, const char *path, Report *report)
{
    if ((unsigned)output >= OUTPUT_KINDS)
        return FAIL(report, BOLO_ERROR_INPUT, "output %d is not a bolo_output", (int)output);
    return REQUIRE(path, report) && check_rendered(renderer) &&
           frame_save(&(FrameOutput){output, .path = path}, 1, camera_frame(renderer->camera),
                      camera_histogram(renderer->camera), report);
}

bolo_status bolo_save(bolo_renderer *renderer, bolo_output output, const char *path)
{
    RETURN_STATUS(renderer, save(renderer, output, path, &renderer->report));
}
