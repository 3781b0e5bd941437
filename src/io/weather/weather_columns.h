// What the heading of a weather table's column says: its quantity, its height, its unit and its timing.
#pragma once

#include "io/syntax/csv.h"
#include "scene/weather_file.h"

// A Quantity, or one of these, from which a quantity follows.
enum { MEASURE_DEW_POINT = QUANTITY_COUNT, MEASURE_DIRECT_HORIZONTAL, MEASURE_COUNT, NO_MEASURE = -1 };

// What a row's stamp is to its sunshine.
typedef enum Timing { TIMING_MIDDLE, TIMING_END, TIMING_INSTANT } Timing;

typedef struct WeatherUnit {
    const char *spellings; // apart by '|'
    double scale, offset;  // into Bolo's unit
} WeatherUnit;

typedef struct WeatherColumn {
    const char *heading;
    int measure;
    double rank;   // among columns of one measure, the lowest is read
    double height; // metres, of the wind
    Timing timing;
    bool is_own;             // whether it has the name that Bolo's manual gives it
    const WeatherUnit *unit; // NULL while none is stated
} WeatherColumn;

bool weather_heading_is_time(const char *heading);

// Its measure is NO_MEASURE unless all of the name is understood. A unit in brackets is left to the next function.
WeatherColumn weather_column_of(const char *heading);

// `stated` is from the heading's brackets or a row of units. "" and "-" state none.
bool weather_column_set_unit(WeatherColumn *column, const char *stated, Report *report);

// Whether it holds all the rain from one row to the next, and not that of an hour.
bool weather_column_is_total(const WeatherColumn *column);

// Whether a heading that is not understood plainly speaks of a quantity.
bool weather_heading_suggests(const char *heading, Quantity quantity);

// ---- Where the table was measured, as rows above it or columns in it say --------------------------------------------

typedef enum SiteCell { SITE_LATITUDE, SITE_LONGITUDE, SITE_ELEVATION, SITE_UTC_OFFSET, SITE_CELLS } SiteCell;

// Counting from 1, with 0 for one that is absent. All zero has none.
typedef struct SiteColumns {
    size_t cell_of[SITE_CELLS];
} SiteColumns;

// All zero unless the row heads a latitude and a longitude.
SiteColumns weather_site_columns(const Csv *csv);

// Takes the site from the row, if it has one. `utc_offset` becomes the seconds by which its clock is ahead, if it says.
bool weather_site_read(const Csv *csv, SiteColumns columns, WeatherFile *file, double *utc_offset, Report *report);
