// Plants faults in Bolo's own output, and expects each to fail and be named.
#include "api/renderer.h"
#include "base/maths.h"
#include "check/compare.h"
#include "support/rendering.h"

enum { WIDTH = 96, HEIGHT = 72, PIXELS = WIDTH * HEIGHT, MAP_SIDE = 16 };

static const char SCENE[] =
    "[camera]\nposition = 1 -5 4\nlook_at = 0 0 1.6\nfov = 75\nwidth = 96\nheight = 72\nsamples = 1\n"
    "[environment]\nsun_azimuth = 110\nsun_elevation = 45\n"
    "[object floor]\nmodel = plane\nscale = 12\n"
    "[object ball]\nmodel = sphere\nscale = 2.6\nposition = -1.5 0 1.3\n"
    "[object crate]\nmodel = box\nscale = 2\nposition = 1.6 0 1\nrotation = 25 0 0\n"
    "internal_temperature.0 = 70\ninternal_temperature.1 = 40\n"
    "[material ball]\nsun_lag = 0.08\n";

static bolo_renderer *renderer;
static float candidate[PIXELS];

// Two ramps: red across and green down, or the reverse. `curve` bends them.
static void add_map(const char *name, bool swapped, bool grey, double (*curve)(double))
{
    uint8_t pixels[MAP_SIDE][MAP_SIDE][3] = {0};
    for (int y = 0; y < MAP_SIDE; y++) {
        for (int x = 0; x < MAP_SIDE; x++) {
            uint8_t *pixel = pixels[y][x];
            pixel[swapped] = (uint8_t)rint(255 * curve((x + 0.5) / MAP_SIDE));
            pixel[!swapped] = (uint8_t)rint(255 * curve((y + 0.5) / MAP_SIDE));
            if (grey)
                pixel[1] = pixel[2] = pixel[0];
        }
    }
    add_image(renderer, name, MAP_SIDE, MAP_SIDE, 3, pixels[0][0]);
}

static double straight(double x)
{
    return x;
}

static double srgb_decoded(double x)
{
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

static double srgb_encoded(double x)
{
    return x <= 0.0031308 ? x * 12.92 : 1.055 * pow(x, 1 / 2.4) - 0.055;
}

static void open_scene(void)
{
    bolo_destroy(renderer);
    renderer = renderer_from(SCENE);
    add_map("heat", false, false, straight);
    add_map("swapped", true, false, straight);
    add_map("decoded", false, false, srgb_decoded);
    add_map("paint", false, true, straight);
    add_map("undecoded", false, true, srgb_encoded);
    set_key(renderer, "material crate.thermal_map", "heat");
    set_key(renderer, "material floor.albedo_map", "paint");
}

static const bolo_frame *take_candidate(void)
{
    const bolo_frame *frame = render_frame(renderer);
    memcpy(candidate, frame->temperature, sizeof candidate);
    return frame;
}

static const Comparison *judge(void)
{
    bolo_compare_def def = bolo_default_compare_def();
    def.width = WIDTH;
    def.height = HEIGHT;
    def.temperature = candidate;
    const bolo_comparison *result;
    ASSERT_CALL(renderer, bolo_compare(renderer, &def, &result));
    return (const Comparison *)renderer->comparison;
}

static const Comparison *expect(CauseKind kind, const char *words)
{
    const Comparison *comparison = judge();
    ck_assert_msg(!comparison->summary.passed, "it passes, in spite of: %s", words);
    ck_assert_msg(comparison->cause.kind == kind && strstr(comparison->summary.cause, words), "'%s' for '%s'",
                  comparison->summary.cause, words);
    return comparison;
}

START_TEST(its_own_frame_passes_and_stays)
{
    open_scene();
    const bolo_frame *frame = take_candidate();
    uint64_t hash = bolo_hash_frame(frame);
    const bolo_comparison *result = &judge()->summary;
    ck_assert(result->passed && result->judged == PIXELS && !result->failed && !*result->cause);
    ck_assert(result->rms_error == 0 && result->median_range < 0.3);
    int loose = 0;
    for (int i = 0; i < PIXELS; i++)
        loose += result->high[i] - result->low[i] > 1;
    ck_assert_double_eq(result->loose_share, (double)loose / PIXELS);
    ck_assert_uint_eq(bolo_hash_frame(frame), hash);
    set_key(renderer, "environment.shadows", "false"); // whose pixels cannot all take their play
    result = &judge()->summary;
    for (int i = 0; i < PIXELS; i++)
        candidate[i] = random_bits() % 2 ? result->low[i] : result->high[i];
    ck_assert(judge()->summary.passed);
}

START_TEST(one_pixel_just_beyond_its_range_fails_without_a_cause)
{
    open_scene();
    take_candidate();
    candidate[40 * WIDTH + 62] = nextafterf(judge()->high[40 * WIDTH + 62], INFINITY);
    const Comparison *comparison = expect(CAUSE_NONE, "");
    const WorstPixel *worst = comparison->pixels;
    ck_assert(comparison->summary.failed == 1 && comparison->pixel_count == 1 && worst->x == 62 && worst->y == 40);
    ck_assert_str_eq(worst->object, "crate");
    ck_assert_str_eq(worst->material, "crate");
}

static const struct {
    const char *key, *value;
    CauseKind kind;
    const char *words;
} WRONG_KEYS[] = {
    {"environment.sun_strength", "0", CAUSE_SUN, "missing"},
    {"environment.sun_strength", "1.25", CAUSE_SUN, "1.25 times"},
    {"environment.sky_drop", "10", CAUSE_SKY, "sky"},
    {"material ball.sun_lag", "0.92", CAUSE_SUN_LAG, "wrong sign"},
    {"material ball.sun_lag", "0", CAUSE_SUN_LAG, "not applied"},
    {"material crate.thermal_map", "swapped", CAUSE_SWAPPED_SOURCES, "0 and 1"},
    {"material crate.thermal_map", "decoded", CAUSE_HEAT_SOURCE, "sRGB"},
    {"material floor.albedo_map", "undecoded", CAUSE_LUMINANCE, "luminance"},
    {"object crate.internal_temperature.0", "90", CAUSE_HEAT_SOURCE, "source 0"},
    {"thermal.view_falloff", "0", CAUSE_VIEW_ANGLE, "missing"},
    {"object ball.position", "-1 1 1.6", CAUSE_NONE, ""},
    {"camera.fov", "80", CAUSE_NONE, ""},
};

START_TEST(a_wrong_term_is_named)
{
    open_scene();
    set_key(renderer, WRONG_KEYS[_i].key, "%s", WRONG_KEYS[_i].value);
    take_candidate();
    open_scene();
    expect(WRONG_KEYS[_i].kind, WRONG_KEYS[_i].words);
}

static const struct {
    int right, down;
    bool mirror_x, mirror_y;
    const char *words;
} MOVES[] = {
    {0, 0, false, true, "flipped vertically;"},        {0, 0, true, false, "flipped horizontally"},
    {0, 0, true, true, "vertically and horizontally"}, {1, 0, false, false, "shifted 1 pixel right"},
    {0, -1, false, false, "shifted 1 pixel up"},       {-3, 2, false, false, "3 pixels left and 2 pixels down"},
};

START_TEST(a_moved_image_is_named)
{
    open_scene();
    const bolo_frame *frame = render_frame(renderer);
    for (int i = 0; i < PIXELS; i++) {
        int x = (i % WIDTH - MOVES[_i].right + WIDTH) % WIDTH, y = (i / WIDTH - MOVES[_i].down + HEIGHT) % HEIGHT;
        candidate[i] =
            temperature_at(frame, MOVES[_i].mirror_x ? WIDTH - 1 - x : x, MOVES[_i].mirror_y ? HEIGHT - 1 - y : y);
    }
    expect(MOVES[_i].right || MOVES[_i].down ? CAUSE_SHIFTED : CAUSE_FLIPPED, MOVES[_i].words);
}

static void use_lens(double right, double down)
{
    const double lens[16] = {2,      0,  0, 0, 0,    2.5, 0, 0, -2 * right / WIDTH, 2 * down / HEIGHT,
                             -1.002, -1, 0, 0, -0.2, 0};
    ASSERT_CALL(renderer, bolo_set_numbers(renderer, "camera.projection_matrix", lens, 16));
}

static const struct {
    double right, down;
    const char *words;
} HALF_SHIFTS[] = {
    {0.5, 0, "shifted half a pixel right;"},
    {0, -0.5, "shifted half a pixel up;"},
    {-0.5, 0.5, "half a pixel left and half a pixel down"},
};

START_TEST(half_a_pixel_is_named_with_its_direction)
{
    open_scene();
    use_lens(HALF_SHIFTS[_i].right, HALF_SHIFTS[_i].down);
    take_candidate();
    use_lens(0, 0);
    expect(CAUSE_SHIFTED, HALF_SHIFTS[_i].words);
}

// A map whose mip levels are made otherwise moves within an outline that stays. The second outline crosses pixels.
START_TEST(half_a_pixel_is_named_only_if_outlines_move)
{
    uint8_t noise[29][37];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i / 37][i % 37] = (uint8_t)random_bits();
    bolo_destroy(renderer);
    renderer = renderer_from("[environment]\nsun_elevation = -30\n[object plate]\nmodel = plane\nscale = 60\n"
                             "internal_temperature.0 = 70\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    add_image(renderer, "noise", 37, 29, 1, noise[0]);
    set_key(renderer, "material plate.thermal_map", "noise");
    const double x = _i ? 48.25 : 47.75;
    set_key(renderer, "object plate.position", "%g -36 0", x + 0.5);
    take_candidate();
    set_key(renderer, "object plate.position", "%g -36 0", x);
    expect(_i ? CAUSE_SHIFTED : CAUSE_NONE, _i ? "half a pixel right" : "");
}

static void open_road(double dirt_lag, double road_lag)
{
    bolo_destroy(renderer);
    renderer = renderer_from("[camera]\nposition = 0 -1 30\nlook_at = 0 0 0\nwidth = 96\nheight = 72\n"
                             "[environment]\nsun_azimuth = 180\nsun_elevation = 45\n[terrain]\ncover = dirt\n"
                             "[road strip]\npoints = 0 -100, 0 100\nwidth = 2\n"
                             "[object shed]\nmodel = box\nscale = 3\nposition = 6 0 1.5\n");
    set_key(renderer, "thermal.dirt_sun_lag", "%g", dirt_lag);
    set_key(renderer, "thermal.road_sun_lag", "%g", road_lag);
}

START_TEST(a_wrong_lag_on_level_ground_is_no_offset)
{
    open_road(0.1, _i ? 0.05 : 0.1);
    take_candidate();
    open_road(0.05, 0.1);
    expect(_i ? CAUSE_SUN_LAG : CAUSE_NONE, _i ? "dirt and road are swapped" : "");
}

START_TEST(coarse_snapping_is_named_and_can_be_allowed)
{
    open_scene();
    set_key(renderer, "camera.samples", _i ? "4" : "1");
    use_lens(0.05, -0.05);
    take_candidate();
    use_lens(0, 0);
    expect(CAUSE_SUBPIXEL_BITS, "--subpixel-bits 4");
    const bolo_comparison *result;
    ASSERT_CALL(renderer,
                bolo_compare(renderer, &(bolo_compare_def){WIDTH, HEIGHT, 1, candidate, .subpixel_bits = 4}, &result));
    ck_assert(result->passed);
}

// Drawn upside down and read from the bottom, the image is the same but for its samples.
START_TEST(four_samples_may_lie_either_way_up)
{
    open_scene();
    set_key(renderer, "camera.samples", "4");
    const double upside_down[16] = {2, 0, 0, 0, 0, -2.5, 0, 0, 0, 0, -1.002, -1, 0, 0, -0.2, 0};
    ASSERT_CALL(renderer, bolo_set_numbers(renderer, "camera.projection_matrix", upside_down, 16));
    take_candidate();
    use_lens(0, 0);
    const bolo_comparison *result;
    ASSERT_CALL(renderer,
                bolo_compare(renderer, &(bolo_compare_def){WIDTH, HEIGHT, 1, candidate, .flip_y = true}, &result));
    ck_assert(result->passed && ((const Comparison *)renderer->comparison)->mirrors_samples);
    take_candidate();
    const Comparison *upright = judge();
    ck_assert(upright->summary.passed && !upright->mirrors_samples);
}

START_TEST(shadows_that_are_missing_are_named)
{
    open_scene();
    bolo_object_def roof = bolo_default_object_def();
    roof.model = "plane";
    roof.name = "roof";
    ASSERT_CALL(renderer, bolo_add_objects(renderer, &roof, NULL));
    set_key(renderer, "object roof.position", "20 -7 20"); // out of sight, before the sun
    set_key(renderer, "object roof.scale", "20");
    set_key(renderer, "environment.shadows", "false");
    take_candidate();
    set_key(renderer, "environment.shadows", "true");
    expect(CAUSE_SHADOW, "missing");
}

static void add_to(bolo_id id, float kelvin)
{
    const bolo_frame *frame = take_candidate();
    for (int i = 0; i < PIXELS; i++)
        candidate[i] += !id || frame->ids[i] == id ? kelvin : 0;
}

START_TEST(offsets_are_named_and_placed)
{
    open_scene();
    add_to(0, 273.15F);
    expect(CAUSE_KELVIN, "in kelvin");
    add_to(0, -2);
    ck_assert_double_eq_tol(expect(CAUSE_OFFSET, "offset of -2 K")->summary.mean_error, -2, 1e-5);
    add_to(bolo_find_object(renderer, "ball"), 0.5F);
    const Comparison *comparison = expect(CAUSE_OFFSET, "+0.5 K on material ball");
    ck_assert(comparison->objects.count == 1 && comparison->objects.items[0].failed == comparison->summary.failed);
    ck_assert_str_eq(comparison->objects.items[0].name, "ball");
    ck_assert_double_eq_tol(comparison->materials.items[0].mean_error, 0.5, 1e-5);

    set_key(renderer, "object crate.material", "ball");
    add_to(bolo_find_object(renderer, "ball"), 0.5F);
    expect(CAUSE_OFFSET, "+0.5 K on object ball");
}

START_TEST(nothing_drawn_and_nan_are_named)
{
    open_scene();
    memset(candidate, 0, sizeof candidate);
    expect(CAUSE_BLANK, "blank");
    take_candidate();
    candidate[5] = NAN;
    candidate[500] = INFINITY;
    const Comparison *comparison = expect(CAUSE_UNREADABLE, "NaN");
    ck_assert(comparison->summary.failed == 2 && comparison->summary.rms_error == 0);
}

// All over, on a few pixels, and only upwards.
START_TEST(noise_has_no_cause)
{
    open_scene();
    static const double SIZES[] = {0.2, 2, 30};
    for (size_t size = 0; size < COUNT_OF(SIZES); size++) {
        take_candidate();
        for (int i = 0; i < PIXELS; i++)
            if (_i % 2 == 0 || random_bits() % 50 == 0)
                candidate[i] += (float)random_between(_i < 2 ? -SIZES[size] : 0, SIZES[size]);
        expect(CAUSE_NONE, "");
    }
}

START_TEST(the_call_takes_rgba_from_the_bottom_and_a_mask)
{
    static float rgba[PIXELS][4];
    static uint8_t ignore[PIXELS];
    open_scene();
    take_candidate();
    candidate[3] += 1;
    for (int i = 0; i < PIXELS; i++)
        rgba[(HEIGHT - 1 - i / WIDTH) * WIDTH + i % WIDTH][0] = candidate[i];
    bolo_compare_def def = {WIDTH, HEIGHT, 4, rgba[0], .flip_y = true, .ignore = ignore};
    const bolo_comparison *result;
    ASSERT_CALL(renderer, bolo_compare(renderer, &def, &result));
    ck_assert(result->failed == 1 && result->miss[3] > 0.9 && result->miss[3] <= 1);
    def.tolerance = 1.01;
    ASSERT_CALL(renderer, bolo_compare(renderer, &def, &result));
    ck_assert(result->passed && result->loose_share == 1);
    def.tolerance = 0;
    ignore[3] = 1;
    ASSERT_CALL(renderer, bolo_compare(renderer, &def, &result));
    ck_assert(result->passed && result->judged == PIXELS - 1);
}

START_TEST(the_call_refuses_bad_arguments)
{
    open_scene();
    const struct {
        bolo_compare_def def;
        const char *words;
    } cases[] = {
        {{WIDTH, HEIGHT, 1, .temperature = NULL}, "temperature is NULL"},
        {{HEIGHT, WIDTH, 1, .temperature = candidate}, "72x96, but the camera is 96x72"},
        {{WIDTH, HEIGHT, 5, .temperature = candidate}, "channels"},
        {{WIDTH, HEIGHT, 1, candidate, .tolerance = -1}, "tolerance"},
        {{WIDTH, HEIGHT, 1, candidate, .time = NAN}, "time"},
        {{WIDTH, HEIGHT, 1, candidate, .subpixel_bits = 3}, "subpixel_bits is 3, not 4 to 24"},
    };
    const bolo_comparison *result;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_eq(bolo_compare(renderer, &cases[i].def, &result), BOLO_ERROR_INPUT);
        ASSERT_CONTAINS(bolo_error_message(renderer), cases[i].words);
    }
    ck_assert_int_eq(bolo_compare(renderer, NULL, &result), BOLO_ERROR_INPUT);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, its_own_frame_passes_and_stays);
    tcase_add_test(tests, one_pixel_just_beyond_its_range_fails_without_a_cause);
    tcase_add_loop_test(tests, a_wrong_term_is_named, 0, COUNT_OF(WRONG_KEYS));
    tcase_add_loop_test(tests, a_moved_image_is_named, 0, COUNT_OF(MOVES));
    tcase_add_loop_test(tests, half_a_pixel_is_named_with_its_direction, 0, COUNT_OF(HALF_SHIFTS));
    tcase_add_loop_test(tests, half_a_pixel_is_named_only_if_outlines_move, 0, 2);
    tcase_add_loop_test(tests, a_wrong_lag_on_level_ground_is_no_offset, 0, 2);
    tcase_add_loop_test(tests, coarse_snapping_is_named_and_can_be_allowed, 0, 2);
    tcase_add_test(tests, four_samples_may_lie_either_way_up);
    tcase_add_test(tests, shadows_that_are_missing_are_named);
    tcase_add_test(tests, offsets_are_named_and_placed);
    tcase_add_test(tests, nothing_drawn_and_nan_are_named);
    tcase_add_loop_test(tests, noise_has_no_cause, 0, 4);
    tcase_add_test(tests, the_call_takes_rgba_from_the_bottom_and_a_mask);
    tcase_add_test(tests, the_call_refuses_bad_arguments);
}
