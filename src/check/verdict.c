#include "check/verdict.h"

#include "base/maths.h"
#include "base/memory.h"

#include <float.h>
#include <stdlib.h>

enum { WORST_PIXELS_APART = 8 }; // so that they are not all of one blemish

static int order_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

float median_of(float *values, size_t count)
{
    qsort(values, count, sizeof *values, order_floats);
    return values[(count - 1) / 2];
}

static void sum_errors(Comparison *comparison)
{
    bolo_comparison *summary = &comparison->summary;
    double sum = 0, sum_of_squares = 0;
    for (size_t i = 0; i < comparison_size(comparison); i++) {
        if (comparison->ignored[i])
            continue;
        summary->judged++;
        summary->failed += comparison_fails_at(comparison, i);
        double error = comparison_error_at(comparison, i);
        if (isnan(error)) {
            comparison->unreadable++;
            continue;
        }
        sum += error;
        sum_of_squares += error * error;
        if (fabs(error) > fabs(summary->max_error))
            summary->max_error = error;
    }
    double count = max_double(1, (double)(summary->judged - comparison->unreadable));
    summary->mean_error = sum / count;
    summary->rms_error = sqrt(sum_of_squares / count);
}

// A candidate's own rounding hides as much as a wide range does, so it counts.
static bool measure_ranges(Comparison *comparison, Report *report)
{
    float *widths = memory_alloc(comparison->summary.judged, sizeof *widths, report);
    if (!widths)
        return false;
    size_t count = 0, loose = 0, in_regions = 0;
    for (size_t i = 0; i < comparison_size(comparison); i++) {
        if (comparison->ignored[i])
            continue;
        float rounding = comparison->most[i] - comparison->least[i];
        widths[count] = comparison->high[i] - comparison->low[i] + (isnan(rounding) ? 0 : rounding);
        bool is_loose = widths[count++] > LOOSE_RANGE;
        loose += is_loose;
        in_regions += is_loose && comparison->in_region[i];
    }
    comparison->summary.median_range = median_of(widths, count);
    comparison->summary.loose_share = (double)loose / (double)count;
    comparison->summary.region_share = (double)in_regions / (double)count;
    memory_free(widths);
    return true;
}

static bool is_near_a_worst_pixel(const Comparison *comparison, int x, int y)
{
    for (const WorstPixel *other = comparison->pixels; other < comparison->pixels + comparison->pixel_count; other++)
        if (abs(other->x - x) < WORST_PIXELS_APART && abs(other->y - y) < WORST_PIXELS_APART)
            return true;
    return false;
}

static bool add_worst_pixel(Comparison *comparison)
{
    const float *miss = comparison->miss;
    float worst = 0;
    for (int y = 0; y < comparison->height; y++) {
        for (int x = 0; x < comparison->width; x++, miss++) {
            float badness = isnan(*miss) ? FLT_MAX : fabsf(*miss);
            if (badness > worst && !is_near_a_worst_pixel(comparison, x, y)) {
                worst = badness;
                comparison->pixels[comparison->pixel_count] = (WorstPixel){.x = x, .y = y};
            }
        }
    }
    return worst > 0;
}

bool verdict_reach(Comparison *comparison, const CompareOptions *options, Report *report)
{
    bolo_comparison *summary = &comparison->summary;
    *summary = (bolo_comparison){
        .cause = comparison->cause.text, .low = comparison->low, .high = comparison->high, .miss = comparison->miss};
    sum_errors(comparison);
    if (!summary->judged)
        return FAIL(report, BOLO_ERROR_INPUT, "no pixel is left to judge: all are ignored, or have no reference");
    const double nudge = 1e-6; // 29% of 100 pixels is 29, though binary cannot hold 0.29
    comparison->allowed = options->allowed_pixels + (size_t)(options->allowed_share * (double)summary->judged + nudge);
    summary->passed = summary->failed <= comparison->allowed;
    while (comparison->pixel_count < WORST_COUNT && add_worst_pixel(comparison))
        comparison->pixel_count++;
    return measure_ranges(comparison, report);
}
