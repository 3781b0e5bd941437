// Runs Assimp for a file's raw contents, with none of its processing steps: their arithmetic varies by platform.
#pragma once

#include "io/model_source.h"

#include <assimp/scene.h>

// Errors lack the file's name. assimp_release accepts NULL.
const struct aiScene *assimp_import(const ModelSource *source, Report *report);
void assimp_release(const struct aiScene *scene);

// Which axis of the file is up, and how many metres its unit is.
typedef struct FileFrame {
    Axis up;
    double unit;
    bool replaces_root; // whether the root node's transform is only Assimp's way to say these
} FileFrame;

FileFrame assimp_frame(const struct aiScene *scene, ModelFormat format);
