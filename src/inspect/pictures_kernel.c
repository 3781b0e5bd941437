// Whole frames as another renderer may draw them.
#include "inspect/inspect.h"
#include "raster/visibility_kernel.h"
#include "shade/pixels_kernel.h"

void per_isa(bin_loosely)(void *context, size_t index, Bins *bins, BinWorker *worker)
{
    const World *world = ((const Frame *)context)->shot.world;
    if (!world->scene->instances.items[index].visible)
        return;
    const Affine to_world = world_transform(world, index);
    const DrawCall draw = instance_draw_at(world, &bins->view, index, &to_world);
    per_isa(bin_draw)(bins, worker, &draw);
}

void per_isa(picture_tile)(void *context, size_t index, int worker_index)
{
    const Picturing *picturing = context;
    const Frame *frame = picturing->frame;
    Worker *worker = frame->workers.items[worker_index];
    ShadedTile *shaded = &worker->shaded;
    Shading shading = worker_shading(frame, worker);
    find_visibility(&shaded->tile, &frame->bins, &frame->scenery, index);
    float *picture = picturing->pictures;
    for (Shade shade = picturing->first; shade <= picturing->last; shade++) {
        Hindsight hindsight = {.shade = shade, .tile = &shaded->tile};
        Leeway leeway = {.subpixels = shading.view.reach, .hindsight = &hindsight};
        shading.leeway = shade == SHADE_OWN ? NULL : &leeway;
        per_isa(shade_tile)(&shading, shaded);
        per_isa(resolve_samples)(&shading, shaded, false);
        per_isa(tile_copy_to_image)(&shaded->tile, shaded->values.items, picture);
        picture += (size_t)shading.view.width * (size_t)shading.view.height;
    }
}
