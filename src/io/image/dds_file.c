#include "asset/texture.h"
#include "base/bytes.h"
#include "base/maths.h"
#include "base/memory.h"
#include "io/image/bc.h"
#include "io/image/dds_header.h"
#include "io/image/image_formats.h"

#include <inttypes.h>
#include <stb_dxt.h>
#include <stdio.h>

// ---- Packed pixels --------------------------------------------------------------------------------------------------

// Uncompressed pixels whose channels are bit fields of a little-endian number.
typedef struct PixelPacking {
    int bytes;         // a pixel: 1 to 8
    int channels;      // as an Image's
    uint64_t masks[4]; // a channel whose mask is 0 reads as 0
} PixelPacking;

static int mask_shift(uint64_t mask)
{
    return mask ? __builtin_ctzll(mask) : 0;
}

// An image deep enough for the packing's channels. Refuses masks that make no sense.
static Image *packed_image_create(const PixelPacking *packing, int width, int height, int level_count, Report *report)
{
    int bits = 8;
    for (int c = 0; c < packing->channels; c++) {
        uint64_t mask = packing->masks[c], largest = mask >> mask_shift(mask);
        bool has_gap = largest & (largest + 1);
        if (has_gap || largest > UINT16_MAX || mask > UINT64_MAX >> (64 - 8 * packing->bytes)) {
            report_error(report, BOLO_ERROR_INPUT, "0x%" PRIx64 " is no mask for a channel of a %d-bit pixel", mask,
                         8 * packing->bytes);
            return NULL;
        }
        if (largest > UINT8_MAX)
            bits = 16;
    }
    return image_create(width, height, packing->channels, bits, level_count, report);
}

// Fills `count` pixels of a level of such an image, from pixel number `first`.
static void unpack_pixels(const PixelPacking *packing, const uint8_t *data, size_t count, Image *image, int level,
                          size_t first)
{
    size_t bytes = (size_t)packing->bytes, channels = (size_t)packing->channels;
    uint32_t full = (1U << image->bits) - 1;
    for (size_t c = 0; c < channels; c++) {
        int shift = mask_shift(packing->masks[c]);
        uint32_t largest = (uint32_t)(packing->masks[c] >> shift);
        for (size_t i = 0; largest && i < count; i++) {
            uint32_t value = (uint32_t)(read_little_endian(data + i * bytes, bytes) >> shift) & largest;
            if (largest != full)
                value = (value * full + largest / 2) / largest;
            if (image->bits == 8)
                ((uint8_t *)image->levels[level])[(first + i) * channels + c] = (uint8_t)value;
            else
                ((uint16_t *)image->levels[level])[(first + i) * channels + c] = (uint16_t)value;
        }
    }
}

// ---- Reading --------------------------------------------------------------------------------------------------------

// Reads DDS. Writers disagree on the header's flags and linear size, so sizes are worked out from the format alone.

typedef struct Encoding {
    BcFormat compression;
    PixelPacking packing; // for BC_NONE
} Encoding;

typedef struct KnownFormat {
    uint32_t dxgi_formats[3]; // UNORM, typeless and sRGB: the values are used as stored under any label
    const char *four_ccs[2];
    Encoding encoding;
} KnownFormat;

static const KnownFormat KNOWN_FORMATS[] = {
    {{71, 70, 72}, {"DXT1"}, {.compression = BC1}},
    {{74, 73, 75}, {"DXT3", "DXT2"}, {.compression = BC2}},
    {{77, 76, 78}, {"DXT5", "DXT4"}, {.compression = BC3}},
    {{80, 79}, {"ATI1", "BC4U"}, {.compression = BC4}},
    {{83, 82}, {"ATI2", "BC5U"}, {.compression = BC5}},
    {{11}, {"\x24\0\0"}, {BC_NONE, {8, 4, {0xffff, 0xffff0000, 0xffff00000000, 0xffff000000000000}}}},
    {{24, 23}, {0}, {BC_NONE, {4, 4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}}}},
    {{28, 27, 29}, {0}, {BC_NONE, {4, 4, {0xff, 0xff00, 0xff0000, 0xff000000}}}},
    {{87, 90, 91}, {0}, {BC_NONE, {4, 4, {0xff0000, 0xff00, 0xff, 0xff000000}}}},
    {{88, 92, 93}, {0}, {BC_NONE, {4, 3, {0xff0000, 0xff00, 0xff}}}},
    {{35}, {0}, {BC_NONE, {4, 3, {0xffff, 0xffff0000}}}},
    {{49, 48}, {0}, {BC_NONE, {2, 3, {0xff, 0xff00}}}},
    {{85}, {0}, {BC_NONE, {2, 3, {0xf800, 0x7e0, 0x1f}}}},
    {{86}, {0}, {BC_NONE, {2, 4, {0x7c00, 0x3e0, 0x1f, 0x8000}}}},
    {{115}, {0}, {BC_NONE, {2, 4, {0xf00, 0xf0, 0xf, 0xf000}}}},
    {{56}, {0}, {BC_NONE, {2, 1, {0xffff}}}},
    {{61, 60}, {0}, {BC_NONE, {1, 1, {0xff}}}},
    {{65}, {0}, {BC_NONE, {1, 4, {0, 0, 0, 0xff}}}},
};

static bool refuse_format(const char *name, Report *report)
{
    return FAIL(report, BOLO_ERROR_UNSUPPORTED, "DDS with %s is not supported; save it as BC1, BC3 or 8-bit RGBA",
                name);
}

static bool find_dxgi_format(const DdsExtension *extension, Encoding *encoding, Report *report)
{
    uint32_t number = extension->dxgi_format;
    for (const KnownFormat *known = KNOWN_FORMATS; known < KNOWN_FORMATS + COUNT_OF(KNOWN_FORMATS); known++) {
        for (size_t i = 0; i < COUNT_OF(known->dxgi_formats); i++) {
            if (number && known->dxgi_formats[i] == number) {
                *encoding = known->encoding;
                if ((extension->alpha_mode & DDS_ALPHA_MODE_MASK) == DDS_ALPHA_MODE_OPAQUE)
                    encoding->packing.channels = min_int(encoding->packing.channels, 3);
                return true;
            }
        }
    }
    char name[48];
    snprintf(name, sizeof name, "DXGI format %u%s", number,
             number >= 94 && number <= 96   ? " (BC6H)"
             : number >= 97 && number <= 99 ? " (BC7)"
                                            : "");
    return refuse_format(name, report);
}

static bool find_four_cc(const char *four_cc, Encoding *encoding, Report *report)
{
    for (const KnownFormat *known = KNOWN_FORMATS; known < KNOWN_FORMATS + COUNT_OF(KNOWN_FORMATS); known++) {
        for (size_t i = 0; i < COUNT_OF(known->four_ccs); i++) {
            if (known->four_ccs[i] && memcmp(known->four_ccs[i], four_cc, 4) == 0) {
                *encoding = known->encoding;
                return true;
            }
        }
    }
    // The field holds either four letters or a Direct3D 9 format's number.
    bool letters = true;
    for (int i = 0; i < 4; i++)
        letters &= four_cc[i] >= ' ' && four_cc[i] <= '~';
    char name[48];
    if (letters)
        snprintf(name, sizeof name, "format '%.4s'", four_cc);
    else
        snprintf(name, sizeof name, "format %u", (unsigned)read_little_endian((const uint8_t *)four_cc, 4));
    return refuse_format(name, report);
}

static bool read_masks(const DdsPixelFormat *format, PixelPacking *packing, Report *report)
{
    uint32_t bits = format->bit_count;
    if (!(format->flags & (DDS_RGB | DDS_LUMINANCE | DDS_ONLY_ALPHA)) || bits % 8 || bits < 8 || bits > 32)
        return refuse_format("this pixel format", report);
    uint64_t whole = (1ULL << bits) - 1;
    uint64_t alpha = format->flags & (DDS_HAS_ALPHA | DDS_ONLY_ALPHA) ? format->masks[3] & whole : 0;
    *packing = (PixelPacking){.bytes = (int)bits / 8};
    if (format->flags & DDS_LUMINANCE) {
        // Some writers put the mask outside the pixel, and mean all of it.
        packing->masks[packing->channels++] = format->masks[0] & whole ? format->masks[0] & whole : whole & ~alpha;
    } else {
        for (; packing->channels < 3; packing->channels++)
            packing->masks[packing->channels] = format->flags & DDS_RGB ? format->masks[packing->channels] : 0;
    }
    if (alpha)
        packing->masks[packing->channels++] = alpha;
    return true;
}

// Returns where the pixels start, or 0.
static size_t read_header(const uint8_t *data, size_t size, DdsHeader *header, Encoding *encoding, Report *report)
{
    if (!check_file_length(size, sizeof *header, report))
        return 0;
    memcpy(header, data, sizeof *header);
    bool has_four_cc = header->format.flags & DDS_FOUR_CC;
    bool extended = has_four_cc && memcmp(header->format.four_cc, "DX10", 4) == 0;
    DdsExtension extension = {0};
    size_t start = sizeof *header + (extended ? sizeof extension : 0);
    if (!check_file_length(size, start, report) || !check_image_size(header->width, header->height, report))
        return 0;
    memcpy(&extension, data + sizeof *header, start - sizeof *header);

    if (header->caps2 & DDS_CUBE_OR_VOLUME || extension.flags & DDS_FLAG_CUBE || extension.array_size > 1 ||
        extension.dimension == DDS_DIMENSION_3D) {
        report_error(report, BOLO_ERROR_UNSUPPORTED, "this DDS is a cube map, a volume or an array, not a flat image");
        return 0;
    }
    bool known = extended      ? find_dxgi_format(&extension, encoding, report)
                 : has_four_cc ? find_four_cc(header->format.four_cc, encoding, report)
                               : read_masks(&header->format, &encoding->packing, report);
    return known ? start : 0;
}

static size_t level_bytes(const Encoding *encoding, int width, int height, int level)
{
    width = mip_side(width, level);
    height = mip_side(height, level);
    return encoding->compression ? bc_level_bytes(encoding->compression, width, height)
                                 : (size_t)width * (size_t)height * (size_t)encoding->packing.bytes;
}

bool is_dds(const uint8_t *data, size_t size)
{
    return size >= 4 && memcmp(data, "DDS ", 4) == 0;
}

Image *decode_dds(const uint8_t *data, size_t size, Report *report)
{
    DdsHeader header;
    Encoding encoding = {0};
    size_t start = read_header(data, size, &header, &encoding, report);
    if (!start)
        return NULL;
    int width = (int)header.width, height = (int)header.height;
    int level_count = (int)clamp_double(header.level_count, 1, mip_level_count(width, height));
    size_t end = start;
    for (int level = 0; level < level_count; level++)
        end += level_bytes(&encoding, width, height, level);
    if (!check_file_length(size, end, report))
        return NULL;

    BcFormat compression = encoding.compression;
    Image *image = compression ? image_create(width, height, bc_channel_count(compression), 8, level_count, report)
                               : packed_image_create(&encoding.packing, width, height, level_count, report);
    if (!image)
        return NULL;
    image->alpha_is_only_hole = compression == BC1;
    for (int level = 0; level < level_count; level++) {
        size_t bytes = level_bytes(&encoding, width, height, level);
        if (compression)
            bc_decode_level(compression, data + start, image, level);
        else
            unpack_pixels(&encoding.packing, data + start, bytes / (size_t)encoding.packing.bytes, image, level, 0);
        image->bc1_blocks[level] = compression == BC1 ? memory_copy(data + start, bytes, 1, report) : NULL;
        if (compression == BC1 && !image->bc1_blocks[level]) {
            shared_release(image);
            return NULL;
        }
        start += bytes;
    }
    return image;
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Writes BC1 DDS. The mip levels are those that the renderer would make of the image itself.

// The image's light as 16-bit RGB, which a data texture's box filter then averages rightly.
static Image *linear_copy(const Image *image, Report *report)
{
    int steps = 1 << image->bits, shift = 16 - image->bits, stride = image->channels >= 3;
    uint16_t *linear = memory_alloc((size_t)steps, sizeof *linear, report);
    Image *copy = linear ? image_create(image->width, image->height, 3, 16, 1, report) : NULL;
    if (copy) {
        for (int i = 0; i < steps; i++)
            linear[i] = (uint16_t)rint(srgb_to_linear(i / (steps - 1.0)) * UINT16_MAX);
        uint16_t *value = copy->levels[0];
        for (size_t pixel = 0; pixel < (size_t)image->width * (size_t)image->height; pixel++)
            for (int c = 0; c < 3; c++)
                *value++ = linear[image_value(image, 0, pixel, c * stride) >> shift];
    }
    memory_free(linear);
    return copy;
}

// For each texel value, the nearest byte.
static void fill_byte_table(bool srgb, uint8_t *bytes)
{
    for (int byte = 0, texel = 0; byte <= UINT8_MAX; byte++) {
        double halfway = (byte + 0.5) / UINT8_MAX, end = (srgb ? srgb_to_linear(halfway) : halfway) * TEXEL_ONE;
        while (texel <= TEXEL_ONE && texel < end)
            bytes[texel++] = (uint8_t)byte;
    }
}

// A block that hangs over the level's edge repeats the last row or column, which adds no colour to fit.
static bool append_level(const Texture *texture, int level, const uint8_t *bytes, Bytes *file, Report *report)
{
    int width = mip_side(texture->width, level), height = mip_side(texture->height, level);
    if (!ARRAY_RESERVE(*file, file->count + bc_level_bytes(BC1, width, height), report))
        return false;
    for (int top = 0; top < height; top += BC_SIDE) {
        for (int left = 0; left < width; left += BC_SIDE, file->count += bc_block_bytes(BC1)) {
            _Alignas(uint32_t) uint8_t pixels[BC_PIXELS][4] = {0};
            for (int i = 0; i < BC_PIXELS; i++) {
                const uint16_t *texel = texture_texel(texture, level, min_int(left + i % BC_SIDE, width - 1),
                                                      min_int(top + i / BC_SIDE, height - 1));
                for (int c = 0; c < 3; c++)
                    pixels[i][c] = bytes[texel[c]];
            }
            stb_compress_dxt_block(file->items + file->count, (const uint8_t *)pixels, false, STB_DXT_HIGHQUAL);
        }
    }
    return true;
}

static bool append_texture(const Texture *texture, bool srgb, Bytes *file, Report *report)
{
    DdsHeader header = {
        .magic = {'D', 'D', 'S', ' '},
        .size = sizeof header - sizeof header.magic,
        .flags = DDS_ALL_FIELDS,
        .height = (uint32_t)texture->height,
        .width = (uint32_t)texture->width,
        .linear_size = (uint32_t)bc_level_bytes(BC1, texture->width, texture->height),
        .level_count = (uint32_t)texture->level_count,
        .reserved = "Bolo", // without a version, so that a map that is made again is the same file
        .format = {.size = sizeof header.format, .flags = DDS_FOUR_CC, .four_cc = {'D', 'X', 'T', '1'}},
        .caps = DDS_TEXTURE_WITH_LEVELS,
    };
    uint8_t bytes[TEXEL_ONE + 1];
    fill_byte_table(srgb, bytes);
    bool ok = bytes_append(file, &header, sizeof header, report);
    for (int level = 0; ok && level < texture->level_count; level++)
        ok = append_level(texture, level, bytes, file, report);
    return ok;
}

bool encode_dds(const Image *image, bool srgb, Bytes *file, Report *report)
{
    const Image *source = srgb ? linear_copy(image, report) : shared_retain(image);
    if (!source)
        return false;
    TextureCache cache = {0};
    const Texture *texture =
        texture_cache_get(&cache, &(TextureRecipe){.kind = TEXTURE_HEAT, .source.image = source}, report);
    bool ok = texture && append_texture(texture, srgb, file, report);
    shared_release(texture);
    texture_cache_free(&cache);
    shared_release(source);
    return ok;
}
