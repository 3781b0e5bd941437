// Broadleaved trees and bushes: clumps of leaves on a dome, and limbs that fork again and again to reach them.
#include "base/dice.h"
#include "flora/growth.h"

// ---- Clumps ---------------------------------------------------------------------------------------------------------

// A clump is about a unit ball. Every level takes the same sprigs in the same order, fewer and larger as it coarsens,
// around a core that hides what would take many more to hide.
typedef struct ClumpStyle {
    int sprigs;
    double sprig, core; // from the middle to a corner
} ClumpStyle;

static const ClumpStyle CLUMP_STYLES[SPRAY_LEVELS] = {{52, 0.25, 0}, {44, 0.25, 0.4}, {10, 0.45, 0.55}, {3, 0.62, 0.8}};

enum { SPRIG_LEAVES = 7 };

// Two unit vectors square to each other, and their cross product.
static Mat3 random_axes(Dice *dice)
{
    Vec3 x = dice_direction(dice), y = vec3_normalize(vec3_cross(x, dice_direction(dice)));
    return (Mat3){{x, y, vec3_cross(x, y)}};
}

static uint32_t foliage_vertex(Sketch *sketch, Vec3 position)
{
    return sketch_vertex(sketch, position, vec3_add(position, (Vec3){0, 0, 0.5}));
}

// An uneven octahedron.
static void add_core(Sketch *sketch, double size, Dice dice)
{
    Mat3 axes = random_axes(&dice);
    uint32_t corner[3][2];
    for (int k = 0; k < 6; k++)
        corner[k / 2][k % 2] =
            foliage_vertex(sketch, vec3_scale(axes.row[k / 2], (k % 2 ? -1 : 1) * size * dice_roll(&dice, 0.8, 1.25)));
    for (int face = 0; face < 8; face++) {
        int x = face & 1, y = face >> 1 & 1, z = face >> 2;
        bool mirrored = x ^ y ^ z;
        sketch_triangle(sketch, corner[0][x], mirrored ? corner[2][z] : corner[1][y],
                        mirrored ? corner[1][y] : corner[2][z]);
    }
}

// A twig's worth of leaves.
typedef struct Sprig {
    Vec3 centre;
    Mat3 axes; // along it, across it, and out of its plane
    double size;
} Sprig;

static Sprig place_sprig(Dice *dice, double size)
{
    Vec3 out = dice_direction(dice);
    Sprig sprig = {.centre = vec3_scale(out, dice_roll(dice, 0.35, 1.0))};
    sprig.axes = random_axes(dice);
    sprig.size = size * dice_roll(dice, 0.7, 1.25);
    return sprig;
}

static void add_blade(Sketch *sketch, const Sprig *sprig)
{
    Vec3 heel = vec3_along(sprig->centre, sprig->axes.row[0], -0.5 * sprig->size);
    uint32_t tip = foliage_vertex(sketch, vec3_along(sprig->centre, sprig->axes.row[0], sprig->size));
    uint32_t left = foliage_vertex(sketch, vec3_along(heel, sprig->axes.row[1], 0.7 * sprig->size));
    uint32_t right = foliage_vertex(sketch, vec3_along(heel, sprig->axes.row[1], -0.7 * sprig->size));
    sketch_triangle(sketch, tip, left, right);
}

// A sliver that tapers to `to`.
static void add_twig(Sketch *sketch, Vec3 from, Vec3 to, double half_width, Dice *dice)
{
    Vec3 across = vec3_scale(vec3_normalize(vec3_cross(vec3_sub(to, from), dice_direction(dice))), half_width);
    uint32_t left = foliage_vertex(sketch, vec3_add(from, across)),
             right = foliage_vertex(sketch, vec3_sub(from, across));
    uint32_t tip = foliage_vertex(sketch, to);
    sketch_triangle(sketch, left, right, tip);
    if (sketch->material == TREE_TRUNK) // which has no back
        sketch_triangle(sketch, right, left, tip);
}

// Pointed ovals, which fan out from the sprig's middle.
static void add_leaves(Sketch *sketch, const Sprig *sprig, Dice *dice)
{
    static const double OUTLINE[][2] = {{0, 0}, {0.3, 0.3}, {0.7, 0.27}, {1, 0}, {0.62, -0.3}, {0.25, -0.25}};
    const Mat3 to_clump = mat3_transpose(&sprig->axes);
    for (int k = 0; k < SPRIG_LEAVES; k++) {
        Vec3 out = level_direction(360 * (k + dice_roll(dice, -0.4, 0.4)) / SPRIG_LEAVES);
        out = mat3_apply(&to_clump, vec3_normalize(vec3_along(out, dice_point(dice, 1), 0.6)));
        const Vec3 across = vec3_normalize(vec3_cross(out, vec3_along(sprig->axes.row[2], dice_point(dice, 1), 0.8)));
        const Vec3 stalk = vec3_along(sprig->centre, out, sprig->size * dice_roll(dice, 0.05, 0.55));
        const double length = dice_roll(dice, 0.13, 0.19);
        const uint32_t first = (uint32_t)sketch->vertices.count;
        for (uint32_t i = 0; i < COUNT_OF(OUTLINE); i++) {
            foliage_vertex(sketch,
                           vec3_along(vec3_along(stalk, out, length * OUTLINE[i][0]), across, length * OUTLINE[i][1]));
            if (i >= 2)
                sketch_triangle(sketch, first, first + i - 1, first + i);
        }
    }
}

static void grow_clump(Sketch *sketch, int shape, int level)
{
    const ClumpStyle *style = &CLUMP_STYLES[level];
    sketch->material = TREE_LEAVES;
    if (style->core > 0)
        add_core(sketch, style->core, dice_at(1, shape, -1));
    for (int i = 0; i < style->sprigs; i++) {
        Dice dice = dice_at(1, shape, i);
        const Sprig sprig = place_sprig(&dice, style->sprig);
        if (level > 0) {
            add_blade(sketch, &sprig);
        } else {
            add_leaves(sketch, &sprig, &dice);
            add_twig(sketch, vec3_scale(sprig.centre, 0.05), sprig.centre, 0.007, &dice);
        }
    }
}

// In winter: a broom of twigs, fewer and wider as it coarsens. From close by, each forks.
static void grow_twigs(Sketch *sketch, int shape, int level)
{
    static const struct {
        int twigs, forks;
        double half_width;
    } STYLES[SPRAY_LEVELS] = {{22, 5, 0.009}, {22, 0, 0.018}, {8, 0, 0.05}, {4, 0, 0.1}};
    sketch->material = TREE_TRUNK;
    for (int i = 0; i < STYLES[level].twigs; i++) {
        Dice dice = dice_at(2, shape, i);
        const Vec3 tip = vec3_scale(vec3_normalize(vec3_along(dice_direction(&dice), (Vec3){0, 0, 1}, 0.6)), 1.25);
        const Vec3 root = vec3_along((Vec3){0, 0, -0.1}, dice_point(&dice, 1), 0.1);
        add_twig(sketch, root, tip, STYLES[level].half_width, &dice);
        for (int k = 0; k < STYLES[level].forks; k++) {
            const Vec3 fork = vec3_along(root, vec3_sub(tip, root), dice_roll(&dice, 0.25, 0.8));
            add_twig(sketch, fork, vec3_along(vec3_along(fork, tip, 0.25), dice_direction(&dice), 0.3), 0.005, &dice);
        }
    }
}

// Or a few shoots, each with three that branch off it, and so on. Fewer generations are wider, and hide as much.
static void grow_shoots(Sketch *sketch, int shape, int level)
{
    enum { LEADERS = 4, BRANCHES = 3, MOST_SHOOTS = LEADERS * (1 + 3 + 9 + 27) };
    static const int SHOOTS[SPRAY_LEVELS] = {MOST_SHOOTS, LEADERS * (1 + 3 + 9), 2 * LEADERS, LEADERS};
    const double AREA = 0.5;
    Vec3 roots[MOST_SHOOTS], spans[MOST_SHOOTS];
    double squares = 0;
    for (int i = 0; i < SHOOTS[level]; i++) {
        Dice dice = dice_at(3, shape, i);
        const int parent = (i - LEADERS) / BRANCHES;
        const Vec3 lead = i < LEADERS ? (Vec3){0, 0, 1.2} : spans[parent];
        const Vec3 way = vec3_along(vec3_normalize(lead), dice_direction(&dice), i < LEADERS ? 1.3 : 0.75);
        roots[i] = i < LEADERS ? (Vec3){0, 0, 0} : vec3_along(roots[parent], lead, dice_roll(&dice, 0.15, 0.7));
        spans[i] = vec3_scale(vec3_normalize(way), vec3_length(lead) * (i < LEADERS ? 1 : dice_roll(&dice, 0.5, 0.75)));
        squares += vec3_dot(spans[i], spans[i]);
    }
    sketch->material = TREE_TRUNK;
    for (int i = 0; i < SHOOTS[level]; i++) {
        Dice dice = dice_at(4, shape, i);
        add_twig(sketch, roots[i], vec3_add(roots[i], spans[i]), AREA * vec3_length(spans[i]) / squares, &dice);
    }
}

// ---- Crowns ---------------------------------------------------------------------------------------------------------

static Vec3 mean_of(const Vec3 *points, int count)
{
    Vec3 sum = {0};
    for (int i = 0; i < count; i++)
        sum = vec3_add(sum, points[i]);
    return vec3_scale(sum, 1.0 / count);
}

// Sorts points along the line from their mean to the farthest of them, so that each half is compact.
static void sort_lengthwise(Vec3 *points, int count)
{
    Vec3 mean = mean_of(points, count), axis = {0};
    for (int i = 0; i < count; i++)
        if (vec3_length(vec3_sub(points[i], mean)) > vec3_length(axis))
            axis = vec3_sub(points[i], mean);
    for (int i = 1; i < count; i++) {
        Vec3 point = points[i];
        int k = i;
        for (; k > 0 && vec3_dot(points[k - 1], axis) > vec3_dot(point, axis); k--)
            points[k] = points[k - 1];
        points[k] = point;
    }
}

// So that each half, and each half of that, is compact.
static void sort_by_halves(Vec3 *points, int count) // NOLINT(misc-no-recursion)
{
    if (count < 2)
        return;
    sort_lengthwise(points, count);
    sort_by_halves(points, count / 2);
    sort_by_halves(points + count / 2, count / 2);
}

// Clumps are wider than they are deep.
static const Vec3 FLATTENED = {1, 1, 0.7};

static Affine place_clump(Vec3 centre, double radius, Dice *dice)
{
    Vec3 angles = vec3_scale(dice_point(dice, 0), 30);
    angles.z = dice_roll(dice, 0, 360);
    const Mat3 turn = mat3_from_euler(angles);
    return (Affine){mat3_scale_columns(&turn, vec3_scale(FLATTENED, radius * dice_roll(dice, 0.85, 1.15))), centre};
}

// `count` is a power of two.
static void set_clumps(Foliage *foliage, Vec3 *centres, int count, double radius, Dice *dice)
{
    sort_by_halves(centres, count);
    foliage->count = count;
    foliage->merged = 4;
    foliage->spray_size = 2 * radius;
    for (int i = 0; i < count; i++) {
        Spray *spray = &foliage->sprays[i];
        spray->shape = (int)dice_roll(dice, 0, SPRAY_SHAPES);
        spray->to_plant = place_clump(centres[i], radius, dice);
        spray->coarsely = place_clump(mean_of(centres + i / 4 * 4, 4), 1.75 * radius, dice);
    }
}

// On a golden-angle spiral from the top down to `lowest`, as a share of the radius.
static Vec3 on_dome(int index, int count, double lowest, Dice *dice)
{
    double z = mix(1, lowest, (index + 0.3) / count), turn = 137.5 * index + dice_roll(dice, -22, 22);
    return vec3_along((Vec3){0, 0, z}, level_direction(turn), sqrt(1 - z * z));
}

static Vec3 oak_fork(uint64_t seed)
{
    Dice dice = dice_at(seed, -1, -1);
    Vec3 fork = vec3_scale(dice_point(&dice, 0), 0.3);
    fork.z = dice_roll(&dice, 2.4, 3.3);
    return fork;
}

static void plan_oak(Foliage *foliage, uint64_t seed)
{
    enum { LOBES = 16, LOBE_CLUMPS = MAX_SPRAYS / LOBES };
    Dice dice = {seed};
    const double width = dice_roll(&dice, 4.8, 5.7), depth = dice_roll(&dice, 6.0, 7.2);
    const Vec3 middle = vec3_add(oak_fork(seed), (Vec3){0, 0, 1.2 + 0.5 * depth});
    Vec3 centres[MAX_SPRAYS];
    for (int lobe = 0; lobe < LOBES; lobe++) {
        const Vec3 direction = vec3_mul(on_dome(lobe, LOBES, -0.5, &dice), (Vec3){width, width, depth});
        const Vec3 centre = vec3_along(middle, direction, dice_roll(&dice, 0.55, 0.95));
        for (int k = 0; k < LOBE_CLUMPS; k++)
            centres[lobe * LOBE_CLUMPS + k] = vec3_along(centre, vec3_mul(dice_point(&dice, 1), FLATTENED), 2.0);
    }
    set_clumps(foliage, centres, MAX_SPRAYS, 1.05, &dice);
}

// As streets have them: an upright crown that people pass under. Its semi-axes are about `width` and `depth`.
static void plan_pruned(Foliage *foliage, uint64_t seed, int count, double width, double depth, double clump_radius)
{
    Dice dice = {seed};
    width *= dice_roll(&dice, 0.88, 1.12);
    depth *= dice_roll(&dice, 0.88, 1.12);
    const Vec3 middle = vec3_add(oak_fork(seed), (Vec3){0, 0, 0.8 * depth});
    Vec3 centres[MAX_SPRAYS];
    for (int i = 0; i < count; i++) {
        const Vec3 direction = vec3_mul(on_dome(i, count, -0.75, &dice), (Vec3){width, width, depth});
        centres[i] = vec3_along(middle, direction, dice_roll(&dice, 0.45, 1));
    }
    set_clumps(foliage, centres, count, clump_radius, &dice);
}

enum { SHRUB_CLUMPS = 32 };

static void plan_lime(Foliage *foliage, uint64_t seed)
{
    plan_pruned(foliage, seed, MAX_SPRAYS, 4.2, 5.2, 0.9);
}

static void plan_sapling(Foliage *foliage, uint64_t seed)
{
    plan_pruned(foliage, seed, SHRUB_CLUMPS, 1.6, 2.15, 0.72);
}

static void plan_bush(Foliage *foliage, uint64_t seed)
{
    Dice dice = {seed};
    const double width = dice_roll(&dice, 1.0, 1.5), height = dice_roll(&dice, 1.3, 2);
    Vec3 centres[SHRUB_CLUMPS];
    for (int i = 0; i < SHRUB_CLUMPS; i++) {
        const Vec3 direction = vec3_mul(on_dome(i, SHRUB_CLUMPS, 0, &dice), (Vec3){width, width, height});
        centres[i] = vec3_along((Vec3){0, 0, 0.25}, direction, dice_roll(&dice, 0.5, 1));
    }
    set_clumps(foliage, centres, SHRUB_CLUMPS, 0.55, &dice);
}

// Four high and two thick.
static void plan_hedge(Foliage *foliage, uint64_t seed)
{
    Dice dice = {seed};
    Vec3 centres[SHRUB_CLUMPS];
    for (int i = 0; i < SHRUB_CLUMPS; i++) {
        const int column = i % 4, side = i / 4 % 2, row = i / 8;
        const Vec3 place = {(column - 1.75 + 0.5 * side) * HEDGE_LENGTH / 4, 0.4 * side - 0.2, 0.22 + 0.34 * row};
        centres[i] = vec3_along(place, dice_point(&dice, 1), 0.12);
    }
    set_clumps(foliage, centres, SHRUB_CLUMPS, 0.48, &dice);
}

// ---- Wood -----------------------------------------------------------------------------------------------------------

typedef struct Wood {
    Sketch *sketch;
    const Foliage *foliage;
    uint64_t seed;
    int thinnest; // limbs that carry fewer clumps are left out
    int sides;    // of the thick ones
} Wood;

// A limb's cross-section is the sum of its branches'.
static double limb_radius(const Foliage *foliage, int clumps)
{
    return 0.0075 * foliage->spray_size * foliage->spray_size * sqrt(clumps);
}

// The limb from `start` that carries `count` clumps from `first` on, and its branches.
static void add_limb(const Wood *wood, Vec3 start, int first, int count) // NOLINT(misc-no-recursion)
{
    if (count < wood->thinnest)
        return;
    Dice dice = dice_at(wood->seed, first, count);
    Vec3 span = vec3_scale(start, -1);
    for (int i = first; i < first + count; i++)
        span = vec3_along(span, wood->foliage->sprays[i].to_plant.offset, 1.0 / count);
    const Vec3 end = count > 1
                         ? vec3_along(vec3_along(start, span, 0.42), dice_point(&dice, 1), 0.12 * vec3_length(span))
                         : vec3_add(start, span);
    const double radius = limb_radius(wood->foliage, count);
    const Vec3 step = vec3_sub(end, start), root = vec3_along(start, vec3_normalize(step), -radius);
    const Vec3 knee = vec3_along(vec3_along(start, step, 0.5), dice_point(&dice, 1), 0.1 * vec3_length(step));
    const int bends = count >= 16 * wood->thinnest || (count >= 16 && wood->sides > 3);
    Joint joints[3] = {{root, radius}, {knee, 0.9 * radius}};
    joints[1 + bends] = (Joint){end, count > 1 ? 0.8 * radius : 0};
    sketch_tube(wood->sketch, joints, 2 + bends, bends ? wood->sides : 3, 0);
    add_limb(wood, end, first, count / 2);
    add_limb(wood, end, first + count / 2, count / 2);
}

static void add_oak_wood(const Wood *wood)
{
    const int count = wood->foliage->count;
    const Vec3 fork = oak_fork(wood->seed);
    const double radius = limb_radius(wood->foliage, count);
    const Joint joints[] = {
        {{0, 0, -TRUNK_DEPTH}, 1.7 * radius}, {vec3_scale(fork, 0.2), radius}, {fork, 0.88 * radius}};
    wood->sketch->material = TREE_TRUNK;
    sketch_tube(wood->sketch, joints, 3, 2 * wood->sides - 3, 0);
    add_limb(wood, fork, 0, count / 2);
    add_limb(wood, fork, count / 2, count / 2);
}

static const int LIMB_SIDES[GROWN_DETAILS] = {6, 4, 3};

static void grow_oak_wood(Sketch *sketch, const Foliage *foliage, uint64_t seed, int detail)
{
    static const int THINNEST[GROWN_DETAILS] = {1, 4, 64};
    add_oak_wood(&(Wood){sketch, foliage, seed, THINNEST[detail], LIMB_SIDES[detail]});
}

static void grow_bare_wood(Sketch *sketch, const Foliage *foliage, uint64_t seed, int detail)
{
    static const int THINNEST[GROWN_DETAILS] = {1, 1, 8};
    add_oak_wood(&(Wood){sketch, foliage, seed, THINNEST[detail], LIMB_SIDES[detail]});
}

// Several stems from the ground.
static void grow_shrub_wood(Sketch *sketch, const Foliage *foliage, uint64_t seed, int detail)
{
    static const int THINNEST[GROWN_DETAILS] = {1, 4, 8};
    sketch->material = TREE_TRUNK;
    for (int first = 0; first < SHRUB_CLUMPS; first += 8)
        add_limb(&(Wood){sketch, foliage, seed, THINNEST[detail], 3}, (Vec3){0, 0, -0.2}, first, 8);
}

// clang-format off
static const Habit BARE_OAK     = {plan_oak,     grow_bare_wood, grow_twigs,  WILD_LEAF_PIXELS,   .is_lacy = true};
static const Habit BARE_LIME    = {plan_lime,    grow_bare_wood, grow_shoots, STREET_LEAF_PIXELS, .is_lacy = true};
static const Habit BARE_SAPLING = {plan_sapling, grow_bare_wood, grow_shoots, STREET_LEAF_PIXELS, .is_lacy = true};

const Habit OAK     = {plan_oak,     grow_oak_wood,   grow_clump, WILD_LEAF_PIXELS,   .in_winter = &BARE_OAK};
const Habit LIME    = {plan_lime,    grow_oak_wood,   grow_clump, STREET_LEAF_PIXELS, .in_winter = &BARE_LIME};
const Habit SAPLING = {plan_sapling, grow_oak_wood,   grow_clump, STREET_LEAF_PIXELS, .in_winter = &BARE_SAPLING};
const Habit BUSH    = {plan_bush,    grow_shrub_wood, grow_clump, WILD_LEAF_PIXELS,   .in_winter = NULL};
const Habit HEDGE   = {plan_hedge,   grow_shrub_wood, grow_clump, WILD_LEAF_PIXELS,   .in_winter = NULL};
// clang-format on
