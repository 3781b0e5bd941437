// The targets for images and arrays. Outside decoders are not fuzzed, but for stb_image, which runs in the host.
#include "fuzz/fuzz.h"

#include "io/frame/exr_file.h"
#include "io/frame/reading.h"
#include "io/image/image_formats.h"
#include "io/model/polygon.h"

typedef Image *Decoder(const uint8_t *data, size_t size, Report *report);

enum { MOST_PIXELS_TO_DRAW = 1 << 14, MOST_CORNERS = 64 };

static void try_image(Decoder *decode, Input input)
{
    Report report = {0};
    Image *image = decode(input.data, input.size, &report);
    if (!accepted(image, &report))
        return;
    EXPECT(image->level_count >= 1 && image->level_count <= mip_level_count(image->width, image->height));
    bolo_renderer *renderer = trial_renderer();
    if (image->width * image->height <= MOST_PIXELS_TO_DRAW && is_due_a_frame(input)) {
        EXPECT(assets_add(renderer->assets, ASSET_IMAGE, "input", image, &report));
        trial_stage(renderer, "maps.ini", NULL);
    }
    shared_release(image);
}

void fuzz_dds(Input input)
{
    if (is_dds(input.data, input.size))
        try_image(decode_dds, input);
}

void fuzz_npy(Input input)
{
    Report report = {0};
    Reading reading = {0};
    if (is_npy(input.data, input.size) && accepted(decode_npy(input.data, input.size, &reading, &report), &report)) {
        size_t count = (size_t)reading.width * (size_t)reading.height;
        EXPECT(count > 0 && count * sizeof(uint16_t) < input.size);
        memory_free(memory_copy(reading.values, count, sizeof(float), &report));
    }
    reading_free(&reading);
}

// tinyexr runs in a child, so this tries what the host does with whatever comes back.
void fuzz_exr(Input input)
{
    Report report = {0};
    Reading reading = {0};
    const Bytes file = {.items = (uint8_t *)input.data, .count = input.size};
    if (is_exr(input.data, input.size) && accepted(decode_exr(&file, "input.exr", &reading, &report), &report)) {
        size_t count = (size_t)reading.width * (size_t)reading.height;
        EXPECT(count > 0 && count <= input.size * DEFLATE_BEST_RATIO);
        memory_free(memory_copy(reading.values, count, sizeof(float), &report));
    }
    reading_free(&reading);
}

// Three bytes a corner. On so coarse a grid, many coincide or lie in line.
static void try_polygon(Input input)
{
    Vec3 positions[MOST_CORNERS];
    uint32_t corners[MOST_CORNERS], count = 0;
    Triangle triangles[MOST_CORNERS];
    for (const uint8_t *at = input.data; count < MOST_CORNERS && count < input.size / 3; at += 3, count++) {
        positions[count] = (Vec3){at[0] % 16, at[1] % 16, at[2] % 16};
        corners[count] = count;
    }
    if (count >= 3)
        polygon_triangulate(positions, corners, count, triangles);
}

// The first byte names the kind: a BMP or TGA image, or a polygon's corners.
void fuzz_others(Input input)
{
    if (input.size < 2)
        return;
    Input file = {input.data + 1, input.size - 1};
    switch (*input.data) {
    case 'b':
        if (is_bmp(file.data, file.size))
            try_image(decode_bmp, file);
        break;
    case 't':
        if (is_tga(file.data, file.size))
            try_image(decode_tga, file);
        break;
    case 'c':
        try_polygon(file);
        break;
    }
}
