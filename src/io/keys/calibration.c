#include "io/keys/calibration.h"

#include "base/limits.h"
#include "io/text/text.h"
#include "scene/camera_pose.h"

#include <stdio.h>
#include <string.h>
#include <yaml.h>

typedef struct Reader {
    const char *path;
    yaml_document_t document;
    const yaml_node_t *camera; // the mapping that describes it
    const char *name;          // of that mapping, or "" for the whole document
    Settings *settings;
    KeyTrail *trail;
} Reader;

// A member of the camera's mapping.
typedef struct Element {
    const char *name;
    const yaml_node_t *node; // NULL if it is missing
} Element;

// ---- YAML -----------------------------------------------------------------------------------------------------------

static bool refuse_syntax(const char *path, const yaml_parser_t *parser, Report *report)
{
    if (!parser->problem)
        return FAIL_MEMORY(report);
    return FAIL(report, BOLO_ERROR_INPUT, "%s:%zu: this is not YAML: %s", path, parser->problem_mark.line + 1,
                parser->problem);
}

// libyaml takes time with the square of the depth.
static bool check_nesting(const char *path, yaml_parser_t *parser, Report *report)
{
    for (int depth = 0; depth <= LIMIT_NESTING;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return refuse_syntax(path, parser, report);
        const yaml_event_type_t type = event.type;
        yaml_event_delete(&event);
        if (type == YAML_DOCUMENT_END_EVENT || type == YAML_STREAM_END_EVENT)
            return true;
        depth += (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) -
                 (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
    }
    return FAIL(report, BOLO_ERROR_LIMIT, "%s:%zu: nested past the limit of %d deep", path, parser->mark.line + 1,
                LIMIT_NESTING);
}

// With a document, loads the first; without, checks it.
static bool parse(const char *path, const char *text, yaml_document_t *document, Report *report)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FAIL_MEMORY(report);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)text, strlen(text));
    const bool ok = document ? yaml_parser_load(&parser, document) || refuse_syntax(path, &parser, report)
                             : check_nesting(path, &parser, report);
    yaml_parser_delete(&parser);
    return ok;
}

static const yaml_node_t *node_at(const Reader *reader, int index)
{
    return reader->document.nodes.start + index - 1;
}

static const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "[...]";
}

static const yaml_node_t *member_of(const Reader *reader, const yaml_node_t *mapping, const char *name)
{
    if (!mapping || mapping->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start; pair < mapping->data.mapping.pairs.top;
         pair++)
        if (text_equal_fold(text_of(node_at(reader, pair->key)), name))
            return node_at(reader, pair->value);
    return NULL;
}

// The first that is there of some names, up to a NULL. A matrix stands for its `data`.
static Element find_element(const Reader *reader, const char *const *names)
{
    for (const char *const *name = names; *name; name++) {
        const yaml_node_t *node = member_of(reader, reader->camera, *name), *data = member_of(reader, node, "data");
        if (node)
            return (Element){*name, data ? data : node};
    }
    return (Element){names[0], NULL};
}

#define FIND(reader, ...) find_element(reader, (const char *const[]){__VA_ARGS__, NULL})

static size_t length_of(Element list)
{
    const yaml_node_t *node = list.node;
    return node && node->type == YAML_SEQUENCE_NODE
               ? (size_t)(node->data.sequence.items.top - node->data.sequence.items.start)
               : 0;
}

static Element item_of(const Reader *reader, Element list, size_t index)
{
    return (Element){list.name, node_at(reader, list.node->data.sequence.items.start[index])};
}

// For `return blame(...)`, after a message was left.
static bool blame(const Reader *reader, Element element, Report *report)
{
    return FAIL_AT(report, "%s:%zu: %s: ", reader->path,
                   (element.node ? element.node : reader->camera)->start_mark.line + 1, element.name);
}

static bool check_length(const Reader *reader, Element list, size_t length, Report *report)
{
    return length_of(list) == length || FAIL(report, BOLO_ERROR_INPUT, "must be a list of %zu numbers", length) ||
           blame(reader, list, report);
}

// ---- Keys -----------------------------------------------------------------------------------------------------------

static bool set_text(const Reader *reader, const char *section, const char *key, const char *text, Report *report)
{
    KeyUse use = {0};
    return key_find(section_find(section, report), key, &use, report) &&
           key_set(use, reader->settings, text, &(KeyContext){.trail = reader->trail}, report);
}

static bool set_key(const Reader *reader, const char *section, const char *key, Element element, Report *report)
{
    return set_text(reader, section, key, element.node ? text_of(element.node) : "", report) ||
           blame(reader, element, report);
}

// Each item sets the key in its place. One that has none must be 0, or else the lens is another than Bolo's.
static bool set_items(const Reader *reader, const char *section, const char *const *keys, size_t key_count,
                      Element list, Report *report)
{
    for (size_t i = 0; i < length_of(list); i++) {
        const Element item = item_of(reader, list, i);
        double number;
        if (i < key_count && keys[i]) {
            if (*keys[i] && !set_key(reader, section, keys[i], item, report))
                return false;
        } else if (!text_to_number(text_of(item.node), &number) || number != 0) {
            return FAIL(report, BOLO_ERROR_UNSUPPORTED, "item %zu must be 0, since Bolo has no skew, prism or tilt",
                        i + 1) ||
                   blame(reader, item, report);
        }
    }
    return true;
}

static bool read_size(const Reader *reader, Report *report)
{
    static const char *const KEYS[] = {"width", "height"};
    const Element both = FIND(reader, "resolution");
    if (both.node)
        return check_length(reader, both, 2, report) && set_items(reader, "camera", KEYS, 2, both, report);
    return set_key(reader, "camera", "width", FIND(reader, "image_width", "width"), report) &&
           set_key(reader, "camera", "height", FIND(reader, "image_height", "height"), report);
}

static Element find_intrinsics(const Reader *reader)
{
    return FIND(reader, "camera_matrix", "k", "intrinsics");
}

static bool read_intrinsics(const Reader *reader, Report *report)
{
    static const char *const LISTED[] = {"fx", "fy", "cx", "cy"};
    static const char *const MATRIX[] = {"fx", NULL, "cx", NULL, "fy", "cy", NULL, NULL, ""};
    const Element model = FIND(reader, "camera_model"), list = find_intrinsics(reader);
    if (model.node && !text_equal_fold(text_of(model.node), "pinhole"))
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "Bolo has pinhole, and not '%.200s'", text_of(model.node)) ||
               blame(reader, model, report);
    const bool is_listed = strcmp(list.name, "intrinsics") == 0;
    const size_t length = is_listed ? COUNT_OF(LISTED) : COUNT_OF(MATRIX);
    return check_length(reader, list, length, report) &&
           set_items(reader, "sensor", is_listed ? LISTED : MATRIX, length, list, report);
}

static bool read_distortion(const Reader *reader, Report *report)
{
    enum { FIRST_FISHEYE = 6 };
    static const char *const MODELS[] = {
        "",     "none",    "plumb_bob", "rational_polynomial", "radtan", "radial-tangential", "equidistant",
        "equi", "fisheye", NULL};
    static const char *const PINHOLE[] = {"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"}, *const FISHEYE[] = {
                                                                                               "k1", "k2", "k3", "k4"};
    const Element model = FIND(reader, "distortion_model"),
                  list = FIND(reader, "distortion_coefficients", "distortion_coeffs", "d");
    const int index = model.node ? text_find_name(MODELS, text_of(model.node)) : 0;
    if (index < 0)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED,
                    "Bolo has plumb_bob, radtan, rational_polynomial and equidistant, and not '%.200s'",
                    text_of(model.node)) ||
               blame(reader, model, report);
    // Kalibr and ROS write an empty list for no distortion.
    if (list.node ? list.node->type != YAML_SEQUENCE_NODE : index > 1)
        return FAIL(report, BOLO_ERROR_INPUT, "must be a list of numbers") || blame(reader, list, report);
    const yaml_node_t *opencv_flag = FIND(reader, "fisheye_model").node;
    const bool is_fisheye = index >= FIRST_FISHEYE || (opencv_flag && strcmp(text_of(opencv_flag), "1") == 0);
    bool ok = set_text(reader, "sensor", "fisheye", is_fisheye ? "true" : "false", report);
    for (size_t i = 0; ok && i < COUNT_OF(PINHOLE); i++)
        ok = set_text(reader, "sensor", PINHOLE[i], "0", report);
    return ok && (is_fisheye ? set_items(reader, "sensor", FISHEYE, COUNT_OF(FISHEYE), list, report)
                             : set_items(reader, "sensor", PINHOLE, COUNT_OF(PINHOLE), list, report));
}

static bool read_lens(const Reader *reader, Report *report)
{
    return read_size(reader, report) && read_intrinsics(reader, report) && read_distortion(reader, report);
}

// ---- Poses ----------------------------------------------------------------------------------------------------------

static bool read_numbers(const Reader *reader, Element list, size_t count, double *numbers, Report *report)
{
    if (!check_length(reader, list, count, report))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Element item = item_of(reader, list, i);
        if (!value_read_numbers(text_of(item.node), 1, false, LENGTH_RANGE, numbers + i, report))
            return blame(reader, item, report);
    }
    return true;
}

// Four rows of four, or all sixteen in one list.
static bool read_transform(const Reader *reader, Element matrix, Affine *transform, Report *report)
{
    const double ROUNDING = 0.02; // of a rotation that was typed with two decimals
    double m[16];
    const bool has_rows = length_of(matrix) == 4;
    for (size_t row = 0; row < (has_rows ? 4 : 1); row++)
        if (!read_numbers(reader, has_rows ? item_of(reader, matrix, row) : matrix, has_rows ? 4 : 16, m + 4 * row,
                          report))
            return false;
    *transform = (Affine){{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[3], m[7], m[11]}};
    const Vec3 *row = transform->linear.row;
    bool is_rigid = m[12] == 0 && m[13] == 0 && m[14] == 0 && m[15] == 1;
    for (int i = 0; i < 3; i++)
        is_rigid &= fabs(vec3_length(row[i]) - 1) < ROUNDING &&
                    vec3_length(vec3_sub(row[i], vec3_cross(row[(i + 1) % 3], row[(i + 2) % 3]))) < ROUNDING;
    return is_rigid ||
           FAIL(report, BOLO_ERROR_INPUT, "must be a rotation and a translation, with a last row of 0 0 0 1") ||
           blame(reader, matrix, report);
}

// From the camera's optical axes to those of Kalibr's cam0, by way of each camera between.
static bool follow_chain(Reader reader, const char *name, Affine *to_first, Report *report)
{
    double number;
    if (strncmp(name, "cam", 3) != 0 || !text_to_number(name + 3, &number) || !(number >= 0 && number < LIMIT_CAMERAS))
        return FAIL(report, BOLO_ERROR_INPUT, "%s has no pose: neither T_cam_imu nor T_BS, nor a chain from cam0",
                    reader.path);
    *to_first = (Affine){.linear = MAT3_IDENTITY};
    for (int link = (int)number; link > 0; link--) {
        char key[16];
        snprintf(key, sizeof key, "cam%d", link);
        reader.camera = member_of(&reader, yaml_document_get_root_node(&reader.document), key);
        if (!reader.camera)
            return FAIL(report, BOLO_ERROR_INPUT, "%s: the chain to %s lacks %s", reader.path, name, key);
        Affine from_previous;
        if (!read_transform(&reader, FIND(&reader, "T_cn_cnm1"), &from_previous, report))
            return false;
        const Affine to_previous = affine_inverse(&from_previous);
        *to_first = affine_mul(&to_previous, to_first);
    }
    return true;
}

// From the camera's optical axes to the IMU's; or without one, to the first camera's with x forward.
static bool find_pose(const Reader *reader, Affine *pose, Report *report)
{
    const Element matrix = FIND(reader, "T_cam_imu", "T_BS", "T_imu_cam");
    Affine given;
    if (!(matrix.node ? read_transform(reader, matrix, &given, report)
                      : follow_chain(*reader, reader->name, &given, report)))
        return false;
    *pose = !matrix.node ? affine_mul(&(Affine){.linear = mat3_transpose(&BODY_TO_OPTICAL)}, &given)
            : strcmp(matrix.name, "T_cam_imu") == 0 ? affine_inverse(&given)
                                                    : given;
    return true;
}

static bool set_numbers(const Reader *reader, const char *key, const double *numbers, size_t count, Report *report)
{
    char *text = text_from_numbers(numbers, count, report);
    const bool ok = text && set_text(reader, "camera", key, text, report);
    memory_free(text);
    return ok || FAIL_AT(report, "%s: ", reader->path);
}

static bool read_pose(const Reader *reader, Report *report)
{
    Affine pose;
    if (!find_pose(reader, &pose, report))
        return false;
    const Mat3 rotation = mat3_mul(&pose.linear, &BODY_TO_OPTICAL);
    double quaternion[4];
    mat3_to_quaternion(&rotation, quaternion);
    return set_numbers(reader, "position", (double[]){pose.offset.x, pose.offset.y, pose.offset.z}, 3, report) &&
           set_numbers(reader, "quaternion", quaternion, 4, report);
}

// ---- The file -------------------------------------------------------------------------------------------------------

// The whole document, or else one of its members.
static bool choose_camera(Reader *reader, const char *name, Report *report)
{
    const yaml_node_t *root = reader->camera = yaml_document_get_root_node(&reader->document), *chosen = NULL;
    if (!name && find_intrinsics(reader).node)
        return true;
    Suggestion cameras = {.wrong = name ? name : ""};
    const bool is_mapping = root && root->type == YAML_MAPPING_NODE;
    for (const yaml_node_pair_t *pair = is_mapping ? root->data.mapping.pairs.start : NULL;
         is_mapping && pair < root->data.mapping.pairs.top; pair++) {
        const char *key = text_of(node_at(reader, pair->key));
        reader->camera = node_at(reader, pair->value);
        if (!find_intrinsics(reader).node)
            continue;
        suggestion_offer(&cameras, key);
        if (!name || strcmp(key, name) == 0) {
            chosen = reader->camera;
            reader->name = key;
        }
    }
    reader->camera = chosen;
    if (name && !chosen)
        return FAIL(report, BOLO_ERROR_INPUT, "%s has no camera '%.200s'%s", reader->path, name,
                    suggestion_hint(&cameras));
    if (!chosen)
        return FAIL(report, BOLO_ERROR_INPUT, "%s is no calibration: it has neither camera_matrix, K nor intrinsics",
                    reader->path);
    return name || cameras.count == 1 ||
           FAIL(report, BOLO_ERROR_INPUT, "%s has the cameras %s; put # and one of them after its name", reader->path,
                cameras.list);
}

bool calibration_read(const char *path, const char *camera, CalibrationPart part, Settings *settings, KeyTrail *trail,
                      Report *report)
{
    char *text = text_read(path, report);
    if (!text)
        return false;
    if (strncmp(text, "%YAML:", strlen("%YAML:")) == 0) // OpenCV's first line, which is not YAML
        *text = '#';
    Reader reader = {path, .name = "", .settings = settings, .trail = trail};
    bool ok = parse(path, text, NULL, report) && parse(path, text, &reader.document, report);
    memory_free(text);
    if (!ok)
        return false;
    ok = choose_camera(&reader, camera, report) && (part == CALIBRATED_POSE ? read_pose : read_lens)(&reader, report);
    yaml_document_delete(&reader.document);
    return ok;
}
