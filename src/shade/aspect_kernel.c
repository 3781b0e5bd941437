// Shaders that give an Aspect of their points, and no heat.
#include "shade/shaders_kernel.h"

static void fill(float value, int count, vfloat result[BATCH])
{
    for (int i = 0; i < count; i++)
        result[i] = vf_splat(value);
}

static void take_normals(Aspect aspect, const vfloat3 normal[BATCH], int count, vfloat result[BATCH])
{
    for (int i = 0; i < count; i++)
        result[i] = aspect == ASPECT_NORMAL_X ? normal[i].x : aspect == ASPECT_NORMAL_Y ? normal[i].y : normal[i].z;
}

static void shade_sky(const Shading *shading, Batch *batch)
{
    (void)shading;
    fill(0, batch->count, batch->result);
}

static void shade_water(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    (void)ground;
    static const float ASPECTS[ASPECT_COUNT] = {[ASPECT_SURFACE_KIND] = SURFACE_WATER, [ASPECT_NORMAL_Z] = 1};
    fill(ASPECTS[*shading->aspect], batch->count, batch->result);
}

static void shade_ground(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    static const float KINDS[COVER_COUNT] = {[COVER_CHANNEL_ROAD] = SURFACE_ROAD,
                                             [COVER_CHANNEL_GRASS] = SURFACE_GRASS,
                                             [COVER_CHANNEL_WATER] = SURFACE_WATER,
                                             [COVER_CHANNEL_DIRT] = SURFACE_DIRT};
    if (*shading->aspect != ASPECT_SURFACE_KIND) {
        take_normals(*shading->aspect, ground->points.normal, batch->count, batch->result);
        return;
    }
    for (int i = 0; i < batch->count; i++) {
        vfloat most = vf_splat(-1), kind = most;
        for (int cover = 0; cover < COVER_COUNT; cover++) {
            kind = vf_select(vf_less(most, ground->weights[cover][i]), vf_splat(KINDS[cover]), kind);
            most = vf_max(most, ground->weights[cover][i]);
        }
        batch->result[i] = kind;
    }
}

// A plant has its triangles' normals, since those of its vertices are the whole crown's.
static Coat make_coat(const MeshShader *shader, const Finish *finish)
{
    const bool is_normal = *shader->shading->aspect != ASPECT_SURFACE_KIND;
    return (Coat){finish, .needs = {is_normal, .receivers = is_normal && !shader->instance}};
}

static void shade_coat(const MeshShader *shader, const Coat *coat, const Batch *batch, MeshPoints *points,
                       const unsigned wanted[BATCH], vfloat result[BATCH])
{
    (void)wanted;
    if (coat->needs.normal)
        take_normals(*shader->shading->aspect, coat->needs.receivers ? points->receivers.normal : points->normal,
                     batch->count, result);
    else
        fill((float)coat->finish->surface, batch->count, result);
}

const Shaders per_isa(ASPECT_SHADERS) = {SIGHT_NONE, shade_sky, shade_water, shade_ground, make_coat, shade_coat};
