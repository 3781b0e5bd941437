// The slab against closed forms, and the formula that stands for it against the slab.
#include "io/keys/defaults.h"
#include "io/keys/keys.h"
#include "support/support.h"
#include "thermal/balance_exchange.h"
#include "thermal/balance_kernel.h"

enum { DAY = 86400, HOUR = 3600 };

// ---- The slab -------------------------------------------------------------------------------------------------------

// The front gains flux + swing cos(phase) - transfer T, where the phase goes round once a day.
typedef struct Sine {
    double flux, swing, transfer, degrees_now;
    int pulse_step; // gets 1 W/m² more
    Step steps[SLAB_STEPS];
} Sine;

static Flux sine_flux(const void *context, int step, double celsius)
{
    const Sine *sine = context;
    double wave = cos_degrees(sine->degrees_now - 360 * sine->steps[step].before / DAY);
    return (Flux){sine->flux + sine->swing * wave + (step == sine->pulse_step) - sine->transfer * celsius,
                  sine->transfer};
}

static SlabHistory run_sine(const Substance *substance, Sine sine, double behind)
{
    slab_lay_steps(sine.steps);
    SlabLoad load = {.front = sine_flux, .context = &sine};
    for (int n = 0; n < SLAB_STEPS; n++)
        load.behind[n] = behind;
    SlabHistory history;
    slab_run(substance, sine.steps, &load, &history);
    return history;
}

// Carslaw and Jaeger: the front swings by the flux over h + sqrt(i ω k C).
START_TEST(a_half_space_follows_a_daily_sine)
{
    static const double SOLIDS[][2] = {{0.05, 0.2e6}, {0.3, 1.28e6}, {1.4, 2e6}, {3, 2.2e6}};
    Substance solid = {.conductivity = SOLIDS[_i][0], .heat_capacity = SOLIDS[_i][1], .thickness = 100};
    double transfer = 15, part = sqrt(PI / DAY * solid.conductivity * solid.heat_capacity);
    double amplitude = 400 / hypot(transfer + part, part), lag = atan2(part, transfer + part);
    for (int degrees = 0; degrees < 360; degrees += 10) {
        double front = run_sine(&solid, (Sine){150, 400, transfer, .degrees_now = degrees}, 0).front[SLAB_NOW];
        ck_assert_double_eq_tol(front, 10 + amplitude * cos(degrees * PI / 180 - lag), 0.01 * amplitude);
    }
}

START_TEST(a_steady_wall_is_three_resistances_in_a_row)
{
    Substance wall = {.conductivity = 0.7, .heat_capacity = 1.6e6, .thickness = _i ? 3 : 0.2, .back_transfer = 8};
    double inward = 1 / (wall.thickness / 0.7 + 1.0 / 8);
    ck_assert_double_eq_tol(run_sine(&wall, (Sine){.transfer = 20}, 21).front[SLAB_NOW], 21 * inward / (inward + 20),
                            1e-9);
}

START_TEST(each_weight_is_what_a_pulse_in_that_step_does)
{
    Substance slab = {
        .conductivity = random_between(0.1, 5), .heat_capacity = 2e6, .thickness = 0.3, .back_transfer = 2};
    SlabHistory plain = run_sine(&slab, (Sine){100, 300, .transfer = 12}, 5);
    for (int n = 1; n < SLAB_STEPS; n++) {
        SlabHistory pulsed = run_sine(&slab, (Sine){100, 300, 12, .pulse_step = n}, 5);
        ck_assert_double_eq_tol(pulsed.front[SLAB_NOW] - plain.front[SLAB_NOW], plain.weight[n], 1e-10);
    }
}

// ---- The formula ----------------------------------------------------------------------------------------------------

static Report report;
static Settings settings;
static Balances balances;
static Assets *assets;

// A clear day in June at 45° N, from midnight.
static void set_up(void)
{
    settings = settings_defaults();
    settings.environment.sun_source = SUN_FROM_TIME;
    settings.environment.time = 1718409600;
    settings.environment.latitude = 45;
    assets = assets_create(&report);
    ASSERT_OK(assets && defaults_read_builtin(assets, &report), report);
}

static void tear_down(void)
{
    balances_free(&balances);
    assets_destroy(assets);
}

static Finish finish_named(const char *name)
{
    MaterialSpec spec = {0};
    ASSERT_OK(material_set_key(&spec, "thermal", name, assets, NULL, &report), report);
    return material_spec_finish(&spec);
}

static Balance balance_at(Finish finish, double hours)
{
    ASSERT_OK(balances_update(&balances, &settings, &finish, 1, hours * HOUR, &report), report);
    return balances.items.items[0];
}

static const Vec3 UP = {0, 0, 1};

enum { NO_SUN = 1, NO_SKY = 2 };

static double shade(const Balance *balance, Vec3 normal, double luminance, unsigned lacks)
{
    float xyz[3];
    vec3_to_floats(normal, xyz);
    const vfloat3 facing = vf3_splat(xyz);
    const Exposed exposed = {facing.z, lacks & NO_SUN ? vf_splat(0) : balance_sun(balance, &facing),
                             vf_splat(lacks & NO_SKY ? 0 : 1)};
    return vf_first(balance_temperature(balance, exposed,
                                        balance_absorptivity(balance, vf_splat((float)luminance), true), (Mottle){0}));
}

static Vec3 random_normal(void)
{
    double z = random_between(-1, 1), degrees = random_between(0, 360), radius = sqrt(1 - z * z);
    return (Vec3){radius * cos_degrees(degrees), radius * sin_degrees(degrees), z};
}

// The bounds are those of docs/thermal-models.md.
START_TEST(the_formula_stands_for_the_slab_at_any_normal_and_luminance)
{
    static const struct {
        double wind, rms, worst;
    } CASES[] = {{2, 0.15, 1.5}, {0, 0.5, 4}};
    settings.environment.wind_speed = CASES[_i].wind;
    double squares = 0, worst = 0;
    int count = 0;
    for (int hour = 0; hour < 24; hour++) {
        Past past;
        past_recall(&past, &settings.environment, hour * HOUR);
        for (size_t i = 0; i < assets->templates.count; i++) {
            const Finish *finish = &assets->templates.items[i].finish;
            if (finish->surface == SURFACE_FIXED || finish->surface == SURFACE_WATER)
                continue;
            Balance balance = balance_at(*finish, hour);
            ck_assert_double_eq_tol(shade(&balance, UP, 0.5, 0), balance.level, 1e-3);
            for (int k = 0; k < 12; k++, count++) {
                const Substance *substance = &finish->substance;
                Face face = {&past, finish, random_normal(),
                             k % 2 ? substance->absorptivity_white : substance->absorptivity_black};
                SlabHistory history;
                face_run(&face, &history);
                double error = shade(&balance, face.normal, k % 2, 0) - history.front[SLAB_NOW];
                squares += error * error;
                worst = max_double(worst, fabs(error));
            }
        }
    }
    ck_assert_double_lt(sqrt(squares / count), CASES[_i].rms);
    ck_assert_double_lt(worst, CASES[_i].worst);
}

START_TEST(a_time_lapse_does_not_flicker)
{
    static const char *const NAMES[] = {"concrete", "paint", "grass"};
    Finish finish = finish_named(NAMES[_i]);
    Vec3 normals[] = {UP, {1, 0, 0}, {-0.8, 0, 0.6}};
    double last[COUNT_OF(normals)][2] = {{0}};
    for (int step = 0; step <= DAY / 30; step++) {
        Balance balance = balance_at(finish, step * 30.0 / HOUR);
        for (size_t i = 0; i < COUNT_OF(normals); i++) {
            double now = shade(&balance, normals[i], 0.2, i == 0 ? ~0U : 0);
            ck_assert_msg(step < 2 || fabs(now - 2 * last[i][0] + last[i][1]) < 0.1, "a jump at step %d", step);
            last[i][1] = last[i][0];
            last[i][0] = now;
        }
    }
}

START_TEST(the_result_does_not_depend_on_what_came_before)
{
    Finish brick = finish_named("brick");
    Balance first = balance_at(brick, 15);
    ck_assert_float_ne(balance_at(finish_named("glass"), 15).level, first.level);
    ck_assert_float_ne(balance_at(brick, 3).level, first.level);
    Balance again = balance_at(brick, 15);
    ck_assert_mem_eq(&first, &again, sizeof first);
    settings.environment.wind_speed += 5;
    ck_assert_float_lt(balance_at(brick, 15).level, first.level - 1);
}

START_TEST(on_a_clear_night_thin_things_fall_below_the_air_and_cover_keeps_the_road_warm)
{
    Balance roof = balance_at(finish_named("paint"), 2), road = balance_at(finish_named("road"), 2);
    ck_assert_double_lt(roof.level, balances.weather.air - 3);
    ck_assert_double_gt(shade(&roof, (Vec3){1, 0, 0}, 0.5, 0), roof.level + 1);
    ck_assert_double_gt(shade(&road, UP, 0.5, NO_SKY), road.level + 2);
    ck_assert_double_lt(shade(&road, UP, 0.5, NO_SUN), road.level - 1);
    ck_assert_uint_eq(roof.shaded, 0);
    ck_assert_uint_ne(road.shaded, 0);
}

// Or each frame of a sequence would draw all their maps again.
START_TEST(marks_keep_their_sun_while_they_age)
{
    Finish road = finish_named("road");
    Vec3 suns[SUN_MARKS] = {{0}};
    int moves = 0;
    for (int minute = -3; minute < 6 * 60; minute += 3) {
        balance_at(road, 12 + minute / 60.0);
        for (const SunMark *mark = balances.marks; mark < balances.marks + SUN_MARKS; mark++) {
            moves += minute >= 0 && vec3_length(vec3_sub(mark->sun, suns[mark->slot])) > 0;
            suns[mark->slot] = mark->sun;
        }
    }
    ck_assert_int_eq(moves, 6 * 60 / 15 + 6 * 60 / 45 + 6 * 60 / 120);
}

START_TEST(rain_wets_and_cools_the_ground)
{
    const Finish road = finish_named("road");
    settings.environment.relative_humidity = 60;
    const Balance dry = balance_at(road, 14);
    settings.environment.rain = 2;
    const Balance wet = balance_at(road, 14);
    ck_assert_float_eq(dry.wet, 0);
    ck_assert_float_gt(wet.wet, 0.9F);
    ck_assert_float_lt(wet.level, dry.level - 10);
    // Evaporation cannot take it below the wet bulb, which at this humidity is some 5 K under the air.
    ck_assert_double_gt(wet.level, balances.weather.air - 6);
}

START_TEST(a_west_wall_remembers_the_evening)
{
    Balance wall = balance_at(finish_named("concrete"), 21);
    ck_assert_double_gt(shade(&wall, (Vec3){-1, 0, 0}, 0.3, 0), shade(&wall, (Vec3){1, 0, 0}, 0.3, 0) + 2);
}

START_TEST(plants_are_cooled_by_evaporation_only_by_day)
{
    Finish wet = finish_named("grass"), dry = wet;
    dry.substance.evaporation = 0;
    ck_assert_float_lt(balance_at(wet, 13).level, balance_at(dry, 13).level - 5);
    ck_assert_float_eq_tol(balance_at(wet, 2).level, balance_at(dry, 2).level, 0.3F);
}

START_TEST(soil_dries_out_in_dry_weather_but_what_is_wet_stays_wet)
{
    Finish soil = finish_named("dry_soil"), dry = soil, wet = soil;
    dry.substance.evaporation = 0;
    wet.substance.evaporation = 1;
    settings.environment.air_temperature = 25;
    settings.environment.relative_humidity = 15;
    ck_assert_float_eq_tol(balance_at(soil, 13).level, balance_at(dry, 13).level, 1);
    ck_assert_float_lt(balance_at(wet, 13).level, balance_at(dry, 13).level - 15);
    settings.environment.relative_humidity = 95;
    ck_assert_float_lt(balance_at(soil, 13).level, balance_at(dry, 13).level - 5);
}

START_TEST(bodies_stay_near_the_temperature_of_their_source)
{
    for (int hour = 0; hour < 24; hour += 3) {
        ck_assert_double_eq_tol(balance_at(finish_named("skin"), hour).level, balances.weather.air, 4);
        ck_assert_double_eq_tol(balance_at(finish_named("cloth"), hour).level, balances.weather.air, 10);
    }
}

START_TEST(fixed_surfaces_and_water_keep_their_temperatures)
{
    settings.environment.water_temperature = 7.5;
    settings.environment.has_water_temperature = true;
    Balance fire = balance_at(finish_named("fire"), 12), water = balance_at(finish_named("water"), 12);
    ck_assert_double_eq(shade(&fire, random_normal(), 0.1, 5), 800);
    ck_assert_double_eq(shade(&water, random_normal(), 0.9, 2), 7.5);
}

static double one_of(double a, double b)
{
    return random_bits() & 1 ? a : b;
}

START_TEST(the_ends_of_every_range_give_a_possible_temperature)
{
    for (int i = 0; i < 3000; i++) {
        Finish finish = DEFAULT_FINISH;
        finish.substance = (Substance){one_of(0, 1),
                                       0,
                                       one_of(0, 1),
                                       one_of(0, 1),
                                       one_of(0.001, 10000),
                                       one_of(1000, 1e8),
                                       one_of(1e-5, 1000),
                                       one_of(0, 10000),
                                       one_of(NAN, one_of(-273, 3000)),
                                       one_of(0, 1),
                                       one_of(0.1, 100),
                                       one_of(0, 10)};
        settings.environment.wind_speed = one_of(0, 50);
        settings.environment.air_temperature = one_of(-80, 60);
        Balance balance = balance_at(finish, random_between(0, 24));
        double celsius = shade(&balance, random_normal(), one_of(0, 1), (unsigned)random_bits());
        ck_assert_msg(celsius >= -273.2 && celsius < 3100, "%g in case %d", celsius, i);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_half_space_follows_a_daily_sine, 0, 4);
    tcase_add_loop_test(tests, a_steady_wall_is_three_resistances_in_a_row, 0, 2);
    tcase_add_test(tests, each_weight_is_what_a_pulse_in_that_step_does);
    tcase_add_loop_test(tests, the_formula_stands_for_the_slab_at_any_normal_and_luminance, 0, 2);
    tcase_add_loop_test(tests, a_time_lapse_does_not_flicker, 0, 3);
    tcase_add_test(tests, the_result_does_not_depend_on_what_came_before);
    tcase_add_test(tests, on_a_clear_night_thin_things_fall_below_the_air_and_cover_keeps_the_road_warm);
    tcase_add_test(tests, marks_keep_their_sun_while_they_age);
    tcase_add_test(tests, rain_wets_and_cools_the_ground);
    tcase_add_test(tests, a_west_wall_remembers_the_evening);
    tcase_add_test(tests, plants_are_cooled_by_evaporation_only_by_day);
    tcase_add_test(tests, soil_dries_out_in_dry_weather_but_what_is_wet_stays_wet);
    tcase_add_test(tests, bodies_stay_near_the_temperature_of_their_source);
    tcase_add_test(tests, fixed_surfaces_and_water_keep_their_temperatures);
    tcase_add_test(tests, the_ends_of_every_range_give_a_possible_temperature);
}
