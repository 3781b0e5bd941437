#include "base/linear.h"

Mat3 mat3_from_axis_angle(Vec3 unit_axis, double degrees)
{
    double c = cos_degrees(degrees);
    Vec3 s = vec3_scale(unit_axis, sin_degrees(degrees));
    Vec3 along = vec3_scale(unit_axis, 1 - c);
    return (Mat3){{vec3_add(vec3_scale(along, unit_axis.x), (Vec3){c, -s.z, s.y}),
                   vec3_add(vec3_scale(along, unit_axis.y), (Vec3){s.z, c, -s.x}),
                   vec3_add(vec3_scale(along, unit_axis.z), (Vec3){-s.y, s.x, c})}};
}

Mat3 mat3_from_euler(Vec3 degrees)
{
    Mat3 roll = mat3_from_axis_angle((Vec3){1, 0, 0}, degrees.x);
    Mat3 pitch = mat3_from_axis_angle((Vec3){0, 1, 0}, degrees.y);
    Mat3 yaw = mat3_from_axis_angle((Vec3){0, 0, 1}, degrees.z);
    Mat3 tilt = mat3_mul(&pitch, &roll);
    return mat3_mul(&yaw, &tilt);
}

bool mat3_from_quaternion(const double quaternion[4], Mat3 *rotation)
{
    double x = quaternion[0], y = quaternion[1], z = quaternion[2], w = quaternion[3];
    double norm = x * x + y * y + z * z + w * w;
    if (!isnormal(norm))
        return false;
    double k = 2 / norm;
    *rotation = (Mat3){{{1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)},
                        {k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w)},
                        {k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y)}}};
    return true;
}

void mat3_to_quaternion(const Mat3 *rotation, double quaternion[4])
{
    const Vec3 x = rotation->row[0], y = rotation->row[1], z = rotation->row[2];
    // Each row is a multiple of the quaternion. That with the largest diagonal is the most precise.
    const double multiples[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, z.y - y.z},
                                    {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, x.z - z.x},
                                    {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, y.x - x.y},
                                    {z.y - y.z, x.z - z.x, y.x - x.y, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = multiples[i][i] > multiples[best][best] ? i : best;
    const double *q = multiples[best];
    const double length = copysign(sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]), q[3] + 0.0);
    for (int i = 0; i < 4; i++)
        quaternion[i] = q[i] / length + 0.0; // never -0
}

bool affine_from_columns(const double columns[16], Affine *affine)
{
    const double *c = columns;
    Affine read = {{{{c[0], c[4], c[8]}, {c[1], c[5], c[9]}, {c[2], c[6], c[10]}}}, {c[12], c[13], c[14]}};
    bool is_affine = c[3] == 0 && c[7] == 0 && c[11] == 0 && fabs(c[15] - 1) < 1e-6;
    if (!is_affine || !isnormal(mat3_determinant(&read.linear)) || !vec3_is_finite(read.offset))
        return false;
    *affine = read;
    return true;
}
