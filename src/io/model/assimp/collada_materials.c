#include "asset/material.h"
#include "io/model/assimp/collada_tree.h"

#include <assimp/material.h>

typedef struct Sampling {
    const xmlNode *sampler, *image; // either may be NULL
} Sampling;

static xmlNode *find_parameter(const xmlNode *effect, const char *sid, const char *type)
{
    for (const xmlNode *parameter = effect; (parameter = xml_next(effect, parameter, "newparam"));)
        if (strcmp(xml_attribute(parameter, "sid"), sid) == 0 && xml_child(parameter, type))
            return xml_child(parameter, type);
    return NULL;
}

// Version 1.4 goes through a sampler and a surface, 1.5 through a sampler, and many exporters through neither.
static Sampling find_sampling(const Collada *collada, const xmlNode *effect, const xmlNode *texture)
{
    const char *name = xml_attribute(texture, "texture");
    const xmlNode *sampler = find_parameter(effect, name, "sampler2D"), *link = xml_child(sampler, "instance_image");
    if (sampler)
        name = link ? xml_attribute(link, "url") : xml_text(xml_child(sampler, "source"));
    const xmlNode *surface = find_parameter(effect, name, "surface");
    return (Sampling){sampler,
                      collada_find(collada, "image", surface ? xml_text(xml_child(surface, "init_from")) : name)};
}

// Without one it is the image's own name, for the warning that no such file is there.
static const char *file_of(const xmlNode *image)
{
    const xmlNode *from = xml_child(image, "init_from"), *reference = xml_child(from, "ref");
    const char *file = xml_text(reference ? reference : from);
    return *file ? file : xml_attribute(image, "id");
}

// Assimp knows wrapping only as Maya's extension spells it.
static void add_wrap(Collada *collada, xmlNode *maya, const xmlNode *wrap, const char *repeats, const char *mirrors)
{
    if (strcmp(xml_text(wrap), "CLAMP") == 0)
        collada_add(collada, maya, repeats, "0", NULL);
    if (strcmp(xml_text(wrap), "MIRROR") == 0)
        collada_add(collada, maya, mirrors, "1", NULL);
}

static void link_texture(Collada *collada, xmlNode *texture, Sampling sampling, xmlNode *images)
{
    if (sampling.image) {
        xmlNode *image = collada_add(collada, images, "image", NULL, NULL);
        collada_add(collada, image, "init_from", file_of(sampling.image), NULL);
        collada_set(collada, texture, "texture", collada_identify(collada, image));
    }
    xmlNode *maya = collada_add(collada, texture, "technique", NULL, ATTRIBUTES("profile", "MAYA"));
    add_wrap(collada, maya, xml_child(sampling.sampler, "wrap_s"), "wrapU", "mirrorU");
    add_wrap(collada, maya, xml_child(sampling.sampler, "wrap_t"), "wrapV", "mirrorV");
}

// An unlit material, as scans have, holds its picture as emission.
static xmlNode *find_albedo(const xmlNode *profile)
{
    xmlNode *emission = xml_child(xml_next(profile, profile, "constant"), "emission");
    return xml_child(emission, "texture") ? emission : xml_next(profile, profile, "diffuse");
}

static double transparency_of(const xmlNode *profile)
{
    return collada_number(xml_text(xml_child(xml_next(profile, profile, "transparency"), "float")), 1);
}

// By its colour of transparency: the red in the modes RGB_ZERO and RGB_ONE, and else the alpha.
static bool is_clear(const xmlNode *profile)
{
    const xmlNode *transparent = xml_next(profile, profile, "transparent");
    Word word = {.text = xml_text(xml_child(transparent, "color"))};
    for (int skipped = strstr(xml_attribute(transparent, "opaque"), "RGB") ? 3 : 0; skipped < 4; skipped++)
        collada_next_word(&word);
    return opacity_is_partial(transparency_of(profile) * collada_number(word.text, 1));
}

static xmlNode *find_opacity_map(const xmlNode *profile)
{
    xmlNode *transparent = xml_next(profile, profile, "transparent");
    bool is_off = transparency_of(profile) == 0 && strstr(xml_attribute(transparent, "opaque"), "ZERO");
    return is_off ? NULL : xml_child(transparent, "texture");
}

static void mend_effect(Collada *collada, xmlNode *effect, xmlNode *images)
{
    xmlNode *old = xml_child(effect, "profile_COMMON"), *albedo = find_albedo(old);
    xmlNode *map = xml_child(albedo, "texture"), *colour = xml_child(albedo, "color"), *cutout = find_opacity_map(old);
    Sampling of_map = find_sampling(collada, effect, map), of_cutout = find_sampling(collada, effect, cutout);
    xmlNode *profile = collada_add(collada, effect, "profile_COMMON", NULL, NULL);
    collada_drop(collada, old);
    link_texture(collada, map, of_map, images);
    if (*xml_text(colour))
        xmlNodeAddContent(colour, BAD_CAST " 1"); // in case it has no alpha
    if (map || *xml_text(colour))
        collada_move(collada_add(collada, profile, "diffuse", NULL, NULL), map ? map : colour);
    if (!cutout && is_clear(old))
        collada_add(collada, collada_add(collada, profile, "transparency", NULL, NULL), "float", "0.5", NULL);
    if (!cutout)
        return;
    // Maya's way to ask for the albedo map's alpha is RGB_ZERO.
    const char *opaque = xml_attribute(cutout->parent, "opaque");
    if (strcmp(opaque, "RGB_ZERO") == 0 && strcmp(file_of(of_map.image), file_of(of_cutout.image)) == 0)
        opaque = "A_ONE";
    link_texture(collada, cutout, of_cutout, images);
    collada_move(collada_add(collada, profile, "transparent", NULL, ATTRIBUTES("opaque", opaque)), cutout);
}

// Assimp leaves out a material whose effect is not there, and gives its faces another.
static void mend_material(Collada *collada, xmlNode *material)
{
    if (collada_find(collada, "effect", xml_attribute(xml_child(material, "instance_effect"), "url")))
        return;
    collada_drop(collada, xml_child(material, "instance_effect"));
    collada_add(collada, material, "instance_effect", NULL, ATTRIBUTES("url", "#" COLLADA_NO_MATERIAL));
}

void collada_mend_materials(Collada *collada)
{
    xmlNode *root = collada->root, *images = collada_add(collada, root, "library_images", NULL, NULL);
    collada_add(collada, collada_add(collada, root, "library_effects", NULL, NULL), "effect", NULL,
                ATTRIBUTES("id", COLLADA_NO_MATERIAL));
    collada_add(collada, collada_add(collada, root, "library_materials", NULL, NULL), "material", NULL,
                ATTRIBUTES("id", COLLADA_NO_MATERIAL, "name", AI_DEFAULT_MATERIAL_NAME));
    XML_FOR_EACH (library, root, NULL) {
        XML_FOR_EACH (effect, library, "effect")
            mend_effect(collada, effect, images);
        XML_FOR_EACH (material, library, "material")
            mend_material(collada, material);
    }
}
