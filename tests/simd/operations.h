// Every vector operation, wrapped so that one test program can call each back end's.
#pragma once

#include "simd/isa.h"

#include <stddef.h>
#include <stdint.h>

// What an operation's inputs may be, and how its results compare.
typedef enum Domain {
    ANY_BITS,    // the result must match bit for bit
    ARITHMETIC,  // any inputs; a NaN result matches any NaN
    HALVES,      // each 16-bit half is in 0..32767
    TABLE_INDEX, // below TABLE_SIZE
} Domain;

enum { TABLE_SIZE = 256, MOST_LANES = 16 };

// X(name, domain, result): floats a, b, c have the bits of ints i, j, k; u is i unsigned; p and q are masks.
#define LANEWISE_OPERATIONS(X)                                                                               \
    X(add, ARITHMETIC, vf_bits(a + b))                                                                       \
    X(subtract, ARITHMETIC, vf_bits(a - b))                                                                  \
    X(multiply, ARITHMETIC, vf_bits((a) * (b)))                                                              \
    X(divide, ARITHMETIC, vf_bits(a / b))                                                                    \
    X(negate, ANY_BITS, vf_bits(-a))                                                                         \
    X(multiply_then_add, ARITHMETIC, vf_bits((a) * (b) + c))                                                 \
    X(fma, ARITHMETIC, vf_bits(vf_fma(a, b, c)))                                                             \
    X(min, ANY_BITS, vf_bits(vf_min(a, b)))                                                                  \
    X(max, ANY_BITS, vf_bits(vf_max(a, b)))                                                                  \
    X(abs, ANY_BITS, vf_bits(vf_abs(a)))                                                                     \
    X(sqrt, ARITHMETIC, vf_bits(vf_sqrt(a)))                                                                 \
    X(floor, ARITHMETIC, vf_bits(vf_floor(a)))                                                               \
    X(truncate, ANY_BITS, vf_truncate(a))                                                                    \
    X(round, ANY_BITS, vf_round(a))                                                                          \
    X(to_float, ANY_BITS, vf_bits(vi_to_float(i)))                                                           \
    X(int_min, ANY_BITS, vi_min(i, j))                                                                       \
    X(int_max, ANY_BITS, vi_max(i, j))                                                                       \
    X(int_arithmetic, ANY_BITS, (vint)((u) * (vuint)j + (vuint)k - 7U))                                      \
    X(bitwise, ANY_BITS, ((i) & (j)) ^ (~k | 5))                                                             \
    X(shift_signed, ANY_BITS, i >> (j & 31) ^ k >> 9)                                                        \
    X(shift_unsigned, ANY_BITS, (vint)(u >> ((vuint)j & 31U) ^ u << ((vuint)k & 31U)))                       \
    X(less, ANY_BITS, truth(vf_less(a, b)))                                                                  \
    X(less_equal, ANY_BITS, truth(vf_less_equal(a, b)))                                                      \
    X(equal, ANY_BITS, truth(vf_equal(a, b)))                                                                \
    X(int_less, ANY_BITS, truth(vi_less(i, j)))                                                              \
    X(int_equal, ANY_BITS, truth(vi_equal(i, j)))                                                            \
    X(negative, ANY_BITS, truth(vm_and_not(vi_negative(i), vi_not_negative(j))))                             \
    X(unless_negative, ANY_BITS, vf_bits(vf_unless_negative(a, j)))                                          \
    X(mask_and, ANY_BITS, truth(vm_and(p, q)))                                                               \
    X(mask_or, ANY_BITS, truth(vm_or(p, q)))                                                                 \
    X(mask_and_not, ANY_BITS, truth(vm_and_not(p, q)))                                                       \
    X(select, ANY_BITS, vf_bits(vf_select(p, b, c)))                                                         \
    X(int_select, ANY_BITS, vi_select(p, j, k))                                                              \
    X(lookup16, TABLE_INDEX, vi_lookup16((const int32_t *)table, i & 15))                                    \
    X(gather, TABLE_INDEX, vi_gather(table, i))                                                              \
    X(load_two_rows, TABLE_INDEX, row_digest(table, i))                                                      \
    X(look_up_of_20, TABLE_INDEX, look_up(table, 20, 0, i))                                                  \
    X(look_up_of_64, TABLE_INDEX, look_up(table, 64, 1, i))                                                  \
    X(look_up_of_all, TABLE_INDEX, look_up(table, TABLE_ITEMS, 2, i))                                        \
    X(store_where, ANY_BITS, stored_where(p, j, k))                                                          \
    X(gather_records, TABLE_INDEX, record_digest(table, i))                                                  \
    X(add16, ANY_BITS, vi_add16(i, j))                                                                       \
    X(sub16, ANY_BITS, vi_sub16(i, j))                                                                       \
    X(min16, ANY_BITS, vi_min16(i, j))                                                                       \
    X(max16, ANY_BITS, vi_max16(i, j))                                                                       \
    X(shift16, ANY_BITS, vi_shift16(i, 8))                                                                   \
    X(pack16, ANY_BITS, vi_pack16(i, j))                                                                     \
    X(low_twice, ANY_BITS, vi_low_twice(i))                                                                  \
    X(dot16, ANY_BITS, vi_dot16(i, j))                                                                       \
    X(mix16, HALVES, vi_mix16(i, j, k))                                                                      \
    X(clamp, ANY_BITS, vf_bits(vf_clamp(a, 0, 1)))                                                           \
    X(mix, ARITHMETIC, vf_bits(vf_mix(a, b, c)))                                                             \
    X(times_sign, ANY_BITS, vf_bits(vf_times_sign(a, b)))                                                    \
    X(log2, ANY_BITS, vf_bits(vf_log2(a)))                                                                   \
    X(dot, ARITHMETIC, vf_bits(vf3_dot((vfloat3){a, b, c}, (vfloat3){b, c, a})))                             \
    X(abs3, ANY_BITS, vf_bits(vf3_abs(vf3_load(in[0].floats + at, in[1].floats + at, in[2].floats + at)).y)) \
    X(cross, ARITHMETIC, vf_bits(vf3_cross((vfloat3){a, b, c}, (vfloat3){b, c, a}).x))                       \
    X(safe_length, ARITHMETIC, vf_bits(vf3_safe_length((vfloat3){a, b, c})))                                 \
    X(transform_point, ARITHMETIC, vf_bits(vf3_transform_point(ROWS, (vfloat3){a, b, c}).y))                 \
    X(transform_direction, ARITHMETIC, vf_bits(vf3_transform_direction(ROWS, (vfloat3){a, b, c}).z))

#define OPERATION_CONSTANT(name, domain, result) OP_##name,
typedef enum Operation { LANEWISE_OPERATIONS(OPERATION_CONSTANT) OPERATION_COUNT } Operation;

// One value for each lane of the widest back end.
typedef union Lanes {
    uint32_t bits[MOST_LANES];
    float floats[MOST_LANES];
} Lanes;

enum { UNTOUCHED = 0xa5 };

// What the operations that cross lanes make of one vector. Arrays are longer than needed, to show stray writes.
typedef struct Crossed {
    int lanes, block_width;
    int32_t first;
    float first_float, least, greatest;
    unsigned mask_bits, first_bits, visited;
    bool any;
    Lanes numbers, splat, mask_lanes, compressed, ranks, permuted, first_equal, block_x, block_y, row, loaded[4];
    uint8_t bytes[2 * MOST_LANES], triples[4 * MOST_LANES];
} Crossed;

typedef struct Operations {
    // `table` has 4 * TABLE_SIZE words.
    Lanes (*lanewise)(Operation operation, const Lanes in[3], const uint32_t *table);
    // `records` has four floats for each lane. The mask is made from `bits`, and vm_first gets `count`.
    void (*cross)(const Lanes *in, const float *records, unsigned bits, int count, Crossed *out);
} Operations;

#define DECLARE_OPERATIONS(suffix, isa) extern const Operations operations_##suffix;
FOR_EACH_BACK_END(DECLARE_OPERATIONS)
