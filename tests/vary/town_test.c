// Rows, slots, groups and riders, and the keys of [object] that copies draw.
#include "api/renderer.h"
#include "app/session/session_journal.h"
#include "render/viewpoint.h"
#include "scene/placement.h"
#include "support/rendering.h"
#include "support/shell.h"
#include "support/support.h"

#include <stdio.h>

// Built-in boxes are 1 m a side, about their centres. The street has kerbs at y = ±4, and pavements out to ±6.
#define STREET                                                                         \
    "[camera]\nwidth = 32\nheight = 24\nposition = 0 -150 50\n[terrain]\nsize = 400\n" \
    "[road street_a]\npoints = -50 0, 50 0\nwidth = 8\npavement = 2\n"                 \
    "[class car]\nmodel = box\nscale = 4 1.8 1.5\nposition = 0 0 0.75\n"               \
    "[class man]\nmodel = box\nscale = 0.4 0.4 1.8\nposition = 0 0 0.9\n"
enum { FIRST_FREE_LINE = 19 };

#define CROSSING "[road street_b]\npoints = 0 -50, 0 50\nwidth = 8\npavement = 2\n"

typedef struct Town {
    bolo_renderer *renderer;
    Variation *variation;
    Report report;
    Draws draws;
} Town;

static bool try_scene(Town *town, const char *text)
{
    *town = (Town){.renderer = bolo_create()};
    bolo_set_threads(town->renderer, 1);
    if (bolo_load_scene(town->renderer, scratch_text("scene.ini", text), NULL, 0))
        return FAIL(&town->report, BOLO_ERROR_INPUT, "%s", bolo_error_message(town->renderer));
    town->variation = renderer_variation(town->renderer, &town->report);
    return town->variation != NULL;
}

static bool try_open(Town *town, const char *more)
{
    char text[4096];
    snprintf(text, sizeof text, STREET "%s", more);
    return try_scene(town, text);
}

static void open_town(Town *town, const char *more)
{
    ASSERT_OK(try_open(town, more), town->report);
}

static void close_town(Town *town)
{
    draws_free(&town->draws);
    variation_destroy(town->variation);
    bolo_destroy(town->renderer);
}

static void draw(Town *town, int index)
{
    ASSERT_OK(renderer_draw(town->renderer, town->variation, 7, (uint64_t)index, &town->draws, &town->report),
              town->report);
}

// Of the section with this name, in order; NULL after the last.
static const Instance *copy_of(const Town *town, const char *name, size_t rank)
{
    const Scene *scene = town->renderer->scene;
    Kin kin = kin_named(scene, name);
    for (size_t i = 0; i < scene->instances.count; i++)
        if (kin_has(kin, &scene->instances.items[i]) && rank-- == 0)
            return &scene->instances.items[i];
    return NULL;
}

static size_t count_of(const Town *town, const char *name)
{
    size_t count = 0;
    while (copy_of(town, name, count))
        count++;
    return count;
}

static void assert_pose(const Instance *copy, Vec3 position, double yaw)
{
    ck_assert_ptr_nonnull(copy);
    ck_assert_msg(vec3_length(vec3_sub(copy->position, position)) < 1e-5, "it is at %g %g %g", copy->position.x,
                  copy->position.y, copy->position.z);
    ck_assert_double_eq_tol(copy->rotation[0][0], cos(yaw * PI / 180), 1e-6);
    ck_assert_double_eq_tol(copy->rotation[1][0], sin(yaw * PI / 180), 1e-6);
}

// ---- Keys of [object] -----------------------------------------------------------------------------------------------

START_TEST(copies_draw_their_own_keys_and_share_their_looks)
{
    Town town;
    open_town(&town, "[material things/ball]\nemissivity = 0.123\n[scatter things]\narea = -90 20, 90 90\ncount = 300\n"
                     "model = choice box box sphere\nmaterial = choice ball crate\nclass = choice car man\n"
                     "stood = uniform 600 800\n");
    uint64_t revisions[8] = {0};
    for (int frame = 0; frame < 2; frame++) {
        draw(&town, frame);
        int boxes = 0;
        for (size_t i = 0; i < 300; i++) {
            const Object *object = copy_of(&town, "things", i)->object;
            const json_t *record =
                json_array_get(json_object_get(json_object_get(town.draws.scatters, "things"), "copies"), i);
            bool is_box = object->model->mesh.triangle_count == 12, is_car = object->merged.scale.x == 4;
            bool is_ball = strcmp(object->materials.items[0].name, "ball") == 0;
            ck_assert_str_eq(object->name, "things");
            ck_assert_str_eq(json_string_value(json_object_get(record, "model")), is_box ? "box" : "sphere");
            ck_assert_str_eq(object->merged.class_name->text, is_car ? "car" : "man");
            ck_assert(object->merged.stood == json_number_value(json_object_get(record, "stood")));
            ck_assert(object->merged.stood >= 600 && object->merged.stood < 800);
            ck_assert((fabs(object->materials.items[0].finish.substance.emissivity - 0.123) < 1e-6) == is_ball);
            uint64_t *revision = &revisions[is_box + 2 * is_car + 4 * is_ball];
            *revision = *revision ? *revision : object->revision;
            ck_assert_uint_eq(*revision, object->revision);
            boxes += is_box;
        }
        ck_assert(boxes > 170 && boxes < 230); // 200, with a deviation of 8
    }
    close_town(&town);
}

START_TEST(changes_to_an_original_reach_its_row_but_move_nothing)
{
    Town town;
    open_town(&town, "[object post]\nclass = man\n[row post]\nroad = street_a\nalong = verges\nspacing = 10\n"
                     "stood = uniform 1 2\n[vary]\nobject post.model = sphere\nobject post.stood = 9\n"
                     "object post.position = 1 2 3\nobject post.visible = true\nclass man.label = false\n"
                     "material post.emissivity = 0.25\n");
    ck_assert_uint_eq(bolo_list_objects(town.renderer, NULL, 0), 1);
    ck_assert_uint_eq(bolo_list_copies(town.renderer, "post", NULL, 0), 21);
    draw(&town, 0);
    const Instance *copy = copy_of(&town, "post", 0);
    assert_pose(copy, (Vec3){-45, 7, 0.9}, 180);
    ck_assert(copy->object->model->mesh.triangle_count > 12 && copy->object->merged.stood <= 2);
    ck_assert(!copy->object->merged.label && copy->object->materials.items[0].finish.substance.emissivity == 0.25F);
    ck_assert(!scene_find_instance(town.renderer->scene, 1)->visible);

    ck_assert_int_eq(bolo_remove_objects(town.renderer, (bolo_id[]){1, 2}, 2), BOLO_OK);
    ASSERT_OK(scene_prepare(town.renderer->scene, &town.report), town.report);
    ck_assert_uint_eq(count_of(&town, "post"), 19);
    close_town(&town);
}

START_TEST(the_console_and_info_reach_each_copy_of_a_row)
{
    scratch_text("s.ini", STREET "[row men]\nclass = man\nroad = street_a\nspacing = 10\nstood = uniform 1 2\n");
    Town town = {.renderer = bolo_create()};
    ck_assert_int_eq(bolo_load_scene(town.renderer, scratch_path("s.ini"), NULL, 0), BOLO_OK);
    for (bolo_id id = 1; id <= 21; id++) {
        CopyName name = copy_name_of(town.renderer->scene, id);
        ck_assert(name.row == id - 1 && copy_name_find(town.renderer->scene, name) == id);
    }
    close_town(&town);
    ASSERT_CONTAINS(shell("bolo info s.ini"), "placed copies: 20, with ids from 2 to 21");
}

// ---- Slots ----------------------------------------------------------------------------------------------------------

static const struct {
    const char *keys;
    size_t count;
    Vec3 first;
    double yaw;
} LINES[] = {
    {"spacing = 10", 20, {-45, 2, 0.9}, 180},
    {"spacing = 10\nside = right\ntraffic = left", 10, {-45, -2, 0.9}, 180},
    {"spacing = 10\nalong = verges\nside = right\noffset = -1", 10, {-45, -3, 0.9}, 0},
    {"spacing = 30\nalong = pavements\nheading = toward", 6, {-35, 5, 1.02}, -90},
    {"spacing = 30\nalong = verges\nheading = away\nshift = -10\nturn = 5", 8, {-45, 7, 0.9}, 95},
    {"spacing = 10\narea = 0 0, 30 9", 3, {5, 2, 0.9}, 180},
};

START_TEST(slots_follow_a_road)
{
    char text[256];
    snprintf(text, sizeof text, "[row men]\nclass = man\nroad = str??t_*\n%s\n", LINES[_i].keys);
    Town town;
    open_town(&town, text);
    ck_assert_uint_eq(count_of(&town, "men"), LINES[_i].count);
    assert_pose(copy_of(&town, "men", 0), LINES[_i].first, LINES[_i].yaw);
    close_town(&town);
}

// Pieces 4 m long at x = -48, -44 ... 48. Those at -4, 0 and 4 are on the crossing's paving, and those at ±8 touch it.
START_TEST(pieces_meet_end_to_end_and_stop_at_a_junction)
{
    Town town;
    open_town(&town, CROSSING "[object wall]\nmodel = box\nscale = 4.1 0.5 1\n[row wall]\nroad = street_a\n"
                              "along = verges\nside = left\nspacing = 4\n");
    ck_assert_uint_eq(count_of(&town, "wall"), 20);
    assert_pose(copy_of(&town, "wall", 9), (Vec3){-12, 7, 0}, 180);
    assert_pose(copy_of(&town, "wall", 10), (Vec3){12, 7, 0}, 180);
    close_town(&town);
}

START_TEST(the_spacing_holds_on_both_sides_of_a_bend)
{
    Town town;
    open_town(&town, "[road bend]\npoints = -60 60, 0 60, 50 110\n[object wall]\nmodel = box\nscale = 2 0.5 1\n"
                     "[row wall]\nroad = bend\nalong = verges\nspacing = 2\noffset = 3\n");
    int breaks = 0;
    for (size_t i = 1; copy_of(&town, "wall", i); i++)
        breaks +=
            fabs(vec3_length(vec3_sub(copy_of(&town, "wall", i)->position, copy_of(&town, "wall", i - 1)->position)) -
                 2) > 0.01;
    ck_assert_int_eq(breaks, 1); // from one side to the other
    ck_assert_uint_gt(count_of(&town, "wall"), 125);
    close_town(&town);
}

START_TEST(a_grid_follows_its_area_and_spares_the_street)
{
    Town town;
    open_town(&town, "[row men]\nclass = man\narea = 0 -12, 20 12\nspacing = 5 4\nheading = 0\n"
                     "[row turned]\nclass = man\narea = 0 50, 8 56, 5 60, -3 54\nspacing = 5\nheading = 0\n");
    ck_assert_uint_eq(count_of(&town, "men"), 8); // at y = ±10; those at ±6 reach onto the pavement
    ck_assert_uint_eq(count_of(&town, "turned"), 2);
    assert_pose(copy_of(&town, "turned", 0), (Vec3){0.5, 53.5, 0.9}, 0);
    close_town(&town);
}

START_TEST(cars_fill_a_share_of_the_bays)
{
    Town town;
    open_town(&town, "[road park]\npoints = 0 50, 51 50\nwidth = 16\nlayout = bays\n"
                     "[scatter cars]\nclass = car\nroad = *\nalong = bays\nfill = 0.25\n");
    size_t total = 0;
    for (int frame = 0; frame < 40; frame++) {
        draw(&town, frame);
        for (const Instance *car; (car = copy_of(&town, "cars", 0)); total++) {
            double bay = floor(car->position.x / 2.5), side = car->position.y > 50 ? 1 : -1;
            ck_assert(bay >= 0 && bay < 20);
            assert_pose(car, (Vec3){2.5 * bay + 1.25, 50 + 5.5 * side, 0.75}, 90 * side);
            bolo_show_objects(town.renderer, &car->id, 1, false);
        }
    }
    ck_assert(total > 340 && total < 460); // 400, with a deviation of 17
    close_town(&town);
}

// A post 0.2 m wide, with an arm 3 m long at a height of 5 m. y is up.
static const char LAMP[] = "v -0.1 0 -0.1\nv 0.1 0 0.1\nv 0 5 0\nv 3 5 0\nv 0 5.2 0\nf 1 2 3\nf 3 4 5\n";

START_TEST(an_arm_overhangs_cars_but_a_post_keeps_them_off)
{
    scratch_text("lamp.obj", LAMP);
    Town town;
    open_town(&town, "[row lamps]\nmodel = lamp.obj\nroad = street_a\nalong = verges\nspacing = 10\noffset = 0.5\n"
                     "heading = toward\n[scatter under]\nclass = car\nroad = street_a\nalong = verges\nspacing = 10\n"
                     "offset = -1\n[scatter against]\nclass = man\nroad = street_a\nalong = verges\nspacing = 5\n"
                     "shift = -2.5\noffset = 0.5\n");
    draw(&town, 0);
    ck_assert_uint_eq(count_of(&town, "under"), 20);
    ck_assert_uint_eq(count_of(&town, "against"), 20); // every other one of 40
    close_town(&town);
}

// Halls span x = -60 to -20, -20 to 20 and 20 to 60. A path 2 m wide runs under the second, between its corner and its
// middle; and the corner of a yard reaches 1 m into the side of the third.
START_TEST(nothing_stands_across_a_narrow_road)
{
    Town town;
    open_town(&town, "[road path]\npoints = 9 20, 11 80\nwidth = 2\n[road yard]\npoints = 37 44, 17 24\nwidth = 19.8\n"
                     "layout = plain\n[object hall]\nmodel = box\nscale = 39 20 5\n"
                     "[row hall]\narea = -60 50, 60 70\nspacing = 40 20\nheading = 0\n"
                     "[object barn]\nmodel = box\nscale = 30 2 5\n[row barn]\nroad = street_a\nalong = verges\n"
                     "side = left\noffset = 72\ncount = 30\ngap = 0\nignore = barn\n");
    ck_assert_uint_eq(count_of(&town, "hall"), 1);
    assert_pose(copy_of(&town, "hall", 0), (Vec3){-40, 60, 0}, 0);
    ck_assert_uint_eq(count_of(&town, "barn"), 30);
    for (size_t i = 0; i < 30; i++)
        ck_assert_double_gt(fabs(copy_of(&town, "barn", i)->position.x - 10.87), 15.9);
    close_town(&town);
}

// It is 16 m deep and 8 m wide. By its corner it would reach over the road.
START_TEST(a_house_that_is_modelled_from_a_corner_stands_in_the_middle_of_its_plot)
{
    scratch_text("house.obj", "v 0 0 0\nv 16 0 0\nv 16 8 0\nv 0 8 0\nv 8 4 6\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
    Town town;
    open_town(&town, "[row houses]\nmodel = house.obj\nup = z\nsignature = building\nroad = street_a\nalong = verges\n"
                     "side = left\nspacing = 20\noffset = 12\nheading = toward\n");
    ck_assert_uint_eq(count_of(&town, "houses"), 5);
    assert_pose(copy_of(&town, "houses", 0), (Vec3){-40 - 4, 4 + 12 + 8, 0}, -90);
    close_town(&town);
}

// Posts stand at x = -40, -20, 20 and 40, as the crossing has the place of the third.
START_TEST(a_wire_needs_a_post_at_each_end)
{
    Town town;
    open_town(&town,
              CROSSING "[object post]\nmodel = box\nscale = 0.2 0.2 8\nposition = 0 0 4\n"
                       "[object wire]\nmodel = box\nscale = 20 0.1 0.1\nposition = 0 0 7\n"
                       "[row wire_ends]\nobject = post\nroad = street_a\nalong = verges\nside = right\nspacing = 20\n"
                       "[row wire]\nroad = street_a\nalong = verges\nside = right\nspacing = 20\nshift = 10\n");
    ck_assert_uint_eq(count_of(&town, "wire"), 2);
    assert_pose(copy_of(&town, "wire", 0), (Vec3){-30, -7, 7}, 0);
    assert_pose(copy_of(&town, "wire", 1), (Vec3){30, -7, 7}, 0);
    close_town(&town);
}

// ---- Through a base -------------------------------------------------------------------------------------------------

static void open_on_base(Town *town, const char *more)
{
    char text[1024];
    snprintf(text, sizeof text, "[scene]\nbase = base.ini\n%s", more);
    scratch_text("lamp.obj", LAMP);
    scratch_text("base.ini", STREET "[row posts]\nmodel = lamp.obj\nroad = street_a\nalong = verges\nspacing = 10\n"
                                    "[scatter cars]\nclass = car\nmodel = box\nroad = street_a\nspacing = 20\n");
    ASSERT_OK(try_scene(town, text), town->report);
}

START_TEST(a_section_like_another_has_the_first_pick_of_its_slots)
{
    Town town;
    open_on_base(&town,
                 "[row mine]\nlike = posts\nside = left\n[scatter ours]\nlike = cars\nmodel = sphere\nfill = 0.5\n");
    draw(&town, 0);
    ck_assert(count_of(&town, "mine") == 10 && count_of(&town, "posts") == 10);
    assert_pose(copy_of(&town, "mine", 0), (Vec3){-45, 7, 0}, 180);
    assert_pose(copy_of(&town, "posts", 0), (Vec3){-45, -7, 0}, 0);
    ck_assert_uint_eq(count_of(&town, "ours") + count_of(&town, "cars"), 10);
    ck_assert(copy_of(&town, "ours", 0)->object->model != copy_of(&town, "cars", 0)->object->model);
    close_town(&town);
}

START_TEST(an_object_or_a_model_takes_the_place_of_a_bases_models)
{
    Town town;
    open_on_base(&town, "[object ball]\nmodel = sphere\n[scatter cars]\nobject = ball\n"
                        "[row posts]\nmodel = box\nscale = 0.5\nspacing = 50\n");
    draw(&town, 0);
    ck_assert_uint_gt(copy_of(&town, "cars", 0)->object->model->mesh.triangle_count, 12);
    ck_assert_uint_eq(count_of(&town, "posts"), 4);
    const Instance *post = copy_of(&town, "posts", 0);
    ck_assert(post->object->model->mesh.triangle_count == 12 && post->object->merged.scale.x == 0.5 &&
              post->scale == 1);
    close_town(&town);
}

// ---- From the air ---------------------------------------------------------------------------------------------------

START_TEST(a_drone_looks_at_a_road_and_finds_its_view_filled)
{
    Town town;
    open_town(&town, "[row towers]\nclass = tower\narea = -150 20, 150 150\nspacing = 40\n"
                     "[class tower]\nmodel = box\nscale = 20 20 400\n"
                     "[scatter camera]\nroad = street_a\nheight = uniform 40 130\nelevation = uniform 30 90\n"
                     "[scatter men]\nclass = man\ncount = 20\nin_view = true\n");
    for (int frame = 0; frame < 30; frame++) {
        draw(&town, frame);
        const Scene *scene = town.renderer->scene;
        View view;
        ASSERT_OK(camera_view(&scene->settings.camera, scene, 0, &view, &town.report), town.report);
        Vec3 axis = view.to_screen.row[2], aim = vec3_along(view.eye, axis, -view.eye.z / axis.z);
        ck_assert(view.eye.z >= 40 && view.eye.z <= 130 && axis.z <= -0.5);
        ck_assert(fabs(fabs(aim.y) - 2) < 1e-6 && fabs(aim.x) <= 50);
        for (size_t i = 0; copy_of(&town, "towers", i); i++) {
            Affine pose = instance_pose(copy_of(&town, "towers", i)), to_tower = affine_inverse(&pose);
            Vec3 eye = affine_apply(&to_tower, view.eye);
            ck_assert(fabs(eye.x) > 10 || fabs(eye.y) > 10);
        }
        ck_assert_uint_eq(count_of(&town, "men"), 20);
    }
    close_town(&town);
}

// From 100 m straight down, a view of 45° by 4 to 3 takes in 82.8 by 62.1 m: 8 by 6 slots, and none at its edges.
START_TEST(only_the_slots_in_view_are_filled)
{
    Town town;
    open_town(&town, "[vary]\ncamera.position = 100 100 100\ncamera.rotation = 0 90 0\n"
                     "[scatter men]\nclass = man\narea = -200 -200, 200 200\nspacing = 10\nin_view = true\n");
    draw(&town, 0);
    ck_assert_uint_eq(count_of(&town, "men"), 48);
    close_town(&town);
}

// ---- Groups and riders ----------------------------------------------------------------------------------------------

START_TEST(groups_keep_together_and_off_the_carriageway)
{
    Town town;
    open_town(&town,
              "[scatter men]\nclass = man\nroad = street_a\nalong = pavements\ncount = 3\ngroup = 4\ngap = 0.2\n");
    for (int frame = 0; frame < 10; frame++) {
        draw(&town, frame);
        ck_assert_uint_eq(count_of(&town, "men"), 12);
        for (size_t i = 0; i < 12; i++) {
            const Instance *man = copy_of(&town, "men", i), *first = copy_of(&town, "men", i / 4 * 4);
            double apart = vec3_length(vec3_sub(man->position, first->position));
            ck_assert(man == first || (apart >= 0.6 && apart < 2.5));
            ck_assert(man->rotation[0][0] * first->rotation[0][0] > 0.965 && fabs(man->position.y) > 4.19);
        }
    }
    close_town(&town);
}

START_TEST(riders_sit_on_the_copies_of_a_row)
{
    Town town;
    open_town(&town,
              "[row cars]\nclass = car\nroad = street_a\nspacing = 20\nscale = 2\n"
              "[scatter men]\nclass = man\nmounted_on = cars\nposition = 1 0 0.5\non_ground = true\nturn = 90\n");
    draw(&town, 0);
    ck_assert_uint_eq(count_of(&town, "men"), 10);
    assert_pose(copy_of(&town, "men", 0), (Vec3){-42, 2, 2.5}, 270);
    assert_pose(copy_of(&town, "men", 5), (Vec3){-38, -2, 2.5}, 90);
    ck_assert(copy_of(&town, "men", 0)->is_under_way && copy_of(&town, "men", 0)->scale == 2);
    close_town(&town);
}

START_TEST(a_cyclist_keeps_in_step_with_the_cranks)
{
    Town town;
    open_town(&town,
              "[row bicycles]\nmodel = bolo://cast/bicycle.glb\nanimation = cycle\nroad = street_a\nspacing = 50\n"
              "[row cyclists]\nmodel = bolo://cast/person_mild_1.glb\nanimation = cycle\nmounted_on = bicycles\n"
              "[row sitters]\nmodel = bolo://cast/person_mild_1.glb\nanimation = sit\nmounted_on = bicycles\n");
    for (size_t i = 0; i < 4; i++) {
        const Instance *bicycle = copy_of(&town, "bicycles", i), *cyclist = copy_of(&town, "cyclists", i);
        ck_assert(cyclist->animation_phase == bicycle->animation_phase);
        ck_assert(cyclist->object->animation->duration == bicycle->object->animation->duration);
        ck_assert(copy_of(&town, "sitters", i)->animation_phase != bicycle->animation_phase);
    }
    close_town(&town);
}

// From 30 m straight down the view is 25 by 19 m, which takes in the two cars at x = 0.
START_TEST(riders_out_of_view_are_spared)
{
    Town town;
    open_town(&town, "[vary]\ncamera.position = 0 0 30\ncamera.rotation = 0 90 0\n[row cars]\nclass = car\n"
                     "road = street_a\nspacing = 20\n[scatter men]\nclass = man\nmounted_on = cars\nin_view = true\n");
    draw(&town, 0);
    ck_assert_uint_eq(count_of(&town, "men"), 2);
    close_town(&town);
}

// The lamp's arm spans x = 0 to 3 at a height of 5 m, and only its post is in the room.
START_TEST(a_camera_keeps_out_of_what_overhangs)
{
    scratch_text("lamp.obj", LAMP);
    Town town;
    open_town(&town, "[row lamp]\nmodel = lamp.obj\narea = -1 49, 1 51\nspacing = 2\nheading = 0\n"
                     "[scatter camera]\narea = 0 49.9, 6 50.1\nheight = 5\nheading = 0\ngap = 0\n");
    for (int frame = 0; frame < 20; frame++) {
        draw(&town, frame);
        ck_assert_double_ge(town.renderer->scene->settings.camera.position.x, 3.25);
    }
    close_town(&town);
}

START_TEST(an_object_follows_a_chain_of_mounts)
{
    scratch_text("way.csv", "time,x,y,yaw\n0,0,0,90\n2,0,20,90\n");
    Town town;
    open_town(&town, "[object hat]\nmodel = box\nmounted_on = man\nposition = 1 0 1\non_ground = true\n"
                     "[object man]\nclass = man\nmounted_on = car\nposition = 2 0 1\nrotation = 0 0 90\n"
                     "[object car]\nclass = car\npath = way.csv\n");
    const World *world = &town.renderer->world;
    Shot shot;
    ASSERT_OK(renderer_aim(town.renderer, NULL, 1, &shot, &town.report), town.report);
    assert_pose(world_instance(world, 0), (Vec3){-1, 12, 2.75}, 180);
    ck_assert(world_stood(world, world_instance(world, 0)) == 0);

    bolo_pose parked = {{5, 5, 0}, {0, 0, 0, 1}};
    ck_assert_int_eq(bolo_move_objects(town.renderer, &(bolo_id){3}, 1, &parked), BOLO_OK);
    ASSERT_OK(renderer_aim(town.renderer, NULL, 1, &shot, &town.report), town.report);
    assert_pose(world_instance(world, 0), (Vec3){7, 6, 2}, 90);
    ck_assert(isinf(world_stood(world, world_instance(world, 0))));

    ck_assert_int_eq(bolo_remove_objects(town.renderer, &(bolo_id){3}, 1), BOLO_OK);
    ck_assert(!renderer_aim(town.renderer, NULL, 1, &shot, &town.report));
    ASSERT_CONTAINS(town.report.message, "no object named 'car'");
    close_town(&town);
}

// ---- Changing land and plants ---------------------------------------------------------------------------------------

// The first slot is half a spacing along the left verge, 1 m behind the pavement.
START_TEST(rows_follow_a_road_that_varies)
{
    Town town;
    open_town(&town, "[row posts]\nclass = man\nroad = street_a\nalong = verges\nspacing = 10\n"
                     "[row trees]\nplant = bush\nroad = street_a\nalong = verges\nspacing = 50\noffset = 9\n"
                     "[vary]\nroad street_a.width = uniform 4 20\nclass man.label = false\n");
    for (int frame = 0; frame < 3; frame++) {
        draw(&town, frame);
        const Scene *scene = town.renderer->scene;
        const double kerb = scene->roads.items[0].width / 2;
        ck_assert_uint_eq(count_of(&town, "posts"), 20);
        assert_pose(copy_of(&town, "posts", 0), (Vec3){-45, kerb + 3, 0.9}, 180);
        ck_assert(!copy_of(&town, "posts", 0)->object->merged.label);
        ck_assert_uint_eq(scene->landscape->trees.plants.count, 4);
        ck_assert_double_eq_tol(scene->landscape->trees.plants.items[0].position[1], 200 + kerb + 9, 1e-4);
    }
    close_town(&town);
}

START_TEST(the_terrain_says_which_side_traffic_keeps_to)
{
    Town town;
    open_town(&town, "[scatter cars]\nclass = car\nroad = street_a\nspacing = 20\n[vary]\nterrain.traffic = left\n");
    draw(&town, 0);
    assert_pose(copy_of(&town, "cars", 0), (Vec3){-40, 2, 0.75}, 0);
    close_town(&town);
}

START_TEST(paved_ground_is_the_street_and_its_pavements)
{
    Town town;
    open_town(&town, "[scatter men]\nclass = man\narea = -40 -30, 40 30\nground = paved\ncount = 40\n");
    draw(&town, 0);
    int on_pavement = 0;
    for (size_t i = 0; i < 40; i++) {
        const Vec3 at = copy_of(&town, "men", i)->position;
        ck_assert_double_le(fabs(at.y), 5.8);
        ck_assert_double_eq_tol(at.z, fabs(at.y) > 4 ? 1.02 : 0.9, 1e-6);
        on_pavement += fabs(at.y) > 4;
    }
    ck_assert(on_pavement > 0 && on_pavement < 40);
    close_town(&town);
}

static int pixels_nearer_than(bolo_renderer *renderer, float depth)
{
    const bolo_frame *frame = render_frame(renderer);
    int count = 0;
    for (int i = 0; i < frame->width * frame->height; i++)
        count += frame->depth[i] > 0 && frame->depth[i] < depth;
    return count;
}

START_TEST(a_row_plants_trees_that_take_room_and_shed_their_leaves)
{
    Town town;
    open_town(&town, "[row trees]\nplant = sapling\nroad = street_a\nalong = pavements\nspacing = 20\n"
                     "[scatter men]\nclass = man\nroad = street_a\nalong = pavements\nspacing = 4\n");
    draw(&town, 0);
    const Plants *trees = &town.renderer->scene->landscape->trees;
    ck_assert_uint_eq(trees->plants.count, 10);
    ck_assert_mem_eq(trees->plants.items[0].position, ((float[]){160, 205, 0.12F}), 3 * sizeof(float));
    ck_assert_uint_eq(count_of(&town, "men"), 50 - 10);

    // Up at the crown at (0, -5), with only sky behind it.
    set_key(town.renderer, "camera.position", "0 -15 2");
    set_key(town.renderer, "camera.look_at", "0 -5 5.5");
    set_key(town.renderer, "camera.fov", "15");
    set_key(town.renderer, "environment.season", "summer");
    const int in_leaf = pixels_nearer_than(town.renderer, 14);
    set_key(town.renderer, "environment.season", "winter");
    const int bare = pixels_nearer_than(town.renderer, 14);
    ck_assert_msg(in_leaf > 32 * 24 / 2 && bare > 0 && bare < in_leaf / 2, "%d and %d", in_leaf, bare);
    close_town(&town);
}

// ---- Mistakes -------------------------------------------------------------------------------------------------------

// The two originals have the first ids. `kept` sets its own aside however few it places, and the slots' come after.
static bool try_ids(Town *town, int kept, int slots)
{
    char text[256];
    snprintf(text, sizeof text,
             "[scatter kept]\nclass = man\narea = 0 50, 2 52\ncount = choice 0 0 0 0 0 0 0 %d\n"
             "[scatter slots]\nclass = man\narea = 0 20, %d 22\nspacing = 2\n",
             kept, 2 * slots);
    const bool ok = try_open(town, text);
    close_town(town);
    return ok;
}

START_TEST(the_last_id_is_65535)
{
    Town town;
    ASSERT_OK(try_ids(&town, 65530, 3), town.report);
    ck_assert(!try_ids(&town, 65530, 4));
    ASSERT_CONTAINS(town.report.message, "with [scatter slots] there can be 65536 objects");
    ck_assert(!try_ids(&town, 65533, 1));
    ASSERT_CONTAINS(town.report.message, "with [scatter slots] there can be 65536 objects");
    ck_assert(!try_ids(&town, 65534, 1));
    ASSERT_CONTAINS(town.report.message, "with [scatter kept] there can be 65536 objects");
}

#define MEN "[row men]\nclass = man\n"

static const struct {
    const char *text;
    int line; // of the text, from 0
    const char *message;
} MISTAKES[] = {
    {"[row]", 0, "needs a name"},
    {"[row camera]", 0, "only a [scatter]"},
    {"[row a]\n[scatter a]", 1, "cannot share"},
    {MEN "spacing = 3", 0, "needs an area or a road"},
    {MEN "road = lane_*", 2, "matches nothing"},
    {MEN "in_view = true", 2, "not for a [row]"},
    {MEN "stod = 3", 2, "did you mean 'stood'"},
    {MEN "stood = uniform -5 5", 2, "-5"},
    {MEN "model = choice box gone.obj", 2, "gone.obj"},
    {MEN "class = car", 2, "the same thing"},
    {MEN "road = street_a\nanimation = walk", 0, "animation"},
    {MEN "road = street_a\nspacing = 3\ncount = 2", 0, "takes no count"},
    {MEN "road = street_a\nfill = 0.5", 0, "no slots to fill"},
    {MEN "area = -99 -99, 99 99\nspacing = 0.01", 0, "limit of 1000000"},
    {MEN "area = 0 0, 9 9\nheading = toward", 3, "no road to follow"},
    {MEN "mounted_on = men", 2, "not placed before"},
    {MEN "mounted_on = b\n[scatter b]\nclass = car\nroad = street_a", 2, "not placed before"},
    {MEN "mounted_on = b\ncount = 2\n[object b]\nclass = car", 0, "takes no count"},
    {MEN "road = street_a\nalong = bays", 0, "none of its roads has layout = bays"},
    {MEN "like = men", 2, "first key"},
    {MEN "[row more]\nlike = man", 3, "did you mean 'men'"},
    {MEN "[scatter more]\nlike = men", 3, "no earlier [scatter]"},
    {"[row a]\nplant = choice bush oak\nroad = street_a", 1, "oak"},
    {"[row a]\nplant = bush\nroad = street_a\nclass = car", 0, "takes no class"},
    {"[scatter a]\nplant = bush", 1, "only for a [row]"},
    {"[row a]\nclass = none\nroad = street_a", 0, "has no model"},
    {"[scatter camera]\nroad = street_a\nelevation = 30", 0, "needs a distance"},
    {"[object a]\nmodel = box\nmounted_on = b", 2, "no object named 'b'"},
    {"[object a]\nmodel = box\nmounted_on = b\n[object b]\nmodel = box\nmounted_on = a", 2, "circle"},
};

START_TEST(mistakes_are_found_at_load)
{
    Town town;
    ck_assert(!try_open(&town, MISTAKES[_i].text));
    char place[32];
    snprintf(place, sizeof place, "scene.ini:%d: ", FIRST_FREE_LINE + MISTAKES[_i].line);
    ASSERT_CONTAINS(town.report.message, place);
    ASSERT_CONTAINS(town.report.message, MISTAKES[_i].message);
    close_town(&town);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, copies_draw_their_own_keys_and_share_their_looks);
    tcase_add_test(tests, changes_to_an_original_reach_its_row_but_move_nothing);
    tcase_add_test(tests, the_console_and_info_reach_each_copy_of_a_row);
    tcase_add_loop_test(tests, slots_follow_a_road, 0, COUNT_OF(LINES));
    tcase_add_test(tests, pieces_meet_end_to_end_and_stop_at_a_junction);
    tcase_add_test(tests, the_spacing_holds_on_both_sides_of_a_bend);
    tcase_add_test(tests, a_grid_follows_its_area_and_spares_the_street);
    tcase_add_test(tests, cars_fill_a_share_of_the_bays);
    tcase_add_test(tests, an_arm_overhangs_cars_but_a_post_keeps_them_off);
    tcase_add_test(tests, nothing_stands_across_a_narrow_road);
    tcase_add_test(tests, a_house_that_is_modelled_from_a_corner_stands_in_the_middle_of_its_plot);
    tcase_add_test(tests, a_wire_needs_a_post_at_each_end);
    tcase_add_test(tests, a_section_like_another_has_the_first_pick_of_its_slots);
    tcase_add_test(tests, an_object_or_a_model_takes_the_place_of_a_bases_models);
    tcase_add_test(tests, a_drone_looks_at_a_road_and_finds_its_view_filled);
    tcase_add_test(tests, only_the_slots_in_view_are_filled);
    tcase_add_test(tests, groups_keep_together_and_off_the_carriageway);
    tcase_add_test(tests, riders_sit_on_the_copies_of_a_row);
    tcase_add_test(tests, a_cyclist_keeps_in_step_with_the_cranks);
    tcase_add_test(tests, riders_out_of_view_are_spared);
    tcase_add_test(tests, a_camera_keeps_out_of_what_overhangs);
    tcase_add_test(tests, an_object_follows_a_chain_of_mounts);
    tcase_add_test(tests, rows_follow_a_road_that_varies);
    tcase_add_test(tests, the_terrain_says_which_side_traffic_keeps_to);
    tcase_add_test(tests, paved_ground_is_the_street_and_its_pavements);
    tcase_add_test(tests, a_row_plants_trees_that_take_room_and_shed_their_leaves);
    tcase_add_test(tests, the_last_id_is_65535);
    tcase_add_loop_test(tests, mistakes_are_found_at_load, 0, COUNT_OF(MISTAKES));
}
