// One worker's visibility buffer: for each sample of a tile, the nearest triangle and its depth.
#pragma once

#include "raster/bins.h"
#include "raster/clip.h"

enum {
    CELL_SIZE = 16, // the pixels a side that share one coarse depth
    CELLS = MAX_TILE_SIZE / CELL_SIZE,
    NO_SURFACE = 0,
    MAX_PATCH_VERTICES = 96,
    MAX_PATCH_TRIANGLES = 128,
};

// In a sample's triangle number: it is seen from behind.
#define BACK_FACE INT32_MIN

// The triangles of one draw that have one material.
typedef struct Surface {
    const Draw *draw;
    const Material *material;
    float eye[3];  // in the mesh's space; for an orthographic view, the unit direction that it looks in
    bool mirrored; // so that its front faces run clockwise on the screen
} Surface;

typedef struct Tile {
    const View *view;
    int left, top, width, height; // its part of the image
    int size;                     // a whole tile's side
    // Each holds a plane of size * size values for each sample, block by block: see tile_offset.
    float *nearness;
    int32_t *surface; // an index into `surfaces`, or NO_SURFACE
    int32_t *triangle;
    float cell_floor[CELLS][CELLS]; // no sample of the cell is farther than this
    // Of the patch being drawn. Lanes past its last triangle read what earlier ones left, which is harmless.
    ScreenVertex vertices[MAX_PATCH_VERTICES];
    ARRAY(Surface) surfaces;
    ARRAY(uint32_t) surface_slots; // a hash table over `surfaces`
    ARRAY(uint64_t) queue;         // its bin entries' indices, nearest first, under their sort keys
    ARRAY(float) planes;
} Tile;

// Makes room for any tile of `bins`, none of which has more than `most_entries`.
bool tile_reserve(Tile *tile, const Bins *bins, size_t most_entries, Report *report);
void tile_free(Tile *tile);

// Moves to tile number `index` and queues its bin entries. The planes are left as they were.
void tile_begin(Tile *tile, const Bins *bins, size_t index);

// The surface's index, which is added if it is new.
int32_t tile_find_surface(Tile *tile, const Draw *draw, uint32_t material);

// Where sample number `sample` of the tile's first pixel lies, in subpixels from the image's centre.
static inline void tile_sample_origin(const Tile *tile, int sample, int32_t origin[2])
{
    static const int32_t SIXTEENTHS[MAX_SAMPLES][2] = {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}}; // Direct3D's pattern
    int32_t step = tile->view->samples > 1 ? SUBPIXELS / 16 : 0;
    origin[0] = (2 * tile->left + 1 - tile->view->width) * (SUBPIXELS / 2) + SIXTEENTHS[sample][0] * step;
    origin[1] = (2 * tile->top + 1 - tile->view->height) * (SUBPIXELS / 2) + SIXTEENTHS[sample][1] * step;
}
