// Depth, clipping, facing, and geometry that is far away or broken.
#include "support/rendering.h"

#include <math.h>
#include <stdio.h>

#define SMALL_CAMERA "[camera]\nwidth = 101\nheight = 81\n"

static double focal_length(void)
{
    return 50.5 / tan(M_PI / 8);
}

START_TEST(a_huge_quad_under_the_camera_reaches_the_horizon)
{
    bolo_renderer *renderer = renderer_from(SMALL_CAMERA "position = 0 0 1\nlook_at = 0 10 1\n"
                                                         "[object ground]\nmodel = plane\nscale = 10000\n");
    set_key(renderer, "object ground.rotation", "0 0 %d", 15 * _i);
    const bolo_frame *frame = render_frame(renderer);
    for (int y = 0; y < 81; y++) {
        for (int x = 0; x < 101; x++) {
            ck_assert_uint_eq(frame->ids[y * 101 + x], y > 40);
            double depth = y > 40 ? focal_length() / (y - 40) : INFINITY;
            // Snapping moves the horizon by up to 1/512 pixel.
            ck_assert(y > 40 ? fabs(frame->depth[y * 101 + x] / depth - 1) < 0.0025 / (y - 40) + 1e-5
                             : frame->depth[y * 101 + x] == depth);
        }
    }
    bolo_destroy(renderer);
}
END_TEST

START_TEST(depth_separates_ten_centimetres_at_five_kilometres)
{
    bolo_renderer *renderer = renderer_from(SMALL_CAMERA "position = 0 0 0\nlook_at = 0 1 0\nfov = 2\n"
                                                         "[object behind]\nmodel = plane\nscale = 900\n"
                                                         "position = 0 5000.1 0\nrotation = 80 0 20\n"
                                                         "[object before]\nmodel = plane\nscale = 700\n"
                                                         "position = 0 5000 0\nrotation = 80 0 20\n");
    const bolo_frame *frame = render_frame(renderer);
    for (int pixel = 0; pixel < 101 * 81; pixel++)
        ck_assert_uint_eq(frame->ids[pixel], 2);
    ck_assert_float_eq_tol(frame->depth[40 * 101 + 50], 5000, 0.005F);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(near_and_far_cut_where_they_say)
{
    bolo_renderer *renderer = renderer_from(SMALL_CAMERA "position = 0 0 1\nlook_at = 0 10 1\nnear = 5\nfar = 20\n"
                                                         "[object ground]\nmodel = plane\nscale = 100\n");
    const bolo_frame *frame = render_frame(renderer);
    for (int y = 41; y < 81; y++) {
        double depth = focal_length() / (y - 40);
        ck_assert_uint_eq(frame->ids[y * 101 + 7], depth >= 5 && depth <= 20);
    }
    bolo_destroy(renderer);
}
END_TEST

START_TEST(equal_depths_go_to_the_earlier_object)
{
    bolo_renderer *renderer = renderer_from("");
    look_at_pixels(renderer, 200, 40);
    // The later object has a corner nearer to the camera, so it is drawn first.
    float size = _i ? 30 : 190;
    float triangles[18] = {0, 0, 0, size, 0, 0, 0, -30, 0, /**/ 198, -38, 50, 200, -38, 50, 200, -40, 50};
    add_triangles(renderer, "first", triangles, NULL, 1);
    add_triangles(renderer, "second", triangles, NULL, 2);
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_uint_eq(frame->ids[5 * 200 + 5], 1);
    ck_assert_uint_eq(frame->ids[38 * 200 + 199], 2);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(equal_depths_go_to_the_earlier_triangle)
{
    static const float POSITIONS[] = {0, 0, 0, 30, 0, 0, 0, -30, 0};
    static const uint32_t INDICES[] = {0, 1, 2, 0, 1, 2};
    bolo_renderer *renderer = renderer_from("[material *]\nsurface = fixed\n[material one]\ntemperature = 1\n"
                                            "[material zero]\ntemperature = 0\n");
    look_at_pixels(renderer, 40, 40);
    bolo_model_def model = bolo_default_model_def();
    model.vertex_count = 3;
    model.positions = POSITIONS;
    model.triangle_count = model.material_count = 2;
    model.indices = INDICES;
    model.material_names = (const char *[]){"zero", "one"};
    model.triangle_materials = (uint32_t[]){(uint32_t)_i, (uint32_t)!_i};
    ASSERT_CALL(renderer, bolo_add_model(renderer, "twins", &model));
    bolo_object_def object = bolo_default_object_def();
    object.model = "twins";
    ASSERT_CALL(renderer, bolo_add_objects(renderer, &object, NULL));
    ck_assert_float_eq(temperature_at(render_frame(renderer), 5, 5), (float)_i);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_box_at_utm_coordinates_looks_as_it_does_at_the_origin)
{
    uint64_t hashes[2];
    for (int far = 0; far < 2; far++) {
        bolo_renderer *renderer =
            renderer_from(SMALL_CAMERA "[object box]\nmodel = box\nscale = 0.1\nrotation = 10 20 30\n");
        double x = far * 500000.0, y = far * 5000000.0;
        set_key(renderer, "object box.position", "%f %f 0", x, y);
        set_key(renderer, "camera.look_at", "%f %f 0", x, y);
        set_key(renderer, "camera.position", "%f %f 0.125", x + 0.125, y - 0.25);
        const bolo_frame *frame = render_frame(renderer);
        ck_assert_uint_eq(frame->ids[40 * 101 + 50], 1);
        hashes[far] = bolo_hash_frame(frame);
        bolo_destroy(renderer);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

// An ellipsoid's normal is its position over the squares of its radii.
START_TEST(mirrored_and_uneven_scales_keep_the_outside_and_true_normals)
{
    bolo_renderer *renderer = renderer_from(WORKED_ENVIRONMENT "[thermal]\nview_falloff = 0\n[material *]\nalbedo = 0\n"
                                                               "[object egg]\nmodel = sphere\nposition = 32 -32 0\n");
    look_at_pixels(renderer, 64, 64);
    set_key(renderer, "material *.two_sided", _i & 4 ? "true" : "false");
    set_key(renderer, "object egg.scale", "%d 40 %d", _i & 1 ? -60 : 60, _i & 2 ? -20 : 20);
    const bolo_frame *frame = render_frame(renderer);
    for (int row = 22; row < 42; row++) {
        for (int column = 16; column < 48; column++) {
            double x = column - 31.5, y = 31.5 - row, z = 10 * sqrt(1 - x * x / 900 - y * y / 400);
            double facing = (-0.5 * y / 400 + sqrt(0.75) * z / 100) / hypot(hypot(x / 900, y / 400), z / 100);
            ck_assert_double_eq_tol(temperature_at(frame, column, row), WORKED_AIR + 40 * 0.97857 * facing, 0.1);
            ck_assert_double_eq_tol(frame->depth[row * 64 + column], 100 - z, 0.1);
        }
    }
    bolo_destroy(renderer);
}
END_TEST

START_TEST(a_back_face_is_dropped_or_lit_as_a_front)
{
    bolo_renderer *renderer =
        renderer_from(WORKED_ENVIRONMENT "[material *]\nalbedo = 0\n[object sheet]\nmodel = plane\n"
                                         "rotation = 180 0 0\n");
    look_at_pixels(renderer, 9, 9);
    set_key(renderer, "object sheet.scale", _i ? "1000" : "30");
    ck_assert_float_eq_tol(centre_temperature(render_frame(renderer)), 48.229F, 0.01F);
    set_key(renderer, "material *.two_sided", "false");
    ck_assert_uint_eq(render_frame(renderer)->ids[40], 0);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(broken_geometry_never_gives_a_pixel_that_is_not_finite)
{
    static const float SPECIAL[] = {NAN, INFINITY, -INFINITY, 0, 1e-30F, 2e8F, -2e8F, 1e30F, -3e38F};
    enum { COUNT = 300 };
    float positions[COUNT * 9], uvs[COUNT * 6];
    for (int i = 0; i < COUNT * 9; i++)
        positions[i] = random_bits() % 20 ? (float)random_between(-3, 3) : SPECIAL[random_bits() % (_i ? 7 : 5)];
    for (int i = 0; i < COUNT * 6; i++)
        uvs[i] = random_bits() % 5 ? (float)random_between(-3, 3) : SPECIAL[random_bits() % 9];
    bolo_renderer *renderer = renderer_from(SMALL_CAMERA "samples = 4\n");
    add_triangles(renderer, "junk", positions, uvs, COUNT);
    add_image(renderer, "map", 2, 1, 4, (uint8_t[]){255, 0, 0, 255, 0, 9, 0, 200});
    set_key(renderer, "material junk.albedo_map", "map");
    set_key(renderer, "material junk.thermal_map", "map");
    set_key(renderer, "material junk.cutout", "true");
    set_key(renderer, "object junk.internal_temperature.0", "90");
    set_key(renderer, "object junk.heat_spot.0", "0 0 0 2");
    const bolo_frame *frame = render_frame(renderer);
    int seen = 0;
    for (int pixel = 0; pixel < 101 * 81; pixel++) {
        ck_assert(frame->temperature[pixel] > -40 && frame->temperature[pixel] < 131);
        ck_assert(frame->depth[pixel] > 0);
        seen += frame->ids[pixel] == 1;
    }
    ck_assert_int_gt(seen, 2000);
    bolo_destroy(renderer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_huge_quad_under_the_camera_reaches_the_horizon, 0, 4);
    tcase_add_test(tests, depth_separates_ten_centimetres_at_five_kilometres);
    tcase_add_test(tests, near_and_far_cut_where_they_say);
    tcase_add_loop_test(tests, equal_depths_go_to_the_earlier_object, 0, 2);
    tcase_add_loop_test(tests, equal_depths_go_to_the_earlier_triangle, 0, 2);
    tcase_add_test(tests, a_box_at_utm_coordinates_looks_as_it_does_at_the_origin);
    tcase_add_loop_test(tests, mirrored_and_uneven_scales_keep_the_outside_and_true_normals, 0, 8);
    tcase_add_loop_test(tests, a_back_face_is_dropped_or_lit_as_a_front, 0, 2);
    tcase_add_loop_test(tests, broken_geometry_never_gives_a_pixel_that_is_not_finite, 0, 2);
}
