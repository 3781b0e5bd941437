#include "base/noise.h"
#include "support/support.h"

#include <math.h>

START_TEST(noise_is_bounded_centred_and_continuous)
{
    enum { COUNT = 20000 };
    double sum = 0, squares = 0, largest = 0, largest_step = 0;
    for (int i = 0; i < COUNT; i++) {
        double x = random_between(-500, 500), y = random_between(-500, 500), value = noise_value(7, x, y);
        sum += value / COUNT;
        squares += value * value / COUNT;
        largest = fmax(largest, fabs(value));
        // Across the lattice's lines.
        largest_step = fmax(largest_step, fabs(noise_value(7, rint(x) - 1e-6, y) - noise_value(7, rint(x), y)));
        largest_step = fmax(largest_step, fabs(noise_value(7, x, rint(y) - 1e-6) - noise_value(7, x, rint(y))));
    }
    ck_assert_double_eq_tol(sum, 0, 0.01);
    ck_assert_double_eq_tol(sqrt(squares), 0.3, 0.05);
    ck_assert_double_le(largest, 1);
    ck_assert_double_lt(largest_step, 1e-5);
    ck_assert_double_ne(noise_value(7, 0, 0), noise_value(8, 0, 0));
}

START_TEST(tiled_noise_repeats)
{
    for (int i = 0; i < 100; i++) {
        double x = random_between(0, 8), y = random_between(0, 8);
        ck_assert_double_eq_tol(noise_tiled(3, x - 8, y + 16, 8), noise_tiled(3, x, y, 8), 1e-12);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, noise_is_bounded_centred_and_continuous);
    tcase_add_test(tests, tiled_noise_repeats);
}
