// Faults in shadows that keep every pixel within six of a true edge, so that only regions can show them.
#include "api/renderer.h"
#include "check/compare.h"
#include "support/rendering.h"

enum { WIDTH = 320, HEIGHT = 256, PIXELS = WIDTH * HEIGHT };
static float candidate[PIXELS];

static const Comparison *judge(bolo_renderer *renderer, int width, int height)
{
    const bolo_comparison *result;
    ASSERT_CALL(renderer,
                bolo_compare(renderer, &(bolo_compare_def){width, height, 1, .temperature = candidate}, &result));
    return (const Comparison *)renderer->comparison;
}

static void take_candidate(bolo_renderer *renderer)
{
    const bolo_frame *frame = render_frame(renderer);
    memcpy(candidate, frame->temperature, (size_t)frame->width * (size_t)frame->height * sizeof *candidate);
}

static const char *const CASTERS[] = {"standing", "pole"};

START_TEST(a_thin_shadow_at_30_metres_is_missed)
{
    bolo_renderer *renderer = renderer_from("[camera]\nposition = 0 -30 6\nlook_at = 0 0 1\nwidth = 320\nheight = 256\n"
                                            "[environment]\nsun_azimuth = 150\nsun_elevation = 40\n"
                                            "[terrain]\ncover = road\n[object caster]\nmodel = box\n");
    set_key(renderer, "object caster.model", "data/models/%s.obj", CASTERS[_i]);
    take_candidate(renderer);
    const Comparison *result = judge(renderer, WIDTH, HEIGHT);
    ck_assert(result->summary.passed && result->regions.judged > 0 && result->summary.region_share > 0);
    ck_assert(result->summary.region_share <= result->summary.loose_share);

    set_key(renderer, "environment.shadows", "false");
    take_candidate(renderer);
    set_key(renderer, "environment.shadows", "true");
    result = judge(renderer, WIDTH, HEIGHT);
    ck_assert(!result->summary.passed && result->regions.failed > 0);
    ck_assert(!result->regions.worst->is_light && result->regions.worst->found < 0.01);
    bolo_destroy(renderer);
}

// Seen from above at a pixel a metre, a slat out of sight shades the columns from 40 - width / 2 to 40 + width / 2.
enum { SIDE = 80 };

static bolo_renderer *slat_of(double width)
{
    bolo_renderer *renderer = renderer_from("[environment]\nsun_azimuth = 180\nsun_elevation = 45\n"
                                            "[object floor]\nmodel = plane\nscale = 400\nposition = 40 -40 0\n"
                                            "[object slat]\nmodel = box\nposition = 40 -130 90\n");
    look_at_pixels(renderer, SIDE, SIDE);
    set_key(renderer, "object slat.scale", "%g 60 0.1", width);
    return renderer;
}

static const struct {
    double width, drawn_width, shift, strength;
    enum { PASSES, LACKS_SHADE, LACKS_LIGHT } verdict;
} SLATS[] = {
    {8, 8, 1, 1, PASSES},        {8, 8, -2, 1, PASSES},     {8, 6, 0, 1, PASSES},      {8, 10, 0, 1, PASSES},
    {1, 1, 0, 0, PASSES}, // thinner than a texel
    {8, 8, 0, 0.4, LACKS_SHADE}, {8, 2, 0, 1, LACKS_SHADE}, {6, 6, 5, 1, LACKS_SHADE}, {8, 16, 0, 1, LACKS_LIGHT},
};

START_TEST(a_shadow_keeps_its_area_and_its_place)
{
    bolo_renderer *renderer = slat_of(SLATS[_i].drawn_width);
    set_key(renderer, "object slat.position", "%g -130 90", 40 + SLATS[_i].shift);
    take_candidate(renderer);
    bolo_destroy(renderer);
    const float lit = candidate[0];
    for (int i = 0; i < SIDE * SIDE; i++)
        candidate[i] = lit + (candidate[i] - lit) * (float)SLATS[_i].strength;

    renderer = slat_of(SLATS[_i].width);
    const Comparison *result = judge(renderer, SIDE, SIDE);
    ck_assert_int_eq(result->summary.passed, SLATS[_i].verdict == PASSES);
    ck_assert_int_eq(result->regions.failed == 0, SLATS[_i].verdict == PASSES);
    ck_assert_int_eq(result->regions.worst->is_light, SLATS[_i].verdict == LACKS_LIGHT);
    for (int i = 0; i < SIDE * SIDE; i++) // the ranges tell of every failure
        ck_assert_int_eq(result->miss[i] != 0, candidate[i] < result->low[i] || candidate[i] > result->high[i]);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_thin_shadow_at_30_metres_is_missed, 0, COUNT_OF(CASTERS));
    tcase_add_loop_test(tests, a_shadow_keeps_its_area_and_its_place, 0, COUNT_OF(SLATS));
}
