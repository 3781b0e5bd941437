#include "render/readout.h"
#include "thermal/planck_kernel.h"

// Whole cache lines, and one to spare for the last vector.
static size_t room_for(int floats)
{
    enum { LINE = CACHE_LINE / sizeof(float) };
    return (size_t)(divide_up(floats, LINE) + 1) * LINE;
}

// Beyond its rim a fisheye sees its own barrel, which is as warm as the air and is no surface of the scene.
static void paint_blind_square(const Frame *frame)
{
    const Lens *lens = &frame->lens;
    const Images *images = &frame->whole;
    const float air = (float)frame->shot.world->climate.air;
    for (int i = 0; i < BLIND_SIDE * BLIND_SIDE; i++) {
        const size_t pixel =
            (size_t)(lens->drawn_height - 1 - i / BLIND_SIDE) * (size_t)lens->drawn_width + (size_t)(i % BLIND_SIDE);
        for (int layer = 0; layer < LAYER_COUNT; layer++)
            if (images->layers[layer])
                memset((uint32_t *)images->layers[layer] + pixel, 0, sizeof(uint32_t));
        images->temperature[pixel] = radiance_of(&frame->planck, air);
        if (images->depth)
            images->depth[pixel] = NAN;
        if (images->surface_temperature)
            images->surface_temperature[pixel] = air;
    }
}

bool readout_begin(Readout *readout, Frame *frame, Report *report)
{
    const Lens *lens = &frame->lens;
    blur_prepare(&readout->blur, frame->shot.spec->optics.blur, lens->fineness);
    if (!readout_filters(readout, lens))
        return true;
    readout->fine_room = room_for(lens->width * lens->fineness + 2 * readout->blur.reach);
    readout->row_room = room_for(lens->width);
    readout->worker_room = readout->fine_room + (size_t)(1 + readout->blur.count) * readout->row_room;
    if (!ARRAY_RESERVE(readout->rows, (size_t)frame->threads * readout->worker_room, report) ||
        !lens_map_update(&frame->lens_map, lens, frame->threads, report))
        return false;
    // Only the radiance is blurred. The other images take the nearest drawn pixel's value.
    for (int layer = 0; layer < (lens_resamples(lens) ? LAYER_COUNT : 1); layer++) {
        if (!frame->whole.layers[layer])
            continue;
        if (!ARRAY_RESERVE(readout->drawn[layer], (size_t)lens->drawn_width * (size_t)lens->drawn_height, report))
            return false;
        frame->whole.layers[layer] = readout->drawn[layer].items;
    }
    if (lens->is_fisheye)
        paint_blind_square(frame);
    profile_stage(frame->profile, STAGE_SENSOR, false);
    return true;
}

void readout_free(Readout *readout)
{
    detector_free(&readout->detector);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        ARRAY_FREE(readout->drawn[layer]);
    ARRAY_FREE(readout->rows);
}
