#include "radiance.h"

#include "base/maths.h"
#include "base/memory.h"
#include "support/black_body.h"
#include "support/support.h"

#define BACK_END(suffix, isa) {isa, look_##suffix},
static const struct {
    Isa isa;
    Look *look;
} BACK_ENDS[] = {FOR_EACH_BACK_END(BACK_END)};

static const double BANDS[][2] = {{8, 14}, {3, 5}, {1, 30}, {1, 1.01}, {29.99, 30}, {4.2, 4.4}, {7.5, 13.5}};
enum { LONG_WAVE, MID_WAVE };

static Planck planck;
static Surroundings around;

// The ground is as warm as the air.
static void surround(int band, Weather weather, double sky_temperature, double extinction, bool has_terrain)
{
    Environment environment = {.sky_temperature = sky_temperature, .extinction = extinction, .visibility = NAN};
    planck_prepare(&planck, BANDS[band]);
    surroundings_update(&around, &planck, &environment, &weather, 0, weather.air, has_terrain);
}

static void use_weather(int band, Weather weather)
{
    surround(band, weather, NAN, NAN, true);
}

static Seen look(Sight sight)
{
    return look_scalar(&planck, &around, &sight);
}

static double apparent(float radiance)
{
    return look((Sight){.radiance = radiance}).celsius;
}

static float sky_at(double height)
{
    return look((Sight){.ray = {0, 0, (float)height}}).sky;
}

// From two radiances, so that the air's own drops out.
static double transmission(double metres)
{
    float bright = 1000 * around.air;
    return (look((Sight){.radiance = bright, .range = (float)metres}).arriving -
            look((Sight){.range = (float)metres}).arriving) /
           bright;
}

// A surface in the open at 30 °C, tilted from level toward +x, and seen from `from` degrees off the zenith that way.
static Sight surface(double emissivity, double specular, double tilt, double from)
{
    return (Sight){.celsius = 30,
                   .emissivity = (float)emissivity,
                   .specular = (float)specular,
                   .normal = {(float)sin_degrees(tilt), 0, (float)cos_degrees(tilt)},
                   .ray = {(float)-sin_degrees(from), 0, (float)-cos_degrees(from)},
                   .sun_open = 1,
                   .sky_open = 1};
}

static double reads(Sight sight)
{
    return apparent(look(sight).leaving);
}

START_TEST(planck_matches_numerical_integration)
{
    planck_prepare(&planck, BANDS[_i]);
    for (int i = 0; i <= 300; i++) {
        float celsius = (float)(i == 300 ? 1000 : -60 + 1060 * pow((i + random_between(0, i > 0)) / 300, 2));
        double exact = exact_radiance(BANDS[_i], celsius), per_kelvin = exact_radiance(BANDS[_i], celsius + 0.01);
        per_kelvin = (per_kelvin - exact) / 0.01;
        Seen seen = look((Sight){.celsius = celsius, .radiance = (float)exact});
        ck_assert_double_eq_tol(planck_radiance(&planck, celsius), exact, 1e-4 * per_kelvin);
        ck_assert_double_eq_tol(seen.black_body, exact, 0.002 * per_kelvin);
        ck_assert_double_eq_tol(seen.celsius, celsius, 0.002);
        ck_assert_double_eq_tol(apparent(seen.black_body), celsius, celsius < 100 ? 0.0002 : 0.0006);
    }
}
END_TEST

START_TEST(planck_rises_from_absolute_zero_to_the_hottest_key)
{
    planck_prepare(&planck, BANDS[_i]);
    Seen last = {.celsius = -274};
    for (int i = 0; i <= 10000; i++) {
        float celsius = (float)(10273.15 * pow(i / 10000.0, 2) - 273.15);
        Seen seen = look((Sight){.celsius = celsius});
        seen.celsius = (float)apparent(seen.black_body);
        ck_assert(seen.black_body > 0 && seen.black_body >= last.black_body && seen.celsius >= last.celsius);
        ck_assert_double_eq_tol(seen.celsius, fmax(celsius, planck.least_kelvin - 273.15), 0.01);
        last = seen;
    }
    ck_assert(planck.least_kelvin < (_i == LONG_WAVE ? 16 : 200));

    const float ODD[] = {NAN, INFINITY, -INFINITY, -1e30F, 1e30F, 0, 1e-44F};
    for (size_t i = 0; i < COUNT_OF(ODD); i++) {
        Seen seen = look((Sight){.celsius = ODD[i], .radiance = ODD[i]});
        ck_assert(isfinite(seen.black_body) && seen.celsius > -273.15 && seen.celsius < 15000);
    }
}
END_TEST

START_TEST(a_uniform_sky_is_reflected_alike_by_all)
{
    const double *band = BANDS[LONG_WAVE];
    double expected = exact_celsius(band, 0.9 * exact_radiance(band, 30) + 0.1 * exact_radiance(band, -20));
    ck_assert_double_eq_tol(expected, 26.01, 0.005);
    for (int specular = 0; specular <= 2; specular++) {
        surround(LONG_WAVE, (Weather){.air = 10}, -20, 0, false);
        for (int tilt = 0; tilt <= 180; tilt += 30)
            ck_assert_double_eq_tol(reads(surface(0.9, specular / 2.0, tilt, tilt)), expected, 0.001);

        surround(LONG_WAVE, (Weather){.air = 10}, -20, 0, true);
        ck_assert_double_eq_tol(reads(surface(0.9, specular / 2.0, 0, 0)), expected, 0.001);
        double ground = 0.95 * exact_radiance(band, 10) + 0.05 * exact_radiance(band, -20);
        ck_assert_double_eq_tol(look(surface(0, specular / 2.0, 180, 180)).leaving, ground, 1e-4);
    }
    for (int z = -2; z <= 2; z++)
        ck_assert_double_eq_tol(apparent(sky_at(z / 2.0)), -20, 0.001);
}
END_TEST

START_TEST(extinction_follows_beers_law)
{
    for (int i = 0; i < 500; i++) {
        double extinction = pow(10, random_between(-4, 4)), metres = pow(10, random_between(-2, 7));
        surround(LONG_WAVE, (Weather){.air = 10}, NAN, extinction, true);
        ck_assert_double_eq_tol(transmission(metres), exp(-extinction * metres / 1000), 4e-6);
    }
    surround(LONG_WAVE, (Weather){.air = 10}, NAN, 0, true);
    ck_assert(look((Sight){.radiance = 1e-9F, .range = 1e6F}).arriving == 1e-9F);
}
END_TEST

START_TEST(emissivity_falls_toward_grazing_as_fresnel_has_it)
{
    surround(LONG_WAVE, (Weather){0}, -273, 0, false);
    const double INDEX = 1.5;
    for (int degrees = 0; degrees <= 90; degrees += 5) {
        double c = cos_degrees(degrees), t = sqrt(1 - (1 - c * c) / (INDEX * INDEX));
        double s = (c - INDEX * t) / (c + INDEX * t), p = (t - INDEX * c) / (t + INDEX * c);
        Seen smooth = look(surface(0.96, 1, 0, degrees)), rough = look(surface(0.96, 0, 0, degrees));
        ck_assert_double_eq_tol(smooth.leaving / smooth.black_body, 1 - (s * s + p * p) / 2, degrees ? 0.04 : 1e-7);
        ck_assert(rough.leaving >= smooth.leaving && rough.leaving > 0.8 * rough.black_body);
        ck_assert(look(surface(1, 1, 0, degrees)).leaving == smooth.black_body);
    }
}
END_TEST

START_TEST(a_mirror_shows_the_sky_the_cover_or_the_ground)
{
    use_weather(LONG_WAVE, (Weather){.air = 10, .humidity = 0.5});
    Sight windscreen = surface(0, 1, 45, 90);
    ck_assert_double_eq_tol(reads(windscreen), apparent(sky_at(1)), 0.01);
    windscreen.sky_open = 0;
    ck_assert_double_eq_tol(reads(windscreen), 10, 0.01);
    ck_assert_double_eq_tol(look(surface(0, 1, 90, 60)).leaving, around.ground, 1e-4);
}
END_TEST

START_TEST(a_matt_surface_shows_the_mean_of_what_it_faces)
{
    use_weather(LONG_WAVE, (Weather){.air = 10, .humidity = 0.5});
    for (int tilt = 0; tilt <= 180; tilt += 30) {
        double sum = 0, weights = 0;
        for (int i = 0; i < 100 * 36; i++) {
            double z = (i % 100 + 0.5) / 50 - 1, x = sqrt(1 - z * z) * cos_degrees(floor(i / 100.0) * 10);
            double weight = fmax(x * sin_degrees(tilt) + z * cos_degrees(tilt), 0);
            sum += weight * (z > 0 ? sky_at(z) : around.ground);
            weights += weight;
        }
        ck_assert_double_eq_tol(look(surface(0, 0, tilt, tilt)).leaving, sum / weights, 0.025 * around.air);
    }
}
END_TEST

static const double ELEVATIONS[] = {90, 30, 10, 2}, RANGES[] = {100, 1000, 5000};

// LOWTRAN 7 with rural haze, in its tropical, US standard and mid-latitude winter atmospheres.
static const struct {
    int band;
    double air, humidity, sky[COUNT_OF(ELEVATIONS)], transmission[COUNT_OF(RANGES)];
} LOWTRAN[] = {
    {LONG_WAVE, 26.6, 0.76, {-10.5, 5.3, 20.2, 23.6}, {0.90, 0.56, 0.13}},
    {LONG_WAVE, 15.1, 0.46, {-48.7, -34.8, -13.0, 8.9}, {0.95, 0.81, 0.54}},
    {LONG_WAVE, -0.9, 0.77, {-62.7, -51.0, -32.0, -8.7}, {0.96, 0.85, 0.63}},
    {MID_WAVE, 26.6, 0.76, {11.6, 15.9, 20.6, 23.4}, {0.74, 0.46, 0.19}},
    {MID_WAVE, 15.1, 0.46, {-4.6, 0.1, 6.2, 11.0}, {0.79, 0.58, 0.31}},
    {MID_WAVE, -0.9, 0.77, {-18.6, -14.3, -8.4, -3.5}, {0.81, 0.61, 0.36}},
};

START_TEST(the_clear_sky_and_the_air_follow_lowtran)
{
    use_weather(LOWTRAN[_i].band, (Weather){.air = LOWTRAN[_i].air, .humidity = LOWTRAN[_i].humidity});
    for (size_t i = 0; i < COUNT_OF(ELEVATIONS); i++)
        ck_assert_double_eq_tol(apparent(sky_at(sin_degrees(ELEVATIONS[i]))), LOWTRAN[_i].sky[i], 2);
    for (size_t i = 0; i < COUNT_OF(RANGES); i++)
        ck_assert_double_eq_tol(transmission(RANGES[i]), LOWTRAN[_i].transmission[i],
                                LOWTRAN[_i].band == LONG_WAVE ? 0.02 : 0.08);
}
END_TEST

// From 8 to 14 µm by libRadtran 2.0.6 with LOWTRAN's bands, scaled as docs/thermal-models.md says.
START_TEST(the_clear_sky_holds_in_other_air)
{
    static const double SKIES[][6] = {// °C, humidity, elevation in m; the sky at 90°, 30° and 10°
                                      {21.05, 0.76, 0, -25.1, -8.7, 11.3},    {14.05, 0.75, 0, -39.9, -24.8, -3.1},
                                      {7, 0.6, 0, -57.2, -44.9, -24.7},       {10, 0.95, 0, -43.6, -28.7, -7.4},
                                      {20, 0.6, 0, -35.1, -19.3, 3.1},        {25, 0.3, 0, -42.0, -27.5, -4.4},
                                      {38, 0.15, 0, -34.2, -18.9, 5.7},       {32, 0.8, 0, 6.0, 19.9, 29.6},
                                      {2.05, 0.52, 2000, -67.7, -56.6, -38.2}};
    for (size_t row = 0; row < COUNT_OF(SKIES); row++) {
        use_weather(LONG_WAVE, (Weather){.air = SKIES[row][0], .humidity = SKIES[row][1], .elevation = SKIES[row][2]});
        for (size_t i = 0; i < 3; i++)
            ck_assert_double_eq_tol(apparent(sky_at(sin_degrees(ELEVATIONS[i]))), SKIES[row][3 + i], 3);
    }
}
END_TEST

START_TEST(an_overcast_zenith_is_4_kelvin_under_the_air)
{
    use_weather(LONG_WAVE, (Weather){.air = 10, .humidity = 0.8, .cloud = 1});
    ck_assert_double_eq_tol(apparent(sky_at(1)), 6, 0.01);
}
END_TEST

// The formula and constants that FLIR's long-wave cameras store in their radiometric files.
START_TEST(transmission_is_near_what_cameras_assume)
{
    for (int air = 0; air <= 30; air += 10) {
        use_weather(LONG_WAVE, (Weather){.air = air, .humidity = 0.5});
        double water = sqrt(0.5 * exp(1.5587 + air * (0.06939 + air * (-0.00027816 + air * 6.8455e-7))));
        for (int metres = 1; metres <= 1000; metres *= 10) {
            double assumed = 1.9 * exp(-sqrt(metres) * (0.006569 - 0.002276 * water)) -
                             0.9 * exp(-sqrt(metres) * (0.01262 - 0.00667 * water));
            ck_assert_double_eq_tol(transmission(metres), assumed, metres < 1000 ? 0.015 : 0.04);
        }
    }
    use_weather(5, (Weather){.air = 15});
    ck_assert(transmission(100) < 0.05); // carbon dioxide
}
END_TEST

static Weather random_weather(void)
{
    double elevation = random_between(0, 90);
    return (Weather){.sun = {cos_degrees(elevation), 0, sin_degrees(elevation)},
                     .air = random_between(-60, 55),
                     .humidity = clamp_double(random_between(-0.2, 1.2), 0, 1),
                     .cloud = clamp_double(random_between(-1, 1.2), 0, 1),
                     .direct_normal = random_between(0, 1000)};
}

START_TEST(far_things_and_the_low_sky_meet_at_the_airs_temperature)
{
    for (int i = 0; i < 40; i++) {
        Weather weather = random_weather();
        use_weather(_i, weather);
        ck_assert_double_eq_tol(apparent(sky_at(0)), weather.air, 0.002);
        ck_assert(sky_at(1) > 0 && transmission(0) > 0.999999);
        for (int step = 0; step < 50; step++) {
            ck_assert(sky_at((step + 1) / 50.0) <= sky_at(step / 50.0));
            ck_assert(transmission(pow(1.3, step + 1)) <= transmission(pow(1.3, step)) + 1e-6);
        }
        ck_assert_double_eq_tol(transmission(1e6), 0, 1e-4);
    }
}
END_TEST

START_TEST(only_short_bands_reflect_the_sun_and_a_glint_keeps_its_power)
{
    Weather noon = {.sun = {0, 0, 1}, .air = 20, .humidity = 0.5, .direct_normal = 950};
    use_weather(LONG_WAVE, noon);
    ck_assert(!around.has_sun);

    use_weather(MID_WAVE, noon);
    double above_air = exact_radiance(BANDS[MID_WAVE], 5772 - 273.15) * 6.794e-5; // the sun's solid angle
    double irradiance = PI * around.sunlight;
    ck_assert(irradiance > 0.4 * above_air && irradiance < 0.7 * above_air);
    for (int specular = 0; specular <= 2; specular++) {
        double power = 0;
        for (int i = 0; i < 900; i++) {
            double degrees = (i + 0.5) / 10;
            Sight lit = surface(0, specular / 2.0, 0, degrees), shaded = lit;
            shaded.sun_open = 0;
            power += (look(lit).leaving - look(shaded).leaving) * PI * sin_degrees(2 * degrees) * PI / 1800;
        }
        ck_assert_double_eq_tol(power, irradiance, 0.01 * irradiance);
    }
}
END_TEST

START_TEST(every_back_end_gives_the_same_bits)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    for (int i = 0; i < 20000; i++) {
        if (i % 100 == 0)
            use_weather(i / 3000, random_weather());
        Sight sight =
            surface(random_between(0, 1), random_between(0, 1), random_between(0, 180), random_between(0, 180));
        sight.celsius = (float)pow(10, random_between(0, 4.3)) - 274;
        sight.radiance = (float)pow(10, random_between(-32, 10));
        sight.range = (float)pow(10, random_between(-1, 6));
        sight.sun_open = (float)random_between(0, 1);
        sight.sky_open = (float)random_between(0, 1);
        Seen got = BACK_ENDS[_i].look(&planck, &around, &sight), want = look(sight);
        ck_assert_mem_eq(&got, &want, sizeof got);
        ck_assert(got.leaving >= 0 && got.crown >= 0 && isfinite(got.leaving + got.crown + got.arriving));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, planck_matches_numerical_integration, 0, COUNT_OF(BANDS));
    tcase_add_loop_test(tests, planck_rises_from_absolute_zero_to_the_hottest_key, 0, COUNT_OF(BANDS));
    tcase_add_test(tests, a_uniform_sky_is_reflected_alike_by_all);
    tcase_add_test(tests, extinction_follows_beers_law);
    tcase_add_test(tests, emissivity_falls_toward_grazing_as_fresnel_has_it);
    tcase_add_test(tests, a_mirror_shows_the_sky_the_cover_or_the_ground);
    tcase_add_test(tests, a_matt_surface_shows_the_mean_of_what_it_faces);
    tcase_add_loop_test(tests, the_clear_sky_and_the_air_follow_lowtran, 0, COUNT_OF(LOWTRAN));
    tcase_add_test(tests, the_clear_sky_holds_in_other_air);
    tcase_add_test(tests, an_overcast_zenith_is_4_kelvin_under_the_air);
    tcase_add_test(tests, transmission_is_near_what_cameras_assume);
    tcase_add_loop_test(tests, far_things_and_the_low_sky_meet_at_the_airs_temperature, 0, COUNT_OF(BANDS));
    tcase_add_test(tests, only_short_bands_reflect_the_sun_and_a_glint_keeps_its_power);
    tcase_add_loop_test(tests, every_back_end_gives_the_same_bits, 0, COUNT_OF(BACK_ENDS));
}
