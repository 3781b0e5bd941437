// The range of temperatures that a correct GPU may give each pixel.
//
// First, how near each sample's surface is at the least. Then every triangle that may cover the sample and lie in front
// of that is peeled off in turn, and shaded at each extreme that raster/leeway.h allows.
#include "inspect/inspect.h"
#include "raster/visibility_kernel.h"
#include "shade/pixels_kernel.h"

#include <stdlib.h>

// Samples with more candidates than this lie on a pile of coincident triangles.
enum { MAX_LAYERS = 24 };

typedef struct Bounding {
    const Frame *frame;
    ShadedTile *shaded;
    Tile *tile;
    size_t index;
    int count;              // of values in the planes
    SampleBounds *samples;  // like the planes
    float *ground_nearness; // likewise
    Hindsight hindsight;
    Shading shading;
    Leeway leeway;
} Bounding;

// With no doubt set either way.
static void reset_leeway(Bounding *bounding)
{
    bounding->leeway = (Leeway){.subpixels = bounding->shading.view.reach, .hindsight = &bounding->hindsight};
}

// Draws the next layer. False if no sample has one.
static bool peel(Bounding *bounding, PeeledSample *peeled)
{
    Tile *tile = bounding->tile;
    const View *view = &bounding->frame->shading.view;
    reset_leeway(bounding);
    bounding->leeway.direction[DOUBT_OPACITY] = 1;
    bounding->leeway.peeled = peeled;
    tile_begin(tile, &bounding->frame->bins, bounding->index);
    per_isa(tile_clear)(tile);
    float step = LEEWAY_DEPTH_STEP * (view_nearness(view, view->near) - view_nearness(view, view->far));
    for (int i = 0; i < bounding->count; i++) {
        float floor = bounding->samples[i].floor;
        bool done = peeled[i].nearness == -INFINITY;
        tile->nearness[i] = done ? INFINITY : floor - step - fabsf(floor) * LEEWAY_DEPTH_ROUNDING;
    }
    for (int cell = 0; cell < CELLS * CELLS; cell++)
        tile->cell_floor[cell / CELLS][cell % CELLS] = -INFINITY;
    per_isa(draw_tile)(tile, &bounding->frame->bins, &bounding->frame->scenery);

    bool any = false;
    for (int i = 0; i < bounding->count; i++) {
        bool found = tile->surface[i] != NO_SURFACE;
        peeled[i] = found ? (PeeledSample){tile->nearness[i], tile->surfaces.items[tile->surface[i]].draw.order,
                                           tile->triangle[i] & INT32_MAX}
                          : (PeeledSample){.nearness = -INFINITY};
        bounding->hindsight.edges[i] = (ShadowEdges){0};
        any |= found;
    }
    reset_leeway(bounding);
    return any;
}

// The offset of each sample that a surface has a job for.
#define FOR_EACH_SHADED(place, shaded, surface)                                                                    \
    for (JobKind kind = 0; kind < JOB_KINDS; kind++)                                                               \
        for (uint32_t job = (shaded)->lists.items[surface].first[kind]; job; job = (shaded)->jobs.items[job].next) \
            FOR_EACH_LANE (bit, (shaded)->jobs.items[job].bits)                                                    \
                for (int left = kind == JOBS_PARTIAL ? 1 : LANES,                                                  \
                         place = (shaded)->jobs.items[job].offset + (int)bit * left;                               \
                     left; left--, place++)

static void add_doubt(Bounding *bounding, size_t surface, Doubt doubt)
{
    ShadedTile *shaded = bounding->shaded;
    int steps = doubt == DOUBT_PIXEL_X || doubt == DOUBT_PIXEL_Y ? leeway_pixel_steps(&bounding->leeway) : 1;
    for (int step = -steps; step <= steps; step += step == -1 ? 2 : 1) {
        bounding->leeway.direction[doubt] = (int8_t)step;
        per_isa(shade_surface)(&bounding->shading, shaded, surface);
        FOR_EACH_SHADED (i, shaded, surface) {
            SampleBounds *sample = &bounding->samples[i];
            float change = shaded->values.items[i] - sample->own;
            sample->fall = (float)min_double(step == -steps ? 0 : sample->fall, change);
            sample->rise = (float)max_double(step == -steps ? 0 : sample->rise, change);
            if (step == steps) {
                sample->least += LEEWAY_INTERPLAY * sample->fall;
                sample->most += LEEWAY_INTERPLAY * sample->rise;
            }
        }
    }
    bounding->leeway.direction[doubt] = 0;
}

// With the choices as they are set: our own value, less and plus all that each doubt can do by itself.
static void add_up_doubts(Bounding *bounding, size_t surface)
{
    ShadedTile *shaded = bounding->shaded;
    const float *values = shaded->values.items;
    per_isa(shade_surface)(&bounding->shading, shaded, surface);
    FOR_EACH_SHADED (i, shaded, surface)
        bounding->samples[i].own = bounding->samples[i].least = bounding->samples[i].most = values[i];
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (bounding->leeway.met >> doubt & 1)
            add_doubt(bounding, surface, doubt);
    FOR_EACH_SHADED (i, shaded, surface) {
        SampleBounds *sample = &bounding->samples[i];
        sample->layer_low = (float)min_double(sample->layer_low, sample->least);
        sample->layer_high = (float)max_double(sample->layer_high, sample->most);
    }
}

static void try_choices(Bounding *bounding, size_t surface)
{
    // The first combination meets every choice that the surface has, or the one after it that uncovers it does.
    bounding->leeway.met = 0;
    for (unsigned choices = 0; choices < 1U << (DOUBT_CHOICES_END - DOUBT_COUNT); choices++) {
        unsigned open =
            bounding->leeway.met & ~(bounding->frame->shading.view.samples == 1 ? 1U << DOUBT_EXTENSION : 0);
        if (choices << DOUBT_COUNT & ~open)
            continue;
        for (int doubt = DOUBT_COUNT; doubt < DOUBT_CHOICES_END; doubt++)
            bounding->leeway.direction[doubt] = choices >> (doubt - DOUBT_COUNT) & 1 ? 1 : -1;
        if (choices << DOUBT_COUNT == 1U << DOUBT_EXTENSION) // the first that moves the points
            FOR_EACH_SHADED (i, bounding->shaded, surface)
                bounding->hindsight.edges[i] = (ShadowEdges){0};
        add_up_doubts(bounding, surface);
    }
}

// ---- The ground -----------------------------------------------------------------------------------------------------

enum { MAX_PATH_STEPS = 16 }; // each way

// The mean nearness of a pixel's samples, if all see what this one does; otherwise NaN.
static float whole_pixel_nearness(const Tile *tile, int own)
{
    float sum = 0;
    for (int sample = 0; sample < tile->view->samples; sample++) {
        int offset = TILE_OTHER_SAMPLE(tile, own, sample);
        sum += same_fragment(tile, own, offset) ? tile->nearness[offset] : NAN;
    }
    return sum / (float)tile->view->samples;
}

// For each sample that the ground has a job for. Returns the most steps that any path takes.
static int find_paths(Bounding *bounding)
{
    const Tile *tile = bounding->tile;
    // Maps are filtered over a pixel's size, so steps of half that miss nothing. DOUBT_PIXEL_X and _Y go the first bit.
    const float step = 0.5F, head_start = tile->view->samples > 1 ? 0.25F : 1.0F / 128;
    PathFinder finder;
    path_finder_init(&finder, bounding->shading.terrain, tile->view);
    int most_steps = 0;
    FOR_EACH_SHADED (i, bounding->shaded, GROUND_SURFACE) {
        SampleBounds *sample = &bounding->samples[i];
        const PixelCentres pixel = tile_pixels(tile, vi_splat(i));
        sample->is_covered = !isnan(whole_pixel_nearness(tile, i));
        const GroundPath path = sample->path = find_ground_path(
            &finder, tile->triangle[i], tile->nearness[i], vf_least(pixel.x), vf_least(pixel.y), sample->is_covered);
        const float own = sample->own_ground, rounding = LEEWAY_DEPTH_ROUNDING * fabsf(own);
        sample->is_new = !(path.least - rounding <= own && own <= path.most + rounding && path.length < step);
        sample->path_steps = (int)clamp_double(ceilf((path.length - head_start) / step), 0, MAX_PATH_STEPS);
        most_steps = max_int(most_steps, sample->path_steps);
    }
    return most_steps;
}

enum { AMID_SAMPLES = MAX_PATH_STEPS + 1 }; // in place of a step

static bool takes_step(const SampleBounds *sample, int step)
{
    return step == AMID_SAMPLES ? sample->is_new && !sample->is_covered
           : step == 0          ? sample->is_new
                                : abs(step) <= sample->path_steps;
}

static float nearness_at_step(const Bounding *bounding, const SampleBounds *sample, int step)
{
    const GroundPath *path = &sample->path;
    const float end = step < 0 ? path->least : path->most, least = 1e-7F; // 10,000 km
    const float nearness = step ? (float)mix(path->middle, end, (double)abs(step) / sample->path_steps) : path->middle;
    return bounding->shading.view.orthographic || fabsf(nearness) > least ? nearness : least;
}

// Shades the samples that take this step along their paths. Their jobs replace all others.
static void try_step(Bounding *bounding, int step)
{
    ShadedTile *shaded = bounding->shaded;
    JobLists *lists = &shaded->lists.items[GROUND_SURFACE];
    *lists = (JobLists){0};
    uint32_t jobs = 1;
    for (int offset = bounding->count - LANES; offset >= 0; offset -= LANES) {
        uint32_t bits = 0;
        for (int lane = 0, i = offset; lane < LANES; lane++, i++) {
            if (!takes_step(&bounding->samples[i], step))
                continue;
            bits |= 1U << lane;
            bounding->hindsight.edges[i] = (ShadowEdges){0};
            if (step != AMID_SAMPLES)
                bounding->ground_nearness[i] = nearness_at_step(bounding, &bounding->samples[i], step);
        }
        if (bits) {
            shaded->jobs.items[jobs] = (ShadeJob){lists->first[JOBS_PARTIAL], bits, offset};
            lists->first[JOBS_PARTIAL] = jobs++;
        }
    }
    bounding->leeway.ground_nearness = step == AMID_SAMPLES ? NULL : bounding->ground_nearness;
    if (has_jobs(lists))
        try_choices(bounding, GROUND_SURFACE);
    bounding->leeway.ground_nearness = NULL;
}

// A GPU shades each triangle at the pixel's centre, or amid the samples that see it.
static void try_ground_triangles(Bounding *bounding)
{
    if (!has_jobs(&bounding->shaded->lists.items[GROUND_SURFACE]))
        return;
    const int steps = find_paths(bounding);
    try_step(bounding, AMID_SAMPLES);
    for (int step = -steps; step <= steps; step++)
        try_step(bounding, step);
}

// ---- Layers ---------------------------------------------------------------------------------------------------------

static void begin_layer(Bounding *bounding)
{
    for (SampleBounds *sample = bounding->samples; sample < bounding->samples + bounding->count; sample++) {
        sample->layer_low = INFINITY;
        sample->layer_high = -INFINITY;
        sample->is_new = false;
        sample->path_steps = 0;
    }
    per_isa(list_jobs)(bounding->shaded);
}

// Widens the samples' ranges by what has been shaded since then.
static void end_layer(Bounding *bounding, bool sky)
{
    const Tile *tile = bounding->tile;
    SampleBounds *samples = bounding->samples;
    int plane = tile->size * tile->size;
    for (int i = 0; i < bounding->count; i++) {
        if (sky ? !samples[i].may_be_sky : tile->surface[i] == NO_SURFACE)
            continue;
        int owner = i & (plane - 1); // the first of the pixel's samples that sees the same
        while (tile->surface[owner] != tile->surface[i] || (!sky && tile->triangle[owner] != tile->triangle[i]))
            owner += plane;
        samples[i].low = (float)min_double(samples[i].low, samples[owner].layer_low);
        samples[i].high = (float)max_double(samples[i].high, samples[owner].layer_high);
    }
}

static void shade_alone(Bounding *bounding, size_t surface)
{
    begin_layer(bounding);
    if (has_jobs(&bounding->shaded->lists.items[surface]))
        try_choices(bounding, surface);
    end_layer(bounding, surface == NO_SURFACE);
}

static void shade_peeled(Bounding *bounding)
{
    begin_layer(bounding);
    for (size_t surface = GROUND_SURFACE + 1; surface < bounding->tile->surfaces.count; surface++)
        if (has_jobs(&bounding->shaded->lists.items[surface]))
            try_choices(bounding, surface);
    try_ground_triangles(bounding);
    end_layer(bounding, false);
}

// To what shows with the leeway as it is set, and every doubtful hole open.
static void lower_floor(Bounding *bounding)
{
    Tile *tile = bounding->tile;
    bounding->leeway.direction[DOUBT_OPACITY] = -1;
    find_visibility(tile, &bounding->frame->bins, &bounding->frame->scenery, bounding->index);
    for (int i = 0; i < bounding->count; i++) {
        bounding->samples[i].floor = (float)min_double(bounding->samples[i].floor, tile->nearness[i]);
        bounding->samples[i].may_be_sky |= tile->surface[i] == NO_SURFACE;
        bounding->hindsight.edges[i] = (ShadowEdges){0};
    }
}

// Leaves out whatever a shifted edge or a doubtful hole may uncover. The last trial is not shifted, and gives the
// ground as we shade it: once for each patch, amid the samples that see it.
static void find_floor(Bounding *bounding)
{
    const Tile *tile = bounding->tile;
    for (int i = 0; i < bounding->count; i++)
        bounding->samples[i] = (SampleBounds){.floor = INFINITY, .low = INFINITY, .high = -INFINITY};
    for (int trial = 0; trial < 5; trial++) {
        reset_leeway(bounding);
        for (int axis = 0; axis < 2; axis++)
            bounding->leeway.shift[axis] = trial == 4 ? 0 : (trial >> axis & 1 ? 1 : -1) * bounding->leeway.subpixels;
        lower_floor(bounding);
    }
    for (int i = 0; i < bounding->count; i++)
        bounding->samples[i].own_ground = tile->surface[i] == GROUND_SURFACE ? whole_pixel_nearness(tile, i) : NAN;
    shade_alone(bounding, GROUND_SURFACE);
}

// A coarser grid moves each corner its own way, which can open a gap between leaves or turn a sliver over. No shift of
// all alike shows that, so the tile is drawn on that grid: rounded, with near ties either way, and cut off, with y
// either way up.
static void try_coarse_grid(Bounding *bounding)
{
    static const float BIASES[][2] = {{0.49F, 0.49F}, {0.51F, 0.51F}, {0, 0}, {0, 0.999F}};
    const int32_t grid = bounding->shading.view.reach - 1;
    for (size_t trial = 0; grid > 1 && trial < COUNT_OF(BIASES); trial++) {
        reset_leeway(bounding);
        bounding->leeway.grid = grid;
        memcpy(bounding->leeway.grid_bias, BIASES[trial], sizeof BIASES[trial]);
        lower_floor(bounding);
        reset_leeway(bounding);
        shade_peeled(bounding);
    }
}

static void write_bound(const Bounding *bounding, float side, float *image)
{
    const Tile *tile = bounding->tile;
    float *means = bounding->shaded->values.items;
    int plane = tile->size * tile->size, samples = tile->view->samples;
    for (int i = 0; i < plane; i++) {
        float sum = 0;
        for (const SampleBounds *sample = bounding->samples + i; sample < bounding->samples + bounding->count;
             sample += plane)
            sum += side < 0 ? sample->low : sample->high;
        means[i] = sum / (float)samples + side * (LEEWAY_KELVIN + LEEWAY_SHARE * fabsf(sum) / (float)samples);
    }
    per_isa(tile_copy_to_image)(tile, means, image);
}

static bool is_wanted(const Envelope *envelope, Rect window)
{
    const size_t width = (size_t)envelope->frame->bins.view.width;
    for (int y = window.top; envelope->wanted && y < window.bottom; y++)
        for (int x = window.left; x < window.right; x++)
            if (envelope->wanted[(size_t)y * width + (size_t)x] != 0)
                return true;
    return !envelope->wanted;
}

void per_isa(bound_tile)(void *context, size_t index, int worker_index)
{
    const Envelope *envelope = context;
    const Frame *frame = envelope->frame;
    if (!is_wanted(envelope, bins_tile_window(&frame->bins, index)))
        return;
    Worker *worker = frame->workers.items[worker_index];
    Tile *tile = &worker->shaded.tile;
    size_t count = bins_tile_samples(&frame->bins), first = (size_t)worker_index * count;
    PeeledSample *peeled = envelope->peeled + first;
    Bounding bounding = {frame,
                         &worker->shaded,
                         tile,
                         index,
                         (int)count,
                         envelope->bounds + first,
                         envelope->ground_nearness + first,
                         {.edges = envelope->shadow_edges + first},
                         .shading = worker_shading(frame, worker)};
    memset(tile->surface, 0, (size_t)bounding.count * sizeof *tile->surface); // also where the image ends
    tile->leeway = bounding.shading.leeway = &bounding.leeway;
    find_floor(&bounding);
    try_coarse_grid(&bounding);

    tile_begin(tile, &frame->bins, index);
    per_isa(tile_clear)(tile);
    shade_alone(&bounding, NO_SURFACE);
    for (int i = 0; i < bounding.count; i++)
        peeled[i] = (PeeledSample){.nearness = INFINITY};
    for (int layer = 0; layer < MAX_LAYERS && peel(&bounding, peeled); layer++)
        shade_peeled(&bounding);

    tile->leeway = NULL;
    write_bound(&bounding, -1, envelope->ranges.low);
    write_bound(&bounding, 1, envelope->ranges.high);
}
