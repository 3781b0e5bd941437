// Datasets of clips, and of rigs.
#include "support/shell.h"

#define MAKE "dataset s.ini --seed 2 "
#define CLIPS MAKE "--clip 5 --fps 10 --flow --classes --normals "

static void set_up(void)
{
    scratch_text("s.ini",
                 "[camera]\nwidth = 32\nheight = 24\nposition = 0 -40 20\n[sensor]\nnetd = 0.1\ntime_constant = 0.03\n"
                 "[terrain]\nsize = 100\n[road a]\npoints = -50 0, 50 0\n[class man]\n"
                 "[scatter cars]\nclass = car\nmodel = box\nscale = 3\nroad = a\narea = -6 -9, 6 9\ncount = 1\n");
    scratch_text("rig.ini",
                 "[scene]\nbase = s.ini\n[camera right]\nmounted_on = camera\nposition = 0 -1 0\nwidth = 20\n");
}

START_TEST(clips_resume_and_shard_like_frames)
{
    shell("bolo " CLIPS "--count 3 --out one --threads 1\n"
          "for i in 3 1 0 2; do bolo " CLIPS "--count 3 --out many --threads 2 --shard $i/4; done\n"
          "bolo " CLIPS "--count 3 --out many --merge; same one many\n"
          "rm many/flow/000008.flo many/frames/000004.json; bolo " CLIPS "--count 3 --out many; same one many\n"
          "echo x > many/images/000013.png; bolo " CLIPS "--frame 13 --out many; same one many");
}

START_TEST(a_clip_starts_with_its_still_and_goes_on_as_a_sequence)
{
    shell("bolo " CLIPS "--count 2 --out clips; bolo " MAKE "--count 2 --out stills\n"
          "cmp clips/images/000005.png stills/images/000001.png\n"
          "bolo render s.ini --seed 2 --draw 1 --frames 5 --fps 10 -o f%d.png --flow f%d.flo --classes c%d.png "
          "--normals n%d.png\n"
          "cmp f3.png clips/images/000008.png; cmp f3.flo clips/flow/000008.flo; cmp c3.png clips/classes/000008.png\n"
          "cmp n3.png clips/normals/000008.png; if cmp -s c0.png c4.png; then false; fi");
}

START_TEST(no_clip_is_in_both_lists)
{
    ck_assert_str_eq(shell("bolo " MAKE "--clip 2 --count 11 --out a 2>log; cat a/val.txt; wc -l < a/train.txt"),
                     "./images/000018.png\n./images/000019.png\n20\n");
    ASSERT_CONTAINS(shell("bolo " MAKE "--clip 2 --count 1 --out b; [ ! -s b/val.txt ]"), "val.txt is empty");
}

START_TEST(options_are_part_of_the_recipe)
{
    ASSERT_CONTAINS(shell("bolo " MAKE "--clip 2 --count 1 --out a; refused " MAKE "--count 2 --out a"),
                    "made with --clip 2, not unset");
    ASSERT_CONTAINS(shell("refused " MAKE "--clip 2 --fps 9 --count 1 --out a"), "--fps 30.0, not 9.0");
    ASSERT_CONTAINS(shell("refused " MAKE "--fps 9 --count 1 --out b"), "--fps is for --clip and --flow");
    ASSERT_CONTAINS(shell("refused " MAKE "--clip 121 --fps 1 --count 1 --out b"), "limited to two minutes");
}

START_TEST(stills_of_a_scene_with_paths_get_a_warning)
{
    scratch_text("way.csv", "time,x,y\n0,0,-40\n9,9,-40\n");
    ASSERT_CONTAINS(shell("bolo " MAKE "--count 1 --out a --set camera.path=way.csv"), "paths at time 0; --clip N");
    shell("bolo " MAKE
          "--clip 2 --count 2 --out b --set camera.path=way.csv 2>log; if grep warning log; then false; fi");
}

START_TEST(each_camera_of_a_rig_gets_a_whole_dataset)
{
    shell("set -- dataset rig.ini --seed 2 --clip 3 --count 2\n"
          "bolo \"$@\" --out both; bolo " MAKE "--clip 3 --count 2 --out plain; same both/images plain/images\n"
          "bolo \"$@\" --out one --camera right; [ \"$(ls one)\" = right ]; same one/right both/right\n"
          "bolo \"$@\" --out one; same one both; grep -q '\"width\":20' both/right/coco.json\n"
          "rm both/right/ids/000004.png; refused \"$@\" --out both --merge; bolo \"$@\" --out both; same one both");
    ASSERT_CONTAINS(shell("refused " MAKE "--count 1 --out a --set 'camera images.position=1 2 3'"),
                    "[camera images] needs another name");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, clips_resume_and_shard_like_frames);
    tcase_add_test(tests, a_clip_starts_with_its_still_and_goes_on_as_a_sequence);
    tcase_add_test(tests, no_clip_is_in_both_lists);
    tcase_add_test(tests, options_are_part_of_the_recipe);
    tcase_add_test(tests, stills_of_a_scene_with_paths_get_a_warning);
    tcase_add_test(tests, each_camera_of_a_rig_gets_a_whole_dataset);
}
