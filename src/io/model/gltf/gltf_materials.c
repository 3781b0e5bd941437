// The part of gltf_scene.h that reads what a material says of albedo, relief and holes.
#include "io/model/gltf/gltf_scene.h"

#include "io/model/mtl_file.h"

// ---- Textures -------------------------------------------------------------------------------------------------------

static bool read_embedded(GltfBuilder *builder, const json_t *json, Bytes *bytes, Report *report)
{
    if (!gltf_member(json, "bufferView"))
        return gltf_decode_data_uri(gltf_text(json, "uri"), bytes, report);
    GltfSpan span;
    return gltf_view(builder->data, json, &span, report) && gltf_spend(builder->data, span.size, 1, report) &&
           bytes_append(bytes, span.bytes, span.size, report);
}

static bool use_image(GltfBuilder *builder, const json_t *index, char **file, uint32_t *embedded, Report *report)
{
    RawScene *scene = builder->scene;
    GltfItem image;
    if (!gltf_find(builder->data->root, GLTF_IMAGE, index, &image, report))
        return false;
    const char *uri = gltf_text(image.json, "uri");
    if (!gltf_member(image.json, "bufferView") && !gltf_is_data_uri(uri))
        return gltf_spend(builder->data, strlen(uri), 1, report) && (*file = memory_copy_text(uri, report));
    if (!builder->images[image.index]) {
        if (!ARRAY_PUSH(scene->images, (Bytes){0}, report) ||
            !read_embedded(builder, image.json, &scene->images.items[scene->images.count - 1], report))
            return FAIL_AT(report, "image %zu: ", image.index);
        builder->images[image.index] = (uint32_t)scene->images.count;
    }
    *embedded = builder->images[image.index] - 1;
    return true;
}

// Not every kind of DDS is read, so the plain image comes before it.
static const json_t *choose_image(const json_t *texture)
{
    const json_t *image = gltf_member(gltf_extension(texture, "EXT_texture_webp"), "source");
    image = image ? image : gltf_member(texture, "source");
    return image ? image : gltf_member(gltf_extension(texture, "MSFT_texture_dds"), "source");
}

static bool read_wraps(const GltfBuilder *builder, const json_t *texture, RawMaterial *raw, Report *report)
{
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    const json_t *index = gltf_member(texture, "sampler");
    GltfItem sampler = {0};
    if (index && !gltf_find(builder->data->root, GLTF_SAMPLER, index, &sampler, report))
        return false;
    for (size_t i = 0; i < 2; i++) {
        size_t mode = gltf_count(gltf_member(sampler.json, i ? "wrapT" : "wrapS"), 0);
        raw->look.wraps[i] = mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
    }
    return true;
}

static bool read_texture(GltfBuilder *builder, GltfItem texture, RawMaterial *raw, Report *report)
{
    const json_t *image = choose_image(texture.json);
    if (image)
        return use_image(builder, image, &raw->texture, &raw->look.image, report) &&
               read_wraps(builder, texture.json, raw, report);
    const char *extension = json_object_iter_key(json_object_iter((json_t *)gltf_member(texture.json, "extensions")));
    if (extension)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED,
                    "its only image is one of the glTF extension %.100s, which is not read; export the model with PNG, "
                    "JPEG or WebP textures",
                    extension);
    report_error(report, BOLO_ERROR_INPUT, "texture %zu has no image", texture.index);
    return forgive_texture(builder->path, raw->name, report);
}

// KHR_texture_transform scales, then turns, then moves. Its turn is anticlockwise as seen, with v running down.
static bool read_mapping(const json_t *use, GltfMaterial *material, Report *report)
{
    const json_t *transform = gltf_extension(use, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, radians = 0;
    if (!gltf_get_count(use, "texCoord", &material->uv_set, report) ||
        !gltf_get_count(transform, "texCoord", &material->uv_set, report) ||
        !gltf_get_numbers(transform, "offset", offset, 2, report) ||
        !gltf_get_numbers(transform, "scale", scale, 2, report) ||
        !gltf_get_number(transform, "rotation", &radians, report))
        return false;
    double degrees = fmod(radians, 2 * PI) * (180 / PI), c = cos_degrees(degrees), s = sin_degrees(degrees);
    material->to_u = (Vec3){c * scale[0], s * scale[1], offset[0]};
    material->to_v = (Vec3){-s * scale[0], c * scale[1], offset[1]};
    return true;
}

// ---- Materials ------------------------------------------------------------------------------------------------------

static bool read_look(const json_t *json, const json_t *shading, const char *colour_key, struct RawLook *look,
                      Report *report)
{
    static const char *const ALPHA_MODES[] = {"OPAQUE", "MASK", "BLEND", NULL};
    static const uint32_t ALPHA_FLAGS[] = {0, RAW_MASKED, RAW_BLENDED};
    double colour[4] = {1, 1, 1, 1}, cutoff = look->cutoff;
    size_t width = json_array_size(gltf_member(shading, colour_key)) == 3 ? 3 : 4; // scripts often leave out alpha
    bool is_two_sided = false;
    int alpha_mode = 0;
    if (!gltf_get_numbers(shading, colour_key, colour, width, report) ||
        !gltf_get_flag(json, "doubleSided", &is_two_sided, report) ||
        !gltf_get_choice(json, "alphaMode", ALPHA_MODES, &alpha_mode, report) ||
        !gltf_get_number(json, "alphaCutoff", &cutoff, report))
        return false;
    look->flags = RAW_COLOURED | (is_two_sided ? 0 : RAW_ONE_SIDED) | ALPHA_FLAGS[alpha_mode];
    const json_t *passed = gltf_member(gltf_extension(json, "KHR_materials_transmission"), "transmissionFactor");
    if (json_number_value(passed) > 0.5 || (look->flags & RAW_BLENDED && opacity_is_partial(colour[3])))
        look->flags |= RAW_CLEAR;
    look->cutoff = gltf_float(cutoff);
    for (size_t i = 0; i < COUNT_OF(colour); i++)
        look->colour.rgba[i] = gltf_float(colour[i]);
    return true;
}

// Specular and glossiness take the place of metal and roughness, which are then only a fallback.
static bool read_material(GltfBuilder *builder, const json_t *json, GltfMaterial *material, RawMaterial *raw,
                          Report *report)
{
    const json_t *glossy = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *shading = glossy ? glossy : gltf_member(json, "pbrMetallicRoughness");
    const json_t *use = gltf_member(shading, glossy ? "diffuseTexture" : "baseColorTexture");
    GltfItem texture;
    if (!read_look(json, shading, glossy ? "diffuseFactor" : "baseColorFactor", &raw->look, report))
        return false;
    return !use || (read_mapping(use, material, report) &&
                    gltf_find(builder->data->root, GLTF_TEXTURE, gltf_member(use, "index"), &texture, report) &&
                    (read_texture(builder, texture, raw, report) || FAIL_AT(report, "texture %zu: ", texture.index)));
}

// A mesh has one set of UVs here, so a normal map that lies otherwise than the albedo map is passed over. So is one
// that is broken: the model is whole without it.
static bool read_normal_map(GltfBuilder *builder, const json_t *json, GltfMaterial *material, RawMaterial *raw,
                            Report *report)
{
    const json_t *use = gltf_member(json, "normalTexture");
    GltfMaterial own = *material;
    own.uv_set = 0;
    GltfItem texture;
    if (!use || !read_mapping(use, &own, &(Report){0}) ||
        !gltf_find(builder->data->root, GLTF_TEXTURE, gltf_member(use, "index"), &texture, &(Report){0}))
        return true;
    if (!raw->texture && raw->look.image == RAW_NONE)
        *material = own;
    const json_t *image = choose_image(texture.json);
    return !image || own.uv_set != material->uv_set || !vec3_equal(own.to_u, material->to_u) ||
           !vec3_equal(own.to_v, material->to_v) ||
           use_image(builder, image, &raw->normal_texture, &raw->look.normal_image, report) ||
           forgive_texture(builder->path, raw->name, report);
}

const GltfMaterial *gltf_read_material(GltfBuilder *builder, const json_t *index, Report *report)
{
    RawScene *scene = builder->scene;
    GltfItem item = {NULL, json_array_size(gltf_all(builder->data->root, GLTF_MATERIAL))};
    if (index && !gltf_find(builder->data->root, GLTF_MATERIAL, index, &item, report))
        return NULL;
    GltfMaterial *material = &builder->materials[item.index];
    if (material->is_read)
        return material;
    *material = (GltfMaterial){true, (uint32_t)scene->materials.count, 0, {1, 0, 0}, {0, 1, 0}};
    if (!ARRAY_PUSH(scene->materials, (RawMaterial){.look = RAW_PLAIN_LOOK}, report))
        return NULL;
    RawMaterial *raw = &scene->materials.items[material->raw];
    raw->name = memory_copy_text(index ? gltf_text(item.json, "name") : UNNAMED_MATERIAL, report);
    if (raw->name && (!index || (read_material(builder, item.json, material, raw, report) &&
                                 read_normal_map(builder, item.json, material, raw, report))))
        return material;
    report_prefix(report, "material %zu: ", item.index);
    return NULL;
}
