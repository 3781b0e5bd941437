// Turns the terms that the shaders note into fragments for an observer.
#include "inspect/inspect.h"
#include "raster/visibility_kernel.h"
#include "shade/pixels_kernel.h"
#include "thermal/planck_kernel.h"

// The notes come first, so that report_batch can find the rest from them.
typedef struct Notebook {
    Notes notes;
    const Observation *observation;
} Notebook;

static void wipe_notes(Notes *notes)
{
    notes->lanes = NULL;
    for (int term = 0; term < TERM_COUNT; term++)
        for (int i = 0; i < BATCH; i++)
            notes->terms[term][i] = vf_splat(NAN);
}

static void describe_model(const World *world, const Surface *surface, int32_t triangle, Fragment *fragment)
{
    fragment->instance = drawn_instance(world, &surface->draw);
    fragment->subject = fragment->instance ? SUBJECT_OBJECT : SUBJECT_PLANT;
    fragment->material = surface->material;
    fragment->triangle = (uint32_t)(triangle & INT32_MAX);
    fragment->back_face = triangle < 0;
    fragment->masked = fragment->terms[TERM_MASK] > MASK_THRESHOLD;
    fragment->surface = (fragment->masked ? &surface->material->mask_finish : &surface->material->finish)->surface;
}

static void describe_fragment(const Shading *shading, const Tile *tile, int own, Fragment *fragment)
{
    int32_t surface = tile->surface[own];
    float nearness = -INFINITY;
    for (int sample = 0; sample < shading->view.samples; sample++) {
        int offset = TILE_OTHER_SAMPLE(tile, own, sample);
        if (same_fragment(tile, own, offset)) {
            fragment->samples |= 1U << sample;
            nearness = (float)max_double(nearness, tile->nearness[offset]);
        }
    }
    fragment->depth = surface == NO_SURFACE ? INFINITY : view_nearness(&shading->view, nearness); // its own inverse
    fragment->subject = surface == NO_SURFACE       ? SUBJECT_SKY
                        : surface == GROUND_SURFACE ? SUBJECT_TERRAIN
                                                    : SUBJECT_WATER;
    if (surface >= FIRST_MESH_SURFACE)
        describe_model(shading->world, &tile->surfaces.items[surface], tile->triangle[own], fragment);
    fragment->terms[TERM_AIR] = (float)shading->world->climate.air;
    if (isnan(fragment->terms[TERM_SURFACE_TEMPERATURE]))
        fragment->terms[TERM_SURFACE_TEMPERATURE] = fragment->terms[TERM_TEMPERATURE];
}

void per_isa(report_batch)(const Shading *shading, const TileBatch *samples)
{
    Notes *notes = shading->notes;
    const Observation *observation = ((const Notebook *)notes)->observation;
    const Tile *tile = samples->tile;
    const vfloat *result = samples->batch.result;
    Rect window = rect_intersect(observation->window, tile_window(tile));
    for (int i = 0; i < samples->batch.count; i++) {
        bool is_radiance = world_is_physical(shading->world);
        notes->terms[TERM_TEMPERATURE][i] = is_radiance ? temperature_of(shading->planck, result[i]) : result[i];
        if (is_radiance)
            notes->terms[TERM_RADIANCE][i] = result[i];
        int32_t x[LANES], y[LANES];
        vi_store(x, vf_round(samples->pixels[i].x - 0.5F * (float)(1 - tile->view->width)));
        vi_store(y, vf_round(samples->pixels[i].y - 0.5F * (float)(1 - tile->view->height)));
        FOR_EACH_LANE (lane, vm_bits(vm_first(samples->points - i * LANES))) {
            Fragment fragment = {.x = x[lane], .y = y[lane]};
            if (fragment.x < window.left || fragment.x >= window.right || fragment.y < window.top ||
                fragment.y >= window.bottom)
                continue;
            for (int term = 0; term < TERM_COUNT; term++)
                memcpy(&fragment.terms[term], (const float *)&notes->terms[term][i] + lane, sizeof(float));
            describe_fragment(shading, tile, (int)samples->batch.place[i][lane], &fragment);
            observation->observer(observation->user, &fragment);
        }
    }
    wipe_notes(notes);
}

void per_isa(observe_tile)(void *context, size_t tile, int worker_index)
{
    const Observation *observation = context;
    const Frame *frame = observation->frame;
    Worker *worker = frame->workers.items[worker_index];
    if (!rect_overlaps(observation->window, bins_tile_window(&frame->bins, tile)))
        return;
    Notebook notebook = {.observation = observation};
    wipe_notes(&notebook.notes);
    Shading shading = worker_shading(frame, worker);
    shading.notes = observation->observer ? &notebook.notes : NULL;
    find_visibility(&worker->shaded.tile, &frame->bins, &frame->scenery, tile);
    per_isa(shade_tile)(&shading, &worker->shaded);
}
