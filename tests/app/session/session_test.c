// Changes, transactions and what outlasts a reload.
#include "sessions.h"

#include "app/session/session.h"
#include "app/session/session_state.h"
#include "support/models.h"

#define VIEW "[camera]\nwidth = 48\nheight = 32\nposition = 0 -9 5\n"
#define BOX "[object a]\nmodel = box\nposition = -1 0 1\n"
#define BALLS "[object b]\nmodel = sphere\nclass = c\ninstances = rows.csv\n"
#define WOOD "[terrain]\nsize = 24\nforest = 0.5\ntrees = sphere\ntrees_per_hectare = 500\n"

static Session *start(const char *scene)
{
    scratch_text("rows.csv", "x,y,z\n1,0,1\n3,0,1\n");
    return session_from(scene);
}

static void reload_as(Session *session, const char *scene)
{
    scratch_text("scene.ini", scene);
    ASSERT_DONE(session, session_reload(session));
}

static double source_temperature(Session *session, bolo_id id)
{
    double celsius;
    ASSERT_DONE(session, !bolo_get_internal_temperature(session_renderer(session), id, 0, &celsius));
    return celsius;
}

typedef struct Move {
    const char *key, *value; // without a key, a call for the object `id`
    bolo_id id;
    double number;
} Move;

static Move random_step(void)
{
    static const char *const KEYS[][4] = {
        {"camera.position", "0 -7 3", "2 -9 6", "bad"},
        {"camera.look_at", "0 0 1", "1 0 0", "0 1 0"},
        {"camera.rotation", "0 30 90", "0 25 80", "5 30 95"},
        {"environment.sun_azimuth", "100", "220", "180"},
        {"environment.time", "2024-06-21T09:00Z", "2024-06-21T15:00Z", "never"},
        {"material *.albedo", "0.1", "0.9", "0.4"},
        {"material a.albedo", "0.2", "0.7", "7"},
        {"material *.cutout_map", "holes.png", "none", "absent.png"},
        {"material trees/*.cutout_map", "holes.png", "none", "holes.png"},
        {"material trees/*.thermal", "glass", "rubber", "none"},
        {"material a.thermal_map", "holes.png", "none", "none"},
        {"object a.model", "sphere", "cylinder", "box"},
        {"object a.position", "0 -2 1", "-1 0 1", "1 1 2"},
        {"object a.heat_flow.0", "100", "300", "0"},
        {"object b.instances", "none", "rows.csv", "absent.csv"},
        {"class c.scale", "2", "0.5", "0"},
        {"terrain.relief", "0", "1", "2"},
        {"terrain.seed", "1", "2", "3"},
        {"road r.points", "-9 -2, 9 3", "0 -9, 1 9", "1 1"},
        {"road r.width", "2", "4", "1"},
    };
    if (random_bits() % 3 == 0)
        return (Move){.id = (bolo_id)(1 + random_bits() % 2), .number = random_between(-50, 90)};
    const char *const *row = KEYS[random_bits() % COUNT_OF(KEYS)];
    return (Move){.key = row[0], .value = row[1 + random_bits() % 3]};
}

static bool take_step(Session *session, Move step)
{
    return step.key          ? session_set(session, step.key, step.value)
           : step.number < 0 ? session_enable_external_heating(session, step.id, step.number < -25)
                             : session_set_internal_temperature(session, step.id, 0, step.number);
}

static uint64_t fresh_hash(const Move *steps, size_t count)
{
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 1));
    ASSERT_CALL(renderer, bolo_load_scene(renderer, scratch_path("scene.ini"), NULL, 0));
    for (const Move *step = steps; step < steps + count; step++)
        ASSERT_CALL(renderer, step->key          ? bolo_set(renderer, step->key, step->value)
                              : step->number < 0 ? bolo_enable_external_heating(renderer, step->id, step->number < -25)
                                                 : bolo_set_internal_temperature(renderer, step->id, 0, step->number));
    uint64_t hash = bolo_hash_frame(render_frame(renderer));
    bolo_destroy(renderer);
    return hash;
}

// Frames are drawn in between, so that every cache holds a state that is then taken back.
START_TEST(any_history_gives_a_fresh_renderers_frame)
{
    enum { ROUNDS = 80, MOST_STEPS = 3 };
    scratch_image("holes.png", 40, false);
    Session *session = start(VIEW BOX BALLS WOOD);
    Move kept[ROUNDS * MOST_STEPS];
    size_t count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t before = count;
        bool rolls_back = random_bits() % 2;
        session_begin(session);
        for (uint64_t steps = 1 + random_bits() % MOST_STEPS; steps > 0; steps--) {
            kept[count] = random_step();
            count += take_step(session, kept[count]);
            if (random_bits() % 2)
                frame_hash(session);
        }
        if (round % 10 == 8) {
            ASSERT_DONE(session, session_forget_changes(session));
            count = 0;
        }
        if (rolls_back) {
            session_roll_back(session);
            count = before;
        } else {
            ASSERT_DONE(session, session_commit(session));
        }
        if (round % 7 == 6)
            ASSERT_DONE(session, session_reload(session));
        ck_assert_msg(frame_hash(session) == fresh_hash(kept, count), "round %d", round);
    }
    close_session(session);
}
END_TEST

START_TEST(commit_refuses_a_contradiction_and_rolls_back)
{
    Session *session = start(VIEW BOX);
    uint64_t hash = frame_hash(session);
    session_begin(session);
    ASSERT_DONE(session, session_set(session, "object a.scale", "3"));
    ASSERT_DONE(session, session_set(session, "sensor.sensor_temperature_black", "60"));
    session_select(session, 1);
    ck_assert(!session_commit(session));
    ASSERT_CONTAINS(session_error(session), "leaves no range");
    ck_assert(frame_hash(session) == hash && !session_selected(session));
    ck_assert(!session_set(session, "sensor.sensor_temperature_black", "60"));
    ck_assert(!session_set_heat_flow(session, 2, 0, 1) && !session_set_heat_flow(session, 1, 4, 1));
    ASSERT_CONTAINS(session_error(session), "source 4");
    ASSERT_DONE(session, session_reload(session));
    ck_assert(frame_hash(session) == hash);
    close_session(session);
}
END_TEST

START_TEST(settings_and_heat_change_without_a_copy_or_a_growing_journal)
{
    Session *session = start(VIEW BOX);
    for (int i = 0; i < 500; i++) {
        uint64_t revision = session_revision(session);
        session_begin(session);
        ASSERT_DONE(session,
                    session_set_numbers(session, i % 2 ? "camera.fov" : " Camera.FOV", &(double){10 + i % 90}, 1));
        ck_assert(!session->transaction.before.scene && !session->loaded.scene);
        ASSERT_DONE(session, session_commit(session));
        ck_assert(session_revision(session) > revision);
    }
    for (int i = 0; i < 2000; i++) {
        ASSERT_DONE(session, session_set_internal_temperature(session, 1, 0, i));
        ck_assert(i > 100 || !session->loaded.scene);
    }
    ck_assert_uint_eq(session->journal.by_key.count, 2);
    ck_assert_uint_lt(session->loaded.instances.count, 2000);
    ASSERT_DONE(session, session_forget_changes(session));
    ck_assert(frame_hash(session) == fresh_hash(NULL, 0));
    close_session(session);
}
END_TEST

START_TEST(a_change_outlasts_a_reload_unless_the_file_says_something_new)
{
    Session *session = start(VIEW "fov = 40\n" BOX "[environment]\nsun_azimuth = 100\n");
    ASSERT_DONE(session, session_set(session, "camera.fov", "70") &&
                             session_set(session, "camera.rotation", "0 9 80") &&
                             session_set(session, "environment.time", "2024-06-21T09:00Z") &&
                             session_set_internal_temperature(session, 1, 0, 32));
    reload_as(session, BOX "[environment]\nsky_drop = 7\nsun_azimuth = 100\n" VIEW "fov = 40\n");
    const Settings *now = settings_of(session);
    ck_assert(now->camera.fov == 70 && now->environment.sky_drop == 7 && now->environment.sun_source == SUN_FROM_TIME);
    ck_assert(source_temperature(session, 1) == 32);

    reload_as(session, VIEW "fov = 41\n" BOX "heat_flow.0 = 0\n[environment]\nsun_azimuth = 101\n");
    now = settings_of(session);
    ck_assert(now->camera.fov == 41 && now->camera.aim == AIM_ROTATION &&
              now->environment.sun_source == SUN_FROM_ANGLES);
    ck_assert(source_temperature(session, 1) < 20);

    reload_as(session, "[camera]\nposition = 5 5 5\n" BOX);
    ck_assert(settings_of(session)->camera.aim == AIM_LOOK_AT);
    ck_assert_str_eq(collected_warnings(), "");
    close_session(session);
}
END_TEST

START_TEST(the_camera_alone_can_be_forgotten)
{
    Session *session = start(VIEW BOX);
    const Move hotter = {.key = "environment.air_temperature", .value = "30"};
    ASSERT_DONE(session, session_set(session, "camera.fov", "70") && take_step(session, hotter));
    session_forget_camera(session);
    ck_assert(frame_hash(session) == fresh_hash(&hotter, 1));
    ASSERT_DONE(session, session_reload(session));
    ck_assert(frame_hash(session) == fresh_hash(&hotter, 1));
    close_session(session);
}
END_TEST

START_TEST(selection_and_heat_follow_a_copy_whose_id_changes)
{
    Session *session = start(VIEW BOX BALLS);
    ck_assert_uint_eq(session_first_object(session), 1);
    session_select(session, 3);
    ASSERT_DONE(session, session_set_internal_temperature(session, 3, 0, 77));
    reload_as(session, VIEW BALLS BOX);
    ck_assert(session_selected(session) == 2 && source_temperature(session, 2) == 77);
    ck_assert(source_temperature(session, 3) != 77);
    reload_as(session, VIEW BOX);
    ck_assert_uint_eq(session_selected(session), 0);
    ASSERT_CONTAINS(collected_warnings(), "dropped the change to internal_temperature.0");
    close_session(session);
}
END_TEST

START_TEST(changes_that_contradict_the_new_file_are_dropped)
{
    Session *session = start(VIEW BOX);
    ASSERT_DONE(session, session_set(session, "sensor.sensor_temperature_black", "30"));
    reload_as(session, VIEW BOX "[sensor]\nsensor_temperature_white = 30\n");
    ck_assert(frame_hash(session) == fresh_hash(NULL, 0));
    ASSERT_CONTAINS(collected_warnings(), "dropped all changes");
    close_session(session);
}
END_TEST

START_TEST(overrides_hold_for_a_reload_but_not_for_another_file)
{
    static const char *const OVERRIDES[] = {"camera.fov=20"};
    bolo_renderer *renderer = bolo_create();
    ck_assert(!session_create(renderer, scratch_path("scene.ini"), OVERRIDES, 1));
    ASSERT_CONTAINS(bolo_error_message(renderer), "scene.ini");
    Session *session = session_create(renderer, scratch_text("scene.ini", VIEW BOX), OVERRIDES, 1);
    ASSERT_DONE(session, session_set(session, "sensor.noise", "0.5") && session_reload(session));
    ck_assert(!session_open(session, scratch_text("bad.ini", "[camera]\nfov = wide\n")));
    ASSERT_CONTAINS(session_error(session), "bad.ini:2");
    ck_assert(settings_of(session)->camera.fov == 20 && settings_of(session)->sensor.noise == 0.5);
    ASSERT_DONE(session, session_open(session, scratch_text("other.ini", VIEW)) && session_reload(session));
    ASSERT_CONTAINS(session_path(session), "other.ini");
    ck_assert(settings_of(session)->camera.fov == 45 && settings_of(session)->sensor.noise == 0);
    close_session(session);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_history_gives_a_fresh_renderers_frame);
    tcase_add_test(tests, commit_refuses_a_contradiction_and_rolls_back);
    tcase_add_test(tests, settings_and_heat_change_without_a_copy_or_a_growing_journal);
    tcase_add_test(tests, a_change_outlasts_a_reload_unless_the_file_says_something_new);
    tcase_add_test(tests, the_camera_alone_can_be_forgotten);
    tcase_add_test(tests, selection_and_heat_follow_a_copy_whose_id_changes);
    tcase_add_test(tests, changes_that_contradict_the_new_file_are_dropped);
    tcase_add_test(tests, overrides_hold_for_a_reload_but_not_for_another_file);
}
