// Calibrations as ROS, Kalibr, EuRoC and OpenCV write them.
#include "api/renderer.h"
#include "support/rendering.h"

#include <stdio.h>

#define ROS_START                                                                                                   \
    "image_width: 64\nimage_height: 48\ncamera_name: narrow_stereo\n"                                               \
    "camera_matrix:\n  rows: 3\n  cols: 3\n  data: [ 50.5,   0.     , 31.25,\n      0.     ,  51.  , 23.75,\n 0., " \
    "0., 1.     ]\n"

#define CHAIN                                                                                                          \
    "cam0:\n  camera_model: pinhole\n  intrinsics: [9, 9, 9, 9]\n  distortion_model: none\n  distortion_coeffs: []\n " \
    " resolution: [9, 9]\n"                                                                                            \
    "cam1:\n  T_cn_cnm1:\n  - [1.0, 0.0, 0.0, -0.1]\n  cam_overlaps: [0]\n  camera_model: pinhole\n"                   \
    "  distortion_coeffs: [0.003, 0.0007, -0.002, 2.0e-04]\n  distortion_model: equidistant\n"                         \
    "  intrinsics: [50.5, 51.0, 31.25, 23.75]\n  resolution: [64, 48]\n  rostopic: /cam1/image_raw\n"

static const struct {
    const char *text, *suffix, *model;
    double distortion[8];
} FILES[] = {
    {ROS_START "distortion_model: plumb_bob\ndistortion_coefficients:\n  rows: 1\n  cols: 5\n  data: [-0.2, 0.05, "
               "0.001, -0.002, 0.01]\n"
               "projection_matrix:\n  rows: 3\n  cols: 4\n  data: [45, 0, 30, 0, 0, 46, 22, 0, 0, 0, 1, 0]\n",
     "",
     "plumb_bob",
     {-0.2, 0.05, 0.001, -0.002, 0.01}},
    // What `ros2 topic echo` prints.
    {"header:\n  frame_id: camera\nheight: 48\nwidth: 64\ndistortion_model: rational_polynomial\n"
     "d:\n- 0.5\n- -0.1\n- 0.001\n- 0.002\n- 0.03\n- 0.8\n- 0.02\n- 0.01\nk:\n- 50.5\n- 0.0\n- 31.25\n- 0.0\n- 51.0\n- "
     "23.75\n- 0.0\n- 0.0\n- 1.0\n"
     "roi:\n  height: 0\n  width: 0\n---\nheight: 1\n",
     "",
     "rational_polynomial",
     {0.5, -0.1, 0.001, 0.002, 0.03, 0.8, 0.02, 0.01}},
    {"height: 48\r\nwidth: 64\r\ndistortion_model: \"\"\r\nD: []\r\nK: [50.5, 0.0, 31.25, 0.0, 51.0, 23.75, 0.0, 0.0, "
     "1.0]\r\n",
     "",
     "plumb_bob",
     {0}},
    {CHAIN, "#cam1", "equidistant", {0.003, 0.0007, -0.002, 0.0002}},
    {"\xEF\xBB\xBF%YAML:1.0\n# General sensor definitions.\nsensor_type: camera\nT_BS:\n  cols: 4\n  rows: 4\n  data: "
     "[1, 0]\nrate_hz: 20\nresolution: [64, 48]\n"
     "camera_model: pinhole\nintrinsics: [50.5, 51, 31.25, 23.75] #fu, fv, cu, cv\ndistortion_model: "
     "radial-tangential\n"
     "distortion_coefficients: [-0.28, 0.07, 0.0002, 1.8e-05]\n",
     "",
     "plumb_bob",
     {-0.28, 0.07, 0.0002, 1.8e-05}},
    {"%YAML:1.0\n---\nimage_width: 64\nimage_height: 48\ncamera_matrix: !!opencv-matrix\n   rows: 3\n   cols: 3\n   "
     "dt: d\n"
     "   data: [ 5.05e+01, 0., 3.125e+01, 0.,\n       51., 2.375e+01, 0., 0., 1. ]\ndistortion_coefficients: "
     "!!opencv-matrix\n   rows: 14\n   cols: 1\n   dt: d\n"
     "   data: [ -1.e-01, 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0. ]\n",
     "",
     "plumb_bob",
     {-0.1}},
};

START_TEST(a_file_gives_its_camera)
{
    scratch_text("lens/c.yaml", FILES[_i].text);
    char scene[256];
    snprintf(scene, sizeof scene,
             "[camera a]\n[sensor]\nk3 = 0.01\nk4 = 0.02\n[sensor a]\ncalibration = lens/c.yaml%s\npreset = tau2\n",
             FILES[_i].suffix);
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_load_scene(renderer, scratch_text("s.ini", scene), NULL, 0));
    const bolo_camera *camera = render_frame(renderer)->camera;
    ck_assert(camera->width == 64 && camera->height == 48 && camera->fx == 50.5 && camera->fy == 51);
    ck_assert(camera->cx == 31.25 && camera->cy == 23.75);
    ck_assert_str_eq(camera->distortion_model, FILES[_i].model);
    for (size_t i = 0; i < camera->distortion_count; i++)
        ck_assert_double_eq(camera->distortion[i], FILES[_i].distortion[i]);
    bolo_destroy(renderer);
}

START_TEST(keys_beside_it_win)
{
    scratch_text("c.yaml", CHAIN);
    bolo_renderer *renderer = renderer_from("[sensor]\nk1 = 0.1\ncalibration = c.yaml#cam1\n[camera]\nwidth = 60\n");
    const bolo_camera *camera = render_frame(renderer)->camera;
    ck_assert(camera->width == 60 && camera->distortion[0] == 0.1 && camera->distortion[1] == 0.0007);
    set_key(renderer, "sensor.calibration", "c.yaml#cam0");
    camera = render_frame(renderer)->camera;
    ck_assert(camera->width == 9 && camera->distortion_count == 5 && camera->distortion[0] == 0);
    bolo_destroy(renderer);
}

#define LENS "intrinsics: [9, 9, 4, 4], resolution: [9, 9]"

// Each has a camera at (1, 2, 3) of its mount that looks to the left, so that its optical x, y, z are x, -z, y there.
static const char *const POSES[][2] = {
    {"{" LENS ", T_BS: {rows: 4, cols: 4, data: [1, 0, 0, 1,  0, 0, 1, 2,  0, -1, 0, 3,  0, 0, 0, 1]}}", "c.yaml"},
    {"cam0: {" LENS ", T_imu_cam: [[1, 0, 0, 1], [0, 0, 1, 2], [0, -1, 0, 3], [0, 0, 0, 1]]}", "c.yaml"},
    {"cam0: {" LENS "}\ncam1: {" LENS ", T_cn_cnm1: [],\n"
     "  T_cam_imu: [[1, 0, 0, -1], [0, 0, -1, 3], [0, 1, 0, -2], [0, 0, 0, 1]]}",
     "c.yaml#cam1"},
    // cam1 is 1 m ahead of cam0 and turned to the left; cam2 is 2 m ahead of that and 3 m higher.
    {"cam0: {" LENS "}\n"
     "cam1: {" LENS ", T_cn_cnm1: [[0, 0, 1, -1], [0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 1]]}\n"
     "cam2: {" LENS ", T_cn_cnm1: [[1, 0, 0, 0], [0, 1, 0, 3], [0, 0, 1, -2], [0, 0, 0, 1]]}",
     "c.yaml#cam2"},
};

START_TEST(extrinsics_place_a_camera_on_its_mount)
{
    scratch_text("c.yaml", POSES[_i][0]);
    char scene[256];
    snprintf(scene, sizeof scene,
             "[camera]\nposition = 10 20 30\nrotation = 0 0 0\n[camera a]\nextrinsics = %s\nmounted_on = camera\n",
             POSES[_i][1]);
    bolo_renderer *renderer = renderer_from(scene);
    bolo_camera camera;
    ASSERT_CALL(renderer, bolo_get_camera(renderer, "a", 0, &camera));
    const double position[3] = {11, 22, 33}, quaternion[4] = {0, 0, sqrt(0.5), sqrt(0.5)};
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(camera.pose.position[i], position[i], 1e-12);
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(camera.pose.quaternion[i], quaternion[i], 1e-12);
    ck_assert_int_ne(camera.width, 9);
    bolo_destroy(renderer);
}

static const char *const BAD_POSES[][3] = {
    {ROS_START, "c.yaml", "c.yaml has no pose"},
    {CHAIN, "c.yaml#cam1", "c.yaml:9: T_cn_cnm1: must be a list of 16 numbers"},
    {"cam2: {" LENS ", T_cn_cnm1: [1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1]}", "c.yaml", "lacks cam1"},
    {"{" LENS ", T_BS: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 0], [0, 0, 0, 1]]}", "c.yaml", "must be a rotation"},
    {"{" LENS ", T_BS: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]]}", "c.yaml", "last row of 0 0 0 1"},
    {"{" LENS ", T_BS: [[1, 0, 0, 0],\n[0, x, 0, 0], [], []]}", "c.yaml", "c.yaml:2: T_BS: "},
};

START_TEST(a_bad_pose_is_refused)
{
    scratch_text("c.yaml", BAD_POSES[_i][0]);
    bolo_renderer *renderer = renderer_from("[camera]\nwidth = 20\n");
    ck_assert(bolo_set(renderer, "camera.extrinsics", BAD_POSES[_i][1]));
    ASSERT_CONTAINS(bolo_error_message(renderer), BAD_POSES[_i][2]);
    bolo_destroy(renderer);
}

#define NESTED "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["

static const char *const BAD[][3] = {
    {CHAIN, "c.yaml", "has the cameras cam0, cam1; put # and one of them"},
    {CHAIN, "c.yaml#cam2", "has no camera 'cam2'"},
    {"", "c.yaml", "is no calibration"},
    {"- 1\n- 2\n", "c.yaml", "is no calibration"},
    {"a: [1,\nb: }\n", "c.yaml", "c.yaml:2: this is not YAML"},
    {"a: " NESTED NESTED, "c.yaml", "nested past the limit of 64"},
    {"K: [1, 0, 1, 0, 1, 1, 0, 0, 1]\n", "c.yaml", "c.yaml:1: image_width: width: the value is missing"},
    {"width: 9\nheight: 9\nK: [1, 0, 1]\n", "c.yaml", "c.yaml:3: k: must be a list of 9 numbers"},
    {"width: 9\nheight: 9\nK: [0, 0, 0, 0, 0, 0, 0, 0, 0]\n", "c.yaml", "c.yaml:3: k: fx: "},
    {"width: 9\nheight: 9\nK: [5, 0.2, 1, 0, 5, 1, 0, 0, 1]\n", "c.yaml", "item 2 must be 0, since Bolo has no skew"},
    {ROS_START "distortion_model: plumb_bob\n", "c.yaml", "distortion_coefficients: must be a list"},
    {ROS_START "distortion_model: fov\n", "c.yaml", "c.yaml:10: distortion_model: Bolo has"},
    {ROS_START "D: [0, 0, x]\n", "c.yaml", "c.yaml:10: d: p1: "},
    {"camera_model: omni\nintrinsics: [1, 2, 3, 4, 5]\nresolution: [9, 9]\n", "c.yaml",
     "camera_model: Bolo has pinhole, and not 'omni'"},
    {"", "absent.yaml", "absent.yaml"},
};

START_TEST(errors_name_the_file_and_the_element)
{
    scratch_text("c.yaml", BAD[_i][0]);
    bolo_renderer *renderer = renderer_from("[camera]\nwidth = 20\n");
    ck_assert(bolo_set(renderer, "sensor.calibration", BAD[_i][1]));
    ASSERT_CONTAINS(bolo_error_message(renderer), BAD[_i][2]);
    ck_assert_int_eq(renderer->scene->settings.camera.width, 20);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_gives_its_camera, 0, COUNT_OF(FILES));
    tcase_add_test(tests, keys_beside_it_win);
    tcase_add_loop_test(tests, extrinsics_place_a_camera_on_its_mount, 0, COUNT_OF(POSES));
    tcase_add_loop_test(tests, a_bad_pose_is_refused, 0, COUNT_OF(BAD_POSES));
    tcase_add_loop_test(tests, errors_name_the_file_and_the_element, 0, COUNT_OF(BAD));
}
