// A renderer that drew a frame after every change must agree with a fresh one that was given the changes alone.
#include "base/hash.h"
#include "io/keys/keys.h"
#include "support/geotiff.h"
#include "support/support.h"

#include <stdio.h>

enum { RUNS = 8, TERRAIN_RUNS = 2, STEPS = 40 };

typedef struct Change {
    char key[96], value[256]; // without a key, one of the object calls
    int call;
    bolo_id id;
    bolo_pose pose;
} Change;

static size_t random_below(size_t count)
{
    return (size_t)(random_bits() % count);
}

#define PICK(...) ((const char *[]){__VA_ARGS__})[random_below(COUNT_OF(((const char *[]){__VA_ARGS__})))]

// Mostly modest, so that the objects stay in view, but now and then at an end of the key's range.
static double random_number(const Key *key)
{
    if (random_below(16) == 0)
        return random_below(2) ? key->range.low : key->range.high;
    double most = key->range.high == MAX_LENGTH ? 3 : min_double(key->range.high, 80);
    return random_between(max_double(key->range.low, -most), most);
}

static const char *random_word(const Key *key)
{
    size_t count = 0;
    while (key->choices && key->choices[count])
        count++;
    switch (key->type) {
    case VALUE_SWITCH:
        return PICK("on", "off");
    case VALUE_CHOICE:
        return count ? key->choices[random_below(count)] : NULL;
    case VALUE_INTEGER:
    case VALUE_SEED:
    case VALUE_FORMAT:
        return PICK("1", "4", "37", "70");
    case VALUE_RATIOS:
    case VALUE_QUATERNION:
        return PICK("0 0 0 1", "0.1 0 0.2 1");
    case VALUE_ANGLES:
        return PICK("0 10 90", "20 5 80");
    case VALUE_AFFINE:
    case VALUE_POSE:
        return "1 0 0 0  0 0 -1 0  0 1 0 0  0 0 -5 1";
    case VALUE_MATRIX:
        return "2 0 0 0  0 2 0 0  0 0 -1.002 -1  0 0 -0.2 0";
    case VALUE_TIME:
        return PICK("2024-06-21T09:00Z", "2024-12-21T23:00Z");
    case VALUE_SPOTS:
        return PICK("none", "0 -0.5 0 0.6", "0 0 0 2, 1 0 0 1");
    case VALUE_NAME:
        return PICK("none", "a", "b");
    case VALUE_SIGNATURE:
        return PICK("none", "vehicle", "person", "animal", "building");
    case VALUE_TEMPLATE:
        return PICK("none", "glass", "rubber");
    case VALUE_CALIBRATION:
        return "lens.yaml";
    case VALUE_PRESET:
        return PICK("none", "lepton3");
    case VALUE_IMAGE:
        return PICK("none", "noise");
    case VALUE_MODEL:
        return PICK("box", "sphere", "cylinder");
    case VALUE_MATERIALS:
        return PICK("none", "more.mtl");
    case VALUE_INSTANCES:
        return PICK("none", "rows.csv");
    case VALUE_PATH:
        return PICK("none", "way.csv");
    case VALUE_TARGET:
        return PICK("a", "0 0 0", "1 2 -1");
    case VALUE_NUMBER_OR_AUTO:
        return PICK("auto", "0", "12");
    case VALUE_WEATHER: // a file would leave most of the other sun keys nothing to render
        return "none";
    case VALUE_SIDES:
        return PICK("30", "60 20");
    case VALUE_INTERVAL:
        return key->range.low > 0 ? PICK("8 14", "3 5") : PICK("-3 0", "0 -1");
    case VALUE_HEIGHT_MAP:
        return PICK("none", "noise", "dem.tif");
    case VALUE_POINTS:
        return PICK("none", "-9 -2, 9 3", "0 -9, 1 0, -4 8");
    case VALUE_NODATA:
        return PICK("none", "-2");
    case VALUE_COVER:
        return PICK("dirt", "grass", "mixed", "noise");
    case VALUE_FOREST:
        return PICK("0", "0.8", "noise");
    case VALUE_TREES:
        return PICK("none", "conifer", "mixed", "sphere");
    default:
        return NULL;
    }
}

static Change key_change(const Section *section, const Key *key)
{
    Change change = {0};
    const char *name = section_takes_name(section) ? PICK(" a", " b") : "";
    KeyUse use = {section, key, (int)random_below(BOLO_HEAT_SOURCES)};
    snprintf(change.key, sizeof change.key, "%s%s.%s", section->name, name, key_name(use).text);
    const char *word = random_word(key);
    int length = snprintf(change.value, sizeof change.value, "%s", word ? word : "");
    for (int count = key->type == VALUE_VECTOR || key->type == VALUE_TRIPLE ? 3 : 1; !word && count > 0; count--)
        length += snprintf(change.value + length, sizeof change.value - (size_t)length, " %.17g", random_number(key));
    return change;
}

static Change call_change(void)
{
    Change change = {.call = (int)random_below(6), .id = (bolo_id)(1 + random_below(5)), .pose.quaternion[3] = 1};
    for (int k = 0; k < 3; k++)
        change.pose.position[k] = change.pose.quaternion[k] = random_between(-2, 2);
    return change;
}

static bolo_status apply(bolo_renderer *renderer, const Change *change)
{
    bolo_object_def def = bolo_default_object_def();
    def.model = "box";
    def.class_name = "a";
    def.poses = &change->pose;
    double number = change->pose.position[0];
    if (change->key[0])
        return bolo_set(renderer, change->key, change->value);
    switch (change->call) {
    case 0:
        return bolo_add_objects(renderer, &def, NULL);
    case 1:
        return bolo_remove_objects(renderer, &change->id, 1);
    case 2:
        return bolo_show_objects(renderer, &change->id, 1, number > 0);
    case 3:
        return bolo_move_objects(renderer, &change->id, 1, &change->pose);
    case 4:
        return bolo_set_heat_flow(renderer, change->id, 1, 200 * number);
    default:
        return bolo_enable_external_heating(renderer, change->id, number > 0);
    }
}

static bolo_renderer *start(void)
{
    static const uint8_t PIXELS[] = {255, 0, 9, 255, 0, 200, 80, 0, 30, 60, 250, 255, 120, 120, 0, 90};
    bolo_image_def image = bolo_default_image_def();
    image.width = image.height = 2;
    image.channels = 4;
    image.pixels = PIXELS;
    bolo_renderer *renderer = bolo_create();
    ck_assert_msg(!bolo_set_threads(renderer, 1) && !bolo_add_image(renderer, "noise", &image) &&
                      !bolo_load_scene(renderer, scratch_path("s.ini"), NULL, 0),
                  "%s", bolo_error_message(renderer));
    return renderer;
}

// 0 for settings that conflict.
static uint64_t hash_next_frame(bolo_renderer *renderer)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.depth = def.ids = true;
    const bolo_frame *frame;
    if (bolo_render(renderer, &def, &frame))
        return 0;
    size_t pixels = (size_t)frame->width * (size_t)frame->height, finite = 0;
    for (size_t i = 0; i < pixels; i++)
        finite += isfinite(frame->temperature[i]) != 0;
    ck_assert_uint_eq(finite, pixels);
    uint64_t hash = hash_bytes(bolo_hash_frame(frame), frame->ids, pixels * sizeof *frame->ids);
    return hash_bytes(hash, frame->depth, pixels * sizeof *frame->depth);
}

static bool is_landscape(const Section *section)
{
    return section->target == TARGET_TERRAIN || section->target == TARGET_ROAD;
}

// Goes round the whole table but the landscape's keys, with a stride that mixes the sections.
static Change next_change(size_t *turn)
{
    if (random_below(5) == 0)
        return call_change();
    size_t index = 101 * (*turn)++;
    const Section *section = SECTIONS;
    while (is_landscape(section) || index >= section->key_count) {
        index -= is_landscape(section) ? 0 : section->key_count;
        section = section[1].name ? section + 1 : SECTIONS;
    }
    return key_change(section, &section->keys[index]);
}

// Starts by giving the scene a small wood, which is quick to build. Then every other change is to the landscape.
static Change next_outdoor_change(int step, size_t *turn)
{
    static const Change FIRST[] = {{.key = "terrain.size", .value = "30"},
                                   {.key = "terrain.trees", .value = "sphere"},
                                   {.key = "terrain.forest", .value = "0.5"},
                                   {.key = "road a.points", .value = "-9 0, 9 1"}};
    if (step < (int)COUNT_OF(FIRST))
        return FIRST[step];
    if (step % 2)
        return next_change(turn);
    const Section *section = section_find(PICK("terrain", "terrain", "terrain", "road"), NULL);
    return key_change(section, &section->keys[random_below(section->key_count)]);
}

static void write_scene(const char *more)
{
    scratch_text("rows.csv", "x,y,z\n0,0,0\n1,1,1\n-1,0,1\n");
    scratch_text("lens.yaml", "resolution: [40, 30]\nintrinsics: [20, 21, 19, 15]\ndistortion_model: equi\nD: [0.1]\n");
    scratch_text("way.csv", "time,x,y,internal_temperature.1\n-1,-2,-4,20\n1,1,1,90\n");
    scratch_text("day.csv", "time,air_temperature,global_horizontal\n2024-06-21T00:00Z,11,0\n2024-06-21T06:00Z,12,140\n"
                            "2024-06-21T12:00Z,25,700\n2024-06-21T18:00Z,19,90\n");
    scratch_text("more.mtl", "newmtl a\nKd 1 1 1\n");
    scratch_geotiff("dem.tif", &(Geotiff){3, 2, (double[]){-1, -2, 0, -3, -1, -2}, .scale = {10, 15}});
    char text[1024];
    snprintf(text, sizeof text,
             "[camera]\nwidth = 48\nheight = 40\nposition = 0 -6 1\n[material *]\nmask_thermal = glass\n"
             "[object a]\nmodel = box\nclass = a\non_ground = tilt\nheat_flow.0 = 300\n"
             "[object b]\nmodel = sphere\nposition = 1 0 0\ninternal_temperature.1 = 60\n%s",
             more);
    scratch_text("s.ini", text);
}

START_TEST(every_frame_equals_a_fresh_renderers)
{
    write_scene("");
    bool has_terrain = _i;
    size_t turn = 0, changed_frames = 0, runs = has_terrain ? TERRAIN_RUNS : RUNS;
    for (size_t run = 0; run < runs; run++) {
        Change changes[STEPS];
        bolo_renderer *veteran = start();
        uint64_t previous = hash_next_frame(veteran);
        for (int step = 0; step < STEPS; step++) {
            changes[step] = has_terrain ? next_outdoor_change(step, &turn) : next_change(&turn);
            bool refused = apply(veteran, &changes[step]) != BOLO_OK;
            bolo_renderer *fresh = start();
            for (int i = 0; i <= step; i++)
                apply(fresh, &changes[i]);
            uint64_t hash = hash_next_frame(veteran);
            ck_assert_msg(hash == hash_next_frame(fresh) && (!refused || hash == previous), "after '%s' = %s (call %d)",
                          changes[step].key, changes[step].value, changes[step].call);
            changed_frames += hash != previous;
            previous = hash;
            bolo_destroy(fresh);
        }
        bolo_destroy(veteran);
    }
    ck_assert_uint_gt(changed_frames, runs * STEPS / 8);
}

#define PHYSICAL "[environment]\nmodel = physical\ntime = 2024-06-21T12:00Z\nlongitude = 0\n"
#define WOOD "[terrain]\nsize = 30\ntrees = sphere\nforest = 0.5\n[road a]\npoints = -9 0, 9 1\n"

// Sections whose keys count only beside others, which the random changes seldom bring together.
static const char *const DEPENDENT[][2] = {
    {"environment", PHYSICAL},
    {"material", PHYSICAL},
    {"sensor", "[sensor]\nblur = 0.5\nnetd = 0.1\ngain = plateau\nscientific_mode = true\n"},
    {"terrain", WOOD},
    {"road", WOOD},
};

static Change make_accepted_change(bolo_renderer *renderer, const Section *section, const Key *key)
{
    for (int tries = 0;; tries++) {
        Change change = key_change(section, key);
        if (key->type == VALUE_WEATHER)
            snprintf(change.value, sizeof change.value, "day.csv");
        if (apply(renderer, &change) == BOLO_OK)
            return change;
        ck_assert_msg(tries < 30, "%s", bolo_error_message(renderer));
    }
}

START_TEST(each_key_changed_where_it_counts_gives_a_fresh_renderers_frame)
{
    write_scene(DEPENDENT[_i][1]);
    const Section *section = section_find(DEPENDENT[_i][0], NULL);
    size_t changed_frames = 0;
    for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
        bolo_renderer *veteran = start(), *fresh = start();
        uint64_t previous = hash_next_frame(veteran);
        Change change = make_accepted_change(veteran, section, key);
        ck_assert(previous != 0 && apply(fresh, &change) == BOLO_OK);
        uint64_t hash = hash_next_frame(veteran);
        ck_assert_msg(hash == hash_next_frame(fresh), "after '%s' = %s", change.key, change.value);
        changed_frames += hash != previous;
        bolo_destroy(veteran);
        bolo_destroy(fresh);
    }
    ck_assert_uint_gt(changed_frames, section->key_count / 5);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_frame_equals_a_fresh_renderers, 0, 2);
    tcase_add_loop_test(tests, each_key_changed_where_it_counts_gives_a_fresh_renderers_frame, 0, COUNT_OF(DEPENDENT));
}
