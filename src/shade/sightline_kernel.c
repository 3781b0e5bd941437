#include "shade/sightline_kernel.h"

#include "shade/ground_kernel.h"

// Rays meet meshes one at a time.
SIMD_INLINE float lane_of(const void *vector, unsigned lane)
{
    float value;
    memcpy(&value, (const float *)vector + lane, sizeof value);
    return value;
}

SIMD_INLINE Ray ray_in_lane(const Rays *rays, unsigned lane)
{
    return (Ray){
        {lane_of(&rays->origin.x, lane), lane_of(&rays->origin.y, lane), lane_of(&rays->origin.z, lane)},
        {lane_of(&rays->direction.x, lane), lane_of(&rays->direction.y, lane), lane_of(&rays->direction.z, lane)}};
}

// If it is one.
SIMD_INLINE void keep_hit(RayHits *hits, unsigned lane, const RayHit *hit)
{
    if (hit->thing == NO_THING)
        return;
    const vmask own = vm_from_bits(1U << lane);
    *hits = (RayHits){
        vf_select(own, vf_splat(hit->distance), hits->distance), vi_select(own, vi_splat(hit->thing), hits->thing),
        vi_select(own, vi_splat(hit->triangle), hits->triangle), vf_select(own, vf_splat(hit->second), hits->second),
        vf_select(own, vf_splat(hit->third), hits->third)};
}

SIMD_INLINE Ray carry_ray(const float rows[3][4], const Ray *ray)
{
    const float *from = ray->origin, *along = ray->direction;
    Ray carried;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const float *row = rows[axis];
        carried.origin[axis] = row[0] * from[0] + row[1] * from[1] + (row[2] * from[2] + row[3]);
        carried.direction[axis] = row[0] * along[0] + row[1] * along[1] + row[2] * along[2];
    }
    return carried;
}

void with_isa(trace_things)(const Vicinity *vicinity, const Rays *rays, int32_t skipped, bool any, RayHits *hits)
{
    const WideTree *tree = &vicinity->thing_tree.wide;
    const vfloat reach = hits->distance;
    FOR_EACH_LANE (lane, tree->nodes.count ? vm_bits(vf_less(vf_splat(0), reach)) : 0) {
        const Ray ray = ray_in_lane(rays, lane);
        RayHit hit = {lane_of(&reach, lane), .thing = NO_THING};
        RayWalk walk;
        ray_walk_begin(&walk, tree->nodes.items, &ray);
        for (int32_t leaf; !(any && hit.thing != NO_THING) && (leaf = next_leaf(&walk, hit.distance)) >= 0;) {
            const uint32_t number = item_in_leaf(&vicinity->thing_tree, leaf);
            const Thing *thing = &vicinity->things.items[number];
            const Ray own = carry_ray(thing->to_mesh, &ray);
            if ((int32_t)thing->instance != skipped)
                with_isa(trace_solid)(&thing->solid, (int32_t)number, &own, any, &hit);
        }
        keep_hit(hits, lane, &hit);
    }
}

// Where each ray enters a box, or infinity if it does not before its hit. False if none does.
SIMD_INLINE bool enter_box(const Rays *rays, const RayHits *hits, const Aabb *box, vfloat start, vfloat *entry)
{
    const vfloat3 low = vf3_sub(vf3_splat(box->low), rays->origin), high = vf3_sub(vf3_splat(box->high), rays->origin);
    const vfloat3 a = {low.x * rays->inverse.x, low.y * rays->inverse.y, low.z * rays->inverse.z};
    const vfloat3 b = {high.x * rays->inverse.x, high.y * rays->inverse.y, high.z * rays->inverse.z};
    vfloat in = vf_max(vf_max(vf_min(a.x, b.x), vf_min(a.y, b.y)), vf_max(vf_min(a.z, b.z), start));
    vfloat out = vf_min(vf_min(vf_max(a.x, b.x), vf_max(a.y, b.y)), vf_max(a.z, b.z)) * 1.000001F;
    vmask enters = vf_less_equal(in, vf_min(out, hits->distance));
    *entry = vf_select(enters, in, vf_splat(INFINITY));
    return vm_any(enters);
}

// ---- The ground -----------------------------------------------------------------------------------------------------

// Marches in steps that grow with the distance and the blur, and so may step over a sharp crest. A
// mirror hides that. Returns how nearly each ray that clears the ground grazes it.
static vfloat march_over_ground(const Terrain *terrain, const Rays *rays, vfloat blur, RayHits *hits)
{
    enum { MOST_STEPS = 96, REFINEMENTS = 3 };
    const TerrainNode *root = terrain_root(terrain);
    const Aabb box = {{0, 0, root->low - 1},
                      {(float)terrain_size(terrain, 0), (float)terrain_size(terrain, 1), root->high + 0.01F}};
    vfloat near;
    if (!enter_box(rays, hits, &box, vf_splat(0), &near))
        return vf_splat(0);
    const vfloat3 exit = {
        vf_select(vf_less(rays->inverse.x, vf_splat(0)), vf_splat(0), vf_splat(box.high[0])),
        vf_select(vf_less(rays->inverse.y, vf_splat(0)), vf_splat(0), vf_splat(box.high[1])),
        vf_select(vf_less(rays->inverse.z, vf_splat(0)), vf_splat(box.low[2]), vf_splat(box.high[2]))};
    const vfloat3 left = vf3_sub(exit, rays->origin);
    const vfloat end = vf_min(vf_min(left.x * rays->inverse.x, left.y * rays->inverse.y),
                              vf_min(left.z * rays->inverse.z, hits->distance));
    vmask going = vf_less(near, end), has_crossed = vm_from_bits(0);
    // A ray may start under the ground, which the camera sees at less detail. It counts from where it comes out.
    vfloat above = height_above_ground(terrain, vf3_fma(rays->direction, near, rays->origin)), far = near,
           below = above;
    const vfloat growth = vf_fma(vf_min(blur, vf_splat(0.1F)), vf_splat(10), vf_splat(0.15F));
    vfloat next = near;             // it does not wait for the heights, so that the steps overlap
    vfloat clearance = vf_splat(1); // radians
    for (int step = 0; step < MOST_STEPS && vm_any(going); step++) {
        next = vf_min(vf_fma(next + 4.0F, growth, next), end);
        const vfloat height = height_above_ground(terrain, vf3_fma(rays->direction, next, rays->origin));
        const vmask crosses = vm_and(going, vm_and(vf_less(vf_splat(0), above), vf_less_equal(height, vf_splat(0))));
        clearance = vf_select(vm_and(going, vf_less(vf_splat(10), next)), vf_min(clearance, height / next), clearance);
        has_crossed = vm_or(has_crossed, crosses);
        far = vf_select(crosses, next, far);
        below = vf_select(crosses, height, below);
        going = vm_and(vm_and_not(going, crosses), vf_less(next, end));
        near = vf_select(going, next, near);
        above = vf_select(going, height, above);
    }
    for (int round = 0; round < REFINEMENTS && vm_any(has_crossed); round++) {
        const vfloat middle = vf_mix(near, far, above / (above - below));
        const vfloat height = height_above_ground(terrain, vf3_fma(rays->direction, middle, rays->origin));
        const vmask is_over = vf_less(vf_splat(0), height);
        near = vf_select(is_over, middle, near);
        above = vf_select(is_over, height, above);
        far = vf_select(is_over, far, middle);
        below = vf_select(is_over, below, height);
    }
    const vfloat crossing = vf_mix(near, far, above / (above - below));
    has_crossed = vm_and(has_crossed, vf_less(crossing, hits->distance));
    hits->distance = vf_select(has_crossed, crossing, hits->distance);
    hits->thing = vi_select(has_crossed, vi_splat(THING_GROUND), hits->thing);
    return vf_clamp(1.0F - clearance / vf_fma(blur, vf_splat(2.5F), vf_splat(1e-6F)), 0, 1);
}

static void meet_water(const Terrain *terrain, const Rays *rays, RayHits *hits)
{
    if (terrain->water_level <= terrain_root(terrain)->low)
        return;
    const float level = (float)terrain->water_level;
    const Aabb sheet = {{0, 0, level}, {(float)terrain_size(terrain, 0), (float)terrain_size(terrain, 1), level}};
    vfloat entry;
    enter_box(rays, hits, &sheet, vf_splat(0), &entry);
    const vmask meets = vm_and(vf_less(entry, hits->distance), vf_less(rays->direction.z, vf_splat(0)));
    hits->distance = vf_select(meets, entry, hits->distance);
    hits->thing = vi_select(meets, vi_splat(THING_WATER), hits->thing);
}

// ---- Trees ----------------------------------------------------------------------------------------------------------

typedef struct Wood {
    const Plants *trees;
    const TriangleTree *stand_ins;
    RayHits *hits;
} Wood;

SIMD_INLINE bool is_better(const RayHit *hit, const RayHits *hits, unsigned lane)
{
    const vint thing = vi_splat(hit->thing);
    const vmask is_lower = vm_or(vi_less(thing, hits->thing), vm_and(vi_equal(thing, hits->thing),
                                                                     vi_less(vi_splat(hit->triangle), hits->triangle)));
    const vfloat distance = vf_splat(hit->distance);
    return vm_bits(vm_or(vf_less(distance, hits->distance), vm_and(vf_equal(distance, hits->distance), is_lower))) >>
               lane &
           1;
}

// The order of the trees depends on all the lanes. Yet no lane's hit does: it counts as no nearer than its tree's box,
// and ties go to the lower number.
static void meet_tree(const Wood *wood, const Plant *tree, const Rays *rays, vfloat entry, unsigned lanes)
{
    const Species *species = &wood->trees->species[tree->species];
    const Affine to_terrain = plant_to_terrain(species, tree, vec3_from_floats(tree->position), tree->scale);
    const Affine to_mesh = affine_inverse(&to_terrain);
    float rows[3][4];
    affine_to_rows(&to_mesh, rows);
    const Solid solid = solid_of(species->stand_in, &wood->stand_ins[tree->species], NULL);
    const RayHits best = *wood->hits;
    FOR_EACH_LANE (lane, lanes) {
        const Ray ray = ray_in_lane(rays, lane), own = carry_ray((const float(*)[4])rows, &ray);
        RayHit hit = {1e30F, .thing = NO_THING};
        with_isa(trace_solid)(&solid, THING_TREES + (int32_t)tree->species, &own, false, &hit);
        hit.distance = (float)max_double(hit.distance, lane_of(&entry, lane));
        if (is_better(&hit, &best, lane))
            keep_hit(wood->hits, lane, &hit);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void meet_group(const Wood *wood, int level, uint32_t index, const Rays *rays, vfloat start)
{
    const BoxGroup *group = &wood->trees->groups.items[wood->trees->level_start[level] + index];
    vfloat entries[PLANT_GROUP];
    unsigned met = 0;
    for (uint32_t k = 0; k < group->count; k++) {
        Aabb box;
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = group->centre[axis][k] - group->extent[axis][k];
            box.high[axis] = group->centre[axis][k] + group->extent[axis][k];
        }
        met |= (unsigned)enter_box(rays, wood->hits, &box, start, &entries[k]) << k;
    }
    while (met) { // the nearest first
        unsigned k = (unsigned)__builtin_ctz(met);
        FOR_EACH_LANE (other, met & (met - 1))
            k = vm_count(vf_less(entries[other], entries[k])) > vm_count(vf_less(entries[k], entries[other])) ? other
                                                                                                              : k;
        met &= ~(1U << k);
        const unsigned lanes = vm_bits(vf_less_equal(entries[k], wood->hits->distance));
        if (!lanes)
            continue;
        if (level > 0)
            meet_group(wood, level - 1, index * PLANT_GROUP + k, rays, entries[k]);
        else
            meet_tree(wood, &wood->trees->plants.items[index * PLANT_GROUP + k], rays, entries[k], lanes);
    }
}

vfloat with_isa(trace_land)(const Shading *shading, const Rays *rays, vfloat blur, RayHits *hits)
{
    float eye[3];
    vec3_to_floats(shading->eye_on_terrain, eye);
    Rays own = *rays;
    own.origin = vf3_fma(vf3_splat(eye), vf_splat(1), rays->origin);
    meet_water(shading->terrain, &own, hits);
    const vfloat grazing = march_over_ground(shading->terrain, &own, blur, hits);
    const Plants *trees = shading->world->trees;
    if (!trees->level_count)
        return grazing;
    // Farther off than this, a tree spans less than its blur.
    const float TREE_SIZE = 3;
    const vfloat beyond = hits->distance, reach = vf_min(beyond, TREE_SIZE / (blur + 1e-9F));
    const size_t first_species = (size_t)(trees->species - shading->world->scene->landscape->trees.species);
    hits->distance = reach;
    meet_group(&(Wood){trees, shading->world->figures.trees + first_species, hits}, trees->level_count - 1, 0, &own,
               vf_splat(0));
    hits->distance = vf_select(vf_less(hits->distance, reach), hits->distance, beyond);
    return grazing;
}
