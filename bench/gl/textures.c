#include "textures.h"

#include "io/image/bc.h"
#include "mip_levels.h"

#include <string.h>

enum { COMPRESSED_SRGB_ALPHA_S3TC_DXT1 = 0x8C4D }; // of EXT_texture_sRGB, which glcorearb.h lacks

static GLuint create_texture(GLenum format, int width, int height, ImageUse use)
{
    static const GLint WRAPS[] = {
        [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    GLuint name;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, mip_level_count(width, height), format, width, height);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, WRAPS[use.wrap_u]);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, WRAPS[use.wrap_v]);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return name;
}

// By the number of channels.
static const GLenum LAYOUTS[] = {0, GL_RED, GL_RG, GL_RGB, GL_RGBA};
static const GLenum FORMATS_8[] = {0, GL_R8, GL_RG8, GL_RGBA8, GL_RGBA8};
static const GLenum FORMATS_16[] = {0, GL_R16, GL_RG16, GL_RGBA16, GL_RGBA16};

GLuint upload_map(const Texture *map)
{
    if (!map)
        return 0;
    GLuint name = create_texture(FORMATS_16[map->channels], map->width, map->height, map->recipe.source);
    for (int level = 0; level < map->level_count; level++) {
        int width = mip_side(map->width, level);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, width + 2); // skips the border
        glTextureSubImage2D(name, level, 0, 0, width, mip_side(map->height, level), LAYOUTS[map->channels],
                            GL_UNSIGNED_SHORT, texture_texel(map, level, 0, 0));
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    return name;
}

// llvmpipe would decode a block for each tap, which costs a seventh of a frame. So it decodes them once.
static void unpack_blocks(GlImage *uploaded)
{
    const Image *image = uploaded->use.image;
    GLuint blocks = uploaded->name;
    uploaded->name = create_texture(uploaded->role == ROLE_ALBEDO ? GL_SRGB8_ALPHA8 : GL_RGBA8, image->width,
                                    image->height, uploaded->use);
    GLsizei bytes = 4 * image->width * image->height;
    GLuint texels = buffer_create(NULL, (size_t)bytes);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, texels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, texels);
    for (int level = 0; level < image->level_count; level++) {
        glGetTextureImage(blocks, level, GL_RGBA, GL_UNSIGNED_BYTE, bytes, NULL);
        glTextureSubImage2D(uploaded->name, level, 0, 0, mip_side(image->width, level), mip_side(image->height, level),
                            GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    glDeleteBuffers(1, &texels); // which unbinds it
    glDeleteTextures(1, &blocks);
}

// Levels that OpenGL made for a compressed texture would be compressed again, so it takes a whole chain.
static bool upload_blocks(GlImage *uploaded)
{
    const Image *image = uploaded->use.image;
    GLenum format = uploaded->role == ROLE_ALBEDO ? COMPRESSED_SRGB_ALPHA_S3TC_DXT1 : GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
    GLint is_supported = 0;
    glGetInternalformativ(GL_TEXTURE_2D, format, GL_INTERNALFORMAT_SUPPORTED, 1, &is_supported);
    if (!is_supported || !image->bc1_blocks[0] || image->level_count < mip_level_count(image->width, image->height))
        return false;
    uploaded->name = create_texture(format, image->width, image->height, uploaded->use);
    for (int level = 0; level < image->level_count; level++) {
        int width = mip_side(image->width, level), height = mip_side(image->height, level);
        glCompressedTextureSubImage2D(uploaded->name, level, 0, 0, width, height, format,
                                      (GLsizei)bc_level_bytes(BC1, width, height), image->bc1_blocks[level]);
    }
    if (strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        unpack_blocks(uploaded);
    return true;
}

static void upload_level(const GlImage *uploaded, int level, GLenum type, const void *values)
{
    const Image *image = uploaded->use.image;
    glTextureSubImage2D(uploaded->name, level, 0, 0, mip_side(image->width, level), mip_side(image->height, level),
                        LAYOUTS[image->channels], type, values);
}

static bool is_power_of_two(int side)
{
    return (side & (side - 1)) == 0;
}

// For what OpenGL cannot be left to do: it has no sRGB format of 16 bits, and where a side is odd, glGenerateMipmap
// is free to skip texels that the model's box filter counts.
static bool upload_own_levels(const GlImage *uploaded, int first, Report *report)
{
    const Image *image = uploaded->use.image;
    bool is_srgb = uploaded->role == ROLE_ALBEDO, ok = true;
    Level level = {0};
    for (int i = first; ok && i < mip_level_count(image->width, image->height); i++) {
        ok = i < image->level_count ? level_read(&level, image, i, is_srgb, report) : level_shrink(&level, report);
        float *encoded = ok && is_srgb && image->bits == 8 ? level_to_srgb(&level, report) : NULL;
        ok = ok && (encoded || !is_srgb || image->bits == 16);
        if (ok)
            upload_level(uploaded, i, GL_FLOAT, encoded ? encoded : level.values);
        memory_free(encoded);
    }
    memory_free(level.values);
    return ok;
}

static bool upload_pixels(GlImage *uploaded, Report *report)
{
    const Image *image = uploaded->use.image;
    bool is_albedo = uploaded->role == ROLE_ALBEDO, is_deep = image->bits == 16;
    GLenum format = is_deep ? FORMATS_16[image->channels] : is_albedo ? GL_SRGB8_ALPHA8 : FORMATS_8[image->channels];
    uploaded->name = create_texture(format, image->width, image->height, uploaded->use);
    if (is_albedo && is_deep)
        return upload_own_levels(uploaded, 0, report);
    for (int level = 0; level < image->level_count; level++)
        upload_level(uploaded, level, is_deep ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, image->levels[level]);
    if (!is_power_of_two(image->width) || !is_power_of_two(image->height))
        return upload_own_levels(uploaded, image->level_count - 1, report);
    glTextureParameteri(uploaded->name, GL_TEXTURE_BASE_LEVEL, image->level_count - 1);
    glGenerateTextureMipmap(uploaded->name);
    glTextureParameteri(uploaded->name, GL_TEXTURE_BASE_LEVEL, 0);
    return true;
}

// Puts the image's channels where its role has them.
static void set_swizzle(const GlImage *uploaded)
{
    const Image *image = uploaded->use.image;
    GLint swizzle[4] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
    if (uploaded->role == ROLE_OPACITY && image_has_alpha(image))
        swizzle[0] = swizzle[image->channels - 1];
    if (image->channels < 3)
        swizzle[1] = swizzle[2] = uploaded->role == ROLE_ALBEDO ? GL_RED : GL_ZERO;
    if (image->channels < 4 || image->alpha_is_only_hole)
        swizzle[3] = GL_ZERO; // OpenGL would make it 1, and so feed source 3
    glTextureParameteriv(uploaded->name, GL_TEXTURE_SWIZZLE_RGBA, swizzle);
}

bool images_get(GlImages *images, ImageUse use, ImageRole role, GLuint *name, Report *report)
{
    *name = 0;
    if (!use.image)
        return true;
    for (const GlImage *known = images->items; known < images->items + images->count; known++) {
        if (known->use.image == use.image && known->role == role && known->use.wrap_u == use.wrap_u &&
            known->use.wrap_v == use.wrap_v) {
            *name = known->name;
            return true;
        }
    }
    GlImage uploaded = {use, role, 0};
    if (!(upload_blocks(&uploaded) || upload_pixels(&uploaded, report)) || !ARRAY_PUSH(*images, uploaded, report)) {
        glDeleteTextures(1, &uploaded.name);
        return false;
    }
    shared_retain(use.image);
    set_swizzle(&uploaded);
    *name = uploaded.name;
    return true;
}

void images_free(GlImages *images)
{
    for (size_t i = 0; i < images->count; i++) {
        glDeleteTextures(1, &images->items[i].name);
        shared_release(images->items[i].use.image);
    }
    ARRAY_FREE(*images);
}
