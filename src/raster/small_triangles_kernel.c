// Each lane walks over its own triangle's bounds and lists what it meets: samples if the triangle is tiny, and else
// blocks. The lists are then written in loops that take no branch on a triangle's shape.
#include "raster/small_triangles_kernel.h"

// A triangle whose bounds hold no more samples than this is tiny.
enum { TINY_SAMPLES = 4, HIT_LIST_LENGTH = 512 };

// At a point that is `offset` from a triangle's first corner, vi_dot16(steps[k], offset) is corner k + 1's share of
// the triangle, times twice its area. The point is inside if neither is below its `least`, nor their sum above `most`.
typedef struct Edges {
    vint steps[2], least[2], most;
} Edges;

// What a sample's depth follows from. Shares are exact, so no rounding depends on where a tile or a block begins.
typedef struct Depths {
    vfloat at_corner, per_share[2];
    vfloat nearest; // a bound past the edges, for triangles that have a reach
} Depths;

typedef struct Setup {
    Edges edges;
    Depths depths;
    vint corner;    // the first
    vint low, high; // of all three
} Setup;

// Samples or blocks that triangles meet.
typedef struct Hits {
    struct {
        uint16_t offset, triangle; // in the planes, and in the queue
    } place[HIT_LIST_LENGTH];
    union {
        float nearness[HIT_LIST_LENGTH];      // of a sample
        int32_t from_corner[HIT_LIST_LENGTH]; // to a block's first sample
    };
    int count;
} Hits;

_Static_assert(MAX_SAMPLES *MAX_TILE_SIZE *MAX_TILE_SIZE <= 1 << 16, "an offset fits a hit");

// What the blocks need of each triangle's Setup.
typedef struct Columns {
    _Alignas(CACHE_LINE) int32_t steps[2][TRIANGLE_QUEUE_LENGTH];
    int32_t least[2][TRIANGLE_QUEUE_LENGTH], most[TRIANGLE_QUEUE_LENGTH];
    float at_corner[TRIANGLE_QUEUE_LENGTH], per_share[2][TRIANGLE_QUEUE_LENGTH];
    // For triangles that have a reach:
    int32_t low[TRIANGLE_QUEUE_LENGTH], high[TRIANGLE_QUEUE_LENGTH]; // from the first corner
    float nearest[TRIANGLE_QUEUE_LENGTH];
} Columns;

// What is the same for all triangles in the pass over one sample, with a value in both halves of each lane.
typedef struct Pass {
    vint shift;       // from a pixel's centre to the sample
    vint last_pixel;  // of the tile
    vint plane_start; // in the lower half
} Pass;

typedef struct Drawing {
    const Target *target;
    Columns columns;
    Hits samples, blocks;
} Drawing;

// ---- Setting up -----------------------------------------------------------------------------------------------------

// -1 for an edge that is a top or a left one, and so owns the samples that lie on it; else 0.
SIMD_INLINE vint top_left(vint steps)
{
    return vi_dot16(steps, vi_pack16(vi_splat(-INT16_MAX), vi_splat(-1))) >> 31;
}

// A view's own reach is for slivers alone.
SIMD_INLINE void widen(const Tile *tile, vint area, Setup *setup)
{
    Edges *edges = &setup->edges;
    vint length[3];
    for (int k = 0; k < 3; k++) {
        vint steps = k < 2 ? edges->steps[k] : vi_add16(edges->steps[0], edges->steps[1]);
        length[k] = vi_dot16(vi_max16(steps, vi_sub16(vi_splat(0), steps)), both_halves(1));
    }
    const vint longest = vi_max(length[0], vi_max(length[1], length[2]));
    vmask is_sliver = vi_less(area, longest * sliver_width(longest));
    vint reach =
        IS_PEELING(tile) ? vi_splat(tile_reach(tile)) : vi_select(is_sliver, vi_splat(tile_reach(tile)), vi_splat(0));
    edges->least[0] -= length[0] * reach;
    edges->least[1] -= length[1] * reach;
    edges->most += length[2] * reach;
    setup->low = vi_sub16(setup->low, vi_pack16(reach, reach));
    setup->high = vi_add16(setup->high, vi_pack16(reach, reach));

    // A peeled triangle is as near as it gets within its reach.
    for (int axis = 0; IS_PEELING(tile) && axis < 2; axis++) {
        vint step = vi_splat(tile_reach(tile) << 16 * axis);
        const vfloat *per_share = setup->depths.per_share;
        setup->depths.at_corner += vf_abs(per_share[0] * vi_to_float(vi_dot16(edges->steps[0], step)) +
                                          per_share[1] * vi_to_float(vi_dot16(edges->steps[1], step)));
    }
}

SIMD_INLINE Setup set_up(const Tile *tile, int first)
{
    const TriangleQueue *queue = &tile->triangles;
    vint a = vi_load(queue->corner[0] + first), b = vi_load(queue->corner[1] + first),
         c = vi_load(queue->corner[2] + first);
    vint to_second = vi_sub16(b, a), steps[2] = {turned(vi_sub16(c, a)), turned(vi_sub16(a, b))};
    vint area = vi_dot16(steps[0], to_second), flip = area >> 31;
    area = (area ^ flip) - flip;

    Setup setup = {.corner = a, .low = vi_min16(a, vi_min16(b, c)), .high = vi_max16(a, vi_max16(b, c))};
    setup.depths.at_corner = vf_load(queue->nearness[0] + first);
    vfloat per_area = 1.0F / vi_to_float(area);
    UNROLL
    for (int k = 0; k < 2; k++) {
        setup.edges.steps[k] = steps[k] = vi_sub16(steps[k] ^ flip, flip);
        setup.edges.least[k] = top_left(steps[k]) + 1;
        setup.depths.per_share[k] = (vf_load(queue->nearness[k + 1] + first) - setup.depths.at_corner) * per_area;
    }
    setup.edges.most = area + top_left(vi_add16(steps[0], steps[1])); // the third edge faces the other way
    setup.depths.nearest = vf_splat(INFINITY);
    if (tile_reach(tile)) {
        setup.depths.nearest = vf_max(setup.depths.at_corner,
                                      vf_max(vf_load(queue->nearness[1] + first), vf_load(queue->nearness[2] + first)));
        widen(tile, area, &setup);
    }
    return setup;
}

SIMD_INLINE void store_setup(const Setup *setup, int first, Columns *columns)
{
    UNROLL
    for (int k = 0; k < 2; k++) {
        vi_store(columns->steps[k] + first, setup->edges.steps[k]);
        vi_store(columns->least[k] + first, setup->edges.least[k]);
        vf_store(columns->per_share[k] + first, setup->depths.per_share[k]);
    }
    vi_store(columns->most + first, setup->edges.most);
    vf_store(columns->at_corner + first, setup->depths.at_corner);
    if (INSPECT) {
        vf_store(columns->nearest + first, setup->depths.nearest);
        vi_store(columns->low + first, vi_sub16(setup->low, setup->corner));
        vi_store(columns->high + first, vi_sub16(setup->high, setup->corner));
    }
}

// The edges that a block's first sample is inside of, if any of its samples may be inside these.
SIMD_INLINE Edges edges_for_blocks(Edges edges)
{
    const vint span = vi_splat(WITHIN_BLOCK << SUBPIXEL_BITS), zero = vi_splat(0);
    edges.least[0] -= vi_dot16(vi_max16(edges.steps[0], zero), span);
    edges.least[1] -= vi_dot16(vi_max16(edges.steps[1], zero), span);
    edges.most -= vi_dot16(vi_min16(vi_add16(edges.steps[0], edges.steps[1]), zero), span);
    return edges;
}

// Negative for a point outside.
SIMD_INLINE vint find_shares(const Edges *edges, vint from_corner, vint shares[2])
{
    shares[0] = vi_dot16(edges->steps[0], from_corner);
    shares[1] = vi_dot16(edges->steps[1], from_corner);
    vuint second = (vuint)shares[0], third = (vuint)shares[1]; // a lane that is past its triangle may wrap around
    return (vint)((second - (vuint)edges->least[0]) | (third - (vuint)edges->least[1]) |
                  ((vuint)edges->most - second - third));
}

SIMD_INLINE vfloat nearness_at(const Depths *depths, const vint shares[2])
{
    vfloat nearness = vf_fma(depths->per_share[0], vi_to_float(shares[0]),
                             vf_fma(depths->per_share[1], vi_to_float(shares[1]), depths->at_corner));
    return INSPECT ? vf_min(nearness, depths->nearest) : nearness;
}

// ---- Writing hits ---------------------------------------------------------------------------------------------------

SIMD_INLINE void write_sample_hits(WriteMode mode, const Drawing *drawing, int count)
{
    const Planes planes = target_planes(drawing->target);
    const TriangleQueue *queue = &drawing->target->tile->triangles;
    const Hits *hits = &drawing->samples;
    for (int i = 0; i < count && mode != WRITE_FILTERED; i++)
        write_sample(mode, &planes, hits->place[i].offset, hits->nearness[i], queue->surface[hits->place[i].triangle],
                     queue->number[hits->place[i].triangle]);
    for (int i = 0; i < count && mode == WRITE_FILTERED; i += LANES) {
        vmask listed = vm_first(count - i);
        vint place = vi_select(listed, vi_load(hits->place + i), vi_splat(0));
        vfloat nearness = vf_load(hits->nearness + i);
        vfloat before = vf_from_bits(vi_gather((const uint32_t *)planes.nearness, place & 0xffff));
        queue_samples(drawing->target, vm_and(listed, vf_less_equal(before, nearness)), place & 0xffff, nearness,
                      vi_gather((const uint32_t *)queue->number, place >> 16));
    }
}

SIMD_INLINE void write_block_hits(WriteMode mode, const Drawing *drawing, int count)
{
    const Planes planes = target_planes(drawing->target);
    const TriangleQueue *queue = &drawing->target->tile->triangles;
    const Columns *columns = &drawing->columns;
    const Hits *hits = &drawing->blocks;
    for (int i = 0; i < count; i++) {
        size_t t = hits->place[i].triangle;
        const Edges edges = {{vi_splat(columns->steps[0][t]), vi_splat(columns->steps[1][t])},
                             {vi_splat(columns->least[0][t]), vi_splat(columns->least[1][t])},
                             vi_splat(columns->most[t])};
        const Depths depths = {vf_splat(columns->at_corner[t]),
                               {vf_splat(columns->per_share[0][t]), vf_splat(columns->per_share[1][t])},
                               vf_splat(INSPECT ? columns->nearest[t] : INFINITY)};
        vint from_corner = vi_add16(vi_splat(hits->from_corner[i]), block_pixels() << SUBPIXEL_BITS), shares[2];
        vint inside = find_shares(&edges, from_corner, shares);
        if (INSPECT) // widened edges meet far past a sharp corner
            inside |= either_negative(vi_sub16(from_corner, vi_splat(columns->low[t])) |
                                      ~vi_sub16(from_corner, vi_splat(columns->high[t])));
        write_block(mode, &planes, hits->place[i].offset, vf_unless_negative(nearness_at(&depths, shares), inside),
                    &queue->surface[t], &queue->number[t]);
    }
}

SIMD_APART void write_hits(Drawing *drawing)
{
    WITH_WRITE_MODE(write_sample_hits, drawing->target->mode, drawing, drawing->samples.count);
    WITH_WRITE_MODE(write_block_hits, drawing->target->mode, drawing, drawing->blocks.count);
    drawing->samples.count = drawing->blocks.count = 0;
}

// ---- Walking --------------------------------------------------------------------------------------------------------

// One sample's pass over a vector of triangles.
typedef struct Walk {
    vint first, last; // pixels
    vint corner;      // from the sample of the tile's first pixel
    vint place;       // of a hit at that sample
} Walk;

// Goes row by row in one loop, since a second one would cost a second mispredicted branch. A step's row is counted in
// fixed point, so that no step waits for the one before.
SIMD_INLINE void list_hits(Drawing *drawing, bool by_blocks, const Setup *setup, const Walk *walk, vmask walking)
{
    enum { ROW_BITS = 20 };
    static const int32_t TINY_ROWS_A_STEP[16] = {0, 1 << ROW_BITS, (1 << ROW_BITS) / 2, (1 << ROW_BITS) / 3 + 1,
                                                 (1 << ROW_BITS) / 4};
    const int size = drawing->target->tile->size, whole = by_blocks ? ~WITHIN_BLOCK : ~0;
    const int width = by_blocks ? BLOCK_WIDTH : 1, height = by_blocks ? BLOCK_HEIGHT : 1;
    const Edges edges = by_blocks ? edges_for_blocks(setup->edges) : setup->edges;
    const vint span = vi_select(walking, (walk->last & whole) - (walk->first & whole), vi_splat(0));
    const vint columns = ((span & 0xffff) >> __builtin_ctz((unsigned)width)) + 1,
               rows = (span >> (16 + __builtin_ctz((unsigned)height))) + 1;
    const vint rows_a_step = by_blocks ? vf_truncate((float)(1 << ROW_BITS) / vi_to_float(columns)) + 1
                                       : vi_lookup16(TINY_ROWS_A_STEP, columns);
    const vint next_row = (height << 16) - columns * width;
    vint left = vi_select(walking, vi_dot16(columns, rows) - 1, vi_splat(-1)); // steps, after this one
    vint along = walk->first & whole;
    vuint row = (vuint)vi_splat(0);
    Hits *hits = by_blocks ? &drawing->blocks : &drawing->samples;
    for (bool goes_on = true; goes_on;) {
        int count = hits->count;
        do {
            vint pixels = (vint)((vuint)along + (row >> ROW_BITS) * (vuint)next_row), shares[2];
            vint from_corner = vi_sub16((vint)((vuint)pixels << SUBPIXEL_BITS), walk->corner);
            vmask hit = vi_not_negative(find_shares(&edges, from_corner, shares) | left);
            vint offset = by_blocks ? block_offsets(pixels, size) : pixel_offsets(pixels, size);
            const vchoice choice = vm_choice(hit);
            vi_append(hits->place, count, choice, (vint)((vuint)walk->place + (vuint)offset));
            vi_append(hits->from_corner, count, choice,
                      by_blocks ? from_corner : vf_bits(nearness_at(&setup->depths, shares)));
            count += vm_count(hit);
            along += width;
            row += (vuint)rows_a_step;
            left -= 1;
            goes_on = vm_any(vi_not_negative(left));
        } while (goes_on && count <= HIT_LIST_LENGTH - LANES);
        hits->count = count;
        if (count > HIT_LIST_LENGTH - LANES)
            write_hits(drawing);
    }
}

SIMD_INLINE void walk_triangles(Drawing *drawing, const Setup *setup, int first, vmask exists, const Pass *pass)
{
    Walk walk = {vi_max16(vi_add16(pixels_from(setup->low, pass->shift), both_halves(MIDDLE)), vi_splat(0)),
                 vi_min16(vi_add16(pixels_from(setup->high, pass->shift), both_halves(MIDDLE - 1)), pass->last_pixel),
                 vi_add16(setup->corner, vi_sub16(both_halves(MIDDLE * SUBPIXELS), pass->shift)),
                 (vi_lane_numbers() + first) << 16 | pass->plane_start};
    vint span = vi_sub16(walk.last, walk.first), sides = vi_add16(span, both_halves(1));
    vmask meets = vm_and(exists, vi_not_negative(either_negative(span)));
    vmask tiny = vm_and(meets, vi_less(vi_dot16(sides, (vint)((vuint)sides >> 16)), vi_splat(TINY_SAMPLES + 1)));
    if (vm_count(tiny) <= LANES / 4) // too few to be worth a walk of their own
        tiny = vm_from_bits(0);
    if (vm_any(tiny))
        list_hits(drawing, false, setup, &walk, tiny);
    if (vm_any(vm_and_not(meets, tiny))) {
        store_setup(setup, first, &drawing->columns);
        list_hits(drawing, true, setup, &walk, vm_and_not(meets, tiny));
    }
}

static void keep_rest(TriangleQueue *queue, int first)
{
    UNROLL
    for (int k = 0; k < 3; k++) {
        vi_store(queue->corner[k], vi_load(queue->corner[k] + first));
        vi_store(queue->nearness[k], vi_load(queue->nearness[k] + first));
    }
    vi_store(queue->number, vi_load(queue->number + first));
    vi_store(queue->surface, vi_load(queue->surface + first));
    queue->count -= first;
}

void per_isa(draw_small_triangles)(const Target *target, bool all)
{
    Tile *tile = target->tile;
    const int count = all ? tile->triangles.count : tile->triangles.count & -LANES;
    Drawing drawing;
    drawing.target = target;
    drawing.samples.count = drawing.blocks.count = 0;
    const int samples = tile->view->samples;
    ASSUME(samples == 1 || samples == MAX_SAMPLES);
    Pass passes[MAX_SAMPLES];
    for (int sample = 0; sample < samples; sample++)
        passes[sample] = (Pass){
            vi_pack16(vi_splat(tile_sample_shift(tile, sample, 0)), vi_splat(tile_sample_shift(tile, sample, 1))),
            vi_splat((tile->height - 1) << 16 | (tile->width - 1)), vi_splat(tile_offset(tile, sample, 0, 0))};
    for (int first = 0; first < count; first += LANES) {
        const Setup setup = set_up(tile, first);
        if (samples == 1) // a loop would keep all of the setup in registers, which are too few
            walk_triangles(&drawing, &setup, first, vm_first(count - first), passes);
        else
            for (int sample = 0; sample < MAX_SAMPLES; sample++)
                walk_triangles(&drawing, &setup, first, vm_first(count - first), &passes[sample]);
    }
    write_hits(&drawing);
    keep_rest(&tile->triangles, count);
}
