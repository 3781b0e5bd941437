// The port passes at seeded sizes, cameras and suns. BOLO_SWEEP_VIEWS says how many each scene gets.
#include "base/maths.h"
#include "judge.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *path, *change;
    double reach; // metres from the origin within which the camera stands and looks
} SCENES[] = {
    {"data/demo.ini", NULL, 40},
    {"data/examples/hills_and_road.ini", NULL, 200},
    {"data/examples/forest.ini", NULL, 60},
    {"data/examples/lagging_shadows.ini", NULL, 20},
    {"data/examples/instances.ini", NULL, 30},
    {"data/demo.ini", "terrain.tufts_per_square_metre=2", 9}, // lone tufts, near enough to cast
};

typedef struct Options {
    char text[512]; // that repeat a view on the command line
} Options;

PRINTF_LIKE(4) static void choose(const Trial *trial, Options *options, const char *key, const char *format, ...)
{
    char value[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    set_key(trial->renderer, key, "%s", value);
    size_t used = strlen(options->text);
    snprintf(options->text + used, sizeof options->text - used, " --set '%s=%s'", key, value);
}

static double random_scale(double low, double high)
{
    return exp(random_between(log(low), log(high)));
}

static void choose_place(const Trial *trial, Options *options, const char *key, double reach, double highest)
{
    double x = random_between(-reach, reach), y = random_between(-reach, reach), z = random_scale(1, highest);
    choose(trial, options, key, "%.2f %.2f %.2f", x, y, z);
}

// A small image behind a long lens is a part of a large one.
static Options choose_view(const Trial *trial, double reach)
{
    Options options = {""};
    choose(trial, &options, "camera.width", "%.0f", random_between(48, 200));
    choose(trial, &options, "camera.height", "%.0f", random_between(48, 160));
    choose(trial, &options, "camera.samples", "%d", random_bits() % 2 ? 4 : 1);
    choose(trial, &options, "camera.fov", "%.1f", random_scale(6, 100));
    choose(trial, &options, "camera.on_ground", "true");
    choose_place(trial, &options, "camera.position", reach, reach);
    choose_place(trial, &options, "camera.look_at", reach, 2);
    choose(trial, &options, "environment.sun_azimuth", "%.1f", random_between(60, 300));
    choose(trial, &options, "environment.sun_elevation", "%.1f", random_scale(5, 80));
    return options;
}

START_TEST(passes_every_view)
{
    const char *asked = getenv("BOLO_SWEEP_VIEWS");
    const char *change = SCENES[_i].change;
    long views = asked ? strtol(asked, NULL, 10) : 2, failed = 0;
    ck_assert_int_gt(views, 0);
    for (int i = 0; i < _i; i++) // so that the scenes' views differ
        random_bits();
    Trial trial = trial_begin(SCENES[_i].path, (const char *[]){"environment.model=classic", change, NULL}, NULL);
    for (long view = 0; view < views; view++) {
        Options options = choose_view(&trial, SCENES[_i].reach);
        const Comparison *result = trial_judge(&trial, 0);
        if (!result->summary.passed)
            fprintf(stderr, "%zu pixels and %zu regions fail: %s%s%s%s\n", result->summary.failed,
                    result->regions.failed, SCENES[_i].path, change ? " --set " : "", change ? change : "",
                    options.text);
        failed += !result->summary.passed;
    }
    trial_end(&trial);
    ck_assert_msg(!failed, "%ld of %ld views of %s fail", failed, views, SCENES[_i].path);
}

static const struct {
    const char *path, *overrides[11];
} HARD_VIEWS[] = {
    // The next pixel is on a triangle's horizon, so the mip level is far coarser than its slope asks.
    {"data/demo.ini",
     {"terrain.tufts_per_square_metre=2", "camera.width=50", "camera.height=120", "camera.samples=1", "camera.fov=89.7",
      "camera.on_ground=true", "camera.position=4.61 2.83 2.58", "camera.look_at=-6.81 4.18 1.15",
      "environment.sun_azimuth=228.8", "environment.sun_elevation=25.3"}},
    // A blade of grass is wider than a texel at its foot, and its long tip is not.
    {"data/demo.ini",
     {"terrain.tufts_per_square_metre=2", "camera.width=199", "camera.height=153", "camera.samples=4", "camera.fov=8.7",
      "camera.on_ground=true", "camera.position=2.63 -8.03 5.38", "camera.look_at=-5.15 1.05 1.85",
      "environment.sun_azimuth=111.5", "environment.sun_elevation=31.0"}},
    // The centre of a pixel on the horizon is beyond every shadow map.
    {"data/examples/instances.ini",
     {"camera.width=78", "camera.height=148", "camera.samples=4", "camera.fov=28.9", "camera.on_ground=true",
      "camera.position=29.42 7.54 1.45", "camera.look_at=7.00 -15.37 1.33", "environment.sun_azimuth=146.1",
      "environment.sun_elevation=59.3"}},
    // Few pixels tell which way up the samples lie.
    {"data/examples/lagging_shadows.ini",
     {"camera.width=122", "camera.height=128", "camera.samples=4", "camera.fov=91.0", "camera.on_ground=true",
      "camera.position=-19.46 -13.91 1.34", "camera.look_at=6.13 11.07 1.75", "environment.sun_azimuth=286.3",
      "environment.sun_elevation=7.3"}},
    // Light slips between two casters, at a grazing angle.
    {"data/demo.ini",
     {"camera.width=107", "camera.height=91", "camera.samples=4", "camera.fov=74.5", "camera.on_ground=true",
      "camera.position=-24.06 31.37 1.27", "camera.look_at=4.75 39.22 1.54", "environment.sun_azimuth=86.4",
      "environment.sun_elevation=27.6"}},
    // The ground is shaded amid its samples, in another shadow.
    {"data/demo.ini",
     {"camera.width=154", "camera.height=156", "camera.samples=4", "camera.fov=6.0", "camera.on_ground=true",
      "camera.position=-38.65 -15.77 1.29", "camera.look_at=16.11 9.67 1.70", "environment.sun_azimuth=258.5",
      "environment.sun_elevation=42.5"}},
};

START_TEST(passes_a_hard_view)
{
    Trial trial = trial_begin(HARD_VIEWS[_i].path, HARD_VIEWS[_i].overrides, NULL);
    trial_assert_passes(&trial, 0, HARD_VIEWS[_i].path);
    trial_end(&trial);
}

void add_tests(TCase *tests)
{
    add_gl_fixture(tests);
    tcase_add_loop_test(tests, passes_every_view, 0, COUNT_OF(SCENES));
    tcase_add_loop_test(tests, passes_a_hard_view, 0, COUNT_OF(HARD_VIEWS));
}
