// A tuft of grass: blades that fan out of a small patch. Each detail fits one meshlet.
#include "base/dice.h"
#include "flora/growth.h"

typedef struct BladeStyle {
    int count;
    double half_width;
    bool bent;
} BladeStyle;

static const BladeStyle BLADE_STYLES[GROWN_DETAILS] = {{12, 0.0075, true}, {8, 0.016, false}, {4, 0.032, false}};

// The two vertices across a blade. Returns the first one's number.
static uint32_t add_rung(Sketch *sketch, Vec3 middle, Vec3 across, Vec3 normal)
{
    uint32_t first = sketch_vertex(sketch, vec3_sub(middle, across), normal);
    sketch_vertex(sketch, vec3_add(middle, across), normal);
    return first;
}

void grow_tuft(Sketch *sketch, uint64_t seed, int detail)
{
    const BladeStyle *style = &BLADE_STYLES[detail];
    Dice dice = {seed};
    for (int i = 0; i < style->count; i++) {
        Vec3 out = level_direction(137.5 * i + dice_roll(&dice, -30, 30)), normal = {out.x, out.y, 2};
        Vec3 across = vec3_scale(dice_heading(&dice), style->half_width);
        Vec3 root = vec3_along((Vec3){0, 0, -0.04}, out, dice_roll(&dice, 0.01, 0.1));
        double height = dice_roll(&dice, 0.2, 0.33), lean = dice_roll(&dice, 0.03, 0.17);

        uint32_t rung = add_rung(sketch, root, across, normal);
        if (style->bent) {
            Vec3 middle = vec3_along((Vec3){root.x, root.y, root.z + 0.62 * height}, out, 0.35 * lean);
            uint32_t upper = add_rung(sketch, middle, vec3_scale(across, 0.75), normal);
            sketch_triangle(sketch, rung, rung + 1, upper);
            sketch_triangle(sketch, rung + 1, upper + 1, upper);
            rung = upper;
        }
        Vec3 tip = vec3_along((Vec3){root.x, root.y, root.z + height}, out, lean);
        sketch_triangle(sketch, rung, rung + 1, sketch_vertex(sketch, tip, normal));
    }
}
