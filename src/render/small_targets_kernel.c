// Draws each small target again, finely, in a window of its own.
#include "raster/cull_kernel.h"
#include "raster/visibility_kernel.h"
#include "render/stages_kernel.h"
#include "render/viewpoint.h"
#include "shade/pixels_kernel.h"
#include "thermal/planck_kernel.h"

enum { WINDOW_PIXELS = TARGET_WINDOW * TARGET_WINDOW, WINDOW_SAMPLES = MAX_SAMPLES * WINDOW_PIXELS };

static const Rect WHOLE_WINDOW = {0, 0, TARGET_WINDOW, TARGET_WINDOW};

// K. A target shows if it changes a pixel by the detector's noise, or without noise by a 16-bit picture's finest step.
static const double FAINTEST_CONTRAST = 0.01;

// Whether all that the tile shows is nearer than `distance`, with an allowance for rounding.
static bool hides(Tile *tile, float distance)
{
    return tile_hides(tile, tile_rect(tile), view_nearness(tile->view, 0.999F * distance));
}

// The clusters of one bin that come near `pixels`.
static void draw_bin(const Frame *frame, Tile *tile, size_t bin, Rect pixels)
{
    const Bins *bins = &frame->bins;
    Rect window = bins_tile_window(bins, bin);
    DrawCall draw = {0};
    for (size_t worker = 0; worker < bins->workers.count; worker++) {
        for (uint32_t i = bins->workers.items[worker].lists[bin].first; i; i = bins->entries.items[i].next) {
            const BinEntry *entry = &bins->entries.items[i];
            Rect reach = {window.left + entry->left, window.top + entry->top, window.left + entry->right,
                          window.top + entry->bottom};
            if (!rect_overlaps(reach, pixels) || hides(tile, entry->distance))
                continue;
            uint32_t instance = bins->draws.items[entry->draw].order;
            if (!draw.model || instance != draw.order)
                draw = instance_draw(frame->shot.world, tile->view, instance);
            const Cluster *cluster = &draw.model->meshlets.clusters.items[entry->cluster];
            if (box_may_show(tile->view, draw.to_screen, &cluster->box, tile_window(tile)))
                per_isa(draw_cluster)(tile, &draw, cluster);
        }
    }
}

// All but the small targets, in `window` of `view`, which lies within the frame's `pixels`.
static void draw_background(const Frame *frame, Tile *tile, const View *view, Rect window, Rect pixels)
{
    const Scenery *scenery = &frame->scenery;
    const Bins *bins = &frame->bins;
    tile_begin_unbinned(tile, view, TARGET_WINDOW, window);
    per_isa(tile_clear)(tile);
    if (scenery->terrain)
        per_isa(draw_terrain)(tile, scenery->terrain);
    // What covers a part of a pixel may be binned for its neighbour alone.
    Rect near = rect_intersect(rect_inset(pixels, -1, -1), (Rect){0, 0, bins->view.width, bins->view.height});
    for (int row = near.top / bins->tile_size; row * bins->tile_size < near.bottom; row++)
        for (int column = near.left / bins->tile_size; column * bins->tile_size < near.right; column++)
            draw_bin(frame, tile, (size_t)row * (size_t)bins->columns + (size_t)column, near);
    if (scenery->terrain)
        per_isa(draw_plants)(tile, scenery, true);
    per_isa(finish_patches)(tile);
}

static void shade_window(const Shading *shading, ShadedTile *shaded, float *radiance)
{
    per_isa(shade_tile)(shading, shaded);
    per_isa(resolve_samples)(shading, shaded, true);
    per_isa(tile_copy_out)(&shaded->tile, shaded->values.items, radiance, (size_t)shaded->tile.width);
}

// A target in its window.
typedef struct CloseUp {
    const Frame *frame;
    const SmallTargets *targets;
    Shading shading; // with the window's view
    Tile *tile;
    SmallTarget *target;
    int32_t first_surface, end_surface; // its own
} CloseUp;

static void draw_target(CloseUp *close_up)
{
    Tile *tile = close_up->tile;
    DrawCall draw = instance_draw(close_up->shading.world, tile->view, close_up->target->instance);
    close_up->first_surface = (int32_t)tile->surfaces.count;
    per_isa(draw_model)(tile, &draw);
    per_isa(finish_patches)(tile);
    close_up->end_surface = (int32_t)tile->surfaces.count;
}

SIMD_INLINE vmask sees_target(const CloseUp *close_up, int offset)
{
    vint surface = vi_load(close_up->tile->surface + offset);
    return vm_and_not(vi_less(surface, vi_splat(close_up->end_surface)),
                      vi_less(surface, vi_splat(close_up->first_surface)));
}

static int count_samples(const CloseUp *close_up)
{
    int count = 0;
    for (int offset = 0; offset < WINDOW_SAMPLES; offset += LANES)
        count += __builtin_popcount(vm_bits(sees_target(close_up, offset)));
    return count;
}

// How many samples of each pixel see the target, row by row.
static void map_samples(const CloseUp *close_up, float counts[WINDOW_PIXELS])
{
    float blocks[WINDOW_PIXELS];
    for (int block = 0; block < WINDOW_PIXELS; block += LANES) {
        vfloat count = vf_splat(0);
        for (int offset = block; offset < WINDOW_SAMPLES; offset += WINDOW_PIXELS)
            count += vf_select(sees_target(close_up, offset), vf_splat(1), vf_splat(0));
        vf_store(blocks + block, count);
    }
    per_isa(tile_copy_out)(close_up->tile, blocks, counts, TARGET_WINDOW);
}

static float find_depth(const CloseUp *close_up)
{
    vfloat least = vf_splat(0);
    for (int offset = 0; offset < WINDOW_SAMPLES; offset += LANES)
        least =
            vf_select(sees_target(close_up, offset), vf_min(least, -vf_load(close_up->tile->nearness + offset)), least);
    return -1 / vf_least(least);
}

// Goes on only while some of the target shows, so that even a heap of targets costs a few draws for each.
static bool draw_other_target(void *context, size_t index)
{
    const CloseUp *close_up = context;
    uint32_t own = close_up->target->instance, other = close_up->targets->chosen.items[index].instance;
    if (other == own)
        return true;
    DrawCall draw = instance_draw(close_up->shading.world, close_up->tile->view, other);
    draw.order = other < own ? own - 1 : own + 1; // they are not shaded, so they may share surfaces
    per_isa(draw_model)(close_up->tile, &draw);
    per_isa(finish_patches)(close_up->tile);
    return count_samples(close_up) > 0;
}

static float find_least_glow(const Frame *frame, const float background[WINDOW_PIXELS])
{
    float sum = 0, glow[LANES];
    for (int i = 0; i < WINDOW_PIXELS; i++)
        sum += background[i];
    float contrast = (float)max_double(frame->shot.sensor->netd, FAINTEST_CONTRAST);
    vfloat celsius = temperature_of(&frame->planck, vf_splat(sum / WINDOW_PIXELS));
    vf_store(glow, radiance_of(&frame->planck, celsius + contrast) - radiance_of(&frame->planck, celsius));
    return glow[0];
}

// Each target is set against the scene without any, and counts only where no other is before it. So where they overlap,
// their excesses add up to that of them all. Returns how many samples see it.
static int find_excess(CloseUp *close_up, ShadedTile *shaded, float excess[WINDOW_PIXELS])
{
    const Frame *frame = close_up->frame;
    SmallTarget *target = close_up->target;
    draw_background(frame, close_up->tile, &close_up->shading.view, WHOLE_WINDOW, target->pixels);
    if (hides(close_up->tile, (float)target->bounds.nearest))
        return 0;
    float without[WINDOW_PIXELS], drawn[WINDOW_PIXELS], seen[WINDOW_PIXELS];
    shade_window(&close_up->shading, shaded, without);
    draw_target(close_up);
    shade_window(&close_up->shading, shaded, excess);
    map_samples(close_up, drawn);
    target_tree_visit_before(&close_up->targets->tree, &target->bounds, draw_other_target, close_up);
    map_samples(close_up, seen);
    for (int i = 0; i < WINDOW_PIXELS; i++)
        excess[i] = seen[i] > 0 ? (excess[i] - without[i]) * (seen[i] / drawn[i]) : 0;
    target->least_glow = find_least_glow(frame, without);
    return count_samples(close_up);
}

static int count_samples_alone(CloseUp *close_up)
{
    tile_begin_unbinned(close_up->tile, &close_up->shading.view, TARGET_WINDOW, WHOLE_WINDOW);
    per_isa(tile_clear)(close_up->tile);
    draw_target(close_up);
    return count_samples(close_up);
}

static void draw_close_up(const Camera *camera, Worker *worker, SmallTarget *target)
{
    const Frame *frame = &camera->frame;
    ImagePoint low = target->bounds.low, high = target->bounds.high;
    // Its focal length stays, and with it the detail of plants, ground and shadows
    View view = view_reframed(&frame->shading.view, (ImagePoint){(low.x + high.x) / 2, (low.y + high.y) / 2},
                              (ImagePoint){TARGET_WINDOW / (high.x - low.x), TARGET_WINDOW / (high.y - low.y)});
    view.width = view.height = TARGET_WINDOW;
    view.samples = MAX_SAMPLES;

    CloseUp close_up = {frame, &camera->targets[camera_pane_index(camera)], worker_shading(frame, worker),
                        &worker->shaded.tile, .target = target};
    shading_set_view(&close_up.shading, &view);
    float excess[WINDOW_PIXELS];
    int seen = find_excess(&close_up, &worker->shaded, excess);
    target->shows = seen > 0;
    if (target->shows) {
        small_target_stamp(frame, target, excess);
        target->depth = find_depth(&close_up);
        if (frame->drawn.ids)
            target->hidden_share = 1 - (float)seen / (float)count_samples_alone(&close_up);
    }
    worker->shaded.tile.view = &frame->shading.view;
}

void per_isa(draw_small_target)(void *context, size_t index, int worker_index)
{
    const Camera *camera = context;
    const Frame *frame = &camera->frame;
    Worker *worker = frame->workers.items[worker_index];
    SmallTarget *target = &camera->targets[camera_pane_index(camera)].chosen.items[index];
    DrawCall draw = instance_draw(frame->shot.world, &frame->shading.view, target->instance);
    target->was_hit = box_may_show(&frame->shading.view, draw.to_screen, &draw.model->meshlets.box, target->pixels);
    if (target->was_hit) {
        draw_background(frame, &worker->shaded.tile, &frame->shading.view, target->pixels, target->pixels);
        const Shading shading = worker_shading(frame, worker);
        shade_window(&shading, &worker->shaded, target->background);
    }
    if (target->stamp_pixels.left < target->stamp_pixels.right)
        draw_close_up(camera, worker, target);
}
