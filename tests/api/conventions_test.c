// One scene, with its matrices built as the programs of each graphics interface build theirs.
#include "base/linear.h"
#include "base/memory.h"
#include "support/rendering.h"

#define NEAR 3.0
#define FAR 12.0

#define SCENE "[camera]\nwidth = 96\nheight = 64\nfov = 90\nnear = 3\nfar = 12\nposition = 1 -5 2\nlook_at = 0 0 1\n"

typedef struct Engine {
    const char *layout, *world, *view_forward, *clip_y, *clip_depth;
    double projection[4][4]; // by rows, for column vectors
    bool has_no_far_plane;
} Engine;

#define RANGE (FAR - NEAR)

static const Engine ENGINES[] = {
    // gluPerspective
    {"columns", "y_up", "-z", "up", "-1..1",
     .projection = {{1}, {0, 1.5}, {0, 0, -(FAR + NEAR) / RANGE, -2 * FAR *NEAR / RANGE}, {0, 0, -1}}},
    // XMMatrixPerspectiveFovLH, as it lies in memory and transposed for HLSL
    {"columns", "y_up_left", "z", "up", "0..1",
     .projection = {{1}, {0, 1.5}, {0, 0, FAR / RANGE, -(FAR *NEAR) / RANGE}, {0, 0, 1}}},
    {"rows", "y_up_left", "z", "up", "0..1",
     .projection = {{1}, {0, 1.5}, {0, 0, FAR / RANGE, -(FAR *NEAR) / RANGE}, {0, 0, 1}}},
    // glm::perspectiveRH_ZO with y turned over, for Vulkan
    {"columns", "z_up", "-z", "down", "0..1",
     .projection = {{1}, {0, -1.5}, {0, 0, -FAR / RANGE, -(FAR *NEAR) / RANGE}, {0, 0, -1}}},
    // The first and the fourth with near and far exchanged
    {"rows", "y_up_left", "-z", "up", "1..-1",
     .projection = {{1}, {0, 1.5}, {0, 0, (FAR + NEAR) / RANGE, 2 * FAR *NEAR / RANGE}, {0, 0, -1}}},
    {"columns", "y_up", "-z", "down", "1..0",
     .projection = {{1}, {0, -1.5}, {0, 0, NEAR / RANGE, (FAR * NEAR) / RANGE}, {0, 0, -1}}},
    // Infinite, plain and reversed
    {"rows", "z_up", "-z", "up", "-1..1", {{1}, {0, 1.5}, {0, 0, -1, -2 * NEAR}, {0, 0, -1}}, true},
    {"columns", "z_up_left", "z", "up", "1..0", {{1}, {0, 1.5}, {0, 0, 0, NEAR}, {0, 0, 1}}, true},
};

static const Engine OWN = {"columns", "z_up", .view_forward = "-z"};

static Vec3 in_engine(const Engine *engine, double east, double north, double up)
{
    if (strcmp(engine->world, "y_up") == 0)
        return (Vec3){east, up, -north};
    if (strcmp(engine->world, "y_up_left") == 0)
        return (Vec3){east, up, north};
    return strcmp(engine->world, "z_up_left") == 0 ? (Vec3){north, east, up} : (Vec3){east, north, up};
}

static void lay_out(const Engine *engine, const double rows[4][4], double numbers[16])
{
    for (int i = 0; i < 16; i++)
        numbers[i] = strcmp(engine->layout, "rows") == 0 ? rows[i / 4][i % 4] : rows[i % 4][i / 4];
}

static void set_camera(bolo_renderer *renderer, const Engine *engine)
{
    Vec3 eye = in_engine(engine, 1, -5, 2), ahead = vec3_normalize(vec3_sub(in_engine(engine, 0, 0, 1), eye));
    double hand = strstr(engine->world, "left") ? -1 : 1;
    Vec3 x = vec3_normalize(vec3_scale(vec3_cross(ahead, in_engine(engine, 0, 0, 1)), hand));
    Vec3 y = vec3_scale(vec3_cross(x, ahead), hand), z = vec3_scale(ahead, *engine->view_forward == '-' ? -1 : 1);
    const double view[4][4] = {{x.x, x.y, x.z, -vec3_dot(x, eye)},
                               {y.x, y.y, y.z, -vec3_dot(y, eye)},
                               {z.x, z.y, z.z, -vec3_dot(z, eye)},
                               {0, 0, 0, 1}};
    double numbers[16];
    lay_out(engine, view, numbers);
    ASSERT_CALL(renderer, bolo_set_numbers(renderer, "camera.view_matrix", numbers, 16));
    lay_out(engine, engine->projection, numbers);
    ASSERT_CALL(renderer, bolo_set_numbers(renderer, "camera.projection_matrix", numbers, 16));
}

// A one-sided, textured ramp in the sun, which both clip planes cut.
static void add_ramp(bolo_renderer *renderer, const Engine *engine)
{
    static const double CORNERS[3][3] = {{-4, -4, 0.5}, {3, -3, 0.5}, {0, 10, 2}};
    bool from_bottom = strcmp(engine->world, "y_up") == 0;
    float positions[9], uvs[] = {0, 1, 1, 1, 0.5F, 0};
    for (size_t i = 0; i < 3; i++) {
        vec3_to_floats(in_engine(engine, CORNERS[i][0], CORNERS[i][1], CORNERS[i][2]), positions + 3 * i);
        uvs[2 * i + 1] = from_bottom ? 1 - uvs[2 * i + 1] : uvs[2 * i + 1];
    }
    bolo_model_def model = bolo_default_model_def();
    model.vertex_count = 3;
    model.positions = positions;
    model.uvs = uvs;
    model.uvs_from_bottom = from_bottom;
    model.triangle_count = 1;
    model.indices = strstr(engine->world, "left") ? (uint32_t[]){0, 2, 1} : NULL; // clockwise
    bolo_object_def object = bolo_default_object_def();
    object.model = object.name = "ramp";
    bolo_id id;
    ASSERT_CALL(renderer, bolo_add_model(renderer, "ramp", &model));
    ASSERT_CALL(renderer, bolo_add_objects(renderer, &object, &id));
    add_image(renderer, "heat", 1, 4, 1, (uint8_t[]){0, 30, 255, 120});
    set_key(renderer, "material ramp.thermal_map", "heat");
    set_key(renderer, "material ramp.two_sided", "false");
    ASSERT_CALL(renderer, bolo_set_internal_temperature(renderer, id, 0, 80));

    Vec3 at = in_engine(engine, 0.5, 0.25, 0.125);
    double numbers[16];
    lay_out(engine, (const double[4][4]){{1.1, 0, 0, at.x}, {0, 1.1, 0, at.y}, {0, 0, 1.1, at.z}, {0, 0, 0, 1}},
            numbers);
    ASSERT_CALL(renderer, bolo_set_object_matrices(renderer, &id, 1, numbers));
}

// Frees both.
static void assert_same_picture(bolo_renderer *renderer, bolo_renderer *reference)
{
    const bolo_frame *frame = render_frame(renderer), *expected = render_frame(reference);
    int covered = 0;
    for (int i = 0; i < frame->width * frame->height; i++) {
        ck_assert_uint_eq(frame->ids[i], expected->ids[i]);
        ck_assert_float_eq_tol(frame->temperature[i], expected->temperature[i], 0.01F);
        covered += frame->ids[i] != 0;
    }
    ck_assert_int_gt(covered, 300);
    bolo_destroy(renderer);
    bolo_destroy(reference);
}

START_TEST(every_engines_matrices_give_the_same_picture)
{
    const Engine *engine = &ENGINES[_i];
    bolo_renderer *reference = renderer_from(SCENE), *renderer = renderer_from("[camera]\nwidth = 96\nheight = 64\n");
    if (engine->has_no_far_plane)
        set_key(reference, "camera.far", "1e9");
    add_ramp(reference, &OWN);

    set_key(renderer, "matrices.layout", "%s", engine->layout);
    set_key(renderer, "matrices.world", "%s", engine->world);
    set_key(renderer, "matrices.view_forward", "%s", engine->view_forward);
    set_key(renderer, "matrices.clip_y", "%s", engine->clip_y);
    set_key(renderer, "matrices.clip_depth", "%s", engine->clip_depth);
    set_camera(renderer, engine);
    add_ramp(renderer, engine);
    assert_same_picture(renderer, reference);
}

START_TEST(a_file_may_state_its_conventions_last)
{
    // XMMatrixOrthographicOffCenterLH(-1, 3, -2, 2, 1, 5) from 5 m south, and glOrtho of the same.
    assert_same_picture(
        renderer_from("[object a]\nmodel = sphere\nmatrix = 2 0 0 1  0 0 2 0.5  0 2 0 0  0 0 0 1\n[camera]\n"
                      "view_matrix = 1 0 0 0  0 1 0 0  0 0 1 5  0 0 0 1\nwidth = 64\nheight = 64\n"
                      "projection_matrix = 0.5 0 0 -0.5  0 0.5 0 0  0 0 0.25 -0.25  0 0 0 1\n"
                      "[matrices]\nlayout = rows\nworld = y_up_left\nview_forward = z\nclip_depth = 0..1\n"),
        renderer_from(
            "[object a]\nmodel = sphere\nscale = 2\nposition = 1 0 0.5\n[camera]\nposition = 0 -5 0\n"
            "width = 64\nheight = 64\nprojection_matrix = 0.5 0 0 0  0 0.5 0 0  0 0 -0.5 0  -0.5 0 -1.5 1\n"));
}

START_TEST(a_matrix_of_another_convention_names_the_key)
{
    bolo_renderer *renderer = bolo_create();
    set_key(renderer, "camera.projection_matrix", "1 0 0 0  0 1 0 0  0 0 1.1 1  0 0 -1.1 0");
    ck_assert_int_eq(bolo_render(renderer, NULL, NULL), BOLO_ERROR_INPUT);
    ASSERT_CONTAINS(bolo_error_message(renderer), "matrices.view_forward");
    set_key(renderer, "matrices.layout", "rows");
    ck_assert_int_eq(bolo_set(renderer, "camera.view_matrix", "1 0 0 0  0 1 0 0  0 0 1 0  0 0 -5 1"), BOLO_ERROR_INPUT);
    ASSERT_CONTAINS(bolo_error_message(renderer), "matrices.layout = columns");
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_engines_matrices_give_the_same_picture, 0, (int)COUNT_OF(ENGINES));
    tcase_add_test(tests, a_file_may_state_its_conventions_last);
    tcase_add_test(tests, a_matrix_of_another_convention_names_the_key);
}
