// Bolo itself, with keys set wrongly, stands in for another renderer.
#include "io/os/file.h"
#include "support/program.h"

#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RENDER "\"$BOLO\" render {scene} --temperature {out}"

START_TEST(the_built_in_set_is_the_folder_and_bolo_passes_it)
{
    const char *output =
        run_program(0, "conform --keep $HERE/kept --run 'diff -r data/conformance $HERE/kept/scenes && " RENDER "'");
    glob_t scenes;
    ck_assert_int_eq(glob("data/conformance/*.ini", 0, NULL, &scenes), 0);
    char summary[64];
    snprintf(summary, sizeof summary, "\n%zu of %zu rules pass.\n", scenes.gl_pathc, scenes.gl_pathc);
    ASSERT_CONTAINS(output, summary);
    globfree(&scenes);
    ASSERT_CONTAINS(run_program(0, "conform --list sky"), "sky                  The sky is air - sky_drop");
}

START_TEST(a_fault_fails_its_own_rule_and_no_other)
{
    json_t *json = json_loads(run_program(1, "conform --json --junit $HERE/a.xml --keep $HERE/kept air heat_flow sky "
                                             "--run '" RENDER " --set thermal.heat_transfer_coef=8.1'"),
                              0, NULL);
    int all, air, sky, flow, failed;
    ck_assert_int_eq(json_unpack(json, "{s:b, s:[{s:b}, {s:b}, {s:b, s:i}!]}", "passed", &all, "rules", "passed", &air,
                                 "passed", &sky, "passed", &flow, "failed", &failed),
                     0);
    ck_assert(!all && air && sky && !flow);
    ck_assert_int_eq(failed, 1800); // two squares of 30 x 30
    json_decref(json);

    ck_assert(file_exists(scratch_path("kept/heat_flow.diff.png")) && !file_exists(scratch_path("kept/sky.diff.png")));
    Bytes xml;
    Report report = {0};
    ASSERT_OK(file_read(scratch_path("a.xml"), &xml, &report), report);
    ASSERT_CONTAINS((char *)xml.items, "1800 of 20480 pixels are out of range");
    ARRAY_FREE(xml);
}

START_TEST(a_renderer_that_gives_no_image_fails_with_the_reason)
{
    ASSERT_CONTAINS(run_program(1, "conform sky --run 'echo no display; exit 3 # {out}'"),
                    "status 3\n        no display\n");
    ASSERT_CONTAINS(run_program(1, "conform sky --run 'kill -TERM $$ # {out}'"), "ended by a signal");
    ASSERT_CONTAINS(run_program(1, "conform sky --run 'echo junk > {out}'"), "sky.npy");
    ASSERT_CONTAINS(run_program(1, "conform sky --run '" RENDER " --set camera.width=99'"), "99");
    run_program(0, "conform sky --keep $HERE --run '" RENDER "'");
    ASSERT_CONTAINS(run_program(1, "conform sky --keep $HERE --run 'true {out}'"), "wrote nothing");

    const char *hang = "conform sky --timeout 0.05 --run '(sleep 0.4; touch $HERE/late) & sleep 60 # {out}'";
    ASSERT_CONTAINS(run_program(1, "%s", hang), "stopped after 0.05 s");
    usleep(600000);
    ck_assert(!file_exists(scratch_path("late")));
}

START_TEST(placeholders_are_one_word_in_any_quotes)
{
    scratch_text("it's $a set/two words.ini", "; A rule.\n[camera]\nwidth = 6\nheight = 4\n");
    setenv("SET", scratch_path("it's $a set"), 1);
    setenv("TMPDIR", scratch_path("it's $a set"), 1);
    const char *output =
        run_program(0, "conform --set-dir \"$SET\" --format f32 --run '"
                       "[ {width}x{height}{rule} = \"6x4two words\" ] && [ -f \"{export}/export.json\" ] && "
                       "\"$BOLO\" render '\\''{scene}'\\'' --temperature {out}.npy && "
                       "tail -c 96 {out}.npy > {out}'");
    ASSERT_CONTAINS(output, "pass  two words\n");
    glob_t left;
    ck_assert_int_eq(glob(scratch_path("*/bolo-conform-*"), 0, NULL, &left), GLOB_NOMATCH);
    globfree(&left);
    run_program(1, "conform sky --flip-y --run '" RENDER "'");
}

START_TEST(bad_usage_is_not_a_failed_rule)
{
    ASSERT_CONTAINS(run_program(2, "conform"), "add --run");
    ASSERT_CONTAINS(run_program(2, "conform --run 'true {scene}'"), "{out}");
    ASSERT_CONTAINS(run_program(2, "conform --run 'true {out}' --format gif"), "npy, f32, f16, exr, tif or png");
    ASSERT_CONTAINS(run_program(2, "conform --run 'true {out}' shadow"), "did you mean 'shadows'");
    ASSERT_CONTAINS(run_program(2, "conform --run 'true {out}' --set-dir $HERE"), "holds no .ini scene");
    scratch_text("a.ini", "[camera]\nfov = wide\n");
    ASSERT_CONTAINS(run_program(2, "conform --run 'true {out}' --set-dir $HERE"), "a.ini:2");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_built_in_set_is_the_folder_and_bolo_passes_it);
    tcase_add_test(tests, a_fault_fails_its_own_rule_and_no_other);
    tcase_add_test(tests, a_renderer_that_gives_no_image_fails_with_the_reason);
    tcase_add_test(tests, placeholders_are_one_word_in_any_quotes);
    tcase_add_test(tests, bad_usage_is_not_a_failed_rule);
}
