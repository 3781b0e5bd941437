// Classes, normals, flow and boxes, against the geometry that the scenes are written with.
#include "api/renderer.h"
#include "support/models.h"
#include "support/rendering.h"

#include <stdio.h>
#include <stdlib.h>

static const bolo_frame *render_with(bolo_renderer *renderer, bolo_frame_def def)
{
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    return frame;
}

static size_t pixel_at(const bolo_frame *frame, int x, int y)
{
    return (size_t)y * (size_t)frame->width + (size_t)x;
}

// ---- Classes and normals --------------------------------------------------------------------------------------------

START_TEST(each_pixel_has_the_class_of_what_it_sees)
{
    bolo_renderer *renderer = renderer_from(
        "[terrain]\nsize = 80\ncover = grass\ntufts_per_square_metre = 0\n[road r]\npoints = 5 0, 5 -40\nwidth = 4\n"
        "[class shed]\nlabel = false\n[class car]\n[object a]\nmodel = box\nposition = 10.5 -2.5 1\nclass = shed\n"
        "[object b]\nmodel = box\nposition = 12.5 -2.5 1\nclass = car\n[object c]\nmodel = box\nposition = 14.5 -2.5 "
        "1\n"
        "[object d]\nmodel = box\nposition = 16.5 -2.5 1\nmaterial = pond\n[material pond]\nsurface = water\n"
        "[object e]\nmodel = box\nposition = 18.5 -2.5 1\nmaterial = log\n[material log]\nsurface = trunk\n");
    look_at_pixels(renderer, 48, 6);
    set_key(renderer, "environment.model", _i & 1 ? "physical" : "classic");
    set_key(renderer, "camera.samples", _i & 2 ? "4" : "1");
    const uint64_t plain = bolo_hash_frame(render_with(renderer, bolo_default_frame_def()));
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.classes = true});
    ck_assert(bolo_hash_frame(frame) == plain && !frame->depth && !frame->ids && !frame->normals && !frame->labels);
    static const struct {
        int x;
        const char *name;
    } SEEN[] = {{1, "grass"},   {5, "road"},   {10, "shed"},  {12, "car"},
                {14, "object"}, {16, "water"}, {18, "trees"}, {45, "sky"}};
    for (size_t i = 0; i < COUNT_OF(SEEN); i++)
        ck_assert_str_eq(frame->class_names[frame->classes[pixel_at(frame, SEEN[i].x, 2)]], SEEN[i].name);
    ck_assert(frame->class_count == BOLO_FIRST_SCENE_CLASS + 2 &&
              frame->classes[pixel_at(frame, 12, 2)] == BOLO_FIRST_SCENE_CLASS);
    bolo_destroy(renderer);
}

// The probe knows each pixel's subject by another way.
START_TEST(a_landscape_has_its_classes_and_normals)
{
    bolo_renderer *renderer =
        renderer_from("[camera]\nwidth = 48\nheight = 32\nposition = 0 -50 14\nfov = 70\n"
                      "[terrain]\nsize = 120\nrelief = 8\ncover = mixed\nforest = 0.5\nwater_level = 4\n");
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.classes = true, .normals = true});
    unsigned seen = 0;
    for (int i = 0; i < 48 * 32; i += 7) {
        const bolo_pixel *pixel;
        ASSERT_CALL(renderer, bolo_probe(renderer, NULL, i % 48, i / 48, &pixel));
        const bolo_fragment *fragment = pixel->fragments[0];
        const char *name = frame->class_names[frame->classes[i]];
        const Vec3 normal = vec3_from_floats(frame->normals + 3 * (ptrdiff_t)i);
        seen |= 1U << frame->classes[i];
        if (strcmp(fragment->subject, "terrain") == 0) {
            char weight[32];
            snprintf(weight, sizeof weight, "%s.weight", name);
            ck_assert_double_ge(term_of(fragment, weight), 0.25);
            ASSERT_NEAR_VEC3(normal, term_of(fragment, "normal.x"), term_of(fragment, "normal.y"),
                             term_of(fragment, "normal.z"), 1e-6);
        } else if (strcmp(fragment->subject, "plant") == 0) {
            ck_assert_str_eq(name, strcmp(fragment->surface, "grass") == 0 ? "grass" : "trees");
            const double toward = vec3_dot(normal, mat3_apply(&renderer->camera->frame.shading.screen_to_world,
                                                              (Vec3){i % 48 - 23.5, floor(i / 48.0) - 15.5, 1}));
            ck_assert_double_lt(toward, 1e-4);
        } else {
            ck_assert_str_eq(name, fragment->subject);
        }
        ck_assert_double_eq_tol(vec3_length(normal), frame->classes[i] == BOLO_CLASS_SKY ? 0 : 1, 1e-5);
    }
    const unsigned expected =
        1 << BOLO_CLASS_SKY | 1 << BOLO_CLASS_GRASS | 1 << BOLO_CLASS_WATER | 1 << BOLO_CLASS_TREES;
    ck_assert_uint_eq(seen & expected, expected);
    bolo_destroy(renderer);
}

// An ellipsoid with the half axes a, b and c has the normal (x / a², y / b², z / c²).
START_TEST(normals_are_in_the_world)
{
    bolo_renderer *renderer =
        renderer_from("[object egg]\nmodel = sphere\nscale = 40 20 10\nposition = 20 -20 0\nrotation = 0 0 90\n");
    look_at_pixels(renderer, 40, 40);
    set_key(renderer, "camera.samples", _i ? "4" : "1");
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.normals = true});
    for (int i = 0; i < 200; i++) {
        const int column = (int)random_between(14, 26), row = (int)random_between(8, 32);
        const double x = (column + 0.5 - 20) / 10, y = (20 - row - 0.5) / 20;
        const Vec3 expected = vec3_normalize((Vec3){x / 10, y / 20, sqrt(1 - x * x - y * y) / 5});
        ASSERT_NEAR_VEC3(vec3_from_floats(frame->normals + 3 * pixel_at(frame, column, row)), expected.x, expected.y,
                         expected.z, 0.02);
    }
    bolo_destroy(renderer);
}

// From 0.5 m above a street's middle, a ray that falls by s for each metre meets the kerb 3 m off at 0.5 - 3 s.
START_TEST(a_kerb_faces_its_street)
{
    bolo_renderer *renderer =
        renderer_from("[camera]\nwidth = 8\nheight = 100\nposition = 0 0 0.5\nrotation = 0 0 135\n"
                      "[sensor]\nfx = 400\ncy = 0\n[terrain]\nsize = 80\ntufts_per_square_metre = 0\n"
                      "[road r]\npoints = -20 -20, 20 20\nwidth = 6\npavement = 2\n");
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.normals = true});
    for (int row = 35; row < 100; row++) {
        const double height = 0.5 - 3 * row / 400.0, is_face = height > 0 && height < 0.12;
        if (fabs(height) > 0.004 && fabs(height - 0.12) > 0.004)
            ASSERT_NEAR_VEC3(vec3_from_floats(frame->normals + 3 * pixel_at(frame, 4, row)), is_face * sqrt(0.5),
                             -is_face * sqrt(0.5), 1 - is_face, 1e-3);
    }
    bolo_destroy(renderer);
}

// ---- Flow -----------------------------------------------------------------------------------------------------------

START_TEST(a_step_aside_gives_the_disparity)
{
    scratch_text("way.csv", "time,x,y,z,yaw\n0,0,0,0,0\n1,0,-1,0,0\n");
    bolo_renderer *renderer = renderer_from("[camera]\nwidth = 40\nheight = 30\npath = way.csv\n[sensor]\nfx = 50\n"
                                            "[object ball]\nmodel = sphere\nscale = 4\nposition = 10 0 0\n");
    const bolo_frame *frame =
        render_with(renderer, (bolo_frame_def){.depth = true, .time = 0.5, .flow = _i ? -0.25 : 0.25});
    for (size_t i = 0; i < (size_t)40 * 30; i++) {
        ck_assert_double_eq_tol(frame->flow[2 * i], (_i ? 50 : -50) * 0.25 / frame->depth[i], 1e-5);
        ck_assert_double_eq_tol(frame->flow[2 * i + 1], 0, 1e-5);
    }
    bolo_destroy(renderer);
}

START_TEST(what_passes_behind_the_camera_has_no_flow)
{
    scratch_text("way.csv", "time,x,y,z,yaw\n0,0,0,0,0\n1,20,0,0,0\n");
    bolo_renderer *renderer = renderer_from("[camera]\nwidth = 9\nheight = 9\npath = way.csv\n[object ball]\nmodel = "
                                            "sphere\nscale = 4\nposition = 10 0 0\n");
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.flow = 1});
    ck_assert(isnan(frame->flow[2 * pixel_at(frame, 4, 4)]) && fabsf(frame->flow[0]) < 1e-6F);
    ck_assert(bolo_render(renderer, &(bolo_frame_def){.flow = NAN}, NULL));
    bolo_destroy(renderer);
}

static const char *const LENSES[] = {
    "",
    "[camera]\nsamples = 4\n[sensor]\nk1 = -0.05\nk4 = 0.04\nsupersampling = 2\n",
    "[camera]\nfov = 200\n[sensor]\nfisheye = true\n",
    "[camera]\nprojection_matrix = 0.3 0 0 0  0 0.4 0 0  0 0 -0.05 0  0 0 -1 1\n",
};

// Of the nine pixels around one, those that have this id.
static int count_around(const bolo_frame *frame, const bolo_id *ids, int x, int y, bolo_id id)
{
    int count = 0;
    for (int i = 0; i < 9; i++)
        count += ids[pixel_at(frame, x + i % 3 - 1, y + i / 3 - 1)] == id;
    return count;
}

// The camera turns and moves, a box tumbles, and a worm bends in place, each by several pixels. Nothing hides anything.
START_TEST(flow_warps_the_ids_onto_the_next_frames)
{
    scratch_text("eye.csv", "time,x,y,z,roll,yaw\n0,0,-3,0.8,0,90\n1,0.5,-2.5,1,10,100\n");
    scratch_text("box.csv", "time,x,y,z,roll,yaw\n0,1.2,0,0.5,0,0\n1,1.8,0,1.5,70,30\n");
    char scene[1024], *worm = realpath("tests/determinism/files/worm.gltf", NULL);
    snprintf(scene, sizeof scene,
             "[camera]\nwidth = 200\nheight = 150\npath = eye.csv\n%s%s[object box]\nmodel = box\nscale = 0.7\npath = "
             "box.csv\n"
             "[object worm]\nmodel = %s\nanimation = sway\nposition = -0.6 0 0\nscale = 1.3\n",
             _i < 2 ? "fov = 80\n" : "", LENSES[_i], worm);
    free(worm);
    bolo_renderer *renderer = renderer_from(scene);
    static bolo_id later[200 * 150];
    memcpy(later, render_with(renderer, (bolo_frame_def){.ids = true, .time = 0.45})->ids, sizeof later);
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.ids = true, .time = 0.05, .flow = 0.4});
    int warped[3] = {0}, missed_without[3] = {0};
    for (int y = 1; y < 149; y++) {
        for (int x = 1; x < 199; x++) {
            const bolo_id id = frame->ids[pixel_at(frame, x, y)];
            const float *flow = frame->flow + 2 * pixel_at(frame, x, y);
            if (!id)
                continue;
            const int column = (int)lrintf((float)x + flow[0]), row = (int)lrintf((float)y + flow[1]);
            ck_assert(column > 0 && column < 199 && row > 0 && row < 149);
            ck_assert_int_gt(count_around(frame, later, column, row, id), 0);
            warped[id]++;
            missed_without[id] += count_around(frame, later, x, y, id) == 0;
        }
    }
    ck_assert(missed_without[1] > warped[1] / 5 && missed_without[2] > warped[2] / 5 && warped[2] > 100);
    bolo_destroy(renderer);
}

// From straight above without perspective, the flow of a skin is how far its vertices go.
START_TEST(a_skins_flow_is_that_of_its_vertices)
{
    char scene[1024], *worm = realpath("tests/determinism/files/worm.gltf", NULL);
    snprintf(scene, sizeof scene,
             "[object worm]\nmodel = %s\nanimation = sway\nposition = 60 -100 0\nscale = 50\nrotation = -90 0 0\n",
             worm);
    free(worm);
    bolo_renderer *renderer = renderer_from(scene);
    look_at_pixels(renderer, 120, 120);
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.depth = true, .time = 0.05, .flow = 0.4});
    const Mesh *now = &world_model(&renderer->world, 0)->mesh, *later = &world_model(&renderer->later, 0)->mesh;
    const Affine to_world = world_transform(&renderer->world, 0);
    double farthest = 0;
    for (size_t i = 0; i < now->triangle_count; i++) {
        const Vec3 from = affine_apply(&to_world, vec3_from_floats(mesh_point(now, (uint32_t)i, 0.3, 0.3).position));
        const Vec3 to = affine_apply(&to_world, vec3_from_floats(mesh_point(later, (uint32_t)i, 0.3, 0.3).position));
        const size_t pixel = pixel_at(frame, (int)from.x, (int)-from.y);
        if (fabs(100 - from.z - frame->depth[pixel]) > 0.5) // hidden, or steep
            continue;
        ck_assert_double_eq_tol(frame->flow[2 * pixel], to.x - from.x, 1);
        ck_assert_double_eq_tol(frame->flow[2 * pixel + 1], from.y - to.y, 1);
        farthest = max_double(farthest, fabs(to.x - from.x));
    }
    ck_assert_double_gt(farthest, 5);
    bolo_destroy(renderer);
}

// ---- Boxes ----------------------------------------------------------------------------------------------------------

START_TEST(a_box_has_its_objects_size_and_pose)
{
    scratch_text("m.obj", "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 3\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n");
    scratch_text("way.csv", "time,x,y,z,yaw\n0,0,0,0,0\n2,2,4,0,180\n3,2,4,0,180\n");
    bolo_renderer *renderer =
        renderer_from("[camera]\nwidth = 40\nheight = 30\nposition = 0 -20 9\n"
                      "[object m]\nmodel = m.obj\nup = z\nforward = y\nscale = 2 1 1\nclass = wedge\npath = way.csv\n");
    const bolo_frame *frame = render_with(renderer, (bolo_frame_def){.time = 2.5, .labels = true});
    ck_assert(frame->labels->count == 1 && frame->labels->class_count == 1 && !frame->ids);
    const bolo_label *label = frame->labels->items;
    // Facing y, its 2 x 1 x 3 is 1 long and 2 wide, from 0 to -2, and then twice as long. It has turned round.
    ck_assert(label->size[0] == 2 && label->size[1] == 2 && label->size[2] == 3);
    ck_assert(label->centre[0] == 1 && label->centre[1] == 5 && label->centre[2] == 1.5);
    ck_assert(label->pose.position[0] == 2 && label->pose.position[1] == 4 && fabs(label->pose.quaternion[2]) == 1);
    ck_assert_str_eq(label->class_name, "wedge");
    bolo_destroy(renderer);
}

START_TEST(late_labels_leave_the_frame_and_the_sensor_alone)
{
    static const char SCENE[] = "[camera]\nwidth = 40\nheight = 30\n[sensor]\ntime_constant = 0.1\n[object a]\nmodel = "
                                "box\nclass = crate\ninternal_temperature.0 = 80\n";
    bolo_renderer *asked = renderer_from(SCENE), *other = renderer_from(SCENE);
    for (int i = 0; i < 3; i++) {
        const bolo_frame_def def = {.time = i * 0.05, .labels = true};
        set_key(asked, "object a.position", "%d 0 0", i);
        set_key(other, "object a.position", "%d 0 0", i);
        const bolo_frame *frame = render_with(asked, (bolo_frame_def){.time = def.time}),
                         *expected = render_with(other, def);
        const bolo_labels *labels;
        ASSERT_CALL(asked, bolo_get_labels(asked, NULL, &labels));
        ck_assert(bolo_hash_frame(frame) == bolo_hash_frame(expected) && labels->count == 1);
        ck_assert_str_eq(labels->items->mask, expected->labels->items->mask);
    }
    bolo_destroy(asked);
    bolo_destroy(other);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_pixel_has_the_class_of_what_it_sees, 0, 4);
    tcase_add_test(tests, a_landscape_has_its_classes_and_normals);
    tcase_add_test(tests, a_kerb_faces_its_street);
    tcase_add_loop_test(tests, normals_are_in_the_world, 0, 2);
    tcase_add_loop_test(tests, a_step_aside_gives_the_disparity, 0, 2);
    tcase_add_test(tests, what_passes_behind_the_camera_has_no_flow);
    tcase_add_loop_test(tests, flow_warps_the_ids_onto_the_next_frames, 0, COUNT_OF(LENSES));
    tcase_add_test(tests, a_skins_flow_is_that_of_its_vertices);
    tcase_add_test(tests, a_box_has_its_objects_size_and_pose);
    tcase_add_test(tests, late_labels_leave_the_frame_and_the_sensor_alone);
}
