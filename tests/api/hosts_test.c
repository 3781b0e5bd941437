// The same frame in hosts that use threads, fork, or change the locale or the rounding mode.
#include "io/os/file.h"
#include "support/rendering.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *scene_path;
static uint64_t wanted;

// 0 if anything fails.
static uint64_t load_and_render(void)
{
    const bolo_frame *frame;
    bolo_renderer *renderer = bolo_create();
    bool failed = bolo_set_threads(renderer, 2) || bolo_load_scene(renderer, scene_path, NULL, 0) ||
                  bolo_set_numbers(renderer, "camera.fov", &(double){33.3}, 1) || bolo_render(renderer, NULL, &frame);
    uint64_t hash = failed ? 0 : bolo_hash_frame(frame);
    bolo_destroy(renderer);
    return hash;
}

static void set_up(void)
{
    scratch_text("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0.1\nv 1.5 0 0\nv 0 1.5 0.3\nf 1 2 3\n");
    scratch_text("m.mtl", "newmtl m\nKd 0.3 0.3 0.3\nsun_lag 0.05\n");
    scratch_text("rows.csv", "x,y,z\n-1.5,0,0.1\n");
    scene_path = scratch_text("s.ini", "[camera]\nwidth = 160\nheight = 120\n[environment]\nair_temperature = 10.7\n"
                                       "[object a]\nmodel = m.obj\n[object b]\nmodel = sphere\ninstances = rows.csv\n");
    wanted = load_and_render();
    ck_assert_uint_ne(wanted, 0);
}

static void *count_agreements(void *count)
{
    for (int i = 0; i < 10; i++)
        *(int *)count += load_and_render() == wanted;
    return NULL;
}

START_TEST(two_renderers_work_in_two_threads)
{
    pthread_t other;
    int counts[2] = {0};
    ck_assert_int_eq(pthread_create(&other, NULL, count_agreements, &counts[0]), 0);
    count_agreements(&counts[1]);
    pthread_join(other, NULL);
    ck_assert_int_eq(counts[0] + counts[1], 20);
}

// The deepest calls there are: a surface looks up a shadow page that is drawn on the spot.
static void *render_and_judge_the_demo(void *passed)
{
    static const char *const SMALL[] = {"camera.width=64", "camera.height=48", "environment.model=physical"};
    bolo_renderer *renderer = bolo_create();
    const bolo_frame *frame = NULL;
    bool ok = !bolo_set_threads(renderer, 1) && !bolo_load_scene(renderer, "data/demo.ini", SMALL, 3) &&
              !bolo_render(renderer, NULL, &frame) && !bolo_set(renderer, "environment.model", "classic") &&
              !bolo_render(renderer, NULL, &frame);
    if (ok) {
        bolo_compare_def def = bolo_default_compare_def();
        def.width = frame->width, def.height = frame->height, def.temperature = frame->temperature;
        const bolo_comparison *result;
        *(bool *)passed = !bolo_compare(renderer, &def, &result) && result->passed;
    }
    bolo_destroy(renderer);
    return NULL;
}

START_TEST(a_thread_with_a_small_stack_renders)
{
    pthread_attr_t small;
    pthread_t thread;
    bool passed = false;
    pthread_attr_init(&small);
    ck_assert_int_eq(pthread_attr_setstacksize(&small, 256 << 10), 0);
    ck_assert_int_eq(pthread_create(&thread, &small, render_and_judge_the_demo, &passed), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&small);
    ck_assert(passed);
}

START_TEST(a_forked_child_renders)
{
    // OpenMP's spare threads end after a team shrinks. One that is ending may hold a lock of AddressSanitizer's, which
    // the child would wait for.
    usleep(200000);
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(load_and_render() == wanted ? 0 : 1);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

START_TEST(the_hosts_rounding_mode_is_neither_used_nor_lost)
{
    fesetround(FE_UPWARD);
    uint64_t hash = load_and_render();
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    ck_assert(hash == wanted && mode == FE_UPWARD);
}

static bool enter_decimal_comma_locale(void)
{
    const char *source = scratch_text("comma.txt", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                                   "grouping 3\nEND LC_NUMERIC\n");
    // A bare system has no character maps.
    const char *map = scratch_text("map.txt", "<code_set_name> ASCII\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
    const char *command[] = {"localedef", "--quiet", "-c", "-f", map, "-i", source, scratch_path("comma"), NULL};
    pid_t child;
    if (posix_spawnp(&child, command[0], NULL, NULL, (char **)command, environ) == 0)
        waitpid(child, NULL, 0);
    setenv("LOCPATH", scratch_path(""), 1);
    bool entered = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    return entered;
}

// Free the result.
static Bytes saved_histogram(void)
{
    bolo_renderer *renderer = renderer_from("[camera]\nwidth = 8\nheight = 8\n");
    render_frame(renderer);
    ASSERT_CALL(renderer, bolo_save(renderer, BOLO_OUTPUT_HISTOGRAM, scratch_path("h.csv")));
    bolo_destroy(renderer);
    Bytes file;
    Report report = {0};
    ASSERT_OK(file_read(scratch_path("h.csv"), &file, &report), report);
    return file;
}

START_TEST(a_decimal_comma_locale_changes_no_number)
{
    if (!enter_decimal_comma_locale()) {
        skip_test("localedef");
        return;
    }
    uint64_t hash = load_and_render();
    bolo_renderer *renderer = bolo_create();
    bolo_set(renderer, "camera.fov", "180.5");
    Bytes written = saved_histogram();
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    setlocale(LC_NUMERIC, "C");
    ck_assert_str_eq(half, "0,5");
    ck_assert_uint_eq(hash, wanted);
    ASSERT_CONTAINS(bolo_error_message(renderer), "180.5 is outside");
    Bytes plain = saved_histogram();
    ASSERT_CONTAINS((const char *)written.items, ".0625,");
    ck_assert(written.count == plain.count && memcmp(written.items, plain.items, plain.count) == 0);
    ARRAY_FREE(written);
    ARRAY_FREE(plain);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, two_renderers_work_in_two_threads);
    tcase_add_test(tests, a_thread_with_a_small_stack_renders);
    tcase_add_test(tests, a_forked_child_renders);
    tcase_add_test(tests, the_hosts_rounding_mode_is_neither_used_nor_lost);
    tcase_add_test(tests, a_decimal_comma_locale_changes_no_number);
}
