#include "asset/shapes.h"
#include "support/models.h"

static Model *create(const char *name)
{
    Report report = {0};
    Model *model = shape_create(name, &report);
    ASSERT_OK(model, report);
    return model;
}

// The cylinder is a prism on a regular 64-gon, whose area is 32 r² sin(5.625°), and the cone a pyramid on it.
static const struct {
    const char *name;
    double height, volume, area, tolerance;
} SOLIDS[] = {{"box", 1, 1, 6, 1e-9},
              {"sphere", 1, PI / 6, PI, 0.005},
              {"cylinder", 1, 0.7841371, 4.7086054, 1e-6},
              {"capsule", 2, PI / 6 + PI / 4, 2 * PI, 0.005},
              {"cone", 1, 0.7841371 / 3, PI *(0.25 + 0.5 * 1.118034), 0.002}};

START_TEST(solids_are_one_metre_across_and_face_outwards)
{
    Model *model = create(SOLIDS[_i].name);
    ASSERT_NEAR_VEC3(model->low, -0.5, -0.5, -SOLIDS[_i].height / 2, 0);
    ASSERT_NEAR_VEC3(model->high, 0.5, 0.5, SOLIDS[_i].height / 2, 0);
    ck_assert_double_eq_tol(model_volume(model) / SOLIDS[_i].volume, 1, SOLIDS[_i].tolerance);
    ck_assert_double_eq_tol(model_area(model) / SOLIDS[_i].area, 1, SOLIDS[_i].tolerance);
    for (size_t i = 0; i < model->mesh.triangle_count; i++) {
        Vec3 face = mesh_face_normal(&model->mesh, i);
        for (int k = 0; k < 3; k++)
            ck_assert_double_gt(vec3_dot(face, vec3_from_floats(corner_vertex(model, i, k)->normal)), 0.99);
    }
    ck_assert_int_eq(model->up, AXIS_Z);
    ck_assert_uint_eq(model->materials->specs.count, 1);
    ck_assert_str_eq(model->materials->specs.items[0].name, "");
    shared_release(model);
}

START_TEST(solids_are_watertight)
{
    Model *model = create(SOLIDS[_i].name);
    Report report = {0};
    size_t count = model->mesh.vertex_count;
    uint32_t *place = mesh_weld_positions(&model->mesh, &report);
    uint8_t *edges = memory_alloc(count, count, &report);
    const Triangle *triangles = model->mesh.triangles;
    for (size_t i = 0; i < 3 * model->mesh.triangle_count; i++)
        edges[place[triangles[i / 3].corner[i % 3]] * count + place[triangles[i / 3].corner[(i + 1) % 3]]]++;
    size_t unmatched = 0;
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            unmatched += edges[a * count + b] > 1 || edges[a * count + b] != edges[b * count + a];
    ck_assert_uint_eq(unmatched, 0);
    memory_free(edges);
    memory_free(place);
    shared_release(model);
}

START_TEST(the_sphere_has_true_normals_and_its_texture_upright)
{
    Model *model = create("sphere");
    for (const Vertex *vertex = model->mesh.vertices; vertex < model->mesh.vertices + model->mesh.vertex_count;
         vertex++) {
        Vec3 p = vec3_from_floats(vertex->position);
        ASSERT_NEAR_VEC3(vec3_from_floats(vertex->normal), 2 * p.x, 2 * p.y, 2 * p.z, 1e-6);
        ck_assert_double_eq_tol(2 * p.z, cos(PI * vertex->v), 1e-6);
    }
    shared_release(model);
}

START_TEST(the_plane_faces_up_with_its_texture_north_up)
{
    Model *model = create("plane");
    ck_assert_double_eq(model_area(model), 1);
    ASSERT_NEAR_VEC3(mesh_face_normal(&model->mesh, 0), 0, 0, 1, 0);
    for (size_t i = 0; i < model->mesh.vertex_count; i++) {
        const Vertex *vertex = &model->mesh.vertices[i];
        ASSERT_NEAR_VEC3(vec3_from_floats(vertex->position), vertex->u - 0.5, 0.5 - vertex->v, 0, 0);
    }
    shared_release(model);
}

START_TEST(other_names_are_refused)
{
    Report report = {0};
    ck_assert(is_shape_name("cylinder") && !is_shape_name("torus"));
    ck_assert_ptr_null(shape_create("torus", &report));
    ASSERT_CONTAINS(report.message, "torus");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, solids_are_one_metre_across_and_face_outwards, 0, COUNT_OF(SOLIDS));
    tcase_add_loop_test(tests, solids_are_watertight, 0, COUNT_OF(SOLIDS));
    tcase_add_test(tests, the_sphere_has_true_normals_and_its_texture_upright);
    tcase_add_test(tests, the_plane_faces_up_with_its_texture_north_up);
    tcase_add_test(tests, other_names_are_refused);
}
