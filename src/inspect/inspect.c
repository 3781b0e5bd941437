#include "inspect/inspect.h"

const char *const TERM_NAMES[TERM_COUNT] = {
    [TERM_AIR] = "air",
    [TERM_NORMAL_X] = "normal.x",
    [TERM_NORMAL_Y] = "normal.y",
    [TERM_NORMAL_Z] = "normal.z",
    [TERM_U] = "u",
    [TERM_V] = "v",
    [TERM_MASK] = "mask",
    [TERM_LUMINANCE] = "luminance",
    [TERM_MAX_SUN] = "max_sun",
    [TERM_SUN_LAG] = "sun_lag",
    [TERM_ATTENUATION] = "attenuation",
    [TERM_OCCLUSION] = "occlusion",
    [TERM_SUNLIGHT] = "sunlight",
    [TERM_FOREST_COEF] = "forest_coef",
    [TERM_SUN] = "sun",
    [TERM_RATIO_0] = "ratio.0",
    "ratio.1",
    "ratio.2",
    "ratio.3",
    [TERM_RISE_0] = "rise.0",
    "rise.1",
    "rise.2",
    "rise.3",
    [TERM_INTERNAL] = "internal",
    [TERM_VIEW_FACTOR] = "view_factor",
    [TERM_RAY_Z] = "ray.z",
    [TERM_GRASS_WEIGHT] = "grass.weight",
    [TERM_GRASS_TEMPERATURE] = "grass.temperature",
    [TERM_WATER_WEIGHT] = "water.weight",
    [TERM_WATER_TEMPERATURE] = "water.temperature",
    [TERM_DIRT_WEIGHT] = "dirt.weight",
    [TERM_DIRT_OCCLUSION] = "dirt.occlusion",
    [TERM_DIRT_SUNLIGHT] = "dirt.sunlight",
    [TERM_DIRT_TEMPERATURE] = "dirt.temperature",
    [TERM_ROAD_WEIGHT] = "road.weight",
    [TERM_ROAD_OCCLUSION] = "road.occlusion",
    [TERM_ROAD_SUNLIGHT] = "road.sunlight",
    [TERM_ROAD_TEMPERATURE] = "road.temperature",
    [TERM_OPEN_NOW] = "open.sun",
    [TERM_OPEN_EARLIER] = "open.earlier_sun",
    [TERM_OPEN_SKY] = "open.sky",
    [TERM_GLOW] = "glow",
    [TERM_DARK] = "mottle.dark",
    [TERM_DENSE] = "mottle.dense",
    [TERM_MIRRORED] = "mirrored",
    [TERM_BALANCE] = "balance",
    [TERM_EMISSIVITY] = "emissivity",
    [TERM_LEAVING_TEMPERATURE] = "leaving_temperature",
    [TERM_RANGE] = "range",
    [TERM_RADIANCE] = "radiance",
    [TERM_SURFACE_TEMPERATURE] = "surface_temperature",
    [TERM_TEMPERATURE] = "temperature",
};

#define LIST_INSPECTION(suffix, isa)                                                                     \
    [isa] = {bin_loosely_inspect_##suffix, observe_tile_inspect_##suffix, picture_tile_inspect_##suffix, \
             bound_tile_inspect_##suffix},
static const struct {
    BinJob *bin_loosely;
    ParallelJob *observe_tile, *picture_tile, *bound_tile;
} KERNELS[ISA_COUNT] = {FOR_EACH_BACK_END(LIST_INSPECTION)};

static bool run_tiles(Frame *frame, ParallelJob *job, void *context, Report *report)
{
    return frame_run(frame, &frame->bins, bins_tile_count(&frame->bins), job, context, report);
}

bool inspect_fragments(Camera *camera, const Shot *shot, Rect window, FragmentObserver *observer, void *user,
                       Report *report)
{
    Frame *frame = &camera->frame;
    if (!frame_begin(frame, shot, report))
        return false;
    const Pane *pane = lens_pane_at(&frame->lens, window.top);
    if (!camera_open_pane(camera, pane, report))
        return false;
    window.top -= pane->top;
    window.bottom -= pane->top;
    return inspect_window(camera, window, observer, user, report);
}

bool inspect_begin(Camera *camera, const Shot *shot, Gpu gpu, Report *report)
{
    Frame *frame = &camera->frame;
    if (!frame_begin(frame, shot, report))
        return false;
    frame->view.reach = (SUBPIXELS >> min_int(gpu.subpixel_bits, SUBPIXEL_BITS)) + 1; // a step of theirs, and of ours
    frame->view.mirrors_samples = gpu.mirrors_samples;
    // An ordinary frame's bins know of no reach.
    return camera_open_pane(camera, frame->lens.panes, report) &&
           bins_fill(&frame->bins, &frame->shading.view, frame->bins.tile_size, frame->threads,
                     shot->world->scene->instances.count, KERNELS[shot->options.isa].bin_loosely, frame, report);
}

static bool draw_pictures(Frame *frame, Shade first, Shade last, float *pictures, Report *report)
{
    ParallelJob *job = KERNELS[frame->shot.options.isa].picture_tile;
    return run_tiles(frame, job, &(Picturing){frame, first, last, pictures}, report);
}

bool inspect_picture(Camera *camera, float *temperature, Report *report)
{
    return draw_pictures(&camera->frame, SHADE_OWN, SHADE_OWN, temperature, report);
}

bool inspect_shades(Camera *camera, float *pictures, Report *report)
{
    return draw_pictures(&camera->frame, SHADE_NONE, SHADE_ALL, pictures, report);
}

bool inspect_window(Camera *camera, Rect window, FragmentObserver *observer, void *user, Report *report)
{
    Frame *frame = &camera->frame;
    ParallelJob *job = KERNELS[frame->shot.options.isa].observe_tile;
    // Once without the observer, so that it never sees a run that is cut short for want of room.
    return run_tiles(frame, job, &(Observation){frame, .window = window}, report) &&
           run_tiles(frame, job, &(Observation){frame, window, observer, user}, report);
}

bool inspect_envelope(Camera *camera, const float *wanted, Ranges ranges, Report *report)
{
    Frame *frame = &camera->frame;
    size_t count = (size_t)frame->threads * bins_tile_samples(&frame->bins);
    Envelope envelope = {frame, wanted, .ranges = ranges};
    bool ok = (envelope.bounds = memory_alloc(count, sizeof(SampleBounds), report)) &&
              (envelope.peeled = memory_alloc(count, sizeof(PeeledSample), report)) &&
              (envelope.ground_nearness = memory_alloc(count, sizeof(float), report)) &&
              (envelope.shadow_edges = memory_alloc(count, sizeof(ShadowEdges), report)) &&
              run_tiles(frame, KERNELS[frame->shot.options.isa].bound_tile, &envelope, report);
    memory_free(envelope.bounds);
    memory_free(envelope.peeled);
    memory_free(envelope.ground_nearness);
    memory_free(envelope.shadow_edges);
    return ok;
}
