// The two thermal models as shaders, and what both need of a mesh's material: its maps, heat sources and mask.
#pragma once

#include "shade/ground_kernel.h"

// What is read of a mesh's points.
typedef struct MeshNeeds {
    bool normal;    // any of the rest implies it
    bool luminance; // these two imply what they are made from
    bool heat;
    bool receivers;
    bool grooves, own_sky;
    bool uv, position, shade, heats;
    bool ray_end, samples; // these imply nothing
    Sight sight;
} MeshNeeds;

// The caller gives what the shader needs of the first nine.
typedef struct MeshPoints {
    vfloat3 normal[BATCH];   // unit, in the world
    vfloat3 position[BATCH]; // in the mesh's space and its rest pose, so that a heat spot stays on a part that moves
    TextureCoordinates uv[BATCH];
    vfloat shade[BATCH];                    // of the vertices' colours
    vfloat heats[BOLO_HEAT_SOURCES][BATCH]; // of the vertices, for the shader's `painted_sources`
    vfloat own_sky[BATCH];                  // the share of the sky that the mesh itself leaves
    Receivers receivers;
    vfloat3 ray_end[BATCH]; // from the eye, for a surface that has no triangles to go by
    vint samples[BATCH];    // of four in its pixel, a bit for each that sees this triangle
    vfloat heat_map[BOLO_HEAT_SOURCES][BATCH];
    vfloat luminance[1][BATCH], mask[1][BATCH], grooves[1][BATCH];
} MeshPoints;

// A finish, as one of the models has prepared it for this instant.
typedef struct Coat {
    const Finish *finish;
    MeshNeeds needs;
    // Classic:
    const Sun *sun; // NULL if no sun warms it
    float base_temperature;
    float max_sun_black, max_sun_white; // the same for dirt and roads
    // Physical:
    const Balance *balance;
    bool is_crown; // shaded as a cloud of leaves that face every way, without the normal of its triangle
} Coat;

// What holds for all points of one material of one instance.
typedef struct MeshShader {
    const Shading *shading;
    const Material *material;
    const Instance *instance; // NULL for a plant
    bool external_heating, is_heated;
    HeatSource heat[BOLO_HEAT_SOURCES];
    unsigned painted_sources;      // those of the material that have a rise
    float rise[BOLO_HEAT_SOURCES]; // each times the material's heat ratio
    Coat coat, mask_coat;
    MeshNeeds needs;
    bool reads_heat_map;
} MeshShader;

// One model. Each shader fills the batch's results.
typedef struct Shaders {
    Sight land_sight; // of the water and the ground. The sky reads the rays
    void (*sky)(const Shading *shading, Batch *batch);
    void (*water)(const Shading *shading, GroundPoints *ground, Batch *batch);  // of which it has the positions alone
    void (*ground)(const Shading *shading, GroundPoints *ground, Batch *batch); // after find_ground
    Coat (*make_coat)(const MeshShader *shader, const Finish *finish);
    // Only the lanes in `wanted` need be right.
    void (*coat)(const MeshShader *shader, const Coat *coat, const Batch *batch, MeshPoints *points,
                 const unsigned wanted[BATCH], vfloat result[BATCH]);
} Shaders;

extern const Shaders per_isa(CLASSIC_SHADERS), per_isa(PHYSICAL_SHADERS), per_isa(ASPECT_SHADERS);

SIMD_INLINE const Shaders *shaders_of(const Shading *shading)
{
    if (shading->aspect)
        return &per_isa(ASPECT_SHADERS);
    return world_is_physical(shading->world) ? &per_isa(PHYSICAL_SHADERS) : &per_isa(CLASSIC_SHADERS);
}

void per_isa(start_mesh_shader)(MeshShader *shader, const Shading *shading, const Instance *instance,
                                const Material *material);
void per_isa(shade_mesh)(const MeshShader *shader, MeshPoints *points, Batch *batch);

// A hook for HAS_LEEWAY, in inspect/leeway_kernel.c: find_occlusion at its darkest or brightest.
void per_isa(find_extreme_shade)(const Shading *shading, int map, const Receivers *receivers,
                                 const unsigned wanted[BATCH], const Batch *batch, vfloat occlusion[BATCH]);

// What a heat source's ratio is multiplied by, beside the material's own factor.
SIMD_INLINE const vfloat *source_factor(const MeshShader *shader, const MeshPoints *points, int source)
{
    if (shader->painted_sources >> source & 1)
        return points->heats[source];
    bool varies =
        shader->rise[source] != 0 && (shader->reads_heat_map || shader->instance->object->merged.spots[source]);
    return varies ? points->heat_map[source] : ALL_ONE.vectors;
}

SIMD_INLINE bool heat_map_has_luminance(const Material *material)
{
    return material->heat_map && material->heat_map->recipe.kind == TEXTURE_HEAT_AND_LUMINANCE;
}

SIMD_INLINE const vfloat *map_factor(const Material *material, const MeshPoints *points)
{
    return heat_map_has_luminance(material) ? points->heat_map[3]
           : material->luminance_map        ? points->luminance[0]
                                            : ALL_ONE.vectors;
}

// What the material's luminance is multiplied by.
SIMD_INLINE const vfloat *luminance_factor(const Material *material, const MeshPoints *points)
{
    return material->is_shaded ? points->luminance[0] : map_factor(material, points);
}
