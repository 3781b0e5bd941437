#include "shade/sightline_kernel.h"

SIMD_INLINE Rays carry_rays(const float rows[3][4], const Rays *rays, vfloat entry)
{
    return make_rays(vf3_transform_point(rows, rays->origin), vf3_transform_direction(rows, rays->direction), entry);
}

void with_isa(trace_things)(const Vicinity *vicinity, const Rays *rays, int32_t skipped, bool any, RayHits *hits)
{
    const BoxTree *tree = &vicinity->thing_tree;
    RayWalk walk;
    ray_walk_begin(&walk, tree->nodes.items, tree->nodes.count);
    for (int found; (found = next_leaves(&walk, rays, hits));) {
        for (int i = 0; i < found; i++) {
            const uint32_t number = tree->order.items[walk.leaves[i]->first];
            const Thing *thing = &vicinity->things.items[number];
            if ((int32_t)thing->instance == skipped)
                continue;
            const Rays own = carry_rays(thing->to_mesh, rays, walk.entries[i]);
            with_isa(trace_solid)(&thing->solid, (int32_t)number, &own, any, hits);
        }
    }
}

// ---- The ground -----------------------------------------------------------------------------------------------------

// Of the triangles at full detail. `at` is in the terrain's frame.
SIMD_INLINE vfloat height_above_ground(const Terrain *terrain, vfloat3 at)
{
    const vfloat x = vf_clamp(at.x * (float)(1 / terrain->cell[0]), 0, (float)(terrain->columns - 1));
    const vfloat y = vf_clamp(at.y * (float)(1 / terrain->cell[1]), 0, (float)(terrain->rows - 1));
    const vint column = vi_min(vf_truncate(x), vi_splat(terrain->columns - 2));
    const vint row = vi_min(vf_truncate(y), vi_splat(terrain->rows - 2));
    uint32_t samples[LANES];
    vint words[4];
    vi_store(samples, row * terrain->columns + column);
    vi_load_pairs(
        two_rows(addresses_of(terrain->heights, samples, sizeof(float)), (size_t)terrain->columns * sizeof(float)),
        words);
    const vfloat u = x - vi_to_float(column), v = y - vi_to_float(row), first = vf_from_bits(words[0]);
    const vfloat between = vf_from_bits(vi_select(vf_less(v, u), words[1], words[2]));
    return at.z - vf_fma(between - first, vf_max(u, v), vf_fma(vf_from_bits(words[3]) - between, vf_min(u, v), first));
}

// Marches in steps that grow with the distance and the blur, and so may step over a sharp crest. A
// mirror hides that. Returns how nearly each ray that clears the ground grazes it.
static vfloat march_over_ground(const Terrain *terrain, const Rays *rays, vfloat blur, RayHits *hits)
{
    enum { MOST_STEPS = 96, REFINEMENTS = 3 };
    const TerrainNode *root = terrain_root(terrain);
    const Aabb box = {{0, 0, root->low - 1},
                      {(float)terrain_size(terrain, 0), (float)terrain_size(terrain, 1), root->high + 0.01F}};
    vfloat near;
    if (!enter_box(rays, hits, &box, &near))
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
    for (int round = 0; round <= REFINEMENTS && vm_any(has_crossed); round++) {
        const vfloat middle = vf_mix(near, far, above / (above - below));
        if (round == REFINEMENTS) {
            has_crossed = vm_and(has_crossed, vf_less(middle, hits->distance));
            hits->distance = vf_select(has_crossed, middle, hits->distance);
            hits->thing = vi_select(has_crossed, vi_splat(THING_GROUND), hits->thing);
            break;
        }
        const vfloat height = height_above_ground(terrain, vf3_fma(rays->direction, middle, rays->origin));
        const vmask is_over = vf_less(vf_splat(0), height);
        near = vf_select(is_over, middle, near);
        above = vf_select(is_over, height, above);
        far = vf_select(is_over, far, middle);
        below = vf_select(is_over, below, height);
    }
    return vf_clamp(1.0F - clearance / vf_fma(blur, vf_splat(2.5F), vf_splat(1e-6F)), 0, 1);
}

static void meet_water(const Terrain *terrain, const Rays *rays, RayHits *hits)
{
    if (terrain->water_level <= terrain_root(terrain)->low)
        return;
    const float level = (float)terrain->water_level;
    const Aabb sheet = {{0, 0, level}, {(float)terrain_size(terrain, 0), (float)terrain_size(terrain, 1), level}};
    vfloat entry;
    enter_box(rays, hits, &sheet, &entry);
    const vmask meets = vm_and(vf_less(entry, hits->distance), vf_less(rays->direction.z, vf_splat(0)));
    hits->distance = vf_select(meets, entry, hits->distance);
    hits->thing = vi_select(meets, vi_splat(THING_WATER), hits->thing);
}

// ---- Trees ----------------------------------------------------------------------------------------------------------

typedef struct Wood {
    const Plants *trees;
    const BoxTree *stand_ins;
    RayHits *hits;
} Wood;

static void meet_tree(const Wood *wood, const Plant *tree, const Rays *rays)
{
    const Species *species = &wood->trees->species[tree->species];
    const Affine to_terrain = plant_to_terrain(species, tree, vec3_from_floats(tree->position), tree->scale);
    const Affine to_mesh = affine_inverse(&to_terrain);
    float rows[3][4];
    affine_to_rows(&to_mesh, rows);
    const Rays own = carry_rays((const float(*)[4])rows, rays, rays->start);
    const Solid solid = solid_of(species->stand_in, &wood->stand_ins[tree->species], NULL);
    with_isa(trace_solid)(&solid, THING_TREES + (int32_t)tree->species, &own, false, wood->hits);
}

static void meet_group(const Wood *wood, int level, uint32_t index, const Rays *rays) // NOLINT(misc-no-recursion)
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
        met |= (unsigned)enter_box(rays, wood->hits, &box, &entries[k]) << k;
    }
    Rays inner = *rays;
    while (met) { // the nearest first
        unsigned k = (unsigned)__builtin_ctz(met);
        FOR_EACH_LANE (other, met & (met - 1))
            k = vm_count(vf_less(entries[other], entries[k])) > vm_count(vf_less(entries[k], entries[other])) ? other
                                                                                                              : k;
        met &= ~(1U << k);
        inner.start = entries[k];
        if (!vm_any(vf_less_equal(inner.start, wood->hits->distance)))
            continue;
        if (level > 0)
            meet_group(wood, level - 1, index * PLANT_GROUP + k, &inner);
        else
            meet_tree(wood, &wood->trees->plants.items[index * PLANT_GROUP + k], &inner);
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
    meet_group(&(Wood){trees, shading->world->figures.trees + first_species, hits}, trees->level_count - 1, 0, &own);
    hits->distance = vf_select(vf_less(hits->distance, reach), hits->distance, beyond);
    return grazing;
}
