// The depth test, and what follows for the samples that pass it.
#pragma once

#include "raster/tile_kernel.h"

// What becomes of the samples that pass the depth test. Filtered ones may still be cut out or peeled off.
typedef enum WriteMode { WRITE_VISIBILITY, WRITE_DEPTH, WRITE_FILTERED } WriteMode;

// Where the triangles of one draw and material go.
typedef struct Target {
    Tile *tile;
    const DrawCall *draw;
    int32_t surface_index;
    bool two_sided;
    bool mirrored; // so that front faces run clockwise on the screen
    WriteMode mode;
    const Material *material; // NULL unless it has a cut-out
} Target;

// For an opaque, two-sided surface.
static inline Target make_target(Tile *tile, const DrawCall *draw, int32_t surface_index)
{
    Affine to_screen = affine_from_rows(draw->to_screen);
    return (Target){tile,
                    draw,
                    surface_index,
                    .two_sided = true,
                    .mirrored = mat3_determinant(&to_screen.linear) < 0,
                    .mode = tile->depth_only   ? WRITE_DEPTH
                            : IS_PEELING(tile) ? WRITE_FILTERED
                                               : WRITE_VISIBILITY};
}

// Calls function(mode, ...) with the mode as a constant, so that each gets a loop of its own.
#define WITH_WRITE_MODE(function, mode, ...)                              \
    ((mode) == WRITE_VISIBILITY ? function(WRITE_VISIBILITY, __VA_ARGS__) \
     : (mode) == WRITE_DEPTH    ? function(WRITE_DEPTH, __VA_ARGS__)      \
                                : function(WRITE_FILTERED, __VA_ARGS__))

// Of `lanes`, which are exactly as near as the samples from `offset` on, those in which the triangle wins.
__attribute__((cold)) unsigned per_isa(break_ties)(const Tile *tile, int offset, unsigned lanes, int32_t surface,
                                                   int32_t triangle);

// Filters the tile's queued samples, of which there are some, and offers the rest to the depth test.
void per_isa(flush_samples)(const Target *target);

SIMD_INLINE void queue_samples(const Target *target, vmask chosen, vint offset, vfloat nearness, vint triangle)
{
    SampleQueue *queue = &target->tile->samples;
    const int count = queue->count;
    const vchoice choice = vm_choice(chosen);
    vi_append(queue->offset, count, choice, offset);
    vi_append(queue->nearness, count, choice, vf_bits(nearness));
    vi_append(queue->triangle, count, choice, triangle);
    queue->count = count + vm_count(chosen);
    if (queue->count > (BATCH - 1) * LANES)
        per_isa(flush_samples)(target);
}

// A tile's planes. A copy in local variables stays in registers, where the compiler must assume that each vector store
// changes the Tile.
typedef struct Planes {
    const Target *target;
    float *nearness;
    int32_t *surface, *triangle;
    size_t spare; // an offset past them
} Planes;

SIMD_INLINE Planes target_planes(const Target *target)
{
    const Tile *tile = target->tile;
    return (Planes){target, tile->nearness, tile->surface, tile->triangle,
                    (size_t)tile_offset(tile, tile->view->samples, 0, 0)};
}

// Offers a block to the depth test, with NaN for the samples that are not covered. Returns how near it is at least.
SIMD_INLINE vfloat write_block(WriteMode mode, const Planes *planes, size_t offset, vfloat nearness,
                               const int32_t *surface, const int32_t *triangle)
{
    vfloat before = vf_load(planes->nearness + offset), after = vf_max(nearness, before);
    if (mode == WRITE_FILTERED) { // finding the opacity costs more than this early test
        queue_samples(planes->target, vf_less_equal(before, nearness), vi_lane_numbers() + (int)offset, nearness,
                      vi_splat(*triangle));
        return before;
    }
    vf_store(planes->nearness + offset, after);
    if (mode == WRITE_DEPTH)
        return after;
    vmask wins = vf_less(before, nearness), ties = vf_equal(before, nearness);
    if (__builtin_expect(vm_any(ties), 0))
        wins = vm_or(wins, vm_from_bits(per_isa(break_ties)(planes->target->tile, (int)offset, vm_bits(ties), *surface,
                                                            *triangle)));
    vi_store_where(planes->surface + offset, wins, vi_splat(*surface));
    vi_store_where(planes->triangle + offset, wins, vi_splat(*triangle));
    return after;
}

// The same for one sample, which is past filtering. One that loses goes to the spare place, since a branch would mostly
// be mispredicted.
SIMD_INLINE void write_sample(WriteMode mode, const Planes *planes, size_t offset, float nearness, int32_t surface,
                              int32_t triangle)
{
    float before = planes->nearness[offset];
    if (mode == WRITE_DEPTH) {
        planes->nearness[offset] = nearness > before ? nearness : before;
        return;
    }
    size_t wins = nearness > before;
    if (__builtin_expect(nearness == before, 0))
        wins = per_isa(break_ties)(planes->target->tile, (int)offset, 1, surface, triangle);
    offset = planes->spare + ((offset - planes->spare) & -wins);
    planes->nearness[offset] = nearness;
    planes->surface[offset] = surface;
    planes->triangle[offset] = triangle;
}

// The width, in subpixels, under which a triangle of this length is a sliver. A long one counts though its base is
// wider than SLIVER_WIDTH, since its tip falls between samples for a long way.
SIMD_INLINE vint sliver_width(vint length)
{
    return vi_min(vi_max(length >> 2, vi_splat(SLIVER_WIDTH)), vi_splat(3 * SLIVER_WIDTH));
}
