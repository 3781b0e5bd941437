// One worker's visibility buffer: for each sample of a tile, the nearest triangle and its depth.
#pragma once

#include "raster/bins.h"
#include "raster/clip.h"
#include "raster/leeway.h"
#include "raster/triangle_table.h"

enum {
    CELL_SIZE = 16, // the pixels a side that share one coarse depth
    CELLS = MAX_TILE_SIZE / CELL_SIZE,
    MAX_PATCH_VERTICES = 128,
    MAX_PATCH_TRIANGLES = 192,
    TRIANGLES_WORTH_DRAWING = 48,
    TRIANGLE_QUEUE_LENGTH = TRIANGLES_WORTH_DRAWING + MAX_PATCH_TRIANGLES + 16, // a vector is stored whole
};

// The surfaces that every tile has, before those of models.
enum { NO_SURFACE, GROUND_SURFACE, WATER_SURFACE, FIRST_MESH_SURFACE };

// Draw orders of the landscape, which come after all objects'.
enum { GROUND_ORDER = 1 << 24, WATER_ORDER, TUFTS_ORDER, TREES_ORDER = 1 << 25 };

// In a sample's triangle number: it is seen from behind.
#define BACK_FACE INT32_MIN

// The triangles of one draw that have one material.
typedef struct Surface {
    DrawCall draw;
    const Material *material;
} Surface;

// Small triangles that wait to be drawn. Collecting them fills whole vectors however few each patch has.
typedef struct TriangleQueue {
    _Alignas(CACHE_LINE) int32_t corner[3][TRIANGLE_QUEUE_LENGTH]; // see small_triangles_kernel.h
    float nearness[3][TRIANGLE_QUEUE_LENGTH];
    int32_t number[TRIANGLE_QUEUE_LENGTH], surface[TRIANGLE_QUEUE_LENGTH];
    int count;
} TriangleQueue;

// Covered samples of one surface that may still be cut out or peeled off.
typedef struct SampleQueue {
    _Alignas(CACHE_LINE) int32_t offset[BATCH_POINTS];
    int32_t triangle[BATCH_POINTS];
    float nearness[BATCH_POINTS];
    int count;
} SampleQueue;

typedef struct Tile {
    const View *view;
    int left, top, width, height; // its part of the image
    int size;                     // a whole tile's side
    bool depth_only;              // for a shadow map: no surfaces or triangles, and both sides of everything
    Leeway *leeway;               // NULL but for an envelope
    bool out_of_surfaces;         // some were dropped, so the frame must be drawn again with more room
    // Each holds a plane of size * size values for each sample, block by block: see tile_offset.
    float *nearness;
    int32_t *surface; // an index into `surfaces`, or NO_SURFACE
    int32_t *triangle;
    float cell_floor[CELLS][CELLS]; // no sample of the cell is farther than this
    TriangleQueue triangles;
    SampleQueue samples;
    TriangleTable table; // for cut-outs, and then for shading
    ARRAY(Surface) surfaces;
    size_t spare_surfaces;         // the room there is beyond one for each bin entry
    ARRAY(uint32_t) surface_slots; // a hash table over `surfaces`
    ARRAY(uint64_t) queue;         // its bin entries' indices, nearest first, under their sort keys
    ARRAY(float) planes;
} Tile;

// Makes room for any tile of `bins`, with up to `most_entries` bin entries and `most_surfaces` surfaces.
bool tile_reserve(Tile *tile, const Bins *bins, size_t most_entries, size_t most_surfaces, Report *report);
void tile_free(Tile *tile);

// Moves to tile number `index` and queues its bin entries. The planes are left as they were.
void tile_begin(Tile *tile, const Bins *bins, size_t index);

// Moves to any window of any view, with nothing queued. `size` is a tile size that there is room for.
void tile_begin_unbinned(Tile *tile, const View *view, int size, Rect window);

// The index of the surface with this draw's order and this material, which is added if it is new.
int32_t tile_find_surface(Tile *tile, const DrawCall *draw, uint32_t material);

// Direct3D's pattern for four samples, from the pixel's centre.
static const int32_t SAMPLE_SIXTEENTHS[MAX_SAMPLES][2] = {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}};

static inline Rect tile_window(const Tile *tile)
{
    return (Rect){tile->left, tile->top, tile->left + tile->width, tile->top + tile->height};
}
