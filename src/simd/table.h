// A small table with two words for each item, which a vector looks up by bytes. Its layout is the back end's own.
#pragma once

#include "simd/simd.h"

enum { TABLE_ITEMS = 128 };

typedef struct Table {
    _Alignas(64) int32_t words[2 * TABLE_ITEMS];
} Table;

// table_store sets the LANES items from `first` on, which is a multiple of LANES.
//
// table_look_up gives lane i the item that byte number `byte` of the i-th four bytes at `indices` names. All indices
// are below TABLE_ITEMS, and those of the lanes that matter below `count`.

#if defined(SIMD_AVX512) // two columns, each of which is a few registers to pick from

SIMD_INLINE void table_store(Table *table, int first, const vint words[2])
{
    vi_store(table->words + first, words[0]);
    vi_store(table->words + TABLE_ITEMS + first, words[1]);
}

SIMD_INLINE vint pick_of_32(const int32_t *column, vint index)
{
    return (vint)_mm512_permutex2var_epi32((__m512i)vi_load(column), (__m512i)index, (__m512i)vi_load(column + 16));
}

SIMD_INLINE vint pick_of_64(const int32_t *column, vint index)
{
    return vi_select(_mm512_test_epi32_mask((__m512i)index, (__m512i)vi_splat(32)), pick_of_32(column + 32, index),
                     pick_of_32(column, index));
}

SIMD_INLINE void table_look_up(const Table *table, int count, const void *indices, int byte, vint words[2])
{
    vint index = vi_load(indices) >> 8 * byte;
    UNROLL
    for (size_t k = 0; k < 2; k++) {
        const int32_t *column = table->words + k * TABLE_ITEMS;
        words[k] = count <= 32   ? pick_of_32(column, index)
                   : count <= 64 ? pick_of_64(column, index)
                                 : vi_select(_mm512_test_epi32_mask((__m512i)index, (__m512i)vi_splat(64)),
                                             pick_of_64(column + 64, index), pick_of_64(column, index));
    }
}

#else // pairs, each of which is one load

SIMD_INLINE void table_store(Table *table, int first, const vint words[2])
{
    vi_store_pairs(table->words + 2 * (size_t)first, words);
}

SIMD_INLINE void table_look_up(const Table *table, int count, const void *indices, int byte, vint words[2])
{
    (void)count;
    const char *base = (const char *)table->words;
    __asm__("" : "+r"(base)); // or compilers add to the stack pointer for each lane
    vi_load_pairs(
        (Addresses){base, (const uint8_t *)indices + byte, 2 * sizeof *table->words, .rows = 1, .by_bytes = true},
        words);
}

#endif
