// For each tile of a view, the clusters that may show in it.
//
// Workers fill the bins side by side and never allocate: they take slices of shared arrays, and when those run out
// the caller grows them and bins again.
#pragma once

#include "asset/model.h"
#include "raster/view.h"

enum { MAX_TILE_SIZE = 128, SLICE_LENGTH = 64 };

// One model in one place.
typedef struct DrawCall {
    float to_screen[3][4];
    const Model *model;
    const Material *materials; // read for `two_sided` and the cut-out alone
    uint32_t order;            // equal depths go to the lower one
} DrawCall;

typedef struct BinEntry {
    uint32_t next; // in the same tile and from the same worker; 0 ends the list
    uint32_t draw, cluster;
    float distance, middle;           // to the cluster's nearest point, and to its centre
    uint8_t left, top, right, bottom; // its pixels within the tile
} BinEntry;

typedef struct BinList {
    uint32_t first, count;
} BinList;

// The unused part of a worker's latest slice.
typedef struct Slice {
    uint32_t next, end;
} Slice;

typedef struct BinWorker {
    _Alignas(CACHE_LINE) Slice draws;
    Slice entries;
    BinList *lists; // one for each tile
} BinWorker;

typedef struct Bins {
    View view;
    int tile_size, columns, rows;
    ARRAY(DrawCall) draws;
    ARRAY(BinEntry) entries;
    ARRAY(BinWorker) workers;
    ARRAY(BinList) lists;
    atomic_size_t draws_taken, entries_taken; // these pass the capacities when the arrays run out
} Bins;

// Adds what `context` holds as item number `index` to the bins, with bin_draw.
typedef void BinJob(void *context, size_t index, Bins *bins, BinWorker *worker);

// Empties the bins and runs `job_count` jobs on all threads. `tile_size` is a power of two.
bool bins_fill(Bins *bins, const View *view, int tile_size, int threads, size_t job_count, BinJob *job, void *context,
               Report *report);
void bins_free(Bins *bins);
void bins_validate(const Bins *bins);

// Takes the draws out of the bins whose order has `mark` in `marks`.
void bins_remove_draws(Bins *bins, const uint8_t *marks, uint8_t mark);

// The largest tiles that still leave each thread many.
int bins_choose_tile_size(const View *view, int threads);

static inline size_t bins_tile_count(const Bins *bins)
{
    return (size_t)bins->columns * (size_t)bins->rows;
}

// Of a whole tile.
static inline size_t bins_tile_samples(const Bins *bins)
{
    return (size_t)bins->tile_size * (size_t)bins->tile_size * (size_t)bins->view.samples;
}

// A tile's part of the image.
static inline Rect bins_tile_window(const Bins *bins, size_t tile)
{
    int size = bins->tile_size, left = (int)tile % bins->columns * size, top = (int)tile / bins->columns * size;
    return (Rect){left, top, min_int(left + size, bins->view.width), min_int(top + size, bins->view.height)};
}

// The number of entries in the fullest tile.
size_t bins_most_entries(const Bins *bins);

// The index of an unused item, which is past the capacity if the array has run out.
static inline size_t slice_take(Slice *slice, atomic_size_t *taken)
{
    if (slice->next == slice->end) {
        slice->next = (uint32_t)atomic_fetch_add_explicit(taken, SLICE_LENGTH, memory_order_relaxed);
        slice->end = slice->next + SLICE_LENGTH;
    }
    return slice->next++;
}
