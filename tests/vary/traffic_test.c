// The copies and the camera of a draw, as its time passes.
#include "api/renderer.h"
#include "scene/placement.h"
#include "support/rendering.h"
#include "vary/traffic.h"

#include <stdio.h>

// Built-in boxes are 1 m a side, about their centres. The street has lanes at y = ±2, and pavements from ±4 to ±6.
#define STREET                                                                         \
    "[camera]\nwidth = 32\nheight = 24\nposition = 0 -150 50\n[terrain]\nsize = 400\n" \
    "[road a]\npoints = -150 0, 150 0\nwidth = 8\npavement = 2\n"                      \
    "[class car]\nmodel = box\nscale = 4 1.8 1.5\nposition = 0 0 0.75\n"               \
    "[class man]\nmodel = box\nscale = 0.4 0.5 1.8\nposition = 0 0 0.9\n"
#define CARS "[scatter cars]\nclass = car\n"
#define EASTWARD "road = a\nside = right\n"

static bolo_renderer *drawn(const char *more, int index)
{
    char text[2048];
    snprintf(text, sizeof text, STREET "%s", more);
    bolo_renderer *renderer = renderer_from(text);
    ASSERT_CALL(renderer, bolo_draw(renderer, (uint64_t)index, 0));
    return renderer;
}

// A copy of a scatter, by its rank.
static Instance copy_at(bolo_renderer *renderer, const char *name, size_t rank, double time)
{
    const Scene *scene = renderer->scene;
    ASSERT_OK(traffic_run(scene, time, &renderer->report), renderer->report);
    const Kin kin = kin_named(scene, name);
    for (size_t i = 0; i < scene->instances.count; i++)
        if (kin_has(kin, &scene->instances.items[i]) && rank-- == 0)
            return instance_at(scene, &scene->instances.items[i], time);
    ck_abort_msg("there is no such copy of %s", name);
    return (Instance){0};
}

static double distance_gone(bolo_renderer *renderer, const char *name, double from, double to)
{
    return vec3_length(vec3_sub(copy_at(renderer, name, 0, to).position, copy_at(renderer, name, 0, from).position));
}

START_TEST(a_car_keeps_its_lane_and_its_speed)
{
    bolo_renderer *renderer = drawn(CARS EASTWARD "area = -100 -9, -50 9\nspeed = 7\n", _i);
    const Vec3 start = copy_at(renderer, "cars", 0, 0).position;
    for (int i = 0; i < 20; i++) {
        const double time = random_between(0, 10);
        const Instance car = copy_at(renderer, "cars", 0, time);
        ck_assert_double_eq_tol(car.position.x, start.x + 7 * time, 1e-6);
        ck_assert(fabs(car.position.y + 2) < 1e-6 && car.position.z == 0.75 && car.rotation[0][0] > 0.9999F);
    }
    ck_assert_double_eq_tol(copy_at(renderer, "cars", 0, 1e9).position.x, 150, 0.5); // the road's end
    ck_assert(vec3_equal(copy_at(renderer, "cars", 0, -1).position, start));
    bolo_destroy(renderer);
}

START_TEST(it_follows_bends_and_hills)
{
    bolo_renderer *renderer = drawn("[terrain]\nrelief = 6\n[road b]\npoints = -100 100, 0 100, 0 190\nwidth = 8\n" CARS
                                    "road = b\nside = right\narea = -90 90, -60 110\nheight = 0.75\n",
                                    0);
    const Landscape *landscape = renderer->scene->landscape;
    Instance car;
    for (int tick = 0; tick < 130; tick++) {
        car = copy_at(renderer, "cars", 0, 0.1 * tick);
        const double *corner = landscape->terrain->corner;
        ck_assert_double_eq_tol(
            roads_clearance(&landscape->terrain->roads, car.position.x - corner[0], car.position.y - corner[1]), -2,
            0.9);
        ck_assert_double_eq_tol(car.position.z - landscape_height(landscape, car.position.x, car.position.y), 0.75,
                                1e-6);
    }
    ck_assert(car.position.y > 115 && fabs(car.position.x - 2) < 0.1 && car.rotation[1][0] > 0.999F);
    bolo_destroy(renderer);
}

START_TEST(a_car_goes_round_a_parked_one_and_waits_behind_a_slow_one)
{
    bolo_renderer *renderer =
        drawn("[object parked]\nclass = car\nposition = -60 -2.8 0.75\n[scatter slow]\nclass = car\n" EASTWARD
              "area = -1 -9, 1 9\nspeed = 2\n" CARS EASTWARD "area = -101 -9, -99 9\nspeed = 10\n",
              0);
    ck_assert_double_gt(copy_at(renderer, "cars", 0, 4).position.y, -2.8 + 1.8);
    ck_assert_double_eq_tol(copy_at(renderer, "cars", 0, 8).position.y, -2, 0.05);
    ck_assert_double_eq_tol(distance_gone(renderer, "cars", 20, 30), 20, 2);
    ck_assert_double_lt(copy_at(renderer, "cars", 0, 30).position.x, copy_at(renderer, "slow", 0, 30).position.x - 4);
    bolo_destroy(renderer);
}

START_TEST(nothing_passes_through_anything_at_a_crossing)
{
    bolo_renderer *renderer = drawn("[road b]\npoints = 0 -150, 0 150\nwidth = 8\npavement = 2\n"
                                    "[row posts]\nclass = man\nroad = a\nalong = pavements\nspacing = 9\n" CARS
                                    "road = choice a b\narea = -60 -60, 60 60\ncount = 14\n"
                                    "[scatter men]\nclass = man\nroad = choice a b\nalong = pavements\narea = -20 -20, "
                                    "20 20\ncount = 14\nspeed = uniform 1 3\n"
                                    "[scatter strays]\nclass = man\narea = -15 -15, 15 15\ncount = 6\nspeed = 1.4\n",
                                    _i);
    const Scene *scene = renderer->scene;
    ASSERT_OK(traffic_run(scene, 10, &renderer->report), renderer->report);
    Footprint all[128];
    size_t far_gone = 0;
    for (int step = 1; step <= 70; step++) {
        size_t count = 0;
        for (const Instance *instance = scene->instances.items;
             instance < scene->instances.items + scene->instances.count; instance++) {
            if (!instance->visible)
                continue;
            const Instance now = instance_at(scene, instance, step / 7.0);
            all[count] =
                footprint_of_instance(&now, scene->landscape, -0.1); // a man who turns on the spot may brush past
            for (size_t other = 0; other < count; other++)
                ck_assert_msg(!footprints_collide(&all[count], &all[other]), "%s %u at step %d", now.object->name,
                              now.id, step);
            ck_assert_uint_lt(++count, COUNT_OF(all));
            far_gone += step == 70 && vec3_length(vec3_sub(now.position, instance->position)) > 4;
        }
    }
    ck_assert_uint_ge(far_gone, 26);
    bolo_destroy(renderer);
}

// The usual speeds of walking, jogging and cycling in a town.
START_TEST(an_animation_that_treads_sets_the_speed)
{
    static const struct {
        const char *model, *animation;
        double low, high;
    } GAITS[] = {{"person_mild_1", "walk", 1.1, 1.6},
                 {"person_mild_1", "run", 2.5, 3.6},
                 {"person_mild_1", "stand", 0, 0},
                 {"bicycle", "cycle", 3.5, 5.5},
                 {"dog", "walk", 0.4, 1.5}};
    char keys[512];
    snprintf(keys, sizeof keys, "[scatter one]\nmodel = bolo://cast/%s.glb\nanimation = %s\narea = 0 50, 9 59\n",
             GAITS[_i].model, GAITS[_i].animation);
    bolo_renderer *renderer = drawn(keys, 0);
    const double speed = distance_gone(renderer, "one", 0, 1);
    ck_assert_msg(speed >= GAITS[_i].low && speed <= GAITS[_i].high, "%g m/s", speed);
    bolo_destroy(renderer);
}

// So its foot stays where it is put down.
START_TEST(a_walker_does_not_slide)
{
    bolo_renderer *renderer = drawn("[scatter one]\nmodel = bolo://cast/person_mild_1.glb\nanimation = walk\nscale = "
                                    "uniform 1.5 1.5\nanimation_speed = 0.7\narea = 0 50, 9 59\n",
                                    0);
    int planted = 0;
    for (int i = 0; i < 20; i++) {
        ASSERT_CALL(renderer, bolo_render(renderer, &(bolo_frame_def){.time = 0.07 * i + 0.01, .flow = 0.01}, NULL));
        const size_t index = renderer->scene->instances.count - 1;
        const Mesh *now = &world_model(&renderer->world, index)->mesh,
                   *later = &world_model(&renderer->later, index)->mesh;
        const Affine first = world_transform(&renderer->world, index),
                     second = world_transform(&renderer->later, index);
        Vec3 lowest = {0, 0, INFINITY}, step = {0};
        for (size_t k = 0; k < now->vertex_count; k++) {
            const Vec3 at = affine_apply(&first, vec3_from_floats(now->vertices[k].position));
            step = at.z < lowest.z ? vec3_sub(affine_apply(&second, vec3_from_floats(later->vertices[k].position)), at)
                                   : step;
            lowest = at.z < lowest.z ? at : lowest;
        }
        planted += hypot(step.x, step.y) / 0.01 < 0.25; // of the body's 1.4 m/s
    }
    ck_assert_int_ge(planted, 12);
    bolo_destroy(renderer);
}

START_TEST(riders_go_along_and_what_has_stood_stays)
{
    bolo_renderer *renderer = drawn(
        CARS EASTWARD "area = -100 -9, -50 9\n[scatter riders]\nclass = man\nmounted_on = cars\nposition = 1 0 2\n"
                      "[scatter parked]\nclass = car\nroad = a\nside = left\nstood = 600\n[scatter idle]\nclass = "
                      "man\narea = 0 50, 9 59\n",
        0);
    const double speed = distance_gone(renderer, "cars", 0, 1);
    ck_assert(speed >= 30 / 3.6 - 0.1 && speed <= 45 / 3.6);
    const Vec3 seat = vec3_sub(copy_at(renderer, "riders", 0, 3).position, copy_at(renderer, "cars", 0, 3).position);
    ck_assert(fabs(seat.x - 1) < 1e-5 && fabs(seat.y) < 1e-5 && fabs(seat.z - 2) < 1e-5);
    ck_assert(distance_gone(renderer, "parked", 0, 3) == 0 && distance_gone(renderer, "idle", 0, 3) == 0);
    // A call takes a copy off its journey.
    ASSERT_CALL(renderer, bolo_move_objects(renderer, &(bolo_id){copy_at(renderer, "cars", 0, 0).id}, 1,
                                            &(bolo_pose){{1, 2, 3}, {0, 0, 0, 1}}));
    ck_assert(vec3_equal(copy_at(renderer, "cars", 0, 3).position, (Vec3){1, 2, 3}));
    bolo_destroy(renderer);
}

START_TEST(the_camera_drives_with_its_rig)
{
    bolo_renderer *renderer =
        drawn("[camera side]\nmounted_on = camera\nposition = 0 -0.5 0\n[scatter camera]\n" EASTWARD
              "area = -100 -9, -50 9\nturn = 90\nspeed = 5\n",
              0);
    bolo_camera start, later, side;
    ASSERT_CALL(renderer, bolo_get_camera(renderer, "", 0, &start));
    ASSERT_CALL(renderer, bolo_get_camera(renderer, "", 2, &later));
    ASSERT_CALL(renderer, bolo_get_camera(renderer, "side", 2, &side));
    ck_assert_double_eq_tol(later.pose.position[0], start.pose.position[0] + 10, 1e-6);
    ck_assert_double_eq_tol(side.pose.position[0], start.pose.position[0] + 10.5, 1e-6);
    ck_assert(later.pose.position[2] == 1.5 && fabs(later.pose.quaternion[2] - sqrt(0.5)) < 1e-6);
    set_key(renderer, "camera.position", "1 2 3");
    ASSERT_CALL(renderer, bolo_get_camera(renderer, "", 2, &later));
    ck_assert_double_eq(later.pose.position[0], 1);
    bolo_destroy(renderer);
}

static uint64_t hash_at(bolo_renderer *renderer, double time)
{
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &(bolo_frame_def){.time = time}, &frame));
    return bolo_hash_frame(frame);
}

START_TEST(a_frame_depends_on_no_earlier_one)
{
    static const char KEYS[] =
        "[environment]\nmodel = physical\n[sensor]\nexposure = 0.02\n[object wall]\nclass = car\nposition = -40 -2 "
        "0.75\n"
        "[scatter camera]\n" EASTWARD "area = -100 -9, -90 9\n" CARS "road = a\narea = -90 -9, 0 9\ncount = 6\n";
    bolo_renderer *first = drawn(KEYS, 3), *second = drawn(KEYS, 1);
    const uint64_t still = hash_at(first, 0), early = hash_at(first, 0.45);
    hash_at(second, 9);
    ASSERT_CALL(second, bolo_draw(second, 3, 0));
    hash_at(first, 6);
    set_key(first, "object wall.visible", "false"); // after its journeys were worked out, and before
    set_key(second, "object wall.visible", "false");
    ck_assert(hash_at(second, 6) == hash_at(first, 6));
    set_key(second, "object wall.visible", "true");
    ck_assert(hash_at(second, 0.45) == early && hash_at(second, 0) == still && early != still);
    bolo_destroy(first);
    bolo_destroy(second);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_car_keeps_its_lane_and_its_speed, 0, 2);
    tcase_add_test(tests, it_follows_bends_and_hills);
    tcase_add_test(tests, a_car_goes_round_a_parked_one_and_waits_behind_a_slow_one);
    tcase_add_loop_test(tests, nothing_passes_through_anything_at_a_crossing, 0, 6);
    tcase_add_loop_test(tests, an_animation_that_treads_sets_the_speed, 0, 5);
    tcase_add_test(tests, a_walker_does_not_slide);
    tcase_add_test(tests, riders_go_along_and_what_has_stood_stays);
    tcase_add_test(tests, the_camera_drives_with_its_rig);
    tcase_add_test(tests, a_frame_depends_on_no_earlier_one);
}
