// Reading a path, and the curve through its rows.
#include "io/assets/path_file.h"
#include "support/models.h"
#include "support/support.h"

#include <stdio.h>

static Path *path_from(const char *text)
{
    Report report = {.warning_handler = collect_warning};
    Path *path = path_read(scratch_text("way.csv", text), &report);
    ASSERT_OK(path, report);
    return path;
}

static double yaw_at(const Path *path, double time)
{
    Mat3 rotation = path_at(path, time).rotation;
    return atan2(rotation.row[1].x, rotation.row[0].x) * 180 / PI;
}

// x = 500000 + 3t + t², y = 5400000 + 2t and z = t² / 2, at uneven times.
START_TEST(steady_acceleration_is_exact_at_map_coordinates)
{
    Path *path =
        path_from("time,x,y,z\n1,500004,5400002,0.5\n2,500010,5400004,2\n5,500040,5400010,12.5\n6,500054,5400012,18\n");
    for (int i = 0; i < 100; i++) {
        double t = random_between(1, 6);
        ASSERT_NEAR_VEC3(path_at(path, t).position, 500000 + 3 * t + t * t, 5400000 + 2 * t, t * t / 2, 1e-8);
        ck_assert_double_eq_tol(yaw_at(path, t), atan2(2, 3 + 2 * t) * 180 / PI, 1e-4);
    }
    ASSERT_NEAR_VEC3(path_at(path, -50).position, 500004, 5400002, 0.5, 1e-12);
    ASSERT_NEAR_VEC3(path_at(path, 1e9).position, 500054, 5400012, 18, 1e-12);
    shared_release(path);
}
END_TEST

START_TEST(nothing_overshoots_and_speed_has_no_jumps)
{
    enum { ROWS = 30 };
    char text[4096] = "time,x,y,z,Heat Flow.2 (W/m²)\n";
    double times[ROWS], values[ROWS], h = 1e-7;
    for (int i = 0; i < ROWS; i++) {
        times[i] = i ? times[i - 1] + random_between(0.2, 3) : 0;
        values[i] = i % 5 == 4 ? values[i - 1] : random_between(-9, 9);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%.17g,%.17g,0,%.17g,%.17g\n", times[i], values[i],
                 values[i], values[i]);
    }
    Path *path = path_from(text);
    ck_assert_str_eq(collected_warnings(), "");
    for (int i = 1; i < ROWS - 1; i++) {
        ck_assert_double_eq(path_at(path, times[i]).position.x, values[i]);
        ck_assert_double_eq_tol(values[i] - path_at(path, times[i] - h).position.x,
                                path_at(path, times[i] + h).position.x - values[i], 1e-3 * h);
        for (int k = 0; k < 20; k++) {
            PathPoint point = path_at(path, random_between(times[i], times[i + 1]));
            const double seen[] = {point.position.x, point.position.z, point.heat[2]};
            for (size_t n = 0; n < COUNT_OF(seen); n++)
                ck_assert_double_le((seen[n] - values[i]) * (seen[n] - values[i + 1]), 1e-12);
        }
    }
    shared_release(path);
}
END_TEST

// From a yaw of 170 to one of -150, in each spelling. The last has a quaternion of the opposite sign.
static const char *const TURNS[] = {
    "time,yaw\n0,170\n4,-150\n",
    "Flight 7\n\nTime (s);X [m];Y [m];Yaw (deg)\r\n0,0;1;2;170\r\n4,0;1;2;210,0\r\n",
    "0 0 0 0 0 0 170\n4 0 0 0 0 0 570\n",
    "time,qw,qx,qy,qz\n0,0.0871557427,0,0,0.9961946981\n4,0.2588190451,0,0,-0.9659258263\n",
    "# timestamp tx ty tz qx qy qz qw\n0 0 0 0 0 0 0.9961946981 0.0871557427\n4 0 0 0 0 0 0.9659258263 -0.2588190451\n",
};

START_TEST(a_turn_takes_the_short_way_at_an_even_rate)
{
    Path *path = path_from(TURNS[_i]);
    ck_assert_double_eq_tol(yaw_at(path, 0.5), 175, 1e-6);
    ck_assert_double_eq_tol(yaw_at(path, 3), -160, 1e-6);
    ck_assert_str_eq(collected_warnings(), "");
    shared_release(path);
}
END_TEST

// Half way, it has turned half as far about the same axis.
START_TEST(any_turn_is_halved)
{
    for (int i = 0; i < 50; i++) {
        PathRow rows[2] = {{.time = 0}, {.time = 2}};
        Vec3 axis = vec3_normalize((Vec3){random_between(-1, 1), random_between(-1, 1), random_between(-1, 1)});
        double degrees = random_between(0, 179.99);
        Mat3 whole = mat3_from_axis_angle(axis, degrees), half = mat3_from_axis_angle(axis, degrees / 2);
        rows[0].point.rotation = mat3_from_euler(vec3_scale(axis, 200));
        rows[1].point.rotation = mat3_mul(&rows[0].point.rotation, &whole);
        Path *path = path_create(&(PathForm){.parts = PATH_ROTATION}, rows, 2, &(Report){0});
        Mat3 seen = path_at(path, 1).rotation, expected = mat3_mul(&rows[0].point.rotation, &half);
        for (int k = 0; k < 3; k++)
            ASSERT_NEAR_VEC3(seen.row[k], expected.row[k].x, expected.row[k].y, expected.row[k].z, 1e-9);
        shared_release(path);
    }
}
END_TEST

START_TEST(the_heading_holds_through_stops)
{
    Path *path = path_from("time,x,y\n0,0,0\n1,0,0\n2,0,5\n3,0,5\n4,-5,5\n");
    const double times[] = {-1, 0.5, 1, 1.5, 2, 2.5, 3.5, 4, 9};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        ck_assert_double_eq_tol(fabs(yaw_at(path, times[i])), times[i] < 3 ? 90 : 180, 1e-9);
    shared_release(path);
    path = path_from("time,x,y\n3,1,2\n");
    ck_assert_uint_eq(path->parts, PATH_POSITION);
    ASSERT_NEAR_VEC3(path_at(path, 7).position, 1, 2, 0, 1e-12);
    shared_release(path);
}
END_TEST

START_TEST(dates_count_from_the_first_row)
{
    Path *path = path_from(_i ? "time,x,y\n1718971200,0,0\n1718971201.5,3,0\n"
                              : "time,x,y\n2024-06-21 14:00+02:00,0,0\n2024-06-21T12:00:01.5Z,3,0\n");
    ck_assert(path->form.is_dated);
    ck_assert_double_eq(path->form.start, 1718971200);
    ck_assert_double_eq_tol(path_at(path, 1).position.x, 2, 1e-12);
    shared_release(path);
}
END_TEST

static const struct {
    const char *text, *message;
} BAD[] = {
    {"time,x,y\n", "way.csv: there are no rows"},
    {"x,y\n1,2\n", "way.csv:1: the header must name a column 'time'"},
    {"time,x\n1,2\n", "both x and y"},
    {"time,speed\n1,2\n", "nothing that changes"},
    {"time,yaw,qx,qy,qz,qw\n", "keep one"},
    {"time,qx,qy,qz\n", "all of qx"},
    {"time,internal_temperature.1,heat_flow.1\n", "source 1 has both"},
    {"time (ms),x,y\n", "must be in seconds"},
    {"time,yaw (rad)\n", "degrees"},
    {"time,internal_temperature.0 (K)\n", "must be in °C"},
    {"0,1,2\n", "3 columns need a header"},
    {"#timestamp [ns],w_RS_S_x,y,z,a_RS_S_x,y,z\n1403636580250000000,0,0,0,8,0,-2\n", "way.csv:2: these are an IMU's"},
    {"1403636580.25 1 2 3\n1403636580.24 1 2 3\n", "way.csv:2: time: '1403636580.24' is not later"},
    {"time,x,y\n0,0,0\n\n0,1,1\n", "way.csv:4: time: '0' is not later"},
    {"time,x,y\n0,0,0\n1,,1\n", "way.csv:3: x: the value is missing"},
    {"time,x,y\n0,nan,0\n", "x: 'nan' is not"},
    {"time,x,y\n2024-06-21T14:00,0,0\n", "no time zone"},
    {"time,x,y\n0,0,0\n2024-06-21T14:00Z,0,0\n", "is a date, but"},
    {"time,internal_temperature.0\n0,-300\n", "way.csv:2: internal_temperature.0: "},
    {"time,qx,qy,qz,qw\n0,0,0,0,0\n", "way.csv:2: "},
};

START_TEST(errors_name_the_line_and_the_cause)
{
    Report report = {0};
    ck_assert(!path_read(scratch_text("way.csv", BAD[_i].text), &report));
    ASSERT_CONTAINS(report.message, BAD[_i].message);
}
END_TEST

// Half a second apart, and turned from a yaw of 0 to one of 90°.
static const char *const RECORDED[] = {
    "# ground truth trajectory\n# file: 'desk.bag'\n# timestamp tx ty tz qx qy qz qw\n"
    "1403636580.25 1 2 3 0 0 0 1\n1403636580.75 2 2 3 0 0 0.7071 0.7071\n",
    "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z [], v_RS_R_x [m "
    "s^-1], "
    "v_RS_R_y [m s^-1], v_RS_R_z [m s^-1], b_w_RS_S_x [rad s^-1], b_w_RS_S_y [rad s^-1], b_w_RS_S_z [rad s^-1], "
    "b_a_RS_S_x [m s^-2], b_a_RS_S_y [m s^-2], b_a_RS_S_z [m s^-2]\r\n"
    "1403636580250000000,1,2,3,1,0,0,0,2,0,0,-0.003,0.02,0.07,-0.02,0.1,0.07\r\n"
    "1403636580750000000,2,2,3,0.7071,0,0,0.7071,2,0,0,-0.003,0.02,0.07,-0.02,0.1,0.07\r\n",
    "#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],p_RS_R_z [m],q_RS_w [],q_RS_x [],q_RS_y [],q_RS_z []\n"
    "1403636580250000000,1,2,3,1,0,0,0\n1403636580750000000,2,2,3,0.7071,0,0,0.7071\n",
    "# time x y z qw qx qy qz\n1.40363658025e+09 1 2 3 1 0 0 0\n1.40363658075e+09 2 2 3 0.7071 0 0 0.7071\n",
    "#time,p_x,p_y,p_z,Q_W,Q_X,Q_Y,Q_Z\n1403636580.25,1,2,3,1,0,0,0\n1403636580.75,2,2,3,0.7071,0,0,0.7071\n",
    "1403636580.25 1 2 3 0 0 0 1\n1403636580.75 9 9 9 0 0 0 1\n1403636580.75 2 2 3 0 0 0.7071 0.7071\n",
};

START_TEST(tums_and_eurocs_files_are_read_as_they_come)
{
    Path *path = path_from(RECORDED[_i]);
    ck_assert(path->form.is_dated && fabs(path->form.start - 1403636580.25) < 1e-6);
    ASSERT_NEAR_VEC3(path_at(path, 0.25).position, 1.5, 2, 3, 1e-5);
    ck_assert_double_eq_tol(yaw_at(path, 0.25), 45, 1e-3);
    ck_assert_double_eq_tol(path_at(path, 0.25).rotation.row[2].z, 1, 1e-9);
    ck_assert_str_eq(collected_warnings(), "");
    shared_release(path);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tums_and_eurocs_files_are_read_as_they_come, 0, COUNT_OF(RECORDED));
    tcase_add_test(tests, steady_acceleration_is_exact_at_map_coordinates);
    tcase_add_test(tests, nothing_overshoots_and_speed_has_no_jumps);
    tcase_add_loop_test(tests, a_turn_takes_the_short_way_at_an_even_rate, 0, COUNT_OF(TURNS));
    tcase_add_test(tests, any_turn_is_halved);
    tcase_add_test(tests, the_heading_holds_through_stops);
    tcase_add_loop_test(tests, dates_count_from_the_first_row, 0, 2);
    tcase_add_loop_test(tests, errors_name_the_line_and_the_cause, 0, COUNT_OF(BAD));
}
