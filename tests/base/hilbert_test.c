#include "base/hilbert.h"
#include "support/support.h"

#include <stdlib.h>

typedef struct Trail {
    int visits[32][32];
    int count, jumps, column, row;
    bool skips_first_quarter;
} Trail;

static bool follow(void *context, int column, int row, int side)
{
    Trail *trail = context;
    if (side == 1) {
        trail->visits[row][column]++;
        trail->jumps += trail->count++ && abs(column - trail->column) + abs(row - trail->row) != 1;
        trail->column = column;
        trail->row = row;
    }
    return !(trail->skips_first_quarter && side == 16 && column == 0 && row == 0);
}

START_TEST(every_step_goes_to_a_neighbour)
{
    Trail trail = {0};
    hilbert_walk(32, 32, follow, &trail);
    ck_assert_int_eq(trail.count, 1024);
    ck_assert_int_eq(trail.jumps, 0);
}

START_TEST(wanted_cells_are_visited_once_and_no_others)
{
    Trail trail = {.skips_first_quarter = true};
    hilbert_walk(27, 19, follow, &trail);
    for (int row = 0; row < 32; row++)
        for (int column = 0; column < 32; column++)
            ck_assert_int_eq(trail.visits[row][column], column < 27 && row < 19 && (column >= 16 || row >= 16));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_step_goes_to_a_neighbour);
    tcase_add_test(tests, wanted_cells_are_visited_once_and_no_others);
}
