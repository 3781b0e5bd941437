#include "io/assimp_materials.h"

#include "io/image_file.h"
#include "io/path.h"

#include <assimp/GltfMaterial.h>
#include <stdio.h>
#include <stdlib.h>

bool materials_init(Materials *materials, const ModelSource *source, const struct aiScene *scene, Report *report)
{
    *materials = (Materials){
        .source = source,
        .scene = scene,
        .library = source->materials ? shared_retain(source->materials) : material_library_create(report),
        .uses = memory_alloc(scene->mNumMaterials, sizeof(MaterialUse), report),
        .embedded = (const Image **)memory_alloc(scene->mNumTextures, sizeof(const Image *), report),
    };
    return materials->library && materials->uses && materials->embedded;
}

void materials_free(Materials *materials)
{
    for (unsigned i = 0; materials->embedded && i < materials->scene->mNumTextures; i++)
        shared_release(materials->embedded[i]);
    memory_free((const void *)materials->embedded);
    memory_free(materials->uses);
    shared_release(materials->library);
}

static int get_integer(const struct aiMaterial *material, const char *key, unsigned type, unsigned index)
{
    int value;
    return aiGetMaterialIntegerArray(material, key, type, index, &value, NULL) == aiReturn_SUCCESS ? value : 0;
}

static bool get_floats(const struct aiMaterial *material, const char *key, unsigned type, unsigned index, float *values,
                       unsigned count)
{
    unsigned got = count;
    return aiGetMaterialFloatArray(material, key, type, index, values, &got) == aiReturn_SUCCESS && got == count;
}

// Empty if there is none.
static struct aiString get_text(const struct aiMaterial *material, const char *key, unsigned type, unsigned index)
{
    struct aiString text = {0};
    aiGetMaterialString(material, key, type, index, &text);
    return text;
}

// ---- Textures -------------------------------------------------------------------------------------------------------

static const char *without_folders(const char *path)
{
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

// An embedded texture is called "*INDEX", or by the file that it came from. Any other gives an index past the end.
static size_t find_embedded(const struct aiScene *scene, const char *name)
{
    if (*name == '*')
        return strtoul(name + 1, NULL, 10);
    size_t i = 0;
    while (i < scene->mNumTextures &&
           strcmp(without_folders(scene->mTextures[i]->mFilename.data), without_folders(name)) != 0)
        i++;
    return i;
}

static const Image *load_texture(Materials *materials, const char *name, Report *report)
{
    size_t index = find_embedded(materials->scene, name);
    if (index >= materials->scene->mNumTextures)
        return assets_image(materials->source->assets, materials->source->folder, name, report);

    // These formats embed whole image files, whose size Assimp gives as the width.
    const struct aiTexture *texture = materials->scene->mTextures[index];
    if (!materials->embedded[index])
        materials->embedded[index] = image_decode((const uint8_t *)texture->pcData, texture->mWidth, report);
    return materials->embedded[index];
}

static Wrap to_wrap(int mode)
{
    return mode == aiTextureMapMode_Clamp ? WRAP_CLAMP : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_REPEAT;
}

static bool read_texture(Materials *materials, const struct aiMaterial *material, unsigned type, MaterialSpec *spec,
                         Report *report)
{
    const Image *image = load_texture(materials, get_text(material, AI_MATKEY_TEXTURE(type, 0)).data, report);
    if (!image)
        return forgive_texture(materials->source->path, spec->name, report);
    spec->albedo_map =
        (ImageUse){shared_retain(image), to_wrap(get_integer(material, AI_MATKEY_MAPPINGMODE_U(type, 0))),
                   to_wrap(get_integer(material, AI_MATKEY_MAPPINGMODE_V(type, 0)))};
    spec->given |= MATERIAL_ALBEDO_MAP;
    return true;
}

static void set_tiling(MaterialUse *use, Tiling tiling)
{
    use->u = (Vec3){tiling.scale[0], 0, tiling.offset[0]};
    use->v = (Vec3){0, -tiling.scale[1], 1 - tiling.offset[1]};
}

// Assimp restates KHR_texture_transform for a v that runs up and a turn about the image's centre. This takes the
// file's own offset back out of that, and applies the extension's formula to the file's own (u, 1 - v).
static void set_gltf_transform(MaterialUse *use, Tiling tiling, double radians)
{
    double c = cos_degrees(radians * (180 / PI)), s = -sin_degrees(radians * (180 / PI));
    double width = tiling.scale[0], height = tiling.scale[1];
    double left = tiling.offset[0] - width / 2 * (s - c + 1);
    double top = height / 2 * (s + c - 1) + 1 - height - tiling.offset[1];
    use->u = (Vec3){c * width, -s * height, left + s * height};
    use->v = (Vec3){-s * width, -c * height, top + c * height};
}

static void read_mapping(MaterialUse *use, const struct aiMaterial *material, unsigned type, ModelFormat format)
{
    use->uv_set = (unsigned)get_integer(material, AI_MATKEY_UVWSRC(type, 0));
    float numbers[5]; // as in aiUVTransform: translation, scaling, rotation
    if (!get_floats(material, AI_MATKEY_UVTRANSFORM(type, 0), numbers, COUNT_OF(numbers)))
        return;
    Tiling tiling = {{numbers[2], numbers[3]}, {numbers[0], numbers[1]}};
    if (format == FORMAT_GLTF)
        set_gltf_transform(use, tiling, numbers[4]);
    else
        set_tiling(use, tiling);
}

// ---- Materials ------------------------------------------------------------------------------------------------------

static void read_colour(const struct aiMaterial *material, MaterialSpec *spec)
{
    float rgb[3];
    if (!get_floats(material, AI_MATKEY_COLOR_DIFFUSE, rgb, COUNT_OF(rgb)))
        return;
    spec->albedo = (Vec3){clamp_double(rgb[0], 0, 1), clamp_double(rgb[1], 0, 1), clamp_double(rgb[2], 0, 1)};
    spec->given |= MATERIAL_ALBEDO;
}

static void read_gltf_flags(const struct aiMaterial *material, MaterialSpec *spec)
{
    spec->two_sided = get_integer(material, AI_MATKEY_TWOSIDED) != 0;
    spec->given |= MATERIAL_TWO_SIDED;
    if (strcmp(get_text(material, AI_MATKEY_GLTF_ALPHAMODE).data, "MASK") != 0)
        return;
    float cutoff;
    spec->cutout = true;
    spec->cutout_threshold =
        get_floats(material, AI_MATKEY_GLTF_ALPHACUTOFF, &cutoff, 1) ? clamp_double(cutoff, 0, 1) : 0.5;
    spec->given |= MATERIAL_CUTOUT | MATERIAL_CUTOUT_THRESHOLD;
}

// Whether Assimp made the material up, for meshes that have none.
static bool is_stand_in(const Materials *materials, unsigned index, const char *name)
{
    ModelFormat format = materials->source->format;
    if (format == FORMAT_GLTF)
        return !*name && index + 1 == materials->scene->mNumMaterials;
    return format == FORMAT_STL || format == FORMAT_PLY || strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
}

// A name that is taken gets a number: paint, paint_2.
static MaterialSpec *add_named(MaterialLibrary *library, const char *name, Report *report)
{
    char unique[sizeof(struct aiString) + 24];
    snprintf(unique, sizeof unique, "%s", name);
    for (size_t number = 2; material_library_find(library, unique); number++)
        snprintf(unique, sizeof unique, "%s_%zu", name, number);
    return material_library_add(library, unique, report);
}

static bool convert(Materials *materials, unsigned index, MaterialUse *use, Report *report)
{
    const struct aiMaterial *material = materials->scene->mMaterials[index];
    struct aiString name = get_text(material, AI_MATKEY_NAME);
    bool stands_in = is_stand_in(materials, index, name.data), is_gltf = materials->source->format == FORMAT_GLTF;
    use->index = (uint32_t)materials->library->specs.count;
    MaterialSpec *spec = add_named(materials->library,
                                   stands_in    ? UNNAMED_MATERIAL
                                   : *name.data ? name.data
                                                : "material",
                                   report);
    if (!spec)
        return false;

    unsigned type = aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE) > 0 ? aiTextureType_DIFFUSE
                                                                                   : aiTextureType_BASE_COLOR;
    bool is_textured = aiGetMaterialTextureCount(material, type) > 0;
    // glTF multiplies the texture by the colour. In the other formats it takes the colour's place.
    if (!stands_in && (is_gltf || !is_textured))
        read_colour(material, spec);
    if (!stands_in && is_gltf)
        read_gltf_flags(material, spec);
    if (!is_textured)
        return true;
    read_mapping(use, material, type, materials->source->format);
    return read_texture(materials, material, type, spec, report);
}

const MaterialUse *materials_use(Materials *materials, unsigned assimp_index, Report *report)
{
    if (assimp_index >= materials->scene->mNumMaterials) {
        report_error(report, BOLO_ERROR_INPUT, "a mesh uses material %u, which is not there", assimp_index);
        return NULL;
    }
    MaterialUse *use = &materials->uses[assimp_index];
    if (use->is_known)
        return use;
    use->is_known = true;
    set_tiling(use, NO_TILING);
    if (materials->source->format != FORMAT_OBJ)
        return convert(materials, assimp_index, use, report) ? use : NULL;

    struct aiString number = get_text(materials->scene->mMaterials[assimp_index], AI_MATKEY_NAME);
    use->index = (uint32_t)strtoul(number.data, NULL, 10);
    set_tiling(use, materials->source->tilings.items[use->index]);
    return use;
}
