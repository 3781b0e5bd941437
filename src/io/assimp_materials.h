// An imported scene's materials as Bolo's. Only those that are asked for are made.
#pragma once

#include "io/assimp_import.h"

// How the meshes with one of Assimp's materials are to be read.
typedef struct MaterialUse {
    bool is_known;
    uint32_t index; // in the library
    unsigned uv_set;
    Vec3 u, v; // their dot products with Assimp's (u, v, 1) give coordinates whose v runs down
} MaterialUse;

typedef struct Materials {
    const ModelSource *source;
    const struct aiScene *scene;
    MaterialLibrary *library;
    MaterialUse *uses;      // by Assimp's material index
    const Image **embedded; // by Assimp's texture index, once decoded
} Materials;

// `materials` is to be freed even after a failure.
bool materials_init(Materials *materials, const ModelSource *source, const struct aiScene *scene, Report *report);
void materials_free(Materials *materials);

const MaterialUse *materials_use(Materials *materials, unsigned assimp_index, Report *report);
