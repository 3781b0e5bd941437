// Vectors and matrices in double precision, for work that is done once for each frame, object or file.
#pragma once

#include "base/maths.h"

#include <stdbool.h>

typedef struct Vec3 {
    double x, y, z;
} Vec3;

// Acts on column vectors.
typedef struct Mat3 {
    Vec3 row[3];
} Mat3;

typedef struct Affine {
    Mat3 linear;
    Vec3 offset;
} Affine;

#define MAT3_IDENTITY ((Mat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

static inline Vec3 vec3_from_floats(const float xyz[3])
{
    return (Vec3){xyz[0], xyz[1], xyz[2]};
}

static inline void vec3_to_floats(Vec3 v, float xyz[3])
{
    xyz[0] = (float)v.x;
    xyz[1] = (float)v.y;
    xyz[2] = (float)v.z;
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_mul(Vec3 a, Vec3 b)
{
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline Vec3 vec3_scale(Vec3 v, double k)
{
    return (Vec3){v.x * k, v.y * k, v.z * k};
}

static inline Vec3 vec3_along(Vec3 from, Vec3 direction, double distance)
{
    return vec3_add(from, vec3_scale(direction, distance));
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b)
{
    return (Vec3){min_double(a.x, b.x), min_double(a.y, b.y), min_double(a.z, b.z)};
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b)
{
    return (Vec3){max_double(a.x, b.x), max_double(a.y, b.y), max_double(a.z, b.z)};
}

static inline Vec3 vec3_abs(Vec3 v)
{
    return (Vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline bool vec3_equal(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Out of the side on which the corners run counter-clockwise, and as long as twice the area.
static inline Vec3 triangle_area_vector(Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

static inline double vec3_length(Vec3 v)
{
    return sqrt(vec3_dot(v, v));
}

// The zero vector stays zero.
static inline Vec3 vec3_normalize(Vec3 v)
{
    double length = vec3_length(v);
    return length > 0 ? (Vec3){v.x / length, v.y / length, v.z / length} : v;
}

static inline bool vec3_is_finite(Vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline Vec3 mat3_apply(const Mat3 *m, Vec3 v)
{
    return (Vec3){vec3_dot(m->row[0], v), vec3_dot(m->row[1], v), vec3_dot(m->row[2], v)};
}

static inline Mat3 mat3_transpose(const Mat3 *m)
{
    const Vec3 *r = m->row;
    return (Mat3){{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
}

// `b` acts first.
static inline Mat3 mat3_mul(const Mat3 *a, const Mat3 *b)
{
    Mat3 columns = mat3_transpose(b);
    return (Mat3){{mat3_apply(&columns, a->row[0]), mat3_apply(&columns, a->row[1]), mat3_apply(&columns, a->row[2])}};
}

// m times the diagonal matrix of `scale`.
static inline Mat3 mat3_scale_columns(const Mat3 *m, Vec3 scale)
{
    return (Mat3){{vec3_mul(m->row[0], scale), vec3_mul(m->row[1], scale), vec3_mul(m->row[2], scale)}};
}

static inline double mat3_determinant(const Mat3 *m)
{
    return vec3_dot(m->row[0], vec3_cross(m->row[1], m->row[2]));
}

static inline Vec3 affine_apply(const Affine *a, Vec3 point)
{
    return vec3_add(mat3_apply(&a->linear, point), a->offset);
}

// `b` acts first.
static inline Affine affine_mul(const Affine *a, const Affine *b)
{
    return (Affine){mat3_mul(&a->linear, &b->linear), affine_apply(a, b->offset)};
}

// The matrix for normals. `m` must be invertible, here and below.
static inline Mat3 mat3_inverse_transpose(const Mat3 *m)
{
    double k = 1 / mat3_determinant(m);
    const Vec3 *r = m->row;
    return (Mat3){{vec3_scale(vec3_cross(r[1], r[2]), k), vec3_scale(vec3_cross(r[2], r[0]), k),
                   vec3_scale(vec3_cross(r[0], r[1]), k)}};
}

static inline Mat3 mat3_inverse(const Mat3 *m)
{
    Mat3 transposed = mat3_inverse_transpose(m);
    return mat3_transpose(&transposed);
}

static inline Affine affine_inverse(const Affine *a)
{
    Mat3 linear = mat3_inverse(&a->linear);
    return (Affine){linear, vec3_scale(mat3_apply(&linear, a->offset), -1)};
}

Mat3 mat3_from_axis_angle(Vec3 unit_axis, double degrees);

// Roll, pitch and yaw in degrees: about the fixed x, y and z axes in turn.
Mat3 mat3_from_euler(Vec3 degrees);

// x, y, z, w of any length. False if it is zero or not finite.
bool mat3_from_quaternion(const double quaternion[4], Mat3 *rotation);

// The way back, with w not negative.
void mat3_to_quaternion(const Mat3 *rotation, double quaternion[4]);

// From a 4x4 matrix stored column by column. False unless it is finite, affine and invertible.
bool affine_from_columns(const double columns[16], Affine *affine);
