// The port passes every scene there is, in the classic model and with no tolerance in kelvin.
#include "judge.h"

#include <glob.h>
#include <stdio.h>

static glob_t scenes;

START_TEST(passes_the_projects_scenes)
{
    ck_assert_uint_gt(scenes.gl_pathc, 20);
    Trial trial = trial_begin(scenes.gl_pathv[_i], (const char *[]){"environment.model=classic", NULL}, NULL);
    trial_assert_passes(&trial, 0, scenes.gl_pathv[_i]);
    trial_end(&trial);
}

static const char *const MODELS[] = {
    "models/suv/suv.obj",
    "models/bus/bus.obj",
    "models/pickup/pickup.dae",
    "models/house_1/house_1.dae",
    "models/apartment/apartment.obj",
    "models/oak_tree/oak_tree.dae",
    "models/pine_tree/pine_tree.obj",
    "models/CesiumMilkTruck.glb",
    "models/CesiumMan.glb",
    "models/CesiumDrone.glb",
    "models/Fox.glb",
    "models/human_neutral.obj",
    "models/koala.obj",
    "models/sponza_geometry.obj",
};

START_TEST(passes_real_models_at_1_and_4_samples)
{
    const char *path = optional_data(MODELS[_i / 2]);
    if (!path)
        return;
    const char *samples = _i % 2 ? "camera.samples=4" : "camera.samples=1";
    Trial trial = trial_begin(path, (const char *[]){samples, "camera.width=320", "camera.height=240", NULL}, NULL);
    char name[128];
    snprintf(name, sizeof name, "%s with %s", MODELS[_i / 2], samples);
    trial_assert_passes(&trial, 0, name);
    trial_end(&trial);
}

static void forget_scenes(void)
{
    globfree(&scenes);
}

void add_tests(TCase *tests)
{
    add_gl_fixture(tests);
    glob("data/conformance/*.ini", 0, NULL, &scenes);
    glob("data/examples/*.ini", GLOB_APPEND, NULL, &scenes);
    glob("data/demo.ini", GLOB_APPEND, NULL, &scenes);
    glob("tests/shade/files/*.ini", GLOB_APPEND, NULL, &scenes);
    tcase_add_unchecked_fixture(tests, NULL, forget_scenes);
    tcase_add_loop_test(tests, passes_the_projects_scenes, 0, (int)scenes.gl_pathc + !scenes.gl_pathc);
    tcase_add_loop_test(tests, passes_real_models_at_1_and_4_samples, 0, 2 * COUNT_OF(MODELS));
}
