#include "raster/tile.h"

#include "base/invariants.h"

#include <string.h>

static size_t slot_count(size_t entries)
{
    return (size_t)4 << (63 - __builtin_clzll(entries | 1));
}

bool tile_reserve(Tile *tile, const Bins *bins, size_t most_entries, size_t most_surfaces, Report *report)
{
    size_t values = bins_tile_samples(bins);
    size_t stride = values + 5 * (size_t)CACHE_LINE; // staggered, so that the planes fall into different cache sets
    if (!ARRAY_RESERVE(tile->planes, 3 * stride, report) || !ARRAY_RESERVE(tile->surfaces, most_surfaces, report) ||
        !ARRAY_RESERVE(tile->surface_slots, slot_count(most_surfaces), report) ||
        !ARRAY_RESERVE(tile->queue, 2 * most_entries, report))
        return false;
    tile->spare_surfaces = most_surfaces - most_entries;
    tile->out_of_surfaces = false;
    tile->nearness = tile->planes.items;
    tile->surface = (int32_t *)(tile->planes.items + stride);
    tile->triangle = (int32_t *)(tile->planes.items + 2 * stride);
    return true;
}

void tile_free(Tile *tile)
{
    ARRAY_FREE(tile->planes);
    ARRAY_FREE(tile->surfaces);
    ARRAY_FREE(tile->surface_slots);
    ARRAY_FREE(tile->queue);
}

static void radix_pass(const uint64_t *from, uint64_t *to, size_t count, int shift)
{
    uint32_t start[257] = {0};
    for (size_t i = 0; i < count; i++)
        start[(from[i] >> shift & 255) + 1]++;
    for (int digit = 1; digit < 256; digit++)
        start[digit] += start[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[start[from[i] >> shift & 255]++] = from[i];
}

// The order only saves work, so the top 16 bits of a key are enough. `keys` has room for twice `count`.
static void sort_roughly(uint64_t *keys, size_t count)
{
    if (count > 32) {
        radix_pass(keys, keys + count, count, 48);
        radix_pass(keys + count, keys, count, 56);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t j = i;
        for (; j > 0 && keys[j - 1] > key; j--)
            keys[j] = keys[j - 1];
        keys[j] = key;
    }
}

static void move_to(Tile *tile, const View *view, int size, Rect window)
{
    ASSERT(rect_width(window) <= size && rect_height(window) <= size);
    ASSERT(3 * (size_t)(size * size * view->samples) < tile->planes.capacity);
    tile->view = view;
    tile->size = size;
    tile->left = window.left;
    tile->top = window.top;
    tile->width = rect_width(window);
    tile->height = rect_height(window);
    tile->queue.count = 0;
}

static void forget_surfaces(Tile *tile)
{
    tile->surfaces.items[GROUND_SURFACE].draw.order = GROUND_ORDER;
    tile->surfaces.items[WATER_SURFACE].draw.order = WATER_ORDER;
    tile->surfaces.count = FIRST_MESH_SURFACE;
    tile->surface_slots.count = slot_count(tile->queue.count + tile->spare_surfaces);
    ASSERT(tile->surface_slots.count <= tile->surface_slots.capacity);
    memset(tile->surface_slots.items, 0, tile->surface_slots.count * sizeof(uint32_t));
}

void tile_begin_unbinned(Tile *tile, const View *view, int size, Rect window)
{
    move_to(tile, view, size, window);
    forget_surfaces(tile);
}

void tile_begin(Tile *tile, const Bins *bins, size_t index)
{
    const View *view = &bins->view;
    move_to(tile, view, bins->tile_size, bins_tile_window(bins, index));
    for (size_t worker = 0; worker < bins->workers.count; worker++) {
        for (uint32_t i = bins->workers.items[worker].lists[index].first; i; i = bins->entries.items[i].next) {
            float beyond_near = bins->entries.items[i].middle - view->near; // not negative, so its bits sort
            uint32_t bits;
            memcpy(&bits, &beyond_near, sizeof bits);
            tile->queue.items[tile->queue.count++] = (uint64_t)bits << 33 | i;
        }
    }
    ASSERT(2 * tile->queue.count <= tile->queue.capacity);
    sort_roughly(tile->queue.items, tile->queue.count);
    forget_surfaces(tile);
}

int32_t tile_find_surface(Tile *tile, const DrawCall *draw, uint32_t material)
{
    size_t slot = (size_t)(((uint64_t)draw->order << 8 ^ material) * 0x9e3779b97f4a7c15U >> 32);
    for (;; slot++) {
        uint32_t *index = &tile->surface_slots.items[slot & (tile->surface_slots.count - 1)];
        if (*index == NO_SURFACE) {
            if (tile->surfaces.count == tile->queue.count + tile->spare_surfaces) {
                tile->out_of_surfaces = true;
                return NO_SURFACE;
            }
            *index = (uint32_t)tile->surfaces.count++;
            tile->surfaces.items[*index] = (Surface){*draw, &draw->materials[material]};
        }
        const Surface *surface = &tile->surfaces.items[*index];
        if (surface->draw.order == draw->order && surface->material == &draw->materials[material])
            return (int32_t)*index;
    }
}
