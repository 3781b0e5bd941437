// Neighbouring points look the same way at once, so that their rays stay together.
#include "trace/outlook.h"
#include "trace/rays_kernel.h"

typedef struct Points {
    vfloat3 position, normal;
    float lift; // off the surface, past rounding and decals
} Points;

// Of the side that `side` has the sign of.
SIMD_INLINE vmask is_hidden(const Solid *solid, const Points *points, vfloat side, vfloat3 direction)
{
    const vfloat3 origin = vf3_fma(points->normal, vf_times_sign(vf_splat(points->lift), side), points->position);
    const Rays rays = make_rays(origin, direction, vf_splat(0));
    RayHits hits = no_hits(vm_from_bits(ALL_LANES), vf_splat(1e30F));
    with_isa(trace_solid)(solid, 0, &rays, true, &hits);
    return rays_hit(&hits);
}

static void look_around(const Lookouts *lookouts, const Points *points, vfloat open[2])
{
    vfloat whole[2] = {vf_splat(1e-6F), vf_splat(1e-6F)};
    open[0] = open[1] = whole[0];
    for (int k = 0; k < lookouts->direction_count; k++) {
        const vfloat3 direction = vf3_splat(lookouts->directions[k]);
        const vfloat cosine = vf3_dot(points->normal, direction);
        const vmask hidden = is_hidden(&lookouts->solid, points, cosine, direction);
        for (int side = 0; side < 2; side++) {
            vfloat weight = vf_max(side ? -cosine : cosine, vf_splat(0));
            whole[side] += weight;
            open[side] += vf_select(hidden, vf_splat(0), weight);
        }
    }
    open[0] /= whole[0];
    open[1] /= whole[1];
}

static void look_straight(const Lookouts *lookouts, const Points *points, vfloat open[2])
{
    for (int side = 0; side < 2; side++) {
        const vfloat sign = vf_splat(side ? -1 : 1);
        open[side] = vf_select(is_hidden(&lookouts->solid, points, sign, vf3_scale(points->normal, sign)), vf_splat(0),
                               vf_splat(1));
    }
}

void per_isa(look_out)(void *context, size_t job, int worker)
{
    (void)worker;
    const Lookouts *lookouts = context;
    const float lift = (float)(5e-5 * vec3_length(aabb_size(&lookouts->solid.nodes->bounds)));
    for (size_t first = job * LOOKOUTS_A_JOB; first < (job + 1) * LOOKOUTS_A_JOB && first < lookouts->count;
         first += LANES) {
        const int count = lookouts->count - first < LANES ? (int)(lookouts->count - first) : LANES;
        uint32_t places[LANES];
        vi_store(places, vi_min(vi_lane_numbers(), vi_splat(count - 1)));
        vfloat words[8], open[2];
        vf_load_records(
            two_rows(addresses_of(lookouts->points + first, places, sizeof(Vertex)), offsetof(Vertex, normal)), words);
        const Points points = {{words[0], words[1], words[2]}, {words[4], words[5], words[6]}, lift};
        (lookouts->direction_count ? look_around : look_straight)(lookouts, &points, open);
        uint8_t bytes[2][LANES];
        for (int side = 0; side < 2; side++)
            vi_store_bytes(bytes[side], vf_round(vf_clamp(open[side], 0, 1) * 255.0F));
        for (int lane = 0; lane < count; lane++)
            lookouts->outlooks[first + (size_t)lane] = (Outlook){{bytes[0][lane], bytes[1][lane]}};
    }
}
