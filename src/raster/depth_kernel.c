#include "raster/depth_kernel.h"

#include "raster/sampler_kernel.h"

// Equal depths go to the earlier draw, then to the earlier triangle, so the order of drawing never shows.
static bool wins_tie(const Target *target, int offset, int32_t triangle)
{
    const Tile *tile = target->tile;
    if (tile->surface[offset] == NO_SURFACE)
        return false;
    uint32_t order = target->draw->order, other = tile->surfaces.items[tile->surface[offset]].draw.order;
    return order != other ? order < other : (triangle & INT32_MAX) < (tile->triangle[offset] & INT32_MAX);
}

unsigned KERNEL(break_ties)(const Target *target, int offset, unsigned lanes, int32_t triangle)
{
    unsigned winners = 0;
    FOR_EACH_LANE (lane, lanes)
        winners |= (unsigned)wins_tie(target, offset + (int)lane, triangle) << lane;
    return winners;
}

void KERNEL(queue_holes)(const Target *target, int offset, unsigned lanes, vint pixels, vfloat nearness,
                         int32_t triangle)
{
    HoleQueue *holes = target->holes;
    int count = holes->count;
    vmask chosen = vm_from_bits(lanes);
    vi_store(holes->offset + count, vi_compress(chosen, vi_lane_numbers() + offset));
    vi_store(holes->pixel + count, vi_compress(chosen, pixels));
    vi_store(holes->nearness + count, vi_compress(chosen, vf_bits(nearness)));
    vi_store(holes->triangle + count, vi_splat(triangle));
    holes->count += __builtin_popcount(lanes);
    if (holes->count > HOLE_QUEUE_LENGTH - LANES)
        KERNEL(flush_holes)(target);
}

// Opacity is taken at the pixel's centre for all its samples, as a GPU's discard does.
static void sample_opacity(const Target *target, int vectors, vfloat opacity[1][BATCH])
{
    const HoleQueue *holes = target->holes;
    const Draw *draw = target->draw;
    TextureCoordinates coordinates[BATCH];
    int i = 0;
    do {
        int first = i * LANES;
        vmask used = vm_first(holes->count - first);
        vint vertices[3], pixel = vi_select(used, vi_load(holes->pixel + first), vi_splat(0));
        load_vertex_indices(draw, vi_select(used, vi_load(holes->triangle + first), vi_splat(0)), vertices);
        Corners corners;
        load_corners(target->tile->view, draw, vertices, &corners);
        Barycentrics at = locate_pixels(&corners, tile_pixels_at(target->tile, pixel & 0xffff, pixel >> 16));
        coordinates[i] = texture_coordinates(&corners, &at);
    } while (++i < vectors);
    KERNEL(sample_texture)(target->material->opacity_map, coordinates, vectors, opacity);
}

void KERNEL(flush_holes)(const Target *target)
{
    _Static_assert(HOLE_QUEUE_LENGTH <= BATCH * LANES, "the queue is sampled in one call");
    HoleQueue *holes = target->holes;
    Tile *tile = target->tile;
    int vectors = divide_up(holes->count, LANES);
    vfloat opacity[1][BATCH], threshold = vf_splat(target->material->cutout_threshold);
    sample_opacity(target, vectors, opacity);
    for (int i = 0; i < vectors; i++) {
        FOR_EACH_LANE (lane,
                       vm_bits(vm_and(vm_first(holes->count - i * LANES), vf_less_equal(threshold, opacity[0][i])))) {
            int queued = i * LANES + (int)lane, offset = holes->offset[queued];
            float nearness = holes->nearness[queued], before = tile->nearness[offset];
            if (tile->depth_only) {
                tile->nearness[offset] = nearness > before ? nearness : before;
            } else if (nearness > before || (nearness == before && wins_tie(target, offset, holes->triangle[queued]))) {
                tile->nearness[offset] = nearness;
                tile->surface[offset] = target->surface_index;
                tile->triangle[offset] = holes->triangle[queued];
            }
        }
    }
    holes->count = 0;
}
