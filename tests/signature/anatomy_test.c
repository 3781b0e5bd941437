// Taking a model apart leaves its shape alone, finds what its names would tell, and which way it stands.
#include "io/os/file.h"
#include "signature/mockup.h"
#include "signature/skeleton.h"
#include "support/models.h"
#include "support/rendering.h"

#include <stdio.h>

// The cast's names are the truth that shape alone is measured against.
static const char *without_names(const char *name)
{
    static const char *const NAMING[] = {"usemtl", "mtllib", "material\":"};
    Report report = {0};
    Bytes bytes = {0};
    char path[64];
    snprintf(path, sizeof path, "data/cast/%s", name);
    ASSERT_OK(file_read(path, &bytes, &report), report);
    for (size_t i = 0; i < COUNT_OF(NAMING); i++)
        for (char *at; (at = memmem(bytes.items, bytes.count, NAMING[i], strlen(NAMING[i])));)
            *at = '#';
    const char *copy = scratch_file(name, bytes.items, bytes.count);
    ARRAY_FREE(bytes);
    return copy;
}

START_TEST(carving_keeps_a_closed_surface_closed_and_its_size)
{
    static const char *const SHAPES[] = {"box", "cylinder", "sphere"};
    Report report = {0};
    const Model *model = assets_get(test_assets(), ASSET_MODEL, NULL, SHAPES[_i % 3], &report);
    const Model *carved = take_apart(model, (SignatureKind)(_i / 3), AXIS_Z, AXIS_X, random_between(1, 12))->model;
    ck_assert_uint_eq(open_edges(&model->mesh), 0);
    ck_assert_uint_eq(open_edges(&carved->mesh), 0);
    ck_assert_double_eq_tol(model_area(carved), model_area(model), 1e-5);
    ck_assert_double_eq_tol(model_volume(carved), model_volume(model), 1e-5);
    if (_i % 3 == 0)
        ck_assert_uint_gt(carved->mesh.triangle_count, model->mesh.triangle_count);
}

#define STAGE                                                                                 \
    "[camera]\nwidth = 200\nheight = 200\nposition = %g %g %g\nlook_at = 0 0 0.8\nfov = 30\n" \
    "[object it]\nmodel = %s\n%s"

START_TEST(a_carved_figure_moves_as_it_did)
{
    static float depths[2][200 * 200];
    for (int is_carved = 0; is_carved < 2; is_carved++) {
        char scene[512];
        snprintf(scene, sizeof scene, STAGE "animation = run\nanimation_phase = 0.2\n", 2.0, 3.0, 1.0,
                 "bolo://cast/person_winter_1.glb", is_carved ? "signature = person\n" : "");
        bolo_renderer *renderer = renderer_from(scene);
        memcpy(depths[is_carved], render_frame(renderer)->depth, sizeof *depths);
        bolo_destroy(renderer);
    }
    int seen = 0, moved = 0;
    for (size_t i = 0; i < COUNT_OF(*depths); i++) {
        seen += depths[0][i] < 10;
        moved += depths[0][i] != depths[1][i] && !(fabsf(depths[0][i] - depths[1][i]) < 0.015F);
    }
    ck_assert_int_gt(seen, 2500);
    ck_assert_int_lt(moved, seen / 40);
}

static const struct {
    const char *model, *signature, *part;
    double least_overlap; // of the pixels that either has, the share that both have
} BLIND[] = {
    {"saloon.obj", "vehicle", "tyre", 0.5},        {"saloon.obj", "vehicle", "glass", 0.5},
    {"hatchback.obj", "vehicle", "glass", 0.5},    {"van.obj", "vehicle", "glass", 0.5},
    {"van.obj", "vehicle", "tyre", 0.5},           {"coach.obj", "vehicle", "glass", 0.5},
    {"person_mild_5.glb", "person", "hands", 0.5}, {"person_summer_1.glb", "person", "face", 0.5},
    {"person_mild_1.glb", "person", "shoes", 0.5}, {"person_mild_1.glb", "person", "trousers", 0.5},
};

START_TEST(shape_alone_finds_what_names_would)
{
    static bool is_part[2][200 * 200];
    char path[64];
    snprintf(path, sizeof path, "bolo://cast/%s", BLIND[_i].model);
    const double distance = *BLIND[_i].signature == 'p' ? 2.8 : *BLIND[_i].model == 'c' ? 20 : 8;
    for (int is_blind = 0; is_blind < 2; is_blind++) {
        char scene[1024];
        snprintf(scene, sizeof scene, STAGE "signature = %s\n[material %s]\nsurface = fixed\ntemperature = 500\n",
                 distance, distance, 0.3 * distance, is_blind ? without_names(BLIND[_i].model) : path, "",
                 BLIND[_i].signature, BLIND[_i].part);
        bolo_renderer *renderer = renderer_from(scene);
        const bolo_frame *frame = render_frame(renderer);
        for (size_t i = 0; i < COUNT_OF(*is_part); i++)
            is_part[is_blind][i] = frame->temperature[i] == 500;
        bolo_destroy(renderer);
    }
    double both = 0, either = 0;
    for (size_t i = 0; i < COUNT_OF(*is_part); i++) {
        both += is_part[0][i] && is_part[1][i];
        either += is_part[0][i] || is_part[1][i];
    }
    ck_assert_msg(either > 50 && both > BLIND[_i].least_overlap * either, "%g of %g pixels", both, either);
}

// A wall of 10 by 3 m, with a dark pane of 2 by 1 m painted on it.
START_TEST(a_window_in_a_texture_is_cut_out_at_its_size)
{
    enum { WIDTH = 200, HEIGHT = 60, HEADER = 18 };
    static uint8_t file[HEADER + WIDTH * HEIGHT] = {[2] = 3, [12] = WIDTH, [14] = HEIGHT, [16] = 8}; // a grey TGA
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        file[HEADER + i] = i % WIDTH >= 50 && i % WIDTH < 90 && i / WIDTH >= 20 && i / WIDTH < 40 ? 40 : 210;
    scratch_file("front.tga", file, sizeof file);
    scratch_text("front.mtl", "newmtl m\nmap_Kd front.tga\n");
    Model *model =
        load_model(scratch_text("front.obj", "mtllib front.mtl\nusemtl m\nv 0 0 0\nv 10 0 0\nv 10 3 0\nv 0 3 0\n"
                                             "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"));
    const Anatomy *anatomy = take_apart(model, SIGNATURE_BUILDING, AXIS_Y, AXIS_X, 1);
    ck_assert_double_eq_tol(area_of_part(anatomy, "window"), 2, 0.1);
    ck_assert_double_eq_tol(area_of_part(anatomy, "wall"), 28, 0.1);
    ck_assert_ptr_eq(take_apart(model, SIGNATURE_BUILDING, AXIS_Y, AXIS_X, 1.02), anatomy);
    shared_release(model);
}

START_TEST(a_plain_block_gets_a_roof_a_chimney_and_rows_of_windows)
{
    Mockup mockup = {.is_inside_out = _i};
    add_box(&mockup, "a", (Vec3){0, 0, 0}, (Vec3){10, 7, 6});
    add_box(&mockup, "a", (Vec3){2, 2, 6}, (Vec3){3, 3, 7.5});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "roof"), 10 * 7 + 1,
                            0.1); // with the chimney's floor
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "chimney"), 4 * 1.5 + 1, 0.1);
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 2 * (3 + 2 + 3 + 2) * 1.2 * 1.3,
                            0.3);
}

// A wall of 10 by 3 m and a pane of 2 by 1 m, which each take their colour from one texel.
START_TEST(a_palette_tells_a_window)
{
    static const uint8_t FILE_BYTES[] = {[2] = 3, [12] = 2, [14] = 1, [16] = 8, [18] = 210, 40}; // a grey TGA
    scratch_file("palette.tga", FILE_BYTES, sizeof FILE_BYTES);
    scratch_text("kit.mtl", "newmtl m\nmap_Kd palette.tga\n");
    const Mockup mockup = {.text = "mtllib kit.mtl\nusemtl m\nvt .25 .5\nvt .75 .5\n"
                                   "v 0 0 0\nv 10 0 0\nv 10 0 3\nv 0 0 3\nf 1/1 2/1 3/1 4/1\n"
                                   "v 1 -.1 1\nv 3 -.1 1\nv 3 -.1 2\nv 1 -.1 2\nf 5/2 6/2 7/2 8/2\n"
                                   "v 5 -.1 1\nv 6 -.1 1\nv 6 -.1 2\nv 5 -.1 2\nf 9/1 10/1 11/1 12/1\n"};
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 2, 0.01);
}

static void add_car(Mockup *mockup)
{
    add_box(mockup, "a", (Vec3){-2, -0.8, 0.3}, (Vec3){2, 0.8, 0.9});
    add_box(mockup, "glass", (Vec3){-1.2, -0.7, 0.9}, (Vec3){0.8, 0.7, 1.45});
    for (int i = 0; i < 4; i++) {
        const Vec3 low = {i & 1 ? 1 : -1.6, i & 2 ? 0.7 : -0.9, 0};
        add_box(mockup, "a", low, vec3_add(low, (Vec3){0.6, 0.2, 0.6}));
    }
}

START_TEST(a_car_keeps_its_parts_on_a_plate_and_inside_out)
{
    static const char *const PARTS[] = {"tyre", "lamp", "underside"};
    Mockup plain = {0}, odd = {.is_inside_out = _i % 2};
    add_car(&plain);
    add_car(&odd);
    if (!odd.is_inside_out)
        add_box(&odd, "ground", (Vec3){-4, -2, -0.1}, (Vec3){3, 3, 0});
    const double area = area_in_mockup(&plain, SIGNATURE_VEHICLE, PARTS[_i / 2]);
    ck_assert_double_gt(area, 0.05);
    ck_assert_double_eq_tol(area_in_mockup(&odd, SIGNATURE_VEHICLE, PARTS[_i / 2]), area, 0.25 * area);
}

// Its windows are clear, and as pale as its paint.
START_TEST(what_is_clear_is_glass)
{
    scratch_text("clear.mtl", "newmtl a\nKd .5 .5 .5\nnewmtl b\nKd .5 .5 .5\nd 0.4\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib clear.mtl\n");
    add_box(&mockup, "a", (Vec3){-2, -0.8, 0}, (Vec3){2, 0.8, 2.2});
    add_box(&mockup, "b", (Vec3){-1, 0.8, 1.2}, (Vec3){0, 0.82, 1.8});
    const double area = _i ? area_in_mockup(&mockup, SIGNATURE_BUILDING, "window")
                           : area_in_mockup(&mockup, SIGNATURE_VEHICLE, "glass");
    ck_assert_double_eq_tol(area, 2 * (0.6 + 0.02 + 0.012), 1e-3);
}

START_TEST(low_glass_at_the_front_is_a_lamp)
{
    Mockup mockup = {0};
    add_car(&mockup);
    add_box(&mockup, "glass", (Vec3){2, 0.4, 0.6}, (Vec3){2.1, 0.7, 0.8});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_VEHICLE, "lamp"), 2 * (0.03 + 0.02 + 0.06), 1e-3);
}

// With its legs apart. The last 0.18 m of an arm of 6 by 6 cm has 0.047 m², and one without arms has no hands.
START_TEST(hands_are_at_the_ends_of_arms_alone)
{
    Mockup mockup = {0};
    add_box(&mockup, "a", (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, "a", (Vec3){-0.12, -0.18, 0.9}, (Vec3){0.12, 0.18, 1.5});
    add_box(&mockup, "a", (Vec3){-0.08, 0.1, 0}, (Vec3){0.08, 0.26, 0.9});
    add_box(&mockup, "a", (Vec3){-0.08, -0.26, 0}, (Vec3){0.08, -0.1, 0.9});
    if (_i)
        add_box(&mockup, "a", (Vec3){-0.03, -0.85, 1.38}, (Vec3){0.03, 0.85, 1.44});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_PERSON, "hands"), _i * 2 * 0.047, 0.02);
}

// Legs of 0.15 by 0.3 m, from their bare soles up to 0.5 m. A top in that colour too would leave it meaningless.
START_TEST(the_faces_colour_tells_bare_legs)
{
    scratch_text("figure.mtl", "newmtl a\nKd .6 .35 .25\nnewmtl b\nKd .1 .1 .3\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib figure.mtl\n");
    add_box(&mockup, "a", (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, _i ? "a" : "b", (Vec3){-0.12, -0.22, 0.5}, (Vec3){0.12, 0.22, 1.5});
    add_box(&mockup, "a", (Vec3){-0.075, -0.15, 0}, (Vec3){0.075, 0.15, 0.5});
    const double legs = 0.9 * 0.5 + 2 * 0.15 * 0.3;
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_PERSON, "skin"), _i ? 0 : legs, 0.04);
}

START_TEST(a_skeleton_tells_arms_from_legs)
{
    Report report = {0};
    Model *model = load_model("data/cast/person_mild_5.glb");
    const Mat3 upright = model_upright(model->up, AXIS_X);
    Specimen specimen;
    Skeleton skeleton;
    ASSERT_OK(specimen_create(&specimen, model, &upright, 1, &report) &&
                  skeleton_find_for_person(&skeleton, &specimen, &report),
              report);
    int hands = 0;
    FOR_EACH_SAMPLE (locus, &specimen) {
        const char *name = model->materials->specs.items[specimen_material(&specimen, locus->triangle)].name;
        const bool is_hand = strcmp(name, "hands") == 0;
        hands += is_hand;
        ck_assert(!is_hand || limb_at(&skeleton, locus) == LIMB_ARM);
        ck_assert(strcmp(name, "shoes") != 0 || limb_at(&skeleton, locus) == LIMB_LEG);
    }
    ck_assert_int_gt(hands, 100);
    skeleton_free(&skeleton);
    specimen_free(&specimen);
    shared_release(model);
}

static const struct {
    const char *name, *part;
} NAMES[] = {{"Tire_FL", "tyre"},     {"frontTyre.001", "tyre"},   {"entire", "body"}, {"WINDSHIELD", "glass"},
             {"window_trim", "trim"}, {"headlight glass", "lamp"}, {"primer", "body"}, {"car-rim", "rim"}};

START_TEST(names_are_read_by_their_words)
{
    char text[256];
    snprintf(text, sizeof text,
             "v -2 1.5 -1\nv -2 1.5 1\nv 2 1.5 1\nv 2 1.5 -1\nv 0 1.6 0\nv 0 1.6 1\nv 1 1.6 0\n"
             "usemtl a\nf 1 2 3 4\nusemtl %s\nf 5 6 7\n",
             NAMES[_i].name);
    Model *model = load_model(scratch_text("named.obj", text));
    ck_assert_double_ge(area_of_part(take_apart(model, SIGNATURE_VEHICLE, AXIS_Y, AXIS_X, 1), NAMES[_i].part),
                        *NAMES[_i].part == 'b' ? 8.49 : 0.49);
    shared_release(model);
}

static const struct {
    const char *path;
    SignatureKind kind;
} POSED[] = {{"data/cast/saloon.obj", SIGNATURE_VEHICLE},       {"data/cast/pickup.obj", SIGNATURE_VEHICLE},
             {"data/cast/bus.obj", SIGNATURE_VEHICLE},          {"data/cast/tipper.obj", SIGNATURE_VEHICLE},
             {"data/cast/person_mild_1.glb", SIGNATURE_PERSON}, {"data/town/house_gable.obj", SIGNATURE_BUILDING}};

// As a program with z up and centimetres saves it, in a format that states neither.
START_TEST(the_suggested_keys_stand_a_model_up)
{
    Report report = {0};
    Model *first = load_model(POSED[_i / 4].path);
    const Mat3 yaw = mat3_from_euler((Vec3){0, 0, 90.0 * (_i % 4)}), raise = model_upright(AXIS_Y, AXIS_X),
               turn = mat3_mul(&yaw, &raise);
    Mesh mesh;
    ASSERT_OK(mesh_create(&mesh, first->mesh.vertex_count, first->mesh.triangle_count, &report), report);
    memcpy(mesh.triangles, first->mesh.triangles, mesh.triangle_count * sizeof(Triangle));
    for (size_t i = 0; i < mesh.vertex_count; i++)
        vec3_to_floats(vec3_scale(mat3_apply(&turn, vec3_from_floats(first->mesh.vertices[i].position)), 100),
                       mesh.vertices[i].position);
    Model *model = model_create(&mesh, first->materials, (Vec3){0}, AXIS_Y, &report);
    Posture posture;
    ASSERT_OK(model && posture_guess(model, POSED[_i / 4].kind, &posture, &report), report);
    ck_assert_int_eq(posture.up, AXIS_Z);
    ck_assert_double_eq(posture.scale, 0.01);
    if (POSED[_i / 4].kind != SIGNATURE_BUILDING)
        ck_assert_int_eq(posture.forward, ((Axis[]){AXIS_X, AXIS_Y, AXIS_MINUS_X, AXIS_MINUS_Y})[_i % 4]);
    shared_release(model);
    shared_release(first);
}

// The axes are those that their pictures show, and the areas are judged from their textures, in m².
static const struct {
    const char *path;
    SignatureKind kind;
    Axis up, forward;
    const char *part;
    double least, most;
} REAL[] = {
    {"models/suv/suv.obj", SIGNATURE_VEHICLE, AXIS_Z, AXIS_Y, "glass", 1.2, 3.5},
    {"models/bus/bus.obj", SIGNATURE_VEHICLE, AXIS_Z, AXIS_MINUS_Y, "glass", 18, 36},
    {"models/pickup/pickup.dae", SIGNATURE_VEHICLE, AXIS_Z, AXIS_Y, "glass", 2.5, 5},
    {"models/CesiumMilkTruck.glb", SIGNATURE_VEHICLE, AXIS_Y, AXIS_MINUS_Y, "tyre", 3, 7},
    {"worlds/models/ambulance/meshes/ambulance.obj", SIGNATURE_VEHICLE, AXIS_Z, AXIS_MINUS_Y, "glass", 1, 3.5},
    {"models/human_neutral.obj", SIGNATURE_PERSON, AXIS_Y, AXIS_MINUS_Y, "hands", 0.06, 0.11},
    {"models/CesiumMan.glb", SIGNATURE_PERSON, AXIS_Y, AXIS_X, "hands", 0.03, 0.11},
    {"models/Fox.glb", SIGNATURE_ANIMAL, AXIS_Y, AXIS_MINUS_Y, "fur", 1, 2},
    {"models/house_1/house_1.obj", SIGNATURE_BUILDING, AXIS_Y, AXIS_X, "window", 5, 25},
    {"models/apartment/apartment.dae", SIGNATURE_BUILDING, AXIS_Z, AXIS_X, "window", 30, 150},
};

START_TEST(real_models_get_their_axes_and_parts)
{
    const char *path = optional_data(REAL[_i].path);
    if (!path)
        return;
    Report report = {0};
    Model *model = load_model(path);
    Posture posture;
    ASSERT_OK(posture_guess(model, REAL[_i].kind, &posture, &report), report);
    ck_assert(posture.up == REAL[_i].up && posture.forward == REAL[_i].forward);
    const double area =
        area_of_part(take_apart(model, REAL[_i].kind, posture.up, posture.forward, posture.scale), REAL[_i].part);
    ck_assert_msg(area > REAL[_i].least && area < REAL[_i].most, "%g m2", area);
    shared_release(model);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, carving_keeps_a_closed_surface_closed_and_its_size, 0, 3 * SIGNATURE_KINDS);
    tcase_add_test(tests, a_carved_figure_moves_as_it_did);
    tcase_add_loop_test(tests, shape_alone_finds_what_names_would, 0, COUNT_OF(BLIND));
    tcase_add_test(tests, a_window_in_a_texture_is_cut_out_at_its_size);
    tcase_add_loop_test(tests, a_plain_block_gets_a_roof_a_chimney_and_rows_of_windows, 0, 2);
    tcase_add_test(tests, a_palette_tells_a_window);
    tcase_add_loop_test(tests, a_car_keeps_its_parts_on_a_plate_and_inside_out, 0, 6);
    tcase_add_loop_test(tests, what_is_clear_is_glass, 0, 2);
    tcase_add_test(tests, low_glass_at_the_front_is_a_lamp);
    tcase_add_loop_test(tests, hands_are_at_the_ends_of_arms_alone, 0, 2);
    tcase_add_loop_test(tests, the_faces_colour_tells_bare_legs, 0, 2);
    tcase_add_test(tests, a_skeleton_tells_arms_from_legs);
    tcase_add_loop_test(tests, names_are_read_by_their_words, 0, COUNT_OF(NAMES));
    tcase_add_loop_test(tests, the_suggested_keys_stand_a_model_up, 0, 4 * COUNT_OF(POSED));
    tcase_add_loop_test(tests, real_models_get_their_axes_and_parts, 0, COUNT_OF(REAL));
}
