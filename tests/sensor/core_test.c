// What a camera core adds: enhancement, drift and smear.
#include "base/memory.h"
#include "support/black_body.h"
#include "support/rendering.h"

#include <stdlib.h>

enum { WIDTH = 160, HEIGHT = 96, PIXELS = WIDTH * HEIGHT };

// A wall at 20 °C, and on it a warmer stripe from x = 60 to 100.
static bolo_renderer *striped_wall(double stripe)
{
    bolo_renderer *renderer = renderer_from(
        "[environment]\nshadows = false\n[sensor]\ngain = plateau\nsmall_targets = 0\n[object wall]\nmodel = "
        "plane\nscale = 100000\n"
        "[object stripe]\nmodel = plane\nscale = 40 1000 1\nposition = 80 0 1\n[material *]\nsurface = fixed\n");
    look_at_pixels(renderer, WIDTH, HEIGHT);
    set_key(renderer, "material stripe.temperature", "%g", stripe);
    return renderer;
}

static int grey(const bolo_frame *frame, int x)
{
    return frame->image[HEIGHT / 2 * WIDTH + x];
}

static const char *const ENHANCEMENTS[] = {"sensor.detail", "sensor.local_contrast", "sensor.corner_shading"};

START_TEST(enhancement_changes_the_picture_and_no_temperature)
{
    bolo_renderer *renderer = striped_wall(21);
    static float temperatures[PIXELS];
    static uint8_t image[PIXELS];
    const bolo_frame *frame = render_frame(renderer);
    memcpy(temperatures, frame->temperature, sizeof temperatures);
    memcpy(image, frame->image, sizeof image);
    set_key(renderer, ENHANCEMENTS[_i], "1");
    frame = render_frame(renderer);
    ck_assert_mem_eq(frame->temperature, temperatures, sizeof temperatures);
    ck_assert(memcmp(frame->image, image, sizeof image) != 0);

    set_key(renderer, "sensor.scientific_mode", "true");
    const uint64_t palette = bolo_hash_frame(render_frame(renderer));
    set_key(renderer, ENHANCEMENTS[_i], "0");
    ck_assert_uint_eq(bolo_hash_frame(render_frame(renderer)), palette);
    bolo_destroy(renderer);
}

START_TEST(detail_leaves_a_faint_halo_at_an_edge_and_nothing_else)
{
    bolo_renderer *renderer = striped_wall(22);
    const bolo_frame *frame = render_frame(renderer);
    const int dark = grey(frame, 20), bright = grey(frame, 80);
    set_key(renderer, "sensor.detail", "2");
    frame = render_frame(renderer);
    ck_assert(abs(grey(frame, 20) - dark) <= 1 && abs(grey(frame, 80) - bright) <= 1);
    ck_assert(grey(frame, 58) < dark - 4 && grey(frame, 58) >= dark - 18);
    ck_assert(grey(frame, 61) > bright + 4 && grey(frame, 61) <= bright + 18);
    bolo_destroy(renderer);
}

START_TEST(local_contrast_stretches_a_faint_step)
{
    bolo_renderer *renderer = striped_wall(20.2);
    const bolo_frame *frame = render_frame(renderer);
    const int plain = grey(frame, 63) - grey(frame, 56);
    set_key(renderer, "sensor.local_contrast", "1");
    frame = render_frame(renderer);
    ck_assert_int_gt(plain, 4);
    ck_assert_int_gt(grey(frame, 63) - grey(frame, 56), 2 * plain);
    bolo_destroy(renderer);
}

START_TEST(the_corners_are_shaded_by_so_many_kelvin)
{
    bolo_renderer *renderer = striped_wall(20);
    set_key(renderer, "sensor.corner_shading", "-0.5");
    const bolo_frame *frame = render_frame(renderer);
    ck_assert_double_eq_tol(grey(frame, WIDTH / 2) - frame->image[0], 0.5 * 40, 1.5); // at max_gain
    bolo_destroy(renderer);
}

START_TEST(noise_drifts_until_the_shutter_resets_it)
{
    bolo_renderer *renderer = striped_wall(20);
    set_key(renderer, "sensor.drift", "0.2");
    set_key(renderer, "sensor.shutter_period", "100");
    double last = NAN, most = 0;
    int resets = 0;
    for (int seconds = 0; seconds <= 200; seconds += 10) {
        const bolo_frame *frame = render_after(renderer, seconds);
        const double deviation = spread_of(frame, frame->temperature).deviation;
        resets += deviation < last;
        ck_assert(isnan(last) || (deviation < last ? deviation < 0.022 : fabs(deviation - last - 0.02) < 0.002));
        most = fmax(most, last = deviation);
    }
    ck_assert_int_eq(resets, 2);
    ck_assert_double_eq_tol(most, 0.19, 0.025);
    bolo_destroy(renderer);
}

// At 400 pixels a second for 20 ms, an edge becomes a ramp over the 8 pixels that it has come.
START_TEST(what_moves_is_smeared_over_its_way)
{
    static const double BAND[2] = {8, 14};
    bolo_renderer *renderer = striped_wall(60);
    set_key(renderer, "sensor.exposure", "0.02");
    if (_i)
        set_key(renderer, "camera.path", "%s",
                scratch_text("p.csv", "time,x,y,z,pitch,yaw\n0,480,-48,100,90,90\n2,-320,-48,100,90,90\n"));
    else
        set_key(renderer, "object stripe.path", "%s",
                scratch_text("p.csv", "time,x,y,z,yaw\n0,-320,0,1,0\n2,480,0,1,0\n"));
    const bolo_frame *frame = render_after(renderer, 1);
    const double cold = exact_radiance(BAND, 20), hot = exact_radiance(BAND, 60);
    for (int x = 40; x < 120; x++) {
        const double covered = (fmin(x + 0.5 + 8, 100) - fmax(x + 0.5, 60)) / 8;
        ck_assert_double_eq_tol((exact_radiance(BAND, temperature_at(frame, x, HEIGHT / 2)) - cold) / (hot - cold),
                                fmax(covered, 0), 0.07);
    }
    bolo_destroy(renderer);
}

START_TEST(what_stands_in_front_of_it_stays_sharp)
{
    bolo_renderer *renderer = striped_wall(60);
    add_triangles(renderer, "pole", (float[]){78, 500, 2, 78, -1e4F, 2, 82, 500, 2}, NULL, 1);
    set_key(renderer, "material pole.temperature", "0");
    set_key(renderer, "sensor.exposure", "0.02");
    set_key(renderer, "object stripe.path", "%s", scratch_text("p.csv", "time,x,y,z,yaw\n0,-320,0,1,0\n2,480,0,1,0\n"));
    const bolo_frame *frame = render_after(renderer, 1);
    for (int x = 64; x < 90; x++) // an edge pixel blends with its neighbour
        ck_assert_double_eq_tol(temperature_at(frame, x, HEIGHT / 2), x >= 78 && x < 82 ? 0 : 60,
                                x >= 70 && x < 78 ? 2 : 0.01);
    bolo_destroy(renderer);
}

START_TEST(a_preset_has_no_stair_steps)
{
    static const char *const PRESETS[] = {"boson640", "boson320", "lepton3", "tau2"};
    bolo_renderer *renderer = striped_wall(60);
    set_key(renderer, "sensor.preset", "%s", PRESETS[_i]);
    look_at_pixels(renderer, WIDTH, HEIGHT);
    set_key(renderer, "object stripe.rotation", "0 0 1.2");
    const bolo_frame *frame = render_frame(renderer);
    double last = NAN;
    for (int y = 8; y < HEIGHT - 8;
         y++) { // the edge moves a fiftieth of a pixel in each row, and a sample is a quarter
        double covered = 0;
        for (int x = 50; x < 72; x++)
            covered += (temperature_at(frame, x, y) - 20) / 40;
        ck_assert(isnan(last) || fabs(covered - last) < 0.3);
        last = covered;
    }
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, enhancement_changes_the_picture_and_no_temperature, 0, COUNT_OF(ENHANCEMENTS));
    tcase_add_test(tests, detail_leaves_a_faint_halo_at_an_edge_and_nothing_else);
    tcase_add_test(tests, local_contrast_stretches_a_faint_step);
    tcase_add_test(tests, the_corners_are_shaded_by_so_many_kelvin);
    tcase_add_test(tests, noise_drifts_until_the_shutter_resets_it);
    tcase_add_loop_test(tests, what_moves_is_smeared_over_its_way, 0, 2);
    tcase_add_test(tests, what_stands_in_front_of_it_stays_sharp);
    tcase_add_loop_test(tests, a_preset_has_no_stair_steps, 0, 4);
}
