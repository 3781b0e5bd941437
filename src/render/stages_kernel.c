// The parallel stages of a frame, gathered into one back end's table.
#include "render/stages_kernel.h"

#include "raster/visibility_kernel.h"
#include "sensor/histogram.h"
#include "shade/pixels_kernel.h"

static void bin_instances(void *context, size_t job, Bins *bins, BinWorker *worker)
{
    Camera *camera = context;
    Frame *frame = &camera->frame;
    const SmallTargets *targets = &camera->targets[camera_pane_index(camera)];
    const World *world = frame->shot.world;
    const size_t first = job * INSTANCES_PER_JOB, count = world->scene->instances.count;
    Affine to_world[INSTANCES_PER_JOB];
    unsigned visible = 0;
    for (size_t i = 0; i < INSTANCES_PER_JOB && first + i < count; i++) {
        if (!world->scene->instances.items[first + i].visible)
            continue;
        to_world[i] = world_transform(world, first + i);
        DrawCall draw = instance_draw_at(world, &bins->view, first + i, &to_world[i]);
        per_isa(bin_draw)(bins, worker, &draw);
        if (targets->most)
            small_targets_note(targets, frame, &draw);
        visible |= 1U << i;
    }
    if (frame->shadows.plan.count)
        shadows_note_casters(&frame->shadows, job, to_world, visible);
}

// ---- From a tile to the images --------------------------------------------------------------------------------------

// Moves each pixel's nearest sample into its first.
static void keep_nearest_samples(const Tile *tile)
{
    FOR_EACH_BLOCK (x, y, tile_rect(tile)) {
        int first = tile_offset(tile, 0, x, y);
        vfloat nearness = vf_load(tile->nearness + first);
        vint surface = vi_load(tile->surface + first), triangle = vi_load(tile->triangle + first);
        for (int sample = 1; sample < tile->view->samples; sample++) {
            int offset = tile_offset(tile, sample, x, y);
            vmask nearer = vf_less(nearness, vf_load(tile->nearness + offset));
            nearness = vf_select(nearer, vf_load(tile->nearness + offset), nearness);
            surface = vi_select(nearer, vi_load(tile->surface + offset), surface);
            triangle = vi_select(nearer, vi_load(tile->triangle + offset), triangle);
        }
        vf_store(tile->nearness + first, nearness);
        vi_store(tile->surface + first, surface);
        vi_store(tile->triangle + first, triangle);
    }
}

// Shades the first samples once more.
static void find_aspect(const Frame *frame, Shading shading, ShadedTile *shaded, Aspect aspect)
{
    const View *view = shaded->tile.view;
    shading.view.samples = 1;
    shading.aspect = &aspect;
    shaded->tile.view = &shading.view;
    per_isa(shade_tile)(&shading, shaded);
    per_isa(tile_copy_to_image)(&shaded->tile, shaded->values.items, frame->drawn.aspects[aspect]);
    shaded->tile.view = view;
}

// Draws the tile again, since plants that share a surface have lost their triangles.
static void find_normals(const Frame *frame, const Shading *shading, ShadedTile *shaded, size_t tile)
{
    Scenery scenery = frame->scenery;
    scenery.keeps_plants_apart = true;
    find_visibility(&shaded->tile, &frame->bins, &scenery, tile);
    keep_nearest_samples(&shaded->tile);
    for (Aspect aspect = ASPECT_NORMAL_X; aspect <= ASPECT_NORMAL_Z; aspect++)
        find_aspect(frame, *shading, shaded, aspect);
}

// Turns the first samples' nearness and surface into distance and object id.
static void find_depth_and_ids(const Frame *frame, Worker *worker)
{
    const Tile *tile = &worker->shaded.tile;
    uint32_t *ids = (uint32_t *)worker->shaded.lists.items; // free again, and longer than the list of surfaces
    ids[NO_SURFACE] = 0;
    for (size_t i = 1; i < tile->surfaces.count; i++) {
        const Instance *instance = drawn_instance(frame->shot.world, &tile->surfaces.items[i].draw);
        ids[i] = instance ? instance->id : 0;
    }

    FOR_EACH_BLOCK (x, y, tile_rect(tile)) {
        int first = tile_offset(tile, 0, x, y);
        vfloat nearness = vf_load(tile->nearness + first);
        vint surface = vi_load(tile->surface + first);
        vfloat distance = frame->shading.view.orthographic ? -nearness : 1.0F / nearness;
        vf_store(tile->nearness + first,
                 vf_select(vi_equal(surface, vi_splat(NO_SURFACE)), vf_splat(INFINITY), distance));
        vi_store(tile->surface + first, vi_gather(ids, surface));
    }
}

static void count_temperatures(const Frame *frame, Worker *worker)
{
    const Tile *tile = &worker->shaded.tile;
    size_t width = (size_t)tile->width, pitch = (size_t)frame->shading.view.width;
    if (tile->width == tile->size && tile->height % BLOCK_HEIGHT == 0) // no block reaches past the image
        per_isa(histogram_add)(&worker->tile_histogram, worker->shaded.values.items, width * (size_t)tile->height);
    else
        for (size_t y = (size_t)tile->top; y < (size_t)tile->top + (size_t)tile->height; y++)
            per_isa(histogram_add)(&worker->tile_histogram, frame->drawn.temperature + y * pitch + tile->left, width);
    histogram_merge(&worker->histogram, &worker->tile_histogram);
}

// Shades the tile a second time, so that frames which do not want this image pay nothing for it.
static void find_surface_temperatures(Shading shading, ShadedTile *shaded, float *image)
{
    shading.wants_surface_temperature = true;
    per_isa(shade_tile)(&shading, shaded);
    per_isa(resolve_samples)(&shading, shaded, false);
    per_isa(tile_copy_to_image)(&shaded->tile, shaded->values.items, image);
}

void per_isa(resolve_tile)(const Frame *frame, const Shading *shading, Worker *worker)
{
    const Tile *tile = &worker->shaded.tile;
    per_isa(resolve_samples)(shading, &worker->shaded, frame->wants_radiance);
    per_isa(tile_copy_to_image)(tile, worker->shaded.values.items, frame->drawn.temperature);
    if (!frame->wants_radiance)
        count_temperatures(frame, worker);
    if (frame->drawn.surface_temperature)
        find_surface_temperatures(*shading, &worker->shaded, frame->drawn.surface_temperature);
    if (!frame->drawn.depth && !frame->drawn.ids) // which the images of label/ come with
        return;
    if (tile->view->samples > 1)
        keep_nearest_samples(tile);
    if (frame->drawn.aspects[ASPECT_SURFACE_KIND])
        find_aspect(frame, *shading, &worker->shaded, ASPECT_SURFACE_KIND);
    if (frame->drawn.triangles)
        per_isa(tile_copy_to_image)(tile, tile->triangle, frame->drawn.triangles);
    find_depth_and_ids(frame, worker);
    if (frame->drawn.depth)
        per_isa(tile_copy_to_image)(tile, tile->nearness, frame->drawn.depth);
    if (frame->drawn.ids)
        per_isa(tile_copy_to_image)(tile, tile->surface, frame->drawn.ids);
}

// ---- The stages -----------------------------------------------------------------------------------------------------

static void render_tile(void *context, size_t tile, int worker_index)
{
    const Frame *frame = &((const Camera *)context)->frame;
    Worker *worker = frame->workers.items[worker_index];
    const Shading shading = worker_shading(frame, worker);
    TileProfile times = {worker_index, .start = frame->profile ? clock_seconds() : 0};
    worker->shadows.seconds = 0;
    find_visibility(&worker->shaded.tile, &frame->bins, &frame->scenery, tile);
    times.visible = frame->profile ? clock_seconds() : 0;
    per_isa(shade_tile)(&shading, &worker->shaded);
    times.shaded = frame->profile ? clock_seconds() : 0;
    per_isa(resolve_tile)(frame, &shading, worker);
    if (frame->drawn.aspects[ASPECT_NORMAL_X])
        find_normals(frame, &shading, &worker->shaded, tile);
    if (frame->profile) {
        times.end = clock_seconds();
        times.left = worker->shaded.tile.left;
        times.top = worker->shaded.tile.top;
        times.shadow_seconds = worker->shadows.seconds;
        frame->profile->tiles.items[tile] = times;
    }
}

static void count_region_row(void *context, size_t row, int worker)
{
    const Camera *camera = context;
    const Frame *frame = &camera->frame;
    Rect region = gain_region(frame->shot.sensor, frame->lens.width, frame->lens.height);
    const float *first =
        camera->images.temperature + ((size_t)region.top + row) * (size_t)frame->lens.width + region.left;
    per_isa(histogram_add)(&frame->workers.items[worker]->histogram, first, (size_t)rect_width(region));
}

static void survey_cells(void *context, size_t row, int worker)
{
    (void)worker;
    Camera *camera = context;
    per_isa(enhancer_survey)(&camera->enhancer, camera->images.temperature, (int)row);
}

static void enhance_cells(void *context, size_t row, int worker)
{
    (void)worker;
    per_isa(enhancer_apply)(&((Camera *)context)->enhancer, (int)row);
}

static void display_pixels(void *context, size_t job, int worker)
{
    (void)worker;
    const Camera *camera = context;
    const Lens *lens = &camera->frame.lens;
    size_t first = job * PIXELS_PER_JOB, left = (size_t)lens->width * (size_t)lens->height - first;
    const bool is_enhanced = enhancer_is_on(camera->frame.shot.sensor);
    per_isa(display_map)(is_enhanced ? &camera->enhancer.plain : &camera->display,
                         is_enhanced ? camera->enhancer.enhanced.items : camera->images.temperature, first,
                         left < PIXELS_PER_JOB ? left : PIXELS_PER_JOB, camera->picture.items);
}

const Kernels per_isa(KERNELS) = {bin_instances,
                                  render_tile,
                                  per_isa(draw_small_target),
                                  per_isa(smear_row),
                                  per_isa(read_band),
                                  count_region_row,
                                  survey_cells,
                                  enhance_cells,
                                  display_pixels,
                                  per_isa(draw_silhouette)};
