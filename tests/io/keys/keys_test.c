#include "io/keys/keys.h"

#include "io/keys/defaults.h"
#include "io/os/output_file.h"
#include "io/text/text.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const TYPE_NAMES[] = {
    [VALUE_SWITCH] = "`true`, `false`",
    [VALUE_CHOICE] = "",
    [VALUE_INTEGER] = "",
    [VALUE_SEED] = "whole number",
    [VALUE_NUMBER] = "",
    [VALUE_INTERIOR] = "`air`",
    [VALUE_NUMBER_OR_AUTO] = "`auto`",
    [VALUE_SIDES] = "1 or 2 numbers",
    [VALUE_INTERVAL] = "2 numbers",
    [VALUE_VECTOR] = "x y z",
    [VALUE_TRIPLE] = "1 or 3 numbers",
    [VALUE_RATIOS] = "4 numbers",
    [VALUE_ANGLES] = "roll pitch yaw",
    [VALUE_QUATERNION] = "x y z w",
    [VALUE_AFFINE] = "16 numbers",
    [VALUE_POSE] = "16 numbers",
    [VALUE_MATRIX] = "16 numbers",
    [VALUE_TIME] = "time",
    [VALUE_SOURCE_TEMPERATURE] = "",
    [VALUE_SOURCE_FLOW] = "",
    [VALUE_SPOTS] = "x y z radius, ...",
    [VALUE_NAME] = "name",
    [VALUE_SIGNATURE] = "",
    [VALUE_TEMPLATE] = "template",
    [VALUE_PRESET] = "`boson640`, `boson320`, `lepton3`, `tau2`, `none`",
    [VALUE_CALIBRATION] = ".yaml file",
    [VALUE_IMAGE] = "image file",
    [VALUE_MODEL] = "model",
    [VALUE_MATERIALS] = ".mtl file",
    [VALUE_WEATHER] = ".epw or .csv file",
    [VALUE_INSTANCES] = ".csv file",
    [VALUE_PATH] = ".csv file",
    [VALUE_TARGET] = "x y z, or name",
    [VALUE_HEIGHT_MAP] = "GeoTIFF or image file",
    [VALUE_POINTS] = "x y, x y, ...",
    [VALUE_NODATA] = "number",
    [VALUE_COVER] = "image file",
    [VALUE_FOREST] = "grey image file",
    [VALUE_TREES] = "model",
    [VALUE_FORMAT] = "1",
    [VALUE_BASE] = "scene file",
};

static void print_row(FILE *out, const Key *key)
{
    const char *type = TYPE_NAMES[key->type];
    fprintf(out, "| `%s%s` | %s", key->name, key->source_stride ? ".N" : "", type);
    for (const char *const *choice = key->choices; choice && *choice; choice++)
        fprintf(out, "%s`%s`", choice == key->choices && !*type ? "" : ", ", *choice);
    if (key->range.low < key->range.high && key->range.low > -MAX_LENGTH)
        fprintf(out, "%s%.8g to %.8g", *type ? ", " : "", key->range.low, key->range.high);
    fprintf(out, " | %s | %s |\n", key->default_text ? key->default_text : "", key->description);
}

// Rewrites the table under each "<!-- keys: SECTION -->". With BOLO_UPDATE_DOCS set, saves the result.
START_TEST(the_manual_lists_the_table)
{
    Report report = {0};
    char *page = text_read("docs/scenes.md", &report), *wanted = NULL;
    ASSERT_OK(page, report);
    size_t size = 0, table_count = 0, section_count = 0;
    FILE *out = open_memstream(&wanted, &size);
    const char *rest = page;
    for (const char *mark = strstr(rest, "<!-- keys: "); mark; mark = strstr(rest, "<!-- keys: "), table_count++) {
        char name[32];
        ck_assert_int_eq(sscanf(mark, "<!-- keys: %31s", name), 1);
        const Section *section = section_find(name, &report);
        ASSERT_OK(section, report);
        fprintf(out, "%.*s<!-- keys: %s -->\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
                (int)(mark - rest), rest, name);
        for (size_t i = 0; i < section->key_count; i++)
            print_row(out, &section->keys[i]);
        rest = strstr(mark, "\n\n");
        ck_assert_ptr_nonnull(rest++);
    }
    fputs(rest, out);
    fclose(out);
    for (const Section *section = SECTIONS; section->name; section++)
        section_count += section->target != TARGET_CLASS;
    ck_assert_uint_eq(table_count, section_count);
    if (getenv("BOLO_UPDATE_DOCS"))
        ASSERT_OK(output_save("docs/scenes.md", wanted, size, &report), report);
    else
        ck_assert_msg(strcmp(page, wanted) == 0, "docs/scenes.md is out of date: rerun with BOLO_UPDATE_DOCS=1");
    free(wanted);
    memory_free(page);
}

static void set_defaults(const char *section_name, void *target)
{
    Report report = {0};
    const Section *section = section_find(section_name, &report);
    for (const Key *key = section->keys; key < section->keys + section->key_count; key++)
        if (key->default_text)
            ASSERT_OK(key_set((KeyUse){section, key, 0}, target, key->default_text, &(KeyContext){0}, &report), report);
}

START_TEST(the_defaults_are_valid_and_are_those_in_force)
{
    Settings settings = settings_defaults();
    for (const Section *section = SECTIONS; section->name; section++)
        if (section->target == TARGET_SETTINGS)
            set_defaults(section->name, &settings);
    ck_assert(settings.camera.aim == AIM_LOOK_AT && settings.camera.lens == LENS_FOV);
    ck_assert(settings.camera.position.y == -10 && settings.camera.height == 512 && settings.sensor.autogain);

    Report report = {0};
    Assets *assets = assets_create(&report);
    ASSERT_OK(defaults_read_builtin(assets, &report), report);
    ck_assert_mem_eq(&assets->thermal, &settings.thermal, sizeof settings.thermal);
    assets_destroy(assets);

    MaterialSpec material = {0};
    Finish finish = DEFAULT_FINISH;
    set_defaults("material", &material);
    ck_assert(material.finish.surface == finish.surface && material.finish.temperature == finish.temperature);
    ck_assert_double_eq(material.finish.sun_lag, finish.sun_lag);
    ck_assert_double_eq(material.finish.max_temperature_black, finish.max_temperature_black);
    ck_assert_double_eq(material.finish.max_temperature_white, finish.max_temperature_white);

    ObjectSpec object = {0}, in_force = object_spec_defaults();
    set_defaults("object", &object);
    ck_assert(object.forward == in_force.forward && object.on_ground == in_force.on_ground);
    ck_assert(object.visible == in_force.visible && object.external_heating == in_force.external_heating);
    ck_assert_double_eq(object.scale.z, in_force.scale.z);

    TerrainSpec terrain = {0}, level = terrain_spec_defaults();
    set_defaults("terrain", &terrain);
    ck_assert(terrain.origin == level.origin && terrain.cover == level.cover && terrain.trees == level.trees);
    ck_assert(terrain.size[1] == level.size[1] && terrain.seed == level.seed && terrain.relief == level.relief);
    ck_assert(terrain.height_range[1] == level.height_range[1]);
    ck_assert(terrain.water_level == level.water_level && terrain.trees_per_hectare == level.trees_per_hectare);
    ck_assert(terrain.tree_scale == level.tree_scale && terrain.forest == level.forest);
    ck_assert_double_eq(terrain.tufts_per_square_metre, level.tufts_per_square_metre);

    RoadSpec road = {0};
    set_defaults("road", &road);
    ck_assert_double_eq(road.width, DEFAULT_ROAD_WIDTH);
}

// Whether a layer that gives this key alone changes its member in the layer below.
static bool reaches_below(const Section *section, const Key *key)
{
    union {
        ObjectSpec object;
        MaterialSpec material;
        char bytes[sizeof(ObjectSpec) + sizeof(MaterialSpec)];
    } layer = {.bytes = {0}}, below = layer;
    layer.bytes[key->offset] = 1;
    if (section->target == TARGET_OBJECT) {
        layer.object.given = key->fields;
        object_spec_apply(&below.object, &layer.object);
    } else {
        layer.material.given = key->fields;
        material_spec_apply(&below.material, &layer.material);
    }
    return below.bytes[key->offset] == 1;
}

START_TEST(every_key_of_a_layer_has_a_field_that_carries_it)
{
    for (const Section *section = SECTIONS; section->name; section++) {
        if (section->target != TARGET_OBJECT && section->target != TARGET_MATERIAL)
            continue;
        for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
            bool is_plain = key->type <= VALUE_QUATERNION; // the others may hold pointers
            ck_assert_msg(key->fields && (!is_plain || reaches_below(section, key)), "%s.%s", section->name, key->name);
        }
    }
}

START_TEST(every_key_refuses_nan_and_nothing_and_names_itself)
{
    Report report = {0};
    KeyContext context = {.assets = assets_create(&report)};
    const char *bad[] = {"", "nan", "1 inf 1", "1e300"};
    for (const Section *section = SECTIONS; section->name; section++) {
        for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
            for (size_t i = 0; i < (key->type == VALUE_NAME ? 1 : COUNT_OF(bad)); i++) {
                union {
                    Settings settings;
                    MaterialSpec material;
                    ObjectSpec object;
                    TerrainSpec terrain;
                    RoadSpec road;
                } target = {0};
                ck_assert_msg(!key_set((KeyUse){section, key, 0}, &target, bad[i], &context, &report), "%s", key->name);
                ASSERT_CONTAINS(report.message, key->name);
            }
        }
    }
    assets_destroy(context.assets);
}

START_TEST(paths_split_around_dots_in_names)
{
    Report report = {0};
    KeyUse use;
    const char *name;
    char dotted[] = "Object my.truck.001.Heat_Flow.3", pattern[] = "material TRUCK/paint.001.thermal";
    ASSERT_OK(key_parse_path(dotted, &use, &name, &report), report);
    ck_assert_str_eq(name, "my.truck.001");
    KeyName key = key_name(use);
    ck_assert_str_eq(key.text, "heat_flow.3");
    ASSERT_OK(key_parse_path(pattern, &use, &name, &report), report);
    ck_assert_str_eq(name, "TRUCK/paint.001");
}

START_TEST(a_failed_setter_changes_nothing)
{
    Report report = {0};
    MaterialSpec spec = {0};
    ThermalConstants thermal = {.view_falloff = 0.5};
    ck_assert(!material_set_key(&spec, "Kd", "1", NULL, "", &report));
    ck_assert(!material_set_key(&spec, "heat_ratio", "1 1 1 -1", NULL, "", &report));
    ck_assert(spec.given == 0 && spec.heat_ratio[0] == 0);
    ck_assert(!thermal_set_key(&thermal, "view_falloff", "2", &report));
    ck_assert_double_eq(thermal.view_falloff, 0.5);
    ck_assert(material_set_key(&spec, "SUN_LAG", "1", NULL, "", &report) && spec.given);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_manual_lists_the_table);
    tcase_add_test(tests, the_defaults_are_valid_and_are_those_in_force);
    tcase_add_test(tests, every_key_of_a_layer_has_a_field_that_carries_it);
    tcase_add_test(tests, every_key_refuses_nan_and_nothing_and_names_itself);
    tcase_add_test(tests, paths_split_around_dots_in_names);
    tcase_add_test(tests, a_failed_setter_changes_nothing);
}
