#include "api/renderer.h"
#include "app/bench/bench_machine.h"
#include "support/models.h"
#include "support/rendering.h"

#include <stdio.h>

#define HALF_ROOT 0.70710678F

// A triangle with legs of 1, a skin of two joints, and keys. The comments number the accessors.
static const struct {
    float positions[9];  // 0
    float weights[12];   // 1
    uint16_t joints[12]; // 2
    float binds[32];     // 3: the second joint stands at y = 1
    float times[2];      // 4
    float moves[6];      // 5
    float turns[8];      // 6: from none to 90 degrees about z, written the long way round
    float spline[18];    // 7
    int16_t packed[8];   // 8: from none to 180 degrees about z
    float bad_times[3];  // 9 falls, and 10 is not finite
    float zeros[8];      // 11
} BUFFER = {
    {0, 0, 0, 1, 0, 0, 0, 1, 0},
    {NAN, -1, 0, 0, 3, 3, 0, 0, 0, 1, 0, 0},
    {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0},
    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
    {1, 3},
    {0, 0, 0, 4, 0, 0},
    {0, 0, 0, 1, 0, 0, -HALF_ROOT, -HALF_ROOT},
    {9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 8, 4, 0, 0, 9, 9, 9},
    {0, 0, 0, 32767, 0, 0, -32768, 0},
    {2, 1, INFINITY},
    {0},
};

// The rest of the JSON is written with ' for ".
#define ACCESSOR(offset, component, count, type)                                                     \
    "{'bufferView': 0, 'byteOffset': " #offset ", 'componentType': " #component ", 'count': " #count \
    ", 'type': '" #type "'}"
// clang-format off
#define ACCESSORS \
    ACCESSOR(0, 5126, 3, VEC3) "," ACCESSOR(36, 5126, 3, VEC4) "," ACCESSOR(84, 5123, 3, VEC4) "," \
    ACCESSOR(108, 5126, 2, MAT4) "," ACCESSOR(236, 5126, 2, SCALAR) "," ACCESSOR(244, 5126, 2, VEC3) "," \
    ACCESSOR(268, 5126, 2, VEC4) "," ACCESSOR(300, 5126, 6, VEC3) "," ACCESSOR(372, 5122, 2, VEC4) "," \
    ACCESSOR(388, 5126, 2, SCALAR) "," ACCESSOR(392, 5126, 2, SCALAR) "," ACCESSOR(400, 5126, 2, VEC4) "," \
    ACCESSOR(400, 5126, 9, SCALAR)
#define ANIMATION(node, path, input, output, interpolation) \
    "{'name': 'go', 'channels': [{'sampler': 0, 'target': {'node': " #node ", 'path': '" #path "'}}]," \
    "'samplers': [{'input': " #input ", 'output': " #output ", 'interpolation': '" #interpolation "'}]}"
// clang-format on

#define SLIDE ANIMATION(0, translation, 4, 5, LINEAR)
#define ONE_NODE "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}]"
#define SKINNED(names)                                                                                    \
    "'scenes': [{'nodes': [2, 1]}], 'skins': [{'joints': [1, 0], 'inverseBindMatrices': 3}], 'nodes': [{" \
    "'translation': [0, 1, 0]" names "}, {'children': [0]" names "}, {'mesh': 0, 'skin': 0}]"

// The object "it" plays the first animation, seen from above at 10 pixels a metre with the origin at the centre.
static bolo_renderer *load(const char *nodes, const char *animations)
{
    char json[4096], scene[1024];
    snprintf(
        json, sizeof json,
        "{'asset': {'version': '2.0'}, 'scene': 0, 'buffers': [{'byteLength': 432, 'uri': 'it.bin'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 432}], 'accessors': [" ACCESSORS "], 'meshes': [{"
        "'primitives': [{'attributes': {'POSITION': 0, 'WEIGHTS_0': 1, 'JOINTS_0': 2}}]}], %s, 'animations': [%s]}",
        nodes, animations);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    scratch_file("it.bin", &BUFFER, sizeof BUFFER);
    snprintf(scene, sizeof scene,
             WORKED_ENVIRONMENT "[camera]\nwidth = 100\nheight = 100\nfov = 53.130102\nposition = 0 0 10\n"
                                "look_at = 0 0.0001 0\n[object it]\nmodel = %s\nup = z\n",
             scratch_text("it.gltf", json));
    bolo_renderer *renderer = renderer_from(scene);
    set_key(renderer, "object it.animation", "0");
    return renderer;
}

static const bolo_frame *render_at(bolo_renderer *renderer, double time)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.time = time;
    def.ids = true;
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    return frame;
}

static const Model *model_at(bolo_renderer *renderer, double time)
{
    render_at(renderer, time);
    return world_model(&renderer->world, 0);
}

static void assert_refused(bolo_renderer *renderer, const char *cause)
{
    bolo_frame_def def = bolo_default_frame_def();
    ck_assert_int_eq(bolo_render(renderer, &def, NULL), BOLO_ERROR_INPUT);
    ASSERT_CONTAINS(bolo_error_message(renderer), cause);
}

// Where the corner (1, 0, 0) is. Keys stand at 1 s and 3 s.
static const struct {
    const char *animation;
    double time;
    Vec3 corner;
} POSES[] = {
    {SLIDE, 0.5, {1, 0, 0}},
    {SLIDE, 1.5, {2, 0, 0}},
    {SLIDE, 7.5, {2, 0, 0}},
    {SLIDE, -0.5, {4, 0, 0}},
    {ANIMATION(0, translation, 4, 5, STEP), 2.9, {1, 0, 0}},
    // Half way, each value counts 1/2, and the tangents 1/8 and -1/8 of the 2 s.
    {ANIMATION(0, translation, 4, 7, CUBICSPLINE), 2, {3, 1, -2}},
    // A third of the way is 30 degrees; a straight line between the quaternions would give 29.3.
    {ANIMATION(0, rotation, 4, 6, LINEAR), 5.0 / 3, {0.8660254, 0.5, 0}},
    {ANIMATION(0, rotation, 4, 8, LINEAR), 2, {0, -1, 0}},
    {ANIMATION(0, scale, 4, 5, LINEAR), 2, {2, 0, 0}},
};

START_TEST(keys_are_interpolated_as_gltf_says)
{
    bolo_renderer *renderer = load(ONE_NODE, POSES[_i].animation);
    Vec3 corner = corner_position(model_at(renderer, POSES[_i].time), 0, 1), wanted = POSES[_i].corner;
    ASSERT_NEAR_VEC3(corner, wanted.x, wanted.y, wanted.z, 1e-6);
    bolo_destroy(renderer);
}

// The upper joint turns 45 degrees about (0, 1, 0). The first corner has no usable weight, and the second is shared.
START_TEST(a_skin_follows_its_joints_whatever_their_names)
{
    bolo_renderer *renderer =
        load(_i ? SKINNED(", 'name': 'twin'") : SKINNED(""), ANIMATION(0, rotation, 4, 6, LINEAR));
    const Model *model = model_at(renderer, 2);
    ASSERT_NEAR_VEC3(corner_position(model, 0, 0), 0, 0, 0, 1e-6);
    ASSERT_NEAR_VEC3(corner_position(model, 0, 1), (1 + sqrt(2)) / 2, 0.5, 0, 1e-6);
    ASSERT_NEAR_VEC3(corner_position(model, 0, 2), 0, 1, 0, 1e-6);
    bolo_destroy(renderer);
}

START_TEST(children_and_normals_turn_with_their_parent)
{
    bolo_renderer *renderer =
        load("'scenes': [{'nodes': [0]}], 'nodes': [{'children': [1], 'translation': [0, 0, 1], 'scale': [2, 2, 2]},"
             "{'mesh': 0, 'rotation': [0.5, 0.5, 0.5, 0.5]}]",
             ANIMATION(0, rotation, 4, 6, LINEAR));
    const Model *model = model_at(renderer, 2);
    ASSERT_NEAR_VEC3(corner_position(model, 0, 1), -sqrt(2), sqrt(2), 1, 1e-6);
    ASSERT_NEAR_VEC3(vec3_from_floats(corner_vertex(model, 0, 1)->normal), sqrt(0.5), sqrt(0.5), 0, 1e-6);
    bolo_destroy(renderer);
}

// The pixel at (0.25, 0.25) of a triangle that has slid by `x`.
static int pixel_at(double x)
{
    return 47 * 100 + 52 + (int)(10 * x);
}

START_TEST(parts_that_coincide_at_rest_move_apart)
{
    bolo_renderer *renderer = load("'scenes': [{'nodes': [0, 1]}], 'nodes': [{'mesh': 0}, {'mesh': 0}]", SLIDE);
    const bolo_frame *frame = render_at(renderer, 2.5);
    ck_assert(frame->ids[pixel_at(0)] && frame->ids[pixel_at(3)] && !frame->ids[pixel_at(1.5)]);
    bolo_destroy(renderer);
}

START_TEST(a_heat_spot_stays_on_its_part)
{
    bolo_renderer *renderer = load(ONE_NODE, SLIDE);
    set_key(renderer, "object it.external_heating", "false");
    set_key(renderer, "object it.internal_temperature.0", "90");
    float even = render_at(renderer, 2.5)->temperature[pixel_at(3)];
    set_key(renderer, "object it.heat_spot.0", "0 0 0 0.5");
    float posed = render_at(renderer, 2.5)->temperature[pixel_at(3)];
    ck_assert(posed > WORKED_AIR + 5 && posed < even - 1);
    set_key(renderer, "object it.animation", "none");
    set_key(renderer, "object it.position", "3 0 0");
    ck_assert_float_eq_tol(render_at(renderer, 2.5)->temperature[pixel_at(3)], posed, 1e-3F);
    bolo_destroy(renderer);
}

START_TEST(phase_and_speed_set_the_place_in_the_loop)
{
    bolo_renderer *renderer = load(ONE_NODE, SLIDE);
    set_key(renderer, "object it.animation", "go");
    set_key(renderer, "object it.animation_phase", "0.5");
    ASSERT_NEAR_VEC3(corner_position(model_at(renderer, 0), 0, 0), 1, 0, 0, 1e-6);
    set_key(renderer, "object it.animation_speed", "2");
    ASSERT_NEAR_VEC3(corner_position(model_at(renderer, 0.5), 0, 0), 3, 0, 0, 1e-6);
    set_key(renderer, "object it.animation_speed", "0");
    ASSERT_NEAR_VEC3(corner_position(model_at(renderer, 0.7), 0, 0), 1, 0, 0, 1e-6);
    set_key(renderer, "object it.animation", "none");
    ck_assert_ptr_eq(model_at(renderer, 2), scene_find_object(renderer->scene, "it")->merged.model);
    ck_assert_uint_eq(renderer->world.poses.bytes, 0);
    bolo_destroy(renderer);
}

START_TEST(copies_share_poses_and_a_steady_frame_allocates_nothing)
{
    bolo_renderer *renderer = load(ONE_NODE, SLIDE);
    set_key(renderer, "object it.instances", "%s",
            scratch_text("rows.csv", "x,y,animation_phase\n0,0,0.5\n0,1,0.75\n0,2,0.5\n"));
    const Poses *poses = &renderer->world.poses;
    render_at(renderer, 0);
    ck_assert_ptr_eq(world_model(&renderer->world, 0), world_model(&renderer->world, 2));
    ASSERT_NEAR_VEC3(corner_position(world_model(&renderer->world, 1), 0, 0), 2.5, 0, 0, 1e-6);
    ck_assert_uint_eq(poses->stale.count, 2);
    render_at(renderer, 0);
    ck_assert_uint_eq(poses->stale.count, 0);
    render_at(renderer, 0.75); // two copies now stand as the third did
    ck_assert_uint_eq(poses->stale.count, 1);

    Report report = {0};
    size_t before = machine_allocation_count();
    for (int step = 0; step < 20; step++)
        ASSERT_OK(world_step(&renderer->world, renderer->scene, 0.37 * step, (Crew){.threads = 2}, &report), report);
    ck_assert_uint_eq(machine_allocation_count(), before);

    Scene *copy = scene_copy(renderer->scene, &report);
    bolo_destroy(renderer);
    World world = {0};
    ASSERT_OK(copy && world_step(&world, copy, 0, (Crew){.threads = 1}, &report), report);
    ASSERT_NEAR_VEC3(corner_position(world_model(&world, 1), 0, 0), 2.5, 0, 0, 1e-6);
    world_free(&world);
    scene_destroy(copy);
}

START_TEST(an_unknown_animation_lists_those_there_are)
{
    bolo_renderer *renderer = load(ONE_NODE, SLIDE ", {}");
    set_key(renderer, "object it.animation", "2");
    assert_refused(renderer, "object 'it': the model has no animation '2'; it has 0 (go), 1 (unnamed)");
    set_key(renderer, "object it.model", "box");
    assert_refused(renderer, "nor any other");
    bolo_destroy(renderer);
}

static const char *const BROKEN[][2] = {
    {ANIMATION(7, translation, 4, 5, LINEAR), "channel 0: node 7 is not there"},
    {ANIMATION(0, translation, 99, 5, LINEAR), "accessor 99 is not there"},
    {ANIMATION(0, translation, 4, 5, CUBICSPLINE), "2 times have 2 values"},
    {ANIMATION(0, translation, 4, 6, LINEAR), "must be a VEC3"},
    {ANIMATION(0, translation, 9, 5, LINEAR), "key 1 is earlier"},
    {ANIMATION(0, translation, 10, 5, LINEAR), "element 1 is not finite"},
    {ANIMATION(0, translation, 12, 5, LINEAR), "past the end"},
    {ANIMATION(0, rotation, 4, 11, LINEAR), "quaternion of key 0 is zero"},
    {ANIMATION(0, translation, 4, 5, SMOOTH), "'SMOOTH'"},
    {ANIMATION(0, weights, 4, 4, LINEAR), "morph targets"},
    {"{'channels': [{'sampler': -1, 'target': {'node': 0, 'path': 'scale'}}]}", "sampler is not there"},
};

START_TEST(a_broken_animation_is_refused_only_when_played)
{
    bolo_renderer *renderer = load(ONE_NODE, BROKEN[_i][0]);
    assert_refused(renderer, BROKEN[_i][1]);
    set_key(renderer, "object it.animation", "none");
    ck_assert(render_at(renderer, 0)->ids[pixel_at(0)]);
    bolo_destroy(renderer);
}

// Bounds, cones and kept shadows must all follow, so each frame equals that of a still model made from its pose.
static void assert_drawn_as_a_still_model(bolo_renderer *renderer, bolo_renderer *still, double time)
{
    const bolo_frame *frame = render_at(renderer, time);
    const Model *posed = world_model(&renderer->world, 0);
    Report report = {0};
    Mesh mesh;
    ASSERT_OK(mesh_create(&mesh, posed->mesh.vertex_count, posed->mesh.triangle_count, &report), report);
    memcpy(mesh.vertices, posed->mesh.vertices, mesh.vertex_count * sizeof(Vertex));
    memcpy(mesh.triangles, posed->mesh.triangles, mesh.triangle_count * sizeof(Triangle));
    ObjectSpec layer = {.given = OBJECT_MODEL | OBJECT_ANIMATION,
                        .model = model_create(&mesh, posed->materials, posed->origin, posed->up, &report)};
    ASSERT_OK(layer.model && scene_change_object(still->scene, still->scene->objects.items[0], &layer, &report),
              report);
    object_spec_free(&layer);

    const bolo_frame *wanted = render_at(still, time);
    int shown = 0;
    for (int i = 0; i < frame->width * frame->height; i++) {
        ck_assert_uint_eq(frame->ids[i], wanted->ids[i]);
        ck_assert_float_eq_tol(frame->temperature[i], wanted->temperature[i], 0.02F);
        shown += frame->ids[i] == 1;
    }
    ck_assert_int_gt(shown, 20);
}

static const struct {
    const char *file;
    double scale, duration;
} MODELS[] = {{"tests/determinism/files/worm.gltf", 1, 2},
              {"models/CesiumMan.glb", 1, 2},
              {"models/Fox.glb", 0.015, 3.416667},
              {"models/CesiumMilkTruck.glb", 0.5, 1.25},
              {"models/CesiumDrone.glb", 0.5, 0.5}};

START_TEST(a_pose_is_drawn_as_a_still_model_of_it_is)
{
    const char *path = _i ? optional_data(MODELS[_i].file) : MODELS[_i].file;
    if (!path)
        return;
    bolo_renderer *pair[2];
    for (int i = 0; i < 2; i++) {
        pair[i] = renderer_from(WORKED_ENVIRONMENT "[camera]\nwidth = 96\nheight = 80\nposition = 2 2.5 2.5\n"
                                                   "look_at = 0 0 0.6\n[object it]\nmodel = box\n"
                                                   "[object floor]\nmodel = plane\nscale = 9\nposition = 0 0 -0.1\n");
        set_key(pair[i], "object it.scale", "%g", MODELS[_i].scale);
    }
    set_key(pair[0], "object it.model", "%s", path);
    set_key(pair[0], "object it.animation", "0");
    render_at(pair[0], 0);
    ck_assert_double_eq_tol(pair[0]->scene->objects.items[0]->animation->duration, MODELS[_i].duration, 1e-5);
    for (int step = 0; step < 3; step++)
        assert_drawn_as_a_still_model(pair[0], pair[1], random_between(0, 4));
    bolo_destroy(pair[0]);
    bolo_destroy(pair[1]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, keys_are_interpolated_as_gltf_says, 0, COUNT_OF(POSES));
    tcase_add_loop_test(tests, a_skin_follows_its_joints_whatever_their_names, 0, 2);
    tcase_add_test(tests, children_and_normals_turn_with_their_parent);
    tcase_add_test(tests, parts_that_coincide_at_rest_move_apart);
    tcase_add_test(tests, a_heat_spot_stays_on_its_part);
    tcase_add_test(tests, phase_and_speed_set_the_place_in_the_loop);
    tcase_add_test(tests, copies_share_poses_and_a_steady_frame_allocates_nothing);
    tcase_add_test(tests, an_unknown_animation_lists_those_there_are);
    tcase_add_loop_test(tests, a_broken_animation_is_refused_only_when_played, 0, COUNT_OF(BROKEN));
    tcase_add_loop_test(tests, a_pose_is_drawn_as_a_still_model_of_it_is, 0, COUNT_OF(MODELS));
}
