// OpenGL 4.5, and the binding points that the shaders declare.
#pragma once

#include "base/linear.h"
#include "base/memory.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

enum { BLOCK_VIEW, BLOCK_CLIMATE, BLOCK_MATERIAL, BLOCK_SPOTS, BLOCK_SUNS, BLOCK_GROUND = BLOCK_SUNS + 2 };

enum {
    UNIT_ALBEDO,
    UNIT_THERMAL,
    UNIT_OPACITY,
    UNIT_MASK,
    UNIT_SHADOWS,
    UNIT_FOREST = UNIT_SHADOWS + 2,
    UNIT_NORMALS,
    UNIT_COVER,
    UNIT_DETAIL,
    UNIT_ROAD_CELLS,
    UNIT_ROAD_LISTS,
    UNIT_ROAD_PIECES,
    UNIT_COUNT
};

static inline GLuint buffer_create(const void *data, size_t size)
{
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)size, data, 0);
    return buffer;
}

// Gives *buffer, which may be 0, new storage, so that draws which still read the old one are not waited for.
static inline void buffer_stream(GLuint *buffer, const void *data, size_t size)
{
    if (!*buffer)
        glCreateBuffers(1, buffer);
    glNamedBufferData(*buffer, (GLsizeiptr)size, data, GL_STREAM_DRAW);
}

typedef struct Mat4 {
    float column[4][4];
} Mat4;

static inline Mat4 mat4_from_affine(const Affine *map)
{
    Mat4 m = {.column[3][3] = 1};
    Mat3 columns = mat3_transpose(&map->linear);
    for (int i = 0; i < 4; i++)
        vec3_to_floats(i < 3 ? columns.row[i] : map->offset, m.column[i]);
    return m;
}
