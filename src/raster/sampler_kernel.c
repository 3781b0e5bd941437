// Mip maps and their blend are those of Williams, "Pyramidal Parametrics" (1983). The level is chosen as in OpenGL.
#include "raster/sampler_kernel.h"

// The four texels around a point in one mip level.
typedef struct TexelQuad {
    uint32_t top[LANES], bottom[LANES]; // the left one in each row. `bottom` is not set if the vector is magnified
    vint weight_x, weight_y;            // of the right and the lower texels, in both halves of a lane
} TexelQuad;

typedef struct Lookup {
    TexelQuad fine, coarse;
    vint coarse_weight;
} Lookup;

// What finding texels reads of a texture, where no store can change it and it stays in registers.
typedef struct Levels {
    int32_t width[16], height[16]; // the bits of floats, times WEIGHT_ONE
    int32_t start[16], pitch[16];
    const char *texels;
    size_t texel_bytes, first_row_bytes;
} Levels;

_Static_assert(MAX_MIP_LEVELS < 16, "a level past the last can be looked up");

SIMD_INLINE Levels describe_levels(const Texture *texture, int channels)
{
    Levels levels = {.texels = (const char *)texture->texels,
                     .texel_bytes = (size_t)channels * sizeof *texture->texels};
    levels.first_row_bytes = levels.texel_bytes * (size_t)(texture->width + 2);
    UNROLL
    for (int first = 0; first < 16; first += LANES) {
        vint level = vi_min(vi_lane_numbers() + first, vi_splat(texture->level_count - 1));
        vint width = vi_max(vi_splat(texture->width) >> level, vi_splat(1));
        vi_store(levels.pitch + first, width + 2);
        vi_store(levels.width + first, vf_bits(vi_to_float(width << WEIGHT_BITS)));
        vi_store(levels.height + first,
                 vf_bits(vi_to_float(vi_max(vi_splat(texture->height) >> level, vi_splat(1)) << WEIGHT_BITS)));
        vi_store(levels.start + first, vi_lookup16(texture->level_start, level));
    }
    return levels;
}

SIMD_INLINE vint weight_of(vint fixed_point)
{
    return vi_low_twice(fixed_point & (WEIGHT_ONE - 1));
}

// `level` is NULL for the first, here and below.
SIMD_INLINE vint of_level(const int32_t values[16], const vint *level)
{
    return level ? vi_lookup16(values, *level) : vi_splat(values[0]);
}

SIMD_INLINE void find_quad(const Levels *levels, const vint *level, vfloat u, vfloat v, TexelQuad *quad)
{
    // Half a texel back to the texels' centres, and a whole one on for the border.
    vint x = vf_round(u * vf_from_bits(of_level(levels->width, level))) + WEIGHT_ONE / 2;
    vint y = vf_round(v * vf_from_bits(of_level(levels->height, level))) + WEIGHT_ONE / 2;
    vint pitch = of_level(levels->pitch, level), top = vi_dot16(y >> WEIGHT_BITS, pitch) + (x >> WEIGHT_BITS);
    if (level) {
        top += of_level(levels->start, level);
        vi_store(quad->bottom, top + pitch);
    }
    vi_store(quad->top, top);
    quad->weight_x = weight_of(x);
    quad->weight_y = weight_of(y);
}

// A block's first and last pixel span most of the lines that it reads.
SIMD_INLINE void prefetch_quads(const Levels *levels, bool is_minified, const TexelQuad *quad)
{
    Addresses top = two_rows(addresses_of(levels->texels, quad->top, levels->texel_bytes), levels->first_row_bytes);
    Addresses bottom = addresses_of(levels->texels, quad->bottom, levels->texel_bytes);
    UNROLL
    for (int end = 0; end < 2; end++) {
        int lane = end * (LANES - 1);
        __builtin_prefetch(address_at(top, lane, 0));
        __builtin_prefetch(is_minified ? address_at(bottom, lane, 0) : address_at(top, lane, 1));
    }
}

// A weight of 0 leaves the finer level's bits as they are, so a vector that is all magnified skips the coarser one.
SIMD_INLINE void prepare_lookups(const Texture *texture, const Levels *levels, Wrap wrap_u, Wrap wrap_v,
                                 const TextureCoordinates *coordinates, int count, Lookup *lookups, bool *is_minified)
{
    for (int i = 0; i < count; i++) {
        vfloat footprint = find_footprint(texture, &coordinates[i]);
        is_minified[i] = vm_any(vf_less(vf_splat(1), footprint));
        if (is_minified[i])
            lookups[i].coarse_weight = footprint_level(texture, footprint);
    }
    for (int i = 0; i < count; i++) {
        vfloat u = wrap_coordinate(coordinates[i].u, wrap_u), v = wrap_coordinate(coordinates[i].v, wrap_v);
        if (is_minified[i]) {
            vint fine = lookups[i].coarse_weight >> WEIGHT_BITS, coarse = fine + 1;
            find_quad(levels, &fine, u, v, &lookups[i].fine);
            find_quad(levels, &coarse, u, v, &lookups[i].coarse);
            lookups[i].coarse_weight = weight_of(lookups[i].coarse_weight);
            prefetch_quads(levels, true, &lookups[i].fine);
            prefetch_quads(levels, true, &lookups[i].coarse);
        } else {
            find_quad(levels, NULL, u, v, &lookups[i].fine);
            prefetch_quads(levels, false, &lookups[i].fine);
        }
    }
}

// One load gets a texel and its right neighbour: a word for each channel.
SIMD_INLINE void load_texels(Addresses from, int channels, vint *words)
{
    vfloat records[8];
    if (channels == 1)
        vi_load_words(from, words);
    else if (channels == 2)
        vi_load_pairs(from, words);
    else
        vf_load_records(from, records);
    UNROLL
    for (int k = 0; k < channels / 4 * 4 * from.rows; k++)
        words[k] = vf_bits(records[k]);
}

// Two channels to a lane.
SIMD_INLINE void filter_quad(const Levels *levels, int channels, bool is_minified, const TexelQuad *quad, vint pairs[2])
{
    vint words[8];
    const Addresses top = addresses_of(levels->texels, quad->top, levels->texel_bytes);
    load_texels(is_minified ? top : two_rows(top, levels->first_row_bytes), channels, words);
    if (is_minified)
        load_texels(addresses_of(levels->texels, quad->bottom, levels->texel_bytes), channels, words + channels);
    UNROLL
    for (int k = 0; k < channels; k++)
        words[k] = vi_mix16(words[k], words[k + channels], quad->weight_y);
    UNROLL
    for (int k = 0; 2 * k < channels; k++)
        pairs[k] = vi_mix16(words[k], channels == 1 ? words[0] >> 16 : words[k + channels / 2], quad->weight_x);
}

// Addresses come first and fetches after, so that the cache misses of many vectors overlap.
SIMD_INLINE void sample_channels(int channels, const Texture *texture, const TextureCoordinates *coordinates, int count,
                                 vfloat out[][BATCH])
{
    const Levels levels = describe_levels(texture, channels);
    const ImageUse *use = &texture->recipe.source;
    Lookup lookups[BATCH];
    bool is_minified[BATCH];
    if (use->wrap_u == WRAP_REPEAT && use->wrap_v == WRAP_REPEAT)
        prepare_lookups(texture, &levels, WRAP_REPEAT, WRAP_REPEAT, coordinates, count, lookups, is_minified);
    else
        prepare_lookups(texture, &levels, use->wrap_u, use->wrap_v, coordinates, count, lookups, is_minified);

    for (int i = 0; i < count; i++) {
        vint pairs[2], coarse[2];
        if (!is_minified[i]) {
            filter_quad(&levels, channels, false, &lookups[i].fine, pairs);
        } else {
            filter_quad(&levels, channels, true, &lookups[i].fine, pairs);
            filter_quad(&levels, channels, true, &lookups[i].coarse, coarse);
            UNROLL
            for (int k = 0; 2 * k < channels; k++)
                pairs[k] = vi_mix16(pairs[k], coarse[k], lookups[i].coarse_weight);
        }
        UNROLL
        for (int c = 0; c < channels; c++)
            out[c][i] = vi_to_float(c % 2 ? pairs[c / 2] >> 16 : pairs[c / 2] & 0xffff) * (1.0F / TEXEL_ONE);
    }
}

void per_isa(sample_texture)(const Texture *texture, const TextureCoordinates *coordinates, int count,
                             vfloat out[][BATCH])
{
    ASSERT(count <= BATCH);
    if (texture->channels == 4)
        sample_channels(4, texture, coordinates, count, out);
    else if (texture->channels == 2)
        sample_channels(2, texture, coordinates, count, out);
    else
        sample_channels(1, texture, coordinates, count, out);
}
