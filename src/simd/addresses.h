// Where each lane loads from. Include simd.h, not this.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Lane i's address in row r is base + r * row_bytes + (its index) * stride bytes. Each is worked out as it is loaded
// from, since a vector of pointers would not fit the registers.
typedef struct Addresses {
    const char *base;
    const void *indices; // of 32 bits
    size_t stride;
    int rows; // 1 or 2
    size_t row_bytes;
    bool by_bytes; // an index is only the first of its four bytes
} Addresses;

SIMD_INLINE const void *address_at(Addresses addresses, int lane, int row)
{
    size_t index = addresses.by_bytes ? ((const uint8_t *)addresses.indices)[4 * lane]
                                      : ((const uint32_t *)addresses.indices)[lane];
    return addresses.base + (size_t)row * addresses.row_bytes + index * addresses.stride;
}

SIMD_INLINE int32_t word_at(Addresses addresses, int lane, int row)
{
    int32_t word;
    memcpy(&word, address_at(addresses, lane, row), sizeof word);
    return word;
}

SIMD_INLINE long long pair_at(Addresses addresses, int lane, int row)
{
    long long pair;
    memcpy(&pair, address_at(addresses, lane, row), sizeof pair);
    return pair;
}

#define FOR_EACH_ROW(row, addresses) UNROLL for (int row = 0; row < (addresses).rows; row++)
