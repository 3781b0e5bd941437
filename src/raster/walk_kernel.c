#include "raster/walk_kernel.h"

void per_isa(walk_begin)(Walk *walk, const Tile *tile, const float to_screen[3][4], const float centre[3][WALK_WIDTH],
                         const float extent[3][WALK_WIDTH], unsigned count, unsigned wanted)
{
    unsigned visible = 0;
    for (unsigned first = 0; first < count; first += LANES) {
        Boxes boxes = {load_columns(centre, first), load_columns(extent, first)};
        BoxBounds bounds = bound_boxes(tile->view, to_screen, &boxes, tile_window(tile));
        store_bounds(&walk->bounds, first, &bounds);
        visible |= vm_bits(bounds.visible) << first;
    }
    visible &= wanted & ((1U << count) - 1);
    walk->next = 0;
    walk->count = __builtin_popcount(visible);

    // Each box's place is the number that come before it, which takes no branches to find.
    const float *distances = walk->bounds.distance;
    FOR_EACH_LANE (box, visible) {
        unsigned nearer = 0, as_near = 0;
        for (unsigned first = 0; first < count; first += LANES) {
            nearer |= vm_bits(vf_less(vf_load(distances + first), vf_splat(distances[box]))) << first;
            as_near |= vm_bits(vf_equal(vf_load(distances + first), vf_splat(distances[box]))) << first;
        }
        walk->order[__builtin_popcount((nearer | (as_near & ((1U << box) - 1))) & visible)] = (uint8_t)box;
    }
}
