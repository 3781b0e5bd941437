// Weather as a table with a time column and one for each quantity. Open-Meteo writes the site above it, and may write
// several tables: of the present moment, of quarter hours, of hours and of days.
#include "io/text/text.h"
#include "io/weather/weather_columns.h"
#include "io/weather/weather_rows.h"

#include <stdio.h>
#include <string.h>

// As spreadsheets, R, pandas and loggers write a value that is missing.
static const char *const BLANKS[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "None", "-", NULL};

// A heading and the rows under it.
typedef struct Table {
    size_t width, time_cell;
    bool is_used; // whether any column is read
    size_t cells[MEASURE_COUNT];
    WeatherColumn columns[MEASURE_COUNT]; // without a heading where there is none
    bool is_utc;
    double time, spacing; // of the latest row, and the least between two
    WeatherFile readings; // only its tracks
} Table;

typedef struct Suspect {
    const char *heading;
    size_t line;
    bool is_beside_weather; // in a table that is used
} Suspect;

typedef enum Place { ABOVE_TABLE, UNDER_HEADING, AMONG_ROWS } Place;

typedef struct Reader {
    Csv *csv;
    WeatherFile *file;
    Place place;
    Table table;
    SiteColumns site;
    double utc_offset; // NaN unless the file gives one
    double step;
    bool has_column[QUANTITY_COUNT];
    Suspect suspects[QUANTITY_COUNT]; // the first column that looks like each, but is not understood
    Suggestion headings;              // of the first table, or else the first row
    size_t heading_line;              // 0 before the first table
} Reader;

// ---- Headings

// One called just "time" is preferred, as a date may stand beside it. The count of cells if there is none.
static size_t find_time_cell(const Csv *csv)
{
    size_t found = csv->cells.count;
    for (size_t i = csv->cells.count; i-- > 0;) {
        if (text_equal_fold(csv_heading(csv_cell(csv, i)).name, "time"))
            return i;
        found = weather_heading_is_time(csv_cell(csv, i)) ? i : found;
    }
    return found;
}

// A title such as "Date,2024-06-21" is none.
bool weather_is_table_heading(const Csv *csv)
{
    size_t time_cell = find_time_cell(csv);
    for (size_t i = 0; time_cell < csv->cells.count && i < csv->cells.count; i++)
        if (weather_column_of(csv_cell(csv, i)).measure != NO_MEASURE)
            return true;
    return text_equal_fold(csv_heading(csv_cell(csv, time_cell)).name, "time");
}

static Suggestion list_cells(const Csv *csv)
{
    Suggestion cells = {.wrong = ""};
    for (size_t i = 0; i < csv->cells.count; i++)
        suggestion_offer(&cells, csv_cell(csv, i));
    return cells;
}

// Returns whether the best so far has a twin.
static bool offer_column(Table *table, size_t cell, WeatherColumn column, bool was_tied)
{
    WeatherColumn *best = &table->columns[column.measure];
    if (best->heading && column.rank >= best->rank)
        return was_tied || column.rank == best->rank;
    *best = column;
    table->cells[column.measure] = cell;
    table->is_used = true;
    return false;
}

// Files give rain in many ways, and are of use without it. So nothing about it is an error.
static bool set_column_unit(WeatherColumn *column, const char *stated, Report *report)
{
    if (column->measure != QUANTITY_RAIN)
        return weather_column_set_unit(column, stated, report);
    if (!weather_column_set_unit(column, stated, &(Report){0})) {
        report_warning(report, "passing over '%.100s', whose unit is not mm, inch or mm/h", column->heading);
        column->heading = NULL;
    }
    return true;
}

static bool choose_columns(const Csv *csv, Table *table, Report *report)
{
    *table =
        (Table){.width = csv->cells.count, .time_cell = find_time_cell(csv), .time = -INFINITY, .spacing = INFINITY};
    const Heading time = csv_heading(csv_cell(csv, table->time_cell));
    table->is_utc = text_equal_fold(time.unit, "UTC");
    bool is_tied[MEASURE_COUNT] = {false};
    for (size_t i = 0; i < csv->cells.count; i++) {
        if (i != table->time_cell && text_equal_fold(csv_heading(csv_cell(csv, i)).name, time.name))
            return FAIL(report, BOLO_ERROR_INPUT, "two columns are headed %s", time.name);
        WeatherColumn column = weather_column_of(csv_cell(csv, i));
        if (column.measure != NO_MEASURE)
            is_tied[column.measure] = offer_column(table, i, column, is_tied[column.measure]);
    }
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        WeatherColumn *column = &table->columns[measure];
        if (is_tied[measure] && measure != QUANTITY_RAIN)
            return FAIL(report, BOLO_ERROR_INPUT, "two columns are headed %s", csv_heading(column->heading).name);
        if (column->heading && !set_column_unit(column, csv_heading(column->heading).unit, report))
            return false;
    }
    return true;
}

static void note_suspects(Reader *reader)
{
    const Csv *csv = reader->csv;
    for (size_t i = 0; i < csv->cells.count; i++) {
        const char *heading = csv_cell(csv, i);
        if (weather_column_of(heading).measure != NO_MEASURE)
            continue;
        for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
            if (!reader->suspects[quantity].is_beside_weather && weather_heading_suggests(heading, quantity))
                reader->suspects[quantity] = (Suspect){heading, csv->line, reader->table.is_used};
    }
}

// ---- Rows

static bool has_number(const Csv *csv, const Table *table)
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (table->columns[measure].heading && csv_number(csv, csv_cell(csv, table->cells[measure]), &(double){0}))
            return true;
    return false;
}

static bool read_unit_row(const Csv *csv, Table *table, Report *report)
{
    table->is_utc |= text_equal_fold(csv_unit(csv_cell(csv, table->time_cell)).unit, "UTC");
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (table->columns[measure].heading &&
            !set_column_unit(&table->columns[measure], csv_unit(csv_cell(csv, table->cells[measure])).unit, report))
            return false;
    return true;
}

// Where the file gives its clock's offset, a stamp needs no zone, and seconds since 1970 need no @.
static bool read_stamp(const Reader *reader, const char *stamp, double *time, Report *report)
{
    double offset = reader->table.is_utc ? 0 : reader->utc_offset;
    bool is_count = !stamp[strspn(stamp, "-0123456789")] && !strchr(stamp + (*stamp != '\0'), '-');
    char whole[64];
    int zone;
    snprintf(whole, sizeof whole, "%s%s%s", is_count ? "@" : "", stamp, is_count ? "" : "Z");
    if (isnan(offset) || !value_read_time(whole, time, &zone, &(Report){0}))
        return value_read_time(stamp, time, &zone, report) || FAIL_AT(report, "time: ");
    *time -= is_count ? 0 : offset;
    return true;
}

// In Bolo's unit, or NaN if it is missing.
static bool read_cell(const Csv *csv, const Table *table, int measure, double *value, Report *report)
{
    WeatherColumn column = table->columns[measure];
    const char *cell = column.heading ? csv_cell(csv, table->cells[measure]) : "";
    *value = NAN;
    double number;
    if (measure == QUANTITY_RAIN && column.heading) { // a gap would be bridged, and two showers become a long rain
        const bool has_fallen = csv_number(csv, cell, &number) && number > 0 && number < 999;
        *value = has_fallen ? number * (column.unit ? column.unit->scale : 1) : 0;
        return true;
    }
    if (text_find_name(BLANKS, cell) >= 0)
        return true;
    char *percent = measure == QUANTITY_HUMIDITY || measure == QUANTITY_CLOUD ? strchr(cell, '%') : NULL;
    if (percent && percent > cell && !percent[1]) {
        percent[percent[-1] == ' ' ? -1 : 0] = '\0';
        column.unit = NULL;
        weather_column_set_unit(&column, "%", report);
    }
    if (!csv_read_number(csv, cell, &number, report))
        return FAIL_AT(report, "%s: ", csv_heading(column.heading).name);
    if (number == -999 || number == -9999)
        return true;
    if (!column.unit && !column.is_own && measure == QUANTITY_WIND)
        return FAIL(report, BOLO_ERROR_INPUT, "%.100s has no unit; head it '%.100s (km/h)', or with m/s, mph or kn",
                    column.heading, column.heading);
    *value = column.unit ? number * column.unit->scale + column.unit->offset : number;
    if (measure != QUANTITY_CLOUD || !column.unit || *value <= 1)
        return true;
    bool is_fog = *value <= 9.0 / 8; // which observers note as 9 oktas
    *value = 1;
    return is_fog || FAIL(report, BOLO_ERROR_INPUT, "%.100s is %.100s, more than the whole sky", column.heading, cell);
}

static void fill_in(double values[MEASURE_COUNT])
{
    if (isnan(values[QUANTITY_HUMIDITY]))
        values[QUANTITY_HUMIDITY] = weather_humidity(values[QUANTITY_AIR], values[MEASURE_DEW_POINT]);
    if (isnan(values[QUANTITY_GLOBAL]))
        values[QUANTITY_GLOBAL] = values[MEASURE_DIRECT_HORIZONTAL] + values[QUANTITY_DIFFUSE];
    if (isnan(values[QUANTITY_DIFFUSE]) && !isnan(values[QUANTITY_GLOBAL] - values[MEASURE_DIRECT_HORIZONTAL]))
        values[QUANTITY_DIFFUSE] = max_double(values[QUANTITY_GLOBAL] - values[MEASURE_DIRECT_HORIZONTAL], 0);
    weather_stand_in_for_global(values);
}

static bool read_row(Reader *reader, Report *report)
{
    const Csv *csv = reader->csv;
    Table *table = &reader->table;
    if (csv->cells.count > table->width)
        return FAIL(report, BOLO_ERROR_INPUT, "the row has %zu cells, but the heading has %zu", csv->cells.count,
                    table->width);
    const char *stamp = csv_cell(csv, table->time_cell);
    double time, values[MEASURE_COUNT];
    if (!read_stamp(reader, stamp, &time, report))
        return false;
    if (time <= table->time)
        return FAIL(report, BOLO_ERROR_INPUT, "time: '%.100s' is not later than the row before; sort the rows by time",
                    stamp);
    table->spacing = min_double(table->spacing, time - table->time);
    table->time = time;
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (!read_cell(csv, table, measure, &values[measure], report))
            return false;
    fill_in(values);
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        if (!weather_add_reading(&table->readings, quantity, (WeatherReading){time, values[quantity]}, report))
            return false;
    return true;
}

// ---- Whole columns

static double mean(const Track *track)
{
    double sum = 0;
    for (size_t i = 0; i < track->count; i++)
        sum += track->items[i].value;
    return track->count ? sum / (double)track->count : 0;
}

static bool check_air(const Table *table, const char *path, Report *report)
{
    static const double HOTTEST_MONTH = 42, HOTTEST_DAY = 50; // °C; about Death Valley's
    const WeatherColumn *column = &table->columns[QUANTITY_AIR];
    double air = column->unit ? 0 : mean(&table->readings.tracks[QUANTITY_AIR]);
    if (air > HOTTEST_DAY)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "%.100s averages %d, which looks like °F; put (°F) or (°C) after its name", column->heading,
                    (int)rint(air));
    if (air > HOTTEST_MONTH)
        report_warning(report, "%s: %.100s averages %d, which looks like °F; put (°F) or (°C) after its name", path,
                       column->heading, (int)rint(air));
    return true;
}

// The mistakes that only a whole column shows.
static bool settle_units(Table *table, const char *path, Report *report)
{
    double humidity = track_largest(&table->readings.tracks[QUANTITY_HUMIDITY]);
    if (humidity > 0 && humidity <= 1 && table->columns[QUANTITY_HUMIDITY].heading)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "relative_humidity is never over 1; its unit is percent, so 0.6 should be 60");
    Track *cloud = &table->readings.tracks[QUANTITY_CLOUD];
    double cover = track_largest(cloud);
    if (cover > 1 && cover <= 10)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "cloud_cover reaches %s, which could be oktas, tenths or percent; put the unit after its name, as "
                    "in (oktas)",
                    text_from_number(cover).text);
    for (size_t i = 0; cover > 1 && i < cloud->count; i++)
        cloud->items[i].value /= 100;
    return check_air(table, path, report);
}

// The column that a quantity comes from. It has no heading if there is none.
static const WeatherColumn *source_of(const Table *table, Quantity quantity)
{
    const WeatherColumn *columns = table->columns, *level_beam = &columns[MEASURE_DIRECT_HORIZONTAL];
    if (columns[quantity].heading)
        return &columns[quantity];
    if (quantity == QUANTITY_GLOBAL && (level_beam->heading || columns[QUANTITY_DIRECT].heading))
        return &columns[QUANTITY_DIFFUSE];
    if (quantity == QUANTITY_DIFFUSE)
        return level_beam;
    return quantity == QUANTITY_HUMIDITY ? &columns[MEASURE_DEW_POINT] : &columns[quantity];
}

// The seconds that each reading of a column is the mean of. Rows that lie farther apart are single readings.
static double period_of(const Table *table, const WeatherColumn *column)
{
    if (column->timing == TIMING_INSTANT)
        return 0;
    bool is_long_mean = column->timing == TIMING_END && table->spacing <= LONGEST_BRIDGE;
    return is_long_mean ? table->spacing : min_double(table->spacing, SECONDS_AN_HOUR);
}

// Of two tables with one quantity, the one that covers more whole days counts, or else the finer.
static bool is_better(const Track *track, const Track *rival)
{
    if (!track->count || !rival->count)
        return track->count > 0;
    double span = track->items[track->count - 1].time - track->items[0].time;
    double more = span - (rival->items[rival->count - 1].time - rival->items[0].time);
    return fabs(more) > LONGEST_BRIDGE ? more > 0 : track->count > rival->count;
}

// A rate runs straight from row to row, so each stands for half of the time between its neighbours.
static void totals_to_rates(Track *track)
{
    for (size_t i = 0; i < track->count && track->count > 1; i++) {
        const size_t before = i - (i > 0), after = i + (i + 1 < track->count);
        track->items[i].value *=
            SECONDS_AN_HOUR * (double)(after - before) / (track->items[after].time - track->items[before].time);
    }
}

static void take_track(Reader *reader, Quantity quantity)
{
    Table *table = &reader->table;
    Track *track = &table->readings.tracks[quantity], *kept = &reader->file->tracks[quantity];
    const WeatherColumn *column = source_of(table, quantity);
    reader->has_column[quantity] |= column->heading != NULL;
    if (!is_better(track, kept))
        return;
    for (size_t i = 0; column->timing == TIMING_END && i < track->count; i++)
        track->items[i].time -= period_of(table, column) / 2;
    if (quantity == QUANTITY_WIND)
        weather_lower_wind(track, column->height);
    if (weather_column_is_total(column))
        totals_to_rates(track);
    if (quantity == QUANTITY_AIR)
        reader->step = min_double(table->spacing, SECONDS_AN_HOUR);
    if (quantity == QUANTITY_GLOBAL) {
        reader->file->sunshine_period = period_of(table, column);
        reader->file->sunshine_has_unit = column->unit != NULL;
    }
    Track dropped = *kept;
    *kept = *track;
    *track = dropped;
}

static void drop_table(Table *table)
{
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        ARRAY_FREE(table->readings.tracks[quantity]);
    *table = (Table){0};
}

static bool end_table(Reader *reader, Report *report)
{
    if (!settle_units(&reader->table, reader->file->path, report)) {
        reader->csv->line = 0;
        return false;
    }
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        take_track(reader, quantity);
    drop_table(&reader->table);
    return true;
}

// ---- The file

// As where downloads have been joined.
static bool repeats_heading(const Table *table, const Table *next)
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const char *heading = table->columns[measure].heading, *again = next->columns[measure].heading;
        if (!heading != !again || (heading && strcmp(heading, again) != 0) ||
            table->cells[measure] != next->cells[measure])
            return false;
    }
    return table->width == next->width && table->time_cell == next->time_cell;
}

static bool start_table(Reader *reader, Report *report)
{
    Table next;
    if (!choose_columns(reader->csv, &next, report))
        return false;
    if (!reader->heading_line || (next.is_used && !reader->has_column[QUANTITY_AIR] && !reader->table.is_used)) {
        reader->headings = list_cells(reader->csv);
        reader->heading_line = reader->csv->line;
    }
    if (!repeats_heading(&reader->table, &next)) {
        if (!end_table(reader, report))
            return false;
        reader->table = next;
    }
    note_suspects(reader);
    reader->site = weather_site_columns(reader->csv);
    reader->place = UNDER_HEADING;
    return true;
}

static bool read_line(Reader *reader, Report *report)
{
    const Csv *csv = reader->csv;
    Table *table = &reader->table;
    bool has_stamp = reader->place != ABOVE_TABLE && strspn(csv_cell(csv, table->time_cell), "@0123456789");
    if (!has_stamp && weather_is_table_heading(csv))
        return start_table(reader, report);
    if (!has_stamp && weather_site_columns(csv).cell_of[SITE_LATITUDE]) {
        reader->site = weather_site_columns(csv);
        reader->place = ABOVE_TABLE;
        return true;
    }
    if (reader->place == ABOVE_TABLE)
        return weather_site_read(csv, reader->site, reader->file, &reader->utc_offset, report);
    bool is_first = reader->place == UNDER_HEADING;
    if (is_first && !has_stamp && !has_number(csv, table))
        return read_unit_row(csv, table, report);
    reader->place = AMONG_ROWS;
    if (is_first && !reader->file->has_site &&
        !weather_site_read(csv, reader->site, reader->file, &reader->utc_offset, report))
        return false;
    return !table->is_used || read_row(reader, report);
}

static bool refuse_without_column(const Reader *reader, const char *name, Report *report)
{
    reader->csv->line = reader->heading_line;
    return FAIL(report, BOLO_ERROR_INPUT,
                "no column is headed %s; a weather file is an EPW year, or a table with time, air_temperature and "
                "global_horizontal (from Open-Meteo, the hourly temperature_2m and shortwave_radiation), but this one "
                "has %s",
                name, reader->headings.list);
}

// Either part of the sunshine gives the other.
static bool is_given(const WeatherFile *file, Quantity quantity)
{
    if (quantity == QUANTITY_DIRECT || quantity == QUANTITY_DIFFUSE)
        return file->tracks[QUANTITY_DIRECT].count || file->tracks[QUANTITY_DIFFUSE].count;
    return file->tracks[quantity].count;
}

static bool check_nothing_is_lost(const Reader *reader, Report *report)
{
    if (!reader->heading_line)
        return refuse_without_column(reader, "time", report);
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const Suspect *suspect = &reader->suspects[quantity];
        bool is_required = quantity < REQUIRED_QUANTITIES;
        if (!is_given(reader->file, quantity) &&
            (is_required ? suspect->heading != NULL : suspect->is_beside_weather)) {
            reader->csv->line = suspect->line;
            return FAIL(report, BOLO_ERROR_INPUT,
                        "the column '%.100s' looks like %s, but is not one that Bolo can read. If it is that at each "
                        "row's time, head it %s with its unit in brackets; if not, %s",
                        suspect->heading, quantity_name(quantity), quantity_name(quantity),
                        is_required ? "add such a column" : "add such a column or take this one out");
        }
        if (is_required && !reader->has_column[quantity])
            return refuse_without_column(reader, quantity_name(quantity), report);
    }
    return true;
}

bool weather_read_table(Csv *csv, WeatherFile *file, double *step, Report *report)
{
    Reader reader = {.csv = csv, .file = file, .utc_offset = NAN, .headings = list_cells(csv)};
    bool ok = true;
    while (ok && csv->cells.count)
        ok = read_line(&reader, report) && csv_next_row(csv, report);
    ok = ok && end_table(&reader, report) && check_nothing_is_lost(&reader, report);
    drop_table(&reader.table);
    *step = reader.step;
    return ok;
}
