// Neighbouring pixels mostly share a bin, and increments of one counter wait for each other. So vectors find the bins
// and where they change, and each run of equal bins costs one addition.
#include "sensor/histogram.h"

#include "simd/simd.h"

enum {
    GROUP = 64,        // pixels whose run ends fit one word
    BATCH = 8 * GROUP, // pixels binned before any is counted: loads that straddle two fresh stores would stall
    MANY_RUNS = 32,    // in a group; with more, it is quicker to count every pixel
    FIRST_STEP = HISTOGRAM_LOW * HISTOGRAM_BINS_PER_KELVIN,
};

typedef struct LaneExtremes {
    vfloat coldest, hottest;
} LaneExtremes;

SIMD_INLINE LaneExtremes widen(LaneExtremes a, LaneExtremes b)
{
    return (LaneExtremes){vf_min(a.coldest, b.coldest), vf_max(a.hottest, b.hottest)};
}

SIMD_INLINE LaneExtremes bin_vector(const float *temperatures, int32_t *bins)
{
    vfloat t = vf_max(vf_load(temperatures), vf_splat(-HISTOGRAM_EXTREME));
    vfloat steps = vf_clamp(t * (float)HISTOGRAM_BINS_PER_KELVIN, FIRST_STEP, FIRST_STEP + HISTOGRAM_BINS - 1);
    vi_store(bins, vf_truncate(vf_floor(steps)) - FIRST_STEP);
    return (LaneExtremes){t, t};
}

SIMD_INLINE LaneExtremes bin_group(const float *temperatures, int32_t *bins)
{
    LaneExtremes extremes = bin_vector(temperatures, bins);
    UNROLL
    for (int i = LANES; i < GROUP; i += LANES)
        extremes = widen(extremes, bin_vector(temperatures + i, bins + i));
    return extremes;
}

// Reads one bin past the group, whose value does not matter.
SIMD_INLINE void count_group(uint32_t *counts, const int32_t *bins)
{
    uint64_t goes_on = 0;
    UNROLL
    for (int i = 0; i < GROUP; i += LANES)
        goes_on |= (uint64_t)vm_bits(vi_equal(vi_load(bins + i), vi_load(bins + i + 1))) << i;
    uint64_t run_ends = ~goes_on | (uint64_t)1 << (GROUP - 1);

    if (__builtin_popcountll(run_ends) > MANY_RUNS) {
        UNROLL
        for (int i = 0; i < GROUP; i++)
            counts[bins[i]]++;
        return;
    }
    for (int previous = -1; run_ends; run_ends &= run_ends - 1) {
        int last = __builtin_ctzll(run_ends);
        counts[bins[last]] += (uint32_t)(last - previous);
        previous = last;
    }
}

// `count` is a multiple of GROUP, up to BATCH.
SIMD_INLINE LaneExtremes add_batch(uint32_t *counts, const float *temperatures, size_t count, LaneExtremes extremes)
{
    _Alignas(64) int32_t bins[BATCH + 1];
    bins[count] = 0;
    for (size_t i = 0; i < count; i += GROUP)
        extremes = widen(extremes, bin_group(temperatures + i, bins + i));
    for (size_t i = 0; i < count; i += GROUP)
        count_group(counts, bins + i);
    return extremes;
}

// `count` is from 1 to GROUP.
static LaneExtremes add_remainder(uint32_t *counts, const float *temperatures, size_t count)
{
    float padded[GROUP];
    int32_t bins[GROUP];
    for (size_t i = 0; i < GROUP; i++)
        padded[i] = temperatures[i < count ? i : 0];
    LaneExtremes extremes = bin_group(padded, bins);
    for (size_t i = 0; i < count; i++)
        counts[bins[i]]++;
    return extremes;
}

void per_isa(histogram_add)(Histogram *histogram, const float *temperatures, size_t count)
{
    if (!count)
        return;
    size_t rest = count % GROUP, whole = count - rest;
    LaneExtremes extremes = {vf_splat(HISTOGRAM_EXTREME), vf_splat(-HISTOGRAM_EXTREME)};
    if (rest)
        extremes = add_remainder(histogram->counts, temperatures + whole, rest);
    for (size_t i = 0; i < whole; i += BATCH)
        extremes = add_batch(histogram->counts, temperatures + i, whole - i < BATCH ? whole - i : BATCH, extremes);
    histogram_extend(histogram, (uint32_t)count, vf_least(extremes.coldest),
                     vf_greatest(vf_min(extremes.hottest, vf_splat(HISTOGRAM_EXTREME))));
}
