// A walk over a square grid along a Hilbert curve, any stretch of which is compact.
#pragma once

#include <stdbool.h>

// Is given the square of `side` cells from (column, row), and returns whether to go on into its quarters.
typedef bool HilbertVisit(void *context, int column, int row, int side);

// Visits the squares that start within `columns` by `rows` cells, down to single cells. Both are at most 2^30.
void hilbert_walk(int columns, int rows, HilbertVisit *visit, void *context);
