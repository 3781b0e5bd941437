#include "io/weather/weather_columns.h"

#include "base/ascii.h"
#include "base/maths.h"
#include "io/text/text.h"
#include "io/weather/weather_rows.h"

#include <stdio.h>
#include <string.h>

// ---- Spelling

typedef struct Word {
    char text[160];
} Word;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_small(char c)
{
    return c >= 'a' && c <= 'z';
}

// In small letters, with `gap` at both ends and between its words, which a capital may start too. Of all that is not a
// letter or a digit, % stays, and what stands between two digits becomes a decimal point.
static Word respell(const char *text, const char *gap)
{
    Word word;
    int length = snprintf(word.text, sizeof word.text, "%s", gap);
    for (const char *c = text; *c && length < (int)sizeof word.text - 4; c++) {
        char small[] = {ascii_lower(*c), '\0'};
        bool is_kept = is_small(*small) || is_digit(*c) || *c == '%';
        bool is_point = c > text && is_digit(c[-1]) && is_digit(c[1]);
        bool starts_word = c > text && is_small(c[-1]) && !is_small(*c);
        const char *kept = is_kept ? small : is_point ? "." : gap;
        length += snprintf(word.text + length, 3, "%s%s", is_kept && starts_word ? gap : "", kept);
    }
    snprintf(word.text + length, 2, "%s", gap);
    return word;
}

// Takes the next of a list whose items stand apart by '|'.
static bool next_item(const char **list, Word *item)
{
    int length = (int)strcspn(*list, "|");
    snprintf(item->text, sizeof item->text, "%.*s", length, *list);
    *list += length + ((*list)[length] != '\0');
    return length > 0;
}

static bool is_among(const char *text, const char *list)
{
    Word squashed = respell(text, "");
    for (Word item; next_item(&list, &item);)
        if (text_equal_fold(text, item.text) ||
            (*squashed.text && strcmp(squashed.text, respell(item.text, "").text) == 0))
            return true;
    return false;
}

static bool contains_any(const char *text, const char *list)
{
    for (Word item; next_item(&list, &item);)
        if (strstr(text, item.text))
            return true;
    return false;
}

static bool skip(const char **cursor, const char *start)
{
    bool found = strncmp(*cursor, start, strlen(start)) == 0;
    *cursor += found ? strlen(start) : 0;
    return found;
}

// ---- What is known. Each list of units starts with Bolo's own and ends with one without spellings.

static const WeatherUnit DEGREES[] = {{"°C|℃|deg C|degrees C|celsius", 1, 0},
                                      {"°F|℉|deg F|degrees F|fahrenheit", 5.0 / 9, -160.0 / 9},
                                      {"K|kelvin", 1, -KELVIN_AT_0_CELSIUS},
                                      {0}};
static const WeatherUnit FLUXES[] = {{"W/m²|W/m2", 1, 0}, {"kW/m²|kW/m2", 1000, 0}, {0}};
static const WeatherUnit HUMIDITIES[] = {{"%|percent|pct|%RH", 1, 0}, {"fraction|0-1|0..1", 100, 0}, {0}};
static const WeatherUnit SPEEDS[] = {{"m/s|m s-1|mps|meters/second|metres/second", 1, 0},
                                     {"km/h|km h-1|km/hr|kph", 1 / 3.6, 0},
                                     {"mph|mi/h", 0.44704, 0},
                                     {"knots|kn|kt|kts", 1852.0 / 3600, 0},
                                     {0}};
static const WeatherUnit COVERS[] = {
    {"fraction|0-1|0..1", 1, 0}, {"%|percent|pct", 0.01, 0}, {"oktas|okta|octas", 0.125, 0}, {"tenths", 0.1, 0}, {0}};

static const WeatherUnit RAINFALLS[] = {{"mm/h|mm/hr|mm h-1", 1, 0}, {"in/h|in/hr|inch/h", 25.4, 0},
                                        {"mm|kg/m²|kg/m2", 1, 0},    {"cm", 10, 0},
                                        {"in|inch|inches", 25.4, 0}, {0}};

typedef struct Measure {
    const char *names;     // the best first, in any spelling
    const char *mean_name; // Open-Meteo's, for the mean of the period that ends at the stamp
    const WeatherUnit *units;
    const char *telltales; // parts of other names for it, in which _ marks an end of a word
} Measure;

static const Measure MEASURES[MEASURE_COUNT] = {
    [QUANTITY_AIR] = {"air_temperature|temperature|air_temp|temp_air|dry_bulb_temperature|dry_bulb|temp|t_air|t2m", "",
                      DEGREES, "_temperature_2m|air_temp|dry_bulb"},
    [QUANTITY_GLOBAL] = {"global_horizontal|global_horizontal_irradiance|global_horizontal_radiation|ghi|"
                         "global_radiation|solar_radiation",
                         "shortwave_radiation", FLUXES, "shortwave|_ghi_|global_hor"},
    [QUANTITY_HUMIDITY] = {"relative_humidity|rel_humidity|rel_hum|humidity|rhum|rh", "", HUMIDITIES,
                           "_hum|humid|_rh_|_dew|dwpt|vapour_pres|vapor_pres|_vpd_|wet_bulb|wetbulb|feuchte"},
    [QUANTITY_WIND] = {"wind_speed|wind_velocity|wind|wspd|ws", "", SPEEDS, "wind|wspd|_ws_|_wnd_"},
    [QUANTITY_CLOUD] = {"cloud_cover|total_cloud_cover|cloud_cover_total|total_sky_cover|sky_cover|cloud_fraction|"
                        "cloud_amount|cloudiness|clouds|cloud|tcc",
                        "", COVERS, "cloud|_cld|sky_cover|okta"},
    [QUANTITY_DIRECT] = {"direct_normal|direct_normal_radiation|dni", "direct_normal_irradiance", FLUXES,
                         "_direct_|_dni_|_beam_"},
    [QUANTITY_DIFFUSE] = {"diffuse_horizontal|diffuse_horizontal_irradiance|diffuse_horizontal_radiation|dhi",
                          "diffuse_radiation", FLUXES, "diffuse|_dhi_"},
    [QUANTITY_SKY_INFRARED] = {"sky_infrared|horizontal_infrared_radiation|ghi_infrared|downward_longwave_radiation|"
                               "downward_longwave|longwave_down|longwave_in|lw_down|lw_in|lwd",
                               "", FLUXES, "infrared|longwave|long_wave|_lw_"},
    [QUANTITY_WATER] = {"water_temperature|water_temp|sea_surface_temperature", "", DEGREES, "water_temp"},
    [QUANTITY_RAIN] = {"precipitation|total_precipitation|precip|precip_amount|prcp|rain|rainfall|rain_1h|"
                       "precipitation_rate|precip_rate|rain_rate",
                       "", RAINFALLS, ""},
    [MEASURE_DEW_POINT] = {"dew_point|dew_point_temperature|temp_dew|dwpt|dew", "", DEGREES, ""},
    [MEASURE_DIRECT_HORIZONTAL] = {"direct_horizontal", "direct_radiation", FLUXES, ""},
};

// Beside a telltale, these speak of something else that Bolo has no use for.
static const char OTHER_THINGS[] =
    "gust|direction|_dir_|winddir|_deg_|bearing|chill|window|_max|_min_|_minimum|_std|_sd_|"
    "_base_|cloud_height|cloud_top|wind_wave|_type_|flag|_qc_|quality|_source_|soil|indoor|humidex|_up_|upw|lw_out|"
    "wave_out|"
    "outgoing|_net_|clear_sky|clearsky|illumin|surface_temp";

// ---- Headings

static const double HIGHEST_SCREEN = 10; // metres, beyond which air is not that of the ground
static const Range MAST_HEIGHTS = {0.5, 200};

static const WeatherUnit *find_unit(int measure, const char *text)
{
    for (const WeatherUnit *unit = MEASURES[measure].units; unit->spellings; unit++)
        if (is_among(text, unit->spellings))
            return unit;
    return NULL;
}

// After the name there may stand a height, "instant" and a unit, as in wind_speed_10m_kmh.
static bool read_qualifiers(WeatherColumn *column, const char *rest)
{
    double height;
    const char *after = text_scan_number(rest, &height);
    if (after && skip(&after, "m")) {
        if (height < MAST_HEIGHTS.low ||
            height > (column->measure == QUANTITY_WIND ? MAST_HEIGHTS.high : HIGHEST_SCREEN))
            return false;
        column->height = height;
        column->rank += height / (2 * MAST_HEIGHTS.high);
        rest = after;
    }
    if (skip(&rest, "instant")) {
        column->timing = TIMING_INSTANT;
        column->rank += 0.5; // a mean has all of the heat
    }
    column->unit = find_unit(column->measure, rest);
    return !*rest || column->unit;
}

static bool is_named(WeatherColumn *column, const char *squashed, const char *name)
{
    return *name && skip(&squashed, respell(name, "").text) && read_qualifiers(column, squashed);
}

bool weather_heading_is_time(const char *heading)
{
    return is_among(csv_heading(heading).name, "time|timestamp|date_time|date");
}

WeatherColumn weather_column_of(const char *heading)
{
    const Heading parts = csv_heading(heading);
    const Word squashed = respell(parts.name, "");
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const WeatherColumn plain = {.heading = heading, .measure = measure, .height = STATION_MAST};
        WeatherColumn column = plain;
        column.rank = 1;
        column.timing = TIMING_END;
        if (is_named(&column, squashed.text, MEASURES[measure].mean_name))
            return column;
        const char *names = MEASURES[measure].names;
        Word name;
        for (int place = 0; next_item(&names, &name); place++) {
            column = plain;
            column.rank = 2 * place;
            column.is_own = place == 0 && text_equal_fold(parts.name, name.text);
            if (is_named(&column, squashed.text, name.text))
                return column;
        }
    }
    return (WeatherColumn){.heading = heading, .measure = NO_MEASURE};
}

bool weather_column_set_unit(WeatherColumn *column, const char *stated, Report *report)
{
    if (!*stated || strcmp(stated, "-") == 0)
        return true;
    const WeatherUnit *unit = find_unit(column->measure, stated);
    if (unit && column->unit && unit != column->unit)
        return FAIL(report, BOLO_ERROR_INPUT, "'%.100s' is also said to be in '%.100s'", column->heading, stated);
    column->unit = unit;
    if (unit)
        return true;
    char known[64] = "";
    for (unit = MEASURES[column->measure].units; unit->spellings; unit++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%.*s", *known ? " or " : "",
                 (int)strcspn(unit->spellings, "|"), unit->spellings);
    return FAIL(report, BOLO_ERROR_INPUT, "%s is in '%.100s', but must be in %s", csv_heading(column->heading).name,
                stated, known);
}

// The first two units are rates.
bool weather_column_is_total(const WeatherColumn *column)
{
    return column->measure == QUANTITY_RAIN &&
           (column->unit ? column->unit >= &RAINFALLS[2] : !strstr(respell(column->heading, "_").text, "rate"));
}

bool weather_heading_suggests(const char *heading, Quantity quantity)
{
    const Word words = respell(heading, "_");
    if (contains_any(words.text, OTHER_THINGS))
        return false;
    const Heading parts = csv_heading(heading);
    Suggestion slip = {.wrong = parts.name};
    suggestion_offer(&slip, quantity_name(quantity));
    bool is_slip = quantity != QUANTITY_RAIN && slip.distance <= 2 && strlen(parts.name) + 2 >= strlen(slip.nearest);
    return is_slip || contains_any(words.text, MEASURES[quantity].telltales) ||
           (quantity == QUANTITY_WIND && find_unit(QUANTITY_WIND, parts.unit));
}

// ---- The site -------------------------------------------------------------------------------------------------------

static const struct {
    const char *names[4];
    Range range;
} CELLS[SITE_CELLS] = {
    [SITE_LATITUDE] = {{"latitude", "lat"}, {-90, 90}},
    [SITE_LONGITUDE] = {{"longitude", "lon", "lng"}, {-180, 360}},
    [SITE_ELEVATION] = {{"elevation", "altitude"}, {-1e9, 1e9}},
    [SITE_UTC_OFFSET] = {{"utc_offset_seconds"}, {-SECONDS_A_DAY, SECONDS_A_DAY}},
};

SiteColumns weather_site_columns(const Csv *csv)
{
    SiteColumns columns = {{0}};
    for (size_t i = 0; i < csv->cells.count; i++) {
        Heading heading = csv_heading(csv_cell(csv, i));
        for (SiteCell cell = 0; cell < SITE_CELLS; cell++)
            if (text_find_name(CELLS[cell].names, heading.name) >= 0 &&
                !(cell == SITE_ELEVATION && *heading.unit == 'f'))
                columns.cell_of[cell] = i + 1;
    }
    return columns.cell_of[SITE_LATITUDE] && columns.cell_of[SITE_LONGITUDE] ? columns : (SiteColumns){{0}};
}

bool weather_site_read(const Csv *csv, SiteColumns columns, WeatherFile *file, double *utc_offset, Report *report)
{
    double values[SITE_CELLS];
    for (SiteCell cell = 0; cell < SITE_CELLS; cell++) {
        if (!columns.cell_of[cell] || !csv_number(csv, csv_cell(csv, columns.cell_of[cell] - 1), &values[cell]))
            values[cell] = NAN;
        else if (!value_check_range(values[cell], CELLS[cell].range, report))
            return FAIL_AT(report, "%s: ", CELLS[cell].names[0]);
    }
    if (isnan(values[SITE_LATITUDE]) || isnan(values[SITE_LONGITUDE]))
        return true;
    *utc_offset = values[SITE_UTC_OFFSET];
    double longitude = remainder(values[SITE_LONGITUDE], 360);
    if (!file->has_site)
        weather_set_site(file, values[SITE_LATITUDE], longitude, values[SITE_ELEVATION]);
    bool is_another = file->latitude != values[SITE_LATITUDE] || file->longitude != longitude;
    // Without an offset it is a column of the table, in which a ship or a car may move on.
    return !is_another || isnan(*utc_offset) ||
           FAIL(report, BOLO_ERROR_INPUT, "this is a second place, but a weather file is of one; download it alone");
}
