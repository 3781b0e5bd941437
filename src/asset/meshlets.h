// Positions alone, cut into small pieces with bounds: what culling and coverage read.
#pragma once

#include "asset/mesh.h"
#include "base/memory.h"

enum { MESHLET_VERTICES = 64, MESHLET_TRIANGLES = 124 };

typedef struct MeshletTriangle {
    uint8_t corner[3];
    uint8_t unused;
} MeshletTriangle;

enum { CLUSTER_MESHLETS = 16 }; // one vector of the widest back end

typedef struct Box {
    float centre[3], extent[3]; // the extent is half the size, with a margin for rounding
} Box;

static inline Box box_around(Vec3 low, Vec3 high)
{
    Vec3 centre = vec3_scale(vec3_add(low, high), 0.5), extent = vec3_scale(vec3_sub(high, low), 0.5);
    double margin = 1e-5 * (vec3_length(centre) + vec3_length(extent));
    Box box;
    vec3_to_floats(centre, box.centre);
    vec3_to_floats(vec3_add(extent, (Vec3){margin, margin, margin}), box.extent);
    return box;
}

typedef struct Meshlet {
    uint32_t first_vertex;   // its x values start at positions[3 * first_vertex], followed by its y and z values
    uint32_t first_triangle; // in `triangles` and `triangle_numbers`
    uint16_t vertex_count, triangle_count;
} Meshlet;

// Neighbouring meshlets of one material, with their bounds laid out for a vector to test.
typedef struct Cluster {
    float centre[3][CLUSTER_MESHLETS], extent[3][CLUSTER_MESHLETS];
    // Every triangle faces away from a ray that lies within acos(cone_cutoff) of cone_axis.
    float cone_axis[3][CLUSTER_MESHLETS], cone_cutoff[CLUSTER_MESHLETS];
    Meshlet meshlets[CLUSTER_MESHLETS];
    Box box;
    uint32_t meshlet_count, material;
} Cluster;

typedef struct Meshlets {
    ARRAY(Cluster) clusters; // in order of material
    ARRAY(float) positions;
    ARRAY(MeshletTriangle) triangles;
    ARRAY(uint32_t) triangle_numbers; // each triangle's place in the mesh
    Box box;
} Meshlets;

static inline Vec3 meshlet_position(const Meshlets *meshlets, Meshlet meshlet, size_t vertex)
{
    const float *x = &meshlets->positions.items[3 * (size_t)meshlet.first_vertex + vertex];
    return (Vec3){x[0], x[meshlet.vertex_count], x[2 * (size_t)meshlet.vertex_count]};
}

// Cuts up the drawable triangles of `mesh`, whose materials are all below `material_count`.
bool meshlets_build(Meshlets *meshlets, const Mesh *mesh, size_t material_count, Report *report);
void meshlets_free(Meshlets *meshlets);
void meshlets_validate(const Meshlets *meshlets, const Mesh *mesh);

// After the vertices of `mesh` have moved: gives one cluster their positions, and new bounds and cones.
void meshlets_refit_cluster(Meshlets *meshlets, const Mesh *mesh, size_t index);

// What `box` is to hold.
Box meshlets_box(const Meshlets *meshlets);
