#include "api/renderer.h"
#include "base/maths.h"
#include "support/rendering.h"

#include <stdio.h>

// The eye is at the origin and looks along +x, so OpenCV's (x, y, z) is the world's (z, -x, -y). Everything glows at
// its own temperature.
#define STAGE                                                                                                        \
    "[camera]\nposition = 0 0 0\nrotation = 0 0 0\nwidth = 80\nheight = 60\n"                                        \
    "[environment]\nair_temperature = 10\nair_temperature_daytime_coef = 0\nsky_drop = 0\nshadows = false\n"         \
    "[thermal]\nview_falloff = 0\n[material *]\nsurface = fixed\ntemperature = 100\n[material wall]\ntemperature = " \
    "30\n"

enum { WIDTH = 80, HEIGHT = 60 };
static const double HOT = 100, WALL = 30, AIR = 10;

// Planck's law from 8 to 14 µm by the midpoint rule, in W/(m² sr).
static double radiance(double celsius)
{
    double sum = 0;
    for (int i = 0; i < 30; i++) {
        double microns = 8.1 + 0.2 * i;
        sum += 0.2 * 1.191042972e8 / (pow(microns, 5) * expm1(14387.76877 / (microns * (celsius + 273.15))));
    }
    return sum;
}

// In OpenCV's axes.
static void move_card(bolo_renderer *renderer, bolo_id id, double x, double y, double z)
{
    ASSERT_CALL(renderer, bolo_move_objects(renderer, &id, 1, &(bolo_pose){{z, -x, -y}, {0, 0, 0, 1}}));
}

// Facing the eye.
static bolo_id add_card(bolo_renderer *renderer, const char *name, double x, double y, double z, double width,
                        double height)
{
    float w = (float)width / 2, h = (float)height / 2;
    const float corners[] = {0, w, -h, 0, -w, -h, 0, -w, h, 0, w, -h, 0, -w, h, 0, w, h};
    bolo_id id = add_triangles(renderer, name, corners, NULL, 2);
    move_card(renderer, id, x, y, z);
    return id;
}

// The excess over a background, in pixels of HOT, with its centroid and variance across.
typedef struct Spot {
    double area, x, y, variance;
} Spot;

static Spot measure(const bolo_frame *frame, double background)
{
    double sum = 0, sum_x = 0, sum_y = 0, sum_xx = 0, dark = radiance(background);
    for (int y = 0; y < frame->height; y++) {
        for (int x = 0; x < frame->width; x++) {
            double celsius = temperature_at(frame, x, y);
            double excess = fabs(celsius - background) < 1e-3 ? 0 : radiance(celsius) - dark;
            sum += excess;
            sum_x += excess * x;
            sum_y += excess * y;
            sum_xx += excess * x * x;
        }
    }
    return (Spot){sum / (radiance(HOT) - dark), sum_x / sum, sum_y / sum, sum_xx / sum - pow(sum_x / sum, 2)};
}

typedef struct Calibration {
    double fx, fy, cx, cy, k1, k2, p1, p2, k3, k4, k5, k6;
} Calibration;

static const Calibration CALIBRATIONS[] = {
    {90, 70, 31.25, 35.5, .k1 = 0},
    {70, 72, 41.3, 27.8, -0.3, 0.1, 0.004, -0.006, -0.01, .k4 = 0},
    {80, 76, 36.1, 31.2, 0.25, -0.05, -0.02, 0.015, 0.02, .k4 = 0},
    {72, 74, 40.2, 28.9, 0.6, -0.1, 0.002, -0.003, 0.02, 0.95, 0.05, 0.03},
};

static bolo_renderer *calibrated(const Calibration *c)
{
    static const char *const KEYS[] = {"sensor.fx", "sensor.fy", "sensor.cx", "sensor.cy", "sensor.k1", "sensor.k2",
                                       "sensor.p1", "sensor.p2", "sensor.k3", "sensor.k4", "sensor.k5", "sensor.k6"};
    const double values[] = {c->fx, c->fy, c->cx, c->cy, c->k1, c->k2, c->p1, c->p2, c->k3, c->k4, c->k5, c->k6};
    bolo_renderer *renderer = renderer_from(STAGE);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        ASSERT_CALL(renderer, bolo_set_numbers(renderer, KEYS[i], &values[i], 1));
    return renderer;
}

// As the documentation of OpenCV's calib3d module gives it.
static void project(const Calibration *c, double x, double y, double *u, double *v)
{
    double r2 = x * x + y * y, radial = 1 + c->k1 * r2 + c->k2 * r2 * r2 + c->k3 * r2 * r2 * r2;
    radial /= 1 + c->k4 * r2 + c->k5 * r2 * r2 + c->k6 * r2 * r2 * r2;
    *u = c->fx * (x * radial + 2 * c->p1 * x * y + c->p2 * (r2 + 2 * x * x)) + c->cx;
    *v = c->fy * (y * radial + c->p1 * (r2 + 2 * y * y) + 2 * c->p2 * x * y) + c->cy;
}

// The pixels that a square of `side` covers, from its diagonals.
static double projected_area(const Calibration *c, double x, double y, double side)
{
    double u[4], v[4];
    for (int i = 0; i < 4; i++)
        project(c, x + (i & 1 ? side : -side) / 2, y + (i & 2 ? side : -side) / 2, &u[i], &v[i]);
    return ((u[3] - u[0]) * (v[2] - v[1]) - (v[3] - v[0]) * (u[2] - u[1])) / 2;
}

// A card of four pixels goes through the warp, and a tiny one is a small target.
START_TEST(points_land_where_opencv_puts_them)
{
    const Calibration *c = &CALIBRATIONS[_i / 2];
    bool is_tiny = _i % 2;
    double side = is_tiny ? 0.005 : 0.05;
    // Samples a twelfth of a pixel apart move a centroid by up to 0.042, and counting it in whole pixels by 0.036.
    double slack = is_tiny ? 0.01 : 0.078;
    bolo_renderer *renderer = calibrated(c);
    set_key(renderer, is_tiny ? "sensor.blur" : "sensor.supersampling", is_tiny ? "0.7" : "3");
    set_key(renderer, "camera.samples", "4");
    bolo_id card = add_card(renderer, "card", 0, 0, 10, 10 * side, 10 * side);
    for (int i = 0; i < 6; i++) {
        double x = random_between(-0.3, 0.42), y = random_between(-0.3, 0.26), u, v;
        move_card(renderer, card, 10 * x, 10 * y, 10);
        project(c, x, y, &u, &v);
        Spot spot = measure(render_frame(renderer), AIR);
        ck_assert_double_eq_tol(spot.x, u, slack);
        ck_assert_double_eq_tol(spot.y, v, slack);
        ck_assert_double_eq_tol(spot.area / projected_area(c, x, y, side), 1, is_tiny ? 0.01 : 0.04);
    }
    bolo_destroy(renderer);
}

START_TEST(depth_ids_and_the_probe_follow_the_lens)
{
    const Calibration *c = &CALIBRATIONS[_i / 2];
    bolo_renderer *renderer = calibrated(c);
    set_key(renderer, "sensor.supersampling", "%d", 1 + _i % 2);
    set_key(renderer, "sensor.blur", "1");
    bolo_id wall = add_card(renderer, "wall", 0, 0, 20, 100, 100), card = add_card(renderer, "card", 4, 2, 10, 1, 1);
    bolo_frame_def def = bolo_default_frame_def();
    def.depth = def.ids = def.surface_temperature = true;
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    ck_assert(frame->width == WIDTH && frame->height == HEIGHT);
    double count = 0, sum_x = 0, sum_y = 0, u, v;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        bool on_card = frame->ids[i] == card;
        int x = i % WIDTH, y = i / WIDTH;
        ck_assert(on_card || frame->ids[i] == wall);
        ck_assert_double_eq_tol(frame->depth[i], on_card ? 10 : 20, 1e-4);
        ck_assert_double_eq_tol(frame->surface_temperature[i], on_card ? HOT : WALL, 1e-3);
        count += on_card;
        sum_x += on_card * x;
        sum_y += on_card * y;
        if (on_card || (i > 0 && frame->ids[i - 1] == card)) {
            const bolo_pixel *pixel;
            ASSERT_CALL(renderer, bolo_probe(renderer, NULL, x, y, &pixel));
            ck_assert(pixel->fragments[0]->id == frame->ids[i]);
        }
    }
    project(c, 0.4, 0.2, &u, &v);
    ck_assert_double_eq_tol(sum_x / count, u, 0.75);
    ck_assert_double_eq_tol(sum_y / count, v, 0.75);
    bolo_destroy(renderer);
}

START_TEST(the_later_of_fov_and_focal_length_counts)
{
    bolo_renderer *renderer = renderer_from(STAGE "[sensor]\nfy = 100\n");
    add_card(renderer, "card", 0, 0, 10, 2, 2);
    ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area, 20 * 20, 0.01);
    set_key(renderer, "camera.fov", "90");
    ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area, 8 * 8, 0.01);
    bolo_destroy(renderer);
}

// Across an edge that lies between two pixels.
START_TEST(an_edge_spreads_as_the_normal_distribution)
{
    bolo_renderer *renderer = renderer_from(STAGE "[sensor]\nfx = 100\nblur = 2\n");
    set_key(renderer, "sensor.supersampling", "%d", _i);
    add_card(renderer, "card", 50, 0, 10, 100, 100);
    const bolo_frame *frame = render_frame(renderer);
    for (int x = 0; x < WIDTH; x++) {
        double share = (radiance(temperature_at(frame, x, 0)) - radiance(AIR)) / (radiance(HOT) - radiance(AIR));
        ck_assert_double_eq_tol(share, 0.5 * erfc((39.5 - x) / (2 * sqrt(2))), 0.004);
        ck_assert(temperature_at(frame, x, 0) == temperature_at(frame, x, HEIGHT - 1));
    }
    ck_assert_double_eq_tol(temperature_at(frame, 0, 0), AIR, 1e-3);
    ck_assert_double_eq_tol(temperature_at(frame, WIDTH - 1, 0), HOT, 1e-3);
    bolo_destroy(renderer);
}

START_TEST(blur_keeps_energy_and_has_its_variance)
{
    static const double BLURS[] = {0.2, 0.5, 1.3, 8};
    bolo_renderer *renderer = renderer_from(STAGE "[sensor]\nfx = 100\n");
    set_key(renderer, "sensor.blur", "%g", BLURS[_i]);
    bolo_id line = add_card(renderer, "line", 0.05, 0, 10, 0.1, 100);
    Spot spot = measure(render_frame(renderer), AIR);
    ck_assert_double_eq_tol(spot.area, HEIGHT, 0.01);
    ck_assert_double_eq_tol(sqrt(spot.variance), BLURS[_i], 0.002);
    move_card(renderer, line, -3.95, 0, 10); // the first column
    ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area, HEIGHT, 0.01);
    bolo_destroy(renderer);
}

// At 1000 m with this lens, a metre is a pixel.
#define FAR_STAGE STAGE "[sensor]\nfx = 1000\nblur = 0.5\n"

START_TEST(a_target_under_a_pixel_fades_and_does_not_flicker)
{
    static const double SIDES[] = {0.1, 0.3, 0.7, 2.5};
    double side = SIDES[_i / 2];
    bolo_renderer *renderer = renderer_from(FAR_STAGE);
    set_key(renderer, "camera.samples", _i % 2 ? "4" : "1");
    add_card(renderer, "wall", 0, 0, 2000, 500, 500);
    bolo_id card = add_card(renderer, "card", 0, 0, 1000, side, side);
    for (int step = 0; step <= 12; step++) {
        move_card(renderer, card, step / 12.0, 1 + step / 12.0, 1000);
        Spot spot = measure(render_frame(renderer), WALL);
        ck_assert_double_eq_tol(spot.area / (side * side), 1, 0.01);
        ck_assert_double_eq_tol(spot.x, 39.5 + step / 12.0, 0.01);
    }
    bolo_destroy(renderer);
}

START_TEST(a_round_target_has_its_area)
{
    bolo_renderer *renderer = renderer_from(FAR_STAGE "[object ball]\nmodel = sphere\nscale = 0.3\n");
    for (int i = 0; i < 8; i++) {
        move_card(renderer, bolo_find_object(renderer, "ball"), random_between(-9, 9), random_between(-9, 9), 1000);
        ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area / (PI * 0.15 * 0.15), 1, 0.03);
    }
    bolo_destroy(renderer);
}

START_TEST(small_targets_are_hidden_by_others_and_by_each_other)
{
    bolo_renderer *renderer = renderer_from(FAR_STAGE "[material screen]\ntemperature = 10\n");
    add_card(renderer, "first", 0.5, 0.5, 1000, 0.4, 0.4);
    add_card(renderer, "second", 0.7, 0.5, 999.9, 0.4, 0.4);
    ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area, 0.6 * 0.4, 0.003);
    bolo_id screen = add_card(renderer, "screen", 0, 10.25, 500, 20, 20); // as cold as the sky, over their lower half
    ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area, 0.6 * 0.2, 0.003);
    move_card(renderer, screen, 0, 0, 500);
    ck_assert(measure(render_frame(renderer), AIR).area == 0);
    bolo_destroy(renderer);
}

// The crowd lies between the samples, so only those of it that are drawn again show.
START_TEST(the_number_of_small_targets_is_bounded_and_lone_ones_go_first)
{
    char rows[2048] = "x,y,z\n", scene[1024];
    for (int i = 0; i < 50; i++)
        snprintf(rows + strlen(rows), sizeof rows - strlen(rows), "1000,%d,5\n", i - 25);
    snprintf(scene, sizeof scene,
             FAR_STAGE "small_targets = 6\n[object crowd]\nmodel = box\nscale = 0.001 0.2 0.2\ninstances = %s\n",
             scratch_text("crowd.csv", rows));
    bolo_renderer *renderer = renderer_from(scene);
    add_card(renderer, "drone", 0, 0, 1000, 0.5, 0.5);
    ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area, 0.25 + 5 * 0.04, 0.005);
    set_key(renderer, "sensor.small_targets", "0");
    ck_assert(measure(render_frame(renderer), AIR).area == 0);
    bolo_destroy(renderer);
}

// Cards of `side` pixels in a grid, `pitch` apart, and at depths that are shuffled multiples of `behind` apart.
static bolo_renderer *card_grid(int columns, int rows, double side, double pitch, double behind)
{
    bolo_renderer *renderer = renderer_from(FAR_STAGE);
    add_card(renderer, "card", 0, 0, 1000, side, side);
    bolo_object_def card = bolo_default_object_def();
    card.model = "card";
    for (int i = 1; i < columns * rows; i++) {
        bolo_id id;
        ASSERT_CALL(renderer, bolo_add_objects(renderer, &card, &id));
        int column = i % columns, row = i / columns;
        move_card(renderer, id, pitch * column, pitch * row, 1000 + behind * (i * 37 % 101));
    }
    return renderer;
}

START_TEST(any_number_of_targets_keeps_its_light)
{
    static const struct {
        int columns, rows;
        double side, pitch, behind, area;
    } CASES[] = {
        {30, 20, 0.2, 1.13, 0, 600 * 0.04},    // apart
        {30, 20, 0.02, 0.03, 0, 600 * 0.0004}, // and all in one pixel
        {25, 17, 0.4, 0.1, 0.001, 2.8 * 2.0},  // each under dozens of others
        {25, 17, 0.4, 0.1, 0, 2.8 * 2.0},      // and at one depth
        {300, 1, 0.5, 0, 0, 0.25},             // and in one place
    };
    bolo_renderer *renderer =
        card_grid(CASES[_i].columns, CASES[_i].rows, CASES[_i].side, CASES[_i].pitch, CASES[_i].behind);
    for (int step = 0; step < 3; step++) {
        set_key(renderer, "camera.position", "0 %g %g", 0.3 * step, 0.2 * step);
        ck_assert_double_eq_tol(measure(render_frame(renderer), AIR).area / CASES[_i].area, 1, 0.015);
    }
    bolo_destroy(renderer);
}

// The first of the pixels with this id, or -1.
static int find_id(const bolo_frame *frame, bolo_id id)
{
    for (int i = 0; i < frame->width * frame->height; i++)
        if (frame->ids[i] == id)
            return i;
    return -1;
}

START_TEST(a_labelled_target_claims_its_brightest_pixel)
{
    static const char *const KEYS[][2] = {{"camera.samples", "1"}, {"camera.samples", "4"},
                                          {"sensor.k1", "-3"},     {"sensor.supersampling", "3"},
                                          {"sensor.blur", "2"},    {"material drone.temperature", "-40"}};
    bolo_renderer *renderer = renderer_from(FAR_STAGE);
    bolo_id drone = add_card(renderer, "drone", 0, 0, 1000, 0.3, 0.3);
    set_key(renderer, "object drone.class", "drone");
    set_key(renderer, KEYS[_i][0], "%s", KEYS[_i][1]);
    for (int round = 0; round < 25; round++) {
        move_card(renderer, drone, random_between(-35, 35), random_between(-25, 25), 1000);
        const bolo_frame *frame = render_frame(renderer);
        int brightest = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            if (fabs(frame->temperature[i] - AIR) > fabs(frame->temperature[brightest] - AIR))
                brightest = i;
        ck_assert_uint_eq(frame->ids[brightest], drone);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            ck_assert(frame->ids[i] ? fabsf(frame->depth[i] - 1000) < 0.01F : isinf(frame->depth[i]));

        bolo_frame_def depth_alone = {.depth = true};
        ASSERT_CALL(renderer, bolo_render(renderer, &depth_alone, &frame));
        ck_assert(!frame->ids && fabsf(frame->depth[brightest] - 1000) < 0.01F);
    }
    bolo_destroy(renderer);
}

// The drone lies between the samples.
START_TEST(only_what_is_labelled_and_shows_claims_a_pixel)
{
    static const char *const SPOILERS[][2] = {
        {"object drone.label", "false"},           {"object drone.visible", "false"},
        {"object drone.position", "1000 -40.5 0"}, // its glow spills in
        {"material drone.temperature", "10.05"},   {"sensor.netd", "10"},
        {"object wall.position", "500 0 0"},       {"object speck.position", "500 -0.1 -0.1"}};
    bolo_renderer *renderer = renderer_from(FAR_STAGE);
    bolo_id drone = add_card(renderer, "drone", 0.2, 0.2, 1000, 0.3, 0.3);
    add_card(renderer, "wall", 0, 0, 2000, 500, 500);
    add_card(renderer, "speck", 0, 0, 3000, 0.2, 0.2);
    set_key(renderer, "material wall.temperature", "10");
    ck_assert_int_eq(find_id(render_frame(renderer), drone), -1);
    set_key(renderer, "object drone.class", "drone");
    ck_assert_int_eq(find_id(render_frame(renderer), drone), 30 * WIDTH + 40);
    set_key(renderer, SPOILERS[_i][0], "%s", SPOILERS[_i][1]);
    ck_assert_int_eq(find_id(render_frame(renderer), drone), -1);
    bolo_destroy(renderer);
}

START_TEST(the_fainter_of_two_in_a_pixel_takes_its_next_best)
{
    bolo_renderer *renderer = renderer_from(FAR_STAGE);
    bolo_id faint = add_card(renderer, "faint", 0.85, 0.5, 1000, 0.15, 0.15);
    bolo_id bright = add_card(renderer, "bright", 0.25, 0.5, 1000, 0.3, 0.3);
    set_key(renderer, "object faint.class", "bird");
    set_key(renderer, "object bright.class", "drone");
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_int_eq(find_id(frame, bright), 30 * WIDTH + 40);
    ck_assert_int_eq(find_id(frame, faint), 30 * WIDTH + 41);
    bolo_destroy(renderer);
}

// It is too large to be a small target, and lies beside the fine pixels that give the ids.
START_TEST(supersampling_loses_no_labelled_object)
{
    bolo_renderer *renderer = renderer_from(FAR_STAGE "supersampling = 8\n");
    set_key(renderer, "sensor.blur", _i ? "0.5" : "0");
    bolo_id drone = add_card(renderer, "drone", 0.1, 0.1, 1000, 0.7, 0.7);
    ck_assert_int_eq(find_id(render_frame(renderer), drone), -1);
    set_key(renderer, "object drone.class", "drone");
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_int_eq(find_id(frame, drone), 30 * WIDTH + 40);
    ck_assert_float_eq_tol(frame->depth[30 * WIDTH + 40], 1000, 0.01F);
    bolo_destroy(renderer);
}

START_TEST(any_size_gives_the_same_bits_on_any_tiles)
{
    bolo_renderer *renderer = renderer_from(FAR_STAGE "k1 = -3\n");
    add_card(renderer, "card", 0.3, 0.2, 1000, 0.8, 3);
    add_card(renderer, "wall", 10, 0, 900, 18, 40);
    for (int i = 0; i < 12; i++) {
        set_key(renderer, "camera.width", "%d", i ? 1 + (int)(random_bits() % 70) : 1);
        set_key(renderer, "camera.height", "%d", i ? 1 + (int)(random_bits() % 70) : 1);
        set_key(renderer, "sensor.blur", "%g", i % 4 ? random_between(0, 1) : 8);
        set_key(renderer, "sensor.supersampling", "%d", 1 + i % 3);
        set_key(renderer, "sensor.k1", "%d", i % 2 ? 0 : -3);
        renderer->options = (RenderOptions){.isa = isa_best(), .threads = 2};
        uint64_t hash = bolo_hash_frame(render_frame(renderer));
        renderer->options = (RenderOptions){.isa = ISA_SCALAR, .threads = 1, .tile_size = 16};
        ck_assert(bolo_hash_frame(render_frame(renderer)) == hash);
    }
    bolo_destroy(renderer);
}

START_TEST(what_cannot_be_drawn_is_refused_by_name)
{
    static const char *const CASES[][3] = {
        {"camera.fov=90", "sensor.k1=-0.3", "sensor.k1 to k6, p1 and p2 folds over"},
        {"sensor.k1=-10", "sensor.k2=30", "folds over"}, // and rises again before the corner
        {"camera.fov=90", "sensor.p1=0.5", "folds over"},
        {"camera.width=9000", "sensor.supersampling=2", "sensor.supersampling"},
        {"camera.projection_matrix=1 0 0 0 0 1 0 0 0 0 -1 -1 0 0 -1 0", "sensor.k1=0.1", "camera.projection_matrix"},
        {"camera.fov=90", "camera.fx=100", "[sensor] has one"},
    };
    bolo_renderer *renderer = bolo_create();
    ck_assert(bolo_load_scene(renderer, scratch_text("stage.ini", STAGE), CASES[_i], 2) != BOLO_OK);
    ASSERT_CONTAINS(bolo_error_message(renderer), CASES[_i][2]);
    bolo_destroy(renderer);
}

START_TEST(compare_takes_intrinsics_and_refuses_the_rest)
{
    static const char *const CASES[][3] = {{"sensor.k1", "0.1", "distortion"},
                                           {"sensor.blur", "1", "sensor.blur"},
                                           {"sensor.netd", "0.05", "detector"},
                                           {"environment.model", "physical", "physical"}};
    bolo_renderer *renderer = calibrated(&CALIBRATIONS[0]);
    add_card(renderer, "card", 1, 1, 10, 2, 2);
    bolo_compare_def def = bolo_default_compare_def();
    def.temperature = render_frame(renderer)->temperature;
    def.width = WIDTH;
    def.height = HEIGHT;
    const bolo_comparison *result;
    ASSERT_CALL(renderer, bolo_compare(renderer, &def, &result));
    set_key(renderer, CASES[_i][0], "%s", CASES[_i][1]);
    ck_assert_int_eq(bolo_compare(renderer, &def, &result), BOLO_ERROR_UNSUPPORTED);
    ASSERT_CONTAINS(bolo_error_message(renderer), CASES[_i][2]);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, points_land_where_opencv_puts_them, 0, 2 * COUNT_OF(CALIBRATIONS));
    tcase_add_loop_test(tests, depth_ids_and_the_probe_follow_the_lens, 0, 2 * COUNT_OF(CALIBRATIONS));
    tcase_add_test(tests, the_later_of_fov_and_focal_length_counts);
    tcase_add_loop_test(tests, an_edge_spreads_as_the_normal_distribution, 1, 4);
    tcase_add_loop_test(tests, blur_keeps_energy_and_has_its_variance, 0, 4);
    tcase_add_loop_test(tests, a_target_under_a_pixel_fades_and_does_not_flicker, 0, 8);
    tcase_add_test(tests, a_round_target_has_its_area);
    tcase_add_test(tests, small_targets_are_hidden_by_others_and_by_each_other);
    tcase_add_test(tests, the_number_of_small_targets_is_bounded_and_lone_ones_go_first);
    tcase_add_loop_test(tests, any_number_of_targets_keeps_its_light, 0, 5);
    tcase_add_loop_test(tests, a_labelled_target_claims_its_brightest_pixel, 0, 6);
    tcase_add_loop_test(tests, only_what_is_labelled_and_shows_claims_a_pixel, 0, 7);
    tcase_add_test(tests, the_fainter_of_two_in_a_pixel_takes_its_next_best);
    tcase_add_loop_test(tests, supersampling_loses_no_labelled_object, 0, 2);
    tcase_add_test(tests, any_size_gives_the_same_bits_on_any_tiles);
    tcase_add_loop_test(tests, what_cannot_be_drawn_is_refused_by_name, 0, 6);
    tcase_add_loop_test(tests, compare_takes_intrinsics_and_refuses_the_rest, 0, 4);
}
