#include "base/linear.h"

#include "support/support.h"

#define ASSERT_NEAR(a, ...) ck_assert_double_lt(vec3_length(vec3_sub(a, __VA_ARGS__)), 1e-12)

static Vec3 random_vector(void)
{
    double x = random_between(-1, 1), y = random_between(-1, 1), z = random_between(-1, 1);
    return (Vec3){x, y, z};
}

static Affine random_affine(void)
{
    Mat3 rotation = mat3_from_euler(vec3_scale(random_vector(), 180));
    Vec3 scale = vec3_add(random_vector(), (Vec3){2, -2, 3});
    return (Affine){mat3_scale_columns(&rotation, scale), random_vector()};
}

START_TEST(rotations_are_right_handed_and_roll_comes_first)
{
    Mat3 yaw = mat3_from_euler((Vec3){0, 0, 90}), pitch = mat3_from_euler((Vec3){0, 90, 0});
    ASSERT_NEAR(mat3_apply(&yaw, (Vec3){1, 0, 0}), (Vec3){0, 1, 0});
    ASSERT_NEAR(mat3_apply(&pitch, (Vec3){1, 0, 0}), (Vec3){0, 0, -1});
    Mat3 all = mat3_from_euler((Vec3){90, 90, 90});
    ASSERT_NEAR(mat3_apply(&all, (Vec3){1, 2, 3}), (Vec3){3, 2, -1});
    ASSERT_NEAR(vec3_cross((Vec3){1, 0, 0}, (Vec3){0, 1, 0}), (Vec3){0, 0, 1});
    ASSERT_NEAR(vec3_normalize((Vec3){0}), (Vec3){0});
}
END_TEST

START_TEST(quaternions_of_any_length_agree_with_axis_and_angle)
{
    Mat3 got;
    for (int i = 0; i < 200; i++) {
        Vec3 axis = vec3_normalize(random_vector());
        double half = random_between(-PI, PI), length = random_between(0.01, 100);
        Vec3 v = vec3_scale(axis, length * sin(half));
        ck_assert(mat3_from_quaternion((double[]){v.x, v.y, v.z, length * cos(half)}, &got));
        Mat3 want = mat3_from_axis_angle(axis, half * 360 / PI);
        for (int row = 0; row < 3; row++)
            ASSERT_NEAR(got.row[row], want.row[row]);
    }
    ck_assert(!mat3_from_quaternion((double[]){0, 0, 0, 0}, &got));
    ck_assert(!mat3_from_quaternion((double[]){0, NAN, 0, 1}, &got));
    ck_assert(!mat3_from_quaternion((double[]){0, INFINITY, 0, 1}, &got));
}
END_TEST

START_TEST(maps_compose_invert_and_carry_normals)
{
    for (int i = 0; i < 200; i++) {
        Affine a = random_affine(), b = random_affine(), both = affine_mul(&a, &b), back = affine_inverse(&both);
        Vec3 point = random_vector();
        ASSERT_NEAR(affine_apply(&both, point), affine_apply(&a, affine_apply(&b, point)));
        ASSERT_NEAR(affine_apply(&back, affine_apply(&both, point)), point);
        ck_assert_double_lt(mat3_determinant(&a.linear), 0);

        Mat3 for_normals = mat3_inverse_transpose(&both.linear);
        Vec3 normal = mat3_apply(&for_normals, vec3_cross(point, random_vector()));
        ck_assert_double_eq_tol(vec3_dot(normal, mat3_apply(&both.linear, point)), 0, 1e-12);
    }
}
END_TEST

START_TEST(column_matrices_must_be_finite_affine_and_invertible)
{
    const double good[16] = {0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 3, 0, 10, 20, 30, 1};
    Affine affine;
    ck_assert(affine_from_columns(good, &affine));
    ASSERT_NEAR(affine_apply(&affine, (Vec3){1, 1, 1}), (Vec3){9, 22, 33});

    double bad[16];
    for (int i = 0; i < 32; i++) {
        memcpy(bad, good, sizeof bad);
        bad[i / 2] = i % 2 ? NAN : INFINITY;
        ck_assert(!affine_from_columns(bad, &affine));
    }
    memcpy(bad, good, sizeof bad);
    bad[10] = 0;
    ck_assert(!affine_from_columns(bad, &affine));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rotations_are_right_handed_and_roll_comes_first);
    tcase_add_test(tests, quaternions_of_any_length_agree_with_axis_and_angle);
    tcase_add_test(tests, maps_compose_invert_and_carry_normals);
    tcase_add_test(tests, column_matrices_must_be_finite_affine_and_invertible);
}
