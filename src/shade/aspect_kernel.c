// Shaders that give an Aspect of their points, and no heat.
#include "land/kerbs.h"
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

// The terrain's map of normals knows nothing of pavements.
static vfloat3 with_kerbs(const Shading *shading, vfloat3 from_eye, vfloat3 normal)
{
    const Vec3 eye = shading->eye_on_terrain;
    const vfloat3 at = {from_eye.x + (float)eye.x, from_eye.y + (float)eye.y, from_eye.z + (float)eye.z};
    float x[LANES], y[LANES], height[LANES], normals[3][LANES];
    vf_store(x, at.x);
    vf_store(y, at.y);
    vf_store(height, height_above_ground(shading->terrain, at));
    vf_store(normals[0], normal.x);
    vf_store(normals[1], normal.y);
    vf_store(normals[2], normal.z);
    for (int lane = 0; lane < LANES; lane++) {
        Vec3 face;
        if (kerb_face_at(&shading->terrain->roads, (Vec3){x[lane], y[lane], height[lane]}, &face) &&
            vec3_dot(face, vec3_sub(eye, (Vec3){x[lane], y[lane], 0})) > 0) {
            normals[0][lane] = (float)face.x;
            normals[1][lane] = (float)face.y;
            normals[2][lane] = 0;
        }
    }
    return (vfloat3){vf_load(normals[0]), vf_load(normals[1]), vf_load(normals[2])};
}

static void shade_ground(const Shading *shading, GroundPoints *ground, Batch *batch)
{
    static const float KINDS[COVER_COUNT] = {[COVER_CHANNEL_ROAD] = SURFACE_ROAD,
                                             [COVER_CHANNEL_GRASS] = SURFACE_GRASS,
                                             [COVER_CHANNEL_WATER] = SURFACE_WATER,
                                             [COVER_CHANNEL_DIRT] = SURFACE_DIRT};
    if (*shading->aspect != ASPECT_SURFACE_KIND) {
        vfloat3 *normal = ground->points.normal;
        for (int i = 0; shading->terrain->pavements && i < batch->count; i++)
            normal[i] = with_kerbs(shading, ground->points.position[i], normal[i]);
        take_normals(*shading->aspect, normal, batch->count, batch->result);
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
