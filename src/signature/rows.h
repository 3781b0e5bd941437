// Sets windows in rows on the walls of a building that show none.
#pragma once

#include "signature/panes.h"
#include "signature/roofs.h"

// Metres, as is usual.
#define BAY 3.0

// Walls that face one way are told apart by their depth, as a wing's is from the main block's.
enum { DEPTHS = 16, WALL_COUNT = 4 * DEPTHS, ROW_SLOTS = 4096 };

// As zeros with the first three set, there are none.
typedef struct Rows {
    const Specimen *specimen;
    const Patches *patches;
    const Roofs *roofs;
    uint64_t walls;              // a bit for each that has them
    double coarseness;           // how many times their usual size they are
    uint16_t samples[ROW_SLOTS]; // on each window, by a hash of its place
} Rows;

void rows_set(Rows *rows, uint64_t walls);

// From 0 to 3. The first and the last face along x.
int side_of(const Specimen *specimen, const Locus *locus);

int wall_of(const Rows *rows, const Locus *locus);
bool has_rows(const Rows *rows, const Locus *locus);

// A frame in which its windows are rectangles: metres on a wall with rows, and u and v on any other.
Vec3 place_on_wall(const Rows *rows, const Locus *locus);

// The one that a locus on a wall with rows is in. It may hold nothing.
Extent row_window_at(const Rows *rows, const Locus *locus);

// m², about.
static inline double area_of_walls(const Specimen *specimen)
{
    return 2 * (specimen->size.x + specimen->size.y) * specimen->size.z;
}
