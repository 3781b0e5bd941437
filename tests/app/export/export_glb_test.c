#include "base/linear.h"
#include "io/image/image_formats.h"
#include "io/keys/conventions.h"
#include "io/os/file.h"
#include "support/program.h"
#include "support/rendering.h"

#include <jansson.h>
#include <math.h>

#define FILES "tests/app/export/files/"

static json_t *read_json(void)
{
    Report report = {0};
    Bytes file;
    ASSERT_OK(file_read(scratch_path("a.glb"), &file, &report), report);
    ck_assert_uint_eq(read_little_endian(file.items + 8, 4), file.count);
    json_t *root = json_loadb((const char *)file.items + 20, read_little_endian(file.items + 12, 4), 0, NULL);
    ck_assert_ptr_nonnull(root);
    ARRAY_FREE(file);
    return root;
}

static json_t *named(const json_t *root, const char *list, const char *name)
{
    for (size_t i = 0; i < json_array_size(json_object_get(root, list)); i++) {
        json_t *item = json_array_get(json_object_get(root, list), i);
        const char *own = json_string_value(json_object_get(item, "name"));
        if (own && strcmp(own, name) == 0)
            return item;
    }
    ck_abort_msg("%s has no %s", list, name);
    return NULL;
}

#define UNPACK(json, ...) ck_assert_int_eq(json_unpack(json, __VA_ARGS__), 0)

// Bolo's reader has no part in the writing, and follows glTF's rules for axes, nodes, sides and holes.
START_TEST(as_a_model_it_has_the_scenes_depth)
{
    const char *path = (const char *[]){FILES "shapes.ini", "data/conformance/back_faces.ini",
                                        "data/conformance/cutout.ini", "data/conformance/terrain.ini"}[_i];
    run_program(0, "export %s --out $HERE/a.glb", path);
    bolo_renderer *original = bolo_create(), *copy = bolo_create();
    ASSERT_CALL(original, bolo_load_scene(original, path, NULL, 0));
    const bolo_frame *expected = render_frame(original);

    json_t *root = read_json();
    double eye[3], turn[4], fov, near, far;
    UNPACK(named(root, "nodes", "camera"), "{s:[FFFF], s:{s:[FFF]}}", "rotation", turn, turn + 1, turn + 2, turn + 3,
           "extras", "eye", eye, eye + 1, eye + 2);
    UNPACK(root, "{s:[{s:{s:F, s:F, s:F}}]}", "cameras", "perspective", "yfov", &fov, "znear", &near, "zfar", &far);
    Mat3 axes;
    ck_assert(mat3_from_quaternion(turn, &axes));
    const Vec3 from = {eye[0], eye[1], eye[2]};
    const Mat3 view = mat3_transpose(&axes);
    double columns[16], f = 1 / tan(fov / 2);
    affine_to_columns(&(Affine){view, vec3_scale(mat3_apply(&view, from), -1)}, columns);
    const double projection[16] = {[0] = f * expected->height / expected->width,
                                   [5] = f,
                                   [10] = (far + near) / (near - far),
                                   [11] = -1,
                                   [14] = 2 * far * near / (near - far)};
    ASSERT_CALL(copy, bolo_load_scene(copy, scratch_text("b.ini", "[object all]\nmodel = a.glb\n"), NULL, 0));
    set_key(copy, "camera.width", "%d", expected->width);
    set_key(copy, "camera.height", "%d", expected->height);
    ASSERT_CALL(copy, bolo_set_numbers(copy, "camera.view_matrix", columns, 16));
    ASSERT_CALL(copy, bolo_set_numbers(copy, "camera.projection_matrix", projection, 16));
    const bolo_frame *found = render_frame(copy);

    int solid = 0, wrong = 0;
    for (int i = 0; i < found->width * found->height; i++) {
        solid += isfinite(expected->depth[i]);
        wrong += found->depth[i] != expected->depth[i] && !(fabsf(found->depth[i] / expected->depth[i] - 1) < 1e-3F);
    }
    // An edge may round the other way.
    ck_assert_msg(solid > 1000 && wrong <= solid / 500, "%s: %d of %d pixels differ", path, wrong, solid);
    json_decref(root);
    bolo_destroy(copy);
    bolo_destroy(original);
}

START_TEST(the_extras_have_the_scenes_values)
{
    run_program(0, "export " FILES "shapes.ini --out $HERE/a.glb");
    json_t *root = read_json();
    double air, lag, rises[2], radius, black, ratio;
    int sun, texture, is_heated;
    json_t *suns;
    UNPACK(named(root, "nodes", "world"), "{s:{s:{s:F}, s:o}}", "extras", "environment", "air", &air, "suns", &suns);
    ck_assert_double_eq(air, 12);
    UNPACK(named(root, "nodes", "stove"), "{s:{s:b, s:[FF], s:[[], [[ffff]]]}}", "extras", "external_heating",
           &is_heated, "rises", rises, rises + 1, "spots", &(double){0}, &(double){0}, &(double){0}, &radius);
    ck_assert(!is_heated && rises[0] == 0 && rises[1] == 80 - 12 && radius == 0.75);
    UNPACK(named(root, "materials", "stove"), "{s:{s:{s:F, s:i}, s:[F], s:{s:i}}}", "extras", "finish",
           "max_temperature_black", &black, "sun", &sun, "heat_ratio", &ratio, "thermal_map", "texture", &texture);
    UNPACK(json_array_get(suns, (size_t)sun), "{s:F}", "lag", &lag);
    ck_assert(black == 33 && ratio == 0.5);
    ck_assert_double_eq_tol(lag, 0.125, 1e-9);
    ck_assert_uint_lt((size_t)texture, json_array_size(json_object_get(root, "textures")));
    json_decref(root);
}

static json_t *item_of(const json_t *root, const char *list, const json_t *owner, const char *key)
{
    return json_array_get(json_object_get(root, list), (size_t)json_integer_value(json_object_get(owner, key)));
}

// greys.png has 16x4 texels, in bands of 32, 96, 128 and 208. letter.png has 8x8, of which row 2 is solid in column 1.
START_TEST(a_cutout_of_its_own_becomes_the_base_colours_alpha)
{
    run_program(0, "export " FILES "shapes.ini --out $HERE/a.glb");
    json_t *root = read_json(), *use;
    UNPACK(named(root, "materials", "behind_the_eye"), "{s:{s:o}}", "pbrMetallicRoughness", "baseColorTexture", &use);
    const json_t *image = item_of(root, "images", item_of(root, "textures", use, "index"), "source");
    int offset, length, buffer_length;
    UNPACK(item_of(root, "bufferViews", image, "bufferView"), "{s:i, s:i}", "byteOffset", &offset, "byteLength",
           &length);
    UNPACK(root, "{s:[{s:i}]}", "buffers", "byteLength", &buffer_length);
    Report report = {0};
    Bytes file;
    ASSERT_OK(file_read(scratch_path("a.glb"), &file, &report), report);
    Image *joined = decode_png(file.items + file.count - buffer_length + offset, (size_t)length, &report);
    ASSERT_OK(joined, report);
    ck_assert(joined->width == 16 && joined->height == 8 && joined->channels == 4);
    const uint8_t row[][4] = {
        {32, 32, 32, 0}, {32, 32, 32, 64}, {32, 32, 32, 191}, {32, 32, 32, 191}, {96, 96, 96, 64}};
    ck_assert_mem_eq((uint8_t *)joined->levels[0] + image_level_bytes(joined, 0) * 2 / 8, row, sizeof row);
    shared_release(joined);
    ARRAY_FREE(file);
    json_decref(root);
}

START_TEST(bad_names_write_nothing)
{
    ASSERT_CONTAINS(run_program(2, "export " FILES "shapes.ini --out $HERE/a.gltf"), "name it .glb");
    ASSERT_CONTAINS(run_program(2, "export " FILES "shapes.ini --out $HERE/gone/a.glb"), "does not exist");
    run_program(0, "export " FILES "shapes.ini --out $HERE/a.glb");
    scratch_text("b.ini", "[object all]\nmodel = a.glb\n");
    ASSERT_CONTAINS(run_program(2, "export $HERE/b.ini --out $HERE/a.glb"), "a.glb");
    ck_assert(!file_exists(scratch_path("a.gltf")));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, as_a_model_it_has_the_scenes_depth, 0, 4);
    tcase_add_test(tests, the_extras_have_the_scenes_values);
    tcase_add_test(tests, a_cutout_of_its_own_becomes_the_base_colours_alpha);
    tcase_add_test(tests, bad_names_write_nothing);
}
