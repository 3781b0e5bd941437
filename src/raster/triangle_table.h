// The triangles that a batch of points lies on, as interpolate_kernel.h sets them up: a row for each.
#pragma once

#include "base/memory.h"

#include <stdint.h>

// Points are interpolated, filtered and shaded so many at a time.
enum { BATCH_POINTS = 1024 };

// Where each of a triangle's values starts. A span is an attribute at the first corner, and its changes from there to
// the other two; one of vectors has three values for each.
typedef enum Column {
    // Each of these three, as a dot product with (x, y, 1), is linear across the screen. The second and third corners'
    // shares of a pixel are their ratios to the whole: Möller and Trumbore's solution (1997), for all the eye's rays.
    COLUMN_SECOND = 0,
    COLUMN_THIRD = 3,
    COLUMN_WHOLE = 6,
    // Spans:
    COLUMN_U = 9,
    COLUMN_V = 12,
    COLUMN_SHADE = 15,
    COLUMN_NORMAL = 18,
    COLUMN_POSITION = 27,
    COLUMN_REST_POSITION = 36,
    COLUMN_FACE_NORMAL = 45, // one vector
    COLUMN_HEATS = 48,       // each corner's, as its mesh has them
    COLUMN_COUNT = 51,
} Column;

enum { COLUMN_LENGTH = BATCH_POINTS + 16 }; // a vector is read and stored whole

typedef struct TriangleTable {
    _Alignas(CACHE_LINE) float columns[COLUMN_COUNT][COLUMN_LENGTH];
    int32_t numbers[COLUMN_LENGTH];     // which may carry BACK_FACE
    uint32_t corners[3][COLUMN_LENGTH]; // where their vertices lie, in units of ADDRESS_UNIT bytes
    int count;
    // Each lane of a vector of pixels finds its triangle `rank` rows on from the vector's first.
    uint32_t firsts[BATCH_POINTS];
    _Alignas(CACHE_LINE) int32_t ranks[BATCH_POINTS];
} TriangleTable;
