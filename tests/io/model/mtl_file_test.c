#include "io/model/mtl_file.h"
#include "support/models.h"

#include <stdio.h>

static MaterialLibrary *library;

// Returns the first material.
static const MaterialSpec *read_mtl(const char *text)
{
    Report report = {.warning_handler = collect_warning};
    shared_release(library);
    library = mtl_read(scratch_text("car.mtl", text), &test_assets()->resolver, &report);
    ASSERT_OK(library, report);
    return library->specs.items;
}

static void assert_finish(const MaterialSpec *spec, double lag, double black, double white)
{
    Finish finish = material_spec_finish(spec);
    ASSERT_NEAR_VEC3(((Vec3){finish.sun_lag, finish.max_temperature_black, finish.max_temperature_white}), lag, black,
                     white, 0);
}

START_TEST(wavefront_takes_every_material_key)
{
    scratch_image("heat.tga", 200, false);
    const MaterialSpec *specs = read_mtl("# made by hand\r\nnewmtl Material #25\r\n"
                                         "\tsun_lag 0.05 # beside the template\r\n\tthermal glass\r\n"
                                         "\tKd 0.25 0.5 1.5\r\n\td 0.1\r\n\tTr 0.9\r\n\tillum 2\r\n"
                                         "\tmap_thermal -clamp on heat.tga\r\n"
                                         "newmtl tyre\nheat_ratio 0 0 0 1\nTWO_SIDED off\nmask heat.tga\n"
                                         "mask_thermal rubber\nKD 0,5 0,25 0\n");
    ck_assert_str_eq(specs[0].name, "Material #25");
    assert_finish(&specs[0], 0.05, 45, 15);
    ASSERT_NEAR_VEC3(specs[0].albedo, 0.25, 0.5, 1, 0);
    ck_assert_int_eq(specs[0].thermal_map.wrap_v, WRAP_CLAMP);
    ck_assert_uint_eq(image_value(specs[0].thermal_map.image, 0, 0, 0), 200 * 257);
    ck_assert(!(specs[0].given & MATERIAL_CUTOUT));

    assert_finish(&specs[1], 0, 40, 20);
    ASSERT_NEAR_VEC3(specs[1].albedo, 0.5, 0.25, 0, 0);
    ck_assert(specs[1].heat_ratio[3] == 1 && specs[1].given & MATERIAL_TWO_SIDED && !specs[1].two_sided);
    ck_assert_ptr_eq(specs[1].mask.image, specs[0].thermal_map.image);
    ck_assert_str_eq(specs[1].mask_thermal.name, "rubber");
    ck_assert_str_eq(collected_warnings(), "");
}

static const char *const MAPS[][2] = {
    {"tex/body paint.png", "-s 2 2 1 tex\\Body Paint.PNG"},
    {"a.png", "C:\\Users\\someone\\Desktop\\a.png"},
    {"materials/textures/a.png", "model://car/materials/textures/a.png"},
    {"1 2.png", "-bm 1 -mm 0 1 -blendu off -o 0 0 0 1 2.png"},
    {"Map #1.png", "\"Map #1.png\" # a comment"},
};

START_TEST(textures_are_found)
{
    scratch_image(MAPS[_i][0], 9, false);
    char text[200];
    snprintf(text, sizeof text, "newmtl a\nmap_Kd %s\n", MAPS[_i][1]);
    ck_assert_msg(read_mtl(text)->albedo_map.image, "%s", collected_warnings());
}

START_TEST(a_texture_without_kd_or_with_black_keeps_its_own_colour)
{
    scratch_image("a.tga", 9, false);
    const MaterialSpec *specs = read_mtl("newmtl a\nmap_Kd a.tga\nnewmtl b\nmap_Kd a.tga\nKd 0 0 0\n"
                                         "newmtl c\nKd 0.5\nmap_Kd a.tga\nnewmtl d\nKd 0 0 0\n");
    ck_assert_uint_eq(specs[0].given, MATERIAL_ALBEDO_MAP);
    ck_assert_uint_eq(specs[1].given, MATERIAL_ALBEDO_MAP);
    ck_assert_uint_eq(specs[2].given, MATERIAL_ALBEDO_MAP | MATERIAL_ALBEDO);
    ck_assert_uint_eq(specs[3].given, MATERIAL_ALBEDO);
}

START_TEST(only_map_d_cuts_holes)
{
    scratch_image("rgba.tga", 9, true);
    scratch_image("rgb.tga", 9, false);
    const MaterialSpec *specs =
        read_mtl("newmtl a\nmap_Kd rgba.tga\nmap_d rgb.tga\nnewmtl b\nmap_Kd rgba.tga\nd 0\n"
                 "newmtl c\ncutout off\nmap_d rgb.tga\nnewmtl d\nmap_Kd rgb.tga\nmap_d rgb.tga");
    ck_assert_int_eq(material_spec_opacity(&specs[0]).image->channels, 3);
    for (int i = 1; i < 4; i++)
        ck_assert_ptr_null(material_spec_opacity(&specs[i]).image);
}

START_TEST(a_missing_albedo_map_and_a_misspelt_key_warn)
{
    ck_assert_uint_eq(read_mtl("newmtl a\nmap_Kd gone.png\nKd 0 0 0\nsun_lagg 1\nmap_Ks b.png\nsharpness 1")->given, 0);
    ASSERT_CONTAINS(collected_warnings(), "car.mtl:2: material 'a'");
    ASSERT_CONTAINS(collected_warnings(), "gone.png");
    ASSERT_CONTAINS(collected_warnings(), "car.mtl:4: ignoring 'sun_lagg'; did you mean 'sun_lag'");
    ck_assert(!strstr(collected_warnings(), ":5:") && !strstr(collected_warnings(), ":6:"));
}

START_TEST(outerra_json_is_told_by_its_content)
{
    scratch_image("a.dds", 9, true);
    const MaterialSpec *specs = read_mtl(
        "// exported\n{\"version\": 512, \"mats\": [\n"
        "{\"name\": \"window\", \"thermal\": \"glass\", \"sun_lag\": 0.0, \"max_temperature_black\": 40,\n"
        " \"color\": \"0.5,0.25,0.0,0.2\", \"tex_thermal\": \"\", \"tex_opacity\": \"a.dds\", \"other\": [{}]},\n"
        "{\"name\": \"body\", \"thermal\": \"\", \"sun_lag\": \"0.05\", \"max_temperature_white\": 7, /* c */\n"
        " \"color_default\": \"1.0, 0.5, 0.0, 1.0\", \"color_multiplier\": \"0.5, 0.5, 0.5, 1.0\"},\n"
        "{\"name\": \"net\", \"color_default\": \"0.1, 0.1, 0.1, 1\", \"color_multiplier\": \"1.0, 0.5, 1.0, 1.0\",\n"
        " \"tex_albedo\": \"a.dds\", \"tex_thermal\": \"a.dds\", \"alpha_coverage\": true}]}");
    assert_finish(&specs[0], 0.1, 45, 15);
    ASSERT_NEAR_VEC3(specs[0].albedo, 0.5, 0.25, 0, 0);
    ck_assert(!specs[0].thermal_map.image && !material_spec_opacity(&specs[0]).image);
    assert_finish(&specs[1], 0.05, 40, 7);
    ASSERT_NEAR_VEC3(specs[1].albedo, 0.5, 0.25, 0, 0);
    ASSERT_NEAR_VEC3(specs[2].albedo, 1, 0.5, 1, 0);
    ck_assert(specs[2].albedo_map.image && specs[2].thermal_map.image && material_spec_opacity(&specs[2]).image);
}

static const char *const BAD[][2] = {
    {"newmtl a\nmap_thermal gone.dds", "gone.dds"},
    {"newmtl a\nthermal glas", "did you mean 'glass'"},
    {"newmtl a\nsun_lag soon", "sun_lag"},
    {"newmtl a\nKd 1 1", "Kd must be one number or three"},
    {"\nthermal glass", "before the first newmtl"},
    {"{\"mats\": [{\"name\": \"a\",\n\"tex_thermal\": \"gone.dds\"}]}", "gone.dds"},
    {"{\"mats\": [\n{\"sun_lag\": 0}]}", "has no name"},
    {"{\n\"mats\": [", "closing ]"},
};

START_TEST(errors_give_the_line_and_the_cause)
{
    Report report = {0};
    ck_assert_ptr_null(mtl_read(scratch_text("car.mtl", BAD[_i][0]), &test_assets()->resolver, &report));
    ASSERT_CONTAINS(report.message, "car.mtl:2: ");
    ASSERT_CONTAINS(report.message, BAD[_i][1]);
}

START_TEST(only_partial_opacity_is_clear)
{
    const MaterialSpec *specs =
        read_mtl("newmtl a\nd 0.3\nnewmtl b\nTr 0.7\nnewmtl c\nd 1\nTr 1\nnewmtl d\nd 0\nd -halo 0.5\n");
    ck_assert(specs[0].is_clear && specs[1].is_clear && !specs[2].is_clear && !specs[3].is_clear);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, wavefront_takes_every_material_key);
    tcase_add_loop_test(tests, textures_are_found, 0, COUNT_OF(MAPS));
    tcase_add_test(tests, a_texture_without_kd_or_with_black_keeps_its_own_colour);
    tcase_add_test(tests, only_map_d_cuts_holes);
    tcase_add_test(tests, a_missing_albedo_map_and_a_misspelt_key_warn);
    tcase_add_test(tests, outerra_json_is_told_by_its_content);
    tcase_add_loop_test(tests, errors_give_the_line_and_the_cause, 0, COUNT_OF(BAD));
    tcase_add_test(tests, only_partial_opacity_is_clear);
}
