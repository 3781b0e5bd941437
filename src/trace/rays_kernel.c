#include "trace/rays_kernel.h"

#include "raster/sampler_kernel.h"

// Triangles reach this share of their size past their edges, so that no ray slips between two.
#define OVERLAP 2e-5F

SIMD_APART vmask is_opaque(const Material *material, const Vertex *const corners[3], vfloat second, vfloat third)
{
    const Barycentrics at = {.second = second, .third = third};
    const TextureCoordinates coordinates = {
        .u = span_at(span_of(vf_splat(corners[0]->u), vf_splat(corners[1]->u), vf_splat(corners[2]->u)), &at),
        .v = span_at(span_of(vf_splat(corners[0]->v), vf_splat(corners[1]->v), vf_splat(corners[2]->v)), &at)};
    vfloat opacity[1][BATCH];
    per_isa(sample_texture)(material->opacity_map, &coordinates, 1, opacity);
    return vf_less_equal(vf_splat(material->cutout_threshold), opacity[0][0]);
}

SIMD_INLINE vmask is_better(const RayHits *hits, vfloat distance, int32_t thing, int32_t triangle)
{
    vmask is_lower =
        vm_or(vi_less(vi_splat(thing), hits->thing),
              vm_and(vi_equal(vi_splat(thing), hits->thing), vi_less(vi_splat(triangle), hits->triangle & INT32_MAX)));
    return vm_or(vf_less(distance, hits->distance), vm_and(vf_equal(distance, hits->distance), is_lower));
}

// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection" (1997), with the triangle's normal taken
// once for all lanes.
SIMD_INLINE void meet_triangle(const Solid *solid, int32_t thing, uint32_t number, const Rays *rays, vfloat entry,
                               bool any, RayHits *hits)
{
    const Triangle *triangle = &solid->mesh->triangles[number];
    const Vertex *const vertices = solid->mesh->vertices;
    const Vertex *const corners[3] = {&vertices[triangle->corner[0]], &vertices[triangle->corner[1]],
                                      &vertices[triangle->corner[2]]};
    const vfloat3 first = vf3_splat(corners[0]->position), to_second = vf3_sub(vf3_splat(corners[1]->position), first),
                  to_third = vf3_sub(vf3_splat(corners[2]->position), first);
    const vfloat3 normal = vf3_cross(to_second, to_third), to_first = vf3_sub(first, rays->origin);
    const vfloat3 moment = vf3_cross(to_first, rays->direction);
    const vfloat facing = vf3_dot(normal, rays->direction), inverse = 1.0F / facing;
    const vfloat second = vf3_dot(moment, to_third) * inverse, third = -vf3_dot(moment, to_second) * inverse;
    const vfloat along = vf3_dot(normal, to_first) * inverse;
    vmask meets = vm_and(vm_and(vf_less_equal(vf_splat(-OVERLAP), second), vf_less_equal(vf_splat(-OVERLAP), third)),
                         vm_and(vf_less_equal(second + third, vf_splat(1 + OVERLAP)), vf_less(vf_splat(0), along)));
    if (!vm_any(meets))
        return;
    const vfloat distance = vf_max(along, entry);
    meets = vm_and(meets, is_better(hits, distance, thing, (int32_t)number));
    if (solid->materials && solid->materials[triangle->material].opacity_map && vm_any(meets))
        meets = vm_and(meets, is_opaque(&solid->materials[triangle->material], corners, second, third));
    hits->distance = vf_select(meets, any ? vf_splat(-1) : distance, hits->distance);
    hits->thing = vi_select(meets, vi_splat(thing), hits->thing);
    hits->triangle = vi_select(meets, (~vf_bits(facing) & BACK_FACE) | (int32_t)number, hits->triangle);
    hits->second = vf_select(meets, second, hits->second);
    hits->third = vf_select(meets, third, hits->third);
}

void with_isa(trace_solid)(const Solid *solid, int32_t thing, const Rays *rays, bool any, RayHits *hits)
{
    const Rays own = *rays;
    RayHits best = *hits;
    RayWalk walk;
    ray_walk_begin(&walk, solid->nodes, 1);
    for (int found; (found = next_leaves(&walk, &own, &best));)
        for (int i = 0; i < found; i++)
            for (uint32_t k = 0; k < walk.leaves[i]->count; k++)
                meet_triangle(solid, thing, solid->order[walk.leaves[i]->first + k], &own, walk.entries[i], any, &best);
    *hits = best;
}
