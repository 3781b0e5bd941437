// The physical model's shaders, through rendered pixels: shade, shelter, heat sources, and what frames keep.
#include "api/renderer.h"
#include "inspect/inspect.h"
#include "support/physical.h"
#include "support/rendering.h"

#include <math.h>
#include <stdio.h>

// From beneath the roof, looking down at the middle of its shade and at open ground 30 m to the east.
#define ROOF "[object roof]\nmodel = plane\nscale = 20 30 1\nposition = 0 0 3\n"
#define UNDER_ROOF "[camera]\nposition = 0 0 2\nlook_at = 0 0 0\nwidth = 9\nheight = 9\n"

static float true_centre(bolo_renderer *renderer)
{
    const bolo_frame *frame = render_after(renderer, 0);
    return frame->surface_temperature[frame->height / 2 * frame->width + frame->width / 2];
}

static float gain_from_roof(const char *scene)
{
    bolo_renderer *renderer = renderer_from(scene);
    float covered = true_centre(renderer);
    set_key(renderer, "object roof.visible", "false");
    float open = true_centre(renderer);
    bolo_destroy(renderer);
    return covered - open;
}

START_TEST(a_roof_cools_a_road_by_day_and_keeps_it_warm_at_night)
{
    ck_assert_double_lt(gain_from_roof(NOON ROAD ROOF UNDER_ROOF), -10);
    ck_assert_double_gt(gain_from_roof(NIGHT "sun_strength = 0\n" ROAD ROOF UNDER_ROOF), 2);
    ck_assert_double_eq(gain_from_roof(NOON "shadows = false\n" ROAD ROOF UNDER_ROOF), 0);
}
END_TEST

// What the roof adds to the apparent temperature of a tile beneath it, and to its true one.
static void gains_of_tile(const char *scene, float *apparent, float *true_gain)
{
    bolo_renderer *renderer = renderer_from(scene);
    const int centre = 4 * 9 + 4;
    const bolo_frame *frame = render_after(renderer, 0);
    *apparent = frame->temperature[centre];
    *true_gain = frame->surface_temperature[centre];
    set_key(renderer, "object roof.visible", "false");
    frame = render_after(renderer, 0);
    *apparent -= frame->temperature[centre];
    *true_gain -= frame->surface_temperature[centre];
    bolo_destroy(renderer);
}

#define TILE ROOF UNDER_ROOF "[object tile]\nmodel = plane\nscale = 4\n[material tile]\n"

START_TEST(a_roof_hides_the_sky_and_the_sun_from_a_mirror_that_it_does_not_warm)
{
    float apparent, true_gain;
    gains_of_tile(NIGHT TILE "thermal = chrome\n", &apparent, &true_gain);
    ck_assert_double_gt(apparent, 20);
    ck_assert_double_lt(true_gain, 1);
    gains_of_tile(NIGHT TILE "surface = fixed\nemissivity = 0.9\n", &apparent, &true_gain);
    ck_assert_double_gt(apparent, 1);
    ck_assert_double_eq(true_gain, 0);
    gains_of_tile(NOON "[sensor]\nband = 3 5\n" TILE "surface = fixed\nemissivity = 0.5\nspecular = 0\n", &apparent,
                  &true_gain);
    ck_assert_double_lt(apparent, -10);
    ck_assert_double_eq(true_gain, 0);
}
END_TEST

START_TEST(a_mesh_of_road_is_as_warm_as_the_terrain)
{
    bolo_renderer *terrain = renderer_from(NOON ROAD UNDER_ROOF EVEN);
    bolo_renderer *mesh =
        renderer_from(NOON UNDER_ROOF "[object slab]\nmodel = plane\n[material slab]\nthermal = road\nunevenness = 0");
    ck_assert_double_eq_tol(true_centre(mesh), true_centre(terrain), 1e-3);
    bolo_destroy(terrain);
    bolo_destroy(mesh);
}
END_TEST

START_TEST(heat_sources_add_their_rise_on_top)
{
    bolo_renderer *renderer = renderer_from(NIGHT UNDER_ROOF "[object box]\nmodel = box\n");
    float cold = true_centre(renderer);
    double air;
    ASSERT_CALL(renderer, bolo_get_internal_temperature(renderer, 1, 0, &air));
    ck_assert_double_lt(cold, air - 1); // it faces a clear night sky
    set_key(renderer, "object box.internal_temperature.0", "90");
    ck_assert_double_eq_tol(true_centre(renderer), cold + 90 - air, 1e-3);
    set_key(renderer, "object box.heat_flow.0", "300");
    ck_assert_double_eq_tol(true_centre(renderer), cold + 30, 1e-3);
    bolo_destroy(renderer);
}
END_TEST

// Air and sky alike at -15 °C, so that an unheated surface is at -15 °C too.
#define FROST                                                                                                     \
    PHYSICAL "sun_strength = 0\nair_temperature = -15\nair_temperature_daytime_coef = 0\nsky_temperature = -15\n" \
             "relative_humidity = 100\n" UNDER_ROOF "[object box]\nmodel = box\n"
#define TWO_SOURCES FROST "internal_temperature.0 = 25\ninternal_temperature.2 = 34\n"

static const struct {
    const char *scene;
    double celsius;
} HEATED[] = {
    {FROST, -15},
    {TWO_SOURCES, 34},
    {TWO_SOURCES "internal_temperature.1 = -40\ninternal_temperature.3 = 34\n", 34},
    {TWO_SOURCES "[material box]\nheat_ratio = 0.25 0 0.5 0\n", -15 + 0.25 * 40 + 0.5 * 49},
    {TWO_SOURCES "[material box]\nheat_ratio = 1 0 0.5 0\n", (25 + 34) / 2.0},
    {TWO_SOURCES "[material box]\nheat_ratio = 2 0 1 0\n", -15 + 2 * 40},
    {TWO_SOURCES "heat_flow.1 = 100\nheat_flow.3 = 50\n", 34 + 15},
    {TWO_SOURCES "[material box]\nthermal = skin\ninterior_temperature = 30\nunevenness = 0\n", 34},
    {TWO_SOURCES "[material box]\nthermal = brick\nunevenness = 0\n", 34},
    {FROST "internal_temperature.0 = -40\n", -40},
};

START_TEST(temperatures_share_a_point_and_flows_add_up)
{
    bolo_renderer *renderer = renderer_from(HEATED[_i].scene);
    ck_assert_double_eq_tol(true_centre(renderer), HEATED[_i].celsius, 0.01);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(the_classic_model_keeps_its_sum)
{
    bolo_renderer *renderer = renderer_from(TWO_SOURCES);
    set_key(renderer, "environment.model", "classic");
    ck_assert_double_eq_tol(true_centre(renderer), -15 + 40 + 49, 1e-4);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(no_mix_of_temperatures_passes_the_hottest_and_the_probes_terms_add_up)
{
    bolo_renderer *renderer = renderer_from(FROST);
    for (int round = 0; round < 50; round++) {
        double hottest = -15, coldest = -15, sum = -15;
        char key[64];
        for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
            double celsius = random_between(-60, 200);
            hottest = fmax(hottest, celsius), coldest = fmin(coldest, celsius);
            snprintf(key, sizeof key, "object box.internal_temperature.%d", source);
            set_key(renderer, key, "%.9f", celsius);
        }
        set_key(renderer, "material box.heat_ratio", "%f %f %f %f", random_between(0.01, 1), random_between(0.01, 1),
                random_between(0.01, 1), random_between(0.01, 1));
        float celsius = true_centre(renderer);
        ck_assert(celsius < hottest + 0.01 && celsius > coldest - 0.01);

        const bolo_pixel *pixel;
        ASSERT_CALL(renderer, bolo_probe(renderer, NULL, 4, 4, &pixel));
        for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
            sum += term_of(pixel->fragments[0], TERM_NAMES[TERM_RATIO_0 + source]) *
                   term_of(pixel->fragments[0], TERM_NAMES[TERM_RISE_0 + source]);
        ck_assert_double_eq(pixel->surface_temperature, celsius);
        ck_assert_double_eq_tol(sum, celsius, 0.01);
    }
    bolo_destroy(renderer);
}
END_TEST

START_TEST(the_room_behind_a_wall_lies_behind_its_masked_windows_too)
{
    bolo_renderer *pane = renderer_from(FROST "[material box]\nthermal = glass\ninterior_temperature = 21\n");
    bolo_renderer *wall = renderer_from(FROST "[material box]\nthermal = plaster\ninterior_temperature = 21\n");
    add_image(wall, "white", 1, 1, 1, (uint8_t[]){255});
    set_key(wall, "material box.mask_thermal", "glass");
    set_key(wall, "material box.mask", "white");
    ck_assert_double_gt(true_centre(pane), -10);
    ck_assert_double_eq(true_centre(wall), true_centre(pane));
    bolo_destroy(pane);
    bolo_destroy(wall);
}
END_TEST

START_TEST(without_external_heating_the_sun_does_nothing)
{
    bolo_renderer *renderer = renderer_from(NOON UNDER_ROOF "[object box]\nmodel = box\n[material box]\nalbedo = 0");
    double air;
    ASSERT_CALL(renderer, bolo_get_internal_temperature(renderer, 1, 0, &air));
    ck_assert_double_gt(true_centre(renderer), air + 15);
    ASSERT_CALL(renderer, bolo_enable_external_heating(renderer, 1, false));
    ck_assert_double_lt(true_centre(renderer), air);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(leaves_without_external_heating_take_no_sun_either)
{
    bolo_renderer *renderer =
        renderer_from(NOON UNDER_ROOF "[object bush]\nmodel = box\n[material bush]\nsurface = leaves\nalbedo = 0");
    float sunlit = true_centre(renderer);
    ASSERT_CALL(renderer, bolo_enable_external_heating(renderer, 1, false));
    float black = true_centre(renderer);
    ck_assert_double_lt(black, sunlit - 1);
    set_key(renderer, "material bush.albedo", "1");
    ck_assert_double_eq(true_centre(renderer), black);
    bolo_destroy(renderer);
}
END_TEST

// Planck's law over 8 to 14 µm, by the midpoint rule and without its constant factor.
static double band_radiance(double celsius)
{
    double sum = 0;
    for (int i = 0; i < 600; i++) {
        double microns = 8.005 + 0.01 * i;
        sum += pow(microns, -5) / expm1(14387.77 / (microns * (celsius + 273.15)));
    }
    return sum;
}

START_TEST(samples_average_radiance_and_the_true_temperature_degrees)
{
    bolo_renderer *renderer = renderer_from(PHYSICAL "extinction = 0\n[camera]\nsamples = 4\n");
    look_at_pixels(renderer, 4, 4);
    add_triangles(renderer, "cold", (float[]){-9, 9, 0, -9, -30, 0, 30, 9, 0}, NULL, 1);
    add_triangles(renderer, "hot", (float[]){1.5F, 9, 1, 1.5F, -30, 1, 30, 9, 1}, NULL, 1);
    set_key(renderer, "material *.surface", "fixed");
    set_key(renderer, "material cold.temperature", "0");
    set_key(renderer, "material hot.temperature", "300");
    const bolo_frame *frame = render_after(renderer, 0);
    ck_assert_double_eq_tol(frame->surface_temperature[5], 150, 1e-3);
    ck_assert_double_eq_tol(band_radiance(frame->temperature[5]) / (band_radiance(0) + band_radiance(300)), 0.5, 1e-4);

    const bolo_pixel *pixel;
    ASSERT_CALL(renderer, bolo_probe(renderer, NULL, 1, 1, &pixel));
    ck_assert_uint_eq(pixel->fragment_count, 2);
    ck_assert_double_eq(pixel->temperature, frame->temperature[5]);
    bolo_destroy(renderer);
}
END_TEST

START_TEST(the_classic_surface_temperature_is_before_the_view_factor)
{
    bolo_renderer *renderer = renderer_from(
        WORKED_ENVIRONMENT "[camera]\nposition = 0 -8.660254 5\nfov = 1\nwidth = 9\nheight = 9\n"
                           "[object p]\nmodel = plane\nexternal_heating = false\ninternal_temperature.0 = 90\n");
    ck_assert_double_eq_tol(true_centre(renderer), 90, 1e-3);
    ck_assert_double_eq_tol(centre_temperature(render_frame(renderer)), 45, 1e-2);
    bolo_destroy(renderer);
}
END_TEST

#define VALLEY                                                                                                     \
    "[camera]\nposition = 0 -30 3\non_ground = true\nwidth = 48\nheight = 40\nsamples = 4\n"                       \
    "[terrain]\nsize = 150 150\nrelief = 8\ncover = mixed\nforest = 0.4\n[road r]\npoints = 0 -70, 0 70\n[object " \
    "box]\n"                                                                                                       \
    "model = box\nscale = 3\non_ground = true\ninternal_temperature.0 = 50\n"

START_TEST(a_frame_does_not_depend_on_those_before_it_and_the_probe_agrees)
{
    static const char *const TIMES[] = {"12:00", "12:01", "17:30", "23:00", "05:30"};
    bolo_renderer *used = renderer_from(NOON VALLEY);
    for (size_t i = 0; i < sizeof TIMES / sizeof *TIMES; i++) {
        bolo_renderer *fresh = renderer_from(NOON VALLEY);
        set_key(used, "environment.time", "2024-06-21T%sZ", TIMES[i]);
        set_key(fresh, "environment.time", "2024-06-21T%sZ", TIMES[i]);
        const bolo_frame *frame = render_after(used, 0);
        ck_assert_uint_eq(bolo_hash_frame(frame), bolo_hash_frame(render_frame(fresh)));
        for (int k = 0; k < 6; k++) {
            int x = (int)(random_bits() % 48), y = (int)(random_bits() % 40);
            const bolo_pixel *pixel;
            ASSERT_CALL(used, bolo_probe(used, NULL, x, y, &pixel));
            ck_assert_double_eq(pixel->temperature, temperature_at(frame, x, y));
            ck_assert_double_eq(pixel->surface_temperature, frame->surface_temperature[y * 48 + x]);
        }
        bolo_destroy(fresh);
    }
    bolo_destroy(used);
}
END_TEST

START_TEST(the_shadows_of_the_day_are_kept_through_the_night)
{
    bolo_renderer *renderer = renderer_from(NIGHT VALLEY);
    render_frame(renderer);
    ck_assert_uint_gt(renderer->camera->frame.shadows.pages_drawn, 0);
    set_key(renderer, "environment.time", "2024-06-21T23:59Z");
    render_frame(renderer);
    ck_assert_uint_eq(renderer->camera->frame.shadows.pages_drawn, 0);
    bolo_destroy(renderer);
}
END_TEST

// Means over the pixels of the demo that show one thing, which probes tell apart.
typedef enum Motif { OPEN_ROAD, SHELTERED_ROAD, OPEN_GRASS, TYRE, WINDSCREEN, MOTIF_COUNT } Motif;

typedef struct Means {
    double sum[MOTIF_COUNT], count[MOTIF_COUNT];
} Means;

static void add_to_means(void *user, const Fragment *fragment)
{
    const float *terms = fragment->terms;
    bool on_truck = fragment->instance && fragment->instance->id == 1, is_near = fragment->depth < 25;
    bool is[MOTIF_COUNT] = {
        [OPEN_ROAD] = is_near && terms[TERM_ROAD_WEIGHT] == 1 && !(terms[TERM_OPEN_SKY] < 0.9),
        [SHELTERED_ROAD] = is_near && terms[TERM_ROAD_WEIGHT] == 1 && terms[TERM_OPEN_SKY] < 0.3,
        [OPEN_GRASS] = is_near && terms[TERM_GRASS_WEIGHT] > 0.5 && isnan(terms[TERM_ROAD_WEIGHT]) &&
                       !(terms[TERM_OPEN_SKY] < 0.9),
        [TYRE] = on_truck && strcmp(fragment->material->name, "tyre") == 0,
        [WINDSCREEN] = on_truck && strcmp(fragment->material->name, "window") == 0 && terms[TERM_NORMAL_Z] > 0.2,
    };
    for (Motif motif = 0; motif < MOTIF_COUNT; motif++) {
        ((Means *)user)->sum[motif] += is[motif] ? terms[TERM_TEMPERATURE] : 0;
        ((Means *)user)->count[motif] += is[motif];
    }
}

static void read_demo(bolo_renderer *renderer, const char *hour, double mean[MOTIF_COUNT])
{
    set_key(renderer, "environment.time", "2024-08-10T%s+02:00", hour);
    Means means = {{0}, {0}};
    Shot shot;
    ASSERT_OK(renderer_aim(renderer, NULL, 0, &shot, &renderer->report), renderer->report);
    shot.options.threads = 1;
    ASSERT_OK(inspect_fragments(renderer->camera, &shot, (Rect){0, 0, 80, 64}, add_to_means, &means, &renderer->report),
              renderer->report);
    for (Motif motif = 0; motif < MOTIF_COUNT; motif++)
        mean[motif] = means.sum[motif] / means.count[motif];
}

START_TEST(the_demo_shows_what_cameras_do_on_a_clear_night)
{
    static const char *const KEYS[] = {"environment.model=physical", "camera.width=80", "camera.height=64",
                                       "camera.samples=1"};
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_load_scene(renderer, "data/demo.ini", KEYS, 4));
    double night[MOTIF_COUNT], morning[MOTIF_COUNT], noon[MOTIF_COUNT];
    read_demo(renderer, "23:00", night);
    ck_assert_double_gt(night[OPEN_ROAD], night[OPEN_GRASS] + 3);
    ck_assert_double_gt(night[SHELTERED_ROAD], night[OPEN_ROAD] + 1);
    ck_assert_double_gt(night[TYRE], night[OPEN_ROAD] + 15);
    ck_assert_double_lt(night[WINDSCREEN], night[OPEN_ROAD] - 2);
    read_demo(renderer, "08:00", morning); // the sun rose at 06:20
    read_demo(renderer, "13:30", noon);
    double least = fabs(morning[OPEN_ROAD] - morning[OPEN_GRASS]);
    ck_assert_double_lt(2 * least, night[OPEN_ROAD] - night[OPEN_GRASS]);
    ck_assert_double_lt(2 * least, noon[OPEN_ROAD] - noon[OPEN_GRASS]);
    bolo_destroy(renderer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_roof_cools_a_road_by_day_and_keeps_it_warm_at_night);
    tcase_add_test(tests, a_roof_hides_the_sky_and_the_sun_from_a_mirror_that_it_does_not_warm);
    tcase_add_test(tests, a_mesh_of_road_is_as_warm_as_the_terrain);
    tcase_add_test(tests, heat_sources_add_their_rise_on_top);
    tcase_add_loop_test(tests, temperatures_share_a_point_and_flows_add_up, 0, COUNT_OF(HEATED));
    tcase_add_test(tests, the_classic_model_keeps_its_sum);
    tcase_add_test(tests, no_mix_of_temperatures_passes_the_hottest_and_the_probes_terms_add_up);
    tcase_add_test(tests, the_room_behind_a_wall_lies_behind_its_masked_windows_too);
    tcase_add_test(tests, without_external_heating_the_sun_does_nothing);
    tcase_add_test(tests, leaves_without_external_heating_take_no_sun_either);
    tcase_add_test(tests, samples_average_radiance_and_the_true_temperature_degrees);
    tcase_add_test(tests, the_classic_surface_temperature_is_before_the_view_factor);
    tcase_add_test(tests, a_frame_does_not_depend_on_those_before_it_and_the_probe_agrees);
    tcase_add_test(tests, the_shadows_of_the_day_are_kept_through_the_night);
    tcase_add_test(tests, the_demo_shows_what_cameras_do_on_a_clear_night);
}
