// The shaders, compiled on first use for each set of features.
#pragma once

#include "opengl.h"

typedef enum ProgramKind { PROGRAM_MESH, PROGRAM_GROUND, PROGRAM_SKY, PROGRAM_SUNS } ProgramKind;

// Each is a `const bool` of the same name in the shaders.
#define FOR_EACH_FEATURE(X) \
    X(DEPTH_ONLY)           \
    X(ORTHOGRAPHIC)         \
    X(VIEW_FALLOFF)         \
    X(SUNLIT)               \
    X(SHADOWS)              \
    X(HEATED)               \
    X(INDOORS)              \
    X(ALBEDO_MAP)           \
    X(SHADES)               \
    X(HEATS)                \
    X(THERMAL_MAP)          \
    X(CUTOUT)               \
    X(MASK)                 \
    X(FOREST_MAP)           \
    X(NORMAL_MAP)           \
    X(COVER_MAP)            \
    X(DETAIL)               \
    X(ROADS)                \
    X(SHOWS_DIRT)           \
    X(SHOWS_ROAD)

#define LIST_FEATURE(name) FEATURE_##name,
typedef enum Feature { FOR_EACH_FEATURE(LIST_FEATURE) FEATURE_COUNT } Feature;

#define FEATURE_IF(name, condition) ((condition) ? 1U << FEATURE_##name : 0U)

typedef struct Variant {
    ProgramKind kind;
    unsigned features;
    unsigned surface, mask_surface; // SurfaceKinds
    unsigned spot_ends[BOLO_HEAT_SOURCES];
} Variant;

typedef struct Program {
    Variant variant;
    GLuint name;
} Program;

enum { SOURCE_COUNT = 11 };

// All zero is the compiled-in shaders.
typedef struct Programs {
    char *overrides[SOURCE_COUNT];
    ARRAY(Program) compiled;
} Programs;

// The files in `folder` replace the compiled-in shaders of the same names. It must hold at least one.
bool programs_override(Programs *programs, const char *folder, Report *report);
bool programs_use(Programs *programs, const Variant *variant, Report *report);
void programs_free(Programs *programs);
