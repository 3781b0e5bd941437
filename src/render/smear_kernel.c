// One row of smear.h. What a pixel saw a moment ago is now that much farther along its flow.
#include "render/stages_kernel.h"

enum { PIECE_VECTORS = 256 / LANES };

// Pixels that a surface has come during the exposure.
typedef struct Flow {
    vfloat x, y;
} Flow;

// A vector of a row's pixels. Each may have a mover passing over it, beside what stands still.
typedef struct Passage {
    vfloat x, depth;
    vint id, mover;
    Flow still, moving;
} Passage;

// The sky is infinitely far, and so only turns.
SIMD_INLINE Flow flow_by(const View *view, const float to_start[3][4], vfloat x, float y, vfloat depth)
{
    const vfloat from_centre[2] = {x + 0.5F * (float)(1 - view->width), vf_splat(y + 0.5F * (float)(1 - view->height))};
    const vfloat nearness = 1.0F / depth, solid_depth = vf_select(vf_equal(nearness, vf_splat(0)), vf_splat(0), depth);
    const vfloat3 point = {from_centre[0], from_centre[1], view->orthographic ? solid_depth : vf_splat(1)};
    const vfloat3 shift = vf3_splat((float[]){to_start[0][3], to_start[1][3], to_start[2][3]});
    const vfloat3 start =
        vf3_fma(shift, view->orthographic ? vf_splat(1) : nearness, vf3_transform_direction(to_start, point));
    const vfloat scale = view->orthographic ? vf_splat(1) : 1.0F / vf_max(start.z, vf_splat(0.05F));
    return (Flow){vf_fma(-start.x, scale, from_centre[0]), vf_fma(-start.y, scale, from_centre[1])};
}

// A pixel goes with the mover that it sees, or else with the first that has passed over it.
static void note_mover(const View *view, const Mover *mover, int y, Passage *passage)
{
    const vmask is_own = vi_equal(passage->id, vi_splat((int32_t)mover->id));
    const vmask is_swept = vm_and(vf_less_equal(vf_splat((float)mover->swept.left), passage->x),
                                  vf_less(passage->x, vf_splat((float)mover->swept.right)));
    const vmask takes = vm_and(is_swept, vm_or(is_own, vi_equal(passage->mover, vi_splat(-1))));
    const Flow own = flow_by(view, mover->to_start, passage->x, (float)y, passage->depth);
    passage->mover = vi_select(takes, vi_splat((int32_t)mover->id), passage->mover);
    passage->moving.x = vf_select(takes, vf_select(is_own, own.x, vf_splat(mover->flow[0])), passage->moving.x);
    passage->moving.y = vf_select(takes, vf_select(is_own, own.y, vf_splat(mover->flow[1])), passage->moving.y);
}

SIMD_INLINE Flow along(const View *view, vfloat x, int y, Flow flow, float age)
{
    return (Flow){vf_clamp(vf_fma(flow.x, vf_splat(age), x), 0, (float)(view->width - 1)),
                  vf_clamp(vf_fma(flow.y, vf_splat(age), vf_splat((float)y)), 0, (float)(view->height - 1))};
}

SIMD_INLINE vfloat sample_at(const float *image, int width, Flow place)
{
    const vint column = vf_truncate(place.x), row = vf_truncate(place.y);
    uint32_t pixels[LANES];
    vint words[4];
    vi_store(pixels, row * width + column);
    vi_load_pairs(two_rows(addresses_of(image, pixels, sizeof *image), (size_t)width * sizeof *image), words);
    const vfloat across = place.x - vi_to_float(column);
    return vf_mix(vf_mix(vf_from_bits(words[0]), vf_from_bits(words[1]), across),
                  vf_mix(vf_from_bits(words[2]), vf_from_bits(words[3]), across), place.y - vi_to_float(row));
}

static vfloat smear_vector(const Camera *camera, const Passage *passage, int y, vfloat sharp)
{
    const View *view = &camera->frame.shading.view;
    const Smear *smear = &camera->smear;
    const vfloat length =
        vf_abs(passage->still.x) + vf_abs(passage->still.y) + vf_abs(passage->moving.x) + vf_abs(passage->moving.y);
    const vmask moves = vf_less(vf_splat(0.02F), length), is_mover = vi_equal(passage->id, passage->mover);
    if (!vm_any(moves))
        return sharp;
    vfloat sum = vf_splat(0);
    for (int k = 0; k < SMEAR_TAPS; k++) {
        Flow place = along(view, passage->x, y, passage->still, smear->ages[k]);
        if (vm_any(vi_not_negative(passage->mover))) {
            const Flow ahead = along(view, passage->x, y, passage->moving, smear->ages[k]);
            const vint pixel = vf_round(ahead.y) * view->width + vf_round(ahead.x);
            const vmask is_on_mover = vi_equal(vi_gather(camera->frame.drawn.ids, pixel), passage->mover);
            const vmask is_nearer =
                vf_less(vf_from_bits(vi_gather((const uint32_t *)camera->frame.drawn.depth, pixel)), passage->depth);
            // What stands in front of a mover is not passed over, and does not trail along it either.
            const vmask is_hidden = vm_and(is_mover, vm_and_not(is_nearer, is_on_mover));
            const vmask was_over = vm_or(is_mover, vm_and(is_on_mover, is_nearer));
            place = (Flow){vf_select(was_over, vf_select(is_hidden, passage->x, ahead.x), place.x),
                           vf_select(was_over, vf_select(is_hidden, vf_splat((float)y), ahead.y), place.y)};
        }
        sum += sample_at(smear->sharp.items, view->width, place) - sharp;
    }
    return vf_select(moves, vf_fma(sum, vf_splat(1.0F / SMEAR_TAPS), sharp), sharp);
}

static void smear_piece(const Camera *camera, int left, int y)
{
    const Frame *frame = &camera->frame;
    const View *view = &frame->shading.view;
    const int pixels = min_int(view->width - left, PIECE_VECTORS * LANES), count = divide_up(pixels, LANES);
    const size_t first = (size_t)y * (size_t)view->width + (size_t)left;
    Passage passages[PIECE_VECTORS];
    for (int i = 0; i < count; i++) {
        const vfloat x = vi_to_float(vi_lane_numbers() + (left + i * LANES)),
                     depth = vf_load(frame->drawn.depth + first + (size_t)i * LANES);
        passages[i] = (Passage){x,
                                depth,
                                vi_load(frame->drawn.ids + first + (size_t)i * LANES),
                                vi_splat(-1),
                                flow_by(view, camera->smear.to_start, x, (float)y, depth),
                                {vf_splat(0), vf_splat(0)}};
    }
    for (size_t k = 0; k < camera->smear.movers.count; k++) {
        const Mover *mover = &camera->smear.movers.items[k];
        const Rect part = rect_intersect(mover->swept, rect_sized(left, y, pixels, 1));
        for (int i = (part.left - left) / LANES;
             rect_height(part) > 0 && part.left < part.right && i * LANES < part.right - left; i++)
            note_mover(view, mover, y, &passages[i]);
    }
    float out[PIECE_VECTORS * LANES];
    for (int i = 0; i < count; i++)
        vf_store(out + (ptrdiff_t)i * LANES,
                 smear_vector(camera, &passages[i], y, vf_load(camera->smear.sharp.items + first + (size_t)i * LANES)));
    memcpy(frame->drawn.temperature + first, out, (size_t)pixels * sizeof *out);
}

void per_isa(smear_row)(void *context, size_t row, int worker_index)
{
    (void)worker_index;
    const Camera *camera = context;
    for (int left = 0; left < camera->frame.shading.view.width; left += PIECE_VECTORS * LANES)
        smear_piece(camera, left, (int)row);
}
