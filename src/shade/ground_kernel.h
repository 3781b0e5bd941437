// What both thermal models need of the terrain. All but a point's position comes from maps, so nothing that it shows
// changes with the level of detail.
#pragma once

#include "shade/points_kernel.h"

// The fourth weight, which is what the others leave of 1.
enum { COVER_CHANNEL_DIRT = COVER_CHANNELS, COVER_COUNT };

typedef struct GroundPoints {
    Receivers points;     // the caller gives their positions, and
    vfloat spread[BATCH]; // what a step of one pixel is multiplied by there, in the view's screen space
    // How far east and north the point moves for a pixel to the right, and for one down.
    vfloat east_dx[BATCH], north_dx[BATCH], east_dy[BATCH], north_dy[BATCH];
    vfloat weights[COVER_COUNT][BATCH]; // by CoverChannel
} GroundPoints;

// Fills in all that follows from the positions.
void per_isa(find_ground)(const Shading *shading, int count, GroundPoints *ground);

// Samples a map of the terrain at offsets from the eye, blurred over `size` metres.
void per_isa(sample_terrain_map)(const Shading *shading, Doubt doubt, const TerrainMap *map,
                                 const vfloat3 position[BATCH], const vfloat size[BATCH], int count,
                                 vfloat out[][BATCH]);

// A slanted pixel is a long streak on the ground. Blurring over all its length would leave no detail at a distance.
SIMD_INLINE vfloat blur_size(const View *view, const GroundPoints *ground, int i)
{
    vfloat across = vf_fma(ground->east_dx[i], ground->east_dx[i], ground->north_dx[i] * ground->north_dx[i]);
    vfloat down = vf_fma(ground->east_dy[i], ground->east_dy[i], ground->north_dy[i] * ground->north_dy[i]);
    return vf_max(0.4F * vf_sqrt(vf_max(across, down)), pixel_sizes(view, ground->points.position[i]));
}

// Half of a pixel's width on the ground, along a level unit vector. Never 0.
SIMD_INLINE vfloat half_footprint(const GroundPoints *ground, int i, vfloat east, vfloat north)
{
    vfloat across = vf_fma(ground->north_dx[i], north, ground->east_dx[i] * east);
    vfloat down = vf_fma(ground->north_dy[i], north, ground->east_dy[i] * east);
    return vf_max(0.5F * vf_sqrt(vf_fma(across, across, down * down)), vf_splat(1e-6F));
}

// The share of a pixel that a band covers, whose two edges its middle is so far within.
SIMD_INLINE vfloat span_coverage(vfloat first, vfloat second, vfloat half_pixel)
{
    vfloat overlap = vf_min(first, half_pixel) + vf_min(second, half_pixel);
    return vf_max(overlap / (2.0F * half_pixel), vf_splat(0));
}

// The same for one whose middle is `distance` away.
SIMD_INLINE vfloat band_coverage(vfloat distance, vfloat half_width, vfloat half_pixel)
{
    return span_coverage(half_width - distance, half_width + distance, half_pixel);
}

// Of the triangles at full detail, without pavements. `at` is in the terrain's frame.
SIMD_INLINE vfloat height_above_ground(const Terrain *terrain, vfloat3 at)
{
    const vfloat x = vf_clamp(at.x * (float)(1 / terrain->cell[0]), 0, (float)(terrain->columns - 1));
    const vfloat y = vf_clamp(at.y * (float)(1 / terrain->cell[1]), 0, (float)(terrain->rows - 1));
    const vint column = vi_min(vf_truncate(x), vi_splat(terrain->columns - 2));
    const vint row = vi_min(vf_truncate(y), vi_splat(terrain->rows - 2));
    uint32_t samples[LANES];
    vint words[4];
    vi_store(samples, row * terrain->columns + column);
    vi_load_pairs(
        two_rows(addresses_of(terrain->heights, samples, sizeof(float)), (size_t)terrain->columns * sizeof(float)),
        words);
    const vfloat u = x - vi_to_float(column), v = y - vi_to_float(row), first = vf_from_bits(words[0]);
    const vfloat between = vf_from_bits(vi_select(vf_less(v, u), words[1], words[2]));
    return at.z - vf_fma(between - first, vf_max(u, v), vf_fma(vf_from_bits(words[3]) - between, vf_min(u, v), first));
}

// Metres from a piece of road: on from its start, to its left, and from its centre line.
typedef struct OnPiece {
    vfloat along, aside, squared_distance;
} OnPiece;

SIMD_INLINE OnPiece place_on_piece(const RoadPiece *piece, vfloat x, vfloat y)
{
    const vfloat east = x - piece->start[0], north = y - piece->start[1];
    const vfloat along = vf_fma(east, vf_splat(piece->direction[0]), north * piece->direction[1]);
    const vfloat aside = vf_fma(north, vf_splat(piece->direction[0]), -(east * piece->direction[1]));
    const vfloat beyond = along - vf_clamp(along, 0, piece->length);
    return (OnPiece){along, aside, vf_fma(aside, aside, beyond * beyond)};
}

// Metres to the nearer of a road's square ends, which are negative past it. Infinite for round ones.
SIMD_INLINE vfloat within_ends(const RoadPiece *piece, vfloat along)
{
    return vf_min(along - piece->ends[0], piece->ends[1] - along);
}

// The roads' grid cell of each point in the terrain's frame. Returns a bit for each whose cell lists any piece.
SIMD_INLINE unsigned find_road_cells(const Roads *roads, vfloat x, vfloat y, uint32_t cells[LANES])
{
    vint column = vf_truncate(vf_clamp(x * (1 / roads->cell), 0, (float)(roads->columns - 1)));
    vint row = vf_truncate(vf_clamp(y * (1 / roads->cell), 0, (float)(roads->rows - 1)));
    vint list[2];
    vi_store(cells, row * roads->columns + column);
    vi_load_pairs(addresses_of(roads->first, cells, sizeof *roads->first), list);
    return vm_bits(vi_less(list[0], list[1]));
}

// A hook for HAS_LEEWAY, in inspect/leeway_kernel.c: moves the points within their pixels.
void per_isa(shift_ground)(const Shading *shading, int count, GroundPoints *ground);
