#include "base/memory.h"
#include "io/image/image_file.h"
#include "io/image/image_formats.h"
#include "io/os/file.h"
#include "support/program.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

enum { WIDTH = 100, HEIGHT = 80, PIXELS = WIDTH * HEIGHT };

// A plate at 40 °C and a sunlit ball, before a floor at 20 °C.
static void write_scene(void)
{
    scratch_text("s.ini", "[camera]\nposition = 0 0 10\nlook_at = 0 0 0\nfov = 90\nwidth = 100\nheight = 80\n"
                          "[object floor]\nmodel = plane\nscale = 100\nposition = 0 0 -1\n"
                          "[object plate]\nmodel = plane\nscale = 5\nposition = -5 5 0\n"
                          "[object ball]\nmodel = sphere\nscale = 6\nposition = 2 -3 0\n"
                          "[material floor]\nsurface = fixed\ntemperature = 20\n"
                          "[material plate]\nsurface = fixed\ntemperature = 40\n");
}

// A ramp, with `error` added to the first `wrong` pixels of every second column.
static void write_raw(const char *name, float error, int wrong, bool from_bottom)
{
    static float values[PIXELS];
    for (int i = 0; i < PIXELS; i++) {
        int row = i / WIDTH;
        values[(from_bottom ? HEIGHT - 1 - row : row) * WIDTH + i % WIDTH] =
            (float)row + (i % 2 == 0 && i / 2 < wrong ? error : 0);
    }
    scratch_file(name, values, sizeof values);
}

static void write_png(const char *name, int bits, const void *values)
{
    Report report = {0};
    Bytes file = {0};
    ASSERT_OK(encode_png(&(Pixels){WIDTH, HEIGHT, 1, bits, values}, NULL, &file, &report), report);
    scratch_file(name, file.items, file.count);
    ARRAY_FREE(file);
}

// The same ramp, in 16 bits.
static void write_reference(void)
{
    static uint16_t steps[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        steps[i] = (uint16_t)(27315 + i / WIDTH * 100);
    write_png("ramp.png", 16, steps);
}

static void expect(int status, const char *arguments, const char *words)
{
    const char *output = run_program(status, "%s", arguments);
    ASSERT_CONTAINS(output, words);
}

START_TEST(every_format_of_its_own_passes_and_a_warm_plate_does_not)
{
    static const char *const FILES[] = {"c.npy", "c.tif", "c.png", "c.png --resolution 0.1"};
    write_scene();
    run_program(0, "render $HERE/s.ini --temperature $HERE/%s", FILES[_i]);
    ck_assert_int_eq(strncmp(run_program(0, "compare $HERE/s.ini $HERE/%s", FILES[_i]), "PASS: all 8000 ", 15), 0);
    run_program(0, "compare $HERE/%s $HERE/%s --tolerance 0", FILES[_i], FILES[_i]);
    const char *output =
        run_program(1, "compare $HERE/s.ini $HERE/%s --set 'material plate.temperature=39.5'", FILES[_i]);
    ASSERT_CONTAINS(output, " K on material plate");
    ASSERT_CONTAINS(output, " --set 'material plate.temperature=39.5'\n");
    run_program(0, "compare $HERE/s.ini $HERE/%s --set 'material plate.temperature=39.5' --tolerance 0.6", FILES[_i]);
}

START_TEST(a_saturated_pixel_passes_only_where_the_reference_is_as_hot)
{
    write_scene();
    run_program(0, "render $HERE/s.ini --temperature $HERE/c.png --resolution 0.01 "
                   "--set 'material plate.temperature=900'");
    expect(0, "compare $HERE/s.ini $HERE/c.png --set 'material plate.temperature=900'", "rms 0.00");
    expect(1, "compare $HERE/s.ini $HERE/c.png --set 'material plate.temperature=380'", "is 382.194, not 380.000");
}

START_TEST(pictures_are_judged_through_the_display)
{
    static const char *const DISPLAYS[] = {
        "",
        "--set sensor.sensor_temperature_black=70 --set sensor.scale_bar=true",
        "--set sensor.autogain=false --set sensor.amplify=1.3 --set sensor.contrast=-0.1 --set sensor.noise=0.05",
        "--set sensor.scientific_mode=true --set sensor.scale_bar=true",
        ("--set sensor.scientific_mode=true --set sensor.palette=rainbow --set sensor.noise=0.03 --set "
         "sensor.amplify=0.8"),
        "--set sensor.gain=plateau --set sensor.sensor_temperature_black=70 --set 'sensor.gain_region=0 0.2 1 1'",
    };
    const char *display = DISPLAYS[_i];
    write_scene();
    run_program(0, "render $HERE/s.ini -o $HERE/c.png --temperature $HERE/r.npy %s --set sensor.seed=7", display);
    run_program(0, "compare $HERE/s.ini $HERE/c.png %s", display);
    run_program(0, "compare $HERE/r.npy $HERE/c.png --tolerance 0 %s", display);
    run_program(0, "compare $HERE/c.png $HERE/c.png --tolerance 0");
    const char *output = run_program(1, "compare $HERE/s.ini $HERE/c.png --flip-y %s", display);
    ASSERT_CONTAINS(output, "flipped vertically");
    run_program(0, "render $HERE/s.ini -o $HERE/warm.png %s --set 'material floor.temperature=23'", display);
    run_program(1, "compare $HERE/s.ini $HERE/warm.png %s", display);
    run_program(1, "compare $HERE/c.png $HERE/warm.png");
}

// Halves are 0.5 apart there, and 0x6240 is 800.
START_TEST(a_half_may_be_rounded_either_way_and_no_further)
{
    scratch_text("s.ini", "[camera]\nposition = 0 0 1\nlook_at = 0 0 0\nwidth = 2\nheight = 1\n"
                          "[object fire]\nmodel = plane\nscale = 9\n"
                          "[material fire]\nsurface = fixed\ntemperature = 800.3\n");
    scratch_file("c.f16", (uint16_t[]){0x6240, 0x6241}, 4);
    expect(0, "compare $HERE/s.ini $HERE/c.f16", "PASS");
    scratch_file("c.f16", (uint16_t[]){0x623f, 0x6242}, 4);
    expect(1, "compare $HERE/s.ini $HERE/c.f16", "FAIL: 2 of 2");
}

START_TEST(tolerance_allowance_and_mask_count_exactly)
{
    static uint8_t mask[PIXELS];
    write_reference();
    write_raw("c.f32", 0.09F, PIXELS, true);
    expect(0, "compare $HERE/ramp.png $HERE/c.f32 --flip-y", "mean +0.045, rms 0.064, largest +0.090 K");
    expect(1, "compare $HERE/ramp.png $HERE/c.f32", "flipped vertically");
    write_raw("c.f32", -0.11F, 40, false);
    expect(1, "compare $HERE/ramp.png $HERE/c.f32", "FAIL: 40 of 8000 pixels (0.5%)");
    expect(1, "compare $HERE/c.f32 $HERE/ramp.png --allow 39", "FAIL: 40 of");
    expect(0, "compare $HERE/ramp.png $HERE/c.f32 --allow 40", "PASS: 40 of");
    expect(0, "compare $HERE/ramp.png $HERE/c.f32 --allow 0.5%", "up to 40 may fail");
    expect(1, "compare $HERE/ramp.png $HERE/c.f32 --allow 0.49%", "up to 39 may fail");
    expect(0, "compare $HERE/ramp.png $HERE/c.f32 --tolerance 0.12", "PASS");
    memset(mask, 1, 78);
    write_png("mask.png", 8, mask);
    expect(1, "compare $HERE/ramp.png $HERE/c.f32 --ignore $HERE/mask.png", "FAIL: 1 of 7922 ");
    memset(mask, 255, sizeof mask);
    write_png("mask.png", 8, mask);
    expect(2, "compare $HERE/ramp.png $HERE/c.f32 --ignore $HERE/mask.png", "no pixel is left");
}

START_TEST(json_junit_and_diff_tell_of_the_failure)
{
    write_reference();
    write_raw("a&b\xff.f32", NAN, 1, false);
    json_t *json = json_loads(
        run_program(1, "compare $HERE/ramp.png $HERE/a?b*.f32 --json --junit $HERE/r.xml --diff $HERE/d.png"), 0, NULL);
    int passed, failed, x, y;
    const char *kind;
    ck_assert_int_eq(json_unpack(json, "{sb si s{ss} s[{si si sn}]}", "passed", &passed, "failed", &failed, "cause",
                                 "kind", &kind, "pixels", "x", &x, "y", &y, "candidate"),
                     0);
    ck_assert(!passed && failed == 1 && x == 0 && y == 0 && strcmp(kind, "unreadable") == 0);
    json_decref(json);

    Report report = {0};
    Bytes xml;
    ASSERT_OK(file_read(scratch_path("r.xml"), &xml, &report), report);
    ASSERT_CONTAINS((const char *)xml.items, "tests=\"1\" failures=\"1\"");
    ASSERT_CONTAINS((const char *)xml.items, "a&amp;b\xc3\xbf.f32\">\n    <failure message=\"FAIL: 1 of 8000");
    ARRAY_FREE(xml);

    Image *diff = image_read(scratch_path("d.png"), &report);
    ASSERT_OK(diff, report);
    int magenta = 0;
    for (int i = 0; i < diff->width * diff->height; i++)
        magenta += memcmp((const uint8_t *)diff->levels[0] + 3 * i, "\xff\x00\xff", 3) == 0;
    ck_assert_int_eq(magenta, 2 * 3 * 3); // in two panels, magnified
    shared_release(diff);
}

START_TEST(bad_input_is_status_2_and_writes_nothing)
{
    static const char *const CASES[][2] = {
        {"$HERE/s.ini $HERE/ramp.png --set camera.width=64", "the candidate is 100x80, but the reference is 64x80"},
        {"$HERE/s.ini $HERE/c.f32 --set camera.width=64", "32000 bytes"},
        {"$HERE/s.ini $HERE/none.npy", "none.npy"},
        {"$HERE/c.f32 $HERE/c.f32", "do not say their size"},
        {"$HERE/p.png $HERE/c.f32", "8-bit picture cannot judge"},
        {"$HERE/ramp.png $HERE/c.f32 --set camera.fov=3", "only sensor"},
        {"$HERE/ramp.png $HERE/c.f32 --allow 1.5", "--allow"},
        {"$HERE/ramp.png $HERE/c.f32 --tolerance -1", "--tolerance"},
        {"$HERE/ramp.png $HERE/c.f32 --junit $HERE/./c.f32", "overwritten"},
        {"$HERE/ramp.png $HERE/c.f32 --junit $HERE/no/r.xml", "r.xml"},
        {"$HERE/ramp.png", "too few"},
    };
    static const uint8_t BLACK[PIXELS];
    write_scene();
    write_reference();
    write_raw("c.f32", 0, 0, false);
    write_png("p.png", 8, BLACK);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *output = run_program(2, "compare --diff $HERE/d.png %s", CASES[i][0]);
        ASSERT_CONTAINS(output, CASES[i][1]);
        ck_assert(!file_exists(scratch_path("d.png")));
    }
}

#define IN_JUNE " --set environment.longitude=0 --set environment.time=2024-06-21T"

START_TEST(time_moves_the_sun)
{
    write_scene();
    run_program(0, "render $HERE/s.ini --temperature $HERE/c.npy" IN_JUNE "11:00Z");
    run_program(0, "compare $HERE/s.ini $HERE/c.npy --time 7200" IN_JUNE "09:00Z");
    expect(1, "compare $HERE/s.ini $HERE/c.npy --time 60" IN_JUNE "09:00Z", " --time 60");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, time_moves_the_sun);
    tcase_add_loop_test(tests, every_format_of_its_own_passes_and_a_warm_plate_does_not, 0, 4);
    tcase_add_test(tests, a_saturated_pixel_passes_only_where_the_reference_is_as_hot);
    tcase_add_loop_test(tests, pictures_are_judged_through_the_display, 0, 6);
    tcase_add_test(tests, a_half_may_be_rounded_either_way_and_no_further);
    tcase_add_test(tests, tolerance_allowance_and_mask_count_exactly);
    tcase_add_test(tests, json_junit_and_diff_tell_of_the_failure);
    tcase_add_test(tests, bad_input_is_status_2_and_writes_nothing);
}
