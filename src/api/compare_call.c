// Judging another renderer's temperatures.
#include "api/renderer.h"
#include "check/compare.h"

static bool check_compare_def(const bolo_compare_def *def, Report *report)
{
    if (!REQUIRE(def, report) || !REQUIRE(def->temperature, report))
        return false;
    if (def->channels < 1 || def->channels > 4)
        return FAIL(report, BOLO_ERROR_INPUT, "def->channels is %d, not 1 to 4", def->channels);
    if (def->subpixel_bits && (def->subpixel_bits < LEAST_SUBPIXEL_BITS || def->subpixel_bits > MOST_SUBPIXEL_BITS))
        return FAIL(report, BOLO_ERROR_INPUT, "def->subpixel_bits is %d, not %d to %d", def->subpixel_bits,
                    LEAST_SUBPIXEL_BITS, MOST_SUBPIXEL_BITS);
    return (value_check_range(def->tolerance, (Range){0, MAX_TOLERANCE}, report) ||
            FAIL_AT(report, "def->tolerance: ")) &&
           (value_check_range(def->time, (Range){-MAX_FRAME_TIME, MAX_FRAME_TIME}, report) ||
            FAIL_AT(report, "def->time: "));
}

static bool compare(bolo_renderer *renderer, const bolo_compare_def *def, const bolo_comparison **result,
                    Report *report)
{
    if (!REQUIRE(result, report))
        return false;
    *result = NULL;
    const CameraSpec camera = renderer_settings(renderer).camera;
    if (!check_compare_def(def, report))
        return false;
    if (def->width != camera.width || def->height != camera.height)
        return FAIL(report, BOLO_ERROR_INPUT, "the candidate is %dx%d, but the camera is %dx%d", def->width,
                    def->height, camera.width, camera.height);
    Shot shot;
    Reading candidate;
    if (!renderer_aim(renderer, NULL, def->time, &shot, report) ||
        !reading_from_floats(def->temperature, def->width, def->height, def->channels, &candidate, report))
        return false;
    CompareOptions options = {true, def->tolerance, .flip_y = def->flip_y, .subpixel_bits = def->subpixel_bits,
                              .ignore = def->ignore};
    Comparison *comparison = compare_reading_to_scene(&shot, &candidate, &options, report);
    reading_free(&candidate);
    if (!comparison)
        return false;
    shared_release(renderer->comparison);
    renderer->comparison = &comparison->shared;
    *result = &comparison->summary;
    return true;
}

bolo_status bolo_compare(bolo_renderer *renderer, const bolo_compare_def *def, const bolo_comparison **result)
{
    RETURN_STATUS(renderer, compare(renderer, def, result, &renderer->report));
}
