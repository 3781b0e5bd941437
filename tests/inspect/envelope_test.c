// The allowed ranges: they hold our own frame and nearby ones, and are tight where nothing is in doubt.
#include "api/renderer.h"
#include "inspect/inspect.h"
#include "support/rendering.h"

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT };
static float low[PIXELS], high[PIXELS];

static void find_envelope_at(bolo_renderer *renderer, int subpixel_bits)
{
    Report report = {0};
    Shot shot;
    ASSERT_OK(renderer_aim(renderer, NULL, 0, &shot, &report) &&
                  inspect_begin(renderer->camera, &shot, (Gpu){.subpixel_bits = subpixel_bits}, &report) &&
                  inspect_envelope(renderer->camera, NULL, (Ranges){.low = low, .high = high}, &report),
              report);
}

static void find_envelope(bolo_renderer *renderer)
{
    find_envelope_at(renderer, 8);
}

static int count_outside(bolo_renderer *renderer)
{
    const bolo_frame *frame = render_frame(renderer);
    int outside = 0;
    for (int i = 0; i < PIXELS; i++)
        outside += !(frame->temperature[i] >= low[i] && frame->temperature[i] <= high[i]);
    return outside;
}

static void assert_range(int x, int y, double from, double to)
{
    ck_assert_double_eq_tol(low[y * WIDTH + x], from, 0.03);
    ck_assert_double_eq_tol(high[y * WIDTH + x], to, 0.03);
}

#define FLAT                                                                                                      \
    "[material *]\nsurface = fixed\ntemperature = 20\n[material top]\ntemperature = 60\n[object floor]\nmodel = " \
    "plane\nscale = 500\n"

START_TEST(only_a_sample_on_an_edge_may_go_either_way)
{
    bolo_renderer *renderer =
        renderer_from(FLAT "[object top]\nmodel = plane\nscale = 20\nposition = 20.504 -20.52 1\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    find_envelope(renderer);
    assert_range(9, 20, 20, 20);
    assert_range(10, 20, 20, 60); // 0.004 pixel outside
    assert_range(11, 20, 60, 60);
    assert_range(20, 10, 20, 20); // 0.02 pixel outside
    assert_range(20, 20, 60, 60); // on the diagonal between its two triangles
    bolo_destroy(renderer);
}
END_TEST

// The second is the first pixel of its tile, whose bin would not hold the plane but for the reach.
START_TEST(four_subpixel_bits_move_an_edge_by_a_sixteenth)
{
    bolo_renderer *renderer =
        renderer_from(FLAT "[object top]\nmodel = plane\nscale = 20\nposition = 54.44 -20.58 1\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    find_envelope_at(renderer, 4);
    assert_range(50, 10, 20, 20); // 0.08 pixel outside
    assert_range(64, 20, 20, 60); // 0.06 pixel outside
    assert_range(44, 20, 20, 60); // 0.06 pixel inside
    assert_range(50, 30, 60, 60); // 0.08 pixel inside
    find_envelope_at(renderer, 5);
    assert_range(64, 20, 20, 20);
    bolo_destroy(renderer);
}
END_TEST

// One-sided leaves and slivers, either way up. Their corners go to multiples of `grid`, unless that is 0.
static bolo_renderer *heap_of_leaves(double (*corners)[3], int count, double grid, double bias)
{
    char name[32], scene[512];
    snprintf(name, sizeof name, "leaves_%g.obj", grid);
    FILE *file = fopen(scratch_path(name), "w");
    ck_assert_ptr_nonnull(file);
    for (int i = 0; i < count; i++) {
        const double *at = corners[i];
        fprintf(file, "v %.6f %.6f %.6f\n%s", grid > 0 ? floor(at[0] / grid + bias) * grid : at[0],
                -(grid > 0 ? floor(at[1] / grid + bias) * grid : at[1]), at[2], i % 3 == 2 ? "f -3 -2 -1\n" : "");
    }
    ck_assert_int_eq(fclose(file), 0);
    snprintf(scene, sizeof scene,
             FLAT "[material top/*]\ntemperature = 60\ntwo_sided = false\n[object top]\nmodel = %s\nup = z\n",
             scratch_path(name));
    bolo_renderer *renderer = renderer_from(scene);
    look_at_pixels(renderer, WIDTH, HEIGHT);
    return renderer;
}

START_TEST(a_coarse_grid_may_open_gaps_and_turn_slivers_over)
{
    enum { CORNERS = 3 * 20000 };
    static double corners[CORNERS][3];
    for (int i = 0; i < CORNERS; i += 3) {
        const double x = random_between(0, WIDTH), y = random_between(0, HEIGHT), z = random_between(1, 50);
        for (int k = 0; k < 3; k++) { // an eighth of a step from the grid's lines and ties, so that none is in doubt
            const double reach = _i < 2 ? 2 : 0.15;
            corners[i + k][0] = (floor(64 * (x + random_between(-2, 2))) + 0.5) / 64;
            corners[i + k][1] = (floor(64 * (y + random_between(-reach, reach))) + 0.5) / 64;
            corners[i + k][2] = z;
        }
    }
    bolo_renderer *exact = heap_of_leaves(corners, CORNERS, 0, 0);
    bolo_renderer *snapped = heap_of_leaves(corners, CORNERS, 1.0 / 16, _i % 2 ? 0.5 : 0);
    find_envelope_at(exact, 4);
    ck_assert_int_eq(count_outside(snapped), 0);
    find_envelope(exact);
    ck_assert_int_gt(count_outside(snapped), 20);
    bolo_destroy(exact);
    bolo_destroy(snapped);
}
END_TEST

// On a flat furnace, only the view factor varies.
START_TEST(snapping_may_turn_the_ray_of_the_view)
{
    bolo_renderer *renderer =
        renderer_from("[camera]\nposition = 0 0 8\nlook_at = 0 0 0\nfov = 90\nwidth = 96\nheight = 64\n"
                      "[object furnace]\nmodel = plane\nscale = 30\ninternal_temperature.0 = 1500\n");
    for (int bits = 4; bits <= 8; bits += 4) {
        renderer->scene->settings.camera.fov = 90;
        find_envelope_at(renderer, bits);
        renderer->scene->settings.camera.fov = 90.06; // moves the image's side by 0.05 pixel
        ck_assert_int_eq(count_outside(renderer) > 0, bits == 8);
    }
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_depth_tie_may_go_either_way)
{
    bolo_renderer *renderer = renderer_from(FLAT "[object top]\nmodel = plane\nscale = 20\nposition = 20 -20 0\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    find_envelope(renderer);
    assert_range(20, 25, 20, 60);
    set_key(renderer, "object top.position", "20 -20 -0.01");
    find_envelope(renderer);
    assert_range(20, 25, 20, 20);
    bolo_destroy(renderer);
}
END_TEST

// The slab's shadow has its west edge at x = 30.
START_TEST(a_shadows_edge_has_six_pixels_of_play)
{
    bolo_renderer *renderer = renderer_from(WORKED_ENVIRONMENT "[terrain]\n[thermal]\ndirt_sun_lag = 0\n[object slab]\n"
                                                               "model = plane\nscale = 200\nposition = 130 -147 200\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    find_envelope(renderer);
    double lit = WORKED_AIR + 18 * 0.84747;
    assert_range(21, 30, lit, lit);
    assert_range(25, 30, WORKED_AIR, lit);
    assert_range(34, 30, WORKED_AIR, lit);
    assert_range(38, 30, WORKED_AIR, WORKED_AIR);
    bolo_destroy(renderer);
}
END_TEST

// Like a blade of grass, it is far thinner than a texel. Another map's texels may fall on it, wherever ours do.
START_TEST(a_caster_between_our_texels_may_still_cast)
{
    bolo_renderer *renderer = renderer_from("[environment]\nsun_azimuth = 180\nsun_elevation = 45\n"
                                            "[object floor]\nmodel = plane\nscale = 400\n"
                                            "[object blade]\nmodel = plane\nscale = 0.05 20 1\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    for (int i = 0; i < 8; i++) {
        set_key(renderer, "object blade.position", "%g -112 80", 48 + random_between(0, 1));
        find_envelope(renderer);
        ck_assert_float_gt(high[32 * WIDTH + 48] - low[32 * WIDTH + 48], 5);
        ck_assert_float_lt(high[32 * WIDTH + 60] - low[32 * WIDTH + 60], 0.5F);
    }
    bolo_destroy(renderer);
}
END_TEST

// Seen from the sun, the triangles at its rim are slivers. Drawn past their edges, they must come no nearer.
START_TEST(a_lone_ball_is_surely_lit)
{
    bolo_renderer *renderer =
        renderer_from("[environment]\nsun_azimuth = 110\nsun_elevation = 45\n[material *]\nsun_lag = 0\n"
                      "[object ball]\nmodel = sphere\nscale = 28\nposition = 48 -32 0\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    find_envelope(renderer);
    for (int y = 29; y < 40; y++)
        for (int x = 48; x < 58; x++)
            ck_assert_float_lt(high[y * WIDTH + x] - low[y * WIDTH + x], 0.5F);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(the_demo_holds_its_own_frame_and_not_a_moved_one)
{
    bolo_renderer *renderer = bolo_create();
    const char *const keys[] = {"camera.width=96", "camera.height=64", _i ? "camera.samples=4" : "camera.samples=1"};
    ASSERT_CALL(renderer, bolo_load_scene(renderer, "data/demo.ini", keys, 3));
    render_frame(renderer);
    find_envelope(renderer);
    ck_assert_int_eq(count_outside(renderer), 0);
    renderer->scene->settings.camera.fov *= 1.00003; // moves the image's side by 0.002 pixel
    ck_assert_int_eq(count_outside(renderer), 0);
    renderer->scene->settings.camera.fov *= 1.01;
    ck_assert_int_gt(count_outside(renderer), 100);
    bolo_destroy(renderer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_a_sample_on_an_edge_may_go_either_way);
    tcase_add_test(tests, four_subpixel_bits_move_an_edge_by_a_sixteenth);
    tcase_add_loop_test(tests, a_coarse_grid_may_open_gaps_and_turn_slivers_over, 0, 4);
    tcase_add_test(tests, snapping_may_turn_the_ray_of_the_view);
    tcase_add_test(tests, a_depth_tie_may_go_either_way);
    tcase_add_test(tests, a_shadows_edge_has_six_pixels_of_play);
    tcase_add_test(tests, a_caster_between_our_texels_may_still_cast);
    tcase_add_test(tests, a_lone_ball_is_surely_lit);
    tcase_add_loop_test(tests, the_demo_holds_its_own_frame_and_not_a_moved_one, 0, 2);
}
