#include "thermal/sun.h"

#include "base/memory.h"
#include "support/support.h"

static const Environment WORKED = {
    .sun_azimuth = 180,
    .sun_elevation = 60,
    .latitude = 45,
    .air_temperature = 10,
    .air_temperature_daytime_coef = 5,
    .sun_strength = 1,
    .sun_extinction = 0.14,
};

// The first is the example of NREL's Solar Position Algorithm. The others are PyEphem 4.1.4's, without refraction.
static const struct {
    double time, latitude, longitude, azimuth, elevation;
} SIGHTINGS[] = {
    {1066419030, 39.742476, -105.1786, 194.340, 39.872}, // 2003-10-17T19:30:30Z, Golden
    {-2203858800, 48.85, 2.35, 130.5694, 20.7207},       // 1900-03-01T09:00Z, Paris
    {-14182980, 29.56, -95.09, 256.5759, 63.5274},       // 1969-07-20T20:17Z, Houston, before 1970
    {951782400, -33.87, 151.21, 55.9556, 50.7883},       // 2000-02-29T00:00Z, Sydney
    {1718923500, 69.65, 18.96, 359.7790, 3.0860},        // 2024-06-20T22:45Z, Tromsø, midnight sun
    {1710955260, -0.18, -78.47, 4.2323, 89.5842},        // 2024-03-20T17:21Z, Quito, sun overhead
    {1766286000, 51.48, 0, 68.6786, -45.3744},           // 2025-12-21T03:00Z, Greenwich, night
    {1768024800, -90, 0, 91.8515, 21.9472},              // 2026-01-10T06:00Z, the South Pole
    {2147556600, -17.7, 179.99, 105.8345, 80.0287},      // 2038-01-19T23:30Z, Fiji, past 32-bit time
    {4125348000, 35.68, 139.69, 165.7465, 53.3996},      // 2100-09-23T02:00Z, Tokyo
};

static double degrees_between(Vec3 a, Vec3 b)
{
    return 2 * asin(vec3_length(vec3_sub(a, b)) / 2) * 180 / PI;
}

static Environment at_sighting(int i)
{
    return (Environment){.sun_source = SUN_FROM_TIME,
                         .time = SIGHTINGS[i].time,
                         .latitude = SIGHTINGS[i].latitude,
                         .longitude = SIGHTINGS[i].longitude};
}

START_TEST(the_sun_is_where_the_almanacs_put_it)
{
    double azimuth = SIGHTINGS[_i].azimuth * PI / 180, elevation = SIGHTINGS[_i].elevation * PI / 180;
    Vec3 want = {cos(elevation) * sin(azimuth), cos(elevation) * cos(azimuth), sin(elevation)};
    Environment environment = at_sighting(_i);
    ck_assert_double_lt(degrees_between(sun_direction(&environment, 0), want), 0.01);
    environment.time -= 5000;
    ck_assert_double_lt(degrees_between(sun_direction(&environment, 5000), want), 0.01);
}
END_TEST

// They differ by the sun's own motion, some 0.04° in that time.
START_TEST(the_lagged_sun_is_where_the_sun_was)
{
    Environment environment = at_sighting(_i);
    Vec3 lagged = sun_lagged(sun_direction(&environment, 0), environment.latitude, 0.1);
    ck_assert_double_lt(degrees_between(lagged, sun_direction(&environment, -8640)), 0.05);
}
END_TEST

START_TEST(angles_and_directions_stand_still)
{
    Environment environment = {.sun_azimuth = 90};
    ck_assert_double_eq(degrees_between(sun_direction(&environment, 3600), (Vec3){1, 0, 0}), 0);
    environment.sun_source = SUN_FROM_DIRECTION;
    for (int exponent = -300; exponent <= 300; exponent += 300) {
        environment.sun_direction = vec3_scale((Vec3){0, -3, 4}, pow(10, exponent));
        ck_assert_double_lt(degrees_between(sun_direction(&environment, 3600), (Vec3){0, -0.6, 0.8}), 1e-12);
    }
}
END_TEST

START_TEST(worked_values_hold)
{
    Vec3 sun = sun_direction(&WORKED, 0);
    ck_assert_double_eq_tol(air_temperature(&WORKED, sun), 14.330, 0.0005);
    ck_assert_double_lt(vec3_length(vec3_sub(sun_lagged(sun, 45, 0.1), (Vec3){0.56776, -0.36956, 0.73558})), 1e-5);
    const double sunlight[][2] = {{0, 0.84747}, {0.05, 0.80949}, {0.1, 0.69948}, {0.3, 0}};
    for (size_t i = 0; i < COUNT_OF(sunlight); i++) {
        Vec3 lagged = sun_lagged(sun, 45, sunlight[i][0]);
        ck_assert_double_eq_tol(fmax(0, lagged.z) * sun_attenuation(&WORKED, lagged), sunlight[i][1], 1e-5);
    }
}
END_TEST

START_TEST(light_ends_at_the_horizon_and_air_cools_below_it)
{
    ck_assert_double_eq(sun_attenuation(&WORKED, (Vec3){1, 0, 1e-320}), 0);
    ck_assert_double_eq(sun_attenuation(&WORKED, (Vec3){0, 0, -1}), 0);
    ck_assert_double_eq(air_temperature(&WORKED, (Vec3){0, 0, -1}), 5);
    Environment airless = {.sun_strength = 0.7};
    ck_assert_double_eq(sun_attenuation(&airless, (Vec3){1, 0, 1e-320}), 0.7);
    ck_assert_double_eq(sun_attenuation(&airless, (Vec3){1, 0, 0}), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_sun_is_where_the_almanacs_put_it, 0, COUNT_OF(SIGHTINGS));
    tcase_add_loop_test(tests, the_lagged_sun_is_where_the_sun_was, 0, COUNT_OF(SIGHTINGS));
    tcase_add_test(tests, angles_and_directions_stand_still);
    tcase_add_test(tests, worked_values_hold);
    tcase_add_test(tests, light_ends_at_the_horizon_and_air_cools_below_it);
}
