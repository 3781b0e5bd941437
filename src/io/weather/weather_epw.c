// EnergyPlus weather: lines of heading, then a row for each hour or part of one, stamped with its end in local standard
// time. Sunshine is the mean since the row before; the rest is as it was at the stamp.
#include "io/weather/weather_rows.h"

#include "io/text/text.h"

#include <string.h>

enum { LATITUDE_CELL = 6, LOCATION_CELLS = 10 };
enum {
    YEAR_CELL,
    MONTH_CELL,
    DAY_CELL,
    HOUR_CELL,
    DEW_POINT_CELL = 7,
    TOTAL_CLOUD_CELL = 22,
    MIN_CELLS,
    RAIN_CELL = 33
};

typedef struct Field {
    size_t cell;
    double missing; // this and anything above it
    bool is_sunshine;
} Field;

static const Field FIELDS[] = {
    [QUANTITY_AIR] = {6, 99.9, false},
    [QUANTITY_HUMIDITY] = {8, 999, false},
    [QUANTITY_SKY_INFRARED] = {12, 9999, false},
    [QUANTITY_GLOBAL] = {13, 9999, true},
    [QUANTITY_DIRECT] = {14, 9999, true},
    [QUANTITY_DIFFUSE] = {15, 9999, true},
    [QUANTITY_WIND] = {21, 999, false},
    [QUANTITY_CLOUD] = {23, 99, false}, // tenths of the sky that cloud hides
};

typedef struct Epw {
    Csv *csv;
    WeatherFile *file;
    int rows_an_hour, rows_this_hour;
    double stamp_shift, sunshine_shift; // from a row's stamp to the time of its readings
    double first_hour, hour;            // their starts, in LEAP_YEAR or the year after
    const char *year;                   // as the row before has it
    double join;                        // the stamp of the last row before the year changed
    bool has_leap_day;
} Epw;

static bool read_number(const Csv *csv, size_t cell, const char *name, Range range, double *number, Report *report)
{
    return (csv_read_number(csv, csv_cell(csv, cell), number, report) && value_check_range(*number, range, report)) ||
           FAIL_AT(report, "%s: ", name);
}

static bool read_whole(const Csv *csv, size_t cell, const char *name, int most, int *whole, Report *report)
{
    double number;
    if (!read_number(csv, cell, name, (Range){1, most}, &number, report))
        return false;
    *whole = (int)number;
    return true;
}

// How well the cells from `first` on would do as latitude, longitude, zone and elevation.
typedef enum Fit { FIT_NONE, FIT_IN_RANGE, FIT_WITH_OWN_ZONE } Fit;

static Fit fit_site(const Csv *csv, size_t first)
{
    double numbers[4];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!csv_number(csv, csv_cell(csv, first + i), &numbers[i]) && i < 3)
            return FIT_NONE;
    double latitude = numbers[0], longitude = numbers[1], zone = numbers[2];
    bool is_station_number = strspn(csv_cell(csv, first), "0123456789") > 2;
    if (is_station_number || fabs(latitude) > 90 || fabs(longitude) > 180 || zone < -12 || zone > 14)
        return FIT_NONE;
    const double farthest = 50; // degrees from a zone's meridian, as in the west of China
    bool is_own = 4 * zone == rint(4 * zone) && fabs(remainder(longitude - 15 * zone, 360)) < farthest;
    return is_own ? FIT_WITH_OWN_ZONE : FIT_IN_RANGE;
}

// A comma in the place's name moves the site along the line, and some writers add cells after it.
static bool find_site(const Csv *csv, size_t *first, Report *report)
{
    size_t count = 0;
    *first = LATITUDE_CELL;
    for (size_t extra = 0; extra + LOCATION_CELLS <= csv->cells.count; extra++) {
        Fit fit = fit_site(csv, LATITUDE_CELL + extra);
        *first = fit == FIT_NONE ? *first : LATITUDE_CELL + extra;
        count += fit != FIT_NONE;
        if (fit == FIT_WITH_OWN_ZONE)
            return true;
    }
    return count <= 1 || FAIL(report, BOLO_ERROR_INPUT,
                              "LOCATION has %zu cells, not 10, and it is not clear which are the latitude, longitude, "
                              "time zone and elevation; leave those as the last four",
                              csv->cells.count);
}

static bool read_location(const Csv *csv, WeatherFile *file, Report *report)
{
    size_t first;
    double latitude, longitude, elevation;
    if (!find_site(csv, &first, report) || !read_number(csv, first, "latitude", (Range){-90, 90}, &latitude, report) ||
        !read_number(csv, first + 1, "longitude", (Range){-180, 180}, &longitude, report) ||
        !read_number(csv, first + 2, "time zone", (Range){-12, 14}, &file->zone, report))
        return false;
    file->zone *= SECONDS_AN_HOUR;
    weather_set_site(file, latitude, longitude, csv_number(csv, csv_cell(csv, first + 3), &elevation) ? elevation : 0);
    return true;
}

// PVGIS stamps its rows in UTC whatever zone it states. Its sunshine is a satellite's glance at the hours from the
// stamp that a comment gives, and the rest is of the full hour before that.
static void heed_pvgis_comment(Epw *epw, const char *comment)
{
    static const char LEAD[] = "Irradiance Time Offset (h):";
    double hours;
    if (strncmp(comment, LEAD, strlen(LEAD)) != 0)
        return;
    comment += strlen(LEAD);
    if (!text_scan_number(comment + strspn(comment, " "), &hours) || fabs(hours) > 1)
        return;
    epw->file->zone = 0;
    epw->file->sunshine_period = 0;
    epw->sunshine_shift = hours * SECONDS_AN_HOUR;
    epw->stamp_shift = floor(hours) * SECONDS_AN_HOUR;
}

static bool read_heading(Epw *epw, Report *report)
{
    Csv *csv = epw->csv;
    if (!read_location(csv, epw->file, report))
        return false;
    const char *comment = "";
    while (!text_equal_fold(csv_cell(csv, 0), "DATA PERIODS")) {
        if (!csv_next_row(csv, report))
            return false;
        if (!csv->cells.count) {
            csv->line = 0;
            return FAIL(report, BOLO_ERROR_INPUT, "the heading has no DATA PERIODS line");
        }
        comment = text_equal_fold(csv_cell(csv, 0), "COMMENTS 2") ? csv_cell(csv, 1) : comment;
    }
    if (!read_whole(csv, 2, "rows an hour", 60, &epw->rows_an_hour, report))
        return false;
    epw->file->sunshine_period = (double)SECONDS_AN_HOUR / epw->rows_an_hour;
    epw->sunshine_shift = -epw->file->sunshine_period / 2;
    heed_pvgis_comment(epw, comment);
    return true;
}

// The year only shows where months are joined, since a typical year takes each from another. The minute is passed over,
// as writers fill it in as they please.
static bool read_stamp(Epw *epw, double *stamp, Report *report)
{
    int month, day, hour;
    if (!read_whole(epw->csv, MONTH_CELL, "month", 12, &month, report) ||
        !read_whole(epw->csv, DAY_CELL, "day", days_in_month(LEAP_YEAR, month), &day, report) ||
        !read_whole(epw->csv, HOUR_CELL, "hour", 24, &hour, report))
        return false;
    epw->has_leap_day |= month == 2 && day == 29;
    double start = ((days_to_month(LEAP_YEAR, month) + day - 1) * 24.0 + hour - 1) * SECONDS_AN_HOUR;
    double year = 366.0 * SECONDS_A_DAY;
    if (!epw->rows_this_hour)
        epw->first_hour = start;
    else if (start < epw->first_hour && epw->hour - start > year / 2) // it has run over New Year
        start += year;
    epw->rows_this_hour = start == epw->hour ? epw->rows_this_hour + 1 : 1;
    if (start < epw->hour || epw->rows_this_hour > epw->rows_an_hour)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "month %d, day %d, hour %d is not later than the row before; the rows must be in order, and of one "
                    "year at most",
                    month, day, hour);
    if (epw->year && strcmp(epw->year, csv_cell(epw->csv, YEAR_CELL)) != 0 && day == 1 && hour == 1)
        epw->join = start;
    epw->year = csv_cell(epw->csv, YEAR_CELL);
    epw->hour = start;
    *stamp = start + (double)SECONDS_AN_HOUR * epw->rows_this_hour / epw->rows_an_hour;
    return true;
}

// NaN if it is missing.
static bool read_field(const Csv *csv, size_t cell, Quantity quantity, double *value, Report *report)
{
    *value = NAN;
    if (*csv_cell(csv, cell) && !read_number(csv, cell, quantity_name(quantity), (Range){-1e12, 1e12}, value, report))
        return false;
    if (*value >= FIELDS[quantity].missing || *value <= -999 || (quantity == QUANTITY_SKY_INFRARED && *value == 0))
        *value = NAN;
    return true;
}

// From the cell that stands in for a missing one.
static bool fill_in(const Csv *csv, double values[QUANTITY_COUNT], Report *report)
{
    double *cloud = &values[QUANTITY_CLOUD], dew_point;
    if (isnan(*cloud) && !read_field(csv, TOTAL_CLOUD_CELL, QUANTITY_CLOUD, cloud, report))
        return false;
    *cloud = *cloud > 10 ? 1 : *cloud / 10;
    if (isnan(values[QUANTITY_HUMIDITY]) && csv_number(csv, csv_cell(csv, DEW_POINT_CELL), &dew_point) &&
        dew_point > -99 && dew_point <= values[QUANTITY_AIR])
        values[QUANTITY_HUMIDITY] = weather_humidity(values[QUANTITY_AIR], dew_point);
    weather_stand_in_for_global(values);
    return true;
}

static bool read_row(Epw *epw, Report *report)
{
    const Csv *csv = epw->csv;
    if (csv->cells.count < MIN_CELLS)
        return FAIL(report, BOLO_ERROR_INPUT, "the row is cut short, with %zu of its 35 cells", csv->cells.count);
    double stamp, values[QUANTITY_COUNT];
    if (!read_stamp(epw, &stamp, report))
        return false;
    for (Quantity quantity = 0; quantity < COUNT_OF(FIELDS); quantity++)
        if (!read_field(csv, FIELDS[quantity].cell, quantity, &values[quantity], report))
            return false;
    if (!fill_in(csv, values, report))
        return false;
    for (Quantity quantity = 0; stamp >= epw->join + SHORTEST_JOIN && quantity < COUNT_OF(FIELDS); quantity++) {
        double time = stamp + (FIELDS[quantity].is_sunshine ? epw->sunshine_shift : epw->stamp_shift);
        if (!weather_add_reading(epw->file, quantity, (WeatherReading){time, values[quantity]}, report))
            return false;
    }
    // The millimetres since the row before. Many files have none, or only for some hours.
    double rain;
    return !csv_number(csv, csv_cell(csv, RAIN_CELL), &rain) || rain < 0 || rain >= 999 ||
           weather_add_reading(epw->file, QUANTITY_RAIN,
                               (WeatherReading){stamp + epw->sunshine_shift, rain * epw->rows_an_hour}, report);
}

// Closes up each 29 February that the rows have passed over.
static void move_to_common_year(WeatherFile *file)
{
    double leap_noon = (days_to_month(LEAP_YEAR, 3) - 0.5) * SECONDS_A_DAY, year = 366.0 * SECONDS_A_DAY;
    for (Track *track = file->tracks; track < file->tracks + QUANTITY_COUNT; track++) {
        for (size_t i = 0; i < track->count; i++) {
            double *time = &track->items[i].time;
            *time += year - SECONDS_A_DAY * ceil((*time - leap_noon) / year);
        }
    }
}

bool weather_read_epw(Csv *csv, WeatherFile *file, double *step, Report *report)
{
    Epw epw = {.csv = csv, .file = file};
    if (!read_heading(&epw, report) || !csv_next_row(csv, report))
        return false;
    while (csv->cells.count)
        if (!read_row(&epw, report) || !csv_next_row(csv, report))
            return false;
    file->year = epw.has_leap_day ? LEAP_YEAR : COMMON_YEAR;
    if (!epw.has_leap_day)
        move_to_common_year(file);
    weather_lower_wind(&file->tracks[QUANTITY_WIND], STATION_MAST);
    file->sunshine_has_unit = true;
    *step = (double)SECONDS_AN_HOUR / epw.rows_an_hour;
    return true;
}
