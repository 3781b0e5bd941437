// [vary] and [scatter], through the scenes that they draw.
#include "api/renderer.h"
#include "base/hash.h"
#include "render/viewpoint.h"
#include "scene/placement.h"
#include "support/support.h"
#include "vary/room.h"

#include <stdio.h>

// Built-in boxes are 1 m a side, about their centres.
#define BOXES                                                             \
    "[camera]\nwidth = 32\nheight = 24\nposition = 0 -10 1\n"             \
    "[environment]\ntime = 2023-06-21T12:00+09:00\n"                      \
    "[object car]\nmodel = box\nscale = 4 1.8 1.5\nposition = 0 0 0.75\n" \
    "on_ground = true\n[object man]\nmodel = box\nscale = 0.4 0.6 1.8\n"  \
    "position = 0 3 0.9\non_ground = true\n"
enum { FIRST_FREE_LINE = 17 };

#define STREET "[terrain]\nsize = 200\n[road main]\npoints = -90 0, 90 0\nwidth = 8\n"

typedef struct Set {
    bolo_renderer *renderer;
    Variation *variation;
    Report report;
    Draws draws;
    const Scene *scene; // the latest that was drawn
} Set;

static bool try_open(Set *set, const char *more, const char *override)
{
    char text[4096];
    snprintf(text, sizeof text, BOXES "%s", more);
    *set = (Set){.renderer = bolo_create()};
    bolo_set_threads(set->renderer, 1);
    if (bolo_load_scene(set->renderer, scratch_text("scene.ini", text), &override, override != NULL))
        return FAIL(&set->report, BOLO_ERROR_INPUT, "%s", bolo_error_message(set->renderer));
    set->variation = renderer_variation(set->renderer, &set->report);
    return set->variation != NULL;
}

static void open_set(Set *set, const char *more)
{
    ASSERT_OK(try_open(set, more, NULL), set->report);
}

static void close_set(Set *set)
{
    draws_free(&set->draws);
    variation_destroy(set->variation);
    bolo_destroy(set->renderer);
}

static const Settings *draw(Set *set, int index)
{
    ASSERT_OK(renderer_draw(set->renderer, set->variation, 7, (uint64_t)index, &set->draws, &set->report), set->report);
    set->scene = set->renderer->scene;
    return &set->scene->settings;
}

static json_t *copies_of(const Set *set, const char *scatter)
{
    return json_object_get(json_object_get(set->draws.scatters, scatter), "copies");
}

static const Instance *copy_of(const Set *set, const char *scatter, size_t index)
{
    const json_t *id = json_object_get(json_array_get(copies_of(set, scatter), index), "id");
    return scene_find_instance(set->scene, (bolo_id)json_integer_value(id));
}

static View view_of(Set *set)
{
    View view;
    ASSERT_OK(camera_view(&set->scene->settings.camera, set->scene, 0, &view, &set->report), set->report);
    return view;
}

// ---- [vary] ---------------------------------------------------------------------------------------------------------

static const struct {
    const char *text;
    double mean, deviation, low, high;
} MOMENTS[] = {
    {"uniform 10 40", 25, 8.660, 10, 40}, // the width over the root of 12
    {"normal 50 10", 50, 10, 10, 90},
    {"normal 0 10", 7.979, 6.028, 0, 40}, // the key's range leaves the half-normal
    {"normal 50 10 within 40 60", 50, 5.396, 40, 60},
    {"choice 10 10 40", 20, 14.142, 10, 40},
    {"Choice 0, uniform 0 60", 15, 19.365, 0, 60}, // the mean square is 600
};

START_TEST(distributions_have_their_moments)
{
    enum { FRAMES = 3000 };
    char text[128];
    snprintf(text, sizeof text, "[vary]\nenvironment.relative_humidity = %s\n", MOMENTS[_i].text);
    Set set;
    open_set(&set, text);
    double sum = 0, squares = 0, deviation = MOMENTS[_i].deviation;
    for (int i = 0; i < FRAMES; i++) {
        double value = draw(&set, i)->environment.relative_humidity;
        ck_assert(value >= MOMENTS[_i].low && value <= MOMENTS[_i].high);
        ck_assert(value == json_number_value(json_object_get(set.draws.values, "environment.relative_humidity")));
        sum += value / FRAMES;
        squares += value * value / FRAMES;
    }
    ck_assert_double_eq_tol(sum, MOMENTS[_i].mean, 4 * deviation / sqrt(FRAMES));
    ck_assert_double_eq_tol(sqrt(squares - sum * sum), deviation, 0.06 * deviation);
    close_set(&set);
}

START_TEST(keys_of_every_kind_vary)
{
    Set set;
    open_set(&set, "[class a b]\n[class c]\n[vary]\ncamera.width = uniform 30 32\n"
                   "camera.position = uniform 0 -20 1, 5 -10 1\nenvironment.shadows = choice on off\n"
                   "object car.scale = normal 1 2\nobject car.model = choice box, sphere\n"
                   "object man.class = choice \"a b\" c\nmaterial man.emissivity = 0.5\n"
                   "object man.internal_temperature.1 = choice none, uniform 30 31\n");
    int widths[3] = {0}, shadows = 0, boxes = 0, heated = 0, in_c = 0;
    for (int i = 0; i < 300; i++) {
        const Settings *settings = draw(&set, i);
        ck_assert(settings->camera.width >= 30 && settings->camera.width <= 32);
        widths[settings->camera.width - 30]++;
        Vec3 eye = settings->camera.position;
        ck_assert(eye.x > 0 && eye.x < 5 && eye.y > -20 && eye.y < -10 && eye.z == 1);
        const ObjectSpec *car = &scene_find_object(set.scene, "car")->merged;
        const Object *man = scene_find_object(set.scene, "man");
        ck_assert(car->scale.x > 0 && car->scale.x == car->scale.z);
        ck_assert(man->materials.items[0].finish.substance.emissivity == 0.5);
        shadows += settings->environment.shadows;
        boxes += car->model == man->merged.model;
        heated += man->merged.heat[1].kind == HEAT_TEMPERATURE;
        in_c += strcmp(man->merged.class_name->text, "c") == 0;
    }
    for (int i = 0; i < 3; i++)
        ck_assert(widths[i] > 70 && widths[i] < 130);
    const int halves[] = {shadows, boxes, heated, in_c};
    for (int i = 0; i < 4; i++)
        ck_assert(halves[i] > 115 && halves[i] < 185);
    close_set(&set);
}

START_TEST(a_drawn_time_brings_its_zone_to_a_scene_without_one)
{
    Set set;
    ASSERT_OK(try_open(&set, "[vary]\nenvironment.time = uniform 2024-06-01T12:00-07:00 2024-06-09T12:00-07:00\n",
                       _i ? "environment.sun_direction=0 0 1" : NULL),
              set.report);
    const Environment *environment = &draw(&set, 0)->environment;
    ck_assert_int_eq(environment->time_zone, (_i ? -7 : 9) * 3600);
    ck_assert_double_eq(environment->longitude, _i ? -105 : 135);
    close_set(&set);
}

START_TEST(winter_nights_wrap_on_the_scenes_clock)
{
    Set set;
    open_set(&set, "[vary]\nenvironment.time_of_day = uniform 22:00 4:00\nenvironment.date = uniform 12-30 01-02\n");
    const double december_30 = 19721; // days from 1970 to that of 2023
    int days[4] = {0}, before_midnight = 0;
    for (int i = 0; i < 600; i++) {
        double local = draw(&set, i)->environment.time + 9 * 3600, day = floor(local / 86400) - december_30;
        double hour = fmod(local, 86400) / 3600;
        ck_assert(day >= 0 && day <= 3 && (hour >= 22 || hour <= 4));
        days[(int)day]++;
        before_midnight += hour >= 22;
        const char *noted = json_string_value(json_object_get(set.draws.values, "environment.time"));
        double time;
        int zone;
        ASSERT_OK(value_read_time(noted, &time, &zone, &set.report), set.report);
        ck_assert(time + zone == local && zone == 9 * 3600);
    }
    for (int i = 0; i < 4; i++)
        ck_assert_int_gt(days[i], 110);
    ck_assert(before_midnight > 160 && before_midnight < 240);
    close_set(&set);
}

START_TEST(settings_that_contradict_are_drawn_again)
{
    Set set;
    open_set(&set, "[vary]\ncamera.near = uniform 1 6\ncamera.far = uniform 4 9\n");
    for (int i = 0; i < 300; i++) {
        const CameraSpec *camera = &draw(&set, i)->camera;
        ck_assert(camera->near < camera->far);
    }
    close_set(&set);
}

// ---- Independence ---------------------------------------------------------------------------------------------------

#define TRAFFIC                                                                                   \
    STREET "[sensor]\nnetd = 1\n[vary]\ncamera.fov = uniform 30 60\n[scatter car]\nroad = main\n" \
           "count = uniform 1 9\ninternal_temperature.0 = normal 70 10\n"

static uint64_t frame_hash(Set *set, int index)
{
    draw(set, index);
    const bolo_frame *frame;
    ck_assert_int_eq(bolo_render(set->renderer, NULL, &frame), BOLO_OK);
    return bolo_hash_frame(frame);
}

START_TEST(a_frame_does_not_depend_on_those_before)
{
    Set forwards, backwards;
    open_set(&forwards, TRAFFIC);
    open_set(&backwards, TRAFFIC);
    const Landscape *landscape = forwards.renderer->scene->landscape;
    uint64_t hashes[6];
    for (int i = 0; i < 6; i++)
        hashes[i] = frame_hash(&forwards, i);
    for (int i = 5; i >= 0; i--)
        ck_assert(frame_hash(&backwards, i) == hashes[i]);
    ck_assert_ptr_eq(forwards.scene->landscape, landscape);
    close_set(&forwards);
    close_set(&backwards);
}

START_TEST(noise_differs_when_nothing_else_does)
{
    Set set;
    open_set(&set, _i ? "[sensor]\nnetd = 1\n" : "[sensor]\nnoise = 0.2\n");
    ck_assert(frame_hash(&set, 0) != frame_hash(&set, 1));
    ck_assert(frame_hash(&set, 0) == frame_hash(&set, 0));
    close_set(&set);
}

START_TEST(more_keys_and_scatters_leave_the_others_alone)
{
    Set plain, more;
    open_set(&plain, TRAFFIC);
    open_set(&more, "[vary]\nenvironment.wind_speed = uniform 0 9\n" TRAFFIC "[scatter man]\narea = -9 -9, 9 9\n"
                    "keep_original = true\n");
    for (int i = 0; i < 20; i++) {
        ck_assert(draw(&plain, i)->camera.fov == draw(&more, i)->camera.fov);
        ck_assert(json_equal(copies_of(&plain, "car"), copies_of(&more, "car")));
        ck_assert_uint_eq(copy_of(&more, "car", 0)->id, 3);
        ck_assert_uint_eq(copy_of(&more, "man", 0)->id, 3 + 9);
    }
    close_set(&plain);
    close_set(&more);
}

START_TEST(overrides_take_the_place_of_lines)
{
    Set set;
    ASSERT_OK(try_open(&set, TRAFFIC, "vary.Camera.FOV=20"), set.report);
    ck_assert(draw(&set, 0)->camera.fov == 20);
    close_set(&set);
    ASSERT_OK(try_open(&set, TRAFFIC, "scatter car.internal_temperature.0=5"), set.report);
    draw(&set, 0);
    ck_assert(copy_of(&set, "car", 0)->heat[0].value == 5);
    close_set(&set);
}

// ---- [scatter] ------------------------------------------------------------------------------------------------------

// Whether a point of the world is within a box.
static bool box_holds(const Affine *to_box, Vec3 point)
{
    Vec3 at = vec3_abs(affine_apply(to_box, point));
    return at.x < 0.5 && at.y < 0.5 && at.z < 0.5;
}

// By points all over one box's middle plane, which knows nothing of separating axes.
static void assert_apart(const Scene *scene, const Instance *a, const Instance *b)
{
    Affine from_a = instance_to_world(a, scene->landscape), from_b = instance_to_world(b, scene->landscape);
    Affine to_b = affine_inverse(&from_b);
    for (int x = -5; x <= 5; x++)
        for (int y = -5; y <= 5; y++)
            ck_assert(!box_holds(&to_b, affine_apply(&from_a, (Vec3){x * 0.0999, y * 0.0999, 0})));
}

START_TEST(a_crowd_overlaps_nothing_and_ends_when_full)
{
    Set set;
    open_set(&set, "[object floor]\nmodel = plane\nscale = 100\n[object shed]\nmodel = box\nscale = 6 3 4\n"
                   "rotation = 0 0 30\n[scatter crowd]\nobject = choice car man\ncount = 500\ngap = 0\n"
                   "area = -8 -12, 8 -12, 0 8\nscale = uniform 0.8 1.2\n");
    for (int frame = 0; frame < 6; frame++) {
        draw(&set, frame);
        size_t count = json_array_size(copies_of(&set, "crowd"));
        ck_assert(count > 20 && count < 500);
        ck_assert(!scene_find_instance(set.scene, 1)->visible && !scene_find_instance(set.scene, 2)->visible);
        for (size_t i = 0; i < count; i++) {
            const Instance *copy = copy_of(&set, "crowd", i);
            ck_assert(copy->visible && copy->position.y >= -12 &&
                      fabs(copy->position.x) <= 0.4 * (8 - copy->position.y));
            Affine to_world = instance_to_world(copy, NULL), to_box = affine_inverse(&to_world);
            ck_assert_double_eq_tol(affine_apply(&to_world, (Vec3){0, 0, -0.5}).z, 0, 1e-6);
            ck_assert(!box_holds(&to_box, (Vec3){0, -10, 1}));
            assert_apart(set.scene, copy, scene_find_instance(set.scene, 4));
            for (size_t k = 0; k < count; k++)
                if (k != i)
                    assert_apart(set.scene, copy, copy_of(&set, "crowd", k));
        }
    }
    close_set(&set);
}

START_TEST(traffic_keeps_its_side_and_people_the_verges)
{
    Set set;
    const char *text = STREET "[scatter car]\nroad = main\nlanes = 4\ngap = 0.1\ncount = 20\nkeep_original = true\n"
                              "[scatter man]\nroad = main\nalong = verges\ncount = 20\n";
    ASSERT_OK(try_open(&set, text, _i ? "scatter car.traffic=left" : NULL), set.report);
    int in_lane[4] = {0};
    for (int frame = 0; frame < 10; frame++) {
        draw(&set, frame);
        ck_assert(scene_find_instance(set.scene, 1)->visible);
        for (size_t i = 0; i < 20; i++) {
            const Instance *car = copy_of(&set, "car", i), *man = copy_of(&set, "man", i);
            double y = car->position.y;
            ck_assert(fabs(y) == 1 || fabs(y) == 3);
            ck_assert(car->rotation[0][0] == ((y < 0) == !_i ? 1 : -1)); // eastward on the south side, keeping right
            in_lane[(int)(y + 3) / 2]++;
            ck_assert(fabs(man->position.y) >= 4.5 && fabs(man->position.y) <= 6 && fabsf(man->rotation[0][0]) == 1);
        }
    }
    for (int lane = 0; lane < 4; lane++)
        ck_assert_int_gt(in_lane[lane], 30);
    close_set(&set);
}

START_TEST(copies_keep_out_of_water_and_trees)
{
    Set set;
    open_set(&set, "[terrain]\nsize = 200\nrelief = 20\nwater_level = 8\nforest = 0.3\n"
                   "[scatter man]\narea = -300 -300, 300 300\ncount = 150\n"
                   "[scatter car]\narea = -100 -100, 100 100\nground = water\ncount = 3\n");
    draw(&set, 0);
    const Landscape *landscape = set.scene->landscape;
    ck_assert_uint_gt(landscape->trees.plants.count, 50);
    for (size_t i = 0; i < 150; i++) {
        Vec3 at = copy_of(&set, "man", i)->position;
        ck_assert(fabs(at.x) < 100 && fabs(at.y) < 100 && landscape_height(landscape, at.x, at.y) > 8);
        for (size_t k = 0; k < landscape->trees.plants.count; k++) {
            const float *foot = landscape->trees.plants.items[k].position;
            ck_assert(hypot(foot[0] - 100 - at.x, foot[1] - 100 - at.y) > 0.5);
        }
    }
    Vec3 boat = copy_of(&set, "car", 2)->position;
    ck_assert(landscape_height(landscape, boat.x, boat.y) == 8);
    close_set(&set);
}

START_TEST(a_calibration_holds_against_drawn_presets_and_fields_of_view)
{
    scratch_text("c.yaml", "resolution: [64, 48]\nintrinsics: [50, 51, 30, 20]\ndistortion_coeffs: [-0.1]\n");
    Set set;
    ASSERT_OK(try_open(&set, "[vary]\nsensor.preset = choice boson640 tau2\ncamera.fov = uniform 30 60\n",
                       "sensor.calibration=c.yaml"),
              set.report);
    const Settings *settings = draw(&set, 0);
    bolo_camera camera;
    ck_assert_int_eq(bolo_get_camera(set.renderer, NULL, 0, &camera), BOLO_OK);
    ck_assert(camera.width == 64 && camera.height == 48 && camera.fx == 50 && camera.fy == 51 && camera.cx == 30);
    ck_assert(camera.distortion[0] == -0.1 && settings->camera.optics.blur > 0 && settings->camera.samples == 4);
    close_set(&set);
}

START_TEST(a_camera_in_a_lane_sees_what_is_put_in_view)
{
    Set set;
    open_set(&set, STREET "[scatter man]\nin_view = 10 30\ncount = 5\n"
                          "[scatter camera]\nroad = main\narea = -50 -9, 50 9\nheight = 1.2\n");
    for (int frame = 0; frame < 30; frame++) {
        draw(&set, frame);
        View view = view_of(&set);
        double eastward = view.eye.y < 0 ? 1 : -1;
        ck_assert(fabs(view.eye.y) == 2 && view.eye.z == 1.2 && fabs(view.eye.x) <= 50);
        ck_assert(view.to_screen.row[2].x == eastward);
        for (size_t i = 0; i < 5; i++) {
            Vec3 to = vec3_sub(copy_of(&set, "man", i)->position, view.eye);
            ck_assert(vec3_length(to) >= 10 && vec3_length(to) <= 30);
            ck_assert(fabs(to.y) <= to.x * eastward * tan(22.5 * PI / 180));
        }
    }
    close_set(&set);
}

// The bearings that each shows, in degrees to either side of the north: a rig that looks both ways; a fisheye; and a
// pincushion, whose edge at tan 45° = 1 shows x = 0.8477, where x + 0.25 x³ = 1.
static const struct {
    const char *text;
    Range ahead, behind;
} SIGHTS[] = {
    {"[camera rear]\nmounted_on = camera\nrotation = 0 0 180\nfov = 90\n", {0, 22.5}, {135, 180}},
    {"[camera wide]\nfov = 220\n[sensor wide]\nfisheye = true\n", {0, 70}, {70, 110}},
    {"[camera wide]\nfov = 90\n[sensor wide]\nk1 = 0.25\n", {0, 25}, {25, 40.3}},
};

START_TEST(in_view_fills_the_picture_of_every_camera_and_lens)
{
    Set set;
    char text[512];
    snprintf(text, sizeof text, "%s[vary]\ncamera.rotation = 0 0 90\n[scatter man]\nin_view = 20 40\ncount = 60\n",
             SIGHTS[_i].text);
    open_set(&set, text);
    draw(&set, 0);
    int ahead = 0, behind = 0;
    for (size_t i = 0; i < 60; i++) {
        const Vec3 at = copy_of(&set, "man", i)->position;
        const double bearing = fabs(atan2(at.x, at.y + 10)) * 180 / PI;
        ahead += bearing >= SIGHTS[_i].ahead.low && bearing < SIGHTS[_i].ahead.high;
        behind += bearing >= SIGHTS[_i].behind.low && bearing <= SIGHTS[_i].behind.high;
    }
    ck_assert_msg(ahead + behind == 60 && ahead > 10 && behind > 10, "%d and %d", ahead, behind);
    close_set(&set);
}

START_TEST(a_named_camera_keeps_its_room)
{
    Set set;
    open_set(&set, "[camera post]\nposition = 50 0 1\n[scatter car]\narea = 47 -3, 53 3\ncount = 3\nheading = 0\n");
    for (int frame = 0; frame < 30; frame++) {
        draw(&set, frame);
        for (size_t i = 0; i < json_array_size(copies_of(&set, "car")); i++) {
            const Vec3 at = copy_of(&set, "car", i)->position;
            ck_assert(fabs(at.x - 50) > 2 || fabs(at.y) > 0.9);
        }
    }
    close_set(&set);
}

START_TEST(a_camera_circles_a_scattered_target)
{
    Set set;
    open_set(&set, "[scatter car]\narea = -50 -50, 50 50\ncount = 3\n"
                   "[scatter camera]\ntarget = car\ndistance = 20\nazimuth = 90\nelevation = 30\n");
    for (int frame = 0; frame < 30; frame++) {
        draw(&set, frame);
        bolo_id id = (bolo_id)json_integer_value(json_object_get(set.draws.camera, "target"));
        Affine pose = instance_pose(scene_find_instance(set.scene, id)), to_car = affine_inverse(&pose);
        View view = view_of(&set);
        Vec3 eye = affine_apply(&to_car, view.eye);
        ck_assert(id >= 3 && vec3_length(vec3_sub(eye, (Vec3){0, 10 * sqrt(3), 10})) < 1e-4);
        Vec3 screen = mat3_apply(&view.to_screen, vec3_sub(pose.offset, view.eye));
        ck_assert(vec3_length(vec3_sub(screen, (Vec3){0, 0, 20})) < 1e-6);
    }
    close_set(&set);
}

// A trunk 1 m square whose middle is 1 m east of the model's origin, under a crown 8 m across and 3 m up. y is up.
static const char TREE[] =
    "usemtl bark\nv 0.5 0 -0.5\nv 1.5 0 -0.5\nv 1.5 0 0.5\nv 0.5 0 0.5\nv 0.5 9 -0.5\nv 1.5 9 -0.5\n"
    "v 1.5 9 0.5\nv 0.5 9 0.5\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
    "usemtl leaves\nv -4 3 -4\nv 4 3 -4\nv 4 3 4\nv -4 3 4\nv 0 10 0\n"
    "f 9 10 13\nf 10 11 13\nf 11 12 13\nf 12 9 13\n";

// In half sides of the nearest trunk of TREE, from its middle along its sides.
static double distance_to_trunks(const Plants *trees, double x, double y)
{
    double nearest = INFINITY;
    for (const Plant *tree = trees->plants.items; tree < trees->plants.items + trees->plants.count; tree++) {
        double east = (x - tree->position[0]) / tree->scale, north = (y - tree->position[1]) / tree->scale;
        double along = east * tree->cos_turn + north * tree->sin_turn - 1;
        double aside = north * tree->cos_turn - east * tree->sin_turn;
        nearest = min_double(nearest, 2 * max_double(fabs(along), fabs(aside)));
    }
    return nearest;
}

START_TEST(a_trunk_takes_its_own_room_and_a_crown_none)
{
    scratch_text("tree.obj", TREE);
    Set set;
    open_set(&set, "[terrain]\nsize = 60\nforest = 1\ntrees = tree.obj\ntree_scale = 2\n[scatter man]\n"
                   "area = -25 -25, 25 25\ncount = 1500\nscale = 0.02\ngap = 0\n");
    draw(&set, 0);
    ck_assert_uint_eq(json_array_size(copies_of(&set, "man")), 1500);
    double nearest = INFINITY;
    for (size_t i = 0; i < 1500; i++) {
        Vec3 at = copy_of(&set, "man", i)->position;
        nearest = min_double(nearest, distance_to_trunks(&set.scene->landscape->trees, at.x + 30, at.y + 30));
    }
    ck_assert(nearest > 1 && nearest < 1.05);
    close_set(&set);
}

START_TEST(a_dense_forest_has_room_for_a_crowd_and_a_camera)
{
    static const char *const KINDS[] = {"conifer", "broadleaf"};
    char text[256];
    snprintf(text, sizeof text,
             "[terrain]\nsize = 100\nforest = 1\ntrees = %s\n[scatter camera]\narea = -40 -40, 40 40\n"
             "[scatter man]\narea = -40 -40, 40 40\ncount = 214\n",
             KINDS[_i]);
    Set set;
    open_set(&set, text);
    draw(&set, 0);
    ck_assert_uint_eq(json_array_size(copies_of(&set, "man")), 214);
    ck_assert(json_is_true(json_object_get(set.draws.camera, "placed")));
    const Species *species = set.scene->landscape->trees.species;
    ck_assert(species->trunk.extent[0] > 0.15 && species->trunk.extent[0] < 0.7 && species->box.extent[0] > 3);
    close_set(&set);
}

// Boxes along the axes, of sizes that span many levels of the grid.
START_TEST(the_room_parts_things_by_height_too)
{
    Room room = {0};
    Report report = {0};
    for (size_t i = 0; i < 2000; i++) {
        double size = pow(10, random_between(-2.5, 0.5));
        Vec3 half = {size * random_between(0.1, 1), size * random_between(0.1, 1), size * random_between(0, 3)};
        Vec3 centre = {random_between(-5, 5), random_between(-5, 5), random_between(-5, 5)};
        Footprint box = footprint_at(centre, (Vec3){1, 0, 0}, half, 0);
        bool is_free = true;
        for (const Occupant *other = room.taken.items; other && other < room.taken.items + room.taken.count; other++) {
            Vec3 apart =
                vec3_sub(vec3_abs(vec3_sub(centre, other->footprint.centre)), vec3_add(half, other->footprint.half));
            is_free &= apart.x >= 0 || apart.y >= 0 || apart.z > 0;
        }
        ck_assert(room_has(&room, &box, &(Needs){0}) == is_free);
        ASSERT_OK(!is_free || room_take(&room, &box, &report), report);
    }
    ck_assert(room.taken.count > 500 && room.taken.count < 1900);
    room_free(&room);
}

// Squares along the axes are apart if their centres differ by their half sides, in x or in y.
START_TEST(the_room_finds_every_neighbour)
{
    Room room = {0};
    Report report = {0};
    Footprint placed[400];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(placed); i++) {
        double half = i % 40 ? random_between(0.1, 9) : random_between(10, 40);
        Vec3 centre = {random_between(-200, 200) + 5e6 * _i, random_between(-200, 200), 0};
        Footprint square = footprint_at(centre, (Vec3){1, 0, 0}, (Vec3){half, half, 1}, 0);
        bool is_free = true;
        for (size_t k = 0; k < count; k++) {
            Vec3 offset = vec3_abs(vec3_sub(centre, placed[k].centre));
            is_free &= max_double(offset.x, offset.y) >= half + placed[k].half.x;
        }
        ck_assert(room_has(&room, &square, &(Needs){0}) == is_free);
        if (is_free) {
            placed[count++] = square;
            ASSERT_OK(room_take(&room, &square, &report), report);
        }
    }
    ck_assert(count > 100 && count < 350);
    room_free(&room);
}

// Shards on other CPUs, built by other compilers, must draw the same bits. A new hash means that every dataset changes.
START_TEST(draws_are_the_same_everywhere)
{
    Set set;
    open_set(&set, STREET "[vary]\nenvironment.air_temperature = normal 8 7 within -10 25\n"
                          "environment.date = uniform 12-01 02-28\nenvironment.time_of_day = normal 22:00 3\n"
                          "[scatter car]\ncount = uniform 2 6\nroad = main\nturn = normal 0 5\n"
                          "internal_temperature.0 = choice none, uniform 60 90\n"
                          "[scatter camera]\ntarget = car\ndistance = uniform 10 30\nelevation = uniform 5 40\n"
                          "[scatter man]\ncount = 9\nin_view = 5 60\nscale = normal 1 0.1\n");
    uint64_t hash = 0;
    for (int frame = 0; frame < 20; frame++) {
        draw(&set, frame);
        json_t *record = draws_to_json(&set.draws);
        char text[1 << 13];
        size_t length = json_dumpb(record, text, sizeof text, JSON_COMPACT | JSON_REAL_PRECISION(17));
        ck_assert(length > 1000 && length <= sizeof text);
        hash = hash_bytes(hash, text, length);
        json_decref(record);
    }
    ck_assert_uint_eq(hash, 0x4e82db7ac88b1be0U);
    close_set(&set);
}

START_TEST(the_shipped_dataset_finds_room)
{
    Set set = {.renderer = bolo_create()};
    ck_assert_int_eq(bolo_load_scene(set.renderer, "data/dataset.ini", NULL, 0), BOLO_OK);
    set.variation = renderer_variation(set.renderer, &set.report);
    ASSERT_OK(set.variation, set.report);
    for (int i = 0; i < 100; i++) {
        draw(&set, i);
        ck_assert(json_is_true(json_object_get(set.draws.camera, "placed")));
        ck_assert(json_array_size(copies_of(&set, "trucks")) && json_array_size(copies_of(&set, "pedestrians")));
    }
    close_set(&set);
}

// ---- Mistakes -------------------------------------------------------------------------------------------------------

static const struct {
    const char *text;
    int line; // of the text, from 0
    const char *message;
} MISTAKES[] = {
    {"[vari]", 0, "did you mean 'vary'"},
    {"[scatter]", 0, "needs a name"},
    {"[scatter a]\n[scatter a]", 1, "given twice"},
    {"[vary]\ncamera.fv = 3", 1, "did you mean 'fov'"},
    {"[vary]\ncamera.fov = unifrom 3 4", 1, "did you mean 'uniform'"},
    {"[vary]\ncamera.fov = uniform(3, 4)", 1, "without brackets"},
    {"[vary]\ncamera.fov = uniform 30", 1, "2 numbers in all"},
    {"[vary]\ncamera.fov = uniform 30,5", 1, "the lower end must come first"},
    {"[vary]\ncamera.fov = uniform 30 200", 1, "200"},
    {"[vary]\ncamera.fov = normal 400 1", 1, "the mean"},
    {"[vary]\ncamera.fov = normal 20 -1", 1, "negative"},
    {"[vary]\ncamera.fov = choice 20 30 x", 1, "'x'"},
    {"[vary]\ncamera.fov = choice", 1, "missing"},
    {"[vary]\ncamera.fov = 3\ncamera.fov = 4", 2, "the same thing"},
    {"[vary]\ncamera.samples = uniform 1 4", 1, "1 or 4"},
    {"[vary]\ncamera.width = uniform 1.5 4", 1, "whole"},
    {"[vary]\ncamera.near = uniform 6e4 7e4", 0, "less than camera.far"},
    {"[vary]\ncamera.look_at = choice car cra", 1, "cra"},
    {"[vary]\nobject cars.scale = 2", 1, "did you mean 'car'"},
    {"[vary]\nobject car.scale = uniform -1 1", 1, "clear of 0"},
    {"[vary]\nobject car.model = uniform 1 2", 1, "use choice"},
    {"[vary]\nobject car.model = choice box gone.obj", 1, "gone.obj"},
    {"[vary]\nobject car.class = choice van", 1, "[class van]"},
    {"[vary]\nclass van.scale = 2\nobject car.class = choice van", 2, "[class van]"},
    {"[object b]\nmodel = box\nclass = car\n[vary]\nclass cra.scale = 2", 4, "class 'cra'; did you mean 'car'?"},
    {"[vary]\nmaterial cra*.albedo = 1", 1, "'cra*' matches nothing; the materials are 'car', 'man'"},
    {"[vary]\nmaterial man/car.albedo = 1", 1, "'man/car' matches nothing"},
    {"[vary]\nmaterial terrain/dirt.emissivity = 1", 1, "matches nothing"},
    {"[material cra]\n[vary]\nmaterial cra.albedo = 1", 2, "matches nothing"},
    {"[vary]\nroad mian.width = 3", 1, "no road named 'mian'"},
    {"[vary]\ncamera.fov = uniform 3 4\nobject car.scale = uniform 1 2\nobject man.animation = choice none walk\n"
     "camera.far = uniform 50 60\nobject man.scale = uniform 1 2",
     3, "object man.animation: "},
    {"[vary]\ndate = 01-01", 1, "environment.date"},
    {"[vary]\nenvironment.date = uniform 13-01 02-01", 1, "not a date"},
    {"[vary]\nenvironment.time_of_day = uniform 6pm 7pm", 1, "not a time of day"},
    {"[scatter car]", 0, "needs an area"},
    {"[scatter cars]\narea = 0 0, 9 9", 0, "needs an object"},
    {"[scatter car]\naera = 0 0, 9 9", 1, "did you mean 'area'"},
    {"[scatter car]\narea = 0 0, 0 9", 1, "one line"},
    {"[scatter car]\nroad = main", 1, "no road named"},
    {"[scatter car]\nlanes = 2", 1, "without road"},
    {"[scatter car]\ninstances = none", 1, "stand where they are put"},
    {"[scatter car]\narea = 0 0, 9 9\ncount = 65534", 0, "65535"},
    {"[scatter car]\narea = 0 3, 0.1 3.1", 0, "no room"},
    {"[scatter camera]\ntarget = cra\ndistance = 9", 1, "did you mean 'car'"},
    {"[scatter camera]\ntarget = car\ndistance = 9\n[scatter car]\nin_view = 1 9", 4, "no place yet"},
    {"[scatter camera]\ntarget = car\ndistance = 9\n[scatter car]\narea = 0 0, 9 9\ncount = choice 0 1", 1, "can be 0"},
};

START_TEST(mistakes_are_found_at_load)
{
    Set set;
    ck_assert(!try_open(&set, MISTAKES[_i].text, NULL));
    char place[32];
    snprintf(place, sizeof place, "scene.ini:%d: ", FIRST_FREE_LINE + MISTAKES[_i].line);
    ASSERT_CONTAINS(set.report.message, place);
    ASSERT_CONTAINS(set.report.message, MISTAKES[_i].message);
    close_set(&set);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, distributions_have_their_moments, 0, COUNT_OF(MOMENTS));
    tcase_add_test(tests, keys_of_every_kind_vary);
    tcase_add_loop_test(tests, a_drawn_time_brings_its_zone_to_a_scene_without_one, 0, 2);
    tcase_add_test(tests, winter_nights_wrap_on_the_scenes_clock);
    tcase_add_test(tests, settings_that_contradict_are_drawn_again);
    tcase_add_test(tests, a_frame_does_not_depend_on_those_before);
    tcase_add_loop_test(tests, noise_differs_when_nothing_else_does, 0, 2);
    tcase_add_test(tests, more_keys_and_scatters_leave_the_others_alone);
    tcase_add_test(tests, overrides_take_the_place_of_lines);
    tcase_add_test(tests, a_crowd_overlaps_nothing_and_ends_when_full);
    tcase_add_loop_test(tests, traffic_keeps_its_side_and_people_the_verges, 0, 2);
    tcase_add_test(tests, copies_keep_out_of_water_and_trees);
    tcase_add_test(tests, a_trunk_takes_its_own_room_and_a_crown_none);
    tcase_add_loop_test(tests, a_dense_forest_has_room_for_a_crowd_and_a_camera, 0, 2);
    tcase_add_test(tests, the_room_parts_things_by_height_too);
    tcase_add_test(tests, a_camera_in_a_lane_sees_what_is_put_in_view);
    tcase_add_loop_test(tests, in_view_fills_the_picture_of_every_camera_and_lens, 0, COUNT_OF(SIGHTS));
    tcase_add_test(tests, a_calibration_holds_against_drawn_presets_and_fields_of_view);
    tcase_add_test(tests, a_named_camera_keeps_its_room);
    tcase_add_test(tests, a_camera_circles_a_scattered_target);
    tcase_add_loop_test(tests, the_room_finds_every_neighbour, 0, 2);
    tcase_add_test(tests, draws_are_the_same_everywhere);
    tcase_add_test(tests, the_shipped_dataset_finds_room);
    tcase_add_loop_test(tests, mistakes_are_found_at_load, 0, COUNT_OF(MISTAKES));
}
