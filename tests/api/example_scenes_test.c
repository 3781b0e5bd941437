// Each scene under data/ renders without a warning, and shows what it says it does.
#include "support/rendering.h"

#include <glob.h>
#include <math.h>

static bolo_renderer *renderer;

static const bolo_frame *render_file(const char *path)
{
    renderer = bolo_create();
    bolo_set_warning_handler(renderer, collect_warning, NULL);
    ASSERT_CALL(renderer, bolo_load_scene(renderer, path, NULL, 0));
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_str_eq(collected_warnings(), "");
    return frame;
}

typedef struct Seen {
    int pixels;
    float hottest;
} Seen;

static Seen seen_of(const bolo_frame *frame, const char *object, bolo_id copy)
{
    bolo_id id = bolo_find_object(renderer, object);
    ck_assert_uint_ne(id, 0);
    Seen seen = {0, -INFINITY};
    for (int i = 0; i < frame->width * frame->height; i++) {
        if (frame->ids[i] == id + copy) {
            seen.pixels++;
            seen.hottest = fmaxf(seen.hottest, frame->temperature[i]);
        }
    }
    return seen;
}

// The share of the picture, sky and objects aside, that has this temperature.
static double share_at(const bolo_frame *frame, double celsius)
{
    int count = 0, total = frame->width * frame->height;
    for (int i = 0; i < total; i++)
        count += !frame->ids[i] && isfinite(frame->depth[i]) && fabs((double)frame->temperature[i] - celsius) < 0.002;
    return (double)count / total;
}

static double air_with_sun_at(double elevation)
{
    return 10 + 5 * sin(elevation * M_PI / 180);
}

static void check_two_shadows(const bolo_frame *frame)
{
    // Where the middle of each pole, 4 m up, shades the ground. At latitude 45 this noon sun is on the equator, so at
    // hour angle h the shadow lies 4 * sqrt(2) * tan(h) west and 4 north.
    const struct {
        double pole_x, hour_angle, in_shade;
    } cases[] = {{-4, 36, air_with_sun_at(45) + 2}, {6, 18, air_with_sun_at(45)}};
    double pixels_per_metre = frame->width / (2 * 30 * tan(M_PI / 8));
    for (size_t i = 0; i < 2; i++) {
        double x = cases[i].pole_x - 4 * sqrt(2) * tan(cases[i].hour_angle * M_PI / 180);
        int column = frame->width / 2 + (int)((x + 2) * pixels_per_metre);
        int row = frame->height / 2 + (int)pixels_per_metre;
        ck_assert_double_eq_tol(temperature_at(frame, column, row), cases[i].in_shade, 0.1);
        ck_assert_double_gt(temperature_at(frame, column - 40, row), cases[i].in_shade + 8);
    }
}

static void check_heat_sources(const bolo_frame *frame)
{
    ck_assert_double_eq_tol(seen_of(frame, "boiler", 0).hottest, 60, 0.1);
    ck_assert_double_eq_tol(seen_of(frame, "heater", 0).hottest, air_with_sun_at(-30) + 20, 0.1);
    double facing = 5.5 / hypot(5.5, 1.5); // of the spot's centre
    ck_assert_double_eq_tol(seen_of(frame, "machine", 0).hottest, 90 * (0.7 + 0.3 * facing), 0.2);
}

static void check_thermal_map(const bolo_frame *frame)
{
    Seen running = seen_of(frame, "running", 0), parked = seen_of(frame, "parked", 0);
    ck_assert_float_gt(running.hottest, 70); // which only the exhaust can be
    ck_assert_float_gt(parked.hottest, 18);
    ck_assert_float_lt(parked.hottest, 25);
}

static void check_hills(const bolo_frame *frame)
{
    ck_assert_double_gt(share_at(frame, 5), 0.01);                                      // water
    ck_assert_double_gt(share_at(frame, 0.45 * 16 + 0.55 * air_with_sun_at(25)), 0.05); // grass
}

static void check_forest(const bolo_frame *frame)
{
    ck_assert_double_gt(share_at(frame, 0.45 * 17 + 0.55 * air_with_sun_at(50)), 0.1); // leaves
    ck_assert_double_gt(share_at(frame, 0.2 * 17 + 0.8 * air_with_sun_at(50)), 0.002); // trunks
}

static void check_instances(const bolo_frame *frame)
{
    for (bolo_id copy = 0; copy < 6; copy++)
        ck_assert_int_gt(seen_of(frame, "walkers", copy).pixels, 500);
}

static void check_manual_range(const bolo_frame *frame)
{
    ck_assert(frame->black == -8 && frame->white == 14 && frame->channels == 3);
    ck_assert_double_gt(seen_of(frame, "house", 0).hottest, frame->white);
}

// The truck is in the middle of the picture at the start, and again as it passes close by.
static void check_drive_by(const bolo_frame *frame)
{
    int centre = frame->height / 2 * frame->width + frame->width / 2;
    ck_assert_uint_eq(frame->ids[centre], bolo_find_object(renderer, "truck"));
    float far = frame->depth[centre];
    bolo_frame_def def = bolo_default_frame_def();
    def.time = 4;
    def.ids = def.depth = true;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    ck_assert_uint_eq(frame->ids[centre], bolo_find_object(renderer, "truck"));
    ck_assert_float_lt(frame->depth[centre], far / 2);
}

static void check_signatures(const bolo_frame *frame)
{
    ck_assert_double_gt(seen_of(frame, "driving", 0).hottest, seen_of(frame, "parked", 0).hottest + 10);
    ck_assert_double_gt(seen_of(frame, "walker", 0).hottest, 25);
    ck_assert_double_gt(seen_of(frame, "dog", 0).hottest, 20);
    ck_assert_int_gt(seen_of(frame, "house", 0).pixels, 5000);
}

static void check_demo(const bolo_frame *frame)
{
    Seen truck = seen_of(frame, "truck", 0);
    ck_assert_int_gt(truck.pixels, frame->width * frame->height / 25);
    ck_assert_double_gt(truck.hottest, 50);
    ck_assert_int_gt(seen_of(frame, "walker", 0).pixels, 300);
    ck_assert_int_gt(seen_of(frame, "inn", 0).pixels, 300);
    ck_assert_double_gt(share_at(frame, 9.5), 0.001); // the lake
}

static const struct {
    const char *path;
    void (*check)(const bolo_frame *);
} SCENES[] = {
    {"data/demo.ini", check_demo},
    {"data/examples/drive_by.ini", check_drive_by},
    {"data/examples/forest.ini", check_forest},
    {"data/examples/heat_sources.ini", check_heat_sources},
    {"data/examples/hills_and_road.ini", check_hills},
    {"data/examples/instances.ini", check_instances},
    {"data/examples/lagging_shadows.ini", check_two_shadows},
    {"data/examples/manual_range.ini", check_manual_range},
    {"data/examples/signatures.ini", check_signatures},
    {"data/examples/thermal_map.ini", check_thermal_map},
};
enum { SCENE_COUNT = sizeof SCENES / sizeof *SCENES };

START_TEST(scene_shows_what_it_says)
{
    SCENES[_i].check(render_file(SCENES[_i].path));
    bolo_destroy(renderer);
}

START_TEST(no_example_is_left_out)
{
    glob_t found;
    ck_assert_int_eq(glob("data/examples/*.ini", 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, SCENE_COUNT - 1);
    globfree(&found);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, scene_shows_what_it_says, 0, SCENE_COUNT);
    tcase_add_test(tests, no_example_is_left_out);
}
