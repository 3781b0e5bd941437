// The height of pavements: what things stand on, and the triangles that are drawn.
#include "api/renderer.h"
#include "base/dice.h"
#include "support/rendering.h"

#include <stdio.h>

// The kerbs are at ±4 and the pavements end at ±7. Each corner's radius is 0.9 × 6 m, about (±9.4, ±9.4).
#define STREETS                                                 \
    "[road a]\npoints = -40 0, 40 0\nwidth = 8\npavement = 3\n" \
    "[road b]\npoints = 0 -40, 0 40\nwidth = 8\npavement = 3\n" \
    "[road drive]\npoints = 25 0, 25 30\nwidth = 3\n"
#define FLAT "[terrain]\nsize = 100\n"

static double height_at(bolo_renderer *renderer, double x, double y)
{
    double height;
    ASSERT_CALL(renderer, bolo_get_ground_height(renderer, x, y, &height));
    return height;
}

START_TEST(a_pavement_has_the_heights_of_the_manual)
{
    // clang-format off
    static const double PLACES[][3] = {
        // Across a street.
        {-20, 3.99, 0}, {-20, 4.01, 0.12}, {-20, -6.99, 0.12}, {-20, 7.3, 0.06}, {-20, 7.61, 0},
        // The other roads pass through its pavement.
        {8, 0, 0}, {0, 5.5, 0}, {25, 5.5, 0}, {27.5, 6.5, 0.12},
        // The corner's middle is 9.4 - 5.4 / √2 = 5.58 from both axes.
        {5.55, 5.55, 0}, {6.45, 6.45, 0.12},
        // The crossing is from 6.4 to 9.6.
        {-9.5, 4.012, 0.021}, {-9.5, 4.6, 0.07}, {-10.2, 4.001, 0.07}, {-11, 4.01, 0.12},
    };
    // clang-format on
    bolo_renderer *renderer = renderer_from(FLAT STREETS);
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        const double *place = PLACES[i], height = height_at(renderer, place[0], place[1]);
        ck_assert_msg(fabs(height - place[2]) < 5e-4, "%g at %g %g", height, place[0], place[1]);
    }
    bolo_destroy(renderer);
}

// Either side's height will do within a few centimetres of a kerb.
static bool is_near_height(bolo_renderer *renderer, double x, double y, double seen)
{
    const double FIT = 0.04, TOLERANCE = 0.02;
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < 9; i++) {
        const int column = i % 3 - 1, row = i / 3 - 1;
        const double height = height_at(renderer, x + column * FIT, y + row * FIT);
        lowest = fmin(lowest, height);
        highest = fmax(highest, height);
    }
    return seen > lowest - TOLERANCE && seen < highest + TOLERANCE;
}

// Each place is seen through one small pixel, for which the hills are drawn in full detail.
START_TEST(the_triangles_lie_where_things_stand)
{
    Dice dice = {(uint64_t)_i};
    char scene[512];
    snprintf(scene, sizeof scene,
             "[camera]\nwidth = 1\nheight = 1\nfov = 0.02\nrotation = 0 90 0\n[environment]\nshadows = false\n"
             "[terrain]\nsize = 200\nrelief = %d\n[road a]\npoints = 5 -50, 40 -40, %f -20, 75 5\npavement = %f\n"
             "[road b]\npoints = %f -70, %f -10\nwidth = 5\npavement = 2\n[road c]\npoints = 15 -47, 12 -20\n",
             _i % 2 * 4, dice_roll(&dice, 45, 70), dice_roll(&dice, 1, 4), dice_roll(&dice, 20, 40),
             dice_roll(&dice, 20, 40));
    bolo_renderer *renderer = renderer_from(scene);
    const Roads *roads = &renderer->scene->landscape->terrain->roads;
    for (int tried = 0; tried < 500;) {
        const double x = dice_roll(&dice, -5, 85), y = dice_roll(&dice, -80, 15);
        if (roads_clearance(roads, x + 100, y + 100) > 1)
            continue;
        tried++;
        set_key(renderer, "camera.position", "%f %f 20", x, y);
        const double seen = 20 - render_frame(renderer)->depth[0];
        ck_assert_msg(is_near_height(renderer, x, y, seen), "%g for %g at %g %g", seen, height_at(renderer, x, y), x,
                      y);
    }
    bolo_destroy(renderer);
}

START_TEST(a_kerb_has_an_upright_face)
{
    bolo_renderer *renderer = renderer_from(
        FLAT STREETS "[camera]\nwidth = 3\nheight = 3\nfov = 1\nposition = -20 2 0.06\nlook_at = -20 4 0.06\n");
    const bolo_frame *frame = render_frame(renderer);
    for (int i = 0; i < 9; i++)
        ck_assert_double_eq_tol(frame->depth[i], 2, 0.002);
    bolo_destroy(renderer);
}

START_TEST(a_thing_stands_upright_on_the_pavement_by_a_kerb)
{
    bolo_renderer *renderer = renderer_from(
        FLAT STREETS "[object crate]\nmodel = box\nposition = -20 4.2 0.5\non_ground = tilt\n"
                     "[camera]\nwidth = 3\nheight = 3\nfov = 3\nposition = -20 4.2 10\nrotation = 0 90 0\n");
    const bolo_frame *frame = render_frame(renderer);
    for (int i = 0; i < 9; i++)
        ck_assert_double_eq_tol(frame->depth[i], 10 - 1.12, 0.005);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_pavement_has_the_heights_of_the_manual);
    tcase_add_loop_test(tests, the_triangles_lie_where_things_stand, 0, 4);
    tcase_add_test(tests, a_kerb_has_an_upright_face);
    tcase_add_test(tests, a_thing_stands_upright_on_the_pavement_by_a_kerb);
}
