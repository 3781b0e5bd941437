// Containers, URIs, materials and extensions.
#include "io/model/model_file.h"
#include "io/os/file.h"
#include "support/gltf.h"
#include "support/rendering.h"

#include <stdio.h>

// One triangle, and all that the tests' files may point to.
static const struct {
    float positions[9], normals[9], uvs[6], second_uvs[6], weights[12];
    uint16_t joints[12];
    float inverse_binds[32];
    uint8_t image[24];
} BUFFER = {
    {0, 0, 0, 1, 0, 0, 0, 1, 0},
    {0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F},
    {0.25F, 0.125F, 1, 0, 0, 1},
    {0.5F, 0.25F, 1, 0, 0, 1},
    {1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 0, 1, 0, 0},
    {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0},
    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
    {[2] = 2, [12] = 1, [14] = 1, [16] = 32, [17] = 8, [18] = 77, 77, 77, 99}, // a TGA file of one pixel
};

// With ' for ". The first %s ends the buffer, the second ends the primitive, and the third gives the rest.
#define TEMPLATE                                                                                                \
    "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'buffers': [{'byteLength': 344%s}]," \
    "'bufferViews': [{'buffer': 0, 'byteLength': 320}, {'buffer': 0, 'byteOffset': 320, 'byteLength': 22}],"    \
    "'accessors': [{'bufferView': 0, 'byteOffset': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"      \
    "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"                   \
    "{'bufferView': 0, 'byteOffset': 72, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"                   \
    "{'bufferView': 0, 'byteOffset': 96, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"                   \
    "{'bufferView': 0, 'byteOffset': 120, 'componentType': 5126, 'count': 3, 'type': 'VEC4'},"                  \
    "{'bufferView': 0, 'byteOffset': 168, 'componentType': 5123, 'count': 3, 'type': 'VEC4'},"                  \
    "{'bufferView': 0, 'byteOffset': 192, 'componentType': 5126, 'count': 2, 'type': 'MAT4'}],"                 \
    "'images': [{'bufferView': 1, 'mimeType': 'image/tga'}, {'uri': 'my%%20paint.tga'}, {'uri': 'gone.png'}],"  \
    "'samplers': [{'wrapS': 33071, 'wrapT': 33648}],"                                                           \
    "'textures': [{'source': 0, 'sampler': 0}, {'source': 1}, {'source': 2}],"                                  \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2, 'TEXCOORD_1': 3,"  \
    "'WEIGHTS_0': 4, 'JOINTS_0': 5}%s}]}], %s}"

#define ONE_NODE "'nodes': [{'mesh': 0}]"

static const char *make_json(const char *buffer, const char *primitive, const char *rest)
{
    static char json[4096];
    int length = snprintf(json, sizeof json, TEMPLATE, buffer, primitive, rest);
    ck_assert_int_lt(length, sizeof json);
    return with_double_quotes(json);
}

// How a file strays from the layout of GLB. Its JSON needs one byte of padding.
typedef struct Slips {
    size_t cut;
    int length_error;
    bool lacks_padding, padding_is_uncounted, pads_with_nul;
    const char *before_json, *last_chunk;
} Slips;

static const char *write_slipped_glb(const char *primitive, const char *rest, Slips slips)
{
    char json[4096];
    uint32_t length =
        (uint32_t)sprintf(json, "%s%s", slips.before_json ? slips.before_json : "", make_json("", primitive, rest));
    while (length % 4 != 3)
        json[length++] = ' ';
    json[length] = slips.pads_with_nul ? '\0' : ' ';
    length += !slips.lacks_padding;
    uint32_t last = slips.last_chunk ? 8 : 0, size = 28 + length + (uint32_t)sizeof BUFFER + last;
    uint32_t header[] = {0x46546c67, 2, size + (uint32_t)slips.length_error, length - slips.padding_is_uncounted,
                         0x4e4f534a};
    uint32_t chunk[] = {sizeof BUFFER, 0x004e4942};
    Bytes file = {0};
    Report report = {0};
    ASSERT_OK(bytes_append(&file, header, sizeof header, &report) && bytes_append(&file, json, length, &report) &&
                  bytes_append(&file, chunk, sizeof chunk, &report) &&
                  bytes_append(&file, &BUFFER, sizeof BUFFER, &report) &&
                  bytes_append(&file, slips.last_chunk, last, &report),
              report);
    const char *path = scratch_file("car.glb", file.items, size - slips.cut);
    ARRAY_FREE(file);
    return path;
}

static const char *write_glb(const char *primitive, const char *rest)
{
    return write_slipped_glb(primitive, rest, (Slips){0});
}

static Model *load(const char *primitive, const char *rest)
{
    return load_model(write_glb(primitive, rest));
}

START_TEST(a_text_file_finds_its_buffer_and_texture)
{
    scratch_file("my car.bin", &BUFFER, sizeof BUFFER);
    scratch_image("my paint.tga", 9, false);
    Model *model = load_model(scratch_text(
        "car.GLTF",
        make_json(", 'uri': 'my%20car.bin'", ", 'material': 0",
                  ONE_NODE ", 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 1}}}]")));
    ASSERT_NEAR_VEC3(model->high, 1, 1, 0, 0);
    ck_assert_int_eq(model->up, AXIS_Y);
    ck_assert(corner_vertex(model, 0, 0)->u == 0.25 && corner_vertex(model, 0, 0)->v == 0.125);
    const MaterialSpec *spec = model->materials->specs.items;
    ck_assert_str_eq(spec->name, "material");
    ck_assert(spec->albedo_map.image && spec->albedo_map.wrap_u == WRAP_REPEAT);
    ck_assert(spec->given & MATERIAL_TWO_SIDED && !spec->two_sided);
    shared_release(model);
}

START_TEST(a_buffer_is_logged_as_a_file_that_was_read)
{
    const char *buffer = scratch_file("my car.bin", &BUFFER, sizeof BUFFER);
    FileLog log = {0};
    Report report = {.files = &log};
    Model *model = model_read(scratch_text("car.gltf", make_json(", 'uri': 'my%20car.bin'", "", ONE_NODE)),
                              &test_assets()->resolver, &report);
    ASSERT_OK(model, report);
    ck_assert_ptr_nonnull(name_map_find(&log.paths, buffer));
    file_log_free(&log);
    shared_release(model);
}

static const Slips SLIPS[] = {
    {.lacks_padding = true}, {.padding_is_uncounted = true},  {.pads_with_nul = true},        {.length_error = -12},
    {.length_error = 20},    {.before_json = "\xef\xbb\xbf"}, {.last_chunk = "\0\0\0\0NOTE"},
};

START_TEST(harmless_slips_in_a_glb_file_change_nothing)
{
    Model *model = load_model(write_slipped_glb("", ONE_NODE, SLIPS[_i]));
    ASSERT_NEAR_VEC3(model->high, 1, 1, 0, 0);
    ck_assert_str_eq(collected_warnings(), "");
    shared_release(model);
}

// Escaped, as UTF-8, and as Windows-1252.
START_TEST(a_name_is_text_in_any_spelling)
{
    static const char *const NAMES[] = {"t\\u00fcr", "t\xc3\xbcr", "t\xfcr"};
    char rest[128];
    snprintf(rest, sizeof rest, ONE_NODE ", 'extras': [1e30, 99999999999999999999], 'materials': [{'name': '%s'}]",
             NAMES[_i]);
    Model *model = load(", 'material': 0", rest);
    ck_assert_str_eq(model->materials->specs.items[0].name, "t\xc3\xbcr");
    shared_release(model);
}

// The bytes are fb ff be 01.
static const char *const DATA_URIS[] = {"data:application/gltf-buffer;base64,+/++AQ==", "DATA:;BASE64,-_--AQ",
                                        "data:;base64,%2B%2f\n++AQ%3D%3D", "data:,%FB%FF%BE%01"};

START_TEST(a_data_uri_is_read_in_any_spelling)
{
    Bytes bytes = {0};
    Report report = {0};
    ASSERT_OK(gltf_is_data_uri(DATA_URIS[_i]) && gltf_decode_data_uri(DATA_URIS[_i], &bytes, &report), report);
    ck_assert(bytes.count == 4 && memcmp(bytes.items, "\xfb\xff\xbe\x01", 4) == 0);
    ck_assert(!gltf_decode_data_uri("data:;base64,AA*A", &bytes, &report));
    ASSERT_CONTAINS(report.message, "not base64 at character 3");
    ARRAY_FREE(bytes);
}

START_TEST(a_mirrored_node_is_not_inside_out_and_has_true_normals)
{
    Model *model = load("", "'nodes': [{'children': [1], 'translation': [5, 0, 0]}, {'mesh': 0, 'scale': [-3, 1, 1]}]");
    ASSERT_NEAR_VEC3(model->low, 2, 0, 0, 0);
    ASSERT_NEAR_VEC3(mesh_face_normal(&model->mesh, 0), 0, 0, 1, 0);
    ASSERT_NEAR_VEC3(vec3_from_floats(corner_vertex(model, 0, 0)->normal), -1 / sqrt(17), 0, 4 / sqrt(17), 1e-6);
    ck_assert_str_eq(model->materials->specs.items[0].name, "default");
    ck_assert_uint_eq(model->materials->specs.items[0].given, 0);
    shared_release(model);
}

START_TEST(points_and_lines_are_dropped_and_normals_filled_in)
{
    Model *model =
        load(", 'mode': 0}, {'attributes': {'POSITION': 0}, 'mode': 3}, {'attributes': {'POSITION': 0}", ONE_NODE);
    ck_assert_uint_eq(model->mesh.triangle_count, 1);
    ASSERT_NEAR_VEC3(vec3_from_floats(corner_vertex(model, 0, 0)->normal), 0, 0, 1, 1e-6);
    shared_release(model);
}

START_TEST(a_node_far_away_keeps_its_detail)
{
    Model *model = load("", "'nodes': [{'mesh': 0, 'translation': [500000, 5000000, 0], 'scale': [0.125, 0.125, 1]}]");
    ASSERT_NEAR_VEC3(model->high, 500000.125, 5000000.125, 0, 0);
    ck_assert_str_eq(collected_warnings(), "");
    shared_release(model);
}

// The second joint was bound at y = 1 and now stands at y = 3. glTF ignores the skinned node's own transform.
START_TEST(a_skin_follows_its_joints)
{
    Model *model = load("", "'skins': [{'joints': [2, 3], 'inverseBindMatrices': 6}], 'nodes': [{'children': [1, 2]},"
                            "{'mesh': 0, 'skin': 0, 'translation': [50, 0, 0]},"
                            "{'children': [3], 'translation': [0, 0, 7]}, {'translation': [0, 3, 0]}]");
    ASSERT_NEAR_VEC3(corner_position(model, 0, 0), 0, 0, 7, 0);
    ASSERT_NEAR_VEC3(corner_position(model, 0, 1), 1, 1, 7, 0);
    ASSERT_NEAR_VEC3(corner_position(model, 0, 2), 0, 3, 7, 0);
    shared_release(model);
}

// (0.5, 0.25), scaled by (2, 8), is (1, 2). A quarter turn takes that to (2, -1), and the offset to (2.125, -0.5).
START_TEST(a_material_brings_its_texture_sampler_transform_and_flags)
{
    Model *model =
        load(", 'material': 1", ONE_NODE
             ", 'extensionsUsed': ['KHR_texture_transform'], 'materials': [{'name': 'unused'},"
             "{'name': 'leaf', 'doubleSided': true, 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'pbrMetallicRoughness':"
             "{'baseColorFactor': [0.5, 0.25, 1, 1], 'baseColorTexture': {'index': 0, 'texCoord': 1, 'extensions':"
             "{'KHR_texture_transform': {'scale': [2, 8], 'rotation': 1.5707963, 'offset': [0.125, 0.5]}}}}}]");
    ck_assert_uint_eq(model->materials->specs.count, 1);
    const MaterialSpec *spec = model->materials->specs.items;
    ck_assert_str_eq(spec->name, "leaf");
    ASSERT_NEAR_VEC3(spec->albedo, 0.5, 0.25, 1, 0);
    ck_assert(spec->two_sided && spec->cutout && spec->cutout_threshold == 0.25);
    ck_assert(spec->albedo_map.wrap_u == WRAP_CLAMP && spec->albedo_map.wrap_v == WRAP_MIRROR);
    ck_assert_uint_eq(image_value(spec->albedo_map.image, 0, 0, 3), 99 * 257);
    ck_assert_double_eq_tol(corner_vertex(model, 0, 0)->u, 2.125, 1e-5);
    ck_assert_double_eq_tol(corner_vertex(model, 0, 0)->v, -0.5, 1e-5);
    shared_release(model);
}

START_TEST(names_are_made_unique_and_a_missing_texture_warns)
{
    Model *model = load(", 'material': 0}, {'attributes': {'POSITION': 0}, 'material': 1",
                        ONE_NODE ", 'materials': [{'name': 'paint'},"
                                 "{'name': 'paint', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 2}}}]");
    ck_assert_str_eq(model->materials->specs.items[1].name, "paint_2");
    ck_assert_uint_eq(model->mesh.triangles[1].material, 1);
    ASSERT_CONTAINS(collected_warnings(), "gone.png");
    shared_release(model);
}

// The fallback would have the other colour, texture and UVs.
START_TEST(specular_and_glossiness_bring_their_own_albedo_and_a_transform_its_own_uvs)
{
    Model *model = load(", 'material': 0", ONE_NODE
                        ", 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 2}}, 'extensions': {"
                        "'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0.5, 0.25, 0, 1], 'diffuseTexture':"
                        "{'index': 0, 'texCoord': 0, 'extensions': {'KHR_texture_transform': {'texCoord': 1}}}}}}]");
    const MaterialSpec *spec = model->materials->specs.items;
    ASSERT_NEAR_VEC3(spec->albedo, 0.5, 0.25, 0, 0);
    ck_assert(spec->albedo_map.image && corner_vertex(model, 0, 0)->u == 0.5);
    ck_assert_str_eq(collected_warnings(), "");
    shared_release(model);
}

// ---- Pictures -------------------------------------------------------------------------------------------------------

// From above, in sun that makes black 55 degrees and white 35.
static bolo_renderer *view_of(const char *path, const char *position)
{
    bolo_renderer *renderer = renderer_from("[object m]\nmodel = plane\nup = z\n[camera]\nposition = 0 0 10\n"
                                            "look_at = 0 0 0\nfov = 10\nwidth = 32\nheight = 32\n[environment]\n"
                                            "sun_elevation = 90\nshadows = false\n[thermal]\nview_falloff = 0\n");
    set_key(renderer, "object m.model", "%s", path);
    set_key(renderer, "object m.position", "%s", position);
    return renderer;
}

// Squares of 2 m, whose left half is black or clear.
static const char *const HALVED[] = {"tests/io/model/files/ushort-uv/m.gltf", "tests/io/model/files/webp/m.gltf",
                                     "tests/io/model/files/blend-card/m.gltf"};

START_TEST(a_texture_shows_where_its_uvs_put_it)
{
    bolo_renderer *renderer = view_of(HALVED[_i], "0 0 0");
    const bolo_frame *frame = render_frame(renderer);
    const size_t left = 16 * 32 + 8, right = 16 * 32 + 24;
    if (strstr(HALVED[_i], "blend")) {
        ck_assert(frame->ids[left] == 0 && frame->ids[right] == 1);
    } else {
        ck_assert_float_eq_tol(frame->temperature[left] - frame->temperature[right], 20, 0.01F);
        ck_assert_float_eq_tol(frame->temperature[right], 35, 0.5F);
    }
    bolo_destroy(renderer);
}

#define ALPHA(mode, factor, rest) \
    "'alphaMode': '" mode "', 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, " #factor "]" rest "}"
#define TEXTURED ", 'baseColorTexture': {'index': 0}"

// The texture's alpha is 0.39.
static const struct {
    const char *material;
    bool shows;
} ALPHAS[] = {
    {ALPHA("OPAQUE", 0, TEXTURED), true},
    {ALPHA("MASK", 1, TEXTURED), false},
    {ALPHA("MASK", 1, TEXTURED) ", 'alphaCutoff': 0.3", true},
    {ALPHA("MASK", 0.7, TEXTURED) ", 'alphaCutoff': 0.3", false},
    {ALPHA("MASK", 0.4, ""), false},
    {ALPHA("MASK", 0.5, ""), true},
    {ALPHA("MASK", 0, TEXTURED) ", 'alphaCutoff': 0", true},
    {ALPHA("BLEND", 0.5, TEXTURED), true},
    {ALPHA("BLEND", 0.1, TEXTURED), false},
    {ALPHA("BLEND", 0.2, ""), true},
    {ALPHA("BLEND", 0, ""), false},
};

// Behind the primitive lies a black one, which is hotter.
START_TEST(alpha_is_the_textures_times_the_factors)
{
    char rest[512];
    snprintf(rest, sizeof rest, ONE_NODE ", 'materials': [{%s}]", ALPHAS[_i].material);
    bolo_renderer *renderer =
        view_of(write_glb(", 'material': 0}, {'attributes': {'POSITION': 0}", rest), "-0.25 -0.25 0");
    set_key(renderer, "material default.albedo", "0 0 0");
    ck_assert_int_eq(centre_temperature(render_frame(renderer)) < 54, ALPHAS[_i].shows);
    bolo_destroy(renderer);
}

// ---- Extensions and errors ------------------------------------------------------------------------------------------

START_TEST(an_extension_that_is_not_read_is_named)
{
    assert_model_refused(
        write_glb("", ONE_NODE ", 'extensionsRequired': ['KHR_materials_unlit', 'KHR_texture_basisu']"),
        "needs the glTF extension KHR_texture_basisu, which is not read");
    assert_model_refused(write_glb(", 'material': 0",
                                   ONE_NODE ", 'textures': [{'extensions': {'EXT_texture_avif': "
                                            "{'source': 0}}}], 'materials': [{" ALPHA("MASK", 1, TEXTURED) "}]"),
                         "its only image is one of the glTF extension EXT_texture_avif");
    shared_release(load(", 'extras': {'extensions': {'mine': 1}}",
                        ONE_NODE ", 'extensionsUsed': ['KHR_lights_punctual', 'KHR_materials_clearcoat']"));
    ck_assert_str_eq(collected_warnings(), "");
    shared_release(load(", 'extensions': {'ACME_unlisted': {}}",
                        ONE_NODE ", 'extensionsUsed': ['ACME_bend'], 'extensionsRequired': ['KHR_techniques_webgl']"));
    ASSERT_CONTAINS(collected_warnings(), "KHR_techniques_webgl, ACME_bend, ACME_unlisted, which are not read");
}

START_TEST(errors_name_the_cause)
{
    assert_model_refused(write_slipped_glb("", ONE_NODE, (Slips){.cut = 8 + sizeof BUFFER}), "cut short");
    assert_model_refused(write_slipped_glb("", ONE_NODE, (Slips){.cut = 1}), "cut short");
    assert_model_refused(write_glb(", 'mode': 0", ONE_NODE), "no faces");
    assert_model_refused(scratch_text("car.gltf", make_json(", 'uri': 'gone.bin'", "", ONE_NODE)), "gone.bin");
    assert_model_refused(scratch_text("car.glb", "<html>"), "neither");
    assert_model_refused(scratch_text("car.gltf", "{\n\"scene\": 0,\n}"), "car.gltf:3: the JSON is broken at column 1");
    assert_model_refused(scratch_text("car.gltf", "{\"asset\": {\"version\": \"3.0\"}}"), "it needs glTF 3");
    scratch_file("car.bin", &BUFFER, 300);
    assert_model_refused(scratch_text("car.gltf", make_json(", 'uri': 'car.bin'", "", ONE_NODE)),
                         "car.bin is cut short after 300 of its 344 bytes");
}

START_TEST(blending_or_transmission_makes_a_material_clear)
{
    static const char *const MATERIALS[] = {ALPHA("BLEND", 0.3, ""),
                                            "'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1}}",
                                            ALPHA("BLEND", 1, ""), ALPHA("OPAQUE", 0.3, "")};
    char rest[512];
    snprintf(rest, sizeof rest, ONE_NODE ", 'materials': [{%s}]", MATERIALS[_i]);
    Model *model = load_model(write_glb(", 'material': 0", rest));
    ck_assert_int_eq(model->materials->specs.items[0].is_clear, _i < 2);
    shared_release(model);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_text_file_finds_its_buffer_and_texture);
    tcase_add_test(tests, a_buffer_is_logged_as_a_file_that_was_read);
    tcase_add_loop_test(tests, harmless_slips_in_a_glb_file_change_nothing, 0, COUNT_OF(SLIPS));
    tcase_add_loop_test(tests, a_name_is_text_in_any_spelling, 0, 3);
    tcase_add_loop_test(tests, a_data_uri_is_read_in_any_spelling, 0, COUNT_OF(DATA_URIS));
    tcase_add_test(tests, a_mirrored_node_is_not_inside_out_and_has_true_normals);
    tcase_add_test(tests, points_and_lines_are_dropped_and_normals_filled_in);
    tcase_add_test(tests, a_node_far_away_keeps_its_detail);
    tcase_add_test(tests, a_skin_follows_its_joints);
    tcase_add_test(tests, a_material_brings_its_texture_sampler_transform_and_flags);
    tcase_add_test(tests, names_are_made_unique_and_a_missing_texture_warns);
    tcase_add_test(tests, specular_and_glossiness_bring_their_own_albedo_and_a_transform_its_own_uvs);
    tcase_add_loop_test(tests, a_texture_shows_where_its_uvs_put_it, 0, COUNT_OF(HALVED));
    tcase_add_loop_test(tests, alpha_is_the_textures_times_the_factors, 0, COUNT_OF(ALPHAS));
    tcase_add_test(tests, an_extension_that_is_not_read_is_named);
    tcase_add_test(tests, errors_name_the_cause);
    tcase_add_loop_test(tests, blending_or_transmission_makes_a_material_clear, 0, 4);
}
