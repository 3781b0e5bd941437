// What a weather file holds, and what follows from it once its site is known.
#pragma once

#include "base/calendar.h"
#include "base/memory.h"
#include "base/shared.h"

enum { LONGEST_BRIDGE = 6 * SECONDS_AN_HOUR }; // between two readings
enum { SHORTEST_JOIN = SECONDS_AN_HOUR };      // from one month of a typical year to the next, however dense its rows

#define SECONDS_A_DEGREE (SECONDS_A_DAY / 360.0) // of longitude

// Typical years keep their times in one of these.
enum { COMMON_YEAR = 2001, LEAP_YEAR = 2000 };

typedef enum Quantity {
    QUANTITY_AIR,          // °C
    QUANTITY_GLOBAL,       // W/m² of sunlight on a level surface
    QUANTITY_HUMIDITY,     // %
    QUANTITY_WIND,         // m/s, 2 m above the ground
    QUANTITY_CLOUD,        // 0 to 1
    QUANTITY_DIRECT,       // W/m² facing the sun
    QUANTITY_DIFFUSE,      // W/m², the part of the global that is not direct
    QUANTITY_SKY_INFRARED, // W/m²
    QUANTITY_WATER,        // °C
    QUANTITY_RAIN,         // mm an hour
    QUANTITY_COUNT,
    REQUIRED_QUANTITIES = QUANTITY_HUMIDITY // those before this
} Quantity;

typedef struct WeatherReading {
    double time, value;
} WeatherReading;

// One quantity in order of time. What is missing is left out.
typedef ARRAY(WeatherReading) Track;

// A stretch too long to bridge without one of the required quantities.
typedef struct WeatherGap {
    double from, to;
    Quantity lacking;
} WeatherGap;

// Times are seconds since 1970 on the file's clock.
typedef struct WeatherFile {
    Shared shared;
    char *path;
    Track tracks[QUANTITY_COUNT];
    ARRAY(WeatherGap) gaps;
    double start, end;      // of what it covers
    double zone;            // seconds by which its clock is ahead of UTC
    double sunshine_period; // each reading of sunshine is the mean of this many seconds around its time
    bool sunshine_has_unit; // whether the file says that it is in W/m²
    int year;               // COMMON_YEAR or LEAP_YEAR if it stands for any year; else 0
    bool is_cyclic;         // whether it is all of that year
    bool has_site;          // whether it states the next two
    double latitude, longitude;
    double elevation;      // metres; 0 unless it is stated
    double noon_longitude; // without a site: where the sun is highest when its sunshine is. NaN if it cannot tell
} WeatherFile;

// One reading of sunshine, with what a clear sky would have given over the same period. All on a level surface.
typedef struct Sunshine {
    double global, diffuse, clear;
} Sunshine;

typedef struct SiteWeather {
    Shared shared;
    const WeatherFile *file; // owned
    double latitude, longitude;
    ARRAY(Sunshine) sunshine; // one for each reading of QUANTITY_GLOBAL
    Track cloud;              // as the sunshine suggests, for the readings with the sun well up
    double share_at_night;    // of all the sunshine: more than a trace means that the site or the clock is wrong
    double brightest_share;   // the largest reading over a clear sky's largest; 0 if the sun is never well up
} SiteWeather;

WeatherFile *weather_file_create(const char *path, Report *report);
SiteWeather *site_weather_create(const WeatherFile *file, double latitude, double longitude, Report *report);

// Finds the span and the gaps, once the tracks are filled and no required one is empty. `step` is the time between
// rows.
bool weather_file_finish(WeatherFile *file, double step, Report *report);

static inline double weather_file_year_length(const WeatherFile *file)
{
    return (file->year == LEAP_YEAR ? 366.0 : 365.0) * SECONDS_A_DAY;
}

// Never under 0.
double track_largest(const Track *track);

// The readings on both sides of a time, which are the same one beyond the track's ends.
typedef struct Between {
    size_t before, after;
    double share;    // of the way from one to the other
    double distance; // between the two, or from the time to the only one; 0 at a reading
} Between;

// The track must not be empty.
Between track_find(const Track *track, double time);

// Interpolated, or held beyond the ends. NaN where the readings lie more than `reach` apart or away.
double track_value(const Track *track, double time, double reach);
