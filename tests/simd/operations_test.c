// Each back end against the scalar one, and all of them against values worked out from the definitions.
#include "operations.h"

#include "base/memory.h"
#include "support/support.h"

#include <float.h>
#include <math.h>

#define BACK_END(suffix, isa) {isa, &operations_##suffix},
static const struct {
    Isa isa;
    const Operations *run;
} BACK_ENDS[] = {FOR_EACH_BACK_END(BACK_END)};

#define DESCRIBE(name, domain, result) {#name, domain},
static const struct {
    const char *name;
    Domain domain;
} OPERATIONS[] = {LANEWISE_OPERATIONS(DESCRIBE)};

// With both signs. As integers they include 0, 1, INT32_MIN, INT32_MAX, -1 and the extreme halves.
static const uint32_t SPECIAL[] = {
    0,          1,          0x007fffff, 0x00800000, // zero, subnormals, the least normal
    0x3effffff, 0x3f000000, 0x3f800000, 0x3fc00000, // just under 0.5, 0.5, 1, 1.5
    0x40200000, 0x4affffff, 0x4b000001,             // 2.5, the last half, an odd number past it
    0x4effffff, 0x4f000000, 0x4f800000, 0x7f7fffff, // just under 2^31, 2^31, 2^32, the greatest
    0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff, // infinity, a signalling NaN, quiet ones
    0x00008000, 0x7fff7fff, 0x40004000,
};
enum { SPECIAL_COUNT = 2 * COUNT_OF(SPECIAL), SPECIAL_TRIPLES = SPECIAL_COUNT * SPECIAL_COUNT * SPECIAL_COUNT };

static uint32_t table[4 * TABLE_SIZE];

static uint32_t bits_of(float x)
{
    return (Lanes){.floats = {x}}.bits[0];
}

// Input number `which` of case `n`: every triple of special values, then random bits and everyday floats.
static uint32_t input(int n, int which, Domain domain)
{
    uint32_t bits;
    if (n < SPECIAL_TRIPLES) {
        uint32_t pick = (uint32_t)(n / (which == 0 ? 1 : which == 1 ? SPECIAL_COUNT : SPECIAL_COUNT * SPECIAL_COUNT));
        bits = SPECIAL[pick % SPECIAL_COUNT / 2] | pick << 31;
    } else {
        bits = n % 2 ? (uint32_t)random_bits() : bits_of((float)random_between(-300, 300));
    }
    return domain == HALVES ? bits & 0x7fff7fff : domain == TABLE_INDEX ? bits % TABLE_SIZE : bits;
}

static void compare_with_scalar(const Operations *run, Operation operation, int first_case)
{
    Domain domain = OPERATIONS[operation].domain;
    Lanes in[3];
    for (int which = 0; which < 3; which++)
        for (int lane = 0; lane < MOST_LANES; lane++)
            in[which].bits[lane] = input(first_case + lane, which, domain);
    Lanes got = run->lanewise(operation, in, table), want = operations_scalar.lanewise(operation, in, table);
    for (int i = 0; i < MOST_LANES; i++)
        if (got.bits[i] != want.bits[i] && !(domain == ARITHMETIC && isnan(got.floats[i]) && isnan(want.floats[i])))
            ck_abort_msg("%s(%08x, %08x, %08x) is %08x in lane %d, not %08x", OPERATIONS[operation].name, in[0].bits[i],
                         in[1].bits[i], in[2].bits[i], got.bits[i], i, want.bits[i]);
}

START_TEST(lanewise_operations_match_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        table[i] = (uint32_t)random_bits();
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        for (int n = 0; n < SPECIAL_TRIPLES + 20000; n += MOST_LANES)
            compare_with_scalar(BACK_ENDS[_i].run, operation, n);
}
END_TEST

static Lanes run_once(const Operations *run, Operation operation, uint32_t a, uint32_t b, uint32_t c)
{
    return run->lanewise(operation, (Lanes[]){{{a}}, {{b}}, {{c}}}, table);
}

START_TEST(operations_keep_their_definitions)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    const float near_one = 1 + FLT_EPSILON;
    const struct {
        Operation operation;
        float a, b, c, result;
    } floats[] = {
        {OP_fma, near_one, near_one, -1 - 2 * FLT_EPSILON, 0x1p-46F},
        {OP_multiply_then_add, near_one, near_one, -1 - 2 * FLT_EPSILON, 0},
        {OP_multiply, FLT_MIN, 0.5F, 0, 0x1p-127F},
        {OP_min, NAN, 2, 0, 2},
        {OP_min, 2, NAN, 0, NAN},
        {OP_min, -0.0F, 0, 0, 0},
        {OP_min, 1, 2, 0, 1},
        {OP_max, NAN, 2, 0, 2},
        {OP_max, 2, NAN, 0, NAN},
        {OP_max, 0, -0.0F, 0, -0.0F},
        {OP_max, 2, 1, 0, 2},
        {OP_clamp, NAN, 0, 0, 0},
        {OP_clamp, INFINITY, 0, 0, 1},
        {OP_floor, -0.25F, 0, 0, -1},
        {OP_floor, -0.0F, 0, 0, -0.0F},
        {OP_mix, 2, 10, 0.25F, 4},
        {OP_times_sign, -3, -0.0F, 0, 3},
        {OP_log2, 0.125F, 0, 0, -3},
        {OP_dot, 2, 3, 5, 31},
        {OP_cross, 2, 3, 5, -19},
        {OP_safe_length, 3, 4, 12, 13},
        {OP_safe_length, 0, 0, 0, 1e-18F},
        {OP_transform_point, 1, 10, 100, 773},
        {OP_transform_direction, 1, 10, 100, 1209},
    };
    for (size_t i = 0; i < COUNT_OF(floats); i++) {
        Lanes got = run_once(BACK_ENDS[_i].run, floats[i].operation, bits_of(floats[i].a), bits_of(floats[i].b),
                             bits_of(floats[i].c));
        ck_assert_msg(got.bits[0] == bits_of(floats[i].result), "float case %zu gives %a", i, got.floats[0]);
    }

    const uint32_t invalid = 0x80000000;
    const uint32_t ints[][5] = {
        {OP_round, bits_of(2.5F), 0, 0, 2},
        {OP_round, bits_of(-3.5F), 0, 0, (uint32_t)-4},
        {OP_round, bits_of(NAN), 0, 0, invalid},
        {OP_round, bits_of(3e9F), 0, 0, invalid},
        {OP_truncate, bits_of(-1.9F), 0, 0, (uint32_t)-1},
        {OP_truncate, bits_of(0x1p31F), 0, 0, invalid},
        {OP_less_equal, bits_of(NAN), bits_of(NAN), 0, 0},
        {OP_equal, bits_of(-0.0F), 0, 0, 1},
        {OP_add16, 0x7fffffff, 0x00010001, 0, 0x80000000},
        {OP_sub16, 0x00050000, 0x00010001, 0, 0x0004ffff},
        {OP_min16, 0xffff0003, 0x00010002, 0, 0xffff0002},
        {OP_max16, 0xffff0003, 0x00018000, 0, 0x00010003},
        {OP_shift16, 0x01ff8000, 0, 0, 0x0001ff80},
        {OP_pack16, (uint32_t)-2, 3, 0, 0x0003fffe},
        {OP_low_twice, 0x12348765, 0, 0, 0x87658765},
        {OP_store_where, 1, 2, 3, 2},
        {OP_store_where, 2, 1, 3, 3},
        {OP_dot16, 0xfffe0003, 0x00050007, 0, 11},
        {OP_mix16, 0x00640000, 0x00000001, 0x20004000, 0x004b0001},
    };
    for (size_t i = 0; i < COUNT_OF(ints); i++) {
        Lanes got = run_once(BACK_ENDS[_i].run, ints[i][0], ints[i][1], ints[i][2], ints[i][3]);
        ck_assert_msg(got.bits[0] == ints[i][4], "integer case %zu gives %08x", i, got.bits[0]);
    }
}
END_TEST

START_TEST(log2_is_within_its_bound)
{
    for (int i = 0; i < 5000; i++) {
        float x = (float)exp2(random_between(-100, 100));
        ck_assert_double_eq_tol(run_once(&operations_scalar, OP_log2, bits_of(x), 0, 0).floats[0], log2((double)x),
                                0.0002);
    }
}
END_TEST

// Fills in `out`, which has the back end's lanes and block width, one lane at a time.
static void cross_by_definition(const Lanes *in, const float *records, unsigned bits, int count, Crossed *out)
{
    out->first = (int32_t)in->bits[0];
    out->first_float = out->least = out->greatest = in->floats[0];
    out->mask_bits = out->visited = bits & ((1U << out->lanes) - 1);
    out->any = out->mask_bits;
    out->first_bits = 0;
    for (int i = 0, chosen = 0; i < out->lanes; i++) {
        out->ranks.bits[i] = bits >> i & 1 ? (uint32_t)chosen : UINT32_MAX;
        out->permuted.bits[i] = in->bits[in->bits[i] % (uint32_t)out->lanes];
        for (int earlier = i; earlier >= 0; earlier--)
            if (!((in->bits[earlier] ^ in->bits[i]) & bits & 31))
                out->first_equal.bits[i] = (uint32_t)earlier;
        if (bits >> i & 1)
            out->compressed.bits[chosen++] = in->bits[i];
        out->block_x.bits[i] = (uint32_t)(i % out->block_width);
        out->block_y.bits[i] = (uint32_t)(i / out->block_width);
        out->least = fminf(out->least, in->floats[i]);
        out->greatest = fmaxf(out->greatest, in->floats[i]);
        out->first_bits |= (unsigned)(i < count) << i;
        out->numbers.bits[i] = (uint32_t)i;
        out->splat.bits[i] = in->bits[0];
        out->mask_lanes.bits[i] = bits >> i & 1;
        out->bytes[i] = (uint8_t)in->bits[i];
        memcpy(out->triples + 3 * i, &in->bits[i], 3);
        memcpy(&out->row.bits[i], records + i / out->block_width * out->lanes + i % out->block_width, sizeof *records);
        const float *record = records + 4 * (out->lanes - 1 - i);
        for (int k = 0; k < 4; k++)
            memcpy(&out->loaded[k].bits[i], record + k, sizeof *record);
    }
}

START_TEST(operations_across_lanes_keep_their_definitions)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    for (int round = 0; round < 500; round++) {
        Lanes in;
        float records[4 * MOST_LANES];
        for (int i = 0; i < MOST_LANES; i++)
            in.floats[i] = (float)random_between(-100, 100);
        for (size_t i = 0; i < COUNT_OF(records); i++) {
            uint32_t word = input((int)(random_bits() % (2 * SPECIAL_TRIPLES)), 0, ANY_BITS);
            memcpy(records + i, &word, sizeof word);
        }
        unsigned bits = round <= MOST_LANES ? 1U << round : (unsigned)random_bits();
        int count = round % (MOST_LANES + 3) - 1;

        Crossed got, want;
        memset(&got, UNTOUCHED, sizeof got);
        memset(&want, UNTOUCHED, sizeof want);
        BACK_ENDS[_i].run->cross(&in, records, bits, count, &got);
        want.lanes = (int[]){[ISA_SCALAR] = 1, [ISA_NEON] = 4, [ISA_AVX2] = 8, [ISA_AVX512] = 16}[BACK_ENDS[_i].isa];
        want.block_width = want.lanes == 1 ? 1 : 4;
        cross_by_definition(&in, records, bits, count, &want);
        ck_assert_mem_eq(&got, &want, sizeof got);
    }
}
END_TEST

START_TEST(the_best_back_end_is_the_last_usable_one)
{
    Isa last = ISA_SCALAR;
    for (size_t i = 0; i < COUNT_OF(BACK_ENDS); i++)
        last = isa_is_usable(BACK_ENDS[i].isa) ? BACK_ENDS[i].isa : last;
    ck_assert_int_eq(isa_best(), last);
    ck_assert(isa_is_usable(ISA_SCALAR));
    ck_assert(!(isa_is_usable(ISA_NEON) && isa_is_usable(ISA_AVX2)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, lanewise_operations_match_scalar, 1, COUNT_OF(BACK_ENDS));
    tcase_add_loop_test(tests, operations_keep_their_definitions, 0, COUNT_OF(BACK_ENDS));
    tcase_add_loop_test(tests, operations_across_lanes_keep_their_definitions, 0, COUNT_OF(BACK_ENDS));
    tcase_add_test(tests, log2_is_within_its_bound);
    tcase_add_test(tests, the_best_back_end_is_the_last_usable_one);
}
