#include "io/instances_file.h"

#include "base/limits.h"
#include "io/csv.h"
#include "io/text.h"
#include "io/value.h"

#include <string.h>

enum { X, Y, Z, ROLL, PITCH, YAW, SCALE, COLUMN_COUNT };

static const char *const COLUMN_NAMES[] = {"x", "y", "z", "roll", "pitch", "yaw", "scale", NULL};

typedef struct Table {
    const char *path;
    Csv csv;
    bool has_header;
    size_t width;                 // cells in the header, or in the first row; 0 before either
    size_t cell_of[COLUMN_COUNT]; // counting from 1, with 0 for a column that is absent
    ARRAY(Placement) rows;
} Table;

// The column that a heading such as "X" or "yaw (deg)" names, or -1. Cuts the heading, and *unit is what followed.
static int parse_heading(char *heading, const char **unit)
{
    char *rest = heading + strcspn(heading, "([");
    if (*rest)
        *rest++ = '\0';
    rest[strcspn(rest, ")]")] = '\0';
    *unit = text_trim(rest);
    return text_find_name(COLUMN_NAMES, text_trim(heading));
}

// A row that names no column is a title, and leaves the table without a header.
static bool read_header(Table *table, Report *report)
{
    static const char *const UNITS[] = {"", "m", "metres", "meters", "deg", "degrees", "°", NULL};
    char **cells = table->csv.cells.items;
    for (size_t i = 0; i < table->csv.cells.count; i++) {
        const char *unit;
        int column = parse_heading(cells[i], &unit);
        if (column < 0)
            continue;
        if (table->cell_of[column])
            return FAIL(report, BOLO_ERROR_INPUT, "there are two columns named %s", COLUMN_NAMES[column]);
        if (text_find_name(UNITS, unit) < 0)
            return FAIL(report, BOLO_ERROR_INPUT, "%s is in '%s', but must be in metres or degrees", cells[i], unit);
        table->cell_of[column] = i + 1;
        table->has_header = true;
    }
    if (!table->has_header)
        return true;
    table->width = table->csv.cells.count;
    for (size_t i = 0; i < table->width; i++) {
        Suggestion suggestion = {.wrong = cells[i]};
        suggestion_offer_all(&suggestion, COLUMN_NAMES);
        if (*cells[i] && suggestion.distance > 0)
            report_warning(report, "%s:%zu: the column '%s' is ignored%s", table->path, table->csv.line, cells[i],
                           suggestion_hint(&suggestion));
    }
    return (table->cell_of[X] && table->cell_of[Y]) || FAIL(report, BOLO_ERROR_INPUT, "the header must name x and y");
}

static bool assume_header(Table *table, Report *report)
{
    table->width = table->csv.cells.count;
    if (table->width != Z + 1 && table->width != YAW + 1 && table->width != COLUMN_COUNT)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "%zu columns need a header that names them, such as x,y,z,yaw; without one they are x, y, z, then "
                    "perhaps roll, pitch, yaw, then perhaps scale",
                    table->width);
    for (size_t column = 0; column < table->width; column++)
        table->cell_of[column] = column + 1;
    return true;
}

static bool read_cell(const Table *table, int column, double *number, Report *report)
{
    size_t place = table->cell_of[column];
    const char *cell = place && place <= table->csv.cells.count ? table->csv.cells.items[place - 1] : "";
    if (!*cell)
        return !place || column > Z || FAIL(report, BOLO_ERROR_INPUT, "the value is missing");
    if (!csv_number(&table->csv, cell, number))
        return FAIL(report, BOLO_ERROR_INPUT, "'%.200s' is not a plain number such as -1234.5", cell);
    if (column == SCALE)
        return value_check_scale(*number, report);
    return value_check_range(*number, column <= Z ? LENGTH_RANGE : ANGLE_RANGE, report);
}

static bool read_placement(Table *table, Report *report)
{
    if (table->csv.cells.count > table->width)
        return FAIL(report, BOLO_ERROR_INPUT, "the row has %zu cells, but the first has %zu", table->csv.cells.count,
                    table->width);
    if (table->rows.count == LIMIT_OBJECTS)
        return FAIL(report, BOLO_ERROR_LIMIT, "the rows pass the limit of %d objects", LIMIT_OBJECTS);
    double row[COLUMN_COUNT] = {[SCALE] = 1};
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (!read_cell(table, column, &row[column], report))
            return FAIL_AT(report, "%s: ", COLUMN_NAMES[column]);
    Placement placement = {{row[X], row[Y], row[Z]}, {row[ROLL], row[PITCH], row[YAW]}, row[SCALE]};
    return ARRAY_PUSH(table->rows, placement, report);
}

static bool has_number(const Csv *csv)
{
    double number;
    for (size_t i = 0; i < csv->cells.count; i++)
        if (csv_number(csv, csv->cells.items[i], &number))
            return true;
    return false;
}

static bool read_rows(Table *table, Report *report)
{
    bool after_words = false;
    while (csv_next_row(&table->csv, report)) {
        if (table->csv.cells.count == 0)
            return table->rows.count || FAIL(report, BOLO_ERROR_INPUT, "%s: there are no rows of numbers", table->path);
        bool ok;
        if (table->width)
            ok = read_placement(table, report);
        else if (!has_number(&table->csv))
            ok = after_words = read_header(table, report);
        else if (after_words)
            ok = FAIL(report, BOLO_ERROR_INPUT, "the header above this row must name x and y");
        else
            ok = assume_header(table, report) && read_placement(table, report);
        if (!ok)
            return FAIL_AT(report, "%s:%zu: ", table->path, table->csv.line);
    }
    return false;
}

Placements *instances_read(const char *path, Report *report)
{
    Table table = {.path = path};
    Placements *placements = NULL;
    if (csv_open(&table.csv, path, report) && read_rows(&table, report))
        placements = placements_create(table.rows.count, report);
    if (placements)
        memcpy(placements->items, table.rows.items, table.rows.count * sizeof(Placement));
    csv_close(&table.csv);
    ARRAY_FREE(table.rows);
    return placements;
}
