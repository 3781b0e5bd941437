#include "trace/rays_kernel.h"

#include "raster/tile.h"

// Triangles reach this share of their size past their edges, so that no ray slips between two.
#define OVERLAP 2e-5F

// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection" (1997), for a vector of a block's triangles.
SIMD_INLINE void meet_triangles(const Solid *solid, int32_t thing, const TriangleBlock *block, size_t first,
                                const Ray *ray, RayHit *hit)
{
    const vfloat3 direction = vf3_splat(ray->direction),
                  to_first = vf3_sub(load_points(block->first, first), vf3_splat(ray->origin));
    const vfloat3 to_second = load_points(block->to_second, first), to_third = load_points(block->to_third, first);
    const vfloat3 normal = vf3_cross(to_second, to_third), moment = vf3_cross(to_first, direction);
    const vfloat facing = vf3_dot(normal, direction), inverse = 1.0F / facing;
    const vfloat second = vf3_dot(moment, to_third) * inverse, third = -vf3_dot(moment, to_second) * inverse;
    const vfloat along = vf3_dot(normal, to_first) * inverse;
    const vmask is_inside =
        vm_and(vm_and(vf_less_equal(vf_splat(-OVERLAP), second), vf_less_equal(vf_splat(-OVERLAP), third)),
               vf_less_equal(second + third, vf_splat(1 + OVERLAP)));
    const unsigned met =
        vm_bits(vm_and(is_inside, vm_and(vf_less(vf_splat(0), along), vf_less(along, vf_splat(hit->distance)))));
    if (!met)
        return;
    float values[4][LANES];
    vf_store(values[0], along);
    vf_store(values[1], second);
    vf_store(values[2], third);
    vf_store(values[3], facing);
    FOR_EACH_LANE (lane, met) {
        const int32_t number = block->numbers[first + lane];
        if (values[0][lane] < hit->distance &&
            !solid_has_hole_at(solid, (uint32_t)number, values[1][lane], values[2][lane]))
            *hit = (RayHit){values[0][lane], thing, values[3][lane] > 0 ? number | BACK_FACE : number, values[1][lane],
                            values[2][lane]};
    }
}

void with_isa(trace_solid)(const Solid *solid, int32_t thing, const Ray *ray, bool any, RayHit *hit)
{
    RayWalk walk;
    ray_walk_begin(&walk, solid->nodes, ray);
    for (int32_t leaf; !(any && hit->thing != NO_THING) && (leaf = next_leaf(&walk, hit->distance)) >= 0;) {
        const TriangleBlock *block = &solid->blocks[leaf];
        for (size_t first = 0; first < WIDE && block->numbers[first] != NO_TRIANGLE; first += LANES)
            meet_triangles(solid, thing, block, first, ray, hit);
    }
}
