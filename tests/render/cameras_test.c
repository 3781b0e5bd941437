// One world through two cameras. Each gives the bits that a renderer with that camera alone gives, frame after frame.
#include "api/renderer.h"
#include "base/hash.h"
#include "support/rendering.h"

#include <pthread.h>

enum { CAMERAS = 2, FRAMES = 6, MAX_KEYS = 16 };
static const double FRAME_SECONDS = 0.04;

// It has all that an instant or a camera keeps: paths, poses, suns, shadow pages, grass, small targets, lag and gain.
static const char SCENE[] = "tests/render/files/two_cameras.ini";

static const char *const KEYS[CAMERAS][MAX_KEYS] = {
    {"camera.mounted_on=cart", "camera.position=-6 0 2", "camera.look_at=0 0 0", "sensor.time_constant=0.03",
     "sensor.gain_damping=0.1", "sensor.netd=0.05"},
    {"camera.position=30 -25 1.5", "camera.look_at=worm", "camera.samples=4", "camera.width=83", "sensor.band=3 5",
     "sensor.blur=0.8", "sensor.k1=-0.2", "sensor.time_constant=0.06", "sensor.gain_damping=0.3",
     "sensor.gain=plateau"},
};

static uint64_t hash_images(const bolo_frame *frame)
{
    size_t bytes = (size_t)frame->width * (size_t)frame->height * sizeof(float);
    return hash_bytes(hash_bytes(bolo_hash_frame(frame), frame->depth, bytes), frame->ids, bytes);
}

static bolo_renderer *load(const char *const *keys, bool is_physical)
{
    size_t count = 0;
    while (keys && keys[count])
        count++;
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_load_scene(renderer, SCENE, keys, count));
    set_key(renderer, "environment.model", is_physical ? "physical" : "classic");
    return renderer;
}

static uint64_t render_alone(bolo_renderer *renderer, int number)
{
    const bolo_frame *frame;
    bolo_frame_def def = {.depth = true, .ids = true, .number = (uint64_t)number, .time = number * FRAME_SECONDS};
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    return hash_images(frame);
}

typedef struct Take {
    Camera *camera;
    Shot shot;
    Report report;
    bool ok;
} Take;

static void *render_take(void *context)
{
    Take *take = context;
    take->ok = camera_render(take->camera, &take->shot, &take->report);
    return NULL;
}

static void render_takes(Take takes[CAMERAS], bool at_once)
{
    pthread_t threads[CAMERAS];
    for (int i = 0; i < CAMERAS; i++) {
        if (at_once)
            ck_assert_int_eq(pthread_create(&threads[i], NULL, render_take, &takes[i]), 0);
        else
            render_take(&takes[i]);
    }
    for (int i = 0; i < CAMERAS && at_once; i++)
        pthread_join(threads[i], NULL);
}

static uint64_t hash_scene(const Scene *scene)
{
    const Shared *owners = &scene->landscape->shared; // to which a world adds itself
    uint64_t hash =
        hash_bytes(hash_bytes(0, scene, sizeof *scene), owners + 1, sizeof *scene->landscape - sizeof *owners);
    return hash_bytes(hash, scene->instances.items, scene->instances.count * sizeof(Instance));
}

START_TEST(two_cameras_give_what_each_gives_alone)
{
    bool is_physical = _i & 1, at_once = _i & 2;
    bolo_renderer *shared = load(NULL, is_physical), *alone[CAMERAS];
    Report *report = &shared->report;
    World world = {0};
    Take takes[CAMERAS];
    for (int i = 0; i < CAMERAS; i++) {
        alone[i] = load(KEYS[i], is_physical);
        const Settings *keys = &alone[i]->scene->settings;
        takes[i] = (Take){
            camera_create(report),
            .shot = {
                &world, &keys->camera, &keys->sensor, {.depth = true, .ids = true, .isa = isa_best(), .threads = 2}}};
    }
    ASSERT_OK(scene_prepare(shared->scene, report), *report);
    uint64_t authored = hash_scene(shared->scene), last[CAMERAS] = {0};
    for (int number = 0; number < FRAMES; number++) {
        ASSERT_OK(world_step(&world, shared->scene, number * FRAME_SECONDS, (Crew){isa_best(), 2}, report), *report);
        uint64_t instant = hash_bytes(0, &world, sizeof world);
        for (int i = 0; i < CAMERAS; i++)
            takes[i].shot.options.frame_number = (uint64_t)number;
        render_takes(takes, at_once);
        for (int i = 0; i < CAMERAS; i++) {
            ASSERT_OK(takes[i].ok, takes[i].report);
            last[i] = render_alone(alone[i], number);
            ck_assert_msg(hash_images(camera_frame(takes[i].camera)) == last[i], "camera %d, frame %d", i, number);
        }
        ck_assert(hash_scene(shared->scene) == authored && hash_bytes(0, &world, sizeof world) == instant);
    }
    // That proves little unless the two had different things to keep, and kept them.
    ck_assert(world.moved.count > 0 && world.poses.all.count > 0 && takes[1].camera->targets[0].chosen.count > 0);
    ck_assert(takes[0].camera->frame.meadow.window != takes[1].camera->frame.meadow.window);
    for (int i = 0; i < CAMERAS; i++) {
        ck_assert(takes[i].camera->frame.meadow.tufts.plants.count > 0 &&
                  takes[i].camera->frame.shadows.used_pages > 0);
        ASSERT_CALL(alone[i], bolo_reset_sensor(alone[i]));
        ck_assert(render_alone(alone[i], FRAMES - 1) != last[i]);
        camera_destroy(takes[i].camera);
        bolo_destroy(alone[i]);
    }
    world_free(&world);
    bolo_destroy(shared);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, two_cameras_give_what_each_gives_alone, 0, 4);
}
