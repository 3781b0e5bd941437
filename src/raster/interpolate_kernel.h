// Perspective-correct attributes, for a batch of pixels that may each see another triangle.
//
// The batch's distinct triangles are listed and set up a vector at a time, into columns from which each pixel picks.
// So a wall is set up once, a mesh with more triangles than pixels costs no more than its pixels, and nothing is
// clipped.
#pragma once

#include "base/limits.h"
#include "raster/tile_kernel.h"

enum { ADDRESS_UNIT = 8 }; // bytes, which an address can be scaled by for nothing
_Static_assert(UINT64_C(3) * LIMIT_MODEL_TRIANGLES * sizeof(Vertex) / ADDRESS_UNIT <= UINT32_MAX, "units fit 32 bits");

// ---- Listing --------------------------------------------------------------------------------------------------------

// Lists the distinct triangles of each of `count` vectors. The first `plain` each have one triangle, and only their
// first lane is read. A triangle that ends a vector's and begins the next's is listed once.
SIMD_INLINE void list_triangles(const int32_t *const triangles[BATCH], int plain, int count, TriangleTable *table)
{
    int32_t(*ranks)[LANES] = (int32_t(*)[LANES])table->ranks;
    uint32_t listed = 0;
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): it loses track of plain <= count
    int32_t last = ~triangles[0][0];
    for (int i = 0; i < plain; i++) {
        listed += triangles[i][0] != last;
        table->firsts[i] = listed - 1;
        table->numbers[listed - 1] = last = triangles[i][0];
    }
    for (int i = plain; i < count; i++)
        vi_store(ranks[i], vi_first_equal(vi_load(triangles[i])));
    for (int i = plain; i < count; i++) {
        vmask leads = vi_equal(vi_load(ranks[i]), vi_lane_numbers());
        listed -= triangles[i][0] == last;
        last = triangles[i][31 - __builtin_clz(vm_bits(leads))];
        table->firsts[i] = listed;
        vi_store(ranks[i], vi_permute(vm_ranks(leads), vi_load(ranks[i])));
        vi_append(table->numbers, (int)listed, vm_choice(leads), vi_load(triangles[i]));
        listed += (uint32_t)vm_count(leads);
    }
    // NOLINTEND(clang-analyzer-core.NullDereference)
    vi_store(table->numbers + listed, vi_splat(last));
    table->count = (int)listed;
}

// All are found before any is loaded, so that their cache misses overlap.
SIMD_INLINE void list_corners(const Mesh *mesh, TriangleTable *table)
{
    const Triangle *triangles = mesh->triangles;
    const bool is_large = mesh_outgrows_caches(mesh);
    for (int i = 0, count = is_large ? table->count : 0; i < count; i++)
        __builtin_prefetch(&triangles[table->numbers[i] & INT32_MAX]);
    for (int first = 0, count = table->count; first < count; first += LANES) {
        vfloat record[4];
        vf_gather_records(triangles,
                          (vi_load(table->numbers + first) & INT32_MAX) * (int)(sizeof(Triangle) / ADDRESS_UNIT),
                          ADDRESS_UNIT, record);
        UNROLL
        for (int k = 0; k < 3; k++)
            vi_store(table->corners[k] + first,
                     (vint)((vuint)vf_bits(record[k]) * (uint32_t)(sizeof(Vertex) / ADDRESS_UNIT)));
    }
    for (int first = 0, count = is_large ? table->count : 0; first < count; first += LANES) {
        for (int k = 0; k < 3; k++) {
            UNROLL
            for (int lane = 0; lane < LANES; lane++)
                __builtin_prefetch(
                    address_at(addresses_of(mesh->vertices, table->corners[k] + first, ADDRESS_UNIT), lane, 0));
        }
    }
}

// ---- Setting up -----------------------------------------------------------------------------------------------------

typedef struct Span {
    vfloat base, to_second, to_third;
} Span;

typedef struct Span3 {
    vfloat3 base, to_second, to_third;
} Span3;

SIMD_INLINE Span span_of(vfloat first, vfloat second, vfloat third)
{
    return (Span){first, second - first, third - first};
}

SIMD_INLINE void store_vector(TriangleTable *table, int column, int first, vfloat3 v)
{
    vf_store(table->columns[column] + first, v.x);
    vf_store(table->columns[column + 1] + first, v.y);
    vf_store(table->columns[column + 2] + first, v.z);
}

SIMD_INLINE void store_span(TriangleTable *table, int column, int first, Span span)
{
    store_vector(table, column, first, (vfloat3){span.base, span.to_second, span.to_third});
}

SIMD_INLINE void store_span3(TriangleTable *table, int column, int first, Span3 span)
{
    store_vector(table, column, first, span.base);
    store_vector(table, column + 3, first, span.to_second);
    store_vector(table, column + 6, first, span.to_third);
}

// A vector of triangles, in their mesh's space.
typedef struct Corners {
    Span3 position, normal;
    Span u, v;
} Corners;

// From the first three words of each corner's record.
SIMD_INLINE Span3 span3_of(const vfloat *a, const vfloat *b, const vfloat *c)
{
    vfloat3 base = {a[0], a[1], a[2]};
    return (Span3){base, vf3_sub((vfloat3){b[0], b[1], b[2]}, base), vf3_sub((vfloat3){c[0], c[1], c[2]}, base)};
}

// Those from row `first` on.
SIMD_INLINE Corners load_corners(const Vertex *vertices, const TriangleTable *table, int first)
{
    vfloat words[3][8];
    UNROLL
    for (int k = 0; k < 3; k++)
        vf_load_records(
            two_rows(addresses_of(vertices, table->corners[k] + first, ADDRESS_UNIT), offsetof(Vertex, normal)),
            words[k]);
    return (Corners){span3_of(words[0], words[1], words[2]), span3_of(words[0] + 4, words[1] + 4, words[2] + 4),
                     span_of(words[0][3], words[1][3], words[2][3]), span_of(words[0][7], words[1][7], words[2][7])};
}

SIMD_INLINE Span3 span3_transform(const float rows[3][4], Span3 span)
{
    return (Span3){vf3_transform_point(rows, span.base), vf3_transform_direction(rows, span.to_second),
                   vf3_transform_direction(rows, span.to_third)};
}

// Fills the columns that locate_pixels reads.
SIMD_INLINE void store_shares(TriangleTable *table, int first, const View *view, const DrawCall *draw, Span3 position)
{
    Span3 screen = span3_transform(draw->to_screen, position);
    if (view->orthographic) { // z divides x and y
        screen.base.z = vf_splat(1);
        screen.to_second.z = screen.to_third.z = vf_splat(0);
    }
    store_vector(table, COLUMN_SECOND, first, vf3_cross(screen.to_third, screen.base));
    store_vector(table, COLUMN_THIRD, first, vf3_cross(screen.base, screen.to_second));
    store_vector(table, COLUMN_WHOLE, first, vf3_cross(screen.to_second, screen.to_third));
}

// ---- At a vector of pixels ------------------------------------------------------------------------------------------

// Its triangles.
typedef struct Pick {
    const float *first; // in the first column
    vint ranks;
    bool is_plain; // then all ranks are 0
} Pick;

typedef struct Barycentrics {
    vfloat second, third;
    vfloat second_dx, third_dx, second_dy, third_dy; // per pixel
} Barycentrics;

typedef struct TextureCoordinates {
    vfloat u, v;
    vfloat du_dx, dv_dx, du_dy, dv_dy; // per pixel
} TextureCoordinates;

SIMD_INLINE Pick pick_triangles(const TriangleTable *table, int vector, bool is_plain)
{
    const float *first = (const float *)table->columns + table->firsts[vector];
    __asm__("" : "+r"(first)); // or compilers keep a register for each column
    return (Pick){first, is_plain ? vi_splat(0) : vi_load(table->ranks + (ptrdiff_t)vector * LANES), is_plain};
}

SIMD_INLINE vfloat pick_value(Pick pick, int column)
{
    const float *values = pick.first + (ptrdiff_t)column * COLUMN_LENGTH;
    return pick.is_plain ? vf_splat(*values) : vf_from_bits(vi_permute(vi_load(values), pick.ranks));
}

SIMD_INLINE vfloat3 pick_vector(Pick pick, int column)
{
    return (vfloat3){pick_value(pick, column), pick_value(pick, column + 1), pick_value(pick, column + 2)};
}

SIMD_INLINE Span pick_span(Pick pick, int column)
{
    return (Span){pick_value(pick, column), pick_value(pick, column + 1), pick_value(pick, column + 2)};
}

SIMD_INLINE vfloat span_at(Span span, const Barycentrics *at)
{
    return vf_fma(span.to_second, at->second, vf_fma(span.to_third, at->third, span.base));
}

SIMD_INLINE vfloat3 span3_at(Pick pick, int column, const Barycentrics *at)
{
    return vf3_fma(pick_vector(pick, column + 3), at->second,
                   vf3_fma(pick_vector(pick, column + 6), at->third, pick_vector(pick, column)));
}

SIMD_INLINE vfloat plane_at(vfloat3 plane, PixelCentres pixels)
{
    return vf_fma(plane.x, pixels.x, vf_fma(plane.y, pixels.y, plane.z));
}

// With four samples, the pixel's centre may lie outside the triangle. A tiny one is extended only this far past each
// corner, in units of its own size.
#define ATTRIBUTE_REACH 1.0F

SIMD_INLINE Barycentrics locate_pixels(Pick pick, PixelCentres pixels, float reach)
{
    vfloat3 second = pick_vector(pick, COLUMN_SECOND), third = pick_vector(pick, COLUMN_THIRD),
            whole = pick_vector(pick, COLUMN_WHOLE);
    vfloat inverse = 1.0F / plane_at(whole, pixels);
    Barycentrics at;
    at.second = vf_clamp(plane_at(second, pixels) * inverse, -reach, 1 + reach);
    at.third = vf_clamp(plane_at(third, pixels) * inverse, -reach, 1 + reach);
    at.second_dx = vf_fma(-at.second, whole.x, second.x) * inverse;
    at.third_dx = vf_fma(-at.third, whole.x, third.x) * inverse;
    at.second_dy = vf_fma(-at.second, whole.y, second.y) * inverse;
    at.third_dy = vf_fma(-at.third, whole.y, third.y) * inverse;
    return at;
}

SIMD_INLINE TextureCoordinates texture_coordinates(Pick pick, const Barycentrics *at)
{
    Span u = pick_span(pick, COLUMN_U), v = pick_span(pick, COLUMN_V);
    return (TextureCoordinates){
        span_at(u, at),
        span_at(v, at),
        vf_fma(u.to_second, at->second_dx, u.to_third * at->third_dx),
        vf_fma(v.to_second, at->second_dx, v.to_third * at->third_dx),
        vf_fma(u.to_second, at->second_dy, u.to_third * at->third_dy),
        vf_fma(v.to_second, at->second_dy, v.to_third * at->third_dy),
    };
}
