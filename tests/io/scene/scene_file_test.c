#include "io/scene/scene_file.h"

#include "io/keys/defaults.h"
#include "io/os/file_log.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static Report report;
static Assets *assets;
static Scene *scene;

static void set_up(void)
{
    report = (Report){.warning_handler = collect_warning};
    assets = assets_create(&report);
    ASSERT_OK(defaults_read_builtin(assets, &report), report);
    scene = NULL;
}

static void tear_down(void)
{
    scene_destroy(scene);
    assets_destroy(assets);
}

// `overrides` end with NULL.
static bool read_with(const char *text, const char *const *overrides)
{
    size_t count = 0;
    while (overrides[count])
        count++;
    scene_destroy(scene);
    scene = scene_read(scratch_text("s.ini", text), overrides, count, 0, assets, &report);
    return scene != NULL;
}

#define READ(...) READ_LIST(__VA_ARGS__, NULL)
#define READ_LIST(text, ...) read_with(text, (const char *[]){__VA_ARGS__})

static const Material *material_of(const char *object)
{
    return &scene_find_object(scene, object)->materials.items[0];
}

static const char *const SAME_SCENE[] = {
    "[camera]\nposition = 1 2 3\n[sensor]\nscientific_mode = true\npalette = rainbow\n[object a b]\nmodel = box\n",
    "\xef\xbb\xbf[camera]\r\n  position=1, 2, 3\r\n[thermal]\r\n[sensor]\r\n\tscientific_mode = yes\r\n"
    "\t\tpalette = rainbow\r\n  [object a b]\r\n  model = box",
    "[ CAMERA ] ; the eye\nPosition = \"1 2 3\" ; m\n[Sensor]\nSCIENTIFIC_MODE = On # colour\n"
    "# a comment\n[OBJECT \"a b\"]\nmodel: 'Box'\n[sensor]\npalette\u00a0=\u00a0RAINBOW\n",
};

static void assert_same_scene(void)
{
    const Settings *settings = &scene->settings;
    ck_assert_mem_eq(&settings->camera.position, (&(Vec3){1, 2, 3}), sizeof(Vec3));
    ck_assert(settings->sensor.scientific_mode && settings->sensor.palette == PALETTE_RAINBOW);
    ck_assert_ptr_nonnull(scene_find_object(scene, "a b"));
    ck_assert_str_eq(collected_warnings(), "");
}

START_TEST(untidy_files_read_as_the_clean_one)
{
    ASSERT_OK(READ(SAME_SCENE[_i]), report);
    assert_same_scene();
}

START_TEST(a_utf16_file_reads_as_the_clean_one)
{
    uint16_t utf16[256] = {0xfeff};
    size_t length = strlen(SAME_SCENE[0]);
    for (size_t i = 0; i < length; i++)
        utf16[i + 1] = (uint16_t)SAME_SCENE[0][i];
    scene = scene_read(scratch_file("s.ini", utf16, 2 * length + 2), NULL, 0, 0, assets, &report);
    ASSERT_OK(scene, report);
    assert_same_scene();
}

START_TEST(long_lines_and_headings_stay_whole)
{
    char name[301] = "", text[8192];
    memset(name, 'n', sizeof name - 1);
    int length = snprintf(text, sizeof text, "; %s\n[object %s]\nmodel = box\nheat_spot.2 = 0 0 0 1", name, name);
    for (int i = 1; i < 200; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, ",%d 0 0 0.5", i);
    ASSERT_OK(READ(text), report);
    const HeatSpots *spots = scene_find_object(scene, name)->merged.spots[2];
    ck_assert_uint_eq(spots->count, 200);
    ck_assert(spots->items[199].centre.x == 199 && spots->items[199].radius == 0.5);
}

static const char *const REFUSED[][2] = {
    {"[camra]\n", "s.ini:1: unknown section 'camra'; did you mean 'camera'?"},
    {"[camera]\n\n; note\nfvo = 3\n", "s.ini:4: unknown key 'fvo' in [camera]; did you mean 'fov'?"},
    {"[camera]\nnoise = 3\n", "[sensor] has one"},
    {"fov = 3\n", "s.ini:1: 'fov' stands before"},
    {"[camera]\nfov\n[nonsense]\n", "s.ini:2: expected"},
    {"[camera\n", "s.ini:1: a [section] heading"},
    {"[camera]\nfov = ; later\n", "s.ini:2: fov: the value is missing"},
    {"[camera]\nfov = 0\n", "s.ini:2: fov: "},
    {"[camera]\nfov = 180\n", "s.ini:2: fov: "},
    {"[camera]\nwidth = 16385\n", "16384"},
    {"[camera]\nwidth = 64.5\n", "whole number"},
    {"[camera]\nsamples = 2\n", "samples: must be 1 or 4"},
    {"[camera]\nprojection_matrix = 2 0 0 0  0 2 0 0  0 0 -1.002 -0.2002  0 0 -1 0\n", "s.ini:2: projection_matrix: "},
    {"[camera]\nposition = 0 0 0\n", "look_at"},
    {"[camera]\nfov = 30\n[sensor]\n[camera]\nFOV = 40\n", "fov is given twice, on line 2 and line 5"},
    {"[camera]\nlook_at = 1 1 1\nrotation = 0 0 0\n", "look_at on line 2 and rotation on line 3"},
    {"[environment]\ntime = 2024-06-21T12:00Z\nsun_azimuth = 0\n", "time on line 2 and sun_azimuth on line 3"},
    {"[environment]\nair_temperature = 10,5\n", "with a point"},
    {"[environment]\nair_temperature = -274\n", "-273.15"},
    {"[environment]\nmodel = phisical\n", "physical"},
    {"[scene]\nformat = 2\n", "reads format 1"},
    {"[object]\n", "needs a name"},
    {"[object a]\nmodel = box\n[object a]\n", "[object a] is given twice, on line 1 and line 3"},
    {"\n[object a]\nscale = 2\n", "s.ini:2: [object a] has no model"},
    {"[object a]\nmodel = spere\n", "did you mean 'sphere'?"},
    {"[object a]\nmodel = gone.obj\n", "s.ini:2: model: "},
    {"[object a]\nscale = 1 0 1\n", "scale: "},
    {"[object a]\nforward = -z\n", "forward: "},
    {"[object a]\nheat_flow.4 = 1\n", "heat_flow.4: the heat source must be 0 to 3"},
    {"[object a]\nheat_flow.1 = 1\ninternal_temperature.1 = 9\n", "heat_flow.1 on line 2 and internal_temperature.1"},
    {"[object a]\nheat_spot.0 = 0 0 0 0\n", "radius"},
    {"[object a]\nmatrix = 1 0 0 5  0 1 0 0  0 0 1 0  0 0 0 1\n", "matrices.layout = rows"},
    {"[class a]\nclass = b\n", "cannot belong"},
    {"[material a]\nthermal = glas\n", "did you mean 'glass'?"},
    {"[material a]\nthermal_map = gone.png\n", "gone.png"},
    {"[material a]\nmask = gone.png\n", "gone.png"},
};

START_TEST(errors_give_the_line_and_the_cause)
{
    ck_assert(!READ(REFUSED[_i][0]));
    ASSERT_CONTAINS(report.message, REFUSED[_i][1]);
}

START_TEST(classes_apply_from_anywhere_and_ids_follow_the_objects)
{
    scratch_text("cars.csv", "x,y,z\n1,0,0\n2,0,0\n");
    ASSERT_OK(READ("[object cars]\nclass = car\ninstances = cars.csv\nposition = 10 0 0\n"
                   "[object own]\nclass = car\nheat_flow.0 = none\n"
                   "[class car]\nmodel = box\ninternal_temperature.0 = 90\n"),
              report);
    const Instance *second = scene_find_instance(scene, 2), *third = scene_find_instance(scene, 3);
    ck_assert(second->position.x == 12 && second->heat[0].kind == HEAT_TEMPERATURE && second->heat[0].value == 90);
    ck_assert_str_eq(third->object->name, "own");
    ck_assert_int_eq(third->heat[0].kind, HEAT_UNSET);
}

START_TEST(objects_share_a_model_however_they_spell_its_path)
{
    scratch_text("models/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    ASSERT_OK(READ("[object a]\nmodel = models/a.obj\n[object b]\nmodel = ./models/../models/a.obj\n"), report);
    ck_assert_ptr_eq(scene_find_object(scene, "a")->merged.model, scene_find_object(scene, "b")->merged.model);
}

START_TEST(later_material_sections_win)
{
    ASSERT_OK(READ("[object a]\nmodel = box\n[object b]\nmodel = box\nmaterial = Material #25 [x]\n"
                   "[material a]\nmax_temperature_black = 1\n[material *]\nmax_temperature_white = 2\n"
                   "[material a]\nsun_lag = 0.3\nthermal = glass\n[material b/Material #25 [x]]\nsun_lag = 0.2\n"),
              report);
    Finish a = material_of("a")->finish, b = material_of("b")->finish;
    ck_assert(a.sun_lag == 0.3 && a.max_temperature_black == 45 && a.max_temperature_white == 15);
    ck_assert(b.sun_lag == 0.2 && b.max_temperature_black == 40 && b.max_temperature_white == 2);
}

START_TEST(keys_without_effect_are_pointed_out)
{
    ASSERT_OK(READ("[object a]\nmodel = box\n[object b]\nmodel = box\n[material window*]\n[material a]\n"
                   "temperature = 5\n[environment]\ntime = 2024-06-21T12:00Z\n",
                   "class cra.scale=2"),
              report);
    ASSERT_CONTAINS(collected_warnings(), "s.ini:5: [material window*] matches nothing; the materials are 'a', 'b'");
    ASSERT_CONTAINS(collected_warnings(), "only with surface = fixed");
    ASSERT_CONTAINS(collected_warnings(), "without longitude");
    ASSERT_CONTAINS(collected_warnings(), "no object has class = cra");
}

START_TEST(names_that_reach_nothing_are_pointed_out)
{
    scratch_text("a.mtl", "newmtl a\nthermal glass\n");
    ASSERT_OK(READ("[class car]\n[object a]\nmodel = box\nclass = van\nmaterials = a.mtl\n"), report);
    ck_assert_str_eq(collected_warnings(), "");
    ASSERT_OK(READ("[class vehicle]\n[object b]\nmodel = box\nclass = vehcle\nmaterials = a.mtl\n"
                   "[material b]\nmask_thermal = glass\n"),
              report);
    ASSERT_CONTAINS(collected_warnings(), "s.ini:2: there is no [class vehcle]; did you mean 'vehicle'?");
    ASSERT_CONTAINS(collected_warnings(), "[object b] has none of its materials, which are 'b'");
    ASSERT_CONTAINS(collected_warnings(), "s.ini:6: [material b] has a mask_thermal, which counts only with a mask");
}

START_TEST(a_model_of_another_format_is_told_the_formats)
{
    ck_assert(!scene_read(scratch_text("car.usda", "#usda 1.0\ndef Xform\n"), NULL, 0, 0, assets, &report));
    ASSERT_CONTAINS(report.message, "neither a model (an .obj, ");
    ASSERT_CONTAINS(report.message, "car.usda:2: ");
}

START_TEST(overrides_mend_replace_and_add)
{
    ASSERT_OK(READ("[camera]\nfov = wide\nlook_at = 1\n[object a]\nmatrix = 2 0 0 0  0 2 0 0  0 0 2 0  7 8 9 1\n",
                   "camera.fov=10", "camera.fov = 20", "camera.rotation=0 0 90", "object a.model=box",
                   "object a.position=1 1 1", "object new.model=sphere"),
              report);
    ck_assert(scene->settings.camera.fov == 20 && scene->settings.camera.aim == AIM_ROTATION);
    const Instance *a = scene_find_instance(scene, 1);
    ck_assert(a->position.x == 1 && a->rotation[0][0] == 2);
    ck_assert_str_eq(scene_find_instance(scene, 2)->object->name, "new");

    ck_assert(!READ("[object truck]\nmodel = box\n", "object truk.scale=2"));
    ASSERT_CONTAINS(report.message, "override 'object truk.scale=2': there is no object named 'truk'; did you mean");
    ck_assert(!READ("", "camera.fov"));
    ASSERT_CONTAINS(report.message, "SECTION.KEY=VALUE");
}

START_TEST(moving_a_camera_from_a_view_matrix_keeps_its_aim)
{
    // At (0, -5, 0), looking north.
    ASSERT_OK(READ("[camera]\nview_matrix = 1 0 0 0  0 0 -1 0  0 1 0 0  0 0 -5 1\n", "camera.position=1 2 3"), report);
    const CameraSpec *camera = &scene->settings.camera;
    ck_assert(camera->aim == AIM_ROTATION && camera->position.y == 2);
    ck_assert_double_eq(mat3_apply(&camera->rotation, (Vec3){1, 0, 0}).y, 1);
    ck_assert_double_eq(mat3_apply(&camera->rotation, (Vec3){0, 0, 1}).z, 1);
}

START_TEST(a_file_cut_anywhere_loads_or_names_itself)
{
    char text[512];
    for (int length = 0; length <= (int)strlen(SAME_SCENE[2]); length++) {
        snprintf(text, sizeof text, "%.*s", length, SAME_SCENE[2]);
        if (!READ(text))
            ASSERT_CONTAINS(report.message, "s.ini:");
    }
}

static void write_town(void)
{
    mkdir(scratch_path("town"), 0700);
    scratch_text("town/hut.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scratch_text("town/land.ini", "[camera]\nfov = 20\nrotation = 0 0 0\nwidth = 99\n[object hut]\nmodel = hut.obj\n"
                                  "position = 1 2 3\n[material *]\nemissivity = 0.5\n[vary]\ncamera.fov = 10..20\n"
                                  "[scatter huts]\nobject = hut\n");
    scratch_text("town/town.ini", "[scene]\nbase = land.ini\n[camera]\nfov = 30\n[object shed]\nmodel = box\n");
}

START_TEST(a_file_adds_to_its_bases_and_overrides_them)
{
    write_town();
    FileLog log = {0};
    report.files = &log;
    ASSERT_OK(READ("[scene]\nbase = town/town.ini\n[camera]\nlook_at = hut\n[object hut]\nposition = 4 5 6\n"
                   "[material *]\nemissivity = 0.7\n[scatter sheds]\nobject = shed\n[scatter huts]\ncount = 2\n"
                   "[vary]\ncamera.fov = 40..50\n",
                   "camera.width=77"),
              report);
    const CameraSpec *camera = &scene->settings.camera;
    ck_assert(camera->fov == 30 && camera->width == 77 && camera->aim == AIM_LOOK_AT);
    ck_assert(scene_first_copy(scene, "hut")->id == 1 && scene_first_copy(scene, "shed")->id == 2);
    ck_assert_double_eq(scene_find_object(scene, "hut")->merged.position.x, 4);
    ck_assert_double_eq_tol(material_of("hut")->finish.substance.emissivity, 0.7, 1e-6);
    ck_assert(name_map_find(&log.paths, scratch_path("town/land.ini")));
    file_log_free(&log);

    const DrawSection *sections = scene->draw_sections->sections.items;
    ck_assert(scene->draw_sections->sections.count == 3 && sections[1].lines.count == 2);
    ck_assert_str_eq(sections[2].name, "sheds");
    const DrawLine *fovs = sections[0].lines.items;
    ck_assert(draw_line_replaces(&fovs[1], &fovs[0]) && !fovs[1].folder);
    ck_assert_str_eq(fovs[0].folder, scratch_path("town"));
}

START_TEST(a_preset_replaces_the_keys_of_the_base)
{
    scratch_text("wide.ini", "[camera]\nwidth = 99\n");
    ASSERT_OK(READ("[scene]\nbase = wide.ini\n[sensor]\npreset = lepton3\n"), report);
    ck_assert_int_eq(scene->settings.camera.width, 160);
}

static const struct {
    const char *text, *base, *message;
} BAD_BASES[] = {
    {"[scene]\nbase = b.ini\n", "\n[camera]\nfov = wide\n", "b.ini:3: fov"},
    {"[scene]\nbase = b.ini\n", "[camera]\nfvo = 3\n", "b.ini:2: unknown key"},
    {"[scene]\nbase = b.ini\n", "[scene]\n\nbase = s.ini\n", "b.ini:3: base: "},
    {"[scene]\nbase = s.ini\n", "", "s.ini would be its own base"},
    {"[scene]\nbase = c.ini\n", "", "s.ini:2: base: cannot find the file 'c.ini'"},
    {"[scene]\nbase = bolo://c.ini\n", "", "s.ini:2: base: cannot find the file 'bolo://c.ini'"},
    {"[camera]\n[scene]\nbase = b.ini\n", "", "s.ini:3: base: give it once, before"},
    {"[scene]\nformat = 2\nbase = b.ini\n", "[scene]\nformat = 1\n", "s.ini:2: format"},
    {"[scene]\nbase = b.ini\n[object a]\n[object a]\n", "[object a]\nmodel = box\n", "on line 3 and line 4"},
    {"[scene]\nbase = b.ini\n[scatter a]\n[scatter a]\n", "[scatter a]\n", "s.ini:4: [scatter a] is given twice"},
    {"[scene]\nbase = b.ini\n[camera]\nfov = 1\nfov = 2\n", "[camera]\nfov = 3\n", "on line 4 and line 5"},
};

START_TEST(errors_around_a_base_give_the_right_file)
{
    scratch_text("b.ini", BAD_BASES[_i].base);
    ck_assert(!READ(BAD_BASES[_i].text));
    ASSERT_CONTAINS(report.message, BAD_BASES[_i].message);
    ck_assert_msg(!strstr(strstr(report.message, ".ini:") + 1, ".ini:"), "two places in '%s'", report.message);
}

START_TEST(shipped_files_are_found_from_the_build_or_by_the_environment)
{
    unsetenv("BOLO_DATA");
    ASSERT_OK(READ("[object a]\nmodel = bolo://models/truck.obj\n"), report);
    write_town();
    setenv("BOLO_DATA", scratch_path("town"), 1);
    bool is_read = READ("[scene]\nbase = bolo://town.ini\n[object a]\nmodel = bolo://hut.obj\n");
    unsetenv("BOLO_DATA");
    ASSERT_OK(is_read, report);
    ck_assert_ptr_eq(scene_find_object(scene, "a")->merged.model, scene_find_object(scene, "hut")->merged.model);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, untidy_files_read_as_the_clean_one, 0, COUNT_OF(SAME_SCENE));
    tcase_add_test(tests, a_utf16_file_reads_as_the_clean_one);
    tcase_add_test(tests, long_lines_and_headings_stay_whole);
    tcase_add_loop_test(tests, errors_give_the_line_and_the_cause, 0, COUNT_OF(REFUSED));
    tcase_add_test(tests, classes_apply_from_anywhere_and_ids_follow_the_objects);
    tcase_add_test(tests, objects_share_a_model_however_they_spell_its_path);
    tcase_add_test(tests, later_material_sections_win);
    tcase_add_test(tests, keys_without_effect_are_pointed_out);
    tcase_add_test(tests, names_that_reach_nothing_are_pointed_out);
    tcase_add_test(tests, a_model_of_another_format_is_told_the_formats);
    tcase_add_test(tests, overrides_mend_replace_and_add);
    tcase_add_test(tests, moving_a_camera_from_a_view_matrix_keeps_its_aim);
    tcase_add_test(tests, a_file_adds_to_its_bases_and_overrides_them);
    tcase_add_test(tests, a_preset_replaces_the_keys_of_the_base);
    tcase_add_loop_test(tests, errors_around_a_base_give_the_right_file, 0, COUNT_OF(BAD_BASES));
    tcase_add_test(tests, shipped_files_are_found_from_the_build_or_by_the_environment);
    tcase_add_test(tests, a_file_cut_anywhere_loads_or_names_itself);
}
