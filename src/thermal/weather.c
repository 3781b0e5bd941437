// docs/weather.md has the sources of the formulas.
#include "thermal/weather.h"

#include "scene/weather_file.h"
#include "thermal/physics.h"
#include "thermal/sun.h"
#include "thermal/sunshine.h"

#include <stdio.h>

// Where the file's days are repeated or passed over, its weather would jump. Near such a place it is drawn toward that
// on the other side.
typedef struct Seam {
    double time;  // of the other side
    double share; // 1 at the place itself
} Seam;

typedef struct FileMoment {
    double time;
    int seam_count;
    Seam seams[4]; // each draws what those after it have made
} FileMoment;

// ---- The weather file's clock ---------------------------------------------------------------------------------------

enum { RECENT_PAST = SECONDS_A_DAY, SEAM_WIDTH = 3 * SECONDS_AN_HOUR };

// Keeps the days of any time within an int, and its year within the calendar.
static int day_of(double time)
{
    return (int)clamp_double(floor(time / SECONDS_A_DAY), days_to_month(1, 3), days_to_month(100000, 1));
}

static double wrap_into_year(const WeatherFile *file, double time)
{
    double year = weather_file_year_length(file);
    return time - year * floor((time - file->start) / year);
}

// The same date and hour in the file's year. Where that lacks 29 February, the 28th comes twice.
static double in_typical_year(const WeatherFile *file, double time)
{
    int day = day_of(time), year = year_of_day(day), march = days_to_month(year, 3);
    bool repeats = day == march - 1 && days_in_month(year, 2) > days_in_month(file->year, 2);
    int month = day >= march || repeats ? 3 : 1;
    double years_between = (double)(days_to_month(year, month) - days_to_month(file->year, month)) * SECONDS_A_DAY;
    return wrap_into_year(file, time - years_between);
}

// On the file's clock, in the scene's year. A scene away from the file's site has the weather of the same hour by the
// sun.
static double on_files_clock(const Environment *environment, double seconds)
{
    const WeatherFile *file = environment->weather;
    double degrees_east = file->has_site ? remainder(environment->longitude, 360) - file->longitude : 0;
    return environment->time + seconds + file->zone +
           (file->year ? degrees_east : remainder(degrees_east, 360)) * SECONDS_A_DEGREE;
}

static double present(const Environment *environment, double seconds)
{
    double time = on_files_clock(environment, seconds);
    return environment->weather->year ? in_typical_year(environment->weather, time) : time;
}

static void add_seam(FileMoment *moment, double other_side, double distance)
{
    if (distance < SEAM_WIDTH && moment->seam_count < (int)COUNT_OF(moment->seams))
        moment->seams[moment->seam_count++] = (Seam){other_side, 1 - distance / SEAM_WIDTH};
}

// The file's day after 28 February is not the scene's, if only one of the two years is a leap year.
static void add_leap_seam(FileMoment *moment, const WeatherFile *file, double time)
{
    int day = day_of(time), year = year_of_day(day);
    if (day == days_to_month(year, 2) + 28 && days_in_month(year, 2) != days_in_month(file->year, 2))
        add_seam(moment, in_typical_year(file, (day - 0.5) * SECONDS_A_DAY) + SECONDS_A_DAY / 2.0,
                 time - (double)day * SECONDS_A_DAY);
}

// Moves on to the first moment from `start` on that has the same time of day.
static void repeat_first_day(FileMoment *moment, double start)
{
    moment->time += SECONDS_A_DAY * ceil((start - moment->time) / SECONDS_A_DAY);
    add_seam(moment, start, start + SECONDS_A_DAY - moment->time);
}

// Where the file has the weather of `before` seconds earlier than `seconds` after the scene's time.
static FileMoment weather_file_moment(const Environment *environment, double seconds, double before)
{
    const WeatherFile *file = environment->weather;
    FileMoment moment = {.time = on_files_clock(environment, seconds - before)};
    if (file->year) {
        add_leap_seam(&moment, file, moment.time);
        moment.time = in_typical_year(file, moment.time);
        // The past of part of a year lies before its start, and not at its end.
        if (!file->is_cyclic && moment.time > present(environment, seconds) + 2 * SECONDS_A_DAY)
            moment.time -= weather_file_year_length(file);
    }
    if (moment.time < file->start)
        repeat_first_day(&moment, file->start);
    for (size_t i = 0; i < file->gaps.count; i++) {
        const WeatherGap *gap = &file->gaps.items[i];
        if (moment.time > gap->from && moment.time < gap->to) {
            add_seam(&moment, gap->from, moment.time - gap->from);
            repeat_first_day(&moment, gap->to);
        }
    }
    return moment;
}

typedef struct TimeText {
    char text[64];
} TimeText;

// A typical year's times are on its own clock and have no year.
static TimeText time_text(const WeatherFile *file, double time)
{
    int day = day_of(time);
    Date date = date_of_day(day);
    int minutes = (int)clamp_double((time - (double)day * SECONDS_A_DAY) / 60, 0, 24 * 60);
    TimeText out;
    if (file->year)
        snprintf(out.text, sizeof out.text, "%02d-%02d %02d:%02d", date.month, date.day, minutes / 60, minutes % 60);
    else
        snprintf(out.text, sizeof out.text, "%04d-%02d-%02dT%02d:%02dZ", date.year, date.month, date.day, minutes / 60,
                 minutes % 60);
    return out;
}

static bool check_gap(const WeatherFile *file, WeatherGap gap, double time, Report *report)
{
    double since = time - gap.from;
    if (file->is_cyclic && since < 0)
        since += weather_file_year_length(file);
    if (since <= 0 || since >= gap.to - gap.from + RECENT_PAST)
        return true;
    return FAIL(report, BOLO_ERROR_INPUT,
                "%s has no %s between %s and %s, and the time %s needs the day before it; only gaps of up to %d hours "
                "are bridged",
                file->path, gap.lacking == QUANTITY_AIR ? "air temperature" : "sunshine",
                time_text(file, gap.from).text, time_text(file, gap.to).text, time_text(file, time).text,
                LONGEST_BRIDGE / SECONDS_AN_HOUR);
}

bool weather_check_time(const Environment *environment, double seconds, Report *report)
{
    const WeatherFile *file = environment->weather;
    if (!file)
        return true;
    if (environment->sun_source != SUN_FROM_TIME)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "the weather of %s needs environment.time, in place of the sun's angles or direction", file->path);
    double brightest = environment->site_weather->brightest_share; // the darkest overcast lets 1% through
    if (environment->model == MODEL_PHYSICAL && !file->sunshine_has_unit && brightest > 0 && brightest < 0.01)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "the sunshine in %s never reaches 1%% of a clear sky's; put its unit after its name, as (kW/m²) or "
                    "(W/m²)",
                    file->path);
    double time = present(environment, seconds);
    if (!(time >= file->start && time <= file->end))
        return FAIL(report, BOLO_ERROR_INPUT, "the time %s is outside the weather of %s, which runs from %s to %s",
                    time_text(file, time).text, file->path, time_text(file, file->start).text,
                    time_text(file, file->end).text);
    for (size_t i = 0; i < file->gaps.count; i++)
        if (!check_gap(file, file->gaps.items[i], time, report))
            return false;
    return true;
}

// ---- The weather ----------------------------------------------------------------------------------------------------

static const double ZENITH_BEAM = 950;     // W/m² from a sun overhead in a clear sky
static const double CLEAR_DIFFUSE = 0.1;   // what a clear sky sends to a level surface, as a share of the beam
static const double STRONGEST_BEAM = 1100; // W/m², about the most that reaches the ground
static const double LONGEST_NIGHT = 2 * SECONDS_A_DAY; // that the cloud of the days around it is carried through

static const double STEADY_RAIN = 0.5, MURKY_HUMIDITY = 0.93; // mm an hour, and 0 to 1

// 1 in a fog, which hides the sky, and 0 in a haze.
static double fog_share(const Environment *environment)
{
    return isnan(environment->visibility) ? 0 : 1 - smooth_step(200, 1000, environment->visibility);
}

// Prata's clear sky, with Unsworth and Monteith's cloud.
static double sky_emissivity(const Weather *weather)
{
    double air = clamp_double(weather->air, -100, 100);
    double hectopascals = weather->humidity * saturation_pressure(air);
    double water = 46.5 * hectopascals / (air + KELVIN_AT_0_CELSIUS); // cm, if all of it fell as rain
    double clear = 1 - (1 + water) * portable_exp(-sqrt(1.2 + 3 * water));
    return mix(clear, 1, 0.84 * weather->cloud);
}

static void make_day(const Environment *environment, Weather *weather)
{
    double beam = ZENITH_BEAM * sun_attenuation(environment, weather->sun), z = max_double(weather->sun.z, 0);
    double global = beam * (z + CLEAR_DIFFUSE) * (1 - OVERCAST_LOSS * weather->cloud);
    weather->air = air_temperature(environment, weather->sun);
    weather->direct_normal = beam * (1 - weather->cloud);
    weather->diffuse_horizontal = global - weather->direct_normal * z;
}

static Sunshine mix_sunshine(Sunshine a, Sunshine b, double share)
{
    return (Sunshine){mix(a.global, b.global, share), mix(a.diffuse, b.diffuse, share), mix(a.clear, b.clear, share)};
}

static Sunshine sunshine_at(const SiteWeather *site, double time)
{
    Between at = track_find(&site->file->tracks[QUANTITY_GLOBAL], time);
    return mix_sunshine(site->sunshine.items[at.before], site->sunshine.items[at.after], at.share);
}

// Carries the share of a clear sky's sunshine from one reading to the next. Each counts by what that sky would give, so
// the night's say nothing of the dawn.
static void read_sunshine(const SiteWeather *site, const FileMoment *moment, Weather *weather)
{
    Sunshine read = sunshine_at(site, moment->time);
    for (int i = moment->seam_count; i-- > 0;)
        read = mix_sunshine(read, sunshine_at(site, moment->seams[i].time), moment->seams[i].share);
    double z = weather->sun.z, scale = clear_sky_sunshine(z) / read.clear;
    double global = scale * read.global, diffuse = scale * read.diffuse;
    // Twilight at the wrong site must not be scaled up to more than the sun has.
    double most = max_double(read.global, SOLAR_CONSTANT * z);
    double beam = (global - diffuse) / max_double(z, 0.01);
    weather->direct_normal = z > 0 ? clamp_double(beam, 0, STRONGEST_BEAM) : 0;
    weather->diffuse_horizontal = max_double(min_double(global, most) - weather->direct_normal * z, 0);
}

static double or_else(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

// `otherwise` holds where the track has nothing within `reach`.
static double read_track(const Track *track, const FileMoment *moment, double reach, double otherwise)
{
    double value = or_else(track_value(track, moment->time, reach), otherwise);
    for (int i = moment->seam_count; i-- > 0;)
        value =
            mix(value, or_else(track_value(track, moment->seams[i].time, reach), otherwise), moment->seams[i].share);
    return value;
}

static void read_file(const Environment *environment, FileMoment moment, Weather *weather)
{
    const Track *tracks = environment->weather->tracks;
    double sunshine_cloud = read_track(&environment->site_weather->cloud, &moment, LONGEST_NIGHT, weather->cloud);
    weather->air = read_track(&tracks[QUANTITY_AIR], &moment, INFINITY, NAN);
    weather->water = read_track(&tracks[QUANTITY_WATER], &moment, LONGEST_NIGHT, weather->water);
    weather->humidity =
        read_track(&tracks[QUANTITY_HUMIDITY], &moment, LONGEST_BRIDGE, environment->relative_humidity) / 100;
    weather->wind = read_track(&tracks[QUANTITY_WIND], &moment, LONGEST_BRIDGE, weather->wind);
    weather->cloud = read_track(&tracks[QUANTITY_CLOUD], &moment, LONGEST_BRIDGE, sunshine_cloud);
    weather->sky_infrared = read_track(&tracks[QUANTITY_SKY_INFRARED], &moment, LONGEST_BRIDGE, NAN);
    weather->rain = read_track(&tracks[QUANTITY_RAIN], &moment, LONGEST_BRIDGE, weather->rain);
    weather->elevation = environment->weather->elevation;
    read_sunshine(environment->site_weather, &moment, weather);
}

Weather weather_at(const Environment *environment, double seconds, double before)
{
    // Rain and fog bring their own cloud and damp.
    const double murk = max_double(smooth_step(0, STEADY_RAIN, environment->rain), fog_share(environment));
    Weather weather = {.sun = sun_before(environment, seconds, before),
                       .water = environment->has_water_temperature ? environment->water_temperature : NAN,
                       .humidity = max_double(environment->relative_humidity / 100, MURKY_HUMIDITY * murk),
                       .cloud = max_double(environment->cloud_cover, murk),
                       .rain = environment->rain,
                       .wind = environment->wind_speed,
                       .sky_infrared = NAN};
    if (environment->weather)
        read_file(environment, weather_file_moment(environment, seconds, before), &weather);
    else
        make_day(environment, &weather);
    weather.rain *= smooth_step(-1, 1, weather.air);
    if (!isnan(environment->sky_temperature))
        weather.sky_infrared = black_body_infrared(environment->sky_temperature);
    else if (isnan(weather.sky_infrared))
        weather.sky_infrared = sky_emissivity(&weather) * black_body_infrared(weather.air);
    return weather;
}
