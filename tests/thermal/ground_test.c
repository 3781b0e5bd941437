// The heat balance through rendered pixels: against measured ground, and over a clear night.
#include "io/syntax/csv.h"
#include "support/rendering.h"

#include <math.h>
#include <stdio.h>

// Without perspective, over 100 m square.
#define FROM_ABOVE                                        \
    "[camera]\nposition = 0 0 2\nwidth = 8\nheight = 8\n" \
    "projection_matrix = 0.02 0 0 0  0 0.02 0 0  0 0 -0.01 0  0 0 -1 1\n"
#define SHEET FROM_ABOVE "[object sheet]\nmodel = plane\nscale = 100\n"
#define CLEAR_JUNE "[environment]\nmodel = physical\ntime = 2024-06-15T00:00Z\nlatitude = 45\nlongitude = 0\n"

typedef struct WeatherReading {
    double apparent, surface;
} WeatherReading;

static WeatherReading read_at(bolo_renderer *renderer, double hours)
{
    const bolo_frame *frame = render_after(renderer, hours * 3600);
    return (WeatherReading){spread_of(frame, frame->temperature).mean,
                            spread_of(frame, frame->surface_temperature).mean};
}

typedef struct Score {
    double squares, count, night_sum, night_count;
} Score;

static void add_error(Score *score, double error, bool is_night)
{
    score->squares += error * error;
    score->count++;
    score->night_sum += is_night ? error : 0;
    score->night_count += is_night;
}

static void assert_close(Score score)
{
    ck_assert_double_gt(score.night_count, 200);
    ck_assert_double_lt(sqrt(score.squares / score.count), 3);
    ck_assert_double_lt(fabs(score.night_sum / score.night_count), 1);
}

// dry_soil was fitted to the first two. A year is tried up to its first long gap.
static const struct {
    const char *file, *ground;
    double latitude, longitude;
    int hours;
} STATIONS[] = {{"weather/dinosaur_may.csv", "dry_soil", 40.24, -108.97, 744},
                {"weather/dinosaur_july.csv", "dry_soil", 40.24, -108.97, 744},
                {"weather/dinosaur_september.csv", "dry_soil", 40.24, -108.97, 720},
                {"weather/socorro_2024.csv", "dry_soil", 34.36, -106.89, 8784},
                {"weather/tucson_2023.csv", "dirt", 32.24, -111.17, 8400}};

START_TEST(templates_follow_measured_ground)
{
    enum { TIME, SUNSHINE = 2 };
    const char *path = optional_data(STATIONS[_i].file);
    if (!path)
        return;
    bolo_renderer *renderer = renderer_from("[environment]\nmodel = physical\n" SHEET);
    set_key(renderer, "environment.latitude", "%g", STATIONS[_i].latitude);
    set_key(renderer, "environment.longitude", "%g", STATIONS[_i].longitude);
    set_key(renderer, "material sheet.thermal", "%s", STATIONS[_i].ground);
    Report report = {0};
    Csv csv;
    ASSERT_OK(csv_open(&csv, path, &report) && csv_next_row(&csv, &report), report);
    size_t column = 0;
    while (strcmp(csv.cells.items[column], "measured_surface_temperature") != 0)
        ck_assert_uint_lt(++column, csv.cells.count);
    Score apparent = {0}, surface = {0};
    int stride = STATIONS[_i].hours > 1000 ? 7 : 1;
    for (int hour = 0; hour < STATIONS[_i].hours && csv_next_row(&csv, &report) && csv.cells.count; hour++) {
        double sunshine, measured;
        if (hour % stride || csv.cells.count <= column || !csv_number(&csv, csv.cells.items[column], &measured) ||
            !csv_number(&csv, csv.cells.items[SUNSHINE], &sunshine))
            continue;
        set_key(renderer, "environment.time", "%s", csv.cells.items[TIME]);
        if (surface.count == 0)
            set_key(renderer, "environment.weather", "%s", path);
        WeatherReading reading = read_at(renderer, 0);
        add_error(&apparent, reading.apparent - measured, sunshine == 0);
        add_error(&surface, reading.surface - measured, sunshine == 0);
    }
    if (strcmp(STATIONS[_i].ground, "dry_soil") == 0) // dirt's lower emissivity reads 1.4 K cold at night
        assert_close(apparent);
    assert_close(surface);
    csv_close(&csv);
    bolo_destroy(renderer);
}

START_TEST(asphalt_outlasts_grass_by_night_and_their_contrast_is_least_after_dawn)
{
    const double sunrise = 4.2;
    bolo_renderer *asphalt = renderer_from(CLEAR_JUNE SHEET "[material sheet]\nthermal = asphalt\n");
    bolo_renderer *grass = renderer_from(CLEAR_JUNE SHEET "[material sheet]\nthermal = grass\n");
    double least = INFINITY, least_at = 0;
    for (int quarter = -12; quarter <= 56; quarter++) {
        double hours = quarter / 4.0, contrast = read_at(asphalt, hours).apparent - read_at(grass, hours).apparent;
        if (hours < sunrise)
            ck_assert_double_gt(contrast, 3);
        if (fabs(contrast) < least) {
            least = fabs(contrast);
            least_at = hours;
        }
    }
    ck_assert_msg(least_at > sunrise && least_at < sunrise + 3, "least at %g h", least_at);
    bolo_destroy(asphalt);
    bolo_destroy(grass);
}

static double surface_at_one(const char *scene)
{
    bolo_renderer *renderer = renderer_from(scene);
    double celsius = read_at(renderer, 13).surface;
    bolo_destroy(renderer);
    return celsius;
}

#define ROAD CLEAR_JUNE FROM_ABOVE "[terrain]\nsize = 100\nrelief = 0\ncover = road\n"

START_TEST(only_a_pattern_that_names_the_terrain_changes_it)
{
    double plain = surface_at_one(ROAD);
    ck_assert_double_lt(surface_at_one(ROAD "[material Terrain/ro*]\nevaporation = 1\n"), plain - 10);
    ck_assert_double_lt(surface_at_one(ROAD "[material terrain/road]\nthermal = stone\n"), plain - 2);
    ck_assert_double_eq(surface_at_one(ROAD "[material terrain/dirt]\nevaporation = 1\n"), plain);
    ck_assert_double_eq(
        surface_at_one(ROAD "[object far]\nmodel = box\nposition = 0 0 -9\n[material *]\nevaporation = 1\n"), plain);
}

#define POND CLEAR_JUNE "air_temperature = %d\n%s" SHEET "[material sheet]\nthermal = water\n"

static double pond_in(int air, const char *keys)
{
    char scene[400];
    snprintf(scene, sizeof scene, POND, air, keys);
    return surface_at_one(scene);
}

// Over a day, the sine of the sun's elevation averages sin 45° sin 23.3°, which the air gains 5 times.
START_TEST(water_keeps_to_the_mean_air_unless_its_temperature_is_given)
{
    ck_assert_double_eq_tol(pond_in(25, ""), 25 + 5 * 0.28, 0.2);
    ck_assert_double_eq(pond_in(-20, ""), 0);
    ck_assert_double_eq(pond_in(25, "water_temperature = 5\n"), 5);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, templates_follow_measured_ground, 0, COUNT_OF(STATIONS));
    tcase_add_test(tests, asphalt_outlasts_grass_by_night_and_their_contrast_is_least_after_dawn);
    tcase_add_test(tests, only_a_pattern_that_names_the_terrain_changes_it);
    tcase_add_test(tests, water_keeps_to_the_mean_air_unless_its_temperature_is_given);
}
