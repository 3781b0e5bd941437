// The resolution that a run chooses, and what becomes of it.
#include "app/run/hottest.h"
#include "io/frame/reading.h"
#include "io/frame/resolution.h"
#include "support/rendering.h"
#include "support/shell.h"

#define SCENE                                                                                \
    "[camera]\nwidth = 32\nheight = 24\n[environment]\nsun_elevation = -30\n[class thing]\n" \
    "[object a]\nmodel = box\nscale = 3\nclass = thing\n"
#define FIRE SCENE "[material a]\nthermal = fire\n"

// 0.01 K holds 382.2 °C, 0.02 K holds 1037.55 °C, and 0.04 K holds 2348.25 °C. The air is at 7.5 °C.
static const struct {
    const char *scene;
    double resolution;
} CHOICES[] = {
    {SCENE, 0.01},
    {FIRE, 0.02},
    {SCENE "[material hot]\nthermal = fire\n[scatter a]\narea = 9 9, 99 99\nmaterial = choice a hot b\n", 0.02},
    {SCENE "[class hot]\nheat_flow.0 = 11000\n[scatter a]\narea = 9 9, 99 99\nclass = choice thing hot\n", 0.04},
    {SCENE "[row b]\nmodel = box\narea = 9 9, 99 99\nstood = uniform 1 2\ninternal_temperature.0 = 390\n", 0.02},
    {SCENE "[material a]\nsurface = fixed\ntemperature = 382.1\n", 0.01},
    {SCENE "[material a]\nsurface = fixed\ntemperature = 382.3\n", 0.02},
    {SCENE "[material a]\nsurface = fixed\ntemperature = 10000\n", 0.16},
    {SCENE "[vary]\nobject a.internal_temperature.0 = uniform 20 380\n", 0.01},
    {SCENE "[vary]\nobject a.internal_temperature.0 = uniform 20 390\n", 0.02},
    {SCENE "[vary]\nclass thing.internal_temperature.0 = normal 200 50\n", 0.02},
    {SCENE "[vary]\nobject a.heat_flow.0 = choice none, none, uniform 0 11000, 5\n", 0.04},
    {SCENE
     "[vary]\nobject a.internal_temperature.0 = uniform 20 200\nobject a.internal_temperature.1 = uniform 20 200\n",
     0.02},
    {SCENE "[vary]\nmaterial a.thermal = choice paint paint fire wood\n", 0.02},
    {FIRE "[vary]\nmaterial a.thermal = choice paint wood\n", 0.01},
    {SCENE "[vary]\nmaterial a.surface = choice fixed object\nmaterial a.temperature = choice 900 20\n", 0.02},
    {SCENE "[vary]\nobject a.internal_temperature.0 = choice none, 900, none\nobject a.visible = choice false true\n",
     0.02},
    {SCENE "internal_temperature.0 = 370\n[vary]\nenvironment.sun_elevation = uniform -30 60\n", 0.02},
    {SCENE "[scatter a]\narea = -20 5, 20 40\ninternal_temperature.0 = choice none, uniform 20 370\n", 0.01},
    {SCENE "[scatter a]\narea = -20 5, 20 40\ninternal_temperature.0 = choice none, uniform 20 1200\n", 0.04},
};

START_TEST(the_finest_that_holds_every_draw_is_chosen)
{
    bolo_renderer *renderer = renderer_from(CHOICES[_i].scene);
    Report report = {0};
    Variation *variation = renderer_variation(renderer, &report);
    ASSERT_OK(variation, report);
    report.warning_handler = collect_warning;
    ck_assert_double_eq(run_choose_resolution(renderer, variation, &report), CHOICES[_i].resolution);
    ck_assert_int_eq(strstr(collected_warnings(), "resolution") != NULL, CHOICES[_i].resolution != 0.01);
    variation_destroy(variation);
    bolo_destroy(renderer);
}

static double centre_in_steps(const char *name, double *recorded)
{
    Report report = {0};
    Reading reading;
    ASSERT_OK(reading_read(scratch_path(name), 0, 0, &reading, &report), report);
    double steps = reading.values[12 * 32 + 16];
    *recorded = resolution_described(reading.description);
    reading_free(&reading);
    return steps;
}

static void assert_centre(const char *name, double celsius, double resolution)
{
    double recorded, steps = centre_in_steps(name, &recorded);
    ck_assert_double_eq(recorded, resolution);
    ck_assert_double_eq_tol(steps * resolution - 273.15, celsius, 0.51 * resolution);
}

START_TEST(a_fire_reads_back_whole_unless_a_resolution_was_asked_for)
{
    scratch_text("fire.ini", FIRE);
    const char *said = shell("bolo dataset fire.ini --count 2 --out x\n"
                             "grep -q '\"resolution\": 0.02' x/manifest.json\n"
                             "bolo dataset fire.ini --count 2 --out y --shard 1/2\n"
                             "bolo dataset fire.ini --frame 0 --out y\n"
                             "bolo dataset fire.ini --count 2 --out y --merge; same x y\n"
                             "refused dataset fire.ini --count 2 --out x --resolution 0.01\n"
                             "bolo render fire.ini --temperature t.png --surface-temperature s.png\n"
                             "bolo compare fire.ini t.png\n"
                             "[ -z \"$(bolo render fire.ini --temperature asked.png --resolution 0.01 2>&1)\" ]\n"
                             "[ -z \"$(bolo render fire.ini --temperature t.npy 2>&1)\" ]");
    ASSERT_CONTAINS(said, "can reach 800 °C, so 16-bit temperatures get a resolution of 0.02 K");
    assert_centre("t.png", 800, 0.02);
    assert_centre("s.png", 800, 0.02);
    assert_centre("asked.png", 382.2, 0.01);
}

START_TEST(a_sequence_keeps_one_from_before_it_gets_hot)
{
    scratch_text("s.ini", SCENE "path = p.csv\n[thermal]\nview_falloff = 0\n");
    scratch_text("p.csv", "time,internal_temperature.0\n0,20\n2,1500\n");
    shell("bolo render s.ini --frames 3 --fps 1 --temperature t%d.png\n"
          "bolo render s.ini --fps 1 --temperature alone%d.png; cmp t0.png alone0.png");
    assert_centre("t0.png", 20, 0.04);
    assert_centre("t2.png", 1500, 0.04);
}

START_TEST(saving_goes_by_the_frame)
{
    bolo_renderer *renderer = renderer_from(FIRE);
    bolo_set_warning_handler(renderer, collect_warning, NULL);
    render_frame(renderer);
    ASSERT_CALL(renderer, bolo_save(renderer, BOLO_OUTPUT_TEMPERATURE, scratch_path("t.png")));
    assert_centre("t.png", 800, 0.02);
    ASSERT_CONTAINS(collected_warnings(), "0.02 K");

    set_key(renderer, "camera.look_at", "0 -20 2");
    double sky = centre_temperature(render_frame(renderer));
    ASSERT_CALL(renderer, bolo_save(renderer, BOLO_OUTPUT_TEMPERATURE, scratch_path("t.png")));
    assert_centre("t.png", sky, 0.01);
    bolo_destroy(renderer);
}

START_TEST(what_still_does_not_fit_is_an_error)
{
    scratch_text("s.ini", "[camera]\nwidth = 32\nheight = 24\nlook_at = 0 0 50\n[environment]\nsky_drop = 900\n");
    ASSERT_CONTAINS(shell("refused render s.ini -o p.png --temperature t.png; [ ! -e p.png ]\n"
                          "printf '.bind f fb\\nf.save(\"t.png\", \"temperature\")' | refused console s.ini\n"
                          "refused dataset s.ini --count 1 --out x; [ ! -e t.png ]\n"
                          "bolo render s.ini --temperature t.png --resolution 0.01"),
                    "does not fit 16 bits of 0.01 K");
    assert_centre("t.png", -273.15, 0.01);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_finest_that_holds_every_draw_is_chosen, 0, COUNT_OF(CHOICES));
    tcase_add_test(tests, a_fire_reads_back_whole_unless_a_resolution_was_asked_for);
    tcase_add_test(tests, a_sequence_keeps_one_from_before_it_gets_hot);
    tcase_add_test(tests, saving_goes_by_the_frame);
    tcase_add_test(tests, what_still_does_not_fit_is_an_error);
}
