// Turns an imported scene into a model: places its meshes, in double precision, and cuts their polygons up.
#pragma once

#include "io/assimp_import.h"

// Errors lack the file's name.
Model *assimp_to_model(const ModelSource *source, const struct aiScene *scene, Report *report);
