// A program of its own, since OpenMP keeps the threads that any earlier test has started.
#include "support/geotiff.h"
#include "support/rendering.h"

#include <glob.h>
#include <math.h>
#include <omp.h>

static size_t running_threads(void)
{
    glob_t tasks;
    ck_assert_int_eq(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
    size_t count = tasks.gl_pathc;
    globfree(&tasks);
    return count;
}

START_TEST(terrain_is_built_on_the_threads_that_were_asked_for)
{
    omp_set_num_threads(8); // stands for all cores
    size_t before = running_threads();
    const char *scene = scratch_text("s.ini", "[terrain]\nsize = 100\nrelief = 9\ncover = mixed\n"
                                              "[road a]\npoints = -40 0, 40 9\n");
    static const double HOLED[16] = {1, 2, 3, 4, 5, NAN, 7, 8, 9, 8, 7, 6, 5, 4, 3, 2};
    const char *holed = scratch_geotiff("holed.tif", &(Geotiff){4, 4, .values = HOLED});
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 1));
    ASSERT_CALL(renderer, bolo_load_scene(renderer, scene, NULL, 0));
    set_key(renderer, "terrain.heightmap", "%s", holed);
    render_frame(renderer);
    ck_assert_uint_eq(running_threads(), before);

    double height;
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 3));
    set_key(renderer, "terrain.relief", "5");
    ASSERT_CALL(renderer, bolo_get_ground_height(renderer, 0, 0, &height));
    ck_assert_uint_eq(running_threads(), before + 2);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, terrain_is_built_on_the_threads_that_were_asked_for);
}
