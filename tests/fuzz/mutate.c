// Mutations that know what numbers and keys look like. The key table feeds them, so a new key is fuzzed at once.
#include "fuzz/fuzz.h"

#include "base/hash.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *const EDGES[] = {
    "0",    "-0",    "1",     "-1",    "2",     "0.5",        "90",         "-90",        "180",    "255",     "256",
    "1e-3", "1e-6",  "1e-9",  "1e-20", "1e-38", "1e-45",      "1e-160",     "1e-308",     "5e-324", "-273.15", "1e3",
    "1e4",  "16384", "65536", "1e6",   "-1e6",  "2147483647", "2147483648", "4294967296", "1e9",    "-1e9",    "1e12",
    "1e19", "3e38",  "-3e38", "1e39",  "1e160", "1e308",      "-1e308",     "nan",        "inf",    "0.999999"};

// Good values of each type, parted by bars. A # stands for a number.
static const char *const SHAPES[] = {
    [VALUE_SWITCH] = "true|false",
    [VALUE_INTERIOR] = "#|air",
    [VALUE_NUMBER_OR_AUTO] = "#|auto",
    [VALUE_SIDES] = "#|# #",
    [VALUE_INTERVAL] = "# #",
    [VALUE_VECTOR] = "# # #|0 0 #|# 0 1",
    [VALUE_TRIPLE] = "#|# # #",
    [VALUE_RATIOS] = "# # # #|0 0 # #",
    [VALUE_ANGLES] = "# # #",
    [VALUE_QUATERNION] = "# # # #",
    [VALUE_AFFINE] = "1 0 0 0 0 0 -1 0 0 1 0 0 # # # 1|# 0 0 0 0 # 0 0 0 0 # 0 0 0 -9 1",
    [VALUE_POSE] = "# 0 0 0 0 # 0 0 0 0 # 0 # # # 1|1 # 0 0 0 1 # 0 # 0 1 0 0 0 0 1",
    [VALUE_MATRIX] = "# 0 0 0 0 # 0 0 # 0 -1 -1 0 0 -# 0|# 0 0 0 0 # 0 0 0 0 -# 0 0 0 -1 1",
    [VALUE_TIME] = "2024-06-21T16:20Z|0001-01-01T00:00+14:00|9999-12-31T23:59:59-12:00",
    [VALUE_SOURCE_TEMPERATURE] = "#|none",
    [VALUE_SPOTS] = "# # # #|0 0 0 #, 0 0 1 #",
    [VALUE_NAME] = "ball|box|shape|0",
    [VALUE_SIGNATURE] = "vehicle|person|animal|building|none",
    [VALUE_TEMPLATE] = "glass|water|grass|asphalt",
    [VALUE_IMAGE] = "bc1.dds|rgba.tga|grey.png|none",
    [VALUE_MODEL] = "box|plane|cylinder|worm.gltf|parts.obj",
    [VALUE_INSTANCES] = "rows.csv",
    [VALUE_PATH] = "drive.csv|flight.csv",
    [VALUE_TARGET] = "# # #|ball",
    [VALUE_HEIGHT_MAP] = "heights.png|heights.tif|grey.png",
    [VALUE_CALIBRATION] = "lens.yaml",
    [VALUE_WEATHER] = "weather.csv",
    [VALUE_POINTS] = "# #, # #|0 0, # 1, 5 #",
    [VALUE_FOREST] = "#|grey.png",
};

// All its members are as a scene file would say them.
typedef struct Setting {
    char heading[64];
    KeyName key;
    char value[512];
} Setting;

static size_t pick(uint64_t *seed, size_t count)
{
    *seed = hash_combine(*seed, 1);
    return *seed % count;
}

static size_t splice(uint8_t *data, size_t size, size_t room, size_t start, size_t end, const char *text)
{
    size_t length = strlen(text), new_size = size - (end - start) + length;
    if (new_size > room)
        return 0;
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)text[i];
    return new_size;
}

size_t mutate_number(uint8_t *data, size_t size, size_t room, uint64_t seed)
{
    size_t start = pick(&seed, size + 1);
    while (start < size && !isdigit(data[start]))
        start++;
    size_t end = start;
    while (start > 0 && (isdigit(data[start - 1]) || data[start - 1] == '.'))
        start--;
    while (end < size && (isdigit(data[end]) || data[end] == '.' || data[end] == 'e'))
        end++;
    return start < end ? splice(data, size, room, start, end, EDGES[pick(&seed, COUNT_OF(EDGES))]) : 0;
}

static void print_number(FILE *text, Range range, uint64_t *seed)
{
    if (range.low < range.high && pick(seed, 2))
        fprintf(text, "%.17g", pick(seed, 2) ? range.low : range.high);
    else
        fputs(EDGES[pick(seed, COUNT_OF(EDGES))], text);
}

static void print_value(FILE *text, const Key *key, uint64_t *seed)
{
    size_t choice_count = 0;
    while (key->choices && key->choices[choice_count])
        choice_count++;
    const char *shape = choice_count                                        ? key->choices[pick(seed, choice_count)]
                        : key->type < COUNT_OF(SHAPES) && SHAPES[key->type] ? SHAPES[key->type]
                                                                            : "#";
    for (const char *bar; (bar = strchr(shape, '|')) && pick(seed, 3);)
        shape = bar + 1;
    for (; *shape && *shape != '|'; shape++) {
        if (*shape == '#')
            print_number(text, key->range, seed);
        else
            fputc(*shape, text);
    }
}

static Setting pick_setting(uint64_t *seed)
{
    static const char *const NAMES[] = {[TARGET_MATERIAL] = " *", [TARGET_CLASS] = " shape", [TARGET_OBJECT] = " ball",
                                        [TARGET_ROAD] = " main",  [TARGET_SETTINGS] = "",    [TARGET_TERRAIN] = ""};
    size_t key_count = 0;
    for (const Section *section = SECTIONS; section->name; section++)
        key_count += section->key_count;
    EXPECT(key_count > 0);
    const Section *section = SECTIONS;
    size_t index = pick(seed, key_count);
    for (; index >= section->key_count; section++)
        index -= section->key_count;
    const Key *key = &section->keys[index];

    Setting setting = {.key = key_name((KeyUse){section, key, key->source_stride ? (int)pick(seed, 2) : 0})};
    snprintf(setting.heading, sizeof setting.heading, "%s%s", section->name, NAMES[section->target]);
    FILE *text = fmemopen(setting.value, sizeof setting.value, "w");
    print_value(text, key, seed);
    fclose(text);
    return setting;
}

size_t add_setting_line(uint8_t *data, size_t size, size_t room, uint64_t seed)
{
    Setting setting = pick_setting(&seed);
    char line[2 * sizeof setting];
    snprintf(line, sizeof line, "\n%s.%s=%s", setting.heading, setting.key.text, setting.value);
    return splice(data, size, room, size, size, line);
}

size_t add_scene_lines(uint8_t *data, size_t size, size_t room, uint64_t seed)
{
    static const char *const DRAWS[] = {"choice", "uniform 0", "uniform -1e9", "normal 1", "normal 0 1 within 0"};
    Setting setting = pick_setting(&seed);
    char lines[2 * sizeof setting];
    if (pick(&seed, 2))
        snprintf(lines, sizeof lines, "\n[%s]\n%s = %s", setting.heading, setting.key.text, setting.value);
    else
        snprintf(lines, sizeof lines, "\n[vary]\n%s.%s = %s %s", setting.heading, setting.key.text,
                 DRAWS[pick(&seed, COUNT_OF(DRAWS))], setting.value);
    return splice(data, size, room, size, size, lines);
}
