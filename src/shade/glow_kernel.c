// What hot things radiate onto a point: a sum over their patches, each taken as a disc, and one ray for each thing to
// see whether another stands between.
#include "shade/lighting_kernel.h"
#include "shade/sightline_kernel.h"

// W/m². From the first to the second, what stands between begins to count.
static const float WORTH_A_RAY[2] = {4, 8};

// Sums over one thing's patches.
typedef struct Shine {
    vfloat flux, radiance;
    vfloat strength; // of the fluxes' sizes
    vfloat3 toward;  // the offsets to the patches, times those
} Shine;

// A bit for each.
SIMD_INLINE unsigned patches_reaching(const PatchGroup *group, const Aabb *box)
{
    unsigned reaching = 0;
    for (unsigned first = 0; first < group->count; first += LANES) {
        vfloat gaps[3];
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vfloat centre = vf_load(group->centre[axis] + first);
            gaps[axis] = vf_max(vf_max(centre - box->high[axis], box->low[axis] - centre), vf_splat(0));
        }
        const vfloat3 gap = {gaps[0], gaps[1], gaps[2]};
        reaching |= vm_bits(vf_less(vf3_dot(gap, gap) * vf_load(group->per_reach_squared + first), vf_splat(1)))
                    << first;
    }
    return reaching & ((1U << group->count) - 1);
}

SIMD_INLINE void add_patch(const GlowPatch *patch, vfloat3 point, const vfloat3 *normal, Shine *shine)
{
    const vfloat3 offset = vf3_sub(vf3_splat(patch->centre), point);
    const vfloat squared = vf3_dot(offset, offset), used = squared * patch->per_reach_squared;
    // The next three are each times the distance. A curved patch shows some of itself even edge on.
    const vfloat facing = -vf3_dot(vf3_splat(patch->facing), offset);
    const vfloat area =
        (facing + vf_sqrt(vf_fma(facing, facing, squared * (0.5F * patch->curvature)))) * (0.5F * patch->area);
    const vfloat cosine = normal ? vf_max(vf3_dot(*normal, offset), vf_splat(0)) : 0.25F * vf_sqrt(squared);
    const vfloat spread =
        vf_fma(squared, vf_fma(squared, vf_splat((float)PI), vf_splat(patch->area)), vf_splat(1e-24F));
    const vfloat factor =
        vf_select(vf_less(used, vf_splat(1)), area * cosine * vf_fma(-used, used, vf_splat(1)) / spread, vf_splat(0));
    const vfloat strength = factor * fabsf(patch->flux);
    shine->flux = vf_fma(factor, vf_splat(patch->flux), shine->flux);
    shine->radiance = vf_fma(factor, vf_splat(patch->radiance), shine->radiance);
    shine->strength += strength;
    shine->toward = vf3_fma(offset, strength, shine->toward);
}

// From 0 where another thing hides the middle of what shines.
static vfloat clear_share(const Lighting *lighting, const Glow *glow, int i, const Shine *shine)
{
    const vfloat worth = vf_clamp((shine->strength - WORTH_A_RAY[0]) * (1 / (WORTH_A_RAY[1] - WORTH_A_RAY[0])), 0, 1);
    const vmask wanted = vf_less(vf_splat(0), worth);
    if (!vm_any(wanted))
        return vf_splat(1);
    const vfloat3 way = vf3_scale(shine->toward, 1.0F / vf_max(shine->strength, vf_splat(1)));
    // It starts a little on, past the surface's own rounding.
    const Rays rays = make_rays(vf3_fma(way, vf_splat(0.02F), lighting->receivers->position[i]), way);
    RayHits hits = no_hits(wanted, vf_splat(0.95F));
    with_isa(trace_things)(lighting->shading->vicinity, &rays, (int32_t)glow->instance, true, &hits);
    return vf_select(rays_hit(&hits), 1.0F - worth, vf_splat(1));
}

void per_isa(find_glow)(Lighting *lighting)
{
    const Vicinity *vicinity = lighting->shading->vicinity;
    lighting->has_glow = vicinity->glow_tree.boxes.count && !lighting->shading->is_mirrored;
    for (int i = 0; i < lighting->count && lighting->has_glow; i++) {
        const vfloat3 point = lighting->receivers->position[i];
        const vfloat zero = vf_splat(0);
        vfloat flux = zero, radiance = zero;
        PointSearch search;
        search_begin(&search, &vicinity->glow_tree, point);
        for (int32_t k; (k = next_around(&search)) >= 0;) {
            const Glow *glow = &vicinity->glows.items[k];
            if ((int32_t)glow->instance == lighting->instance)
                continue;
            Shine shine = {zero, zero, zero, {zero, zero, zero}};
            for (const PatchGroup *group = vicinity->patch_groups.items + glow->first, *end = group + glow->count;
                 group < end; group++)
                FOR_EACH_LANE (patch, patches_reaching(group, &search.around))
                    add_patch(&group->patches[patch], point, lighting->normal ? &lighting->normal[i] : NULL, &shine);
            const vfloat share = clear_share(lighting, glow, i, &shine);
            flux = vf_fma(shine.flux * share, settled_share(glow->stood, lighting->half_time[i]), flux);
            radiance = vf_fma(shine.radiance, share, radiance);
        }
        lighting->flux[i] = flux;
        lighting->glow[i] = radiance;
        NOTE(lighting->shading, TERM_GLOW, i, flux);
    }
}
