// `bolo dataset` as a long run: whatever happens on the way, it ends with the files of a single one.
#include "base/memory.h"
#include "io/image/image_file.h"
#include "support/shell.h"

#include <jansson.h>
#include <math.h>

#define MAKE "dataset s.ini --seed 5 "

static void set_up(void)
{
    scratch_text("s.ini", "[camera]\nposition = 0 -8 2\nlook_at = 0 0 0\nwidth = 32\nheight = 24\n"
                          "[object crate]\nmodel = m.obj\nclass = crate\n"
                          "[vary]\nenvironment.air_temperature = uniform -10 35\n");
    scratch_text("m.obj", "v -1 -1 -1\nv 1 -1 1\nv 1 1 -1\nv -1 1 1\nf 1 2 4\nf 1 3 2\nf 2 3 4\nf 1 4 3\n");
}

START_TEST(the_files_of_a_frame_share_a_stem)
{
    const char *listing =
        shell("bolo " MAKE "--count 2 --depth --out a/b 2>log; cd a/b; LC_ALL=C; echo */000001.* *.*");
    ck_assert_str_eq(listing, "depth/000001.tif frames/000001.json ids/000001.png images/000001.png labels/000001.txt "
                              "temperature/000001.tif coco.json contact_sheet.png data.yaml manifest.json train.txt "
                              "val.txt\n");
    ASSERT_CONTAINS(shell("cat log; ! cmp -s a/b/temperature/00000{0,1}.tif"), "made 2 frames in ");
}

START_TEST(shards_that_start_at_once_equal_a_single_run)
{
    shell("bolo " MAKE "--count 11 --out one --threads 1\n"
          "for i in 0 1 2 3; do bolo " MAKE "--count 11 --out many --threads 2 --shard $i/4 & shards+=($!); done\n"
          "for shard in ${shards[@]}; do wait $shard; done\n"
          "[ ! -e many/coco.json ]; bolo " MAKE "--count 11 --out many --merge; same one many");
}

START_TEST(the_merge_names_the_missing_frames)
{
    const char *output = shell("for i in 1 3; do bolo " MAKE "--count 12 --out a --shard $i/4; done\n"
                               "rm a/ids/000010.png; refused " MAKE "--count 12 --out a --merge; [ ! -e a/coco.json ]");
    ASSERT_CONTAINS(output, "7 frames are missing: 0-2, 6-8, 10;");
}

START_TEST(a_run_resumes_after_a_kill_and_after_ctrl_c)
{
    // The runs that are stopped have frames to spare, so that they cannot end first.
    const char *output = shell(
        "set -- " MAKE "--threads 3 --count\n"
        "start a/frames/000004.json \"$@\" 9999 --out a; stop KILL\n"
        "start a/frames/$(printf %06d $(($(highest a/images) + 9))).json \"$@\" 9999 --out a; stop INT\n"
        "count=$(($(highest a/images) + 9)); bolo \"$@\" $count --out a; bolo \"$@\" $count --out one; same one a");
    ASSERT_CONTAINS(output, "stopped with ");
    ASSERT_CONTAINS(output, "made 8 frames");
}

// The output ends only when the last process that holds it has.
START_TEST(workers_die_with_their_parent_and_are_missed)
{
    shell("start a/frames/000004.json " MAKE "--count 100000 --threads 2 --out a; stop KILL");
    shell("[ $(ls a/frames | wc -l) -lt 20000 ]");
    const char *output = shell("start b/frames/000004.json " MAKE "--count 100000 --threads 2 --out b\n"
                               "read -r worker others </proc/$run/task/$run/children || true; kill -KILL $worker\n"
                               "wait $run || [ $? = 2 ]");
    ASSERT_CONTAINS(output, "a worker was ended by signal 9");
}

START_TEST(a_run_resumes_after_a_full_disk)
{
    const char *output = shell("set -- " MAKE "--count 40 --threads 2 --depth --out; bolo \"$@\" one\n"
                               "(ulimit -f 0; refused \"$@\" a); (ulimit -f 1; refused \"$@\" a)\n"
                               "(ulimit -f 4; refused \"$@\" a); bolo \"$@\" a; same one a");
    ASSERT_CONTAINS(output, "frame 0: cannot write 'a/manifest.json'");
    ASSERT_CONTAINS(output, "coco.json");
}

START_TEST(a_workers_error_is_reported)
{
    const char *output = shell("bolo " MAKE "--count 1 --out a; mkdir a/ids/000005.png\n"
                               "refused " MAKE "--count 9 --threads 2 --out a; [ ! -e a/frames/000005.json ]");
    ASSERT_CONTAINS(output, "frame 5: cannot write 'a/ids/000005.png'");
}

START_TEST(what_a_power_cut_leaves_is_mended)
{
    const char *output = shell("bolo " MAKE "--count 6 --out one 2>log; cp -r one a; cd a\n"
                               "truncate -s 0 manifest.json coco.json images/000001.png frames/000002.json\n"
                               "truncate -s 40 frames/000003.json; rm labels/000004.txt; touch {.,ids}/.bolo-1-0.tmp\n"
                               "cd ..; bolo " MAKE "--count 6 --out a; same one a");
    ASSERT_CONTAINS(output, "made 4 frames");
}

START_TEST(a_larger_count_extends_a_dataset_wherever_its_scene_lies)
{
    const char *output = shell("bolo " MAKE "--count 5 --out one; bolo " MAKE "--count 3 --out a\n"
                               "mkdir moved; mv s.ini m.obj moved\n"
                               "bolo dataset \"$PWD/moved/s.ini\" --seed 5 --count 5 --out a/; same one a");
    ASSERT_CONTAINS(output, "made 2 frames");
}

START_TEST(a_frame_can_be_made_alone)
{
    shell("bolo " MAKE "--count 4 --out all; bolo " MAKE "--frame 3 --out a\n"
          "for file in a/*/*; do cmp $file all/${file#a/}; done; [ \"$(ls a/images)\" = 000003.png ]\n"
          "printf X | dd of=a/images/000003.png conv=notrunc; bolo " MAKE "--frame 3 --out a\n"
          "cmp {a,all}/images/000003.png");
}

static const char *const REFUSALS[][2] = {
    {"refused dataset s.ini --seed 6 --count 3 --out a", "made with --seed 5, not 6"},
    {"refused " MAKE "--count 3 --out a --depth", "--depth false, not true"},
    {"refused " MAKE "--count 3 --out a --set camera.fov=30", "--set [], not [\"camera.fov=30\"]"},
    {"echo '; edited' >>s.ini; refused " MAKE "--count 3 --out a --shard 1/2", "s.ini has changed"},
    {"echo 'f 3 2 1' >>m.obj; refused " MAKE "--count 3 --out a --merge", "m.obj has changed"},
    {"sed -i 's/" BOLO_VERSION "/0.0.1/' {a,before}/manifest.json; refused " MAKE "--count 3 --out a",
     "version \"0.0.1\""},
    {"rm {a,before}/manifest.json; refused " MAKE "--count 3 --out a", "has 'images' but no manifest.json"},
    {"echo '{}' | tee {a,before}/manifest.json; refused " MAKE "--count 3 --out a", "not Bolo's"},
    {"truncate -s 0 {a,before}/manifest.json; refused dataset s.ini --count 3 --out a", "000000.json is of a dataset"},
    {"refused " MAKE "--count 1 --out a", "more frames than --count 1;"},
};

START_TEST(another_dataset_is_refused_and_left_alone)
{
    shell("bolo " MAKE "--count 2 --out made");
    for (size_t i = 0; i < COUNT_OF(REFUSALS); i++) {
        char script[256];
        snprintf(script, sizeof script, "rm -rf a before; cp -r made a; cp -r made before; %s; same before a",
                 REFUSALS[i][0]);
        set_up();
        const char *output = shell(script);
        ASSERT_CONTAINS(output, REFUSALS[i][1]);
    }
}

START_TEST(bad_usage_writes_nothing)
{
    static const char *const CASES[][2] = {
        {"s.ini --out a", "--count is needed"},
        {"s.ini --count 2", "--out is needed"},
        {"s.ini --count 2 --out m.obj", "is a file"},
        {"s.ini --count 2 --out a --seed -1", "--seed"},
        {"s.ini --count 2 --out a --shard 4/4", "from 0 to N - 1"},
        {"s.ini --count 2 --out a --shard 1", "I/N"},
        {"s.ini --count 2 --out a --shard 0/2 --merge", "after all shards"},
        {"s.ini --count 2 --out a --frame 2", "--frame"},
        {"s.ini --count 2 --out a --merge", "2 frames are missing: 0-1"},
        {"<(echo '[camera]') --count 2 --out a", "not a plain file"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char script[256];
        snprintf(script, sizeof script, "refused dataset %s; [ ! -e a ]", CASES[i][0]);
        const char *output = shell(script);
        ASSERT_CONTAINS(output, CASES[i][1]);
    }
}

START_TEST(what_cannot_be_labelled_is_told)
{
    const char *output = shell("bolo dataset m.obj --count 1 --out a --set camera.width=8 --set camera.height=8\n"
                               "(echo x,y; yes 0,-99 | head -65535; echo 0,0) >rows.csv\n"
                               "refused " MAKE "--count 1 --out b --set 'object crate.instances=rows.csv'; [ ! -e b ]");
    ASSERT_CONTAINS(output, "warning: nothing will be labelled");
    ASSERT_CONTAINS(output, "frame 0: an object with the id 65536 is in sight");
}

START_TEST(the_id_65535_may_be_in_sight)
{
    const char *output = shell("(echo x,y; yes 0,-99 | head -65534; echo 0,0; echo 0,-99) >rows.csv\n"
                               "bolo " MAKE "--count 1 --out a --set 'object crate.instances=rows.csv'\n"
                               "tr -d ' \\n' <a/frames/000000.json");
    ASSERT_CONTAINS(output, "\"instance_id\":65535,");
}

// OpenCV's formulas, on the recorded camera, must put a small ball where the id image has it.
START_TEST(the_recorded_camera_projects_as_the_frame_does)
{
    scratch_text("ball.ini", "[camera]\nposition = 1 -8 2\nlook_at = 0 0 0\nwidth = 96\nheight = 64\n"
                             "[sensor]\nfx = 90\nfy = 80\ncx = 40\ncy = 35\nk1 = -0.1\nsupersampling = 2\n"
                             "[object ball]\nmodel = sphere\nscale = 0.3\nposition = 3 0 1.5\n");
    shell("bolo dataset ball.ini --count 1 --out a");
    json_t *record = json_load_file(scratch_path("a/frames/000000.json"), 0, NULL);
    double eye[3], r[3][3], fx, fy, cx, cy, k1;
    ck_assert_int_eq(json_unpack(json_object_get(record, "camera"),
                                 "{s:[fff], s:[[fff][fff][fff]], s:{s:f, s:f, s:f, s:f}, s:[f]}", "position", eye,
                                 eye + 1, eye + 2, "rotation", r[0], r[0] + 1, r[0] + 2, r[1], r[1] + 1, r[1] + 2, r[2],
                                 r[2] + 1, r[2] + 2, "intrinsics", "fx", &fx, "fy", &fy, "cx", &cx, "cy", &cy,
                                 "distortion", &k1),
                     0);
    json_decref(record);
    ck_assert(fabs(fx - 90) + fabs(fy - 80) + fabs(cx - 40) + fabs(cy - 35) < 1e-9 && k1 == -0.1);

    double p[3];
    for (int i = 0; i < 3; i++)
        p[i] = r[i][0] * (3 - eye[0]) + r[i][1] * (0 - eye[1]) + r[i][2] * (1.5 - eye[2]);
    double x = p[0] / p[2], y = p[1] / p[2], stretch = 1 + k1 * (x * x + y * y);
    long column = lrint(fx * x * stretch + cx), row = lrint(fy * y * stretch + cy);
    Report report = {0};
    Image *ids = image_read(scratch_path("a/ids/000000.png"), &report);
    ASSERT_OK(ids, report);
    ck_assert(column > 60 && column < 96 && row >= 0 && row < 30);
    ck_assert_uint_eq(image_value(ids, 0, (size_t)(row * 96 + column), 0), 1);
    shared_release(ids);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, the_files_of_a_frame_share_a_stem);
    tcase_add_test(tests, shards_that_start_at_once_equal_a_single_run);
    tcase_add_test(tests, the_merge_names_the_missing_frames);
    tcase_add_test(tests, a_run_resumes_after_a_kill_and_after_ctrl_c);
    tcase_add_test(tests, workers_die_with_their_parent_and_are_missed);
    tcase_add_test(tests, a_run_resumes_after_a_full_disk);
    tcase_add_test(tests, a_workers_error_is_reported);
    tcase_add_test(tests, what_a_power_cut_leaves_is_mended);
    tcase_add_test(tests, a_larger_count_extends_a_dataset_wherever_its_scene_lies);
    tcase_add_test(tests, a_frame_can_be_made_alone);
    tcase_add_test(tests, another_dataset_is_refused_and_left_alone);
    tcase_add_test(tests, bad_usage_writes_nothing);
    tcase_add_test(tests, what_cannot_be_labelled_is_told);
    tcase_add_test(tests, the_id_65535_may_be_in_sight);
    tcase_add_test(tests, the_recorded_camera_projects_as_the_frame_does);
}
