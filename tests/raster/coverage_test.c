// Coverage against Direct3D's rule, written out here sample by sample in 64-bit integers.
#include "support/rendering.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 150, HEIGHT = 75 };

// Over a backdrop at 0 °C, a pixel's temperature is the number of its samples that a triangle covers.
static bolo_renderer *counting_renderer(int samples)
{
    bolo_renderer *renderer = renderer_from("[environment]\nair_temperature = 0\nair_temperature_daytime_coef = 0\n"
                                            "sky_drop = 0\n[material *]\nsurface = fixed\n");
    set_key(renderer, "material *.temperature", "%d", samples);
    set_key(renderer, "camera.samples", "%d", samples);
    return renderer;
}

static bool covers(const float corners[9], int64_t x, int64_t y)
{
    int64_t cx[3], cy[3];
    for (size_t k = 0; k < 3; k++) {
        cx[k] = llrint(corners[3 * k] * 256.0);
        cy[k] = llrint(corners[3 * k + 1] * -256.0);
    }
    int64_t area = (cx[1] - cx[0]) * (cy[2] - cy[0]) - (cx[2] - cx[0]) * (cy[1] - cy[0]);
    for (int k = 0; k < 3; k++) {
        int from = area > 0 ? k : (k + 1) % 3, to = area > 0 ? (k + 1) % 3 : k; // clockwise
        int64_t side = (cx[to] - cx[from]) * (y - cy[from]) - (cy[to] - cy[from]) * (x - cx[from]);
        bool top = cy[from] == cy[to] && cx[to] > cx[from], left = cy[to] < cy[from];
        if (side < 0 || (side == 0 && !top && !left))
            return false;
    }
    return area != 0;
}

static int covered_samples(const float corners[9], int x, int y, int samples)
{
    static const int STANDARD[4][2] = {{6, 2}, {14, 6}, {2, 10}, {10, 14}}; // sixteenths from the pixel's corner
    if (samples == 1)
        return covers(corners, x * 256 + 128, y * 256 + 128);
    int count = 0;
    for (int i = 0; i < 4; i++)
        count += covers(corners, x * 256 + STANDARD[i][0] * 16, y * 256 + STANDARD[i][1] * 16);
    return count;
}

// Coarse grids put edges and vertices right on samples; the finest has ties for the snapping.
static void random_triangle(float corners[9])
{
    static const double SIZES[] = {1, 3, 12, 40, 70, 300, 7000}, GRIDS[] = {0.5, 0.125, 1 / 512.0};
    double size = SIZES[random_bits() % 7], grid = GRIDS[random_bits() % 3];
    double x = random_between(0, WIDTH), y = random_between(0, HEIGHT);
    for (size_t k = 0; k < 3; k++) {
        corners[3 * k] = (float)(rint((x + random_between(-size, size)) / grid) * grid);
        corners[3 * k + 1] = (float)(-rint((y + random_between(-size, size)) / grid) * grid);
        corners[3 * k + 2] = (float)k;
    }
}

START_TEST(random_triangles_cover_what_the_rule_says)
{
    int samples = _i % 2 ? 4 : 1;
    bolo_renderer *renderer = counting_renderer(samples);
    look_at_pixels(renderer, WIDTH, HEIGHT);
    int rounds = use_isa(renderer, (Isa)(_i / 2)) ? 160 / samples : 0;
    for (int round = 0; round < rounds; round++) {
        float corners[9];
        random_triangle(corners);
        bolo_id id = add_triangles(renderer, "triangle", corners, NULL, 1);
        const bolo_frame *frame = render_frame(renderer);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                if (temperature_at(frame, x, y) != (float)covered_samples(corners, x, y, samples))
                    ck_abort_msg("round %d, pixel %d %d", round, x, y);
        ASSERT_CALL(renderer, bolo_remove_objects(renderer, &id, 1));
    }
    bolo_destroy(renderer);
}
END_TEST

// Draws each triangle by itself, and checks that together they cover each sample of the image `times` times.
static void assert_covered(bolo_renderer *renderer, const float *triangles, size_t count, int times)
{
    float sum[WIDTH * HEIGHT] = {0};
    for (size_t i = 0; i < count; i++) {
        bolo_id id = add_triangles(renderer, "triangle", triangles + 9 * i, NULL, 1);
        const bolo_frame *frame = render_frame(renderer);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            sum[pixel] += frame->temperature[pixel];
        ASSERT_CALL(renderer, bolo_remove_objects(renderer, &id, 1));
    }
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        if (sum[pixel] != (float)times)
            ck_abort_msg("pixel %d %d is covered %g times", pixel % WIDTH, pixel / WIDTH, sum[pixel]);
}

// Its edges run through pixel centres, and at the larger radius past the guard band.
START_TEST(a_fan_covers_each_sample_once)
{
    static const float RING[9][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}};
    int samples = _i % 2 ? 4 : 1;
    float radius = _i / 2 ? 100000 : 200, fan[8][9] = {{0}};
    for (int i = 0; i < 8; i++)
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 2; axis++)
                fan[i][3 * k + axis] = (axis ? -30.5F : 70.5F) + (k ? radius * RING[i + k - 1][axis] : 0);
    bolo_renderer *renderer = counting_renderer(samples);
    look_at_pixels(renderer, WIDTH, HEIGHT);
    assert_covered(renderer, &fan[0][0], 8, samples);
    bolo_destroy(renderer);
}
END_TEST

// A bumpy ball that every ray from its centre leaves once. Triangles beside the camera cross the near plane.
START_TEST(a_closed_mesh_seen_from_inside_covers_each_sample_once)
{
    enum { RINGS = 5, SEGMENTS = 7 };
    float points[RINGS + 1][SEGMENTS][3], triangles[2 * RINGS * SEGMENTS][3][3];
    for (int skip = 0; skip < _i * 100; skip++)
        random_bits();
    for (int ring = 0; ring <= RINGS; ring++) {
        bool pole = ring % RINGS == 0;
        for (int segment = 0; segment < SEGMENTS; segment++) {
            double radius = pole ? 10 : exp(random_between(0, 5)), down = M_PI * ring / RINGS;
            double level = pole ? 0 : radius * sin(down), around = 2 * M_PI * segment / SEGMENTS;
            float point[3] = {(float)(level * cos(around)), (float)(level * sin(around)), (float)(radius * cos(down))};
            memcpy(points[ring][segment], point, sizeof point);
        }
    }
    size_t count = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        for (int segment = 0; segment < SEGMENTS; segment++) {
            for (int half = ring == RINGS - 1; half < 1 + (ring > 0); half++, count++) {
                memcpy(triangles[count][0], points[ring][segment], sizeof **points);
                memcpy(triangles[count][1], points[ring + 1][(segment + 1) % SEGMENTS], sizeof **points);
                memcpy(triangles[count][2], points[ring + 1 - half][(segment + half) % SEGMENTS], sizeof **points);
            }
        }
    }
    int samples = _i % 2 ? 4 : 1;
    bolo_renderer *renderer = counting_renderer(samples);
    set_key(renderer, "camera.width", "%d", WIDTH);
    set_key(renderer, "camera.height", "%d", HEIGHT);
    set_key(renderer, "camera.position", "0 0 0");
    set_key(renderer, "camera.near", "0.001");
    set_key(renderer, "camera.fov", "%g", random_between(20, 150));
    set_key(renderer, "camera.rotation", "%g %g %g", random_between(0, 360), random_between(-90, 90),
            random_between(0, 360));
    assert_covered(renderer, &triangles[0][0][0], count, samples);
    bolo_destroy(renderer);
}
END_TEST

// The sphere's triangles are smaller than a pixel.
START_TEST(a_dense_mesh_has_no_pinholes)
{
    bolo_renderer *renderer = counting_renderer(4);
    bolo_object_def ball = bolo_default_object_def();
    ball.model = ball.name = "sphere";
    ASSERT_CALL(renderer, bolo_add_objects(renderer, &ball, NULL));
    set_key(renderer, "material *.two_sided", "false");
    look_at_pixels(renderer, 32, 32);
    set_key(renderer, "object sphere.position", "16 -16 0");
    set_key(renderer, "object sphere.scale", "20");
    for (int round = 0; round < 20; round++) {
        set_key(renderer, "object sphere.rotation", "%g %g 0", random_between(0, 360), random_between(0, 360));
        const bolo_frame *frame = render_frame(renderer);
        for (int y = 0; y < 32; y++) {
            for (int x = 0; x < 32; x++) {
                double radius = hypot(x - 15.5, y - 15.5);
                if (fabs(radius - 10) > 0.6)
                    ck_assert_float_eq(temperature_at(frame, x, y), radius < 10 ? 4 : 0);
            }
        }
    }
    bolo_destroy(renderer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_triangles_cover_what_the_rule_says, 0, 2 * ISA_COUNT);
    tcase_add_loop_test(tests, a_fan_covers_each_sample_once, 0, 4);
    tcase_add_loop_test(tests, a_closed_mesh_seen_from_inside_covers_each_sample_once, 0, 8);
    tcase_add_test(tests, a_dense_mesh_has_no_pinholes);
}
