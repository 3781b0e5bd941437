// What the reader of a model format hands over: a file's nodes, meshes, materials and motion, as plain arrays that
// refer to each other by index. model_geometry.h makes a Model of them.
#pragma once

#include "asset/model.h"
#include "base/bytes.h"

#define RAW_NONE UINT32_MAX // in place of an index

// ---- Meshes ---------------------------------------------------------------------------------------------------------

typedef struct RawVector {
    float xyz[3];
} RawVector;

// Ready for the material's maps: any tiling is applied, and v = 0 is an image's top row.
typedef struct RawUv {
    float u, v;
} RawUv;

// Linear, from 0 to 1. It multiplies the material's albedo and alpha.
typedef struct RawColour {
    float rgba[4];
} RawColour;

typedef struct RawFace {
    uint32_t size; // how many of the mesh's corners it takes, at least 3, counter-clockwise from the front
    uint32_t material;
} RawFace;

typedef struct RawInfluence {
    uint32_t vertex;
    uint32_t joint; // of the part's skin. One that the skin lacks counts for nothing
    float weight;   // a vertex's need not add up to 1
} RawInfluence;

// A morph target: what a weight of 1 adds to each vertex. Either array may be empty.
typedef struct RawTarget {
    ARRAY(RawVector) positions, normals;
} RawTarget;

typedef struct RawMesh {
    ARRAY(RawVector) positions;
    ARRAY(RawVector) normals; // these three are empty, or as long as `positions`. A zero normal is computed
    ARRAY(RawUv) uvs;
    ARRAY(RawColour) colours;
    ARRAY(RawFace) faces;
    ARRAY(uint32_t) corners;
    ARRAY(RawInfluence) influences; // in any order
    ARRAY(RawTarget) targets;
} RawMesh;

static inline size_t raw_triangle_count(const RawMesh *mesh)
{
    return mesh->corners.count - 2 * mesh->faces.count;
}

typedef struct RawSkin {
    ARRAY(RigJoint) joints;
} RawSkin;

static inline bool raw_influence_counts(RawInfluence influence, const RawSkin *skin)
{
    return influence.joint < skin->joints.count && influence.weight > 0 && isfinite(influence.weight);
}

// One copy of a mesh.
typedef struct RawPart {
    uint32_t node, mesh;
    uint32_t skin;         // or RAW_NONE. The node then places only the vertices that no joint moves
    uint32_t first_weight; // in the scene's morph_weights, which have one for each of the mesh's targets
} RawPart;

// ---- Materials ------------------------------------------------------------------------------------------------------

// What a file leaves without a material gets one of this name.
#define UNNAMED_MATERIAL "default"

enum {
    RAW_COLOURED = 1 << 0, // `colour` is the albedo, or what its texture is multiplied by
    RAW_ONE_SIDED = 1 << 1,
    RAW_MASKED = 1 << 2,         // where alpha is under `cutoff` there is no surface
    RAW_BLENDED = 1 << 3,        // where alpha is nearly 0 there is no surface
    RAW_ALPHA_INVERTED = 1 << 4, // the alpha map says how clear the surface is
    RAW_CLEAR = 1 << 5,          // light passes through all of it
};

typedef struct RawMaterial {
    char *name;          // NULL or empty for none. Need not be unique
    char *texture;       // the albedo map's file as the model names it, or NULL
    char *alpha_texture; // a map that takes the place of its alpha: by its own alpha, or else its grey
    char *normal_texture;
    struct RawLook {
        uint32_t flags;
        uint32_t image;                     // the albedo map among the scene's images, or RAW_NONE
        uint32_t alpha_image, normal_image; // the same for the other maps
        uint32_t wraps[2];                  // a Wrap for u and for v
        RawColour colour;                   // its alpha multiplies the map's, and counts only if masked or blended
        float cutoff;
    } look;
} RawMaterial;

#define RAW_PLAIN_LOOK                          \
    ((struct RawLook){.image = RAW_NONE,        \
                      .alpha_image = RAW_NONE,  \
                      .normal_image = RAW_NONE, \
                      .colour = {{1, 1, 1, 1}}, \
                      .cutoff = 0.5F})

// ---- The scene ------------------------------------------------------------------------------------------------------

// All zero is an empty one.
typedef struct RawScene {
    uint32_t up;          // an Axis
    Vec3 origin;          // added to every placed position: see choose_origin
    ARRAY(RigNode) nodes; // parents first. The root scales to metres
    ARRAY(RawPart) parts; // in the order of the model's triangles
    ARRAY(RawMesh) meshes;
    ARRAY(RawSkin) skins;
    ARRAY(float) morph_weights; // at rest
    ARRAY(Animation) animations;
    ARRAY(RawMaterial) materials; // the model gets those that faces use, in the order of their first use
    ARRAY(Bytes) images;          // whole files, decoded only if they are used
    MaterialLibrary *library;     // if there is one, faces index it in place of `materials`, and the model gets it all
} RawScene;

void raw_scene_free(RawScene *scene);

// For a format without nodes: gives an empty scene its root, and one empty mesh there.
RawMesh *raw_scene_add_only_mesh(RawScene *scene, Report *report);

// Makes sure of every count and index. Numbers may still be anything.
bool raw_scene_check(const RawScene *scene, Report *report);

enum { ORIGIN_SAMPLES = 255 };

// A point near most of a model's positions, about which floats hold them well: zero unless they lie far out. Takes up
// to ORIGIN_SAMPLES of them.
Vec3 choose_origin(const Vec3 *samples, size_t count);
