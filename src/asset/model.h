// A mesh with its materials, ready to draw and shared by all the objects that use it.
#pragma once

#include "asset/material.h"
#include "asset/meshlets.h"
#include "asset/rig.h"

typedef enum Axis { AXIS_X, AXIS_Y, AXIS_Z, AXIS_MINUS_X, AXIS_MINUS_Y, AXIS_MINUS_Z } Axis;

// As files spell them, in the order of Axis, then NULL.
extern const char *const AXIS_NAMES[];

typedef struct Model {
    Shared shared;
    Mesh mesh;
    Meshlets meshlets;
    const MaterialLibrary *materials; // what Triangle.material indexes. A built-in shape has one, named ""
    Vec3 origin;                      // added to the mesh's positions, which so stay small enough for floats
    Vec3 low, high;                   // bounds of the drawn triangles, with `origin` added
    Axis up;                          // what the file declares, or its format's custom
    Rig *rig;                         // NULL unless its file has animations
    uint64_t pose;                    // 0 at rest; else a hash that tells this pose from the model's others
    const struct Anatomy *anatomies;  // a share of the latest that was made of it: see signature/signature.h
} Model;

// Takes over `mesh`, even when it fails, and becomes an owner of `materials`. Checks the indices and repairs the
// mesh. A mesh without one drawable triangle is an error.
Model *model_create(Mesh *mesh, const MaterialLibrary *materials, Vec3 origin, Axis up, Report *report);

// A model in the frame and bounds of `first`, from a mesh that needs no repair. Takes that over, even when it fails,
// and becomes an owner of `materials` and `rig`, which may be NULL.
Model *model_remake(const Model *first, Mesh *mesh, const MaterialLibrary *materials, const Rig *rig, Report *report);

// After its vertices have been moved, and before it is shared. With nothing left to draw, it keeps its bounds.
void model_refit(Model *model);

// Turns a model's `up` axis to +z, and then the level axis `forward` to +x.
Mat3 model_upright(Axis up, Axis forward);

// Along the axes that `upright` turns it to.
static inline Vec3 model_size(const Model *model, const Mat3 *upright)
{
    return vec3_abs(mat3_apply(upright, vec3_sub(model->high, model->low)));
}
