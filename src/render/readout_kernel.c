// One band of readout.h.
#include "render/stages_kernel.h"
#include "sensor/optics_kernel.h"

// One worker's way down a band. The fine rows are counted from blur.reach above the image.
typedef struct Band {
    const Camera *camera;
    float *fine, *finished;
    float *ring; // the latest fine rows, blurred across
    int next_fine_row;
} Band;

static float *ring_row(const Band *band, int fine_row)
{
    const Readout *readout = &band->camera->readout;
    return band->ring + (size_t)(fine_row % readout->blur.count) * readout->row_room;
}

static void take_fine_row(Band *band)
{
    const Frame *frame = &band->camera->frame;
    const Readout *readout = &band->camera->readout;
    const Lens *lens = &frame->lens;
    int width = lens->width * lens->fineness, row = band->next_fine_row++;
    size_t first = (size_t)mirrored(row - readout->blur.reach, lens->height * lens->fineness) * (size_t)width;
    if (lens->distorts)
        per_isa(warp_row)(frame->whole.temperature, lens->drawn_width, frame->lens_map.columns.items + first,
                          frame->lens_map.rows.items + first, width, band->fine);
    else
        memcpy(band->fine, frame->whole.temperature + first, (size_t)width * sizeof(float));
    per_isa(blur_across)(&readout->blur, band->fine, lens->width, ring_row(band, row));
}

// Those of one pane, within its part.
static void add_stamps(const SmallTargets *targets, Rect part, int y, float *row)
{
    for (size_t i = 0; y >= part.top && y < part.bottom && i < targets->chosen.count; i++) {
        Rect rect = targets->chosen.items[i].stamp_pixels;
        if (y < rect.top || y >= rect.bottom || !targets->chosen.items[i].shows)
            continue;
        const float *line = targets->chosen.items[i].stamp + (ptrdiff_t)(y - rect.top) * rect_width(rect);
        for (int x = max_int(rect.left, part.left); x < min_int(rect.right, part.right); x++)
            row[x] += line[x - rect.left];
    }
}

static const float *filter_row(Band *band, int y)
{
    const Readout *readout = &band->camera->readout;
    const Frame *frame = &band->camera->frame;
    const float *rows[MAX_TAPS];
    int first = y * frame->lens.fineness;
    while (band->next_fine_row < first + readout->blur.count)
        take_fine_row(band);
    for (int k = 0; k < readout->blur.count; k++)
        rows[k] = ring_row(band, first + k);
    per_isa(blur_down)(&readout->blur, rows, frame->lens.width, band->finished);
    for (int i = 0; i < frame->lens.pane_count; i++)
        add_stamps(&band->camera->targets[i], frame->lens.panes[i].part, y, band->finished);
    return band->finished;
}

// lens_map_nearest, for a row.
static void pick_row(const Frame *frame, const uint32_t *drawn, int y, uint32_t *to)
{
    const Lens *lens = &frame->lens;
    int first = lens_middle(lens, y) * lens->width * lens->fineness + lens_middle(lens, 0);
    for (int x = 0; x < lens->width; x += LANES) {
        vint index = vi_min(vi_lane_numbers() + x, vi_splat(lens->width - 1)) * lens->fineness + first;
        if (lens->distorts) {
            vint column = vf_round(vf_from_bits(vi_gather((const uint32_t *)frame->lens_map.columns.items, index)));
            vint row = vf_round(vf_from_bits(vi_gather((const uint32_t *)frame->lens_map.rows.items, index)));
            index = row * lens->drawn_width + column;
        }
        uint32_t picked[LANES];
        vi_store(x + LANES <= lens->width ? to + x : picked, vi_gather(drawn, index));
        if (x + LANES > lens->width)
            memcpy(to + x, picked, (size_t)(lens->width - x) * sizeof *to);
    }
}

void per_isa(read_band)(void *context, size_t band_index, int worker_index)
{
    const Camera *camera = context;
    const Frame *frame = &camera->frame;
    const Readout *readout = &camera->readout;
    int width = frame->lens.width, top = (int)band_index * BAND_ROWS;
    bool filters = readout_filters(readout, &frame->lens);
    Band band = {camera, .next_fine_row = top * frame->lens.fineness};
    if (filters) {
        band.finished = readout->rows.items + (size_t)worker_index * readout->worker_room;
        band.fine = band.finished + readout->row_room + readout->blur.reach;
        band.ring = band.finished + readout->row_room + readout->fine_room;
    }
    for (int y = top; y < min_int(top + BAND_ROWS, frame->lens.height); y++) {
        size_t first = (size_t)y * (size_t)width;
        float *celsius = camera->images.temperature + first;
        per_isa(detector_read)(&readout->detector, 0, y, width, filters ? filter_row(&band, y) : celsius, celsius);
        per_isa(histogram_add)(&frame->workers.items[worker_index]->histogram, celsius, (size_t)width);
        for (int layer = 1; layer < LAYER_COUNT; layer++)
            if (frame->whole.layers[layer] != camera->images.layers[layer])
                pick_row(frame, frame->whole.layers[layer], y, (uint32_t *)camera->images.layers[layer] + first);
    }
}
