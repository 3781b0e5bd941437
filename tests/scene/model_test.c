// Filling in normals, and cutting meshes into meshlets.
#include "scene/model.h"
#include "support/support.h"

// A grid of `side` by `side` squares over z = height(x, y), without normals, in `materials` stripes.
static Model *grid_model(uint32_t side, uint32_t materials, double (*height)(double x, double y))
{
    Report report = {0};
    Mesh mesh;
    ASSERT_OK(mesh_create(&mesh, (size_t)(side + 1) * (side + 1), (size_t)2 * side * side, &report), report);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        uint32_t x = i % (side + 1), y = i / (side + 1);
        vec3_to_floats((Vec3){x, y, height(x, y)}, mesh.vertices[i].position);
    }
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        uint32_t corner = i / 2 / side * (side + 1) + i / 2 % side, across = corner + side + 2;
        mesh.triangles[i] =
            (Triangle){{corner, i % 2 ? across : corner + 1, i % 2 ? across - 1 : across}, i / 7 % materials};
    }
    MaterialLibrary *library = material_library_create(&report);
    for (uint32_t i = 0; i < materials; i++)
        ASSERT_OK(material_library_add(library, "m", &report), report);
    Model *model = model_create(&mesh, library, (Vec3){0}, AXIS_Z, &report);
    ASSERT_OK(model, report);
    shared_release(library);
    return model;
}

static double gentle_ridge(double x, double y)
{
    (void)y;
    return -0.2 * fabs(x - 1);
}

static double sharp_ridge(double x, double y)
{
    return 5 * gentle_ridge(x, y);
}

static double hills(double x, double y)
{
    return 3 * sin(x / 5) * cos(y / 3);
}

START_TEST(missing_normals_are_smooth_except_across_creases)
{
    Model *model = grid_model(2, 1, _i ? sharp_ridge : gentle_ridge);
    ck_assert_uint_eq(model->mesh.vertex_count, _i ? 12 : 9);
    for (size_t i = 0; i < model->mesh.vertex_count; i++) {
        const Vertex *vertex = &model->mesh.vertices[i];
        double level = _i ? sqrt(0.5) : vertex->position[0] == 1 ? 0 : 0.2 / sqrt(1.04);
        ck_assert_double_eq_tol(fabsf(vertex->normal[0]), level, 1e-6);
        ck_assert_double_eq_tol(vertex->normal[2], sqrt(1 - level * level), 1e-6);
    }
    shared_release(model);
}
END_TEST

static void check_meshlet(const Model *model, const Cluster *cluster, uint32_t index, uint8_t *times_seen)
{
    const Meshlets *meshlets = &model->meshlets;
    const Meshlet *meshlet = &cluster->meshlets[index];
    const float *positions = meshlets->positions.items + (size_t)3 * meshlet->first_vertex;
    for (size_t i = meshlet->first_triangle; i < meshlet->first_triangle + meshlet->triangle_count; i++) {
        const Triangle *triangle = &model->mesh.triangles[meshlets->triangle_numbers.items[i]];
        times_seen[meshlets->triangle_numbers.items[i]]++;
        ck_assert_uint_eq(triangle->material, cluster->material);
        for (int k = 0; k < 9; k++) {
            int axis = k % 3;
            float value = positions[axis * meshlet->vertex_count + meshlets->triangles.items[i].corner[k / 3]];
            ck_assert(value == model->mesh.vertices[triangle->corner[k / 3]].position[axis] &&
                      fabsf(value - cluster->centre[axis][index]) <= cluster->extent[axis][index] &&
                      fabsf(value - cluster->box.centre[axis]) <= cluster->box.extent[axis]);
        }
    }
}

START_TEST(meshlets_hold_each_triangle_once_within_their_bounds)
{
    enum { SIDE = 60 };
    Model *model = grid_model(SIDE, _i ? 3 : 1, hills);
    uint8_t times_seen[2 * SIDE * SIDE] = {0};
    for (size_t i = 0; i < model->meshlets.clusters.count; i++)
        for (uint32_t j = 0; j < model->meshlets.clusters.items[i].meshlet_count; j++)
            check_meshlet(model, &model->meshlets.clusters.items[i], j, times_seen);
    for (size_t i = 0; i < sizeof times_seen; i++)
        ck_assert_uint_eq(times_seen[i], 1);
    shared_release(model);
}
END_TEST

START_TEST(up_and_forward_turn_to_z_and_x)
{
    static const Vec3 AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    Mat3 raise = model_upright((Axis)_i, AXIS_X), turn = model_upright(AXIS_Z, (Axis)_i);
    ck_assert_double_eq(mat3_apply(&raise, AXES[_i]).z, 1);
    ck_assert_double_eq(mat3_determinant(&raise), 1);
    ck_assert_double_eq(mat3_apply(&turn, AXES[_i]).x, AXES[_i].z == 0);
    Mat3 y_up = model_upright(AXIS_Y, AXIS_X);
    Vec3 turned = mat3_apply(&y_up, (Vec3){1, 2, 3});
    ck_assert(turned.x == 1 && turned.y == -3 && turned.z == 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, missing_normals_are_smooth_except_across_creases, 0, 2);
    tcase_add_loop_test(tests, meshlets_hold_each_triangle_once_within_their_bounds, 0, 2);
    tcase_add_loop_test(tests, up_and_forward_turn_to_z_and_x, 0, 6);
}
