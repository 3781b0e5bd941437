// Reads and samples the files of an export, as docs/export.md describes them.
#pragma once

#include "asset/texture.h"
#include "base/linear.h"
#include "io/image/image_file.h"
#include "io/os/file.h"
#include "support/support.h"

#include <jansson.h>
#include <stdio.h>

#define GET(object, key) json_object_get(object, key)
#define NUMBER(object, key) json_number_value(GET(object, key))
#define ITEM(list, index) json_number_value(json_array_get(list, (size_t)(index)))
#define IS(object, key, text) (strcmp(json_string_value(GET(object, key)), text) == 0)

typedef struct Loaded {
    const json_t *name;
    Bytes table;
    Image *image;
} Loaded;

static json_t *manifest;
static ARRAY(Loaded) loaded;

static Loaded load(const json_t *name)
{
    for (size_t i = 0; i < loaded.count; i++)
        if (loaded.items[i].name == name)
            return loaded.items[i];
    char path[128];
    snprintf(path, sizeof path, "out/%s", json_string_value(name));
    Report report = {0};
    Loaded file = {.name = name};
    if (strstr(path, ".png"))
        ASSERT_OK((file.image = image_read(scratch_path(path), &report)), report);
    else
        ASSERT_OK(file_read(scratch_path(path), &file.table, &report), report);
    ck_assert(ARRAY_PUSH(loaded, file, &report));
    return file;
}

static void unload_all(void)
{
    for (size_t i = 0; i < loaded.count; i++) {
        ARRAY_FREE(loaded.items[i].table);
        shared_release(loaded.items[i].image);
    }
    ARRAY_FREE(loaded);
    json_decref(manifest);
}

// NULL past the last row.
static const void *table_row(const json_t *owner, const char *key, size_t columns, size_t row)
{
    Bytes table = load(GET(owner, key)).table;
    size_t offset = 10 + read_little_endian(table.items + 8, 2) + row * columns * 4;
    return offset < table.count ? table.items + offset : NULL;
}

static const json_t *listed(const char *list, const json_t *owner, const char *key)
{
    return json_array_get(GET(manifest, list), (size_t)NUMBER(owner, key));
}

static Vec3 vector_of(const json_t *list)
{
    return (Vec3){ITEM(list, 0), ITEM(list, 1), ITEM(list, 2)};
}

typedef struct Sampler {
    const json_t *levels; // or the one file's name
    bool srgb;
    Wrap wrap[2];
} Sampler;

static const Image *level_image(Sampler sampler, int level)
{
    const json_t *name = json_is_array(sampler.levels) ? json_array_get(sampler.levels, (size_t)level)
                         : level == 0                  ? sampler.levels
                                                       : NULL;
    return name ? load(name).image : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
static double texel(Sampler sampler, int level, int x, int y, int channel)
{
    const Image *image = level_image(sampler, level);
    if (image) {
        int stored = image->channels >= 3 ? channel : channel == 3;
        double value = image_value(image, 0, (size_t)y * (size_t)image->width + (size_t)x, stored) / 65535.0;
        return !sampler.srgb ? value : value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
    // A box filter, by the share of each texel above that this one covers.
    const Image *top = level_image(sampler, 0);
    double across = (double)mip_side(top->width, level - 1) / mip_side(top->width, level);
    double down = (double)mip_side(top->height, level - 1) / mip_side(top->height, level), sum = 0;
    for (int j = (int)(y * down); j < (y + 1) * down - 1e-9; j++)
        for (int i = (int)(x * across); i < (x + 1) * across - 1e-9; i++)
            sum += texel(sampler, level - 1, i, j, channel) * (fmin(i + 1, (x + 1) * across) - fmax(i, x * across)) *
                   (fmin(j + 1, (y + 1) * down) - fmax(j, y * down));
    return sum / (across * down);
}

static int wrap(Wrap mode, int index, int side)
{
    int twice = (index % (2 * side) + 2 * side) % (2 * side);
    return mode == WRAP_REPEAT   ? twice % side
           : mode == WRAP_MIRROR ? min_int(twice, 2 * side - 1 - twice)
                                 : clamp_int(index, 0, side - 1);
}

static Wrap wrap_of(const json_t *map, size_t axis)
{
    const char *name = json_string_value(json_array_get(GET(map, "wrap"), axis));
    return strcmp(name, "repeat") == 0 ? WRAP_REPEAT : strcmp(name, "mirror") == 0 ? WRAP_MIRROR : WRAP_CLAMP;
}

// Texture coordinates in x and y, and their steps to the next pixel.
typedef struct Footprint {
    Vec3 at, right, down;
} Footprint;

static double sample(Sampler sampler, const Footprint *uv, int channel)
{
    const Image *top = level_image(sampler, 0);
    Vec3 size = {top->width, top->height, 0};
    double longer = fmax(vec3_length(vec3_mul(uv->right, size)), vec3_length(vec3_mul(uv->down, size)));
    double wanted = fmin(log2(fmax(longer, 1)), mip_level_count(top->width, top->height) - 1), sum = 0;
    for (int level = (int)wanted; level < wanted + 1; level++) {
        int width = mip_side(top->width, level), height = mip_side(top->height, level);
        double x = uv->at.x * width - 0.5, y = uv->at.y * height - 0.5;
        for (int corner = 0; corner < 4; corner++) {
            int i = (int)floor(x) + corner % 2, j = (int)floor(y) + corner / 2;
            sum += (1 - fabs(wanted - level)) * (1 - fabs(x - i)) * (1 - fabs(y - j)) *
                   texel(sampler, level, wrap(sampler.wrap[0], i, width), wrap(sampler.wrap[1], j, height), channel);
        }
    }
    return sum;
}

// Of a material's map: 0 for a channel that does not count. A `letter` of 0 is the first that does.
static double sample_map(const json_t *map, const Footprint *uv, char letter)
{
    const char *channels = strchr(json_string_value(GET(map, "channels")), letter);
    if (!channels)
        return 0;
    const char *order = "rgba", *counting = letter ? channels : json_string_value(GET(map, "channels"));
    Sampler sampler = {
        GET(listed("images", map, "image"), "levels"), IS(map, "encoding", "srgb"), {wrap_of(map, 0), wrap_of(map, 1)}};
    return sample(sampler, uv, (int)strcspn(order, (char[]){*counting, 0}));
}
