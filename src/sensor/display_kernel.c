// The loop is compiled once for each channel count and set of effects, so that what is off costs nothing.
#include "sensor/display_kernel.h"

#include "sensor/random_kernel.h"

// A large frame has left the near caches by now, and the processor's own prefetching stops at each page.
enum { PIXELS_AHEAD = 1024 };

typedef enum Effects { EFFECTS_NONE, EFFECTS_LINEAR, EFFECTS_LINEAR_AND_NOISE } Effects;

// A Display's numbers, where stores to the picture cannot alias them and they stay in registers.
typedef struct Mapping {
    vfloat middle, gain, middle_level, amplify, contrast, noise;
    uint64_t noise_key;
    const uint32_t *bend; // NULL for a straight curve
    const uint32_t *colours;
    size_t channels;
    Effects effects;
} Mapping;

SIMD_INLINE vint adjust(vfloat level, vfloat amplify, vfloat offset)
{
    return vf_round(vf_clamp(vf_fma(level, amplify, offset), 0, 255));
}

SIMD_INLINE vint adjust_colour(vint colour, vfloat amplify, vfloat offset)
{
    vint adjusted = vi_splat(0);
    UNROLL
    for (int shift = 0; shift < 24; shift += 8)
        adjusted |= adjust(vi_to_float(colour >> shift & 0xff), amplify, offset) << shift;
    return adjusted;
}

SIMD_INLINE void map_vector(const Mapping *m, const float *from, size_t first_pixel, uint8_t *to)
{
    vfloat level = straight_level(vf_load(from), m->middle, m->gain, m->middle_level);
    if (m->bend)
        level = bend_level(m->bend, level);
    vfloat offset = m->contrast;
    if (m->effects == EFFECTS_LINEAR_AND_NOISE)
        offset = vf_fma(random_uniform((uint32_t)first_pixel, m->noise_key), m->noise, offset);

    if (m->channels == 1) {
        vi_store_bytes(to, m->effects == EFFECTS_NONE ? vf_round(level) : adjust(level, m->amplify, offset));
    } else {
        vint colour = vi_gather(m->colours, vf_round(level));
        vi_store_triples(to, m->effects == EFFECTS_NONE ? colour : adjust_colour(colour, m->amplify, offset));
    }
}

SIMD_INLINE void map_pixels(Mapping mapping, Effects effects, const float *temperatures, size_t first, size_t end,
                            uint8_t *image)
{
    mapping.effects = effects;
    size_t i = first;
    for (; i + LANES <= end; i += LANES) {
        prefetch_past(temperatures + i, PIXELS_AHEAD * sizeof *temperatures);
        prefetch_past(image + i * mapping.channels, PIXELS_AHEAD * mapping.channels);
        map_vector(&mapping, temperatures + i, i, image + i * mapping.channels);
    }
    if (i < end) {
        float padded[LANES] = {0};
        uint8_t bytes[3 * LANES];
        memcpy(padded, temperatures + i, (end - i) * sizeof *padded);
        map_vector(&mapping, padded, i, bytes);
        memcpy(image + i * mapping.channels, bytes, (end - i) * mapping.channels);
    }
}

SIMD_INLINE void map_channels(const Display *display, size_t channels, const float *temperatures, size_t first,
                              size_t end, uint8_t *image)
{
    Mapping mapping = {
        .middle = vf_splat(display->middle),
        .gain = vf_splat(display->gain),
        .middle_level = vf_splat(display->middle_level),
        .amplify = vf_splat(display->amplify),
        .contrast = vf_splat(display->contrast),
        .noise = vf_splat(display->noise),
        .noise_key = display->noise_key,
        .bend = display->curve.is_bent ? display->bend : NULL,
        .colours = display->colours,
        .channels = channels,
    };
    if (display->noise != 0)
        map_pixels(mapping, EFFECTS_LINEAR_AND_NOISE, temperatures, first, end, image);
    else if (display->amplify != 1 || display->contrast != 0)
        map_pixels(mapping, EFFECTS_LINEAR, temperatures, first, end, image);
    else
        map_pixels(mapping, EFFECTS_NONE, temperatures, first, end, image);
}

void per_isa(display_map)(const Display *display, const float *temperatures, size_t first, size_t count, uint8_t *image)
{
    if (display->channels == 1)
        map_channels(display, 1, temperatures, first, first + count, image);
    else
        map_channels(display, 3, temperatures, first, first + count, image);
}
