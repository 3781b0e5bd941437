// The portable functions against libm's, in long double where the argument's conversion would cost precision.
#include "base/maths.h"

#include "base/hash.h"
#include "support/support.h"

#include <float.h>

static const long double RADIANS = 3.14159265358979323846264338327950288L / 180;

static void assert_ulps(double got, long double want, double ulps)
{
    ck_assert_msg(fabsl(got - want) <= ulps * DBL_EPSILON * fabsl(want), "%a, not %La", got, want);
}

START_TEST(sine_and_cosine_match_libm)
{
    for (int i = 0; i < 3000; i++) {
        double degrees = i % 2 ? random_between(-400, 400) : random_between(-1e9, 1e9);
        long double radians = fmod(degrees, 360) * RADIANS;
        ck_assert_ldouble_eq_tol(sin_degrees(degrees), sinl(radians), 2 * DBL_EPSILON);
        ck_assert_ldouble_eq_tol(cos_degrees(degrees), cosl(radians), 2 * DBL_EPSILON);
    }
    assert_ulps(sin_degrees(1e-200), 1e-200 * RADIANS, 2);
    ck_assert_double_nan(sin_degrees(INFINITY));
}
END_TEST

START_TEST(quarter_turns_are_exact)
{
    const double sines[] = {0, 1, 0, -1};
    for (int quarters = -9; quarters <= 9; quarters++) {
        ck_assert_double_eq(sin_degrees(90 * quarters), sines[quarters & 3]);
        ck_assert_double_eq(cos_degrees(90 * quarters), sines[(quarters + 1) & 3]);
    }
    ck_assert_double_eq(atan2_degrees(0, 0), 0);
    ck_assert_double_eq(atan2_degrees(3, 0), 90);
    ck_assert_double_eq(atan2_degrees(0, -3), 180);
    ck_assert_double_eq(atan2_degrees(-3, 0), -90);
}
END_TEST

START_TEST(arc_tangent_matches_libm)
{
    for (int i = 0; i < 3000; i++) {
        double x = random_between(-1, 1), y = random_between(-1, 1) * pow(10, random_between(-6, 6));
        assert_ulps(atan2_degrees(y, x), atan2l(y, x) / RADIANS, 4);
    }
}
END_TEST

START_TEST(exponentials_match_libm)
{
    for (int i = 0; i < 3000; i++) {
        double x = i % 2 ? random_between(-699, 709) : random_between(-1, 1), positive = exp(x) * 0.9;
        assert_ulps(portable_exp(x), expl(x), 2);
        assert_ulps(portable_log(positive), logl(positive), 3);
        double base = random_between(0.001, 10), exponent = random_between(-3, 3);
        assert_ulps(portable_pow(base, exponent), powl(base, exponent), 3 + 3 * fabs(exponent * log(base)));
    }
}
END_TEST

START_TEST(exponentials_have_their_limits)
{
    ck_assert_double_eq(portable_exp(0), 1);
    ck_assert_double_eq(portable_exp(-INFINITY), 0);
    ck_assert_double_infinite(portable_exp(1000));
    ck_assert_double_nan(portable_exp(NAN));
    ck_assert_double_eq(portable_log(1), 0);
    assert_ulps(portable_log(0x1p-1074), logl(0x1p-1074L), 2);
    ck_assert_double_eq(portable_pow(0, 2.4), 0);
    ck_assert_double_eq(portable_pow(1, 2.4), 1);
    ck_assert_double_eq(clamp_double(NAN, 2, 3), 2);
}
END_TEST

// SplitMix64 seeded with 0 starts with this number.
START_TEST(hashes_see_every_byte_and_the_length)
{
    ck_assert_uint_eq(hash_mix(0x9e3779b97f4a7c15U), 0xe220a8397b1dcdafU);
    ck_assert_double_lt(hash_to_unit(UINT64_MAX), 1);
    unsigned char bytes[21] = {0};
    uint64_t zeros = hash_bytes(0, bytes, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++) {
        ck_assert_uint_ne(hash_bytes(0, bytes, i), zeros);
        bytes[i] = 1;
        ck_assert_uint_ne(hash_bytes(0, bytes, sizeof bytes), zeros);
        bytes[i] = 0;
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sine_and_cosine_match_libm);
    tcase_add_test(tests, quarter_turns_are_exact);
    tcase_add_test(tests, arc_tangent_matches_libm);
    tcase_add_test(tests, exponentials_match_libm);
    tcase_add_test(tests, exponentials_have_their_limits);
    tcase_add_test(tests, hashes_see_every_byte_and_the_length);
}
