// Triangles with their attributes, in the order of their file: what shading reads.
#pragma once

#include "base/linear.h"
#include "base/report.h"

// Two 16-byte records, which the kernels load and transpose.
typedef struct Vertex {
    float position[3], u;
    float normal[3], v; // v = 0 is an image's top row
} Vertex;

typedef struct Triangle {
    uint32_t corner[3]; // counter-clockwise from the front
    uint32_t material;
} Triangle;

enum { BINDING_JOINTS = 8 };

// The joints of a rig that move a vertex, and its run of the rig's shifts. The weights fall, and add up to 1.
typedef struct VertexBinding {
    uint32_t joint[BINDING_JOINTS];
    float weight[BINDING_JOINTS];
    uint32_t first_shift, shift_count;
} VertexBinding;

// Owns its arrays, which come from memory_alloc.
typedef struct Mesh {
    Vertex *vertices;
    Triangle *triangles;
    size_t vertex_count, triangle_count;
    VertexBinding *bindings; // for each vertex, or NULL
    float *shades;           // for each vertex, or NULL: what its colour multiplies the luminance by, from 0 to 1
    uint32_t *heats; // likewise, from a signature: a byte for each source, the lowest first, that multiplies its ratio
} Mesh;

static inline double heats_share(uint32_t heats, int source)
{
    return (heats >> 8 * source & UINT8_MAX) / (double)UINT8_MAX;
}

// Of a point `share` of the way from one vertex to another. It has the nearer one's shifts.
VertexBinding binding_between(const VertexBinding *a, const VertexBinding *b, double share);

// Against the limit, as mesh_create does. For a reader to call before it takes memory for what a file claims.
bool mesh_check_counts(size_t vertex_count, size_t triangle_count, Report *report);

// Zeroed.
bool mesh_create(Mesh *mesh, size_t vertex_count, size_t triangle_count, Report *report);
void mesh_free(Mesh *mesh);

// Then prefetching its parts pays.
static inline bool mesh_outgrows_caches(const Mesh *mesh)
{
    return mesh->vertex_count * sizeof(Vertex) > 1 << 19;
}

static inline Vec3 mesh_corner(const Mesh *mesh, size_t triangle, int corner)
{
    return vec3_from_floats(mesh->vertices[mesh->triangles[triangle].corner[corner]].position);
}

// Towards the front, and twice as long as the triangle is large.
static inline Vec3 mesh_face_cross(const Mesh *mesh, size_t triangle)
{
    Vec3 first = mesh_corner(mesh, triangle, 0);
    return triangle_area_vector(first, mesh_corner(mesh, triangle, 1), mesh_corner(mesh, triangle, 2));
}

static inline double mesh_face_area(const Mesh *mesh, size_t triangle)
{
    return vec3_length(mesh_face_cross(mesh, triangle)) / 2;
}

// False for a triangle without area, or with a corner that is not finite. It keeps its number but is never drawn.
static inline bool mesh_triangle_is_drawable(const Mesh *mesh, size_t triangle)
{
    Vec3 across = mesh_face_cross(mesh, triangle);
    double square = vec3_dot(across, across); // no floats take it out of a double's range
    return square > 0 && square < INFINITY;
}

// Of unit length, or zero for a triangle that is not drawable.
static inline Vec3 mesh_face_normal(const Mesh *mesh, size_t triangle)
{
    return mesh_triangle_is_drawable(mesh, triangle) ? vec3_normalize(mesh_face_cross(mesh, triangle)) : (Vec3){0};
}

// The point of a triangle at which its second and third corners have these shares. Its normal is unit, or zero.
Vertex mesh_point(const Mesh *mesh, uint32_t triangle, double second, double third);

// The shares of point number `index` in a sequence that fills a triangle evenly.
void triangle_strew(size_t index, double *second, double *third);

// Calls `take` for up to `count` points spread evenly over the listed triangles. Returns the area that each stands for.
typedef void PointTaker(void *context, uint32_t triangle, double second, double third);
double mesh_strew(const Mesh *mesh, const uint32_t *triangles, size_t triangle_count, size_t count, PointTaker *take,
                  void *context);

// For each vertex, the first one that lies where it does in any pose. The caller frees the array.
uint32_t *mesh_weld_positions(const Mesh *mesh, Report *report);

// The same for the first one that equals it in everything.
uint32_t *mesh_weld_vertices(const Mesh *mesh, Report *report);

// Makes every attribute usable: UVs that are not finite become 0, normals get unit length, and a normal that is zero
// or not finite is computed from the faces around it, smooth except across creases. Equal vertices are merged.
// After a failure the mesh can only be freed.
bool mesh_repair(Mesh *mesh, Report *report);
