// A spruce: whorls of boughs that sag and turn up at their tips, with sprigs to both sides and hanging below.
#include "base/dice.h"
#include "flora/growth.h"

enum { WHORLS = 21, BOUGHS = 6 };
_Static_assert(WHORLS *BOUGHS <= (int)MAX_SPRAYS, "each bough is a spray");

// ---- Boughs ---------------------------------------------------------------------------------------------------------

// Metres. A shape runs along x and ends level with its start.
static const double BOUGH_LENGTHS[SPRAY_SHAPES] = {3.2, 1.9, 0.8};

// A coarser level has fewer sprigs and boughs, and makes up for them with wider and deeper ones.
typedef struct BoughStyle {
    double sprigs_per_metre, width, droop, curtain;
} BoughStyle;

static const BoughStyle BOUGH_STYLES[SPRAY_LEVELS] = {
    {5.2, 1, 0.55, 1.35}, {5.2, 1, 0.55, 1.35}, {1.0, 1, 0.65, 1.2}, {0, 1.15, 1.15, 0}};

static const Vec3 BOUGH_NORMAL = {0.7, 0, 1};

// `t` runs from 0 at the trunk to 1 at the tip.
static Vec3 bough_point(double length, double t)
{
    return (Vec3){t * length, 0, -0.3 * length * t * (1 - t)};
}

// How far the sprigs stand out: most at 40% of the way, and little at the tip.
static double sprig_length(double length, double t)
{
    return (0.3 + 0.24 * length) * min_double(0.45 + 1.4 * t, 1.55 - 1.35 * t);
}

// As thick as its needles are long, and round at the end.
static void add_shoot(Sketch *sketch, Vec3 from, Vec3 to, Vec3 flat)
{
    const Vec3 step = vec3_sub(to, from), across = vec3_scale(vec3_normalize(vec3_cross(step, flat)), 0.019);
    const Vec3 widest = vec3_along(from, step, 0.7);
    const uint32_t first = sketch_vertex(sketch, from, BOUGH_NORMAL);
    sketch_vertex(sketch, vec3_add(widest, across), BOUGH_NORMAL);
    sketch_vertex(sketch, to, BOUGH_NORMAL);
    sketch_vertex(sketch, vec3_sub(widest, across), BOUGH_NORMAL);
    sketch_triangle(sketch, first, first + 1, first + 2);
    sketch_triangle(sketch, first, first + 2, first + 3);
}

// A herringbone of shoots, in place of the triangle from a stretch of the bough to `tip`.
static void add_herringbone(Sketch *sketch, Vec3 root, Vec3 tip, Dice dice)
{
    const Vec3 step = vec3_sub(tip, root), ahead = vec3_normalize(step);
    const Vec3 flat = vec3_normalize(vec3_cross(ahead, (Vec3){1, 0, 0})), side = vec3_cross(flat, ahead);
    add_shoot(sketch, root, tip, flat);
    const int count = (int)(vec3_length(step) * 17);
    for (int k = 0; k < count; k++) {
        const double t = (k + 0.5) / count, length = mix(0.24, 0.09, t) * dice_roll(&dice, 0.7, 1.3);
        const Vec3 from = vec3_along(root, step, 0.92 * t), lean = vec3_scale(dice_point(&dice, 1), 0.35);
        const Vec3 out = vec3_add(vec3_along(vec3_scale(ahead, 0.75), side, k % 2 ? 0.65 : -0.65), lean);
        add_shoot(sketch, from, vec3_along(from, out, length), vec3_along(flat, lean, 2));
    }
}

static void grow_bough(Sketch *sketch, int shape, int level)
{
    const BoughStyle *style = &BOUGH_STYLES[level];
    const double length = BOUGH_LENGTHS[shape];
    const int count = 1 + (int)(style->sprigs_per_metre * length);
    Dice dice = dice_at(3, shape, 0);
    sketch->material = TREE_LEAVES;
    uint32_t inner = level ? sketch_vertex(sketch, (Vec3){0}, BOUGH_NORMAL) : 0;
    for (int i = 0; i < count; i++) {
        const Vec3 end = bough_point(length, (i + 1.0) / count);
        const uint32_t outer = level ? sketch_vertex(sketch, end, BOUGH_NORMAL) : 0;
        const double t = (i + 0.55) / count, size = sprig_length(length, t);
        const Vec3 root = bough_point(length, t);
        for (int hand = 0; hand < (style->curtain > 0 ? 3 : 2); hand++) {
            const double reach = size * style->width * dice_roll(&dice, 0.65, 1.25), sag = dice_roll(&dice, 0.4, 1.6);
            Vec3 tip =
                vec3_add(root, (Vec3){count > 1 ? 0.5 * reach : 0, hand ? reach : -reach, -reach * style->droop * sag});
            if (hand == 2)
                tip = vec3_along(vec3_along(root, dice_point(&dice, 0), 0.25 * size), (Vec3){0, 0, -1},
                                 size * style->curtain * mix(0.5, 1.3, (sag - 0.4) / 1.2));
            if (level)
                sketch_triangle(sketch, inner, outer, sketch_vertex(sketch, tip, BOUGH_NORMAL));
            else
                add_herringbone(sketch, root, tip, dice_at(4, i, hand));
        }
        if (!level)
            sketch_tube(sketch, (Joint[]){{bough_point(length, (double)i / count), 0.02}, {end, 0.018}}, 2, 3, 0);
        inner = outer;
    }
}

// ---- The tree -------------------------------------------------------------------------------------------------------

static double spruce_height(uint64_t seed)
{
    return dice_roll(&(Dice){seed}, 17, 21);
}

// The nearest shape, stretched to `length`. The rise is the tip's, over the length.
static Spray place_bough(double height, double heading, double length, double rise)
{
    const int shape = (length < 2.5) + (length < 1.25);
    const double stretch = length / BOUGH_LENGTHS[shape],
                 girth = sprig_length(length, 0) / sprig_length(BOUGH_LENGTHS[shape], 0);
    const Vec3 ahead = level_direction(heading);
    const Affine to_plant = {{{{ahead.x * stretch, -ahead.y * girth, 0},
                               {ahead.y * stretch, ahead.x * girth, 0},
                               {rise * stretch, 0, girth}}},
                             {0, 0, height}};
    return (Spray){to_plant, to_plant, shape};
}

static void plan_spruce(Foliage *foliage, uint64_t seed)
{
    Dice dice = dice_at(seed, -1, 0);
    const double height = spruce_height(seed), spread = height * dice_roll(&dice, 0.17, 0.21);
    const double lowest = height * dice_roll(&dice, 0.17, 0.26), highest = height - 0.7;
    foliage->count = WHORLS * BOUGHS;
    foliage->merged = 2;
    foliage->spray_size = 1.6;
    for (int whorl = 0; whorl < WHORLS; whorl++) {
        dice = dice_at(seed, whorl, 0);
        const double rank = (double)whorl / (WHORLS - 1), up = rank * (1.3 - 0.3 * rank); // whorls crowd toward the top
        const double turn = dice_roll(&dice, 0, 360), reach = dice_roll(&dice, 0.85, 1.1) * min_double(1, 0.8 + 2 * up);
        for (int k = 0; k < BOUGHS; k++) {
            const double base = mix(lowest, highest, up) + dice_roll(&dice, -0.15, 0.15);
            const double heading = turn + 360 * (k + dice_roll(&dice, -0.3, 0.3)) / BOUGHS;
            const double length = (0.3 + spread * (1 - up)) * reach * dice_roll(&dice, 0.72, 1.15);
            foliage->sprays[whorl * BOUGHS + k] =
                place_bough(base, heading, length, mix(-0.34, 0.4, up * up) + dice_roll(&dice, -0.08, 0.08));
        }
    }
}

static void grow_spruce_wood(Sketch *sketch, const Foliage *foliage, uint64_t seed, int detail)
{
    static const int SIDES[GROWN_DETAILS] = {8, 5, 3};
    (void)foliage;
    const double height = spruce_height(seed), radius = 0.0125 * height;
    const Joint foot = {{0, 0, -TRUNK_DEPTH}, radius}, top = {{0, 0, height}, 0};
    const Joint flared[] = {
        {foot.centre, 1.9 * radius}, {{0, 0, 0.5}, radius}, {{0, 0, height / 2}, 0.55 * radius}, top};
    const Joint plain[] = {foot, top};
    sketch->material = TREE_TRUNK;
    sketch_tube(sketch, detail < 2 ? flared : plain, detail < 2 ? 4 : 2, SIDES[detail], 0);
    sketch->material = TREE_LEAVES;
    sketch_tube(sketch, (Joint[]){{{0, 0, height - 1.1}, 0.14}, top}, 2, 3, 0); // the leader
}

const Habit SPRUCE = {plan_spruce, grow_spruce_wood, grow_bough, .leaf_pixels = WILD_LEAF_PIXELS};
