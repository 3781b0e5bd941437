// Every kind of image in every use, filled with noise, which hides no wrong texel.
#include "judge.h"

enum { CHANNEL_COUNTS = 4, DEPTHS = 2, SIZES = 2, SIDE = 128 };

static void add_noise(bolo_renderer *renderer, int kind)
{
    static uint16_t pixels[SIDE * SIDE * 4];
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = (uint16_t)random_bits();
    bolo_image_def image = bolo_default_image_def();
    image.channels = 1 + kind % CHANNEL_COUNTS;
    image.bits = kind / CHANNEL_COUNTS % DEPTHS ? 16 : 8;
    image.width = kind < CHANNEL_COUNTS * DEPTHS ? SIDE : 101;
    image.height = kind < CHANNEL_COUNTS * DEPTHS ? SIDE : 75;
    image.pixels = pixels;
    ASSERT_CALL(renderer, bolo_add_image(renderer, "noise", &image));
}

START_TEST(passes_with_any_image)
{
    static const char *const USES[] = {"material floor.albedo_map", "material floor.thermal_map", "material floor.mask",
                                       "material floor.cutout_map"};
    const char *scene = "[camera]\nposition = 0 -5 1.5\nlook_at = 0 0 0\nwidth = 96\nheight = 64\n"
                        "[environment]\nshadows = false\n[material floor]\nmask_thermal = ice\ncutout = true\n"
                        "[object floor]\nmodel = plane\nscale = 6\ninternal_temperature.0 = 60\n"
                        "internal_temperature.1 = 40\ninternal_temperature.2 = 30\ninternal_temperature.3 = 80\n";
    Trial trial = trial_begin(scratch_text("floor.ini", scene), NULL, NULL);
    add_noise(trial.renderer, _i);
    for (size_t use = 0; use < COUNT_OF(USES); use++) {
        set_key(trial.renderer, USES[use], "noise");
        trial_assert_passes(&trial, 0, USES[use]);
        set_key(trial.renderer, USES[use], "none");
    }
    trial_end(&trial);
}

void add_tests(TCase *tests)
{
    add_gl_fixture(tests);
    tcase_add_loop_test(tests, passes_with_any_image, 0, CHANNEL_COUNTS * DEPTHS * SIZES);
}
