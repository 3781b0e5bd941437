// OpenCV's fisheye, all the way round. tests/python/test_lenses.py has cv2 itself check what lies ahead.
#include "api/renderer.h"
#include "support/rendering.h"

#include <stdio.h>

// The eye is at the origin and looks along +x, so OpenCV's (x, y, z) is the world's (z, -x, -y).
#define STAGE                                                                                                      \
    "[camera]\nposition = 0 0 0\nrotation = 0 0 0\nwidth = 160\nheight = 144\n"                                    \
    "[environment]\nair_temperature = 10\nair_temperature_daytime_coef = 0\nsky_drop = 0\nshadows = false\n"       \
    "[material *]\nsurface = fixed\ntemperature = 11\n"                                                            \
    "[sensor]\nfisheye = true\nfx = 22\nfy = 23\ncx = 79.1\ncy = 71.4\nk1 = -0.02\nk2 = 0.006\nk3 = -0.001\nk4 = " \
    "0.00005\n"

enum { WIDTH = 160, HEIGHT = 144 };
static const double FX = 22, FY = 23, CX = 79.1, CY = 71.4, AIR = 10;

// As the documentation of cv::fisheye gives it.
static double radius_at(double angle)
{
    return angle * (1 - 0.02 * pow(angle, 2) + 0.006 * pow(angle, 4) - 0.001 * pow(angle, 6) + 0.00005 * pow(angle, 8));
}

static Vec3 direction_at(double angle, double around)
{
    return (Vec3){cos(angle), -sin(angle) * cos(around), -sin(angle) * sin(around)};
}

// The world's, through a pixel's centre. False beyond straight behind.
static bool find_ray(int x, int y, Vec3 *ray)
{
    const double across = (x - CX) / FX, down = (y - CY) / FY, radius = hypot(across, down);
    double low = 0, high = PI;
    for (int i = 0; i < 50; i++)
        *(radius_at((low + high) / 2) < radius ? &low : &high) = (low + high) / 2;
    *ray = direction_at(low, atan2(down, across));
    return radius < radius_at(PI);
}

// The six walls of a cube of 20 m around the eye, with the ids 1 to 6: +x, -x, +y and so on.
static void add_walls(bolo_renderer *renderer)
{
    for (int wall = 0; wall < 6; wall++) {
        static const float CORNERS[6][2] = {{-1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {1, 1}, {1, -1}};
        float positions[6][3];
        const float side = wall % 2 ? -10 : 10;
        for (int i = 0; i < 6; i++) {
            positions[i][wall / 2] = side;
            positions[i][(wall / 2 + 1) % 3] = side * CORNERS[i][0];
            positions[i][(wall / 2 + 2) % 3] = 10 * CORNERS[i][1];
        }
        add_triangles(renderer, (char[]){(char)('a' + wall), 0}, positions[0], NULL, 2);
    }
}

// The nearest drawn pixel is up to 0.7 of one away. At twice the sensor's fineness, its middle is 0.35 more.
START_TEST(depth_is_range_in_every_direction)
{
    bolo_renderer *renderer = renderer_from(STAGE);
    set_key(renderer, "sensor.supersampling", "%d", _i);
    add_walls(renderer);
    const bolo_frame *frame = render_frame(renderer);
    const double slack = 0.75 / (FX * 0.5); // radians: the polynomial's least slope is a half
    int blind = 0, behind = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        Vec3 ray;
        if (!find_ray(i % WIDTH, i / WIDTH, &ray)) {
            if (hypot((i % WIDTH - CX) / FX, (floor((double)i / WIDTH) - CY) / FY) < radius_at(PI) + 1 / FX)
                continue; // on the rim
            blind++;
            ck_assert(isnan(frame->depth[i]) && !frame->ids[i] && fabs(frame->temperature[i] - AIR) < 1e-3);
        } else if (!isnan(frame->depth[i]) || ray.x > -0.99) {
            ck_assert(frame->ids[i] >= 1 && frame->ids[i] <= 6);
            const double parts[] = {ray.x, -ray.x, ray.y, -ray.y, ray.z, -ray.z};
            ck_assert_double_eq_tol(10 / frame->depth[i], parts[frame->ids[i] - 1], slack);
            ck_assert_double_gt(parts[frame->ids[i] - 1], 1 / sqrt(3) - slack);
            behind += frame->ids[i] == 2;
        }
    }
    ck_assert(blind > 5000 && behind > 1000);
    for (int i = 0; i < 8; i++) {
        const bolo_pixel *pixel;
        const int x = (int)random_between(42, 117), y = (int)random_between(35, 108);
        ASSERT_CALL(renderer, bolo_probe(renderer, NULL, x, y, &pixel));
        ck_assert(pixel->fragments[0]->id == frame->ids[y * WIDTH + x] &&
                  pixel->fragments[0]->depth == frame->depth[y * WIDTH + x]);
    }
    ck_assert(bolo_probe(renderer, NULL, 0, 0, &(const bolo_pixel *){NULL}));
    ASSERT_CONTAINS(bolo_error_message(renderer), "beyond the fisheye's rim");
    bolo_destroy(renderer);
}

static bolo_id add_ball(bolo_renderer *renderer, const char *name, double size)
{
    bolo_id id;
    ASSERT_CALL(renderer, bolo_add_objects(renderer, &(bolo_object_def){"sphere", name, "ball", .count = 1}, &id));
    char key[64];
    snprintf(key, sizeof key, "object %s.scale", name);
    set_key(renderer, key, "%g", size);
    return id;
}

static void place(bolo_renderer *renderer, bolo_id id, Vec3 at)
{
    ASSERT_CALL(renderer, bolo_move_objects(renderer, &id, 1, &(bolo_pose){{at.x, at.y, at.z}, {0, 0, 0, 1}}));
}

// A ball of a pixel or so is a small target, whose light must be whole on the seams of panes too. One kelvin above the
// air, temperature is as good as linear in radiance.
START_TEST(points_land_where_the_formula_puts_them)
{
    bolo_renderer *renderer = renderer_from(STAGE "blur = 0.7\n");
    const bolo_id ball = add_ball(renderer, "ball", 0.3);
    for (int i = 0; i < 60; i++) {
        const double angle = random_between(0.05, 2.4), around = random_between(-PI, PI);
        place(renderer, ball, vec3_scale(direction_at(angle, around), 10));
        const bolo_frame *frame;
        ASSERT_CALL(renderer,
                    bolo_render(renderer, &(bolo_frame_def){.depth = true, .ids = true, .labels = true}, &frame));
        double sum = 0, sum_x = 0, sum_y = 0;
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                const double excess = temperature_at(frame, x, y) - temperature_at(frame, 0, 0);
                sum += excess;
                sum_x += excess * x;
                sum_y += excess * y;
            }
        }
        const double radius = radius_at(angle), slope = (radius_at(angle + 1e-6) - radius) / 1e-6;
        ck_assert_double_eq_tol(sum_x / sum, CX + FX * radius * cos(around), 0.05);
        ck_assert_double_eq_tol(sum_y / sum, CY + FY * radius * sin(around), 0.05);
        ck_assert_double_eq_tol(sum / (PI * 0.015 * 0.015 * FX * FY * slope * radius / sin(angle)), 1, 0.04);
        ck_assert_uint_eq(frame->labels->count, 1);
        const bolo_label *label = frame->labels->items;
        ck_assert(fabs(label->distance - 10) < 2e-3 && label->occluded_share == 0);
        for (int k = 0; k < WIDTH * HEIGHT; k++)
            ck_assert(!frame->ids[k] || fabs(frame->depth[k] - 9.92) < 0.1); // on the ball's near side
    }
    bolo_destroy(renderer);
}

START_TEST(labels_count_what_is_hidden_across_panes)
{
    bolo_renderer *renderer = renderer_from(STAGE);
    const bolo_id near = add_ball(renderer, "near", 3), far = add_ball(renderer, "far", 16);
    place(renderer, far, vec3_scale(direction_at(1.3, 0.6), 12));
    place(renderer, near, vec3_scale(direction_at(1.3, 0.6), -3));
    const bolo_labels *labels;
    ASSERT_CALL(renderer, bolo_get_labels(renderer, NULL, &labels));
    ck_assert(labels->count == 2 && labels->items[1].occluded_share == 0 && !labels->items[1].truncated);
    const double alone = (double)labels->items[1].area;
    place(renderer, near, vec3_scale(direction_at(1.5, 0.8), 3.5));
    ASSERT_CALL(renderer, bolo_get_labels(renderer, NULL, &labels));
    ck_assert_double_gt(labels->items[1].occluded_share, 0.2);
    ck_assert_double_eq_tol(labels->items[1].occluded_share, 1 - (double)labels->items[1].area / alone, 2e-4);
    bolo_destroy(renderer);
}

START_TEST(a_field_of_view_gives_the_focal_length)
{
    bolo_renderer *renderer = renderer_from("[camera]\nwidth = 90\nheight = 40\nfov = 270\n[sensor]\nfisheye = true\n");
    const bolo_camera *camera = render_frame(renderer)->camera;
    ck_assert_double_eq_tol(camera->fx, 90 / (1.5 * PI), 1e-12);
    ck_assert(camera->fy == camera->fx && camera->distortion_count == 4);
    ck_assert_str_eq(camera->distortion_model, "equidistant");
    bolo_destroy(renderer);
}

START_TEST(any_fisheye_renders_or_says_why_not)
{
    bolo_renderer *renderer = renderer_from(STAGE);
    add_walls(renderer);
    int rendered = 0;
    for (int i = 0; i < 40; i++) {
        set_key(renderer, "camera.width", "%d", (int)random_between(1, 50));
        set_key(renderer, "camera.height", "%d", (int)random_between(1, 50));
        static const char *const KEYS[] = {"sensor.fx", "sensor.fy", "sensor.cx", "sensor.cy"};
        for (size_t k = 0; k < COUNT_OF(KEYS); k++)
            set_key(renderer, KEYS[k], "%g", random_between(1, 30));
        set_key(renderer, "sensor.k1", "%g", random_between(-0.3, 0.3));
        const bolo_frame *frame;
        if (bolo_render(renderer, &(bolo_frame_def){.depth = true, .classes = true, .flow = 1}, &frame)) {
            ASSERT_CONTAINS(bolo_error_message(renderer), "misses the sensor");
            continue;
        }
        rendered++;
        for (int k = 0; k < frame->width * frame->height; k++)
            ck_assert(isnan(frame->depth[k]) ? frame->classes[k] == BOLO_CLASS_NONE
                                             : frame->depth[k] >= 9.99 && frame->depth[k] < 17.33);
    }
    ck_assert_int_gt(rendered, 30);
    bolo_destroy(renderer);
}

static const char *const REFUSED[][2] = {
    {"[camera]\nfov = 180\n", "s.ini:2: fov: unless sensor.fisheye"},
    {"[sensor]\nfisheye = true\np1 = 0.01\n", "takes sensor.k1 to k4"},
    {"[sensor]\nfisheye = true\nfx = 10\ncx = -100\n", "misses the sensor"},
    {"[camera]\nprojection_matrix = 1 0 0 0 0 1 0 0 0 0 -1.1 -1 0 0 -2 0\n[sensor]\nfisheye = true\n",
     "in place of camera.projection_matrix"},
    {"[camera]\nfov = 100\n[sensor]\nk4 = -3\nk1 = -6\n", "folds over"},
};

START_TEST(keys_that_do_not_go_together_are_refused)
{
    bolo_renderer *renderer = bolo_create();
    ck_assert(bolo_load_scene(renderer, scratch_text("s.ini", REFUSED[_i][0]), NULL, 0));
    ASSERT_CONTAINS(bolo_error_message(renderer), REFUSED[_i][1]);
    bolo_destroy(renderer);
}

START_TEST(it_draws_no_more_than_the_manual_says)
{
    static const double DEGREES[] = {120, 150, 190}, TIMES[] = {1.9, 2.6, 4.4};
    const CameraSpec camera = {
        .lens = LENS_FOV, .fov = DEGREES[_i], .width = 640, .height = 512, .optics.fisheye = true};
    Lens lens;
    Report report = {0};
    ASSERT_OK(lens_plan(&camera, &lens, &report), report);
    ck_assert_double_eq_tol(lens.drawn_width * lens.drawn_height / (640.0 * 512), TIMES[_i], 0.05);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_draws_no_more_than_the_manual_says, 0, 3);
    tcase_add_loop_test(tests, depth_is_range_in_every_direction, 1, 3);
    tcase_add_test(tests, points_land_where_the_formula_puts_them);
    tcase_add_test(tests, labels_count_what_is_hidden_across_panes);
    tcase_add_test(tests, a_field_of_view_gives_the_focal_length);
    tcase_add_test(tests, any_fisheye_renders_or_says_why_not);
    tcase_add_loop_test(tests, keys_that_do_not_go_together_are_refused, 0, COUNT_OF(REFUSED));
}
