// Packing and unpacking run the same code, so they cannot disagree about the order.
#include "io/model/assimp/raw_scene_packing.h"

typedef struct Passage {
    Bytes *packed; // NULL while unpacking
    const uint8_t *next;
    size_t left;
    Report *report;
} Passage;

static bool check_left(const Passage *passage, size_t size)
{
    return size <= passage->left ||
           FAIL(passage->report, BOLO_ERROR_INPUT, "cannot read the model: Assimp went wrong on it; export it again");
}

static bool pass_bytes(Passage *passage, void *bytes, size_t size)
{
    if (passage->packed || size == 0)
        return bytes_append(passage->packed, bytes, size, passage->report);
    if (!check_left(passage, size))
        return false;
    memcpy(bytes, passage->next, size);
    passage->next += size;
    passage->left -= size;
    return true;
}

// `items` is the address of an array's pointer, for which unpacking allocates `*count` zeroed items.
static bool pass_count(Passage *passage, void *items, size_t *count, size_t size)
{
    size_t passed = *count, capacity = 0;
    if (!pass_bytes(passage, &passed, sizeof passed))
        return false;
    if (passage->packed || passed == 0)
        return true;
    if (!check_left(passage, passed) || !memory_grow(items, &capacity, passed, size, passage->report))
        return false;
    *count = passed;
    return true;
}

#define PASS_VALUE(passage, value) pass_bytes(passage, &(value), sizeof(value))
#define PASS_COUNT(passage, array) pass_count(passage, &(array).items, &(array).count, sizeof *(array).items)
#define PASS_ARRAY(passage, array) \
    (PASS_COUNT(passage, array) && pass_bytes(passage, (array).items, (array).count * sizeof *(array).items))

static bool pass_text(Passage *passage, char **text)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    if (!pass_count(passage, (void *)text, &size, 1))
        return false;
    return !*text || pass_bytes(passage, *text, size - 1); // so the NUL is sure to be there
}

static bool pass_mesh(Passage *passage, RawMesh *mesh)
{
    return PASS_ARRAY(passage, mesh->positions) && PASS_ARRAY(passage, mesh->normals) &&
           PASS_ARRAY(passage, mesh->uvs) && PASS_ARRAY(passage, mesh->colours) && PASS_ARRAY(passage, mesh->faces) &&
           PASS_ARRAY(passage, mesh->corners) && PASS_ARRAY(passage, mesh->influences);
}

static bool pass_material(Passage *passage, RawMaterial *material)
{
    return pass_text(passage, &material->name) && pass_text(passage, &material->texture) &&
           pass_text(passage, &material->alpha_texture) && pass_text(passage, &material->normal_texture) &&
           PASS_VALUE(passage, material->look);
}

static bool pass_scene(Passage *passage, RawScene *scene)
{
    bool ok = PASS_VALUE(passage, scene->up) && PASS_ARRAY(passage, scene->nodes) &&
              PASS_ARRAY(passage, scene->parts) && PASS_COUNT(passage, scene->meshes) &&
              PASS_COUNT(passage, scene->skins) && PASS_COUNT(passage, scene->materials) &&
              PASS_COUNT(passage, scene->images);
    for (size_t i = 0; ok && i < scene->meshes.count; i++)
        ok = pass_mesh(passage, &scene->meshes.items[i]);
    for (size_t i = 0; ok && i < scene->skins.count; i++)
        ok = PASS_ARRAY(passage, scene->skins.items[i].joints);
    for (size_t i = 0; ok && i < scene->materials.count; i++)
        ok = pass_material(passage, &scene->materials.items[i]);
    for (size_t i = 0; ok && i < scene->images.count; i++)
        ok = PASS_ARRAY(passage, scene->images.items[i]);
    return ok;
}

bool raw_scene_pack(const RawScene *scene, Bytes *packed, Report *report)
{
    return pass_scene(&(Passage){.packed = packed, .report = report}, (RawScene *)scene);
}

bool raw_scene_unpack(const Bytes *packed, RawScene *scene, Report *report)
{
    return pass_scene(&(Passage){.next = packed->items, .left = packed->count, .report = report}, scene);
}
