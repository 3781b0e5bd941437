#include "io/model/assimp/assimp_import.h"

#include "asset/texture.h"
#include "base/invariants.h"
#include "io/model/assimp/fbx_inheritance.h"
#include "io/model/assimp/raw_scene_packing.h"
#include "io/os/guard.h"
#include "io/text/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdlib.h>

// ---- Copying --------------------------------------------------------------------------------------------------------

_Static_assert(sizeof(struct aiVector3D) == sizeof(RawVector), "Assimp is built for single precision");

// Gives an empty array `wanted` zeroed items.

// Leaves the array empty if there is no `source`.
#define COPY_ITEMS(array, source, wanted, report)                                                  \
    (!(source) || (((array).items = memory_copy(source, wanted, sizeof *(array).items, report)) && \
                   ((array).count = (wanted), true)))

static bool copy_name(char **to, const struct aiString *from, Report *report)
{
    *to = memory_copy_text(from->data, report);
    return *to != NULL;
}

static Affine to_affine(const struct aiMatrix4x4 *m)
{
    return (Affine){{{{m->a1, m->a2, m->a3}, {m->b1, m->b2, m->b3}, {m->c1, m->c2, m->c3}}}, {m->a4, m->b4, m->c4}};
}

// ---- Nodes ----------------------------------------------------------------------------------------------------------

// Which axis of the file is up, and how many metres its unit is.
typedef struct FileFrame {
    Axis up;
    double unit;
    bool replaces_root; // whether the root node's transform is only Assimp's way to say these
} FileFrame;

static double metadata_number(const struct aiMetadata *metadata, const char *key, double otherwise)
{
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return otherwise;
}

// FBX counts in centimetres.
static FileFrame fbx_frame(const struct aiMetadata *metadata)
{
    int axis = (int)clamp_double(metadata_number(metadata, "UpAxis", AXIS_Y), AXIS_X, AXIS_Z);
    bool is_negative = metadata_number(metadata, "UpAxisSign", 1) < 0;
    return (FileFrame){(Axis)(is_negative ? axis + AXIS_MINUS_X : axis),
                       metadata_number(metadata, "UnitScaleFactor", 1) / 100, true};
}

// The root's transform scales by the unit and turns the up axis to y, so its second row shows both.
static FileFrame collada_frame(const struct aiMatrix4x4 *root)
{
    Axis up = root->b3 != 0 ? AXIS_Z : root->b1 != 0 ? AXIS_X : AXIS_Y;
    return (FileFrame){up, vec3_length((Vec3){root->b1, root->b2, root->b3}), true};
}

static FileFrame find_frame(const struct aiScene *scene, AssimpFormat format)
{
    if (format == ASSIMP_FBX)
        return fbx_frame(scene->mMetaData);
    if (format == ASSIMP_COLLADA)
        return collada_frame(&scene->mRootNode->mTransformation);
    return (FileFrame){AXIS_Y, 1, false};
}

typedef struct PendingNode {
    const struct aiNode *node;
    uint32_t parent;
} PendingNode;

typedef struct Copy {
    const struct aiScene *from;
    const AssimpInput *input;
    RawScene *to;
    NameMap nodes; // their indices, or RAW_NONE where several have the name
    ARRAY(FbxNode) fbx_nodes;
    FbxInheritance usual_inheritance;
} Copy;

// Autodesk's programs leave out a value that equals their template's, which Assimp does not pass on.
static FbxInheritance usual_inheritance(const AssimpInput *input)
{
    static const char TEMPLATE[] = "FbxNode";
    const Bytes *file = &input->source->bytes;
    return input->format == ASSIMP_FBX && memmem(file->items, file->count, TEMPLATE, strlen(TEMPLATE))
               ? FBX_SCALE_AFTER_TURN
               : FBX_PRODUCT;
}

static FbxNode read_fbx_node(const Copy *copy, const struct aiNode *node)
{
    double type = metadata_number(node->mMetaData, "InheritType", copy->usual_inheritance);
    return (FbxNode){fbx_role(node->mName.data),
                     type == FBX_SCALE_AFTER_TURN || type == FBX_NO_PARENT_SCALE ? (FbxInheritance)type : FBX_PRODUCT};
}

static bool add_node(Copy *copy, PendingNode from, Report *report)
{
    RawScene *to = copy->to;
    uint32_t index = (uint32_t)to->nodes.count;
    RigNode node = {.parent = from.parent, .rest = to_affine(&from.node->mTransformation)};
    const char *name = from.node->mName.data;
    size_t named = name_map_find_index(&copy->nodes, name) == NO_INDEX ? index : RAW_NONE;
    bool ok =
        ARRAY_PUSH(to->nodes, node, report) && name_map_set_index(&copy->nodes, name, named, report) &&
        (copy->input->format != ASSIMP_FBX || ARRAY_PUSH(copy->fbx_nodes, read_fbx_node(copy, from.node), report));
    for (unsigned i = 0; ok && i < from.node->mNumMeshes; i++)
        ok = ARRAY_PUSH(to->parts, ((RawPart){index, from.node->mMeshes[i], from.node->mMeshes[i], 0}), report);
    return ok;
}

// Without recursion: with the helper nodes that Assimp adds to FBX, real skeletons run very deep.
static bool copy_nodes(Copy *copy, FileFrame frame, Report *report)
{
    RawScene *to = copy->to;
    ARRAY(PendingNode) pending = {0};
    bool ok = ARRAY_PUSH(pending, ((PendingNode){copy->from->mRootNode, 0}), report);
    while (ok && pending.count > 0) {
        PendingNode next = pending.items[--pending.count];
        ok = add_node(copy, next, report);
        for (unsigned i = next.node->mNumChildren; ok && i-- > 0;)
            ok = ARRAY_PUSH(pending, ((PendingNode){next.node->mChildren[i], (uint32_t)to->nodes.count - 1}), report);
    }
    ARRAY_FREE(pending);
    ASSERT(!ok || to->nodes.items);
    to->up = frame.up;
    if (ok && frame.replaces_root)
        to->nodes.items[0].rest =
            (Affine){.linear = mat3_scale_columns(&MAT3_IDENTITY, (Vec3){frame.unit, frame.unit, frame.unit})};
    return ok && (!copy->fbx_nodes.count || fbx_apply_inheritance(to, copy->fbx_nodes.items, report));
}

// ---- Materials ------------------------------------------------------------------------------------------------------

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

static Wrap to_wrap(int mode)
{
    return mode == aiTextureMapMode_Clamp ? WRAP_CLAMP : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_REPEAT;
}

static bool has_map(const struct aiMaterial *material, unsigned type)
{
    return aiGetMaterialTextureCount(material, type) > 0;
}

static unsigned albedo_type(const struct aiMaterial *material)
{
    return has_map(material, aiTextureType_DIFFUSE) ? aiTextureType_DIFFUSE : aiTextureType_BASE_COLOR;
}

// The map whose UV set, tiling and wrapping count.
static unsigned leading_type(const struct aiMaterial *material)
{
    return has_map(material, albedo_type(material)) ? albedo_type(material) : aiTextureType_OPACITY;
}

// Beside the colour of a PBR material of Maya's or 3ds Max's, the diffuse one is only a stand-in.
static bool read_colour(const struct aiMaterial *material, float rgb[3])
{
    static const char *const KEYS[] = {"$raw.Maya|baseColor", "$clr.base", "$raw.3dsMax|Parameters|base_color",
                                       "$raw.3dsMax|main|basecolor", "$clr.diffuse"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (get_floats(material, KEYS[i], 0, 0, rgb, 3))
            return true;
    return false;
}

static struct RawLook read_look(const struct aiMaterial *material, AssimpFormat format)
{
    struct RawLook look = RAW_PLAIN_LOOK;
    look.wraps[0] = to_wrap(get_integer(material, AI_MATKEY_MAPPINGMODE_U(leading_type(material), 0)));
    look.wraps[1] = to_wrap(get_integer(material, AI_MATKEY_MAPPINGMODE_V(leading_type(material), 0)));
    // glTF multiplies the texture by the colour. In the other formats it takes the colour's place.
    if ((format == ASSIMP_GLTF_1 || !has_map(material, albedo_type(material))) &&
        read_colour(material, look.colour.rgba))
        look.flags |= RAW_COLOURED;
    if (format == ASSIMP_GLTF_1 && !get_integer(material, AI_MATKEY_TWOSIDED))
        look.flags |= RAW_ONE_SIDED;
    if (has_map(material, aiTextureType_OPACITY))
        look.flags |= RAW_BLENDED;
    float opacity; // for Collada with a map, where that is white
    if (!get_floats(material, AI_MATKEY_OPACITY, &opacity, 1))
        return look;
    if (!(look.flags & RAW_BLENDED) && opacity_is_partial(opacity))
        look.flags |= RAW_CLEAR;
    else if (format == ASSIMP_COLLADA && opacity < 0.5)
        look.flags |= RAW_ALPHA_INVERTED;
    return look;
}

static const char *without_folders(const char *path)
{
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

// An embedded texture is called "*INDEX", or by the file that it came from.
static uint32_t find_embedded(const struct aiScene *scene, const char *name)
{
    if (*name == '*') {
        size_t index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? (uint32_t)index : RAW_NONE;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (strcmp(without_folders(scene->mTextures[i]->mFilename.data), without_folders(name)) == 0)
            return i;
    return RAW_NONE;
}

static bool is_stand_in(const struct aiScene *scene, unsigned index, const char *name, AssimpFormat format)
{
    if (format == ASSIMP_GLTF_1)
        return !*name && index + 1 == scene->mNumMaterials;
    return strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
}

static bool copy_map(const struct aiScene *scene, const struct aiMaterial *material, unsigned type, char **file,
                     uint32_t *image, Report *report)
{
    if (!has_map(material, type))
        return true;
    struct aiString name = get_text(material, AI_MATKEY_TEXTURE(type, 0));
    *image = find_embedded(scene, name.data);
    return copy_name(file, &name, report);
}

static bool copy_material(const Copy *copy, unsigned index, Report *report)
{
    const struct aiMaterial *from = copy->from->mMaterials[index];
    RawMaterial *to = &copy->to->materials.items[index];
    struct aiString name = get_text(from, AI_MATKEY_NAME);
    to->look = read_look(from, copy->input->format);
    if (is_stand_in(copy->from, index, name.data, copy->input->format)) {
        to->look.flags = 0;
        strcpy(name.data, UNNAMED_MATERIAL);
    }
    return copy_name(&to->name, &name, report) &&
           copy_map(copy->from, from, albedo_type(from), &to->texture, &to->look.image, report) &&
           copy_map(copy->from, from, aiTextureType_OPACITY, &to->alpha_texture, &to->look.alpha_image, report) &&
           copy_map(copy->from, from, aiTextureType_NORMALS, &to->normal_texture, &to->look.normal_image, report);
}

// It comes last, for the faces that have colours and no material.
static bool add_white_material(RawScene *scene, Report *report)
{
    RawMaterial *white = &scene->materials.items[scene->materials.count - 1];
    white->look = RAW_PLAIN_LOOK;
    white->look.flags = RAW_COLOURED;
    return (white->name = memory_copy_text(UNNAMED_MATERIAL, report)) != NULL;
}

// These formats embed whole image files, whose size Assimp gives as the width.
static bool copy_image(const struct aiTexture *from, Bytes *to, Report *report)
{
    return COPY_ITEMS(*to, from->pcData, from->mWidth, report);
}

// ---- Meshes ---------------------------------------------------------------------------------------------------------

static bool copy_faces(const struct aiMesh *from, uint32_t material, RawMesh *to, Report *report)
{
    size_t face_count = to->positions.count > 0 ? from->mNumFaces : 0, corner_count = 0;
    for (size_t i = 0; i < face_count; i++)
        corner_count += from->mFaces[i].mNumIndices;
    if (!ARRAY_RESERVE(to->faces, face_count, report) || !ARRAY_RESERVE(to->corners, corner_count, report))
        return false;
    for (size_t i = 0; i < face_count; i++) {
        const struct aiFace *face = &from->mFaces[i];
        if (face->mNumIndices < 3)
            continue;
        to->faces.items[to->faces.count++] = (RawFace){face->mNumIndices, material};
        for (unsigned k = 0; k < face->mNumIndices; k++)
            to->corners.items[to->corners.count++] = face->mIndices[k];
    }
    return true;
}

// A mesh stands unskinned where a bone cannot be told by its name.
static bool copy_bones(const Copy *copy, const struct aiMesh *from, RawMesh *to, RawSkin *skin, Report *report)
{
    for (unsigned i = 0; i < from->mNumBones; i++) {
        const struct aiBone *bone = from->mBones[i];
        size_t node = name_map_find_index(&copy->nodes, bone->mName.data);
        if (node == NO_INDEX || node == RAW_NONE) {
            skin->joints.count = 0;
            return true;
        }
        if (!ARRAY_PUSH(skin->joints, ((RigJoint){(uint32_t)node, to_affine(&bone->mOffsetMatrix)}), report))
            return false;
        for (unsigned k = 0; bone->mWeights && k < bone->mNumWeights; k++) {
            RawInfluence influence = {bone->mWeights[k].mVertexId, i, bone->mWeights[k].mWeight};
            if (influence.vertex < to->positions.count && !ARRAY_PUSH(to->influences, influence, report))
                return false;
        }
    }
    return true;
}

static bool copy_uvs(const struct aiMesh *mesh, const struct aiMaterial *material, RawMesh *to, Report *report)
{
    unsigned set = (unsigned)get_integer(material, AI_MATKEY_UVWSRC(leading_type(material), 0));
    const struct aiVector3D *from =
        mesh->mTextureCoords[set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set] ? set : 0];
    if (from && !ARRAY_RESIZE(to->uvs, to->positions.count, report))
        return false;
    float tiling[4] = {0, 0, 1, 1}; // an offset and a scale, for a v that runs up
    get_floats(material, AI_MATKEY_UVTRANSFORM(leading_type(material), 0), tiling, COUNT_OF(tiling));
    for (size_t i = 0; from && i < to->uvs.count; i++)
        to->uvs.items[i] = (RawUv){(float)((double)tiling[2] * from[i].x + tiling[0]),
                                   (float)(1.0 - tiling[1] - (double)tiling[3] * from[i].y)};
    return true;
}

// They are sRGB, and some programs count to 255. A layer that nobody has painted is all white or all black.
static bool copy_colours(const struct aiColor4D *from, RawMesh *to, Report *report)
{
    float low = INFINITY, high = 0;
    for (size_t i = 0; from && i < to->positions.count; i++) {
        low = fminf(low, fminf(from[i].r, fminf(from[i].g, from[i].b)));
        high = fmaxf(high, fmaxf(from[i].r, fmaxf(from[i].g, from[i].b)));
    }
    float white = high > 2 ? UINT8_MAX : 1;
    if (!from || high == 0 || low >= white)
        return true;
    if (!ARRAY_RESIZE(to->colours, to->positions.count, report))
        return false;
    for (size_t i = 0; i < to->colours.count; i++) {
        to->colours.items[i] = (RawColour){{from[i].r, from[i].g, from[i].b, 1}};
        for (float *value = to->colours.items[i].rgba; value < to->colours.items[i].rgba + 3; value++)
            *value = (float)srgb_to_linear(fminf(fmaxf(*value / white, 0), 1));
    }
    return true;
}

static bool copy_mesh(const Copy *copy, unsigned index, Report *report)
{
    const struct aiMesh *from = copy->from->mMeshes[index];
    RawMesh *to = &copy->to->meshes.items[index];
    uint32_t material = from->mMaterialIndex;
    if (material >= copy->from->mNumMaterials)
        return FAIL(report, BOLO_ERROR_INPUT, "a mesh uses material %u, which is not there", material);
    // Under a texture, colours are mostly baked light or masks for a game's shaders.
    const RawMaterial *raw = &copy->to->materials.items[material];
    if (!COPY_ITEMS(to->positions, from->mVertices, from->mNumVertices, report) ||
        !COPY_ITEMS(to->normals, from->mNormals, to->positions.count, report) ||
        !copy_uvs(from, copy->from->mMaterials[material], to, report) ||
        !copy_colours(raw->texture ? NULL : from->mColors[0], to, report))
        return false;
    if (to->colours.count && strcmp(raw->name, UNNAMED_MATERIAL) == 0 && raw->look.flags == 0)
        material = copy->from->mNumMaterials;
    return copy_faces(from, material, to, report) && copy_bones(copy, from, to, &copy->to->skins.items[index], report);
}

// `to` starts empty, and is to be freed even after a failure.
static bool assimp_copy(const struct aiScene *from, const AssimpInput *input, RawScene *to, Report *report)
{
    if (!from->mRootNode)
        return true;
    Copy copy = {.from = from, .input = input, .to = to, .usual_inheritance = usual_inheritance(input)};
    bool ok = copy_nodes(&copy, find_frame(from, input->format), report) &&
              ARRAY_RESIZE(to->meshes, from->mNumMeshes, report) && ARRAY_RESIZE(to->skins, from->mNumMeshes, report) &&
              ARRAY_RESIZE(to->materials, from->mNumMaterials + (size_t)1, report) && add_white_material(to, report) &&
              ARRAY_RESIZE(to->images, from->mNumTextures, report);
    for (unsigned i = 0; ok && i < from->mNumMaterials; i++)
        ok = copy_material(&copy, i, report);
    for (unsigned i = 0; ok && i < from->mNumMeshes; i++)
        ok = copy_mesh(&copy, i, report);
    for (unsigned i = 0; ok && i < from->mNumTextures; i++)
        ok = copy_image(from->mTextures[i], &to->images.items[i], report);
    name_map_free(&copy.nodes);
    ARRAY_FREE(copy.fbx_nodes);
    return ok;
}

// ---- Assimp's files -------------------------------------------------------------------------------------------------

typedef struct FileSystem {
    struct aiFileIO io;
    const AssimpInput *input;
    AssimpFile model;
    Report *report;
    bool ran_out; // of memory
} FileSystem;

typedef struct File {
    struct aiFile file;
    const AssimpFile *contents;
    size_t position;
} File;

static size_t read_file(struct aiFile *handle, char *buffer, size_t size, size_t count)
{
    File *file = (File *)handle;
    size_t left = size ? (file->contents->size - file->position) / size : 0;
    count = count < left ? count : left;
    if (count > 0)
        memcpy(buffer, file->contents->bytes + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell_file(struct aiFile *handle)
{
    return ((File *)handle)->position;
}

static size_t file_size(struct aiFile *handle)
{
    return ((File *)handle)->contents->size;
}

static enum aiReturn seek_file(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    File *file = (File *)handle;
    size_t position = offset + (origin == aiOrigin_SET   ? 0
                                : origin == aiOrigin_CUR ? file->position
                                                         : file_size(handle));
    if (position > file_size(handle))
        return aiReturn_FAILURE;
    file->position = position;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *io, struct aiFile *handle)
{
    (void)io;
    memory_free(handle);
}

static const AssimpFile *find_file(const FileSystem *system, const char *name)
{
    for (size_t i = 0; i < system->input->buffers.count; i++)
        if (strcmp(system->input->buffers.items[i].name, name) == 0)
            return &system->input->buffers.items[i];
    return strcmp(path_name(name), system->model.name) == 0 ? &system->model : NULL;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    FileSystem *system = (FileSystem *)io;
    const AssimpFile *contents = find_file(system, name);
    if (!contents)
        return NULL;
    File *file = memory_alloc(1, sizeof *file, system->report);
    system->ran_out = system->ran_out || !file;
    if (!file)
        return NULL;
    *file =
        (File){.file = {.ReadProc = read_file, .TellProc = tell_file, .FileSizeProc = file_size, .SeekProc = seek_file},
               .contents = contents};
    return &file->file;
}

// Assimp picks its reader by the extension, which for glTF must match the contents.
static const char *name_for(AssimpFormat format, const Bytes *bytes)
{
    if (format == ASSIMP_GLTF_1)
        return memcmp(bytes->items, "glTF", 4) == 0 ? "model.glb" : "model.gltf";
    return format == ASSIMP_FBX ? "model.fbx" : "model.dae";
}

// ---- Assimp's errors ------------------------------------------------------------------------------------------------

static const char *find_cause(const char *complaint)
{
    static const char *const CAUSES[][2] = {
        {"Invalid data index", "a face uses a vertex, a normal or a UV that is not there"},
        {"index out of range", "a face uses a vertex, a normal or a UV that is not there"},
        {"different index count", "a list of faces is not as long as it says"},
        {"Expected more values", "a list of numbers is shorter than it says"},
        {"Out of data", "a list of numbers is shorter than it says"},
        {"Cannot parse string", "something else stands where a number should"},
        {"Unable to resolve", "it refers to a part that it does not have"},
        {"end of file", "it is cut short"},
        {"out of bounds", "it is cut short or damaged"},
        {"offset is out of range", "it is cut short or damaged"},
        {"dictionary found", "one of its main sections is missing, so it may be cut short"},
        {"UnitScaleFactor", "its unit of length is 0"},
    };
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++)
        if (strstr(complaint, CAUSES[i][0]))
            return CAUSES[i][1];
    return "it is damaged, or uses a part of its format that is not read";
}

// Assimp's words come last, for the place that they may give. They may quote any bytes of the file.
static bool fail_with(const char *complaint, Report *report)
{
    if (strstr(complaint, "std::bad_alloc") || strstr(complaint, "std::bad_array"))
        return FAIL(report, BOLO_ERROR_MEMORY,
                    "cannot read the model: out of memory; if the file is small, it is damaged");
    bool is_for_users = *complaint && !strstr(complaint, "vector::") && !strstr(complaint, "basic_string");
    report_error(report, BOLO_ERROR_INPUT, "cannot read the model: %s; export it again, best as glTF 2.0%s%.300s%s",
                 find_cause(complaint), is_for_users ? " (Assimp: " : "", is_for_users ? complaint : "",
                 is_for_users ? ")" : "");
    for (char *at = report->message; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    return false;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

static bool import(const AssimpInput *input, const Bytes *bytes, RawScene *scene, Report *report)
{
    FileSystem system = {.io = {.OpenProc = open_file, .CloseProc = close_file},
                         .input = input,
                         .model = {name_for(input->format, bytes), bytes->items, bytes->count},
                         .report = report};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    const struct aiScene *imported = aiImportFileExWithProperties(system.model.name, 0, &system.io, properties);
    aiReleasePropertyStore(properties);
    bool ok = !system.ran_out &&
              (imported ? assimp_copy(imported, input, scene, report) : fail_with(aiGetErrorString(), report));
    aiReleaseImport(imported);
    return ok;
}

static bool import_and_pack(const void *context, Bytes *packed, Report *report)
{
    const AssimpInput *input = context;
    Bytes mended = {0};
    RawScene scene = {0};
    bool ok = (!input->mend || input->mend(input->source, &mended, report)) &&
              import(input, input->mend ? &mended : &input->source->bytes, &scene, report) &&
              raw_scene_pack(&scene, packed, report);
    raw_scene_free(&scene);
    ARRAY_FREE(mended);
    return ok;
}

bool assimp_read(const AssimpInput *input, RawScene *scene, Report *report)
{
    GuardedCall call = {"Assimp", input->source->path, input->source->bytes.count, import_and_pack, input};
    for (size_t i = 0; i < input->buffers.count; i++)
        call.size += input->buffers.items[i].size;
    Bytes packed = {0};
    bool ok = guard_run(&call, &packed, report) && raw_scene_unpack(&packed, scene, report);
    ARRAY_FREE(packed);
    return ok;
}
