// Images in the form that the kernels sample: linear values, a full mip chain, and a border that stands in for
// wrapping.
#pragma once

#include "asset/image.h"
#include "base/memory.h"
#include "base/name_map.h"

// A texel's channel runs from 0 to TEXEL_ONE. That holds 8-bit data exactly, and differences fit 16 signed bits.
enum { TEXEL_ONE = 255 << 7 };

typedef enum Wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

// The column or row that holds a coordinate, of `side` in all.
size_t wrap_texel(double coordinate, Wrap wrap, int side);

// An image as a material uses it.
typedef struct ImageUse {
    const Image *image; // NULL for none
    Wrap wrap_u, wrap_v;
} ImageUse;

// From 0 to 1, of the pixel with this number in an image that cuts holes.
double opacity_of(const Image *image, size_t pixel);

// The same for the texel at a place. Without an image, it is 1.
double opacity_at(ImageUse opacity, double u, double v);

typedef enum TextureKind {
    TEXTURE_LUMINANCE,          // 1 channel: of the sRGB-decoded image times a tint
    TEXTURE_OPACITY,            // 1 channel: alpha, or the first channel of an image without alpha
    TEXTURE_MASK,               // 1 channel: the first, as stored
    TEXTURE_GROOVES,            // 1 channel, from a normal map: more in hollows, and less on ridges
    TEXTURE_HEAT,               // 4 channels: the heat sources' ratios, as stored
    TEXTURE_HEAT_AND_LUMINANCE, // 4 channels: sources 0 to 2, then luminance. One fetch serves both maps
} TextureKind;

// What a texture is made from. Members that its kind does not use are zero.
typedef struct TextureRecipe {
    TextureKind kind;
    ImageUse source;
    const Image *albedo; // beside the heat map in `source`, for TEXTURE_HEAT_AND_LUMINANCE
    float tint[3];       // each at most 1
} TextureRecipe;

// Equal for equal recipes, and for no others.
typedef struct RecipeName {
    char text[96];
} RecipeName;

typedef struct Texture {
    Shared shared;
    TextureRecipe recipe;
    RecipeName name; // in a cache
    int width, height, channels, level_count;
    int32_t level_start[MAX_MIP_LEVELS + 1]; // in texels. A level has a border one texel wide on all four sides
    uint16_t *texels;
} Texture;

// A texture for computed texels, of 1, 2 or 4 channels, whose recipe holds only the wrap. Fill level 0, which starts
// as zeros, then call texture_finish. Each side is at most LIMIT_IMAGE_SIDE. Release it with shared_release.
Texture *texture_create(int width, int height, int channels, Wrap wrap, Report *report);

// Makes the smaller levels and the borders.
void texture_finish(Texture *texture);

// Materials with the same recipe share one texture.
typedef struct TextureCache {
    Texture **items; // with the next two, an ARRAY
    size_t count, capacity;
    NameMap by_recipe;
} TextureCache;

// The sources that a thermal map feeds: a grey one source 0 alone, and only a true alpha channel source 3.
int heat_channel_count(const Image *image);

// Whether one TEXTURE_HEAT_AND_LUMINANCE gives the very bits of the two separate textures.
bool texture_can_pack(ImageUse heat, ImageUse albedo);

// The caller becomes an owner.
const Texture *texture_cache_get(TextureCache *cache, const TextureRecipe *recipe, Report *report);

// Makes an empty cache an owner of all that another holds.
bool texture_cache_copy(TextureCache *copy, const TextureCache *cache, Report *report);

// Drops the textures that only the cache still owns.
void texture_cache_trim(TextureCache *cache);
void texture_cache_free(TextureCache *cache);

// Rec. 709 luminance of a linear colour.
double luminance_of(double red, double green, double blue);
double srgb_to_linear(double encoded);

// `value` is in 0..1.
static inline uint16_t to_texel(double value)
{
    return (uint16_t)(value * TEXEL_ONE + 0.5);
}

// One texel of a level, with x and y from -1 to the level's side.
static inline uint16_t *texture_texel(const Texture *texture, int level, int x, int y)
{
    ptrdiff_t pitch = mip_side(texture->width, level) + 2;
    return texture->texels + (texture->level_start[level] + (y + 1) * pitch + x + 1) * texture->channels;
}

// Of one channel over the whole texture, from 0 to 1.
static inline float texture_mean(const Texture *texture, int channel)
{
    return (float)texture_texel(texture, texture->level_count - 1, 0, 0)[channel] / TEXEL_ONE;
}

// One channel of the texel that holds a point, from 0 to 1.
float texture_nearest(const Texture *texture, double u, double v, int channel);
