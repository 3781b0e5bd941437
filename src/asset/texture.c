#include "asset/texture.h"

#include "base/maths.h"

#include <stdio.h>
#include <string.h>

double luminance_of(double red, double green, double blue)
{
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

double srgb_to_linear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : portable_pow((encoded + 0.055) / 1.055, 2.4);
}

size_t wrap_texel(double coordinate, Wrap wrap, int side)
{
    if (wrap == WRAP_REPEAT)
        coordinate -= floor(coordinate);
    else if (wrap == WRAP_MIRROR)
        coordinate = fabs(coordinate - 2 * rint(coordinate / 2));
    return (size_t)clamp_double(coordinate * side, 0, side - 1);
}

double opacity_of(const Image *image, size_t pixel)
{
    return image_value(image, 0, pixel, image_opacity_channel(image)) / (double)UINT16_MAX;
}

double opacity_at(ImageUse opacity, double u, double v)
{
    const Image *image = opacity.image;
    return image ? opacity_of(image, wrap_texel(v, opacity.wrap_v, image->height) * (size_t)image->width +
                                         wrap_texel(u, opacity.wrap_u, image->width))
                 : 1;
}

float texture_nearest(const Texture *texture, double u, double v, int channel)
{
    const ImageUse *use = &texture->recipe.source;
    return (float)texture_texel(texture, 0, (int)wrap_texel(u, use->wrap_u, texture->width),
                                (int)wrap_texel(v, use->wrap_v, texture->height))[channel] /
           TEXEL_ONE;
}

static void copy_channel(Texture *texture, int channel, const Image *image, int image_channel)
{
    for (int level = 0; level < image->level_count; level++) {
        size_t pixel = 0;
        for (int y = 0; y < mip_side(image->height, level); y++) {
            uint16_t *texel = texture_texel(texture, level, 0, y) + channel;
            for (int x = 0; x < mip_side(image->width, level); x++, texel += texture->channels)
                *texel = (uint16_t)((image_value(image, level, pixel++, image_channel) * TEXEL_ONE + 32767) / 65535);
        }
    }
}

static bool copy_luminance(Texture *texture, int channel, const Image *image, Report *report)
{
    int steps = 1 << image->bits, shift = 16 - image->bits, stride = image->channels >= 3;
    double *linear = memory_alloc((size_t)steps, sizeof *linear, report);
    if (!linear)
        return false;
    for (int i = 0; i < steps; i++)
        linear[i] = srgb_to_linear(i / (steps - 1.0));

    for (int level = 0; level < image->level_count; level++) {
        size_t pixel = 0;
        for (int y = 0; y < mip_side(image->height, level); y++) {
            uint16_t *texel = texture_texel(texture, level, 0, y) + channel;
            for (int x = 0; x < mip_side(image->width, level); x++, pixel++, texel += texture->channels) {
                double rgb[3];
                for (int c = 0; c < 3; c++)
                    rgb[c] = texture->recipe.tint[c] * linear[image_value(image, level, pixel, c * stride) >> shift];
                *texel = to_texel(luminance_of(rgb[0], rgb[1], rgb[2]));
            }
        }
    }
    memory_free(linear);
    return true;
}

// Normals lean toward each other across a hollow. A grey image is taken as heights, as old files have them.
static double hollow_at(const Image *image, int level, int x, int y)
{
    int width = mip_side(image->width, level), height = mip_side(image->height, level);
    size_t row = (size_t)y * (size_t)width;
    size_t left = row + (size_t)max_int(x - 1, 0), right = row + (size_t)min_int(x + 1, width - 1);
    size_t above = (size_t)max_int(y - 1, 0) * (size_t)width + (size_t)x;
    size_t below = (size_t)min_int(y + 1, height - 1) * (size_t)width + (size_t)x;
    if (image->channels < 3)
        return 1 - image_value(image, level, row + (size_t)x, 0) / 65535.0;
    double closing = (double)image_value(image, level, left, 0) - image_value(image, level, right, 0) +
                     image_value(image, level, below, 1) - image_value(image, level, above, 1);
    double x_lean = image_value(image, level, row + (size_t)x, 0) / 32767.5 - 1;
    double y_lean = image_value(image, level, row + (size_t)x, 1) / 32767.5 - 1;
    // A flank sees less sky too, and unlike the closing that does not cancel out from afar.
    return clamp_double(0.5 + closing / 65535 + 0.5 * sqrt(x_lean * x_lean + y_lean * y_lean), 0, 1);
}

static void copy_grooves(Texture *texture, const Image *image)
{
    for (int level = 0; level < image->level_count; level++)
        for (int y = 0; y < mip_side(image->height, level); y++)
            for (int x = 0; x < mip_side(image->width, level); x++)
                *texture_texel(texture, level, x, y) = to_texel(hollow_at(image, level, x, y));
}

int heat_channel_count(const Image *image)
{
    return image->channels < 3 ? 1 : image->alpha_is_only_hole ? 3 : image->channels;
}

static bool copy_given_levels(Texture *texture, Report *report)
{
    const Image *image = texture->recipe.source.image;
    switch (texture->recipe.kind) {
    case TEXTURE_LUMINANCE:
        return copy_luminance(texture, 0, image, report);
    case TEXTURE_OPACITY:
        copy_channel(texture, 0, image, image_opacity_channel(image));
        return true;
    case TEXTURE_MASK:
        copy_channel(texture, 0, image, 0);
        return true;
    case TEXTURE_GROOVES:
        copy_grooves(texture, image);
        return true;
    case TEXTURE_HEAT:
    case TEXTURE_HEAT_AND_LUMINANCE:
        for (int source = 0; source < heat_channel_count(image); source++)
            copy_channel(texture, source, image, source);
        return !texture->recipe.albedo || copy_luminance(texture, 3, texture->recipe.albedo, report);
    }
    return true;
}

// The texels of a row of `from` that texel `index` of a row of `to` covers, with weights that sum to `from`. An odd
// side gives three, so that no texel is left out.
typedef struct Taps {
    int first, count;
    uint64_t weight[3];
} Taps;

static Taps box_taps(int index, int from, int to)
{
    int begin = index * from, end = begin + from;
    Taps taps = {.first = begin / to};
    for (int i = taps.first; i * to < end; i++)
        taps.weight[taps.count++] = (uint64_t)(min_int(end, (i + 1) * to) - max_int(begin, i * to));
    return taps;
}

// What the box filter comes to when both sides above are even.
static void halve_level(Texture *texture, int level, int first, int end)
{
    int width = mip_side(texture->width, level), channels = texture->channels;
    for (int y = 0; y < mip_side(texture->height, level); y++) {
        const uint16_t *top = texture_texel(texture, level - 1, 0, 2 * y);
        const uint16_t *bottom = texture_texel(texture, level - 1, 0, 2 * y + 1);
        uint16_t *row = texture_texel(texture, level, 0, y);
        for (int c = first; c < end; c++)
            for (int to = c, from = c; to < width * channels; to += channels, from += 2 * channels)
                row[to] =
                    (uint16_t)((top[from] + top[from + channels] + bottom[from] + bottom[from + channels] + 2) >> 2);
    }
}

// Makes channels first..end - 1 of a level from the level above with a box filter.
static void shrink_level(Texture *texture, int level, int first, int end)
{
    int from_width = mip_side(texture->width, level - 1), width = mip_side(texture->width, level);
    int from_height = mip_side(texture->height, level - 1), height = mip_side(texture->height, level);
    if (from_width % 2 == 0 && from_height % 2 == 0) {
        halve_level(texture, level, first, end);
        return;
    }
    uint64_t total = (uint64_t)from_width * (uint64_t)from_height;
    for (int y = 0; y < height; y++) {
        Taps rows = box_taps(y, from_height, height);
        for (int x = 0; x < width; x++) {
            Taps columns = box_taps(x, from_width, width);
            uint64_t sum[4] = {0};
            for (int j = 0; j < rows.count; j++) {
                const uint16_t *texel = texture_texel(texture, level - 1, columns.first, rows.first + j);
                for (int i = 0; i < columns.count; i++, texel += texture->channels)
                    for (int c = first; c < end; c++)
                        sum[c] += rows.weight[j] * columns.weight[i] * texel[c];
            }
            for (int c = first; c < end; c++)
                texture_texel(texture, level, x, y)[c] = (uint16_t)((sum[c] + total / 2) / total);
        }
    }
}

static void fill_border(Texture *texture, int level)
{
    int width = mip_side(texture->width, level), height = mip_side(texture->height, level);
    size_t texel_bytes = (size_t)texture->channels * sizeof *texture->texels;
    int before_left = texture->recipe.source.wrap_u == WRAP_REPEAT ? width - 1 : 0;
    int before_top = texture->recipe.source.wrap_v == WRAP_REPEAT ? height - 1 : 0;
    for (int y = 0; y < height; y++) {
        memcpy(texture_texel(texture, level, -1, y), texture_texel(texture, level, before_left, y), texel_bytes);
        memcpy(texture_texel(texture, level, width, y), texture_texel(texture, level, width - 1 - before_left, y),
               texel_bytes);
    }
    size_t row_bytes = (size_t)(width + 2) * texel_bytes;
    memcpy(texture_texel(texture, level, -1, -1), texture_texel(texture, level, -1, before_top), row_bytes);
    memcpy(texture_texel(texture, level, -1, height), texture_texel(texture, level, -1, height - 1 - before_top),
           row_bytes);
}

static void destroy_texture(void *self)
{
    Texture *texture = self;
    shared_release(texture->recipe.source.image);
    shared_release(texture->recipe.albedo);
    memory_free(texture->texels);
    memory_free(texture);
}

Texture *texture_create(int width, int height, int channels, Wrap wrap, Report *report)
{
    Texture *texture = memory_alloc(1, sizeof *texture, report);
    if (!texture)
        return NULL;
    shared_init(&texture->shared, destroy_texture);
    texture->recipe.source = (ImageUse){.wrap_u = wrap, .wrap_v = wrap};
    texture->width = width;
    texture->height = height;
    texture->channels = channels;
    texture->level_count = mip_level_count(width, height);

    int32_t texel_count = 0;
    for (int level = 0; level < texture->level_count; level++) {
        texture->level_start[level] = texel_count;
        texel_count += (mip_side(width, level) + 2) * (mip_side(height, level) + 2);
    }
    texture->texels = memory_alloc((size_t)texel_count, (size_t)channels * sizeof *texture->texels, report);
    if (!texture->texels) {
        destroy_texture(texture);
        return NULL;
    }
    return texture;
}

void texture_finish(Texture *texture)
{
    for (int level = 0; level < texture->level_count; level++) {
        if (level > 0)
            shrink_level(texture, level, 0, texture->channels);
        fill_border(texture, level);
    }
}

static Texture *follow_recipe(const TextureRecipe *recipe, Report *report)
{
    const Image *image = recipe->source.image;
    int channels = recipe->kind == TEXTURE_HEAT || recipe->kind == TEXTURE_HEAT_AND_LUMINANCE ? 4 : 1;
    Texture *texture = texture_create(image->width, image->height, channels, WRAP_REPEAT, report);
    if (!texture)
        return NULL;
    texture->recipe = *recipe;
    shared_retain(image);
    shared_retain(recipe->albedo);
    if (!copy_given_levels(texture, report)) {
        destroy_texture(texture);
        return NULL;
    }
    for (int level = 0; level < texture->level_count; level++) {
        if (level >= image->level_count)
            shrink_level(texture, level, 0, recipe->albedo ? 3 : texture->channels);
        if (recipe->albedo && level >= recipe->albedo->level_count)
            shrink_level(texture, level, 3, 4);
        fill_border(texture, level);
    }
    return texture;
}

static bool same_wrap(ImageUse a, ImageUse b)
{
    return a.wrap_u == b.wrap_u && a.wrap_v == b.wrap_v;
}

bool texture_can_pack(ImageUse heat, ImageUse albedo)
{
    return heat.image && albedo.image && heat_channel_count(heat.image) < 4 && same_wrap(heat, albedo) &&
           heat.image->width == albedo.image->width && heat.image->height == albedo.image->height;
}

static RecipeName name_recipe(const TextureRecipe *recipe)
{
    uint32_t tint[3];
    memcpy(tint, recipe->tint, sizeof tint);
    RecipeName name;
    snprintf(name.text, sizeof name.text, "%d %p %d %d %p %x %x %x", (int)recipe->kind,
             (const void *)recipe->source.image, (int)recipe->source.wrap_u, (int)recipe->source.wrap_v,
             (const void *)recipe->albedo, tint[0], tint[1], tint[2]);
    return name;
}

// The cache becomes an owner.
static bool add_to_cache(TextureCache *cache, Texture *texture, Report *report)
{
    if (!ARRAY_RESERVE(*cache, cache->count + 1, report) ||
        !name_map_insert(&cache->by_recipe, texture->name.text, texture, report))
        return false;
    cache->items[cache->count++] = shared_retain(texture);
    return true;
}

const Texture *texture_cache_get(TextureCache *cache, const TextureRecipe *recipe, Report *report)
{
    RecipeName name = name_recipe(recipe);
    Texture *texture = name_map_find(&cache->by_recipe, name.text);
    if (texture)
        return shared_retain(texture);
    texture = follow_recipe(recipe, report);
    if (!texture)
        return NULL;
    texture->name = name;
    if (add_to_cache(cache, texture, report))
        return texture;
    shared_release(texture);
    return NULL;
}

bool texture_cache_copy(TextureCache *copy, const TextureCache *cache, Report *report)
{
    for (size_t i = 0; i < cache->count; i++)
        if (!add_to_cache(copy, cache->items[i], report))
            return false;
    return true;
}

void texture_cache_trim(TextureCache *cache)
{
    size_t kept = 0;
    for (size_t i = 0; i < cache->count; i++) {
        Texture *texture = cache->items[i];
        if (atomic_load(&texture->shared.owners) > 1) {
            cache->items[kept++] = texture;
        } else {
            name_map_remove(&cache->by_recipe, texture->name.text);
            shared_release(texture);
        }
    }
    cache->count = kept;
}

void texture_cache_free(TextureCache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        shared_release(cache->items[i]);
    ARRAY_FREE(*cache);
    name_map_free(&cache->by_recipe);
}
