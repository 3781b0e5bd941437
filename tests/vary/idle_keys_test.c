// Keys, names and paths that cannot do what their author meant.
#include "api/renderer.h"
#include "io/keys/keys.h"
#include "io/scene/scene_warnings.h"
#include "support/program.h"
#include "support/rendering.h"

#include <glob.h>
#include <stdio.h>

#define STAGE "[camera]\nwidth = 8\nheight = 8\n[object a]\nmodel = box\nclass = car\n"
#define PHYSICAL "[environment]\nmodel = physical\n"

static bolo_renderer *load(const char *path)
{
    bolo_renderer *renderer = bolo_create();
    bolo_set_threads(renderer, 1);
    bolo_set_warning_handler(renderer, collect_warning, NULL);
    ASSERT_CALL(renderer, bolo_load_scene(renderer, path, NULL, 0));
    return renderer;
}

// ---- The table against the pictures ---------------------------------------------------------------------------------

// All that a thermal key can act on: sky, each kind of surface, a forest's shade and a heat flow.
static const char EVERYTHING[] =
    "[camera]\nwidth = 48\nheight = 32\nposition = 0 -9 3\nfov = 90\n[environment]\nshadows = false\n"
    "[terrain]\nsize = 40\nforest = 0.5\ntrees = none\n[class c]\nmodel = sphere\n"
    "[object main]\nclass = c\nposition = 0 -5 2\nheat_flow.0 = 50\n[material main]\nalbedo = 0.4\n"
    "[object grass]\nclass = c\nposition = -4 -3 1\n[material grass]\nsurface = grass\n"
    "[object leaves]\nclass = c\nposition = -2 -3 1\n[material leaves]\nsurface = leaves\n"
    "[object trunk]\nclass = c\nposition = 2 -3 1\n[material trunk]\nsurface = trunk\n"
    "[object road]\nclass = c\nposition = 4 -3 1\n[material road]\nsurface = road\n"
    "[object water]\nclass = c\nposition = 3 -3 3\n[material water]\nsurface = water\n";

static bool changes_the_frame(const char *model, const Section *section, const Key *key, bool *is_called_idle)
{
    bolo_renderer *renderer = renderer_from(EVERYTHING);
    bolo_set_threads(renderer, 1);
    set_key(renderer, "environment.model", "%s", model);
    set_key(renderer, "material main.back_transfer", "5");
    uint64_t before = bolo_hash_frame(render_frame(renderer));
    char path[100];
    snprintf(path, sizeof path, "%s%s.%s", section->name, section_takes_name(section) ? " main" : "", key->name);
    if (key->type == VALUE_INTERVAL)
        set_key(renderer, path, "3 5");
    else
        set_key(renderer, path, "%g", key->range.high == 1 ? 0.23 : clamp_double(33, key->range.low, key->range.high));
    bool changes = bolo_hash_frame(render_frame(renderer)) != before;
    *is_called_idle = key->idle && key->idle(renderer->scene);
    bolo_destroy(renderer);
    return changes;
}

static bool is_thermal(const Section *section, const Key *key)
{
    if (section->target == TARGET_MATERIAL)
        return key->fields & (MATERIAL_SUBSTANCE | MATERIAL_SUN_LAG | MATERIAL_MAX_TEMPERATURE_BLACK |
                              MATERIAL_MAX_TEMPERATURE_WHITE);
    if (strcmp(section->name, "environment") == 0) // but for those that need a time
        return (key->type == VALUE_NUMBER || key->type == VALUE_NUMBER_OR_AUTO) &&
               strcmp(key->name, "time_rate") != 0 && strcmp(key->name, "longitude") != 0;
    return strcmp(section->name, "thermal") == 0 || strcmp(key->name, "band") == 0;
}

START_TEST(a_key_is_called_idle_exactly_if_it_changes_nothing)
{
    const char *model = _i ? "physical" : "classic";
    Fields bits = 0;
    for (const Section *section = SECTIONS; section->name; section++) {
        for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
            ck_assert(!key->idle || (is_thermal(section, key) && key_idle_bit(key) & ~bits));
            bits |= key_idle_bit(key);
            bool is_called_idle;
            ck_assert_msg(!is_thermal(section, key) ||
                              changes_the_frame(model, section, key, &is_called_idle) != is_called_idle,
                          "%s under %s", key->name, model);
        }
    }
}

// ---- Warnings -------------------------------------------------------------------------------------------------------

static const struct {
    const char *text, *warning; // "" for none
} CASES[] = {
    {"[material a]\nemissivity = 0.5", "s.ini:8: emissivity has no effect under the classic model"},
    {"[material a]\nspecular = 1\n[material *]\nspecular = 0", ":8: specular, here and in 1 more section, has no"},
    {PHYSICAL "[thermal]\nview_falloff = 0", "s.ini:10: view_falloff has no effect under the physical model"},
    {PHYSICAL "[material a]\nemissivity = 0.5\nthermal = glass\n[thermal]\nheat_transfer_coef = 3", ""},
    {"[sensor]\nband = 3 5", "s.ini:8: band has no effect under the classic model"},
    {"[sensor]\nband = 3 5\nblur = 1", ""},
    {"[sensor]\nband = 3 5\n[vary]\nsensor.netd = uniform 0 1", ""},
    {"[terrain]\nsize = 9\n[material terrain/dirt]\nthermal = glass", ":9: [material terrain/dirt] has a template"},
    {"[vary]\nmaterial a.emissivity = uniform 0 1", ":8: material a.emissivity has no effect under the classic"},
    {PHYSICAL "[vary]\nenvironment.sky_drop = 3", ":10: environment.sky_drop has no effect under the physical"},
    {"[vary]\nenvironment.wind_speed = 3\nenvironment.model = physical", ""},
    {"[vary]\nenvironment.sky_drop = 3\nenvironment.model = physical", ":8: environment.sky_drop has no effect"},
    {"[environment]\nwind_speed = 3\n[vary]\nthermal.view_falloff = 0\nenvironment.model = choice classic physical",
     ""},
    {"[environment]\nweather = w.csv\ntime = 2024-06-21T12:00Z\nlongitude = 0\n[vary]\nenvironment.air_temperature = 3",
     ":12: environment.air_temperature has no effect while a weather file"},
    {"[vary]\nmaterial a.temperature = uniform 0 9", ":8: [material a] has a temperature, which counts only with"},
    {"[vary]\nmaterial a.temperature = 9\nmaterial a.surface = choice object fixed", ""},
    {"[vary]\nmaterial paint.albedo = 1\nobject a.material = choice rust paint", ""},
    {"[vary]\nclass car.model = sphere", ":8: class car.model has no effect since every object of that class has"},
    {"[class van]\n[vary]\nclass van.scale = 2", ":9: class van.scale has no effect since no object has that class"},
    {"[class van]\n[vary]\nclass van.scale = 2\nobject a.class = choice none van", ""},
    {"[terrain]\nsize = 9\n[vary]\nterrain.tree_scale = uniform 1 2", ":10: terrain.tree_scale has no effect while"},
    {"[terrain]\nsize = 9\n[vary]\nterrain.tree_scale = 2\nterrain.forest = uniform 0 0.01", ""},
    {"[vary]\nenvironment.time = 2024-06-21T12:00+09:00", "without longitude"},
    {"[object b]\nmodel = box\ndriven = 9", ":7: driven has no effect in [object b] without signature = vehicle"},
    {"[object b]\nmodel = box\nelectric = true", "electric has no effect in [object b] without signature = vehicle"},
    {"[object b]\nmodel = box\nclothing = 1", "clothing has no effect in [object b] without signature = person"},
    {"[object b]\nmodel = box\nheated = false", "heated has no effect in [object b] without signature = building"},
    {"[object b]\nmodel = bolo://cast/van.obj\nsignature = vehicle\ndriven = 9\ninsulation = 1",
     "insulation has no effect in [object b] without signature = building"},
    {"[class van]\ndriven = 9\n[object b]\nmodel = box\nclass = van", ""},
};

START_TEST(a_key_without_effect_gets_one_warning)
{
    char text[512];
    snprintf(text, sizeof text, STAGE "%s\n", CASES[_i].text);
    scratch_text("w.csv", "time,air_temperature,global_horizontal\n2024-06-21T11:00Z,9,500\n2024-06-21T13:00Z,9,500\n");
    bolo_renderer *renderer = load(scratch_text("s.ini", text));
    Variation *variation = renderer_variation(renderer, &renderer->report);
    ASSERT_OK(variation, renderer->report);
    render_frame(renderer);
    ASSERT_OK(renderer_draw(renderer, variation, 0, 1, NULL, &renderer->report), renderer->report);
    render_frame(renderer);
    const char *warnings = collected_warnings();
    ASSERT_CONTAINS(warnings, CASES[_i].warning);
    ck_assert_str_eq(*CASES[_i].warning ? strchr(warnings, '\n') + 1 : warnings, "");
    variation_destroy(variation);
    bolo_destroy(renderer);
}

START_TEST(a_key_that_a_call_sets_is_judged_at_the_next_frame)
{
    bolo_renderer *renderer = load(scratch_text("s.ini", STAGE));
    set_key(renderer, "material a.emissivity", "0.5");
    set_key(renderer, "environment.sky_drop", "9");
    set_key(renderer, "environment.model", "physical");
    render_frame(renderer);
    render_frame(renderer);
    ck_assert_str_eq(collected_warnings(),
                     "sky_drop has no effect under the physical model; it is a key of the classic one\n");
    bolo_destroy(renderer);
}

START_TEST(trying_the_other_model_makes_no_mistake_of_a_files_keys)
{
    bolo_renderer *renderer = load(scratch_text("s.ini", STAGE));
    const char *path = scratch_text("s.ini", "[environment]\nsky_drop = 9\n");
    const char *settings[] = {"environment.model=physical", "thermal.view_falloff=0"};
    ASSERT_CALL(renderer, bolo_load_scene(renderer, path, settings, COUNT_OF(settings)));
    render_frame(renderer);
    ck_assert_str_eq(collected_warnings(), "override 'thermal.view_falloff=0': view_falloff has no effect under the "
                                           "physical model; it is a key of the classic one\n");
    bolo_destroy(renderer);
}

START_TEST(the_shipped_scenes_get_no_warning)
{
    glob_t found;
    ck_assert(!glob("data/*.ini", 0, NULL, &found) && !glob("data/*/*.ini", GLOB_APPEND, NULL, &found));
    for (size_t i = 0; i < found.gl_pathc; i++) {
        bolo_renderer *renderer = load(found.gl_pathv[i]);
        Variation *variation = renderer_variation(renderer, &renderer->report);
        ASSERT_OK(variation, renderer->report);
        variation_destroy(variation);
        bolo_destroy(renderer);
    }
    ck_assert_uint_gt(found.gl_pathc, 30);
    ck_assert_str_eq(collected_warnings(), "");
    globfree(&found);
}

// ---- Paths ----------------------------------------------------------------------------------------------------------

static const struct {
    const char *rows;
    double first, last;
    const char *warning;
} PATHS[] = {
    {"100,0,0\n110,9,0", 0, 4, "the path of [object a] starts 96 s after the last frame drawn"},
    {"0,0,0\n2,9,0", 5, 9, "the path of [object a] ends 3 s before the first frame drawn"},
    {"2024-06-21T13:00Z,0,0\n2024-06-21T13:01Z,9,0", 0, 4, "starts 3596 s after"},
    {"90000,0,0\n90001,9,0", 0, INFINITY, "starts 90000 s after"},
    {"100,0,0\n110,9,0", 0, INFINITY, ""},
    {"0,0,0\n2,9,0", 0, 0, ""},
    {"0,0,0\n2,9,0", 2, 9, ""},
    {"3,0,0\n4,9,0", 0, 9, ""},
    {"100,0,0", 0, 4, ""},
};

START_TEST(a_path_outside_the_frames_gets_a_warning)
{
    char text[128];
    snprintf(text, sizeof text, "time,x,y\n%s\n", PATHS[_i].rows);
    scratch_text("p.csv", text);
    bolo_renderer *renderer =
        load(scratch_text("s.ini", STAGE "path = p.csv\n[environment]\ntime = 2024-06-21T12:00Z\nlongitude = 0\n"));
    warn_of_still_paths(renderer->scene, PATHS[_i].first, PATHS[_i].last, &renderer->report);
    ASSERT_CONTAINS(collected_warnings(), PATHS[_i].warning);
    ck_assert(*PATHS[_i].warning || !*collected_warnings());
    bolo_destroy(renderer);
}

// ---- The commands ---------------------------------------------------------------------------------------------------

START_TEST(a_command_refuses_an_override_that_reaches_nothing)
{
    scratch_text("s.ini", STAGE "[class van]\n");
    ASSERT_CONTAINS(run_program(2, "info $HERE/s.ini --set 'class cra.scale=2'"),
                    "override 'class cra.scale=2': no object has the class 'cra'; did you mean 'car'?");
    ASSERT_CONTAINS(run_program(2, "info $HERE/s.ini --set 'material b.albedo=1'"), "[material b] matches nothing");
    ASSERT_CONTAINS(run_program(0, "info $HERE/s.ini --set 'material b*.albedo=1'"), "[material b*] matches nothing");
    run_program(0, "info $HERE/s.ini --set 'class van.scale=2' --set 'class car.scale=2'");
    run_program(0, "info $HERE/s.ini --set 'class bus.scale=2' --set 'vary.object a.class=choice van bus'");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_key_is_called_idle_exactly_if_it_changes_nothing, 0, 2);
    tcase_add_loop_test(tests, a_key_without_effect_gets_one_warning, 0, COUNT_OF(CASES));
    tcase_add_test(tests, a_key_that_a_call_sets_is_judged_at_the_next_frame);
    tcase_add_test(tests, trying_the_other_model_makes_no_mistake_of_a_files_keys);
    tcase_add_test(tests, the_shipped_scenes_get_no_warning);
    tcase_add_loop_test(tests, a_path_outside_the_frames_gets_a_warning, 0, COUNT_OF(PATHS));
    tcase_add_test(tests, a_command_refuses_an_override_that_reaches_nothing);
}
