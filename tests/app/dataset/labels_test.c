#include "api/renderer.h"
#include "app/dataset/label_records.h"
#include "io/frame/frame_file.h"
#include "io/frame/frame_json.h"
#include "io/image/image_file.h"
#include "io/os/file.h"
#include "support/rendering.h"

// In a frame of 10 x 8 pixels, seen from 100 m above:
//     . . . . . . . . . .
//     . 1 1 1 1 . . . . .     1 is 4 x 4, and 2 hides a quarter of it
//     . 1 1 1 1 . . . 3 3     3 goes on past the border
//     . 1 1 2 2 2 . . 3 3     4 is scenery, and 5 has no class
//     . 1 1 2 2 2 . . . .
//     . . . . . . . . . .
//     . 4 . 5 . . . . . .
static const char SCENE[] = "[class no]\n[class rock]\nlabel = false\n"
                            "[object car]\nmodel = plane\nclass = é\"\\: 🦊\nposition = 3 -3 0\nscale = 4\n"
                            "[object man]\nmodel = plane\nclass = no\nposition = 4.5 -4 1\nscale = 3 2 1\n"
                            "[object cut]\nmodel = plane\nclass = no\nposition = 10 -3 0\nscale = 4 2 1\n"
                            "[object stone]\nmodel = plane\nclass = rock\nposition = 1.5 -6.5 0\n"
                            "[object plain]\nmodel = plane\nposition = 3.5 -6.5 0\n";

static bolo_renderer *renderer;
static LabelClasses classes;
static Report report;

static void set_up(void)
{
    renderer = renderer_from(SCENE);
    look_at_pixels(renderer, 10, 8);
    ASSERT_OK(label_classes_find(renderer->scene, &classes, &report), report);
}

static void tear_down(void)
{
    label_classes_free(&classes);
    bolo_destroy(renderer);
}

static json_t *label_frame(void)
{
    const bolo_frame *frame;
    ck_assert_int_eq(bolo_render(renderer, &(bolo_frame_def){.ids = true, .labels = true}, &frame), BOLO_OK);
    return labels_record(frame);
}

static void assert_yolo(const char *expected)
{
    json_t *labels = label_frame();
    Bytes text = {0};
    ASSERT_OK(labels_to_yolo(labels, &text, &report) && ARRAY_PUSH(text, 0, &report), report);
    ck_assert_str_eq((const char *)text.items, expected);
    ARRAY_FREE(text);
    json_decref(labels);
}

static void assert_file(const char *name, const char *expected)
{
    Bytes bytes;
    ASSERT_OK(file_read(scratch_path(name), &bytes, &report), report);
    ck_assert_str_eq((const char *)bytes.items, expected);
    ARRAY_FREE(bytes);
}

// Every frame has the same labels.
static json_t *read_labels(void *labels, uint64_t index, Report *unused)
{
    (void)index, (void)unused;
    return json_incref(labels);
}

static LabelledSet set_of(json_t *labels, uint64_t count)
{
    return (LabelledSet){scratch_path(""), count, 2, &classes, read_labels, .context = labels};
}

START_TEST(yolo_lines_hold_centres_and_sizes)
{
    assert_yolo("1 0.300000 0.375000 0.400000 0.500000\n0 0.450000 0.500000 0.300000 0.250000\n"
                "0 0.900000 0.375000 0.200000 0.250000\n");
    set_key(renderer, "class no.label_min_area", "6");
    set_key(renderer, "object car.label", "false");
    assert_yolo("0 0.450000 0.500000 0.300000 0.250000\n");
    set_key(renderer, "class no.label_min_area", "7");
    assert_yolo("");
}
END_TEST

START_TEST(coco_holds_the_worked_frame)
{
    json_t *labels = label_frame();
    LabelledSet set = set_of(labels, 2);
    ASSERT_OK(coco_write(&set, &report), report);
    json_t *coco = json_load_file(scratch_path("coco.json"), 0, NULL);
    // The car's runs are 9 4 4 4 4 2 6 2 45.
    json_t *expected =
        json_pack("{si si si si s[iiii] si si ss sf sb s{s[fff] s[fff] s[ffff] s[fff]} s{s[ii] ss}}", "id", 4,
                  "image_id", 1, "category_id", 2, "iscrowd", 0, "bbox", 1, 1, 4, 4, "area", 12, "instance_id", 1,
                  "object", "car", "occluded_share", 0.25, "truncated", false, "box_3d", "centre", 3.0, -3.0, 0.0,
                  "size", 4.0, 4.0, 0.0, "quaternion", 0.0, 0.0, 0.0, 1.0, "position", 3.0, -3.0, 0.0, "segmentation",
                  "size", 8, 10, "counts", "94400N20W1");
    json_t *annotations = json_object_get(coco, "annotations"), *car = json_array_get(annotations, 3);
    ck_assert_uint_eq(json_array_size(annotations), 6);
    ck_assert_double_eq_tol(json_real_value(json_object_get(car, "distance")), 100.05, 0.05);
    json_object_del(car, "distance");
    ck_assert_msg(json_equal(car, expected), "%s", json_dumps(car, 0));
    for (size_t i = 1; i < 3; i++) {
        json_t *annotation = json_array_get(annotations, i);
        ck_assert_double_eq(json_real_value(json_object_get(annotation, "occluded_share")), 0);
        ck_assert_int_eq(json_is_true(json_object_get(annotation, "truncated")), i == 2);
    }
    const char *first, *second, *file_name;
    int width, height;
    ck_assert_int_eq(json_unpack(coco, "{s[{ss}{ss}!] s[{}{ss si si}!]}", "categories", "name", &first, "name", &second,
                                 "images", "file_name", &file_name, "width", &width, "height", &height),
                     0);
    ck_assert_str_eq(first, "no");
    ck_assert_str_eq(second, "é\"\\: 🦊");
    ck_assert_str_eq(file_name, "images/01.png");
    ck_assert(width == 10 && height == 8);
    json_decref(expected);
    json_decref(coco);
    json_decref(labels);
}
END_TEST

// A metre at 1000 m is a pixel. The man lies between the samples, and the car hides the lower quarter of him.
START_TEST(a_target_between_the_samples_has_a_label)
{
    bolo_destroy(renderer);
    renderer = renderer_from("[camera]\nposition = 0 0 0\nrotation = 0 0 0\nwidth = 10\nheight = 8\nsamples = 1\n"
                             "[sensor]\nfx = 1000\nblur = 0.5\n[material man]\nsurface = fixed\ntemperature = 90\n"
                             "[object man]\nmodel = box\nclass = no\nposition = 1000 4.8 -0.2\nscale = 0.001 0.3 0.2\n"
                             "[object car]\nmodel = box\nposition = 500 0 -5.125\nscale = 0.001 100 10\n");
    assert_yolo("0 0.050000 0.562500 0.100000 0.125000\n");
    json_t *labels = label_frame(), *man = json_array_get(json_object_get(labels, "objects"), 0);
    ck_assert_double_eq_tol(json_real_value(json_object_get(man, "occluded_share")), 0.25, 0.02);
    ck_assert(json_is_true(json_object_get(man, "truncated")));
    json_decref(labels);
    set_key(renderer, "object man.label_min_area", "2");
    assert_yolo("");
}
END_TEST

START_TEST(yaml_quotes_names_and_neither_split_is_empty)
{
    static const struct {
        uint64_t count;
        const char *train, *val;
    } CASES[] = {{1, "./images/00.png\n", "./images/00.png\n"},
                 {3, "./images/00.png\n./images/01.png\n", "./images/02.png\n"},
                 {25, NULL, "./images/09.png\n./images/19.png\n"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        LabelledSet set = set_of(NULL, CASES[i].count);
        ASSERT_OK(yolo_write(&set, &report), report);
        if (CASES[i].train)
            assert_file("train.txt", CASES[i].train);
        assert_file("val.txt", CASES[i].val);
    }
    assert_file("data.yaml",
                "train: train.txt\nval: val.txt\nnc: 2\nnames:\n  0: \"no\"\n  1: \"\\u00E9\\\"\\\\: \\U0001F98A\"\n");
}
END_TEST

START_TEST(the_sheet_outlines_each_box)
{
    json_t *labels = label_frame();
    LabelledSet set = set_of(labels, 1);
    ck_assert(!contact_sheet_write(&set, &report));
    ASSERT_CONTAINS(report.message, "images/00.png");
    FrameOutput picture = {BOLO_OUTPUT_IMAGE, scratch_text("images/00.png", ""), .resolution = DEFAULT_RESOLUTION};
    ASSERT_OK(frame_save(&picture, 1, render_frame(renderer), NULL, &report) && contact_sheet_write(&set, &report),
              report);
    Image *sheet = image_read(scratch_path("contact_sheet.png"), &report);
    ASSERT_OK(sheet, report);
    // The picture starts at (8, 28) and is 38.4 times as large. This row crosses the car alone, from x = 1 to 5.
    for (int x = 0; x < 384; x++) {
        size_t pixel = (size_t)(28 + 55) * (size_t)sheet->width + 8 + (size_t)x;
        ck_assert_int_eq(image_value(sheet, 0, pixel, 0) != image_value(sheet, 0, pixel, 2), x == 37 || x == 192);
    }
    shared_release(sheet);
    json_decref(labels);
}
END_TEST

START_TEST(a_damaged_record_leaves_the_old_file)
{
    json_t *labels = label_frame();
    json_object_set_new(labels, "width", json_integer(9)); // a box now lies outside
    scratch_text("coco.json", "old");
    LabelledSet set = set_of(labels, 1);
    ck_assert(!coco_write(&set, &report));
    ASSERT_CONTAINS(report.message, "frame 0: the labels in its record are damaged");
    assert_file("coco.json", "old");
    json_decref(labels);
}
END_TEST

START_TEST(a_class_without_a_number_is_refused)
{
    set_key(renderer, "object plain.class", "fox");
    render_frame(renderer);
    Labels labels = {0};
    ck_assert(!labels_find(renderer->camera, &classes, &labels, &report));
    labels_free(&labels);
    ASSERT_CONTAINS(report.message, "[class fox]");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, yolo_lines_hold_centres_and_sizes);
    tcase_add_test(tests, coco_holds_the_worked_frame);
    tcase_add_test(tests, a_target_between_the_samples_has_a_label);
    tcase_add_test(tests, yaml_quotes_names_and_neither_split_is_empty);
    tcase_add_test(tests, the_sheet_outlines_each_box);
    tcase_add_test(tests, a_damaged_record_leaves_the_old_file);
    tcase_add_test(tests, a_class_without_a_number_is_refused);
}
