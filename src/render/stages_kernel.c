// The parallel stages of a frame, gathered into one back end's table.
#include "raster/bin_kernel.h"
#include "raster/visibility_kernel.h"
#include "render/resolve_kernel.h"
#include "render/shade_kernel.h"
#include "sensor/display_kernel.h"

static void bin_instances(void *context, size_t job, Bins *bins, BinWorker *worker)
{
    const Scene *scene = ((const Frame *)context)->scene;
    for (size_t i = job * INSTANCES_PER_JOB; i < (job + 1) * INSTANCES_PER_JOB && i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        if (!instance->visible)
            continue;
        const Object *object = instance->object;
        Draw draw = {.model = object->merged.model, .materials = object->materials.items, .order = (uint32_t)i};
        Affine to_object = instance_mesh_to_object(instance), pose = {instance->rotation, instance->position};
        Affine to_world = affine_mul(&pose, &to_object);
        view_place(&bins->view, &to_world, draw.to_screen);
        KERNEL(bin_draw)(bins, worker, &draw);
    }
}

static void render_tile(void *context, size_t tile, int worker_index)
{
    const Frame *frame = context;
    Worker *worker = frame->workers.items[worker_index];
    KERNEL(find_visibility)(&worker->tile, &frame->bins, tile);
    KERNEL(shade_tile)(frame, worker);
    KERNEL(resolve_tile)(frame, worker);
}

static void display_pixels(void *context, size_t job, int worker)
{
    (void)worker;
    const Frame *frame = context;
    size_t first = job * PIXELS_PER_JOB, left = (size_t)frame->view.width * (size_t)frame->view.height - first;
    KERNEL(display_map)
    (&frame->display, frame->temperature, first, left < PIXELS_PER_JOB ? left : PIXELS_PER_JOB, frame->image);
}

const Kernels KERNEL(KERNELS) = {bin_instances, render_tile, display_pixels};
