// How much of a point's sky other things hide. Objects are a few boxes each and crowns are balls, whose view factors
// have closed forms, so the result is smooth and needs neither maps nor rays.
#include "shade/lighting_kernel.h"

// ---- Boxes ----------------------------------------------------------------------------------------------------------

// From 0 to pi, within 0.001, for a sine that is not negative. Both may have any common factor.
SIMD_INLINE vfloat angle_of(vfloat sine, vfloat cosine)
{
    const vfloat size = vf_abs(cosine), ratio = vf_min(sine, size) / vf_max(vf_max(sine, size), vf_splat(1e-30F));
    const vfloat squared = ratio * ratio;
    vfloat angle =
        ratio * vf_fma(vf_fma(squared, vf_splat(0.079331F), vf_splat(-0.288679F)), squared, vf_splat(0.995354F));
    angle = vf_select(vf_less(size, sine), (float)(PI / 2) - angle, angle);
    return vf_select(vf_less(cosine, vf_splat(0)), (float)PI - angle, angle);
}

// A box's two faces across one axis, as offsets from the points.
typedef struct Slab {
    vfloat low, high;
} Slab;

// The angle that an edge along `a` spans, over its distance from the axis through the point.
SIMD_INLINE vfloat edge_weight(Slab a, vfloat b, vfloat c)
{
    const vfloat squared = vf_max(vf_fma(b, b, c * c), vf_splat(1e-12F)), distance = vf_sqrt(squared);
    return angle_of(distance * (a.high - a.low), vf_fma(a.low, a.high, squared)) / distance;
}

// Lambert's sum over a polygon's edges, for the two edges of the box's outline that run along `a`. Seen along that
// axis they are the corners at which the box's rectangle is touched. From straight before a face there are none.
SIMD_INLINE void add_edges(Slab a, Slab b, Slab c, vfloat *sum_b, vfloat *sum_c)
{
    const vfloat zero = vf_splat(0);
    const vmask right = vf_less(zero, b.low), left = vf_less(b.high, zero);
    const vmask above = vf_less(zero, c.low), below = vf_less(c.high, zero);
    const vmask is_aside = vm_or(vm_or(right, left), vm_or(above, below));
    const vfloat near_b = vf_select(right, b.low, b.high), near_c = vf_select(above, c.low, c.high);
    const vfloat first_b = vf_select(above, b.low, vf_select(below, b.high, near_b));
    const vfloat first_c = vf_select(right, c.high, vf_select(left, c.low, near_c));
    const vfloat last_b = vf_select(above, b.high, vf_select(below, b.low, near_b));
    const vfloat last_c = vf_select(right, c.low, vf_select(left, c.high, near_c));
    const vfloat first = vf_select(is_aside, edge_weight(a, first_b, first_c), zero);
    const vfloat last = vf_select(is_aside, edge_weight(a, last_b, last_c), zero);
    *sum_b += vf_fma(first, first_c, -(last * last_c));
    *sum_c += vf_fma(last, last_b, -(first * first_b));
}

SIMD_INLINE vfloat gap_to(Slab slab)
{
    return vf_max(vf_max(slab.low, -slab.high), vf_splat(0));
}

// Twice the box's solid angle, as a vector toward it.
SIMD_INLINE vfloat3 outline_sum(Slab x, Slab y, Slab z)
{
    vfloat3 sum = {vf_splat(0), vf_splat(0), vf_splat(0)};
    add_edges(x, y, z, &sum.y, &sum.z);
    add_edges(y, z, x, &sum.z, &sum.x);
    add_edges(z, x, y, &sum.x, &sum.y);
    return sum;
}

// From so many times its longest half side, a box counts more and more as a few small faces.
static const float FAR_SIDES[2] = {1.2F, 1.5F};

// The same from afar, where its faces are taken to lie between its middle and its nearest point.
SIMD_INLINE vfloat3 distant_sum(Slab x, Slab y, Slab z, vfloat3 gap)
{
    const vfloat3 size = {x.high - x.low, y.high - y.low, z.high - z.low};
    const vfloat3 middle = {0.5F * (x.low + x.high), 0.5F * (y.low + y.high), 0.5F * (z.low + z.high)};
    const vfloat3 between = vf3_scale((vfloat3){vf_times_sign(gap.x, middle.x) + middle.x,
                                                vf_times_sign(gap.y, middle.y) + middle.y, gap.z + middle.z},
                                      vf_splat(0.5F));
    const vfloat shown = vf3_dot(gap, (vfloat3){size.y * size.z, size.z * size.x, size.x * size.y});
    const vfloat squared = vf_fma(vf3_dot(size, size), vf_splat(0.06F), vf3_dot(between, between));
    return vf3_scale((vfloat3){between.x, between.y, middle.z},
                     2.0F * shown / vf_max(squared * squared, vf_splat(1e-30F)));
}

// Sums over the screens around a vector of points, each by its view factor.
typedef struct Hiding {
    vfloat whole, settled;
    vfloat east, north; // times the level direction to each, which is the shorter the more it lies overhead
    vfloat alone;       // what each would overlap itself by
} Hiding;

static const float TALLEST_VEHICLE = 3; // metres; roughly, and so is a roof above its eaves

SIMD_INLINE void add_screen(const Screen *screen, vfloat3 point, vfloat3 normal, vfloat half_time, Hiding *hiding)
{
    const vfloat cosine = vf_splat(screen->along[0]), sine = vf_splat(screen->along[1]);
    const vfloat east = screen->centre[0] - point.x, north = screen->centre[1] - point.y;
    const vfloat ahead = vf_fma(east, cosine, north * sine), aside = vf_fma(north, cosine, -(east * sine));
    const Slab x = {ahead - screen->half[0], ahead + screen->half[0]},
               y = {aside - screen->half[1], aside + screen->half[1]};
    Slab z = {vf_max(screen->bottom - point.z, vf_splat(0)), screen->top - point.z};
    const vfloat3 gap = {gap_to(x), gap_to(y), z.low};
    // The branches go by squares, so that they need not wait for the root.
    const vfloat squared = vf3_dot(gap, gap);
    const vmask counts =
        vm_and(vf_less(squared * (screen->per_reach * screen->per_reach), vf_splat(1)), vf_less(vf_splat(0), z.high));
    if (!vm_any(counts))
        return;
    const vmask is_near = vm_and(counts, vf_less(squared * (screen->per_half_side * screen->per_half_side),
                                                 vf_splat(FAR_SIDES[1] * FAR_SIDES[1])));
    const vfloat distance = vf_sqrt(squared);
    const vfloat fade = vf_clamp(vf_fma(distance, vf_splat(-2 * screen->per_reach), vf_splat(2)), 0, 1);
    // What is inside a box is really in a recess, and sees out from beneath a vehicle's floor or a building's eaves.
    const vfloat headroom = vf_max(vf_min(0.5F * z.high, vf_splat(0.3F)), z.high - TALLEST_VEHICLE);
    const vmask is_inside = vm_and(vf_equal(gap.x + gap.y, vf_splat(0)), vf_less(z.low, headroom));
    z.low = vf_select(is_inside, headroom, z.low);

    const vfloat near =
        vf_clamp((FAR_SIDES[1] - distance * screen->per_half_side) * (1 / (FAR_SIDES[1] - FAR_SIDES[0])), 0, 1);
    vfloat3 sum = distant_sum(x, y, z, gap);
    if (vm_any(is_near)) {
        vfloat3 exact = outline_sum(x, y, z);
        exact.z = vf_select(is_inside, vf_max(exact.z, vf_splat((float)PI)), exact.z); // as at the box's foot, at least
        sum = (vfloat3){vf_select(is_near, vf_mix(sum.x, exact.x, near), sum.x),
                        vf_select(is_near, vf_mix(sum.y, exact.y, near), sum.y),
                        vf_select(is_near, vf_mix(sum.z, exact.z, near), sum.z)};
    }
    sum = (vfloat3){vf_fma(sum.x, cosine, -(sum.y * sine)), vf_fma(sum.y, cosine, sum.x * sine), sum.z};
    const vfloat factor = vf_select(
        counts, vf_max(vf3_dot(normal, sum), vf_splat(0)) * fade * (float)(screen->opacity / (2 * PI)), vf_splat(0));
    const vfloat level = vf_sqrt(vf_fma(sum.x, sum.x, sum.y * sum.y));
    const vfloat scale = factor / vf_max(vf_max(level, 0.5F * sum.z), vf_splat(1e-20F));
    hiding->whole += factor;
    hiding->settled = vf_fma(factor, settled_share(screen->stood, half_time), hiding->settled);
    hiding->east = vf_select(counts, vf_fma(sum.x, scale, hiding->east), hiding->east);
    hiding->north = vf_select(counts, vf_fma(sum.y, scale, hiding->north), hiding->north);
    hiding->alone =
        vf_select(counts, hiding->alone + vf_fma(level * scale, level * scale, factor * factor), hiding->alone);
}

// Screens on one side partly hide the same sky, and those on opposite sides do not.
static void hide_by_screens(Lighting *lighting, int i, vfloat3 normal, vfloat sky_share)
{
    const Vicinity *vicinity = lighting->shading->vicinity;
    const vfloat3 point = lighting->receivers->position[i];
    Hiding hiding = {vf_splat(0), vf_splat(0), vf_splat(0), vf_splat(0), vf_splat(0)};
    PointSearch search;
    search_begin(&search, &vicinity->screen_tree, point);
    for (int32_t k; (k = next_around(&search)) >= 0;)
        if ((int32_t)vicinity->screens.items[k].instance != lighting->instance)
            add_screen(&vicinity->screens.items[k], point, normal, lighting->half_time[i], &hiding);
    const vfloat pairs =
        vf_fma(hiding.whole, hiding.whole, vf_fma(hiding.east, hiding.east, hiding.north * hiding.north));
    const vfloat overlap = 0.5F * vf_max(pairs - hiding.alone, vf_splat(0));
    const vfloat whole = vf_max(hiding.whole, vf_splat(1e-9F));
    const vfloat each = vf_min(whole / vf_fma(whole, sky_share, overlap), 1.0F / whole);
    lighting->sky_seen[i] *= vf_max(vf_fma(-hiding.whole, each, vf_splat(1)), vf_splat(0));
    lighting->sky_open[i] *= vf_max(vf_fma(-hiding.settled, each, vf_splat(1)), vf_splat(0));
}

// ---- Crowns ---------------------------------------------------------------------------------------------------------

// Where a pixel spans more metres than the first of these, single trees give way to the forest's mean.
static const float FAR_PIXELS[2] = {0.45F, 0.75F};

typedef struct Grove {
    const Plants *trees;
    float eye[3]; // in the terrain's frame
    Aabb around;  // the points, likewise
    vfloat3 point, normal;
    vfloat per_sky_share, open;
} Grove;

// A ball's view factor is (r / d)² cos. Its cosine is softened where the horizon cuts it, and inside the ball it runs
// from nothing at the top to all at the bottom.
SIMD_INLINE void hide_by_crown(Grove *grove, const Plant *tree)
{
    const Crown *crown = &grove->trees->species[tree->species].crown;
    const float radius = crown->radius * tree->scale, reach = crown_reach(crown) * tree->scale;
    const float centre[3] = {tree->position[0] - grove->eye[0], tree->position[1] - grove->eye[1],
                             tree->position[2] - grove->eye[2] + crown->height * tree->scale};
    const vfloat3 to_centre = vf3_sub(vf3_splat(centre), grove->point);
    const vfloat level = vf_fma(to_centre.x, to_centre.x, to_centre.y * to_centre.y);
    const vfloat fade = vf_clamp(vf_fma(level, vf_splat(-1.5F / (reach * reach)), vf_splat(1.5F)), 0, 1);
    const vfloat squared = vf_max(vf_fma(to_centre.z, to_centre.z, level), vf_splat(radius * radius));
    const vfloat inverse = 1.0F / vf_sqrt(squared), sine = radius * inverse;
    const vfloat risen = vf_clamp(vf_fma(to_centre.z, vf_splat(0.5F / radius), vf_splat(0.5F)), 0, 1);
    const vfloat facing = vf3_dot(grove->normal, to_centre) * inverse;
    const vfloat cosine = vf_max(facing, 0.5F * (facing + sine)) * risen;
    const vfloat factor = sine * sine * cosine * grove->per_sky_share;
    grove->open *= vf_fma(vf_clamp(factor, 0, 1) * fade, vf_splat(-crown->opacity), vf_splat(1));
}

static void visit_group(Grove *grove, int level, uint32_t index) // NOLINT(misc-no-recursion)
{
    const Plants *trees = grove->trees;
    const BoxGroup *group = &trees->groups.items[trees->level_start[level] + index];
    unsigned near = 0;
    for (unsigned first = 0; first < group->count; first += LANES) {
        vfloat gap[2];
        for (int axis = 0; axis < 2; axis++) {
            const vfloat centre = vf_load(group->centre[axis] + first);
            const vfloat extent = vf_load(group->extent[axis] + first);
            gap[axis] = vf_max(vf_max(grove->around.low[axis] - centre, centre - grove->around.high[axis]) - extent,
                               vf_splat(0));
        }
        const vfloat reach =
            vf_min(vf_load(group->extent[2] + first) * trees->reach_per_extent, vf_splat(trees->reach));
        near |= vm_bits(vf_less(vf_fma(gap[0], gap[0], gap[1] * gap[1]), reach * reach)) << first;
    }
    FOR_EACH_LANE (k, near & ((1U << group->count) - 1)) {
        if (level > 0)
            visit_group(grove, level - 1, index * PLANT_GROUP + k);
        else
            hide_by_crown(grove, &trees->plants.items[index * PLANT_GROUP + k]);
    }
}

static vfloat open_among_trees(const Lighting *lighting, int i, vmask near, vfloat3 normal, vfloat sky_share)
{
    const Shading *shading = lighting->shading;
    Grove grove = {shading->world->trees, .point = lighting->receivers->position[i], .normal = normal,
                   .per_sky_share = 1.0F / sky_share, .open = vf_splat(1)};
    vec3_to_floats(shading->eye_on_terrain, grove.eye);
    for (int axis = 0; axis < 2; axis++) {
        const vfloat place = (axis ? grove.point.y : grove.point.x) + grove.eye[axis];
        const float rounding = 0.01F + 1e-6F * fabsf(grove.eye[axis]);
        grove.around.low[axis] = vf_least(vf_select(near, place, vf_splat(INFINITY))) - rounding;
        grove.around.high[axis] = vf_greatest(vf_select(near, place, vf_splat(-INFINITY))) + rounding;
    }
    visit_group(&grove, grove.trees->level_count - 1, 0);
    return grove.open;
}

// What the forest leaves in the mean: to the ground by its density, and to a crown about half.
static void find_far_cover(Lighting *lighting, vfloat open[BATCH])
{
    const Shading *shading = lighting->shading;
    const Terrain *terrain = shading->terrain;
    vfloat(*density)[BATCH] = lighting->scratch.values + 1;
    if (lighting->normal && terrain->forest.texture)
        per_isa(sample_terrain_map)(shading, DOUBT_MAP_0, &terrain->forest, lighting->receivers->position,
                                    lighting->size, lighting->count, density);
    const float depth = shading->world->trees->canopy_depth;
    for (int i = 0; i < lighting->count; i++)
        open[i] =
            !lighting->normal ? vf_splat(0.55F)
            : lighting->instance != NO_INSTANCE
                ? vf_splat(1)
                : halved_times((terrain->forest.texture ? density[0][i] : vf_splat(terrain->uniform_forest)) * depth);
}

SIMD_INLINE vfloat farness(const Lighting *lighting, int i)
{
    return lighting->shading->is_mirrored
               ? vf_splat(1)
               : vf_clamp((lighting->pixel[i] - FAR_PIXELS[0]) * (1 / (FAR_PIXELS[1] - FAR_PIXELS[0])), 0, 1);
}

// ---- Both -----------------------------------------------------------------------------------------------------------

void per_isa(find_sky_cover)(Lighting *lighting)
{
    const Shading *shading = lighting->shading;
    if (!shading->shadows->plan.count)
        return;
    const bool has_trees = shading->terrain && shading->world->trees->level_count;
    const bool has_screens = shading->vicinity->screen_tree.boxes.count && !shading->is_mirrored;
    vfloat *far_open = lighting->scratch.values[0];
    bool knows_far = false;
    for (int i = 0; i < lighting->count && (has_trees || has_screens); i++) {
        const vfloat3 normal = lighting->normal ? lighting->normal[i] : vf3_splat((float[]){0, 0, 1});
        const vfloat sky_share = vf_max(vf_fma(normal.z, vf_splat(0.5F), vf_splat(0.5F)), vf_splat(0.05F));
        if (has_screens)
            hide_by_screens(lighting, i, normal, sky_share);
        if (!has_trees)
            continue;
        const vfloat far = farness(lighting, i);
        const vmask near = vf_less(far, vf_splat(1));
        vfloat open = vm_any(near) ? open_among_trees(lighting, i, near, normal, sky_share) : vf_splat(1);
        if (vm_any(vf_less(vf_splat(0), far))) {
            if (!knows_far)
                find_far_cover(lighting, far_open);
            knows_far = true;
            open = weigh_radiance(far, far_open[i], open);
        }
        lighting->sky_open[i] *= open;
        lighting->sky_seen[i] *= open;
    }
    for (int i = 0; i < lighting->count; i++)
        NOTE(shading, TERM_OPEN_SKY, i, lighting->sky_open[i]);
}
