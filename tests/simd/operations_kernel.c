#include "operations.h"

#include "simd/table.h"

static const float ROWS[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};

SIMD_INLINE vint truth(vmask mask)
{
    return vi_select(mask, vi_splat(1), vi_splat(0));
}

SIMD_INLINE vint record_digest(const uint32_t *table, vint index)
{
    vfloat words[4];
    vf_gather_records(table, index, 3 * sizeof *table, words);
    return vf_bits(words[0]) ^ vf_bits(words[1]) >> 1 ^ vf_bits(words[2]) >> 2 ^ vf_bits(words[3]) >> 3;
}

SIMD_INLINE vint row_digest(const uint32_t *table, vint index)
{
    uint32_t indices[LANES];
    vi_store(indices, index);
    const Addresses from = two_rows(addresses_of(table, indices, sizeof(uint16_t)), 20);
    vint words[6];
    vfloat records[8];
    vi_load_pairs(from, words);
    vi_load_words(from, words + 4);
    vf_load_records(from, records);
    vint digest = vi_splat(0);
    for (int k = 0; k < 14; k++)
        digest ^= (k < 6 ? words[k] : vf_bits(records[k - 6])) >> k;
    return digest;
}

// The other bytes of a lane name other items.
static vint look_up(const uint32_t *words, int count, int byte, vint index)
{
    Table table;
    for (int first = 0; first < TABLE_ITEMS; first += LANES)
        table_store(&table, first, (vint[]){vi_load(words + first), vi_load(words + TABLE_ITEMS + first)});
    vint indices = (0x05050505 & ~(0xff << 8 * byte)) | (index % count) << 8 * byte, found[2];
    table_look_up(&table, count, &indices, byte, found);
    return found[0] ^ found[1] >> 1;
}

SIMD_INLINE vint stored_where(vmask mask, vint v, vint before)
{
    int32_t memory[LANES];
    vi_store(memory, before);
    vi_store_where(memory, mask, v);
    return vi_load(memory);
}

static Lanes lanewise(Operation operation, const Lanes in[3], const uint32_t *table)
{
    Lanes out = {0};
    for (int at = 0; at < MOST_LANES; at += LANES) {
        vfloat a = vf_load(in[0].floats + at), b = vf_load(in[1].floats + at);
        vint i = vi_load(in[0].bits + at), j = vi_load(in[1].bits + at), k = vi_load(in[2].bits + at);
        vfloat c = vf_from_bits(k);
        vuint u = (vuint)i;
        vmask p = vi_less(i, j), q = vf_less(b, c);
        switch (operation) {
#define RUN(name, domain, result)        \
    case OP_##name:                      \
        vi_store(out.bits + at, result); \
        break;
            LANEWISE_OPERATIONS(RUN)
        default:
            break;
        }
    }
    return out;
}

static void cross(const Lanes *in, const float *records, unsigned bits, int count, Crossed *out)
{
    vint v = vi_load(in->bits);
    out->lanes = LANES;
    out->block_width = BLOCK_WIDTH;
    out->first = vi_first(v);
    out->first_float = vf_first(vf_load(in->floats));
    out->least = vf_least(vf_load(in->floats));
    out->greatest = vf_greatest(vf_load(in->floats));
    vi_store(out->numbers.bits, vi_lane_numbers());
    vi_store(out->block_x.bits, vi_block_x());
    vi_store(out->block_y.bits, vi_block_y());
    vf_store(out->splat.floats, vf_splat(in->floats[0]));
    vi_store_bytes(out->bytes, v & 0xff);
    vi_store_triples(out->triples, v);
    vi_store(out->row.bits, vi_load_row((const uint32_t *)records));

    vmask mask = vm_from_bits(bits);
    vi_store(out->mask_lanes.bits, truth(mask));
    Lanes compressed; // only its front is defined
    vi_store(compressed.bits, vi_compress(vm_choice(mask), v));
    memcpy(&out->compressed, &compressed, (size_t)__builtin_popcount(bits & ALL_LANES) * sizeof(uint32_t));
    vi_store(out->ranks.bits, vi_select(mask, vm_ranks(mask), vi_splat(-1)));
    vi_store(out->permuted.bits, vi_permute(v, v & (LANES - 1)));
    vi_store(out->first_equal.bits, vi_first_equal(v & (int32_t)bits & 31));
    out->mask_bits = vm_bits(mask);
    out->any = vm_any(mask);
    out->first_bits = vm_bits(vm_first(count));
    out->visited = 0;
    FOR_EACH_LANE (lane, bits & ALL_LANES)
        out->visited += 1U << lane;

    vfloat words[4];
    vf_gather_records(records, LANES - 1 - vi_lane_numbers(), sizeof(float[4]), words);
    for (int k = 0; k < 4; k++)
        vf_store(out->loaded[k].floats, words[k]);
}

const Operations per_isa(operations) = {lanewise, cross};
